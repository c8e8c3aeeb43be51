"""A table, whose cells may each allow several replies."""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from itertools import chain
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Game, tabulate, with_amounts, with_winning_reply
from carole.search.games.sets import Overlaps
from carole.support.budget import paced

Cell = tuple[str, ...]  # the replies that it allows


def build(problem: dict[str, Any], memory: int) -> Game:
    """The game that a problem states. It takes less memory than the problem itself."""
    names, *columns = zip(*problem["rows"], strict=True)
    cells = ([(c,) if isinstance(c, str) else (*c,) for c in column] for column in columns)
    game = tabulate_cells(names, problem["questions"], cells, problem["objects"] == "names")
    weights, costs = (
        [*map(Fraction, problem[key])] if key in problem else None for key in ("weights", "costs")
    )
    game = with_amounts(game, weights, costs)
    return with_winning_reply(game, problem["win"]) if "win" in problem else game


def tabulate_cells(
    secrets: Sequence[Hashable],
    questions: Sequence[Hashable],
    columns: Iterable[Sequence[Cell]],
    by_name: bool,
    example: str | None = None,
) -> Game:
    """Like `tabulate`, from cells. `example` is a sentence that names one with several replies."""
    game = tabulate(secrets, questions, paced(columns), by_name, written_cell)
    cells = cast(list[list[Cell]], game.replies)  # [question]: its different cells
    replies = [[*dict.fromkeys(chain(*column))] for column in cells]
    overlaps = None
    if any(len(cell) > 1 for column in cells for cell in column):
        allows = [*map(allowed_replies, cells, replies)]
        overlaps = Overlaps(allows, game.codes, example or "A cell allows several replies.")
    return game.changed(replies=replies, overlaps=overlaps)


def allowed_replies(cells: list[Cell], replies: list[str]) -> NDArray[np.bool]:
    """[cell, reply]: does the cell allow it?"""
    numbers = {reply: i for i, reply in enumerate(replies)}
    allowed = np.zeros((len(cells), len(replies)), bool)
    for row, cell in zip(allowed, cells, strict=True):
        row[[numbers[reply] for reply in cell]] = True
    return allowed


def written_cell(cell: Cell) -> str | list[str]:
    """A cell as a certificate holds it."""
    return cell[0] if len(cell) == 1 else [*cell]
