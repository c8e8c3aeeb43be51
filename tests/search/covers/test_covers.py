"""The set-cover search, and fixed sets of questions, against brute force."""

import json
from functools import reduce
from itertools import combinations
from operator import or_

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import carole
from carole.proofs.checker.bounds import refute
from carole.search.kernels import DONE
from carole.search.kernels.cover import new_cover, search_cover
from carole.search.kernels.text import drain, new_text
from carole.search.trees.bitset.packing import pack_bits
from tests.support import brute
from tests.support.games import lopsided, table, tables


@given(st.integers(0, 2**32), st.sampled_from([5, 12, 70, 140]), st.integers(0, 7))
def test_a_cover_is_found_or_refuted(seed, elements, picks):
    holds = np.random.default_rng(seed).random((11, elements)) < 0.2 + elements / 500
    sets = [sum(1 << int(e) for e in np.flatnonzero(row)) for row in holds]
    exists = any(reduce(or_, chosen, 0) == 2**elements - 1 for chosen in combinations(sets, picks))
    cover, text, code = new_cover(11, elements), new_text(elements), None
    cover.sets[:], cover.holders[:] = pack_bits(holds), pack_bits(holds.T)
    while code != DONE:
        code = search_cover(cover, picks, text, True, code is None, 100)
    assert cover.run["found"][0] == exists
    if not exists:
        refute(sets, elements, picks, 0, json.loads(b"[%s]" % drain(text)), "", lambda: None)


def assert_least(rows):
    result = carole.solve(table(rows), fixed=True)
    assert (result.status, result.value) == ("proved", brute.fixed_optimum(rows))
    assert len(set(result.questions)) == result.value
    for a, b in combinations(rows, 2):
        assert a[0] == b[0] or a[1:] == b[1:] or any(a[q] != b[q] for q in result.questions)
    for row in rows:
        assert row[0] in brute.follow(result.tree, row.__getitem__)[0]


@given(tables(most_rows=12, most_questions=8))
def test_small_fixed_sets(rows):
    assert_least(rows)


@pytest.mark.parametrize("seed", range(12))
def test_fixed_sets_when_pairs_must_be_added(seed, monkeypatch):
    monkeypatch.setattr("carole.search.covers.fixed.FIRST_PAIRS", 3)
    monkeypatch.setattr("carole.search.covers.fixed.MORE_PAIRS", 2)
    assert_least(lopsided(22, 11, seed, 0.5, names=[None, 6][seed % 2], replies=2 + seed % 3))


@pytest.mark.parametrize("n", [1, 2, 3, 20, 21, 300])
def test_fixed_guesses_are_every_other_number(n):
    result = carole.number(n, fixed=True)
    assert (result.status, result.value) == ("proved", n // 2)
