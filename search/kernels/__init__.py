"""The parts that the compiled searches share. docs/internals/glossary.md explains their terms.

A set is a row of 64-bit words, with a bit for each member. Every word is an int64, because numba
turns a mix of signed and unsigned into a float. No kernel allocates or recurses. A long-running one
keeps its place in arrays, uses up a ration of `fuel`, and returns one of the codes below, so that
Python can look at the clock, make room, and call it again.

A comment such as `[frame, question]: ...` beside an array names its indexes, then what it holds.
"""

import numpy as np
from numpy.typing import NDArray

from carole.support.jit import step
from carole.support.jit.machine import Ints, popcount

DONE = 0
PAUSED = 1  # out of fuel, or of room for text
MEMO_FULL = 2
STACK_FULL = 3
FORGOTTEN = 4  # the proof needs a bound that has been dropped from the memo

INFINITY = 1 << 60  # above every cost, and safe to add to itself
ANY_DEPTH = (1 << 20) - 1  # the limit on depth that limits nothing


@step
def count(bits: Ints) -> int:
    """The number of members of a set."""
    size = 0
    for word in range(len(bits)):
        size += popcount(bits[word])
    return size


@step
def copy(source: Ints, target: Ints) -> None:
    """Copy as many words as the target has. Assigning to a slice might allocate."""
    for word in range(len(target)):
        target[word] = source[word]


@step
def fill(bits: Ints, size: int) -> None:
    """Make a set hold just the numbers below `size`."""
    for word in range(len(bits)):
        rest = size - 64 * word
        bits[word] = -1 if rest >= 64 else (1 << max(rest, 0)) - 1


@step
def sort_by_rank(ranks: NDArray[np.float64], moves: Ints, listed: int) -> None:
    """Shell-sort the first `listed` moves, lowest rank first, with gaps of ..., 13, 4, 1."""
    gap = 1
    while 9 * gap < listed:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, listed):
            move = moves[i]
            j = i
            while j >= gap and ranks[moves[j - gap]] > ranks[move]:
                moves[j] = moves[j - gap]
                j -= gap
            moves[j] = move
        gap //= 3
