"""The checker as a referee runs it, and the certificates of every released format."""

import ast
import json
import shutil
import subprocess
import sys

import pytest

import carole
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
