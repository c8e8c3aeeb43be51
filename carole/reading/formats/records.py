"""Tables whose cells are values rather than text: JSON and DataFrames."""

import datetime
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import count, pairwise
from numbers import Integral, Real
from typing import Any

from carole.reading.formats import question_list
from carole.reading.formats.grid import Grid
from carole.reading.source import Source
from carole.reading.table.cells import written
from carole.reading.text import choose_sheet, could_be_names, fold
from carole.support.budget import paced
from carole.support.errors import InputError
from carole.support.numbers import MAX_DIGITS
from carole.support.wording import plural, shown

JSON = re.compile(r'\s*(\{\s*"(?:[^"\\]|\\.)*+"\s*:|\[\s*(\{\s*["}]|\[|\]\s*$)|\{\s*\}\s*$)')
SPACE = re.compile(r"\s*")
MAX_NESTING = 32  # far more than a table needs, and far less than Python's stack allows
NAME_KEYS = ("name", "object", "taxon")
SHAPES = 'Write a list of objects, as in [{"name": "ant", "legs": 6}, ...].'


def text_of(value: object) -> str:
    """A value as a cell. A list allows each of its items, and 4.0 is 4.

    >>> text_of(4.0), text_of(None), text_of([1, "b"]), text_of(datetime.datetime(2024, 5, 1))
    ('4', '', '["1", "b"]', '2024-05-01')
    """
    if isinstance(value, str) or value is None:
        return value or ""
    if isinstance(value, list | tuple | set | frozenset) or getattr(value, "ndim", None):
        items = [*map(text_of, value)]  # type: ignore[call-overload]
        return written(sorted(items) if isinstance(value, set | frozenset) else items)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    if isinstance(value, Real) and not isinstance(value, Integral):
        return str(value).removesuffix(".0")
    return str(value)


def framed(source: Source, rows: Iterable[list[str]], names: int = 0) -> Grid:
    """A grid whose first row is the headings. It is row 0, so that the objects count from 1."""
    return Grid(replace(source, text=""), list(enumerate(paced(rows))), framed=True, names=names)


def is_frame(table: object) -> bool:
    """Is it a DataFrame? This tells without importing pandas."""
    return all(hasattr(table, name) for name in ("columns", "index", "iloc", "isna"))


def read_frame(source: Source, frame: Any) -> Grid:
    """The grid of a DataFrame. Its index has the names, unless it only numbers the rows."""

    def label(value: object) -> str:
        return " ".join(map(text_of, value)) if isinstance(value, tuple) else text_of(value)

    source.require_grid(*frame.shape)
    columns = []
    missing = 0
    index = frame.index
    if index.name is not None or index.dtype.kind not in "iu":
        gaps = index.isna() if index.nlevels == 1 else [False] * len(index)
        names = ("" if gap else label(name) for name, gap in zip(index, gaps, strict=True))
        columns.append([label(index.name), *names])
    for c, heading in enumerate(paced(frame.columns, lambda _: len(index))):
        column = frame.iloc[:, c]
        gaps = column.isna().tolist()
        cells = zip(column.array, gaps, strict=True)
        columns.append([label(heading), *("" if gap else text_of(cell) for cell, gap in cells)])
        missing += sum(gaps)
    if not columns:
        raise source.error("it is empty.")
    if len(columns) == frame.shape[1] and len({*columns[0][1:]}) < len(index):
        source.warn("this is taken for the names. `names` chooses.", None, columns[0][0])
    if missing:
        source.warn(
            f"{plural(missing, 'missing value')}, read as blank. pandas takes None, NA and n/a "
            "in a file for missing, unless it is given keep_default_na=False."
        )
    return framed(source, map(list, zip(*columns, strict=True)))


def recognises(source: Source) -> bool:
    """Does the text start like JSON, or is the file named so?"""
    return bool(JSON.match(source.text)) or source.name.lower().endswith((".json", ".jsonl"))


def number(token: str) -> str:
    """One spelling for a number, since in JSON 4, 4.0 and 0.4e1 are the same."""
    if len(token) > MAX_DIGITS or len(token.lower().partition("e")[2].lstrip("+-0")) > 3:
        raise ValueError(f"the number {shown(token)} is over the limit on digits")
    text = f"{Decimal(token):f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def parse(source: Source) -> Any:
    """The JSON value, with numbers as text. Several values, as in JSON Lines, become a list."""

    objects = count()

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        # A row may have objects within it, but hardly ten.
        source.require(rows=next(objects) // 10)
        if len(record := dict(pairs)) < len(pairs):
            keys = sorted(key for key, _ in pairs)
            twice = next(a for a, b in pairwise(keys) if a == b)
            raise ValueError(f"an object has the key {shown(twice)} twice")
        return record

    source.require(cells=source.text.count(",") // 2)
    decoder = json.JSONDecoder(
        parse_int=str,
        parse_float=number,
        parse_constant=lambda token: "" if token == "NaN" else token,
        object_pairs_hook=unique,
    )
    text = source.text
    values = []
    end = 0
    try:
        while (end := SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = decoder.raw_decode(text, end)
            values.append(value)
    except InputError:
        raise
    except ValueError as error:
        raise source.error(f"this is not valid JSON: {error}.") from None
    except RecursionError:
        raise too_deep(source) from None
    return values[0] if len(values) == 1 else values


def too_deep(source: Source) -> Exception:
    return source.error(f"it is nested over {MAX_NESTING} deep, which is the limit.")


def all_are(kind: type, values: Iterable[object]) -> bool:
    return all(isinstance(value, kind) for value in values)


def read_json(source: Source, sheet: str | None) -> Grid:
    """The grid in JSON of any usual shape, which may lie under some keys of an object."""
    value = parse(source)
    if isinstance(value, dict) and {"format", "claim", "problem"} <= value.keys():
        raise source.error("this is a certificate, not a table. carole verify checks it.")
    for _ in range(MAX_NESTING):
        if not isinstance(value, dict):
            break
        if {"columns", "data"} <= value.keys() and all_are(list, value.values()):
            return from_split(source, value)
        keys = [key for key, inner in value.items() if is_table(inner, len(value) == 1)]
        if not keys:
            break
        key = keys[choose_sheet(source, sheet, "table", keys)]
        if len(keys) == 1 and len(value) > 1:
            source.warn(f"only what is under {shown(key)} is read.")
        value = value[key]
        sheet = None
    if sheet is not None:
        raise source.error("--sheet has nothing to choose from: this holds only one table.")
    if value and isinstance(value, list) and all_are(dict, value):
        return from_records(source, value)
    if value and isinstance(value, list) and all_are(list, value) and all(value):
        return from_rows(source, value)
    if value and isinstance(value, dict) and all_are(dict, value.values()):
        return from_keyed(source, value)
    if value and isinstance(value, dict) and all_are(list, value.values()):
        return from_lists(source, value)
    raise source.error(f"this JSON is not a table. {SHAPES}")


def is_table(value: object, only: bool) -> bool:
    """Is a member of an object a table by itself, rather than a column or a record?"""
    if only and isinstance(value, dict):
        return any(isinstance(inner, dict | list) for inner in value.values())
    if not isinstance(value, list) or not value:
        return False
    if len(value) > 1 and all_are(list, value):
        return len({*map(len, value)}) == 1 and len(value[0]) > 1
    return all_are(dict, value)


def cell(source: Source, value: object, row: int) -> str:
    """A JSON value as the text of a cell."""
    if isinstance(value, list):
        if any(isinstance(item, list | dict) for item in value):
            raise source.error("a list in a cell must hold plain replies.", row)
        return written(cell(source, item, row) for item in value)
    if isinstance(value, dict):
        raise source.error(f"{shown(value)} cannot be a cell.", row)
    return json.dumps(value) if isinstance(value, bool) else text_of(value)


def from_rows(source: Source, rows: list[list[Any]]) -> Grid:
    """A list for each row, with the headings first."""
    source.require_grid(len(rows), max(map(len, rows)))
    return framed(source, ([cell(source, v, n) for v in row] for n, row in enumerate(rows)))


def from_split(source: Source, parts: dict[str, list[Any]]) -> Grid:
    """Headings, rows and perhaps an index, as pandas writes them."""
    rows = [parts["columns"], *parts["data"]]
    index = ["", *parts.get("index", ())]
    if not all_are(list, rows) or not all(rows) or len(index) not in (1, len(rows)):
        raise source.error(f"its columns, index and data do not fit together. {SHAPES}")
    if not only_counts(index[1:]):
        rows = [[name, *row] for name, row in zip(index, rows, strict=True)]
    return from_rows(source, rows)


def only_counts(keys: Iterable[object]) -> bool:
    """Are the keys just 0, 1, 2 and so on?"""
    return all(key == str(i) for i, key in enumerate(keys))


def flatten(
    source: Source, record: dict[str, Any], path: tuple[str, ...]
) -> Iterator[tuple[str, Any]]:
    """The values in nested objects, each under its keys joined by points."""
    if len(path) >= MAX_NESTING:
        raise too_deep(source)
    for key, value in record.items():
        if isinstance(value, dict):
            yield from flatten(source, value, (*path, key))
        else:
            yield ".".join((*path, key)), value


def from_records(
    source: Source, records: list[dict[str, Any]], names: list[str] | None = None
) -> Grid:
    """A record for each object. Its name is under a key, unless the `names` are given."""
    source.require_grid(len(records), 1)
    flat = []
    for row, record in enumerate(paced(records), 1):
        pairs = list(flatten(source, record, ()))
        flat.append(dict(pairs))
        if len(flat[-1]) < len(pairs):
            raise source.error("a nested key and a key with a point in it clash.", row)
    keys = list(dict.fromkeys(key for record in flat for key in record))
    if not keys:
        raise source.error(f"its objects are empty. {SHAPES}")
    source.require_grid(len(flat), len(keys))
    doubts = []
    for key in keys:
        if lacking := next((n for n, record in enumerate(flat, 1) if key not in record), 0):
            doubts.append((lacking, f"the key {shown(key)} is absent, which is read as a blank."))
    source.warn_of(doubts)
    rows = [[cell(source, r.get(key), n) for key in keys] for n, r in enumerate(paced(flat), 1)]
    if names is not None:
        named = ([name, *row] for name, row in zip(names, rows, strict=True))
        return framed(source, [["name", *keys], *named])
    return framed(source, [keys, *rows], name_key(source, keys, rows))


def name_key(source: Source, keys: list[str], rows: list[list[str]]) -> int:
    """The column of names. The order of keys may mean nothing, so the first is a last resort."""
    folded = [*map(fold, keys)]
    if called := [folded.index(key) for key in NAME_KEYS if key in folded]:
        return called[0]
    columns = list(zip(*rows, strict=True))
    best = next((c for c, column in enumerate(columns) if could_be_names(column)), 0)
    if not best and len({*columns[0]}) < len(rows):
        source.warn("this is taken for the names. --names chooses.", None, keys[0])
    return best


def from_keyed(source: Source, records: dict[str, dict[str, Any]]) -> Grid:
    """Records under their names; or, as pandas writes them, columns of numbered cells."""
    if len({*map(len, records.values())}) == 1 and all(map(only_counts, records.values())):
        source.warn("each key is taken for a column, since the keys within it count from 0.")
        return from_columns(source, {key: [*cells.values()] for key, cells in records.items()})
    return from_records(source, list(records.values()), list(records))


def from_lists(source: Source, lists: dict[str, list[Any]]) -> Grid:
    """Columns under their headings; or questions, each with the objects that say yes."""
    even = len({*map(len, lists.values())}) == 1
    if all(key.endswith("?") or (question_list.lists_all(key) and not even) for key in lists):
        entries = (
            (n, key, [cell(source, name, n) for name in names])
            for n, (key, names) in enumerate(lists.items(), 1)
        )
        return question_list.tabulate(source, entries, literal=False)
    if not even:
        raise source.error(
            "its lists differ in length, so they are not columns. "
            "If each has the objects that say yes to a question, end each key with '?'."
        )
    source.warn("each key is taken for a column, and the first for the names.")
    return from_columns(source, lists)


def from_columns(source: Source, columns: dict[str, list[Any]]) -> Grid:
    return from_rows(source, [list(columns), *map(list, zip(*columns.values(), strict=True))])
