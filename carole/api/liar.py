"""The liar game: Paul asks, and Carole may lie a given number of times."""

import json
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import inf
from typing import Any, TypedDict

from carole import options
from carole.api.describe import describe_worst, result_of
from carole.certificate import Certificate, load, verify
from carole.exact.errors import InputError
from carole.exact.words import plural, shown
from carole.files import PathLike
from carole.proofs.certify import certify
from carole.proofs.liar import LiarProver, ThresholdProver
from carole.result import Interrupted, Result
from carole.search.clock import Clock
from carole.search.liar.graphs import MOST_QUESTIONS, graph_of_steps, in_words, tree_of_numbers
from carole.search.liar.solver import Problem
from carole.search.liar.turn import Rule, Turn, by_cuts, by_steps, first_turn

MAX_LIES, MAX_QUESTIONS, MAX_DIGITS = 40, 3000, 900
PRINTED_QUESTIONS = 6  # a deeper tree is drawn only on request
Count = int | str


class Options(TypedDict, total=False):
    exhaustive: bool
    proof: bool
    check: bool
    time_limit: float | Fraction | str | None
    memory: int | str | None
    jobs: int | str | None


def limited(value: object, what: str, least: int, most: int) -> int:
    if (count := options.count(value, what, least)) > most:
        limit = f"{most:,}" if most < 10**9 else f"10^{len(str(most)) - 1}"
        raise InputError(f"{what} must be at most {limit}, which is the limit.")
    return count


def read_problem(
    n: Count | None,
    lies: Count | None,
    questions: Count | None,
    position: Sequence[Count] | str | None,
) -> tuple[Problem, dict[str, Any]]:
    """The problem for the search, and as a certificate states it."""
    if sum(given is not None for given in (n, questions, position)) != 1:
        raise InputError("Give one of N, --questions and --position.")
    if position is not None:
        if not isinstance(position, Sequence):
            raise InputError(f"--position: {shown(position)} is not a list of counts.")
        cells = position.strip("()[] ").split(",") if isinstance(position, str) else position
        k = limited(max(len(cells) - 1, 0), "The number of lies in --position", 0, MAX_LIES)
        if lies is not None and options.count(lies, "--lies") != k:
            raise InputError(f"--position has {plural(k + 1, 'count')}, so --lies can only be {k}.")
        counts = tuple(limited(x, "--position", 0, 10**MAX_DIGITS) for x in cells)
        if not any(counts):
            raise InputError("--position must hold at least one number.")
        return Problem(counts), {"game": "liar", "position": [*map(str, counts)]}
    if lies is None:
        raise InputError("Say how many lies are allowed, with --lies.")
    k = limited(lies, "--lies", 0, MAX_LIES)
    if n is None:
        q = limited(questions, "--questions", 0, MAX_QUESTIONS)
        return Problem((1, *[0] * k), q), {"game": "liar", "questions": str(q), "lies": str(k)}
    n = limited(n, "N", 1, 10**MAX_DIGITS)
    return Problem((n, *[0] * k)), {"game": "liar", "n": str(n), "lies": str(k)}


def liar(
    n: Count | None = None,
    *,
    lies: Count | None = None,
    questions: Count | None = None,
    position: Sequence[Count] | str | None = None,
    ask: str = "subset",
    exhaustive: bool = False,
    proof: bool = True,
    check: bool = True,
    time_limit: float | Fraction | str | None = None,
    memory: int | str | None = None,
    jobs: int | str | None = None,
) -> Result:
    """The fewest questions for n numbers or for a position; or the most numbers for `questions`.

    >>> liar(10**6, lies=1).value, liar(questions=12, lies=2).value, liar(position=(29, 8, 9)).value
    (25, 50, 12)
    """
    problem, stated = read_problem(n, lies, questions, position)
    seconds, cap = options.resources(time_limit, memory, jobs)
    comparing = options.choice(ask, "--ask", "subset", "threshold") == "threshold"
    if comparing and (position is not None or len(problem.position) > 2 or exhaustive):
        raise InputError(
            "--ask threshold is for at most one lie, with no --position or --exhaustive."
        )
    clock = Clock()
    with clock.running():
        # With no lie, the subsets that Paul asks about are comparisons anyway.
        prover: LiarProver | ThresholdProver = (
            ThresholdProver(problem, cap, clock)
            if comparing and len(problem.position) == 2
            else LiarProver(stated, problem, not exhaustive, cap, clock)
        )
        outcome = certify(prover, seconds, proof, check)
    clock.deadline = clock.next_report = inf  # The strategy may yet be asked for.
    kind = '"Is it at most m?"' if comparing else '"Is it in this set?"'
    result = result_of(
        outcome,
        clock,
        problem=stated | ({"ask": ask} if comparing else {}),
        rules=describe_rules(problem, kind, exhaustive),
        _headline=describe_answer(problem, *prover.bounds()),
    )
    result = with_strategy(result, problem, prover)
    if clock.interrupted:
        raise Interrupted(result)
    return result


def with_strategy(result: Result, problem: Problem, prover: LiarProver | ThresholdProver) -> Result:
    lower, upper = prover.bounds()
    if problem.questions is None:
        counts, q = problem.position, upper
    else:
        counts, q = (lower, *problem.position[1:]), problem.questions
    if isinstance(prover, ThresholdProver):
        if lower != upper:
            return result
        start = first_turn(counts, q, by_cuts(prover.search.cut))
        graph = (lambda: tree_of_numbers(start)) if q <= MOST_QUESTIONS else None
        return replace(result, _graph=graph, _prints_tree=q <= PRINTED_QUESTIONS)
    if not prover.plans:
        return result
    steps = cache(lambda: prover.strategy(prover.won))

    def turn() -> Turn:
        return first_turn(counts, q, from_the_top(steps()))

    printed = q <= PRINTED_QUESTIONS
    opening = turn().question if result.status == "proved" and not printed else None
    return replace(
        result,
        _graph=lambda: tree_of_numbers(turn()) if q <= MOST_QUESTIONS else graph_of_steps(steps()),
        _prints_tree=printed,
        _details=[f"First question: {in_words(opening)}"] if opening else [],
    )


def from_the_top(steps: list[Any]) -> Rule:
    return by_steps(steps, 0 if steps else None)


def describe_rules(problem: Problem, kind: str, exhaustive: bool) -> str:
    k, (n, *others) = len(problem.position) - 1, problem.position
    numbers = f"one of 1..{n}" if problem.questions is None else "a number"
    if any(others):
        numbers = f"a number of the position {problem.position}, which counts them by lies told"
    return (
        f"Carole thinks of {numbers}, and may tell {plural(k, 'lie')} in all. Paul asks {kind} "
        "until one number is left."
    ) + " The proof may use only monotonicity and the volume bound." * exhaustive


def describe_answer(problem: Problem, lower: int, upper: int) -> str:
    if problem.questions is not None:
        asked = plural(problem.questions, "question")
        if lower == upper:
            most = plural(lower, "number")
            return f"With {asked} Paul finds one of {most}, but not one of {lower + 1}."
        return f"The most numbers for {asked} is at least {lower} and at most {upper}."
    if lower != upper:
        return f"It takes at least {lower} and at most {upper} questions."
    return describe_worst(lower)


def paul(certificate: PathLike | Certificate, replies: Sequence[bool] = ()) -> Turn:
    """Play the strategy of a liar certificate: the turn after the replies so far.

    >>> turn = paul(liar(10**30, lies=1).certificate, [True, False])
    >>> turn.questions_left, turn.position == (10**30 // 4, 10**30 // 2)
    (105, True)
    """
    loaded = certificate if isinstance(certificate, Certificate) else load(certificate)
    claim = verify(loaded)
    if (problem := claim.problem)["game"] != "liar":
        raise InputError("paul needs a certificate of the liar game.")
    most = "questions" in problem
    first = [claim.lower if most else problem.get("n"), *[0] * int(problem.get("lies", 0))]
    counts = tuple(map(int, problem.get("position", first)))
    q = int(problem["questions"] if most else claim.upper)
    return first_turn(counts, q, from_the_top(json.loads(bytes(loaded))["strategy"])).after(
        *replies
    )
