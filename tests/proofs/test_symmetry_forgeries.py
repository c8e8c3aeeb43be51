"""Every rule about symmetries, with a certificate that breaks just that rule."""

import copy
import json
import random
from fractions import Fraction

import pytest

import carole
from tests.support.forging import GONE, altered, mutate
from tests.support.games import check

# Written by hand. Three bits take three guesses: any guess leaves three secrets at distance one.
# Secrets 3, 5 and 6 are those that agree with guess 0 in one place.
SWAP_HIGH, SWAP_LOW = [0, 1, 4, 5, 2, 3, 6, 7], [0, 2, 1, 3, 4, 6, 5, 7]
FLIP_LOW = [1, 0, 3, 2, 5, 4, 7, 6]
GENUINE = {
    "format": 1,
    "problem": {"game": "bits", "n": "3", "minimize": "worst", "stop": "know"},
    "claim": {"lower": "3", "upper": "3"},
    "strategy": [0, 1, 2, 1, 2],
    "adversary": {
        "generators": [SWAP_HIGH, SWAP_LOW, FLIP_LOW],
        "levels": [[[], [0], [1], [2], [2, 1]]],
        "lemmas": [
            ["3", None, None, None],
            [0, None, None, "1"],
            [0, None, None, "2"],
            [0, None, None, "3"],
            [0, 0, 1, "3"],
            ["2", 4, None, None],
        ],
    },
}


def test_the_genuine_certificate():
    assert check(GENUINE).lower == 3


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"adversary generators 2": [1, 0, 2, 3, 4, 5, 6, 7]}, "generator 2: it changes a reply"),
        ({"adversary generators 2": [0] * 8}, "not a permutation"),
        ({"adversary generators 2": FLIP_LOW[:7]}, "expected 8 items"),
        ({"adversary generators 2 0": 8}, "index below 8"),
        ({"adversary generators": []}, "level 0: expected an index below 0"),
        ({"adversary levels 0 1": [3]}, "level 0: expected an index below 3"),
        ({"adversary levels 0": []}, "symmetry: expected an index below 0"),
        ({"adversary levels": GONE}, "'levels' is missing"),
        ({"adversary lemmas 1 3": "5"}, "symmetry: expected an index below 5"),
        ({"adversary lemmas 1 3": "9"}, "too large"),
        ({"adversary lemmas 1 3": "-1"}, "in hex"),
        ({"adversary lemmas 1 0": 1}, "parent: expected an index below 1"),
        # Without this swap, guess 2 is no image of one that is answered.
        ({"adversary lemmas 2 3": "0"}, "question 2 may do better"),
        # A symmetry that moves the set says nothing about its questions.
        ({"adversary lemmas 2": [0, 1, 2, "2"]}, "question 2 may do better"),
        # A mapping proves nothing by itself, and the lemma must be on its image.
        ({"adversary lemmas 5": GONE}, "question 0 may do better"),
        ({"adversary lemmas 5 0": "1"}, "question 0 may do better"),
        ({"adversary lemmas 5 0": "3"}, "lemma 5: it claims 3"),
        # A set and its image cannot vouch for each other.
        (
            {
                "adversary lemmas": [
                    ["3", None, None, None],
                    [0, None, None, "3"],
                    ["3", 1, None, None],
                ]
            },
            "lemma 2: it claims 3",
        ),
        ({"problem n": "16"}, "expected 1 to 15"),
        ({"problem game": "mastermind"}, "'colors' is missing"),
    ],
)
def test_forgery(changes, reason):
    with pytest.raises(carole.Rejected, match=reason):
        check(altered(GENUINE, changes))


def test_a_number_game_has_no_symmetries():
    forged = json.loads(bytes(carole.number(2).certificate))
    forged["adversary"] = {"generators": [[1, 0]], "levels": [], "lemmas": []}
    with pytest.raises(carole.Rejected, match="only bits, Mastermind and tables"):
        check(forged)


def test_a_symmetry_of_bits_is_none_of_mastermind():
    forged = json.loads(bytes(carole.mastermind(3, 2).certificate))
    forged["adversary"] = {"generators": [FLIP_LOW], "levels": [], "lemmas": []}
    with pytest.raises(carole.Rejected, match="it changes a reply"):
        check(forged)


@pytest.mark.parametrize("stop", ["know", "name"])
@pytest.mark.parametrize("minimize", ["worst", "mean"])
def test_no_mutation_proves_more(minimize, stop):

    draw, genuine = random.Random(0), carole.bits(5, minimize=minimize, stop=stop)
    original, rejected = json.loads(bytes(genuine.certificate)), 0
    for _ in range(150):
        forged = copy.deepcopy(original)
        mutate(forged, draw)
        try:
            claim = check(forged)
        except carole.Rejected:
            rejected += 1
        else:
            assert claim.problem != original["problem"] or claim.lower <= genuine.value
    assert rejected > 50
    lemmas = original["adversary"]["lemmas"]
    lemmas[0][0] = str(int(lemmas[0][0]) + 1)
    assert Fraction(lemmas[0][0]) > (genuine.worst if minimize == "worst" else genuine.total)
    with pytest.raises(carole.Rejected, match="lemma 0: it claims"):
        check(original)


def test_a_very_long_product_needs_no_deep_stack():
    assert check(altered(GENUINE, {"adversary levels 0 3": [2] * 100_001})).lower == 3
