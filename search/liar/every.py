"""The liar game with `k` lies for every number of questions `q`.

The value is q_0, the least q >= k from which Spencer's test is exact. Constants settle every q from
some Q on, and each smaller q is a *row*, which the solver for one q settles. Paul is either
`finding` the number, or playing the pathological game.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from carole.exact.liar import passes
from carole.exact.liar_constants import Constants, candidates
from carole.search.channels.rules import Rules
from carole.search.channels.solver import Variant, VariantSolver
from carole.search.liar.evidence import Plan
from carole.search.liar.kernels import WON
from carole.search.liar.oracle import FIRST_EFFORT, Oracle, rehearse
from carole.search.liar.positions import counts_of, quick_loss
from carole.search.liar.solver import LiarSolver, Target
from carole.search.parallel.workers import Lost, completed, workers
from carole.search.solver import Evidence, Solver
from carole.support.clock import Clock

BASE_FUEL = 2**17  # for one base position: it is cheaper to try the next than to search on
SHARED_ROWS = 80  # Fewer rows take less time than starting worker processes does.
PATHOLOGICAL = Rules(finding=False)


def solve_row(
    k: int, q: int, finding: bool, proof: bool, memory: int, clock: Clock | None = None
) -> tuple[int, Evidence | None]:
    """The answer for q questions. The evidence is written at once, to free the memo."""
    cells = (1,) * (k + 1)
    solver: LiarSolver | VariantSolver
    if finding:
        solver = LiarSolver(Target(cells, q), True, memory, clock or Clock())
    else:
        solver = VariantSolver(Variant(PATHOLOGICAL, cells, q), memory, clock or Clock())
    solver.run()
    exact = (found for found in solver.certificates() if found.lower == found.upper)
    return solver.won, next(exact, None) if proof else None


def passes_too_much(answer: int, q: int, k: int, finding: bool) -> bool:
    """Whether the test passes the easiest n that Paul loses, for q >= k."""
    if finding:
        return passes(answer + 1, q, k)
    start = (answer - 1,) * (k + 1)
    forced = PATHOLOGICAL.forced_excesses(start, q, heaviest=False)
    return min([PATHOLOGICAL.excess(start, q), *forced]) >= 0


class EverySolver(Solver):
    """It finds the constants, and then the rows. With `proof` it keeps the evidence for each."""

    def __init__(
        self, k: int, finding: bool, proof: bool, memory: int, cores: int, clock: Clock
    ) -> None:
        self.k = k
        self.finding = finding
        self.proof = proof
        self.memory = memory
        self.cores = cores
        self.clock = clock
        self.constants: Constants | None = None
        self.ending: list[Any] = []  # the strategy for the base position
        self.answers: dict[int, int] = {}
        self.evidence: dict[int, Evidence] = {}
        self.past_wrong = k  # the test is wrong just before this q, or is not defined there

    def run(self) -> None:
        rehearse(self.clock)
        self.find_constants()
        # The first rows are quick, and the hardest lie just above. The rest go from the top
        # down, so that the upper bound falls for as long as there is time.
        quick = (5 if self.finding else 3) * self.k
        rows = sorted(self.open_rows(), key=lambda q: (0, q) if q < quick else (1, -q))
        if self.cores > 1 and len(rows) >= SHARED_ROWS:
            self.share(rows)
        for q in rows:
            if q not in self.answers:
                row = solve_row(self.k, q, self.finding, self.proof, self.memory, self.clock)
                self.record(q, *row)

    def share(self, rows: list[int]) -> None:
        """Solve the rows on all cores. One whose worker is lost stays open."""
        with workers(self.cores) as pool:
            settings = self.finding, self.proof, self.memory // pool.size
            tasks = {pool.submit(solve_row, self.k, q, *settings): q for q in rows}
            for task in completed(tasks, self.clock.tick):
                with suppress(Lost):
                    self.record(tasks[task], *task.result())

    def find_constants(self) -> None:
        """Take the first constants whose base position is quickly seen to be won."""
        oracle = Oracle(self.k, True, self.memory, self.clock)
        for constants in candidates(self.k):
            self.clock.tick()
            game = constants.B, constants.R
            if not quick_loss(*game, True) and oracle.decide(*game, FIRST_EFFORT, BASE_FUEL) == WON:
                self.ending = Plan(oracle, *game, horizon=constants.R, caution=0).write()
                self.constants = constants
                return

    def record(self, q: int, answer: int, evidence: Evidence | None) -> None:
        """Keep a row, and note whether the test is wrong there."""
        self.answers[q] = answer
        if evidence is not None:
            self.evidence[q] = evidence
        if q >= self.past_wrong and passes_too_much(answer, q, self.k, self.finding):
            self.past_wrong = q + 1

    def open_rows(self) -> list[int]:
        """Those that have no answer yet. There are no rows until the constants are found."""
        rows = self.constants.Q if self.constants else 0
        return [q for q in range(rows) if q not in self.answers]

    def bounds(self) -> tuple[int, int | None]:
        if self.constants is None:
            return self.past_wrong, None
        return self.past_wrong, max([self.past_wrong, *(q + 1 for q in self.open_rows())])

    def progress(self) -> str:
        if self.constants is None:
            return "finding the constants"
        return f"{len(self.answers)} of {self.constants.Q} rows"

    def certificates(self) -> Iterator[Evidence]:
        """The whole proof, or none: with a row missing, nothing holds for every q."""
        found = self.constants
        if found is None or len(self.evidence) < found.Q:
            return
        rows = [self.evidence[q] for q in range(found.Q)]
        strategy = {
            "R": str(found.R),
            "L": str(found.L),
            "M": str(found.M),
            "base": [*map(str, counts_of(found.B))],
            "ending": self.ending,
            "answers": [str(row.lower) for row in rows],
            "rows": [row.strategy for row in rows],
        }
        adversary = b"[%s]" % b",\n".join(row.adversary for row in rows)
        yield Evidence(self.past_wrong, self.past_wrong, strategy, adversary)
