"""Every rule of the checker, with a certificate that breaks just that rule."""

import gzip
import json
import re

import pytest

import carole
from tests.support.forging import GONE, altered
from tests.support.games import check, rows_of


def certificate(questions, lower, upper, strategy, adversary, names="abcdefgh", **problem):
    rows = rows_of(questions, names)
    table = {"game": "table", "objects": "names", "questions": questions.split(), "rows": rows}
    return {
        "format": 1,
        "problem": table | {"minimize": "worst", "stop": "know"} | problem,
        "claim": {"lower": lower, "upper": upper},
        "strategy": strategy,
        "adversary": adversary,
    }


ROOT = [None, None, None]
# Written by hand. In PEELING each question but the last takes out one object.
PEELING = "100000 010000 001000 000100 000010 110000"
COVER = {"secrets": [0, 1, 2, 3, 4, 5], "replies": [1, 0, 0, 0, 0, 1], "spare": 1, "steps": [None]}
PEEL = [5, 0, 2, 3, 4]
GENUINE = {
    "lemmas": certificate("1000 0100 0010 1100", "2", "2", [3, 0, 2], []),
    "deep": certificate(
        "10000 01000 00100 00010 11110", "4", "4", [0, 1, 2, 3], [["4", *ROOT], ["3", 0, 0, 1]]
    ),
    "cover": certificate(PEELING, "4", "4", PEEL, [["4", *ROOT, COVER]]),
    "branch": certificate(
        PEELING, "4", "4", PEEL, [["4", *ROOT, COVER | {"steps": [2, None, None]}]]
    ),
    # Counting is weak here, since question 0 has four replies. Only {d, e, f} has a lemma, and
    # question 1 is answered because it leaves all of that set.
    "subset": certificate(
        "012333 110000 000100 000010", "3", "3", [0, 2, 3], [["3", *ROOT], ["2", 0, 0, 3]]
    ),
    "total": certificate(
        "012333 001122 010101", "11/6", "11/6", [0, 1, 2],
        [["11", *ROOT], ["5", 0, 0, 3]], minimize="mean",
    ),
    "depth": certificate(
        "012333 001122 010101",
        "2",
        "2",
        [1, 0, 0, 2],
        [["12", *ROOT, "2"], ["5", 0, 0, 3, "1"], ["7", 0, 0, 3, "1"]],
        minimize="mean",
        depth="2",
    ),
    "fixed": certificate(
        "0011 0100 0001", "3", "3", [0, 1, 2],
        {"pairs": [[0, 1], [2, 3], [0, 2]], "steps": [None]}, minimize="fixed",
    ),
    "win": certificate("W0 0W", "2", "2", [0, 1], [], stop="name", win="W"),
    "twins": certificate("0012 0011", "1", "1", [0], [], names="abcc"),
    "number": {
        "format": 1,
        "problem": {"game": "number", "n": "3", "minimize": "worst", "stop": "name"},
        "claim": {"lower": "2", "upper": "2"},
        "strategy": [1, 0, 2],
        "adversary": [],
    },
}  # fmt: skip

# A strategy of depth 3 for a game that needs 2, so that only the lower bound is false.
INFLATED = {"strategy": [0, 1, 2], "claim": {"lower": "3", "upper": "3"}}
LONGER = {"strategy": [0, 1, 2, 3, 4], "claim": {"lower": "5", "upper": "5"}}
ANY_COVER = {"secrets": [0, 1, 2, 3], "replies": [1, 0, 0, 1], "spare": 1, "steps": [None]}
FORGERIES = [
    # The envelope
    ("lemmas", {"format": 2}, '"format": 1'),
    ("lemmas", {"format": True}, '"format": 1'),
    ("lemmas", {"note": ""}, "unknown key 'note'"),
    ("lemmas", {"adversary": GONE}, "'adversary' is missing"),
    ("lemmas", {"claim": []}, "claim: expected an object"),
    ("lemmas", {"claim lower": 2}, "exact number"),
    ("lemmas", {"claim lower": "2.0"}, "exact number"),
    ("lemmas", {"claim lower": "1/0"}, "exact number"),
    ("lemmas", {"claim lower": "٢"}, "exact number"),
    ("lemmas", {"claim lower": "1" * 4001}, "exact number"),
    ("lemmas", {"claim": {"lower": "1", "upper": "1"}}, "the strategy takes 2"),
    ("lemmas", {"claim": {"lower": "3", "upper": "3"}}, "the strategy takes 2"),
    ("lemmas", {"claim lower": "3"}, "shows only 2"),
    # The problem
    ("lemmas", {"problem game": "chess"}, "(if its secrets are listed): expected one of"),
    ("lemmas", {"problem minimize": "median"}, "minimize: expected one of"),
    ("lemmas", {"problem stop": "never"}, "stop: expected one of"),
    ("lemmas", {"problem objects": "some"}, "objects: expected one of"),
    ("lemmas", {"problem priors": ["1"] * 4}, "unknown key 'priors'"),
    ("lemmas", {"problem rows": []}, "no rows"),
    ("lemmas", {"problem rows 1": ["b", "0"]}, "row 1: expected 5 items"),
    ("lemmas", {"problem rows 1 1": 0}, "expected a list"),
    ("lemmas", {"problem depth": "2"}, "depth goes only with mean"),
    ("fixed", {"problem stop": "name"}, "fixed only with know"),
    ("number", {"problem n": "0"}, "expected 1 to"),
    ("number", {"problem n": "99999999"}, "expected 1 to"),
    ("number", {"problem n": "4"}, "ends before"),
    ("win", {"problem rows 1 1": "W"}, "must name one object"),
    ("win", {"problem stop": "know"}, "stop must be name"),
    ("win", {"problem rows 1 2": "1"}, "never gives the winning reply"),
    ("twins", {"problem objects": "rows", "strategy": [1]}, "ends before"),
    ("twins", {"problem rows 1 0": "c", "problem rows 0 0": "d", "strategy": []}, "ends before"),
    # The strategy
    ("lemmas", {"strategy": []}, "ends before"),
    ("lemmas", {"strategy": [3, 0]}, "ends before"),
    ("lemmas", {"strategy": [3, 2, 0]}, "ends before"),
    ("lemmas", {"strategy": [3, 0, 2, 2]}, "already over"),
    ("lemmas", {"strategy 1": 4}, "index below 4"),
    ("lemmas", {"strategy 1": False}, "index below 4"),
    ("lemmas", {"strategy 0": -1}, "-1 is not allowed"),
    ("lemmas", {"strategy 0": 3.0}, "3.0 is not allowed"),
    ("lemmas", {"strategy 0": float("nan")}, "NaN is not allowed"),
    ("lemmas", {"strategy 0": 2**63}, "is not allowed"),
    ("win", {"strategy": [0], "claim": {"lower": "1", "upper": "1"}}, "ends before"),
    ("depth", {"strategy": [0, 1, 2]}, "over the depth of 2"),
    # Counting
    ("lemmas", INFLATED, "shows only 2"),
    ("total", {"adversary": []}, "shows only"),
    ("number", {"strategy": [0, 1, 2], "claim": {"lower": "3", "upper": "3"}}, "shows only 2"),
    # Lemmas by every question
    ("lemmas", INFLATED | {"adversary": [["3", *ROOT]]}, "question 3 may do better"),
    ("lemmas", INFLATED | {"adversary": [["3", *ROOT], ["3", *ROOT]]}, "lemma 1: it claims 3"),
    ("lemmas", INFLATED | {"adversary": [["3", *ROOT], ["2", 0, 3, 0]]}, "lemma 1: it claims 2"),
    ("lemmas", INFLATED | {"adversary": [["3", *ROOT], ["9", 0, 0, 0]]}, "play is over"),
    ("subset", {"adversary 1": GONE}, "question 0 may do better"),
    ("subset", {"problem rows 3 2": "1", "problem rows 0 2": "0"}, "may do better"),
    ("deep", {"adversary 1 1": 1}, "parent: expected an index below 1"),
    ("deep", {"adversary 0": ["4", 1, 0, 1]}, "parent: expected an index below 0"),
    ("deep", {"adversary 1 2": 5}, "question: expected an index below 5"),
    ("deep", {"adversary 1 3": 2}, "reply: expected an index below 2"),
    ("deep", {"adversary 1": ["3", 0, 0]}, "expected 4 or 5 items"),
    ("deep", {"adversary 1": []}, "expected 4 or 5 items"),
    ("deep", {"adversary 1 0": "0"}, "must be positive"),
    ("deep", {"adversary 1 0": "5/2"}, "whole number"),
    ("deep", {"adversary": "[]"}, "expected a list"),
    ("total", {"adversary 1": GONE}, "question 0 shows 9"),
    ("total", {"adversary 0": GONE}, "parent: expected an index below 0"),
    ("total", {"adversary 0 0": "1"}, "shows only"),
    ("total", {"adversary": [["1", *ROOT], ["5", 0, 0, 3], ["11", *ROOT]]}, "lemma 2: it claims"),
    ("total", {"adversary 1 0": "6"}, "lemma 1: it claims 6"),
    *(
        ("total", {"adversary 1 0": str(2**e + 5)}, "lemma 1: it claims")
        for e in (31, 32, 53, 63, 64)
    ),
    # Lemmas within a depth
    ("depth", {"problem depth": GONE}, "shows only"),
    ("depth", {"problem depth": "3"}, "shows only"),
    ("depth", {"problem depth": "3", "adversary 0 4": "3"}, "lemma 0: it claims 12"),
    ("depth", {"adversary 0": ["12", *ROOT]}, "lemma 0: it claims 12"),
    ("depth", {"adversary 2 4": "2"}, "lemma 2: it claims 7"),
    ("depth", {"adversary 0 4": ANY_COVER}, "whole number"),
    ("deep", {"adversary 1": ["3", 0, 0, 1, "1"]}, "expected an object"),
    # Lemmas by a cover
    ("cover", LONGER | {"adversary 0 0": "5"}, "4 sets might cover"),
    ("cover", {"adversary 0 4 steps": []}, "1 cases open"),
    ("cover", {"adversary 0 4 steps": [None, None]}, "no case is left"),
    ("cover", {"adversary 0 4 steps": ["f"]}, "3 sets might cover"),
    ("cover", {"adversary 0 4 steps": ["0"]}, "3 sets might cover"),
    ("cover", {"adversary 0 4 steps": ["fc0"]}, "3 sets might cover"),
    ("cover", {"adversary 0 4 steps": ["-1"]}, "expected an element"),
    ("cover", {"adversary 0 4 steps": [True]}, "expected an element"),
    ("cover", {"adversary 0 4 steps": [6]}, "index below 6"),
    ("cover", {"adversary 0 4 secrets": []}, "spare: expected an index below 0"),
    ("cover", {"adversary 0 4 secrets": [0, 1, 2, 3, 4, 5, 5]}, "different objects"),
    ("cover", {"problem rows 1 0": "a", "strategy": [5, 2, 3, 4]}, "different objects"),
    ("cover", {"adversary": [["1", *ROOT], ["4", 0, 0, 1, COVER]]}, "must be candidates"),
    ("cover", {"adversary 0 4 replies": [1, 0, 0, 0, 0]}, "expected 6 items"),
    ("cover", {"adversary 0 4 replies 0": 2}, "index below 2"),
    ("cover", {"adversary 0 4 replies 0": 0}, "3 sets might cover"),
    ("cover", {"adversary 0 4 spare": 0}, "one must be spared"),
    ("cover", {"adversary 0 4 spare": 6}, "spare: expected an index below 6"),
    ("cover", LONGER | {"adversary 0 0": "5", "adversary 0 4 spare": 2}, "3 sets might cover"),
    ("branch", {"adversary 0 4 steps": [2, None]}, "1 cases open"),
    ("branch", {"adversary 0 4 steps": [2, 2, None]}, "covered already"),
    ("branch", {"adversary 0 4 steps": [2, 3, 4, 0]}, "no pick is left"),
    # Fixed sets
    ("fixed", {"strategy": [0, 1], "claim": {"lower": "2", "upper": "2"}}, "same replies"),
    ("fixed", {"strategy": []}, "same replies"),
    ("fixed", {"adversary": None}, "shows only 2"),
    ("fixed", {"claim lower": "0"}, "needs none"),
    ("fixed", {"adversary pairs": []}, "2 sets might cover"),
    ("fixed", {"adversary pairs 2": GONE}, "2 sets might cover"),
    ("fixed", {"adversary pairs 2": [1, 1]}, "two different objects"),
    ("fixed", {"adversary pairs 2": [0, 4]}, "index below 4"),
    ("fixed", {"adversary pairs 2": [0, 1, 2]}, "expected 2 items"),
    ("fixed", {"problem rows 1 0": "a"}, "two different objects"),
    ("fixed", {"adversary steps": []}, "1 cases open"),
]


@pytest.mark.parametrize("name", GENUINE)
def test_the_originals_are_accepted(name):
    claim = check(GENUINE[name])
    assert str(claim.lower) == str(claim.upper) == GENUINE[name]["claim"]["upper"]
    assert str(claim).endswith(f"is exactly {claim.upper}.")


@pytest.mark.parametrize(("name", "changes", "reason"), FORGERIES)
def test_a_forgery_is_rejected(name, changes, reason):
    with pytest.raises(carole.Rejected, match=re.escape(reason)):
        check(altered(GENUINE[name], changes))


def test_a_gap_is_never_called_exact():
    claim = check(altered(GENUINE["lemmas"], INFLATED | {"claim lower": "2"}))
    assert str(claim).endswith("is at least 2 and at most 3.")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_cut_at_any_byte_is_rejected(pack, write):
    data = pack(json.dumps(GENUINE["branch"]).encode())
    assert carole.verify(write(data)).lower == 4
    for length in range(len(data)):
        with pytest.raises(carole.Rejected):
            carole.verify(write(data[:length]))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b'{"format": 1, "format": 1}', "same key twice"),
        (b"[" * 100_000, "nested too deeply"),
        (b"\xff\xfe", "valid JSON"),
        (b"[]", '"format": 1'),
        (gzip.compress(b" " * 5000, mtime=0), "--max-size"),
    ],
)
def test_loose_files_are_rejected(data, reason, write):
    with pytest.raises(carole.Rejected, match=reason):
        carole.verify(write(data), max_size=4000 if b"\x1f" in data else 10**6)
