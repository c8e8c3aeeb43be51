"""A deck, and sums over all that can be left of it."""

from collections.abc import Callable
from fractions import Fraction
from math import comb
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq_poly

Poly: TypeAlias = Any  # the coefficient of x^m is a sum over all sets of m cards
Tick = Callable[[], None]  # called often, so that the caller can stop the work by raising

X: Poly = fmpq_poly([0, 1])
NOTHING: Poly = fmpq_poly()


class Deck(NamedTuple):
    """A deck with one card of each rank in each suit."""

    ranks: int
    suits: int

    @property
    def cards(self) -> int:
        """How many cards the whole deck has."""
        return self.ranks * self.suits

    @property
    def vectors(self) -> int:
        """How many ways there are to say how many cards of each rank are left."""
        return int((self.suits + 1) ** self.ranks)

    def subsets(self, ranks: int) -> Poly:
        """Counts all sets of cards on some of the ranks."""
        return (1 + X) ** (ranks * self.suits)

    def at_most(self, cards: int) -> Poly:
        """Counts the sets of at most so many cards of one rank."""
        return fmpq_poly([comb(self.suits, count) for count in range(cards + 1)])


class Totals(NamedTuple):
    """Over all sets of cards, and each of their cards as the top one: the hits, and the error."""

    hits: Poly
    error: Poly

    def plus(self, other: "Totals", times: Poly = 1) -> "Totals":
        """These totals, and a multiple of the others."""
        return Totals(self.hits + other.hits * times, self.error + other.error * times)


NO_TOTALS = Totals(NOTHING, NOTHING)


class Turns(NamedTuple):
    """For each turn, from the first: the chance that it is correct, and its expected error."""

    correct: list[Fraction]
    error: list[Fraction]


def sized(poly: Poly) -> Poly:
    """Weigh each set by its number of cards."""
    return poly.derivative() * X


def fraction(number: Any) -> Fraction:
    """One of flint's rationals as one of Python's."""
    return Fraction(int(number.p), int(number.q))


def turns_of(totals: Totals, deck: Deck) -> Turns:
    """Divide the totals for m cards by the number of such sets with a card on top."""

    def means(total: Poly) -> list[Fraction]:
        return [fraction(total[m] / (m * comb(deck.cards, m))) for m in range(deck.cards, 0, -1)]

    return Turns(means(totals.hits), means(totals.error))
