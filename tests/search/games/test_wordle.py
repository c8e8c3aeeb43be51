"""Wordle against its rules played letter by letter."""

import json
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import carole
from benchmarks.shared import SHARED
from carole.proofs.checker.games import Wordle
from carole.search.games.wordle import patterns
from tests.support import brute
from tests.support.forging import GONE, altered
from tests.support.games import check, needs_shared

ILL = ["bill", "fill", "hill", "mill", "pill"]


def marks(guess, answer):
    left = [b for a, b in zip(guess, answer, strict=True) if a != b]
    given = ""
    for a, b in zip(guess, answer, strict=True):
        given += "G" if a == b else "Y" if a in left else "-"
        if given[-1] == "Y":
            left.remove(a)
    return given


def lists(length, most):
    return st.lists(
        st.text("abcé", min_size=length, max_size=length), min_size=1, max_size=most, unique=True
    )


@given(st.integers(1, 8).flatmap(lambda length: lists(length, 8)))
def test_search_and_checker_know_repeated_letters(words):
    digits = str.maketrans("-YG", "012")
    expected = [[int(marks(g, a).translate(digits), 3) for a in words] for g in words]
    assert patterns(words, words).tolist() == expected
    columns = Wordle({"answers": words, "guesses": words}, True, lambda: None).columns
    assert [list(map(ord, row)) for row in zip(*columns, strict=True)] == expected


def assert_optimal(answers, extra, minimize, stop):
    guesses = list(dict.fromkeys(extra + answers))
    rows = [[answer, *(marks(guess, answer) for guess in guesses)] for answer in answers]
    expected = brute.optimum(rows, minimize, stop, win="G" * len(answers[0]))
    result = carole.wordle(answers, guesses=extra, minimize=minimize, stop=stop)
    assert result.status == "proved"
    assert result.value == (expected if minimize == "worst" else Fraction(expected, len(answers)))
    played = [brute.follow(result.tree, lambda guess, a=a: marks(guess, a)) for a in answers]
    assert [names for names, _ in played] == [[answer] for answer in answers]
    assert sum(asked for _, asked in played) == result.total


@pytest.mark.parametrize("minimize", ["worst", "mean"])
@pytest.mark.parametrize("stop", ["know", "name"])
@given(answers=lists(2, 12), extra=lists(2, 3))
def test_small_lists(answers, extra, minimize, stop):
    assert_optimal(answers, extra, minimize, stop)


def random_words(count, length, letters, seed):
    draw = random.Random(seed)
    return sorted({"".join(draw.choices(letters, k=length)) for _ in range(count)})


@pytest.mark.slow
@pytest.mark.parametrize("minimize", ["worst", "mean"])
def test_words_with_over_256_replies(minimize):
    for seed in range(10):
        answers = ["abcd" + word for word in random_words(14, 2, "aefghij", seed)]
        assert_optimal(answers, random_words(3, 6, "abcdef", seed), minimize, "name")
    assert carole.wordle(random_words(400, 6, "abcdefg", 0), minimize=minimize).status == "proved"


def test_a_set_too_large_to_compare_in_pairs():
    words = random_words(330, 4, "abcdefgh", 0)
    assert len(words) > 255
    assert carole.wordle(words, minimize="mean").status == "proved"


@pytest.mark.parametrize("minimize", ["worst", "mean"])
def test_the_best_first_word_gives_the_optimum(minimize):
    words = random_words(25, 3, "abcdef", 1)
    results = [carole.wordle(words, first=word, minimize=minimize) for word in words]
    assert [r.tree.nodes[0]["question"] for r in results] == words
    assert {r.status for r in results} == {"proved"}
    assert min(r.value for r in results) == carole.wordle(words, minimize=minimize).value
    assert len({r.value for r in results}) > 1


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"problem first": GONE}, "may do better"),
        ({"problem first": "fill"}, "does not start with"),
        ({"problem first": "zzzz"}, "one of the guesses"),
        ({"problem first": "oooo"}, "tells nothing"),
        ({"problem answers 0": "fill"}, "no word twice"),
        ({"problem guesses 0": "oooo"}, "no word twice"),
        ({"problem answers 0": "till"}, "among the guesses"),
        ({"problem guesses 0": "bumps"}, "one length"),
        ({"problem answers": []}, "at least one answer"),
    ],
)
def test_forgeries(changes, reason):
    genuine = carole.wordle(ILL, guesses=["bhmf", "oooo"], first="bill")
    assert (genuine.value, genuine.status) == (3, "proved")
    with pytest.raises(carole.Rejected, match=reason):
        check(altered(json.loads(bytes(genuine.certificate)), changes))


@pytest.mark.parametrize(
    "text",
    [
        "bill\nfill\nhill",
        "BILL, Fill,hill\n\n",
        '["bill", "fill", "hill"]',
        "# mine\nbill fill hill bill",
    ],
)
def test_lists_as_people_keep_them(run, write, text):
    answer = run("wordle", write(text, "words.txt"), "--first", "FILL", "--json").json
    assert (answer["value"], answer["problem"]["answers"]) == ("3", "3")


@pytest.mark.parametrize(
    ("text", "more", "message"),
    [
        ("bill\nfills\nhill", [], "row 2: 'fills' has 5 letters"),
        ("bill\nfi?l", [], "row 2: 'fi?l' is not a word"),
        ("# nothing", [], "no words"),
        ("bill fill", ["--first", "hill"], "not among the guesses"),
        ("bill fill", ["--first", "bill", "--fixed"], "cannot go with"),
        ("excessively", [], "8 letters"),
    ],
)
def test_refusals(run, write, text, more, message):
    done = run("wordle", write(text, "words.txt"), *more)
    assert done.status == 2
    assert message in done.err


@needs_shared
@pytest.mark.slow
def test_salet():
    answers, guesses = (SHARED / "data" / f"wordle_{name}.txt" for name in ("answers", "guesses"))
    result = carole.wordle(answers, guesses=guesses, first="salet", minimize="mean")
    assert (result.status, result.total) == ("proved", 7920)  # Selby


def test_both_lists_are_read_in_the_given_encoding(tmp_path):
    answers = tmp_path / "answers.txt"
    guesses = tmp_path / "guesses.txt"
    answers.write_text(" ".join(ILL), encoding="cp037")
    guesses.write_text("bump", encoding="cp037")
    result = carole.wordle(answers, guesses=guesses, encoding="cp037")
    assert (result.value, result.status) == (3, "proved")
    assert "The guesses include 5 answers that their list leaves out." in result.rules
