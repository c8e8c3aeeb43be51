"""Keys are short, say only what is true of the table, and are fit to print."""

import random
import re
from pathlib import Path

import pytest

import carole
from carole.search.trees import shortening
from tests.drawing.test_consumers import AWKWARD, OPEN, thrice_within
from tests.support import work_clock
from tests.support.consumers import in_chromium, latex, needs, pdf_lines, pdf_pages
from tests.support.games import EXAMPLES, SHARED, needs_shared

CASES = Path(__file__).parent / "cases"


def key_of(result, folder, suffix=".txt", **layout):
    result.draw(path := folder / f"drawn{suffix}", **layout)
    return path.read_text(encoding="utf-8")


def test_a_group_gets_a_note_on_what_may_help(tmp_path):
    result = carole.tree(CASES / "gives-up.csv")
    assert (result.value, "nothing to tell apart" in str(result)) == (0, False)
    note = "May help, flower: white → Marsh vetch; yellow → Hill vetch; pink → either"
    assert note in str(result)
    assert note in key_of(result, tmp_path)


def test_leads_to_one_place_are_one_lead(tmp_path):
    result = carole.tree(CASES / "same-leads.csv")
    assert "white, pink or mauve → Marsh vetch" in str(result)
    assert "1a  white, pink or mauve ..." in key_of(result, tmp_path)


def test_leads_keep_the_declared_order(tmp_path):
    result = carole.tree(CASES / "state-order.nex")
    assert re.findall(r"1[a-c]  (\w+)", key_of(result, tmp_path)) == ["short", "medium", "long"]


def test_only_a_character_that_splits_alike_confirms(tmp_path, write):
    rows = "name,cap,gills,ring\nA,red,free,yes\nB,brown,fused,yes; no\n"
    key = key_of(carole.tree(write(rows, "t.csv")), tmp_path)
    assert re.findall("also (.*)", key) in (
        ["gills: free", "gills: fused"],
        ["cap: red", "cap: brown"],
    )


@pytest.mark.parametrize("seed", range(6))
def test_shortening_keeps_the_optimum_and_adds_no_couplet(seed, tmp_path, write, monkeypatch):
    chance = random.Random(seed)
    cells = ["a", "b", "c", *(["a; b", "?"] if seed % 2 else [])]
    rows = [",".join([f"n{i}", *chance.choices(cells, k=7)]) for i in range(16)]
    path = write("\n".join(["name,p,q,r,s,t,u,v", *rows]), "t.csv")
    short = carole.tree(path)
    assert bytes(carole.tree(path).certificate) == bytes(short.certificate)
    steps = re.findall(r"^ *\d+\. ", key_of(short, tmp_path), re.MULTILINE)
    assert short.as_dict()["couplets"] == str(len(steps))
    monkeypatch.setattr(shortening, "can_shorten", lambda *_: False)
    plain = carole.tree(path)
    assert (short.status, short.value) == ("proved", plain.value)
    assert short.couplets <= plain.couplets


def random_table(seed, rows, columns):
    chance = random.Random(seed)
    cells = ["a", "b", "c", "a; b", "?"]
    lines = [",".join([f"n{i}", *chance.choices(cells, k=columns)]) for i in range(rows)]
    return "\n".join([",".join(["name", *(f"c{j}" for j in range(columns))]), *lines])


@pytest.mark.parametrize("seed", range(3))
def test_shortening_keeps_the_least_cost(seed, write, monkeypatch):
    path = write(random_table(seed, 14, 7) + "\ncost,1,2,3,1/2,0,5,1", "t.csv")
    short = carole.tree(path, costs="cost")
    monkeypatch.setattr(shortening, "can_shorten", lambda *_: False)
    plain = carole.tree(path, costs="cost")
    assert (short.status, short.value) == ("proved", plain.value)
    assert short.couplets <= plain.couplets


def test_shortening_keeps_to_its_share_of_a_time_limit(write, monkeypatch, work_time):
    spend = shortening.Shortener.spend
    steps = []

    def slowly(shortener, fuel):
        steps.append(fuel)
        work_time.spend(work_clock.SECOND)
        spend(shortener, fuel)

    monkeypatch.setattr(shortening.Shortener, "spend", slowly)
    path = write(random_table(0, 20, 9), "t.csv")
    unlimited = carole.tree(path)
    assert len(steps) > 100
    steps.clear()
    limited = carole.tree(path, time_limit=100)
    assert 0 < len(steps) <= 100 * shortening.TIME_SHARE + 1
    assert (limited.status, limited.value) == ("proved", unlimited.value)


@pytest.mark.slow
@needs_shared
def test_a_real_key_is_short():
    result = carole.tree(SHARED / "data" / "X1686.nex")
    assert (result.value, result.status, result.couplets <= 75) == (6, "proved", True)


def test_title_italics_and_longest_path(run, tmp_path):
    result = carole.tree(CASES / "same-leads.csv")
    key = key_of(result, tmp_path, ".md", title="Vetches", italic=True)
    assert key.startswith("# Vetches\n")
    assert ("<i>Hill vetch</i>" in key, "longest" in key) == (True, False)
    assert "A longest path: 1." in key_of(result, tmp_path, longest_path=True)
    drawn = ("--draw", tmp_path / "t.key.tex", "--title", "Small & few")
    assert run("number", "3..4", *drawn, "--jobs", 1).status == 0
    assert r"Small \& few" in (tmp_path / "t_n-4.key.tex").read_text(encoding="utf-8")
    assert "needs --draw" in run("number", 3, "--italic").err


def test_a_long_tree_ends_with_its_answer_at_a_terminal(capsys, monkeypatch):
    from carole.cli.console import print_result

    monkeypatch.setenv("LINES", "24")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    print_result(carole.number(40))
    lines = capsys.readouterr().out.splitlines()
    assert lines[-2:] == lines[:2]


@pytest.mark.slow
@needs("pdflatex", "pdftotext", "dot")
def test_printed_keys_keep_the_text(tmp_path):
    from docx import Document

    texts = [text for text in AWKWARD if text != "猫"]
    game = carole.Game([*texts, "other"], texts, lambda q, s: q if q == s else "plain")
    result = carole.solve(game, proof=False)
    for name in ("a.key.tex", "b.key.pdf", "c.docx"):
        result.draw(tmp_path / name, italic=True)
    for pdf in (latex(tmp_path / "a.key.tex"), tmp_path / "b.key.pdf"):
        assert pdf_pages(pdf)[1:] == pytest.approx((595, 842), abs=1)
        thrice_within(" ".join(pdf_lines(pdf)), texts)
    paragraphs = Document(tmp_path / "c.docx").paragraphs
    thrice_within(" ".join(paragraph.text for paragraph in paragraphs), texts)


@pytest.mark.slow
@needs("chromium")
def test_a_reader_who_cannot_tell(tmp_path):
    script = """
    const page = await open(data), all = page.texts("#candidates li");
    while (page.texts("#doubts button").length) page.click("#doubts button", 0);
    const left = page.texts("#candidates li");
    page.click("#restart");
    page.click("#doubts button", 1);
    return [all, left, page.texts("#progress")[0]];"""
    html = key_of(carole.tree(EXAMPLES / "digits.csv"), tmp_path, ".html")
    everyone, left, ending = in_chromium(tmp_path, OPEN + script, html)
    assert (left, len(left)) == (everyone, 10)
    assert ending.startswith("Nothing here fits")
