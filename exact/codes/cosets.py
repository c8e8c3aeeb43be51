"""The coset table: for each syndrome, the fewest columns of a check matrix that combine to it.

It gives covering radii and syndrome decoding, builds lexicodes, and finds winning moves.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from carole.exact.codes.counting import dimension_for
from carole.exact.codes.field import Field
from carole.support.budget import reserve, tick

Bytes = NDArray[np.uint8]

KERNEL_FROM = 2**15  # A smaller table is not worth the time that numba takes to load.
SLICE = 2**24  # So many entries are worked on between two looks at the clock.


def to_number(digits: Iterable[int], q: int) -> int:
    """The number with these digits in base q, the highest first."""
    number = 0
    for digit in digits:
        number = number * q + int(digit)
    return number


def to_digits(number: int, q: int, n: int) -> tuple[int, ...]:
    """The last n digits of a number in base q, the highest first."""
    digits = [0] * n
    for i in reversed(range(n)):
        number, digits[i] = divmod(number, q)
    return tuple(digits)


def table_size(q: int, checks: int) -> int:
    """The bytes that a table needs, with the copies that are made of it."""
    return 3 << checks >> 1 if q == 2 else int(4 * q**checks)


def reserve_table(q: int, checks: int) -> None:
    """Refuse a table that would not fit in the memory allowed."""
    reserve(table_size(q, checks), f"A table of {q}^{checks} cosets")


class CosetTable:
    """`weights` is indexed by the syndrome, read as a number of `checks` digits."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.checks = 0
        self.weights: Bytes = np.zeros(1, np.uint8)

    def widen(self, checks: int) -> None:
        """Add the unit columns of further check digits, which are the more significant."""
        if checks <= self.checks:
            return
        q = self.field.order
        size = len(self.weights)
        reserve_table(q, checks)
        weights = np.empty(q**checks, np.uint8)
        weights[:size] = self.weights
        self.weights = weights
        self.checks = checks
        while size < len(weights):
            copies = weights[: q * size].reshape(q, size)
            for start in range(0, size, SLICE):
                np.add(copies[0, start : start + SLICE], 1, out=copies[1:, start : start + SLICE])
                tick()
            size *= q

    def add(self, column: int) -> None:
        """Add a column, with whatever check digits it needs."""
        field = self.field
        self.widen(dimension_for(column + 1, field.order))
        if field.order == 2 and len(self.weights) >= KERNEL_FROM:
            from carole.exact.codes.kernels import relax

            top = 1 << column.bit_length() >> 1
            for start in range(0, len(self.weights), SLICE):
                relax(self.weights, column, top, start, min(start + SLICE, len(self.weights)))
                tick()
            return
        # Every multiple of the column is a sum of some of these few.
        p = field.prime
        digits = np.array(to_digits(column, field.order, self.checks), np.uint16)
        scales = [p**i << j for i in range(field.degree) for j in range((p - 1).bit_length())]
        least = self.weights.copy()
        for scale in scales:
            np.minimum(least, self.shifted(least, field.times(scale, digits).tolist()), out=least)
        least += 1
        np.minimum(self.weights, least, out=self.weights)

    def shifted(self, table: Bytes, shift: Sequence[int]) -> Bytes:
        """[s]: table[s + shift]."""
        q = self.field.order

        def sums(digits: Sequence[int]) -> NDArray[np.int64]:
            index = np.zeros(1, np.int64)
            for digit in digits:
                index = (q * index[:, None] + self.field.add(np.arange(q), digit)).ravel()
            return index

        if q == 2:
            tick()
            return np.asarray(table[np.arange(len(table)) ^ to_number(shift, 2)])
        # Each half of the digits has its own index, since one for all would outgrow the table.
        half = len(shift) // 2
        rows, columns = sums(shift[:half]), sums(shift[half:])
        grid = table.reshape(len(rows), len(columns))
        result = np.empty_like(grid)
        stride = max(1, SLICE // len(columns))
        for start in range(0, len(rows), stride):
            result[start : start + stride] = grid[rows[start : start + stride]].take(columns, 1)
            tick()
        return result.ravel()

    def deepest(self) -> tuple[int, int]:
        """The covering radius, and the least syndrome that has that weight."""
        syndrome = 0
        for start in range(0, len(self.weights), SLICE):
            at = start + int(self.weights[start : start + SLICE].argmax())
            if self.weights[at] > self.weights[syndrome]:
                syndrome = at
            tick()
        return int(self.weights[syndrome]), syndrome
