"""The card guessing game: two guesses at each card, with a hint between them."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from carole.core import options
from carole.core.result import Interrupted
from carole.exact.cards.deck import Deck, Turns, turns_of
from carole.exact.cards.own import Function, own_planner, own_player
from carole.exact.cards.simulation import Simulation, Simulator, named_player
from carole.exact.cards.states import Variances, play_all
from carole.exact.cards.strategies import (
    LEAST_ERROR,
    MAX_CARDS,
    MAX_SUITS,
    MOST_CORRECT,
    STRATEGIES,
    Limit,
    most_ranks,
    vectors_fit,
)
from carole.subjects.cards import results as report
from carole.subjects.cards.advice import Cards, advice, read_counts
from carole.subjects.cards.results import (
    CardsComparison,
    CardsResult,
    Gap,
    common,
    decimals,
    exactly,
)
from carole.support.clock import Clock, Stop, log
from carole.support.errors import InputError
from carole.support.wording import plural, shown

OWN = "own"
FEW_VECTORS = 4096  # up to which variances cost too little to be asked for
OWN_TURNS_AT_ONCE = 2**12


@dataclass
class Findings:
    """What is known of a strategy so far."""

    turns: Turns | None = None
    variance: Variances | None = None
    simulation: Simulation | None = None
    seconds: float = 0.0


def cards(
    strategy: str | int | Function | None = None,
    *,
    ranks: int | str = 13,
    suits: int | str = 4,
    turns: bool = False,
    variance: bool = False,
    simulate: int | str | None = None,
    seed: int | str = 0,
    remaining: Cards | None = None,
    seen: Cards | None = None,
    proof: bool = True,
    check: bool = True,
    time_limit: float | Fraction | str | None = None,
    memory: int | str | None = None,
    jobs: int | str | None = None,
) -> CardsResult:
    """A strategy's exact expectations; without one, a comparison; or advice for the next turn.

    >>> result = cards("3b", ranks=4, suits=2)
    >>> result.correct, result.error
    (Fraction(2969, 420), Fraction(419, 3360))
    >>> cards("most-correct", remaining=[2, 2, 5, 8, 8, 13, 13]).advice
    Advice(first=8, lower=2, higher=13)
    """
    deck = read_deck(ranks, suits)
    seconds, _ = options.resources(time_limit, memory, jobs)
    games = 0 if simulate is None else options.count(simulate, "--simulate", least=2)
    seed = options.count(seed, "--seed")
    own = strategy if callable(strategy) else None
    names = read_names(strategy)
    if remaining is not None or seen is not None:
        if turns or variance or games:
            raise InputError("Advice is for one turn: no --turns, --variance or --simulate.")
        return advice(
            deck, read_counts(deck, remaining, seen), None if strategy is None else names[0]
        )
    require_fit(deck, names, variance, games)

    found, clock, stopped = {name: Findings() for name in names}, Clock(), True
    with clock.running(), suppress(Stop):
        clock.allow(seconds)
        for name in names:
            if own or STRATEGIES[name].fits(deck):
                evaluate(found[name], name, own, deck, variance, clock)
        for name in names if games else ():
            play_games(found[name], name, own, deck, games, seed, clock)
        stopped = False
    results = {name: result_of(name, deck, found[name]) for name in names}
    if stopped and (games or variance):
        log.warning("Stopped early: simulated games or variances may be missing.")
    result = compared(deck, results) if strategy is None else results[names[0]]
    lines = report.simulation_lines(results) + (report.turn_lines(results) if turns else [])
    result = replace(result, _details=result._details + lines)
    if clock.interrupted:
        raise Interrupted(result)
    return result


def read_deck(ranks: object, suits: object) -> Deck:
    deck = Deck(options.count(ranks, "--ranks", least=1), options.count(suits, "--suits", least=1))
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
    return [options.choice(name, "--strategy", *STRATEGIES)]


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
