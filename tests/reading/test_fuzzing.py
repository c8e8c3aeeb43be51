"""Our parsers on any input: a sound result or a clear error, and what was written is read back."""

import gzip
import json
import logging
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import carole
from carole.reading.table.cells import read_amounts, written
from carole.reading.text import fold, tidy
from carole.support.numbers import parse_count, parse_number, parse_size
from tests.support.games import ROOT
from tests.support.tables import FORMATS, as_csv, content, described, unzipped, zipped

ROWS = [["name", "q", "w"], ["a", "x", "1"], ["b", "y/z", "2"], ["c", "?", "0.5"], ["d", "x", "3"]]
NEXUS = """#NEXUS [c] begin taxa; title t; dimensions ntax=2; taxlabels a 'b c'; end;
begin characters; link taxa=t; dimensions nchar=3; format symbols="0~2" equate="x=(01)" matchchar=.;
charstatelabels 1 q / u v, 2 w; matrix
a 0(12)?
'b c' x.-
; end;"""
PIECES = [
    *"\n\n\t ,,;|\"'/?:#[](){}=-.01ax\r\ufeff\u0130\x85\\",
    *("sep=", "null", "true", "1e9", '"data"', '"columns"', '"index"', "```", "Total", "objects: "),
    *(" interleave", " transpose", " tokens", " nolabels", " datatype=dna", " matrix ", " end; "),
]
SAMPLES = {
    "csv": as_csv(ROWS),
    "records": FORMATS["json"](ROWS),
    "lists": json.dumps({"columns": ROWS[0], "data": ROWS[1:], "index": [*"pqrs"]}),
    "keyed": json.dumps({"a": {"q": [1, 2], "w": 1}, "b": {"q": {"r": None}, "w": 2}}),
    "nexus": NEXUS,
    "questions": 'Objects: a, b, c\nq?: a, "b"\n{a} ("w")\n',
}
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "transpose": st.booleans(),
        "literal": st.booleans(),
        "header": st.sampled_from([None, None, 0, 2]),
        **{key: st.sampled_from([None, None, "w", 1, 2]) for key in ("names", "ignore", "weights")},
        "costs": st.sampled_from([None, "d", 3]),
    },
)
scraps = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)


@st.composite
def edited(draw, text, pieces=scraps):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(pieces) + text[start + draw(st.integers(0, 4)) :]
    return text


@pytest.fixture(autouse=True)
def quiet(caplog):
    caplog.set_level(logging.ERROR, "carole")


def sound_or_refused(path, **how):
    try:
        table = described(path, **how)
    except carole.InputError as error:
        assert str(error).startswith(str(path))
        return
    assert table.names and table.questions
    assert all(map(tidy, table.names))
    assert len(set(table.questions)) == len(table.questions) == len(table.columns)
    for replies, column in zip(table.replies, table.columns, strict=True):
        assert len(column) == len(table.names)
        assert {reply for cell in column for reply in cell} == set(replies)
        assert all(cell and list(cell) == [r for r in replies if r in cell] for cell in column)
        assert len({*map(str if table.literal else fold, replies)}) == len(replies)
    assert bool(table.overlap) == any(len(cell) > 1 for column in table.columns for cell in column)
    assert table.weights is None or (len(table.weights) == len(table.names) and any(table.weights))
    assert table.costs is None or len(table.costs) == len(table.questions)


@given(data=st.binary(max_size=40) | st.lists(scraps, max_size=20).map("".join), how=OPTIONS)
def test_any_file(write, data, how):
    sound_or_refused(write(data, "any"), **how)


@pytest.mark.parametrize("sample", SAMPLES)
@given(data=st.data(), how=st.just({}) | OPTIONS)
def test_a_damaged_table(write, sample, data, how):
    sound_or_refused(write(data.draw(edited(SAMPLES[sample])), "any"), **how)


@pytest.mark.parametrize(
    ("suffix", "member"), [("xlsx", "xl/worksheets/sheet1.xml"), ("ods", "content.xml")]
)
def test_a_damaged_workbook(write, suffix, member):
    members = unzipped(FORMATS[suffix](ROWS))

    @given(edited(members[member].decode(), st.text('019AZ"<>/e', max_size=4)))
    def read(text):
        sound_or_refused(write(zipped(members | {member: text}), "any"))

    read()


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers(0, 2) | st.sampled_from(["", "a", "a/b", "?"]),
        lambda inner: (
            st.lists(inner, max_size=3)
            | st.dictionaries(
                st.sampled_from(["", "0", "a?", "name", "columns", "data", "index"]), inner
            )
        ),
        max_leaves=12,
    )
)
def test_any_json(write, value):
    sound_or_refused(write(json.dumps(value), "any.json"))


@given(
    st.lists(st.lists(scraps | st.text(max_size=4), min_size=1, max_size=3), min_size=1, max_size=5)
)
def test_any_replies_can_be_written_in_a_cell(write, cells):
    cells = [[reply.replace("\0", "") for reply in cell] for cell in cells]
    rows = [["name", "q", "r"], *([f"o{i}", written(cell), "x"] for i, cell in enumerate(cells))]
    (column, _) = described(write(as_csv(rows)), header=1).columns
    assert [{*map(fold, cell)} for cell in column] == [{*map(fold, cell)} for cell in cells]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_plain_table_is_read_back(write, suffix):
    cells = st.sampled_from(["x", "y z", "1", "2,5", "é", "it's", '6"'])

    @given(st.lists(st.lists(cells, min_size=2, max_size=2), min_size=1, max_size=5))
    def read(body):
        rows = [["name", "q", "r"], *([f"o{i // 2}", *row] for i, row in enumerate(body))]
        assert content(described(write(FORMATS[suffix](rows), f"t.{suffix}"))) == rows

    read()


@given(st.text("0123456789.,_^*/()eE-+ kb%$'\n٣²", max_size=14))
def test_any_text_is_a_number_or_a_clear_error(text):
    def amount(text, place):
        return read_amounts([text], [place], "cost", ";")[0]

    for parse in (parse_number, parse_count, parse_size, amount):
        try:
            assert parse(text, "N") >= 0
        except carole.InputError as error:
            assert str(error).startswith("N: ")


@given(
    st.from_regex(r"[0-9]{1,9}(/0*[1-9][0-9]?|(\.[0-9]{0,6})?(e[-+]?[0-9]{1,2})?)", fullmatch=True)
)
def test_numbers_agree_with_the_standard_library(text):
    assert parse_number(text, "N") == Fraction(text)


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests" / "released" / "certificates").iterdir()), ids=lambda p: p.name
)
def test_a_damaged_certificate_is_rejected_or_true(path):
    """If its problem is unchanged, the sample's own value is the truth."""
    data, genuine = path.read_bytes(), carole.verify(path)
    text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
    pieces = st.sampled_from(
        [*'0129",:[]{}-/', "", "", "[]", "null", "1e3", "\\ud800", '"0"', "9" * 5000]
    )

    @given(edited(text, pieces))
    def check(text):
        try:
            claim = carole.verify(carole.Certificate(text.encode()))
        except carole.Rejected as reason:
            assert str(reason).isprintable()
        else:
            assert claim.problem != genuine.problem or claim.lower <= genuine.lower <= claim.upper

    check()
