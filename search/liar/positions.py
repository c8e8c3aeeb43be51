"""Positions as running sums, and what can be said of a game without a search."""

from functools import lru_cache
from itertools import accumulate, pairwise
from math import comb, gcd
from operator import mul

Sums = tuple[int, ...]  # [i]: the chips that have been lied about at most i times


def sums_of(position: tuple[int, ...]) -> Sums:
    """The running sums of the counts in the cells."""
    return tuple(accumulate(position))


def counts_of(sums: Sums) -> tuple[int, ...]:
    """The count in each cell: the inverse of `sums_of`."""
    return tuple(b - a for a, b in pairwise((0, *sums)))


@lru_cache(2**14)
def binomials(q: int, k: int) -> tuple[int, ...]:
    """C(q, k), ..., C(q, 0)."""
    return tuple(comb(q, k - i) for i in range(k + 1))


def weight(sums: Sums, q: int) -> int:
    """Spencer's weight, with q questions left.

    A chip of cell i is in the sums i..k, so it adds C(q, k - i) + ... + C(q, 0), as it should.
    """
    return sum(map(mul, sums, binomials(q, len(sums) - 1)))


def non_pennies(sums: Sums) -> int:
    """The number of chips that have a lie left."""
    return sums[-2] if len(sums) > 1 else 0


def without_pennies(sums: Sums) -> Sums:
    """The position with its last cell emptied."""
    return (*sums[:-1], non_pennies(sums))


def dominates(harder: Sums, easier: Sums) -> bool:
    """Whether a strategy for the first position also serves for the second."""
    return all(map(int.__ge__, harder, easier))


def other_reply(sums: Sums, reply: Sums) -> Sums:
    """The sums after no, given those after yes. Each chip moves on in just one of the two."""
    return tuple(a + b - c for a, b, c in zip((0, *sums), sums, reply, strict=False))


def translations(sums: Sums, q: int) -> list[tuple[Sums, int]]:
    """The games that Paul must win to win this one: itself, its translation, and so on."""
    games = [(sums, q)]
    while sums[-1] >= 3 and non_pennies(sums) >= 2 and q >= 0:
        sums, q = sums[:-1], q - 3
        games.append((sums, q))
    return games


def too_heavy(sums: Sums, q: int) -> bool:
    """Whether Paul loses by the volume bound."""
    return sums[-1] > 1 and (q < 0 or weight(sums, q) > 1 << q)


def incongruent(sums: Sums, q: int) -> bool:
    """Whether Paul loses by Spencer's congruences, once the pennies are dropped.

    Carole can keep half of the weight with each reply. Until a chip can leave, the weight after
    i replies is fixed modulo a gcd of binomials, so her half is rounded up to that class.
    """
    sums = without_pennies(sums)
    k = len(sums) - 1
    n = sums[k]
    if n <= 1:
        return False
    first, last = sums.count(0), sums.index(n)  # the cells with chips
    kept = weight(sums, q)
    for i in range(1, min(q, k - last) + 1):
        row = binomials(q - i, k)
        residue = n * sum(row[last + i :])
        modulus = gcd(*row[first : last + i])
        half = (kept + 1) // 2
        kept = half + (residue - half) % modulus if modulus else residue
        if kept > 1 << (q - i):
            return True
    return False


def quick_loss(sums: Sums, q: int, theorems: bool) -> tuple[int, str] | None:
    """If arithmetic shows a loss: after how many translations, and by "volume" or "congruence"."""
    if not theorems:
        return (0, "volume") if too_heavy(sums, q) else None
    games = translations(sums, q)
    for name, test in (("volume", too_heavy), ("congruence", incongruent)):
        for count, game in enumerate(games):
            if test(*game):
                return count, name
    return None


def quick_win(sums: Sums, q: int, theorems: bool) -> bool:
    """Whether the game is over, or is an endgame that the checker knows to be won."""
    return sums[-1] <= 1 or (theorems and non_pennies(sums) <= 2 and not too_heavy(sums, q))
