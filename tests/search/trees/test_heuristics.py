"""Greedy and entropy, against a plain restatement and against the optimum."""

from collections import Counter
from math import prod

import pytest
from hypothesis import given

import carole
from tests.support import brute
from tests.support.games import EXAMPLES, table, tables

SCORES = {"greedy": max, "entropy": lambda sizes: prod(size**size for size in sizes)}


def depths(rows, score):
    splits = [Counter(row[q] for row in rows) for q in range(1, len(rows[0]))]
    useful = [q for q, split in enumerate(splits) if len(split) > 1]
    if not useful or len({row[0] for row in rows}) == 1:
        return [0] * len(rows)
    q = min(useful, key=lambda q: score(splits[q].values()))
    parts = ([row for row in rows if row[q + 1] == reply] for reply in splits[q])
    return [1 + depth for part in parts for depth in depths(part, score)]


@pytest.mark.parametrize("name", SCORES)
@given(rows=tables())
def test_the_rule_is_followed_and_graded(name, rows):
    result, expected = carole.solve(table(rows), strategy=name), depths(rows, SCORES[name])
    assert (result.value, result.total) == (max(expected), sum(expected))
    assert (result.status, result.optimum.status) == ("proved", "proved")
    assert result.optimum.value == brute.optimum(rows)


@pytest.mark.parametrize("name", SCORES)
@given(rows=tables(most_rows=6))
def test_every_secret_is_named(name, rows):
    result = carole.solve(table(rows), strategy=name, stop="name", minimize="mean")
    assert result.total >= brute.optimum(rows, "mean", "name") == result.optimum.total
    for _, leaf in result.tree.nodes(data="secrets"):
        assert leaf is None or len(leaf) == 1


@pytest.mark.parametrize("name", SCORES)
@pytest.mark.parametrize("minimize", ["worst", "mean"])
def test_binary_search_is_optimal(name, minimize):
    result = carole.number(20, strategy=name, minimize=minimize)
    assert result.value == result.optimum.value
    assert "this strategy is optimal" in str(result)


@pytest.mark.parametrize("name", SCORES)
def test_greedy_is_worse_on_the_example(name):
    worst = carole.tree(EXAMPLES / "greedy.csv", strategy=name)
    mean = carole.tree(EXAMPLES / "greedy.csv", strategy=name, minimize="mean")
    assert (worst.value, worst.optimum.value, worst.optimum.status) == (5, 4, "proved")
    assert (mean.total, mean.optimum.total, mean.optimum.status) == (27, 26, "proved")
    assert "this strategy is worse by 1." in str(worst)
