"""A pass over a workbook's XML, for what calamine cannot be asked.

It lays a sheet out whole, so the size must be known first; and it gives a blank for a cell that
holds an error, or a formula that was never computed. Sizes that the file declares are ignored.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat

from carole.reading.source import CHUNK, Source

Area = tuple[tuple[int, int], tuple[int, int]]  # the first and last cell's row and column, from 0
Attributes = dict[str, str]
ADDRESS = re.compile(r"\$?([A-Za-z]{1,7})\$?([0-9]{1,10})")


@dataclass
class Survey:
    height: int = 0
    width: int = 0
    errors: list[tuple[int, int]] = field(default_factory=list)  # rows and columns, from 1
    formulas: list[tuple[int, int]] = field(default_factory=list)  # those that must have a value
    hidden: bool = False
    merged: list[Area] = field(default_factory=list)  # only of ods: calamine knows the others

    def reach(self, row: int, column: int) -> None:
        self.height, self.width = max(self.height, row), max(self.width, column)


def survey(source: Source, data: bytes) -> dict[str, Survey]:
    """By the name of each sheet."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = 0
        for member in archive.infolist():
            with archive.open(member) as stream:
                while chunk := stream.read(CHUNK):
                    source.require(bytes=(size := size + len(chunk)))
        if "content.xml" in archive.namelist():
            sheets = survey_ods(archive)
            # calamine lays out all the sheets of this format at once; allow room for two.
            source.require(cells=sum(s.height * s.width for s in sheets.values()) // 2)
            return sheets
        if "xl/workbook.xml" in archive.namelist():
            return {name: survey_xlsx(archive, path) for name, path in paths(archive).items()}
    raise source.error("this is a zip archive, but not xlsx or ods. Save the table as one, or CSV.")


def scan(
    archive: zipfile.ZipFile,
    path: str,
    start: Callable[[str, Attributes], None],
    end: Callable[[str], None] | None = None,
) -> None:
    """Call back for each element, with its name's prefix left off."""

    def refuse(*_: object) -> None:
        raise ValueError("it declares XML entities")

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse
    parser.StartElementHandler = lambda tag, attributes: start(tag.rpartition(":")[2], attributes)
    if end is not None:
        parser.EndElementHandler = lambda tag: end(tag.rpartition(":")[2])
    with archive.open(path) as stream:
        while chunk := stream.read(CHUNK):
            parser.Parse(chunk, False)
    parser.Parse(b"", True)


def paths(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where an xlsx file keeps each sheet."""
    targets, sheets = {}, {}
    members = {name.lower(): name for name in archive.namelist()}

    def start(tag: str, attributes: Attributes) -> None:
        if tag == "Relationship":
            targets[attributes["Id"]] = posixpath.join("/xl", attributes["Target"])
        elif tag == "sheet":
            link = next(value for key, value in attributes.items() if key.endswith(":id"))
            sheets[attributes["name"]] = members[posixpath.normpath(targets[link])[1:].lower()]

    scan(archive, "xl/_rels/workbook.xml.rels", start)
    scan(archive, "xl/workbook.xml", start)
    return sheets


def survey_xlsx(archive: zipfile.ZipFile, path: str) -> Survey:
    found, row, column = Survey(), 0, 0
    kind, formula = "", False  # of the cell that is open

    def start(tag: str, attributes: Attributes) -> None:
        nonlocal row, column, formula, kind
        if tag == "c":
            column, kind = column + 1, attributes.get("t", "n")
            if "r" in attributes:
                row, column = address(attributes["r"])
            if kind == "e":
                found.reach(row, column)
                found.errors.append((row, column))
        elif tag in ("v", "is"):
            found.reach(row, column)
        elif tag == "f" and kind:
            formula = True
        elif tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        if tag in ("row", "col") and attributes.get("hidden") in ("1", "true"):
            found.hidden = True

    def end(tag: str) -> None:
        nonlocal formula, kind
        if tag == "c":
            if formula and kind != "str":  # the value of a text may well be empty
                found.reach(row, column)
                found.formulas.append((row, column))
            formula, kind = False, ""

    scan(archive, path, start, end)
    return found


def address(text: str) -> tuple[int, int]:
    """
    >>> address("AB12")
    (12, 28)
    """
    if not (match := ADDRESS.fullmatch(text)):
        raise ValueError(f"{text!r} is not the address of a cell")
    column = 0
    for letter in match[1].upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(match[2]), column


def survey_ods(archive: zipfile.ZipFile) -> dict[str, Survey]:
    sheets: dict[str, Survey] = {}
    found = Survey()
    row = last_row = column = 0  # a row's element may stand for many

    def start(tag: str, attributes: Attributes) -> None:
        nonlocal found, row, last_row, column

        def count(what: str) -> int:
            return max(1, int(attributes.get(f"table:number-{what}", 1)))

        if tag == "table":
            found, last_row = sheets.setdefault(attributes.get("table:name", ""), Survey()), 0
        elif tag == "table-row":
            row, last_row, column = last_row + 1, last_row + count("rows-repeated"), 0
        elif tag in ("table-cell", "covered-table-cell"):
            first, column = column + 1, column + count("columns-repeated")
            if attributes.get("calcext:value-type") == "error":
                found.reach(row, first)
                found.errors.append((row, first))
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                found.reach(last_row, column)
            if (span := (count("rows-spanned"), count("columns-spanned"))) != (1, 1):
                found.merged.append(
                    ((row - 1, first - 1), (row + span[0] - 2, first + span[1] - 2))
                )
        elif tag == "p":
            found.reach(last_row, column)
        if attributes.get("table:visibility") in ("collapse", "filter"):
            found.hidden = True

    scan(archive, "content.xml", start)
    return sheets
