"""The local search and the search by orbits, against brute force and published values."""

import json
import random
from collections import Counter
from itertools import combinations, islice, product

import numpy as np
import pytest

import carole
from benchmarks.fixed_sets import DEFECTIVES, defectives
from carole.search.covers import fixed, orbits
from carole.search.covers.classes import Table
from carole.search.covers.local import LocalSearch
from carole.search.games import mastermind, symmetries
from carole.search.games.game import Kinds
from carole.support.clock import Clock
from tests.support import brute
from tests.support.fixed_sets import by_orbits, only_orbits, symmetric_rows
from tests.support.games import lopsided, slow
from tests.support.symmetric import game_of


def adversary_of(result):
    return json.loads(bytes(result.certificate))["adversary"]


def separates(rows, questions):
    """Are all the rows told apart that can be and must be? Questions are counted from 1."""
    return all(
        a[0] == b[0] or a[1:] == b[1:] or any(a[q] != b[q] for q in questions)
        for a, b in combinations(rows, 2)
    )


def table_of(game):
    kinds = Kinds.of(game)
    return Table(game.codes[:, kinds.rows], kinds)


@pytest.mark.parametrize("seeds", [range(12), *slow(range(12, 100))], ids=str)
def test_orbits_on_and_off_agree_with_brute_force(seeds, monkeypatch):
    seen = Counter()
    for seed in seeds:
        monkeypatch.setattr(orbits, "FIRST_PAIRS", [2, 1000][seed % 2])
        rows = symmetric_rows(seed)
        least = brute.fixed_optimum(rows)
        for symmetry in (True, False):
            result = by_orbits(rows, symmetry)
            assert (result.status, result.value) == ("proved", least), seed
            if adversary := adversary_of(result):
                assert bool(adversary["generators"]) == symmetry
                seen.update(map(type, adversary["steps"]))
    assert min(seen[int], seen[list], seen[dict]) > 2


@pytest.mark.parametrize("seed", range(16))
def test_the_pruning_loses_no_set(seed):
    """With no local search to find the least set first, the search by orbits must find one."""
    rows = symmetric_rows(seed)
    game = game_of(rows)
    least = brute.fixed_optimum(rows)
    search = orbits.OrbitSearch(table_of(game), symmetries.find_generators(game, Clock()), 2**30)
    for _ in search.search(max(least, 2)):
        pass
    assert len(search.found) <= max(least, 2)
    assert separates(rows, [question + 1 for question in search.found])


@pytest.mark.parametrize("seed", range(4))
def test_orbits_are_left_out_where_questions_have_costs(seed, monkeypatch):
    monkeypatch.setattr(fixed, "HEAD_START", 0)
    rows = [row[:11] for row in symmetric_rows(seed)]
    questions = range(1, len(rows[0]))
    costs = [1 + q % 3 for q in questions]
    result = carole.solve(game_of(rows, costs=costs), fixed=True)
    sets = (s for size in range(len(costs) + 1) for s in combinations(questions, size))
    least = min(sum(costs[q - 1] for q in s) for s in sets if separates(rows, s))
    assert (result.status, result.value) == ("proved", least)
    assert "generators" not in (adversary_of(result) or {})


@pytest.mark.parametrize("seed", [1, 8, 9])
def test_weights_change_nothing(seed):
    rows = symmetric_rows(seed)
    with only_orbits():
        result = carole.solve(game_of(rows, [2 + (row[0] < "(1") for row in rows]), fixed=True)
    assert (result.status, result.value) == ("proved", brute.fixed_optimum(rows))


@pytest.mark.parametrize("seed", range(8))
def test_the_local_search_finds_the_least_set_of_a_small_table(seed):
    rows = lopsided(22, 11, seed, 0.5, names=[None, 6][seed % 2], replies=2 + seed % 3)
    least = brute.fixed_optimum(rows)
    search = LocalSearch(table_of(game_of(rows)), list(range(11)))
    assert any(len(search.best) == least for _ in islice(search.moves(), 5000))
    assert separates(rows, [question + 1 for question in search.best])


def test_a_stabiliser_keeps_its_question_and_moves_the_rest():
    swaps = [np.array([*range(i), i + 1, i, *range(i + 2, 9)]) for i in range(8)]
    words, group = orbits.Group(swaps, 9).keeping(4, np.random.default_rng(0))
    assert group.orbits.tolist() == [0, 0, 0, 0, 4, 0, 0, 0, 0]
    for word, generator in zip(words, group.generators, strict=True):
        images = np.arange(9)
        for letter in word:
            images = swaps[letter][images]
        assert (images == generator).all()


@pytest.mark.parametrize("items", [8, *slow(9, 10, 13)])
def test_two_defectives(items):
    result = carole.solve(defectives(items), fixed=True)
    assert (result.status, result.value) == ("proved", DEFECTIVES[items])


def test_static_mastermind():
    """Goddard found that three pegs and six colors take five fixed guesses."""
    result = carole.mastermind(3, 6, fixed=True)
    assert (result.status, result.value) == ("proved", 5)
    assert adversary_of(result)["generators"]


@pytest.mark.parametrize(("distinct", "black_only"), [*product([False, True], repeat=2)])
def test_the_two_searches_agree_on_variants_of_mastermind(distinct, black_only):
    options = {"fixed": True, "distinct": distinct, "black_only": black_only}
    by_covers = carole.mastermind(2, 4, **options)
    with only_orbits():
        result = carole.mastermind(2, 4, **options)
    assert (result.status, result.value) == ("proved", by_covers.value)


def test_a_refutation_that_outgrows_its_memory_is_left_to_the_covers(monkeypatch):
    monkeypatch.setattr(orbits, "BYTES_PER_STEP", 2**60)
    monkeypatch.setattr(fixed, "HEAD_START", 0)
    monkeypatch.setattr(fixed, "TURN_FUEL", 1)
    result = carole.number(21, fixed=True)
    assert (result.status, result.value) == ("proved", 10)
    assert "generators" not in adversary_of(result)


@pytest.mark.parametrize("seconds", [1e-9, 0.1])
@pytest.mark.parametrize("costs", [None, [1, 2] * 20], ids=["plain", "costs"])
def test_a_stopped_run_keeps_no_needless_question(seconds, costs):
    draw = random.Random(0)
    rows = [[str(i), *draw.choices("01", k=40)] for i in range(400)]
    result = carole.solve(game_of(rows, costs=costs), fixed=True, time_limit=seconds)
    assert result.status == "bounds"

    def patterns(questions):
        return len({tuple(row[q] for q in questions) for row in rows})

    assert patterns(result.questions) == len(rows)
    fewer = combinations(result.questions, len(result.questions) - 1)
    assert max(map(patterns, fewer)) < len(rows)


def test_too_large_a_game_is_refused_before_it_is_built(monkeypatch):
    monkeypatch.delattr(mastermind, "mastermind_game")
    with pytest.raises(carole.InputError, match="needs about 16,384 MiB"):
        carole.mastermind(5, 8, fixed=True)


def test_explain_tells_the_argument(run, tmp_path):
    path = tmp_path / "pools.json"
    with only_orbits():
        carole.solve(defectives(8), fixed=True).certificate.save(path)
    said = " ".join(run("explain", path).out.split())
    assert "symmetries of the game" in said
    assert "too large" in said
    assert "So no fixed set of 5 questions will do." in said
