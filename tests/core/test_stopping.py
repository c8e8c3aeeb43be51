"""A run that is stopped still returns true bounds, and the best strategy so far."""

import itertools
import json
import signal
import subprocess
import sys
from fractions import Fraction

import pytest

import carole
from carole.support.clock import Clock, Stop
from tests.support import brute
from tests.support.games import csv_text, lopsided, table

HARD = lopsided(600, 90, 1, 0.1)
GOALS = [{}, {"minimize": "mean"}, {"fixed": True}]


@pytest.mark.parametrize("goal", GOALS, ids=str)
def test_a_time_limit_gives_checked_bounds(goal):
    result = carole.solve(table(HARD), time_limit=1, **goal)
    assert (result.status, result.value) == ("bounds", None)
    assert result.checked["lower"] <= result.lower < result.upper == result.checked["upper"]
    claim = carole.verify(result.certificate)
    assert {"lower": claim.lower, "upper": claim.upper} == result.checked
    assert all(row[0] in brute.follow(result.tree, row.__getitem__)[0] for row in HARD)
    assert "at least" in str(result)


@pytest.mark.parametrize(
    "goal",
    [*GOALS, {"minimize": "mean", "depth": 7}, {"strategy": "greedy"}],
    ids=str,
)
def test_a_stop_at_any_moment_leaves_true_bounds(goal, monkeypatch):
    for module in ("trees.bitset.explorer", "trees.engine", "trees.explorer", "covers.fixed"):
        monkeypatch.setattr(f"carole.search.{module}.SLICE", 300)
    game = table(lopsided(30, 12, 2, 0.25))
    truth, statuses = carole.solve(game, **goal).value, set()
    for moment in [*range(30), *(int(1.3**power) for power in range(13, 40))]:

        def tick(self, ticks=itertools.count(), moment=moment):  # noqa: B008
            if next(ticks) == moment:
                raise Stop

        with monkeypatch.context() as stopping:
            stopping.setattr(Clock, "tick", tick)
            result = carole.solve(game, memory="4K", **goal)
        statuses.add(result.status)
        assert result.lower <= truth <= (truth if result.upper is None else result.upper)
        assert result.status != "proved" or result.checked == {"lower": truth, "upper": truth}
        assert result.certificate is None or carole.verify(result.certificate).lower <= truth
        assert f"Status: {result.status}" in str(result)
        assert result.as_dict()["status"] == result.status
    assert {"bounds", "computed"} <= statuses


def test_bounds_exit_with_3(run, write):
    done = run("tree", write(csv_text(HARD)), "--minimize", "mean", "--time-limit", "0.2", "--json")
    assert (done.status, done.json["status"], done.json["value"]) == (3, "bounds", None)
    assert done.json["upper"] == done.json["mean"]


def test_ctrl_c_prints_the_bounds(write, child_environment):
    carole.solve(table(HARD), minimize="mean", time_limit=0.1)  # so that the kernels are compiled
    path = write(csv_text(HARD))
    with subprocess.Popen(
        [sys.executable, "-m", "carole", "tree", path, "--minimize", "mean", "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=child_environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            progress = next(line for line in process.stderr if "Compiling" not in line)
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=120)
        finally:
            process.kill()
    assert "searching; at least" in progress
    assert (process.returncode, "Traceback" in err) == (130, False)
    record = json.loads(out)
    assert record["status"] == "bounds"
    assert Fraction(record["lower"]) < Fraction(record["upper"]) == Fraction(record["mean"])


def test_ctrl_c_in_python_carries_the_result(monkeypatch):
    earlier, ticks, tick = (
        signal.signal(signal.SIGINT, signal.default_int_handler),
        itertools.count(),
        Clock.tick,
    )

    def interrupt(self):
        if next(ticks) == 10:
            signal.raise_signal(signal.SIGINT)
        tick(self)

    monkeypatch.setattr(Clock, "tick", interrupt)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            carole.solve(table(HARD), minimize="mean")
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert caught.value.result.status == "bounds"
    assert caught.value.result.tree is not None
