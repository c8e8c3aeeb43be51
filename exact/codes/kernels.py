"""The hot loops of codes. Small jobs do without them."""

import numpy as np
from numpy.typing import NDArray

from carole.support.jit import instruction, kernel
from carole.support.jit.machine import BLOCK, Ints, emitters, popcount


@instruction(emitters)
def relax_blocks(table: NDArray[np.uint8], at: int, column: int) -> None:
    """Bring table[s] and table[s ^ column] within 1 of each other, for a block of s from `at`."""
    weights = np.asarray(table)
    block = np.arange(at, at + BLOCK)
    both = np.concatenate([block, block ^ column])
    weights[both] = np.minimum(weights[both], weights[both ^ column] + 1)


@kernel
def relax(table: NDArray[np.uint8], column: int, top: int, start: int, stop: int) -> None:
    """Let the coset weights from start to stop use one more column. `top` is its highest bit."""
    for at in range(start, stop, BLOCK):
        if not at & top:
            relax_blocks(table, at, column)


@kernel
def tally_short(left: Ints, right: Ints, pairs: Ints) -> None:
    """Count the distances between binary words of one int64 each. len(right) is a multiple of 4.

    Counting is the slow step, so two distances a, b share one count, at pairs[128 a + b].
    """
    for word in left:
        for j in range(len(right) >> 2):
            a, b = popcount(word ^ right[4 * j]), popcount(word ^ right[4 * j + 1])
            c, d = popcount(word ^ right[4 * j + 2]), popcount(word ^ right[4 * j + 3])
            pairs[np.uint64(128 * a + b)] += 1
            pairs[np.uint64(128 * c + d)] += 1


@kernel
def tally_long(left: Ints, right: Ints, counts: Ints) -> None:
    """Add to counts[d] the pairs at distance d. Both lists of words are `counting.Packed`."""
    for i in range(len(left)):
        for j in range(len(right)):
            distance = 0
            for limb in range(left.shape[1]):
                differ = 0
                for plane in range(left.shape[2]):
                    differ |= left[i, limb, plane] ^ right[j, limb, plane]
                distance += popcount(differ)
            counts[distance] += 1
