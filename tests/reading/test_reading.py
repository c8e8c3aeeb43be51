"""Users' files: read right, or refused with the cause and the place."""

import codecs
import gzip
import io
import re

import pytest

import carole

CLEAN = "name,legs,café\nant,6,no\nbee,6,yes\nØrn,2,no\n"
ROWS = [["ant", "6", "no"], ["bee", "6", "yes"], ["Ørn", "2", "no"]]


@pytest.fixture
def read(write):
    def read(content, name="table.csv", **options):
        problem = carole.read_table(write(content, name), **options).problem()
        return problem["questions"], problem["rows"]

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("é", "e\u0301"),
        CLEAN.replace("Ørn,2,no", "Ørn,2,NO\u00a0"),
        "".join(f",{line}" for line in CLEAN.splitlines(keepends=True)),
        re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
        "sep=:\n" + CLEAN.replace(",", ":"),
        "My animals,,\n\n" + CLEAN,
        "My animals\n" + CLEAN,
        "Survey,2024\nBy,me\n\n" + CLEAN,
        "Exported:,today,\n" + CLEAN,
        "# my animals, all of them\n" + CLEAN.replace("bee", "# a comment\nbee"),
        CLEAN + "\nFrom a book\nSecond edition\n",
        CLEAN + "(3 rows)\n",
        CLEAN + "Total,14,\n",
        CLEAN.replace("bee", "name,legs,café\nbee"),
        re.sub(r"[^,\n]+", r' "\g<0>" ', CLEAN),
        ",name,legs,café\n0,ant,6,no\n1,bee,6,yes\n2,Ørn,2,no\n",
        "| name | legs | café |\n|---|--:|:-:|\n| ant | 6 | no |\n| bee | 6 | yes |\n|Ørn|2|no|\n",
        f"```csv\n{CLEAN}```\n",
        gzip.compress(CLEAN.encode(), mtime=0),
        codecs.BOM_UTF8 + CLEAN.encode(),
        *(CLEAN.encode(encoding) for encoding in ("utf-16", "utf-16-le", "utf-16-be", "cp1252")),
    ],
)
def test_how_a_file_was_saved_changes_nothing(read, content):
    assert read(content) == (["legs", "café"], ROWS)


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("My animals\n" + CLEAN, "row 1: 'My animals' is taken for a title"),
        (CLEAN.encode("cp1252"), "read as Windows-1252. --encoding"),
        (CLEAN.encode() + b"cat,4,\xff\n", "this is not UTF-8, so it is read as"),
        (CLEAN + "cat,4,YES\n", "row 5, column \"café\": 'YES' is read as 'yes'"),
        (CLEAN + "Source: a book,,\n", "row 5: 'Source: a book' is taken for a note"),
        (CLEAN + "cat,,\n", "row 5: 'cat' has only blanks, but is taken for an object"),
        (CLEAN + CLEAN, "row 5: the headings are repeated here, and left out"),
        (CLEAN.replace(",", ";"), "separated by semicolons"),
        (CLEAN + "Ant,4,no\n", "row 5: 'Ant' and 'ant' are taken for different objects"),
        (CLEAN + "cat,4,Y\n", "'Y' and 'yes' are taken for different replies"),
        (CLEAN + "cat,4,yes or no\n", "one reply. For any of several, write 'yes; no'"),
        (CLEAN + "cat,2/6,no\n", "'2/6' is taken for one reply"),
        (CLEAN + "cat,#DIV/0!,no\n", "'#DIV/0!' looks like an error"),
        (CLEAN + 'cat,",no\ndog,",yes\n', "row 5: a quoted cell runs over several lines"),
        ("p,q,r\n0,0,1\n0,1,1\n1,0,0\n", "Is the column of names missing?"),
        (CLEAN + "Cost,1,2\n", "'Cost' is taken for an object. See --costs"),
        ("name,id,q\nant,1,0\nbee,2,0\ncat,3,1\n", 'column "id": every row has its own'),
        ("legs,kind\n6,ant\n6,bee\n4,cat\n4,dog\n2,hen\n", "If the names are under 'kind'"),
        ("n,mm\n" + "".join(f"o{i},{i % 18}.5\n" for i in range(20)), "tells nearly all"),
        (CLEAN + "Total,14,\n", "row 5: 'Total' is taken for a total, and left out"),
        ("name,q,q\nant,1,2\n", "column 3 repeats a heading, so it is called 'q (2)'"),
        (CLEAN + "Total,4,no\n", "row 5: 'Total' looks like a summary"),
        (CLEAN + "fly,6.0,yes\n", "'6.0' and '6' are taken for different replies"),
        ("ant,6,no\nbee,6,yes\ncat,4,no\n", "Is the row of headings missing?"),
        ("n,id\n" + "".join(f"o{i},{i}\n" for i in range(9)), 'column "id": every row has its own'),
    ],
)
def test_each_guess_is_reported(read, caplog, content, warning):
    read(content)
    assert warning in caplog.text


def test_cells_that_are_not_missing_numbers_or_lists(read):
    cells = [
        "None",
        "NA",
        "null",
        "",
        "007",
        "7",
        "1/2",
        "n/a",
        "31/12/2024",
        "3/Jan/24",
        "over 1/8 inch",
        "[x]",
        "a, b",
    ]
    content = "name,q\n" + "".join(
        f'{cell or "x"!r},"{cell}"\n'.replace("'", '"') for cell in cells
    )
    assert read(content)[1] == [[cell or "x", cell] for cell in cells]


def test_literal_cells_are_as_written(read):
    cells = ["yes", "Yes", " yes", "?", "red/blue"]
    content = "name,q\n" + "".join(f"a,{cell}\n" for cell in cells)
    assert read(content, literal=True)[1] == [["a", cell] for cell in cells]


def test_rows_with_one_name_are_one_object_unless_literal(write):
    path = write("name,q\nfrog,0\nfrog,1\n")
    assert [carole.tree(path, literal=literal).value for literal in (False, True)] == [0, 1]
    named = carole.tree(path, literal=True, stop="name")
    assert "Is it frog (2)?" in str(named)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        (" \n\n", "the file is empty"),
        (",,\n,,\n", "there are no questions"),
        ("ant\nbee\n", "there are no questions"),
        ("name,q\n", "no object below"),
        (CLEAN + "cat,4\n", "row 5: it has 2 cells, but the headings have 3"),
        (CLEAN + "cat,4,no,no\n", "row 5: it has 4 cells"),
        (CLEAN + "cat, tabby,4,\n", "row 5: it has 4 cells"),
        ("name,q\nant,1,2\nbee,3,4\n", "row 2: it has 3 cells"),
        (CLEAN + 'cat,"4,no\ndog,4,no\n', "row 5: this is not valid CSV"),
        (CLEAN + ",4,no\n", "row 5: the object has no name"),
        ("name,,q\nant,1,2\n", "row 1: column 2 has no heading"),
        ("name,q,\nant,1,2\n", "column 3 has no heading"),
        ("ant,0,0\nbee,0,1\ncat,1,0\n", "row 1: every heading is also a reply"),
        (b"PK\x03\x04....", "a workbook"),
        (CLEAN + "cat,4,\0\n", "row 5: this is not"),
        (CLEAN + "caterpillar,16,\0\ndog,4,no\n", "row 5: this is not text"),
        ("<html><table>", "a web page"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "gzip file is damaged"),
        ("Big?: a, b\nRed?: a\netc...\n", "row 3: 'etc...' is not of the form"),
        ("Big?: a, b\nBig?: a\n", "row 2: each line needs a question of its own"),
        ("Objects: a, b\nBig?: a, c\nRed?: a\n", "row 2: 'c' is not in the list of objects"),
        ("Big?:\n", "at least one question and one object"),
    ],
)
def test_a_bad_file_gets_one_line(run, write, content, message):
    done = run("tree", write(content))
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert "table.csv" in done.err
    assert message in done.err


@pytest.mark.parametrize(
    "content",
    [
        "Objects: cat, dog, box\nAn animal?: cat, dog\nDoes it bark?: dog\n",
        "# Pets\n\nDictionary: {cat, dog, box}\n- An animal?: Cat, dog,\n- Does it bark? : dog\n",
        '{cat, dog, box}\n  • {cat, dog} ("An animal?")\n  • {dog} ("Does it bark?)\n',
    ],
)
def test_a_list_of_questions(read, content):
    rows = [["cat", "yes", "no"], ["dog", "yes", "yes"], ["box", "no", "no"]]
    assert read(content, "list.txt") == (["An animal?", "Does it bark?"], rows)


def test_colons_and_commas_in_a_list(read):
    content = 'Is the ratio 2:1?: "Smith, J.", 12:30\nred: 12:30\n'
    rows = [["Smith, J.", "yes", "no"], ["12:30", "yes", "yes"]]
    assert read(content, "list.txt") == (["Is the ratio 2:1?", "red"], rows)


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode("utf-16"))))
    done = run("tree", "-")
    assert (done.status, "3 objects, 2 questions" in done.out) == (0, True)
    assert "standard input: the file is empty" in run("tree", "-").err


def test_many_warnings_of_one_kind_are_counted(read, caplog):
    read("name,q,r\nx,0,0\n" + "".join(f"o{i},,\n" for i in range(50)))
    assert len(caplog.records) == 6
    assert "row 8: likewise here, and in 44 more" in caplog.text


@pytest.mark.parametrize("cell", ["?", "Unknown", "variable", "yes; no", "[yes, no]"])
def test_several_replies_have_no_mean(cell, run, write):
    done = run("tree", write(f'{CLEAN}cat,4,"{cell}"\n'), "--minimize", "mean")
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert f"row 5, column \"café\": '{cell}' allows several replies" in done.err
