"""A user's file as bytes and as text, and the places in it that messages name."""

import codecs
import gzip
import io
import logging
import os
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from carole.reading.limits import Limits
from carole.support.errors import InputError
from carole.support.files import PathLike

CHUNK = 2**20
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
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
    name: str
    text: str = ""  # its lines end in \n
    limits: Limits = field(default_factory=Limits)
    notes: list[str] = field(default_factory=list)  # the warnings so far
    axes: tuple[str, str] = ("row", "column")  # what the file has for an object, and a question

    def place(self, row: int | None, column: str | None) -> str:
        place = self.name if row is None else f"{self.name}, {self.axes[0]} {row}"
        return place if column is None else f'{place}, {self.axes[1]} "{column}"'

    def error(self, message: str, row: int | None = None, column: str | None = None) -> InputError:
        return InputError(f"{self.place(row, column)}: {message}")

    def warn(self, message: str, row: int | None = None, column: str | None = None) -> None:
        self.notes.append(f"{self.place(row, column)}: {message}")
        logging.getLogger("carole").warning("%s", self.notes[-1])

    def warn_of(self, doubts: Sequence[tuple[int, str]], column: str | None = None) -> None:
        """Warn of the first few doubts of one kind, each with its row, and count the rest."""
        few = doubts if len(doubts) <= 6 else doubts[:5]
        for row, message in few:
            self.warn(message, row, column)
        if more := len(doubts) - len(few):
            self.warn(f"likewise here, and in {more - 1:,} more.", doubts[len(few)][0], column)

    def require(self, **counts: int) -> None:
        if excess := self.limits.excess(**counts):
            raise self.error(excess)

    def require_grid(self, height: int, width: int) -> None:
        if excess := self.limits.excess_of_grid(height, width):
            raise self.error(excess)

    def lines(self) -> Iterator[str]:
        """With their ends, and one at a time, since the text may fill much of the memory."""
        start = 0
        while start < len(self.text):
            stop = self.text.find("\n", start) + 1 or len(self.text)
            yield self.text[start:stop]
            start = stop


def read_source(path: PathLike) -> Source:
    """A text file; `-` is standard input."""
    return as_text(*read_bytes(path, Limits()))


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
    data = io.BytesIO()
    while chunk := stream.read(CHUNK):
        data.write(chunk.encode() if isinstance(chunk, str) else chunk)
        file.require(bytes=data.tell())
    return data.getvalue()


def as_text(file: Source, data: bytes) -> Source:
    for start, kind in NOT_TEXT.items():
        if data.startswith(start):
            raise file.error(f"this is {kind}, not text. Save it as text, such as CSV.")
    text = decode(file, data).lstrip("\ufeff").removesuffix("\x1a")
    for ending in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(ending, "\n")
    if (zero := text.find("\0")) >= 0:
        raise file.error("this is not text: it holds a zero byte.", text.count("\n", 0, zero) + 1)
    if not text or text.isspace():
        raise file.error("the file is empty.")
    return replace(file, text=text)


def decode(file: Source, data: bytes) -> str:
    encoding = next((name for mark, name in MARKS if data.startswith(mark)), None)
    if encoding is None:
        even, odd = data[0:400:2].count(0), data[1:400:2].count(0)
        if max(even, odd) > 4 * min(even, odd) + len(data[:400]) // 8:
            encoding = "utf-16-le" if odd > even else "utf-16-be"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        row = data[: error.start].count(b"\n") + 1
    # A file with some letters in UTF-8 is damaged rather than older.
    if encoding is None and data.decode("utf-8", "ignore").isascii():
        try:
            text = data.decode("cp1252")
        except UnicodeDecodeError:
            pass
        else:
            file.warn("this is not UTF-8, so it is read as Windows-1252.")
            return text
    raise file.error(
        f"this is not valid {(encoding or 'utf-8').upper()}. Save the file as UTF-8.", row
    )
