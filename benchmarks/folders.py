"""A referee's folder of 160 cells, made and checked by whole commands. It takes about a minute."""

import subprocess
import sys
from pathlib import Path
from time import perf_counter

import carole
from benchmarks.report import agree, figure, table
from carole.proofs import lean_runner

CAROLE = [sys.executable, "-m", "carole"]
QUESTION = ["liar", "2^(1..20)", "--lies", "1..8"]


def warm_up(folder: Path) -> None:
    carole.liar(2**20, lies=8)
    lean_runner.program()


def referees_folder(folder: Path) -> str:
    made = folder / "powers"
    commands: dict[str, list[str | Path]] = {
        "Make it": [*CAROLE, *QUESTION, "--certificate", made],
        "The bare checker": [sys.executable, "-I", made / "checker.pyz"],
        "`carole verify --lean`": [*CAROLE, "verify", "--lean", made],
    }
    lines = []
    for name, command in commands.items():
        start = perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        lines.append([name, figure(perf_counter() - start)])
        agree("160 proved" in done.stdout, True)
    return table(["Command", "Elapsed, s"], lines)


SECTIONS = (referees_folder,)
