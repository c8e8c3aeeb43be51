"""One table in each format, and what the reader makes of a file."""

import csv
import io
import json
import zipfile
from xml.sax.saxutils import escape, quoteattr

import openpyxl

from carole.core.command import call
from carole.reading.formats import describe
from carole.reading.settings import Settings


def described(table, max_size=None, **how):
    return describe(table, call(Settings, how | {"max_size": max_size}))


def content(table):
    """The headings and the rows. A cell with several replies is a set."""
    columns = ([c[0] if len(c) == 1 else set(c) for c in column] for column in table.columns)
    return [["name", *table.questions], *map(list, zip(table.names, *columns, strict=True))]


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_json(rows):
    return json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]])


def as_xlsx(rows=None, edit=None, **sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, lines in (sheets or {"Sheet": rows}).items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    if edit:
        edit(book.worksheets[0])
    book.save(data)
    return data.getvalue()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def ods_cell(value, more=""):
    kind = '"string"' if isinstance(value, str) else f'"float" office:value={quoteattr(str(value))}'
    text = f"<text:p>{escape(str(value))}</text:p>"
    return f"<table:table-cell {more} office:value-type={kind}>{text}</table:table-cell>"


def as_ods(rows):
    """A row is a list of values, or its XML."""
    lines = (
        row
        if isinstance(row, str)
        else f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>"
        for row in rows
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "calcext")
    )
    sheet = f'<table:table table:name="Sheet">{"".join(lines)}</table:table>'
    body = f"<office:body><office:spreadsheet>{sheet}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )


def as_nexus(rows):
    def quote(text):
        return "'{}'".format(text.replace("'", "''"))

    (_, *questions), *body = rows
    states = [list(dict.fromkeys(column)) for column in list(zip(*body, strict=True))[1:]]
    labels = ", ".join(
        f"{q} {quote(question)} / {' '.join(map(quote, replies))}"
        for q, (question, replies) in enumerate(zip(questions, states, strict=True), 1)
    )
    game = "\n".join(
        f"{quote(name)} {''.join(str(s.index(c)) for s, c in zip(states, cells, strict=True))}"
        for name, *cells in body
    )
    return (
        f"#NEXUS\nBEGIN DATA; DIMENSIONS NTAX={len(body)} NCHAR={len(questions)};\n"
        f"CHARSTATELABELS {labels};\nMATRIX\n{game}\n;\nEND;\n"
    )


FORMATS = {
    "csv": as_csv,
    "tsv": lambda rows: as_csv(rows, "\t"),
    "json": as_json,
    "xlsx": as_xlsx,
    "ods": as_ods,
    "nex": as_nexus,
}
