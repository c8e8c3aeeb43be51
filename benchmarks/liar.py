"""The liar game, side by side with C++ solvers."""

import json
import os
import subprocess
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

import carole
from benchmarks.report import agree, figure, table
from benchmarks.shared import rival_program
from carole.proofs import lean_runner
from carole.proofs.theorems.spencer import THRESHOLDS, conjectured

ROUNDS = 3


def warm_up(folder: Path) -> None:
    carole.liar(10**6, lies=7)
    carole.liar(questions=21, lies=1, ask="threshold")


def numbers(folder: Path) -> str:
    lines = []
    for n, k in [*(("10^6", k) for k in range(1, 9)), *(("10^100", k) for k in range(1, 5))]:
        result = carole.liar(n, lies=k)
        agree(result.status, "proved")
        steps = len(json.loads(bytes(result.certificate or b""))["strategy"])
        times = sum(result.seconds.values()), result.seconds["check"]
        lines.append([n, k, result.value, steps, *map(figure, times)])
    return table(["n", "Lies", "Questions", "Steps", "Proved in, s", "Of which check, s"], lines)


def hard_band(folder: Path) -> str:
    def output(name: str, *arguments: str) -> list[list[str]]:
        text = subprocess.check_output([rival_program(name, folder), *arguments], text=True)
        return [line.split(",") for line in text.split()]

    def band() -> tuple[float, float]:
        theirs = output("liar", "8", "40", "50", "600")
        ours = [carole.liar(questions=row[1], lies=8, proof=False) for row in theirs]
        agree([result.value for result in ours], [int(row[2]) for row in theirs])
        return sum(float(row[-1]) for row in theirs), sum(r.seconds["search"] for r in ours)

    def comparisons() -> tuple[float, float]:
        theirs = output("liar_threshold", "23")
        ours = [carole.liar(questions=row[0], lies=1, ask="threshold") for row in theirs]
        agree([result.value for result in ours], [int(row[1]) for row in theirs])
        return float(theirs[-1][-1]), sum(result.seconds["search"] for result in ours)

    lines = []
    for name, race in (("ans_8(q), q = 40..50", band), ("Comparisons, q = 0..23", comparisons)):
        rival, own = map(median, zip(*(race() for _ in range(ROUNDS)), strict=True))
        lines.append([name, *map(figure, (rival, own, rival / own))])
    return table(["Case", "C++, s", "carole, s", "Times faster"], lines)


def cell(place: tuple[int, int]) -> int:
    result = carole.liar(lies=place[0], questions=place[1])
    agree(result.status, "proved")
    return int(result.lower)


def nine_lies(folder: Path) -> str:
    lines = []
    for q in (49, 50, 51):
        result = carole.liar(questions=q, lies=9, time_limit=900)
        formula = conjectured(q, 9)
        times = (figure(result.seconds[phase]) for phase in ("search", "proof", "check"))
        lines.append([q, result.value, result.status, formula, *times])
    return table(["q", "ans_9(q)", "Status", "Formula", "Search, s", "Proof, s", "Check, s"], lines)


def whole_table(folder: Path) -> str:
    places, start = [(k, q) for k in range(9) for q in range(121)], perf_counter()
    with ProcessPoolExecutor(2) as pool:
        values = dict(zip(places, pool.map(cell, places), strict=True))
    seconds = perf_counter() - start
    fitting = sum(values[k, q] == conjectured(q, k) for k, q in places)
    headings = ["Values proved", "Elapsed, s", "Fit the formula"]
    return table(headings, [[f"{len(values):,}", figure(seconds), f"{fitting:,}"]])


def every_q(folder: Path) -> str:
    lines = []
    for k in range(1, len(THRESHOLDS)):
        start = process_time()
        result = carole.spencer(questions="all", lies=k, jobs=1)
        seconds = process_time() - start
        agree((result.status, result.value), ("proved", THRESHOLDS[k]))
        data = bytes(result.certificate or b"")
        before = os.times().children_user
        agree(lean_runner.check(data).partition(":")[0], f"from {result.value} to {result.value}")
        lean = os.times().children_user - before
        parts = json.loads(data)["strategy"]
        answers = [*map(int, parts["answers"])]
        agree(answers, [conjectured(q, k) for q in range(len(answers))])
        figures = map(figure, (len(data) / 1000, seconds, lean))
        lines.append([k, result.value, *(parts[key] for key in "RLM"), len(answers), *figures])
    return table(["Lies", "q_0", "R", "L", "M", "Q", "kB", "Proved in, s", "Lean, s"], lines)


SECTIONS = (numbers, hard_band, whole_table, nine_lies, every_q)
