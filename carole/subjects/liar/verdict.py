"""Who wins the liar game from a start, with so many questions allowed.

Paul wins just if the fewest questions are at most those allowed. So the certificate is the usual
one for that start, with bounds that need not meet. The result's value is 1 if he wins, and else 0.
"""

from dataclasses import dataclass, replace
from typing import Any

from carole.core.options import RunOptions
from carole.core.result import Result
from carole.core.run import Job, Outcome, Resources
from carole.search.liar.solver import VerdictSolver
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


def pose_verdict(
    stated: dict[str, Any], allowed: int, exhaustive: bool, options: RunOptions
) -> Job[Verdict]:
    """Whether Paul wins with `allowed` questions. `stated` asks for the fewest."""
    target = problem_from(stated)
    fewest = pose_subsets(stated, exhaustive, options)

    def start(resources: Resources) -> VerdictSolver:
        return VerdictSolver(target, allowed, not exhaustive, resources.memory, resources.clock)

    def report(solver: VerdictSolver | None, outcome: Outcome) -> Verdict:
        proved = outcome.status == "proved"
        known = outcome.checked if outcome.checked and proved else outcome
        lower = int(known.lower)
        upper = int(known.upper or 0)
        wins = None if outcome.status == "bounds" else upper <= allowed
        # The fewest questions may still be open, although the verdict is not.
        status = outcome.status if lower == upper else "bounds"
        result = fewest.report(solver, replace(outcome, status=status))
        if not wins:  # Any strategy that it has is for more questions than are allowed.
            result = replace(result, _graph=None, _details=[])
        ends = {"lower": int(wins is True), "upper": int(wins is not False)}
        evidence = "Paul's strategy" if wins else "the proof that no strategy wins"
        return result._as(
            Verdict,
            problem=stated | {"questions": str(allowed)},
            status=outcome.status,
            **ends,
            checked=ends if proved else None,
            wins=wins,
            fewest={"lower": lower, "upper": upper},
            _headline=describe_verdict(wins, allowed),
            _why=f"the checker accepted {evidence}" if proved else None,
            _details=[describe_answer(target, lower, upper), *result._details],
        )

    return Job(start, report, options, problem=fewest.problem, at_most=allowed)


def describe_verdict(wins: bool | None, allowed: int) -> str:
    """Who wins, as a sentence."""
    asked = plural(allowed, "question")
    if wins is None:
        return f"Who wins with {asked} is still open."
    return f"With {asked}, {'Paul' if wins else 'Carole'} wins."
