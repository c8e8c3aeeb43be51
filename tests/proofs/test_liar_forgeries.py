"""Every rule for the liar game, with a certificate that breaks just that rule."""

import copy
import json
import random
import re

import pytest

import carole
from carole.proofs.checker.liar import Referee
from carole.search.liar.positions import quick_loss, sums_of
from tests.search.liar.test_liar import SMALL
from tests.support import brute
from tests.support.forging import altered, mutate
from tests.support.games import check


def certificate(problem, value, strategy, reason, lemmas=()):
    return {
        "format": 1,
        "problem": {"game": "liar", **problem},
        "claim": {"lower": value, "upper": value},
        "strategy": strategy,
        "adversary": {"reason": reason, "lemmas": list(lemmas)},
    }


FIVE = [["6", ["5", "0"], ["3", "0"], 1, None], ["5", ["3", "0"], ["2", "0"], None, None]]
# Of 0 to 5 numbers, 3 or more are too many for yes, and 2 or fewer too few for no.
HALVES = [[0, "2"], ["no", 0, "volume"], ["yes", 0, "volume"]]
ONE_LIE = {"n": "5", "lies": "1"}
GENUINE = {
    "congruence": certificate(ONE_LIE, "6", FIVE, [0, "congruence"]),
    "translation": certificate(ONE_LIE, "6", FIVE, [1, "volume"]),
    "lemma": certificate(ONE_LIE, "6", FIVE, [0, 0], [["5", ["5", "0"], HALVES]]),
    "pennies": certificate({"position": ["2", "6"]}, "4", [], [0, "volume"]),
    "most": certificate({"questions": "3", "lies": "1"}, "2", [], [0, "volume"]),
}
FEWER = {"claim": {"lower": "5", "upper": "5"}}
FOUR = {"problem n": "4"}  # which 5 questions find
FORGERIES = [
    # The problem and the claim
    ("congruence", {"problem questions": "6"}, "unknown key 'n'"),
    ("congruence", {"problem lies": "1001"}, "over the limit"),
    ("congruence", {"claim upper": "20001"}, "over the limit"),
    ("congruence", {"claim lower": "11/2"}, "whole number"),
    ("congruence", {"claim": {"lower": "7", "upper": "7"}}, "Paul wins [5, 0] in 7"),
    ("congruence", {"claim lower": "7"}, "Paul loses [5, 0] in 6"),
    ("congruence", {"adversary": None}, "expected an object"),
    ("pennies", {"problem position": []}, "expected 1 to"),
    ("most", {"claim": {"lower": "3", "upper": "3"}}, "Paul wins [3, 0] in 3"),
    ("most", {"claim": {"lower": "1", "upper": "1"}}, "Paul loses [2, 0] in 3"),
    # The strategy
    ("congruence", FEWER, "Paul wins [5, 0] in 5"),
    ("congruence", FEWER | {"strategy 0 0": "5"}, "step 0, yes"),
    ("congruence", FEWER | {"strategy": [["5", ["5", "0"], ["3", "0"], 0, 0]]}, "step 0, yes"),
    ("congruence", {"strategy": []}, "Paul wins [5, 0] in 6"),
    ("congruence", {"problem n": "6"}, "Paul wins [6, 0] in 6"),
    ("congruence", {"problem lies": "0"}, "Paul wins [5] in 6"),
    ("congruence", {"strategy 0 3": None}, "step 0, yes"),
    ("congruence", {"strategy 0 3": 2}, "index below 2"),
    ("congruence", {"strategy 0 2": ["2", "0"]}, "step 0, no"),
    ("congruence", {"strategy 0 2": ["4", "0"]}, "step 0, yes"),
    ("congruence", {"strategy 0 2": ["3", "1"]}, "chips that are there"),
    ("congruence", {"strategy 0 2": ["3"]}, "chips that are there"),
    ("congruence", {"strategy 1 0": "0"}, "expected 1 to"),
    ("congruence", {"strategy 1": ["5", ["3", "0"], ["2", "0"], None]}, "expected 5 items"),
    ("congruence", {"strategy 0 1": ["5", "40"], "strategy 0 2": ["3", "20"]}, "step 0, yes"),
    ("pennies", {"problem position": ["2", "7"]}, "Paul wins [2, 7] in 4"),
    ("pennies", {"problem position": ["3", "0"]}, "Paul wins [3, 0] in 4"),
    # Volume, congruence and translation
    ("congruence", {"adversary reason": [0, "volume"]}, "Paul loses [5, 0] in 5"),
    ("congruence", {"adversary reason": [0, "luck"]}, "expected one of"),
    ("congruence", {"adversary reason": []}, "expected 2 items"),
    ("congruence", FOUR, "Paul loses [4, 0] in 5"),
    ("translation", FOUR, "Paul loses [4] in 2"),
    ("translation", {"adversary reason 0": 2}, "index below 2"),
    ("pennies", {"problem position": ["2", "0"], "adversary reason 0": 1}, "three chips"),
    ("pennies", {"problem position": ["1", "2"], "adversary reason 0": 1}, "two of them not"),
    ("pennies", {"problem position": ["1", "0"]}, "Paul loses [1, 0] in 3"),
    # Lemmas
    ("lemma", FOUR, "Paul loses [4, 0] in 5"),
    ("lemma", FOUR | {"adversary lemmas 0 1 0": "4"}, "lemma 0, step 1"),
    ("lemma", FOUR | {"adversary lemmas 0": ["4", ["4", "0"], HALVES]}, "Paul loses [4, 0] in 5"),
    ("lemma", FOUR | {"adversary lemmas 0": ["5", ["4", "0"], [["yes", 0, 0]]]}, "step 0"),
    ("lemma", FOUR | {"adversary lemmas 0": ["5", ["1", "0"], []]}, "play is over"),
    ("lemma", {"adversary reason 1": 1}, "index below 1"),
    ("lemma", {"adversary lemmas 0 1": ["5"]}, "Paul loses [5, 0] in 5"),
    ("lemma", {"adversary lemmas 0 2": []}, "moves unanswered"),
    ("lemma", {"adversary lemmas 0 2": HALVES[:2]}, "moves unanswered"),
    ("lemma", {"adversary lemmas 0 2": [*HALVES, HALVES[2]]}, "no move is left"),
    ("lemma", {"adversary lemmas 0 2": [HALVES[2]]}, "step 0"),
    ("lemma", {"adversary lemmas 0 2": [HALVES[1]]}, "step 0"),
    ("lemma", {"adversary lemmas 0 2 0 1": "1"}, "step 2"),
    ("lemma", {"adversary lemmas 0 2 0 1": "5"}, "both sides"),
    ("lemma", {"adversary lemmas 0 2 0 0": 2}, "index below 2"),
    ("lemma", {"adversary lemmas 0 2 1 0": "maybe"}, "expected one of"),
]


@pytest.mark.parametrize("name", GENUINE)
def test_the_originals_are_accepted(name):
    assert str(check(GENUINE[name])).endswith(f"is exactly {GENUINE[name]['claim']['upper']}.")


@pytest.mark.parametrize(("name", "changes", "reason"), FORGERIES)
def test_a_forgery_is_rejected(name, changes, reason):
    with pytest.raises(carole.Rejected, match=re.escape(reason)):
        check(altered(GENUINE[name], changes))


def test_no_theorem_refutes_a_position_that_is_won():
    used = set()
    for position in SMALL:
        sums, fewest = sums_of(position), brute.liar_optimum(position)
        assert quick_loss(sums, fewest, True) is None
        for reason in ([t, rule] for t in range(len(sums)) for rule in ("volume", "congruence")):
            with pytest.raises(carole.Rejected):
                Referee(lambda: None).lost(sums, fewest, reason, [], "")
        used.add(quick_loss(sums, fewest - 1, True))
    assert {(0, "volume"), (1, "volume"), (2, "volume")} <= used


@pytest.mark.parametrize("exhaustive", [False, True])
def test_a_mutated_certificate_is_rejected_or_true(exhaustive):
    draw, accepted = random.Random(0), 0
    for position in [(5, 0), (3, 2), (4, 0, 0), (1, 2, 1), (3, 0, 0, 0)]:
        result = carole.liar(position=position, exhaustive=exhaustive)
        original = json.loads(bytes(result.certificate))
        for _ in range(400):
            mutate(forged := copy.deepcopy(original), draw)
            try:
                claim = check(forged)
            except carole.Rejected:
                continue
            accepted += 1
            stated = tuple(map(int, claim.problem["position"]))
            assert claim.lower <= brute.liar_optimum(stated) <= claim.upper
    assert accepted > 20
