"""Each rule for costs, priors and overlapping replies, with a certificate that breaks it."""

import json
import random
import re
from fractions import Fraction

import pytest

import carole
from tests.support import brute_messy as brute
from tests.support.forging import GONE, altered, mutate
from tests.support.games import check, rows_of
from tests.support.messy import Messy, scattered


def certificate(questions, claim, strategy, adversary, minimize="worst", **more):
    """The questions are as for `rows_of`, where * allows 0 and 1."""
    rows = [[["0", "1"] if cell == "*" else cell for cell in row] for row in rows_of(questions)]
    problem = {"game": "table", "objects": "names", "minimize": minimize, "stop": "know"}
    problem |= {"questions": questions.split(), "rows": rows, **more}
    parts = {"problem": problem, "strategy": strategy, "adversary": adversary}
    return {"format": 1, "claim": {"lower": claim, "upper": claim}, **parts}


PAIRS = [["1", [0, 1], []], ["1", [1, 2], []], ["1", [0, 2], []]]
GENUINE = {
    "loose": certificate("01*", "1", [0], []),
    "cores": certificate(
        "100 010 001", "2", [0, 1], [*PAIRS, ["2", [], [0, 1, 2]]], costs=[*"111"]
    ),
    "priced": certificate("012 011 001 000", "1", [1, 2], [], costs=["5/2", "1/2", "1/2", "0"])
    | {"adversary": [*PAIRS[:2], ["2", [], [0, 1]]]},
    "total": certificate(
        "100 010 001 011",
        "5/2",
        [2, 0],
        [["10", None, None, None]],
        "mean",
        weights=[*"112"],
        costs=[*"1229"],
    ),
    "capped": certificate(
        "100 010 001",
        "5/3",
        [0, 1],
        [["5", None, None, None, "2"]],
        "mean",
        costs=[*"111"],
        depth="2",
    ),
    "fixed": certificate(
        "011 001 012",
        "3",
        [0, 1],
        {"pairs": [[0, 1], [1, 2]], "steps": [0, None]},
        "fixed",
        costs=[*"124"],
    ),
    "fixed loose": certificate(
        "01* 0*1", "2", [0, 1], {"pairs": [[0, 1], [0, 2]], "steps": [None]}, "fixed"
    ),
}
FORGERIES = [
    ("loose", {"problem rows 2 1": []}, "two or more, all different"),
    ("loose", {"problem rows 2 1": ["0", "0"]}, "two or more, all different"),
    ("loose", {"problem rows 2 1": ["0", 1]}, "list of strings"),
    ("loose", {"problem minimize": "mean"}, "there is no mean"),
    ("loose", {"problem stop": "name", "problem win": "2"}, "each cell must hold one reply"),
    ("loose", {"strategy": []}, "it ends before every secret is found"),
    ("loose", {"claim lower": "2"}, "the adversary shows only 1"),
    ("loose", {"adversary": [["2", [0, 1, 2], []]]}, "counting shows 1"),
    ("loose", {"adversary": [["1", [0, 2], []]]}, "on which play is not over"),
    ("loose", {"adversary": [["1", [], []]]}, "on which play is not over"),
    ("loose", {"problem rows 1 1": "0", "problem rows 0 1": "0"}, "play is already over"),
    ("cores", {"adversary 3 2": [0, 1]}, "question 1 may do better"),
    ("cores", {"adversary 3 0": "3"}, "question 0 may do better"),
    ("cores", {"adversary 3 2": [0, 1, 3]}, "citation: expected an index below 3"),
    ("cores", {"adversary 0 2": [3]}, "citation: expected an index below 0"),
    ("cores", {"adversary 0 1": [0, 3]}, "expected an index below 3"),
    ("cores", {"adversary 0": ["1", None, None, None]}, "expected 3 items"),
    ("cores", {"problem costs 2": "0"}, "counting shows 0"),
    ("priced", {"adversary": []}, "the adversary shows only 1/2"),
    ("priced", {"problem costs 0": "1/2"}, "question 0 may do better"),
    ("priced", {"problem costs 1": "1"}, "the strategy takes 3/2"),
    ("priced", {"problem costs 0": "-1"}, "problem, costs: expected an exact number"),
    ("priced", {"problem costs 3": GONE}, "problem, costs: expected 4 items"),
    ("priced", {"problem costs": [f"1/{10**1500 + n}" for n in range(4)]}, "over 4000 digits"),
    ("total", {"problem weights": [*"000"]}, "all are 0"),
    ("total", {"problem weights 0": 1}, "problem, weights: expected an exact number"),
    ("total", {"problem weights": GONE}, "the strategy takes 8/3"),
    ("total", {"adversary 0 0": "11"}, "it claims 11, but question 0 shows 10"),
    ("total", {"adversary": []}, "the adversary shows only 2"),
    ("capped", {"problem depth": "3/2"}, "over the depth of 3/2"),
    ("capped", {"adversary 0 0": "6"}, "it claims 6, but question 0 shows 5"),
    ("capped", {"adversary 0": ["9", None, None, None, "1"], "claim lower": "3"}, "shows only 5/3"),
    ("fixed", {"strategy": [0]}, "some objects give the same replies"),
    ("fixed", {"strategy": [2]}, "the strategy takes 4"),
    ("fixed", {"problem costs 2": "2", "adversary steps": [None]}, "might cover these elements"),
    ("fixed", {"adversary steps": [0]}, "the steps end with 1 cases open"),
    ("fixed", {"adversary steps": [0, 0]}, "covered already"),
    ("fixed", {"adversary steps": [None, None]}, "no case is left"),
    ("fixed", {"adversary steps": ["3"]}, "expected an index"),
    ("fixed loose", {"strategy": [0], "claim upper": "1"}, "some objects give the same replies"),
    ("fixed loose", {"adversary": None}, "the adversary shows only 0"),
    ("fixed loose", {"adversary pairs": [[1, 2]]}, "expected secrets of two different objects"),
]


@pytest.mark.parametrize("name", GENUINE)
def test_the_genuine_ones_are_accepted(name):
    assert str(check(GENUINE[name]).upper) == GENUINE[name]["claim"]["upper"]


@pytest.mark.parametrize(("name", "changes", "reason"), FORGERIES, ids=range(len(FORGERIES)))
def test_a_forgery_is_rejected(name, changes, reason):
    with pytest.raises(carole.Rejected, match=re.escape(reason)):
        check(altered(GENUINE[name], changes))


def truth(problem):
    by_name, rows = problem["objects"] == "names", problem["rows"]
    rows = [
        [row[0] if by_name else i, *([c] if isinstance(c, str) else c for c in row[1:])]
        for i, row in enumerate(rows)
    ]
    amounts = ([*map(Fraction, problem.get(key, ()))] for key in ("weights", "costs"))
    table, minimize = Messy(rows, *amounts), problem["minimize"]
    if minimize == "fixed":
        return brute.fixed_optimum(rows, table.costs)
    depth = Fraction(problem["depth"]) if "depth" in problem else None
    value = brute.optimum(*table, minimize, problem["stop"], depth)
    return value if minimize == "worst" else Fraction(value) / (sum(table.weights) or len(rows))


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_accepted_is_true(seed):
    """Change a genuine certificate at random, and claim more than it shows."""
    goal, draw = ["worst", "mean", "fixed"][seed % 3], random.Random(seed)
    unknown, costs = 0.2 * (goal != "mean"), [0, 1, 2, 3, 5] if seed > 2 else None
    table = scattered(7, 5, seed, unknown, [0, 1, 4], costs, names=6 if seed % 2 else None)
    options = {"fixed": True} if goal == "fixed" else {"minimize": goal}
    options |= {"stop": "name"} if seed in (6, 7) else {}
    options |= {"depth": brute.optimum(*table)} if seed == 10 else {}
    genuine, accepted = bytes(carole.solve(table.game(), **options).certificate), 0
    for _ in range(150):
        mutate(forged := json.loads(genuine), draw)
        try:
            claim = check(forged)
        except carole.Rejected:
            continue
        accepted += 1
        assert claim.lower <= truth(claim.problem) <= claim.upper
    assert accepted


def test_numbers_too_long_to_print():
    extremes = [str(10**2200), f"1/{10**2200}"]
    assert check(certificate("01", "1", [0], [], "mean", weights=extremes)).upper == 1
    for more in ({}, {"minimize": "mean", "depth": "1"}):
        with pytest.raises(carole.Rejected, match="a number of over 4,000 digits"):
            check(certificate("011 001", "1", [0, 1], [], costs=extremes, **more))
