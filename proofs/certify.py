"""Making a solver's evidence into a certificate, and deciding the status of an answer.

A search never states its own problem. Its evidence is put beside the problem that the user asked,
so a search that solved another problem has written a certificate that the checker rejects.
"""

from typing import Any

from carole.proofs import checker
from carole.proofs.watching import check_on
from carole.search.solver import Evidence, compact
from carole.support.budget import tick
from carole.support.clock import Clock
from carole.support.numbers import Exact

Problem = dict[str, Any]  # as a certificate states it
CELLS_PER_TICK = 2**19


class InternalError(checker.Rejected):
    """The search and the checker disagree. That is a fault in carole, and never a result."""

    def __str__(self) -> str:
        return f"Internal error, which is a bug in carole: {self.args[0]}"


def envelope(problem: Problem, evidence: Evidence) -> bytes:
    """The certificate which says that the evidence settles the problem."""
    claim = {"lower": str(evidence.lower), "upper": str(evidence.upper)}
    head = {b"format": 1, b"claim": claim, b"problem": problem, b"strategy": evidence.strategy}
    lines = (b'"%s":%s,\n' % (key, in_pieces(value)) for key, value in head.items())
    return b"".join([b"{", *lines, b'"adversary":', evidence.adversary, b"}\n"])


def in_pieces(value: Any) -> bytes:
    """The same JSON as `compact` gives, with looks at the clock between a large table's rows."""
    if type(value) is not dict or value.get("game") != "table":
        return compact(value)
    rows = value["rows"]
    stride = max(1, CELLS_PER_TICK // len(rows[0]))
    pieces = [compact(rows[:stride])[1:-1]]
    for start in range(stride, len(rows), stride):
        tick()
        pieces.append(compact(rows[start : start + stride])[1:-1])
    written = {key: compact(item) for key, item in value.items() if key != "rows"}
    written["rows"] = b"[%s]" % b",".join(pieces)
    return b"{%s}" % b",".join(b"%s:%s" % (compact(key), written[key]) for key in value)


def judge(
    problem: Problem | None,
    lower: Exact,
    upper: Exact | None,
    claim: checker.Claim | None,
    at_most: Exact | None = None,
) -> str:
    """The status of the bounds that will be shown. Nothing else may say `proved`.

    `problem` is what the user asked, and `claim` what the checker accepted in this run, if any.
    The status is `bounds` if the two differ, `proved` if they meet and so do the claim's, and
    otherwise `computed`. Bounds may be tighter than the claim's, but never looser.

    With `at_most`, the question is only whether the value is at most that. Bounds then need not
    meet, but only lie on one side of it.
    """
    if upper is not None and lower > upper:
        raise InternalError(f"the search reports the impossible bounds {lower} and {upper}.")
    if claim is not None:
        if claim.problem != problem:
            raise InternalError(f"the checked claim is about another problem. {claim}")
        if upper is None or lower < claim.lower or upper > claim.upper:
            reported = f"the search reports the bounds {lower} and {upper}"
            raise InternalError(f"{reported}, but the checker accepted this. {claim}")
    if not settles(lower, upper, at_most):
        return "bounds"
    if claim is not None and settles(claim.lower, claim.upper, at_most):
        return "proved"
    return "computed"


def settles(lower: Exact, upper: Exact | None, at_most: Exact | None = None) -> bool:
    """Whether bounds give the value or, with `at_most`, say whether it is at most that."""
    if at_most is None:
        return lower == upper
    return lower > at_most or (upper is not None and upper <= at_most)


def accepted(certificate: bytes, clock: Clock, jobs: int = 1) -> checker.Claim:
    """Run the checker on a certificate that carole has just written, and return its claim."""
    try:
        return check_on(clock, certificate, jobs)
    except checker.Rejected as reason:
        raise InternalError(f"the checker rejected the search's own proof: {reason}") from None
