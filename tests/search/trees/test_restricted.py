"""Guesses that depend on the play so far, against a brute force and published values."""

import json
import random
from math import inf

import pytest

import carole
from benchmarks.shared import SHARED
from carole.search.trees.dense import explorer
from carole.search.trees.explorer import Explorer
from tests.search.parallel.test_tasks import each_taker, split  # noqa: F401
from tests.support.brute_restricted import Brute, random_lists, uses_the_hints, wordle_marks
from tests.support.games import needs_shared

slow = pytest.mark.slow
RHYMES = ["bill", "fill", "hill", "mill"]
GOALS = [
    {"minimize": "worst", "stop": "name"},
    {"minimize": "worst", "stop": "know"},
    {"minimize": "mean", "stop": "name"},
    {"minimize": "mean", "stop": "know"},
]
each_goal = pytest.mark.parametrize("goal", GOALS, ids=lambda goal: "-".join(goal.values()))


def brute_of(result):
    return Brute(json.loads(bytes(result.certificate))["problem"])


def assert_optimal(result, restrict):
    brute = brute_of(result)
    assert result.problem["restrict"] == brute.problem["restrict"] == restrict
    assert (result.status, result.value) == ("proved", brute.value())


def lists(seed, answers=11, others=12, letters="abcdefghij", length=2):
    return random_lists(random.Random(seed), answers, others, letters, length)


def rhyming_lists(seed, length):
    """Long words that differ in few places, so that many clues are revealed early."""
    draw = random.Random(seed)
    stem = draw.choices("abc", k=length)
    words = set()
    while len(words) < 20:
        word = stem.copy()
        for place in draw.sample([0, length // 2, length - 1], draw.choice([1, 1, 1, 3])):
            word[place] = draw.choice("abcdefghijk")
        words.add("".join(word))
    return {"answers": draw.sample(sorted(words), 10), "guesses": sorted(words)}


@each_goal
@pytest.mark.parametrize("seed", [1, *(pytest.param(s, marks=slow) for s in (0, 2, 3, 4, 5))])
def test_wordle(goal, seed):
    for words in (lists(seed), rhyming_lists(seed, 8 - seed % 6)):
        assert_optimal(carole.wordle(**words, hard=True, **goal), "hard")
        assert_optimal(carole.wordle(words["answers"], candidates=True, **goal), "candidates")


@pytest.mark.parametrize("seed", [1, *(pytest.param(s, marks=slow) for s in (0, 2, 3, 4, 5))])
def test_a_first_guess_and_a_limit_on_depth(seed):
    words = rhyming_lists(seed, 8 - seed % 6) if seed % 2 else lists(seed, 12, 6)
    options = words | {"hard": True, "first": words["answers"][0]}
    least = carole.wordle(**options)
    assert_optimal(least, "hard")
    for depth in (least.value, least.value + 1):
        assert_optimal(carole.wordle(**options, minimize="mean", depth=depth), "hard")
    with pytest.raises(carole.InputError, match="No strategy always finishes"):
        carole.wordle(**options, minimize="mean", depth=least.value - 1)


@each_goal
@pytest.mark.parametrize("symmetry", [True, pytest.param(False, marks=slow)])
def test_bits_and_mastermind(goal, symmetry):
    options = goal | {"candidates": True, "symmetry": symmetry}
    for result in (
        carole.bits(1, **options),
        carole.bits(5, **options),
        carole.mastermind(3, 3, **options),
        carole.mastermind(2, 5, **options),
        carole.mastermind(2, 4, black_only=True, **options),
        carole.mastermind(3, 4, distinct=True, **options),
    ):
        assert_optimal(result, "candidates")


def test_mastermind_with_candidates_only():
    result = carole.mastermind(4, 6, candidates=True, minimize="mean")
    assert (result.status, result.total) == ("proved", 5660)


@slow
@needs_shared
@pytest.mark.parametrize(("depth", "total"), [(6, 8122), (None, 8116)])
def test_hard_mode_from_salet(depth, total):
    """The totals are those of Selby's solver, github.com/alex1770/wordle."""
    answers, guesses = (SHARED / "data" / f"wordle_{name}.txt" for name in ("answers", "guesses"))
    goal = {"minimize": "mean", "depth": depth}
    result = carole.wordle(answers, guesses=guesses, hard=True, first="salet", **goal)
    assert (result.status, result.total) == ("proved", total)


# Long searches.

LONG = lists(1, 40, 25, "abcdefghijk")


def long_optimum(minimize):
    """Too long for the brute force, so the checker is the judge."""
    return carole.wordle(**LONG, hard=True, minimize=minimize, jobs=1).value


@each_taker
@pytest.mark.parametrize("minimize", ["mean", pytest.param("worst", marks=slow)])
def test_a_search_that_is_split_into_tasks(split, takers, minimize):  # noqa: F811
    options, kinds = split(takers, 0, fuel=200)
    result = carole.wordle(**LONG, hard=True, minimize=minimize, **options)
    assert (result.status, result.value) == ("proved", long_optimum(minimize))
    assert kinds or minimize == "worst"


@pytest.mark.parametrize("minimize", ["mean", pytest.param("worst", marks=slow)])
def test_a_memo_that_forgets(minimize, monkeypatch):
    """It is emptied whenever a tree or a proof is read from it."""
    for name in ("grow", "adversary"):

        def forgetful(self, *arguments, read=getattr(explorer.DenseExplorer, name)):  # noqa: B008
            self.memo = explorer.memo_of(len(self.memo.cells))
            return read(self, *arguments)

        monkeypatch.setattr(explorer.DenseExplorer, name, forgetful)
    result = carole.wordle(**LONG, hard=True, minimize=minimize, jobs=1)
    assert (result.status, result.value) == ("proved", long_optimum(minimize))


def test_a_checkpoint_is_resumed_and_serves_no_other_rules(tmp_path, monkeypatch):
    options = LONG | {"minimize": "mean", "checkpoint": tmp_path, "jobs": 1}
    advance = Explorer.advance

    def interrupted(self, *arguments):
        if self.work > 10**5:
            raise KeyboardInterrupt
        return advance(self, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("carole.search.trees.explorer.SLICE", 10**4)
        patch.setattr(Explorer, "advance", interrupted)
        carole.wordle(**options, hard=True, proof=False)
    with pytest.raises(carole.InputError, match="another problem"):
        carole.wordle(**options)
    resumed = carole.wordle(**options, hard=True)
    assert (resumed.status, resumed.value) == ("proved", long_optimum("mean"))


def test_a_search_with_no_time_still_obeys():
    result = carole.wordle(**LONG, hard=True, minimize="mean", time_limit=0)
    assert result.lower <= long_optimum("mean") <= result.upper < inf


# Given strategies.


def plays(tree, node=0, said=()):
    """Each guess in a tree, with the guesses and replies before it."""
    if "question" in tree.nodes[node]:
        guess = tree.nodes[node]["question"]
        yield guess, said
        for _, child, reply in tree.out_edges(node, data="reply"):
            yield from plays(tree, child, (*said, (guess, [*map("-YG".index, reply)])))


@pytest.mark.parametrize("strategy", ["greedy", "entropy"])
def test_the_rules_of_thumb_obey(strategy):
    words = lists(0)
    hard = carole.wordle(**words, hard=True, strategy=strategy)
    assert hard.optimum.problem["restrict"] == "hard"
    for guess, said in plays(hard.tree):
        assert all(uses_the_hints(guess, *exchange) for exchange in said)
    for guess, said in plays(
        carole.wordle(words["guesses"], candidates=True, strategy=strategy).tree
    ):
        assert all(wordle_marks(earlier, guess) == marks for earlier, marks in said)


@pytest.mark.parametrize(
    ("solve", "sizes", "strategy"),
    [
        (carole.mastermind, (3, 4), "knuth"),
        (carole.bits, (5,), "greedy"),
        (carole.bits, (5,), "try-possible"),
        (carole.bits, (5,), "minimizing-candidates"),
    ],
    ids=["knuth", "greedy", "try-possible", "minimizing-candidates"],
)
def test_a_named_strategy_passes_as_a_given_one(solve, sizes, strategy):
    named = solve(*sizes, candidates=True, strategy=strategy, minimize="mean")
    assert named.optimum.problem["restrict"] == "candidates"
    assert solve(*sizes, candidates=True, strategy=named.tree).total == named.total
    assert named.total >= named.optimum.total


def test_a_given_strategy_that_disobeys_is_refused():
    def cunning(candidates):
        return "fhxx" if len(candidates) == 3 else candidates[0]

    free = carole.wordle(RHYMES, guesses=["fhxx"], strategy=cunning)
    for strategy in (cunning, free.tree):
        with pytest.raises(carole.InputError, match="after 'bill' -> '-GGG': 'fhxx' does not keep"):
            carole.wordle(RHYMES, guesses=["fhxx"], hard=True, strategy=strategy)
    with pytest.raises(carole.InputError, match="'00' is not a candidate"):
        carole.bits(
            2, candidates=True, strategy=lambda left: "01" if len(left) == 4 else "00", stop="name"
        )


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("bits 4 --candidates --fixed", "--candidates cannot go with --fixed"),
        ("mastermind 2 2 --candidates --fixed", "--candidates cannot go with --fixed"),
        ("wordle FILE --hard --fixed", "--hard cannot go with --fixed"),
        ("wordle FILE --candidates --guesses FILE", "--guesses cannot go with --candidates"),
        ("wordle FILE --candidates --first fhxx", "not among the guesses"),
        ("bits 4 --candidates --strategy find-ones", "guesses that are not candidates"),
        ("bits 4 --candidates --strategy minimizing", "guesses that are not candidates"),
    ],
)
def test_refusals(words, reason, run, write):
    file = write("\n".join(RHYMES), "words.txt")
    done = run(*(file if word == "FILE" else word for word in words.split()))
    assert done.status == 2
    assert reason in done.err


def test_candidates_are_stricter_than_hard_mode():
    assert carole.wordle(RHYMES, hard=True, candidates=True).problem["restrict"] == "candidates"


# Saved certificates.


def test_the_user_must_obey_in_play(capsys):
    hard = carole.wordle(RHYMES, guesses=["fhxx"], hard=True).certificate
    played = carole.play(hard, guess=True, inputs=["bill", "fhxx", "fill", "hill", "mill"])
    assert (played.secrets, played.asked) == (["mill"], 4)
    assert "fhxx does not keep the greens in place" in "".join(capsys.readouterr())
    candidates = carole.wordle(RHYMES, candidates=True).certificate
    assert carole.play(candidates, guess=True, inputs=["bill", "bill", *RHYMES[1:]]).asked == 4
    assert "bill is not a candidate" in "".join(capsys.readouterr())


def test_the_adversary_in_play_knows_the_restriction(capsys):
    """Three rhymes are harder than four other words, but only if `fhxx` cannot be guessed."""
    answers = [*RHYMES, "oooo", "opqr", "pppp", "qqqq"]
    for hard, reply in ((True, "-GGG"), (False, "----")):
        certificate = carole.wordle(answers, guesses=["fhxx"], hard=hard).certificate
        carole.play(certificate, guess=True, inputs=["bill", "quit"])
        assert f"guess bill: {reply}." in capsys.readouterr().out


@each_goal
def test_an_explanation_reaches_the_value(goal):
    for result in (
        carole.wordle(**lists(0), hard=True, **goal),
        carole.mastermind(3, 4, candidates=True, **goal),
    ):
        text = " ".join(str(carole.explain(result.certificate)).split())
        assert "only the guesses that are allowed" in text
        assert "hard enough" not in text
        if goal["minimize"] == "worst":
            assert f"can be made to ask {result.value} questions" in text
        else:
            sums = [int(line.split()[0].rstrip(".")) for line in text.split(" = ")[1:]]
            assert min(sums, default=result.total) == result.total
