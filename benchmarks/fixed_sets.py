"""Least fixed sets in games with symmetries. This takes about two minutes."""

from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path

import carole
from benchmarks.report import agree, figure, table

DEFECTIVES = {8: 6, 9: 7, 10: 7, 13: 8}  # the fewest tests for so many items (OEIS A054961)
STATIC_MASTERMIND = {(3, 6): 5, (4, 6): 6}  # Goddard's values, by pegs and colors


def defectives(items: int) -> carole.Game:
    """Group testing: exactly two items are defective, and a test says if a pool holds either."""
    pairs = combinations(range(items), 2)
    return carole.Game(pairs, range(2**items), lambda pool, pair: any(pool >> i & 1 for i in pair))


def warm_up(folder: Path) -> None:
    carole.solve(defectives(8), fixed=True)


def fixed_sets(folder: Path) -> str:
    cases: list[tuple[str, Callable[..., carole.Result], int]] = []
    for items, tests in DEFECTIVES.items():
        cases.append((f"2 defectives of {items}", partial(carole.solve, defectives(items)), tests))
    for (pegs, colors), guesses in STATIC_MASTERMIND.items():
        solve = partial(carole.mastermind, pegs, colors)
        cases.append((f"Mastermind ({pegs}, {colors})", solve, guesses))
    lines = []
    for name, solver, value in cases:
        result = solver(fixed=True)
        agree((result.status, result.value), ("proved", value))
        search = result.seconds["search"] + result.seconds["proof"]
        size = len(bytes(result.certificate or b"")) / 1000
        lines.append([name, value, *map(figure, (search, result.seconds["check"], size))])
    return table(["Game", "Questions", "Search, s", "Check, s", "Certificate, kB"], lines)


SECTIONS = (fixed_sets,)
