"""Choosing the family of kernels for a game."""

from dataclasses import replace

import numpy as np

from carole.search.games.bits import bit_game
from carole.search.games.game import Game, Kinds
from carole.search.kernels import ANY_DEPTH
from carole.search.trees.bitset.explorer import BitsetExplorer, rehearse
from carole.search.trees.bitset.packing import pack_board
from carole.search.trees.dense.explorer import DenseExplorer
from carole.search.trees.dense.tables import TableExplorer, as_dense
from carole.search.trees.explorer import Explorer
from carole.search.trees.general.explorer import GeneralExplorer
from carole.search.trees.symmetric import SymmetricExplorer
from carole.support.clock import Clock
from carole.support.jit import once


def new_explorer(game: Game, kinds: Kinds, worst: bool, memory: int, clock: Clock) -> Explorer:
    """The explorer that suits a game, for the worst case or else for the total."""
    if game.dense and not game.is_general(worst):
        rehearse_dense(clock)
        dense = game.dense if game.symmetry else replace(game.dense, symmetries=None)
        return DenseExplorer(game, dense, worst, memory, clock)
    explorer = table_explorer(game, kinds, worst, memory, clock)
    explorer.watch(game, kinds)
    return explorer


def table_explorer(
    game: Game, kinds: Kinds, worst: bool, memory: int, clock: Clock
) -> SymmetricExplorer:
    """The same, for a game that states nothing but its replies."""
    if game.is_general(worst):
        return GeneralExplorer(game, kinds, worst, memory, clock)
    if dense := as_dense(game, kinds):
        rehearse_dense(clock)
        return TableExplorer(game, dense, worst, memory, clock)
    rehearse(clock)
    return BitsetExplorer(pack_board(game, kinds, not worst, memory, clock), worst, memory, clock)


@once
def rehearse_dense(clock: Clock) -> None:
    """Compile all the dense kernels at once, by using each on a tiny game."""
    game = bit_game(3, 0)
    assert game.dense
    explorer = DenseExplorer(game, game.dense, True, 0, clock)
    explorer.begin()
    explorer.best_question(np.arange(8), None, 3)
    explorer.adversary(ANY_DEPTH, 3)
    explorer.resume(explorer.knowledge(news=True))
    explorer.make_room()
