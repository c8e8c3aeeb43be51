"""Both checkers give one verdict where the guesses allowed depend on the play so far."""

import json
import random
from itertools import product

import pytest

import carole
from tests.proofs.test_lean import accepts, lean, mutations  # noqa: F401
from tests.proofs.test_lean_general import agree, by_counting  # noqa: F401
from tests.proofs.test_restricted_forgeries import (
    ALL_BUT_THE_FIRST,
    PROBLEMS,
    RHYMES,
    ROOT,
    claiming,
    wordle,
)
from tests.support.brute_restricted import Brute, uses_the_hints, wordle_marks
from tests.support.forging import altered

pytestmark = pytest.mark.slow


def weakened(original, count, draw):
    """Copies in which a lemma claims one more or one less, or is about another state."""
    lemmas = original["adversary"]
    path = "adversary lemmas" if type(lemmas) is dict else "adversary"
    lemmas = lemmas["lemmas"] if type(lemmas) is dict else lemmas
    places = [place for place, lemma in enumerate(lemmas) if type(lemma[0]) is str]
    for place in draw.sample(places, min(count, len(places))):
        bound = int(lemmas[place][0])
        yield altered(original, {f"{path} {place} 0": str(bound + 1)})
        yield altered(original, {f"{path} {place} 0": str(bound - 1)})
        yield altered(original, {f"{path} {place} 1": draw.randrange(place + 1)})


@pytest.mark.parametrize("number", range(len(PROBLEMS)))
def test_lemmas_on_every_state(number, agree):  # noqa: F811
    original = Brute(PROBLEMS[number]).certificate()
    draw = random.Random(number)
    forged = [*weakened(original, 10, draw), *mutations(original, 30, draw)]
    found = agree([original, *by_counting(original), *forged])
    assert found[:3] == [True, True, False]


@pytest.mark.parametrize("restrict", ["hard", "candidates"])
def test_a_subset_is_not_easier(restrict, agree):  # noqa: F811
    """Every guess leaves a part that holds three rhymes, and those alone take 3 more guesses."""
    family = [*RHYMES, "mill", "fhbl"]
    cousins = [word.translate(str.maketrans("bfhmil", "pqrstu")) for word in family]
    problem = wordle(family + cousins, [], restrict)
    strategy = Brute(problem | {"first": "mill"}).certificate()["strategy"]
    rhymes = [["3", 0, guess, ALL_BUT_THE_FIRST] for guess in (3, 8)]
    claims = [claiming(problem, n, 4, strategy, [[str(n), *ROOT], *rhymes]) for n in (3, 4)]
    assert agree(claims) == [True, False]


def test_a_strategy_may_make_just_the_guesses_that_use_the_hints(agree):  # noqa: F811
    draw = random.Random(0)
    words = ["".join(letters) for letters in product("abc", repeat=3)]
    played, allowed = [], []
    for _ in range(200):
        answer, first, second = draw.sample(words, 3)
        played.append(claiming(wordle([answer], [first, second], "hard"), 1, 3, [1, 2, 0], []))
        allowed.append(uses_the_hints(second, first, wordle_marks(first, answer)))
    assert agree(played) == allowed
    assert set(allowed) == {True, False}


def test_an_adversary_must_answer_just_the_guesses_that_use_the_hints(agree):  # noqa: F811
    """The first guess tells the rhymes nothing. They then take 3, unless the second is allowed."""
    draw = random.Random(0)
    claimed, barred = [], []
    for _ in range(200):
        first = "".join(draw.choices("ilx", [1, 1, 2], k=4))
        second = "".join(draw.sample(["f", "h", *draw.choices("ilx", k=2)], 4))
        problem = wordle(RHYMES, [first, second], "hard")
        lemmas = [["1", *ROOT], ["3", 0, 3, Brute(problem).reply(first, "bill")]]
        claimed.append(claiming(problem, 1, 3, [0, 1, 2], lemmas))
        barred.append(not uses_the_hints(second, first, wordle_marks(first, "bill")))
    assert agree(claimed) == barred
    assert set(barred) == {True, False}


def test_a_state_is_the_same_however_it_is_named(agree):  # noqa: F811
    """All the words end alike, so `yyz` rules out no candidate and no guess."""
    brute = Brute(wordle(["baz", "caz", "daz", "eaz", "fgz"], ["yyz"], "hard"))
    original = brute.certificate()
    (bound, *_), *rest = original["adversary"]
    start = [bound, 0, 5, brute.reply("yyz", "baz")]
    moved = [[least, parent + 1, *step] for least, parent, *step in rest]
    renamed = original | {"adversary": [["1", *ROOT], start, *moved]}
    assert agree([renamed, original | {"adversary": []}]) == [True, False]


@pytest.mark.parametrize("number", range(0, len(PROBLEMS), 3))
def test_what_one_strategy_costs(number, agree):  # noqa: F811
    problem = {k: v for k, v in PROBLEMS[number].items() if k not in ("depth", "first")}
    graded = {"problem strategy": "given", "adversary": None}
    original = altered(Brute(problem).certificate(), graded)
    others = [altered(original, {"problem restrict": kind}) for kind in ("hard", "candidates")]
    found = agree([original, *others, *mutations(original, 40, random.Random(number))])
    assert found[0] and not all(found)


@pytest.mark.parametrize("restrict", ["hard", "candidates"])
def test_a_graded_strategy_must_obey(restrict, agree):  # noqa: F811
    problem = wordle([*RHYMES, "mill"], ["fhxx"], restrict, strategy="given")
    obedient = claiming(problem, 4, 4, [0, 1, 2, 3], None)
    assert agree([obedient, claiming(problem, 3, 3, [0, 4, 3, 2, 1], None)]) == [True, False]


@pytest.mark.parametrize("stop", ["know", "name"])
@pytest.mark.parametrize("minimize", ["worst", "mean"])
def test_proofs_by_symmetry(minimize, stop, agree):  # noqa: F811
    options = {"candidates": True, "minimize": minimize, "stop": stop}
    draw = random.Random(0)
    for result in (carole.bits(6, **options), carole.mastermind(3, 4, **options)):
        original = json.loads(bytes(result.certificate))
        assert original["adversary"]["generators"]
        found = agree([original, *weakened(original, 8, draw), *mutations(original, 40, draw)])
        assert found[0] and not all(found)


def test_mastermind_with_candidates_only(lean):  # noqa: F811
    result = carole.mastermind(4, 6, candidates=True, minimize="mean")
    assert result.total == 5660
    accepts(result)
