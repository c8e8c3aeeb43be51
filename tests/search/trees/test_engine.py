"""The engine against brute force, and against laws that any optimum obeys."""

import json
import random
from fractions import Fraction
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

import carole
from tests.support import brute
from tests.support.games import lopsided, slow, table, tables

each_objective = pytest.mark.parametrize("minimize", ["worst", "mean"])
each_stop = pytest.mark.parametrize("stop", ["know", "name"])


def assert_optimal(rows, minimize="worst", stop="know", depth=None, win=None, **options):
    expected = brute.optimum(rows, minimize, stop, depth, win)
    options |= {"minimize": minimize, "stop": stop, "depth": depth}
    if expected == inf:
        with pytest.raises(carole.InputError, match="No strategy always finishes"):
            carole.solve(table(rows, win), **options)
        return None
    result = carole.solve(table(rows, win), **options)
    assert result.status == "proved"
    assert result.value == (expected if minimize == "worst" else Fraction(expected, len(rows)))
    depths = []
    for row in rows:

        def reply(question, row=row):
            if isinstance(question, int):
                return row[question]
            return "yes" if question == f"Is it {row[0]}?" else "no"

        names, asked = brute.follow(result.tree, reply)
        assert names == [row[0]] or (row[0] in names and sorted(names) in groups(result))
        depths.append(asked)
    assert (result.worst, result.total) == (max(depths), sum(depths))
    assert result.value == (result.worst if minimize == "worst" else result.mean)
    assert depth is None or result.worst <= depth
    return result


def groups(result):
    return [sorted(group) for group in result.inseparable]


@each_objective
@each_stop
@given(rows=tables())
def test_small_tables(rows, minimize, stop):
    assert_optimal(rows, minimize, stop)


@each_stop
@given(rows=tables(), slack=st.integers(-1, 2))
def test_mean_within_a_depth(rows, stop, slack):
    assert_optimal(rows, "mean", stop, max(0, brute.optimum(rows, "worst", stop) + slack))


@each_objective
@each_stop
@given(rows=tables(most_rows=6, most_questions=3), data=st.data())
def test_winning_replies(rows, minimize, stop, data):
    for name in dict.fromkeys(row[0] for row in rows):
        for row in rows:
            row.append("W" if row[0] == name else data.draw(st.sampled_from("012")))
    assert_optimal(rows, minimize, stop, win="W")


@each_objective
@pytest.mark.parametrize("stop", ["know", *slow("name")])
@pytest.mark.parametrize("memory", [*slow(None), 1024])
def test_deep_tables(minimize, stop, memory):
    """Deep enough for set covers; and with a memo of 32 entries, for much to be forgotten."""
    covers = 0
    for seed in range(40):
        size = (18, 11) if stop == "know" else (10, 7)
        names, replies = [None, None, 12][seed % 3], [2, 2, 2, 3][seed % 4]
        rows = lopsided(*size, seed, 0.15 if stop == "know" else 0.1, names, replies)
        result = assert_optimal(rows, minimize, stop, memory=memory)
        covers += b"spare" in bytes(result.certificate)
    assert covers >= 5 or minimize == "mean"


@pytest.mark.slow
@pytest.mark.parametrize("memory", [None, 1024])
def test_depth_that_binds(memory):
    binding = 0
    for seed in range(100):
        rows = lopsided(20, 9, seed, 0.25, replies=2 + seed % 2)
        rows += [rows[seed % 7]] * (seed % 9)
        result = assert_optimal(rows, "mean", depth=brute.optimum(rows), memory=memory)
        binding += result.total > brute.optimum(rows, "mean")
    assert binding >= 5


@each_objective
@pytest.mark.parametrize("objects", [63, 64, 65, 128, 129, 300])
def test_sets_of_several_words(objects, minimize):
    assert_optimal(lopsided(objects, 6, objects, 0.6, replies=4), minimize)
    assert_optimal(lopsided(objects, 6, objects, 0.6, names=9, replies=4), minimize)


@each_objective
def test_a_small_memo_changes_no_value(minimize):
    game = table(lopsided(90, 20, 1, 0.2))
    roomy, cramped = (carole.solve(game, minimize=minimize, memory=m) for m in (None, "30K"))
    assert (cramped.status, cramped.value) == ("proved", roomy.value)
    assert len(json.loads(bytes(roomy.certificate))["adversary"]) > 0


@each_objective
def test_a_search_deeper_than_its_first_stack(minimize, monkeypatch):
    monkeypatch.setattr("carole.search.trees.explorer.FIRST_HEIGHT", 1)
    for seed in range(5):
        assert_optimal(lopsided(30, 10, seed, 0.3), minimize)


def test_a_tree_deeper_than_python_can_recurse():
    n = 1200
    result = carole.solve(carole.Game(range(n), range(n), int.__eq__), minimize="mean")
    assert (result.status, result.worst, result.total) == ("proved", n - 1, n * (n + 1) // 2 - 1)
    assert "Folded" in str(result)


@each_objective
@each_stop
def test_higher_or_lower(minimize, stop):
    for n in range(1, 25):
        expected = brute.optimum(brute.number_rows(n), minimize, stop, win="correct")
        result = carole.number(n, minimize=minimize, stop=stop)
        assert (result.status, result.value * (n if minimize == "mean" else 1)) == (
            "proved",
            expected,
        )


@each_objective
@each_stop
def test_higher_or_lower_is_binary_search(minimize, stop):
    def total(n):
        return 0 if n <= (stop == "know") else n + total((n - 1) // 2) + total(n // 2)

    result = carole.number(1023, minimize=minimize, stop=stop)
    assert (result.status, result.worst, result.total) == (
        "proved",
        9 + (stop == "name"),
        total(1023),
    )


@each_objective
@pytest.mark.parametrize("seed", range(4))
def test_order_changes_nothing_and_a_question_never_hurts(minimize, seed):
    rows, draw = lopsided(70, 16, seed, 0.25), random.Random(seed)
    order = [0, *draw.sample(range(1, 17), 16)]
    shuffled = [[row[q] for q in order] for row in draw.sample(rows, len(rows))]
    doubled = [[*row, row[1] + row[2]] for row in rows]
    first, second, third = (
        carole.solve(table(r), minimize=minimize, proof=False).value
        for r in (rows, shuffled, doubled)
    )
    assert first == second >= third


def test_the_same_input_gives_the_same_certificate():
    game = table(lopsided(60, 25, 3))
    assert len({bytes(carole.solve(game, check=False).certificate) for _ in range(3)}) == 1


def test_a_game_with_no_questions():
    game = carole.Game("abc", [], lambda question, secret: 0)
    assert carole.solve(game).inseparable == [["a", "b", "c"]]
    assert [carole.solve(game, stop=stop).value for stop in ("know", "name")] == [0, 3]
