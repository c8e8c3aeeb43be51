"""Coin-turning games: a move turns 1 to t coins, the highest of them from heads to tails.

A position is a number whose bit i is 1 if coin i + 1 shows heads. Its Grundy value is its syndrome
in the lexicode of distance t + 1, so the P-positions are that code. `p_positions` and `options`
know only the rules of the game, so that this can be checked.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from carole.exact.codes.cosets import Bytes, CosetTable
from carole.exact.codes.counting import ball
from carole.exact.codes.families import columns
from carole.exact.codes.field import galois
from carole.exact.nim import nim_sum
from carole.support.budget import fits, reserve, tick

NAMES = {2: "Turning Turtles", 3: "Mock Turtles", 5: "Moebius", 7: "Mogul"}
UNGUIDED = 10  # So many free choices of coins are cheaper to try than to build a table for.


def turns(coins: int, t: int) -> Iterator[int]:
    """Each set of 1 to t coins."""
    bits = [1 << i for i in range(coins)]
    return (sum(chosen) for size in range(1, t + 1) for chosen in combinations(bits, size))


def options(position: int, t: int) -> list[int]:
    """The positions after one move.

    >>> sorted(options(0b100, 2))
    [0, 1, 2]
    """
    after = (position ^ turn for turn in turns(position.bit_length(), t))
    return [option for option in after if option < position]


def p_positions(coins: int, t: int) -> list[int]:
    """The positions that the player to move loses, by backward induction.

    Moves lead to smaller numbers. So the least position not yet known to be won has no move to a
    lost one, and is lost; and every position with a move to it is won.

    >>> p_positions(5, 2)
    [0, 7, 25, 30]
    """
    reserve(2**coins + 32 * ball(coins, t), f"A table of 2^{coins} positions")
    moves = np.fromiter(turns(coins, t), np.int64)
    won = bytearray(2**coins)
    marks = np.frombuffer(won, np.uint8)
    lost = []
    position = 0
    while position >= 0:
        lost.append(position)
        before = position ^ moves
        marks[before[before > position]] = 1
        position = won.find(0, position + 1)
        tick()
    return lost


def coin_values(coins: int, t: int) -> list[int]:
    """The Grundy value of each coin as the only head, from coin 1.

    >>> coin_values(8, 3)
    [1, 2, 4, 7, 8, 11, 13, 14]
    """
    return columns(coins, min(t, coins) + 1) if coins else []


def grundy(position: int, values: Sequence[int]) -> int:
    """The nim-sum of the values of the heads."""
    return nim_sum(value for i, value in enumerate(values) if position >> i & 1)


def winning_moves(position: int, t: int, values: Sequence[int]) -> list[int]:
    """The P-positions that one move reaches, ascending. `values` are those of `coin_values`.

    >>> [f"{p:07b}" for p in winning_moves(0b1010001, 2, coin_values(7, 2))]
    ['0011001']
    """
    values = values[: position.bit_length()]
    tables = fewest_coins(values)
    t = min(t, len(values))
    kind = np.int64 if max(values, default=0) < 2**62 else object
    # Coins are decided from the top. These arrays have an entry for each partial move.
    rest = np.array([grundy(position, values)], kind)  # the value that is still to be cancelled
    count = np.zeros(1, np.int32)  # how many coins it turns
    turned = np.zeros((1, t), np.int32)  # their numbers, and then zeros
    for i in reversed(range(len(values))):
        reserve(8 * len(rest) * (16 + 4 * t), "The search for the winning moves")
        may = (count < t) & ((count > 0) | bool(position >> i & 1))
        more = turned[may]
        more[np.arange(len(more)), count[may]] = i + 1
        rest = np.r_[rest, rest[may] ^ values[i]]
        count = np.r_[count, count[may] + 1]
        turned = np.vstack([turned, more])
        # Keep the partial moves whose rest the lower coins may yet cancel.
        width = values[i - 1].bit_length() if i else 0
        alive = np.flatnonzero((rest < 1 << width) & ((count < t) | (rest == 0)))
        if width < len(tables):
            alive = alive[tables[width][rest[alive].astype(np.int64)] + count[alive] <= t]
        rest, count, turned = rest[alive], count[alive], turned[alive]
        tick()
    moves = (sum(1 << coin >> 1 for coin in coins) for coins in turned[count > 0].tolist())
    return sorted(position ^ move for move in moves)


def fewest_coins(values: Sequence[int]) -> list[Bytes]:
    """[width][s]: the fewest coins, with values of at most `width` bits, whose nim-sum is s."""
    free = [value for value in values if value.bit_count() > 1][:-UNGUIDED]
    widest = max([0, *free]).bit_length()
    table = CosetTable(galois(2))
    tables: list[Bytes] = []
    while len(tables) <= widest and fits(4 << len(tables)):
        table.widen(len(tables))
        for value in values:
            if value.bit_length() == table.checks and value.bit_count() > 1:
                table.add(value)
        tables.append(table.weights)  # Widening makes a new array, so this one stays as it is.
    return tables
