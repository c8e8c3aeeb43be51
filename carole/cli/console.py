"""What goes to standard error: complaints, warnings and progress. And the exit statuses."""

import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum
from typing import TYPE_CHECKING

from carole.support.wording import printable

if TYPE_CHECKING:
    from rich.progress import Progress

    from carole.core.result import Result


class Exit(IntEnum):
    """The exit statuses."""

    ANSWERED = 0
    REJECTED = 1
    BAD_INPUT = 2
    BOUNDS = 3
    CRASHED = 70  # EX_SOFTWARE in sysexits.h
    INTERRUPTED = 130
    BROKEN_PIPE = 141  # as a shell reports a program that SIGPIPE ended


BACKOFF = 1.3  # in a log, each line of progress comes this many times later than the one before

command_line = ContextVar("command_line", default="carole")  # for the manifest of a table


def complain(message: str) -> None:
    """Print one line on standard error."""
    print(f"carole: {printable(message)}", file=sys.stderr)


def print_result(result: "Result") -> None:
    """Print a result. If that pushes its answer off a terminal's screen, end with the answer."""
    text = str(result)
    print(text)
    if sys.stdout.isatty():
        columns, rows = shutil.get_terminal_size()
        if sum(len(line) // columns + 1 for line in text.split("\n")) >= rows:
            print("", *map(printable, result._caption()[:2]), sep="\n")


class Reporter(logging.Handler):
    """Shows warnings and progress: one live line on a terminal, and ever rarer lines in a log."""

    def __init__(self) -> None:
        super().__init__()
        self.line: Progress | None = None
        self.reports = 0
        self.due = 1.0  # the number of the next report to be logged

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno > logging.INFO:
            self.flush()
            complain(message)
        elif sys.stderr.isatty():
            self.display(message, getattr(record, "cells", None))
        else:
            self.reports += 1
            if self.reports >= self.due:
                self.due = BACKOFF * self.reports
                complain(message)

    def display(self, message: str, cells: tuple[int, int] | None) -> None:
        """Update the live line. It has a bar if `cells` says how many are done, and of how many."""
        from rich.console import Console
        from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

        if self.line is None:
            first = SpinnerColumn() if cells is None else BarColumn()
            words = TextColumn("{task.description}", markup=False)
            self.line = Progress(
                first, words, console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self.line.add_task(message)
        done, total = cells or (None, None)
        self.line.update(self.line.task_ids[0], description=message, completed=done, total=total)
        self.line.start()

    def flush(self) -> None:
        """Remove the live line, so that something else can be printed."""
        if self.line:
            self.line.stop()
            self.line = None


reporter = Reporter()


@contextmanager
def reporting() -> Iterator[None]:
    """Send carole's log to standard error meanwhile."""
    log = logging.getLogger("carole")
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(reporter)
    try:
        yield
    finally:
        reporter.flush()
        log.removeHandler(reporter)
        log.setLevel(level)
