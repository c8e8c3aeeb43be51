"""The game that a table makes."""

from dataclasses import replace

from carole.reading.table import Table
from carole.search.games.game import Game, game_of, tabulate_cells, with_amounts


def as_game(table: Table) -> Game:
    by_name = not table.literal
    matrix = tabulate_cells(table.names, table.questions, table.columns, by_name, table.overlap)
    matrix = with_amounts(matrix, table.weights, table.costs)
    return game_of(replace(matrix, notes=table.rules))
