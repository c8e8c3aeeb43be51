"""The card guessing game: two guesses at each card, with a hint between them."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from carole.core.options import RunOptions
from carole.core.run import Job, Outcome, Resources
from carole.drawing.card_plots import require_plottable
from carole.exact.cards.deck import Deck, Turns, turns_of
from carole.exact.cards.rules import Variances, play_all
from carole.exact.cards.simulation import Simulation, Simulator, named_player
from carole.exact.cards.strategies import (
    LEAST_ERROR,
    MAX_CARDS,
    MAX_SUITS,
    MOST_CORRECT,
    STRATEGIES,
    Function,
    Limit,
    most_ranks,
    own_planner,
    own_player,
    vectors_fit,
)
from carole.search.solver import Solver
from carole.subjects.cards import results as report
from carole.subjects.cards.results import (
    CardsComparison,
    CardsResult,
    Gap,
    common,
    decimals,
    exactly,
)
from carole.support.clock import Clock, log
from carole.support.errors import InputError
from carole.support.files import PathLike, require_writable
from carole.support.parameters import choice
from carole.support.wording import plural, shown

OWN = "own"
PLOTTED_GAMES = 5000  # that are simulated for a plot, unless the user says how many
FEW_VECTORS = 4096  # up to which variances cost too little to be asked for
OWN_TURNS_AT_ONCE = 2**12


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
    own: Function | None  # the user's strategy, whose name is OWN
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
        deck, own = self.deck, self.own
        for name, found in self.found.items():
            if own or STRATEGIES[name].fits(deck):
                evaluate(found, name, own, deck, self.variance, self.clock)
        if self.games:
            for name, found in self.found.items():
                play_games(found, name, own, deck, self.games, self.seed, self.clock)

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
    if deck.cards > MAX_CARDS or deck.suits > MAX_SUITS:
        raise InputError(
            f"The deck is too large: the limit is {MAX_CARDS:,} cards and {MAX_SUITS} suits."
        )
    return deck


def read_names(strategy: object) -> list[str]:
    if strategy is None:
        return [*STRATEGIES]
    if callable(strategy):
        return [OWN]
    name = str(strategy).lower() if isinstance(strategy, str | int) else shown(strategy)
    return [choice(name, "--strategy", *STRATEGIES)]


def limit_of(fits: Limit, deck: Deck) -> str:
    most = plural(most_ranks(fits, deck.suits), "rank")
    return f"with {plural(deck.suits, 'suit')} the limit is {most}"


def require_fit(deck: Deck, names: list[str], variance: bool, games: int) -> None:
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


def evaluate(
    found: Findings, name: str, own: Function | None, deck: Deck, variance: bool, clock: Clock
) -> None:
    start, clock.status = clock.now(), lambda: f"counting for strategy {name}"
    try:
        if own is None:
            found.turns = turns_of(STRATEGIES[name].totals(deck, clock.tick), deck)
        if vectors_fit(deck) and (own or variance or deck.vectors <= FEW_VECTORS):
            planner = own_planner(own) if own else STRATEGIES[name].planner
            totals, found.variance = play_all(deck, planner, clock.tick)
            found.turns = found.turns or turns_of(totals, deck)
    finally:
        found.seconds += clock.now() - start


def play_games(
    found: Findings,
    name: str,
    own: Function | None,
    deck: Deck,
    games: int,
    seed: int,
    clock: Clock,
) -> None:
    start = clock.now()
    if own is None:
        simulator = Simulator(deck, named_player(STRATEGIES[name].codes, deck), seed)
    else:
        simulator = Simulator(deck, own_player(own, deck), seed, OWN_TURNS_AT_ONCE)
    clock.status = lambda: f"strategy {name} has played {simulator.games:,} of {games:,} games"
    try:
        simulator.run(games, clock.tick)
    finally:
        found.simulation = simulator.summary()
        found.seconds += clock.now() - start


def result_of(name: str, deck: Deck, found: Findings) -> CardsResult:
    title = "Your strategy" if name == OWN else f"Strategy {name} ({STRATEGIES[name].words})"
    if found.turns:
        correct = sum(found.turns.correct, Fraction())
        error = sum(found.turns.error, Fraction()) / deck.cards
        known = exactly(name, correct, error)
        verdict = {MOST_CORRECT: " None is correct more often.", LEAST_ERROR: " None errs less."}
        headline = (
            f"{title} has {decimals(correct)} correct turns a game, "
            f"and a mean error of {decimals(error)}.{verdict.get(name, '')}"
        )
    else:
        fits = vectors_fit if name == OWN else STRATEGIES[name].fits
        upper = deck.ranks - 1 if name == LEAST_ERROR else deck.cards
        why = "stopped early" if fits(deck) else limit_of(fits, deck)
        known = {"status": "bounds", "lower": 0, "upper": upper, "_caveat": why}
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
    headline = f"The best strategies have {decimals(best.correct)} correct turns a game"
    if left_out:
        log.warning("The exact least error is left out: %s.", least._caveat)
        headline += f". The exact least error is left out: {least._caveat}."
    else:
        headline += f", or a mean error of {decimals(least.error)}."
    return CardsComparison(
        **common(deck, None, sum(row.seconds["search"] for row in results.values())),
        status="computed" if whole else "bounds",
        lower=best.lower,
        upper=best.upper,
        correct=best.correct,
        error=least.error,
        results=rows,
        _headline=headline if whole else "The figures marked ? were not reached.",
        _caveat="" if whole else "stopped early; the others are exact",
        _details=report.comparison_lines(rows),
    )
