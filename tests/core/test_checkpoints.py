"""A search resumes from its checkpoint, and from no other."""

import errno
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import carole
from carole.core.checkpoint import locked
from carole.search.trees.explorer import Explorer
from tests.support.games import lopsided, table

SAMPLES = Path(__file__).parents[1] / "released" / "checkpoints"


def priced():
    rows = lopsided(24, 12, 1)
    costs = {"costs": lambda q: 1 + q % 3, "weights": lambda s: 1 + s % 4}
    return carole.Game(range(len(rows)), range(1, 13), lambda q, s: rows[s][q], **costs)


SEARCHES = {
    "costs-mean": lambda **more: carole.solve(priced(), minimize="mean", **more),
    "costs-worst": lambda **more: carole.solve(priced(), **more),
    "table-mean": lambda **more: carole.solve(table(lopsided(30, 12, 1)), minimize="mean", **more),
    "table-worst": lambda **more: carole.solve(table(lopsided(40, 16, 4, 0.2)), **more),
    "bits-mean": lambda **more: carole.bits(7, minimize="mean", **more),
    "bits-worst": lambda **more: carole.bits(8, **more),
}


@pytest.fixture
def work(monkeypatch):
    """The fuel that each search used."""
    explorers, start = [], Explorer.__init__

    def recorded(self, *arguments):
        start(self, *arguments)
        explorers.append(self)

    monkeypatch.setattr(Explorer, "__init__", recorded)
    return lambda: explorers[-1].work


@pytest.mark.parametrize("name", SEARCHES)
def test_a_finished_search_is_not_done_again(name, tmp_path, work):
    first = SEARCHES[name](checkpoint=tmp_path / "new" / "folder")
    afresh = work()
    again = SEARCHES[name](checkpoint=tmp_path / "new" / "folder")
    assert (again.status, again.value) == ("proved", first.value)
    assert 2 * work() < afresh


@pytest.mark.parametrize("name", SEARCHES)
def test_format_1_still_opens(name, tmp_path, work):
    afresh, fuel = SEARCHES[name](), work()
    shutil.copy(SAMPLES / f"format-1-{name}", tmp_path / "checkpoint")
    resumed = SEARCHES[name](checkpoint=tmp_path)
    assert (resumed.status, resumed.value) == ("proved", afresh.value)
    assert 2 * work() < fuel


def test_a_smaller_memo_takes_what_fits(tmp_path):
    first = SEARCHES["table-mean"](checkpoint=tmp_path)
    again = SEARCHES["table-mean"](checkpoint=tmp_path, memory=1024)
    assert (again.status, again.value) == ("proved", first.value)


def test_another_problem_is_refused_and_its_checkpoint_kept(tmp_path, run):
    carole.bits(6, checkpoint=tmp_path)
    saved = (tmp_path / "checkpoint").read_bytes()
    for options in ({"n": 7}, {"n": 6, "minimize": "mean"}, {"n": 6, "stop": "name"}):
        with pytest.raises(carole.InputError, match=r"another problem \(Guessing 6 bits"):
            carole.bits(**options, checkpoint=tmp_path)
    assert (tmp_path / "checkpoint").read_bytes() == saved


def test_damage_is_refused(tmp_path):
    carole.bits(6, checkpoint=tmp_path)
    saved = (tmp_path / "checkpoint").read_bytes()
    for at in range(0, len(saved), len(saved) // 15):
        for damaged in (saved[:at], saved[:at] + bytes([saved[at] ^ 1]) + saved[at + 1 :]):
            (tmp_path / "checkpoint").write_bytes(damaged)
            with pytest.raises(carole.InputError, match="damaged"):
                carole.bits(6, checkpoint=tmp_path)


def test_two_runs_do_not_share_a_folder(tmp_path):
    with locked(tmp_path), pytest.raises(carole.InputError, match="another run is using it"):
        carole.bits(5, checkpoint=tmp_path)


def test_a_full_disk_costs_neither_the_answer_nor_the_last_checkpoint(
    tmp_path, monkeypatch, caplog
):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    carole.bits(6, checkpoint=tmp_path)
    saved = (tmp_path / "checkpoint").read_bytes()
    monkeypatch.setattr("os.fsync", full)
    assert carole.bits(6, checkpoint=tmp_path).status == "proved"
    assert "No space left" in caplog.text
    assert (tmp_path / "checkpoint").read_bytes() == saved


@pytest.mark.slow
def test_kill_9(tmp_path, work):
    options = {"minimize": "mean", "proof": False, "jobs": 1}
    afresh, fuel = carole.bits(12, **options), work()
    script = (
        "import carole, carole.search.trees.engine as engine, time; engine.SAVE_EVERY = 0\n"
        "save = engine.Engine.save\n"
        "def slowly(self, interval):\n"
        "    save(self, interval)\n"
        f"    if self.explorer.work > {fuel} * 0.7: print(flush=True); time.sleep(600)\n"
        "engine.Engine.save = slowly\n"
        f"carole.bits(12, **{options}, checkpoint={str(tmp_path)!r})"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.kill()
    assert carole.bits(12, **options, checkpoint=tmp_path).value == afresh.value
    assert work() < 0.7 * fuel
