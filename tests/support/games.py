"""Games for the tests."""

import json
import random
from pathlib import Path

import pytest
from hypothesis import strategies as st

import carole
from benchmarks.shared import SHARED
from carole.search.games.game import tabulate, with_winning_reply

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="the third-party tables in ../shared are absent"
)


def slow(*cases):
    """Cases of one parameter, marked as slow."""
    return [pytest.param(case, marks=pytest.mark.slow) for case in cases]


def rows_of(questions, names="abcdefghijklmnop"):
    """Rows from a word for each question, which has a letter for each object's reply."""
    columns = questions.split()
    return [[names[i], *replies] for i, replies in enumerate(zip(*columns, strict=True))]


def table(rows, win=None):
    """A game whose questions are 1, 2, ...: the place of the reply in a row."""
    names, *columns = zip(*rows, strict=True)
    game = tabulate(names, range(1, len(rows[0])), columns, by_name=True)
    return game if win is None else with_winning_reply(game, win)


def csv_text(rows):
    lines = [["name", *(f"q{q}" for q in range(1, len(rows[0])))], *rows]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def certificate_of(rows, **options):
    return json.loads(bytes(carole.solve(table(rows), **options).certificate))


def check(certificate):
    return carole.verify(carole.Certificate(json.dumps(certificate).encode()))


def lopsided(objects, questions, seed, chance=0.15, names=None, replies=2):
    """A random table in which most replies are 0."""
    draw = random.Random(seed)
    return [
        [
            f"o{draw.randrange(names) if names else i}",
            *(draw.randrange(1, replies) * (draw.random() < chance) for _ in range(questions)),
        ]
        for i in range(objects)
    ]


@st.composite
def tables(draw, most_rows=9, most_questions=6):
    """Small tables, with many-valued and lopsided questions, shared names and repeated rows."""
    size = draw(st.integers(1, most_rows))
    cells = st.sampled_from(["01", "0001", "012", "00012", "01234"]).flatmap(
        lambda letters: st.lists(st.sampled_from(letters), min_size=size, max_size=size)
    )
    columns = draw(st.lists(cells, min_size=1, max_size=most_questions))
    shared = st.lists(st.sampled_from("abcde"), min_size=size, max_size=size)
    names = draw(st.just(list("abcdefghijklmnop"[:size])) | shared)
    rows = [list(row) for row in zip(names, *columns, strict=True)]
    for row in draw(st.lists(st.sampled_from(rows), max_size=3)):
        rows.append([draw(st.sampled_from([row[0], "z"])), *row[1:]])
    return rows
