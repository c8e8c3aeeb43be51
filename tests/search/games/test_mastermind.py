"""Mastermind with distinct codes, with black pegs only, and with both."""

from itertools import product

import pytest

import carole
from carole.search.games.mastermind import mastermind_game
from carole.support.errors import InputError
from tests.proofs.test_lean import lean  # noqa: F401
from tests.search.games.test_words import assert_plays, bit_reply, peg_reply
from tests.support import brute

DISTINCT = {"distinct": True}
BLACK_ONLY = {"black_only": True}
each_variant = pytest.mark.parametrize(
    "variant", [DISTINCT, BLACK_ONLY, DISTINCT | BLACK_ONLY], ids="+".join
)


def rules(pegs, colors, distinct=False, black_only=False):
    """The codes, the reply function, and the table of replies."""
    codes = ["".join(code) for code in product("123456789"[:colors], repeat=pegs)]
    if distinct:
        codes = [code for code in codes if len(set(code)) == pegs]
    reply = bit_reply if black_only else peg_reply
    return codes, reply, [[secret, *(reply(guess, secret) for guess in codes)] for secret in codes]


@each_variant
@pytest.mark.parametrize("minimize", ["worst", "mean"])
@pytest.mark.parametrize("stop", ["know", "name"])
@pytest.mark.parametrize("sizes", [(1, 1), (1, 4), (2, 2), (2, 4), (3, 3)], ids=str)
def test_brute_force(sizes, stop, minimize, variant):
    codes, reply, rows = rules(*sizes, **variant)
    expected = brute.optimum(rows, minimize, stop, win=reply(codes[0], codes[0]))
    result = carole.mastermind(*sizes, minimize=minimize, stop=stop, **variant)
    assert result.status == "proved"
    assert expected == (result.worst if minimize == "worst" else result.total)
    assert_plays(result, codes, reply)


@each_variant
@pytest.mark.parametrize("sizes", [(2, 4), (3, 3)], ids=str)
def test_fixed_guesses(sizes, variant):
    _, _, rows = rules(*sizes, **variant)
    result = carole.mastermind(*sizes, fixed=True, **variant)
    assert (result.value, result.status) == (brute.fixed_optimum(rows), "proved")


@each_variant
def test_knuth(variant):
    codes, reply, _ = rules(3, 4, **variant)
    result = carole.mastermind(3, 4, strategy="knuth", **variant)
    assert_plays(result, codes, reply)
    assert result.optimum.status == "proved"
    assert result.optimum.value <= result.value


@each_variant
def test_a_certificate_keeps_its_variant(variant, tmp_path):
    result = carole.mastermind(3, 4, **variant)
    path = tmp_path / "certificate.json"
    path.write_bytes(bytes(result.certificate))
    assert ("repeats a color" in result.rules) == ("distinct" in variant)
    assert ("black pegs" in result.rules) == ("black_only" in variant)
    assert f"made to ask {result.value} questions" in str(carole.explain(path))


def test_the_limits_count_distinct_codes():
    assert len(mastermind_game(7, 7, 0, distinct=True).secrets) == 5040
    with pytest.raises(InputError, match="at least as many colors as pegs"):
        carole.mastermind(4, 3, distinct=True)
    with pytest.raises(InputError, match="32,768 codes with no color repeated"):
        carole.mastermind(3, 34, distinct=True)
    with pytest.raises(InputError, match="--memory raises the limit"):
        carole.mastermind(3, 33, distinct=True, memory="1G")


@pytest.mark.slow
@pytest.mark.usefixtures("lean")
@pytest.mark.parametrize(
    ("sizes", "variant", "total"),
    [
        ((3, 10), DISTINCT, 3575),
        ((4, 6), DISTINCT, 1446),
        ((4, 7), DISTINCT, 3639),
        ((4, 4), BLACK_ONLY, 1301),
    ],
    ids=str,
)
def test_both_checkers_accept_the_least_total(sizes, variant, total, tmp_path):
    result = carole.mastermind(*sizes, minimize="mean", **variant)
    assert (result.total, result.status) == (total, "proved")
    path = tmp_path / "certificate.json"
    path.write_bytes(bytes(result.certificate))
    verdict = carole.verify(path, lean=True)
    assert verdict.lower == verdict.upper == result.value
    assert "Lean's verified checker accepts it too" in str(verdict)
