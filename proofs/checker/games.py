"""The rules of each game, restated from the certificate's `problem`.

A set of secrets is an integer, with bit i set if it holds secret i.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from .reading import Rejected, Tick, choice, fields, items, texts, whole

MAX_NUMBER = 2**15


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


class Game:
    """Play is over when at most `free` objects have candidates left.

    To know the secret, free is 1. To name it, free is 0, and the only way to stop being a
    candidate is to give a winning reply: such replies are empty sets in `replies`.
    """

    def __init__(
        self,
        words: str,
        secrets: dict[int, tuple[object, int]],  # each secret's object and weight
        replies: list[list[int]],  # replies[q][r]: the secrets that give reply r to question q
        wins: list[int] | None,  # wins[q]: the secrets that q names; None to stop on knowing
    ) -> None:
        self.words, self.secrets, self.replies = words, secrets, replies
        self.free = int(wins is None)
        self.wins = wins or [0] * len(replies)
        self.everyone = sum(1 << secret for secret in secrets)
        groups: dict[object, int] = {}
        for secret, (owner, _) in secrets.items():
            groups[owner] = groups.get(owner, 0) | 1 << secret
        self.kin = {secret: groups[owner] for secret, (owner, _) in secrets.items()}
        self.related = sum(group for group in groups.values() if group.bit_count() > 1)
        self.heavy = sum(1 << s for s, (_, weight) in secrets.items() if weight > 1)
        counter = lru_cache(2**16)(self.count_objects)
        self.objects: Callable[[int], int] = counter if self.related else int.bit_count

    def by_object(self, candidates: int) -> Iterator[int]:
        while candidates:
            group = candidates & self.kin[candidates.bit_length() - 1]
            yield group
            candidates ^= group

    def count_objects(self, candidates: int) -> int:
        lone = (candidates & ~self.related).bit_count()
        return lone + len([*self.by_object(candidates & self.related)])

    def weight(self, candidates: int) -> int:
        if heavy := candidates & self.heavy:
            return (candidates ^ heavy).bit_count() + sum(
                self.secrets[s][1] for s in members(heavy)
            )
        return candidates.bit_count()

    def object_weights(self, candidates: int) -> list[int]:
        special = candidates & (self.related | self.heavy)
        return [1] * (candidates ^ special).bit_count() + [
            *map(self.weight, self.by_object(special))
        ]

    def finished(self, candidates: int) -> bool:
        return self.objects(candidates) <= self.free


def number(problem: dict[str, Any], naming: bool, tick: Tick) -> Game:
    """Secret i is the number i + 1, and so is guess i. The replies: lower, correct, higher."""
    n = whole(problem["n"], "problem, n")
    if not 1 <= n <= MAX_NUMBER:
        raise Rejected(f"problem, n: expected 1 to {MAX_NUMBER}")
    replies = []
    for guess in range(n):
        tick()
        replies.append([(1 << guess) - 1, 0 if naming else 1 << guess, (1 << n) - (2 << guess)])
    wins = [1 << guess for guess in range(n)] if naming else None
    return Game(f"Higher or lower on 1..{n}", {i: (i, 1) for i in range(n)}, replies, wins)


def table(problem: dict[str, Any], naming: bool, tick: Tick) -> Game:
    """Secret i is row i. Later rows that play just like it only add to its weight."""
    width = len(texts(problem["questions"], "problem, questions"))
    rows = items(problem["rows"], "problem, rows")
    by_name = choice(problem["objects"], "problem, objects", "names rows") == "names"
    if not rows:
        raise Rejected("problem: the table has no rows")
    owners: list[object] = []
    alike: dict[object, list[int]] = {}
    for i, row in enumerate(rows):
        tick()
        name, *cells = texts(row, f"problem, row {i}", 1 + width)
        owners.append(name if by_name else i)
        alike.setdefault((*cells, owners[i] if naming else None), []).append(i)
    secrets: dict[int, tuple[object, int]] = {}
    for group in alike.values():
        # Several objects that nothing tells apart count as a new object of their own.
        mixed = len({owners[i] for i in group}) > 1
        secrets[group[0]] = (tuple(group) if mixed else owners[group[0]], len(group))

    def sets_by(key: Callable[[int], object]) -> dict[object, int]:
        sets: dict[object, int] = {}
        for i in secrets:
            tick()
            sets[key(i)] = sets.get(key(i), 0) | 1 << i
        return sets

    columns = [sets_by([row[1 + q] for row in rows].__getitem__) for q in range(width)]
    everyone = sum(1 << i for i in secrets)
    words = f"A table of {len(rows)} rows, {len(set(owners))} objects and {width} questions"
    words += " (rows with one name are one object)" if by_name else " (each row is an object)"
    if "win" in problem:
        (win,) = texts([problem["win"]], "problem, win")
        wins = [column.get(win, 0) for column in columns]
        if not naming or any(len({owners[i] for i in members(won)}) > 1 for won in wins):
            raise Rejected("problem: a winning reply must name one object, and stop must be name")
        if len({i for won in wins for i in members(won)}) < len(secrets):
            raise Rejected("problem: some row never gives the winning reply")
        replies = [[0 if cell == win else s for cell, s in column.items()] for column in columns]
        return Game(
            f"{words}, where the reply {win!a:.40} names the secret", secrets, replies, wins
        )
    replies = [list(column.values()) for column in columns]
    if not naming:
        return Game(words, secrets, replies, None)
    named = list(sets_by(owners.__getitem__).values())
    replies += [[0, everyone ^ won] for won in named]
    return Game(f'{words}, and "Is it X?" for each object', secrets, replies, [0] * width + named)


GAMES = {"number": (number, "n", ""), "table": (table, "questions rows objects", "win")}


def read_game(problem: Any, tick: Tick) -> Game:
    name = problem.get("game") if type(problem) is dict else None
    build, required, optional = GAMES[choice(name, "problem, game (if not liar)", " ".join(GAMES))]
    fields(problem, "problem", f"game minimize stop {required}", f"depth {optional}")
    return build(problem, choice(problem["stop"], "problem, stop", "know name") == "name", tick)
