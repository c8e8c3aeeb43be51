"""Choosing the kernels for a game, and compiling them all at once by using each on a tiny game."""

import numpy as np

from carole.search.games.game import Kinds, Matrix
from carole.search.games.words import bit_game
from carole.search.kernels import ANY_DEPTH
from carole.search.trees.bitset.explorer import Explorer, rehearse
from carole.search.trees.bitset.packing import pack_board
from carole.search.trees.dense.explorer import DenseExplorer
from carole.search.trees.explorer import Prober
from carole.search.trees.general.explorer import GeneralExplorer
from carole.support.clock import Clock
from carole.support.jit import once


def new_explorer(matrix: Matrix, kinds: Kinds, worst: bool, memory: int, clock: Clock) -> Prober:
    if matrix.is_general(worst):
        return GeneralExplorer(matrix, kinds, worst, memory, clock)
    if matrix.dense:
        rehearse_dense(clock)
        return DenseExplorer(matrix, matrix.dense, worst, memory, clock)
    rehearse(clock)
    return Explorer(pack_board(matrix, kinds, not worst, memory, clock), worst, memory, clock)


@once
def rehearse_dense(clock: Clock) -> None:
    """Compile all these kernels, by using each on a tiny game."""
    matrix = bit_game(3, 0)
    assert matrix.dense
    explorer = DenseExplorer(matrix, matrix.dense, True, 0, clock)
    explorer.begin()
    explorer.best_question(np.arange(8), None, 3)
    explorer.adversary(ANY_DEPTH, 3)
    explorer.make_room()
    explorer.absorb(explorer.knowledge(news=True))
