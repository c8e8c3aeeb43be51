"""Workbooks: xlsx, ods and xls."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from carole.reading.formats.grid import FAULT, Grid, filled, is_filled
from carole.reading.formats.records import text_of
from carole.reading.formats.workbook_xml import Area, Survey, survey
from carole.reading.source import ZIP, Source
from carole.reading.text import choose_sheet
from carole.support.errors import InputError
from carole.support.wording import plural, shown

HOLDS_ERROR = f"{FAULT}this cell holds an error, such as #N/A. Put a reply there, or ? for any."
NOT_COMPUTED = f"{FAULT}this formula has no value. Open the workbook, and save it again."


def read(source: Source, data: bytes, label: str | None) -> Grid:
    try:
        import python_calamine as calamine
    except ImportError:
        raise source.error(
            "reading a workbook needs the extra `workbooks`: pip install python-calamine. "
            "Or save the table as CSV."
        ) from None
    with decoding(source):
        surveys = survey(source, data) if data.startswith(ZIP) else None
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [s.name for s in sheets if label or s.visible == calamine.SheetVisibleEnum.Visible]
        if label is None and surveys is not None:
            names = [name for name in names if surveys[name].height]
        if not names:
            raise source.error("the workbook is empty.")
        if label is None and surveys is not None:  # a sheet of notes has one column
            names.sort(key=lambda name: surveys[name].width < 2)
        name = names[choose_sheet(source, label, "sheet", names)]
        if len(sheets) > 1:
            source = replace(source, name=f"{source.name}, sheet {shown(name)}")
        found = Survey() if surveys is None else surveys[name]
        source.require_grid(found.height, found.width)
        sheet = book.get_sheet_by_name(name)
        rows = [[*map(cell, row)] for row in sheet.to_python(skip_empty_area=False)]
        merged = sheet.merged_cell_ranges or found.merged
    if surveys is None:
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
    """A damaged file shows as any error of zipfile, expat or calamine, even a panic in Rust."""
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        reason = " ".join(str(error).split())[:100]
        raise source.error(
            f"this is not a workbook that can be read ({reason}). "
            "Save it as xlsx, ods or CSV, without a password."
        ) from None


def cell(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # A spreadsheet shows 15 digits: the rest is the noise of its arithmetic.
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.15g}"
    return text_of(value)


def mark_faults(rows: list[list[str]], found: Survey) -> None:
    """They are errors only in the columns that are used."""
    faults = dict.fromkeys(found.formulas, NOT_COMPUTED)
    for (row, column), fault in (faults | dict.fromkeys(found.errors, HOLDS_ERROR)).items():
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
            source.require(cells=(covered := covered + width))
    if count:
        source.warn(
            f"{plural(count, 'merged cell')}: each stands for all the cells that it covers."
        )
