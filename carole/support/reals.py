"""The arithmetic of formulas: fractions where it can be, and else balls that hold the true value.

So ceil(log2(n)) is never wrong. What a ball is too wide to settle raises Undecided.
"""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from carole.support.numbers import MAX_DIGITS

Real = Any  # a Fraction or an arb
PRECISIONS = (256, 2048, 16384)  # bits, tried in turn until a formula is decided
ACCURATE_BITS = 128  # that a ball must have right before its ends are reported
MANY = 99  # arguments
MAX_BITS = (10**MAX_DIGITS).bit_length()
TOO_LARGE = f"reaches a number of over {MAX_DIGITS:,} digits, the limit"


class Undefined(Exception):
    """The message completes "the formula ..."."""


class Undecided(Exception):
    """More precision may help."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Within this, balls are computed to so many bits."""
    before = ctx.prec
    ctx.prec = bits
    try:
        yield
    finally:
        ctx.prec = before


def rational(x: Real) -> bool:
    """Whether it is held exactly, and not as a ball."""
    return isinstance(x, Fraction)


def ball(x: Real) -> Any:
    return arb(fmpq(x.numerator, x.denominator)) if rational(x) else x


def size(x: Real) -> int:
    """How many bits it takes. Raises Undefined past the limit."""
    if rational(x):
        bits = max(x.numerator.bit_length(), x.denominator.bit_length())
    elif not x.is_finite():
        raise Undecided
    else:
        mantissa, exponent = x.abs_upper().man_exp()
        bits = abs(int(mantissa).bit_length() + int(exponent))
    if bits > MAX_BITS:
        raise Undefined(TOO_LARGE) if rational(x) or not x.contains(0) else Undecided
    return int(bits)


def ends(x: Real) -> tuple[Fraction, Fraction]:
    """Close bounds on a number, which are equal if it is held exactly."""
    if rational(x):
        return x, x
    if x.rel_accuracy_bits() < ACCURATE_BITS:
        raise Undecided
    low, high = (end.man_exp() for end in (x.lower(), x.upper()))
    return int(low[0]) * Fraction(2) ** int(low[1]), int(high[0]) * Fraction(2) ** int(high[1])


def sign(x: Real) -> int:
    """1, -1 or 0. For a ball that holds 0 and more, none of the three comparisons is true."""
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Undecided


def whole(x: Real) -> int:
    """The number as an integer. Raises Undefined unless it is known to be one."""
    if not rational(x) or x.denominator != 1:
        raise Undefined("has a number that is not whole where one is needed")
    return int(x)


def mixed(operation: Callable[[Real, Real], Real], x: Real, y: Real) -> Real:
    """Operate exactly on two fractions, and otherwise on balls."""
    return operation(x, y) if rational(x) and rational(y) else operation(ball(x), ball(y))


subtract = partial(mixed, operator.sub)
multiply = partial(mixed, operator.mul)


def divide(x: Real, y: Real) -> Real:
    if sign(y) == 0:
        raise Undefined("divides by 0")
    return mixed(operator.truediv, x, y)


def floor(x: Real) -> Fraction:
    size(x)  # It refuses a number that is too large to write out.
    found = math.floor(x) if rational(x) else x.floor().unique_fmpz()
    if found is None:
        raise Undecided
    return Fraction(int(found))


def root(x: Fraction, degree: int) -> Fraction | None:
    """A root of a positive number, if that root is rational."""
    if degree > size(x):
        return x if x == 1 else None
    found = Fraction(*(int(fmpz(part).root(degree)) for part in x.as_integer_ratio()))
    return found if found**degree == x else None


def power(x: Real, y: Real) -> Real:
    """x^y, exactly if that is rational. Too large a power is refused before it is computed."""
    integral = rational(y) and y.denominator == 1
    if integral and rational(x):
        exponent = abs(int(y))
        if abs(x) in (0, 1):
            exponent = min(exponent, 2 + exponent % 2)  # Only its parity matters, unless it is 0.
        elif (size(x) - 1) * exponent > MAX_BITS:
            raise Undefined(TOO_LARGE)
        return x**exponent if y >= 0 else divide(Fraction(1), x**exponent)
    side = sign(x)
    if side == 0:
        return power(Fraction(0), Fraction(sign(y)))
    if side < 0 and not integral:
        raise Undefined("takes a root of a negative number")
    found = root(x, y.denominator) if rational(x) and rational(y) else None
    if found is not None:
        return power(found, Fraction(y.numerator))
    if abs(abs(ball(x)).log() * ball(y)) > MAX_BITS:
        raise Undefined(TOO_LARGE)
    return ball(x) ** ball(y)


def log(x: Real, base: Real = None) -> Real:
    """The logarithm, natural by default, and exact if it is rational."""
    if sign(x) <= 0 or (base is not None and sign(base) <= 0):
        raise Undefined("takes the logarithm of a number that is not positive")
    natural = Fraction(0) if rational(x) and x == 1 else ball(x).log()
    if base is None:
        return natural
    near = divide(natural, log(base))
    if rational(x) and rational(base) and not rational(near):
        # If it is p/q, then the base is a q-th power, so q is small.
        guess = ends(near)[0].limit_denominator(size(base))
        found = root(base, guess.denominator)
        fits = found is not None and (size(found) - 1) * abs(guess.numerator) <= size(x)
        if found is not None and fits and found**guess.numerator == x:
            return guess
    return near


def binomial(top: Real, bottom: Real) -> Fraction:
    n, k = whole(top), whole(bottom)
    if n < 0:
        raise Undefined("takes a binomial coefficient of a negative number")
    if not 0 <= k <= n:
        return Fraction(0)
    k = min(k, n - k)
    if k and k * ((n // k).bit_length() - 1) > MAX_BITS:  # C(n, k) >= (n/k)^k
        raise Undefined(TOO_LARGE)
    return Fraction(math.comb(n, k))


def factorial(x: Real) -> Fraction:
    n = whole(x)
    if not 0 <= n <= MAX_DIGITS:
        raise Undefined(TOO_LARGE if n > 0 else "takes the factorial of a negative number")
    return Fraction(math.factorial(n))


def of_wholes(function: Callable[[int, int], int], *numbers: Real) -> Fraction:
    """Fold a function over whole numbers, keeping to the limit on size at each step."""

    def step(a: int, b: int) -> int:
        result = function(a, b)
        size(Fraction(result))
        return result

    return Fraction(reduce(step, map(whole, numbers)))


def extreme(side: int, *numbers: Real) -> Real:
    """The greatest of the numbers if `side` is 1, and the least if it is -1."""
    return reduce(lambda x, y: y if sign(subtract(y, x)) == side else x, numbers)


def related(signs: tuple[int, ...], x: Real, y: Real) -> Fraction:
    """1 if x - y has one of the signs, and else 0."""
    return Fraction(sign(subtract(x, y)) in signs)


# Each with the signs of x - y for which it holds.
RELATIONS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
OPERATORS: dict[str, Callable[..., Real]] = {
    "+": partial(mixed, operator.add),
    "-": subtract,
    "*": multiply,
    "/": divide,
    "//": lambda x, y: floor(divide(x, y)),
    "%": lambda x, y: subtract(x, multiply(y, floor(divide(x, y)))),
    "^": power,
    **{symbol: partial(related, signs) for symbol, signs in RELATIONS.items()},
}
# Each with the least and the most arguments that it takes.
FUNCTIONS: dict[str, tuple[Callable[..., Real], int, int]] = {
    "floor": (floor, 1, 1),
    "ceil": (lambda x: -floor(-x), 1, 1),
    "ceiling": (lambda x: -floor(-x), 1, 1),
    "abs": (abs, 1, 1),
    "min": (partial(extreme, -1), 2, MANY),
    "max": (partial(extreme, 1), 2, MANY),
    "gcd": (partial(of_wholes, math.gcd), 2, MANY),
    "lcm": (partial(of_wholes, math.lcm), 2, MANY),
    "xor": (partial(of_wholes, operator.xor), 2, MANY),
    "binomial": (binomial, 2, 2),
    "comb": (binomial, 2, 2),
    "C": (binomial, 2, 2),
    "factorial": (factorial, 1, 1),
    "sqrt": (lambda x: power(x, Fraction(1, 2)), 1, 1),
    "log": (log, 1, 2),
    "ln": (log, 1, 1),
    "log2": (lambda x: log(x, Fraction(2)), 1, 1),
    "log10": (lambda x: log(x, Fraction(10)), 1, 1),
}
