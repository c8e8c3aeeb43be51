"""One core beside two, and beside two Dask workers; the cap on memory; and the longest proofs."""

import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import carole
from benchmarks.guessing import LISTS
from benchmarks.report import agree, figure, noted, table
from benchmarks.shared import table_file
from carole.proofs import lean_runner

ROUNDS = 3
PHASES = ("search", "proof", "check")
# A child starts with its parent's peak memory, so a small process must be the parent.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def measure(*arguments: object) -> tuple[dict[str, Any], float]:
    """A command's answer on two cores, and the most MiB that one of its processes held."""
    command = [sys.executable, "-c", MEASURE, sys.executable, "-m", "carole", *map(str, arguments)]
    answer, peak = subprocess.check_output([*command, "--jobs", "2", "--json"]).splitlines()
    return json.loads(answer), float(peak)


def cores(folder: Path) -> str:
    """About ten minutes."""
    sparse = table_file("sparse-150-60-1", folder)
    searches: list[tuple[str, Callable[..., carole.Result], int]] = [
        ("13 bits", partial(carole.bits, 13), ROUNDS),
        ("All of Wordle", partial(carole.wordle, LISTS[0], guesses=LISTS[1]), 1),
        ("sparse-150-60-1", partial(carole.tree, sparse, literal=True), 1),
    ]
    lines = []
    with import_module("tests.support.cluster").cluster(2) as (address, _, _):
        ways = [{"jobs": 1}, {"jobs": 2}, {"jobs": 1, "scheduler": address}]
        for name, search, rounds in searches:
            runs = [search(minimize="mean", proof=False, **way) for way in ways * rounds]
            for run in runs:
                agree(run.total, runs[0].total)
            seconds = [run.seconds["search"] for run in runs]
            one, two, remote = (median(seconds[i :: len(ways)]) for i in range(len(ways)))
            here = [figure(one), figure(two), f"{one / two:.2f}"]
            lines.append(noted([name, runs[0].total, *here, figure(remote), f"{remote / two:.2f}"]))
    headings = ["One core, s", "Two, s", "Times faster", "Two Dask workers, s", "Times as long"]
    return table(["Search", "Total", *headings], lines)


def memory(folder: Path) -> str:
    def capped(arguments: list[object], cap: int) -> list[object]:
        found, peak = measure(*arguments, "--minimize", "mean", "--no-proof", "--memory", f"{cap}M")
        return [cap, found["total"], figure(found["seconds"]["search"]), figure(peak)]

    tree = ["tree", table_file("sparse-130-60-1", folder), "--literal"]
    lines = [["sparse-130-60-1", *capped(tree, cap)] for cap in (30, 100, 2048)]
    lines += [["Mastermind (4, 7)", *capped(["mastermind", 4, 7], cap)] for cap in (12, 2048)]
    return table(["Search", "Cap, MiB", "Total", "Search, s", "Peak, MiB"], lines)


def long_proofs(folder: Path) -> str:
    """About a quarter of an hour."""
    mean = ["--minimize", "mean"]
    pokemon, sparse = (table_file(name, folder) for name in ("pokemon-yn", "sparse-150-60-1"))
    cases: dict[str, list[object]] = {
        "13 bits, know, total": ["bits", 13, "--stop", "know", *mean],
        "13 bits, name, total": ["bits", 13, "--stop", "name", *mean],
        "pokemon-yn, worst": ["tree", pokemon, "--literal"],
        "sparse-150-60-1, total": ["tree", sparse, "--literal", *mean],
    }
    lines = []
    path = folder / "long.json"
    for name, arguments in cases.items():
        found, peak = measure(*arguments, "--memory", "4G", "--certificate", path)
        optimum = found["total" if name.endswith("total") else "value"]
        figures = (*(found["seconds"][phase] for phase in PHASES), path.stat().st_size / 1e6, peak)
        lines.append(noted([name, optimum, found["status"], *map(figure, figures)]))
    headings = ["Search, s", "Proof, s", "Check, s", "MB", "Peak, MiB"]
    return table(["Problem", "Optimum", "Status", *headings], lines)


def whole_wordle(folder: Path) -> str:
    """About twenty minutes, mostly in Lean."""
    path = folder / "wordle.json"
    game = ["wordle", LISTS[0], "--guesses", LISTS[1]]
    found, peak = measure(*game, "--minimize", "mean", "--certificate", path)
    agree(found["status"], "proved")
    search, proof, check = noted([found["seconds"][phase] for phase in PHASES])
    lean_runner.program()  # Building it is not timed.
    start = perf_counter()
    said = lean_runner.check(path.read_bytes(), jobs=2)
    lean = perf_counter() - start
    agree(said.partition(":")[0], f"from {found['value']} to {found['value']}")
    figures = (search, proof, check, check / search, path.stat().st_size / 1e6, peak, lean)
    headings = ["Search, s", "Proof, s", "Check, s", "Check / search", "MB", "Peak, MiB", "Lean, s"]
    row = [found["total"], found["status"], *map(figure, figures)]
    return table(["Total", "Status", *headings], [row])


def warm_up(folder: Path) -> None:
    carole.number(20)
    carole.wordle(["bill", "fill", "hill", "mill"])


SECTIONS = (cores, memory, long_proofs, whole_wordle)
