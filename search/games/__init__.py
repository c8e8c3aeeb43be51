"""The games whose secrets are listed, each built from its problem as a certificate states it."""

import sys
from collections.abc import Callable
from typing import Any

from carole.search.games import bits, mastermind, number, table, wordle
from carole.search.games.game import Game

NO_CAP = sys.maxsize  # on memory, for a game that the checker has held already

# Each builds its game from a problem and a cap on memory. The game's secrets, questions and
# replies have the numbers that a certificate uses.
GAMES: dict[str, Callable[[dict[str, Any], int], Game]] = {
    "bits": bits.build,
    "mastermind": mastermind.build,
    "number": number.build,
    "table": table.build,
    "wordle": wordle.build,
}


def game_from(problem: dict[str, Any]) -> Game:
    """The game of an accepted certificate, or of a solver's own problem, under its stop rule."""
    game = GAMES[problem["game"]](problem, NO_CAP).under(problem["stop"], NO_CAP)
    return game.changed(symmetry=problem.get("symmetry", True))
