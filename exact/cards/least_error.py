"""The least error, over every vector of counts, as a (min, +) product of two small tables.

A play is three ranks: a first guess between two second guesses. Its cost is linear in the counts,
with the error in the high bits and the misses in the low, so that ties go to more hits. Cut the
ranks in two halves. The half without the first guess sees only one second guess, so plays fall into
2(n - 2) families, and within a family each half can choose its best alone.
"""

from collections import defaultdict
from functools import reduce
from itertools import combinations, pairwise
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq_poly
from numpy.typing import NDArray

from carole.exact.cards.counting import most_correct
from carole.exact.cards.deck import NO_TOTALS, Deck, Tick, Totals
from carole.support.jit import kernel
from carole.support.jit.machine import Ints

Costs = NDArray[Any]
TILE = 512  # The costs of so many vectors of the upper half stay in the first-level cache.
COSTS_PER_SLICE = 2**29  # So many costs are added between two looks at the clock.


class Half(NamedTuple):
    """Half of the ranks. Its vectors are in classes, which hold the same counts in any order."""

    costs: Costs  # by family and vector
    starts: Ints  # of the classes, by rising size
    sizes: list[int]
    weights: list[int]  # the sets of cards for one vector of each class


@kernel
def add_least(lower: Costs, upper: Costs, mask: int, least: Costs, sums: Ints) -> None:
    """For each upper vector, add its least cost with every lower vector, and those costs' low bits.

    `lower` is indexed by vector and family, `upper` by tile, family and place, and `sums` by tile,
    whole or low bits, and place. There is an even number of families.
    """
    narrow = least.dtype.type  # numba would widen each sum to 64 bits, and fit four in a register
    for tile in range(len(upper)):
        for row in range(len(lower)):
            for family in range(0, lower.shape[1], 2):
                a, b = lower[row, family], lower[row, family + 1]
                these, those = upper[tile, family], upper[tile, family + 1]
                if family:
                    for i in range(len(least)):
                        least[i] = min(least[i], min(narrow(a + these[i]), narrow(b + those[i])))
                else:
                    for i in range(len(least)):
                        least[i] = min(narrow(a + these[i]), narrow(b + those[i]))
            whole, low = sums[tile, 0], sums[tile, 1]
            for i in range(len(least)):
                whole[i] += least[i]
                low[i] += least[i] & mask


def families(ranks: int, cut: int, unit: int) -> list[list[tuple[int, ...]]]:
    """The cost of a card of each rank, for each play. An opening at either end is never better."""
    found = defaultdict(list)
    for low, first, high in combinations(range(ranks), 3):
        guesses = [low] * first + [first] + [high] * (ranks - first - 1)
        cost = tuple(unit * abs(rank - guess) or -1 for rank, guess in enumerate(guesses))
        found[(True, low) if first >= cut else (False, high)].append(cost)
    return list(found.values())


def half(forms: list[set[tuple[int, ...]]], ranks: int, suits: int, kind: Any, tick: Tick) -> Half:
    """Find each family's least cost for every vector. `forms` has the costs of a card by rank."""

    def linear(factors: tuple[int, ...]) -> Costs:
        tick()
        parts = (factor * np.arange(suits + 1, dtype=kind) for factor in factors)
        return reduce(lambda rest, part: np.add.outer(part, rest).ravel(), parts)

    counts = np.sort(np.indices([suits + 1] * ranks, np.int16).reshape(ranks, -1), axis=0)
    order = np.lexsort([*counts, counts.sum(axis=0)])
    counts = counts[:, order]
    starts = np.flatnonzero(np.diff(counts, prepend=-1).any(axis=0))
    classes = counts[:, starts].T.tolist()
    ways = [comb(suits, count) for count in range(suits + 1)]
    costs = np.array([reduce(np.minimum, map(linear, family))[order] for family in forms])
    return Half(costs, starts, [*map(sum, classes)], [prod(ways[c] for c in v) for v in classes])


def least_error(deck: Deck, tick: Tick) -> Totals:
    """The totals of the strategy whose error is least."""
    n, k = deck
    if n <= 3:
        return most_correct(deck, tick)  # Two guesses reach three ranks, so nothing is missed.
    cut = n // 2
    unit = 1 << (3 * k).bit_length()  # An error of 1 costs more than the 3k possible hits save.
    kind = np.int16 if unit * (k * comb(n, 2) + 1) < 2**15 else np.int32
    plays = families(n, cut, unit)
    lower = half([{cost[:cut] for cost in family} for family in plays], cut, k, kind, tick)
    upper = half([{cost[cut:] for cost in family} for family in plays], n - cut, k, kind, tick)

    vectors = upper.costs.shape[1]
    padded = np.pad(upper.costs, [(0, 0), (0, -vectors % TILE)])
    tiles = np.ascontiguousarray(padded.reshape(len(plays), -1, TILE).swapaxes(0, 1))
    rows = np.ascontiguousarray(lower.costs.T) + kind(3 * k)  # so the low bits hold 3k - hits
    stride = max(1, COSTS_PER_SLICE // padded.size)
    least = np.empty(TILE, kind)
    members = np.diff(upper.starts, append=vectors)
    weights = np.array(upper.weights, object)
    by_size = np.flatnonzero(np.diff(upper.sizes, prepend=-1))

    def weighed(by_class: Ints) -> Any:
        return fmpq_poly(np.add.reduceat(by_class * weights, by_size).tolist())

    totals = NO_TOTALS
    spans = pairwise([*lower.starts.tolist(), len(rows)])
    for (start, stop), size, weight in zip(spans, lower.sizes, lower.weights, strict=True):
        sums = np.zeros((len(tiles), 2, TILE), np.int64)
        for at in range(start, stop, stride):
            tick()
            add_least(rows[at : min(at + stride, stop)], tiles, unit - 1, least, sums)
        whole, low = (np.add.reduceat(sums[:, i].ravel()[:vectors], upper.starts) for i in (0, 1))
        hits = weighed(3 * k * (stop - start) * members - low)
        error = weighed((whole - low) // unit)
        totals = totals.plus(Totals(hits, error), fmpq_poly([weight]).left_shift(size))
    return totals
