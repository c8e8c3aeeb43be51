"""The Python checker beside the first release's, on one core and on the same certificates.

`checking` takes over ten minutes, and `verdicts` under one.
"""

import json
import random
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import carole
from benchmarks.report import agree, figure, table
from benchmarks.shared import SHARED, table_file
from carole.proofs import checker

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
JUDGE = """
import sys
sys.path.insert(0, sys.argv[1])
import checker
for line in sys.stdin.buffer:
    try:
        claim = checker.check_text(line)
        print(claim.lower, claim.upper)
    except checker.Rejected:
        print("rejected")
"""
MUTATIONS = 200  # of each certificate
NUMBER = re.compile(r"[0-9]+")
# An item of a list, with the comma after it. If the item is a list, it holds no other.
ITEM = re.compile(r'(?<=[\[,])([0-9]+|null|"[^"]*"|\[[^\[\]]*\]),')


def unpack_first_release(folder: Path, *paths: str) -> None:
    """Put these paths of the first release into a folder, or all of it if none is named."""
    folder.mkdir(exist_ok=True)
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE, *paths], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)


def warm_up(folder: Path) -> None:
    unpack_first_release(folder, "proofs/checker")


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


def mutated(certificate: dict[str, Any], draw: random.Random) -> str:
    """The certificate as a line, with one number moved by 1, or one item dropped or doubled."""
    parts = {key: json.dumps(part, separators=(",", ":")) for key, part in certificate.items()}
    found: list[re.Match[str]] = []
    while not found:
        key = draw.choice(["problem", "claim", "strategy", "adversary", "adversary", "adversary"])
        pattern = draw.choice([NUMBER, ITEM])
        found = list(pattern.finditer(parts[key]))
    old = draw.choice(found)
    if pattern is NUMBER:
        new = str(abs(int(old[0]) + draw.choice([-1, 1])))
    else:
        new = draw.choice(["", old[0] * 2])
    parts[key] = old.string[: old.start()] + new + old.string[old.end() :]
    return "{" + ",".join(f'"{key}":{part}' for key, part in parts.items()) + "}"


def judged(root: Path, lines: list[str]) -> list[str]:
    """For each certificate: the bounds that the checker under a folder accepts, or `rejected`."""
    command = [sys.executable, "-I", "-c", JUDGE, str(root / "proofs")]
    return subprocess.check_output(command, input="\n".join(lines), text=True).splitlines()


def long_enough_for_lanes() -> dict[str, list[bytes]]:
    """New certificates, since the recorded ones have too few questions and lemmas for lanes."""
    draw = random.Random(0)

    def sparse(rows: int, questions: int, chance: float) -> carole.Game:
        cells = [[draw.random() < chance for _ in range(rows)] for _ in range(questions)]
        return carole.Game(range(rows), range(questions), lambda q, row: cells[q][row])

    games = {
        "Tables with many lemmas": sparse(30, 16, 0.15),
        "Tables with many questions": sparse(16, 120, 0.04),
    }
    goals: list[dict[str, Any]] = [
        {"minimize": minimize, "stop": stop, "jobs": 1}
        for minimize in ("worst", "mean")
        for stop in ("know", "name")
    ]
    results = {name: [carole.solve(game, **goal) for goal in goals] for name, game in games.items()}
    results["Mastermind(3,5)"] = [carole.mastermind(3, 5, **goal) for goal in goals]
    return {name: [bytes(r.certificate or b"") for r in found] for name, found in results.items()}


def verdicts(folder: Path) -> str:
    recorded = sorted((ROOT / "tests" / "released" / "certificates").iterdir())
    groups = {"Recorded": [checker.read(path, checker.MAX_BYTES) for path in recorded]}
    draw = random.Random(0)
    rows = []
    for name, files in (groups | long_enough_for_lanes()).items():
        genuine = [json.loads(file) for file in files]
        lines = [json.dumps(certificate) for certificate in genuine]
        lines += [mutated(certificate, draw) for certificate in genuine for _ in range(MUTATIONS)]
        ours = judged(ROOT, lines)
        theirs = judged(folder, lines)
        agree(0, theirs[: len(genuine)].count("rejected"))
        differing = sum(new != old for new, old in zip(ours, theirs, strict=True))
        counts = (len(genuine), len(lines) - len(genuine), ours.count("rejected"), differing)
        rows.append([name, *(f"{count:,}" for count in counts)])
    return table(["Certificates", "Genuine", "Mutations", "Rejected", "Verdicts that differ"], rows)


SECTIONS = (checking, verdicts)
