"""What cells mean, and the options that give columns and rows their roles."""

from fractions import Fraction

import pytest

import carole
from benchmarks.shared import SHARED
from tests.support.games import needs_shared
from tests.support.tables import FORMATS, as_csv, content, described

AWKWARD = [
    *("<5 mm", "ratio 2:1", 'say "hi"', '6"', "A&B", "&lt;", "C:\\", "a\\n b", "{x|y}", "f(x) [y]"),
    *("end", "50% of_it #1 ^2 ~ $", "≤ 3 µm", "Ærø", "猫", "</script>"),
    *("None", "NA", "null", "007", "7", "1/2", "n/a", "31/12/2024", "3/Jan/24"),
]
PETS = (
    "id,pet,legs,coat,share\n1,cat,4,fur,1/2\n2,hen,2,down,0.25\n3,eel,0,skin,25%\n4,cost,1,2.5,\n"
)


@pytest.fixture
def column(write):
    def column(*cells, **how):
        rows = [["name", "q", "r"], *([f"o{i}", cell, "x"] for i, cell in enumerate(cells))]
        return [row[1] for row in content(described(write(as_csv(rows)), **how))[1:]]

    return column


@pytest.mark.parametrize("suffix", FORMATS)
def test_awkward_text_is_kept_as_a_name_a_question_and_a_reply(write, suffix):
    rows = [
        ["name", *AWKWARD],
        *([text, *(text if text == q else "-" for q in AWKWARD)] for text in AWKWARD),
    ]
    assert content(described(write(FORMATS[suffix](rows), f"t.{suffix}"))) == rows


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        (["Yes", "yes ", "YES", "no"], ["Yes", "Yes", "Yes", "no"]),
        (["Rods; Cocci", "Cocci; Rods", "rods"], [{"Rods", "Cocci"}, {"Rods", "Cocci"}, "Rods"]),
        (["red/blue", "dark red / blue"], [{"red", "blue"}, {"dark red", "blue"}]),
        (["r/g", "g/b", "b/r"], [{"r", "g"}, {"g", "b"}, {"b", "r"}]),
        (["[x, f]", "[x]", "['f', 'g']", "[]"], [{"x", "f"}, "x", {"f", "g"}, ""]),
        (["a", "b", "?", "Unknown", "VARIABLE", "a/?"], ["a", "b", *[{"a", "b"}] * 4]),
        (["a", "", "?"], ["a", "", {"a", ""}]),
        (["?", "unknown"], ["?", "?"]),
        (["a; A", "a"], ["a", "a"]),
        (["+", "-", "+/-"], ["+", "-", {"+", "-"}]),
        (["red; n/a", "1/2; 3/4"], [{"red", "n/a"}, {"1/2", "3/4"}]),
        (["big_red/big_blue", "big_red"], [{"big_red", "big_blue"}, "big_red"]),
        (['["and/or"]', '["variable"]', '["a; b", "c"]'], ["and/or", "variable", {"a; b", "c"}]),
    ],
)
def test_what_cells_allow(column, cells, meant):
    assert column(*cells) == meant


def test_marks_that_part_nothing(column):
    cells = ["5 km/h", "brown-w/specks", "ONE_A/STALK", "TWO_A/STALK", "https://a.example/b", "+/-"]
    cells += ["&lt;5 mm", "<b>x</b>", "[0, 5)", "N/A", "over 1/8 inch"]
    assert column(*cells) == cells


def test_a_slash_that_parts_replies_is_reported(column, caplog):
    column("red/blue", "red")
    assert "row 2, column \"q\": 'red/blue' is read as any of 'red', 'blue'" in caplog.text


def test_blanks_as_unknown(column):
    assert column("a", "b", "", " ", blank="unknown") == ["a", "b", {"a", "b"}, {"a", "b"}]


def test_the_roles_of_columns_and_rows(write):
    how = {"names": "PET", "ignore": "id", "weights": "share", "costs": "cost"}
    table = described(write(PETS), **how)
    assert (table.names, table.questions) == (("cat", "hen", "eel"), ("legs", "coat"))
    assert table.weights == (Fraction(1, 2), Fraction(1, 4), Fraction(1, 4))
    assert (table.costs, table.rules[-1], table.notes) == (
        (1, Fraction(5, 2)),
        "Not asked: 'id'.",
        (),
    )
    turned = as_csv(zip(*(line.split(",") for line in PETS.split()), strict=True))
    assert described(write("A title\n" + turned), transpose=True, **how).columns == table.columns


@pytest.mark.parametrize("ignore", ["id,share", ["id", "Share"], [1, 5], ("1,5",)])
def test_ignoring_the_first_column_makes_the_next_the_names(write, ignore):
    table = described(write(PETS), ignore=ignore)
    assert (table.names[0], table.questions) == ("cat", ("legs", "coat"))
    assert 'column "pet": this is taken for the names' in table.notes[0]


@pytest.mark.parametrize(
    ("text", "how", "headings"),
    [
        ("a,0,0\nb,0,1\nc,1,0\n", {"header": 0}, ["column 2", "column 3"]),
        ("x,y,z\nname,p,q\na,0,0\nb,0,1\nc,1,0\n", {"header": 2}, ["p", "q"]),
        (",Leaf,Leaf\nname,tip,rim\na,0,0\nb,0,1\nc,1,0\n", {}, ["Leaf tip", "Leaf rim"]),
        ("name,Leaf,\n,tip,rim\na,0,0\nb,0,1\nc,1,0\n", {}, ["Leaf tip", "Leaf rim"]),
        ("name,span,q\n,(mm),-\na,0,0\nb,0,1\nc,1,0\n", {}, ["span (mm)", "q"]),
        (",q\na,0\nb,0\nc,1\n", {}, ["q"]),
        ("name,q,q,q (2)\na,0,0,0\nb,0,1,0\nc,1,0,0\n", {}, ["q", "q (3)", "q (2)"]),
        ("name,,q\na,0,0\nb,0,1\nc,1,0\n", {"ignore": 2}, ["q"]),
    ],
)
def test_headings(write, text, how, headings):
    table = described(write(text), **how)
    assert (table.names, list(table.questions)) == (("a", "b", "c"), headings)


@pytest.mark.parametrize(
    ("separator", "cells", "weights"),
    [
        (",", ["1,250", "0.125", "1e3", "0"], "1250 1/8 1000 0"),
        (";", ["1,250", "0,5", "1.000,5"], "5/4 1/2 2001/2"),
        (";", ["1.250", "0.5", "1 000"], "5/4 1/2 1000"),
        ("\t", ["$5", "$1,000.50", "1/3"], "5 2001/2 1/3"),
    ],
)
def test_weights_are_exact(write, separator, cells, weights):
    rows = [["name", "q", "w"], *([f"o{i}", i, cell] for i, cell in enumerate(cells))]
    table = described(write(as_csv(rows, separator)), weights="w")
    assert table.weights == tuple(map(Fraction, weights.split()))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (PETS, "--ignore leg", "--ignore: there is no column 'leg'. Is it 'legs'?"),
        (PETS, "--weights zzz", "There are: 'id', 'pet'"),
        (PETS, "--names pet --costs price", "--costs: there is no row 'price'"),
        (PETS, "--names pet --weights pet", "name the same column"),
        (PETS, "--weights share", "row 5, column \"share\": '' is not a weight"),
        (PETS, "--ignore pet,legs,coat,share", "no column is left"),
        (PETS, "--sheet 2", "holds only one table"),
        (PETS, "--header 9", "row 9: --header names a row that is empty"),
        (PETS, "--blank maybe", "not one of reply, unknown"),
        (PETS, "--blank unknown --literal", "cannot go with"),
        ("n,Legs\na,1\nc,4?\n", "--costs c", "row 3, column \"Legs\": '4?' is not a cost"),
        ("n,a,c\nLegs,1,-4\n", "--costs c --transpose", "column 3, row \"Legs\": '-4' is negative"),
        ("n,q\na,1\nc,4\nc,5\n", "--costs c", "names more than one row"),
        ("n,q,w\na,1,0\nb,2,0\n", "--weights w", "every weight is 0"),
        ("n;q;w\na;1;1.250\nb;2;3\n", "--weights w", "'1.250' is ambiguous"),
        ("n\tq\tw\na\t1\t1,250\nb\t2\t3\n", "--weights w", "'1,250' is ambiguous"),
        ("n,q,w\na,1,$1\nb,2,€3\n", "--weights w", "is not in $"),
    ],
)
def test_a_bad_option(run, write, text, options, message):
    done = run("tree", write(text), *options.split())
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_no_game_leaves_out_what_a_table_says(write):
    plain = "n,q,w\na,0,1\nb,1,2\nc,1,1\n"
    for text, how, key, stated in (
        (plain, {"weights": "w"}, "weights", ["1", "2", "1"]),
        (plain, {"costs": "c"}, "costs", ["1", "1"]),
        ("n,q\na,0; 1\nb,1\n", {}, "rows", [["a", ["0", "1"]], ["b", "1"]]),
    ):
        assert carole.verify(carole.tree(write(text), **how).certificate).problem[key] == stated


def test_the_result_says_what_was_understood(run, write):
    done = run("tree", write(PETS), "--names", "pet", "--ignore", "id", "--ignore", "share")
    assert "4 objects, 2 questions. Rows with one name are one object." in done.out
    assert "Not asked: 'id', 'share'." in done.out


@needs_shared
@pytest.mark.parametrize(
    ("name", "rows", "questions", "overlaps"),
    [
        ("zoo", 101, 16, False),
        ("guess_who", 24, 12, False),
        ("animals", 50, 85, False),
        ("flags", 194, 23, False),
        ("pokemon", 1025, 10, False),
        ("sponge", 76, 45, True),
        ("soybean", 683, 35, True),
        ("mushrooms", 173, 17, True),
        ("bacteria", 148, 39, True),
    ],
)
def test_real_tables(name, rows, questions, overlaps):
    table = described(SHARED / "data" / f"{name}.csv")
    assert (len(table.names), len(table.questions)) == (rows, questions)
    assert bool(table.overlap) == overlaps
    assert ["mostly unscored" in note for note in table.notes] == [True] * (name == "soybean")
    if name in ("sponge", "soybean"):  # their slashes are within words
        written = described(SHARED / "data" / f"{name}.csv", literal=True).replies
        assert [{*r} for r in table.replies] == [{x.strip() for x in r} - {"?"} for r in written]
    else:
        assert not [r for replies in table.replies for r in replies if {*r} & {*"[;,/?"}]
