"""Games that have symmetries, each made through the public `Game`."""

from itertools import permutations, product

from hypothesis import strategies as st

import carole


def pegs(guess, secret):
    black = sum(a == b for a, b in zip(guess, secret, strict=True))
    return black, sum(min(guess.count(c), secret.count(c)) for c in set(guess)) - black


def own_mastermind(length, colors, distinct=False, draw=None):
    """With `draw`, the secrets and the guesses are shuffled, each in its own way."""
    words = permutations(range(colors), length) if distinct else product(*[range(colors)] * length)
    secrets = list(words)
    guesses = secrets.copy()
    if draw:
        draw.shuffle(secrets)
        draw.shuffle(guesses)
    return carole.Game(secrets, guesses, pegs, win=(length, 0))


def orbit_numbers(items, moves):
    """For each item, the first that the moves can take it to."""
    first = {}
    for item in items:
        waiting = [item]
        while waiting:
            if (reached := waiting.pop()) not in first:
                first[reached] = item
                waiting += [move(reached) for move in moves]
    return [first[item] for item in items]


@st.composite
def symmetric_tables(draw, most_rows=8):
    """Rows, weights and costs that some permutations of the rows keep, or very nearly."""
    size = draw(st.integers(3, most_rows))
    shuffles = draw(st.lists(st.permutations(range(size)), min_size=1, max_size=2))
    moves = [lambda column, g=g: tuple(column[i] for i in g) for g in shuffles]
    cells = st.lists(st.sampled_from("00012"), min_size=size, max_size=size)
    columns = {}
    for seed in draw(st.lists(cells, min_size=1, max_size=2)):
        cost = draw(st.integers(1, 3))
        waiting = [tuple(seed)]
        while waiting and len(columns) < 60:
            if (column := waiting.pop()) not in columns:
                columns[column] = cost
                waiting += [move(column) for move in moves]
    orbits = orbit_numbers(range(size), [g.__getitem__ for g in shuffles])
    weights = [1 + orbit % 3 for orbit in orbits]
    costs = list(columns.values())
    names = list("abcdefghijkl"[:size])
    flaw = draw(st.sampled_from([None, None, None, "weight", "cost", "name", "object", "twins"]))
    weights[0] += flaw == "weight"
    costs[0] += flaw == "cost"
    if flaw == "name":
        names[1] = names[0]
    if flaw == "object":
        names = [names[orbit or row] for row, orbit in enumerate(orbits)]
    rows = [list(row) for row in zip(names, *columns, strict=True)]
    if flaw == "twins":
        return rows + rows, weights + weights[::-1], costs
    return rows, weights, costs


def game_of(rows, weights=None, costs=None):
    return carole.Game(
        range(len(rows)),
        range(1, len(rows[0])),
        lambda question, row: rows[row][question],
        name=lambda row: rows[row][0],
        weights=weights,
        costs=costs,
    )
