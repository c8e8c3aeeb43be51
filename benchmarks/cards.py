"""The card game on 13 x 4: exact values, the least error beside a C program, and simulation."""

import json
import subprocess
import sys
from fractions import Fraction
from math import comb
from pathlib import Path

from benchmarks.report import agree, figure, table
from benchmarks.shared import rival_program
from carole.exact.cards.strategies import LEAST_ERROR, STRATEGIES
from carole.subjects.cards.commands import cards

GAMES = 10**6
# A process starts with its parent's peak memory, so it needs a small parent.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def warm_up(folder: Path) -> None:
    cards(ranks=7, simulate=10)


def whole_process(*command: str) -> tuple[str, float, float]:
    """Its output, its CPU seconds, and its peak memory in MB."""
    text = subprocess.check_output([sys.executable, "-c", LAUNCHER, *command], text=True)
    output, seconds, kilobytes = text.rsplit(maxsplit=2)
    return output, float(seconds), int(kilobytes) / 1024


def card_optimum(folder: Path) -> str:
    theirs, *rival = whole_process(rival_program("cards_least_error", folder), "13", "4")
    command = "-m", "carole", "cards", "--strategy", LEAST_ERROR, "--json"
    ours, *own = whole_process(sys.executable, *command)
    totals = (map(int, line.split()) for line in theirs.splitlines())
    error = sum(Fraction(total, 52 * left * comb(52, left)) for left, total in totals)
    agree(Fraction(json.loads(ours)["value"]), error)
    headings = ["Deck", "C, s", "C, MB", "carole, s", "carole, MB", "Times faster"]
    return table(headings, [["13 x 4", *map(figure, (*rival, *own, rival[0] / own[0]))]])


def card_strategies(folder: Path) -> str:
    lines, together = [], 0.0
    for name in STRATEGIES:
        exact = cards(name).seconds["search"]
        simulated = cards(name, simulate=GAMES).seconds["search"] - exact
        together += exact * (name != LEAST_ERROR)
        lines.append([name, figure(exact), figure(simulated)])
    lines.append(["All but least-error", figure(together), ""])
    return table(["Strategy", "Exact values, s", f"{GAMES:,} games, s"], lines)


SECTIONS = (card_optimum, card_strategies)
