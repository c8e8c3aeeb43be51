"""A table as a list of questions, each with the objects that say yes to it.

Objects: barrel, cat, dog, fish
Is it an animal?: cat, dog, fish
{cat, dog} ("can you play with it?")
"""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from carole.reading.formats.grid import Grid
from carole.reading.source import Source
from carole.reading.text import fold, tidy
from carole.support.wording import shown

BULLET = re.compile(r"^\s*(?:[•*-]\s+)?")
SET_FIRST = re.compile(r"\{(.*?)\}(?:\s*\([\"“]?(.*?)[\"”]?\))?")
Entry = tuple[int, str, list[str]]  # a line's number, its question, and the names that say yes


def lists_all(question: str) -> bool:
    """Does this stand where a question would, but introduce the list of all objects?"""
    return fold(question) in ("objects", "dictionary")


def lines_of(source: Source) -> Iterator[tuple[int, str]]:
    """The numbered lines, without bullets, comments and blank lines."""
    lines = (BULLET.sub("", tidy(line)) for line in source.lines())
    return ((n, line) for n, line in enumerate(lines, 1) if line and not re.match("#( |$)", line))


def split_line(line: str) -> tuple[str, str] | None:
    """A line's question and its names. A set with no question is the list of all objects."""
    for mark in ("?:", "? :"):
        if mark in line:
            question, names = line.split(mark, 1)
            return f"{question}?", names
    if match := SET_FIRST.fullmatch(line):
        return match[2] or "objects", match[1]
    question, colon, names = f"{line} ".partition(": ")
    return (question, names) if colon else None


def recognises(source: Source) -> bool:
    """Do most lines have this form? A file that is named as CSV needs question marks, too."""
    lines = [line for _, line in lines_of(Source(source.name, source.text[:100_000]))]
    splits = [split for line in lines if (split := split_line(line))]
    asked = sum(question.endswith("?") for question, _ in splits)
    if 2 * asked > len(lines):
        return True
    named_csv = source.name.lower().endswith((".csv", ".tsv"))
    return not named_csv and 2 * len(splits) > len(lines) and split_line(lines[0]) is not None


def split_names(source: Source, number: int, text: str) -> list[str]:
    """The names between commas. One that holds a comma is quoted, as in CSV."""
    text = text.strip()
    if text.startswith("{") and text.endswith("}") and "," in text:
        text = text[1:-1]
    try:
        names = next(csv.reader([text], skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise source.error(f"a quotation mark is out of place ({error}).", number) from None
    return [tidy(name) for name in names if tidy(name)]


def read(source: Source, literal: bool) -> Grid:
    """The grid of yes and no that a list of questions stands for."""

    def entries() -> Iterator[Entry]:
        for number, line in lines_of(source):
            if (split := split_line(line)) is None:
                example = "Is it an animal?: cat, dog, fish"
                raise source.error(f"{shown(line)} is not of the form {example!r}.", number)
            source.require(rows=line.count(",") // 2)
            yield number, tidy(split[0]), split_names(source, number, split[1])

    return tabulate(source, entries(), literal)


def tabulate(source: Source, entries: Iterable[Entry], literal: bool) -> Grid:
    """A row for each name in the entries, and a column of yes and no for each question."""
    key = str if literal else fold
    names: dict[str, tuple[str, int]] = {}  # by key: its first spelling, and where that is
    declared: set[str] | None = None
    answers: dict[str, set[str]] = {}
    doubts: dict[str, tuple[int, str]] = {}
    for number, question, listed in entries:
        for name in listed:
            first = names.setdefault(key(name), (name, number))[0]
            if first != name:
                doubts.setdefault(name, (number, f"{shown(name)} is read as {shown(first)}."))
            elif re.search(r";|^and ", name):
                doubt = f"{shown(name)} is taken for one name. Put just a comma between names."
                doubts.setdefault(name, (number, doubt))
        if lists_all(question) and declared is None:
            declared = {*map(key, listed)}
        elif question in answers or lists_all(question) or not question:
            raise source.error("each line needs a question of its own.", number)
        else:
            answers[question] = {*map(key, listed)}
        source.require(rows=len(names), columns=len(answers), cells=len(names) * len(answers))
    for name, (spelling, number) in names.items():
        if declared is not None and name not in declared:
            raise source.error(f"{shown(spelling)} is not in the list of objects.", number)
    if not names or not answers:
        raise source.error("there must be at least one question and one object.")
    source.warn_of(list(doubts.values()))
    rows = [
        (number, [spelling, *("yes" if name in yes else "no" for yes in answers.values())])
        for name, (spelling, number) in names.items()
    ]
    return Grid(replace(source, text=""), [(0, ["", *answers]), *rows], framed=True, first=0)
