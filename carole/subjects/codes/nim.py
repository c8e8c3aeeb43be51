"""Nim and the coin-turning games: who wins, the Grundy value, and the winning moves."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Unpack

from carole.api.budgeted import checked_settings, run_within
from carole.core import options
from carole.core.result import Result
from carole.exact import nim as heaps_game
from carole.support.errors import InputError
from carole.support.numbers import MAX_DIGITS
from carole.support.wording import plural, shown

Count = int | str

LAST_MOVE_WINS = "Whoever cannot move loses."
MOST_COINS = 10_000
MOST_SHOWN = 20


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class NimResult(Result):
    """docs/nim.md describes each attribute. They are None if the work stopped before it knew."""

    grundy: int | None
    moves: list[dict[str, Any]] | None

    def as_dict(self) -> dict[str, Any]:
        def text(value: object) -> object:
            return [*map(str, value)] if isinstance(value, list) else str(value)

        moves = self.moves and [{k: text(v) for k, v in move.items()} for move in self.moves]
        grundy = None if self.grundy is None else str(self.grundy)
        return super().as_dict() | {"grundy": grundy, "moves": moves}


def verdict(grundy: int) -> str:
    outcome = "wins: this is an N-position" if grundy else "loses: this is a P-position"
    return f"The player to move {outcome}, of Grundy value {grundy}."


def listing(moves: list[str]) -> list[str]:
    if len(moves) > MOST_SHOWN:
        shown_moves = [*moves[:MOST_SHOWN], f"and {len(moves) - MOST_SHOWN} more, in --json"]
    else:
        shown_moves = moves
    return [f"{plural(len(moves), 'winning move')}:", *(f"  {m}" for m in shown_moves)] * bool(
        moves
    )


def nim(*heaps: Count | Iterable[Count], **settings: Unpack[options.RunOptions]) -> NimResult:
    """Nim on these heaps, which may also be given as one list.

    >>> result = nim(3, 4, 5)
    >>> result.grundy, result.moves
    (2, [{'heap': 1, 'from': 3, 'to': 1}])
    """
    checked_settings(**settings)
    given: Iterable[object] = heaps
    if len(heaps) == 1 and isinstance(heaps[0], Iterable) and not isinstance(heaps[0], str):
        given = heaps[0]
    sizes = [options.count(heap, f"Heap {i}") for i, heap in enumerate(given, 1)]
    if max([0, *sizes]) >= 10**MAX_DIGITS:
        raise InputError(f"A heap has over {MAX_DIGITS:,} digits, the limit.")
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
    if not isinstance(bits, str) or not bits.strip():
        raise InputError(f"BITS: {shown(bits)} is not a row of coins. Write it as text, like 1011.")
    row = "".join(bits.split()).translate(str.maketrans("HhTt", "1100"))
    if stray := row.strip("01"):
        raise InputError(f"BITS: {shown(stray[0])} is neither 1 or H (heads) nor 0 or T (tails).")
    if len(row) > MOST_COINS:
        raise InputError(f"BITS must have at most {MOST_COINS:,} coins, which is the limit.")
    return row


def turning(bits: str, *, coins: Count, **settings: Unpack[options.RunOptions]) -> NimResult:
    """A row of coins, 1 for heads, where a move turns up to `coins` of them.

    >>> turning("1010001", coins=2).moves
    [{'coins': [7, 4], 'to': '0011001'}]
    """
    from carole.exact import turning as game

    row, t = read_coins(bits), options.count(coins, "--coins", least=1)
    position, n = int(row, 2), len(row)
    found: dict[str, Any] = {"grundy": None, "moves": None}

    def work(announce: Callable[[str], None]) -> None:
        announce("finding the values of the coins")
        values = game.coin_values(position.bit_length(), t)
        found["grundy"] = game.grundy(position, values)
        announce("finding the winning moves")
        targets = game.winning_moves(position, t, values) if found["grundy"] else []
        found["moves"] = [
            {"coins": numbers_of(position ^ target), "to": f"{target:0{n}b}"} for target in targets
        ]

    def report(status: str, seconds: dict[str, float]) -> NimResult:
        grundy, name = found["grundy"], game.NAMES.get(t, "Coin turning")
        lines = [
            f"turn {', '.join(map(str, move['coins']))}, leaving {move['to']}"
            for move in found["moves"] or ()
        ]
        link = f"The P-positions are the words of carole code lexicode {n} {t + 1}."
        return NimResult(
            problem={"game": "turning", "bits": row, "coins": str(t)},
            rules=f"{name}: a move turns up to {plural(t, 'coin')}, the leftmost of them from "
            f"heads (1) to tails (0). Coins are numbered from the right. {LAST_MOVE_WINS}",
            status=status,
            lower=grundy or 0,
            upper=position if grundy is None else grundy,  # Each move makes the number smaller.
            seconds=seconds,
            _headline="The Grundy value was not found." if grundy is None else verdict(grundy),
            _details=[link, *listing(lines)],
            **found,
        )

    return run_within(settings, work, report)


def numbers_of(turned: int) -> list[int]:
    coins = []
    while turned:
        coins.append(turned.bit_length())
        turned ^= 1 << coins[-1] - 1
    return coins
