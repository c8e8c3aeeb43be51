"""Diagrams show the whole strategy, and users' text as it is written."""

import csv
import itertools
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import carole
from tests.games import lopsided, table

AWKWARD = [
    *(
        "<5 mm>",
        "ratio 2:1",
        'say "hi"',
        '6"',
        "A&B",
        "&lt;",
        "C:\\",
        "a\\n b",
        "{x|y}",
        "f(x) [y]",
    ),
    *("end", "50% of_it #1 ^2 ~ $", "≤ 3 µm", "Ærø", "猫", "</script>", "[bold]x[/bold]", "\\N"),
]
SVG = "{http://www.w3.org/2000/svg}"


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@pytest.fixture(params=AWKWARD)
def awkward(request, tmp_path):
    """A result in which a text is an object, a question and a reply."""
    text, path = request.param, tmp_path / "table.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["name", text], [text, text], ["other", "plain"]])
    return text, carole.tree(path)


def test_text_and_svg(awkward, tmp_path):
    text, result = awkward
    assert f"\n{text}\n├─ {text} → {text}\n" in str(result)
    result.draw(tmp_path / "tree.svg")
    assert texts((tmp_path / "tree.svg").read_bytes()).count(text) == 3


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_shows_the_same(awkward, tmp_path):
    text, result = awkward
    result.draw(tmp_path / "tree.dot")
    done = subprocess.run(["dot", "-Tsvg", tmp_path / "tree.dot"], capture_output=True, check=True)
    assert texts(done.stdout).count(text) == 3


def test_control_codes_are_shown_and_not_obeyed(tmp_path):
    result = carole.solve(carole.Game(["a\x1b[2J", "b\nc\ud800"], ["q\x07"], lambda q, s: len(s)))
    result.draw(tmp_path / "tree.svg")
    for shown in (str(result).split(), texts((tmp_path / "tree.svg").read_bytes())):
        assert {"a\\x1b[2J", "b\\nc\\ud800", "q\\x07"} <= set(shown)


@pytest.mark.parametrize("seed", range(5))
def test_every_node_has_a_box_and_none_overlap(seed, tmp_path):
    words = " a rather long label that has to be wrapped"
    rows = [
        [f"{cell}{words * (cell if q else i % 3)}" for q, cell in enumerate(row)]
        for i, row in enumerate(lopsided(40, 6, seed, 0.5, replies=4))
    ]
    result = carole.solve(table(rows))
    result.draw(tmp_path / "tree.svg")
    root = ElementTree.parse(tmp_path / "tree.svg").getroot()
    keys = ("x", "y", "width", "height")
    boxes = [[int(r.get(key)) for key in keys] for r in root.iter(f"{SVG}rect") if r.get("x")]
    assert len(boxes) == len(result.tree)
    for x, y, width, height in boxes:
        assert 0 < x < x + width < int(root.get("width"))
        assert 0 < y < y + height < int(root.get("height"))
    for (x, y, w, h), (u, v, s, t) in itertools.combinations(boxes, 2):
        assert x + w <= u or u + s <= x or y + h <= v or v + t <= y


def test_a_large_tree_is_folded_visibly(tmp_path):
    result = carole.number(1500, proof=False)
    result.draw(tmp_path / "tree.txt")
    text = (tmp_path / "tree.txt").read_text(encoding="utf-8")
    folded = sum(
        int(line.split("(folded: ")[1].split()[0])
        for line in text.splitlines()
        if "(folded" in line
    )
    assert "of its 3,000 nodes" in text
    assert 0 < folded == 1500 - text.count("→")


def test_a_failed_write_leaves_the_earlier_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path, result = tmp_path / "tree.svg", carole.number(3)
    path.write_text("earlier")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match=r"No space left.*tree\.svg"):
        result.draw(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
