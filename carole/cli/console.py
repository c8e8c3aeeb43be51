"""What goes to standard error: complaints, warnings and progress. And the exit statuses."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from carole.exact.words import printable

if TYPE_CHECKING:
    from rich.status import Status

ANSWERED, REJECTED, BAD_INPUT, BOUNDS, INTERRUPTED = 0, 1, 2, 3, 130


def complain(message: str) -> None:
    print(f"carole: {printable(message)}", file=sys.stderr)


class Reporter(logging.Handler):
    """Progress is one live line on a terminal; in a log, a line for each of ever fewer reports."""

    def __init__(self) -> None:
        super().__init__()
        self.line: Status | None = None
        self.reports, self.due = 0, 1.0

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno > logging.INFO:
            self.flush()
            complain(message)
        elif sys.stderr.isatty():
            from rich.console import Console

            self.line = self.line or Console(stderr=True).status(message)
            self.line.update(message)
            self.line.start()
        else:
            self.reports += 1
            if self.reports >= self.due:
                self.due = 1.3 * self.reports
                complain(message)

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
