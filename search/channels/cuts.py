"""Cuts for finding a number despite half-lies, each with its derivation.

With one lie a position is a point of the plane, and the cuts for q questions bound a polygon. Its
sides are kept in order, from the top (a = (0, 1)) to the right-hand side (a = (1, 0)).
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, starmap
from math import gcd
from typing import Any

from carole.search.channels.rules import dot

Vector = tuple[int, ...]
TOP, RIGHT = (0, 1), (1, 0)


@dataclass(frozen=True, eq=False, slots=True)
class Cut:
    """Every position x that is won in q has a.x <= b. `rule` is the certificate's name for why."""

    q: int
    a: Vector
    b: int
    rule: str = "end"
    cited: tuple["Cut", ...] = ()
    multiples: Vector = ()  # of the cited cuts, in a sum
    divisor: int = 1

    def excludes(self, position: Vector) -> bool:
        """Whether it shows that Paul loses."""
        return dot(self.a, position) > self.b

    def written(self, cited: list[int]) -> list[Any]:
        """As a certificate has it, given the indexes of the cuts that it cites."""
        why: list[Any] = [self.rule]
        if self.rule == "question":
            why.append(cited)
        elif self.rule == "sum":
            terms = zip(self.multiples, cited, strict=True)
            why += [str(self.divisor), [[str(multiple), i] for multiple, i in terms]]
        return [str(self.q), [*map(str, self.a)], str(self.b), why]


def question(yes: Cut, no: Cut) -> Cut:
    """The cut for one more question, from one for each reply."""
    cells = zip(yes.a, no.a, (*no.a[1:], 0), strict=True)
    a = tuple(min(on_yes + moved_on, on_no) for on_yes, on_no, moved_on in cells)
    return Cut(yes.q + 1, a, yes.b + no.b, "question", (yes, no))


def combined(a: Vector, divisor: int, *terms: tuple[int, Cut]) -> Cut:
    """The cut in the direction a, which the sum of the terms must reach once it is divided."""
    multiples, cited = zip(*(term for term in terms if term[0]), strict=True)
    b = sum(multiple * cut.b for multiple, cut in terms) // divisor
    return Cut(cited[0].q, a, b, "sum", cited, multiples, divisor)


def scaled(cut: Cut, multiple: int) -> Cut:
    """The same inequality, multiplied."""
    return combined(tuple(multiple * x for x in cut.a), 1, (multiple, cut))


def reduced(cut: Cut) -> Cut:
    """The cut with its common factor divided out, and its bound rounded down."""
    common = gcd(*cut.a)
    return cut if common == 1 else combined(tuple(x // common for x in cut.a), common, (1, cut))


def turn(earlier: Vector, later: Vector) -> int:
    """The determinant, which is positive if the two directions are in order."""
    return later[0] * earlier[1] - later[1] * earlier[0]


def between(earlier: Cut, a: Vector, later: Cut) -> Cut:
    """The cut in the direction a at the corner of two sides."""
    terms = (turn(a, later.a), earlier), (turn(earlier.a, a), later)
    return combined(a, turn(earlier.a, later.a), *terms)


def corner(earlier: Cut, later: Cut) -> tuple[Fraction, Fraction]:
    """Where two sides meet."""
    area = turn(earlier.a, later.a)
    x = later.b * earlier.a[1] - earlier.b * later.a[1]
    y = earlier.b * later.a[0] - later.b * earlier.a[0]
    return Fraction(x, area), Fraction(y, area)


def slant(a: Vector) -> Fraction:
    """A number that grows with the direction, from 0 for the top to 1 for the right-hand side."""
    return Fraction(a[0], sum(a))


def polygon(cuts: Iterable[Cut]) -> list[Cut]:
    """The sides that some reduced cuts leave, in order."""
    sides: list[Cut] = []
    for cut in sorted(cuts, key=lambda cut: (slant(cut.a), cut.b)):
        if sides and sides[-1].a == cut.a:
            continue
        while len(sides) > 1:
            earlier, middle = sides[-2:]
            implied = turn(middle.a, cut.a) * earlier.b + turn(earlier.a, middle.a) * cut.b
            if implied > middle.b * turn(earlier.a, cut.a):
                break
            sides.pop()
        sides.append(cut)
    return sides


def supporting(sides: list[Cut], a: Vector) -> Cut:
    """The best cut of a polygon in the direction a."""
    i = max(1, bisect_left(sides, slant(a), key=lambda side: slant(side.a)))
    return between(sides[i - 1], a, sides[i])


def neighbour(a: Vector, other: Vector) -> Vector:
    """A direction between a and a later one, which with a makes a basis of the lattice."""
    x, y = a
    u = pow(y, -1, x) if x else 1
    v = (u * y - 1) // x if x else 0
    steps = -(turn((u, v), other) // turn(a, other))
    return u + steps * x, v + steps * y


def roundings(earlier: Cut, later: Cut) -> list[Cut]:
    """Gomory's cuts for the corner of two sides. They remove it, unless it is a lattice point."""
    if all(x.denominator == 1 for x in corner(earlier, later)):
        return []
    mirrored = neighbour(later.a[::-1], earlier.a[::-1])[::-1]
    return [between(earlier, a, later) for a in (neighbour(earlier.a, later.a), mirrored)]


def integer_hull(cuts: Iterable[Cut]) -> list[Cut]:
    """The sides of the least polygon that holds every lattice point which the cuts allow."""
    sides = polygon(cuts)
    while more := [cut for pair in pairwise(sides) for cut in roundings(*pair)]:
        sides = polygon(sides + more)
    return sides


def questions(sides: list[Cut]) -> Iterator[Cut]:
    """The cuts for one more question. Two cuts go well together if no chip has a cheaper reply."""
    yield question(sides[0], sides[0])
    inner = [(int(x), int(y)) for x, y in starmap(corner, pairwise(sides))]
    ends = list(pairwise([(0, sides[0].b), *inner, (sides[-1].b, 0)]))  # of each side
    for side, ((left, _), (right, _)) in zip(sides, ends, strict=True):
        x, y = side.a
        if y:
            yield question(side, supporting(sides, (x + y, y)))
        if x:
            yield question(supporting(sides, (max(x - y, 0), y)), side)
        # These bind where "no" has room for no pennies but the chips that were asked about.
        for other, ((_, top), (_, bottom)) in zip(sides, ends, strict=True):
            gap = other.a[0] - other.a[1]
            if left <= top and bottom <= right and gap > 0 and other.a[1] * x > y * gap:
                yield question(scaled(side, gap), scaled(other, x))


def next_polygon(sides: list[Cut]) -> list[Cut]:
    """The polygon for one more question, with one lie."""
    cuts = [reduced(cut) for cut in questions(sides)]
    nearest = min((cut for cut in cuts if cut.a[0]), key=lambda cut: cut.b // cut.a[0])
    return integer_hull([*cuts, combined(RIGHT, nearest.a[0], (1, nearest))])


def last_polygon() -> list[Cut]:
    """The polygon for no question: at most one chip is left."""
    return [Cut(0, a, 1) for a in (TOP, (1, 1), RIGHT)]
