"""When kernels stop running as Python, and run as machine code.

Python is hundreds of times slower, but starts at once. So a process gives it a trial, which is
short for a kernel that only has to be loaded, and longer for one that has to be compiled. Both give
the same results, so the moment of the switch changes nothing but the time.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import thread_time
from typing import TYPE_CHECKING, Any

from carole.support import clock
from carole.support.errors import InputError
from carole.support.jit.interpreter import Interpreter, Unfinished

if TYPE_CHECKING:
    from carole.support.jit import Kernel

Rehearsal = Callable[[clock.Clock], None]

# CPU seconds of Python, for all the kernels of a process together.
BEFORE_LOADING = 0.02  # Loading takes about 0.3, and every longer search loses this much.
BEFORE_COMPILING = 3.0  # Compiling takes ten times that, but serves all later runs.
SETTING = "CAROLE_PYTHON_SECONDS"  # This variable replaces both.
AFTER_INTERRUPT = 0.06  # seconds for a call once Ctrl-C has been pressed


class Trial:
    """The time that a process gives to kernels as Python, and what it has used of that."""

    def __init__(
        self, seconds: float | None = None, timer: Callable[[], float] = thread_time
    ) -> None:
        self.before_loading = BEFORE_LOADING if seconds is None else seconds
        self.before_compiling = BEFORE_COMPILING if seconds is None else seconds
        self.timer = timer
        self.spent = 0.0  # in the calls that have ended
        self.began = 0.0  # the time at which the current call did
        self.kernel: Kernel  # the one in the current call
        self.interpreter = Interpreter(self.is_overdue)
        self.loaded: set[Kernel] = set()  # These run as machine code, though the trial goes on.
        self.planned: tuple[Rehearsal, clock.Clock] | None = None
        self.thread: int | None = None  # the only one that runs kernels during the trial
        self.lock = threading.Lock()  # held while Python runs a kernel
        self.is_ending = self.is_over = seconds == 0

    def call(self, kernel: "Kernel", arguments: tuple[Any, ...]) -> Any:
        """Run a kernel, in whichever way is due."""
        if not self.is_over:
            if self.is_shared():
                self.end()
            elif kernel not in self.loaded:
                try:
                    return self.interpret(kernel, arguments)
                except Exception as error:
                    # Python refuses some things that machine code allows, so an error is no fault.
                    if self.before_compiling == inf and not isinstance(error, Unfinished):
                        raise
                self.loaded.add(kernel)
                if not is_cached(kernel):
                    self.end()
        return kernel.compiled()(*arguments)

    def is_shared(self) -> bool:
        """Is this a second thread? Undoing a call would undo the work of the others too."""
        if self.thread is None:
            with self.lock:
                self.thread = self.thread or threading.get_ident()
        return self.thread != threading.get_ident()

    def interpret(self, kernel: "Kernel", arguments: tuple[Any, ...]) -> Any:
        """Run a kernel as Python, or raise Unfinished."""
        with self.lock, off_the_clock():
            self.kernel = kernel
            self.began = self.timer()
            try:
                if self.is_overdue():
                    raise Unfinished
                return self.interpreter.call(kernel, arguments)
            finally:
                self.spent += self.timer() - self.began

    def is_overdue(self) -> bool:
        """Should the current call be given up?"""
        spent = self.spent + self.timer() - self.began
        if self.is_ending or spent > self.before_compiling:
            return True
        running = clock.current.get()
        if running and running.interrupted:
            return self.timer() - self.began > AFTER_INTERRUPT
        return spent > self.before_loading and is_cached(self.kernel)

    def end(self) -> None:
        """Run all kernels as machine code from now on."""
        self.is_ending = True
        with self.lock:
            self.is_over = True
        if self.planned and self.planned[1] is clock.current.get():
            self.plan(*self.planned)

    def plan(self, rehearsal: Rehearsal, running: clock.Clock) -> None:
        """Rehearse now if the trial is over, or else if it ends while this clock runs."""
        if not self.is_over:
            self.planned = rehearsal, running
            return
        self.planned = None
        with off_the_clock():
            from carole.support.jit import compiler

            compiler.rehearse(rehearsal)


def is_cached(kernel: "Kernel") -> bool:
    """Can a kernel's machine code be had without compiling, as far as one can tell cheaply?"""
    from carole.support.jit import store

    return kernel.machine_code is not None or store.holds(kernel.py_func)


@contextmanager
def off_the_clock() -> Iterator[None]:
    """A time limit counts neither compiling, nor the Python that may spare it."""
    running = clock.current.get()
    before = running.now() if running else 0.0
    try:
        yield
    finally:
        if running:
            running.start += running.now() - before


def seconds_asked() -> float | None:
    """The length of the trial, if the environment sets it."""
    text = os.environ.get(SETTING)
    try:
        seconds = float(text) if text else None
    except ValueError:
        seconds = -1
    if seconds is not None and not seconds >= 0:
        raise InputError(f'{SETTING} is "{text}". Set it to a number of seconds, such as 0 or inf.')
    return seconds


trial = Trial(seconds_asked())
