"""A user's file as bytes and as text, and the places in it that messages name."""

import gzip
import io
import logging
import os
import re
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from carole.reading.limits import Limits
from carole.support.budget import paced
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.wording import shown

CHUNK = 2**20  # bytes read between two checks of the limit on size
LINE = re.compile(r".*\n|.+")
FEW_DOUBTS = 5  # of one kind are spelt out, so that they do not bury other warnings
# The encodings that chardet may choose from. A table gives it little to go on, so with all that it
# knows, a third of short Western files come out wrong. It checks its first choice against its
# second, and does that badly between alphabets: cp1254 is a second that is close to cp1252.
ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be "
    "cp1252 cp1254 cp1251 cp932 cp949 gb18030 big5hkscs"
)
# These show in the bytes. Without its byte-order mark, even UTF-16 is a guess, and is reported.
SELF_EVIDENT = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
ZIP, OLD_OFFICE, GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"
NOT_TEXT = {
    ZIP: "a workbook or a zip archive",
    OLD_OFFICE: "a workbook",
    GZIP: "a gzip archive",
    b"%PDF": "a PDF",
    b"PAR1": "a Parquet file",
    b"SQLite format": "a database",
}

# The contents of files by name. All the cells of a range see a file as it was when the range began.
already_read: ContextVar[Mapping[str, bytes]] = ContextVar("already_read")


@dataclass(frozen=True)
class Source:
    """A user's input: its text, and how messages name a place in it."""

    name: str
    text: str = ""  # its lines end in \n
    limits: Limits = field(default_factory=Limits)
    notes: list[str] = field(default_factory=list)  # the warnings so far
    axes: tuple[str, str] = ("row", "column")  # what the file has for an object, and a question

    def place(self, row: int | None, column: str | None) -> str:
        """The file, row and column, as a message begins with them."""
        place = self.name if row is None else f"{self.name}, {self.axes[0]} {row}"
        return place if column is None else f'{place}, {self.axes[1]} "{column}"'

    def error(self, message: str, row: int | None = None, column: str | None = None) -> InputError:
        """The error to raise for a fault at this place."""
        return InputError(f"{self.place(row, column)}: {message}")

    def warn(self, message: str, row: int | None = None, column: str | None = None) -> None:
        """Log a guess or a doubt about this place, and keep it in `notes`."""
        self.notes.append(f"{self.place(row, column)}: {message}")
        logging.getLogger("carole").warning("%s", self.notes[-1])

    def warn_of(self, doubts: Sequence[tuple[int, str]], column: str | None = None) -> None:
        """Warn of the first few doubts of one kind, each with its row, and count the rest."""
        few = doubts if len(doubts) <= FEW_DOUBTS + 1 else doubts[:FEW_DOUBTS]
        for row, message in few:
            self.warn(message, row, column)
        if more := len(doubts) - len(few):
            self.warn(f"likewise here, and in {more - 1:,} more.", doubts[len(few)][0], column)

    def require(self, **counts: int) -> None:
        """Refuse counts of bytes, rows, columns or cells that are over the limits."""
        if excess := self.limits.excess(**counts):
            raise self.error(excess)

    def require_grid(self, height: int, width: int) -> None:
        """Refuse a grid that is too large, allowing for margins and transposing."""
        if excess := self.limits.excess_of_grid(height, width):
            raise self.error(excess)

    def lines(self) -> Iterator[str]:
        """The lines with their ends, one at a time, since the text may fill much of the memory."""
        return paced(line[0] for line in LINE.finditer(self.text))


@contextmanager
def rereading(contents: Mapping[str, bytes], quietly: bool) -> Iterator[None]:
    """Within this, the files with these names have these contents, and perhaps give no warning."""

    def wanted(_: logging.LogRecord) -> bool:
        return not quietly

    token = already_read.set({**already_read.get({}), **contents})
    logging.getLogger("carole").addFilter(wanted)
    try:
        yield
    finally:
        logging.getLogger("carole").removeFilter(wanted)
        already_read.reset(token)


def read_source(path: PathLike, encoding: str | None = None) -> Source:
    """A text file, whose encoding is detected unless it is given. `-` is standard input."""
    return as_text(*read_bytes(path, Limits()), encoding)


def read_bytes(path: PathLike, limits: Limits) -> tuple[Source, bytes]:
    """A file's content, unpacked if it is gzipped."""
    file = Source("standard input" if path == "-" else os.fspath(path), limits=limits)
    try:
        if (held := already_read.get({}).get(os.fspath(path))) is not None:
            data = drain(file, io.BytesIO(held))
        elif path != "-":
            with Path(path).open("rb") as stream:
                file.require(bytes=os.fstat(stream.fileno()).st_size)
                data = drain(file, stream)
        elif sys.stdin is None:
            raise file.error("it is closed.")
        else:
            data = drain(file, getattr(sys.stdin, "buffer", sys.stdin))
        if data.startswith(GZIP):
            data = drain(file, gzip.GzipFile(fileobj=io.BytesIO(data)))
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise file.error(f"this gzip file is damaged ({error}).") from None
    except OSError as error:
        raise file.error(f"{error.strerror or error}.") from None
    return file, data


def drain(file: Source, stream: Any) -> bytes:
    """All of a stream, unless it runs over the limit on size."""
    data = io.BytesIO()
    while chunk := stream.read(CHUNK):
        data.write(chunk.encode() if isinstance(chunk, str) else chunk)
        file.require(bytes=data.tell())
    return data.getvalue()


def as_text(file: Source, data: bytes, encoding: str | None) -> Source:
    """The file with its text: decoded, and with one kind of line ending."""
    for start, kind in NOT_TEXT.items():
        if data.startswith(start):
            raise file.error(f"this is {kind}, not text. Save it as text, such as CSV.")
    text = decode(file, data, encoding).lstrip("\ufeff").removesuffix("\x1a")
    for ending in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(ending, "\n")
    if (zero := text.find("\0")) >= 0:
        raise file.error("this is not text: it holds a zero byte.", text.count("\n", 0, zero) + 1)
    if not text or text.isspace():
        raise file.error("the file is empty.")
    return replace(file, text=text)


def decode(file: Source, data: bytes, encoding: str | None) -> str:
    """The text in the encoding that is given, or else in the one that chardet detects."""
    guessed = False
    if encoding is None:
        import chardet

        # It must see every byte, since the first letter beyond ASCII may be the file's last.
        found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS.split())
        # It names none for what starts like a binary format, as the heading "BMI" does.
        encoding = found["encoding"] or "utf-8"
        guessed = encoding.lower() not in SELF_EVIDENT
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        advice = "Save the file as UTF-8, or name its encoding with --encoding."
        row = data.count(b"\n", 0, error.start) + 1
        raise file.error(f"this is not valid {encoding.upper()}. {advice}", row) from None
    except (LookupError, TypeError, ValueError):
        examples = "such as utf-8 or windows-1251"
        raise InputError(f"--encoding: {shown(encoding)} is not an encoding, {examples}.") from None
    if guessed and not (text.isascii() and data.isascii()):
        file.warn(f"this is not UTF-8, so it is read as {encoding}. --encoding chooses.")
    return text
