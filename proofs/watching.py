"""Running the checker on a clock, which reports the fraction done and the time left."""

import os
from math import ceil, inf

from carole.proofs import checker
from carole.proofs.checker.reading import watcher
from carole.support.clock import Clock, current

SETTLING = 1.0  # seconds of work, before which its pace says little
LONGEST_IN_SECONDS = 120  # A longer wait is given in minutes.


class Pace:
    """How far a check has come, as the checker tells it."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.done: float | None = None
        self.start = 0.0  # when the counted work began, which is after the file has been read

    def hear(self, done: float) -> None:
        """Note the fraction that is done. If it falls, another part of the proof has begun."""
        if self.done is None or done < self.done:
            self.start = self.clock.now()
        self.done = done

    def __str__(self) -> str:
        if not self.done:
            return "checking the proof"
        words = f"checking the proof, {int(100 * self.done)}% done"
        spent = self.clock.now() - self.start
        if spent < SETTLING:
            return words
        left = ceil(spent * (1 - self.done) / self.done)
        wait = f"{left} s" if left <= LONGEST_IN_SECONDS else f"{round(left / 60)} min"
        return f"{words}, about {wait} left"


def check_on(clock: Clock, certificate: bytes, jobs: int) -> checker.Claim:
    """The claim of a certificate, or Rejected. The time counts as the clock's phase `check`."""
    pace = Pace(clock)
    before = watcher.set(pace.hear)
    try:
        with clock.phase("check", pace.__str__):
            return checker.check_text(certificate, clock.tick, jobs)
    finally:
        watcher.reset(before)


def leave_reports_to_parent() -> None:
    """The processes that share a check inherit its clock, and must not all report."""
    if clock := current.get():
        clock.next_report = inf


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=leave_reports_to_parent)
