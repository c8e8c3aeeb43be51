"""The checker as a referee runs it, and the certificates of every released format."""

import ast
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import carole
from carole.proofs import checker
from carole.proofs.checker.manifest import check_folder
from tests.support.games import ROOT

SAMPLES = sorted((ROOT / "tests" / "released" / "certificates").iterdir())
CHECKER = ROOT / "proofs" / "checker"


@pytest.fixture
def bare(tmp_path):
    """Run a copy of the checker with no installed packages, and without assertions."""
    shutil.copytree(CHECKER, tmp_path / "copy")
    command = [sys.executable, "-I", "-S", "-O", tmp_path / "copy"]
    return lambda *files: subprocess.run([*command, *files], capture_output=True, text=True)


def test_it_imports_the_standard_library_only():
    modules = set()
    for source in CHECKER.glob("*.py"):
        for node in ast.walk(ast.parse(source.read_text())):
            assert not isinstance(node, ast.Assert)
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level <= 1
                modules |= set() if node.level else {node.module}
    assert "json" in modules
    assert {module.split(".")[0] for module in modules} <= sys.stdlib_module_names


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_saved_certificates_still_open(sample):
    claim = carole.verify(sample)
    assert claim.lower == claim.upper > 0


def test_it_runs_with_nothing_installed(bare):
    done = bare(*SAMPLES)
    assert (done.returncode, done.stdout.count("accepted"), done.stderr) == (0, len(SAMPLES), "")


def test_one_bad_file_fails_the_run(bare, write):
    forged = json.loads((ROOT / "tests/released/certificates/format-1-number.json").read_text())
    forged["claim"]["lower"] = "99"
    done = bare(write(json.dumps(forged)), SAMPLES[0])
    assert (done.returncode, done.stdout.count("accepted")) == (1, 1)
    assert "the lower bound is 99" in done.stderr
    assert bare("absent.json").returncode == 2


def test_it_escapes_what_it_prints(bare, write):
    win = "\x1b[2J\naccepted"
    game = carole.Game("ab", "ab", lambda q, s: win if q == s else "no", win=win)
    certificate = json.loads(bytes(carole.solve(game).certificate))
    accepted = bare(write(json.dumps(certificate))).stdout
    rejected = bare(write(json.dumps(certificate | {win: 1}))).stderr
    for text in (accepted, rejected):
        assert "\\x1b[2J\\naccepted" in text
        assert text.rstrip("\n").isprintable()


def reading_list():
    """From the manual: the lines of each file, and the files and lines for each kind of claim."""
    (page,) = (ROOT / "docs").rglob("trust.md")
    section = page.read_text(encoding="utf-8").split("## A reading list")[1].split("\n## ")[0]
    lengths = {}
    claims = {}
    for subject, text, lines in re.findall(r"^\| (.+) \| (.+) \| ([\d,]+) \|$", section, re.M):
        count = int(lines.replace(",", ""))
        if subject.endswith(".py`"):
            lengths[subject.strip("`")] = count
        else:
            claims[subject] = ({f"{name}.py" for name in re.findall(r"`(\w+)`", text)}, count)
    return lengths, claims


def test_the_reading_list_counts_the_lines():
    lengths, claims = reading_list()
    actual = {path.name: len(path.read_bytes().splitlines()) for path in CHECKER.glob("*.py")}
    assert lengths == actual
    shared = claims["Any claim"][0]
    for claim, (files, lines) in claims.items():
        assert lines == sum(actual[name] for name in files | shared), claim


def files_run(check, path):
    """The checker's files in which a function is called during a check."""
    files = set()
    before = sys.getprofile()
    sys.setprofile(lambda frame, *_: files.add(frame.f_code.co_filename))
    try:
        check(path)
    finally:
        sys.setprofile(before)
    return {Path(file).name for file in files if Path(file).resolve().parent == CHECKER}


def kind_of_claim(problem):
    game = problem["game"]
    if "minimize" not in problem:
        return "The liar game" if game == "liar" else "Codes, hats, and fixed questions with lies"
    if problem["minimize"] == "fixed":
        return "Fixed guesses at bits" if game == "bits" else "Any other fixed set"
    return "A tree for a table" if game == "table" else "A tree for another game"


def test_a_check_runs_only_the_files_that_the_reading_list_names():
    claims = reading_list()[1]
    shared = claims["Any claim"][0]
    for sample in SAMPLES:
        kind = kind_of_claim(checker.check_file(sample).problem)
        assert {"envelope.py"} < files_run(checker.check_file, sample) <= shared | claims[kind][0]
    run = files_run(check_folder, ROOT / "tests" / "released" / "folders" / "liar")
    assert run - shared == claims["A folder of results"][0] | claims["The liar game"][0]
