"""The formulas in sympy and LaTeX, against the integer functions and the definition of A."""

import re
import subprocess
import sys
from fractions import Fraction
from math import comb

import pytest
import sympy

from carole import InputError
from carole.exact import liar
from carole.exact.liar_formulas import latex_of, periodic_factor
from tests.support.brute_channels import fewest_passing

q, n = sympy.symbols("q n")
LAST = 2000
PERIODS = {
    1: [1],
    2: [1, 2],
    3: [1, 3, 6],
    4: [1, 4, 12, 12],
    5: [1, 5, 20, 60, 60],
    6: [1, 6, 15, 20, 60, 60],
    7: [1, 7, 42, 105, 140, 420, 420],
    8: [1, 8, 56, 168, 840, 280, 840, 840],
}


def exactly(expression):
    """A function of q that evaluates an expression in fractions, far quicker than `subs`."""
    operations = {
        sympy.Add: lambda *terms: sum(terms),
        sympy.Mul: lambda *factors: sympy.prod(factors),
        sympy.Pow: lambda base, exponent: Fraction(base) ** exponent,
        sympy.Mod: lambda a, b: a % b,
        sympy.floor: lambda a: a // 1,
        sympy.ceiling: lambda a: -(-a // 1),
        sympy.binomial: lambda a, b: comb(a, b) if a >= 0 else (-1) ** b * comb(b - a - 1, b),
        sympy.Eq: lambda a, b: a == b,
        sympy.Or: lambda *conditions: any(conditions),
        sympy.functions.elementary.piecewise.ExprCondPair: lambda *pair: pair,
        sympy.Piecewise: lambda *pairs: next(value for value, holds in pairs if holds),
    }
    places = {q: 0}
    program = []
    for node in sympy.postorder_traversal(expression):
        if node in places:
            continue
        places[node] = len(places)
        if node.args:
            program.append((operations[node.func], [places[part] for part in node.args]))
        elif node.is_Rational:
            constant = int(node) if node.is_Integer else Fraction(node.p, node.q)
            program.append((lambda constant=constant: constant, []))
        else:
            program.append((lambda node=node: bool(node), []))

    def evaluate(questions):
        values = [questions]
        for operation, parts in program:
            values.append(operation(*(values[part] for part in parts)))
        return values[places[expression]]

    return evaluate


@pytest.mark.parametrize(
    "k", [0, 1, 2, 3, *(pytest.param(k, marks=pytest.mark.slow) for k in range(4, 9))]
)
def test_the_formulas_agree_with_the_integers(k):
    answer = exactly(liar.closed_form(q, k))
    moduli = [exactly(liar.modulus(q, k, s)) for s in range(1, k + 1)]
    for questions in range(k, LAST + 1):
        assert answer(questions) == liar.largest_passing(questions, k)
        for s, modulus in enumerate(moduli, 1):
            assert modulus(questions) == liar.modulus(questions, k, s)


@pytest.mark.parametrize("symbol", [q, sympy.Symbol("q", integer=True, positive=True)])
@pytest.mark.parametrize("k", [1, 3])
def test_sympy_substitutes_into_the_formulas(symbol, k):
    for questions in (k, k + 1, 18, LAST):
        at = {symbol: questions, n: 265}
        assert liar.ball(symbol, k).subs(at) == liar.ball(questions, k)
        assert liar.weight((n, 2, 1), symbol).subs(at) == liar.weight((265, 2, 1), questions)
        assert liar.closed_form(symbol, k).subs(at) == liar.largest_passing(questions, k)
        for given in ((n, symbol), (265, symbol), (n, questions)):
            values = [value.subs(at) for value in liar.bounds(*given, k)]
            assert values == liar.bounds(265, questions, k)


@pytest.mark.parametrize("k", PERIODS)
def test_the_periods_are_least(k):
    for s, period in enumerate(PERIODS[k], 1):
        factor = periodic_factor(k, s)
        span = range(k + 1, k + 1 + 2 * period)
        values = [comb(m - s, k - s + 1) // liar.modulus(m, k, s) for m in span]
        assert values == [factor.at(m) for m in span]
        assert factor.period == period
        assert all(values[shift:] != values[:-shift] for shift in range(1, period))


def test_integers_of_sympy_count_as_integers():
    five, one = sympy.Integer(5), sympy.Integer(1)
    assert liar.ball(five, one) == 6
    assert liar.weight((five, 0), five) == 30
    assert liar.weight((five, -one), 5, fictitious=True) == 29
    assert liar.modulus(five, one, one) == 4
    assert liar.bounds(five, five, one) == [30, 17]
    assert liar.passes(five, five, one) is False
    assert liar.closed_form(five, one) == liar.largest_passing(five, one) == 4


@pytest.mark.parametrize(
    ("function", "arguments", "complaint"),
    [
        (liar.ball, (5, q), "k must be a whole number"),
        (liar.ball, (sympy.Rational(1, 2), 1), "q must be a whole number"),
        (liar.ball, (sympy.Integer(-1), 1), "q must not be negative"),
        (liar.weight, ((n, -1), 3), r"position\[1\] must not be negative"),
        (liar.weight, ((n, 0.5), q), r"position\[1\] must be a whole number"),
        (liar.weight, ((), q), "A position is a tuple"),
        (liar.modulus, (q, 2, 3), "at most k"),
        (liar.bounds, (n, 1, 2), "q >= k"),
        (liar.passes, (5, q, 1), "q must be a whole number"),
        (liar.closed_form, ("q", 2), "q must be a whole number"),
        (liar.closed_form, (q, -1), "k must not be negative"),
        (latex_of, (-1,), "k must"),
    ],
)
def test_bad_arguments_are_named(function, arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        function(*arguments)


def test_integers_load_no_sympy():
    script = (
        "import sys; from carole.exact import liar; liar.largest_passing(18, 3); "
        "liar.weight((1, 2), 3); liar.passes(5, 5, 1); sys.exit('sympy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("pathological", [False, True])
@pytest.mark.parametrize(("k", "period"), [(1, 1), (2, 4), (3, 12)])
def test_the_printed_table_gives_the_answer(k, period, pathological):
    latex = latex_of(k, pathological=pathological)
    assert (r"\left\lceil \frac{2^q + e_1" in latex) == pathological
    assert (r"\left\lfloor \frac{2^q - e_1" in latex) != pathological
    sign, truth = (-1, fewest_passing) if pathological else (1, liar.largest_passing)

    def rounded(top, bottom):
        return sign * (sign * top // bottom)

    lines = [line.removesuffix(r" \\[1ex]") for line in latex.splitlines()]
    rows = {}
    for line in lines[lines.index(r"\end{array}") - 1 :: -1]:
        if r"\hline" in line:
            break
        residues, *cells = line.removesuffix(r" \\[0.5ex]").split(" & ")
        rows |= dict.fromkeys(map(int, re.findall(r"\d+", residues) or [0]), cells)
    assert sorted(rows) == list(range(period))
    for questions in range(k, LAST + 1):
        cells = rows[questions % period]
        volume = liar.ball(questions, k)
        digits = cells[k + rounded(2**questions, volume) % 2**k]
        rounding = 0
        for s in range(1, k + 1):
            divisor = re.match(r"\\frac\{1\}\{(\d+)\}", cells[s - 1])
            modulus = comb(questions - s, k - s + 1) // (int(divisor[1]) if divisor else 1)
            rounding += 2 ** (s - 1) * int(digits[s - 1]) * modulus
        assert rounded(2**questions - sign * rounding, volume) == truth(questions, k)


def test_more_lies_are_printed_with_their_periods():
    assert "1, 8, 56, 168, 840, 280, 840, 840" in latex_of(8)
    assert r"V_{4} \ge 2^{q-4}, \\ N + 1" in latex_of(4, pathological=True)
