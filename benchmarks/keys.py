"""How short the keys to real tables are, and the time and memory that they take."""

import json
import sys
from pathlib import Path

from benchmarks.cards import whole_process
from benchmarks.report import figure, table
from benchmarks.shared import SHARED

MUSHROOMS = "mushrooms_measured.csv --ignore family,class"
MOST_COUPLETS = {
    MUSHROOMS: 105,
    f"{MUSHROOMS} --two-way": 180,
    "X1686.nex": 75,
    "X29171.nex --max-unknown 70": 99,
    **{f"{name} --two-way": None for name in ("X962.nex", "mx_test.nex", "X1686.nex", "zoo.csv")},
}
MOST_SECONDS, MOST_MEGABYTES = 15, 1000


def measured(arguments: str, folder: Path) -> list[object]:
    """One row of the table."""
    name, *options = arguments.split()
    command = [sys.executable, "-m", "carole", "tree", str(SHARED / "data" / name), *options]
    output, seconds, megabytes = whole_process(*command, "--json", "--draw", f"{folder}/key.txt")
    answer = json.loads(output)
    most = MOST_COUPLETS[arguments]
    is_short = most is None or int(answer["couplets"]) <= most
    met = is_short and seconds <= MOST_SECONDS and megabytes < MOST_MEGABYTES
    found = [f"{answer['value']}, {answer['status']}", answer["couplets"], most or ""]
    return [f"`{arguments}`", *found, figure(seconds), figure(megabytes), "yes" if met else "no"]


def keys(folder: Path) -> str:
    within = f"Within that, {MOST_SECONDS} s and 1 GB"
    headings = ["`carole tree`", "Questions", "Couplets", "Target", "CPU s", "MB", within]
    return table(headings, [measured(arguments, folder) for arguments in MOST_COUPLETS])


def warm_up(folder: Path) -> None:
    for arguments in ("X962.nex --two-way", "zoo.csv --two-way"):
        measured(arguments, folder)


SECTIONS = (keys,)
