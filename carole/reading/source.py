"""A file as text, and what each reader makes of it."""

import codecs
import logging
import re
from dataclasses import dataclass
from pathlib import Path

from carole.exact.errors import InputError
from carole.files import PathLike

MAX_BYTES = 256 * 2**20
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "a workbook",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF": "a PDF",
}


@dataclass(frozen=True)
class Source:
    name: str
    text: str  # its lines end in \n

    def place(self, row: int | None, column: str | None) -> str:
        place = self.name if row is None else f"{self.name}, row {row}"
        return place if column is None else f'{place}, column "{column}"'

    def error(self, message: str, row: int | None = None, column: str | None = None) -> InputError:
        return InputError(f"{self.place(row, column)}: {message}")

    def warn(self, message: str, row: int | None = None, column: str | None = None) -> None:
        logging.getLogger("carole").warning("%s: %s", self.place(row, column), message)


@dataclass(frozen=True)
class Sheet:
    questions: list[str]
    rows: list[list[str]]  # a name, and a cell for each question
    numbers: list[int]  # [row]: where the file has it


def read_source(path: PathLike) -> Source:
    file = Source(str(path), "")
    try:
        with Path(path).open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise file.error(f"{error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise file.error(f"the file is over {MAX_BYTES >> 20} MiB, which is the limit.")
    for start, kind in NOT_TEXT.items():
        if data.startswith(start):
            raise file.error(f"this is {kind}, not text. Save the table as CSV.")
    text = re.sub(r"\r*\n|\r", "\n", decode(file, data)).lstrip("\ufeff").removesuffix("\x1a")
    if "\0" in text:
        raise file.error(
            "this is not text: it holds a zero byte.", text.split("\0")[0].count("\n") + 1
        )
    if not text.strip():
        raise file.error("the file is empty.")
    return Source(file.name, text)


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
