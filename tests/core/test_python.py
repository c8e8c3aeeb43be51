"""The Python interface."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import networkx
import pytest

import carole
from tests.support import brute


def remainders():
    return carole.Game(secrets=range(12), questions=range(2, 6), reply=lambda q, s: s % q)


def test_every_public_name_exists():
    assert [getattr(carole, name).__name__ for name in carole.__all__] == dir(carole)


def test_the_tree_holds_the_values_that_the_game_was_given():
    result = carole.solve(remainders())
    assert isinstance(result.tree, networkx.DiGraph)
    assert networkx.is_arborescence(result.tree)
    for secret in range(12):
        assert brute.follow(result.tree, lambda q, s=secret: s % q) == ([secret], 2)


def test_values_are_whole_where_they_can_be():
    whole, part = carole.solve(remainders(), minimize="mean"), carole.number(20, minimize="mean")
    assert [type(value) for value in (whole.value, whole.worst, part.value)] == [int, int, Fraction]


def test_a_secret_listed_twice_is_twice_as_likely():
    game = carole.Game("abcc", "abc", lambda q, s: q == s)
    assert carole.solve(game, minimize="mean").value == Fraction(6, 4)


def test_a_winning_reply_makes_naming_the_default():
    game = carole.Game(range(20), range(20), lambda q, s: (s > q) - (s < q), win=0)
    assert [carole.solve(game, stop=stop).value for stop in (None, "know")] == [5, 4]


def test_searches_in_threads_do_not_disturb_each_other():
    with ThreadPoolExecutor(2) as pool:
        values = pool.map(lambda n: carole.number(n).value, range(60, 70))
    assert list(values) == [n.bit_length() for n in range(60, 70)]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: carole.Game([], [1], max), "at least one secret"),
        (lambda: carole.Game(range(10**12), [1], max), "over 100,000 secrets"),
        (lambda: carole.Game(range(10**4), range(10**4), max), "over 50,000,000 replies"),
        (lambda: carole.Game([1, "1"], [0], lambda q, s: 0), "print alike"),
        (lambda: carole.Game("ab", [0], lambda q, s: 1 if s == "a" else "1"), "print alike"),
        (lambda: carole.Game("ab", [0], lambda q, s: [s]), "hashable"),
        (lambda: carole.Game("ab", [0], lambda q, s: "W", win="W"), "Both 'a' and 'b' win"),
        (lambda: carole.Game("ab", "a", lambda q, s: q == s, win=True), "'b' never replies True"),
        (lambda: carole.solve("zoo.csv"), "read_table makes one"),
        (lambda: carole.solve(remainders(), time_limit=float("nan")), "number of seconds"),
        (lambda: carole.solve(remainders(), minimize="mean", depth=2.5), "not a whole number"),
        (lambda: carole.number(True), "not a whole number"),
        (lambda: carole.read_table(5), "name of a file"),
    ],
)
def test_mistakes(make, message):
    with pytest.raises(carole.InputError, match=message):
        make()
