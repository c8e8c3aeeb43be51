"""The compiled half of the search. Only arrays and numbers come in here.

A set is a row of 64-bit words, with a bit for each secret. Every word is an int64: numba turns a
mix of signed and unsigned into a float. No kernel allocates or recurses. A long-running one keeps
its place in arrays, works off a ration of `fuel`, and returns one of the codes below, so that
Python can look at the clock, make room, and call it again.
"""

import numpy as np
from numpy.typing import NDArray

from carole.support.jit import step
from carole.support.jit.machine import Ints

DONE = 0
PAUSED = 1  # out of fuel, or of room for text
MEMO_FULL = 2
STACK_FULL = 3
FORGOTTEN = 4  # the proof needs a bound that has been dropped from the memo

INFINITY = 1 << 60  # above every cost, and safe to add to itself
ANY_DEPTH = (1 << 20) - 1  # the limit on depth that limits nothing


# Putting questions in the order in which to try them.


@step
def sort_by_rank(ranks: NDArray[np.float64], moves: Ints, listed: int) -> None:
    """A Shell sort of the first `listed` moves, the lowest rank first."""
    gap = 1
    while 9 * gap < listed:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, listed):
            move, j = moves[i], i
            while j >= gap and ranks[moves[j - gap]] > ranks[move]:
                moves[j], j = moves[j - gap], j - gap
            moves[j] = move
        gap //= 3
