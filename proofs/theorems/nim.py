"""Bernstein, slides 48 to 74 and 100: Nim, and the codes that lost positions make.

A position's vector has bit h - 1 set if it has an odd number of heaps of size h.
"""

from collections.abc import Iterator
from itertools import product

from carole.exact import nim, turning
from carole.exact.codes import families
from carole.proofs.theorems.codes import tiles
from carole.proofs.theorems.entry import Cases, Formula, Span, entry, equal
from carole.proofs.theorems.hats import hamming_length
from carole.proofs.theorems.searches import Searches
from carole.support.budget import tick

Heaps = tuple[int, ...]


def kinds(start: Heaps) -> dict[Heaps, str]:
    """P or N, for every position that can be reached. It knows only the rules."""

    def options(heaps: Heaps) -> Iterator[Heaps]:
        tick()
        return nim.nim_options(heaps)

    values = nim.grundy_values(start, options)
    return {heaps: "N" if value else "P" for heaps, value in values.items()}


def vector(heaps: Heaps) -> int:
    return nim.nim_sum(1 << heap - 1 for heap in heaps)


def heaps_of(bits: int) -> Heaps:
    return tuple(i + 1 for i in range(bits.bit_length()) if bits >> i & 1)


def lost_vectors(n: int) -> list[int]:
    """The vectors of the P-positions with heaps of at most n, by backward induction."""
    known = kinds(heaps_of(2**n - 1))
    return [bits for bits in range(2**n) if known[heaps_of(bits)] == "P"]


def slide_move(x: int, y: int) -> bool:
    """Whether slide 69 allows a move from the vector x to y."""
    return x > y and (x ^ y).bit_count() <= 2


@entry(
    "Bernstein, slides 61 to 66",
    "Adding a P-position, such as two equal heaps, changes no winner: P + P = P and N + P = N.",
    hypotheses="Each part has at most three heaps, and the largest of all has n stones.",
    routes="The rule, against backward induction on the sum.",
    formula=lambda kind: kind,
    n=Span(1, 5, 12),
)
def nim_sums(_: Searches, kind_of_sum: Formula, n: int) -> Cases:
    known = kinds((n,) * 6)
    yield equal(kind_of_sum(known[()]), known[n, n], first=(), second=(n, n))
    for first, second in product(sorted(h for h in known if len(h) <= 3), repeat=2):
        if known[second] == "P" and n in first + second:
            both = known[tuple(sorted(first + second))]
            yield equal(kind_of_sum(known[first]), both, first=first, second=second)


@entry(
    "Bernstein, slides 92 and 97",
    "A position of Nim is lost just if its heaps add up to 0 in binary with no carry.",
    hypotheses="There are at most four heaps, and the largest has n stones.",
    routes="The nim-sum, against backward induction.",
    formula=nim.nim_sum,
    n=Span(1, 9, 40),
)
def nim_strategy(_: Searches, total: Formula, n: int) -> Cases:
    for heaps, kind in sorted(kinds((n,) * 4).items()):
        if max(heaps, default=1) == n:
            yield equal("N" if total(heaps) else "P", kind, heaps=heaps)


@entry(
    "Bernstein, slide 69",
    "One can move from the vector X to Y just if X > Y and they differ in one or two places.",
    hypotheses="Equal heaps have been cancelled, and the largest has n stones.",
    routes="The rule, against the moves of Nim.",
    formula=slide_move,
    n=Span(1, 7, 11),
)
def nim_moves(_: Searches, allowed: Formula, n: int) -> Cases:
    for x in range(2 ** (n - 1), 2**n):
        reached = sorted({vector(option) for option in nim.nim_options(heaps_of(x))})
        yield equal([y for y in range(2**n) if allowed(x, y)], reached, heaps=heaps_of(x))


@entry(
    "Ours. Bernstein, slide 69, says it only once equal heaps have been cancelled",
    "Every move of Nim lowers the position's vector, and changes it in one or two places.",
    recorded="false",
    hypotheses="There are two heaps, and the larger has n stones.",
    routes="The rule, against the moves of Nim.",
    formula=slide_move,
    n=Span(1, 7, 200),
)
def nim_moves_uncancelled(_: Searches, allowed: Formula, n: int) -> Cases:
    for heaps in ((smaller, n) for smaller in range(1, n + 1)):
        for after in sorted(set(nim.nim_options(heaps))):
            x, y = vector(heaps), vector(after)
            move = f"a move from {x:0{n}b} to {y:0{n}b}"
            yield equal(move if allowed(x, y) else "no such move", move, heaps=heaps, after=after)


@entry(
    "Bernstein, slides 71 to 73",
    "The vectors of the P-positions with heaps of at most n are the greedy code of distance 3.",
    routes="The greedy code, against backward induction on Nim.",
    formula=lambda n: families.greedy(n, 3).numbers(),
    n=Span(1, 8, 12),
)
def nim_code(_: Searches, greedy: Formula, n: int) -> Cases:
    yield equal(greedy(n), lost_vectors(n))


@entry(
    "Bernstein, slide 74, which says only that it may be",
    "The code of the P-positions with heaps of at most n is perfect just if n = 2^m - 1.",
    routes="The form of n, against backward induction on vectors and a count of the balls.",
    formula=hamming_length,
    n=Span(1, 16, 22),
)
def nim_code_perfect(_: Searches, perfect: Formula, n: int) -> Cases:
    yield equal(perfect(n), tiles(turning.p_positions(n, 2), n, 1))


@entry(
    "Bernstein, slide 100",
    "If a move turns up to t of n coins, the highest from heads to tails, the P-positions are the "
    "lexicode of distance t + 1.",
    hypotheses="t is --coins.",
    routes="The lexicode from its check matrix, against backward induction.",
    formula=lambda n, t: families.lexicode(n, t + 1).numbers(),
    coins=Span(1, 7, 9),
    n=Span(1, 14, 24),
)
def turning_games(_: Searches, code: Formula, coins: int, n: int) -> Cases:
    yield equal(code(n, coins), turning.p_positions(n, coins))
