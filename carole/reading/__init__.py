"""Reading a user's table. Every guess about a file is reported, as a warning of the logger."""

import os
from dataclasses import replace

from carole.exact.errors import InputError
from carole.files import PathLike
from carole.reading import grid, question_list
from carole.reading.cells import read_column, tidy
from carole.reading.source import read_source
from carole.search.game import Game, check_size, game_of, tabulate

__all__ = ["read_table"]


def read_table(path: PathLike, *, literal: bool = False) -> Game:
    """The game in a CSV file or a list of questions; docs/tables.md describes both.

    With `literal`, every row is an object of its own, and every cell one reply as it is written.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"read_table takes the name of a file, not a {type(path).__name__}.")
    source = read_source(path)
    reader = question_list if question_list.recognises(source) else grid
    sheet = reader.read(source, literal)
    check_size(len(sheet.rows), len(sheet.questions))
    names = [row[0] if literal else tidy(row[0]) for row in sheet.rows]
    columns = (read_column(source, sheet, q, literal) for q in range(len(sheet.questions)))
    matrix = tabulate(names, sheet.questions, columns, by_name=not literal)
    note = "Each row is an object, and each cell one reply as written."
    return game_of(
        replace(matrix, notes=(note if literal else "Rows with one name are one object.",))
    )
