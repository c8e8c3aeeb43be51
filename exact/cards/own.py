"""A user's own strategy: `strategy(counts, low, high)` gives a rank, or equally likely ranks."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numba
import numpy as np

from carole.exact.cards.deck import Deck
from carole.exact.cards.rules import Counts, Planner, by_rules
from carole.exact.cards.simulation import Draws, Player
from carole.support.errors import InputError
from carole.support.jit.machine import Ints
from carole.support.wording import shown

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
    return numba.njit(play)


def compiled_guess(function: Any, counts: Ints) -> Any:
    """For a numba function that returns one rank, its compiled caller. Otherwise None."""
    if not numba.extending.is_jitted(function):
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
