"""The game that an accepted certificate is about, for showing or playing its strategy."""

import sys
from fractions import Fraction
from typing import Any

from carole.search.games.game import (
    Matrix,
    higher_or_lower,
    tabulate_cells,
    with_amounts,
    with_winning_reply,
)
from carole.search.games.wordle import wordle_game
from carole.search.games.words import bit_game, mastermind_game

NO_CAP = sys.maxsize  # the checker has held this game already


def matrix_from(problem: dict[str, Any]) -> Matrix:
    """Its secrets, questions and replies have the numbers that the certificate uses."""
    match problem["game"]:
        case "number":
            matrix = higher_or_lower(int(problem["n"]))
        case "bits":
            matrix = bit_game(int(problem["n"]), NO_CAP)
        case "mastermind":
            matrix = mastermind_game(int(problem["pegs"]), int(problem["colors"]), NO_CAP)
        case "wordle":
            lists = problem["answers"], problem["guesses"]
            matrix = wordle_game(*lists, problem.get("first"), NO_CAP)
        case _:
            names, *columns = zip(*problem["rows"], strict=True)
            cells = ([(c,) if isinstance(c, str) else (*c,) for c in column] for column in columns)
            by_name = problem["objects"] == "names"
            matrix = tabulate_cells(names, problem["questions"], cells, by_name)
            weights, costs = (
                [*map(Fraction, problem[key])] if key in problem else None
                for key in ("weights", "costs")
            )
            matrix = with_amounts(matrix, weights, costs)
            if "win" in problem:
                matrix = with_winning_reply(matrix, problem["win"])
    return matrix.under(problem["stop"], NO_CAP)
