"""Every test of a table's generator, with a certificate that fails just that test."""

from itertools import permutations

import pytest

import carole
from carole.proofs.checker.symmetry import read_generator
from carole.proofs.checker.table import table
from tests.proofs.test_messy_forgeries import certificate
from tests.proofs.test_symmetry_forgeries import FLIP_LOW, SWAP_HIGH, SWAP_LOW
from tests.support.forging import GONE, altered
from tests.support.games import certificate_of, check

# Written by hand: guessing three bits, as a table. Each question has its own words for its replies,
# and is alike to its complement. Lemmas answer only questions 0 and 7.
ROWS = [[str(s), *(f"{q}: {(q ^ s).bit_count()} wrong" for q in range(8))] for s in range(8)]
KEEPERS = [[0, None, None, "1"], [0, None, None, "2"], [0, None, None, "3"]]
WORST = {
    "format": 1,
    "problem": {
        "game": "table",
        "objects": "names",
        "questions": list("abcdefgh"),
        "rows": ROWS,
        "minimize": "worst",
        "stop": "know",
    },
    "claim": {"lower": "3", "upper": "3"},
    "strategy": [0, 1, 2, 1, 2],
    "adversary": {
        "generators": [SWAP_HIGH, SWAP_LOW, FLIP_LOW],
        "levels": [[[], [0], [1], [2]]],
        "lemmas": [["3", None, None, None], *KEEPERS, ["2", 0, 0, 2]],
    },
}
MEAN = altered(
    WORST,
    {
        "problem minimize": "mean",
        "claim": {"lower": "9/4", "upper": "9/4"},
        "adversary lemmas": [["18", None, None, None], *KEEPERS, ["5", 0, 0, 1], ["5", 0, 0, 2]],
    },
)
PRICED = altered(MEAN, {"problem costs": ["1"] * 8, "problem weights": ["1"] * 8})
GENUINE = {"worst": WORST, "mean": MEAN, "priced": PRICED}


def identical_rows():
    """A search's own certificate, with twins and with questions "Is it X?"."""
    rows = [[f"o{s}", s // 7] for s in range(21)] * 2
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("carole.search.trees.symmetric.PATIENCE", 0)
        patch.setattr("carole.search.trees.symmetric.PATIENCE_PER_CELL", 0)
        return certificate_of(rows, minimize="mean", stop="name")


FORGERIES = [
    (
        {"adversary generators 2": [1, 0, 2, 3, 4, 5, 6, 7]},
        "generator 2: it takes question 0 to no",
    ),
    ({"adversary generators 2": [0] * 8}, "not a permutation"),
    ({"adversary generators 2": FLIP_LOW[:7]}, "expected 8 items"),
    ({"adversary generators 2 0": 8}, "index below 8"),
    # One cell is changed, in a column that the strategy does not use.
    ({"problem rows 3 8": "7: 2 wrong"}, "generator 0: it takes question . to no"),
    # Question 7 is now a third of those alike to question 1, whose images are only two.
    ({f"problem rows {s} 8": ROWS[s][2] for s in range(8)}, "it takes question . to no"),
    ({"problem rows 7 0": "0"}, "generator 2: it separates the rows of an object"),
    ({"adversary lemmas 2 3": "0"}, "question 2"),
    # Two of the symmetries are shown to keep one part, but not to keep all the secrets.
    ({f"adversary lemmas {i}": [0, 0, 2, str(i)] for i in (1, 2)}, "lemma 0: .* question 2"),
    ({"adversary lemmas 4": GONE}, "question 0"),
]


@pytest.mark.parametrize("kind", GENUINE)
def test_the_genuine_certificates(kind):
    claim = check(GENUINE[kind])
    assert claim.lower == claim.upper


@pytest.mark.parametrize("kind", GENUINE)
@pytest.mark.parametrize(("changes", "reason"), FORGERIES)
def test_forgery(kind, changes, reason):
    with pytest.raises(carole.Rejected, match=reason):
        check(altered(GENUINE[kind], changes))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"problem weights 0": "2", "claim upper": "19/9", "claim lower": "2"}, "weight of a row"),
        ({"problem costs 7": "2"}, "generator 2: it takes question . to no"),
    ],
)
def test_weights_and_costs_must_be_kept(changes, reason):
    with pytest.raises(carole.Rejected, match=reason):
        check(altered(PRICED, changes))


def test_a_symmetry_that_moves_a_set_answers_none_of_its_questions():
    """Six rows in a ring. Question 1 splits off one of rows 2 to 5, and its image two."""
    lemmas = [["1", None, None, None], ["8", 0, 0, 1], [1, None, None, "1"]]
    turning = {"generators": [[1, 2, 3, 4, 5, 0]], "levels": [[[], [0]]], "lemmas": lemmas}
    pairs = "110000 011000 001100 000110 000011 100001"
    ring = certificate(pairs, "8/3", [0, 1, 2, 3, 1], turning, "mean", costs=[*"111111"])
    assert check(altered(ring, {"claim lower": "1"})).upper * 6 == 16
    with pytest.raises(carole.Rejected, match="lemma 1: it claims 9, but question 2 shows 8"):
        check(altered(ring, {"claim lower": "1", "adversary lemmas 1 0": "9"}))


@pytest.mark.parametrize("genuine", [MEAN, PRICED], ids=["mean", "priced"])
def test_a_lemma_on_an_image_serves_only_within_its_depth(genuine):
    lemmas = [*genuine["adversary"]["lemmas"][:5], [0, 0, 2, "3"], ["5", 5, None, None]]
    mapped = altered(genuine, {"adversary lemmas": lemmas})
    assert check(mapped).lower * 8 == 18
    with pytest.raises(carole.Rejected, match="lemma 0: it claims 18"):
        check(altered(mapped, {"adversary lemmas 6": ["5", 5, None, None, "1"]}))


def test_a_table_with_no_questions_may_have_symmetries():
    changes = {
        "problem questions": [],
        "problem rows": [["a"], ["b"]],
        "claim": {"lower": "0", "upper": "0"},
        "strategy": [],
        "adversary": {"generators": [[1, 0]], "levels": [[[0, 0]]], "lemmas": []},
    }
    assert check(altered(WORST, changes)).upper == 0


def test_a_proof_from_the_search_needs_its_symmetries():
    genuine = identical_rows()
    assert check(genuine).lower == 5
    for entry in genuine["adversary"]["lemmas"]:
        if type(entry[0]) is int:
            entry[3] = "0"
    with pytest.raises(carole.Rejected, match="it claims"):
        check(genuine)


def action(rows, generator, naming=False, **more):
    questions = [""] * (len(rows[0]) - 1)
    problem = {"questions": questions, "rows": [[*row] for row in rows], "objects": "names"}
    game = table(problem | more, naming, lambda: None)
    return read_generator(game, list(generator), "generator", lambda: None)


def test_a_winning_reply_must_be_kept():
    """The parts of each question are swapped, but only one of the two wins."""
    rows = ["awwn", "bnnw"]
    assert action(rows, [1, 0]).questions == [[0, 1, 2]]
    with pytest.raises(carole.Rejected, match="takes question 0 to no"):
        action(rows, [1, 0], naming=True, win="w")


def test_a_question_goes_the_same_way_as_its_rows():
    assert action(["aynn", "bnyn", "cnny"], [1, 2, 0]).questions == [[1, 2, 0]]


def test_a_guess_goes_with_its_object():
    for generator in permutations(range(3)):
        assert action(["ax", "bx", "cx"], generator, naming=True).questions == [
            [0, *(1 + image for image in generator)]
        ]


def test_twins_go_together():
    rows = ["ax", "by", "ax", "by"]
    assert action(rows, [3, 2, 1, 0]).secrets[0][:2] == [1, 0]
    with pytest.raises(carole.Rejected, match="separates the rows of an object"):
        action(rows, [1, 0, 2, 3])


def test_a_table_that_overlaps_has_no_generators():
    with pytest.raises(carole.Rejected, match="tables that do not overlap"):
        action([["a", "x"], ["b", ["x", "y"]]], [0, 1])


def test_over_128_replies():
    rows = [[str(s), str(s), str(s % 2)] for s in range(300)]
    assert action(rows, reversed(range(300))).questions == [[0, 1]]
    with pytest.raises(carole.Rejected, match="takes question 1 to no"):
        action(rows, [1, 0, *range(2, 300)])
