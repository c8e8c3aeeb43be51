"""Covers from which the lone candidates are peeled off, as in large groups of identical rows."""

import json
import random
from functools import cache

import pytest

import carole
from carole.search.trees.bitset.stubborn import MANY_LONE
from tests.support.games import table


def grouped(sizes):
    """A table with so many rows of each pattern, all with different names."""
    patterns = [pattern for pattern, size in sizes.items() for _ in range(size)]
    return [(f"row{i}", *pattern) for i, pattern in enumerate(patterns)]


def solve(sizes, stop):
    """To know the secret, each row gets a column of its own, in place of the question naming it."""
    rows = grouped(sizes)
    if stop == "know":
        rows = [(*row, *(str(row is other) for other in rows)) for row in rows]
    return carole.solve(table(rows), stop=stop)


def brute_force(sizes, stop):
    """The least worst case, if one may also ask about any single row. A state counts each group."""
    patterns = list(sizes)

    @cache
    def worst(counts):
        if sum(counts) <= (stop == "know"):
            return 0
        options = [
            [(*counts[:i], count - 1, *counts[i + 1 :])] for i, count in enumerate(counts) if count
        ]
        for column in zip(*patterns, strict=True):
            parts = [
                tuple(n * (cell == reply) for n, cell in zip(counts, column, strict=True))
                for reply in set(column)
            ]
            if counts not in parts:
                options.append(parts)
        return 1 + min(max(map(worst, parts)) for parts in options)

    return worst(tuple(sizes.values()))


def covers(result):
    adversary = json.loads(bytes(result.certificate))["adversary"]
    lemmas = adversary["lemmas"] if isinstance(adversary, dict) else adversary
    return [lemma[4] for lemma in lemmas if len(lemma) == 5]


@pytest.mark.parametrize("stop", ["know", "name"])
@pytest.mark.parametrize("seed", range(8))
def test_groups_against_brute_force(seed, stop):
    rng = random.Random(seed)
    sizes = {
        tuple(rng.choice("ab") for _ in range(4)): size
        for size in (1, 1, 2, MANY_LONE + rng.randrange(3), MANY_LONE + 2)
    }
    result = solve(sizes, stop)
    assert result.status == "proved"
    assert result.value == brute_force(sizes, stop)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sizes", "columns"),
    [
        ({"x": 1000, "y": 1000, "z": 1000}, 1),
        ({"xx": 700, "xy": 20, "yx": 300, "yy": 1500}, 2),
    ],
    ids=["equal", "unequal"],
)
def test_large_groups(sizes, columns):
    """It takes every column to single out the largest group, whose rows are then named in turn."""
    result = solve(sizes, "name")
    assert result.status == "proved"
    assert result.value == columns + max(sizes.values())
    assert len(covers(result)) == 1


@pytest.mark.parametrize("stop", ["know", "name"])
def test_a_cover_that_no_packing_refutes(stop):
    """Any two of three rows differ from the group in one column, so it takes two to drop them."""
    sizes = {"aaa": MANY_LONE + 4, "abb": 1, "bab": 1, "bba": 1}
    result = solve(sizes, stop)
    assert result.status == "proved"
    assert result.value == brute_force(sizes, stop)
    (cover,) = covers(result)
    assert len(cover["steps"]) > MANY_LONE
