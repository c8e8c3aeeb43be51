"""Running a search, having the checker read its reasons, and deciding the status.

A search never states its own problem. Its evidence is put beside the problem that the user asked,
so a search that solved another problem has written a certificate that the checker rejects.
"""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from carole.proofs import checker
from carole.proofs.checker.reading import has_more_nodes
from carole.search.solver import Evidence, Solver, compact
from carole.support.clock import Clock, Stop, log
from carole.support.numbers import Exact

SEARCH_SHARE = 0.9  # of a time limit
GRACE = 0.4  # seconds to gather and check what has been reached, however late it is

Problem = dict[str, Any]  # as a certificate states it


class InternalError(checker.Rejected):
    """The search and the checker disagree. That is a fault in carole, and never a result."""

    def __str__(self) -> str:
        return f"Internal error, which is a bug in carole: {self.args[0]}"


@dataclass
class Outcome:
    """The bounds that will be shown, and what the checker accepted of them."""

    lower: Exact
    upper: Exact | None  # None if no strategy within a limit on depth has been found
    status: str
    certificate: bytes | None = None
    strategy: Any = None  # the one in the certificate
    checked: checker.Claim | None = None

    def require_certified(self, strategy: object) -> None:
        """The strategy that is shown beside a certificate must be the one that it holds."""
        if self.certificate is not None and strategy != self.strategy:
            raise InternalError("the strategy to be shown is not the one in the certificate.")


def envelope(problem: Problem, evidence: Evidence) -> bytes:
    """The certificate which says that the evidence settles the problem."""
    claim = {"lower": str(evidence.lower), "upper": str(evidence.upper)}
    head = {b"format": 1, b"claim": claim, b"problem": problem, b"strategy": evidence.strategy}
    lines = (b'"%s":%s,\n' % (key, compact(value)) for key, value in head.items())
    return b"".join([b"{", *lines, b'"adversary":', evidence.adversary, b"}\n"])


def judge(
    problem: Problem | None, lower: Exact, upper: Exact | None, claim: checker.Claim | None
) -> str:
    """The status of the bounds that will be shown. Nothing else may say `proved`.

    `problem` is what the user asked, and `claim` what the checker accepted in this run, if any.
    """
    if upper is not None and lower > upper:
        raise InternalError(f"the search reports the impossible bounds {lower} and {upper}.")
    if claim is not None:
        if claim.problem != problem:
            raise InternalError(f"the checked claim is about another problem. {claim}")
        if upper is None or lower < claim.lower or upper > claim.upper:
            reported = f"the search reports the bounds {lower} and {upper}"
            raise InternalError(f"{reported}, but the checker accepted this. {claim}")
    if lower != upper:
        return "bounds"
    if claim is not None and claim.lower == claim.upper:
        return "proved"
    return "computed"


def accepted(certificate: bytes, clock: Clock, jobs: int = 1) -> checker.Claim:
    """The claim of a certificate that carole has just written."""
    try:
        return checker.check_text(certificate, clock.tick, jobs)
    except checker.Rejected as reason:
        raise InternalError(f"the checker rejected the search's own proof: {reason}") from None


class Posed(BaseException):
    """Ends a command once it has stated its problem. See `problem_of`."""


posing = ContextVar("posing", default=False)


def problem_of(command: Callable[[], object]) -> Problem | None:
    """The problem that a command would have certified, found without a search."""
    token = posing.set(True)
    try:
        command()
    except Posed as posed:
        problem: Problem | None = posed.args[0]
        return problem
    finally:
        posing.reset(token)
    return None


def certify(
    asked: Callable[[], Problem] | None,
    solver: Solver,
    clock: Clock,
    time_limit: float,
    proof: bool,
    check: bool,
    jobs: int = 1,
) -> Outcome:
    """Search until the bounds meet or the clock stops, then certify as much as there is time for.

    `asked` states the user's problem, and is None if no certificate can state it.
    """
    if posing.get():
        raise Posed(asked and asked())
    with clock.phase("search", solver.progress):
        try:
            clock.allow(SEARCH_SHARE * time_limit)
            solver.run()
        except Stop:
            with suppress(Stop):
                clock.wind_up(time_limit, GRACE)
                solver.conclude()
        else:
            clock.wind_up(time_limit, GRACE)
    lower, upper = solver.bounds()
    outcome = Outcome(lower, upper, judge(None, lower, upper, None))
    if proof and asked is not None:
        with suppress(Stop):
            gather(outcome, asked, solver, clock, check, jobs)
    if (text := outcome.certificate) and (len(text) > checker.MAX_BYTES or has_more_nodes(text)):
        log.warning("The certificate is so large that `carole verify` will need --max-size.")
    return outcome


def gather(
    outcome: Outcome,
    asked: Callable[[], Problem],
    solver: Solver,
    clock: Clock,
    check: bool,
    jobs: int,
) -> None:
    """Put ever stronger certificates into the outcome, which is true whenever the clock stops."""
    pieces = solver.certificates()
    problem = None
    while True:
        with clock.phase("proof", lambda: "writing the proof"):
            if (evidence := next(pieces, None)) is None:
                return
            problem = problem or asked()
            certificate = envelope(problem, evidence)
        # A whole proof is kept even if its check is cut short, so that `verify` can finish it.
        if outcome.checked is None or evidence.lower == evidence.upper:
            outcome.certificate, outcome.strategy = certificate, evidence.strategy
        if check:
            with clock.phase("check", lambda: "checking the proof"):
                claim = accepted(certificate, clock, jobs)
            outcome.status = judge(problem, outcome.lower, outcome.upper, claim)
            outcome.certificate, outcome.strategy = certificate, evidence.strategy
            outcome.checked = claim
