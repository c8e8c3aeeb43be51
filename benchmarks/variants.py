"""The variants of the liar game. The checkers take a minute, and each other section a few."""

import csv
import os
import resource
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import inf
from pathlib import Path
from time import perf_counter, process_time
from typing import Any, NamedTuple

import carole
from benchmarks.report import agree, figure, table
from benchmarks.shared import SHARED
from carole.proofs import checker, lean_runner

CORES = 2
OPEN_SECONDS = 5  # for a reference value that has no certificate
GAMES: dict[str, dict[str, Any]] = {
    "symmetric": {},
    "half_lie": {"half_lies": True},
    "pathological": {"pathological": True},
}
TABLES = [  # the name, the keywords, the most lies and the most questions
    ("Three replies", {"replies": 3}, 3, 200),
    ("Pathological", GAMES["pathological"], 4, 60),
    ("Half-lies", GAMES["half_lie"], 1, 27),
]


class Solved(NamedTuple):
    status: str
    seconds: float  # of CPU
    megabytes: float  # the peak of the process so far


def warm_up(folder: Path) -> None:
    carole.liar(3, lies=1, replies=3)


def solve_cell(variant: dict[str, Any], place: tuple[int, int]) -> Solved:
    start = process_time()
    result = carole.liar(lies=place[0], questions=place[1], jobs=1, **variant)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return Solved(result.status, process_time() - start, peak)


def variant_tables(folder: Path) -> str:
    lines = []
    for name, variant, lies, questions in TABLES:
        places = [(k, q) for k in range(1, lies + 1) for q in range(1, questions + 1)]
        start = perf_counter()
        with ProcessPoolExecutor(CORES) as pool:
            cells = list(pool.map(partial(solve_cell, variant), places))
        elapsed = perf_counter() - start
        statuses = Counter(cell.status for cell in cells)
        agree(statuses["bounds"], 0)
        seconds = sum(cell.seconds for cell in cells)
        figures = map(figure, (elapsed, seconds, max(cell.megabytes for cell in cells)))
        lines.append([name, lies, questions, statuses["proved"], statuses["computed"], *figures])
    headings = ["Game", "k up to", "q up to", "Proved", "Computed"]
    return table([*headings, "Elapsed, s", "CPU, s", "MB a process"], lines)


def reference_status(row: dict[str, str]) -> str:
    """Our status for a reference value, which must lie within our bounds."""
    certified = row["how"].startswith("certificate")
    result = carole.liar(
        questions=row["q"],
        lies=int(row["k"]),
        replies=int(row["replies"]),
        time_limit=inf if certified else OPEN_SECONDS,
        jobs=1,
        **GAMES[row["game"]],
    )
    agree(result.lower <= int(row["n"]) <= (result.upper or 0), True)
    agree(result.status == "proved" or not certified, True)
    return result.status


def variant_references(folder: Path) -> str:
    with (SHARED / "reference" / "liar_variants.csv").open() as file:
        rows = list(csv.DictReader(file))
    with ProcessPoolExecutor(CORES) as pool:
        statuses = list(pool.map(reference_status, rows))
    kinds = (row["how"].partition(":")[0] for row in rows)
    counts = Counter(zip(kinds, statuses, strict=True))
    lines = [
        [name, *(counts[kind, status] for status in ("proved", "computed", "bounds"))]
        for kind, name in (("certificate", "Certified"), ("computed", "Only computed"))
    ]
    return table(["Reference values", "Proved", "Computed", "Bounds"], lines)


def variant_checkers(folder: Path) -> str:
    lean_runner.program()  # Building it is not timed.
    results = {
        f"{name}, k = {k}, q = {q}": carole.liar(lies=k, questions=q, jobs=1, **variant)
        for name, variant, k, q in TABLES
    }
    results["Pathological, k = 3, every q"] = carole.spencer(
        lies=3, questions="all", pathological=True, jobs=1
    )
    lines = []
    for name, result in results.items():
        data = bytes(result.certificate or b"")
        start = process_time()
        checker.check_text(data)
        python = process_time() - start
        before = sum(os.times()[2:4])  # the children's user and system time
        agree(lean_runner.check(data).partition(":")[0], f"from {result.value} to {result.value}")
        lean = sum(os.times()[2:4]) - before
        lines.append([name, *map(figure, (len(data) / 1000, python, lean))])
    return table(["Game", "kB", "Python, s", "Lean, s"], lines)


SECTIONS = (variant_tables, variant_references, variant_checkers)
