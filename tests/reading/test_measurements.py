"""Numbers, ranges and units; and when a column is taken for a measurement."""

import datetime
from fractions import Fraction

import pandas as pd
import pytest

import carole
from tests.support.tables import as_csv, as_json, as_nexus, as_xlsx, described


def rows_with(cells, heading="size"):
    return [["name", heading, "q"], *([f"o{i}", cell, "x"] for i, cell in enumerate(cells))]


@pytest.fixture
def read(write):
    def read(*cells, heading="size", separator=",", **how):
        return described(write(as_csv(rows_with(cells, heading), separator)), **how)

    return read


def spans(table):
    """The ranges of the first column as `low:high`, or None if it is no measurement."""
    character = table.characters[0]
    if character.states:
        return None
    ends = ((c.low, c.high) if c else (None, None) for c in character.cells)
    return " ".join(":".join("" if x is None else f"{float(x):g}" for x in pair) for pair in ends)


@pytest.mark.parametrize(
    ("meant", "spellings"),
    [
        ("4:8", ["4-8", "4 \u2013 8", "4 to 8", "[4, 8]", "[4,8]", "[4; 8]", "(4, 8]", "4..8"]),
        ("4:8", ["[4-8]", "between 4 and 8", "from 4 to 8", "6 ± 2", "4 or 8", "4; 6-8"]),
        ("4:8", ["[4, 6, 8]", '["8", "4"]', "4.0-8.00", "4e0-0.8E1"]),
        ("2:11", ["(2-)4-8(-11)", "(2)4-8(11)", "(2\u2013) 4\u20138 (\u201311)", "2(-11)"]),
        (":14", ["up to 14", "<14", "≤ 14", "14 or less", "to 10(-14)", "Under 14"]),
        ("3:", [">3", "3+", "at least 3", "3 or more", ">= 3"]),
        ("-5:-2", ["-5--2", "\u22125 to \u22122", "[-5, -2]"]),
        ("0.5:1.5", ["0.5-1.5", ".5-1.5", "0,5-1,5", "[0,5; 1,5]", "[0,5, 1,5]"]),
        ("800:1200", ["800-1,200", "800-1 200", "800-1'200"]),
        ("7:7", ["7", "[7]", "+7"]),
        (":", ["", "?", "NA", "-", "[]", "4; ?"]),
    ],
)
def test_ways_to_write_a_range(read, meant, spellings):
    for spelling in spellings:
        assert spans(read(spelling, measure="size")) == meant, spelling


@pytest.mark.parametrize(
    ("heading", "cells", "meant", "question"),
    [
        ("leaf", ["5 mm-1 cm", "2-3 cm"], "5:10 20:30", "leaf: under 15 mm?"),
        ("leaf (cm)", ["5-10 mm", "2-3"], "0.5:1 2:3", "leaf (cm): under 1.5 cm?"),
        ("leaf", ["1-2 in", "[6, 7] cm"], "2.54:5.08 6:7", "leaf: under 5.5 cm?"),
        ("life", ["1 day", "4-6 days"], "1:1 4:6", "life: under 2 days?"),
        ("petals", ["4-5", "6-9"], "4:5 6:9", "petals: 5 or fewer?"),
        ("height", ["4-5", "6-9"], "4:5 6:9", "height: under 5.5?"),
        ("mass", ["80-93 g", "0.12 kg"], "80:93 120:120", "mass: under 100 g?"),
    ],
)
def test_units_and_round_cuts(read, heading, cells, meant, question):
    table = read(*cells, heading=heading, measure=heading)
    assert (spans(table), table.questions) == (meant, (question, "q"))


@pytest.mark.parametrize(
    ("cells", "separator", "message"),
    [
        (
            ["4-8", "6-9", "large"],
            ",",
            "row 4, column \"size\": 'large' is not a number or a range",
        ),
        (["4-8", "6-9", "9-3"], ",", "'9-3' is not a range, since its numbers descend"),
        (["4-8 mm", "6-9 mm", "2 g"], ",", "'2 g' has the unit 'g'"),
        (["4-8 mm", "6-9 cubits"], ",", "'6-9 cubits' has the unit 'cubits'"),
        (["4-8", "6-9", "5 rarely"], ",", "has no unit, while other cells have 'rarely'"),
        (["4-8 mm", "6-9 cm", "5"], ",", "'5' has no unit"),
        (["1-2", "1.250-3"], ";", "'1.250-3' is ambiguous"),
        (["1-2", "1,250-3"], "\t", "'1,250-3' is ambiguous"),
        (["4-8", "6-9", "4/5"], ",", "'4/5' is not a number"),
    ],
)
@pytest.mark.parametrize("how", [{}, {"measure": "size"}])
def test_what_cannot_be_understood_is_named(read, cells, separator, message, how):
    with pytest.raises(carole.InputError) as caught:
        read(*cells, separator=separator, **how)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("cells", "meant", "warning"),
    [
        (["2-5", "5-10"], "2:5 5:10", "read as a measurement"),
        (["2-5", "4", "?"], "2:5 4:4 :", "read as a measurement"),
        (["4-8", "4 to 8"], "4:8 4:8", "read as a measurement"),
        (["2-4", "3,5"], "2:4 3.5:3.5", "the comma is taken to mark decimals"),
        (["[0,5; 2]", "[1,5]"], "0.5:2 1.5:1.5", "the comma is taken to mark decimals"),
        (["2-5 mm", "4-6"], "2:5 4:6", "the unit is taken to be 'mm'"),
        (["2-5", "4-6", "04-May"], "2:5 4:6 :", "is a date among numbers"),
        (["1", "2", "2.5"], None, None),
        (["<5", "5-10", ">10"], None, None),
        (["[0, 5)", "[5, 10)"], None, None),
        (["1; 2", "2; 3"], None, None),
        (["2024-05-01", "2024-03-02"], None, None),
        (["[1, 4]", "[6, 9]"], None, "If it is a range, give --measure"),
        (["4-8 mm long", "6-9 mm"], "4:8 6:9", "read as a measurement"),
        (["4-8 mm dry", "6-9 mm dry"], None, "look like ranges that overlap"),
        (["[1, 3]", "[2, 4]", "[1, 2, 5]"], None, "look like ranges that overlap"),
        (["May-July", "Jun\u2013Sep"], None, "'May-July' looks like a range"),
        (["pink to red", "red"], None, "'pink to red' looks like a range"),
    ],
)
def test_a_column_that_no_option_names(read, cells, meant, warning):
    table = read(*cells)
    assert spans(table) == meant
    assert warning in " ".join(table.notes) if warning else not table.notes


def test_real_lists_and_declared_states_are_measured_only_on_request(write):
    lists = rows_with([[4, 10], [6, 8]])
    frame = pd.DataFrame(lists[1:], columns=lists[0])
    nexus = write(as_nexus(rows_with(["4-10", "6-8"])), "t.nex")
    for table in (write(as_json(lists), "t.json"), frame, nexus):
        assert spans(described(table)) is None
        assert spans(described(table, measure="size")) == "4:10 6:8"


def test_other_readings_on_request(read):
    cells = ("[4, 10]", "[6, 8]")
    assert read(*cells, lists="size").columns[0] == (("4", "10"), ("6", "8"))
    assert read(*cells, states="s*").columns[0] == (("[4, 10]",), ("[6, 8]",))
    assert read(*cells, lists="size").notes == ()


def test_a_tolerance_widens_every_range(read):
    assert spans(read("10-20", "21-30", "-10 to 0", tolerance="10%")) == "9:22 18.9:33 -11:0"
    assert "no ranges to widen" in read("a", "b", tolerance=2.5).notes[0]


def test_a_range_that_became_a_date_in_a_workbook(write):
    table = described(write(as_xlsx(rows_with([3, "6-7", datetime.date(2024, 5, 4)])), "t.xlsx"))
    assert "row 4, column \"size\": '2024-05-04' is a date among numbers" in table.notes[0]


def test_the_tree_says_where_it_cuts(write):
    tree = carole.tree(write("name,leaf mm\nA,4-8\nB,5-8\nC,13-20\n")).tree
    assert (tree.nodes[0]["column"], tree.nodes[0]["cut"]) == ("leaf mm", Fraction(10))
    assert [(e["reply"], e["below"], tree.nodes[n]["secrets"]) for n, e in tree[0].items()] == [
        ("under 10 mm", True, ["A", "B"]),
        ("10 mm or more", False, ["C"]),
    ]


def test_a_table_with_no_cut_still_has_a_key(write):
    path = write("name,leaf\nA,4-8\nB,5-9\n")
    result = carole.tree(path)
    assert (result.value, result.inseparable) == (0, [["A", "B"]])
    assert carole.verify(result.certificate, table=path).upper == 0
