"""Diagrams show the whole strategy, readably, or say what they leave out."""

import itertools
import json
import os
import pickle
import re
import runpy
import sys
from functools import partial
from html import escape
from pathlib import Path
from xml.etree import ElementTree

import networkx
import pytest
from hypothesis import given, settings

import carole
from carole.drawing import FORMATS
from carole.drawing import liar as graphs
from carole.exact.liar import no, yes
from tests.support.consumers import SVG, call, svg_size, svg_texts
from tests.support.games import EXAMPLES, ROOT, SHARED, lopsided, needs_shared, table, tables

ROWS = lopsided(12, 5, 0, 0.4, names=9, replies=3)
TEXT_FORMATS = [
    suffix for suffix, chosen in FORMATS.items() if not (chosen.painted or chosen.package)
]


@pytest.fixture
def drawn(tmp_path):
    """The text of a result's diagram, or of its certificate's."""

    def drawn(source, suffix, **layout):
        path = tmp_path / f"drawn{suffix}"
        if isinstance(source, carole.Result):
            source.draw(path, **layout)
        else:
            carole.draw(source, path, **layout)
        return path.read_text(encoding="utf-8")

    return drawn


def read_data(text):
    """The root, and for each node its attributes and where each reply leads."""
    data = json.loads(text)
    nodes = {node["id"]: (node, {}) for node in data["nodes"]}
    for edge in data["edges"]:
        nodes[edge["source"]][1][edge["reply"]] = edge["target"]
    return data["graph"]["root"], nodes


def read_graphml(text):
    graph = networkx.parse_graphml(text)
    nodes = {name: (dict(node), {}) for name, node in graph.nodes.items()}
    for node, _ in nodes.values():
        node |= {"secrets": node["secrets"].split("\n")} if "secrets" in node else {}
    for source, target, reply in graph.edges(data="reply"):
        nodes[source][1][reply] = target
    return graph.graph["root"], nodes


def read_key(text):
    nodes = {}
    for step, question in re.findall(r"^ *(\d+)\. (.*)  \(", text, re.MULTILINE):
        nodes[f"go to {step}"] = {"question": question}, {}
    for step, reply, end in re.findall(r"^ +(\d+)[a-z]+  (.*) \.{3,} (.*)$", text, re.MULTILINE):
        nodes[f"go to {step}"][1].update(dict.fromkeys(re.split(", | or ", reply), end))
        nodes.setdefault(end, ({"secrets": end.split(", ")}, {}))
    last = text.splitlines()[-1]
    return ("go to 1", nodes) if nodes else (0, {0: ({"secrets": last.split(", ")}, {})})


READERS = {".json": read_data, ".graphml": read_graphml, ".txt": read_key}


def replay(exported, reply):
    """The names at the end, and the questions asked."""
    at, nodes = exported
    for asked in itertools.count():
        node, replies = nodes[at]
        if not replies:
            return node["secrets"], asked
        at = replies[reply(node["question"], asked)]


@settings(max_examples=15)
@given(tables())
def test_replaying_an_export_identifies_every_secret(drawn, rows):
    result = carole.solve(table(rows))
    for (suffix, read), merge in itertools.product(READERS.items(), (None, "subtrees")):
        exported = read(drawn(result.certificate, suffix, merge=merge))
        plays = [replay(exported, lambda q, _, row=row: row[int(q)]) for row in rows]
        assert max(asked for _, asked in plays) == result.value
        for row, (names, _) in zip(rows, plays, strict=True):
            assert row[0] in names
            assert len(names) == 1 or set(names) == {r[0] for r in rows if r[1:] == row[1:]}


def holds(question, secret):
    if bound := re.fullmatch(r"Is it at most (\d+)\?", question):
        return secret <= int(bound[1])
    ranges = re.findall(r"(\d+)(?:\.\.(\d+))?", question)
    return any(int(first) <= secret <= int(last or first) for first, last in ranges)


@pytest.mark.parametrize("suffix", READERS)
def test_replaying_an_export_survives_every_lie(suffix, drawn):
    exported = READERS[suffix](drawn(carole.liar(16, lies=1), suffix))
    for secret, lie in itertools.product(range(1, 17), range(8)):

        def reply(question, asked, secret=secret, lie=lie):
            return "yes" if holds(question, secret) != (asked == lie) else "no"

        names, asked = replay(exported, reply)
        assert (names, asked <= 7) == ([str(secret)], True)


@pytest.mark.parametrize(
    "position", [(16, 0), (100, 0), (16, 0, 0), (10**6, 0), (10**6, 0, 0), (10**40,), (9, 40, 7000)]
)
def test_a_graph_over_positions_wins_in_time(position, drawn):
    result = carole.liar(position=position)
    root, nodes = read_data(drawn(result.certificate, ".json", merge="positions"))
    assert len({tuple(node.get("position", ())) for node, _ in nodes.values()} - {()}) == sum(
        bool(replies) for _, replies in nodes.values()
    )
    level = {(root, position)}
    for _ in range(result.value):
        later = set()
        for at, counts in level:
            node, replies = nodes[at]
            if sum(counts) > 1:
                assert tuple(map(int, node["position"])) == counts
                move = tuple(map(int, node["move"]))
                later |= {(replies["yes"], yes(counts, move)), (replies["no"], no(counts, move))}
        level = later
    assert {(nodes[at][0]["ending"], sum(counts)) for at, counts in level} == {("found", 1)}


def test_equal_positions_are_drawn_once_and_stay_concrete(drawn):
    result = carole.liar(16, lies=1)
    words = " ".join(svg_texts(drawn(result, ".svg")))
    assert len(result.tree) == 223
    assert words.count("e.g. Is it") == len(
        {p for _, p in result.tree.nodes(data="position") if sum(p) > 1}
    )
    assert (
        "Is it among the lowest 4 of A and 4 of B? 8 in A, 8 in B e.g. Is it in 1..4, 9..12?"
        in words
    )
    numbered = svg_texts(drawn(result, ".svg", merge="subtrees"))
    assert "Is it in 1..4, 9..12?" in numbered
    assert any(text.startswith("go to step") for text in numbered)
    assert drawn(result, ".dot", merge="none").count(" -> ") == 222


def test_comparisons_keep_their_numbers(drawn):
    texts = svg_texts(drawn(carole.liar(22, lies=1, ask="threshold"), ".svg"))
    assert "Is it at most 11?" in texts
    assert not any("pile" in text for text in texts)


def test_too_many_positions_give_way_to_the_steps(drawn, monkeypatch):
    monkeypatch.setattr(graphs, "MOST_POSITIONS", 0)
    certificate = carole.liar(10**6, lies=2).certificate
    key = drawn(certificate, ".txt")
    assert key.count("questions left") == len(json.loads(bytes(certificate))["strategy"])
    assert "every easier position" in key


def assert_tidy(svg):
    """Every box and every line of text is on the page, no two collide, and every link leads on."""
    root, (width, height, _) = ElementTree.fromstring(svg), svg_size(svg)
    keys = ("x", "y", "width", "height")
    boxes = [[float(r.get(key)) for key in keys] for r in root.iter(f"{SVG}rect") if r.get("x")]
    lines = []
    for text in root.iter(f"{SVG}text"):
        x, y, size = (float(text.get(key)) for key in ("x", "y", "font-size"))
        length = 0.4 * size * len(text.text)
        lines.append([x - length / 2 * bool(text.get("text-anchor")), y - 0.7 * size, length, size])
    for shapes in (sorted(boxes), sorted(lines)):
        for i, (x, y, w, h) in enumerate(shapes):
            assert 0 < x < x + w < width
            assert 0 < y < y + h < height
            near = itertools.takewhile(lambda other, end=x + w: other[0] < end, shapes[i + 1 :])
            assert all(y + h <= v or v + t <= y for _, v, _, t in near)
    texts = svg_texts(svg)
    links = {text[11:] for text in texts if text.startswith("go to step ")}
    assert sorted(links) == sorted(text[5:] for text in texts if text.startswith("Step "))
    return len(boxes) - sum(text.startswith("go to step ") for text in texts)


@pytest.mark.parametrize("direction", ["right", "down"])
@pytest.mark.parametrize("objects", [1, 12, 40, 150])
def test_every_node_has_a_box_and_none_overlap(objects, direction, drawn):
    words = " a rather long label that has to be wrapped"
    rows = [
        [f"{cell}{words * (cell if q else i % 3)}" for q, cell in enumerate(row)]
        for i, row in enumerate(lopsided(objects, 6, objects, 0.5, replies=4))
    ]
    result = carole.solve(table(rows), proof=False)
    assert assert_tidy(drawn(result, ".svg", direction=direction)) == len(result.tree)


@pytest.mark.parametrize("direction", [None, "right"])
@pytest.mark.parametrize(("n", "k"), [(100, 1), (10**6, 1), (10**6, 3), (2, 6), (10**60, 1)])
def test_positions_are_tidy_and_no_ribbon(n, k, direction, drawn):
    svg = drawn(carole.liar(n, lies=k).certificate, ".svg", direction=direction)
    assert_tidy(svg)
    width, height, _ = svg_size(svg)
    assert max(width, height) <= max(1800, 3.2 * min(width, height))


def test_a_deep_tree_is_cut_into_panels(drawn):
    chain = carole.solve(carole.Game(range(60), range(60), lambda q, s: q == s), proof=False)
    svg = drawn(chain, ".svg")
    assert assert_tidy(svg) == 119
    assert max(svg_size(svg)) < 1700


@needs_shared
def test_the_zoo_reads_from_left_to_right(drawn):
    result = carole.tree(SHARED / "data" / "zoo.csv")
    svg = drawn(result, ".svg")
    assert assert_tidy(svg) == len(result.tree)
    width, height, smallest = svg_size(svg)
    assert smallest * min(842 / width, 1190 / height) >= 8  # on A3


def test_counts_caption_and_longest_path(drawn):
    result = carole.tree(EXAMPLES / "greedy.csv", strategy="greedy")
    dot = drawn(result, ".dot")
    assert "The strategy greedy takes 5 questions in the worst case." in dot
    assert "Status: proved" in dot
    heavy = re.findall(r"(n\d+) -> (n\d+) .*penwidth", dot)
    assert [end for _, end in heavy[:-1]] == [start for start, _ in heavy[1:]]
    assert (heavy[0][0], len(heavy)) == ("n0", 5)
    tree = result.tree
    below = [networkx.descendants(tree, node) for node in tree if tree[node]]
    counts = [sum(not tree[node] for node in nodes) for nodes in below]
    assert sorted(map(int, re.findall(r"(\d+) candidates", dot))) == sorted(counts)


def test_a_name_at_several_leaves_is_one_candidate(drawn):
    result = carole.solve(table([["a", 0], ["b", 1], ["a", 2]]))
    assert "(2 candidates)" in drawn(result, ".txt")


def test_a_large_tree_is_folded_visibly(drawn):
    result = carole.number(1500, proof=False)
    texts = svg_texts(drawn(result, ".svg"))
    assert "of its 3,000 nodes. carole draw --max-nodes raises" in " ".join(texts)
    folded = [int(text.split()[1]) for text in texts if text.startswith("folded")]
    assert sum(folded) + sum(text.isdigit() for text in texts) == 1500
    assert "olded" not in drawn(result, ".dot", max_nodes=3000) + drawn(result, ".txt")
    assert len(json.loads(drawn(result, ".json"))["nodes"]) == 3000
    assert "of its 3,000 nodes" in str(result)


@pytest.mark.parametrize("suffix", [".svg", ".dot", ".tex", ".mmd", ".md", ".txt"])
def test_limits_fold(suffix, drawn):
    result = carole.number(15, stop="know")
    assert len(re.findall("folded.{1,4} 3 cand", drawn(result, suffix, max_depth=2))) == 4
    assert len(re.findall("folded.{1,4} 7 cand", drawn(result, suffix, max_nodes=9))) == 2
    assert drawn(result, suffix, max_depth=3) == drawn(result, suffix, max_nodes=22)
    assert drawn(result, suffix, max_depth=3) == drawn(result, suffix)


def test_one_question_with_too_many_replies_is_folded(drawn):
    result = carole.solve(carole.Game(range(50), ["which?"], lambda q, s: s))
    svg = drawn(result, ".svg", max_nodes=10)
    assert (assert_tidy(svg), "42 more replies" in svg) == (10, True)


def test_control_codes_are_shown_and_not_obeyed(drawn):
    names = ["a\x1b[2J", "b\nc\ud800"]
    result = carole.solve(carole.Game(names, ["q\x07"], lambda q, s: len(s)))
    for shown in (str(result).split(), svg_texts(drawn(result, ".svg"))):
        assert {"a\\x1b[2J", "b\\nc\\ud800", "q\\x07"} <= set(shown)
    for suffix in TEXT_FORMATS:
        assert drawn(result, suffix).replace("\n", "").isprintable()
    assert replay(read_data(drawn(result, ".json")), lambda q, _: "4")[0] == names[1:]


@pytest.mark.parametrize(
    "solve",
    [
        lambda: carole.solve(table(ROWS), minimize="mean"),
        lambda: carole.solve(table(ROWS), stop="name"),
        lambda: carole.solve(table(ROWS), fixed=True),
        lambda: carole.mastermind(2, 3),
        lambda: carole.number(1, stop="know"),
        lambda: carole.liar(1, lies=1),
        lambda: carole.liar(questions=8, lies=1),
    ],
)
def test_a_certificate_draws_as_its_result_does(solve, drawn):
    result = solve()
    for suffix in TEXT_FORMATS:
        assert drawn(result.certificate, suffix) == drawn(result, suffix)


@pytest.mark.slow
def test_the_same_input_gives_the_same_bytes(tmp_path):
    script = (
        "import carole, sys\n"
        "for name in ('cover', 'liar-position'):\n"
        "    for suffix in sys.argv[2:]:\n"
        "        carole.draw(f'{sys.argv[1]}/format-1-{name}.json', name + suffix)"
    )
    for seed in "12":
        (tmp_path / seed).mkdir()
        arguments = (
            sys.executable,
            "-c",
            script,
            ROOT / "tests/released/certificates",
            *TEXT_FORMATS,
        )
        call(*arguments, cwd=tmp_path / seed, env=os.environ | {"PYTHONHASHSEED": seed})
    first, second = ({f.name: f.read_bytes() for f in (tmp_path / s).iterdir()} for s in "12")
    assert (first, len(first)) == (second, 2 * len(TEXT_FORMATS))


@pytest.mark.parametrize("suffix", [".svg", ".html"])
def test_a_failed_write_leaves_the_earlier_file(suffix, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path, result = tmp_path / f"tree{suffix}", carole.number(3)
    path.write_text("earlier")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match=r"No space left.*tree\."):
        result.draw(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for dot is a shell script")
def test_a_failing_graphviz_leaves_the_earlier_file(tmp_path, monkeypatch):
    (dot := tmp_path / "dot").write_text("#!/bin/sh\necho no such format >&2\nexit 1\n")
    dot.chmod(0o755)
    (path := tmp_path / "tree.png").write_text("earlier")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(carole.InputError, match="made no PNG: no such format"):
        carole.number(3).draw(path)
    assert path.read_text() == "earlier"


def test_without_graphviz(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert run("liar", 100, "--lies", 1, "--draw", tmp_path / "t.svg").status == 0
    refused = run("number", 9, "--draw", tmp_path / "t.pdf")
    assert (refused.status, refused.out, "pip install" in refused.err) == (2, "", True)


def test_an_unknown_suffix_lists_the_known_ones_first(run):
    for done in (run("number", "x", "--draw", "t.bmp"), run("draw", "absent", "-o", "t.bmp")):
        assert (done.status, done.out) == (2, "")
        assert ", ".join(FORMATS) in done.err


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    carole.tree(EXAMPLES / "greedy.csv").certificate.save("c.json")
    return json.loads((tmp_path / "c.json").read_text())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.json", "No such file"),
        ("c.json -o c.json", "would overwrite the certificate"),
        ("c.json -o absent/t.svg", "does not exist"),
        ("c.json --direction up", "not one of right, down"),
        ("c.json --merge all", "not one of positions"),
        ("c.json --max-depth 0", "at least 1"),
        ("c.json --max-nodes many", "not a number"),
        ("c.json -o t.json --max-depth 2", "cannot be folded"),
        ("c.json -o t.html --merge positions", "actual numbers"),
    ],
)
def test_a_mistake_gets_one_line(arguments, message, saved, run):
    done = run("draw", *arguments.split())
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


def test_the_caption_claims_only_what_was_checked(saved, run, write):
    assert "Status: proved" in run("draw", "c.json").out
    assert "bounds (the strategy was checked, but" in run("draw", "c.json", "--no-check").out
    weak = write(json.dumps(saved | {"claim": {"lower": "2", "upper": "4"}}), "weak.json")
    assert "Status: bounds (stopped early; both bounds are checked)" in run("draw", weak).out
    forged = write(json.dumps(saved | {"adversary": []}), "forged.json")
    done = run("draw", forged, "-o", "t.svg")
    assert (done.status, "rejected" in done.err, Path("t.svg").exists()) == (1, True, False)
    for broken in (saved | {"strategy": [0]}, saved | {"claim": 1}, [], saved | {"problem": 0}):
        assert run("draw", write(json.dumps(broken), "b.json"), "--no-check").status == 1


@pytest.mark.parametrize("merge", [None, "subtrees"])
def test_the_json_is_read_back_as_a_strategy(merge, tmp_path):
    solvers = [partial(carole.solve, table(ROWS)), partial(carole.mastermind, 2, 3)]
    for solve in [*solvers, partial(carole.tree, EXAMPLES / "dictionary.txt", stop="name")]:
        best = solve(minimize="mean")
        best.draw(tmp_path / "key.json", merge=merge)
        assert solve(minimize="mean", strategy=tmp_path / "key.json").value == best.value


def test_replies_that_lead_to_equal_subtrees_share_a_branch(drawn):
    game = table([["a", 0, 0], ["b", 0, 1], ["a", 1, 0], ["b", 1, 1], ["c", 2, 0]])
    result = carole.solve(game, strategy=lambda candidates, history: 1 + len(history))
    assert "0 or 1" in svg_texts(drawn(result, ".svg"))
    exported = read_data(text := drawn(result, ".json", merge="subtrees"))
    assert json.loads(text)["multigraph"]
    assert replay(exported, lambda q, _: "1") == (["b"], 2)


def test_a_game_shows_as_a_table():
    html = table([["<a>", "x & y"], ["b", "$z$"]])._repr_html_()
    assert "<tr><th>&lt;a&gt;</th><td>x &amp; y</td></tr>" in html
    large = carole.Game(range(100), range(50), lambda q, s: s % (q + 1))._repr_html_()
    assert (large.count("<tr>"), "the first 30 rows and 20 questions" in large) == (31, True)


@pytest.mark.slow
def test_the_gallery_is_made_by_its_script(tmp_path):
    runpy.run_path(ROOT / "docs/guide/gallery/make.py")["main"](tmp_path)
    made = {file.name for file in tmp_path.iterdir()}
    kept = {file.name for file in (ROOT / "docs/guide/gallery").glob("*.*")} - {"make.py"}
    page = (ROOT / "docs/guide/gallery.md").read_text("utf-8")
    linked = set(re.findall(r"\(gallery/(.*?)\)", page))
    assert made == kept == linked - {"make.py"}


@pytest.mark.slow
def test_mastermind_is_an_overview_and_a_whole_key(drawn):
    result = carole.mastermind(4, 6)
    svg = drawn(result, ".svg")
    assert assert_tidy(svg) <= 300
    assert max(svg_size(svg)) < 1700
    _, nodes = read_key(drawn(result, ".txt"))
    assert sum("secrets" in node for node, _ in nodes.values()) == 6**4


@pytest.mark.slow
def test_results_with_no_tree_show_their_words():
    results = (
        carole.hats(3),
        carole.nim(3, 4),
        carole.cards(ranks=3, suits=2),
        carole.bits(3, fixed=True),
    )
    for result in (*results, carole.explain(results[0].certificate)):
        html = result._repr_html_()
        assert all(escape(line) in html for line in str(result).splitlines())


def test_notebooks():
    result = carole.number(4)
    html = result._repr_html_()
    assert ("<svg" in html, "Status: proved" in html, "└" in html) == (True, True, False)
    assert type(result.tree) is networkx.DiGraph
    assert "guess 2" in svg_texts(pickle.loads(pickle.dumps(result.tree))._repr_svg_())
    bare = carole.liar(questions=19, lies=1, ask="threshold")
    assert bare.tree is None
    assert ("<svg" in bare._repr_html_(), "23464" in bare._repr_html_()) == (False, True)
    assert "folded" in carole.draw(result.certificate, max_depth=1)._repr_html_()
