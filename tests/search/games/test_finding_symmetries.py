"""The generators that are found for a table, against known groups, brute force and the checker."""

import random
from itertools import combinations, permutations
from math import factorial

import pytest
from hypothesis import given
from hypothesis import strategies as st

import carole
from carole.proofs.checker.symmetry import read_generator
from carole.proofs.checker.table import table
from carole.search.games import symmetries
from carole.search.games.symmetries import find_generators
from carole.support.clock import Clock
from tests.support.symmetric import game_of, own_mastermind, symmetric_tables

MEMORY = 2**30


def order_of(generators, size):
    found = {tuple(range(size))}
    waiting = list(found)
    for element in waiting:
        for generator in generators:
            if (image := tuple(generator.secrets[list(element)].tolist())) not in found:
                found.add(image)
                waiting.append(image)
    return len(found)


def checked_generators(game, stop):
    """The generators, once the checker has derived the same action on the questions."""
    generators = find_generators(game.under(stop, MEMORY), Clock())
    problem = game.problem()
    if stop == "know":
        problem.pop("win", None)
    restated = table(problem, stop == "name", lambda: None)
    for secrets, questions in generators:
        derived = read_generator(restated, secrets.tolist(), "generator", lambda: None)
        assert derived.questions == [questions.tolist()]
    return generators


def sorting(n):
    pairs = permutations(range(n), 2)
    return carole.Game(permutations(range(n)), pairs, lambda q, s: s[q[0]] < s[q[1]])


def two_defectives(n):
    return carole.Game(
        combinations(range(n), 2), range(2**n), lambda q, s: any(q >> i & 1 for i in s)
    )


@pytest.mark.parametrize("first_edges", [16, symmetries.FIRST_EDGES])
@pytest.mark.parametrize(
    ("make", "order"),
    [
        (lambda: own_mastermind(3, 4, draw=random.Random(0)), factorial(3) * factorial(4)),
        (lambda: own_mastermind(3, 5, distinct=True), factorial(3) * factorial(5)),
        (lambda: sorting(4), 2 * factorial(4)),  # The order may be reversed too.
        (lambda: two_defectives(6), factorial(6)),
        (lambda: carole.Game(range(9), range(3), lambda q, s: s > q * q + q), 1),
    ],
    ids=["mastermind", "distinct", "sorting", "defectives", "none"],
)
def test_known_groups(make, order, first_edges, monkeypatch):
    monkeypatch.setattr(symmetries, "FIRST_EDGES", first_edges)
    game = make()
    assert order_of(checked_generators(game, game.stop), len(game.secrets)) == order


def is_symmetry(rows, weights, costs, g):
    def outline(order):
        columns = list(zip(*[rows[i] for i in order], strict=True))
        shapes = [[*map(column.index, column)] for column in columns]
        return shapes[0], sorted(zip(costs, shapes[1:], strict=True)), [weights[i] for i in order]

    return outline(g) == outline(range(len(rows)))


@given(symmetric_tables(most_rows=5), st.sampled_from(["know", "name"]))
def test_the_whole_group_is_found(stated, stop):
    rows, weights, costs = stated
    generators = checked_generators(game_of(*stated), stop)
    if len({tuple(row[1:]) for row in rows}) == len(rows):
        every = permutations(range(len(rows)))
        assert order_of(generators, len(rows)) == sum(
            is_symmetry(rows, weights, costs, g) for g in every
        )


def test_too_many_interchangeable_rows_are_left_alone():
    game = carole.Game(range(600), [2], lambda q, s: s % q).under("name", MEMORY)
    assert find_generators(game, Clock()) == []
