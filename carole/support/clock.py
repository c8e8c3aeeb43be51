"""The time limit, Ctrl-C and progress reports, all noticed at one place: `Clock.tick`."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from math import inf
from time import perf_counter

from carole.support import interrupts

log = logging.getLogger("carole")
progress = logging.getLogger("carole.progress")
REPORT_EVERY = 1.0  # seconds


class Stop(BaseException):
    """Time is up, or Ctrl-C was pressed. Not an Exception, so that no library swallows it."""


class TimeSource:
    """Real time. The tests replace it with a source whose time advances with the work done."""

    def read(self) -> float:
        """Seconds since an arbitrary moment."""
        return perf_counter()

    def tick(self) -> float:
        """Like `read`, for a caller that has just done one step of its work."""
        return perf_counter()


source = TimeSource()


def read_time() -> float:
    """Seconds since an arbitrary moment, by the source that is in use now."""
    return source.read()


# The clock that is running in this thread. The compiler reports to it.
current: ContextVar["Clock | None"] = ContextVar("clock", default=None)


class Clock:
    """Seconds since the start, not counting those spent on compiling or loading kernels."""

    def __init__(self) -> None:
        self.start = read_time()
        self.next_report = REPORT_EVERY
        self.deadline = inf
        self.interrupted = False
        self.status: Callable[[], str] = str
        self.seconds = {"search": 0.0, "proof": 0.0, "check": 0.0}
        self.in_numba = 0  # how many times over the compiler's lock is held
        self.entered_numba = 0.0
        self.announced = False  # whether the user has been told of the compiling

    def now(self) -> float:
        """The seconds that count so far."""
        return read_time() - self.start

    def tick(self) -> None:
        """Raise Stop if time is up, and report progress if that is due."""
        now = source.tick() - self.start
        if now > self.deadline:
            raise Stop
        if now > self.next_report:
            self.next_report = now + REPORT_EVERY
            progress.info("%.0f s: %s", now, self.status())

    def allow(self, until: float) -> None:
        """Set the deadline, unless Ctrl-C has been pressed."""
        self.deadline = until
        if self.interrupted:
            self.deadline = -inf

    def wind_up(self, until: float, grace: float) -> None:
        """Set the deadline for what follows a search: `grace` seconds away, if not later."""
        self.deadline = max(-inf if self.interrupted else until, self.now() + grace)

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Within this, only a fraction of the time that is left may be used."""
        deadline = self.deadline
        now = self.now()
        self.deadline = now + fraction * (deadline - now)
        try:
            yield
        finally:
            if self.deadline != -inf:  # Or else Ctrl-C was pressed meanwhile.
                self.deadline = deadline

    @contextmanager
    def phase(self, name: str, status: Callable[[], str]) -> Iterator[None]:
        """Count the time within this under `name`, and let `status` word the progress reports."""
        start = self.now()
        self.status = status
        try:
            yield
        finally:
            self.seconds[name] += self.now() - start

    @contextmanager
    def running(self, catch_interrupts: bool = True) -> Iterator[None]:
        """Watch the compiler; and make Ctrl-C end the time, if it has no other use."""
        with ExitStack() as stack:
            stack.callback(current.reset, current.set(self))
            if catch_interrupts:
                stack.enter_context(interrupts.handled_by(self.on_interrupt))
            yield

    def on_interrupt(self, *_: object) -> None:
        """End the time. The compiler never ticks, so it is stopped at once."""
        self.interrupted = True
        self.deadline = -inf
        if self.in_numba:
            raise Stop

    def on_lock(self, change: int) -> None:
        """Leave out the time from when numba takes its lock (+1) until it lets go (-1)."""
        if self.in_numba == 0:
            self.entered_numba = read_time()
        self.in_numba += change
        if self.in_numba == 0:
            self.start += read_time() - self.entered_numba

    def on_compile(self, _: int) -> None:
        """Tell the user, once, why the wait is long."""
        if self.interrupted:
            raise Stop
        if not self.announced:
            self.announced = True
            log.warning("Compiling the search for this machine: up to a minute, this once.")
