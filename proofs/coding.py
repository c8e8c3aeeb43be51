"""Certificates whose strategy is a code: coverings, hats, packings, fixed questions with lies."""

from collections.abc import Iterator
from fractions import Fraction
from math import inf

from carole.exact.codes.counting import ball
from carole.proofs.certify import Evidence, compact
from carole.search.codes.cosets import Cosets
from carole.search.codes.coverings import Block, Covering
from carole.search.codes.packings import Packing, Shortest
from carole.support.clock import log
from carole.support.numbers import Exact

CHECKED_PAIRS = 2**24  # of words: a few seconds for the checker


def checkable(code: Cosets, d: int) -> bool:
    """Can the checker confirm the distance soon? A syndrome costs it as much as eight pairs."""
    each = min(code.size, 8 * ball(code.length, d // 2, code.q))
    return len(code.offsets) * each <= CHECKED_PAIRS


def written_blocks(blocks: list[Block]) -> list[dict[str, object]]:
    """A covering, as a certificate holds it."""
    return [{"radius": str(block.radius), **block.code.written()} for block in blocks]


class CoverProver:
    """K(n, R); or, for hats, the chance of the words that are left out of the code."""

    def __init__(self, search: Covering, hats: bool = False) -> None:
        self.search, self.clock, self.run = search, search.clock, search.run
        self.hats = hats

    def conclude(self) -> None:
        """The bounds are always up to date."""

    def claim(self, lower: int) -> tuple[Exact, Exact]:
        if not self.hats:
            return lower, self.search.cost
        total = self.search.bias.denominator**self.search.n
        least, most = (1 - Fraction(cost, total) for cost in (self.search.cost, lower))
        return (1 if least == 1 else least), (1 if most == 1 else most)

    def bounds(self) -> tuple[Exact, Exact]:
        return self.claim(self.search.lower)

    def certificates(self) -> Iterator[Evidence]:
        blocks = written_blocks(self.search.blocks)
        bounds = self.search.bounds
        for bound in bounds if self.clock.deadline < inf else bounds[-1:]:
            self.clock.tick()
            yield Evidence(*self.claim(bound.value), blocks, compact(bound.reason))


class PackProver:
    """A(n, d), which is also the most numbers that n fixed questions tell apart."""

    def __init__(self, search: Packing) -> None:
        self.search, self.clock, self.run = search, search.clock, search.run

    def conclude(self) -> None:
        """The bounds are always up to date."""

    def bounds(self) -> tuple[int, int]:
        return self.search.best.size, self.search.bound.value

    def certificates(self) -> Iterator[Evidence]:
        (n, d), (upper, reason), code = self.search.asked, self.search.bound, self.search.code
        if not checkable(code, d):
            log.warning("The code is too large to check, so the certificate holds a part of it.")
            rows = max(k for k in range(25) if len(code.offsets) ** 2 * code.q**k <= 2**20 or not k)
            code = Cosets(code.q, code.rows[:rows], code.offsets[: 2**10]).resized(n)
        yield Evidence(code.size, upper, code.written(), compact(reason))


class FixedLiarProver:
    """The fewest fixed questions for so many numbers."""

    def __init__(self, search: Shortest) -> None:
        self.search, self.clock, self.run = search, search.clock, search.run

    def conclude(self) -> None:
        """The bounds are always up to date."""

    def bounds(self) -> tuple[int, int]:
        return self.search.lower, self.search.code.length

    def certificates(self) -> Iterator[Evidence]:
        code, refuted = self.search.code, self.search.refuted
        if checkable(code, self.search.d):
            reason = compact(refuted and refuted.reason)
            yield Evidence(*self.bounds(), code.written(), reason)
        else:
            log.warning("The code is too large to check, so there is no certificate.")
