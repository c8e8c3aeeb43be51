"""The simulator and users' own strategies, against exact values."""

from collections import Counter
from fractions import Fraction
from itertools import count
from math import sqrt

import numba
import numpy as np
import pytest

import carole
from carole.exact.cards import rules, simulation
from carole.exact.cards.deck import Deck
from carole.exact.cards.simulation import Simulator, named_player
from carole.exact.cards.strategies import STRATEGIES


def draws_for(games, cards):
    shape = games, cards, simulation.DRAWS_PER_TURN
    return np.random.default_rng(1).integers(0, 2**32, shape, np.uint32)


def halving(counts, low, high):
    return (low + high) // 2


def test_every_order_is_as_likely():
    decks = np.zeros((60_000, 6), np.int64)
    simulation.shuffle(draws_for(*decks.shape), 2, decks)
    seen, expected = Counter(map(tuple, decks.tolist())), len(decks) / 90
    assert {tuple(sorted(order)) for order in seen} == {(1, 1, 2, 2, 3, 3)}
    assert len(seen) == 90
    assert sum((n - expected) ** 2 / expected for n in seen.values()) < 140  # 89 degrees of freedom


@pytest.mark.parametrize("deck", [(1, 3), (2, 3), (8, 1), (13, 4), (17, 2), (4, 30)], ids=str)
@pytest.mark.parametrize("name", STRATEGIES)
def test_each_simulated_turn_is_one_that_the_rules_allow(deck, name):
    deck, strategy = Deck(*deck), STRATEGIES[name]
    draws, (decks, errors) = draws_for(6, deck.cards), np.zeros((2, 6, deck.cards), np.int64)
    simulation.shuffle(draws, deck.suits, decks)
    named_player(strategy.codes, deck)(decks, draws, errors)
    for order, found in zip(decks.tolist(), errors.tolist(), strict=True):
        counts = [0, *[deck.suits] * deck.ranks]
        for card, error in zip(order, found, strict=True):
            plans = strategy.planner(counts)
            ends = (
                p.lower if card < p.first else p.higher if card > p.first else [card] for p in plans
            )
            assert error in {abs(guess - card) for guesses in ends for guess in guesses}
            counts[card] -= 1


@pytest.mark.parametrize("deck", [(5, 2), (9, 3), (9, 1)], ids=str)
def test_simulation_agrees_with_exact_values(deck):
    games = 30_000
    for name, result in carole.cards(ranks=deck[0], suits=deck[1], simulate=games).results.items():
        for aim in ("correct", "error"):
            estimate = getattr(result.simulation, aim)
            assert abs(estimate.mean - getattr(result, aim)) < 4 * estimate.standard_error, name
            assert estimate.standard_error == pytest.approx(estimate.deviation / sqrt(games))
            assert estimate.turns == pytest.approx(getattr(result.turns, aim), abs=0.04)
            assert sum(estimate.distribution.values()) == games
            if result.variance:
                variance = float(getattr(result.variance, aim))
                assert estimate.deviation**2 == pytest.approx(variance, rel=0.06), name


def test_the_seed_alone_decides_the_games():
    def simulated(seed, turns_at_once):
        deck = Deck(6, 2)
        simulator = Simulator(deck, named_player(STRATEGIES["4"].codes, deck), seed, turns_at_once)
        simulator.run(100, lambda: None)
        return simulator.summary()

    assert simulated(5, 1) == simulated(5, 100) == simulated(5, 10**6)
    assert simulated(5, 100).error != simulated(6, 100).error


@pytest.mark.parametrize(
    ("name", "rule"), [("1", rules.median), ("3a", rules.mode), ("4", rules.card)]
)
def test_a_users_copy_of_a_method_has_its_values_and_its_games(name, rule):
    own, named = (carole.cards(s, ranks=5, suits=2, simulate=200) for s in (rule, name))
    assert (own.status, own.turns, own.variance) == ("computed", named.turns, named.variance)
    assert own.simulation == named.simulation


def test_a_users_strategy_by_hand():
    # Always 1: a third of the cards are hit, and the others are off by 1 or 2, whatever the order.
    result = carole.cards(lambda counts, low, high: np.int64(1), ranks=3, suits=2, simulate=10)
    assert (result.correct, result.error, result.variance) == (2, 1, (0, 0))
    assert result.simulation.error.distribution == {Fraction(1): 10}


def test_a_large_deck_gets_estimates_and_no_value():
    plain, compiled = (carole.cards(s, simulate=50, seed=3) for s in (halving, numba.njit(halving)))
    assert plain.simulation == compiled.simulation
    assert (plain.status, plain.value, plain.correct) == ("bounds", None, None)
    assert plain.simulation.correct.distribution == {12: 50}  # it only ever says 3, 7 and 10
    assert "Simulated with seed 3" in str(plain)
    with pytest.raises(carole.InputError, match=r"limit is 8 ranks\. simulate="):
        carole.cards(halving)


@pytest.mark.slow
def test_a_compiled_strategy_may_return_a_list_and_is_checked():
    listing = numba.njit(lambda counts, low, high: np.arange(low, high + 1))
    plain, compiled = (carole.cards(s, simulate=20).simulation for s in (listing.py_func, listing))
    assert plain == compiled
    with pytest.raises(carole.InputError, match=r"returned 0\. It must"):
        carole.cards(numba.njit(lambda counts, low, high: counts[1]), simulate=20)


@pytest.mark.parametrize(
    "answer", [0, 4, -1, 1.5, 2.0, None, True, "2", [], [1, 9], [[1]]], ids=str
)
def test_a_guess_must_be_a_rank(answer):
    with pytest.raises(carole.InputError, match="must return a rank from 1 to 3"):
        carole.cards(lambda *_: answer, ranks=3, suits=1)


def test_a_strategy_with_dice_of_its_own_gets_no_exact_value():
    calls = count()
    with pytest.raises(carole.InputError, match="two different answers"):
        carole.cards(lambda *_: next(calls) % 3 + 1, ranks=3, suits=1)


@pytest.mark.parametrize("options", [{"ranks": 3}, {"simulate": 2}])
def test_a_strategy_cannot_change_the_deck(options):
    with pytest.raises(ValueError, match="read-only"):
        carole.cards(lambda counts, *_: counts.fill(0), **options)
