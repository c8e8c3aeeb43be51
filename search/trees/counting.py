"""The counting bounds. docs/certificates.md proves them.

No question has more than k replies on the candidates, nor more than b after which play goes on.
"""

from typing import NamedTuple

import numpy as np

from carole.search.kernels import ANY_DEPTH, INFINITY
from carole.search.kernels.board import Board
from carole.support.jit import step
from carole.support.jit.machine import Ints, lowest_bit

SHAPES = 256


class Counting(NamedTuple):
    totals: Ints  # [row, objects]: the bound on the total, filled in on demand
    filled: Ints  # [row]: the k and the b that the row is for, and how far it is filled
    leaves: Ints  # Huffman's two queues
    merged: Ints


def new_counting(secrets: int) -> Counting:
    leaves, merged = np.empty((2, secrets + 1), np.int64)
    totals = np.empty((SHAPES, secrets + 1), np.int64)
    return Counting(totals, np.zeros((SHAPES, 3), np.int64), leaves, merged)


@step
def best_yield(k: int, b: int, going_on: int, ending: int) -> int:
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
        most, depth = best_yield(k, b, most, 1), depth - 1
    return min(most, objects)


@step
def totals_row(counting: Counting, k: int, b: int, free: int, objects: int) -> int:
    """The row that bounds the total for each number of objects up to `objects`, all of weight 1."""
    row = (k * (k + 1) // 2 + b) & (SHAPES - 1)
    totals, filled = counting.totals[row], counting.filled[row]
    if filled[0] != k or filled[1] != b or filled[2] < objects:
        filled[0], filled[1], filled[2] = k, b, objects
        unit = k - 1
        price, gain = free + unit, best_yield(k, b, free, free)
        for n in range(objects + 1):
            while (price + unit) * n - best_yield(k, b, gain, price) > price * n - gain:
                price, gain = price + unit, best_yield(k, b, gain, price)
            totals[n] = (price * n - gain + unit - 1) // unit if n > free else 0
    return row


@step
def sort_weights(board: Board, candidates: Ints, objects: int, leaves: Ints) -> None:
    """Fill `leaves` with the weights of the objects, lightest first."""
    start, owner = objects, -1
    for word in range(len(candidates)):
        bits = candidates[word] & board.special[word]
        while bits:
            secret = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            if board.owners[secret] != owner:
                start, owner = start - 1, board.owners[secret]
                leaves[start] = 0
            leaves[start] += board.weights[secret]
    for i in range(start):
        leaves[i] = 1
    for i in range(start + 1, objects):
        weight, j = leaves[i], i
        while j > start and leaves[j - 1] > weight:
            leaves[j], j = leaves[j - 1], j - 1
        leaves[j] = weight


@step
def huffman(board: Board, counting: Counting, candidates: Ints, objects: int, k: int) -> int:
    """The least weighted total of any tree with at most k branches at a node."""
    sort_weights(board, candidates, objects, counting.leaves)
    return merge_leaves(counting, objects, k)


@step
def merge_leaves(counting: Counting, objects: int, k: int) -> int:
    """The total of Huffman's tree on leaves that are sorted, the lightest first."""
    leaves, merged = counting.leaves, counting.merged
    leaves[objects] = INFINITY
    leaf = node = made = total = 0
    left, take = objects, 2 + (objects - 2) % (k - 1)
    while left > 1:
        merged[made], weight = INFINITY, 0
        for _ in range(take):
            from_leaves = leaves[leaf] <= merged[node]
            weight += min(leaves[leaf], merged[node])
            leaf, node = leaf + from_leaves, node + 1 - from_leaves
        merged[made] = weight
        made, total, left, take = made + 1, total + weight, left - take + 1, k
    return total
