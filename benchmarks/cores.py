"""One core beside two, and beside two Dask workers; and the cap on memory."""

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
    answers = LISTS[0].read_text().split()
    sparse = table_file("sparse-150-60-1", folder)
    return {
        "Wordle, guessing answers only": partial(carole.wordle, answers),
        "13 bits": partial(carole.bits, 13),
        "sparse-150-60-1": partial(carole.tree, sparse, literal=True),
    }


def cores(folder: Path) -> str:
    lines = []
    for name, search in searches(folder).items():
        runs = [search(minimize="mean", proof=False, jobs=jobs) for jobs in (1, 2)]
        agree(runs[0].total, runs[1].total)
        one, two = (run.seconds["search"] for run in runs)
        lines.append([name, runs[0].total, figure(one), figure(two), f"{one / two:.2f}"])
    return table(["Search", "Total", "One core, s", "Two, s", "Times faster"], lines)


def cluster(folder: Path) -> str:
    """A sixth of the guesses that are no answers, so that it takes about a minute on one core."""
    guesses = LISTS[1].read_text().split()[::6]
    search = partial(carole.wordle, LISTS[0], guesses=guesses, minimize="mean", proof=False)
    local = search(jobs=2)
    with import_module("tests.support.cluster").cluster(2) as (address, _, _):
        remote = search(jobs=2, scheduler=address)
    agree(local.total, remote.total)
    here, there = local.seconds["search"], remote.seconds["search"]
    line = [f"Wordle, {local.problem['guesses']} guesses", figure(here), figure(there)]
    headings = ["Search", "Two cores, s", "Two Dask workers, s", "Ratio"]
    return table(headings, [[*line, f"{there / here:.2f}"]])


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


def hard_tables(folder: Path) -> str:
    path = table_file("pokemon-yn", folder)
    result = carole.tree(path, literal=True, proof=False, memory="4G", jobs=2)
    line = ["pokemon-yn, worst", result.value, result.status, figure(result.seconds["search"])]
    return table(["Table", "Optimum", "Status", "Search on two cores, s"], [line])


def warm_up(folder: Path) -> None:
    carole.number(20)
    carole.wordle(["bill", "fill", "hill", "mill"])


SECTIONS = (cores, cluster, memory, hard_tables)
