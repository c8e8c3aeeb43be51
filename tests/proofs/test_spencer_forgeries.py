"""Certificates for every number of questions: both checkers reject each forgery."""

import json
import random
from functools import cache

import pytest

import carole
from carole.exact import liar
from carole.exact.liar_constants import first_spacious
from carole.proofs import checker, lean_runner
from carole.proofs.checker import spencer
from tests.proofs.test_lean import lean  # noqa: F401
from tests.proofs.test_lean_general import agree, mutations  # noqa: F401
from tests.support.brute_channels import fewest_passing
from tests.support.forging import GONE, altered
from tests.support.games import check


@cache
def genuine(lies=2, pathological=False):
    """For two lies, with either goal: R = 8, L = 17, M = 19 and Q = 22."""
    result = carole.spencer(questions="all", lies=lies, pathological=pathological)
    return json.loads(bytes(result.certificate))


def without_row(q):
    return {f"{part} {q}": GONE for part in ("strategy answers", "strategy rows", "adversary")}


FORGERIES = [
    ({"strategy R": "18"}, "R <= L <= M"),
    ({"strategy L": "20"}, "R <= L <= M"),
    ({"strategy L": "16"}, r"condition \(a\)"),
    ({"strategy R": "3"}, r"condition \(b\)"),
    ({"strategy M": "17"}, r"condition \(b\)"),
    ({"strategy base": ["1", "0", "0"], "strategy ending": []}, r"condition \(c\)"),
    ({"strategy base": ["0", "9", "0"]}, r"condition \(c\)"),
    # Each of these four misses its condition narrowly, or at just one end of its range.
    ({"strategy R": "7"}, r"condition \(b\)"),
    ({"strategy M": "18"}, r"condition \(b\).* 17 questions"),
    ({"strategy base": ["1", "17", "0"]}, r"condition \(c\).* cell 0"),
    ({"strategy base": ["2", "15", "0"]}, r"condition \(c\).* cell 1"),
    ({"problem lies": "41"}, "over the limit"),
    ({"strategy base 0": "9"}, "ending: "),
    ({"strategy base 2": GONE}, "base: expected 3 items"),
    ({"strategy ending": []}, "ending: "),
    ({"strategy M": "21"}, r"condition \(d\)"),
    ({"strategy M": "2001"}, "over the limit"),
    (without_row(21), "a row is missing for q = 21"),
    (without_row(5), "a row is missing"),
    ({"strategy rows 21": GONE}, "rows: expected 22 items"),
    ({"adversary 21": GONE}, "adversary: expected 22 items"),
    ({"claim lower": "12", "claim upper": "12"}, "the threshold 13"),
    ({"claim lower": "14", "claim upper": "14"}, "the threshold 13"),
    ({"claim lower": "12"}, "the threshold 13"),
    ({"claim upper": "14"}, "the threshold 13"),
    ({"strategy answers 11": "29"}, "row 11: "),
    ({"strategy answers 11": "27"}, "row 11: adversary"),
    ({"strategy answers 12": "51", "claim lower": "12", "claim upper": "12"}, "row 12: "),
    ({"strategy answers 13": "87", "claim lower": "14", "claim upper": "14"}, "row 13: adversary"),
    ({"strategy answers 20": "4969"}, "row 20: "),
    ({"strategy rows 20": []}, "row 20: strategy"),
    ({"adversary 12 reason": [0, "volume"]}, "row 12: adversary"),
    ({"problem lies": "1"}, "base: expected 2 items"),
    ({"problem questions": "13"}, "expected one of: all"),
    ({"strategy Q": "22"}, "unknown key"),
    ({"problem goal": "find"}, "expected one of: survive"),
    ({"problem goal": "survive", "claim lower": "2", "claim upper": "2"}, "row 0: "),
]
# The number of lies, the changes, and the reason. With three lies, the test is wrong at q = 16.
PATHOLOGICAL_FORGERIES = [
    (2, {"problem goal": GONE}, "row 0: "),
    (2, {"strategy L": "16"}, r"condition \(a\)"),
    (2, {"strategy R": "3"}, r"condition \(b\)"),
    (2, {"strategy base": ["1", "0", "0"], "strategy ending": []}, r"condition \(c\)"),
    (2, {"strategy M": "21"}, r"condition \(d\)"),
    (2, {"strategy ending": []}, "ending: "),
    (2, without_row(21), "a row is missing for q = 21"),
    (2, {"claim lower": "3", "claim upper": "3"}, "the threshold 2"),
    (2, {"strategy answers 0": "0"}, "row 0: strategy"),
    (2, {"strategy answers 1": "2"}, "row 1: adversary"),
    (2, {"strategy rows 20": []}, "row 20: strategy"),
    (2, {"adversary 20": None}, "row 20: adversary"),
    (3, {"claim lower": "16", "claim upper": "16"}, "the threshold 17"),
    (3, {"strategy answers 16": "95", "claim lower": "14", "claim upper": "14"}, "row 16: "),
    (3, {"adversary 16 reason": [0, "congruence"]}, "row 16: adversary"),
]


def forged(changes):
    return json.dumps(altered(genuine(), changes)).encode()


@pytest.mark.parametrize(("changes", "reason"), FORGERIES, ids=str)
def test_the_python_checker_rejects(changes, reason):
    with pytest.raises(checker.Rejected, match=reason):
        checker.check_text(forged(changes))


@pytest.mark.parametrize(("lies", "changes", "reason"), PATHOLOGICAL_FORGERIES, ids=str)
def test_the_python_checker_rejects_for_the_pathological_game(lies, changes, reason):
    with pytest.raises(checker.Rejected, match=reason):
        check(altered(genuine(lies, True), changes))


@pytest.mark.slow
def test_the_checkers_agree_on_the_pathological_game(agree):  # noqa: F811
    assert all(agree(genuine(lies, True) for lies in range(4)))
    assert not any(agree(altered(genuine(k, True), c) for k, c, _ in PATHOLOGICAL_FORGERIES))
    assert set(agree(mutations(genuine(1, True), 300, random.Random(0)))) == {True, False}


@pytest.mark.parametrize("speed", ["if built", pytest.param("building", marks=pytest.mark.slow)])
def test_the_lean_checker_rejects(speed, lean):  # noqa: F811
    said = lean_runner.check(forged({}))
    assert said.startswith("from 13 to 13: ")
    assert "[1, 1, 1, 1, 1, 2, 2, 2, 4, 8, 16, 28, 50]" in said
    for changes, _ in FORGERIES:
        with pytest.raises(checker.Rejected):
            lean_runner.check(forged(changes))


@pytest.mark.slow
@pytest.mark.parametrize(("lies", "first"), [*enumerate([0, 1, 13, 18, 23])])
def test_lean_proves_the_threshold(lies, first, lean):  # noqa: F811
    certificate = carole.spencer(questions="all", lies=lies).certificate
    assert lean_runner.check(bytes(certificate)).startswith(f"from {first} to {first}: ")


def test_the_checker_has_the_same_test_as_the_formulas():
    for k in range(6):
        for q in range(k, 40):
            most = liar.largest_passing(q, k)
            assert spencer.passes(most, q, k) and not spencer.passes(most + 1, q, k)
            fewest = fewest_passing(q, k)
            assert spencer.passes(fewest, q, k, -1) and not spencer.passes(fewest - 1, q, k, -1)


def test_both_checkers_ask_for_the_same_rows():
    """For the ordinary game, Lean has a smaller constant in (d). No Q lies between the two."""
    for k in range(spencer.MAX_LIES + 1):
        assert first_spacious(k, 2**k * (2**k + 7) + 1) == first_spacious(k, 2**k * (2**k + 8))
