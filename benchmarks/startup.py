"""A first answer, beside the first release's. It takes about eight minutes, mostly to compile."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.checking import FIRST_RELEASE, ROOT, unpack_first_release
from benchmarks.report import figure, table
from benchmarks.shared import table_file
from carole.support.jit.switch import SETTING

ROUNDS = 7
HEADINGS = [
    "Command",
    "First release, warm, s",
    "Empty cache, s",
    "Ratio",
    "Warm cache, s",
    "Ratio",
]
LONG_HEADINGS = ["Command", "Machine code from the start, s", "Python first, s", "Lost, s"]


def warm_up(folder: Path) -> None:
    unpack_first_release(folder / FIRST_RELEASE)


def seconds(root: Path, arguments: list[str], **settings: str) -> float:
    """The elapsed time of a whole command from the source under `root`. It must end in a proof."""
    environment = {name: value for name, value in os.environ.items() if name != SETTING}
    environment |= {"PYTHONPATH": str(root), **settings}
    command = [sys.executable, "-m", "carole", *arguments]
    start = perf_counter()
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, check=True)
    if b"Status: proved" not in done.stdout:
        raise AssertionError(f"{' '.join(arguments)} was not proved")
    return perf_counter() - start


def startup(folder: Path) -> str:
    old = folder / FIRST_RELEASE
    compiled = {SETTING: "0"}
    cases = {
        "tree digits.csv": ["tree", str(ROOT / "examples" / "digits.csv")],
        "tree zoo.csv": ["tree", str(table_file("zoo", folder))],
        **{words: words.split() for words in ("liar 10^6 --lies 2", "bits 5", "hats 5")},
    }

    def side_by_side(arguments: list[str]) -> tuple[float, float, float]:
        empty = tempfile.mkdtemp(dir=folder)
        return (
            seconds(old, arguments),
            seconds(ROOT, arguments, NUMBA_CACHE_DIR=empty),
            seconds(ROOT, arguments),
        )

    lines = []
    for name, arguments in cases.items():
        seconds(old, arguments)  # These two fill the caches.
        seconds(ROOT, arguments, **compiled)
        rounds = [side_by_side(arguments) for _ in range(ROUNDS)]
        first, cold, warm = map(median, zip(*rounds, strict=True))
        lines.append([f"`{name}`", *map(figure, (first, cold, cold / first, warm, warm / first))])

    long_lines = []
    for words in ("bits 9 --minimize mean --jobs 1", "mastermind 4 5 --minimize mean --jobs 1"):
        arguments = words.split()
        pairs = [
            (seconds(ROOT, arguments, **compiled), seconds(ROOT, arguments)) for _ in range(ROUNDS)
        ]
        at_once, later = map(median, zip(*pairs, strict=True))
        long_lines.append([f"`{words}`", *(f"{s:.2f}" for s in (at_once, later, later - at_once))])
    return f"{table(HEADINGS, lines)}\n\n{table(LONG_HEADINGS, long_lines)}"


SECTIONS = (startup,)
