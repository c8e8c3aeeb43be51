"""Workbooks, JSON, DataFrames and NEXUS."""

import datetime
import json
import re
import sys

import pandas
import pytest

import carole
from tests.support.tables import as_ods, as_xlsx, content, described, ods_cell, unzipped, zipped

ROWS = [["name", "legs", "wings"], ["ant", "6", "no"], ["bee", "6", "yes"], ["cat", "4", "no"]]
FRAME = pandas.DataFrame(ROWS[1:], columns=ROWS[0]).astype({"legs": float})
RECORDS = json.loads(FRAME.to_json(orient="records"))
TAXA = "begin taxa; dimensions ntax=3; taxlabels ant bee cat; end;"
LABELS = "charstatelabels 1 legs / 6 4, 2 wings / no yes;"


@pytest.fixture
def read(write):
    return lambda data, **how: content(described(write(data, "table"), **how))


def refusal(read, data, **how):
    with pytest.raises(carole.InputError) as error:
        read(data, **how)
    return str(error.value)


@pytest.mark.parametrize("workbook", [as_xlsx, as_ods])
def test_numbers_in_a_workbook(read, workbook):
    cells = [4, 4.0, "4.0", "007", 7, 0.1 + 0.2, 10**12]
    rows = read(workbook([["name", "q"], *([f"o{i}", cell] for i, cell in enumerate(cells))]))
    assert [row[1] for row in rows[1:]] == ["4", "4", "4", "007", "7", "0.3", "1000000000000"]


def test_dates_and_truth_in_a_workbook(read):
    rows = [["name", "seen", "flies"], ["ant", datetime.datetime(2024, 5, 1), False]]
    assert read(as_xlsx(rows))[1] == ["ant", "2024-05-01", "FALSE"]


def test_choosing_a_sheet(read, caplog):
    book = as_xlsx(empty=[], notes=[["Read me"], ["first"]], key=ROWS, old=ROWS[:3])
    assert read(book) == ROWS
    assert "the sheet 'key' is read, not 'old', 'notes'. --sheet chooses" in caplog.text
    assert read(book, sheet="OLD") == read(book, sheet=4) == ROWS[:3]
    assert "sheet 'empty': the sheet is empty" in refusal(read, book, sheet=1)
    assert "no sheet 'keys'. Is it 'key'?" in refusal(read, book, sheet="keys")


def test_merged_cells(read):
    def merge(sheet):
        sheet.merge_cells("A1:C1")
        sheet.merge_cells("B3:B4")

    assert read(as_xlsx([["My animals"], *ROWS], merge)) == ROWS
    ant = ods_cell("ant") + ods_cell(6, 'table:number-rows-spanned="2"') + ods_cell("no")
    bee = ods_cell("bee") + "<table:covered-table-cell/>" + ods_cell("yes")
    lines = (f"<table:table-row>{cells}</table:table-row>" for cells in (ant, bee))
    assert read(as_ods([ROWS[0], *lines, ROWS[3]])) == ROWS


def test_hidden_rows_are_read_and_reported(read, caplog):
    assert read(as_xlsx(ROWS, lambda s: setattr(s.row_dimensions[2], "hidden", True))) == ROWS
    assert "hidden" in caplog.text


@pytest.mark.parametrize(("cell", "message"), [("#REF!", "holds an error"), ("=1+1", "no value")])
def test_a_cell_without_a_value_is_no_blank(read, cell, message):
    book = as_xlsx([*ROWS, ["dog", "4", cell]])
    assert re.search(f'row 5, column "wings": .*{message}', refusal(read, book))
    assert read(book, ignore="wings")[-1] == ["dog", "4"]


def test_an_error_in_ods(read):
    cells = ods_cell("dog") + ods_cell("#N/A", 'calcext:value-type="error"') + ods_cell("no")
    book = as_ods([*ROWS, f"<table:table-row>{cells}</table:table-row>"])
    assert 'row 5, column "legs": this cell holds an error' in refusal(read, book)


@pytest.mark.parametrize("declared", [b"A1:B2", b"A1:XFD1048576"])
def test_the_size_that_a_sheet_declares_is_ignored(read, declared):
    members, sheet = unzipped(as_xlsx(ROWS)), "xl/worksheets/sheet1.xml"
    assert b"A1:C4" in members[sheet]
    assert read(zipped(members | {sheet: members[sheet].replace(b"A1:C4", declared)})) == ROWS


def test_files_that_are_no_workbooks(read, monkeypatch):
    assert "not xlsx or ods" in refusal(read, zipped({"a.csv": "name,q"}))
    for data in (as_xlsx(ROWS)[:-40], b"\xd0\xcf\x11\xe0" + bytes(600)):
        assert "not a workbook that can be read" in refusal(read, data)
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    assert "needs the extra `workbooks`" in refusal(read, as_xlsx(ROWS))


@pytest.mark.parametrize(
    "text",
    [
        *(FRAME.to_json(orient=orient) for orient in ("records", "columns", "split")),
        *(FRAME.set_index("name").to_json(orient=orient) for orient in ("index", "split")),
        FRAME.to_json(orient="records", lines=True),
        json.dumps(ROWS),
        json.dumps(RECORDS, sort_keys=True),
        json.dumps(FRAME.to_dict("list")),
        json.dumps({"version": 2, "animals": RECORDS}),
        json.dumps({"data": {"animals": RECORDS}}),
        json.dumps(
            [{"legs": legs, "wings": wings, "kind": name} for name, legs, wings in ROWS[1:]]
        ),
    ],
)
def test_shapes_of_json(read, text):
    assert read(text) == ROWS


def test_cells_of_json(read, caplog):
    text = """[{"name": "a", "leaf": {"tip": ["x/y", 2], "wet": true}, "n": 0.40e1},
               {"name": "b", "leaf": {"tip": "x", "wet": null}}]"""
    assert read(text) == [
        ["name", "leaf.tip", "leaf.wet", "n"],
        ["a", {"x/y", "2"}, "true", "4"],
        ["b", "x", "", ""],
    ]
    assert "row 2: the key 'n' is absent" in caplog.text
    assert read('{"Big?": ["a", "b"], "Red?": ["b"]}')[1:] == [
        ["a", "yes", "no"],
        ["b", "yes", "yes"],
    ]
    assert read(json.dumps({"old": RECORDS[:2], "new": RECORDS}), sheet="new") == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"name": "a", "q": 1, "q": 2}]', "the key 'q' twice"),
        ('[{"name": "a", "q": 1},]', "not valid JSON"),
        ('[{"name": "a", "q": 1e99999}]', "limit on digits"),
        ('[{"name": "a", "q": [[1]]}]', "row 1: a list in a cell"),
        ('[{"name": "a", "q.r": 1, "q": {"r": 2}}]', "clash"),
        ('[["name", "q"], ["a"]]', "row 1: it has 1 cell"),
        ('{"name": ["a", "b"], "q": [1]}', "differ in length"),
        ('{"name": "a"}', "not a table"),
        ("[]", "not a table"),
        ("[" * 100_000, "nested over 32"),
        ('[{"name": "a", ' + '"q": {' * 40 + "}" * 41 + "]", "nested over 32"),
        ('{"format": 1, "claim": {}, "problem": {}}', "a certificate"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_json(read, text, message):
    assert message in refusal(read, text)


def test_data_frames(caplog):
    for frame in (FRAME, FRAME.set_index("name"), FRAME.set_index("name").rename_axis(None)):
        assert content(described(frame)) == ROWS
    assert content(described(FRAME.iloc[::-1])) == ROWS[:1] + ROWS[:0:-1]
    assert content(described(FRAME.set_index("name").T, transpose=True)) == ROWS
    assert carole.solve(carole.read_table(FRAME)).value == carole.tree(FRAME).value == 2
    cells = {"n": pandas.array([4, None], "Int64"), "x": [0.1, None], "q": [["a", "b"], "a"]}
    frame = pandas.DataFrame(cells, index=["ant", "bee"]).astype({"x": "float32"})
    assert content(described(frame))[1:] == [["ant", "4", "0.1", {"a", "b"}], ["bee", "", "", "a"]]
    assert "2 missing values, read as blank" in caplog.text


def nexus(commands, taxa=""):
    size = "nchar=2" if taxa else "ntax=3 nchar=2"
    return f"#NEXUS\n{taxa}\nbegin characters; dimensions {size};\n{commands};\nend;\n"


@pytest.mark.parametrize(
    "text",
    [
        nexus(f"{LABELS} matrix ant 00 bee 0 [a [nested] comment] 1 'cat'\n1\n0"),
        nexus(f"{LABELS} matrix ant 00 BEE 01 3 10", TAXA),
        nexus(f"{LABELS} format nolabels; matrix 00 01 10", TAXA),
        nexus(f"{LABELS} format transpose; matrix legs 001 wings 010", TAXA),
        nexus(f"{LABELS} format interleave; matrix\nant 0\nbee 0\ncat 1\n\nant 0\ncat 0\nbee 1\n"),
        nexus(f"{LABELS} format matchchar=. interleave=no; matrix ant 00 bee .1 cat 1."),
        nexus(f'{LABELS} format symbols="b a"; matrix ant BB bee ba cat ab'),
        nexus(f'{LABELS} format symbols="1~2" equate="x=2"; matrix ant 11 bee 1x cat 21'),
        nexus(f"{LABELS} format tokens; matrix ant 6 no bee 6 yes cat 4 no"),
        nexus('charlabels legs wings; statelabels 1 6 4, 2 "no" yes,; matrix ant 00 bee 01 cat 10'),
        nexus(f"{LABELS} matrix ant 00 bee 01 cat 10")
        + "begin trees; tree t = (ant,(bee,cat)); end;",
    ],
)
def test_forms_of_nexus(read, text):
    assert read(text) == ROWS


def test_cells_of_nexus(read):
    labels = "charstatelabels 1 'it''s' / red/brown variable, 2 _ / same Same;"
    text = nexus(f"format missing=x; {labels} matrix Aus_(Bus)_cus (0 1)0 'b_c' x1 d -{{01}}")
    assert read(text) == [
        ["name", "it's", "character 2"],
        ["Aus (Bus) cus", {"red/brown", "variable"}, "same"],
        ["b_c", {"red/brown", "variable", "not applicable"}, "Same (2)"],
        ["d", "not applicable", {"same", "Same (2)"}],
    ]
    assert read(text, ignore=1)[0] == ["name", "character 2"]
    assert read(text, literal=True)[1][1] == "red/brown; variable"
    dna = read(nexus("format datatype=dna; matrix a ac b Rt c gY"))
    assert dna[1:] == [["a", "A", "C"], ["b", {"A", "G"}, "T"], ["c", "G", {"C", "T"}]]


def test_choosing_a_matrix(read):
    first = nexus("title sizes; format datatype=continuous; matrix a 1.5 2 b 1 2 c 1 2")
    text = first + nexus(f"title key; {LABELS} matrix ant 00 bee 01 cat 10").removeprefix("#NEXUS")
    assert read(text, sheet="key") == ROWS
    assert "DATATYPE is 'continuous'" in refusal(read, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (nexus("matrix a 00 b 01"), "line 4: the MATRIX has 2 rows, but NTAX is 3"),
        (nexus("matrix a 00 b 01 c 10 d 11"), "'d' starts one row more than NTAX"),
        (nexus("matrix a 00 b 011 c 10"), "'b' has more than NCHAR"),
        (nexus("matrix a 00 b 01 c 1"), "'c' has 1 state, but NCHAR is 2"),
        (nexus("matrix\na 0\nb 01\nc 10\n"), "'b' is not a state, in the row of 'a'"),
        (nexus('format symbols="01"; matrix a 00 b 02 c 10'), "'2' is not a state"),
        (nexus("matrix a 00 b 01 c 1(0"), "not closed with )"),
        (nexus("matrix ant 00 bee 01 dog 10", TAXA), "'dog' is not in TAXLABELS"),
        (nexus("format matchchar=.; matrix a 0. b 01 c 10"), "first taxon"),
        (nexus("charlabels p q r; matrix a 00 b 01 c 10"), "character 3 has labels"),
        (nexus("matrix a 00 [b 01 c 10"), "never closed"),
        (nexus("matrix 'a 00 b 01 c 10"), "has no partner"),
        ("#NEXUS begin data; matrix a 0;", "DIMENSIONS"),
        ("#NEXUS begin data; dimensions ntax=1 nchar=1; matrix a 0", "ends in the middle"),
        ("#NEXUS begin trees; end;", "no MATRIX"),
    ],
)
def test_bad_nexus(read, text, message):
    assert message in refusal(read, text)
