"""Decision trees, side by side with a C++ solver and two libraries."""

import csv
import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean, median

import carole
from benchmarks.report import agree, figure, table
from benchmarks.shared import baseline_seconds, reference_rows, rival_program, table_file

ROUNDS = 3
PATIENCE = 20  # seconds, for a rival that may not finish
LOPSIDED = ("sparse-50-40-1", "sparse-70-30-1", "sparse-100-40-1")
PROOFS = (
    ("zoo", "total"),
    ("flags", "total"),
    ("soybean", "worst"),
    ("bacteria", "total"),
    ("sparse-40-30-1", "worst"),
    ("sparse-120-60-1", "total"),
)


def baseline(folder: Path, *arguments: object, timeout: float | None = None) -> dict[str, float]:
    command = [rival_program("table", folder), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=timeout)
    return {key: float(value) for key, value in (item.split("=") for item in done.stdout.split())}


def solve(path: Path, objective: str, check: bool = False) -> carole.Result:
    minimize = "worst" if objective == "worst" else "mean"
    return carole.tree(path, literal=True, minimize=minimize, check=check, jobs=1)


def search(folder: Path) -> str:
    lines, ratios = [], []
    for row in reference_rows():
        if 0.2 <= baseline_seconds(row) < float("inf"):
            path, objective = table_file(row["table"], folder), row["objective"]
            theirs, ours = [], []
            for _ in range(ROUNDS):
                theirs.append(baseline(folder, path, objective.replace("total", "weighted")))
                ours += [solve(path, objective) for _ in range(3)]
                agree(getattr(ours[-1], objective), theirs[-1]["value"])
            rival = median(run["cpu"] for run in theirs)
            own = median(run.seconds["search"] for run in ours)
            proof = median(run.seconds["proof"] / run.seconds["search"] for run in ours)
            ratios.append(rival / own)
            cells = [*map(figure, (rival, own, rival / own)), f"{proof:.2f}"]
            lines.append([f"{row['table']}, {objective}", *cells])
    headings = ["Table", "C++, s", "carole, s", "Times faster", "Proof / search"]
    summary = f"Geometric mean: **{figure(geometric_mean(ratios))} times faster**."
    return f"{table(headings, lines)}\n\n{summary} Least: {figure(min(ratios))} times."


def lopsided(folder: Path) -> str:
    lines = []
    for name in LOPSIDED:
        path = table_file(name, folder)
        try:
            rival = figure(baseline(folder, path, "worst", timeout=PATIENCE)["cpu"])
        except subprocess.TimeoutExpired:
            rival = f"over {PATIENCE}"
        runs = [solve(path, "worst", check=True) for _ in range(ROUNDS)]
        own = median(sum(run.seconds.values()) for run in runs)
        lines.append([name, runs[0].value, runs[0].status, rival, figure(own)])
    return table(["Table", "Worst case", "Status", "C++, s", "carole, s"], lines)


def peer_seconds(name: str, path: Path, value: object) -> float | None:
    """None if it does not finish."""
    command = [sys.executable, "-W", "ignore", "-m", "benchmarks.peers", name, str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        agree("ready\n", process.stdout and process.stdout.readline())
        try:
            *_, depth, seconds = process.communicate(timeout=PATIENCE)[0].split()
        except subprocess.TimeoutExpired:
            process.kill()
            return None
    agree(value, int(depth))
    return float(seconds)


def libraries(folder: Path) -> str:
    if not (find_spec("pydl85") and find_spec("pystreed")):
        sys.exit('The libraries to compare with are missing: pip install ".[bench]"')
    lines = []
    for name in ("zoo-yn", "animals", "flags-yn"):
        path = table_file(name, folder)
        runs = [solve(path, "worst") for _ in range(3 * ROUNDS)]
        own = median(run.seconds["search"] for run in runs)
        line = [name, figure(own)]
        for peer in ("pydl8.5", "pystreed"):
            seconds = peer_seconds(peer, path, runs[0].value)
            times = (seconds or PATIENCE, (seconds or PATIENCE) / own)
            line += [f"{'' if seconds else 'over '}{figure(time)}" for time in times]
        lines.append(line)
    headings = ["Table", "carole, s", "pydl8.5, s", "Times faster", "pystreed, s", "Times faster"]
    return table(headings, lines)


def without_twins(path: Path, folder: Path) -> Path:
    with path.open(newline="", encoding="utf-8") as file:
        rows = {tuple(row[1:]): row for row in csv.reader(file)}
    with (folder / "distinct.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows.values())
    return folder / "distinct.csv"


def proofs(folder: Path) -> str:
    lines = []
    for name, objective in PROOFS:
        path, text = without_twins(table_file(name, folder), folder), folder / "proof.txt"
        theirs, ours = baseline(folder, path, objective, text), solve(path, objective, check=True)
        agree((getattr(ours, objective), ours.status), (theirs["value"], "proved"))
        adversary = bytes(ours.certificate or b"").rpartition(b'"adversary":')[2].rstrip(b"}\n")
        counts = (theirs["lemmas"], len(json.loads(adversary)))
        sizes = (text.stat().st_size / 1000, len(adversary) / 1000, ours.seconds["check"])
        lines.append([f"{name}, {objective}", *(f"{n:,.0f}" for n in counts), *map(figure, sizes)])
    headings = ["Table", "C++, lemmas", "carole, lemmas", "C++, kB", "carole, kB", "Check, s"]
    return table(headings, lines)


# A child starts with its parent's peak memory, so a small process must be the parent.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""


def commands(folder: Path) -> str:
    def measure(label: str, arguments: list[str], times: int) -> list[str]:
        command = [sys.executable, "-c", MEASURE, str(Path(sys.executable).parent / "carole")]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
        runs = [
            subprocess.check_output(command + arguments, cwd=folder, env=environment).split()
            for _ in range(times)
        ]
        return [label, *(figure(median(map(float, column))) for column in zip(*runs, strict=True))]

    zoo = ["tree", str(table_file("zoo", folder)), "--certificate", "zoo.json", "--draw", "zoo.svg"]
    lines = [
        measure("`carole tree zoo.csv`, first run, compiling", zoo, 1),
        measure("`carole tree zoo.csv --certificate zoo.json --draw zoo.svg`", zoo, 7),
        measure("`carole verify zoo.json`", ["verify", "zoo.json"], 7),
        measure("`carole --help`", ["--help"], 7),
    ]
    return table(["Command", "Seconds", "Peak MB"], lines)


def warm_up(folder: Path) -> None:
    for objective in ("worst", "total"):
        solve(table_file("zoo", folder), objective)


SECTIONS = (search, lopsided, libraries, proofs, commands)
