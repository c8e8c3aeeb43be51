"""The search with the symmetries that it finds in a table, against brute force and known values."""

import json
import random
from fractions import Fraction
from math import inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

import carole
from carole.search.games.game import Kinds
from carole.search.solver import SLICE
from carole.search.trees import symmetric
from carole.search.trees.dense import memo, tables
from tests.support import brute, brute_messy
from tests.support.games import csv_text, rows_of, table
from tests.support.symmetric import game_of, own_mastermind, pegs, symmetric_tables


@pytest.fixture(scope="module")
def at_once():
    """Even an easy search looks for symmetries."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(symmetric, "PATIENCE", 0)
        patch.setattr(symmetric, "PATIENCE_PER_CELL", 0)
        yield


def adversary_of(result):
    return json.loads(bytes(result.certificate))["adversary"]


def cites_symmetries(result):
    adversary = adversary_of(result)
    return isinstance(adversary, dict) and any(type(e[0]) is int for e in adversary["lemmas"])


def agrees(game, expected, mass, **options):
    """With symmetries and without, the value is proved to be the expected one."""
    for symmetry in (True, False):
        if expected == inf:
            with pytest.raises(carole.InputError, match="No strategy"):
                carole.solve(game, symmetry=symmetry, **options)
            continue
        result = carole.solve(game, symmetry=symmetry, **options)
        value = Fraction(expected, mass if options["minimize"] == "mean" else 1)
        assert (result.value, result.status) == (value, "proved")
        assert symmetry or isinstance(adversary_of(result), list)


goals = st.sampled_from([("worst", None), ("mean", None), ("mean", 3), ("mean", 4), ("mean", 6)])
stops = st.sampled_from(["know", "name"])


@given(symmetric_tables(most_rows=7), goals, stops, st.booleans(), st.booleans())
def test_against_brute_force(at_once, stated, goal, stop, weighted, priced):
    rows, weights, costs = stated
    weights = weights if weighted else None
    costs = costs if priced else None
    minimize, depth = goal
    expected = brute_messy.optimum(rows, weights, costs, minimize, stop, depth)
    mass = sum(weights) if weighted else len(rows)
    agrees(game_of(rows, weights, costs), expected, mass, minimize=minimize, stop=stop, depth=depth)


@given(symmetric_tables(), goals, stops)
def test_the_dense_kernels_against_brute_force(at_once, stated, goal, stop):
    rows = stated[0]
    minimize, depth = goal
    with pytest.MonkeyPatch.context() as patch:
        for name in ("LEAST_QUESTIONS", "LEAST_REPLIES", "LEAST_WORDS"):
            patch.setattr(tables, name, 0)
        expected = brute.optimum(rows, minimize, stop, depth)
        agrees(game_of(rows), expected, len(rows), minimize=minimize, stop=stop, depth=depth)


@pytest.mark.parametrize(
    "amounts", [{}, {"weights": lambda s: 2}, {"costs": lambda q: 3}], ids=[*"pwc"]
)
def test_every_family_cites_symmetries(at_once, amounts):
    words = own_mastermind(2, 4).secrets
    game = carole.Game(words, words, lambda q, s: (q[0] == s[0]) + (q[1] == s[1]), win=2, **amounts)
    result = carole.solve(game, minimize="mean")
    plain = carole.solve(game, minimize="mean", symmetry=False)
    assert (result.value, result.status) == (plain.value, "proved")
    assert cites_symmetries(result)
    assert len(adversary_of(result)["lemmas"]) < len(adversary_of(plain))
    assert "at least" in str(carole.explain(result.certificate))


def test_an_easy_table_is_not_examined(monkeypatch):
    monkeypatch.setattr(symmetric, "PATIENCE", 2**25)
    monkeypatch.setattr(symmetric, "find_generators", None)
    assert carole.solve(own_mastermind(2, 3), minimize="mean").status == "proved"


def test_a_built_in_game_without_its_symmetries():
    words = own_mastermind(2, 3).secrets
    rows = [[secret, *(pegs(guess, secret) for guess in words)] for secret in words]
    plain = carole.mastermind(2, 3, minimize="mean", symmetry=False)
    assert (plain.total, plain.status) == (
        brute.optimum(rows, "mean", "name", win=(2, 0)),
        "proved",
    )
    assert isinstance(adversary_of(plain), list)


def test_which_tables_are_dense():
    def is_dense(game):
        return tables.as_dense(game, Kinds.of(game)) is not None

    assert is_dense(own_mastermind(4, 4))
    assert not is_dense(own_mastermind(3, 3))
    assert not is_dense(carole.Game(range(300), range(300), lambda q, s: s < q))


@pytest.mark.parametrize("minimize", ["worst", "mean"])
def test_three_groups_of_identical_rows(minimize, monkeypatch):
    """One question finds the group, and then its 20 rows can only be named in turn."""
    monkeypatch.setattr(symmetric, "PATIENCE", SLICE)  # Symmetries arrive in the midst of a probe.
    game = carole.Game(range(60), ["group"], lambda q, s: s // 20)
    result = carole.solve(game, stop="name", minimize=minimize)
    assert result.status == "proved"
    assert result.value == {"worst": 21, "mean": 1 + Fraction(21, 2)}[minimize]


def test_a_resumed_search_has_its_symmetries_at_once(tmp_path, monkeypatch):
    game = carole.Game(range(60), ["group"], lambda q, s: s // 20)
    options = {"stop": "name", "minimize": "mean", "checkpoint": tmp_path}
    monkeypatch.setattr(symmetric, "PATIENCE", SLICE)
    carole.solve(game, proof=False, **options)
    monkeypatch.setattr(symmetric, "PATIENCE", 2**60)
    result = carole.solve(game, **options)
    assert result.status == "proved"
    assert cites_symmetries(result)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "goal", "value"),
    [
        ((4, 4), {"minimize": "mean"}, Fraction(905, 256)),
        ((4, 4), {"minimize": "mean", "depth": 4}, Fraction(905, 256)),
        ((3, 7), {"minimize": "worst"}, 6),
    ],
    ids=["mean", "depth", "worst"],
)
def test_a_dense_table_resumes_from_a_memo_of_bitsets(size, goal, value, tmp_path, monkeypatch):
    """The first release saved one for every table. The values are the published ones."""
    game = own_mastermind(*size)
    with monkeypatch.context() as patch:
        patch.setattr(tables, "LEAST_QUESTIONS", inf)
        carole.solve(game, proof=False, checkpoint=tmp_path, **goal)
    known = []  # the lower bounds that the resumed memo has for all the secrets
    resume = tables.TableExplorer.resume

    def watch(explorer, entries):
        resume(explorer, entries)
        everyone = np.arange(len(game.secrets))
        cells = explorer.knowledge(news=False)
        windows = sliding_window_view(cells, len(everyone))
        starts = np.flatnonzero((windows == everyone).all(axis=1))
        known.extend(cells[starts - memo.HEADER + memo.LOW])

    monkeypatch.setattr(tables.TableExplorer, "resume", watch)
    result = carole.solve(game, checkpoint=tmp_path, **goal)
    assert (result.value, result.status) == (value, "proved")
    assert max(known) == (result.total if goal["minimize"] == "mean" else value)


@pytest.mark.parametrize("stop", ["know", "name"])
def test_a_dense_table_is_shortened_and_played(stop, monkeypatch, tmp_path, capsys):
    for name in ("LEAST_QUESTIONS", "LEAST_REPLIES", "LEAST_WORDS"):
        monkeypatch.setattr(tables, name, 0)
    rows = rows_of("0000111 0123000 0000100 0000010 0001222")
    (tmp_path / "table.csv").write_text(csv_text(rows))
    result = carole.tree(tmp_path / "table.csv", stop=stop)
    assert (result.value, result.status) == (brute.optimum(rows, stop=stop), "proved")
    # The reply 1 leaves three rows that are split one at a time, and 0 four that are split at once.
    carole.play(carole.solve(table(rows), stop=stop).certificate, guess=True, inputs=["1", "quit"])
    assert "1: 1. 3 candidates left." in capsys.readouterr().out


@pytest.mark.slow
def test_mastermind_in_any_order():
    """Koyama and Lai's total."""
    result = carole.solve(own_mastermind(4, 6, draw=random.Random(1)), minimize="mean")
    assert (result.total, result.status) == (5625, "proved")
