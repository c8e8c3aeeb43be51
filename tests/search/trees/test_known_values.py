"""Published values, and those of an independent solver."""

from fractions import Fraction
from itertools import filterfalse

import pytest

import carole
from benchmarks.shared import SHARED, baseline_seconds, reference_rows, table_file
from tests.support.games import EXAMPLES, needs_shared, slow

REFERENCE = [row for row in reference_rows() if row["value"]] if SHARED.is_dir() else []


def optima(game, **options):
    """The worst case, the total and the size of a fixed set, each proved."""
    goals = ({}, {"minimize": "mean"}, {"fixed": True})
    worst, mean, fixed = results = [carole.solve(game, **goal, **options) for goal in goals]
    assert [result.status for result in results] == ["proved"] * 3
    return worst.value, mean.total, fixed.value


@pytest.mark.parametrize(
    ("stop", "worst", "mean"), [("name", 5, Fraction(37, 10)), ("know", 4, Fraction(16, 5))]
)
def test_one_to_twenty(stop, worst, mean):
    assert carole.number(20, stop=stop).value == worst
    assert carole.number(20, stop=stop, minimize="mean").value == mean


def test_the_dictionary_of_the_blog():
    assert optima(carole.read_table(EXAMPLES / "dictionary.txt")) == (3, 20, 5)


def test_seven_segment_digits():
    assert optima(carole.read_table(EXAMPLES / "digits.csv")) == (4, 34, 5)


@needs_shared
def test_zoo():
    zoo = SHARED / "data" / "zoo.csv"
    assert optima(carole.read_table(zoo)) == (6, 490, 11)
    assert optima(carole.read_table(zoo, literal=True)) == (6, 492, 11)


@needs_shared
def test_guess_who():
    assert optima(carole.read_table(SHARED / "data" / "guess_who.csv")) == (4, 80, 7)


def solve_row(row, folder, proof):
    minimize = "worst" if row["objective"] == "worst" else "mean"
    game = carole.read_table(table_file(row["table"], folder), literal=True)
    result = carole.solve(game, minimize=minimize, proof=proof)
    assert len(game.secrets) == int(row["rows"])
    assert getattr(result, row["objective"]) == int(row["value"])
    assert result.status == ("proved" if proof else "computed")


def is_long(row):
    return baseline_seconds(row) >= 0.3


def name(row):
    return f"{row['table']}-{row['objective']}"


LONG = list(filter(is_long, REFERENCE))


@needs_shared
@pytest.mark.parametrize("row", [*filterfalse(is_long, REFERENCE), *slow(*LONG)], ids=name)
def test_reference_values(row, tmp_path):
    solve_row(row, tmp_path, proof=not is_long(row))


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("row", LONG, ids=name)
def test_the_longest_proofs(row, tmp_path):
    solve_row(row, tmp_path, proof=True)
