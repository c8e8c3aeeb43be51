"""Kernels as Python and as machine code do the same, wherever the switch between them falls."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import carole
from carole.cli.compiling import FAMILIES
from carole.support import clock
from carole.support.jit import kernel, step, switch
from carole.support.jit.interpreter import Interpreter, Unfinished
from carole.support.jit.machine import lowest_bit, popcount
from tests.support.games import EXAMPLES
from tests.support.twins import Comparison

ROOT = Path(__file__).parents[2]
FAULTS = EXAMPLES / "faults.csv"
PROBLEMS = {
    "worst": lambda: carole.tree(EXAMPLES / "greedy.csv", jobs=1),
    "mean": lambda: carole.tree(EXAMPLES / "digits.csv", minimize="mean", jobs=1),
    "fixed": lambda: carole.tree(EXAMPLES / "digits.csv", fixed=True, jobs=1),
    "costs": lambda: carole.tree(FAULTS, costs="cost", weights="cases", jobs=1),
    "bits": lambda: carole.bits(5, minimize="mean", jobs=1),
    "fixed bits": lambda: carole.bits(5, fixed=True, jobs=1),
    "liar": lambda: carole.liar(100, lies=2, jobs=1),
    "hats": lambda: carole.hats(5, jobs=1),
}


def all_kernels():
    for folder, package in {"search": "carole.search", "exact": "carole.exact"}.items():
        for file in (ROOT / folder).rglob("*.py"):
            module = ".".join([package, *file.relative_to(ROOT / folder).with_suffix("").parts])
            for name in re.findall(r"^@kernel\ndef (\w+)", file.read_text("utf-8"), re.MULTILINE):
                yield f"{module}.{name}"


def test_compile_reaches_every_kernel_and_each_does_the_same_as_python(monkeypatch):
    """A new kernel needs a small problem in carole/cli/compiling.py that calls it."""
    monkeypatch.setattr(switch, "trial", comparison := Comparison())
    for family in FAMILIES.values():
        family()
    assert set(all_kernels()) - set(comparison.compared) == set()


def trial_of(looks):
    """A trial whose seconds are its own looks at the time, so that it ends at a known place."""
    return switch.Trial(looks, timer=count().__next__)


@pytest.mark.parametrize("name", PROBLEMS)
@pytest.mark.parametrize("places", [2, pytest.param(8, marks=pytest.mark.slow)])
def test_the_certificate_is_the_same_wherever_the_switch_falls(name, places, monkeypatch):
    expected = bytes(PROBLEMS[name]().certificate)
    monkeypatch.setattr(switch, "trial", whole := trial_of(inf))
    assert bytes(PROBLEMS[name]().certificate) == expected
    assert whole.spent > 0 and not whole.loaded
    last_look = whole.spent - 1
    for place in range(1, places + 1):
        monkeypatch.setattr(switch, "trial", trial := trial_of(last_look * place / (places + 1)))
        assert bytes(PROBLEMS[name]().certificate) == expected
        assert trial.loaded


def test_small_problems_need_no_compiler(tmp_path, child_environment):
    script = """if True:
        import sys, carole
        results = carole.tree(sys.argv[1]), carole.liar(10**6, lies=2), carole.bits(5)
        print(*(result.status for result in (*results, carole.hats(5))))
        print(*{"numba", "llvmlite", "networkx", "sympy", "typer"} & {*sys.modules})
    """
    done = subprocess.run(
        [sys.executable, "-c", script, EXAMPLES / "digits.csv"],
        env=child_environment | {"NUMBA_CACHE_DIR": str(tmp_path), switch.SETTING: "inf"},
        capture_output=True,
        text=True,
    )
    assert (done.stdout, done.stderr) == ("proved proved proved proved\n\n", "")


class Pair(NamedTuple):
    small: np.ndarray
    records: np.ndarray


def new_pair():
    return Pair(np.array([200, 0], np.uint8), np.zeros(2, [("size", np.int64), ("item", np.int32)]))


@step
def top_bit(n):
    bit = 0
    for i in range(n):
        bit = 1 << i
    return bit


@kernel
def overflowing(pair, n):
    pair.small[1] = pair.small[0] + 100
    record = pair.records[0]
    record.item = 2**31 - 1
    record.size = record.item + 1
    pair.records[1] = record
    bit = top_bit(n)
    return pair.small[0] * 2, bit, lowest_bit(bit), popcount(bit - 1), int(n) * (1 << 58)


@kernel
def count_up(counts, until):
    while counts[0] < until:
        counts[0] += top_bit(1)
    return counts[0]


@kernel
def divide(counts, by):
    counts[0] += 1
    return len(counts) // (len(counts) - 1) + by  # Python refuses this for one count.


def test_python_computes_in_machine_words():
    pair = new_pair()
    result = Interpreter(lambda: False).call(overflowing, (pair, 64))
    assert result == (400, -(2**63), 63, 63, 0)
    assert {type(number) for number in result} == {int}
    assert (pair.small[1], pair.records.tolist()) == (44, [(2**31, 2**31 - 1)] * 2)


def test_a_call_that_is_given_up_leaves_no_trace():
    counts = np.array([5])
    with pytest.raises(Unfinished):
        Interpreter(lambda: True).call(count_up, (counts, 10**6))
    assert counts[0] == 5


class Stub:
    """Machine code that only notes the counts with which it is called."""

    def __init__(self, monkeypatch, *kernels, cached):
        self.calls = []
        monkeypatch.setattr(switch, "is_cached", lambda _: cached)
        for each in kernels:
            monkeypatch.setattr(each, "machine_code", lambda a, _: self.calls.append(a[0]))


def usual_trial(monkeypatch, look=0.01):
    monkeypatch.setattr(switch, "trial", switch.Trial(timer=count(0, look).__next__))
    return switch.trial


@pytest.mark.parametrize("cached", [True, False])
def test_python_has_longer_where_the_compiler_would_be_needed(cached, monkeypatch):
    stub = Stub(monkeypatch, count_up, cached=cached)
    trial = usual_trial(monkeypatch)
    assert count_up(np.array([0]), 3) == 3
    count_up(np.array([7]), 10**9)
    assert stub.calls == [7]
    allowed = switch.BEFORE_LOADING if cached else switch.BEFORE_COMPILING
    assert allowed < trial.spent < allowed + 0.03


def test_what_python_refuses_is_left_to_machine_code(monkeypatch):
    stub = Stub(monkeypatch, divide, cached=True)
    usual_trial(monkeypatch)
    divide(np.array([7]), 1)
    assert stub.calls == [7]


def test_a_second_thread_ends_the_trial(monkeypatch):
    stub = Stub(monkeypatch, count_up, cached=False)
    usual_trial(monkeypatch)
    count_up(np.array([1]), 3)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(count_up, np.array([2]), 3).result()
    count_up(np.array([3]), 5)
    assert stub.calls == [2, 3]


def test_ctrl_c_cuts_the_trial_short(monkeypatch):
    stub = Stub(monkeypatch, count_up, cached=False)
    trial = usual_trial(monkeypatch)
    running = clock.Clock()
    with running.running():
        running.on_interrupt()
        count_up(np.array([7]), 10**9)
    assert stub.calls == [7] and trial.spent < 0.1


def test_the_trial_is_no_part_of_a_time_limit(monkeypatch, work_time):
    def timer():
        work_time.spend(10**9)
        return work_time.read()

    monkeypatch.setattr(switch, "trial", switch.Trial(inf, timer))
    running = clock.Clock()
    with running.running():
        count_up(np.array([0]), 500)
    assert work_time.read() > 5 and running.now() == 0


@pytest.mark.slow
def test_the_compiler_is_announced(tmp_path, child_environment):
    script = "import numpy, carole.search.codes.kernels as k; k.walsh(numpy.ones(4, 'i8'))"
    settings = child_environment | {"NUMBA_CACHE_DIR": str(tmp_path), switch.SETTING: "0"}
    first, second = (
        subprocess.run([sys.executable, "-c", script], env=settings, capture_output=True, text=True)
        for _ in range(2)
    )
    assert re.fullmatch(r"Compiling .* up to a minute, this once.\n", first.stderr)
    assert (second.returncode, second.stderr) == (0, "")


@pytest.mark.parametrize("text", ["soon", "-1", "nan"])
def test_a_bad_setting_is_named(text, monkeypatch):
    monkeypatch.setenv(switch.SETTING, text)
    with pytest.raises(carole.InputError, match=f'CAROLE_PYTHON_SECONDS is "{text}"'):
        switch.seconds_asked()
