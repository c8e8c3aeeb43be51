"""The named codes, against reference values and against each other."""

import csv
import json
from itertools import permutations, product

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.codes import reference_code
from benchmarks.shared import SHARED
from carole.exact.codes import symbolic
from carole.exact.codes.code import permutation
from carole.exact.codes.counting import dual_weights, krawtchouk_values
from carole.exact.codes.families import (
    certain_checks,
    columns,
    golay,
    greedy,
    hamming,
    lexicode,
    repetition,
    vasilev,
)
from carole.exact.codes.field import nimbers
from carole.exact.codes.listed import ListedCode
from carole.support.budget import TooLarge, limits
from tests.exact.test_codes import assert_is, matrices
from tests.support.games import needs_shared

slow = pytest.mark.slow


def reference(name):
    return json.loads((SHARED / "reference" / f"{name}.json").read_text())


def counts(code):
    return {str(w): count for w, count in enumerate(code.weights) if count}


@pytest.mark.parametrize("r, q", [(1, 2), (2, 2), (3, 2), (2, 3), (2, 4)])
def test_short_hamming_codes_by_brute_force(r, q):
    code = hamming(r, q)
    assert_is(code, list(code), q)
    assert code.perfect and code.checks == r


@pytest.mark.parametrize("r, q", [(10, 2), (6, 3), (3, 8), (3, 9), (2, 257), (2, 125)])
def test_long_hamming_codes(r, q):
    code, n = hamming(r, q), (q**r - 1) // (q - 1)
    assert (code.length, code.size, code.distance) == (n, q ** (n - r), 3)
    assert code.perfection.perfect and code.covering_radius == 1
    # Each word of weight 2 is next to one of weight 3, which is next to three of them.
    assert 3 * code.weights[3] == n * (n - 1) // 2 * (q - 1) ** 2
    word = code.encode([i * i % q for i in range(n - r)])
    assert code.decode([*word[:5], (word[5] + 1) % q, *word[6:]]) == word


@pytest.mark.parametrize("n, q", [(1, 2), (4, 2), (5, 2), (4, 3), (5, 3), (3, 6)])
def test_repetition(n, q):
    assert_is(repetition(n, q), [(digit,) * n for digit in range(q)], q)


def test_the_slides():
    code = hamming(3)
    basis = ["".join(map(str, row)) for row in code.generator_matrix]
    assert basis == ["1001011", "0101010", "0011001", "0000111"]
    assert code.decode("1000100") == (1, 0, 0, 1, 1, 0, 0)
    assert (code.syndrome("1010001"), code.decode("1010001")) == ((0, 1, 1), (1, 0, 1, 0, 1, 0, 1))
    assert [n for n in range(1, 17) if lexicode(n, 3).perfect] == [1, 2, 3, 7, 15]  # 2: one word


@pytest.mark.parametrize("r, q", [(4, 2), (3, 3)])
def test_vasilev_is_perfect_and_not_linear(r, q):
    code = vasilev(r, q)
    listed = ListedCode(code.array(), q)
    assert listed == code and listed.weights == code.weights == hamming(r, q).weights
    assert listed.covering_radius == 1 and listed.least_radius() == (1, True) and code.perfect
    assert not listed.linear and not code.linear
    assert listed.span.dimension == code.length - r + 1
    a, b = code.stray_sum()
    assert a in listed and b in listed and (np.add(a, b) % q).tolist() not in listed


@pytest.mark.parametrize("r, q", [(4, 2), (6, 2), (3, 3), (3, 4), (3, 5)])
def test_vasilev_corrects_every_single_error(r, q):
    code, random = vasilev(r, q), np.random.default_rng(r)
    words = next(code.blocks())
    for word in words[0], words[-1], code.decode(random.integers(q, size=code.length)):
        for at, digit in product(range(code.length), range(q)):
            assert code.decode([*word[:at], digit, *word[at + 1 :]]) == tuple(word)


def test_extended_vasilev():
    code, listed = vasilev(4).extended(), ListedCode(vasilev(4).array()).extended()
    assert code == listed and code.weights == listed.weights
    assert (code.distance, code.covering_radius) == (listed.distance, listed.covering_radius)
    assert (listed.words != code.perfection.uncovered).sum(axis=1).min() == 2
    assert all(word in listed for word in code.stray_sum())
    assert all(vasilev(r, q).linear and vasilev(r, q).perfect for r, q in [(2, 2), (3, 2), (2, 5)])


@pytest.mark.parametrize("q, n", [(2, 7), (3, 5), (4, 4), (6, 3)])
def test_greedy_is_the_definition(q, n):
    for d in range(1, n + 2):
        words = np.zeros((1, n), int)
        for word in product(range(q), repeat=n):
            if (words != word).sum(axis=1).min() >= d:
                words = np.vstack([words, word])
        assert np.array_equal(greedy(n, d, q).words, words)


@pytest.mark.parametrize("q, longest", [(2, 13), (4, 7), (16, 4)])
def test_check_matrices_give_the_greedy_codes(q, longest):
    for n, d in product(range(1, longest + 1), range(1, longest + 2)):
        if q ** (n - d) <= 2**8 or q == 2 < d:
            listed = greedy(n, d, q)
            assert lexicode(n, d, q) == listed
            assert listed.closed_under_nim_sum and ListedCode(listed.words, q, nimbers(q)).linear


@pytest.mark.parametrize("q, longest", [(2, 24), (4, 10)])
def test_a_lexicode_is_refused_early_only_if_it_would_be_later(q, longest):
    for n, d in product(range(3, longest), range(3, longest // 2, 1 + (q == 2))):
        free = [c for c in columns(n, d, q) if c not in [q**i for i in range(n)]]
        assert q ** certain_checks(n, d, q) <= q * max([1, *free])
    with limits(2**31, tick=lambda: pytest.fail("work began")), pytest.raises(TooLarge):
        lexicode(200, 40)


def test_lexicodes_are_the_hamming_and_golay_codes():
    for r in range(2, 9):
        assert lexicode(2**r - 1, 3) == hamming(r)
        assert lexicode(2**r, 4) == hamming(r).extended()
    assert lexicode(21, 3, 4) == hamming(3, 4)
    for cyclic, greedy_code in (golay(), lexicode(23, 7)), (golay().extended(), lexicode(24, 8)):
        assert cyclic != greedy_code == cyclic.permuted(permutation(cyclic, greedy_code))
    assert (lexicode(11, 5, 3).size, golay(3).size) == (185, 729)
    assert golay().perfect and golay(3).perfect


@given(matrices(bases=[3, 4]), st.randoms(use_true_random=False))
def test_permutations(case, random):
    q, rows = case
    rows = rows[:, :4]
    other = rows[:, random.sample(range(rows.shape[1]), rows.shape[1])]
    other[0, 0] = random.randrange(q)
    a, b = ListedCode(rows, q), ListedCode(other, q)
    orders = [[*o] for o in permutations(range(a.length)) if ListedCode(rows[:, o], q) == b]
    assert permutation(a, b) in (orders or [None])


@needs_shared
def test_lexicode_dimensions():
    with (SHARED / "reference" / "lexicode_dimensions.csv").open() as file:
        for row, d in product(csv.DictReader(file), range(3, 13)):
            assert lexicode(int(row["n"]), d).dimension == int(row[f"d{d}"]), (row["n"], d)


@slow
def test_long_lexicodes():
    codes = [lexicode(64, d) for d in range(3, 13)]
    assert [code.dimension for code in codes] == [57, 57, 51, 50, 45, 44, 39, 38, 34, 33]
    assert [code.distance for code in codes] == [*range(3, 13)]
    # From Bob Jenkins's "Tables of Lexicodes".
    assert [lexicode(n, d).dimension for n, d in [(305, 7), (108, 9)]] == [275, 78]


@needs_shared
def test_reference_weights():
    codes = {
        "hamming_31": hamming(5),
        "ternary_golay_11": golay(3),
        "ternary_golay_12": golay(3).extended(),
        "tetracode": lexicode(4, 3, 3),
        "hexacode": lexicode(6, 4, 4),
    }
    for name, weights in reference("codes")["weights"].items():
        assert counts(codes.get(name) or lexicode(*map(int, name.split("_")[2:]))) == weights


@needs_shared
def test_lexicodes_in_other_bases():
    for key, facts in reference("codes")["lexicodes_q_d_n"].items():
        q, d, n = map(int, key.split(","))
        code = greedy(n, d, q)
        assert code == lexicode(n, d, q)
        assert (code.size, code.closed_under_nim_sum) == (facts["size"], facts["nim_sum"]), key
        assert lexicode(n, d, q).linear == facts.get("nim_scalar", facts["mod_q_sum"]), key


@needs_shared
@pytest.mark.parametrize(
    "name",
    ["golay23", "bch63_45", *(pytest.param(n, marks=slow) for n in ("bch63_36", "random60_30"))],
)
def test_reference_linear_codes(name):
    facts, code = reference("linear_codes")[name], reference_code(name)
    assert (code.dimension, code.distance) == (facts["k"], facts["distance"])
    assert counts(code) == facts["weights"]
    if (word := code.perfection.uncovered) is not None:
        assert (np.array(word) != code.decode(word)).sum() > code.packing_radius
    assert code.covering_radius == facts["covering_radius"]
    slices = code.cosets.weights.reshape(2**11, -1)
    assert (
        sum(np.bincount(s, minlength=1 + code.covering_radius) for s in slices).tolist()
        == (facts["coset_weights"])
    )


def test_sphere_packing_identities():
    assert symbolic.hamming_identity().holds and symbolic.repetition_identity().holds
    q, r = sympy.symbols("q r", integer=True, positive=True)
    assert not symbolic.sphere_packing(q**r - 1, q**r - 1 - r, 1, q).holds
    identity = symbolic.repetition_identity()
    (e,) = identity.right.free_symbols
    assert identity.left.subs(e, 5).doit() == identity.right.subs(e, 5) == 2**11


def test_krawtchouk_and_lloyd_polynomials():
    for q, n, j in product((2, 3, 6), (4, 7), range(5)):
        polynomial = symbolic.krawtchouk(j, n, q)
        for x in range(n + 1):
            values = krawtchouk_values(n, x, q)
            assert polynomial.eval(x) == values[j]
        assert symbolic.lloyd(j, n, q).eval(3) == sum(krawtchouk_values(n, 3, q)[: j + 1])
    n, q = sympy.symbols("n q")
    assert (symbolic.lloyd(1, n, q).as_expr() - (1 + n * (q - 1) - q * symbolic.x)).expand() == 0
    # A perfect code's dual has the roots of Lloyd's polynomial as its weights.
    for code in golay(), golay(3), hamming(3, 4):
        polynomial = symbolic.lloyd(code.packing_radius, code.length, code.base)
        assert [0, *symbolic.roots(polynomial)] == [*map(int, counts(code.dual()))]


@pytest.mark.parametrize("longest", [120, pytest.param(1000, marks=slow)])
def test_sieve(longest):
    found = list(symbolic.sieve(longest, largest_base=10))
    surds = [(91 + sign * sympy.sqrt(89)) / 2 for sign in (-1, 1)]
    assert [(c.base, c.length, c.radius, c.size, c.roots, c.possible) for c in found] == [
        (2, 23, 3, 2**12, [8, 12, 16], True),
        (2, 90, 2, 2**78, surds, False),
        (3, 11, 2, 3**6, [6, 9], True),
    ]
    single = [c.length for c in symbolic.sieve(70, least_radius=1) if c.radius == 1 and c.possible]
    assert single == [7, 15, 31, 63]


def test_macwilliams_on_polynomials():
    for code in hamming(4), golay(3), lexicode(18, 6), lexicode(6, 4, 4), lexicode(3, 4):
        image = symbolic.macwilliams(code.weight_enumerator(), code.base)
        assert image == symbolic.enumerator(ListedCode(code.dual().array(), code.base).weights)
        assert image == symbolic.enumerator(dual_weights(code.weights, code.base))
    for code, fixed, self_dual in [
        (lexicode(8, 4), True, True),
        (lexicode(24, 8), True, True),
        (golay(3).extended(), True, True),
        (lexicode(18, 6), True, False),
        (lexicode(6, 3), True, False),
        (lexicode(7, 3), False, False),
    ]:
        assert symbolic.self_duality(code.weight_enumerator(), code.base).holds == fixed
        assert code.self_dual == self_dual
