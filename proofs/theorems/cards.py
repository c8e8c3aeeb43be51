"""The simulation study of the card guessing game, against exact expectations."""

from fractions import Fraction
from typing import NamedTuple

from carole.exact.cards.deck import Deck, Tick, Totals, turns_of
from carole.exact.cards.rules import play_all
from carole.exact.cards.strategies import LEAST_ERROR, MOST_CORRECT, STRATEGIES, vectors_fit
from carole.proofs.theorems.entry import Case, Cases, Formula, Span, Tried, entry, equal
from carole.proofs.theorems.searches import Searches

GAMES = 5000  # that the study simulated for each method
# Quoted from the study, only to be compared: a mean and a standard deviation for each score.
TABLE = {
    "1": {"correct": "18.110 2.588", "error": "1.168 0.102"},
    "2a": {"correct": "20.794 2.599", "error": "1.424 0.196"},
    "2b": {"correct": "20.856 2.663", "error": "1.253 0.149"},
    "3a": {"correct": "20.200 2.855", "error": "1.997 0.408"},
    "3b": {"correct": "21.352 2.723", "error": "1.397 0.278"},
    "4": {"correct": "17.458 3.065", "error": "2.158 0.327"},
}
RANKS, SUITS = Span(1, 5, 13), Span(1, 3, 8)


class Score(NamedTuple):
    """The expected number of correct turns, and the mean error of a turn."""

    correct: Fraction
    error: Fraction


def score(totals: Totals, deck: Deck) -> Score:
    correct, error = (sum(turns, Fraction()) for turns in turns_of(totals, deck))
    return Score(correct, error / deck.cards)


def counted(name: str, deck: Deck, tick: Tick) -> Score:
    """A method's score, by its own counting."""
    return score(STRATEGIES[name].totals(deck, tick), deck)


def played(name: str, deck: Deck, tick: Tick) -> Score:
    """A method's score, by playing it on all that can be left of the deck."""
    return score(play_all(deck, STRATEGIES[name].planner, tick)[0], deck)


def playable(ranks: int, suits: int) -> bool:
    return vectors_fit(Deck(ranks, suits))


def side_by_side(tried: Tried) -> list[str]:
    return [
        f"Method {case.where['method']}, {case.where['score']}: quoted {case.claimed}, "
        f"exact {float(case.found):.4f}, {float(case.measure) ** 0.5:.2f} standard errors apart."
        for _, case in tried
    ]


@entry(
    "The card study, its table",
    "Each of its twelve means of 5,000 games is within two standard errors of the exact value.",
    hypotheses="13 ranks and 4 suits. The standard errors come from its own deviations.",
    routes="The quoted means, against exact counting.",
    formula=lambda method, kind: TABLE[method][kind].split(),
    report=side_by_side,
)
def card_table(searches: Searches, quoted: Formula) -> Cases:
    for method in TABLE:
        for kind, exact in counted(method, Deck(13, 4), searches.tick)._asdict().items():
            mean, deviation = quoted(method, kind)
            # The distance in standard errors is squared, which keeps it a fraction.
            square = GAMES * ((Fraction(mean) - exact) / Fraction(deviation)) ** 2
            yield Case(square <= 4, mean, exact, {"method": method, "score": kind}, measure=square)


@entry(
    "The card study, its six methods. The generating functions are ours",
    "Counting gives each method's expected correct turns and mean error.",
    routes="Generating functions, against playing the method on all that can be left of the deck.",
    formula=counted,
    reach=playable,
    ranks=RANKS,
    suits=SUITS,
)
def card_counting(searches: Searches, count: Formula, ranks: int, suits: int) -> Cases:
    for method in TABLE:
        arguments = method, Deck(ranks, suits), searches.tick
        yield equal(count(*arguments), played(*arguments), method=method)


@entry(
    "Ours. The card study's table has 20.794 and 20.856",
    "Methods 2a and 2b are correct equally often.",
    routes="2a by counting, against 2b played on all that can be left of the deck.",
    formula=lambda deck, tick: counted("2a", deck, tick).correct,
    reach=playable,
    ranks=RANKS,
    suits=SUITS,
)
def card_tie(searches: Searches, formula: Formula, ranks: int, suits: int) -> Cases:
    deck = Deck(ranks, suits)
    yield equal(formula(deck, searches.tick), played("2b", deck, searches.tick).correct)


def best_method(deck: Deck, tick: Tick) -> Score:
    correct, error = zip(*(counted(method, deck, tick) for method in TABLE), strict=True)
    return Score(max(correct), min(error))


@entry(
    "The card study, its six methods. The statement is ours: the study only compares them",
    "For each of the two scores, one of the six methods is optimal.",
    recorded="false",
    routes="The best of the six, against the best play of every turn.",
    formula=best_method,
    reach=lambda ranks, suits: STRATEGIES[LEAST_ERROR].fits(Deck(ranks, suits)),
    ranks=RANKS,
    suits=SUITS,
)
def card_methods_optimal(searches: Searches, best: Formula, ranks: int, suits: int) -> Cases:
    deck = Deck(ranks, suits)
    tick = searches.tick
    correct, error = best(deck, tick)
    yield equal(correct, counted(MOST_CORRECT, deck, tick).correct, score="correct")
    yield equal(error, counted(LEAST_ERROR, deck, tick).error, score="error")
