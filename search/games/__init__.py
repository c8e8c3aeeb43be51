"""The game that an accepted certificate is about, for showing or playing its strategy."""

import sys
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


def game_from(problem: dict[str, Any]) -> Game:
    """Its secrets, questions and replies have the numbers that the certificate uses."""
    match problem["game"]:
        case "number":
            game = higher_or_lower(int(problem["n"]))
        case "bits":
            game = bit_game(int(problem["n"]), NO_CAP)
        case "mastermind":
            game = mastermind_game(int(problem["pegs"]), int(problem["colors"]), NO_CAP)
        case "wordle":
            lists = problem["answers"], problem["guesses"]
            game = wordle_game(*lists, problem.get("first"), NO_CAP)
        case _:
            names, *columns = zip(*problem["rows"], strict=True)
            cells = ([(c,) if isinstance(c, str) else (*c,) for c in column] for column in columns)
            by_name = problem["objects"] == "names"
            game = tabulate_cells(names, problem["questions"], cells, by_name)
            weights, costs = (
                [*map(Fraction, problem[key])] if key in problem else None
                for key in ("weights", "costs")
            )
            game = with_amounts(game, weights, costs)
            if "win" in problem:
                game = with_winning_reply(game, problem["win"])
    return game.under(problem["stop"], NO_CAP)
