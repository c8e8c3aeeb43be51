"""Finite fields whose elements are the digits 0..q-1, with arithmetic on whole arrays."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import flint
import numpy as np
from numpy.typing import NDArray

from carole.exact.nim import nim_product
from carole.support.budget import tick
from carole.support.errors import InputError

Digits: TypeAlias = NDArray[np.uint16]

MAX_BASE = 2**15  # so that the sum of two digits is still a uint16
NIM_BASES = (2, 4, 16, 256)


def prime_power(q: int) -> tuple[int, int] | None:
    """(p, m) if q = p^m."""
    factors = flint.fmpz(q).factor()
    return (int(factors[0][0]), int(factors[0][1])) if len(factors) == 1 else None


class Field:
    """GF(p^m). Digits add as their m places in base p do, with no carry."""

    def __init__(self, p: int, m: int, product: Callable[[int, int], int], name: str) -> None:
        self.prime, self.degree = p, m
        self.order = int(p**m)
        self.name = name
        for root in range(1, self.order):  # Find one whose powers are all the nonzero digits.
            powers = [1]
            while (power := product(powers[-1], root)) != 1:
                powers.append(power)
            if len(powers) == self.order - 1:
                break
        self.powers = powers  # 1, g, g^2, ..., for that root g
        # The logarithm of 0 is so large that every sum with it indexes a 0.
        self._powers = np.array(2 * powers + [0] * (2 * len(powers) + 1), np.uint16)
        self._logs = np.full(self.order, 2 * len(powers))
        self._logs[powers] = np.arange(len(powers))

    def add(self, a: Any, b: Any) -> Digits:
        """The sums, digit by digit."""
        p = self.prime
        if p == 2:
            return np.asarray(a ^ b, np.uint16)
        if self.degree == 1:
            return np.asarray((a + b) % p, np.uint16)
        places = (p**i for i in range(self.degree))
        return np.asarray(sum((a // at + b // at) % p * at for at in places), np.uint16)

    def times(self, a: Any, b: Any) -> Digits:
        """The products, digit by digit."""
        return np.asarray(self._powers[self._logs[a] + self._logs[b]])

    def minus(self, a: Digits) -> Digits:
        """The negative of each digit."""
        return a if self.prime == 2 else self.times(self.prime - 1, a)

    def inverse(self, a: Any) -> Digits:
        """The reciprocal of each digit. None of them may be 0."""
        return np.asarray(self._powers[self.order - 1 - self._logs[a]])

    def combine(self, factors: Digits, rows: Digits) -> Digits:
        """The matrix product."""
        if self.degree == 1:
            return np.asarray(factors.astype(np.int64) @ rows % self.prime, np.uint16)
        total = np.zeros((*factors.shape[:-1], rows.shape[1]), np.uint16)
        for i, row in enumerate(rows):
            total = self.add(total, self.times(factors[..., i, None], row))
        return total

    def span(self, rows: Digits) -> Digits:
        """All combinations of the rows, in the order of their factors."""
        words = np.zeros((1, rows.shape[1]), np.uint16)
        for row in rows[::-1]:
            multiples = self.times(np.arange(self.order)[:, None, None], row)
            words = np.concatenate(list(self.add(multiples, words)))
            tick()
        return words

    def reduce(self, rows: Digits) -> tuple[Digits, list[int]]:
        """The reduced row echelon form without its zero rows, and the columns of its pivots."""
        rows = rows.copy()
        pivots: list[int] = []
        for column in range(rows.shape[1]):
            rank = len(pivots)
            if rank == len(rows):
                break
            below = np.flatnonzero(rows[rank:, column])
            if len(below):
                rows[[rank, rank + below[0]]] = rows[[rank + below[0], rank]]
                pivot = self.times(self.inverse(rows[rank, column]), rows[rank])
                others = np.flatnonzero(rows[:, column])
                factors, which = np.unique(rows[others, column], return_inverse=True)
                multiples = self.times(self.minus(factors)[:, None], pivot)
                rows[others] = self.add(rows[others], multiples[which])
                rows[rank] = pivot
                pivots.append(column)
                tick()
        return rows[: len(pivots)], pivots


@cache
def galois(q: int) -> Field:
    """GF(q). In base p, a digit lists the coefficients of a polynomial modulo Conway's.

    >>> galois(9).name, int(galois(9).times(3, 3))
    ('GF(9) = GF(3)[x] / (x^2 + 2*x + 2)', 4)
    """
    if not 2 <= q <= MAX_BASE:
        raise InputError(f"A field must have from 2 to {MAX_BASE:,} elements, which is the limit.")
    if (factors := prime_power(q)) is None:
        raise InputError(f"--base: this needs a field, and {q} is not a power of a prime.")
    p, m = factors
    field = flint.fq_default_ctx(p, m)
    elements = [field([digit // p**i % p for i in range(m)]) for digit in range(q)]

    def product(a: int, b: int) -> int:
        return sum(int(c) * p**i for i, c in enumerate((elements[a] * elements[b]).to_list()))

    name = f"GF({q}) = GF({p})[x] / ({field.modulus()})" if m > 1 else f"GF({q})"
    return Field(p, m, product, name)


@cache
def nimbers(q: int) -> Field:
    """The numbers below q = 2^(2^a) under nim-sum and nim-product. Up to 4 this is `galois(q)`."""
    if q not in NIM_BASES:
        raise InputError(f"The nimbers below {q} are no field here: try 2, 4, 16 or 256.")
    if q <= 4:
        return galois(q)
    return Field(2, q.bit_length() - 1, nim_product, f"the field of the nimbers below {q}")
