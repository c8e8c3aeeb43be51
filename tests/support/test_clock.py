"""The clock, and the stand-in for real time that all the other tests use."""

import logging
import time
from pathlib import Path
from types import CodeType

import pytest

import carole
from carole.support import clock
from carole.support.clock import Clock, Stop
from carole.tabulating import running
from tests.support import work_clock
from tests.support.games import ROOT, lopsided, table
from tests.support.work_clock import SECOND


def test_real_time_is_the_systems():
    source = clock.TimeSource()
    assert time.perf_counter() <= source.read() <= source.tick() <= time.perf_counter()


def test_a_deadline_and_the_grace_after_it(work_time):
    timer = Clock()
    timer.allow(2)
    work_time.spend(SECOND)
    timer.tick()
    work_time.spend(SECOND)
    with pytest.raises(Stop):
        timer.tick()
    timer.wind_up(2, grace=1)
    timer.tick()
    work_time.spend(SECOND)
    with pytest.raises(Stop):
        timer.tick()


def test_compiling_takes_no_time(work_time):
    timer = Clock()
    timer.on_lock(+1)
    work_time.spend(60 * SECOND)
    timer.on_lock(-1)
    assert timer.now() == 0


def test_progress_is_reported_once_a_second(work_time, caplog):
    caplog.set_level(logging.INFO, "carole.progress")
    timer = Clock()
    with timer.phase("search", lambda: "busy"):
        for _ in range(7):
            work_time.spend(SECOND // 2)
            timer.tick()
    assert caplog.messages == ["1 s: busy", "2 s: busy", "3 s: busy"]


def test_a_limit_stops_the_same_search_at_the_same_place():
    game = table(lopsided(200, 60, 1, 0.1))
    first, second = (carole.solve(game, minimize="mean", time_limit=0.2, jobs=1) for _ in range(2))
    assert first.status == "bounds"
    assert bytes(first.certificate) == bytes(second.certificate)
    assert first.seconds == pytest.approx(second.seconds)


def test_workers_start_once_a_cell_is_slow(work_time):
    run = running.Run(iter(range(2)), 2, lambda task, answer: None)
    run.take()
    work_time.spend(SECOND)
    assert not run.worth_sharing()
    work_time.spend(2 * SECOND)
    assert run.worth_sharing()


def names_in(code):
    yield code.co_qualname
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def test_every_price_names_a_function():
    """A function that is renamed would otherwise lose its price unnoticed."""
    names = set()
    for folder in ("exact", "search", "proofs"):
        for path in Path(ROOT, folder).rglob("*.py"):
            names.update(names_in(compile(path.read_bytes(), path, "exec")))
    assert set(work_clock.STEPS) - names == set()
