"""Figures for a paper: bare, fitted to the text, and in Spencer's notation. Also a whole note."""

import re
import runpy
import subprocess
import sys

import pytest

import carole
from carole.drawing import FORMATS, Layout, fitting, shapes
from tests.proofs.test_lean import lean  # noqa: F401
from tests.support.consumers import latex, needs, pdf_fonts, pdf_pages, smallest_type, svg_texts
from tests.support.games import EXAMPLES

needs_tex = needs("pdflatex", "pdffonts", "pdfinfo")
LIARS = {
    "numbers": {"n": 4, "lies": 2},
    "positions": {"n": 300, "lies": 1},
    "position": {"position": (1, 4, 2)},
    "pathological": {"n": 6, "lies": 1, "pathological": True},
}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def figure_of(result, **layout):
    return FORMATS[".svg"].figure(result.tree, [], Layout(**layout))


def read_vectors(box):
    texts = (box.text, box.notes[0].partition(";")[0])
    return ([*map(int, re.findall(r"\d+", text))] for text in texts)


def read_board(box):
    """Count the discs that are drawn on each square, or read the numbers beside them."""
    scene = shapes.board_scene(box.data["board"], numbered=False)
    asked, position = [], []
    for square in (frame for frame in scene.frames if not frame.style.circular):
        chips, texts = (
            [shape for shape in group if square.x < shape.x < square.x + square.width - 1]
            for group in (scene.frames, scene.texts)
        )
        counts = [int(text.text) for text in texts] or [1] * len(chips)
        pairs = zip(chips, counts, strict=True)
        asked.append(sum(count for chip, count in pairs if chip.style.fill == shapes.INK))
        position.append(sum(counts))
    return position, asked


@pytest.mark.parametrize(("notation", "read"), [("vectors", read_vectors), ("chips", read_board)])
@pytest.mark.parametrize("name", LIARS)
def test_a_reader_can_play_the_picture_by_spencers_rules(name, notation, read):
    result = carole.liar(**LIARS[name])
    figure = figure_of(result, notation=notation)
    for box in (box for box in figure.boxes if box.branches):
        position, asked = read(box)
        others = [x - v for x, v in zip(position, asked, strict=True)]
        for branch in box.branches:
            for reply in branch.replies:
                stay, move = (asked, others) if reply == "yes" else (others, asked)
                after = [a + b for a, b in zip(stay, [0, *move[:-1]], strict=True)]
                if branch.box.branches:
                    assert next(iter(read(branch.box))) == after
                else:
                    assert sum(after) >= 1 if name == "pathological" else sum(after) <= 1
    assert len(figure.longest) == result.value


def test_comparisons_and_unmerged_trees_keep_their_numbers():
    for result, merge in (
        (carole.liar(5, lies=1, ask="threshold"), None),
        (carole.liar(5, lies=1), "none"),
    ):
        figure = figure_of(result, notation="vectors", merge=merge)
        assert figure.boxes[0].notes[1].startswith("Is it ")
        assert {box.text for box in figure.boxes if not box.branches} == set("12345")


def test_the_steps_of_a_certificate_keep_their_questions_left_and_their_caveat():
    result = carole.liar(10**12, lies=3)
    for notation in ("vectors", "chips"):
        figure = figure_of(result, notation=notation)
        assert figure.boxes[0].notes[0].endswith(f"{result.value} questions left")
        assert "every easier position" in figure.legend[1]


@pytest.mark.parametrize("notation", ["vectors", "chips"])
@pytest.mark.parametrize(
    "game", ["1 --lies 2", "5 --lies 0", "4 --lies 1 --half-lies", "4 --lies 1 --strategy spencer"]
)
def test_small_and_other_games_are_drawn_too(game, notation, run, tmp_path):
    assert run("liar", *game.split(), "--notation", notation, "--draw", "t.svg").status == 0
    assert "found" in svg_texts((tmp_path / "t.svg").read_text())


@pytest.mark.parametrize("suffix", [".svg", ".tex", ".dot", ".mmd", ".md", ".txt", ".key.tex"])
def test_a_bare_drawing_has_no_words_around_it(suffix, run, tmp_path):
    path = tmp_path / f"bare{suffix}"
    assert run("liar", 4, "--lies", 1, "--bare", "--notation", "chips", "--draw", path).status == 0
    text = path.read_text(encoding="utf-8")
    assert "found" in text
    assert not re.search("suffice|Status|Rules|candidate|longest", text)
    assert text.startswith(r"\noindent\begin{tikzpicture}") == (suffix == ".tex")


def test_bare_from_python_and_from_a_certificate(tmp_path):
    result = carole.liar(2, lies=0)
    result.draw("a.svg", bare=True, notation="vectors")
    carole.draw(result.certificate, "b.svg", bare=True, notation="vectors")
    for name in ("a.svg", "b.svg"):
        texts = svg_texts((tmp_path / name).read_text())
        assert texts[-1] == "found"
        assert texts[:2] == ["(2)", "ask (1)"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("liar 4 --lies 1 --bare", "give --draw or -o FILE.tex"),
        ("liar 4..5 --lies 1 --bare -o t.csv", "give --draw or -o FILE.tex"),
        ("liar 4 --lies 1 --bare --title T --draw t.tex", "cannot go with --title"),
        ("liar 4 --lies 1 --notation chips", "needs --draw"),
        ("liar 4 --lies 1 --notation coins --draw t.svg", "not one of words, vectors, chips"),
        ("liar 4 --lies 1 --notation chips --draw t.html", "takes no --notation"),
        ("liar 4 --lies 1 --replies 3 --notation chips --draw t.svg", "for two replies"),
        ("bits 3 --notation vectors --draw t.svg", "positions of the liar game"),
    ],
)
def test_an_option_that_cannot_serve_is_refused(command, message, run):
    done = run(*command.split())
    assert (done.status, message in done.err) == (2, True), done.err


@pytest.mark.parametrize("direction", [None, "right", "down"])
def test_a_large_picture_is_cut_into_pages_that_lose_nothing(direction):
    figure = figure_of(carole.liar(8, lies=3), notation="vectors", direction=direction)
    blocks = fitting.blocks_of(figure)
    assert len(blocks) > 1
    assert max(block.width for block in blocks) <= fitting.TEXT_WIDTH
    assert max(block.height for block in blocks) <= fitting.TEXT_HEIGHT
    texts = [text.text for block in blocks for text in block.texts]
    assert {box.text for box in figure.boxes} <= set(texts)
    links = {text.removeprefix("go to s") for text in texts if text.startswith("go to")}
    assert links == {text.removeprefix("S") for text in texts if text.startswith("Step")}


def assert_fit_for_a_journal(pdf):
    log = pdf.with_suffix(".log").read_text(errors="replace")
    assert not re.search("Overfull|Float too large|Font Warning|undefined", log)
    assert {kind for _, kind in pdf_fonts(pdf)} == {"Type 1"}
    assert smallest_type(pdf) >= 7


@pytest.mark.slow
@needs_tex
def test_figures_fit_the_text_in_the_documents_fonts(tmp_path):
    carole.draw(carole.bits(5).certificate, "bits.tex", bare=True)
    carole.draw(carole.liar(100, lies=1).certificate, "chips.tex", bare=True, notation="chips")
    carole.draw(carole.bits(5).certificate, "whole.tex")
    names = ['6" $5 Þór', "it's {a_b}"]
    signs = carole.solve(carole.Game(names, ["q"], lambda _, name: len(name)))
    carole.draw(signs.certificate, "signs.tex", bare=True)
    carole.draw(signs.certificate, "signs.key.tex", bare=True)
    floats = "".join(
        rf"\begin{{figure}}\input{{{name}}}\caption{{Its caption.}}\end{{figure}}"
        for name in ("bits", "chips", "signs")
    )
    (paper := tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{tikz}\begin{document}"
        rf"\input{{whole}}\par\input{{signs.key.tex}}{floats}\end{{document}}"
    )
    assert_fit_for_a_journal(pdf := latex(paper))
    fonts = {name for name, _ in pdf_fonts(pdf)}
    assert "CMR9" in fonts
    assert not [name for name in fonts if "SS" in name or "Sans" in name]


@pytest.fixture(scope="module")
def note(tmp_path_factory):
    folder = tmp_path_factory.mktemp("note")
    runpy.run_path(str(EXAMPLES / "note" / "make.py"))["make"](folder)
    return folder


@pytest.mark.slow
@needs_tex
def test_the_note_is_two_pages_that_a_journal_would_take(note):
    assert pdf_pages(note / "note.pdf")[0] == 2
    assert_fit_for_a_journal(note / "note.pdf")
    # For 2^20 numbers: Pelc's 25, Czyzowicz, Mundici and Pelc's 29, and Negro and Sereno's 33.
    assert "$2^{20}$ & 25 & 29 & 33 &" in (note / "questions.tex").read_text()
    checker = [sys.executable, "-I", "-S", note / "certificates" / "checker.pyz"]
    done = subprocess.run(checker, capture_output=True, text=True, check=True)
    assert done.stdout.endswith("accepted. Cells: 160 proved.\n")


@pytest.mark.slow
@needs_tex
@pytest.mark.usefixtures("lean")
def test_lean_accepts_the_notes_folder(note, run):
    done = run("verify", "--lean", note / "certificates")
    assert (done.status, done.out.count("Lean's verified checker accepts it too")) == (0, 160)
    assert done.out.endswith("160 proved. Lean's verified checker accepts every certificate too.\n")
