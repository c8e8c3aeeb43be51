"""Fixed guesses at n bits: Davis's sets, the least sets, and the checker's rule for them."""

import json
import random
from functools import cache
from itertools import combinations_with_replacement as multisets

import pytest

import carole
from carole.proofs.checker import columns
from carole.search.covers import orderly
from carole.search.covers.orderly_kernels import new_orderly, search_columns
from carole.search.games.bits import bit_game
from carole.search.kernels import DONE
from tests.support.forging import GONE, altered, mutate
from tests.support.games import EXAMPLES, check, slow

LEAST = [1, 2, 3, 4, 4, 5, 6, 6, 7, 7, 8, 8, 8]  # OEIS A303735
HIS_SETS = {
    5: "00000 00011 00101 01001",
    8: "00000000 00000011 00000101 00011000 00101001 01001110",
    10: "0000000000 0000000111 0000011100 0000100101 0010101011 0101101110 0001110000",
}
# His table for 5 bits, each row as far as its star.
HIS_TABLE = """5 444 442 35 424 335 3331 244 4224 3335 3313 2424 3133 2244 2222 1333 4222 3333 3311
2422 3131 2242 2220 1331 311 2224 220 131 20 113 111 0"""


def replies(guesses, secret, n):
    return tuple(n - (guess ^ secret).bit_count() for guess in guesses)


def works(guesses, n):
    guesses = [int(guess, 2) if isinstance(guess, str) else guess for guess in guesses]
    return len({replies(guesses, secret, n) for secret in range(2**n)}) == 2**n


@cache
def genuine(n):
    return json.loads(bytes(carole.bits(n, fixed=True).certificate))


def searched(n, q, fuel=2**23):
    search = new_orderly(n, q, 1000)
    while search_columns(search, fuel) != DONE:
        pass
    return search


@pytest.mark.parametrize(("n", "total"), [(5, 108), (8, 1384), (10, 6456)])
def test_his_sets_work_and_are_least(n, total):
    result = carole.bits(n, fixed=True, strategy=HIS_SETS[n].split())
    assert (result.value, result.total, result.status) == (LEAST[n - 1], total, "proved")
    assert (result.optimum.value, result.optimum.status) == (result.value, "proved")


def test_his_table_of_replies(run):
    command = "bits", 5, "--fixed", "--strategy", EXAMPLES / "five-bits.txt"
    rows = run(*command, "--json").json["replies"]
    assert ["".join(row) for _, row in rows] == HIS_TABLE.split()
    assert "\n  00110  3      3      3      1*\n" in run(*command).out


def test_decoding(run):
    result = carole.bits(8, fixed=True, mask="10010111", permute=[8, 1, 7, 2, 6, 3, 5, 4])
    guesses = [int(guess, 2) for guess in result.questions]
    for secret in range(256):
        assert result.decode(replies(guesses, secret, 8)) == [f"{secret:08b}"]
    command = "bits", 5, "--fixed", "--strategy", EXAMPLES / "five-bits.txt", "--decode"
    assert run(*command, "3,3,1,3", "--json").json["decoded"] == ["01010"]
    assert "2 secrets give these replies: 01010, 10010" in run(*command, "3 3 1").out
    assert "No secret replies 2 to '00011' (question 2)" in run(*command, "3,2").err
    assert "5 replies to decode, but only 4 questions" in run(*command, "3,3,1,3,3").err


@pytest.mark.parametrize("mask", ["00000", "10110"])
@pytest.mark.parametrize("more", [0, 1, 3])
def test_the_extension(more, mask):
    shorter = carole.bits(5, fixed=True, strategy=HIS_SETS[5].split(), mask=mask).questions
    result = carole.bits(5 + more, fixed=True, strategy=shorter, extend=True)
    assert (result.value, works(result.questions, 5 + more)) == (4 + more, True)
    assert result.questions[:4] == ["0" * more + guess for guess in shorter]


@pytest.mark.parametrize("guesses", [[], ["0000"], ["00", "1"], ["00", "11"]])
def test_what_cannot_be_extended(guesses):
    with pytest.raises(carole.InputError):
        carole.bits(3, fixed=True, strategy=guesses, extend=True)


@pytest.mark.parametrize("n", [*range(1, 11), *slow(11, 12, 13)])
def test_the_least_sets_are_proved(n):
    result = carole.bits(n, fixed=True)
    assert (result.value, result.status) == (LEAST[n - 1], "proved")
    assert (len(result.questions), works(result.questions, n)) == (LEAST[n - 1], True)


@pytest.mark.slow
@pytest.mark.parametrize("n", [14, 15])
def test_nine_guesses(n):
    result = carole.bits(n, fixed=True)
    assert (result.value, result.status, works(result.questions, n)) == (9, "computed", True)
    assert result.checked == {"lower": 8, "upper": 9}


@pytest.mark.parametrize("n", range(1, 6))
def test_the_general_solver_agrees(n):
    solved = carole.solve(bit_game(n, 2**30), fixed=True, proof=False)
    assert solved.value == carole.bits(n, fixed=True).value


def test_the_search_against_brute_force():
    for n in range(1, 6):
        for q in range(1, 5):
            exists = any(works((0, *rest), n) for rest in multisets(range(2**n), q - 1))
            assert searched(n, q, fuel=1).run["found"][0] == exists


@pytest.mark.parametrize("n", range(2, 14))
def test_the_search_finds_sets_by_itself(n):
    """No pruning may lose the few sets at the very limit."""
    search = searched(n, LEAST[n - 1])
    assert search.run["found"][0]
    assert works(orderly.guesses_of(search.chosen[:n].tolist(), LEAST[n - 1]), n)


def test_a_poor_first_set_is_improved(monkeypatch):
    monkeypatch.setattr(orderly, "constructed", lambda n: [0, *(1 << i for i in range(n - 1))])
    result = carole.bits(8, fixed=True)
    assert (result.value, result.status) == (6, "proved")


def test_the_construction_works():
    for n in range(1, 19):
        guesses = orderly.constructed(n)
        assert columns.replay(n, guesses, lambda: None) == len(guesses)
        assert n > 10 or works(guesses, n)


def test_a_time_limit_leaves_checked_bounds():
    result = carole.bits(16, fixed=True, time_limit=0.3)
    assert (result.status, result.upper, works(result.questions, 16)) == ("bounds", 10, True)
    assert result.checked is None or result.checked["lower"] <= result.lower <= 9


def test_the_most_bits():
    result = carole.bits(orderly.MOST_BITS, fixed=True, time_limit=0.3, proof=False)
    assert (result.status, result.upper, result.tree) == ("bounds", 12, None)


def test_a_refutation_too_long_to_keep(monkeypatch):
    monkeypatch.setattr(orderly, "MOST_STEPS", 100)
    result = carole.bits(9, fixed=True)
    assert (result.value, result.status, result.checked["lower"]) == (7, "computed", 6)
    assert "The proof that 6 do not suffice is too long" in str(result)


def first_symmetry():
    return next(i for i, step in enumerate(genuine(6)["adversary"]) if type(step) is list)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"strategy 4": 0}, "same replies"),
        ({"strategy 4": 64}, "index below 64"),
        ({"strategy 4": GONE, "claim upper": "4"}, "same replies"),
        ({"strategy": list(range(7))}, "more guesses than"),
        ({"claim upper": "6"}, "the strategy takes 5"),
        ({"adversary": None}, "shows only 1"),
        ({"adversary": []}, "1 cases open"),
        ({"adversary 1": 0}, "not live"),
        ({"adversary 0": 8}, "index below 8"),
        ({"adversary 0": [0, 0, [0, 1, 2, 3]]}, "no case rules out"),
        ({"adversary @ 2": [0, 1, 2, 2]}, "each guess once"),
        ({"adversary @ 2": [0, 1, 2]}, "expected 4 items"),
        ({"adversary @ 1": 16}, "index below 16"),
        ({"adversary @ 1": 0, "adversary @ 2": [0, 1, 2, 3]}, "no case rules out"),
        ({"claim lower": "1"}, "from 2 to 16"),
        ({"claim lower": "99"}, "from 2 to 16"),
        ({"problem n": "25"}, "n from 1 to 24"),
        ({"problem stop": "name"}, "stop on know"),
        ({"problem depth": "5"}, "unknown key"),
    ],
)
def test_forgeries(changes, message):
    changes = {path.replace("@", str(first_symmetry())): new for path, new in changes.items()}
    with pytest.raises(carole.Rejected, match=message):
        check(altered(genuine(6), changes))


def test_every_step_is_needed():
    steps = genuine(6)["adversary"]
    for forged in (*(steps[:i] for i in range(len(steps))), [*steps, 0]):
        with pytest.raises(carole.Rejected):
            check(altered(genuine(6), {"adversary": forged}))


@pytest.mark.parametrize("n", [3, 5])
def test_no_steps_refute_a_set_that_exists(n):
    """Take any steps that the checker allows, symmetries first: some case must stay open."""
    q, draw = LEAST[n - 1], random.Random(n)

    def allowed(steps):
        with pytest.raises(carole.Rejected) as caught:
            columns.refute(n, q, steps, lambda: None)
        return "cases open" in str(caught.value)

    def symmetry():
        return [draw.randrange(2 ** (q - 1)), draw.randrange(2**q), draw.sample(range(q), q)]

    for _ in range(5):
        steps = []
        while True:
            tries = [*(symmetry() for _ in range(20)), *draw.sample(range(2**q), 2**q)]
            if (step := next((s for s in tries if allowed([*steps, s])), None)) is None:
                break
            steps.append(step)
        assert len(steps) >= n


def test_mutations_never_prove_a_falsehood():
    draw = random.Random(0)
    for _ in range(600):
        forged = altered(genuine(draw.choice([4, 5, 6, 7])), {})
        mutate(forged, draw)
        try:
            claim = check(forged)
        except carole.Rejected:
            continue
        assert claim.lower <= LEAST[int(claim.problem["n"]) - 1] <= claim.upper
