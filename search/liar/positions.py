"""Positions as running sums, and what can be said of one without a search."""

from functools import lru_cache
from itertools import accumulate, pairwise
from math import comb, gcd
from operator import mul

Sums = tuple[int, ...]  # [i]: the chips that have told at most i lies
Reason = tuple[int, str]  # after so many translations, "volume" or "congruence" shows a loss


def sums_of(position: tuple[int, ...]) -> Sums:
    return tuple(accumulate(position))


def counts_of(sums: Sums) -> tuple[int, ...]:
    return tuple(b - a for a, b in pairwise((0, *sums)))


@lru_cache(2**14)
def binomials(q: int, k: int) -> tuple[int, ...]:
    """C(q, k), ..., C(q, 0)."""
    return tuple(comb(q, k - i) for i in range(k + 1))


def weight(sums: Sums, q: int) -> int:
    return sum(map(mul, sums, binomials(q, len(sums) - 1)))


def non_pennies(sums: Sums) -> int:
    return sums[-2] if len(sums) > 1 else 0


def core(sums: Sums) -> Sums:
    """The position without its pennies."""
    return (*sums[:-1], non_pennies(sums))


def dominates(harder: Sums, easier: Sums) -> bool:
    return all(map(int.__ge__, harder, easier))


def other_reply(sums: Sums, reply: Sums) -> Sums:
    return tuple(a + b - c for a, b, c in zip((0, *sums), sums, reply, strict=False))


def translations(sums: Sums, q: int) -> list[tuple[Sums, int]]:
    """The games that Paul must win to win this one: itself, and Berlekamp's translations."""
    games = [(sums, q)]
    while sums[-1] >= 3 and non_pennies(sums) >= 2 and q >= 0:
        sums, q = sums[:-1], q - 3
        games.append((sums, q))
    return games


def too_heavy(sums: Sums, q: int) -> bool:
    return sums[-1] > 1 and (q < 0 or weight(sums, q) > 1 << q)


def incongruent(sums: Sums, q: int) -> bool:
    """Does Carole win by Spencer's congruences, once the pennies are dropped?"""
    sums = core(sums)
    if (n := sums[-1]) <= 1:
        return False
    first, last, least = sums.count(0), sums.index(n), weight(sums, q)
    for i in range(1, min(q, len(sums) - 1 - last) + 1):
        row = binomials(q - i, len(sums) - 1)
        residue, modulus = n * sum(row[last + i :]), gcd(*row[first : last + i])
        least = -(-least // 2)
        least = least + (residue - least) % modulus if modulus else residue
        if least > 1 << (q - i):
            return True
    return False


def quick_loss(sums: Sums, q: int, theorems: bool) -> Reason | None:
    games = translations(sums, q) if theorems else [(sums, q)]
    for name, test in (("volume", too_heavy), ("congruence", incongruent))[: 1 + theorems]:
        for count, game in enumerate(games):
            if test(*game):
                return count, name
    return None


def quick_win(sums: Sums, q: int, theorems: bool) -> bool:
    return sums[-1] <= 1 or (theorems and non_pennies(sums) <= 2 and not too_heavy(sums, q))
