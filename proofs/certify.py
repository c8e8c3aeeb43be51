"""Running a search, writing down its reasons, and having the checker read them."""

import json
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import inf

from carole.proofs import checker
from carole.search.clock import Stop, log
from carole.search.solver import Solver

SEARCH_SHARE = 0.9  # of a time limit
GRACE = 0.4  # seconds to gather and check what has been reached, however late it is

Exact = int | Fraction


@dataclass
class Outcome:
    """Bounds in questions: for the mean, totals are divided by the number of secrets."""

    lower: Exact
    upper: Exact | None  # None if no strategy within a limit on depth has been found
    certificate: bytes | None = None
    checked: checker.Claim | None = None

    @property
    def status(self) -> str:
        if self.lower != self.upper:
            return "bounds"
        proved = self.checked is not None and self.checked.lower == self.checked.upper
        return "proved" if proved else "computed"


def exact(numerator: int, denominator: int) -> Exact:
    value = Fraction(numerator, denominator)
    return value.numerator if value.denominator == 1 else value


def in_questions(solver: Solver, cost: int) -> Exact:
    return exact(cost, len(solver.matrix.secrets) if solver.goal.minimize == "mean" else 1)


def write_certificate(solver: Solver, lower: int) -> bytes:
    problem = solver.matrix.problem() | {
        "minimize": solver.goal.minimize,
        "stop": solver.matrix.stop,
    }
    if solver.matrix.stop == "know":
        problem.pop("win", None)
    if solver.goal.depth is not None:
        problem["depth"] = str(solver.goal.depth)
    low, high = (str(in_questions(solver, cost)) for cost in (lower, solver.upper))
    claim = {"lower": low, "upper": high}
    head = {"format": 1, "claim": claim, "problem": problem, "strategy": solver.strategy}
    lines = (
        f'"{key}":{json.dumps(value, separators=(",", ":"))},\n' for key, value in head.items()
    )
    return b"".join(
        [b"{", "".join(lines).encode(), b'"adversary":', solver.adversary(lower), b"}\n"]
    )


def ladder(solver: Solver) -> list[int]:
    """The lower bounds to certify, in turn. Each took thrice the work of the one before."""
    if solver.lower == solver.upper:
        return [solver.lower]
    rungs: list[int] = []
    ceiling = inf
    for bound, work in reversed(solver.milestones):
        if work < ceiling:
            rungs, ceiling = [bound, *rungs], work / 3
    return [solver.counted, *rungs]


def certify(solver: Solver, time_limit: float, proof: bool, check: bool) -> Outcome:
    """Search until the bounds meet or the clock stops, then certify as much as there is time for.

    If the checker rejects a certificate, that is a fault in the search, and Rejected is raised.
    """
    clock = solver.clock

    def bounds() -> tuple[Exact, Exact | None]:
        hopeful = solver.strategy is None and solver.goal.depth is not None
        upper = None if hopeful else in_questions(solver, solver.upper)
        return in_questions(solver, solver.lower), upper

    def progress() -> str:
        lower, upper = (f"{float(b):.6g}" if b is not None else "?" for b in bounds())
        return f"searching; at least {lower}, at most {upper}"

    with clock.phase("search", progress):
        try:
            clock.allow(SEARCH_SHARE * time_limit)
            solver.run()
        except Stop:
            with suppress(Stop):
                clock.wind_up(time_limit, GRACE)
                solver.conclude()
        else:
            clock.wind_up(time_limit, GRACE)
    outcome = Outcome(*bounds())
    with suppress(Stop):
        for lower in ladder(solver) if proof and solver.strategy is not None else ():
            with clock.phase("proof", lambda: "writing the proof"):
                certificate = write_certificate(solver, lower)
            if outcome.checked is None:
                outcome.certificate = certificate
            if check:
                with clock.phase("check", lambda: "checking the proof"):
                    outcome.checked = checker.check_text(certificate, clock.tick)
                outcome.certificate = certificate
    if outcome.certificate and len(outcome.certificate) > checker.MAX_BYTES:
        log.warning("The certificate is over 512 MiB, so `carole verify` will need --max-size.")
    return outcome
