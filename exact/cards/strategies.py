"""The strategies that have names, and how large a deck each can be evaluated on."""

from collections.abc import Callable
from math import comb
from typing import NamedTuple

from carole.exact.cards import counting, rules, simulation
from carole.exact.cards.deck import Deck, Tick, Totals
from carole.exact.cards.least_error import least_error

MOST_CORRECT, LEAST_ERROR = "most-correct", "least-error"
MAX_CARDS, MAX_SUITS = 1000, 200
MAX_VECTORS = 400_000  # for playing on every vector of counts

Limit = Callable[[Deck], bool]


# Each limit allows a minute or two of work.
def any_deck(deck: Deck) -> bool:
    """The limit of a method that is quick on every deck."""
    return True


def medians_fit(deck: Deck) -> bool:
    """Whether the sums for two medians are within reach."""
    return deck.ranks**3 * deck.suits * (deck.suits + 1) <= 4 * 10**7


def near_modes_fit(deck: Deck) -> bool:
    """Whether the sums for the mode nearest to the median are within reach."""
    return deck.ranks**5 * deck.suits**4 <= 5 * 10**10


def least_error_fits(deck: Deck) -> bool:
    """Whether the two tables of `least_error` can be multiplied in time."""
    n, k = deck
    classes = comb(n // 2 + k, k) * comb(n - n // 2 + k, k)
    return n <= 3 or n * deck.vectors + 4000 * classes <= 10**12


def vectors_fit(deck: Deck) -> bool:
    """Whether a strategy can be played on every vector of counts."""
    return deck.vectors <= MAX_VECTORS


def most_ranks(fits: Limit, suits: int) -> int:
    """The most ranks that a limit allows with so many suits."""
    ranks = 0
    while (ranks + 1) * suits <= MAX_CARDS and fits(Deck(ranks + 1, suits)):
        ranks += 1
    return ranks


class Strategy(NamedTuple):
    """A named strategy: in words, as a planner, for the simulator, and as exact totals."""

    words: str
    planner: rules.Planner
    codes: tuple[int, int]  # its two rules, for the simulator
    totals: Callable[[Deck, Tick], Totals]
    fits: Limit = any_deck


def after_median(sides: Callable[[Deck, Tick], list[Totals]]) -> Callable[[Deck, Tick], Totals]:
    """The method for a strategy that opens with the median."""
    return lambda deck, tick: counting.median_first(deck, sides(deck, tick), tick)


STRATEGIES = {
    "1": Strategy(
        "the median, twice",
        rules.by_rules(rules.median, rules.median),
        (simulation.MEDIAN, simulation.MEDIAN),
        after_median(counting.median_sides),
        medians_fit,
    ),
    "2a": Strategy(
        "the median, then a random mode",
        rules.by_rules(rules.median, rules.mode),
        (simulation.MEDIAN, simulation.MODE),
        after_median(counting.mode_sides),
    ),
    "2b": Strategy(
        "the median, then the mode nearest the median",
        rules.by_rules(rules.median, rules.near_mode),
        (simulation.MEDIAN, simulation.NEAR_MODE),
        after_median(counting.near_mode_sides),
        near_modes_fit,
    ),
    "3a": Strategy(
        "a random mode, twice",
        rules.by_rules(rules.mode, rules.mode),
        (simulation.MODE, simulation.MODE),
        counting.modes,
    ),
    "3b": Strategy(
        "the mode nearest the median, twice",
        rules.by_rules(rules.near_mode, rules.near_mode),
        (simulation.NEAR_MODE, simulation.NEAR_MODE),
        counting.near_modes,
        near_modes_fit,
    ),
    "4": Strategy(
        "a random card, twice",
        rules.by_rules(rules.card, rules.card),
        (simulation.CARD, simulation.CARD),
        counting.random_cards,
    ),
    MOST_CORRECT: Strategy(
        "three ranks with the most cards, the middle one first",
        rules.most_correct,
        (simulation.MOST_CORRECT, simulation.MOST_CORRECT),
        counting.most_correct,
    ),
    LEAST_ERROR: Strategy(
        "the opening that leaves least error, then a median",
        rules.least_error,
        (simulation.LEAST_ERROR, simulation.LEAST_ERROR),
        least_error,
        least_error_fits,
    ),
}
