"""What to guess at the next card, given those that are left."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction

from carole.exact.cards.deck import Deck
from carole.exact.cards.rules import advise
from carole.exact.cards.strategies import LEAST_ERROR, MOST_CORRECT
from carole.subjects.cards.results import CardsComparison, CardsResult, common, exactly
from carole.support import parameters
from carole.support.errors import InputError
from carole.support.wording import plural, shown, with_decimals

Cards = str | Iterable[int | str]

FACES = {"A": 1, "T": 10, "J": 11, "Q": 12, "K": 13}


def read_counts(deck: Deck, remaining: Cards | None, seen: Cards | None) -> list[int]:
    if remaining is not None and seen is not None:
        raise InputError("Give --remaining or --seen, not both.")
    what, given = ("--remaining", remaining) if seen is None else ("--seen", seen)
    if isinstance(given, bytes | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"{what}: {shown(given)} is not a list of cards, such as 2,2,10,K.")

    def rank_of(card: int | str) -> int:
        face = FACES.get(card.upper()) if isinstance(card, str) else None
        if face is not None and deck.ranks != FACES["K"]:
            raise InputError(
                f"{what}: letters are for a deck of 13 ranks. Write {card} as a number."
            )
        if not 1 <= (rank := face or parameters.count(card, what)) <= deck.ranks:
            raise InputError(
                f"{what}: {shown(card)} is not a rank from 1 to {deck.ranks}. List the cards."
            )
        return rank

    listed = given.replace(",", " ").split() if isinstance(given, str) else given
    tally = Counter(map(rank_of, listed))
    for rank, count in tally.items():
        if count > deck.suits:
            suits = plural(deck.suits, "suit")
            raise InputError(f"{what}: {count} cards of rank {rank}, but the deck has {suits}.")
    counts = [tally[r] if seen is None else deck.suits - tally[r] for r in range(1, deck.ranks + 1)]
    if not any(counts):
        raise InputError(f"{what}: no card is left to guess.")
    return [0, *counts]


def advice(deck: Deck, counts: list[int], aim: str | None) -> CardsResult:
    left = [str(rank) for rank, count in enumerate(counts) for _ in range(count)]

    def result(name: str) -> CardsResult:
        best, hits, errors = advise(counts, error_first=name == LEAST_ERROR)
        correct, error = Fraction(hits, len(left)), Fraction(errors, len(left))
        hints = {"lower": best.lower, "higher": best.higher}
        then = "".join(f"; if {hint}, {guess}" for hint, guess in hints.items() if guess)
        goal = "For the least error" if name == LEAST_ERROR else "For the best chance"
        chance, expected = with_decimals(correct), with_decimals(error)
        return CardsResult(
            **common(deck, name, remaining=left),
            **exactly(name, correct, error),
            advice=best,
            _headline=f"{goal}, guess {best.first}{then}.",
            _details=[f"{goal}: correct with chance {chance}, expected error {expected}."],
        )

    if aim in (MOST_CORRECT, LEAST_ERROR):
        return result(aim)
    if aim is not None:
        raise InputError(f"Advice is for --strategy {MOST_CORRECT} or {LEAST_ERROR}, or both.")
    both = {name: result(name) for name in (MOST_CORRECT, LEAST_ERROR)}
    return CardsComparison(
        **common(deck, None, remaining=left),
        **exactly(
            MOST_CORRECT, Fraction(both[MOST_CORRECT].lower), Fraction(both[LEAST_ERROR].lower)
        ),
        results=both,
        _headline=" ".join(one._headline for one in both.values()),
        _details=[line for one in both.values() for line in one._details],
    )
