"""The card game's exact values, against published figures and brute force."""

import csv
from fractions import Fraction
from itertools import combinations
from math import comb, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import carole
from benchmarks.shared import SHARED
from carole.exact.cards import least_error
from carole.exact.cards.deck import Deck
from carole.exact.cards.rules import play_all
from carole.exact.cards.strategies import STRATEGIES
from tests.support import brute_cards as brute

# The paper's table of 5,000 trials: mean error, its deviation, correct turns, their deviation.
PAPER = {
    "1": (1.168, 0.102, 18.110, 2.588),
    "2a": (1.424, 0.196, 20.794, 2.599),
    "2b": (1.253, 0.149, 20.856, 2.663),
    "3a": (1.997, 0.408, 20.200, 2.855),
    "3b": (1.397, 0.278, 21.352, 2.723),
    "4": (2.158, 0.327, 17.458, 3.065),
}
SMALL = [(1, 1), (1, 5), (2, 1), (2, 4), (3, 3), (4, 1), (4, 2), (7, 1), (5, 2)]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def no_tick():
    pass


@pytest.fixture(scope="module")
def standard():
    return carole.cards().results


def test_the_optima_of_the_standard_deck(standard):
    best, least = standard["most-correct"], standard["least-error"]
    assert best.value == best.correct == Fraction(633335546299726107547, 28694856520796265800)
    assert least.value == least.error == Fraction(948848389134840191, 875778847771791600)
    assert best.gap.correct == least.gap.error == 0
    assert all(min(standard[name].gap) > 0 for name in PAPER)
    assert standard["2a"].turns.correct == standard["2b"].turns.correct


@pytest.mark.parametrize("name", PAPER)
def test_the_papers_means_are_within_two_standard_errors(standard, name):
    error, error_deviation, correct, correct_deviation = PAPER[name]
    assert abs(standard[name].error - error) < 2 * error_deviation / sqrt(5000)
    assert abs(standard[name].correct - correct) < 2 * correct_deviation / sqrt(5000)


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the reference values in ../shared")
def test_every_reference_fraction(standard):
    with (SHARED / "reference" / "cards.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) > 90
    decks = {("13", "4"): standard}
    for row in rows:
        if (deck := (row["ranks"], row["copies"])) not in decks:
            decks[deck] = carole.cards(ranks=deck[0], suits=deck[1]).results
        moment, aim = row["quantity"].split("_")
        best = "most-correct" if aim == "correct" else "least-error"
        result = decks[deck][row["strategy"].replace("best", best)]
        found = getattr(result.variance if moment == "var" else result, aim)
        assert found == Fraction(row["exact"]), row


@pytest.mark.parametrize("deck", [*SMALL, slow((6, 2)), slow((4, 5)), slow((9, 1))], ids=str)
def test_each_turn_against_brute_force(deck):
    found = carole.cards(ranks=deck[0], suits=deck[1]).results
    for name in brute.METHODS:
        assert found[name].turns == brute.method(name, *deck), name
    assert (found["most-correct"].turns.correct, found["least-error"].turns) == brute.optima(*deck)


@pytest.mark.parametrize("deck", [(6, 2), (4, 4), (9, 1), slow((7, 3)), slow((9, 2))], ids=str)
@pytest.mark.parametrize("name", STRATEGIES)
def test_counting_agrees_with_playing_every_vector(deck, name):
    strategy, deck = STRATEGIES[name], Deck(*deck)
    assert strategy.totals(deck, no_tick) == play_all(deck, strategy.planner, no_tick)[0]


@pytest.mark.parametrize("deck", [(8, 4), slow((4, 40)), slow((9, 4))], ids=str)
def test_least_error_over_many_tiles_slices_and_wide_costs(deck, monkeypatch):
    monkeypatch.setattr(least_error, "COSTS_PER_SLICE", 1)
    n, k = deck
    counts = np.indices([k + 1] * n, np.int32).reshape(n, -1)
    best = np.full(counts.shape[1], 2**30, np.int32)
    for low, first, high in combinations(range(n), 3):
        misses = [abs(r - (low if r < first else high if r > first else r)) for r in range(n)]
        best = np.minimum(best, np.array([1000 * m + (m > 0) for m in misses], np.int32) @ counts)
    ways = np.array([comb(k, c) for c in range(k + 1)], object if n * k > 50 else np.int64)
    weights, sizes = ways[counts].prod(axis=0), counts.sum(axis=0)
    found = least_error.least_error(Deck(n, k), no_tick)
    for size in range(1, n * k + 1):
        weight, (error, misses) = weights[sizes == size], divmod(best[sizes == size], 1000)
        assert found.error[size] == int((weight * error).sum())
        assert found.hits[size] == int((weight * (size - misses)).sum())


@pytest.mark.parametrize("deck", [(13, 1), (5, 12), slow((13, 8)), slow((30, 2))], ids=str)
def test_laws_of_larger_decks(deck):
    found = {name: carole.cards(name, ranks=deck[0], suits=deck[1]) for name in PAPER}
    best = carole.cards("most-correct", ranks=deck[0], suits=deck[1]).turns.correct
    assert found["2a"].correct == found["2b"].correct
    for result in found.values():
        assert all(0 < own <= most for own, most in zip(result.turns.correct, best, strict=True))
        assert result.turns.correct[-1] == 1
        assert result.turns.error[-1] == 0
    # On a full deck every rank is a mode, so these rules coincide.
    assert found["1"].turns.error[0] == found["2b"].turns.error[0] == found["3b"].turns.error[0]
    assert found["3a"].turns.error[0] == found["4"].turns.error[0]


@given(st.lists(st.integers(0, 3), min_size=1, max_size=7).filter(any))
def test_advice_is_best_for_its_aim_and_then_for_the_other(counts):
    left = [rank for rank, count in enumerate(counts, 1) for _ in range(count)]
    possible = brute.scores(left, len(counts))
    found = carole.cards(ranks=len(counts), suits=3, remaining=left).results
    orders = {"most-correct": lambda s: (-s[0], s[1]), "least-error": lambda s: (s[1], -s[0])}
    for name, order in orders.items():
        result = found[name]
        assert brute.score(left, *result.advice) == min(possible, key=order)
        assert (result.correct * len(left), result.error * len(left)) == min(possible, key=order)
        assert (result.advice.lower is None) == (result.advice.first <= min(left))
        assert (result.advice.higher is None) == (result.advice.first >= max(left))
