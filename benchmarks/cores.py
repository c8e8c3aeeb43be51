"""One core beside two, and beside two Dask workers; the cap on memory; and the longest proofs."""

import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

import carole
from benchmarks.guessing import LISTS
from benchmarks.report import agree, figure, table
from benchmarks.shared import table_file

# A child starts with its parent's peak memory, so a small process must be the parent.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def searches(folder: Path) -> dict[str, Callable[..., carole.Result]]:
    return {
        "13 bits": partial(carole.bits, 13),
        "All of Wordle": partial(carole.wordle, LISTS[0], guesses=LISTS[1]),
        "sparse-150-60-1": partial(
            carole.tree, table_file("sparse-150-60-1", folder), literal=True
        ),
    }


def cores(folder: Path) -> str:
    """Over eight minutes."""
    lines = []
    with import_module("tests.support.cluster").cluster(2) as (address, _, _):
        ways = [{"jobs": 1}, {"jobs": 2}, {"jobs": 1, "scheduler": address}]
        for name, search in searches(folder).items():
            runs = [search(minimize="mean", proof=False, **way) for way in ways]
            for run in runs:
                agree(run.total, runs[0].total)
            one, two, remote = (run.seconds["search"] for run in runs)
            here = [figure(one), figure(two), f"{one / two:.2f}"]
            lines.append([name, runs[0].total, *here, figure(remote), f"{remote / two:.2f}"])
    headings = ["One core, s", "Two, s", "Times faster", "Two Dask workers, s", "Times as long"]
    return table(["Search", "Total", *headings], lines)


def memory(folder: Path) -> str:
    def measure(arguments: list[str], cap: int) -> list[object]:
        command = [sys.executable, "-c", MEASURE, sys.executable, "-m", "carole", *arguments]
        options = ["--minimize", "mean", "--no-proof", "--json", "--memory", f"{cap}M"]
        answer, peak = subprocess.check_output(command + options, text=True).splitlines()
        found = json.loads(answer)
        return [cap, found["total"], figure(found["seconds"]["search"]), figure(float(peak))]

    tree = ["tree", str(table_file("sparse-130-60-1", folder)), "--literal"]
    lines = [["sparse-130-60-1", *measure(tree, cap)] for cap in (30, 100, 2048)]
    lines += [["Mastermind (4, 7)", *measure(["mastermind", "4", "7"], cap)] for cap in (12, 2048)]
    return table(["Search", "Cap, MiB", "Total", "Search, s", "Peak, MiB"], lines)


def long_proofs(folder: Path) -> str:
    """Over eight minutes."""
    pokemon = partial(carole.tree, table_file("pokemon-yn", folder), literal=True)
    sparse = partial(carole.tree, table_file("sparse-150-60-1", folder), literal=True)
    cases: dict[str, Callable[..., carole.Result]] = {
        "13 bits, know, total": partial(carole.bits, 13, stop="know", minimize="mean"),
        "13 bits, name, total": partial(carole.bits, 13, stop="name", minimize="mean"),
        "pokemon-yn, worst": pokemon,
        "sparse-150-60-1, total": partial(sparse, minimize="mean"),
    }
    lines = []
    for name, solve in cases.items():
        result = solve(memory="4G", jobs=2)
        optimum = result.total if name.endswith("total") else result.value
        size = len(bytes(result.certificate or b"")) / 1e6
        lines.append([name, optimum, result.status, *map(figure, (*result.seconds.values(), size))])
    return table(["Problem", "Optimum", "Status", "Search, s", "Proof, s", "Check, s", "MB"], lines)


def warm_up(folder: Path) -> None:
    carole.number(20)
    carole.wordle(["bill", "fill", "hill", "mill"])


SECTIONS = (cores, memory, long_proofs)
