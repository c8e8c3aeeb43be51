"""What goes to standard error: complaints, warnings and progress. And the exit statuses."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum
from typing import TYPE_CHECKING

from carole.support.wording import printable

if TYPE_CHECKING:
    from rich.progress import Progress


class Exit(IntEnum):
    """The exit statuses."""

    ANSWERED = 0
    REJECTED = 1
    BAD_INPUT = 2
    BOUNDS = 3
    INTERRUPTED = 130
    BROKEN_PIPE = 141  # as a shell reports a program that SIGPIPE ended


command_line = ContextVar("command_line", default="carole")  # for the manifest of a table


def complain(message: str) -> None:
    print(f"carole: {printable(message)}", file=sys.stderr)


class Reporter(logging.Handler):
    """Progress is one live line on a terminal; in a log, a line for each of ever fewer reports."""

    def __init__(self) -> None:
        super().__init__()
        self.line: Progress | None = None
        self.reports, self.due = 0, 1.0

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
                self.due = 1.3 * self.reports
                complain(message)

    def display(self, message: str, cells: tuple[int, int] | None) -> None:
        """With a bar, if it is known how many cells are done, and how many there are."""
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
        if self.line:
            self.line.stop()
            self.line = None


reporter = Reporter()


@contextmanager
def reporting() -> Iterator[None]:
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
