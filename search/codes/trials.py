"""Local search among the codes with a symmetry that is drawn at random.

A trial imposes a linear subcode, or a map that moves and renames digits, so that the code is a
union of orbits. That leaves few enough choices for local search to do well.
"""

from math import gcd, inf, lcm
from random import Random

import numpy as np
from numpy.typing import NDArray

from carole.search.codes.cosets import (
    Cosets,
    Digits,
    Syndromes,
    affine,
    digits_of,
    numbers_of,
    summed,
)
from carole.search.codes.kernels import Graph, improve_cover, improve_packing
from carole.support.clock import Clock
from carole.support.jit.machine import Ints

# A larger trial can reach more codes, but takes longer to set up and is searched less well.
MOST_POINTS = 2**13  # words that a symmetry acts on
MOST_ORBITS = 2**11  # vertices of a trial's graph
MOST_STEPS = 2**21  # sums that are formed to find its edges

# Work is counted in steps of a kernel, so that results do not depend on the machine.
SETTING_UP = 2**19  # A trial takes this much before its search begins.
MOST_FUEL = 2**23  # A kernel cannot see Ctrl-C, so one search takes no more than this.
EFFORT = 2**30  # This is a few seconds.

# No one kind of symmetry suits every problem, so trials mix them with these chances.
BY_MAP = 0.7  # a map of the words, rather than a linear subcode
WITH_SHIFT = 0.3  # a translation as well as that map
FEWER_CYCLES = 0.2  # a map with one full cycle fewer than would fit


def patience(clock: Clock) -> float:
    """How much work to do on a problem that may well be open: with a time limit, all that fits."""
    return EFFORT if clock.deadline == inf else inf


def most_checks(q: int, points: int = MOST_POINTS) -> int:
    """The most check digits whose syndromes number no more than `points`."""
    return max(r for r in range(points.bit_length()) if q**r <= points)


def masses(rows: Digits, zero: object, one: object, kind: type) -> Ints:
    """[syndrome]: the sum, over its binary words, of the product of a factor for each digit."""
    found = np.zeros(2 ** rows.shape[1], kind)
    found[0] = 1
    syndromes = np.arange(len(found))
    for column in numbers_of(Cosets.linear(2, rows).columns(), 2):
        found = found * zero + found[syndromes ^ column] * one
    return found


def sums(a: Ints, b: Ints, q: int, r: int) -> Ints:
    """[i, j]: a[i] + b[j]."""
    if q == 2:
        return a[:, None] ^ b
    return np.asarray(sum((a[:, None] // q**i + b // q**i) % q * q**i for i in range(r)))


def symmetry(n: int, q: int, renaming: bool, draw: Random) -> Ints:
    """A random map of the words that keeps distances. Its cycles on the positions are alike."""
    period = draw.randint(1, n)
    lengths = [period] * (n // period)
    if draw.random() < FEWER_CYCLES:
        lengths.pop()
    while rest := n - sum(lengths):
        lengths.append(gcd(draw.choice([period, lcm(period, 2), draw.randint(1, n)]), rest))
    twist = draw.random()  # the chance that a cycle renames its digits
    terms = []
    start = 0
    for length in lengths:
        for i in range(length):
            renamed = i == 0 and draw.random() < twist and renaming
            digits = np.array(draw.sample(range(q), q) if renamed else range(q))
            terms.append(digits * q ** (n - 1 - start - (i + 1) % length))
        start += length
    return summed(terms)


def orbits(count: int, maps: list[Ints]) -> Ints:
    """[word]: the number of its orbit under the maps."""
    least = np.arange(count)
    before = None
    while before is None or (least != before).any():
        before = least
        for image in maps:
            least = np.minimum(least, least[image])
        least = least[least]
    return np.asarray(np.unique(least, return_inverse=True)[1])


def graph_of(joined: NDArray[np.bool]) -> Graph:
    """The graph that has this adjacency matrix."""
    tails, heads = np.divmod(np.flatnonzero(joined), len(joined))
    return Graph(np.searchsorted(tails, np.arange(len(joined) + 1)), heads)


class Trials:
    """A repeatable series of trials in base q, and the work that they have taken."""

    def __init__(self, q: int) -> None:
        self.q = q
        self.draw = Random(0)
        self.seed = np.ones(1, np.int64)  # for the kernels
        self.work = self.count = 0

    def fuel(self, vertices: int) -> int:
        """The fuel for one search. Later trials get more, since the short ones have failed."""
        fuel = min(vertices**2 * (8 + self.count // 16), MOST_FUEL)
        self.work += fuel
        return fuel

    def imposed(
        self, n: int, checks: range, distances: range, renaming: bool = True
    ) -> tuple[Syndromes, Ints] | None:
        """A subcode with some of those checks and distances, and the orbits of its syndromes."""
        q = self.q
        draw = self.draw
        self.work += SETTING_UP
        self.count += 1
        maps = []
        if q**n <= MOST_POINTS and (not checks or draw.random() < BY_MAP):
            table = Syndromes(q, n)
            maps.append(symmetry(n, q, renaming, draw))
            if renaming and draw.random() < WITH_SHIFT:
                shift = [draw.randrange(q) for _ in range(n)] if draw.random() < 0.5 else [1] * n
                maps.append(affine(q, 1, np.array(shift)))
        elif checks:
            r = draw.choice(checks)
            table = Syndromes(q, r)
            self.work += (n - r) * (2**16 + 8 * q ** (r + 1))
            if not table.grow(n - r, draw.choice(distances), draw.choice([draw, draw, None])):
                return None
        else:
            return None
        return table, orbits(len(table.weights), maps)

    def joined(self, table: Syndromes, orbit: Ints, steps: Ints) -> NDArray[np.bool] | None:
        """[orbit, orbit]: does a step join the two? None, if that is too much to work out."""
        count = int(orbit.max()) + 1
        if count > MOST_ORBITS or count * len(steps) > MOST_STEPS:
            return None
        self.work += count * (count + len(steps) * (16 if self.q == 2 else 16 * table.r))
        firsts = np.unique(orbit, return_index=True)[1]
        joined = np.zeros((count, count), bool)
        joined[np.arange(count)[:, None], orbit[sums(firsts, steps, self.q, table.r)]] = True
        return joined

    def code(self, table: Syndromes, chosen: Ints) -> Cosets:
        """The cosets of the subcode whose syndromes are marked in `chosen`."""
        return Cosets(self.q, table.rows, digits_of(np.flatnonzero(chosen), table.r, self.q))

    def packing(self, n: int, d: int, least_checks: int) -> Cosets | None:
        """One trial for a large code of length n and distance d. It may find none."""
        checks = range(least_checks, min(n, most_checks(self.q, MOST_ORBITS) + 1))
        if (drawn := self.imposed(n, checks, range(d, d + 4))) is None:
            return None
        table, orbit = drawn
        steps = np.flatnonzero(table.weights < d)[1:]
        if (joined := self.joined(table, orbit, steps)) is None:
            return None
        fit = np.flatnonzero(~joined.diagonal())  # the orbits whose own words are far enough apart
        if not len(fit):
            return None
        graph = graph_of(joined[fit][:, fit])
        sizes = np.bincount(orbit)
        state = np.zeros((4, len(fit)), np.int64)
        chosen = np.zeros(len(sizes), np.int64)
        improve_packing(graph, sizes[fit], self.seed, self.fuel(len(fit)), state[:3], state[3])
        chosen[fit] = state[3]
        return self.code(table, chosen[orbit])

    def covering(self, n: int, radius: int, least_checks: int, red: float | None) -> Cosets | None:
        """One trial for a cheap covering. If words cost their chances, `red` is that of a 1."""
        checks = range(least_checks, min(n, most_checks(self.q, MOST_ORBITS // 2) + 1))
        drawn = self.imposed(n, checks, range(2, 2 * radius + 3), red is None)
        if drawn is None:
            return None
        table, orbit = drawn
        steps = np.flatnonzero(table.weights <= radius)
        if (joined := self.joined(table, orbit, steps)) is None:
            return None
        costs = np.bincount(orbit)
        if red is not None:
            chances = np.bincount(orbit, masses(table.rows, 1 - red, red, float))
            costs = 1 + (chances * 2**50).astype(
                np.int64
            )  # The kernel needs whole, positive costs.
        state = np.zeros((9, len(costs)), np.int64)
        improve_cover(graph_of(joined), costs, self.seed, self.fuel(len(costs)), state, state[8])
        return self.code(table, state[8][orbit])
