"""Spencer's test for the liar game as formulas, in sympy and in LaTeX.

`q`, `k`, `n`, `s` and positions are as in `carole.exact.liar`, whose functions check their
arguments and come here when one is a symbol. Write b(m) for C(m, <=k), and a for k - s + 1.

Everything follows from one identity: C(q-s, a+i) / C(q-s, a) = C(q-k-1, i) / C(a+i, i). So the
modulus A_{q-s} is C(q-s, a) / D_s, where D_s is the least common denominator of these ratios for
i < s. A denominator depends only on a residue of its numerator, so D_s is periodic in q.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from math import comb, factorial, gcd, lcm, prod
from typing import NamedTuple, TypeVar

import sympy
from sympy import Expr, binomial

from carole.support.errors import InputError
from carole.support.parameters import count

MOST_TABULATED = 3  # with four lies, the table would have 96 classes of q and 16 of N

Value = TypeVar("Value", bound=Hashable)


class Rounding(NamedTuple):
    """The LaTeX in which the two games' formulas differ. Each rounds V_s and n in opposite ways."""

    sign: int  # The pathological test for n is the ordinary one for -n, with every V_s negated.
    numbers: str  # the delimiter that rounds a count of numbers
    halves: str  # the one that rounds V_s
    fits: str  # how V_k must stand to 2^(q-k)
    step: str  # the way from the volume bound to the answer


ORDINARY = Rounding(1, "floor", "ceil", r"\le", "-")
PATHOLOGICAL = Rounding(-1, "ceil", "floor", r"\ge", "+")


@dataclass(frozen=True)
class PeriodicFactor:
    """The factor D_s(q), as a product of one power of each prime up to k.

    `cycles` has, for each prime, its power at q = 0, 1, ... through its own least period.
    """

    cycles: tuple[tuple[int, ...], ...]

    @property
    def period(self) -> int:
        """The least period. Each cycle's length is a power of its own prime."""
        return prod(map(len, self.cycles))

    def at(self, q: int) -> int:
        """The value for a number of questions."""
        return prod(cycle[q % len(cycle)] for cycle in self.cycles)

    def expression(self, q: Expr) -> Expr:
        """The value for a symbol, with one `Piecewise` for each prime that varies."""
        return sympy.Mul(*(_piecewise(cycle, q) for cycle in self.cycles))


def periodic_factor(k: int, s: int) -> PeriodicFactor:
    """The D_s for which A_{q-s} = C(q-s, k-s+1) / D_s(q).

    >>> [periodic_factor(5, s).period for s in range(1, 6)]
    [1, 5, 20, 60, 60]
    >>> [periodic_factor(3, 3).at(q) for q in range(6)]
    [3, 2, 1, 6, 1, 2]
    """
    k = count(k, "k")
    s = count(s, "s")
    if not 1 <= s <= k:
        raise InputError("s must be at least 1 and at most k.")
    return PeriodicFactor(tuple(_cycle(k, s, prime) for prime in sympy.primerange(k + 1)))


def ball(q: Expr, k: int) -> Expr:
    """C(q, <=k), as a sum of binomials."""
    return sympy.Add(*(binomial(q, lies) for lies in range(k + 1)))


def weight(position: Sequence[Expr], j: Expr) -> Expr:
    """Spencer's w_j."""
    return sympy.Add(*(x * ball(j, spare) for spare, x in enumerate(reversed(position))))


def modulus(q: Expr, k: int, s: int) -> Expr:
    """Spencer's A_{q-s}, as a binomial over its periodic factor."""
    return binomial(q - s, k - s + 1) / periodic_factor(k, s).expression(q)


def bounds(n: Expr, q: Expr, k: int) -> list[Expr]:
    """Spencer's V_0, ..., V_k, each as n b(q-s) plus a multiple of its modulus."""
    values = [n * ball(q, k)]
    for s, twice in enumerate(_halvings(n, q, k), 1):
        values.append(n * ball(q - s, k) + modulus(q, k, s) * sympy.ceiling(twice / 2))
    return values


def largest_passing(q: Expr, k: int) -> Expr:
    """The largest n that passes the test, which is the volume bound N or else N - 1.

    Rounding up adds less than b(q) to 2^k V_k in all. So N - 1 passes, and the second floor is 0
    if N passes too, and -1 if it does not.
    """
    volume = ball(q, k)
    most = sympy.floor(2**q / volume)
    return most + sympy.floor((2**q - 2**k * bounds(most, q, k)[-1]) / volume)


def latex_of(k: int, start: int | None = None, *, pathological: bool = False) -> str:
    r"""The formula for ans_k(q) from q_0 on, for LaTeX's display math with amsmath.

    Up to three lies it is a table by residue class. Beyond that it is a recurrence.
    Its last line says where it holds: from `start` on, or from an unnamed q_0.
    For the `pathological` game, ans_k(q) is the fewest numbers of which one stays alive.

    >>> print(latex_of(0))
    \mathrm{ans}_{0}(q) = 2^q
    """
    k = count(k, "k")
    answer = rf"\mathrm{{ans}}_{{{k}}}(q)"
    if k == 0:
        return f"{answer} = 2^q"
    form = _by_residue_class if k <= MOST_TABULATED else _by_recurrence
    first, *rest = form(k, PATHOLOGICAL if pathological else ORDINARY)
    where = rf"\text{{for }} q \ge {'q_0' if start is None else start}"
    body = " \\\\[1ex]\n".join([f"{answer} = {first}", *rest, where])
    return f"\\begin{{gathered}}\n{body}\n\\end{{gathered}}"


@cache
def _cycle(k: int, s: int, prime: int) -> tuple[int, ...]:
    """The power of a prime in D_s(q), for q = 0, 1, ... through its least period."""
    a = k - s + 1
    powers = [prime ** sympy.multiplicity(prime, comb(a + i, i)) for i in range(s)]
    # By Vandermonde's identity, C(m, i) modulo p^e has the period p^e times the largest power of p
    # that is at most i.
    period = max(powers) * prime ** sympy.integer_log(s, prime)[0]
    values = [
        max(power // gcd(power, comb((q - k - 1) % period, i)) for i, power in enumerate(powers))
        for q in range(period)
    ]
    return tuple(values[: _least_period(values)])


def _least_period(cycle: Sequence[object]) -> int:
    """The least period of a sequence, of which one whole period is given."""
    shifts: list[int] = sympy.divisors(len(cycle))
    return next(shift for shift in shifts if cycle[shift:] == cycle[: len(cycle) - shift])


def _classes(cycle: Sequence[Value]) -> dict[Value, list[int]]:
    """The residues at which a cycle takes each of its values."""
    classes = defaultdict(list)
    for residue, value in enumerate(cycle):
        classes[value].append(residue)
    return classes


def _piecewise(cycle: Sequence[int], q: Expr) -> Expr:
    """A cycle as a function of q. Its commonest value is left for "otherwise"."""
    *rarer, (commonest, _) = sorted(_classes(cycle).items(), key=lambda item: len(item[1]))
    residue = sympy.Mod(q, len(cycle))
    pieces = [
        (value, sympy.Or(*(sympy.Eq(residue, r) for r in residues))) for value, residues in rarer
    ]
    return sympy.Piecewise(*pieces, (commonest, True))


def _halvings(n: Expr, q: Expr, k: int) -> list[Expr]:
    """For s = 1..k, the whole number t_s with V_{s-1} = 2 n b(q-s) + t_s A_{q-s}.

    Then V_s = n b(q-s) + ceil(t_s / 2) A_{q-s}. Since b(m+1) = 2 b(m) - C(m, k), the next t needs
    only ratios of binomials. They are cancelled here, so nothing is divided by 0 when q = k.
    """
    halvings = []
    carried = sympy.Integer(0)  # (V_{s-1} - n b(q-s+1)) / C(q-s, k-s+1)
    for s in range(1, k + 1):
        factor = periodic_factor(k, s).expression(q)
        twice = factor * (carried - n * binomial(q - k - 1, s - 1) / comb(k, s - 1))
        halvings.append(twice)
        carried = sympy.ceiling(twice / 2) * (q - s) / (factor * (k - s + 1))
    return halvings


def _by_residue_class(k: int, game: Rounding) -> list[str]:
    """The lines of the formula in which a table says which of the V_s are rounded.

    V_s = (V_{s-1} + sign e_s A_{q-s}) / 2, where e_s is the parity of t_s.
    """
    steps = range(1, k + 1)
    factors = [periodic_factor(k, s) for s in steps]
    # The parities depend only on n and the ratios in `_halvings` modulo 2^k. Where the factors are
    # fixed, those ratios are polynomials whose denominators divide k!, so this is a period.
    period = 2**k * lcm(factorial(k), *(factor.period for factor in factors))
    rows = [
        (
            tuple(factor.at(q) for factor in factors),
            tuple(_parities(game.sign * n, q, k) for n in range(2**k)),
        )
        for q in range(period, 2 * period)
    ]
    period = _least_period(rows)
    symbol = sympy.Symbol("q")
    moduli = [f"A_{{q-{s}}}" for s in steps]
    heading = [rf"q \bmod {period}" if period > 1 else "q", *moduli, *map(str, range(2**k))]
    table = [
        rf"\begin{{array}}{{l|{'c' * k}|{'c' * 2**k}}}",
        " & ".join(heading) + r" \\ \hline",
    ]
    for (divisors, parities), residues in _classes(rows[:period]).items():
        cells = [", ".join(map(str, residues)) if period > 1 else r"\text{any}"]
        for s, divisor in enumerate(divisors, 1):
            top = sympy.latex(binomial(symbol - s, k - s + 1))
            cells.append(top if divisor == 1 else rf"\frac{{1}}{{{divisor}}} {_bracketed(top)}")
        table.append(" & ".join([*cells, *parities]) + r" \\[0.5ex]")
    table.append(r"\end{array}")
    terms = (f"{2 ** (s - 1) if s > 1 else ''}e_{s} {moduli[s - 1]}" for s in steps)
    numerator = f" {game.step} ".join(["2^q", *terms])
    digits = " ".join(f"e_{s}" for s in steps)
    return [
        rf"\left\l{game.numbers} \frac{{{numerator}}}{{b}} \right\r{game.numbers},"
        rf" \qquad b = \sum_{{i=0}}^{{{k}}} \binom{{q}}{{i}},",
        rf"\text{{with }} {digits} \text{{ from the column }}"
        rf" \l{game.numbers} 2^q / b \r{game.numbers} \bmod {2**k} \text{{ of}}",
        "\n".join(table),
    ]


def _parities(n: int, q: int, k: int) -> str:
    """The digits e_1 ... e_k."""
    return "".join(str(twice % 2) for twice in _halvings(sympy.Integer(n), sympy.Integer(q), k))


def _bracketed(latex: str) -> str:
    return latex if r"\binom" in latex else f"({latex})"


def _by_recurrence(k: int, game: Rounding) -> list[str]:
    """The lines of the formula in which V_k is left as a recurrence."""
    periods = ", ".join(str(periodic_factor(k, s).period) for s in range(1, k + 1))
    denominator = rf"\binom{{{k + 1}-s+i}}{{i}}"
    return [
        rf"\begin{{cases}} N & \text{{if }} V_{{{k}}} {game.fits} 2^{{q-{k}}}, \\"
        rf" N {game.step} 1 & \text{{otherwise,}} \end{{cases}}",
        rf"b(m) = \sum_{{i=0}}^{{{k}}} \binom{{m}}{{i}},"
        rf" \qquad N = \left\l{game.numbers} \frac{{2^q}}{{b(q)}} \right\r{game.numbers},"
        r" \qquad V_0 = N\,b(q),",
        r"V_s = N\,b(q-s) + A_{q-s}"
        rf" \left\l{game.halves} \frac{{V_{{s-1}} - 2N\,b(q-s)}}{{2A_{{q-s}}}}"
        rf" \right\r{game.halves},"
        rf" \qquad A_{{q-s}} = \frac{{1}}{{D_s}} \binom{{q-s}}{{{k + 1}-s}},",
        rf"D_s = \operatorname*{{lcm}}_{{0 \le i < s}} \frac{{{denominator}}}"
        rf"{{\gcd\left({denominator}, \binom{{q-{k + 1}}}{{i}}\right)}},",
        rf"\text{{where }} D_1, \dots, D_{{{k}}} \text{{ have the least periods }} {periods}"
        r" \text{ in } q.",
    ]
