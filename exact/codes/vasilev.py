"""Vasil'ev's codes: perfect, with the parameters of Hamming's, and not linear."""

from collections.abc import Iterator
from math import comb

import numpy as np

from carole.exact.codes.code import Code, Word
from carole.exact.codes.families import hamming
from carole.exact.codes.field import Digits, Field
from carole.exact.codes.linear import LinearCode, ones
from carole.exact.codes.listed import ListedCode


def vasilev(r: int, base: int = 2) -> Code:
    """The code with r >= 2 check digits. The shortest ones cannot help being linear.

    >>> code = vasilev(4)
    >>> code.length, code.perfect, code.linear
    (15, True, False)
    """
    code = Vasilev(hamming(r - 1, base))
    if code.inner.dimension == 0:
        return code.plain
    return code if code.inner.dimension > 1 else ListedCode(code.array(), base).simplified()


class Vasilev(Code):
    """The words (v_1, ..., v_(q-1), c + sum of the v_i, t), for each word c of `inner`.

    `inner` is a Hamming code, and the v_i are any words of its length. The last digit is
    t = f(c) + sum of i |v_i|, where |v| sums the digits of v. Every function f gives a perfect
    code. This one is 0 at 0, and 1 elsewhere.
    """

    linear = False
    field: Field

    def __init__(self, inner: LinearCode) -> None:
        self.inner = inner
        self.field = inner.field
        self.base = q = inner.base
        m = inner.length
        checks = inner.check_matrix
        self.factors = np.arange(1, q, dtype=np.uint16).repeat(m)  # i, for each digit of each v_i
        rows = np.zeros((len(checks) + 1, q * m + 1), np.uint16)
        rows[:-1, :-1] = np.hstack([np.tile(self.field.minus(checks), q - 1), checks])
        rows[-1, : (q - 1) * m] = self.field.minus(self.factors)
        rows[-1, -1] = 1
        self.plain = LinearCode.checked_by(self.field, rows)  # the code for f = 0
        self.length, self.size = self.plain.length, self.plain.size

    def inner_part(self, words: Digits) -> Digits:
        """c, for each word."""
        *parts, total = np.split(words[..., :-1], self.base, axis=-1)
        for part in parts:
            total = self.field.add(total, self.field.minus(part))
        return total

    def blocks(self) -> Iterator[Digits]:
        for words in self.plain.blocks():
            words[:, -1] = self.field.add(words[:, -1], self.inner_part(words).any(axis=1))
            yield words

    def extended(self) -> Code:
        if self.base == 2:
            return WithParity(self)
        return ListedCode(self.array(), self.base).extended()

    def stray_sum(self) -> tuple[Word, Word]:
        # f(a + b) = 1, which is not f(a) + f(b).
        zeros = (0,) * len(self.factors)
        a, b = ((*zeros, *row, 1) for row in self.inner.generator_matrix[:2].tolist())
        return a, b

    def _nearest(self, word: Digits) -> Digits:
        """One change at most is ever needed."""
        field = self.field
        m = self.inner.length
        word = word.copy()
        received = self.inner_part(word)
        c = self.inner._nearest(received)
        t = field.add(field.combine(word[: len(self.factors)], self.factors[:, None]), int(c.any()))
        (excess,) = field.add(word[-1], field.minus(t))
        error = field.add(received, field.minus(c))
        if not error.any():
            word[-1:] = t
            return word
        # The error shows in c at j. The excess in t tells which of the q parts has it.
        j = int(error.argmax())
        i = int(field.times(excess, field.inverse(error[j])))
        at = (i - 1) * m + j if i else j - m - 1
        change = error if i else field.minus(error)
        word[at] = field.add(word[at], change[j])
        return word

    def _distance(self) -> int:
        # `_nearest` shows that balls of radius 1 cover the space. By their count, none overlap.
        assert self.least_radius() == (1, True)
        return 3

    def _covering_radius(self) -> int:
        return 1

    def _uncovered(self, radius: int) -> Digits:
        raise AssertionError("a perfect code leaves no word uncovered")

    def _weights(self) -> list[int]:
        """Each word of weight w lies in one ball, whose centre weighs w - 1, w or w + 1."""
        n, q = self.length, self.base
        counts = [1, 0]
        for w in range(1, n):
            covered = (n - w + 1) * (q - 1) * counts[w - 1] + (1 + w * (q - 2)) * counts[w]
            counts.append((comb(n, w) * (q - 1) ** w - covered) // (w + 1))
        return counts


class WithParity(Code):
    """A binary code with a parity bit, which rounds each distance up to an even number."""

    def __init__(self, short: Code) -> None:
        self.short = short
        self.field = short.field
        self.linear = short.linear
        self.base = 2
        self.length = short.length + 1
        self.size = short.size

    def blocks(self) -> Iterator[Digits]:
        return map(with_parity, self.short.blocks())

    def extended(self) -> Code:
        return WithParity(self)

    def stray_sum(self) -> tuple[Word, Word] | None:
        pair = self.short.stray_sum()
        return pair and ((*pair[0], sum(pair[0]) % 2), (*pair[1], sum(pair[1]) % 2))

    def _nearest(self, word: Digits) -> Digits:
        return with_parity(self.short._nearest(word[:-1]))

    def _distance(self) -> int:
        distance = self.short.distance or 0
        return distance + distance % 2

    def _covering_radius(self) -> int:
        return self.short.covering_radius + 1

    def _uncovered(self, radius: int) -> Digits:
        # The distance is 2 radius + 2, so radius + 1 from one word is no nearer to any other.
        word = next(self.blocks())[0]
        word[: radius + 1] ^= 1
        return np.asarray(word)

    def _weights(self) -> list[int]:
        counts = [0] * (self.length + 1)
        for weight, count in enumerate(self.short.weights):
            counts[weight + weight % 2] += count
        return counts


def with_parity(words: Digits) -> Digits:
    """Binary words, each with one more digit that makes its weight even."""
    return np.concatenate([words, words @ ones(words.shape[-1]) % 2], axis=-1)
