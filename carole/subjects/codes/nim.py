"""Nim and the coin-turning games: who wins, the Grundy value, and the winning moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from carole.core.options import RunOptions
from carole.core.result import Result
from carole.core.run import Job, Outcome
from carole.exact import nim as heaps_game
from carole.search.solver import Solver
from carole.support.errors import InputError
from carole.support.numbers import MAX_DIGITS
from carole.support.parameters import count
from carole.support.wording import plural, shown

LAST_MOVE_WINS = "Whoever cannot move loses."
MOST_COINS = 10_000
MOST_SHOWN = 20  # winning moves


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class NimResult(Result):
    """docs/subjects/nim.md describes each attribute. Those not found in time are None."""

    grundy: int | None
    moves: list[dict[str, Any]] | None

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | self._json("grundy", "moves")


def verdict(grundy: int) -> str:
    outcome = "wins: this is an N-position" if grundy else "loses: this is a P-position"
    return f"The player to move {outcome}, of Grundy value {grundy}."


def listing(moves: list[str]) -> list[str]:
    """The lines that show the winning moves, or the first of them."""
    if not moves:
        return []
    lines = [f"{plural(len(moves), 'winning move')}:", *(f"  {m}" for m in moves[:MOST_SHOWN])]
    if len(moves) > MOST_SHOWN:
        lines.append(f"  and {len(moves) - MOST_SHOWN} more, in --json")
    return lines


def read_heaps(heaps: Sequence[object]) -> list[int]:
    """The sizes of the heaps, which may also be given as one list."""
    given: Iterable[object] = heaps
    if len(heaps) == 1 and isinstance(heaps[0], Iterable) and not isinstance(heaps[0], str):
        given = heaps[0]
    sizes = [count(heap, f"Heap {i}") for i, heap in enumerate(given, 1)]
    if max(sizes, default=0) >= 10**MAX_DIGITS:
        raise InputError(f"A heap has over {MAX_DIGITS:,} digits, the limit.")
    return sizes


def answer_nim(sizes: list[int]) -> NimResult:
    """Who wins at Nim on these heaps, and how. That needs no search."""
    grundy = heaps_game.nim_sum(sizes)
    moves = [
        {"heap": i + 1, "from": sizes[i], "to": left} for i, left in heaps_game.winning_moves(sizes)
    ]
    lines = [f"take {m['from'] - m['to']} from heap {m['heap']}, leaving {m['to']}" for m in moves]
    return NimResult(
        problem={"game": "nim", "heaps": [*map(str, sizes)]},
        rules=f"Nim: a move takes one or more stones from one heap. {LAST_MOVE_WINS}",
        status="computed",
        lower=grundy,
        upper=grundy,
        seconds={},
        _headline=verdict(grundy),
        _details=listing(lines),
        grundy=grundy,
        moves=moves,
    )


def read_coins(bits: object) -> str:
    """A row of coins as 1s for heads and 0s for tails."""
    if not isinstance(bits, str) or not bits.strip():
        raise InputError(f"BITS: {shown(bits)} is not a row of coins. Write it as text, like 1011.")
    row = "".join(bits.split()).translate(str.maketrans("HhTt", "1100"))
    if stray := row.strip("01"):
        raise InputError(f"BITS: {shown(stray[0])} is neither 1 or H (heads) nor 0 or T (tails).")
    if len(row) > MOST_COINS:
        raise InputError(f"BITS must have at most {MOST_COINS:,} coins, which is the limit.")
    return row


class TurningSolver(Solver):
    """A row of coins, 1 for heads, where a move turns up to `coins` of them."""

    def __init__(self, row: str, coins: int) -> None:
        self.row = row
        self.coins = coins
        self.position = int(row, 2)
        self.grundy: int | None = None
        self.moves: list[dict[str, Any]] | None = None

    def progress(self) -> str:
        return f"finding the {'values of the coins' if self.grundy is None else 'winning moves'}"

    def run(self) -> None:
        from carole.exact import turning  # Nim does without numpy.

        position = self.position
        values = turning.coin_values(position.bit_length(), self.coins)
        self.grundy = turning.grundy(position, values)
        targets = turning.winning_moves(position, self.coins, values) if self.grundy else []
        self.moves = [
            {"coins": numbers_of(position ^ target), "to": f"{target:0{len(self.row)}b}"}
            for target in targets
        ]

    def bounds(self) -> tuple[int, int]:
        if self.grundy is None:
            return 0, self.position  # Each move makes the number smaller.
        return self.grundy, self.grundy

    def result(self, outcome: Outcome) -> NimResult:
        """Who wins and how, as far as that is known."""
        from carole.exact.turning import NAMES

        name = NAMES.get(self.coins, "Coin turning")
        lines = [
            f"turn {', '.join(map(str, move['coins']))}, leaving {move['to']}"
            for move in self.moves or ()
        ]
        lexicode = f"carole code lexicode {len(self.row)} {self.coins + 1}"
        known = self.grundy is not None
        return NimResult(
            **outcome.attributes(whole=not outcome.stopped),
            problem={"game": "turning", "bits": self.row, "coins": str(self.coins)},
            rules=f"{name}: a move turns up to {plural(self.coins, 'coin')}, the leftmost of them "
            f"from heads (1) to tails (0). Coins are numbered from the right. {LAST_MOVE_WINS}",
            _headline=verdict(int(outcome.lower)) if known else "The Grundy value was not found.",
            _details=[f"The P-positions are the words of {lexicode}.", *listing(lines)],
            grundy=self.grundy,
            moves=self.moves,
        )


def pose_turning(row: str, coins: int, options: RunOptions) -> Job[NimResult]:
    """Who wins a coin-turning game, and how."""
    return Job(lambda _: TurningSolver(row, coins), TurningSolver.result, options)


def numbers_of(turned: int) -> list[int]:
    """The coins in a set of bits, from the left. They are numbered from the right, from 1."""
    coins = []
    while turned:
        coins.append(turned.bit_length())
        turned ^= 1 << (coins[-1] - 1)
    return coins
