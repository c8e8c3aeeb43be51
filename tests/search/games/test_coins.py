"""The coin balance of examples/coins.py, as a game of one's own."""

import runpy
import subprocess
import sys
from itertools import count

import pytest

import carole
from tests.support import brute
from tests.support.games import EXAMPLES

COINS = runpy.run_path(EXAMPLES / "coins.py")


@pytest.mark.parametrize("direction", [False, True])
@pytest.mark.parametrize("n", range(3, 10))
def test_few_coins(n, direction):
    """w weighings find the odd one of (3^w - 1)/2 coins, and its direction too with one fewer."""
    result = carole.solve(COINS["game"](n, direction))
    least = next(w for w in count(1) if n <= (3**w - 1) // 2 - direction)
    assert (result.value, result.status) == (least, "proved")
    for odd in (COINS["Odd"](coin, heavy) for coin in range(1, n + 1) for heavy in (True, False)):
        leaf, _ = brute.follow(
            result.tree, lambda weighing, odd=odd: COINS["balance"](weighing, odd)
        )
        assert leaf == [odd if direction else odd.coin]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("n", "direction", "weighings"),
    [(12, False, 3), (12, True, 3), (13, False, 3), (13, True, 4), (14, True, 4)],
)
def test_the_classic_puzzles(n, direction, weighings):
    result = carole.solve(COINS["game"](n, direction))
    assert (result.value, result.status) == (weighings, "proved")


@pytest.mark.slow
def test_fourteen_coins_without_the_direction():
    """It takes 4. Refuting 3 takes long, as the search does not know that coins are alike."""
    result = carole.solve(COINS["game"](14), time_limit=1, jobs=1, proof=False)
    assert 3 <= result.lower <= result.upper == 4


def test_as_a_program():
    command = [sys.executable, "-X", "utf8", EXAMPLES / "coins.py", "4", "--direction"]
    assert subprocess.check_output(command).startswith(b"3 questions suffice in the worst case")
