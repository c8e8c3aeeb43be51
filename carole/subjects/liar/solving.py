"""The liar game: Paul asks, and Carole may lie a given number of times."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import Any

from carole.core import options
from carole.core.certificate import Certificate, load, verify
from carole.core.options import limited
from carole.core.result import Interrupted, Result
from carole.proofs.certify import certify
from carole.search.liar.graphs import MOST_QUESTIONS, graph_of, in_words
from carole.search.liar.positions import counts_of
from carole.search.liar.solver import LiarSolver, Problem
from carole.search.liar.threshold import ThresholdSolver
from carole.search.liar.turn import Turn, by_cuts, by_steps, first_turn, halve
from carole.subjects.trees.wording import describe_worst, result_of
from carole.support.clock import Clock
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.wording import plural, shown

MAX_LIES, MAX_QUESTIONS, MAX_DIGITS = 40, 3000, 900
PRINTED_QUESTIONS = 6  # a deeper tree is drawn only on request
Count = int | str
Start = tuple[Turn, list[Any]]  # the first turn, and the steps of its strategy


class Options(options.RunOptions, total=False):
    exhaustive: bool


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
        if isinstance(position, str) and re.search(r",0[0-9]", position):
            raise InputError(
                "--position: commas part the counts, so write 1000 or 1_000 for 1,000."
            )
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
    fixed: bool = False,
    exhaustive: bool = False,
    proof: bool = True,
    check: bool = True,
    time_limit: float | Fraction | str | None = None,
    memory: int | str | None = None,
    jobs: int | str | None = None,
) -> Result:
    """The fewest questions for n numbers or for a position; or the most numbers for `questions`.

    With `fixed`, all the questions are chosen before any reply.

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
    if fixed:
        if comparing or position is not None or exhaustive:
            raise InputError("--fixed cannot go with --position, --ask threshold or --exhaustive.")
        from carole.subjects.liar.fixed import (
            fixed_liar,  # the adaptive game needs none of the codes
        )

        size = problem.position[0] if problem.questions is None else None
        settings = options.RunOptions(proof=proof, check=check, time_limit=seconds, memory=cap)
        return fixed_liar(size, problem.questions, len(problem.position) - 1, settings)
    clock = Clock()
    with clock.running():
        # With no lie, the subsets that Paul asks about are comparisons anyway. But a certificate
        # speaks of any subsets, so comparisons have none.
        solver: LiarSolver | ThresholdSolver = (
            ThresholdSolver(problem, cap, clock)
            if comparing and len(problem.position) == 2
            else LiarSolver(problem, not exhaustive, cap, clock)
        )
        outcome = certify(None if comparing else stated.copy, solver, clock, seconds, proof, check)
    clock.deadline = clock.next_report = inf  # The strategy may yet be asked for.
    kind = '"Is it at most m?"' if comparing else '"Is it in this set?"'
    result = result_of(
        outcome,
        clock,
        problem=stated | ({"ask": ask} if comparing else {}),
        rules=describe_rules(problem, kind, exhaustive),
        _headline=describe_answer(problem, int(outcome.lower), int(outcome.upper or 0)),
    )
    result = illustrated(result, problem, solver, comparing, proof)
    if clock.interrupted:
        raise Interrupted(result)
    return result


def illustrated(
    result: Result,
    problem: Problem,
    solver: LiarSolver | ThresholdSolver,
    comparing: bool,
    proof: bool,
) -> Result:
    """With the strategy of its certificate; if none was asked for, one that is built on demand."""
    won = int((result.upper if problem.questions is None else result.lower) or 0)
    (sums, q), settled = problem.game(won), result.status != "bounds"
    if comparing and settled and q <= MOST_QUESTIONS:
        cut = solver.search.cut if isinstance(solver, ThresholdSolver) else halve
        turn = first_turn(counts_of(sums), q, by_cuts(cut))
        return with_strategy(result, lambda: (turn, []), q)
    if not comparing and (certificate := result.certificate):
        start = certified_start(certificate)
        return with_strategy(result, lambda: start, start[0].questions_left)
    if not comparing and settled and not proof and isinstance(solver, LiarSolver) and solver.plans:
        return with_strategy(result, lambda: start_of(problem, won, solver.strategy(won)), q)
    return result


def with_strategy(result: Result, start: Callable[[], Start], questions: int) -> Result:
    printed = questions <= PRINTED_QUESTIONS
    opening = start()[0].question if result.status == "proved" and not printed else None
    details = [f"First question: {in_words(opening)}"] if opening else []
    return replace(
        result, _graph=lambda: graph_of(*start()), _prints_tree=printed, _details=details
    )


def start_of(problem: Problem, value: int, steps: list[Any]) -> Start:
    """The game that Paul wins at a value, by the steps of a certificate."""
    sums, q = problem.game(value)
    return first_turn(counts_of(sums), q, by_steps(steps, 0 if steps else None)), steps


def certified_start(certificate: Certificate) -> Start:
    parts = json.loads(bytes(certificate))
    stated, claim = parts["problem"], parts["claim"]
    first = [stated.get("n", 1), *[0] * int(stated.get("lies", 0))]
    questions = int(stated["questions"]) if "questions" in stated else None
    problem = Problem(tuple(map(int, stated.get("position", first))), questions)
    return start_of(
        problem, int(claim["upper" if questions is None else "lower"]), parts["strategy"]
    )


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
    loaded = load(certificate)
    if verify(loaded).problem["game"] != "liar":
        raise InputError("paul needs a certificate of the liar game, without --fixed.")
    return certified_start(loaded)[0].after(*replies)
