"""Identities and polynomials of codes, in sympy. Arguments may be symbols unless they are `int`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import sympy

from carole.support.budget import tick

Expression: TypeAlias = Any
Polynomial: TypeAlias = Any

x, y = sympy.symbols("x y")


@dataclass(frozen=True)
class Identity:
    """`holds` is true if sympy has shown the sides equal for all values of their symbols."""

    left: Expression
    right: Expression
    holds: bool


def sphere_packing(n: Expression, k: Expression, e: int, q: Expression) -> Identity:
    """That q^k balls of radius e hold q^n words.

    >>> sphere_packing(23, 12, 3, 2).holds, sphere_packing(24, 12, 3, 2).holds
    (True, False)
    """
    q = sympy.sympify(q)
    volume = sum(choose(n, i) * (q - 1) ** i for i in range(e + 1))
    return Identity(q**k * volume, q**n, sympy.simplify(volume - q ** sympy.expand(n - k)) == 0)


def hamming_identity() -> Identity:
    """Sphere packing for the Hamming code with r check digits in base q, for all r and q."""
    q, r = sympy.symbols("q r", integer=True, positive=True)
    n = (q**r - 1) / (q - 1)
    return sphere_packing(n, n - r, 1, q)


def repetition_identity() -> Identity:
    """Sphere packing for the binary repetition code of length 2e + 1, for all e."""
    e, i = sympy.symbols("e i", integer=True, nonnegative=True)
    n = 2 * e + 1
    term = sympy.binomial(n, i)
    # The map from i to n - i takes the terms up to e onto the others, and keeps their values.
    mirrored = sympy.combsimp(term.subs(i, n - i) / term) == 1 and n - e == e + 1
    whole = sympy.simplify(sympy.summation(term, (i, 0, n)) - 2**n) == 0
    return Identity(2 * sympy.Sum(term, (i, 0, e)), 2**n, bool(mirrored and whole))


def choose(top: Expression, count: int) -> Expression:
    """The binomial coefficient as a polynomial in `top`."""
    return sympy.prod([top - i for i in range(count)], sympy.S.One) / sympy.factorial(count)


def krawtchouk(j: int, n: Expression, q: Expression = 2) -> Polynomial:
    """K_j(x) for length n.

    >>> krawtchouk(2, 7).as_expr()
    2*x**2 - 14*x + 21
    """
    inside, outside = [sympy.Poly(1, x)], [sympy.Poly(1, x)]
    for i in range(j):
        inside.append(inside[-1] * sympy.Poly((i - x) / (i + 1), x))
        outside.append(outside[-1] * sympy.Poly((q - 1) * (n - x - i) / (i + 1), x))
    return sum(a * b for a, b in zip(inside, outside[::-1], strict=True)).retract()  # type: ignore[union-attr]


def lloyd(e: int, n: Expression, q: Expression = 2) -> Polynomial:
    """K_0 + ... + K_e. If a perfect code of radius e exists, it has e whole roots in 1..n."""
    return krawtchouk(e, n - 1, q).shift(-1)


def roots(polynomial: Polynomial) -> list[Expression]:
    """The exact roots, ascending: rationals, square roots, or else sympy's `CRootOf`.

    >>> roots(lloyd(3, 23)), roots(lloyd(2, 90))
    ([8, 12, 16], [91/2 - sqrt(89)/2, sqrt(89)/2 + 91/2])
    """
    return list(polynomial.all_roots())


@dataclass(frozen=True)
class Candidate:
    """Parameters whose ball divides the space. They are `possible` if Lloyd's test passes too."""

    base: int
    length: int
    radius: int
    size: int
    roots: list[Expression]
    possible: bool


def sieve(longest: int, largest_base: int = 2, least_radius: int = 2) -> Iterator[Candidate]:
    """All parameters that sphere packing allows a perfect code of more than two words.

    >>> [(c.base, c.length, c.possible) for c in sieve(100, largest_base=3)]
    [(2, 23, True), (2, 90, False), (3, 11, True)]
    """
    for q in range(2, largest_base + 1):
        for n in range(3, longest + 1):
            space = q**n
            volume = shell = 1
            for e in range(1, (n + 1) // 2):
                shell = shell * ((n - e + 1) * (q - 1)) // e
                volume += shell
                if e >= least_radius and space % volume == 0 and space > 2 * volume:
                    found = roots(lloyd(e, n, q))
                    whole = {root for root in found if root.is_Integer and 1 <= root <= n}
                    yield Candidate(q, n, e, space // volume, found, len(whole) == e)
            tick()


def enumerator(weights: Sequence[int]) -> Polynomial:
    """The sum of x^(n-w) y^w over the words, from their counts by weight w.

    >>> enumerator([1, 0, 0, 0, 14, 0, 0, 0, 1]).as_expr()
    x**8 + 14*x**4*y**4 + y**8
    """
    n = len(weights) - 1
    return sympy.Poly.from_dict({(n - w, w): c for w, c in enumerate(weights) if c}, x, y)


def macwilliams(polynomial: Polynomial, q: int = 2) -> Polynomial:
    """W(x + (q-1) y, x - y) / W(1, 1): the enumerator of the dual of a linear code.

    >>> macwilliams(enumerator([1, 0, 0, 1])).as_expr()
    x**3 + 3*x*y**2
    """
    # W is homogeneous, so it is enough to substitute with x = 1.
    n = polynomial.total_degree()
    single = polynomial.eval(x, 1)
    below, above = sympy.Poly(1 + (q - 1) * y, y), sympy.Poly(1 - y, y)
    image = single.transform(above, below) * below ** (n - single.degree())
    counts = [count / single.eval(1) for count in image.all_coeffs()[::-1]]
    return enumerator(counts + [0] * (n + 1 - len(counts)))


def self_duality(polynomial: Polynomial, q: int = 2) -> Identity:
    """That MacWilliams's transform fixes an enumerator, as it must that of a self-dual code."""
    image = macwilliams(polynomial, q)
    return Identity(image, polynomial, bool((image - polynomial).is_zero))
