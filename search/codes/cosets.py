"""The one form of code that certificates hold: some cosets of a code that is linear mod q.

Tables over all the words of a small length are indexed by the word, read as a number.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carole.exact.codes.linear import LinearCode
from carole.support.jit.machine import Ints

LETTERS = np.frombuffer(b"0123456789abcdefghijklmnopqrstuvwxyz", np.uint8)
MOST_LISTED = 2**12  # The checker compares every two words of a listed code.
Digits = NDArray[np.uint8]  # [word, position]


def digits_of(numbers: Ints, length: int, q: int) -> Digits:
    """Numbers as words, the highest digit first."""
    powers = q ** np.arange(length, dtype=np.int64)[::-1]
    return (numbers[:, None] // powers % q).astype(np.uint8)


def numbers_of(words: NDArray[Any], q: int) -> Ints:
    """Words as numbers, the highest digit first."""
    return np.asarray(words @ q ** np.arange(words.shape[-1], dtype=np.int64)[::-1])


def texts_of(words: Digits) -> list[str]:
    """Words as text, with a character for each digit."""
    return [word.tobytes().decode() for word in LETTERS[words]]


def zeros(count: int, length: int) -> Digits:
    """So many words that are all zeros."""
    return np.zeros((count, length), np.uint8)


@dataclass(frozen=True, eq=False)
class Cosets:
    """The words (m, s + m . rows), for every message m and every s of the offsets."""

    q: int
    rows: Digits
    offsets: Digits

    @staticmethod
    def linear(q: int, rows: Digits) -> "Cosets":
        """The linear code itself."""
        return Cosets(q, rows, zeros(1, rows.shape[1]))

    @staticmethod
    def listed(q: int, words: Digits) -> "Cosets":
        """Any words, each as a coset of the zero code."""
        return Cosets(q, zeros(0, words.shape[1]), words)

    @staticmethod
    def repetition(q: int, n: int) -> "Cosets":
        """The words of n equal digits."""
        return Cosets.listed(q, np.repeat(np.arange(q, dtype=np.uint8)[:, None], n, axis=1))

    @staticmethod
    def whole(q: int, n: int) -> "Cosets":
        """All the words of length n."""
        return Cosets.linear(q, zeros(n, 0))

    @staticmethod
    def of(code: LinearCode) -> "Cosets | None":
        """A code over a field, with its positions reordered. Unless that is mod q, it is listed."""
        if code.field.degree == 1:
            return Cosets.linear(code.base, code.parity.astype(np.uint8))
        if code.size <= MOST_LISTED:
            return Cosets.listed(code.base, code.array().astype(np.uint8))
        return None

    @property
    def length(self) -> int:
        """How many digits a word has."""
        return int(sum(self.rows.shape))

    @property
    def size(self) -> int:
        """How many words there are."""
        return int(len(self.offsets) * self.q ** len(self.rows))

    def columns(self) -> Digits:
        """[position]: the syndrome of a 1 there. A word's is their sum; a codeword's, an offset."""
        units = np.eye(self.rows.shape[1], dtype=np.uint8)
        return np.concatenate([(self.q - self.rows) % self.q, units])

    def resized(self, length: int) -> "Cosets":
        """With the last digits dropped, or with zeros added."""
        r = length - len(self.rows)
        more = ((0, 0), (0, max(0, length - self.length)))
        return Cosets(self.q, np.pad(self.rows, more)[:, :r], np.pad(self.offsets, more)[:, :r])

    def shortened(self, length: int) -> "Cosets":
        """As many words as agree in some positions, without those; down to this length at most."""
        rows = self.rows[: max(0, length - self.rows.shape[1])]
        offsets = self.offsets
        while offsets.shape[1] > length:
            offsets = offsets[offsets[:, -1] == np.bincount(offsets[:, -1]).argmax(), :-1]
        return Cosets(self.q, rows[:, :length], offsets)

    def with_parity(self) -> "Cosets":
        """A binary code, with one more digit that makes each weight even."""

        def extended(words: Digits, start: int) -> Digits:
            return np.column_stack([words, (start + words.sum(axis=1)) % 2]).astype(np.uint8)

        return Cosets(2, extended(self.rows, 1), extended(self.offsets, 0))

    def words(self, count: int | None = None) -> Digits:
        """The first words, offset by offset; the first digit of a message changes fastest."""
        count = self.size if count is None else count
        k = len(self.rows)
        basis = np.column_stack([np.eye(k, dtype=np.uint8), self.rows])
        words = zeros(1, self.length)
        digits = np.arange(self.q)[:, None, None]
        for row in basis:
            if len(words) < count:
                multiples = (digits * row % self.q).astype(np.uint8)
                words = ((words + multiples) % self.q).reshape(-1, self.length)
        starts = np.pad(self.offsets[: -(-count // len(words))], ((0, 0), (k, 0)))
        words = (starts[:, None] + words) % self.q
        return np.asarray(words.reshape(len(starts) * words.shape[1], self.length)[:count])

    @staticmethod
    def read(written: dict[str, Any], q: int) -> "Cosets":
        """The code that a certificate holds."""
        rows = written["rows"]
        words = [[int(digit, q) for digit in word] for word in rows + written["offsets"]]
        digits = np.array(words, np.uint8)
        return Cosets(q, digits[: len(rows)], digits[len(rows) :])

    def written(self) -> dict[str, list[str]]:
        """The code as a certificate holds it."""
        return {"rows": texts_of(self.rows), "offsets": texts_of(self.offsets)}


def summed(terms: Iterable[Ints]) -> Ints:
    """[word]: the sum over its positions i of terms[i][its digit there]."""
    total = np.zeros(1, np.int64)
    for term in terms:
        total = (total[:, None] + term).ravel()
    return total


def affine(q: int, factor: int, shift: NDArray[Any]) -> Ints:
    """[word]: factor * word + shift."""
    r = len(shift)
    digits = factor * np.arange(q)
    return summed((digits + int(s)) % q * q ** (r - 1 - i) for i, s in enumerate(shift))


class Syndromes:
    """A linear code that grows by a row at a time, and the least weight with each syndrome."""

    def __init__(self, q: int, r: int) -> None:
        self.q, self.r = q, r
        self.rows = zeros(0, r)
        self.weights = summed([np.arange(q) > 0] * r).astype(np.int8)  # type: ignore[list-item]

    def add(self, row: Digits) -> None:
        """Add a position whose syndrome is `row`."""
        shift = affine(self.q, 1, row)
        moved = self.weights + 1
        for _ in range(self.q - 1):
            moved = moved[shift]
            self.weights = np.minimum(self.weights, moved)
        self.rows = np.vstack([self.rows, row])

    def grow(self, dimension: int, d: int, draw: Random | None = None) -> bool:
        """Add rows that keep the distance at d, the least or at random. Were there enough?"""
        q = self.q
        # A unit's multiple of a syndrome is as heavy, so only the divisors of zero need a look.
        scalings = [affine(q, a, np.zeros(self.r)) for a in range(2, q) if q % a == 0]
        while len(self.rows) < dimension:
            heavy = self.weights >= d - 1
            fit = np.flatnonzero(np.all([heavy, *(heavy[by] for by in scalings)], axis=0))
            if not len(fit):
                return False
            choice = draw.randrange(len(fit)) if draw else 0
            self.add(digits_of(fit[[choice]], self.r, q)[0])
        return True
