"""The fewest guesses, all chosen beforehand, that find a secret of n bits.

Write q guesses one below another. Each position is then a column of q bits, and the guesses work
just when the columns are independent. docs/subjects/fixed-guesses.md has the proof and the search.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from math import inf

from carole.search.covers.orderly_kernels import GUESS_BITS, NO_MASK, new_orderly, search_columns
from carole.search.kernels import DONE
from carole.search.solver import SLICE, Evidence, Solver, compact
from carole.support.clock import Clock
from carole.support.jit.machine import Ints

MOST_BITS = 20  # The search's tables grow about threefold with each further bit.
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
    """The q guesses that have these columns."""
    return sorted(sum((c >> i & 1) << place for place, c in enumerate(columns)) for i in range(q))


class OrderlySolver(Solver):
    """`guesses` work, and fewer than `lower` do not."""

    def __init__(self, n: int, clock: Clock) -> None:
        self.n = n
        self.clock = clock
        self.lower = 1
        self.guesses = constructed(n)
        self.refutations: dict[int, Ints] = {}  # by the lower bound that they show

    def run(self) -> None:
        """Try ever more guesses, until some work or they are as many as the constructed ones."""
        while self.lower < len(self.guesses):
            q = self.lower
            search = new_orderly(self.n, q, MOST_STEPS)
            self.clock.tick()
            while search_columns(search, SLICE) != DONE:
                self.clock.tick()
            if search.run["found"][0]:
                self.guesses = guesses_of(search.chosen[: self.n].tolist(), q)
            else:
                steps = search.run["steps"][0]
                if steps <= MOST_STEPS:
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
        """The steps that refute one guess fewer than `bound`, as a certificate lists them."""
        if bound == 1:
            return None
        shifts = range(0, (bound - 1) * GUESS_BITS, GUESS_BITS)
        steps = []
        for column, mask, order in self.refutations[bound].tolist():
            if mask == NO_MASK:
                steps.append(column)
            else:
                steps.append([column, mask, [(order >> at) % 2**GUESS_BITS for at in shifts]])
        return steps
