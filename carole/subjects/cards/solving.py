"""The card game's strategies, counted exactly or simulated; and advice on one turn."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from carole.core.options import RunOptions
from carole.core.run import Job, Outcome, Resources
from carole.drawing.card_plots import require_plottable
from carole.exact.cards import strategies
from carole.exact.cards.deck import Deck, Turns, turns_of
from carole.exact.cards.rules import Variances, advise, play_all
from carole.exact.cards.simulation import Simulation, Simulator, named_player
from carole.exact.cards.strategies import LEAST_ERROR, MOST_CORRECT, STRATEGIES, Limit, vectors_fit
from carole.search.solver import Solver
from carole.subjects.cards import results as report
from carole.subjects.cards.results import CardsComparison, CardsResult, Gap, common, exactly
from carole.support.clock import log
from carole.support.errors import InputError
from carole.support.files import PathLike, require_writable
from carole.support.parameters import choice, count
from carole.support.wording import plural, shown, with_decimals

OWN = "own"
PLOTTED_GAMES = 5000  # that are simulated for a plot, unless the user says how many
FEW_VECTORS = 4096  # up to which variances cost too little to be asked for
OWN_TURNS_AT_ONCE = 2**12  # a user's function is slow, and the clock is read only between batches
FACES = {"A": 1, "T": 10, "J": 11, "Q": 12, "K": 13}
Cards = str | Iterable[int | str]


@dataclass
class Findings:
    """What is known of a strategy so far."""

    turns: Turns | None = None
    variance: Variances | None = None
    simulation: Simulation | None = None
    seconds: float = 0.0


@dataclass
class Study(Solver):
    """The exact figures of some strategies on a deck, and perhaps simulated games."""

    deck: Deck
    names: list[str]
    own: strategies.Function | None  # the user's strategy, whose name is OWN
    turns: bool
    variance: bool
    games: int | None
    seed: int
    plot: PathLike | None

    def pose(self, options: RunOptions) -> Job[CardsResult]:
        """The job of this study. What cannot be done is refused before any work."""
        if self.plot is not None:
            require_plottable(self.plot)
            require_writable(self.plot)
            self.games = self.games or PLOTTED_GAMES
        require_fit(self.deck, self.names, self.variance, self.games or 0)
        return Job(self.start, Study.result, options)

    def start(self, resources: Resources) -> Self:
        self.clock = resources.clock
        self.found = {name: Findings() for name in self.names}
        return self

    def run(self) -> None:
        for name, found in self.found.items():
            if self.own or STRATEGIES[name].fits(self.deck):
                self.evaluate(name, found)
        if self.games:
            for name, found in self.found.items():
                self.play_games(name, found, self.games)

    def evaluate(self, name: str, found: Findings) -> None:
        """Find a strategy's exact figures, and their variances if they are wanted or cheap."""
        deck = self.deck
        start = self.clock.now()
        self.clock.status = lambda: f"counting for strategy {name}"
        try:
            if self.own is None:
                found.turns = turns_of(STRATEGIES[name].totals(deck, self.clock.tick), deck)
            if vectors_fit(deck) and (self.own or self.variance or deck.vectors <= FEW_VECTORS):
                planner = strategies.own_planner(self.own) if self.own else STRATEGIES[name].planner
                totals, found.variance = play_all(deck, planner, self.clock.tick)
                found.turns = found.turns or turns_of(totals, deck)
        finally:
            found.seconds += self.clock.now() - start

    def play_games(self, name: str, found: Findings, games: int) -> None:
        """Simulate a strategy. The games that were finished count even if the clock stops it."""
        deck = self.deck
        start = self.clock.now()
        if self.own is None:
            simulator = Simulator(deck, named_player(STRATEGIES[name].codes, deck), self.seed)
        else:
            player = strategies.own_player(self.own, deck)
            simulator = Simulator(deck, player, self.seed, OWN_TURNS_AT_ONCE)
        self.clock.status = lambda: (
            f"strategy {name} has played {simulator.games:,} of {games:,} games"
        )
        try:
            simulator.run(games, self.clock.tick)
        finally:
            found.simulation = simulator.summary()
            found.seconds += self.clock.now() - start

    def bounds(self) -> tuple[int, None]:
        """Each strategy has bounds of its own, which its result states."""
        return 0, None

    def result(self, outcome: Outcome) -> CardsResult:
        """One strategy's result, or a comparison of all. This also saves the plot."""
        results = {name: result_of(name, self.deck, found) for name, found in self.found.items()}
        if outcome.stopped and (self.games or self.variance):
            log.warning("Stopped early: simulated games or variances may be missing.")
        result = compared(self.deck, results) if len(results) > 1 else results[self.names[0]]
        lines = report.simulation_lines(results)
        if self.turns:
            lines += report.turn_lines(results)
        result = replace(result, _details=result._details + lines)
        if self.plot is None:
            return result
        if not outcome.interrupted and (result.status != "bounds" or result.simulation):
            result.plot(self.plot)
        else:
            log.warning("%s is not written: this run stopped early.", self.plot)
        return result


def read_deck(ranks: int, suits: int) -> Deck:
    """The deck, unless it is too large."""
    deck = Deck(ranks, suits)
    if deck.cards > strategies.MAX_CARDS or deck.suits > strategies.MAX_SUITS:
        limit = f"{strategies.MAX_CARDS:,} cards and {strategies.MAX_SUITS} suits"
        raise InputError(f"The deck is too large: the limit is {limit}.")
    return deck


def read_names(strategy: object) -> list[str]:
    """The names of the strategies to study: the one that is given, or else all."""
    if strategy is None:
        return [*STRATEGIES]
    if callable(strategy):
        return [OWN]
    name = str(strategy).lower() if isinstance(strategy, str | int) else shown(strategy)
    return [choice(name, "--strategy", *STRATEGIES)]


def limit_of(fits: Limit, deck: Deck) -> str:
    most = plural(strategies.most_ranks(fits, deck.suits), "rank")
    return f"with {plural(deck.suits, 'suit')} the limit is {most}"


def require_fit(deck: Deck, names: list[str], variance: bool, games: int) -> None:
    """Refuse a deck that is too large for what is asked, and say what would serve instead."""

    def require(fits: Limit, what: str, remedy: str) -> None:
        if not fits(deck):
            raise InputError(f"The deck is too large for {what}: {limit_of(fits, deck)}. {remedy}")

    if variance:
        require(vectors_fit, "exact variances", "--simulate GAMES estimates them.")
    if names == [OWN]:
        if not games:
            require(vectors_fit, "exact values of your strategy", "simulate=GAMES estimates them.")
    elif len(names) > 1:
        # The least error is left out of a comparison rather than let it hold up the other seven.
        for name in sorted(set(names) - {LEAST_ERROR}, reverse=True):
            require(STRATEGIES[name].fits, f"strategy {name}", "Name another with --strategy.")
    elif not games:
        require(STRATEGIES[names[0]].fits, f"strategy {names[0]}", "--simulate GAMES estimates it.")


def result_of(name: str, deck: Deck, found: Findings) -> CardsResult:
    """One strategy's result: its exact figures, or else the trivial bounds."""
    title = "Your strategy" if name == OWN else f"Strategy {name} ({STRATEGIES[name].words})"
    if found.turns:
        correct = sum(found.turns.correct, Fraction())
        error = sum(found.turns.error, Fraction()) / deck.cards
        known = exactly(name, correct, error)
        verdict = {MOST_CORRECT: " None is correct more often.", LEAST_ERROR: " None errs less."}
        headline = (
            f"{title} has {report.decimals(correct)} correct turns a game, "
            f"and a mean error of {report.decimals(error)}.{verdict.get(name, '')}"
        )
    else:
        fits = vectors_fit if name == OWN else STRATEGIES[name].fits
        upper = deck.ranks - 1 if name == LEAST_ERROR else deck.cards
        why = "stopped early" if fits(deck) else limit_of(fits, deck)
        known = {"status": "bounds", "lower": 0, "upper": upper, "_why": why}
        what = "mean error" if name == LEAST_ERROR else "number of correct turns"
        headline = f"{title} has no exact figures here. Its {what} is between 0 and {upper}."
    result = CardsResult(
        **common(deck, name, found.seconds),
        **known,
        turns=found.turns,
        variance=found.variance,
        simulation=found.simulation,
        _headline=headline,
    )
    return replace(result, _details=report.fraction_lines(result))


def compared(deck: Deck, results: dict[str, CardsResult]) -> CardsComparison:
    """All the strategies side by side, each with its gap from the two optima."""

    def less(a: Fraction | None, b: Fraction | None) -> Fraction | None:
        return None if a is None or b is None else a - b

    best, least = results[MOST_CORRECT], results[LEAST_ERROR]
    left_out = not STRATEGIES[LEAST_ERROR].fits(deck)
    rows = {
        name: replace(row, gap=Gap(less(best.correct, row.correct), less(row.error, least.error)))
        for name, row in results.items()
        if not (left_out and row is least and not row.simulation)
    }
    whole = all(row.turns or (left_out and row is least) for row in results.values())
    headline = f"The best strategies have {report.decimals(best.correct)} correct turns a game"
    if left_out:
        log.warning("The exact least error is left out: %s.", least._why)
        headline += f". The exact least error is left out: {least._why}."
    else:
        headline += f", or a mean error of {report.decimals(least.error)}."
    return CardsComparison(
        **common(deck, None, sum(row.seconds["search"] for row in results.values())),
        status="computed" if whole else "bounds",
        lower=best.lower,
        upper=best.upper,
        correct=best.correct,
        error=least.error,
        results=rows,
        _headline=headline if whole else "The figures marked ? were not reached.",
        _why=None if whole else "stopped early; the others are exact",
        _details=report.comparison_lines(rows),
    )


# Advice: what to guess at the next card, given those that are left.


def read_counts(deck: Deck, remaining: Cards | None, seen: Cards | None) -> list[int]:
    """How many cards of each rank are left, indexed by the rank."""
    if remaining is not None and seen is not None:
        raise InputError("Give --remaining or --seen, not both.")
    what = "--remaining" if seen is None else "--seen"
    given = remaining if seen is None else seen
    if isinstance(given, bytes | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"{what}: {shown(given)} is not a list of cards, such as 2,2,10,K.")

    def rank_of(card: int | str) -> int:
        face = FACES.get(card.upper()) if isinstance(card, str) else None
        if face is not None and deck.ranks != FACES["K"]:
            raise InputError(
                f"{what}: letters are for a deck of 13 ranks. Write {card} as a number."
            )
        rank = face or count(card, what)
        if not 1 <= rank <= deck.ranks:
            raise InputError(
                f"{what}: {shown(card)} is not a rank from 1 to {deck.ranks}. List the cards."
            )
        return rank

    listed = given.replace(",", " ").split() if isinstance(given, str) else given
    tally = Counter(map(rank_of, listed))
    for rank, copies in tally.items():
        if copies > deck.suits:
            suits = plural(deck.suits, "suit")
            raise InputError(f"{what}: {copies} cards of rank {rank}, but the deck has {suits}.")
    counts = [tally[r] if seen is None else deck.suits - tally[r] for r in range(1, deck.ranks + 1)]
    if not any(counts):
        raise InputError(f"{what}: no card is left to guess.")
    return [0, *counts]


def advice(deck: Deck, counts: list[int], aim: str | None) -> CardsResult:
    """The best guesses for one aim, or with no aim for both."""
    left = [str(rank) for rank, copies in enumerate(counts) for _ in range(copies)]

    def result(name: str) -> CardsResult:
        best, hits, errors = advise(counts, error_first=name == LEAST_ERROR)
        correct, error = Fraction(hits, len(left)), Fraction(errors, len(left))
        hints = {"lower": best.lower, "higher": best.higher}
        then = "".join(f"; if {hint}, {guess}" for hint, guess in hints.items() if guess)
        goal = "For the least error" if name == LEAST_ERROR else "For the best chance"
        figures = f"chance {with_decimals(correct)}, expected error {with_decimals(error)}"
        return CardsResult(
            **common(deck, name, remaining=left),
            **exactly(name, correct, error),
            advice=best,
            _headline=f"{goal}, guess {best.first}{then}.",
            _details=[f"{goal}: correct with {figures}."],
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
