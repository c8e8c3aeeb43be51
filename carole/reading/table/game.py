"""The game that a table makes."""

from carole.reading.formats import describe
from carole.reading.settings import Settings
from carole.search.games.game import Game, with_amounts
from carole.search.games.table import tabulate_cells


def read_game(source: object, settings: Settings) -> Game:
    """The game in a file, on standard input (`-`) or in a DataFrame."""
    table = describe(source, settings)
    by_name = not table.literal
    game = tabulate_cells(table.names, table.questions, table.columns, by_name, table.overlap)
    game = with_amounts(game, table.weights, table.costs)
    return game.changed(notes=table.rules, characters=table.characters, origins=table.origins)
