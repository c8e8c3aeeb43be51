"""The hat game: each of n players sees all hats but their own, and guesses its colour or passes.

The team wins if someone guesses and nobody guesses wrong. A deal of hats is a number whose binary
digits are the players, the first highest, with 1 for red.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carole.support.numbers import Exact

BLUE, PASS, RED = -1, 0, 1
Strategy = NDArray[np.int8]  # [player, deal with that player's hat blue]: BLUE, PASS or RED
Deals = NDArray[np.bool]  # [deal]: is it in the set?


def by_own_hat(table: NDArray[Any], player: int) -> NDArray[Any]:
    """A view of a table over deals, as [hats before, own hat, hats after]."""
    return table.reshape(2**player, 2, -1)


def strategy_of(code: Deals) -> Strategy:
    """If just one colour of your hat would put the deal in the code, guess the other."""
    n = len(code).bit_length() - 1
    strategy = np.zeros((n, len(code)), np.int8)
    for player in range(n):
        inside = by_own_hat(code.astype(np.int8), player)
        by_own_hat(strategy[player], player)[:, 0] = inside[:, 0] - inside[:, 1]
    return strategy


def losses(strategy: Strategy) -> Deals:
    """The deals that a strategy loses. They are a covering code of radius 1.

    >>> np.flatnonzero(losses(strategy_of(np.isin(range(8), [0, 7])))).tolist()
    [0, 7]
    """
    right, wrong = np.zeros((2, strategy.shape[1]), bool)
    for player, guesses in enumerate(strategy):
        said = by_own_hat(guesses, player)[:, 0]
        for hat, colour in enumerate((BLUE, RED)):
            by_own_hat(right, player)[:, hat] |= said == colour
            by_own_hat(wrong, player)[:, hat] |= said == -colour
    return np.asarray(wrong | ~right)


def chance(deals: Deals, bias: Fraction) -> Exact:
    """The chance of a set of deals, if each hat is red with the chance `bias`."""
    n = len(deals).bit_length() - 1
    counts = np.bincount(np.bitwise_count(np.flatnonzero(deals))).tolist()
    total = Fraction(
        sum(c * bias**reds * (1 - bias) ** (n - reds) for reds, c in enumerate(counts))
    )
    return total.numerator if total.denominator == 1 else total
