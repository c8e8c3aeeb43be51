"""Several figures side by side, and LaTeX as a journal wants it."""

from pathlib import Path

import pytest

import carole
from carole import tabulate
from carole.tabulating import running

SPENCER = ["spencer", "--questions", "11..12", "--lies", "2", "--show", "value"]


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch, tmp_path):
    monkeypatch.setattr(running, "cores", lambda: 1)
    monkeypatch.chdir(tmp_path)


def rows(text):
    return [line.removesuffix(r" \\").split(" & ") for line in text.splitlines() if "&" in line]


def test_a_column_for_each_key(run):
    # Spencer's test allows 51 numbers for 12 questions and 2 lies, but Paul finds only 50.
    question = [*SPENCER, "--show", "formula", "--show", "value"]
    lines = run(*question).out.splitlines()
    assert [lines[2].split(), lines[4].split()] == [
        ["questions", "value", "formula"],
        ["12", "50", "51*"],
    ]
    assert run(*question, "--format", "csv").out.splitlines()[::2] == [
        "questions,value,formula,status value,status formula",
        "12,50,51,proved,computed",
    ]
    last = run(*question, "--json").json[-1]
    assert (last["parameters"], last["value"]) == ({"questions": "12", "show": "formula"}, "51")
    latex = rows(run(*question, "--format", "latex", "--bare").out)
    assert latex[::2] == [
        ["$q$", r"$\mathrm{ans}_{2}(q)$", "formula"],
        ["12", "50", r"51\rlap{$^*$}"],
    ]


def test_keys_beside_two_ranges_or_none(run):
    table = tabulate(carole.spencer, questions="11..12", lies="1..2").show("formula", "agree")
    assert table.cell(questions=12, lies=2, show="agree").value == 0
    assert table.format("csv").splitlines()[-1] == "12,2,51,0,computed,computed"
    out = run("bits", 3, "--show", "worst", "--show", "value", "--format", "csv").out
    assert out.splitlines()[1].startswith("3,3,")


@pytest.mark.parametrize("more", [["--format", "b-file"], ["--compare", "q"]])
def test_a_sequence_has_one_key(more, run):
    done = run(*SPENCER, "--show", "formula", *more)
    assert (done.status, done.out, "cannot be repeated" in done.err) == (2, "", True)


@pytest.mark.parametrize(
    ("command", "headings"),
    [
        ("liar --questions 3..5 --lies 1..2", r"$q$ $\mathrm{ans}_{1}(q)$ $\mathrm{ans}_{2}(q)$"),
        ("liar --questions 4 --lies 1..2", r"$k$ $\mathrm{ans}_{k}(4)$"),
        ("liar 2^(1..2) --lies 1..3", "$k$ $q_{k}(2^{1})$ $q_{k}(2^{2})$"),
        ("liar 3 --lies 1", "$q_{1}(3)$"),
        ("liar --questions 3..5 --lies 1..2 --fixed", "$q$ $k=1$ $k=2$"),
        ("liar 3..4 --lies 1 --questions 5", "$n$ value"),
        ("liar --position 1..2,1", "$x_{0}$ value"),
        ("spencer --questions 3..4 --lies 1 --show formula", "$q$ formula"),
        ("code cover 2..3", "$n$ $K(n,1)$"),
        ("code pack 3..4 3 --base 3", "$n$ $A_{3}(n,3)$"),
        ("nim 1..2 [3]", "heap1 heap2${}=3$"),
    ],
)
def test_headings_in_the_fields_notation(command, headings, run):
    out = run(*command.split(), "--format", "latex", "--bare").out
    assert out.splitlines()[2] == " & ".join(headings.split()) + r" \\"


def test_a_bare_table_is_only_the_tabular_and_the_command_says_the_status(run):
    done = run("liar", "2^(1..2)", "--lies", 1, "--bare", "-o", "t.tex")
    text = Path("t.tex").read_text()
    assert text.startswith(r"\begin{tabular}")
    assert text.endswith("\\end{tabular}\n")
    assert rows(text)[1:] == [["$2^{1}$", "3"], ["$2^{2}$", "5"]]
    assert "Status: 2 proved" in done.out
    assert "2 computed" in run("nim", "1..2", "--bare", "--format", "latex").err
    assert tabulate(carole.liar, "2^(1..2)", lies=1).format("latex", bare=True) == text
    with pytest.raises(carole.InputError, match="for a table in latex"):
        tabulate(carole.nim, "1..2").format("csv", bare=True)


def test_a_mark_only_where_statuses_differ():
    def latex(proved):
        return tabulate(lambda n: carole.liar(n, lies=1, proof=n in proved), "2..3").format("latex")

    assert "*" not in latex([2, 3]) + latex([])
    assert "2 proved (the checker" in latex([2, 3])
    assert "2 computed (exact, but no certificate" in latex([])
    assert rows(latex([2]))[1:] == [["2", "3"], ["3", r"5\rlap{$^*$}"]]


def test_a_title_stays_text():
    assert r"Nim \& 100\%\par" in tabulate(carole.nim, "1..2").format("latex", title="Nim & 100%")
