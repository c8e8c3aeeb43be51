"""The time to write a proof, beside that of its search, with costs, priors or overlaps."""

import random
import time
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

import carole
from benchmarks.report import figure, table
from benchmarks.shared import SHARED
from carole.search.games.game import Game, with_amounts
from carole.search.games.table import tabulate_cells
from carole.search.trees.engine import Engine
from carole.search.trees.solver import Goal
from carole.support.clock import Clock

ROUNDS = 3
SEEDS = (101, 102, 103)
MEMORY = 2**30
REAL = ("bacteria.csv", "soybean.csv", "sponge.csv", "mushrooms.csv", "X1686.nex", "mx_test.nex")
COSTS = (1, 2, 3, 5, 8)
PRIORS = (1, 2, 5, 30)


class Figures(NamedTuple):
    """What one table, or several together, took."""

    search: float  # CPU seconds
    proof: float
    size: float  # of the adversary, in bytes


def drawn(
    seed: int,
    rows: int,
    questions: int,
    replies: str = "001",
    unknown: float = 0,
    costs: tuple[int, ...] = (),
    priors: tuple[int, ...] = (),
) -> Game:
    """A random table. A cell is one of `replies`, or by the chance `unknown` allows them all."""
    draw = random.Random(seed)

    def cell() -> tuple[str, ...]:
        return tuple(sorted({*replies})) if draw.random() < unknown else (draw.choice(replies),)

    def amounts(values: tuple[int, ...], count: int) -> list[Fraction] | None:
        return [Fraction(draw.choice(values)) for _ in range(count)] if values else None

    cells = [[cell() for _ in range(rows)] for _ in range(questions)]
    game = tabulate_cells(range(rows), range(questions), cells, by_name=True)
    return with_amounts(game, amounts(priors, rows), amounts(costs, questions))


WORST, MEAN = Goal("worst"), Goal("mean")
WIDE = tuple(10**20 * cost + 1 for cost in COSTS)
RANDOM = {
    "110 by 50, 25% unknown, worst": (WORST, partial(drawn, rows=110, questions=50, unknown=0.25)),
    "130 by 40, costs, worst": (WORST, partial(drawn, rows=130, questions=40, costs=COSTS)),
    "150 by 25, 3 replies, 10% unknown, costs, worst": (
        WORST,
        partial(drawn, rows=150, questions=25, replies="00012", unknown=0.1, costs=COSTS),
    ),
    "70 by 22, priors, mean": (MEAN, partial(drawn, rows=70, questions=22, priors=PRIORS)),
    "100 by 30, costs, priors, mean": (
        MEAN,
        partial(drawn, rows=100, questions=30, costs=COSTS, priors=PRIORS),
    ),
    "70 by 24, priors, mean within 7": (
        Goal("mean", 7),
        partial(drawn, rows=70, questions=24, priors=PRIORS),
    ),
    "24 by 12, costs of 21 digits, worst": (
        WORST,
        partial(drawn, rows=24, questions=12, costs=WIDE),
    ),
    "24 by 12, costs of 21 digits, mean": (MEAN, partial(drawn, rows=24, questions=12, costs=WIDE)),
}


def once(game: Game, goal: Goal) -> Figures:
    start = time.process_time()
    engine = Engine(game, goal, MEMORY, Clock())
    engine.run()
    searched = time.process_time()
    size = len(engine.adversary(engine.lower))
    return Figures(searched - start, time.process_time() - searched, size)


def least(game: Game, goal: Goal) -> Figures:
    return Figures(*map(min, zip(*(once(game, goal) for _ in range(ROUNDS)), strict=True)))


def measured() -> Iterator[tuple[str, Figures]]:
    for name in REAL:
        yield f"{name}, worst", least(carole.read_table(SHARED / "data" / name), WORST)
    for name, (goal, make) in RANDOM.items():
        runs = [least(make(seed), goal) for seed in SEEDS]
        yield name, Figures(*map(sum, zip(*runs, strict=True)))


def general_proofs(folder: Path) -> str:
    lines = [
        [name, *map(figure, (search, proof, proof / search, size / 1000))]
        for name, (search, proof, size) in measured()
    ]
    return table(["Table", "Search, s", "Proof, s", "Proof / search", "kB"], lines)


def warm_up(folder: Path) -> None:
    for goal in (WORST, MEAN):
        once(drawn(0, 30, 12, costs=COSTS), goal)


SECTIONS = (general_proofs,)
