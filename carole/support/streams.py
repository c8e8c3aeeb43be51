"""The standard streams of carole's own processes, which may be closed, full or without a reader."""

import codecs
import io
import os
import sys
from typing import Any

INPUT, OUTPUT, ERRORS = range(3)  # their descriptors
ASCII_LINES = str.maketrans({"├": "|", "└": "`", "│": "|", "─": "-", "→": "->"})


class Lossy(io.FileIO):
    """A stream that drops what it cannot write. No message is worth stopping the work for."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data) or len(data)
        except OSError:
            return len(data)


class Output(io.FileIO):
    """Standard output. It fails by name, and only once, since Python flushes it again on exit."""

    failed = False

    def write(self, data: Any) -> int:
        if self.failed:
            return len(data)
        try:
            return super().write(data)
        except OSError as error:
            self.failed = True
            raise OSError(error.errno, error.strerror, "standard output") from None


def plainly(error: UnicodeError) -> tuple[str, int]:
    """For letters that the terminal lacks: a tree's lines in ASCII, and escapes for the rest."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    text = error.object[error.start : error.end].translate(ASCII_LINES)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def is_open(descriptor: int) -> bool:
    try:
        os.fstat(descriptor)
    except OSError:
        return False
    return True


def fill_closed() -> None:
    """Occupy each closed stream, or the next file to be opened would be taken for it."""
    closed = [descriptor for descriptor in (INPUT, OUTPUT, ERRORS) if not is_open(descriptor)]
    for _ in closed:  # A new descriptor is always the lowest that is free.
        os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)
    if OUTPUT in closed:  # The answer has no reader, just as with a broken pipe.
        reading, writing = os.pipe()
        os.dup2(writing, OUTPUT)
        os.close(reading)
        os.close(writing)


def as_text(raw: io.FileIO, earlier: Any) -> io.TextIOWrapper:
    """The stream to put in the place of an earlier one, which is None if it was closed."""
    codecs.register_error("carole", plainly)
    unbuffered = getattr(earlier, "write_through", False)
    by_line = isinstance(raw, Lossy) or raw.isatty() or unbuffered
    encoding = getattr(earlier, "encoding", "utf-8")
    return io.TextIOWrapper(io.BufferedWriter(raw), encoding, "carole", line_buffering=by_line)


def secure() -> None:
    """Replace this process's standard output and error by the two kinds of stream above."""
    fill_closed()
    sys.stdout = as_text(Output(OUTPUT, "w", closefd=False), sys.stdout)
    sys.stderr = as_text(Lossy(ERRORS, "w", closefd=False), sys.stderr)
