"""Local search among the codes with a symmetry that is drawn at random.

A trial imposes a linear subcode, or a map that moves and renames digits, so that the code is a
union of orbits. That leaves few enough choices for local search to do well.
"""

from math import inf
from random import Random

import numpy as np
from numpy.typing import NDArray

from carole.search.codes.cosets import Cosets, Digits, digits_of, numbers_of
from carole.search.codes.kernels import improve_cover, improve_packing
from carole.search.codes.spaces import Syndromes, affine, graph_of, orbits, symmetry, touching
from carole.support.clock import Clock
from carole.support.jit.machine import Ints

MOST_POINTS, MOST_ORBITS, MOST_STEPS = 2**13, 2**11, 2**21
SETTING_UP = 2**19  # the work of a trial before its search, in steps of a kernel
EFFORT = 2**30  # a few seconds


def patience(clock: Clock) -> float:
    """How much work to do on a problem that may well be open: with a time limit, all that fits."""
    return EFFORT if clock.deadline == inf else inf


def most_checks(q: int, points: int = MOST_POINTS) -> int:
    return max(r for r in range(points.bit_length()) if q**r <= points)


def masses(rows: Digits, zero: object, one: object, kind: type) -> Ints:
    """[syndrome]: the sum, over its binary words, of the product of a factor for each digit."""
    found = np.zeros(2 ** rows.shape[1], kind)
    found[0], syndromes = 1, np.arange(len(found))
    for column in numbers_of(Cosets.linear(2, rows).columns(), 2):
        found = found * zero + found[syndromes ^ column] * one
    return found


class Trials:
    def __init__(self, q: int) -> None:
        self.q, self.draw, self.work, self.count = q, Random(0), 0, 0
        self.seed = np.ones(1, np.int64)

    def fuel(self, vertices: int) -> int:
        """Trials grow longer as they grow many, up to a slice."""
        fuel = min(vertices**2 * (8 + self.count // 16), 2**23)
        self.work += fuel
        return fuel

    def imposed(
        self, n: int, checks: range, distances: range, renaming: bool = True
    ) -> tuple[Syndromes, Ints] | None:
        """A subcode with some of those checks and distances, and the orbits of its syndromes."""
        q, draw, maps = self.q, self.draw, []
        self.work, self.count = self.work + SETTING_UP, self.count + 1
        if q**n <= MOST_POINTS and (not checks or draw.random() < 0.7):
            table, maps = Syndromes(q, n), [symmetry(n, q, renaming, draw)]
            if renaming and draw.random() < 0.3:
                shift = [draw.randrange(q) for _ in range(n)] if draw.random() < 0.5 else [1] * n
                maps.append(affine(q, 1, np.array(shift)))
        elif checks:
            table = Syndromes(q, r := draw.choice(checks))
            self.work += (n - r) * (2**16 + 8 * q ** (r + 1))
            if not table.grow(n - r, draw.choice(distances), draw.choice([draw, draw, None])):
                return None
        else:
            return None
        return table, orbits(len(table.weights), maps)

    def joined(self, table: Syndromes, orbit: Ints, steps: Ints) -> NDArray[np.bool] | None:
        count = int(orbit.max()) + 1
        if count > MOST_ORBITS or count * len(steps) > MOST_STEPS:
            return None
        self.work += count * (count + len(steps) * (16 if self.q == 2 else 16 * table.r))
        return touching(orbit, steps, self.q, table.r)

    def code(self, table: Syndromes, chosen: Ints) -> Cosets:
        return Cosets(self.q, table.rows, digits_of(np.flatnonzero(chosen), table.r, self.q))

    def packing(self, n: int, d: int, least_checks: int) -> Cosets | None:
        checks = range(least_checks, min(n, most_checks(self.q, MOST_ORBITS) + 1))
        if (drawn := self.imposed(n, checks, range(d, d + 4))) is None:
            return None
        table, orbit = drawn
        steps = np.flatnonzero(table.weights < d)[1:]
        if (joined := self.joined(table, orbit, steps)) is None:
            return None
        if not len(fit := np.flatnonzero(~joined.diagonal())):
            return None
        sizes, state = np.bincount(orbit), np.zeros((4, len(fit)), np.int64)
        graph, chosen = graph_of(joined[fit][:, fit]), np.zeros(len(sizes), np.int64)
        improve_packing(graph, sizes[fit], self.seed, self.fuel(len(fit)), state[:3], state[3])
        chosen[fit] = state[3]
        return self.code(table, chosen[orbit])

    def covering(self, n: int, radius: int, least_checks: int, red: float | None) -> Cosets | None:
        """`red` is the chance of a digit 1, if words are to be weighed by their chances."""
        checks = range(least_checks, min(n, most_checks(self.q, MOST_ORBITS // 2) + 1))
        drawn = self.imposed(n, checks, range(2, 2 * radius + 3), red is None)
        if drawn is None:
            return None
        table, orbit = drawn
        if (joined := self.joined(table, orbit, np.flatnonzero(table.weights <= radius))) is None:
            return None
        costs = np.bincount(orbit)
        if red is not None:
            chances = np.bincount(orbit, masses(table.rows, 1 - red, red, float))
            costs = 1 + (chances * 2**50).astype(np.int64)
        state = np.zeros((9, len(costs)), np.int64)
        improve_cover(graph_of(joined), costs, self.seed, self.fuel(len(costs)), state, state[8])
        return self.code(table, state[8][orbit])
