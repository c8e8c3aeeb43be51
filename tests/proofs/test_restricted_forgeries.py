"""Restricted guesses: certificates made by brute force, and forgeries that break one rule each."""

import random

import pytest

import carole
from carole.proofs.checker import survey
from carole.proofs.checker.games import read_game
from tests.support.brute_restricted import Brute, random_lists
from tests.support.forging import GONE, altered, mutate
from tests.support.games import check

RHYMES = ["bill", "fill", "hill"]
ROOT = [None, None, None]
ALL_BUT_THE_FIRST = 26  # the reply -GGG


def wordle(answers, others, restrict, minimize="worst", **more):
    lists = {"answers": answers, "guesses": answers + others}
    goal = {"minimize": minimize, "stop": "name"}
    return {"game": "wordle", "restrict": restrict} | lists | goal | more


def claiming(problem, lower, upper, strategy, adversary):
    claim = {"lower": str(lower), "upper": str(upper)}
    evidence = {"strategy": strategy, "adversary": adversary}
    return {"format": 1, "problem": problem, "claim": claim} | evidence


def rejected(certificate, reason):
    with pytest.raises(carole.Rejected, match=reason):
        check(certificate)


def random_problem(seed):
    draw = random.Random(seed)
    problem = {"game": "wordle", "restrict": draw.choice(["hard", "hard", "candidates"])}
    problem |= random_lists(draw, draw.randint(4, 9), draw.randint(0, 8), "abcdef", 2)
    problem |= {"minimize": draw.choice(["worst", "mean"]), "stop": draw.choice(["know", "name"])}
    if problem["minimize"] == "mean" and draw.random() < 0.5:
        problem["depth"] = "4"
    if draw.random() < 0.3:
        problem["first"] = problem["answers"][-1]
    return problem


def word_game(minimize, stop, **keys):
    return {"restrict": "candidates", "minimize": minimize, "stop": stop} | keys


PROBLEMS = [
    *map(random_problem, range(24)),
    word_game("worst", "name", game="bits", n="4"),
    word_game("mean", "know", game="bits", n="4"),
    word_game("mean", "name", game="mastermind", pegs="2", colors="4"),
    word_game("worst", "know", game="mastermind", pegs="2", colors="4", replies="black"),
    word_game("mean", "name", game="mastermind", pegs="2", colors="4", codes="distinct"),
]


@pytest.mark.parametrize("in_lanes", [False, True])
@pytest.mark.parametrize("number", range(len(PROBLEMS)))
def test_true_bounds_are_accepted_and_one_more_is_not(number, in_lanes, monkeypatch):
    if in_lanes:
        for name in ("MANY_QUESTIONS", "MANY_LEMMAS", "REUSE"):
            monkeypatch.setattr(survey, name, 0)
    brute = Brute(PROBLEMS[number])
    genuine = brute.certificate()
    assert check(genuine).lower == brute.value()
    lemmas = genuine["adversary"]
    for i in {0, len(lemmas) // 3, len(lemmas) // 2}:
        if int(lemmas[i][0]) < 10**6:
            raised = {f"adversary {i} 0": str(int(lemmas[i][0]) + 1)}
            rejected(altered(genuine, raised), f"lemma {i}: it claims")


def test_the_claim_states_the_restriction():
    assert "in hard mode" in str(check(Brute(wordle(RHYMES, [], "hard")).certificate()))
    words = str(check(Brute(wordle(RHYMES, [], "candidates")).certificate()))
    assert "each guess must still be a candidate" in words


@pytest.mark.parametrize(
    ("guess", "answer", "word", "is_allowed"),
    [
        ("abc", "axy", "azz", True),
        ("abc", "axy", "zaz", False),  # A green must stay in place.
        ("abc", "xay", "azz", True),  # A yellow may stay where it was.
        ("abc", "xay", "zzz", False),
        ("abc", "xay", "bca", True),  # A gray may be used again.
        ("aab", "axa", "azz", False),  # A green is not also the yellow.
        ("aab", "axa", "aaz", True),
        ("aab", "axy", "azz", True),
    ],
)
def test_what_hard_mode_leaves_open(guess, answer, word, is_allowed):
    game = read_game(wordle([answer], [guess, word], "hard"), lambda: None)
    assert game.still_allowed(1, 1) >> 2 & 1 == is_allowed


@pytest.mark.parametrize("restrict", ["hard", "candidates"])
def test_a_strategy_must_obey(restrict):
    problem = wordle([*RHYMES, "mill"], ["fhxx"], restrict)
    forged = claiming(problem, 0, 3, [0, 4, 3, 2, 1], [])
    assert check(altered(forged, {"problem restrict": GONE})).upper == 3
    rejected(forged, "step 1: question 4 is not allowed")


def test_even_the_first_guess_must_be_a_candidate():
    forged = claiming(wordle(RHYMES, ["fhxx"], "candidates"), 0, 2, [3, 0, 2, 1], [])
    assert check(altered(forged, {"problem restrict": "hard"})).upper == 2
    rejected(forged, "step 0: question 3 is not allowed")
    rejected(altered(forged, {"problem first": "fhxx"}), "step 0: question 3 is not allowed")


def test_hints_from_earlier_guesses_still_bind():
    # The second guess keeps the green of the first and adds nothing, so the third must keep it too.
    problem = wordle(["ab", "ac"], ["ax", "ay", "bz"], "hard", stop="know")
    rejected(claiming(problem, 0, 3, [2, 3, 4], []), "step 2: question 4 is not allowed")


@pytest.mark.parametrize("restrict", ["hard", "candidates"])
def test_a_set_that_holds_a_hard_set_may_be_easy(restrict):
    """Every guess leaves a part that holds three rhymes, and those alone take 3 more guesses."""
    family = [*RHYMES, "mill", "fhbl"]
    cousins = [word.translate(str.maketrans("bfhmil", "pqrstu")) for word in family]
    problem = wordle(family + cousins, [], restrict)
    assert Brute(problem).value() == 3
    slow = Brute(problem | {"first": "mill"}).certificate()
    rhymes = [["3", 0, guess, ALL_BUT_THE_FIRST] for guess in (3, 8)]
    genuine = claiming(problem, 3, 4, slow["strategy"], [["3", *ROOT], *rhymes])
    assert check(genuine).lower == 3
    forged = altered(genuine, {"claim lower": "4", "adversary 0 0": "4"})
    rejected(forged, "lemma 0: it claims 4, but question")


def test_a_lemma_does_not_serve_where_more_guesses_are_allowed():
    problem = wordle(RHYMES, ["zill", "fhxx"], "hard")
    after_zill = ["3", 0, 3, ALL_BUT_THE_FIRST]
    pair = ["2", *ROOT]
    genuine = claiming(problem, 2, 3, [0, 1, 2], [pair, after_zill])
    assert check(genuine).lower == 2
    rejected(altered(genuine, {"claim lower": "3"}), "shows only 2")
    rejected(altered(genuine, {"adversary 0 0": "3"}), "lemma 0: it claims 3, but question 4")


def test_nor_does_it_serve_for_a_part_that_comes_with_more_guesses():
    problem = wordle([*RHYMES, "yyyy"], ["zill", "fhxx"], "hard", first="yyyy")
    lemmas = [["3", *ROOT], ["3", 0, 4, ALL_BUT_THE_FIRST]]
    genuine = claiming(problem, 3, 4, [3, 0, 1, 2], lemmas)
    assert check(genuine).lower == 3
    rejected(altered(genuine, {"adversary 0 0": "4"}), "lemma 0: it claims 4, but question 3")


def test_the_shape_counts_only_the_guesses_allowed():
    by_counting = claiming(wordle(RHYMES, ["fhxx"], "candidates"), 3, 3, [0, 1, 2], [])
    assert check(by_counting).lower == 3
    rejected(altered(by_counting, {"problem restrict": "hard"}), "shows only 2")


def test_there_are_no_covers():
    cover = {"secrets": [0, 1], "replies": [0, 0, 0], "spare": 0, "steps": [None]}
    forged = claiming(wordle(RHYMES, [], "hard"), 1, 3, [0, 1, 2], [["1", *ROOT, cover]])
    assert check(altered(forged, {"problem restrict": GONE})).lower == 1
    rejected(forged, "no covers")


def test_wordle_has_no_mappings():
    lemmas = [["1", *ROOT], [0, None, None, "0"]]
    rejected(claiming(wordle(RHYMES, [], "hard"), 1, 3, [0, 1, 2], lemmas), "no symmetries")


@pytest.mark.parametrize(
    ("problem", "reason"),
    [
        (wordle(RHYMES, [], "easy"), "restrict"),
        (wordle(RHYMES, [], True), "restrict"),
        (wordle(RHYMES, [], "hard", "fixed", stop="know"), "cannot depend on the replies"),
        (word_game("worst", "name", game="bits", n="2", restrict="hard"), "restrict"),
        (word_game("fixed", "know", game="bits", n="2"), "restrict"),
        (word_game("fixed", "know", game="mastermind", pegs="1", colors="2"), "restrict"),
        (word_game("worst", "name", game="number", n="2"), "restrict"),
    ],
)
def test_a_restriction_goes_only_where_it_has_a_meaning(problem, reason):
    rejected(claiming(problem, 0, 2, [0, 1], []), reason)


def test_no_mutation_proves_a_false_claim():
    draw = random.Random(0)
    for problem in PROBLEMS[:4]:
        genuine = Brute(problem).certificate()
        for _ in range(25):
            forged = altered(genuine, {})
            mutate(forged, draw)
            try:
                claim = check(forged)
            except carole.Rejected:
                continue
            if "restrict" in claim.problem:
                assert claim.lower <= Brute(claim.problem).value() <= claim.upper
