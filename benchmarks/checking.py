"""The Python checker beside the first release's, on one core and on the same certificates."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import carole
from benchmarks.report import agree, figure, table
from benchmarks.shared import SHARED, table_file

ROOT = Path(__file__).resolve().parents[1]
FIRST_RELEASE = "0c9d685"
HEADINGS = ["Least total of", "kB", "First release, s", "Now, s", "Times faster"]
# Each checker gets a process of its own, which imports it from the given folder.
MEASURE = """
import sys, time
sys.path.insert(0, sys.argv[1])
import checker
start = time.process_time()
claim = checker.check_file(sys.argv[2])
print(claim.lower, claim.upper, time.process_time() - start)
"""


def warm_up(folder: Path) -> None:
    """Unpack the first release's checker."""
    command = ["git", "archive", FIRST_RELEASE, "proofs/checker"]
    archive = subprocess.check_output(command, cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)


def measure(root: Path, certificate: Path) -> tuple[list[str], float]:
    """The bounds that the checker under a folder accepts, and its CPU seconds."""
    command = [sys.executable, "-I", "-c", MEASURE, str(root / "proofs"), str(certificate)]
    *bounds, seconds = subprocess.check_output(command, text=True).split()
    return bounds, float(seconds)


def checking(folder: Path) -> str:
    options: dict[str, Any] = {"minimize": "mean", "check": False, "jobs": 1}
    answers, guesses = (SHARED / "data" / f"wordle_{name}.txt" for name in ("answers", "guesses"))
    sparse = table_file("sparse-120-60-1", folder)
    cases: dict[str, Callable[[], carole.Result]] = {
        "Mastermind(4,7)": lambda: carole.mastermind(4, 7, **options),
        "Wordle, SALET first": lambda: carole.wordle(
            answers, guesses=guesses, first="salet", **options
        ),
        "sparse-120-60-1": lambda: carole.tree(sparse, literal=True, **options),
        "12 bits": lambda: carole.bits(12, **options),
    }
    lines = []
    path = folder / "proof.json"
    for name, solve in cases.items():
        size = path.write_bytes(bytes(solve().certificate or b""))
        theirs, old = measure(folder, path)
        ours, new = measure(ROOT, path)
        agree(ours, theirs)
        lines.append([name, *map(figure, (size / 1000, old, new, old / new))])
    return table(HEADINGS, lines)


SECTIONS = (checking,)
