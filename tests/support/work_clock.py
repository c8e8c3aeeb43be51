"""A source of time that counts work, so that no test depends on the speed of the machine.

A tick costs roughly what the step before it takes on an ordinary machine.
A time limit in a test therefore allows about as much work as it would allow a user.
"""

import os
import sys
import threading
from pathlib import Path

import pytest

from carole.search.trees.explorer import Explorer
from carole.support import clock

# All prices are in nanoseconds, and whole, so that their sums are exact.
MICROSECOND = 10**3
MILLISECOND = 10**6
SECOND = 10**9

FUEL = 4  # for each unit of fuel that the search for a tree uses
CHECKER_STEP = 20 * MICROSECOND
ORDINARY_STEP = 100 * MICROSECOND
# These functions tick after a slice of a kernel, or while they only wait for others.
STEPS = {
    "Team.run.<locals>.work": 5 * MILLISECOND,
    "BitsetExplorer.adversary": 10 * MILLISECOND,
    "DenseExplorer.adversary": 10 * MILLISECOND,
    "find_hard_sets": 10 * MILLISECOND,
    "prove_total": 10 * MILLISECOND,
    "FixedSolver.close_in": 15 * MILLISECOND,
    "FixedSolver.adversary": 15 * MILLISECOND,
    "FixedSolver.unseparated": 3 * MILLISECOND,
    "OrderlySolver.run": 25 * MILLISECOND,
    "Covering.run": 4 * MILLISECOND,
    "tally": 5 * MILLISECOND,
    "Meter.charge": 600 * MICROSECOND,
    "completed": 0,
    "in_shares": 0,
}


class WorkTime(clock.TimeSource):
    """Time that passes only when a clock ticks or a search uses fuel."""

    def __init__(self):
        self.nanoseconds = 0
        self.lock = threading.Lock()

    def spend(self, nanoseconds):
        with self.lock:
            self.nanoseconds += nanoseconds

    def read(self):
        return self.nanoseconds / SECOND

    def tick(self):
        worker = sys._getframe(2)  # This is the function that called `Clock.tick`.
        while worker.f_code.co_name == "tick":  # It only passes on the tick of its own caller.
            worker = worker.f_back
        in_checker = ".checker" in worker.f_globals["__name__"]
        usual = CHECKER_STEP if in_checker else ORDINARY_STEP
        self.spend(STEPS.get(worker.f_code.co_qualname, usual))
        return self.read()


def install(monkeypatch):
    """Make every clock in this process count work."""
    monkeypatch.setattr(clock, "source", WorkTime())
    advance = Explorer.advance

    def advance_and_pay(self, probe, team=None):
        # One call may use a whole slice or next to nothing, so its price goes by the fuel.
        before = self.work
        value = advance(self, probe, team)
        if team is None and isinstance(clock.source, WorkTime):  # A team pays by its ticks.
            clock.source.spend(FUEL * int(self.work - before))
        return value

    monkeypatch.setattr(Explorer, "advance", advance_and_pay)


def install_in_child(folder):
    """Count work in a process that a test started, and leave a file once it has worked a second."""
    install(pytest.MonkeyPatch())
    mark = Path(folder, f"{os.getpid()}.busy")

    class Marking(WorkTime):
        marked = False

        def spend(self, nanoseconds):
            super().spend(nanoseconds)
            if self.nanoseconds > SECOND and not self.marked:
                self.marked = True
                mark.touch()

    clock.source = Marking()


def child_environment(folder):
    """The environment in which a Python process, and each of its workers, counts work."""
    lines = [
        "from carole.tabulating import running",
        "from tests.support.work_clock import install_in_child",
        f"install_in_child({str(folder)!r})",
        "running.GRACE = 120  # This wait is in real time, so here it only guards against a hang.",
    ]
    (folder / "sitecustomize.py").write_text("\n".join(lines), encoding="utf-8")
    paths = [str(folder), str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
