"""Keys are right for real specimens, and as short as any with other cuts or splits."""

import csv
import json
import random
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import carole
from benchmarks.shared import SHARED
from tests.support import brute_messy
from tests.support.games import needs_shared
from tests.support.specimens import keyed_out, specimen
from tests.support.tables import as_csv, described

DATA = SHARED / "data"
TOP = 8  # of the random ranges
SIZES = ("cap-diameter", "stem-height", "stem-width")

ends = st.integers(0, TOP)
ranges = st.one_of(
    st.tuples(ends, st.integers(0, 3)).map(lambda pair: (pair[0], min(TOP, sum(pair)))),
    st.tuples(st.none() | ends, st.none()),
    st.tuples(st.none(), ends),
)
states = st.sets(st.sampled_from("abcde"), min_size=1, max_size=2)
random_rows = st.lists(
    st.tuples(
        st.sampled_from("PQRSTUVW"),
        st.fixed_dictionaries({"x": ranges, "y": ranges, "s": states, "t": states}),
    ),
    min_size=3,
    max_size=7,
)


def as_text(cell):
    if isinstance(cell, set):
        return "; ".join(sorted(cell))
    low, high = cell
    if low is None:
        return "?" if high is None else f"up to {high}"
    return f"{low}+" if high is None else f"{low}-{high}"


def as_table(rows):
    body = ([name, *(as_text(row[column]) for column in "xyst")] for name, row in rows)
    return as_csv([["name", *"xyst"], *body])


def every_question(cells, two_way, ordered):
    """The replies of each row to every cut at a half or whole number, or to every split."""
    if not isinstance(cells[0], set):
        for cut in (Fraction(n, 2) for n in range(-1, 2 * TOP + 2)):
            yield [
                "u" * (low is None or low < cut) + "m" * (high is None or high >= cut)
                for low, high in cells
            ]
    elif not two_way:
        yield ["".join(cell) for cell in cells]
    else:
        found = sorted(set().union(*cells))
        for size in range(1, len(found)):
            for side in [found[:size]] if ordered else combinations(found, size):
                yield [{state in side for state in cell} for cell in cells]


@pytest.mark.parametrize("two_way", [False, True])
@given(rows=random_rows, price=st.sampled_from([None, 2]), seed=st.integers(0, 99))
def test_random_tables(write, two_way, rows, price, seed):
    how = {"measure": "x,y", "two_way": two_way, "cost": price and {"x": price}}
    result = carole.tree(write(as_table(rows)), ordered="t=a,b,c,d,e", jobs=1, **how)
    asked = [
        (replies, price if price and column == "x" else 1)
        for column in "xyst"
        for replies in every_question([row[column] for _, row in rows], two_way, column == "t")
    ]
    brute = [[name, *(replies[i] for replies, _ in asked)] for i, (name, _) in enumerate(rows)]
    best = brute_messy.optimum(brute, costs=[cost for _, cost in asked])
    assert (result.status, result.value) == ("proved", best)
    draw = random.Random(seed)
    for name, row in rows * 10:
        assert name in keyed_out(result.tree, specimen(row, draw))
    if two_way:
        assert {degree for _, degree in result.tree.out_degree} <= {0, 2}


@given(rows=random_rows)
def test_questions_do_not_depend_on_the_order_of_the_rows(write, rows):
    forth, back = (
        described(write(as_table(order)), measure="x,y", two_way=True)
        for order in (rows, rows[::-1])
    )
    assert sorted(forth.questions) == sorted(back.questions)


def test_many_states_still_part_every_pair_that_the_column_does(write):
    cells = ["a; b", "c; d", "e; f", "g; h", "a; c"]
    path = write(as_csv([["name", "q"], *zip("PQRST", cells, strict=True)]))
    game = carole.read_table(path, two_way=True)
    assert game.inseparable() == carole.read_table(path).inseparable() == [["P", "T"], ["Q", "T"]]
    assert "With over 6 states, only one state or one cell's states" in " ".join(game.notes)
    assert ("a or b", "other than a or b") in [origin.replies for origin in game.origins]


def real_rows(name):
    """Each row's own cells: the sizes straight from the file, and states as one column each."""
    how = {"ignore": "family,class"} if name == "mushrooms_measured.csv" else {}
    table = described(DATA / name, **how)
    plain = [
        (question, column)
        for question, column, origin in zip(
            table.questions, table.columns, table.origins, strict=True
        )
        if origin.cut is None
    ]
    rows = [
        {question: set(column[i]) for question, column in plain} for i in range(len(table.names))
    ]
    if how:
        with (DATA / name).open() as file:
            for row, record in zip(rows, csv.DictReader(file, delimiter=";"), strict=True):
                for size in SIZES:
                    numbers = json.loads(record[size], parse_float=Fraction)
                    row[size] = (numbers[0], numbers[-1])
    return list(zip(table.names, rows, strict=True)), how


def assert_right(name, **options):
    rows, how = real_rows(name)
    result = carole.tree(DATA / name, jobs=1, **how, **options)
    draw = random.Random(0)
    for name, row in rows * 5:
        assert name in keyed_out(result.tree, specimen(row, draw))
    return result


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(
    "name", sorted(path.name for path in DATA.glob("*") if path.suffix in (".csv", ".nex"))
)
def test_specimens_of_real_tables(name):
    assert_right(name, time_limit=1, check=False)


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "two_way", "value"),
    [
        ("mushrooms_measured.csv", False, 5),
        ("mushrooms_measured.csv", True, 9),
        ("X1686.nex", False, 6),
        ("X962.nex", True, 5),
        ("mx_test.nex", True, 7),
        ("X1686.nex", True, 7),
        ("zoo.csv", True, 6),
    ],
)
def test_optima_of_real_tables(name, two_way, value):
    """The values are those of an independent trial of the same design."""
    result = assert_right(name, two_way=two_way)
    assert (result.status, result.value) == ("proved", value)


@needs_shared
def test_the_mostly_unscored_taxa_of_a_real_matrix():
    (note,) = described(DATA / "X29171.nex").notes
    assert "33 rows are mostly unscored" in note
    assert "--drop NAME leaves out one, and --max-unknown 70 all" in note
    table = described(DATA / "X29171.nex", max_unknown=70)
    assert (len(table.names), table.notes) == (76, ())
