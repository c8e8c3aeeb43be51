"""The games whose secrets are listed, each built from its problem as a certificate states it."""

import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from carole.search.games.game import (
    Game,
    higher_or_lower,
    tabulate_cells,
    with_amounts,
    with_winning_reply,
)
from carole.search.games.wordle import wordle_game
from carole.search.games.words import bit_game, mastermind_game

NO_CAP = sys.maxsize  # the checker has held this game already


def table_game(problem: dict[str, Any], memory: int) -> Game:
    names, *columns = zip(*problem["rows"], strict=True)
    cells = ([(c,) if isinstance(c, str) else (*c,) for c in column] for column in columns)
    game = tabulate_cells(names, problem["questions"], cells, problem["objects"] == "names")
    weights, costs = (
        [*map(Fraction, problem[key])] if key in problem else None for key in ("weights", "costs")
    )
    game = with_amounts(game, weights, costs)
    return with_winning_reply(game, problem["win"]) if "win" in problem else game


GAMES: dict[str, Callable[[dict[str, Any], int], Game]] = {
    "bits": lambda problem, memory: bit_game(int(problem["n"]), memory),
    "mastermind": lambda problem, memory: mastermind_game(
        int(problem["pegs"]), int(problem["colors"]), memory
    ),
    "number": lambda problem, memory: higher_or_lower(int(problem["n"])),
    "table": table_game,
    "wordle": lambda problem, memory: wordle_game(
        problem["answers"], problem["guesses"], problem.get("first"), memory
    ),
}


def game_of(problem: dict[str, Any], memory: int) -> Game:
    """Its secrets, questions and replies have the numbers that a certificate uses."""
    return GAMES[problem["game"]](problem, memory)


def game_from(problem: dict[str, Any]) -> Game:
    """The game of an accepted certificate, under its stop rule."""
    return game_of(problem, NO_CAP).under(problem["stop"], NO_CAP)
