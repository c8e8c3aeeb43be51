"""The game that a table makes."""

from carole.reading.table import Table
from carole.search.games.game import Game, tabulate_cells, with_amounts


def as_game(table: Table) -> Game:
    by_name = not table.literal
    game = tabulate_cells(table.names, table.questions, table.columns, by_name, table.overlap)
    game = with_amounts(game, table.weights, table.costs)
    return game.changed(notes=table.rules)
