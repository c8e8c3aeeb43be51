"""The command for the card guessing game. Its work is imported only when it is called."""

from typing import TYPE_CHECKING, Annotated, Any

from carole.core.command import solving
from carole.core.options import UNCERTIFIED, RunOptions
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.parameters import Count, Flag, Kind, OutputFile

if TYPE_CHECKING:
    from carole.core.run import Job
    from carole.subjects.cards.results import CardsResult

NAMES = "1, 2a, 2b, 3a, 3b, 4, most-correct or least-error. Default: compare them."


@solving("cards", ignores=[*UNCERTIFIED, "memory"])
def cards(
    strategy: Annotated[Any, Kind("NAME", NAMES, flags=("--strategy",))] = None,
    *,
    ranks: Annotated[int, Count("N", "How many ranks.", least=1)] = 13,
    suits: Annotated[int, Count("K", "How many suits.", least=1)] = 4,
    turns: Annotated[bool, Flag("Show each turn.")] = False,
    variance: Annotated[bool, Flag("Exact variances; small decks only.")] = False,
    simulate: Annotated[int | None, Count("GAMES", "Also play so many games.", least=2)] = None,
    seed: Annotated[int, Count("S", "For the simulation.")] = 0,
    remaining: Annotated[Any, Kind("2,2,10,K", "Advise on these cards.")] = None,
    seen: Annotated[Any, Kind("2,2,10,K", "Advise on all but these cards.")] = None,
    plot: Annotated[PathLike | None, OutputFile("FILE", "Save figures: .png, .svg, .pdf.")] = None,
    options: RunOptions,
) -> "Job[CardsResult] | CardsResult":
    """The higher-or-lower card game: six methods and the two optima, exactly.

    >>> result = cards("3b", ranks=4, suits=2)
    >>> result.correct, result.error
    (Fraction(2969, 420), Fraction(419, 3360))
    >>> cards("most-correct", remaining=[2, 2, 5, 8, 8, 13, 13]).advice
    Advice(first=8, lower=2, higher=13)
    """
    from carole.subjects.cards.solving import Study, advice, read_counts, read_deck, read_names

    deck = read_deck(ranks, suits)
    names = read_names(strategy)
    if remaining is None and seen is None:
        own = strategy if callable(strategy) else None
        return Study(deck, names, own, turns, variance, simulate, seed, plot).pose(options)
    if plot is not None:
        raise InputError("Advice is for one turn, so there is nothing for --plot.")
    if turns or variance or simulate:
        raise InputError("Advice is for one turn: no --turns, --variance or --simulate.")
    aim = None if strategy is None else names[0]
    return advice(deck, read_counts(deck, remaining, seen), aim)
