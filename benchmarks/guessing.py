"""Bits, Mastermind and Wordle, beside programs written for one of them alone."""

import os
import re
import resource
import subprocess
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter

import carole
from benchmarks.report import agree, figure, table
from benchmarks.shared import SHARED, rival_program

LISTS = [SHARED / "data" / f"wordle_{name}.txt" for name in ("answers", "guesses")]
HEADINGS = ["Total", "Rival, s", "Search, s", "Times faster", "Proof, s", "MB", "Check, s"]


def run(*command: object) -> tuple[str, float]:
    """What a program prints, and its CPU time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    return done.stdout, resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def row(name: str, result: carole.Result, rival: float | None) -> Sequence[object]:
    search, proof, check = result.seconds.values()
    race = ["absent", figure(search), ""]
    if rival is not None:
        race = [figure(rival), figure(search), figure(rival / search)]
    size = figure(len(bytes(result.certificate or b"")) / 1e6)
    return [name, result.total, *race, figure(proof), size, figure(check) if result.checked else ""]


def bit_optima(folder: Path) -> str:
    lines = []
    for n, stop in ((12, "know"), (12, "name"), (13, "know")):
        *_, total, seconds = run(rival_program("bits", folder), stop, "total", n)[0].split(",")[:5]
        result = carole.bits(n, minimize="mean", stop=stop, check=n < 13, jobs=1)
        agree(result.total, int(total))
        lines.append(row(f"{n} bits, {stop}", result, float(seconds)))
    return table(["Game", *HEADINGS], lines)


def mastermind(folder: Path) -> str:
    lines = []
    for colors in (6, 7):
        result, seconds = carole.mastermind(4, colors, minimize="mean", jobs=1), None
        agree(result.status, "proved")
        if program := os.environ.get("MMSTRAT"):
            text, seconds = run(program, "-r", f"p4c{colors}r", "-s", "optimal", "-S", "-q")
            agree(result.total, int(text.split(":")[0]))
        lines.append(row(f"4 pegs, {colors} colors", result, seconds))
    return table(["Game", *HEADINGS], lines)


def salet(folder: Path) -> str:
    seconds = None
    result = carole.wordle(LISTS[0], guesses=LISTS[1], first="salet", minimize="mean", jobs=1)
    agree(result.status, "proved")
    if program := os.environ.get("SELBY"):
        text = run(program, "-h", LISTS[0], "-a", LISTS[1], "-w", "salet")[0]
        total, own = re.findall(r"(?:guess score|Time taken) = ([\d.]+)", text)
        agree(result.total, int(total))
        seconds = float(own)
    return table(["Game", *HEADINGS], [row("SALET first", result, seconds)])


def whole_wordle(folder: Path) -> str:
    start = perf_counter()
    result = carole.wordle(LISTS[0], guesses=LISTS[1], minimize="mean", jobs=2)
    elapsed = perf_counter() - start
    agree(result.status, "proved")
    assert result.tree is not None
    size = len(bytes(result.certificate or b"")) / 1e6
    figures = (elapsed, result.seconds["search"], size, result.seconds["check"])
    headings = ["First word", "Total", "Elapsed, s", "Search, s", "MB", "Check, s"]
    return table(
        headings, [[result.tree.nodes[0]["question"], result.total, *map(figure, figures)]]
    )


def warm_up(folder: Path) -> None:
    carole.bits(6, minimize="mean")
    carole.wordle(["bill", "fill", "hill", "mill"])


SECTIONS = (bit_optima, mastermind, salet, whole_wordle)
