"""Trying an entry on every point of some ranges, smallest first."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from carole.proofs.checker import Claim
from carole.proofs.theorems.entry import Case, Entry, Point, Tried
from carole.proofs.theorems.searches import Searches
from carole.proofs.theorems.witnesses import Finding, confirmed
from carole.support.budget import limits
from carole.support.clock import Clock, Stop


@dataclass
class Trial:
    """What has been seen so far. It is true at any moment, so a stop loses nothing."""

    cases: int = 0
    counterexample: Point | None = None
    failed: Case | None = None
    certificate: bytes | None = None
    claim: Claim | None = None
    shows: str | None = None  # what the certificate shows, if that is only a part of the finding
    settled: bool | None = None  # by sympy, if the entry has an identity
    notes: list[str] = field(default_factory=list)
    finished: bool = False

    def add(self, point: Point, case: Case) -> None:
        self.cases += case.count
        if not case.holds and self.failed is None:
            self.counterexample, self.failed = point | case.where, case

    def attach(self, finding: Finding) -> None:
        """Keep the counterexample's certificate."""
        self.claim = finding.solved.claim
        self.certificate = finding.solved.certificate
        self.shows = finding.shows


def attempt(entry: Entry, points: Iterable[Point], memory: int, clock: Clock) -> Trial:
    """Raises InternalError if a search and the checker disagree."""
    trial, searches = Trial(), Searches(memory, clock)
    tried: Tried = []
    cases = (
        (point, case) for point in points for case in entry.check(searches, entry.formula, **point)
    )

    def progress() -> str:
        return f"{entry.name}: {trial.cases:,} cases so far"

    try:
        with clock.running(), clock.phase("search", progress), limits(memory, clock.tick):
            clock.tick()
            for point, case in cases:
                trial.add(point, case)
                if trial.failed is case and entry.witness is not None:
                    trial.attach(confirmed(entry.witness, searches, point | case.where, case.found))
                if entry.report is not None:
                    tried.append((point, case))
                elif not case.holds:
                    break
                clock.tick()
            if entry.identity is not None:
                trial.settled = entry.identity(entry.formula)
            trial.finished = True
    except Stop:
        pass
    trial.notes = entry.report(tried) if entry.report else []
    return trial
