"""Fixed guesses at n bits, with no table of replies.

Written one below another, q guesses make n columns. Bit i of a column belongs to guess i, and
stands for +1 or -1. The guesses work just when all subsets of the columns have different sums.
"""

from fractions import Fraction
from math import ceil
from typing import Any

from .reading import Record, Rejected, Tick, case_steps, fields, index, items, whole

MAX_BITS = 24  # A replay holds 2^n sums.
MAX_GUESSES = 16  # A refutation holds 2^(q-1) columns.


def vector(column: int, q: int, n: int) -> int:
    """A column as one number. Two sums of subsets differ by at most n in each place."""
    return sum((1 if column >> i & 1 else -1) * (n + 1) ** i for i in range(q))


def replay(n: int, strategy: Any, tick: Tick) -> int:
    """The size of a set of guesses, once it is seen to tell all the secrets apart."""
    guesses = [index(guess, "strategy", 1 << n) for guess in items(strategy, "strategy")]
    if len(guesses) > n:
        raise Rejected("strategy: it has more guesses than there are bits")
    sums = {0}
    for place in range(n):
        tick()
        column = sum((guess >> place & 1) << i for i, guess in enumerate(guesses))
        sums.update([*map(vector(column, len(guesses), n).__add__, sums)])
    if len(sums) < 1 << n:
        raise Rejected("strategy: some secrets give the same replies to all of its guesses")
    return len(guesses)


def image(step: Any, columns: list[int], q: int, where: str) -> set[int]:
    """Complement the guesses in the mask, reorder all, and make the last bit of each column 0."""
    mask = index(step[1], where, 1 << q)
    order = [index(i, where, q) for i in items(step[2], where, q)]
    if len(set(order)) < q:
        raise Rejected(f"{where}: the order must name each guess once")
    moved = (sum(((c ^ mask) >> old & 1) << new for new, old in enumerate(order)) for c in columns)
    return {min(c, c ^ (1 << q) - 1) for c in moved}


def refute(n: int, q: int, steps: Any, tick: Tick) -> None:
    """Check that no n columns of q bits are independent.

    A case says: any n independent columns that include `chosen` take the others from `live`.
    It also holds the sums of all the subsets of `chosen`.
    """
    vectors = [vector(column, q, n) for column in range(1 << q - 1)]
    cases: list[tuple[list[int], set[int], set[int]]] = [([], set(range(len(vectors))), {0})]

    def close() -> None:
        """Drop each case that has too few columns left, and rule its last choice out above it."""
        while cases and len(cases[-1][0]) + len(cases[-1][1]) < n:
            chosen = cases.pop()[0]
            if cases:
                cases[-1][1].remove(chosen[-1])

    close()
    for step, where in case_steps(items(steps, "adversary"), cases, "adversary", tick):
        chosen, live, sums = cases[-1]
        column = step if type(step) is int else items(step, where, 3)[0]
        if index(column, where, len(vectors)) not in live:
            raise Rejected(f"{where}: the column is not live")
        if type(step) is int:
            more = sums.union(map(vectors[column].__add__, sums))
            fitting = {c for c in live if more.isdisjoint(map(vectors[c].__add__, more))}
            cases.append(([*chosen, column], fitting, more))
        else:
            moved = image(step, [*chosen, column], q, where)
            if not any(moved.issuperset(s) and moved.difference(s, rest) for s, rest, _ in cases):
                raise Rejected(f"{where}: no case rules out the image")
            live.remove(column)
        close()


def read_length(problem: Record) -> int:
    """The number of bits, once the problem's keys have been checked."""
    fields(problem, "problem", "game n minimize stop")
    n = whole(problem["n"], "problem, n")
    if not 1 <= n <= MAX_BITS or problem["stop"] != "know":
        raise Rejected(f"problem: fixed guesses need an n from 1 to {MAX_BITS}, and stop on know")
    return n


def setting(n: int) -> str:
    """The game, as a sentence."""
    return (
        f"Guessing a string of bits of length {n}, where a reply is the number of bits that are "
        "right."
    )


def check(certificate: Record, lower: Fraction, upper: Fraction, tick: Tick) -> str:
    """Check both bounds, and say what they are bounds on."""
    n = read_length(certificate["problem"])
    reached = replay(n, certificate["strategy"], tick)
    if reached != upper:
        raise Rejected(f"claim: the upper bound is {upper}, but the strategy takes {reached}")
    if certificate["adversary"] is not None:
        if not 1 < lower <= MAX_GUESSES:
            raise Rejected(f"adversary: steps show only lower bounds from 2 to {MAX_GUESSES}")
        refute(n, ceil(lower) - 1, certificate["adversary"], tick)
    elif lower > 1:
        raise Rejected(f"claim: the lower bound is {lower}, but the adversary shows only 1")
    return (
        f"{setting(n)} Then the least number of guesses, all chosen before any reply, that tell "
        "all the secrets apart"
    )
