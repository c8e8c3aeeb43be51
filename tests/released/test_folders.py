"""Folders that release 0c9d685 saved still verify and resume.

The folders are that release's own output, and must never be made again with a later one.
Each manifest names its command. The run for `liar-stopped` was interrupted after four cells.
"""

import json
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import carole
from carole.tabulating import cells, running

FOLDERS = Path(__file__).parent / "folders"
LIAR = ["liar", "--questions", "5..8", "--lies", "1..2"]
DIGITS = ["tree", "digits.csv", "--minimize", "mean", "--depth"]
CERTIFICATES = {"liar": 8, "liar-stopped": 4, "digits": 2, "python": 4}


@pytest.fixture(autouse=True)
def beside_a_copy(tmp_path, monkeypatch):
    shutil.copytree(FOLDERS, tmp_path / "copy")
    monkeypatch.chdir(tmp_path / "copy")
    monkeypatch.setattr(running, "cores", lambda: 1)


@pytest.fixture
def searched(monkeypatch):
    """The parameters of the cells that are searched rather than kept."""
    places = []
    solve = cells.Task.solve

    def recorded(task):
        places.append(task.place)
        return solve(task)

    monkeypatch.setattr(cells.Task, "solve", recorded)
    return places


def saved_values(name):
    """The values in the released manifest. A cell with no answer has None."""
    manifest = json.loads((FOLDERS / name / "manifest.json").read_bytes())
    return [cell["value"] for cell in manifest["cells"]]


def assert_certificates_are_untouched(name):
    for path in (FOLDERS / name).glob("*-*.json"):
        assert Path(name, path.name).read_bytes() == path.read_bytes()


@pytest.mark.parametrize("name", CERTIFICATES)
def test_every_saved_value_is_accepted(name):
    audit = carole.verify(name)
    values = [Fraction(value) for value in saved_values(name) if value is not None]
    assert len(values) == CERTIFICATES[name]
    assert [(claim.lower, claim.upper) for claim in audit.claims.values()] == [
        (value, value) for value in values
    ]
    assert not audit.unchecked


@pytest.mark.parametrize(("name", "status"), [("liar", 0), ("python", 0), ("liar-stopped", 3)])
def test_the_verdict_is_that_of_the_folders_own_checker(name, status, run):
    theirs = subprocess.run([sys.executable, "-I", f"{name}/checker.pyz"], capture_output=True)
    assert run("verify", name).status == theirs.returncode == status


def test_a_finished_range_is_kept(run, searched):
    done = run(*LIAR, "--certificate", "liar", "--json")
    assert (done.status, searched) == (0, [])
    assert [cell["value"] for cell in done.json] == saved_values("liar")
    assert {cell["status"] for cell in done.json} == {"proved"}
    assert_certificates_are_untouched("liar")
    assert carole.verify("liar").complete


def test_a_stopped_range_is_finished(run, searched):
    done = run(*LIAR, "--certificate", "liar-stopped", "--json")
    assert done.status == 0
    assert searched == [{"lies": 2, "questions": questions} for questions in range(5, 9)]
    assert [cell["value"] for cell in done.json] == saved_values("liar")
    assert {cell["status"] for cell in done.json} == {"proved"}
    assert_certificates_are_untouched("liar-stopped")
    assert carole.verify("liar-stopped").complete


def test_a_range_over_a_file_is_kept_and_extended(run, searched):
    done = run(*DIGITS, "3..6", "--certificate", "digits", "--json")
    # Three yes-or-no questions cannot tell ten digits apart, and a refusal is never kept.
    assert searched == [{"depth": 3}, {"depth": 6}]
    assert [cell["status"] for cell in done.json] == ["refused", "proved", "proved", "proved"]
    assert [cell["value"] for cell in done.json[:3]] == saved_values("digits")
    assert_certificates_are_untouched("digits")
    assert len(carole.verify("digits").claims) == 3


def test_a_range_from_python_is_kept_and_extended(searched):
    table = carole.tabulate(carole.number, "2..6", minimize="mean", certificate="python")
    assert searched == [{"n": 6}]
    assert [str(cell.value) for cell in table][:4] == saved_values("python")
    assert {cell.status for cell in table} == {"proved"}
    assert_certificates_are_untouched("python")
    assert carole.verify("python").complete
