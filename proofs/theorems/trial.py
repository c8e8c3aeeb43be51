"""Trying an entry on every point of some ranges, smallest first."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from carole.proofs.checker import Claim
from carole.proofs.theorems.entry import Case, Entry, Point, Tried
from carole.proofs.theorems.searches import Finding, Searches, confirmed
from carole.search.solver import Solver
from carole.support.clock import Clock


@dataclass
class Trial(Solver):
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

    def bounds(self) -> tuple[int, int | None]:
        """On the number of cases."""
        return self.cases, self.cases if self.finished else None

    def add(self, point: Point, case: Case) -> None:
        """Count a case, and keep the first that fails."""
        self.cases += case.count
        if not case.holds and self.failed is None:
            self.counterexample, self.failed = point | case.where, case

    def attach(self, finding: Finding) -> None:
        """Keep the counterexample's certificate."""
        self.claim = finding.solved.claim
        self.certificate = finding.solved.certificate
        self.shows = finding.shows


class EntryTrial(Trial):
    """An entry of the catalogue. It raises InternalError if a search and the checker disagree."""

    def __init__(self, entry: Entry, points: Iterable[Point], memory: int, clock: Clock) -> None:
        super().__init__()
        self.entry = entry
        self.points = points
        self.searches = Searches(memory, clock)
        self.tried: Tried = []

    def progress(self) -> str:
        return f"{self.entry.name}: {self.cases:,} cases so far"

    def run(self) -> None:
        entry = self.entry
        try:
            self.try_cases()
            if entry.identity is not None:
                self.settled = entry.identity(entry.formula)
            self.finished = True
        finally:
            self.notes = entry.report(self.tried) if entry.report else []

    def try_cases(self) -> None:
        """Until one fails; or all of them, for an entry that reports on its failures."""
        entry, searches = self.entry, self.searches
        searches.clock.tick()
        for point in self.points:
            for case in entry.check(searches, entry.formula, **point):
                self.add(point, case)
                if self.failed is case and entry.witness is not None:
                    self.attach(confirmed(entry.witness, searches, point | case.where, case.found))
                if entry.report is not None:
                    self.tried.append((point, case))
                elif not case.holds:
                    return
                searches.clock.tick()
