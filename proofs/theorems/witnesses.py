"""Tying a counterexample to its certificate.

An entry's witness is given the counterexample just as it will be shown, and nothing else.
It poses the problem from those parameters, and reads the finding from the checked claim.
`confirmed` then requires that finding to be the one that will be shown.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from carole.proofs.certify import InternalError
from carole.proofs.theorems.searches import Searches, Solved

Counterexample = dict[str, Any]  # a value for each parameter


class Finding(NamedTuple):
    """What a check must have found, given the claim that the checker accepted."""

    solved: Solved
    found: Any
    shows: str | None = None  # what the certificate shows, if that is only a part of `found`


Witness = Callable[[Searches, Counterexample], Finding]


def optimum(solve: Callable[..., Solved]) -> Witness:
    """For an entry that finds an optimum. `solve` gets the searches and the parameters."""

    def witness(searches: Searches, counterexample: Counterexample) -> Finding:
        solved = solve(searches, **counterexample)
        return Finding(solved, solved.value)

    return witness


def verdict(wins: bool) -> str:
    """The outcome of a liar game, as a case shows it."""
    return "Paul wins" if wins else "Paul loses"


def winner(searches: Searches, counterexample: Counterexample) -> Finding:
    """For an entry that finds who wins the liar game, from a position or from n numbers."""
    if "position" in counterexample:
        position = counterexample["position"]
    else:
        position = (counterexample["n"], *[0] * counterexample["lies"])
    solved = searches.fewest_questions(position)
    return Finding(solved, verdict(solved.value <= counterexample["questions"]))


def confirmed(
    witness: Witness, searches: Searches, counterexample: Counterexample, found: object
) -> Finding:
    """The witness's finding. Raises InternalError unless it is what the check found."""
    finding = witness(searches, counterexample)
    if finding.found != found:
        raise InternalError(
            f'at {counterexample} the check finds "{found}", '
            f'but its certificate gives "{finding.found}". {finding.solved.claim}'
        )
    return finding
