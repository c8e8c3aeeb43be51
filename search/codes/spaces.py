"""All the words of a small length, as the numbers below q^r: maps of them, and their orbits."""

from collections.abc import Iterable
from math import gcd, lcm
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carole.search.codes.cosets import Digits, digits_of, zeros
from carole.search.codes.kernels import Graph
from carole.support.jit.machine import Ints


def summed(terms: Iterable[Ints]) -> Ints:
    """[word]: the sum over its positions i of terms[i][its digit there]."""
    total = np.zeros(1, np.int64)
    for term in terms:
        total = (total[:, None] + term).ravel()
    return total


def affine(q: int, factor: int, shift: NDArray[Any]) -> Ints:
    """[word]: factor * word + shift."""
    r, digits = len(shift), factor * np.arange(q)
    return summed((digits + int(s)) % q * q ** (r - 1 - i) for i, s in enumerate(shift))


def sums(a: Ints, b: Ints, q: int, r: int) -> Ints:
    """[i, j]: a[i] + b[j]."""
    if q == 2:
        return a[:, None] ^ b
    return np.asarray(sum((a[:, None] // q**i + b // q**i) % q * q**i for i in range(r)))


class Syndromes:
    """A linear code that grows by a row at a time, and the least weight with each syndrome."""

    def __init__(self, q: int, r: int) -> None:
        self.q, self.r, self.rows = q, r, zeros(0, r)
        self.weights = summed([np.arange(q) > 0] * r).astype(np.int8)  # type: ignore[list-item]

    def add(self, row: Digits) -> None:
        shift, moved = affine(self.q, 1, row), self.weights + 1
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
            self.add(digits_of(fit[[draw.randrange(len(fit)) if draw else 0]], self.r, q)[0])
        return True


def symmetry(n: int, q: int, renaming: bool, draw: Random) -> Ints:
    """A random map of the words that keeps distances. Its cycles on the positions are alike."""
    period = draw.randint(1, n)
    lengths = [period] * (n // period - (draw.random() < 0.2))
    while rest := n - sum(lengths):
        lengths.append(gcd(draw.choice([period, lcm(period, 2), draw.randint(1, n)]), rest))
    terms, start, twist = [], 0, draw.random() * renaming
    for length in lengths:
        for i in range(length):
            renamed = i == 0 and draw.random() < twist
            digits = np.array(draw.sample(range(q), q) if renamed else range(q))
            terms.append(digits * q ** (n - 1 - start - (i + 1) % length))
        start += length
    return summed(terms)


def orbits(count: int, maps: list[Ints]) -> Ints:
    """[word]: the number of its orbit under the maps."""
    least, before = np.arange(count), None
    while before is None or (least != before).any():
        before = least
        for image in maps:
            least = np.minimum(least, least[image])
        least = least[least]
    return np.asarray(np.unique(least, return_inverse=True)[1])


def touching(orbit: Ints, steps: Ints, q: int, r: int) -> NDArray[np.bool]:
    """[orbit, orbit]: does one of the steps lead from the one to the other?"""
    firsts = np.unique(orbit, return_index=True)[1]
    joined = np.zeros((len(firsts), len(firsts)), bool)
    joined[np.arange(len(firsts))[:, None], orbit[sums(firsts, steps, q, r)]] = True
    return joined


def graph_of(joined: NDArray[np.bool]) -> Graph:
    tails, heads = np.divmod(np.flatnonzero(joined), len(joined))
    return Graph(np.searchsorted(tails, np.arange(len(joined) + 1)), heads)
