"""The liar game with fixed questions: the cards are played against every way to lie."""

import random
import re
from itertools import combinations

import pytest

import carole
from carole.search.codes import trials
from tests.support import brute_codes as brute


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(trials, "EFFORT", 2**23)


def told(replies, places):
    return [reply != (i in places) for i, reply in enumerate(replies)]


@pytest.mark.parametrize(
    ("n", "lies", "questions"),
    # From A(q, 3) and A(q, 5), OEIS A005864 and A005865.
    [
        (1, 1, 0),
        (2, 1, 3),
        (3, 1, 5),
        (16, 1, 7),
        (17, 1, 8),
        (20, 1, 8),
        (21, 1, 9),
        (5, 0, 3),
        (7, 2, 10),
        (24, 2, 11),
    ],
)
def test_the_cards_find_every_number_despite_every_lie(n, lies, questions):
    result = carole.liar(n, lies=lies, fixed=True)
    assert (result.status, result.value, len(result.questions)) == ("proved", questions, questions)
    for number in range(1, n + 1):
        replies = [number in card for card in result.cards]
        assert replies == result.replies(number)
        for places in (p for k in range(lies + 1) for p in combinations(range(questions), k)):
            assert result.decode(told(replies, places)) == number


def test_replies_that_fit_no_number():
    result = carole.liar(3, lies=1, fixed=True)
    found = [result.decode(replies) for replies in brute.space(5)]
    assert [found.count(number) for number in (1, 2, 3, None)] == [6, 6, 6, 14]
    for bad in ([True], "10101", None, [2] * 5):
        with pytest.raises(carole.InputError, match="for each of 5"):
            result.decode(bad)
    with pytest.raises(carole.InputError, match="at most 3"):
        result.replies(4)


@pytest.mark.slow
def test_adapting_first_helps_at_21_numbers():
    gains = [
        carole.liar(n, lies=1, fixed=True).value - carole.liar(n, lies=1).value
        for n in range(1, 22)
    ]
    assert gains == [0] * 20 + [1]


@pytest.mark.parametrize("lies", [0, 1, 2])
def test_the_most_numbers_agree_with_brute_force(lies):
    for q in range(7 if lies else 4):
        result = carole.liar(questions=q, lies=lies, fixed=True)
        assert (result.status, result.value) == ("proved", brute.most_apart(q, 2 * lies + 1))
        assert len(result.cards) == q


@pytest.mark.parametrize(
    ("n", "lies", "lower", "upper"),
    [
        (10**6, 1, 25, 25),
        (10**6, 2, 29, 30),
        (4096, 3, 23, 23),
        (12, 7, 29, 29),
        (2**1013, 1, 1023, 1023),
    ],
    ids=lambda x: str(x)[:7],
)
def test_many_numbers_or_many_lies(n, lies, lower, upper, hasty):
    result = carole.liar(n, lies=lies, fixed=True)
    assert result.checked == {"lower": lower, "upper": upper}
    draw = random.Random(0)
    for number in (1, n, *(draw.randint(1, n) for _ in range(5))):
        assert (
            result.decode(told(result.replies(number), draw.sample(range(upper), lies))) == number
        )


def reply_to(question, x):
    """Answer a question as a person would, from its words alone."""

    def numbers(text):
        return [int(n) for n in text.split(", ")]

    odd = re.search(r"digits? ([\d, ]+) (a one|ones)", question)
    other = re.search(r"(?:quotient by (\d+)|it), modulo (\d+), one of ([\d, ]+)", question)
    reply = bool(odd and sum(x >> i - 1 & 1 for i in numbers(odd[1])) % 2)
    return reply != bool(other and x // int(other[1] or 1) % int(other[2]) in numbers(other[3]))


@pytest.mark.parametrize(("n", "lies"), [(1000, 1), (2300, 1)])
def test_questions_about_digits_mean_the_cards(n, lies):
    result = carole.liar(n, lies=lies, fixed=True)
    assert any("modulo" in question for question in result.questions) == (n == 2300)
    for question, card in zip(result.questions, result.cards, strict=True):
        assert [x for x in range(1, n + 1) if reply_to(question, x)] == card


def test_an_open_case_has_honest_bounds(hasty):
    result = carole.liar(80, lies=1, fixed=True)  # 11, since A(10, 3) = 72
    assert (result.status, result.lower, result.upper) == ("bounds", 10, 11)


def test_a_code_that_is_too_large_to_check_proves_nothing(caplog):
    result = carole.liar(10**40, lies=9, fixed=True)
    assert (result.status, result.checked, result.certificate) == ("bounds", None, None)
    assert "too large to check" in caplog.text
    assert result.decode(told(result.replies(10**39), [0, 5])) == 10**39


def test_the_command(run, tmp_path):
    done = run("liar", 4, "--lies", 1, "--fixed", "--json", "--certificate", tmp_path / "c.json")
    assert done.json["problem"] == {"game": "liar", "n": "4", "lies": "1", "fixed": True}
    assert (done.json["value"], done.json["questions"][0]) == ("5", "Is it one of 1, 3?")
    assert "chosen before any reply" in run("verify", tmp_path / "c.json").out
    with pytest.raises(carole.InputError, match="without --fixed"):
        carole.paul(tmp_path / "c.json")


@pytest.mark.parametrize("more", ["--position 1,2", "5 --ask threshold", "5 --exhaustive"])
def test_options_that_do_not_go_with_it(more, run):
    done = run("liar", "--lies", 1, "--fixed", *more.split())
    assert done.status == 2 and "--fixed cannot go with" in done.err
