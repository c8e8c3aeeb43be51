"""Tables with every kind of mess, for the tests."""

import random
from fractions import Fraction
from typing import NamedTuple

from hypothesis import strategies as st

from carole.search.games.game import with_amounts
from carole.search.games.table import tabulate_cells
from tests.support.games import lopsided, rows_of, tables


class Messy(NamedTuple):
    """A cell is a string, with a letter for each reply that it allows. Questions are 1, 2, ..."""

    rows: list
    weights: list | None = None
    costs: list | None = None

    def game(self):
        names, *columns = zip(*self.rows, strict=True)
        cells = [[tuple(cell) for cell in column] for column in columns]
        game = tabulate_cells(names, range(1, len(columns) + 1), cells, by_name=True)
        amounts = (given and [*map(Fraction, given)] for given in (self.weights, self.costs))
        return with_amounts(game, *amounts)


def written(questions, **amounts):
    """As `rows_of`, where * allows 0 and 1."""
    rows = [[cell.replace("*", "01") for cell in row] for row in rows_of(questions)]
    return Messy(rows, **amounts)


def scattered(objects, questions, seed, unknown=0.0, weights=None, costs=None, **more):
    """A random table. `weights` and `costs` are the values to draw from."""
    draw, rows = random.Random(seed), lopsided(objects, questions, seed, 0.35, **more)
    for row in rows:
        row[1:] = ["01" if draw.random() < unknown else str(cell) for cell in row[1:]]
    weights = weights and [max(weights), *draw.choices(weights, k=objects - 1)]
    return Messy(rows, weights, costs and draw.choices(costs, k=questions))


SMALL = st.integers(0, 4) | st.fractions(0, 9, max_denominator=6)
AMOUNTS = st.sampled_from([SMALL, SMALL, SMALL | st.sampled_from([2**21, 10**7 + 1, 2**70])])


@st.composite
def messy_tables(draw, overlaps=True):
    rows = draw(tables(most_rows=8, most_questions=5))
    for row in rows if overlaps and draw(st.integers(0, 3)) else ():
        for q in range(1, len(row)):
            more = draw(st.sampled_from(["", "", "", "0", "1", "2", "01", "012"]))
            row[q] = "".join(sorted({*row[q], *more}))

    def amounts(size):
        return draw(st.none() | st.lists(draw(AMOUNTS), min_size=size, max_size=size))

    weights = amounts(len(rows))
    return Messy(rows, weights if weights and any(weights) else None, amounts(len(rows[0]) - 1))
