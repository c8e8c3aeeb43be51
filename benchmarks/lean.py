"""The Python checker and the Lean checker, side by side on the same certificates."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import carole
from benchmarks.general import COSTS, PRIORS, SEEDS, drawn
from benchmarks.guessing import LISTS
from benchmarks.report import agree, figure, table
from benchmarks.shared import SHARED, table_file
from carole.core.options import usable_cores
from carole.proofs import checker, lean_runner
from carole.subjects.codes.commands import cover

ROUNDS = 3


def warm_up(folder: Path) -> None:
    lean_runner.program()


def checkers(folder: Path) -> str:
    zoo = table_file("zoo", folder)
    priced = drawn(SEEDS[0], 100, 30, costs=COSTS, priors=PRIORS)
    cases: dict[str, Callable[[], carole.Result]] = {
        "Mastermind(4,6), mean": lambda: carole.mastermind(4, 6, minimize="mean"),
        "10 bits, worst case": lambda: carole.bits(10),
        "11 bits, fixed": lambda: carole.bits(11, fixed=True),
        "zoo, mean": lambda: carole.tree(zoo, minimize="mean"),
        "zoo, worst case": lambda: carole.tree(zoo),
        "bacteria, overlaps, worst case": lambda: carole.tree(SHARED / "data" / "bacteria.csv"),
        "X1686, overlaps, worst case": lambda: carole.tree(SHARED / "data" / "X1686.nex"),
        "100 by 30, costs, priors, mean": lambda: carole.solve(priced, minimize="mean"),
        "10^6 numbers, 8 lies": lambda: carole.liar(10**6, lies=8),
        "60 questions, 4 lies": lambda: carole.liar(questions=60, lies=4),
        "K(6,1)": lambda: cover(6),
    }
    lines = []
    for name, solve in cases.items():
        data, python, lean = bytes(solve().certificate or b""), [], []
        for _ in range(ROUNDS):
            start = perf_counter()
            claim = checker.check_text(data)
            middle = perf_counter()
            said = lean_runner.check(data)
            python.append(middle - start)
            lean.append(perf_counter() - middle)
            agree(said.partition(":")[0], f"from {claim.lower} to {claim.upper}")
        figures = len(data) / 1000, min(python), min(lean), min(python) / min(lean)
        lines.append([name, *map(figure, figures)])
    return table(["Certificate", "kB", "Python, s", "Lean, s", "Python / Lean"], lines)


def long_lean_checks(folder: Path) -> str:
    answers, guesses = LISTS
    salet = partial(
        carole.wordle, answers, guesses=guesses, first="salet", minimize="mean", check=False
    )
    results = {
        "SALET first": salet(),
        "SALET first, hard mode": salet(hard=True),
        "Mastermind(4,7), mean": carole.mastermind(4, 7, minimize="mean", check=False),
    }
    lines = []
    for name, result in results.items():
        data = bytes(result.certificate or b"")
        start = os.times()
        said = lean_runner.check(data, usable_cores(None))
        end = os.times()
        agree(said.partition(":")[0], f"from {result.value} to {result.value}")
        seconds = end.children_user - start.children_user
        seconds += end.children_system - start.children_system
        lines.append([name, *map(figure, (len(data) / 1000, seconds, end.elapsed - start.elapsed))])
    return table(["Certificate", "kB", "Lean, CPU s", "Elapsed, s"], lines)


SECTIONS = (checkers, long_lean_checks)
