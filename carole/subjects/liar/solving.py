"""Posing the adaptive liar game to its solvers, its answers in words, and Spencer's test.

`stated` is a problem as a certificate states it, and `target` is the same in the solver's form. The
docstring of `carole.search.liar` explains positions, sums and the other terms.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from carole.core.certificate import Certificate
from carole.core.options import RunOptions
from carole.core.result import Result
from carole.core.run import Job, Outcome, Resources
from carole.core.subject import Saved
from carole.drawing.liar import MOST_TREE_QUESTIONS, graph_of, in_words
from carole.exact import liar as arithmetic
from carole.search.liar.positions import counts_of
from carole.search.liar.solver import LiarSolver, Target
from carole.search.liar.threshold import ThresholdSolver
from carole.search.liar.turn import Turn, by_cuts, by_steps, first_turn, halve
from carole.subjects.trees.wording import describe_worst
from carole.support.wording import plural

PRINTED_QUESTIONS = 6  # a deeper tree is drawn only on request
SUBSETS = '"Is it in this set?"'
COMPARISONS = '"Is it at most m?"'
AGREEMENT = {  # of the game with Spencer's test
    True: "The game agrees.",
    False: "That is wrong: the test holds only for enough questions.",
    None: "The search stopped before it could tell if the game agrees.",
}


class Start(NamedTuple):
    """The first turn of a game that Paul wins, and the steps of his strategy."""

    turn: Turn
    steps: list[Any]


def problem_from(stated: dict[str, Any]) -> Target:
    """The solver's form of a problem, from the form in which a certificate states it."""
    if "position" in stated:
        return Target(tuple(map(int, stated["position"])))
    # With "questions" there is no n, and only the length of the position counts.
    position = (int(stated.get("n", 1)), *[0] * int(stated["lies"]))
    return Target(position, int(stated["questions"]) if "questions" in stated else None)


def pose_subsets(stated: dict[str, Any], exhaustive: bool, options: RunOptions) -> Job[Result]:
    """The usual game, in which Paul may ask about any set of numbers."""
    target = problem_from(stated)
    rules = describe_rules(target, SUBSETS)
    if exhaustive:
        rules += " The proof may use only monotonicity and the volume bound."

    def start(resources: Resources) -> LiarSolver:
        return LiarSolver(target, not exhaustive, resources.memory, resources.clock)

    def report(solver: LiarSolver, outcome: Outcome) -> Result:
        result = bare_result(stated, rules, outcome)
        if result.certificate is not None:
            certified = certified_start(result.certificate)
            return with_strategy(result, lambda: certified, certified.turn.questions_left)
        if options.proof or result.value is None or result.value not in solver.plans:
            return result
        # No proof was asked for, so the strategy is built only if it is wanted.
        value = int(result.value)
        _, questions = target.game(value)
        return with_strategy(
            result, lambda: start_of(target, value, solver.strategy(value)), questions
        )

    return Job(start, report, options, problem=stated.copy)


def pose_comparisons(stated: dict[str, Any], options: RunOptions) -> Job[Result]:
    """Only the questions "Is it at most m?". A certificate cannot say that, so there is none."""
    target = problem_from(stated)

    def start(resources: Resources) -> LiarSolver | ThresholdSolver:
        if stated["lies"] == "0":  # With no lie, comparisons do as well as any sets.
            return LiarSolver(target, True, resources.memory, resources.clock)
        return ThresholdSolver(target, resources.memory, resources.clock)

    def report(solver: LiarSolver | ThresholdSolver, outcome: Outcome) -> Result:
        rules = describe_rules(target, COMPARISONS)
        result = bare_result(stated | {"ask": "threshold"}, rules, outcome)
        if result.value is None:
            return result
        sums, questions = target.game(int(result.value))
        if questions > MOST_TREE_QUESTIONS:
            return result
        cut = solver.search.cut if isinstance(solver, ThresholdSolver) else halve
        turn = first_turn(counts_of(sums), questions, by_cuts(cut))
        return with_strategy(result, lambda: Start(turn, []), questions)

    return Job(start, report, options)


def bare_result(stated: dict[str, Any], rules: str, outcome: Outcome) -> Result:
    """The result of a search, as yet with no strategy."""
    headline = describe_answer(problem_from(stated), int(outcome.lower), int(outcome.upper or 0))
    return Result(**outcome.attributes(), problem=stated, rules=rules, _headline=headline)


def with_strategy(result: Result, start: Callable[[], Start], questions: int) -> Result:
    """Add Paul's strategy. A short one is printed whole, and a long one by its first question."""
    printed = questions <= PRINTED_QUESTIONS
    opening = start().turn.question if result.status == "proved" and not printed else None
    details = [f"First question: {in_words(opening)}"] if opening else []
    return replace(
        result, _graph=lambda: graph_of(*start()), _prints_tree=printed, _details=details
    )


def start_of(target: Target, value: int, steps: list[Any]) -> Start:
    """The game that Paul wins at a value, by the steps of a certificate."""
    sums, questions = target.game(value)
    rule = by_steps(steps, 0 if steps else None)
    return Start(first_turn(counts_of(sums), questions, rule), steps)


def certified_start(certificate: Certificate) -> Start:
    """The game that a certificate's strategy wins."""
    parts = json.loads(bytes(certificate))
    target = problem_from(parts["problem"])
    # A strategy bounds the fewest questions from above, but the most numbers from below.
    won = parts["claim"]["upper" if target.questions is None else "lower"]
    return start_of(target, int(won), parts["strategy"])


def describe(saved: Saved) -> Result:
    """The result that a saved certificate is the evidence for."""
    target = problem_from(saved.problem)
    return saved.result(
        describe_answer(target, *map(int, saved.bounds)),
        describe_rules(target, SUBSETS),
        _graph=lambda: graph_of(*certified_start(saved.certificate)),
    )


def describe_rules(target: Target, question: str) -> str:
    """The rules in words. `question` is the form of Paul's questions."""
    n, *lied_about = target.position
    numbers = f"one of 1..{n}" if target.questions is None else "a number"
    if any(lied_about):
        numbers = f"a number of the position {target.position}, which counts them by lies told"
    lies = plural(len(lied_about), "lie")
    return (
        f"Carole thinks of {numbers}, and may tell {lies} in all. "
        f"Paul asks {question} until one number is left."
    )


def describe_answer(target: Target, lower: int, upper: int) -> str:
    """The answer, or its bounds, as a sentence."""
    if target.questions is not None:
        asked = plural(target.questions, "question")
        if lower == upper:
            most = plural(lower, "number")
            return f"With {asked} Paul finds one of {most}, but not one of {lower + 1}."
        return f"The most numbers for {asked} is at least {lower} and at most {upper}."
    if lower != upper:
        return f"It takes at least {lower} and at most {upper} questions."
    return describe_worst(lower)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SpencerResult(Result):
    """The game's result, and the test. With n, the verdicts are wins; without, the largest n."""

    A: list[int]
    V: list[int]
    formula: bool | int
    game: bool | int | None  # None if the search stopped before it knew
    agree: bool | None

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | self._json("A", "V", "formula", "game", "agree")


def beside_spencer(truth: Result, n: int | None, q: int, k: int) -> SpencerResult:
    """Spencer's test for q questions and k lies, beside the game's true answer."""
    lower, upper = int(truth.lower), int(truth.upper or 0)
    formula: bool | int
    game: bool | int | None = None
    if n is None:
        tested = formula = arithmetic.largest_passing(q, k)
        if lower == upper:
            game = lower
        claim = f"allows at most {plural(formula, 'number')}"
        differs = not lower <= formula <= upper
    else:
        tested = n
        formula = arithmetic.passes(n, q, k)
        if upper <= q or lower > q:
            game = upper <= q
        claim = f"says that Paul {'wins' if formula else 'loses'}"
        differs = game not in (None, formula)
    agree = None if game is None and not differs else not differs
    moduli = [arithmetic.modulus(q, k, s) for s in range(1, k + 1)]
    bounds = arithmetic.bounds(tested, q, k)
    sign = "<=" if bounds[-1] <= 2 ** (q - k) else ">"
    details = [
        f"For n = {tested}, q = {q}, k = {k}:",
        *(f"  A_{q - s} = {modulus}" for s, modulus in enumerate(moduli, 1)),
        *(f"  V_{i} = {bound}" for i, bound in enumerate(bounds)),
    ]
    details[-1] += f" {sign} 2^{q - k} = {2 ** (q - k)}"
    setting = f"With {plural(q, 'question')} and {plural(k, 'lie')}"
    stated = {"game": "spencer", **({} if n is None else {"n": str(n)})}
    written = {True: "yes", False: "no"}[game] if isinstance(game, bool) else str(game)
    return truth._as(
        SpencerResult,
        _figures={"game": written} if truth.status == "proved" else {},
        problem=stated | {"questions": str(q), "lies": str(k)},
        _headline=f"{setting}, Spencer's test {claim}. {AGREEMENT[agree]} {truth._headline}",
        _details=details,
        _prints_tree=False,
        A=moduli,
        V=bounds,
        formula=formula,
        game=game,
        agree=agree,
    )
