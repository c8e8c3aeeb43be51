"""Every fast route to a code's properties, against the definitions."""

from collections import Counter
from contextlib import ExitStack
from itertools import combinations, product
from math import comb
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carole.exact.codes import cosets, counting, linear, listed
from carole.exact.codes.counting import ball, dual_weights, krawtchouk_values
from carole.exact.codes.field import galois, nimbers
from carole.exact.codes.linear import Lightest, LinearCode
from carole.exact.codes.listed import ListedCode
from carole.support.errors import InputError

LONGEST = {2: 10, 3: 6, 4: 5, 5: 4, 6: 3, 7: 3, 8: 3, 9: 3}
FIELDS = [q for q in LONGEST if q != 6]


@st.composite
def matrices(draw, bases=FIELDS, most_rows=6):
    q = draw(st.sampled_from([2, 2, *bases]))
    n = LONGEST[q] + 1 - draw(st.integers(1, LONGEST[q]))
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    return q, random.integers(q, size=(random.integers(1, most_rows + 1), n)).astype(np.uint16)


def as_if_large():
    """Send small codes down the routes that large ones take."""
    stack = ExitStack()
    for module, values in {
        cosets: {"KERNEL_FROM": 32, "SLICE": 64},
        counting: {"KERNEL_FROM": 0, "CACHED": 6, "LISTED": 16, "SLICE": 32},
        linear: {"FEW_WORDS": 0, "FEW_COSETS": 0, "SEARCHING": 1},
        listed: {"FEW_CELLS": 0, "SLICE": 8, "CACHED": 3, "SORTING": 1},
    }.items():
        stack.enter_context(patch.multiple(module, **values))
    return stack


def span(q, rows):
    field, words = galois(q), {(0,) * rows.shape[1]}
    for row in rows:
        old = np.array(list(words), np.uint16)
        words = {tuple(w) for c in range(q) for w in field.add(old, field.times(c, row)).tolist()}
    return sorted(words)


def assert_is(code, words, q):
    n, array = len(words[0]), np.array(words)
    space = np.array(list(product(range(q), repeat=n)))
    apart = (space[:, None] != array[None]).sum(axis=2)
    between = (array[:, None] != array[None]).sum(axis=2)
    assert (list(code), code.size, code.length) == (words, len(words), n)
    assert code.distance == (between[between > 0].min() if len(words) > 1 else None)
    verdict = code.perfection
    assert verdict.perfect == any(((apart <= e).sum(axis=1) == 1).all() for e in range(n + 1))
    if not verdict.perfect:
        assert (array != verdict.uncovered).sum(axis=1).min() > verdict.radius
    for i in range(0, len(space), 1 + len(space) // 5):
        word = space[i].tolist()
        assert code.decode(word) in words
        assert (space[i] != code.decode(word)).sum() == apart[i].min()
        assert (word in code) == (apart[i].min() == 0)
    assert code.covering_radius == apart.min(axis=1).max()
    counts = Counter(n - word.count(0) for word in words)
    assert code.weights == [counts[w] for w in range(n + 1)]


@pytest.mark.parametrize("field", [*map(galois, [*FIELDS, 16, 25, 27]), nimbers(16)])
def test_field_axioms(field):
    a, b, c = np.ix_(*[np.arange(field.order, dtype=np.uint16)] * 3)
    add, times = field.add, field.times
    assert (times(a, add(b, c)) == add(times(a, b), times(a, c))).all()
    assert (times(a, times(b, c)) == times(times(a, b), c)).all()
    assert (times(a[1:], field.inverse(a[1:])) == 1).all()
    assert (times(1, a) == a).all() and not add(a, field.minus(a)).any()


@pytest.mark.parametrize("large", [False, True])
@settings(max_examples=settings().max_examples // 2)
@given(matrices())
def test_linear_codes(large, case):
    q, rows = case
    with as_if_large() if large else ExitStack():
        assert_is(LinearCode.spanned_by(galois(q), rows), span(q, rows), q)


@pytest.mark.parametrize("large", [False, True])
@settings(max_examples=settings().max_examples // 2)
@given(matrices(bases=list(LONGEST), most_rows=12))
def test_listed_codes(large, case):
    q, rows = case
    words = sorted(set(map(tuple, rows.tolist())))
    with as_if_large() if large else ExitStack():
        code = ListedCode(rows, q)
        assert_is(code, words, q)
    assert code.linear == (q != 6 and span(q, rows) == words)


@given(matrices(most_rows=3), st.integers(0, 3))
def test_a_stray_sum_is_found_if_there_is_one(case, dropped):
    q, rows = case
    words = span(q, rows)
    words = np.array(words[:dropped] + words[dropped + 1 :] or words, np.uint16)
    code, add = ListedCode(words, q), galois(q).add
    sums = add(words[:, None], words[None]).reshape(-1, code.length)
    if (pair := code.stray_sum()) is None:
        assert ListedCode(sums, q) == code
    else:
        assert pair[0] in code and pair[1] in code
        assert add(*np.array(pair)).tolist() not in code


@given(matrices())
def test_dual_extension_and_encoding(case):
    q, rows = case
    field = galois(q)
    code = LinearCode.spanned_by(field, rows)
    dual = code.dual()
    assert code.size * dual.size == q**code.length
    assert not field.combine(dual.array(), rows.T).any()
    assert dual.dual() == code == LinearCode.checked_by(field, code.check_matrix)
    assert (
        dual_weights(ListedCode(code.array(), q).weights, q) == ListedCode(dual.array(), q).weights
    )
    longer = code.extended().array()
    assert (longer[:, :-1] == code.array()).all()
    assert not field.combine(longer, linear.ones(code.length + 1)).any()
    assert code.extended() == ListedCode(code.array(), q).extended()
    message = rows[0, : code.dimension].tolist()
    word = code.encode(message)
    assert [word[i] for i in code.information] == message and not any(code.syndrome(word))
    other = rows[-1, ::-1]
    assert code.syndrome(other.tolist()) == tuple(field.combine(other, code.check_matrix.T))


@given(st.sampled_from([(2, 10), (3, 6), (4, 5), (9, 3)]), st.integers(0, 10**6))
def test_brouwer_zimmermann_bounds_hold_at_every_step(shape, seed):
    (q, most), random = shape, np.random.default_rng(seed)
    k = random.integers(1, most + 1)
    rows = random.integers(q, size=(k, random.integers(k, 4 * k + 1)))
    code = LinearCode.spanned_by(galois(q), rows)
    offset = random.integers(q, size=code.length).astype(np.uint16)
    coset = code.field.add(code.array(), offset)
    for search, words in (Lightest(code), code.array()[1:]), (Lightest(code, offset), coset):
        if len(words):
            least = np.count_nonzero(words, axis=1).min()
            assert all(search.lower <= least <= search.upper for _ in search.steps())
            assert search.lower == search.upper == least == np.count_nonzero(search.word)
            assert (words == search.word).all(axis=1).any()


@pytest.mark.parametrize("q, k, n", [(2, 9, 64), (2, 9, 65), (2, 8, 200), (3, 5, 70), (16, 2, 130)])
def test_words_longer_than_a_machine_word(q, k, n):
    rows = np.random.default_rng(n).integers(q, size=(k, n)).astype(np.uint16)
    counts = Counter(n - word.count(0) for word in span(q, rows))
    with as_if_large():
        code = LinearCode.spanned_by(galois(q), rows)
        assert code.distance == sorted(counts)[1]
        assert code.weights == [counts[w] for w in range(n + 1)]


def test_coset_weights_by_definition():
    columns = np.random.default_rng(1).integers(2**9, size=7).tolist()
    least = {}
    for count in range(10):
        for chosen in combinations(columns + [2**i for i in range(9)], count):
            least.setdefault(int(np.bitwise_xor.reduce([0, *chosen])), count)
    with as_if_large():
        table = cosets.CosetTable(galois(2))
        table.widen(9)
        for column in columns:
            table.add(column)
    assert table.weights.tolist() == [least[s] for s in range(2**9)]


@given(st.integers(0, 12), st.integers(0, 12), st.integers(2, 7))
def test_krawtchouk_values_and_balls(x, rest, q):
    n = x + rest
    expected = [
        sum((-1) ** i * (q - 1) ** (j - i) * comb(x, i) * comb(rest, j - i) for i in range(j + 1))
        for j in range(n + 1)
    ]
    assert krawtchouk_values(n, x, q) == expected
    assert ball(n, x, q) == sum(comb(n, i) * (q - 1) ** i for i in range(x + 1))


def test_macwilliams_refuses_weights_of_no_linear_code():
    with pytest.raises(InputError, match="not the weights of a linear code"):
        dual_weights([1, 1, 1])
