"""Telling what format a table is in, by its content, and reading it."""

import os
import re
from dataclasses import replace

from carole.reading.formats import nexus, question_list, records, separated, workbook
from carole.reading.formats.grid import Grid
from carole.reading.settings import Settings
from carole.reading.source import OLD_OFFICE, ZIP, Source, as_text, read_bytes
from carole.reading.table import Table
from carole.reading.table.roles import interpret
from carole.support.errors import InputError

FENCE = re.compile(r"\s*```\w*\n")  # around a table that was pasted from Markdown
MARKUP = re.compile(r"\s*(<\?xml|<html|<!doctype|<table|\{\\rtf)", re.IGNORECASE)
FOREIGN = {  # formats of other programs for keys and matrices, by a line that gives them away
    name: re.compile(line, re.MULTILINE)
    for name, line in {
        "DELTA": r"^ *\*(ITEM DESCRIPTIONS|CHARACTER (LIST|TYPES)|NUMBER OF CHARACTERS)\b",
        "TNT": r"(?i)(^|; *)xread *($|'|[0-9]+ +[0-9])",
    }.items()
}
OPENING = 100_000  # letters in which such a line is sought


def describe(table: object, settings: Settings) -> Table:
    """The table in a file, on standard input (`-`) or in a DataFrame."""
    try:
        return interpret(read_grid(table, settings), settings)
    except MemoryError:
        pass  # Leaving the handler frees what was read.
    name = table if isinstance(table, str | os.PathLike) else "DataFrame"
    raise InputError(f"{name}: there is not enough memory to read this table.")


def read_grid(table: object, settings: Settings) -> Grid:
    """The cells of a table, from the reader of its format."""
    if records.is_frame(table):
        source = Source("DataFrame", "", settings.limits)
        return records.read_frame(sheetless(source, settings), table)
    if not isinstance(table, str | os.PathLike):
        kind = type(table).__name__
        raise InputError(f"A table is the name of a file or a DataFrame, not a {kind}.")
    file, data = read_bytes(table, settings.limits)
    if data.startswith((ZIP, OLD_OFFICE)):
        return workbook.read(file, data, settings.sheet)
    source = as_text(file, data, settings.encoding)
    del data
    source = without_fence(source)
    if MARKUP.match(source.text):
        raise source.error("this is a web page or a document. Save the table as CSV or xlsx.")
    if nexus.recognises(source):
        return nexus.read(source, settings)
    if records.recognises(source):
        return records.read_json(source, settings.sheet)
    for name, line in FOREIGN.items():
        if line.search(source.text, 0, OPENING):
            raise source.error(f"this is in the {name} format. Export it as NEXUS, and read that.")
    read = question_list.read if question_list.recognises(source) else separated.read
    return read(sheetless(source, settings), settings.literal)


def without_fence(source: Source) -> Source:
    """The text within a Markdown code fence, if there is one. Its lines keep their numbers."""
    fence = FENCE.match(source.text)
    if not fence or not source.text.rstrip().endswith("\n```"):
        return source
    within = source.text[fence.end() :].rstrip().removesuffix("```")
    return replace(source, text="\n" * fence[0].count("\n") + within)


def sheetless(source: Source, settings: Settings) -> Source:
    """The source, once it is sure that no sheet was asked of it."""
    if settings.sheet is not None:
        raise source.error("--sheet is for workbooks, JSON and NEXUS. This holds only one table.")
    return source
