"""Ctrl-C, and the other signals that ask a process to stop.

carole takes over a signal only while its handler raises KeyboardInterrupt. A program that uses the
library thus keeps its own handlers, and a signal that is ignored, as under `nohup`, stays so.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

STOP_SIGNALS = tuple(
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
)


def treat_as_ctrl_c() -> None:
    """Make each signal that would end this process raise KeyboardInterrupt instead."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


def end_at_once() -> None:
    """When all is done: make each of those signals end this process, with no traceback."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is signal.default_int_handler:
            signal.signal(number, signal.SIG_DFL)


class Postponement:
    """A handler that notes the first Ctrl-C, and lets a second one through."""

    is_due = False

    def __call__(self, *_: object) -> None:
        if self.is_due:
            raise KeyboardInterrupt
        self.is_due = True


@contextmanager
def handled_by(handler: Callable[..., None]) -> Iterator[None]:
    """Within this, a Ctrl-C calls the handler, unless the program has another use for it."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in STOP_SIGNALS:
                earlier = signal.getsignal(number)
                if earlier is signal.default_int_handler or isinstance(earlier, Postponement):
                    stack.callback(signal.signal, number, earlier)
                    signal.signal(number, handler)
        yield


@contextmanager
def postponed() -> Iterator[Postponement]:
    """For a step that keeps finished work. The caller stops afterwards if a Ctrl-C `is_due`."""
    postponement = Postponement()
    with handled_by(postponement):
        yield postponement
