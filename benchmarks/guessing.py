"""Bits, Mastermind and Wordle, beside programs written for one of them alone."""

import os
import re
import resource
import subprocess
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from time import perf_counter

import carole
from benchmarks.report import agree, figure, table
from benchmarks.shared import SHARED, rival_program

LISTS = [SHARED / "data" / f"wordle_{name}.txt" for name in ("answers", "guesses")]
LISTS_OF_2023 = [SHARED / "data" / f"wordle_2023_{name}.txt" for name in ("answers", "guesses")]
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


def by_mmstrat(rules: str, total: object) -> float | None:
    """The seconds that mmstrat takes to find the same least total, or None if it is absent."""
    if not (program := os.environ.get("MMSTRAT")):
        return None
    text, seconds = run(program, "-r", rules, "-s", "optimal", "-S", "-q")
    agree(total, int(text.split(":")[0]))
    return seconds


def by_selby(lists: Sequence[Path], total: object, *options: str) -> float | None:
    """The same for Selby's solver, by its own clock."""
    if not (program := os.environ.get("SELBY")):
        return None
    text = run(program, "-h", lists[0], "-a", lists[1], *options)[0]
    found, seconds = re.findall(r"(?:guess score|Time taken) = ([\d.]+)", text)
    agree(total, int(found))
    return float(seconds)


def mastermind(folder: Path) -> str:
    lines = []
    for colors in (6, 7):
        result = carole.mastermind(4, colors, minimize="mean", jobs=1)
        agree(result.status, "proved")
        seconds = by_mmstrat(f"p4c{colors}r", result.total)
        lines.append(row(f"4 pegs, {colors} colors", result, seconds))
    return table(["Game", *HEADINGS], lines)


def salet(folder: Path) -> str:
    result = carole.wordle(LISTS[0], guesses=LISTS[1], first="salet", minimize="mean", jobs=1)
    agree(result.status, "proved")
    seconds = by_selby(LISTS, result.total, "-w", "salet")
    return table(["Game", *HEADINGS], [row("SALET first", result, seconds)])


def restricted(folder: Path) -> str:
    """About half a minute."""
    lines = []
    for depth in (6, None):
        goal = {"minimize": "mean", "depth": depth}
        result = carole.wordle(LISTS[0], guesses=LISTS[1], hard=True, first="salet", jobs=1, **goal)
        agree(result.status, "proved")
        # The rival needs a limit. It gets the depth of the tree that was found here.
        seconds = by_selby(LISTS, result.total, "-H", "-g", str(result.worst), "-w", "salet")
        limit = "any depth" if depth is None else f"depth {depth}"
        lines.append(row(f"Hard mode, SALET first, {limit}", result, seconds))
    result = carole.mastermind(4, 6, candidates=True, minimize="mean", jobs=1)
    agree(result.status, "proved")
    lines.append(row("Mastermind(4,6), candidates only", result, None))
    return table(["Game", *HEADINGS], lines)


def race(
    name: str, solve: Callable[..., carole.Result], rival: Callable[[object], float | None]
) -> Sequence[object]:
    """All of a proved result, beside a rival's search alone."""
    start = perf_counter()
    result = solve(minimize="mean", jobs=2)
    elapsed = perf_counter() - start
    agree(result.status, "proved")
    theirs = rival(result.total)
    outcome = ["absent", ""] if theirs is None else [figure(theirs), figure(theirs / elapsed)]
    return [name, result.total, *map(figure, (*result.seconds.values(), elapsed)), *outcome]


def races(folder: Path) -> str:
    """About three minutes."""
    answers, guesses = LISTS_OF_2023
    lines = [
        race("Mastermind(4,7)", partial(carole.mastermind, 4, 7), partial(by_mmstrat, "p4c7r")),
        race(
            "TARSE first",
            partial(carole.wordle, answers, guesses=guesses, first="tarse"),
            lambda total: by_selby(LISTS_OF_2023, total, "-w", "tarse"),
        ),
    ]
    ours = ["Search, s", "Proof, s", "Check, s", "In all, s"]
    return table(["Game", "Total", *ours, "Rival, s", "Times faster"], lines)


def warm_up(folder: Path) -> None:
    carole.bits(6, minimize="mean")
    carole.wordle(["bill", "fill", "hill", "mill"])


SECTIONS = (bit_optima, mastermind, salet, restricted, races)
