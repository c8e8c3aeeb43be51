"""What the user has before a long check, and sees during it."""

import json
import re

import pytest

import carole
from carole.cli import early
from carole.cli.console import reporter
from carole.proofs import checker
from carole.proofs.watching import Pace
from carole.support.clock import Clock
from tests.support import work_clock

MASTERMIND = ("mastermind", "3", "5", "--minimize", "mean")


def test_the_answer_and_its_certificate_come_before_the_check(run, tmp_path, monkeypatch, capsys):
    path = tmp_path / "proof.json"
    check_text = checker.check_text
    seen = []

    def watched(data, *more):
        seen.append((path.read_bytes() == data, capsys.readouterr()))
        return check_text(data, *more)

    monkeypatch.setattr(early, "LONG_PROOF", 0)
    monkeypatch.setattr(checker, "check_text", watched)
    done = run(*MASTERMIND, "--json", "--certificate", path)
    ((saved, before),) = seen
    assert (saved, before.out) == (True, "")
    assert "Computed value: 451/125" in before.err
    assert "proved" not in before.err
    assert (done.status, json.loads(done.out)["status"]) == (0, "proved")


@pytest.mark.parametrize("fault", [None, checker.Rejected("it is forged"), MemoryError()])
def test_an_earlier_file_stays_until_the_check_has_passed(fault, run, tmp_path, monkeypatch):
    path = tmp_path / "proof.json"
    waiting = tmp_path / "unchecked-proof.json"
    path.write_text("earlier")
    check_text = checker.check_text

    def watched(data, *more):
        assert (path.read_text(), waiting.read_bytes()) == ("earlier", data)
        if fault is not None:
            raise fault
        return check_text(data, *more)

    monkeypatch.setattr(checker, "check_text", watched)
    done = run("number", 5, "--certificate", path)
    assert (path.read_text() == "earlier") == (done.status != 0) == (fault is not None)
    assert waiting.exists() == (waiting.name in done.err) == isinstance(fault, MemoryError)


def test_a_rejected_certificate_is_not_left_behind(run, tmp_path, monkeypatch):
    def reject(*_):
        raise checker.Rejected("it is forged")

    monkeypatch.setattr(checker, "check_text", reject)
    assert run("number", 5, "--certificate", tmp_path / "proof.json").status == 1
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["verify", "draw", "explain", None])
def test_a_long_check_shows_the_fraction_done_and_the_time_left(
    run, tmp_path, monkeypatch, command
):
    path = tmp_path / "proof.json"
    carole.mastermind(3, 5, minimize="mean").certificate.save(path)
    monkeypatch.setattr(reporter, "reports", 0)  # After earlier tests, its lines would be rare.
    monkeypatch.setattr(reporter, "due", 1.0)
    monkeypatch.setitem(work_clock.STEPS, "Adversary.check_share", work_clock.SECOND)
    done = run(command, path) if command else run(*MASTERMIND)
    shown = [int(part) for part in re.findall(r"(\d+)% done, about \d+ s left", done.err)]
    assert done.status == 0
    assert len(set(shown)) > 2
    assert shown == sorted(shown)


def test_the_time_left_follows_from_the_pace(work_time):
    pace = Pace(Clock())
    work_time.spend(50 * work_clock.SECOND)  # Reading the file says nothing of the pace.
    pace.hear(0)
    work_time.spend(10 * work_clock.SECOND)
    pace.hear(0.25)
    assert str(pace) == "checking the proof, 25% done, about 30 s left"
    work_time.spend(590 * work_clock.SECOND)
    pace.hear(0.5)
    assert str(pace) == "checking the proof, 50% done, about 10 min left"
