"""Small tables that once gave wrong keys, or were refused; and others of their kinds."""

from fractions import Fraction
from pathlib import Path

import pytest

import carole
from tests.support.tables import as_csv, content, described

CASES = Path(__file__).parent / "cases"
BOTH = {"+", "-"}
MATRIX = "#NEXUS\nBEGIN DATA; DIMENSIONS NTAX=2 NCHAR=4;\n{}\nEND;\n{}"
ANIMALS = "name,legs,leg hairs,tail\nant,6,yes,no\nbee,6,no,no\ncat,4,yes,yes\n"


@pytest.mark.parametrize(
    ("name", "how", "value", "groups"),
    [
        ("range-brackets.csv", {}, 2, []),
        ("range-dash.csv", {}, 2, []),
        ("lab-codes.csv", {}, 2, []),
        ("plus-minus.csv", {}, 1, [["Alpha", "Beta"]]),
        ("minus-signs.csv", {}, 2, [["Beta", "Gamma"]]),
        ("name-not-first.csv", {}, 2, []),
        ("comma-lists.csv", {"split": ","}, 1, [["Marsh moss", "Hill moss"]]),
        ("percent.csv", {"percent": 90}, 2, [["Alpha", "Beta"]]),
        ("slash-pair.csv", {"states": "slant/butt"}, 1, []),
        ("one-unknown-row.csv", {"drop": "fragment"}, 2, []),
        ("mixed.nex", {}, 2, []),
        ("later-block.nex", {}, 2, []),
        ("dots.nex", {}, 2, []),
        ("comment-in-name.nex", {}, 1, []),
    ],
)
def test_the_right_result(name, how, value, groups):
    result = carole.tree(CASES / name, **how)
    assert (result.status, result.value, result.inseparable) == ("proved", value, groups)
    assert carole.verify(result.certificate, table=CASES / name, **how).upper == value


@pytest.mark.parametrize(
    ("name", "words", "remedy"),
    [
        ("range-dash.csv", "read as a measurement", {"measure": "leaf mm"}),
        ("comma-lists.csv", "--split ','", {"split": ","}),
        ("percent.csv", "--percent 90", {"percent": 90}),
        ("slash-pair.csv", "--states", {"states": 2}),
        ("remarks.csv", "--ignore", {"ignore": "remarks"}),
        ("turned.csv", "--transpose", {"transpose": True}),
        ("exset.nex", "'doubtful', which is not obeyed. Give --ignore 1", {"ignore": 1}),
        ("one-unknown-row.csv", "'Fragment'", {"drop": "Fragment"}),
        ("one-unknown-row.csv", "--drop", {"max_unknown": 70}),
    ],
)
def test_a_warning_names_its_remedy(name, words, remedy):
    assert words in described(CASES / name).notes[0]
    assert described(CASES / name, **remedy).notes == ()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            ",Oak,Ash,Elm\nleaf,lobed,oval,oval\nbud,red,black,red\nbark,rough,grey,grey\n",
            "--transpose",
        ),
        ("n,q,seen\na,0,\nb,1,ask the herbarium\nc,1,\n", "looks like remarks"),
        ("n,q\na,red or blue\nb,blue or green\n", "--split 'or'"),
        ("n,p,q\na,99,0\nb,2,95\nc,50,100\n", "--percent 90"),
        ("genus,species,q\nSalix,alba,0\nMorus,alba,1\n", "'alba' are taken for one object"),
        (
            MATRIX.format(
                "MATRIX a 0000 b 1111;", "BEGIN SETS; CHARSET x = 3-.; EXSET * y = 1 x; END;"
            ),
            "--ignore 1,3,4",
        ),
    ],
)
def test_other_warnings_of_those_kinds(write, text, words):
    assert words in " ".join(described(write(text)).notes)


@pytest.mark.parametrize(
    ("cells", "how", "meant"),
    [
        (["+", "\u2013", "d", "±", "nd", "+ / -"], {}, ["+", "\u2013", *[{"+", "\u2013"}] * 4]),
        (["Positive", "V"], {}, ["Positive", {"Positive", "negative"}]),
        (["+", "w", "V"], {}, ["+", "w", {"+", "-", "w"}]),
        (["V", "ND"], {}, [BOTH, BOTH]),
        (["a", "d", "v", "-"], {}, ["a", "d", "v", "-"]),
        (["+", "V"], {"lists": "q"}, ["+", "V"]),
        (["Aa", "AA", "a/b"], {"states": "q"}, ["Aa", "AA", "a/b"]),
        (["a", "b", "N/A"], {"unknown": "n/a"}, ["a", "b", {"a", "b"}]),
        (["orange or red", "a|b"], {"split": ["or", "|"]}, [{"orange", "red"}, {"a", "b"}]),
        (
            ["90%", "10 %", "89.5%", "", "+", "0-5"],
            {"percent": 90},
            ["+", "-", BOTH, BOTH, "+", "-"],
        ),
        (["0.99", "0.5", "0"], {"percent": 90}, ["+", BOTH, "-"]),
        (["✓", "", "✓"], {}, ["✓", "no", "✓"]),
    ],
)
def test_what_codes_mean(write, cells, how, meant):
    rows = [["name", "q", "r"], *([f"o{i}", cell, "+"] for i, cell in enumerate(cells))]
    assert [row[1] for row in content(described(write(as_csv(rows)), **how))[1:]] == meant


@pytest.mark.parametrize(
    ("text", "names", "questions"),
    [
        ("id,Species_name,q\n1,ant,0\n2,bee,1\n", ("ant", "bee"), ("q",)),
        ("colour,taxon\nred,ant\nred,bee\n", ("ant", "bee"), ("colour",)),
        ("pet,species\nRex,dog\nFido,dog\n", ("Rex", "Fido"), ("species",)),
    ],
)
def test_the_column_of_names(write, text, names, questions):
    table = described(write(text))
    assert (table.names, table.questions) == (names, questions)


def test_choosing_columns_rows_and_costs(write):
    table = described(write(ANIMALS), only="leg*", drop="b*", cost={"legs": "1/2"})
    assert (table.names, table.questions) == (("ant", "cat"), ("legs", "leg hairs"))
    assert table.costs == (Fraction(1, 2), 1)
    assert table.rules[-2:] == ("Not asked: 'tail'.", "Left out: 'bee'.")
    priced = write(ANIMALS + "cost,2,,4\n")
    assert described(priced, costs="cost", cost="*hairs=3").costs == (2, 3, 4)
    assert described(CASES / "exset.nex", cost=["*=2", "wings=5"]).costs == (2, 5, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--only wing*", "--only: there is no column 'wing*'"),
        ("--measure name", "--measure: 'name' is not among the questions"),
        ("--measure legs --states legs", "both --measure and --states name it"),
        ("--measure legs --literal", "cannot go with --measure"),
        ("--drop dog", "--drop: there is no row 'dog'"),
        ("--drop *", "every object is left out"),
        ("--cost legs", "not of the form COLUMN=C"),
        ("--cost legs=-1", "'-1' is negative"),
        ("--percent 50", "must be over 50"),
        ("--percent 90 --ignore legs", "no column holds percentages"),
        ("--tolerance 120", "at most 100"),
        ("--two-way --ordered legs=4,8", "gives no place to '6'"),
    ],
)
def test_a_bad_option(run, write, options, message):
    done = run("tree", write(ANIMALS), *options.split())
    assert (done.status, message in done.err) == (2, True)


def test_other_programs_formats_are_named(run, write):
    tnt = write("nstates 8;\nxread 'two taxa'\n2 2\na 01\nb 10\n;\n", "t.tnt")
    for path, name in ((CASES / "delta-items.txt", "DELTA"), (tnt, "TNT")):
        done = run("tree", path)
        assert (done.status, f"{name} format. Export it as NEXUS" in done.err) == (2, True)


def test_a_declared_state_gets_no_advice():
    assert described(CASES / "label-advice.nex").notes == ()


def test_a_gap_is_not_applicable():
    assert content(described(CASES / "gap-lead.nex"))[1] == ["Crawler", "absent", "not applicable"]


def test_states_keep_their_own_order(write):
    assert described(CASES / "state-order.nex").origins[0].replies == ("short", "medium", "long")
    assert described(write("n,q\na,10\nb,\nc,9\n")).origins[0].replies == ("9", "10", "")
    split = described(CASES / "state-order.nex", two_way=True, ordered="spines")
    assert [origin.replies for origin in split.origins] == [
        ("short", "medium or long"),
        ("short or medium", "long"),
    ]


def test_a_faulty_matrix_is_refused_only_if_it_is_chosen():
    with pytest.raises(carole.InputError, match="the MATRIX has 2 rows, but NTAX is 3"):
        described(CASES / "later-block.nex", sheet="gene")


def test_the_parts_of_a_mixed_matrix_have_their_own_symbols(write):
    text = "FORMAT DATATYPE=MIXED(DNA:1-2,{}:3-4); MATRIX a AR01 b AG0(01);"
    table = described(write(MATRIX.format(text.format("STANDARD"), "")))
    assert content(table)[1:] == [
        ["a", "A", {"A", "G"}, "0", "1"],
        ["b", "A", "G", "0", {"0", "1"}],
    ]
    with pytest.raises(carole.InputError, match="DATATYPE is 'continuous'"):
        described(write(MATRIX.format(text.format("CONTINUOUS"), "")))


def test_a_comment_may_still_stand_for_a_space(write):
    assert described(write(MATRIX.format("MATRIX a[1]0000 b[2]1111;", ""))).names == ("a", "b")
