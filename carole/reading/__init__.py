"""Reading a user's table. Every guess about a file is reported, as a warning of the logger.

file -> Grid (a module for each format) -> without margins -> Sheet (headings) -> Table (cells)
"""

from typing import TYPE_CHECKING, Unpack

from carole.reading.formats import describe
from carole.reading.settings import Reading, read_settings

if TYPE_CHECKING:
    from carole.search.games.game import Game

__all__ = ["read_table"]


def read_table(
    table: object, *, max_size: int | str | None = None, **how: Unpack[Reading]
) -> "Game":
    """The game in a file, on standard input (`"-"`) or in a pandas DataFrame.

    The keywords are the options of `carole tree`; docs/tables.md describes them and the formats.
    """
    from carole.reading.table.game import (
        as_game,  # numpy, which `carole verify --table` does without
    )

    return as_game(describe(table, read_settings(how, max_size)))
