"""Who wins the liar game from a start, with so many questions allowed.

Paul wins just if the fewest questions are at most those allowed. So the certificate is the usual
one for that start, with bounds that need not meet. The result's value is 1 if he wins, and else 0.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from carole.core.options import RunOptions
from carole.core.result import Result
from carole.core.run import Job, Outcome, Resources
from carole.search.liar.solver import VerdictSolver
from carole.search.solver import Solver
from carole.subjects.liar.solving import describe_answer, pose_subsets, problem_from
from carole.support.numbers import Exact
from carole.support.wording import plural


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Verdict(Result):
    """`wins` is None if the search stopped before it knew."""

    wins: bool | None
    fewest: dict[str, Exact]  # the `lower` and `upper` bounds on the fewest questions

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | self._json("wins", "fewest")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SurvivalVerdict(Result):
    """The same where Paul must keep a number alive, so that more questions are harder."""

    wins: bool | None
    most: dict[str, Exact]  # the `lower` and `upper` bounds on the most questions

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | self._json("wins", "most")


def pose_verdict(
    stated: dict[str, Any], allowed: int, exhaustive: bool, options: RunOptions
) -> Job[Result]:
    """Whether Paul wins with `allowed` questions. `stated` asks for the fewest."""
    target = problem_from(stated)

    def start(resources: Resources) -> VerdictSolver:
        return VerdictSolver(target, allowed, not exhaustive, resources.memory, resources.clock)

    fewest = replace(pose_subsets(stated, exhaustive, options), start=start)
    return as_verdict(fewest, allowed, partial(describe_answer, target))


def as_verdict(
    best: Job[Result],
    allowed: int,
    describe: Callable[[int, int], str],
    more_is_harder: bool = False,
) -> Job[Result]:
    """A job for the best number of questions, made to say who wins. `describe` words its bounds."""
    at_most = allowed - 1 if more_is_harder else allowed

    def report(solver: Solver | None, outcome: Outcome) -> Result:
        proved = outcome.status == "proved"
        known = outcome.checked if outcome.checked and proved else outcome
        lower = int(known.lower)
        upper = int(known.upper or 0)
        wins = None if outcome.status == "bounds" else (upper <= at_most) != more_is_harder
        # The best number of questions may still be open, although the verdict is not.
        status = outcome.status if lower == upper else "bounds"
        result = best.report(solver, replace(outcome, status=status))
        if not wins:  # Any strategy that it has is for another game than the one asked about.
            result = replace(result, _graph=None, _details=[])
        ends = {"lower": int(wins is True), "upper": int(wins is not False)}
        evidence = "Paul's strategy" if wins else "the proof that no strategy wins"
        kind, key = (SurvivalVerdict, "most") if more_is_harder else (Verdict, "fewest")
        return result._as(
            kind,
            problem=result.problem | {"questions": str(allowed)},
            status=outcome.status,
            **ends,
            checked=ends if proved else None,
            wins=wins,
            _figures={"wins": "yes" if wins else "no"} if proved else {},
            **{key: {"lower": lower, "upper": upper}},
            _headline=describe_verdict(wins, allowed),
            _why=f"the checker accepted {evidence}" if proved else None,
            _details=[describe(lower, upper), *result._details],
        )

    return replace(best, report=report, at_most=at_most)


def describe_verdict(wins: bool | None, allowed: int) -> str:
    """Who wins, as a sentence."""
    asked = plural(allowed, "question")
    if wins is None:
        return f"Who wins with {asked} is still open."
    return f"With {asked}, {'Paul' if wins else 'Carole'} wins."
