"""The strategies that have names, how large a deck each allows, and a user's own strategy."""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from math import comb
from typing import Any, NamedTuple

import numpy as np

from carole.exact.cards import counting, rules, simulation
from carole.exact.cards.deck import Deck, Tick, Totals
from carole.exact.cards.least_error import least_error
from carole.exact.cards.rules import Counts, Planner, by_rules
from carole.exact.cards.simulation import Draws, Player
from carole.support.errors import InputError
from carole.support.jit.machine import Ints
from carole.support.wording import shown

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


# A user's own strategy: `strategy(counts, low, high)` gives a rank, or equally likely ranks.

Function = Callable[[Ints, int, int], Any]


def read_only(counts: Ints) -> Ints:
    """A view through which the user's function cannot change the counts."""
    view = counts.view()
    view.flags.writeable = False
    return view


def call_text(counts: Ints, low: int, high: int) -> str:
    return f"strategy({counts.tolist()}, {low}, {high})"


def no_rank(counts: Ints, answer: object, low: int, high: int) -> InputError:
    """The error for an answer that is not a rank."""
    return InputError(
        f"{call_text(counts, low, high)} returned {shown(answer)}. "
        f"It must return a rank from 1 to {len(counts) - 1}, or a list of them."
    )


def guesses(function: Function, counts: Ints, low: int, high: int) -> list[int]:
    """Call the user's function, and check that it gave one rank or several."""
    answer = function(counts, low, high)
    listed = answer.tolist() if isinstance(answer, np.ndarray | np.generic) else answer
    ranks = list(listed) if isinstance(listed, list | tuple | range) else [listed]
    for rank in ranks or [None]:
        if not (type(rank) is int or isinstance(rank, np.integer)) or not 0 < rank < len(counts):
            raise no_rank(counts, answer, low, high)
    return [*map(int, ranks)]


def own_planner(function: Function) -> Planner:
    """The user's function as a planner, for exact values. It must not use chance itself."""

    def rule(counts: Counts, low: int, high: int) -> Sequence[int]:
        array = read_only(np.array(counts, np.int64))
        found, again = (sorted(guesses(function, array, low, high)) for _ in range(2))
        if found != again:
            raise InputError(
                f"{call_text(array, low, high)} gave two different answers. To guess at random, "
                "return the list of ranks to choose from."
            )
        return found

    return by_rules(rule, rule)


def play(
    guess: Any, decks: Any, draws: Any, counts: Ints, visible: Ints, errors: Ints
) -> tuple[int, int, int]:
    """Fill `errors`, or stop at a guess that is no rank and return it with its pool.

    It runs both as Python and compiled. `visible` is a read-only view of `counts`.
    """
    ranks = len(counts) - 1
    for game in range(len(decks)):
        counts[1:] = len(decks[game]) // ranks
        for turn, card in enumerate(decks[game]):
            low, high = 1, ranks
            for attempt in range(1, 3):
                rank = guess(visible, low, high, draws[game][turn][attempt])
                if not 1 <= rank <= ranks:
                    return rank, low, high
                if rank == card:
                    break
                low, high = (1, rank - 1) if card < rank else (rank + 1, ranks)
            errors[game, turn] = abs(rank - card)
            counts[card] -= 1
    return 0, 0, 0


@cache
def compiled_play() -> Any:
    """`play`, for a function that the user has compiled with numba."""
    return sys.modules["numba"].njit(play)


def compiled_guess(function: Any, counts: Ints) -> Any:
    """For a numba function that returns one rank, its compiled caller. Otherwise None."""
    numba = sys.modules.get("numba")  # Whoever compiled the function has imported it.
    if numba is None or not numba.extending.is_jitted(function):
        return None
    kinds = numba.typeof(counts), numba.int64, numba.int64
    signature = function.typingctx.resolve_function_type(numba.typeof(function), kinds, {})
    if not isinstance(signature.return_type, numba.types.Integer):
        return None
    return numba.njit(lambda counts, low, high, _: np.int64(function(counts, low, high)))


def own_player(function: Function, deck: Deck) -> Player:
    """The user's function as a player, for simulations."""
    counts = np.array([0, *[deck.suits] * deck.ranks], np.int64)
    visible = read_only(counts)
    guesses(function, visible, 1, deck.ranks)
    fast = compiled_guess(function, visible)

    def guess(counts: Ints, low: int, high: int, draw: int) -> int:
        ranks = guesses(function, counts, low, high)
        return ranks[draw * len(ranks) >> 32]

    def player(decks: Ints, draws: Draws, errors: Ints) -> None:
        if fast is None:
            play(guess, decks.tolist(), draws.tolist(), counts, visible, errors)
            return
        rank, low, high = compiled_play()(fast, decks, draws, counts, visible, errors)
        if low:
            raise no_rank(visible, rank, low, high)

    return player
