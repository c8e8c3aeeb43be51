"""Games whose fixed sets call for the search by orbits, and a way to be sure that it is used."""

import random
from itertools import repeat
from unittest.mock import patch

import carole
from carole.search.covers import fixed
from tests.support.symmetric import game_of


def symmetric_rows(seed):
    """A table that a random group keeps. It may have twins, equal columns and shared names."""
    draw = random.Random(seed)
    height, width = draw.choice([(2, 4), (2, 5), (2, 6), (3, 3), (3, 4), (4, 3), (1, 11), (2, 7)])
    cells = [(y, x) for y in range(height) for x in range(width)]
    moves = [lambda y, x: (y, (x + 1) % width), lambda y, x: ((y + 1) % height, x)]
    if draw.random() < 0.5:
        moves.append(lambda y, x: (y, -x % width))
    columns = []
    while len(columns) < 9:
        marked = draw.sample(cells, draw.randint(2, 5))
        replies = draw.choice(["1", "1", "12"])
        orbit = [{cell: draw.choice(replies) for cell in marked}]
        for column in orbit:
            for move in moves:
                if (image := {move(*cell): reply for cell, reply in column.items()}) not in orbit:
                    orbit.append(image)
        if len(columns) + len(orbit) <= 18:
            columns += orbit
    shared = seed % 4 == 3 and height == 2
    rows = [
        [str(x if shared else (y, x)), *(c.get((y, x), "0") for c in columns)] for y, x in cells
    ]
    rows *= 1 + (seed % 5 == 4)
    draw.shuffle(rows)
    return rows


def only_orbits():
    """A context in which no lower bound comes from the search for a cover."""
    return patch.object(fixed.FixedSolver, "cover_turns", lambda _: repeat(2**60))


def by_orbits(rows, symmetry=True):
    with only_orbits():
        return carole.solve(game_of(rows), fixed=True, symmetry=symmetry)
