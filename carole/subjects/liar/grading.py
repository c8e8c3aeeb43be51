"""Grading a strategy for the liar game, Spencer's or a user's, against the optimum."""

import inspect
import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from carole.core.certificate import Certificate
from carole.core.options import RunOptions
from carole.core.result import Interrupted, Result
from carole.core.run import Job, Outcome, Resources, run
from carole.drawing.liar import MOST_TREE_QUESTIONS, tree_of_numbers
from carole.exact.spencer_play import spencer_strategy
from carole.proofs.checker.liar import MAX_QUESTIONS
from carole.search.liar.grader import MOST_GAMES, Defeat, Grader, Strategy, Witness
from carole.search.liar.positions import counts_of
from carole.search.liar.solver import Target
from carole.search.liar.turn import Choice, Rule, Turn, first_turn, joined, lowest
from carole.subjects.liar.solving import (
    PRINTED_QUESTIONS,
    SUBSETS,
    describe_rules,
    pose_subsets,
    problem_from,
)
from carole.subjects.liar.verdict import pose_verdict
from carole.support.clock import read_time
from carole.support.errors import InputError
from carole.support.numbers import Exact
from carole.support.wording import plural, shown

STRATEGIES: dict[str, Strategy] = {"spencer": spencer_strategy}
MOST_STEPS = 100_000  # of a strategy that is written out for the checker


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Graded(Result):
    """`defeat` has replies that beat the strategy in the last game that it lost, if any."""

    defeat: tuple[bool, ...] | None

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | self._json("defeat")

    def _shortfall(self, best: Result) -> tuple[Exact, Exact] | None:
        shortfall = super()._shortfall(best)
        if shortfall is None or "questions" not in self.problem:
            return shortfall
        return -shortfall[1], -shortfall[0]  # Of numbers, more are better.


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class GradedVerdict(Graded):
    """Whether the strategy wins with the questions allowed. None if the play was stopped."""

    wins: bool | None

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | self._json("wins")

    def _grade(self, best: Result) -> str:
        return "So this strategy misses a win." if (self.value, best.value) == (0, 1) else ""


def pose_graded(
    stated: dict[str, Any],
    allowed: int | None,
    given: object,
    exhaustive: bool,
    options: RunOptions,
) -> Job[Result]:
    """What a strategy reaches, and beside it as much of the optimum as the time left allows."""
    name, strategy = read_strategy(given)
    target = problem_from(stated)

    def start(resources: Resources) -> Grader:
        grader = Grader(target, allowed, strategy, name, resources.memory, resources.clock)
        grader.calls_user = not isinstance(given, str)
        return grader

    def report(grader: Grader, outcome: Outcome) -> Result:
        result = graded_result(stated, grader, outcome)
        if outcome.interrupted:
            return result
        rest = replace(options, time_limit=max(options.time_limit - outcome.seconds["search"], 0))
        optimum = (
            pose_subsets(stated, exhaustive, rest)
            if allowed is None
            else pose_verdict(stated, allowed, exhaustive, rest)
        )
        began = read_time()
        try:
            best = run(optimum)
        except Interrupted as interruption:
            best = interruption.result
            outcome.interrupted = True
        result = replace(result, optimum=best, certificate=best.certificate)
        if allowed is not None or outcome.interrupted or result.value is None:
            return result
        if best.certificate is None:
            return result
        left = max(rest.time_limit - (read_time() - began), 0)
        return certified(result, stated, grader, best.certificate, replace(rest, time_limit=left))

    return Job(start, report, options)


def certified(
    result: Graded, stated: dict[str, Any], grader: Grader, best: Certificate, options: RunOptions
) -> Graded:
    """The result with its strategy checked. The optimum's adversary gives the other bound."""
    _, questions = grader.target.game(int(result.lower))
    if len(grader.safe) > MOST_STEPS or questions > MAX_QUESTIONS:
        return replace(result, _why="exact; the strategy is too large to write out for the checker")

    def start(resources: Resources) -> Witness:
        return Witness(grader, json.loads(bytes(best)), resources.clock)

    def report(witness: Witness, outcome: Outcome) -> Graded:
        why = None
        if outcome.status == "proved":
            why = "the checker accepted the strategy's moves, and that nothing does better"
        elif outcome.checked is not None:
            why = "exact; the checker accepted its win, but not that it loses each harder game"
        seconds = Counter(result.seconds)
        seconds.update(outcome.seconds)
        return replace(
            result,
            status=outcome.status,
            checked=outcome.attributes()["checked"],
            seconds=dict(seconds),
            strategy_certificate=outcome.certificate,
            _why=why,
        )

    return run(Job(start, report, options, stated.copy, announces=False))


def read_strategy(given: object) -> tuple[str, Strategy]:
    """The name and the function of a built-in strategy, or of a user's."""
    if isinstance(given, str) and given in STRATEGIES:
        return given, STRATEGIES[given]
    wanted = "a function of the position and the questions left"
    if not callable(given):
        names = ", ".join(STRATEGIES)
        raise InputError(f"--strategy: {shown(given)} is not {names}, or in Python {wanted}.")
    name = getattr(given, "__name__", type(given).__name__)
    try:
        with suppress(ValueError):  # Some compiled functions have no signature.
            inspect.signature(given).bind("position", "questions")
    except TypeError as reason:
        raise InputError(f"The strategy {name} must be {wanted}: {reason}.") from None
    return name, given


def graded_result(stated: dict[str, Any], grader: Grader, outcome: Outcome) -> Graded:
    """How the strategy fared, as yet with no optimum."""
    allowed = grader.allowed
    asked = stated if allowed is None else stated | {"questions": str(allowed)}
    undecided = outcome.status == "bounds"
    gave_out = undecided and not outcome.stopped
    result = Graded(
        **outcome.attributes(),
        problem=asked | {"strategy": grader.name},
        rules=describe_rules(grader.target, SUBSETS),
        defeat=grader.defeat and grader.defeat.replies,
        _headline=f"The strategy {grader.name} {describe_reach(grader)}.",
        _why=f"it lost the {MOST_GAMES} best games, and no more are tried" if gave_out else None,
        _details=[describe_defeat(grader.defeat, grader.target)] if grader.defeat else [],
    )
    if grader.won is not None:
        sums, questions = grader.target.game(grader.won)
        if questions <= MOST_TREE_QUESTIONS:
            turn = first_turn(counts_of(sums), questions, by_strategy(grader, questions))
            printed = questions <= PRINTED_QUESTIONS
            result = replace(result, _graph=lambda: tree_of_numbers(turn), _prints_tree=printed)
    if allowed is None:
        return result
    return result._as(GradedVerdict, wins=None if undecided else grader.won is not None)


def by_strategy(grader: Grader, questions: int) -> Rule:
    """Follow a strategy that is known to win, but skip a question that has only one reply."""

    def rule(turn: Turn) -> Choice:
        position = turn.position
        move = grader.move(position, questions)
        if move is None:
            raise InputError(f"The strategy {grader.name} plays {position} differently each time.")
        later = by_strategy(grader, questions - 1)
        if not any(position[:-1]) and move[-1] in (0, position[-1]):
            return later(turn)
        return Choice(joined(map(lowest, turn.candidates, move)), lambda reply: later)

    return rule


def describe_reach(grader: Grader) -> str:
    """What the strategy does, as the end of a sentence."""
    lower, upper = grader.bounds()
    if grader.allowed is not None:
        verb = {(1, 1): "wins", (0, 0): "loses", (0, 1): "may win or lose"}[lower, upper or 0]
        return f"{verb} with {plural(grader.allowed, 'question')}"
    if grader.target.questions is None:
        return f"takes {'' if lower == upper else 'at least '}{plural(lower, 'question')}"
    found = plural(lower, "number") if lower == upper else f"between {lower} and {upper} numbers"
    return f"finds one of {found} with {plural(grader.target.questions, 'question')}"


def describe_defeat(defeat: Defeat, target: Target) -> str:
    """How Carole beats the strategy, as a sentence."""
    replies = ", ".join("yes" if reply else "no" for reply in defeat.replies)
    when = f"after the replies {replies}" if replies else "at the start"
    left = defeat.questions_left
    fate = "it has no move" if defeat.gave_up else f"the weight is over 2^{left}"
    game = plural(defeat.value, "question" if target.questions is None else "number")
    return (
        f"With {game} it loses: {when}, the position is "
        f"{defeat.position} with {plural(left, 'question')} left, and {fate}."
    )
