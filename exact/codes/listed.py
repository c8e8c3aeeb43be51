"""Codes that are held as a list of words: in any base, linear or not."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from math import comb
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carole.exact.codes.code import Code, Word
from carole.exact.codes.cosets import to_digits
from carole.exact.codes.counting import CACHED, distances, packed, tally
from carole.exact.codes.field import Digits, Field, galois, prime_power
from carole.exact.codes.linear import LinearCode, ones
from carole.support.budget import fits, reserve, tick

FEW_CELLS = 2**22  # In a larger space, an uncovered word is drawn at random, without a table.
SLICE = 2**23  # So many entries of a table are worked on between two looks at the clock.
SORTING = 32  # A word costs as much to sort as so many comparisons of two words.


class ListedCode(Code):
    """Every property comes from the list, by brute force. Repeated words count once."""

    def __init__(self, words: Any, base: int = 2, field: Field | None = None) -> None:
        rows = np.asarray(words, np.uint16)
        rows = rows[np.lexsort(rows.T[::-1])]
        self.words: Digits = rows[np.r_[True, (rows[1:] != rows[:-1]).any(axis=1)]]
        self.base = base
        self.size, self.length = self.words.shape
        self.field = field or (galois(base) if prime_power(base) else None)

    @cached_property
    def span(self) -> LinearCode | None:
        """The least linear code that holds it, if the base has a field."""
        return LinearCode.spanned_by(self.field, self.words) if self.field else None

    @cached_property
    def linear(self) -> bool:  # type: ignore[override]
        """Whether the words are all the combinations of some rows."""
        if self.base**self.length % self.size or self.words[0].any():
            return False
        return self.span is not None and self.span.size == self.size

    @cached_property
    def closed_under_nim_sum(self) -> bool:
        """Whether the words, with their digits in binary, are a linear code."""
        planes = [self.words >> i & 1 for i in range((self.base - 1).bit_length())]
        return ListedCode(np.hstack(planes)).linear

    def simplified(self) -> Code:
        """The same code, held by a matrix if it is linear."""
        return self.span if self.linear and self.span else self

    def blocks(self) -> Iterator[Digits]:
        yield self.words

    def extended(self) -> "ListedCode":
        if self.field:
            last = self.field.minus(self.field.combine(self.words, ones(self.length)))
        else:
            last = -self.words.sum(axis=1, dtype=np.int64, keepdims=True) % self.base
        return ListedCode(np.hstack([self.words, last]), self.base, self.field)

    def stray_sum(self) -> tuple[Word, Word] | None:
        if self.field is None:
            return None
        known = {word.tobytes() for word in self.words}
        if self.words[0].any():  # The multiples of any word reach 0, which is not in the code.
            word = step = self.words[0]
            while (total := self.field.add(word, step)).tobytes() in known:
                word = total
            return tuple(word.tolist()), tuple(step.tolist())
        # A set that is closed under adding each of some generators is closed under their sums.
        reached = {bytes(2 * self.length): np.zeros(self.length, np.uint16)}
        for step in self.words:
            layer = np.array(list(reached.values())) if step.tobytes() not in reached else None
            while layer is not None:
                sums = self.field.add(layer, step)
                for word, total in zip(layer, sums, strict=True):
                    if total.tobytes() not in known:
                        return tuple(word.tolist()), tuple(step.tolist())
                layer = None if sums[0].tobytes() in reached else sums
                reached |= {total.tobytes(): total for total in sums}
                tick()
        return None

    @cached_property
    def _packed(self) -> NDArray[np.int64]:
        return packed(self.words, self.base)

    def _weights(self) -> list[int]:
        weights = np.count_nonzero(self.words, axis=1)
        return [int(count) for count in np.bincount(weights, minlength=self.length + 1)]

    def _distance(self) -> int:
        q, n = self.base, self.length
        # Two words are within t if they are equal outside some t positions, which sorting shows.
        for t in range(1, n + 1):
            if q**n > np.iinfo(np.int64).max or comb(n, t) * SORTING > self.size:
                break
            terms = self.words * q ** np.arange(n)
            numbers = terms.sum(axis=1)
            for positions in combinations(range(n), t):
                if not np.diff(np.sort(numbers - terms[:, positions].sum(axis=1))).all():
                    return t
                tick()
        least = n
        for start in range(0, self.size, CACHED):
            counts = tally(self._packed[start : start + CACHED], self._packed[start:])
            counts[0] = 0
            least = int(min([least, *np.flatnonzero(counts)]))
        return least

    def _apart(self, word: Digits) -> NDArray[np.int64]:
        """The distance from `word` to each word of the code."""
        return np.asarray(distances(packed(word[None], self.base), self._packed)[0])

    def _nearest(self, word: Digits) -> Digits:
        return np.asarray(self.words[self._apart(word).argmin()])

    @cached_property
    def _deepest(self) -> tuple[int, int]:
        """The covering radius and a word that far away, from every word's distance to the code."""
        q, n = self.base, self.length
        reserve(2 * q**n, f"A table of {q}^{n} words")
        table = np.full(q**n, n, np.uint8)
        table[self.words @ q ** np.arange(n)[::-1]] = 0
        for place in range(n):  # Each pass allows a change in one more position.
            lines = table.reshape(-1, q, q**place)
            rows = max(1, SLICE // q**place)
            for i in range(0, len(lines), rows):
                for j in range(0, q**place, SLICE):
                    part = lines[i : i + rows, :, j : j + SLICE].swapaxes(0, 1)
                    least = part[0].copy()
                    for layer in part:
                        np.minimum(least, layer, out=least)
                    least += 1
                    for layer in part:
                        np.minimum(least, layer, out=layer)
                    tick()
        return int(table.max()), int(table.argmax())

    def _covering_radius(self) -> int:
        return self._deepest[0]

    def _uncovered(self, radius: int) -> Digits:
        q, n = self.base, self.length
        if "_deepest" in vars(self) or (q**n <= FEW_CELLS and fits(2 * q**n)):
            return np.array(to_digits(self._deepest[1], q, n), np.uint16)
        random = Random(0)
        while True:
            word = np.array([random.randrange(q) for _ in range(n)], np.uint16)
            if self._apart(word).min() > radius:
                return word
            tick()
