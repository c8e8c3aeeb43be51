"""The command line: its output, its files and its exit statuses."""

import gzip
import json
import os
import subprocess
import sys

import pytest

from tests.support.games import EXAMPLES, ROOT

DIGITS = EXAMPLES / "digits.csv"


def test_from_table_to_proof_and_picture(run, tmp_path):
    done = run(
        "tree", DIGITS, "--certificate", tmp_path / "c.json.gz", "--draw", tmp_path / "t.svg"
    )
    assert (done.status, done.err) == (0, "")
    assert done.out.startswith(
        "4 questions suffice in the worst case, and 3 do not.\nStatus: proved"
    )
    assert "Play stops when one object is left" in done.out
    assert (tmp_path / "t.svg").read_text().startswith("<svg")
    assert json.loads(gzip.decompress((tmp_path / "c.json.gz").read_bytes()))["format"] == 1
    done = run("verify", tmp_path / "c.json.gz")
    assert (done.status, done.out.endswith("in the worst case is exactly 4.\n")) == (0, True)


def test_json(run):
    record = run("number", "2e1", "--minimize", "mean", "--json", "--jobs", "2").json
    assert set(record.pop("seconds")) == {"search", "proof", "check"}
    assert "named" in record.pop("rules")
    assert record == {
        "problem": {
            "game": "number",
            "n": "20",
            "minimize": "mean",
            "stop": "name",
            "fixed": False,
        },
        "status": "proved",
        **dict.fromkeys(["value", "lower", "upper", "mean"], "37/10"),
        "checked": {"lower": "37/10", "upper": "37/10"},
        "checked_figures": {"mean": "37/10", "total": "74"},
        "worst": "5",
        "total": "74",
        "inseparable": [],
    }


def test_json_of_a_fixed_set_and_of_a_heuristic(run, write):
    path = write("name,p,q\na,0,0\nb,0,0\nc,0,1\n")
    record = run("tree", path, "--fixed", "--json").json
    assert (record["value"], record["questions"], record["inseparable"]) == (
        "1",
        ["q"],
        [["a", "b"]],
    )
    record = run("tree", EXAMPLES / "greedy.csv", "--strategy", "greedy", "--json").json
    assert (record["status"], record["value"], record["optimum"]["value"]) == ("proved", "5", "4")


def test_only_a_check_makes_a_result_proved(run, tmp_path):
    assert run("tree", DIGITS, "--no-proof", "--json").json["status"] == "computed"
    record = run("tree", DIGITS, "--no-check", "--certificate", tmp_path / "c.json", "--json").json
    assert (record["status"], record["checked"]) == ("computed", None)
    assert run("verify", tmp_path / "c.json", "--json").json["status"] == "proved"


def test_a_wrong_search_is_caught(run, monkeypatch):
    monkeypatch.setattr("carole.search.trees.engine.Engine.adversary", lambda self, bound: b"[]")
    done = run("tree", EXAMPLES / "greedy.csv")
    assert (done.status, done.out) == (1, "")
    assert "rejected the search's own proof" in done.err


def test_verify_reports_each_file(run, write):
    good = ROOT / "tests/released/certificates/format-1-number.json"
    bad = write(good.read_bytes()[:-9], "cut.json")
    done = run("verify", bad, good, "--json")
    assert (done.status, [record["accepted"] for record in done.json]) == (1, [False, True])
    assert "cut.json: rejected: not complete" in done.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tree absent.csv", "absent.csv: No such file"),
        ("tree .", "Is a directory"),
        ("tree", "Missing argument"),
        ("verify absent.json", "absent.json: No such file"),
        ("frobnicate", "No such command"),
        ("number 0", "N must be at least 1"),
        ("number -5", "negative"),
        ("number abc", "not a number"),
        ("number 1.000", "ambiguous"),
        ("number 10^30", "32,768"),
        ("number 30000 --memory 100M", "--memory raises the limit"),
        ("number 9 --minimize best", "not one of worst, mean"),
        ("number 9 --stop soon", "not one of know, name"),
        ("number 9 --strategy luck", "not one of greedy, entropy"),
        ("number 9 --depth 4", "needs --minimize mean"),
        ("number 9 --minimize mean --depth 3", "No strategy always finishes within 3 questions"),
        ("number 9 --minimize mean --depth x", "--depth: 'x' is not a number"),
        ("number 9 --fixed --stop name", "cannot go with --stop name"),
        ("number 9 --fixed --minimize mean", "no mean"),
        ("number 9 --fixed --strategy greedy", "cannot go with --fixed"),
        ("number 9 --time-limit -1", "negative"),
        ("number 9 --memory lots", "not a size"),
        ("number 9 --memory 500", "Give a unit"),
        ("number 9 --jobs 0", "at least 1"),
        ("number 9 --draw tree.bmp", ".svg, .dot"),
        ("number 9 --draw absent/tree.svg", "does not exist"),
        ("number 9 --certificate . ", "a folder"),
        ("number 9 --certificate c.json --no-proof", "cannot go with --no-proof"),
        ("liar 5", "--lies"),
        ("liar --lies 1", "one of N, --questions and --position"),
        ("liar 5 --position 5,0", "N or --position, but not both"),
        ("liar 0 --lies 1", "at least 1"),
        ("liar -5 --lies 1", "negative"),
        ("liar 5 --lies -1", "negative"),
        ("liar 5 --lies 10^6", "at most 40"),
        ("liar 10^(10^9) --lies 1", "4,000 digits"),
        ("liar 10^901 --lies 1", "at most 10^900"),
        ("liar --questions 10^9 --lies 1", "at most 3,000"),
        ("liar --position 0,0", "at least one number"),
        ("liar --position 1,000,5", "commas part the counts"),
        ("liar --position 3,,1", "not a number"),
        ("liar --position 3,1 --lies 2", "can only be 1"),
        ("liar 9 --lies 2 --ask threshold", "at most one lie"),
        ("liar 10^30 --lies 1 --ask threshold", "60"),
        ("spencer --questions 1 --lies 2", "at least --lies"),
        ("spencer 5 --lies 2", "Missing option"),
        ("tree list.txt --draw ./list.txt", "would overwrite the table"),
    ],
)
def test_a_mistake_gets_one_line(run, arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run(*arguments.split())
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "arguments", [["--help"], ["verify", "tests/released/certificates/format-1-number.json"]]
)
def test_light_commands_load_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "carole", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numba", "numpy", "networkx", "sympy"}


def test_a_second_process_finds_the_kernels_compiled(run, child_environment):
    expected = run("tree", EXAMPLES / "greedy.csv").out
    command = [sys.executable, "-X", "utf8", "-m", "carole", "tree", EXAMPLES / "greedy.csv"]
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", check=True, env=child_environment
    )
    assert (done.stdout, done.stderr) == (expected, "")


def test_a_terminal_with_only_ascii(write):
    command = [sys.executable, "-m", "carole", "tree", write("name,q\nÆ,0\nb,1\n")]
    out = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert out.endswith(b"q\n|- 0 -> \\xc6\n`- 1 -> b\n")


def test_a_closed_pipe_is_quiet_and_no_success():
    reading, writing = os.pipe()
    os.close(reading)
    command = [
        sys.executable,
        "-m",
        "carole",
        "verify",
        "tests/released/certificates/format-1-number.json",
    ]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, cwd=ROOT)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")
