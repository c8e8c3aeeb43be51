"""The fewest guesses, all chosen beforehand, that find a secret of n bits.

Write q guesses one below another. Each position is then a column of q bits, and the guesses work
just when the columns are independent. docs/fixed-guesses.md proves that, and describes the search.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from math import inf

from carole.search.covers.orderly_kernels import NO_MASK, new_orderly, search_columns
from carole.search.kernels import DONE
from carole.search.solver import SLICE, Evidence, Solver, compact
from carole.support.clock import Clock
from carole.support.jit.machine import Ints

MOST_BITS = 20
MOST_STEPS = 2**19  # of a refutation that is kept for the checker: about a minute of its time


def constructed(n: int) -> list[int]:
    """Guesses that always work, from a classical way to weigh coins. They need no search.

    Guess x is a subset of bit places, and so is each a. The set a brings one column for each of its
    members: the j-th has a 1 where x & a is one of the first 2^j odd subsets of a.

    >>> [len(constructed(n)) for n in (1, 5, 8, 13, 20)]
    [1, 4, 6, 8, 12]
    """
    columns: list[tuple[int, set[int]]] = [(0, set())]
    for a in count(1):
        if len(columns) >= n:
            break
        odd = [y for y in range(a + 1) if y & a == y and y.bit_count() % 2]
        columns += [(a, set(islice(odd, 1 << j))) for j in range(a.bit_count())]
    return [
        sum((x & a in ones) << place for place, (a, ones) in enumerate(columns[:n]))
        for x in range(columns[-1][0] + 1)
    ]


def guesses_of(columns: Sequence[int], q: int) -> list[int]:
    return sorted(sum((c >> i & 1) << place for place, c in enumerate(columns)) for i in range(q))


class OrderlySolver(Solver):
    """`guesses` work, and fewer than `lower` do not."""

    def __init__(self, n: int, clock: Clock) -> None:
        self.n, self.clock = n, clock
        self.lower, self.guesses = 1, constructed(n)
        self.refutations: dict[int, Ints] = {}  # by the lower bound that they show

    def run(self) -> None:
        while (q := self.lower) < len(self.guesses):
            search = new_orderly(self.n, q, MOST_STEPS)
            self.clock.tick()
            while search_columns(search, SLICE) != DONE:
                self.clock.tick()
            if search.run["found"][0]:
                self.guesses = guesses_of(search.chosen[: self.n].tolist(), q)
            else:
                if (steps := search.run["steps"][0]) <= MOST_STEPS:
                    self.refutations[q + 1] = search.steps[:steps].copy()
                self.lower += 1

    def bounds(self) -> tuple[int, int]:
        return self.lower, len(self.guesses)

    def certificates(self) -> Iterator[Evidence]:
        """The best bound whose steps were kept. Under a limit, the weaker ones come first."""
        bounds = [1, *self.refutations]
        for bound in bounds if self.clock.deadline < inf else bounds[-1:]:
            yield Evidence(bound, len(self.guesses), self.guesses, compact(self.adversary(bound)))

    def adversary(self, bound: int) -> list[object] | None:
        if bound == 1:
            return None
        return [
            column
            if mask == NO_MASK
            else [column, mask, [order >> 4 * i & 15 for i in range(bound - 1)]]
            for column, mask, order in self.refutations[bound].tolist()
        ]
