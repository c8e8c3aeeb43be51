"""Formulas for --compare: exact, and safe whatever they hold."""

from fractions import Fraction
from math import comb, isqrt

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from carole import InputError
from carole.support.formula import SPECIAL, Formula
from carole.support.reals import FUNCTIONS, OPERATORS


def value(text, **values):
    low, high = Formula(text, values).enclose(values)
    assert low == high
    return low


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2*3 - 4/8", Fraction(13, 2)),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1 * 4", 2),
        ("10 - 3 - 2", 5),
        ("7 // 2 + 7 mod 4 + -7 % 4", 7),
        ("0.1 + 0.2 - 3/10", 0),
        ("1e3 + 1_000", 2000),
        ("3!^2 + 2^3!", 100),
        ("C(5,2) + binomial(2,5) + Floor(Q/2)", 13),
        ("max(1,200) + min(3, 2, 4) + gcd(12, 18) + lcm(4, 6) + xor(5, 3)", 226),
        ("if(q mod 2 = 1, 5, 1/0) + (q > 7) + (q >= 7)", 6),
        ("sum(i, 0, 2, C(q, i)) + sum(q, 1, q, q) + sum(i, 1, 0, 9)", 29 + 28),
        ("ceil(log(125, 5)) + log(8, 4) + log2(1/8) + log10(1)", Fraction(3, 2)),
        ("ceil(log2(2^49 + 1))", 50),
        ("ceil(log2(2^3000 + 1))", 3001),
        ("sqrt(9/4) + 27^(2/3) + floor(sqrt(2) * 10^20)", Fraction(21, 2) + isqrt(2 * 10**40)),
        ("(-1)^(10^1000 + 1) + 1^(10^1000) + 0^(10^1000) + 0^0", 1),
    ],
)
def test_values(text, expected):
    assert value(text, q=7) == expected


@given(st.integers(1, 10**60), st.integers(2, 40), st.integers(-1, 1))
def test_logarithms_and_roots_are_exact_beside_powers(n, base, step):
    assert value("floor(sqrt(n))", n=n * n + step) == isqrt(n * n + step)
    near = base ** n.bit_length() + step
    assert value("floor(log(n, b))", n=near, b=base) == sympy.integer_log(near, base)[0]
    assert value("C(n, b)", n=n, b=base) == comb(n, base)


@pytest.mark.parametrize(
    ("term", "expected"),
    [("+1", 901), ("-1", -899), ("*2", 2**900)],
    ids=["sum", "difference", "product"],
)
def test_a_flat_formula_is_not_nested(term, expected):
    assert Formula("1" + term * 900, []).enclose({}) == (expected, expected)


def test_an_irrational_value_is_enclosed():
    low, high = Formula("sqrt(2)", []).enclose({})
    assert low**2 < 2 < high**2 < low**2 + Fraction(1, 10**30)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "character 1: expected a number"),
        ("2q", r"character 2: write \* before 'q'"),
        ("q(q+1)", r"write \* before '\('"),
        ("(q", "expected '\\)', not the end"),
        ("q)", "expected an operator or the end"),
        ("n + 1", "'n' is no name here. There are: q"),
        ("sum(i, 1, i, 1)", "'i' is no name"),
        ("sum(i, 1, 2, i) + i", "'i' is no name"),
        ("floor(1, 2)", "floor takes 1 argument"),
        ("(1 < q < 3)", "cannot be chained"),
        ("print('run')", "'print' is no function"),
        ("q.real", "expected an operator"),
        ("1/(q-7)", "divides by 0"),
        ("0^-1", "divides by 0"),
        ("log(2, 1)", "divides by 0"),
        ("log2(0)", "not positive"),
        ("sqrt(-1)", "negative"),
        ("C(1/2, 2)", "not whole"),
        ("floor(log(8)/log(2))", r"Write log\(x, b\)"),
        ("9^9^9^9", "over 4,000 digits"),
        ("(1/2)^(10^100)", "over 4,000 digits"),
        ("sqrt(2)^(10^100)", "over 4,000 digits"),
        ("2^(10^100/3)", "over 4,000 digits"),
        ("(10^9)!", "over 4,000 digits"),
        ("C(10^100, 10^99)", "over 4,000 digits"),
        ("10^3999 * 10^3999", "over 4,000 digits"),
        ("1e999999", "over 4,000 digits"),
        ("sum(i, 1, 10^100, 1)", "too many steps"),
        ("(" * 500 + "1" + ")" * 500, "nested over"),
        ("-" * 1500 + "1", "nested over"),
        ("1^" * 900 + "1", "nested over"),
        ("1" * 3000, "at most 2,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes(text, message):
    with pytest.raises(InputError, match=message):
        value(text, q=7)


ATOMS = st.sampled_from(
    ["q", "0", "1", "2", "-1", "0.5", "7", "10^30", "1e3999", "1e-3999", "ln(3)"]
)
FORMULAS = st.recursive(
    ATOMS,
    lambda parts: (
        st.builds("({} {} {})".format, parts, st.sampled_from(sorted(OPERATORS)), parts)
        | st.builds("{}({})".format, st.sampled_from(sorted(FUNCTIONS)), parts)
        | st.builds("{}({}, {})".format, st.sampled_from(sorted(FUNCTIONS)), parts, parts)
        | st.builds("if({}, {}, {})".format, parts, parts, parts)
        | st.builds("sum(q, 1, 3, {})".format, parts)
    ),
    max_leaves=8,
)
SOUP = st.lists(ATOMS | st.sampled_from([*OPERATORS, *FUNCTIONS, *SPECIAL, *"(((,,)))!²٣ "]))


@settings(max_examples=3 * settings.default.max_examples)
@given(FORMULAS | SOUP.map("".join) | st.text(), st.integers(0, 70))
def test_only_our_own_errors_come_out(text, q):
    try:
        low, high = Formula(text, ["q"]).enclose({"q": q})
    except InputError as error:
        assert str(error).startswith("--compare")
    else:
        assert low <= high
        assert len(str(low)) < 9000 if low == high else high - low <= abs(high) / 10**30


@given(
    st.recursive(
        st.sampled_from(["q", "2", "3", "11"]),
        lambda parts: (
            st.builds("{} {} {}".format, parts, st.sampled_from("+-*/"), parts)
            | st.builds("{}({})".format, st.sampled_from(["", "-", "floor", "ceiling"]), parts)
            | st.builds("({})^-2".format, parts)
        ),
        max_leaves=7,
    )
)
def test_it_reads_arithmetic_as_sympy_does(text):
    try:
        found = value(text, q=5)
    except InputError as error:
        assert "divides by 0" in str(error)
    else:
        assert found == sympy.sympify(text, {"q": sympy.Integer(5)})
