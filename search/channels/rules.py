"""A channel with a goal: the moves of its game, and what can be said without a search.

There are `t` replies, `k` lies and `q` questions. docs/certificates/liar-variants.md has proofs.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import comb, gcd
from operator import ge, le, mul
from typing import Any

from carole.search.liar.positions import Sums, sums_of, without_pennies

Part = tuple[int, ...]
Move = tuple[Part, ...]  # a part for each reply
Reason = list[Any]  # as a certificate has it: a number of translations, and a rule
YES, NO = 0, 1  # the replies, where there are two


@lru_cache(2**14)
def row(t: int, q: int, k: int) -> tuple[int, ...]:
    """What each running sum adds to the weight, in a symmetric channel.

    >>> row(t=3, q=4, k=2)
    (24, 8, 1)
    """
    return tuple(comb(q, k - i) * (t - 1) ** (k - i) for i in range(k + 1))


def dot(left: tuple[int, ...], right: tuple[int, ...]) -> int:
    """The scalar product, over the length of the shorter."""
    return sum(map(mul, left, right))


def is_sparse(sums: Sums, q: int) -> bool:
    """Whether no two chips have over q - 2 lies left between them."""
    if sums[-1] < 2:
        return True
    k = len(sums) - 1
    first = sums.count(0)
    second = first + sums.count(1)
    return (k - first) + (k - second) <= q - 2


@dataclass(frozen=True)
class Rules:
    """The variant that is played. With the defaults, it is Spencer's game."""

    replies: int = 2
    symmetric: bool = True  # Otherwise there are two replies, and only "no" may be false.
    finding: bool = True  # Otherwise Paul must keep a chip alive.

    def may_be_false(self, reply: int) -> bool:
        """Whether the chips that this reply speaks against move on, rather than leave."""
        return self.symmetric or reply == NO

    def after(self, sums: Sums, part: Part, reply: int) -> Sums:
        """The position after a reply that is true of `part`."""
        if self.may_be_false(reply):
            return tuple(map(int.__add__, (0, *sums), part))
        return sums_of(part)

    def reached(self, sums: Sums) -> bool:
        """Whether Paul has won, if play ends here."""
        return sums[-1] <= 1 if self.finding else sums[-1] >= 1

    def as_hard(self, harder: Sums, easier: Sums) -> bool:
        """Whether a strategy for the first position also serves for the second."""
        return len(harder) == len(easier) and all(map(ge if self.finding else le, harder, easier))

    def weight(self, sums: Sums, q: int) -> int:
        """The leaves that the chips would fill in a symmetric channel, if none shared any."""
        return dot(sums, row(self.replies, q, len(sums) - 1))

    def excess(self, sums: Sums, q: int) -> int:
        """The weight, less the number of leaves."""
        leaves: int = self.replies**q
        return self.weight(sums, q) - leaves

    def forced_excesses(self, sums: Sums, q: int, heaviest: bool) -> Iterator[int]:
        """Bounds on the excess after 1, 2, ... replies, each the heaviest or each the lightest.

        Until a chip can leave, the weight is fixed modulo a gcd, so Carole's share is rounded.
        """
        t = self.replies
        k = len(sums) - 1
        first, last = sums.count(0), sums.index(sums[k])  # the cells with chips
        kept = self.weight(sums, q)
        for i in range(1, min(q, k - last) + 1):
            weights = row(t, q - i, k)
            residue = sums[k] * sum(weights[last + i :])
            modulus = gcd(*weights[first : last + i])
            if modulus == 0:
                kept = residue
            elif heaviest:
                kept = -(-kept // t)
                kept += (residue - kept) % modulus
            else:
                kept //= t
                kept -= (kept - residue) % modulus
            yield kept - t ** (q - i)

    @property
    def drop(self) -> int:
        """The questions that a certificate's translation takes away."""
        return 3 if self.replies == 2 and not self.finding else 2

    def may_translate(self, sums: Sums, q: int) -> bool:
        """Whether a certificate may translate this game."""
        fits = self.symmetric and len(sums) > 1 and q >= self.drop
        return fits and (self.drop == 2 or is_sparse(sums, q))

    def spare(self, sums: Sums, q: int) -> int:
        """By how much the excess falls when the last cell and `drop` questions are taken away."""
        return self.excess(sums, q) - self.excess(sums[:-1], q - self.drop)

    def translations(self, sums: Sums, q: int) -> Iterator[tuple[Sums, int]]:
        """The games that Paul must win to win this one: itself, its translation, and so on."""
        yield sums, q
        while self.may_translate(sums, q):
            pennies = 0 if self.finding else max(self.spare(sums, q), 0)
            sums = (*sums[:-2], sums[-2] + pennies)
            q -= self.drop
            yield sums, q

    def losing_rule(self, sums: Sums, q: int) -> str | None:
        """The name of a rule of arithmetic by which Paul loses this very game, if there is one."""
        if not self.symmetric:
            return "end" if q == 0 and not self.reached(sums) else None
        if self.finding:
            if self.excess(sums, q) > 0:
                return "volume"
            excesses = self.forced_excesses(without_pennies(sums), q, heaviest=True)
            return "congruence" if max(excesses, default=0) > 0 else None
        if self.excess(sums, q) < 0:
            return "volume"
        if min(self.forced_excesses(sums, q, heaviest=False), default=0) < 0:
            return "congruence"
        return "overlap" if self.may_translate(sums, q) and self.spare(sums, q) < 0 else None

    def quick_loss(self, sums: Sums, q: int) -> Reason | None:
        """Why Paul loses, if arithmetic shows it for the game or one of its translations."""
        for count, game in enumerate(self.translations(sums, q)):
            if rule := self.losing_rule(*game):
                return [count, rule]
        return None
