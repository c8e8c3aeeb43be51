"""Workbooks: xlsx, ods and xls. python-calamine reads every value.

An xlsx or ods file is first inspected here, for what calamine's values do not show:

- A sheet's size. calamine allocates the whole rectangle before it tells the size, so one far cell
  in a tiny file would abort the process. The size that a file declares may be false.
- The cells that hold an error, or a formula that was never computed. calamine gives a blank for
  both, which would silently be read as a reply.
- Whether rows or columns are hidden, and the merged cells of an ods file.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any
from xml.parsers import expat

from carole.reading.formats.grid import FAULT, Grid, filled, is_filled
from carole.reading.formats.records import text_of
from carole.reading.source import CHUNK, ZIP, Source
from carole.reading.text import choose_sheet
from carole.support.budget import paced
from carole.support.clock import Stop
from carole.support.errors import InputError
from carole.support.wording import plural, shown

HOLDS_ERROR = f"{FAULT}this cell holds an error, such as #N/A. Put a reply there, or ? for any."
NOT_COMPUTED = f"{FAULT}this formula has no value. Open the workbook, and save it again."
ADDRESS = re.compile(r"\$?([A-Za-z]{1,7})\$?([0-9]{1,10})")
Area = tuple[tuple[int, int], tuple[int, int]]  # the first and last cell's row and column, from 0


@dataclass
class Outline:
    """What calamine does not tell of a sheet."""

    height: int = 0
    width: int = 0
    faults: dict[tuple[int, int], str] = field(default_factory=dict)  # by row and column, from 1
    hidden: bool = False
    is_ods: bool = False
    merged: list[Area] = field(default_factory=list)  # only for ods

    def reach(self, row: int, column: int) -> None:
        """Grow to hold this cell."""
        self.height = max(self.height, row)
        self.width = max(self.width, column)


def read(source: Source, data: bytes, label: str | None) -> Grid:
    """The grid of the sheet that `label` names, or else of the first that looks like a table."""
    try:
        import python_calamine as calamine
    except ImportError:
        raise source.error(
            "reading a workbook needs the extra `workbooks`: pip install python-calamine. "
            "Or save the table as CSV."
        ) from None
    with decoding(source):
        outlines = outlines_of(source, data) if data.startswith(ZIP) else None
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [s.name for s in sheets if label or s.visible == calamine.SheetVisibleEnum.Visible]
        if label is None and outlines is not None:
            names = [name for name in names if outlines[name].height]
            # A sheet of notes has one column, so it goes last.
            names.sort(key=lambda name: outlines[name].width < 2)
        if not names:
            raise source.error("the workbook is empty.")
        name = names[choose_sheet(source, label, "sheet", names)]
        if len(sheets) > 1:
            source = replace(source, name=f"{source.name}, sheet {shown(name)}")
        found = Outline() if outlines is None else outlines[name]
        source.require_grid(found.height, found.width)
        sheet = book.get_sheet_by_name(name, load_merged_cells=not found.is_ods)
        rows = [[*map(cell, row)] for row in paced(sheet.to_python(skip_empty_area=False))]
        merged = found.merged if found.is_ods else sheet.merged_cell_ranges
    if outlines is None:
        source.warn("in this old format an error such as #N/A reads as a blank. Prefer xlsx.")
    if found.hidden:
        source.warn("some rows or columns are hidden. They are read like the rest.")
    mark_faults(rows, found)
    spread(source, rows, merged)
    numbered = [(number, cells) for number, cells in enumerate(rows, 1) if is_filled(cells)]
    if not numbered:
        raise source.error("the sheet is empty.")
    return Grid(source, numbered, workbook=True)


@contextmanager
def decoding(source: Source) -> Iterator[None]:
    """Report a damaged file. It shows as any error of zipfile or expat, or a panic in Rust."""
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, Stop, SystemExit):
        raise
    except BaseException as error:
        reason = " ".join(str(error).split())[:100]
        raise source.error(
            f"this is not a workbook that can be read ({reason}). "
            "Save it as xlsx, ods or CSV, without a password."
        ) from None


def cell(value: Any) -> str:
    """A value as a spreadsheet shows it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # A spreadsheet shows 15 digits: the rest is the noise of its arithmetic.
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.15g}"
    return text_of(value)


def mark_faults(rows: list[list[str]], found: Outline) -> None:
    """Mark the cells without a value. They are refused only if their columns are used."""
    for (row, column), fault in found.faults.items():
        rows += [[] for _ in range(row - len(rows))]
        cells = rows[row - 1]
        cells += [""] * (column - len(cells))
        if fault == HOLDS_ERROR or not cells[column - 1]:
            cells[column - 1] = fault
    width = max(map(len, rows), default=0)
    for cells in rows:
        cells += [""] * (width - len(cells))


def spread(source: Source, rows: list[list[str]], merged: list[Area]) -> None:
    """A merged cell stands for each cell that it covers, unless it is a title."""
    count = covered = 0
    for (top, left), (bottom, right) in merged:
        if top >= len(rows) or left >= len(rows[top]) or not (text := rows[top][left]):
            continue
        if filled(rows[top]) == [left] and right > left:
            continue
        count += 1
        for cells in rows[top : bottom + 1]:
            width = len(cells[left : right + 1])
            cells[left : left + width] = [text] * width
            covered += width
            source.require(cells=covered)
    if count:
        source.warn(
            f"{plural(count, 'merged cell')}: each stands for all the cells that it covers."
        )


def outlines_of(source: Source, data: bytes) -> dict[str, Outline]:
    """The outline of each sheet, by its name. An archive that unpacks to too much is refused."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = 0
        for member in archive.infolist():
            with archive.open(member) as stream:
                while chunk := stream.read(CHUNK):
                    size += len(chunk)
                    source.require(bytes=size)
        if "content.xml" in archive.namelist():
            sheets = ods_outlines(archive)
            # calamine lays out all the sheets of this format at once; allow room for two.
            source.require(cells=sum(s.height * s.width for s in sheets.values()) // 2)
            return sheets
        if "xl/workbook.xml" in archive.namelist():
            return {name: xlsx_outline(archive, path) for name, path in sheet_paths(archive)}
    raise source.error("this is a zip archive, but not xlsx or ods. Save the table as one, or CSV.")


def elements(archive: zipfile.ZipFile, path: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The name, without its prefix, and the attributes of each element of an XML file."""

    def refuse(*_: object) -> None:
        raise ValueError("it declares XML entities")

    found: list[tuple[str, dict[str, str]]] = []
    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse
    parser.StartElementHandler = lambda tag, pairs: found.append((tag.rpartition(":")[2], pairs))
    with archive.open(path) as stream:
        for chunk in paced(iter(lambda: stream.read(CHUNK), b"")):
            parser.Parse(chunk, False)
            yield from found
            found.clear()
        parser.Parse(b"", True)
        yield from found


def sheet_paths(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    """The name of each sheet of an xlsx file, and the member of the archive that holds it."""
    members = {f"/{name.lower()}": name for name in archive.namelist()}
    targets = {
        attributes["Id"]: posixpath.join("/xl", attributes["Target"])
        for tag, attributes in elements(archive, "xl/_rels/workbook.xml.rels")
        if tag == "Relationship"
    }
    for tag, attributes in elements(archive, "xl/workbook.xml"):
        if tag == "sheet":
            link = next(value for key, value in attributes.items() if key.endswith(":id"))
            yield attributes["name"], members[posixpath.normpath(targets[link]).lower()]


def xlsx_outline(archive: zipfile.ZipFile, path: str) -> Outline:
    """The outline of a sheet, in which `c` is a cell, `v` or `is` a value and `f` a formula."""
    found = Outline()
    row = column = 0
    kind = None  # of the latest cell, until an element comes that is not its value or formula
    for tag, attributes in elements(archive, path):
        if tag == "c":
            row, column = address(attributes["r"]) if "r" in attributes else (row, column + 1)
            kind = attributes.get("t", "n")
            if kind == "e":
                found.reach(row, column)
                found.faults[row, column] = HOLDS_ERROR
        elif tag in ("v", "is"):
            found.reach(row, column)
        elif tag == "f" and kind not in (None, "str"):  # A computed text may well be empty.
            found.reach(row, column)
            found.faults.setdefault((row, column), NOT_COMPUTED)
        else:
            kind = None
        if tag == "row":
            row = int(attributes.get("r", row + 1))
            column = 0
        if tag in ("row", "col") and attributes.get("hidden") in ("1", "true"):
            found.hidden = True
    return found


def address(text: str) -> tuple[int, int]:
    """The row and column, from 1.

    >>> address("AB12")
    (12, 28)
    """
    if not (match := ADDRESS.fullmatch(text)):
        raise ValueError(f"{text!r} is not the address of a cell")
    column = 0
    for letter in match[1].upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(match[2]), column


def ods_outlines(archive: zipfile.ZipFile) -> dict[str, Outline]:
    """The outline of each sheet. One element may stand for many equal rows or cells."""

    def count(attributes: dict[str, str], what: str) -> int:
        return max(1, int(attributes.get(f"table:number-{what}", 1)))

    sheets: dict[str, Outline] = {}
    found = Outline()
    top = bottom = right = 0  # of the cells that the latest element stands for, from 1
    for tag, attributes in elements(archive, "content.xml"):
        if tag == "table":
            found = sheets.setdefault(attributes.get("table:name", ""), Outline(is_ods=True))
            bottom = 0
        elif tag == "table-row":
            top = bottom + 1
            bottom += count(attributes, "rows-repeated")
            right = 0
        elif tag in ("table-cell", "covered-table-cell"):
            left = right + 1
            right += count(attributes, "columns-repeated")
            if attributes.get("calcext:value-type") == "error":
                found.reach(top, left)
                found.faults[top, left] = HOLDS_ERROR
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                found.reach(bottom, right)
            height = count(attributes, "rows-spanned")
            width = count(attributes, "columns-spanned")
            if height > 1 or width > 1:
                found.merged.append(((top - 1, left - 1), (top + height - 2, left + width - 2)))
        elif tag == "p":
            found.reach(bottom, right)
        if attributes.get("table:visibility") in ("collapse", "filter"):
            found.hidden = True
    return sheets
