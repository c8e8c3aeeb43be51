"""Lower bounds from counting alone. The manual proves them as rule 1 of a certificate.

The shape of a set of candidates is (k, b): no question has more than k replies on it, nor more than
b after which play goes on. Play is over when at most `free` objects are left.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import ANY_DEPTH, INFINITY
from carole.support.jit import step
from carole.support.jit.machine import Ints

SHAPES = 256  # rows of totals, a power of 2; shapes that share a row overwrite each other


class Counting(NamedTuple):
    """One thread's scratch for these bounds."""

    totals: Ints  # [row, objects]: the bound on the total, filled in on demand
    filled: Ints  # [row]: the k and the b that the row is for, and how far it is filled
    leaves: Ints  # Huffman's first queue: the weights of the objects, lightest first
    merged: Ints  # his second: the weights of the nodes made so far


def new_counting(secrets: int) -> Counting:
    """Scratch for sets of at most so many secrets."""
    leaves, merged = np.empty((2, secrets + 1), np.int64)
    totals = np.empty((SHAPES, secrets + 1), np.int64)
    return Counting(totals, np.zeros((SHAPES, 3), np.int64), leaves, merged)


@step
def best_yield(k: int, b: int, going_on: int, ending: int) -> int:
    """The most that a question yields, given the most for a reply that goes on or ends play."""
    if k == b:
        return (k - 1) * going_on + max(going_on, ending)
    return b * going_on + (k - b) * ending


@step
def room(k: int, b: int, free: int, depth: int, objects: int) -> int:
    """How many objects `depth` questions can tell apart, counted no further than `objects`."""
    if depth == ANY_DEPTH:
        return objects
    most = free
    while depth > 0 and most < objects:
        most = best_yield(k, b, most, 1)
        depth -= 1
    return min(most, objects)


@step
def totals_row(counting: Counting, k: int, b: int, free: int, objects: int) -> int:
    """The row that bounds the total for each number of objects up to `objects`, all of weight 1."""
    row = (k * (k + 1) // 2 + b) & (SHAPES - 1)
    totals = counting.totals[row]
    filled = counting.filled[row]
    if filled[0] != k or filled[1] != b or filled[2] < objects:
        filled[0], filled[1], filled[2] = k, b, objects
        unit = k - 1
        # Pay each leaf `price`, less `unit` for each question above it. No tree earns more than
        # `gain`, which bounds the sum of the depths. Raise the price while that improves the bound.
        price = free + unit
        gain = best_yield(k, b, free, free)
        for n in range(objects + 1):
            while (price + unit) * n - best_yield(k, b, gain, price) > price * n - gain:
                gain = best_yield(k, b, gain, price)
                price += unit
            totals[n] = (price * n - gain + unit - 1) // unit if n > free else 0
    return row


@step
def merge_leaves(counting: Counting, objects: int, k: int) -> int:
    """The total of Huffman's k-way tree on the first `objects` of the leaves."""
    leaves, merged = counting.leaves, counting.merged
    leaves[objects] = INFINITY
    leaf = node = made = total = 0
    left = objects
    take = 2 + (objects - 2) % (k - 1)  # so that every later node has k branches
    while left > 1:
        merged[made] = INFINITY
        weight = 0
        for _ in range(take):
            # Arithmetic, since the processor could not predict a branch here.
            from_leaves = int(leaves[leaf] <= merged[node])
            weight += min(leaves[leaf], merged[node])
            leaf += from_leaves
            node += 1 - from_leaves
        merged[made] = weight
        made += 1
        total += weight
        left -= take - 1
        take = k
    return total
