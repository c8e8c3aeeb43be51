"""Games that a user writes as a `Game`, beside the same games built in. About ten minutes."""

import resource
from itertools import permutations, product
from multiprocessing import get_context
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np

import carole
from benchmarks.guessing import by_mmstrat
from benchmarks.report import agree, figure, table

PEGS = 4
# Colors, whether none may repeat, the objective, and the published or independently found value.
CASES = [(6, False, "mean", 5625), (8, True, "mean", 7817)]
BULLS_AND_COWS = [(10, True, "worst", 7), (10, True, "mean", 26274)]
HEADINGS = ["Game", "Value", "Table, s", "Search, s", "Proof, s", "Check, s", "GB"]


def own_mastermind(colors: int, distinct: bool) -> carole.Game:
    """Mastermind as a plain table, with its secrets and its guesses shuffled."""
    codes = permutations(range(colors), PEGS) if distinct else product(range(colors), repeat=PEGS)
    listed = np.array(list(codes), np.uint8)
    draw = np.random.default_rng(0)
    guesses, secrets = draw.permutation(listed), draw.permutation(listed)
    replies = np.zeros((len(guesses), len(secrets)), np.uint8)  # 10 for black, and 1 for white
    for place in range(PEGS):
        replies += np.uint8(9) * (guesses[:, None, place] == secrets[:, place])
    for color in range(colors):
        counts = ((side == color).sum(axis=1, dtype=np.uint8) for side in (guesses, secrets))
        replies += np.minimum.outer(*counts)
    names = (map(tuple, side.tolist()) for side in (secrets, guesses))
    return carole.Game(next(names), next(names), replies, win=10 * PEGS)


def measure(colors: int, distinct: bool, minimize: str) -> tuple[Any, ...]:
    """In a process of its own: the value, the status, the times, and the most memory in GB."""
    start = process_time()
    game = own_mastermind(colors, distinct)
    building = process_time() - start
    result = carole.solve(game, minimize=minimize)
    users = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    peak = max(resource.getrusage(user).ru_maxrss for user in users) / 2**20
    value = result.total if minimize == "mean" else result.value
    return value, result.status, building, *result.seconds.values(), peak


def row(colors: int, distinct: bool, minimize: str, expected: int, races: bool) -> list[object]:
    """One game as a table, built in and, if `races`, by mmstrat."""
    with get_context("spawn").Pool(1) as pool:
        value, status, *figures = pool.apply(measure, (colors, distinct, minimize))
    agree((value, status), (expected, "proved"))
    built_in = carole.mastermind(PEGS, colors, distinct=distinct, minimize=minimize)
    search, _, check = built_in.seconds.values()
    seconds = by_mmstrat(f"p{PEGS}c{colors}{'n' if distinct else 'r'}", value) if races else None
    rival = "" if seconds is None else figure(seconds)
    name = f"{colors} colors, {'distinct, ' if distinct else ''}{minimize}"
    return [name, value, *map(figure, [*figures, search, check]), rival]


def own_games(folder: Path) -> str:
    lines = [row(*case, races=case in CASES) for case in CASES + BULLS_AND_COWS]
    return table([*HEADINGS, "Built in: search, s", "Built in: check, s", "mmstrat, s"], lines)


def warm_up(folder: Path) -> None:
    carole.solve(own_mastermind(4, False), minimize="mean")


SECTIONS = [own_games]
