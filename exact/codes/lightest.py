"""The lightest word of a linear code or of a coset, by Brouwer and Zimmermann's method.

A word is fixed by its k digits on an information set. Once every pattern of up to w nonzero digits
has been tried there, each word not yet seen has more. Disjoint sets add these bounds up.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from carole.exact.codes.distances import closest, packed
from carole.exact.codes.field import Digits, Field
from carole.support.budget import reserve, tick

if TYPE_CHECKING:
    from carole.exact.codes.linear import LinearCode


@dataclass(frozen=True, eq=False)
class View:
    """The code with its positions in another order, which gives it another information set."""

    code: "LinearCode"
    order: list[int]
    shared: int  # positions of the information set that earlier views use


def views(code: "LinearCode") -> list[View]:
    found, n, k = [View(code, list(range(code.length)), 0)], code.length, code.dimension
    used = set(code.information)
    if k * code.size <= n * n:  # There are so few words that more views cost more than they save.
        return found
    # A set that is mostly shared adds to the bound only at weights that are out of reach.
    while 0 < k <= 2 * (n - len(used)):
        order = sorted(range(n), key=used.__contains__)
        moved = code.permuted(order)
        fresh = {order[i] for i in moved.information} - used
        if 2 * len(fresh) < k:
            break
        found.append(View(moved, order, k - len(fresh)))
        used |= fresh
    return found


def sums(field: Field, rows: Digits, count: int) -> tuple[Digits, NDArray[np.int32]]:
    """Each sum of nonzero multiples of `count` rows, ordered by its last row; and its terms.

    The term t stands for row t // (q-1), times 1 + t % (q-1).
    """
    (k, r), units = rows.shape, field.order - 1
    size = comb(k, min(count, k // 2)) * units**count
    reserve(size * (8 * r + 8 * count + 16), "The search for the lightest word")
    words, terms = np.zeros((1, r), np.uint16), np.zeros((1, 0), np.int32)
    for done in range(count):
        longer, labels = [], []
        for i in range(done, k):
            before = comb(i, done) * units**done
            multiples = field.times(np.arange(1, units + 1)[:, None, None], rows[i])
            longer.append(field.add(multiples, words[:before]).reshape(units * before, r))
            last = np.arange(i * units, (i + 1) * units, dtype=np.int32).repeat(before)
            labels.append(np.column_stack([np.tile(terms[:before], (units, 1)), last]))
            tick()
        words, terms = np.concatenate(longer), np.concatenate(labels)
    return words, terms


class Lightest:
    """A search for the lightest word of `offset` + the code; without one, for a nonzero word."""

    def __init__(self, code: "LinearCode", offset: Digits | None = None) -> None:
        self.code, self.offset = code, offset
        self.lower, self.upper = int(offset is None), code.length + 1
        self.word = np.zeros(code.length, np.uint16)

    def steps(self) -> Iterator[int]:
        """Narrow the bounds until they meet. Before each step, yield how many words it tries."""
        code, k, units = self.code, self.code.dimension, self.code.base - 1
        done = dict.fromkeys(code.views, 0)  # all patterns of less than this weight have been tried
        for weight in range(k + 1):
            for view in done:
                while view.shared <= weight >= done[view]:
                    if self.lower >= self.upper:
                        return
                    yield comb(k, done[view]) * units ** done[view]
                    self.try_patterns(view, done[view])
                    done[view] += 1
                    unseen = sum(max(0, least - v.shared) for v, least in done.items())
                    unseen += unseen % 2 if self.offset is None and code.even else 0
                    self.lower = max(self.lower, min(unseen, self.upper))
        self.lower = self.upper

    def try_patterns(self, view: View, weight: int) -> None:
        code, field = view.code, view.code.field
        k, q = code.dimension, code.base
        start = np.zeros(code.length, np.uint16)
        if self.offset is not None:
            start[code.redundancy] = code.syndrome_of(self.offset[view.order])
        if weight == 0:
            if self.offset is not None:
                self.offer(view, start)
            return
        # A pattern is a head that ends at some row, and a tail of later rows.
        a, b = (weight + 1) // 2, weight // 2
        heads, head_terms = sums(field, code.parity, a)
        tails, tail_terms = sums(field, code.parity[::-1], b)
        left = packed(field.add(heads, start[code.redundancy]), q)
        right = packed(field.minus(tails), q)
        for last in range(a - 1, k - b):
            first = comb(last, a) * (q - 1) ** a
            # In the code itself multiples weigh the same, so one factor may be taken as 1.
            count = comb(last, a - 1) * (q - 1) ** (a - (self.offset is None))
            later = right[: comb(k - 1 - last, b) * (q - 1) ** b]
            if pair := closest(left[first : first + count], later, self.upper - weight):
                message = np.zeros(k, np.uint16)
                for terms, digits in (
                    (head_terms[first + pair[1]], message),
                    (tail_terms[pair[2]], message[::-1]),
                ):
                    digits[terms // (q - 1)] = 1 + terms % (q - 1)
                self.offer(view, field.add(start, code.word_of(message)))

    def offer(self, view: View, word: Digits) -> None:
        if (weight := int(np.count_nonzero(word))) < self.upper:
            self.upper, self.word[view.order] = weight, word
