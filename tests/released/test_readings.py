"""Tables that release 0c9d685 read otherwise: its certificates are known, and its cells not kept.

The files in `readings` are that release's own output, and must never be made again.
"""

import io
import shutil
from pathlib import Path

import pytest

import carole
from carole.tabulating import running

READINGS = Path(__file__).parent / "readings"
CASES = Path(__file__).parents[1] / "reading" / "cases"


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("range-brackets.csv", "as lists of replies (--lists), and not as measurements: 'cap cm'"),
        ("range-dash.csv", "not as measurements: 'leaf mm'"),
        ("lab-codes.csv", "each code or dash a reply of its own: 'indole'"),
        ("minus-signs.csv", "each code or dash a reply of its own: 'indole'"),
        ("name-not-first.csv", "with the names from another column"),
        ("gap-lead.nex", "differs only in what some replies or questions are called"),
    ],
)
def test_the_verdict_says_which_reading(run, table, words):
    certificate = READINGS / f"{Path(table).stem}.json"
    done = run("verify", certificate, "--table", CASES / table)
    assert (done.status, "as carole's first release read it" in done.out) == (0, True)
    assert words in done.out


def test_the_earlier_reading_is_held_to_every_cell_and_option(run, write, monkeypatch):
    certificate = READINGS / "range-brackets.json"
    text = (CASES / "range-brackets.csv").read_text()
    assert run("verify", certificate, "--table", write(text.replace("14", "15"))).status == 1
    assert run("verify", certificate, "--table", write(text), "--measure", "cap cm").status == 1
    asked = run("verify", certificate, "--table", write(text), "--lists", "*", "--json")
    assert asked.json["reading"] == "current"
    monkeypatch.setattr("sys.stdin", io.StringIO(text))
    assert run("verify", certificate, "--table", "-", "--json").json["reading"] == "earlier"


def test_a_table_that_is_refused_today(run):
    done = run("verify", READINGS / "prose.json", "--table", READINGS / "prose.csv")
    assert (done.status, "today it needs more options" in done.out) == (0, True)


def test_lists_states_the_very_problem_that_a_checkpoint_is_tied_to():
    for name in ("gap-lead.nex", "range-brackets.csv", "lab-codes.csv", "minus-signs.csv"):
        then = carole.verify(READINGS / f"{Path(name).stem}.json").problem
        assert carole.tree(CASES / name, lists="*").certificate._problem == then


def test_a_folder_keeps_no_cell_of_the_earlier_reading(run, tmp_path, monkeypatch):
    shutil.copytree(READINGS / "proved", tmp_path / "proved")
    shutil.copy(CASES / "range-dash.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(running, "cores", lambda: 1)
    assert "first release" in run("verify", "proved", "--table", "range-dash.csv").out
    command = "tree range-dash.csv --minimize mean --depth 2..3 --certificate proved --json"
    done = run(*command.split())
    assert ([cell["value"] for cell in done.json], "Kept" in done.err) == (["2", "2"], False)
    assert "Kept 2 finished cells" in run(*command.split()).err


def test_a_claim_about_the_earlier_reading_keeps_its_figures():
    certificate = READINGS / "range-brackets.json"
    claim = carole.verify(certificate, table=CASES / "range-brackets.csv")
    assert claim.reading
    assert claim.figures == carole.verify(certificate).figures != {}
