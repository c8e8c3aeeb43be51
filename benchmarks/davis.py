"""Davis's strategies and fixed guesses, side by side with C++ programs and a SAT solver."""

import resource
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time

import carole
from benchmarks.report import agree, figure, table
from benchmarks.shared import rival_program
from carole.core.options import DEFAULT_MEMORY
from carole.search.covers.orderly import MOST_STEPS
from carole.search.covers.orderly_kernels import new_orderly, search_columns
from carole.search.games.bits import unlisted_bits
from carole.search.kernels import DONE
from carole.search.solver import SLICE
from carole.search.trees.davis import STRATEGIES
from carole.support.clock import Clock

SAT_SECONDS = 30
HEADINGS = ["Case", "Rival", "Rival, s", "carole, s", "Times faster"]


def warm_up(folder: Path) -> None:
    for name in STRATEGIES:
        played(name, 5)
    refuted(6, 4)


def played(name: str, n: int) -> list[int]:
    histogram = STRATEGIES[name](unlisted_bits(n, 0, DEFAULT_MEMORY), Clock()).histogram
    return list(histogram.values())


def refuted(n: int, q: int) -> bool:
    search = new_orderly(n, q, MOST_STEPS)
    while search_columns(search, SLICE) != DONE:
        pass
    return not search.run["found"][0]


def timed(work: Callable[[], object], expected: object) -> float:
    start, result = process_time(), work()
    seconds = process_time() - start
    agree(result, expected)
    return seconds


def rival(*command: object) -> tuple[list[str], float]:
    """A program's one line of output, and its processor time."""

    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start, text = used(), subprocess.check_output([*map(str, command)], text=True)
    return text.strip().split(","), used() - start


def line(case: str, name: str, races: list[tuple[float, float]], over: str = "") -> list[str]:
    theirs, ours = map(median, zip(*races, strict=True))
    return [case, name, over + figure(theirs), figure(ours), over + figure(theirs / ours)]


def davis_strategies(folder: Path) -> str:
    def race(name: str, rule: str, n: int) -> tuple[float, float]:
        row, seconds = rival(rival_program("bits_strategies", folder), rule, n, n)
        return seconds, timed(partial(played, name, n), [*map(int, row[-1].split())])

    rival_program("bits_strategies", folder)
    cases = (("try-possible", "possible", 22, 3), ("minimizing", "exact", 14, 1))
    lines = [
        line(f"`{name}`, {n} bits", "C++", [race(name, rule, n) for _ in range(rounds)])
        for name, rule, n, rounds in cases
    ]
    return table(HEADINGS, lines)


def fixed_guesses(folder: Path) -> str:
    program, lines = rival_program("bits_fixed", folder), []
    ours = median(timed(partial(refuted, 9, 6), True) for _ in range(9))
    (verdict, seconds), _ = rival(sys.executable, "-m", "benchmarks.sat", 9, 6, SAT_SECONDS)
    agree(verdict == "yes", False)
    over = "over " * (verdict == "unknown")
    lines.append(line("No 6 guesses for 9 bits", "CaDiCaL", [(float(seconds), ours)], over))
    for n, q in ((9, 6), (11, 7)):
        races = []
        for _ in range(5):
            row, _seconds = rival(program, q, n)
            races.append((float(row[3]), timed(partial(refuted, n, q), row[2] == "no")))
        lines.append(line(f"No {q} guesses for {n} bits", "C++", races))
    return table(HEADINGS, lines)


def least_sets(folder: Path) -> str:
    lines = []
    for n in range(9, 16):
        result = carole.bits(n, fixed=True)
        times = (figure(result.seconds[phase]) for phase in ("search", "check"))
        size = figure(len(bytes(result.certificate or b"")) / 1000)
        lines.append([n, result.value, result.status, *times, size])
    return table(["Bits", "Guesses", "Status", "Search, s", "Check, s", "Certificate, kB"], lines)


SECTIONS = (davis_strategies, fixed_guesses, least_sets)
