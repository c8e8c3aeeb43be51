"""`carole theorem`, and a user's own conjecture."""

import os
import signal
from dataclasses import replace

import numpy as np
import pytest
import sympy

import carole
from carole.proofs.theorems.catalogue import CATALOGUE
from carole.subjects import theorems


@pytest.fixture
def only(monkeypatch):
    """Shrink the catalogue to some entries."""
    return lambda *entries: monkeypatch.setattr(
        theorems, "CATALOGUE", {entry.name: entry for entry in entries}
    )


def test_list(run):
    records = run("theorem", "list", "--json").json
    assert [record["name"] for record in records] == list(CATALOGUE)
    keys = ("statement", "source", "hypotheses", "routes")
    assert all(record[key] for record in records for key in keys)
    assert records[0]["ranges"] == {"lies": "0..2", "questions": "1..10"}
    out = run("theorem", "list").out
    assert "\nspencer-test (false)\n" in out and "\nminimizing-candidates (conjecture)\n" in out


@pytest.mark.parametrize(
    "words",
    [
        "liar-conjecture --lies 1..2 --questions 3..9:3",
        "--lies=1..2 liar-conjecture --questions=3..3^2:3",
        "Liar-Conjecture k=1..2 q=3..9:3 --jobs 2 --memory 100M",
    ],
)
def test_ranges(run, words):
    done = run("theorem", "check", *words.split(), "--json")
    assert done.status == 0
    assert [done.json[key] for key in ("holds", "cases", "counterexample")] == [True, "6", None]
    assert done.json["problem"]["ranges"] == {"lies": "1..2", "questions": "3..9:3"}


def test_a_lone_parameter_needs_no_name(run):
    assert run("theorem", "check", "pelc", "5..9").out.startswith("pelc held on 5 cases.\n")


def test_a_false_one_exits_1_and_saves_its_certificate(run, tmp_path):
    path = tmp_path / "lost.json.gz"
    done = run("theorem", "check", "spencer-test", "--lies", 2, "--json", "--certificate", path)
    assert (done.status, done.json["holds"], done.json["as_recorded"]) == (1, False, True)
    assert done.json["counterexample"] == {"lies": "2", "questions": "7", "n": "3"}
    claim = carole.verify(path)
    assert (claim.problem["n"], claim.problem["lies"], claim.lower) == ("3", "2", 8)


@pytest.mark.parametrize(
    ("name", "status", "reason"), [("ball-size", 0, "nothing failed"), ("delta-sign", 1, "none")]
)
def test_no_certificate_is_explained(run, tmp_path, name, status, reason):
    done = run("theorem", "check", name, "--certificate", tmp_path / "c.json")
    assert (done.status, list(tmp_path.iterdir())) == (status, []) and reason in done.err


def test_all_exits_0_only_if_every_entry_is_as_recorded(run, only):
    true, false = CATALOGUE["ball-size"], CATALOGUE["nonpenniness"]
    only(true, false)
    done = run("theorem", "check", "--all", "--json")
    assert (done.status, [record["holds"] for record in done.json]) == (0, [True, False])
    assert [result.as_recorded for result in carole.theorem.check_all()] == [True, True]
    assert run("theorem", "check", "--all", "--time-limit", 0).status == 3
    for wrong in (replace(true, formula=lambda n: n), replace(true, recorded="false")):
        only(wrong, false)
        done = run("theorem", "check", "--all")
        assert done.status == 1 and done.out.startswith("WRONG")
        assert done.out.endswith("1 of 2 entries behave as recorded.\n")


@pytest.mark.slow
def test_all(run):
    done = run("theorem", "check", "--all")
    assert done.status == 0
    assert done.out.endswith(f"{len(CATALOGUE)} of {len(CATALOGUE)} entries behave as recorded.\n")


def test_a_time_limit_leaves_it_open(run):
    done = run("theorem", "check", "equivalent-strategies", 7, "--time-limit", 0.1, "--json")
    assert (done.status, done.json["status"], done.json["holds"]) == (3, "bounds", None)


@pytest.mark.parametrize("which", ["ball-size", "--all"])
def test_ctrl_c_reports_the_cases_so_far(run, only, which):
    def interrupting(n):
        if n == 3:
            os.kill(os.getpid(), signal.SIGINT)
        return n + 1

    only(replace(CATALOGUE["ball-size"], formula=interrupting))
    done = run("theorem", "check", which)
    assert done.status == 130 and "held on 7 cases, and was then stopped" in done.out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "Give the name"),
        ("pelk", "Did you mean pelc?"),
        ("pelc --all", "--all cannot go with"),
        ("--all --certificate c.json", "--all cannot go with"),
        ("pelc 9..1", "runs backwards"),
        ("pelc 1..", "is not a range"),
        ("pelc 1..10^9", "over 100,000 values"),
        ("pelc 0..5", "must lie within 1.."),
        ("pelc -5", "is negative"),
        ("pelc --lies 2", "no parameter 'lies'. It has --n."),
        ("pelc --n", "lacks a range"),
        ("pelc --n 1 --n 2", "given twice"),
        ("survival --lies 1 k=2", "given twice"),
        ("survival 1..3", "survival has --lies and --questions."),
        ("three-hats --n 4", "It has none."),
        ("guesses-balance 1..4", "within 1..3"),
        ("n-guesses 5..9", "meets the hypotheses"),
        ("main-theorem --lies 4 --questions 1..26", "too many cases at"),
        ("main-theorem --c 0..1000 --lies 1..4 --questions 1..26", "the limit is 100,000"),
        ("pelc --certificate nowhere/c.json", "does not exist"),
    ],
)
def test_mistakes(run, words, message):
    done = run("theorem", "check", *words.split())
    assert (done.status, done.out) == (2, "") and message in done.err


def test_a_conjecture_stops_at_its_smallest_counterexample():
    seen = []

    def small(a, b):
        seen.append((a, b))
        return a + b < 4

    result = carole.theorem.conjecture(small, a=[2, 1], b="0..9")
    assert (result.counterexample, result.cases, bool(result)) == ({"a": 1, "b": 3}, 4, False)
    assert seen == [(1, 0), (1, 1), (1, 2), (1, 3)]
    assert result.as_dict()["counterexample"] == {"a": "1", "b": "3"}


def test_a_conjecture_takes_any_values_and_truths():
    conjecture = carole.theorem.conjecture
    assert conjecture(lambda q: 2**q > 0, q=np.arange(60, 70)).cases == 10
    assert conjecture(lambda n: sympy.Integer(n) > 0, n=(n for n in (1, 2)))
    result = conjecture(lambda word, n: np.bool(len(word) > n), word=["abc", "ab"], n=2)
    assert result.counterexample == {"word": "ab", "n": 2}


def test_a_conjecture_can_be_stopped():
    assert carole.theorem.conjecture(lambda n: True, n="1..9", time_limit=0).holds is None

    def impatient(n):
        if n == 3:
            raise KeyboardInterrupt
        return True

    with pytest.raises(carole.Interrupted) as stop:
        carole.theorem.conjecture(impatient, n="1..9")
    assert (stop.value.result.cases, stop.value.result.status) == (2, "bounds")


def test_an_error_in_the_predicate_names_the_case():
    with pytest.raises(ZeroDivisionError) as error:
        carole.theorem.conjecture(lambda n: 1 / (n - 2) != 0, n="1..3")
    assert error.value.__notes__ == ["The predicate was called with n = 2."]


@pytest.mark.parametrize(
    ("predicate", "ranges", "message"),
    [
        (lambda n: None, {"n": 1}, "returned None at n = 1"),
        (lambda n: n % 2, {"n": 1}, "not True or False"),
        (lambda n: sympy.Eq(sympy.Symbol("x"), n), {"n": 1}, "not True or False"),
        (lambda n: sympy.Symbol("x") & sympy.Symbol("y"), {"n": 1}, "not True or False"),
        (lambda n: True, {}, "needs a range"),
        (lambda n: True, {"m": 1}, "does not fit the ranges"),
        ("n > 0", {"n": 1}, "must be a function"),
        (lambda n: True, {"n": range(0)}, "is empty"),
        (lambda n: True, {"n": []}, "has no values"),
        (lambda n: True, {"n": range(9, 0, -1)}, "runs backwards"),
        (lambda n: True, {"n": range(10**30)}, "over 100,000"),
        (lambda n: True, {"n": iter(int, 1)}, "over 100,000"),
        (lambda n: True, {"n": 2.5}, "not a whole number"),
        (lambda n: True, {"n": {"a", "b"}}, "has no order"),
        (lambda n: True, {"n": 1, "given": lambda n: False}, "nothing was tried"),
    ],
)
def test_mistaken_conjectures(predicate, ranges, message):
    with pytest.raises(carole.InputError, match=message):
        carole.theorem.conjecture(predicate, **ranges)
