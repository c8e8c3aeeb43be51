"""Every rule that refutes a fixed set by orbits, with a certificate that breaks just that rule."""

import copy
import json
import random
from contextlib import suppress
from itertools import combinations

import pytest

import carole
from tests.support import brute
from tests.support.fixed_sets import by_orbits, symmetric_rows
from tests.support.forging import GONE, altered, mutate
from tests.support.games import check, rows_of


def one_by_one(count, lower, steps):
    """Written by hand. Question i asks "Is it object i?", so all but one of them are needed."""
    everyone = list(range(count))
    return {
        "format": 1,
        "problem": {
            "game": "table",
            "objects": "names",
            "minimize": "fixed",
            "stop": "know",
            "questions": [f"{i}?" for i in everyone],
            "rows": [[str(i), *("ny"[i == q] for q in everyone)] for i in everyone],
        },
        "claim": {"lower": str(lower), "upper": str(count - 1)},
        "strategy": everyone[1:],
        "adversary": {
            # A rotation of all the objects, one of all but the first, and a swap.
            "generators": [[*everyone[1:], 0], [0, *everyone[2:], 1], [1, 0, *everyone[2:]]],
            "pairs": [list(pair) for pair in combinations(everyone, 2)],
            "steps": steps,
        },
    }


# The first question may as well be 0, and the second 1. Two more cannot tell four objects apart.
BY_ORBITS = one_by_one(6, 5, [[0, [1]], 1, None, None, None])
# After question 0, any other leaves five objects together, which is too many for two questions.
BY_CLASSES = one_by_one(7, 5, [0, {"class": 1}, None, None])


def test_the_genuine_certificates():
    assert check(BY_ORBITS).lower == check(BY_CLASSES).lower == 5
    assert check(altered(BY_ORBITS, {"problem weights": ["3"] * 6})).lower == 5


def test_a_word_applies_its_first_letter_first():
    # The swap takes 1 to 0, and the rotation takes that back to 1.
    assert check(altered(BY_ORBITS, {"adversary steps": [[1, [2, 0]], 0, None, None, None]}))
    with pytest.raises(carole.Rejected, match="moves the question"):
        check(altered(BY_ORBITS, {"adversary steps": [[1, [0, 2]], 0, None, None, None]}))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"adversary generators": GONE}, "step 0: expected an element"),
        ({"adversary generators 0": [0] * 6}, "generator 0: it is not a permutation"),
        ({"problem rows 5 1": "y"}, "generator 0: it takes question 0 to no question"),
        ({"problem rows 5 0": "4", "adversary pairs 14": [0, 1]}, "separates the rows of an"),
        # Under these generators, question 0 is in an orbit of its own.
        ({"adversary generators": [[0, 1, 2, 3, 4, 5], [0, 2, 3, 4, 5, 1]]}, "step 4: 4 questions"),
        ({"adversary steps 0": 0}, "step 3: 3 questions might"),
        ({"adversary steps 0": [0, [0]]}, "step 0: one of its symmetries moves the question"),
        ({"adversary steps 0": [0, [3]]}, "step 0: expected an index below 3"),
        ({"adversary steps 0": [0, 1]}, "step 0: expected a list"),
        ({"adversary steps 0": []}, "step 0: expected an index below 6"),
        ({"adversary steps 1": [1, [1]]}, "step 1: expected an index below 1"),
        ({"adversary steps 1": 6}, "step 1: expected an index below 6"),
        ({"adversary steps 1": "1"}, "step 1: expected an index below 6"),
        ({"adversary steps": [[0, [1]], None, None]}, "step 1: 3 questions might"),
        ({"adversary steps": [[0, [1]], 1, 2, None, None, None, None]}, "step 2: with 2 picks"),
        ({"adversary steps": [[0, [1]], 1, None, None]}, "1 cases open"),
        ({"adversary steps": [[0, [1]], 1, None, None, None, None]}, "no case is left"),
        ({"adversary steps": []}, "1 cases open"),
        ({"adversary pairs 14": [0, 1]}, "step 2: 2 questions might"),
        ({"adversary pairs": [[0, 1]]}, "step 2: 2 questions might"),
        ({"adversary pairs": []}, "step 2: 2 questions might"),
        ({"adversary pairs 14": [5, 5]}, "two different objects"),
        ({"claim lower": "2", "adversary steps": [None]}, "a bound from 3"),
        ({"claim lower": "7"}, "a bound from 3 to the number of questions"),
        ({"problem costs": ["1"] * 6}, "no game with costs"),
        ({"problem rows 0 2": ["n", "m"], "adversary generators": []}, "no game with costs"),
    ],
    ids=str,
)
def test_forged_orbits(changes, reason):
    with pytest.raises(carole.Rejected, match=reason):
        check(altered(BY_ORBITS, changes))


def test_a_question_is_not_barred_in_its_own_case():
    """Else the other questions of its orbit would be, and one question would refute anything."""
    forged = altered(BY_ORBITS, {"adversary steps": [0, None, None], "strategy": [*range(6)]})
    with pytest.raises(carole.Rejected, match="step 1: 4 questions might"):
        check(altered(forged, {"claim": {"lower": "6", "upper": "6"}}))


ALONE = {"adversary generators": [], "adversary steps": [0, {"class": 1}, None]}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"adversary steps 1 class": 0}, "step 2: 3 questions might"),
        ({"adversary steps 1 class": 7}, "step 1: expected an index below 7"),
        ({"adversary steps 1": {"class": 1, "size": 6}}, "unknown key"),
        ({"adversary steps 1": {}}, "'class' is missing"),
        ({"claim lower": "6"}, "step 2: 4 questions might"),
        # As it stands, this forgery gets past step 2, and then ends too soon.
        (ALONE, "1 cases open"),
        # With three replies to one question, two questions might tell nine objects apart.
        (ALONE | {"problem rows 2 2": "maybe"}, "step 2: 3 questions might"),
        # Two rows of one object count once, which leaves a part of just four.
        (ALONE | {"problem rows 6 0": "5", "adversary pairs 20": [0, 1]}, "step 2: 3 questions"),
    ],
    ids=str,
)
def test_forged_classes(changes, reason):
    with pytest.raises(carole.Rejected, match=reason):
        check(altered(BY_CLASSES, changes))


def test_a_class_agrees_on_every_chosen_question():
    """After questions 0 and 1, five objects are left. Another leaves four, and two picks."""
    with pytest.raises(carole.Rejected, match="step 3: 3 questions might"):
        check(one_by_one(7, 6, [0, 1, {"class": 2}, None]))


def test_three_more_questions_have_room_for_eight():
    assert check(one_by_one(10, 5, [{"class": 0}, None])).lower == 5
    with pytest.raises(carole.Rejected, match="step 1: 4 questions might"):
        check(one_by_one(9, 5, [{"class": 0}, None]))


@pytest.mark.parametrize(
    "questions",
    [
        "0011 0101 1000 0100 0010 0001",  # Only the first two are enough together.
        "1000 0100 0010 0001 0101 0011",  # Only the last two are.
        "012 012 012",  # Replies 0 and 2 differ, though their last bits do not.
    ],
)
def test_every_way_to_use_the_last_two_picks_is_tried(questions):
    rows = [[*map(str, row)] for row in rows_of(questions)]
    changes = {
        "problem questions": questions.split(),
        "problem rows": rows,
        "claim upper": "3",
        "strategy": [0, 1, 2],
        "adversary generators": [],
    }
    with pytest.raises(carole.Rejected, match="step 0: 2 questions might"):
        check(altered(one_by_one(len(rows), 3, [None]), changes))


def test_a_later_twin_has_no_class():
    rows = BY_CLASSES["problem"]["rows"]
    changes = {"problem rows": [rows[0], *rows], "adversary pairs": [[2, 3]]}
    with pytest.raises(carole.Rejected, match="step 1: expected a secret, not a later twin"):
        check(altered(BY_CLASSES, ALONE | changes))


@pytest.mark.parametrize("seed", [1, 9, 15, 23])
def test_no_mutation_proves_too_much(seed):
    rows = symmetric_rows(seed)
    least = brute.fixed_optimum(rows)
    genuine = json.loads(bytes(by_orbits(rows).certificate))
    # One question is asked twice, so that a bound that is too high contradicts no other part.
    genuine["strategy"] += genuine["strategy"][:1]
    genuine["claim"]["upper"] = str(least + 1)
    assert check(genuine).lower == least
    assert genuine["adversary"]["generators"]
    draw = random.Random(seed)
    for _ in range(20):
        forged = copy.deepcopy(genuine)
        forged["claim"]["lower"] = str(least + 1)
        mutate(forged, draw)
        with suppress(carole.Rejected):
            claim = check(forged)
            assert claim.lower <= brute.fixed_optimum(claim.problem["rows"])
