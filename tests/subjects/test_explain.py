"""An explanation says only what is true, and stays short."""

import json
import re
from math import comb

import pytest
from hypothesis import given, settings

import carole
from tests.support import brute
from tests.support.games import EXAMPLES, ROOT, lopsided, table, tables

SAMPLES = sorted((ROOT / "tests" / "released" / "certificates").iterdir())


def argument(result):
    return "\n".join(carole.explain(result.certificate).argument)


@pytest.mark.parametrize("exhaustive", [False, True])
def test_five_numbers_and_one_lie_get_spencers_argument(exhaustive):
    text = argument(carole.liar(5, lies=1, exhaustive=exhaustive))
    assert "5 * 6 = 30, within 2^5 = 32" in text
    assert re.search(r"no.*\(3, 2\).*3 \* 5 \+ 2 = 17, over 2\^4 = 16", text)
    assert exhaustive or '"Is it at most 2?" If Carole says no' in text


def test_a_congruence_gives_spencers_bounds():
    tried = 0
    for q in range(12, 40):
        text = argument(result := carole.liar(questions=q, lies=3))
        if "congruences" in text and "translation" not in text:
            shown = [int(v) for v in re.findall(r"so at least (\d+)", text)]
            spencer = carole.spencer(result.value + 1, questions=q, lies=3, proof=False)
            assert shown == spencer.V[1 : len(shown) + 1]
            assert re.search(r"so at least \d+, over 2\^.*\nSo Paul", text)
            tried += 1
    assert tried


@pytest.mark.parametrize("exhaustive", [False, True])
@pytest.mark.parametrize(
    "position", [(16, 0), (3, 0, 0, 0), (6, 0, 0), (1, 4, 9), (0, 7, 0), (9,), (3, 1, 2, 1)]
)
def test_the_arithmetic_of_weights_is_right(position, exhaustive):
    result = carole.liar(position=position, exhaustive=exhaustive)
    text, found = argument(result), 0
    for terms, total, verdict, q, room in re.findall(
        r"weighs (?:([\d *+]+) = )?(\d+), (over|within) 2\^(\d+) = (\d+)", text
    ):
        assert eval(terms or total) == int(total)
        assert (int(room), verdict == "over") == (2 ** int(q), int(total) > int(room))
        found += 1
    q = result.value - 1
    k = len(position) - 1
    weight = sum(x * comb(q, j) for i, x in enumerate(position) for j in range(k - i + 1))
    assert found
    assert re.search(rf"starts from \({position[0]}.*\b{weight}, ", text)


@settings(max_examples=40)
@given(tables())
def test_each_reply_leaves_what_it_is_said_to(rows):
    for stop in ("know", "name"):
        result = carole.solve(table(rows), stop=stop)
        first = argument(result).split("\nTake ")[0]
        for q, reply, names in re.findall(
            r'To "(\d+)" the reply "(\d)" leaves .*?\((.*?)\)', first
        ):
            part = [row for row in rows if row[int(q)] == reply]
            assert set(names.split(", ")) - {"..."} <= {row[0] for row in part}
            assert brute.optimum(part, stop=stop) >= result.value - 1
        assert f" {result.value} question" in first + argument(result).splitlines()[-1]


@settings(max_examples=25)
@given(tables())
def test_every_total_reaches_the_bound(rows):
    result = carole.solve(table(rows), minimize="mean")
    text = argument(result)
    for terms, total in re.findall(r"it is at least ([\d +]+) = (\d+)", text):
        assert eval(terms) == int(total) >= result.total
    assert not result.total or f"a total of at least {result.total}," in text


@pytest.mark.parametrize("minimize", ["worst", "mean"])
def test_a_prescribed_first_guess_is_the_only_one_answered(minimize):
    words = ["bill", "hill", "mill", "pill"]
    text = argument(carole.wordle(words, guesses=["bump"], first="hill", minimize=minimize))
    assert re.findall(r"guess (\w+)", text.split("\nTake")[0]) == ["hill"]


def test_counting_is_spelt_out():
    text = argument(carole.number(20))
    assert "1 question can name at most 1 candidate, 2 at most 3, 3 at most 7, 4 at most 15" in text
    assert "there are 20" in text


def test_a_fixed_set_is_explained_by_pairs():
    text = argument(carole.tree(EXAMPLES / "digits.csv", fixed=True))
    digits = dict(line.split(",", 1) for line in (EXAMPLES / "digits.csv").read_text().split())
    pairs = re.findall(r"- Only (.*) tells? (\d) from (\d)", text)
    for questions, a, b in pairs:
        cells = zip(digits[a].split(","), digits[b].split(","), strict=True)
        assert questions.count('"') == 2 * sum(x != y for x, y in cells)
    assert pairs
    assert text.endswith("no fixed set of 4 questions will do.")


@pytest.mark.parametrize(
    "solve",
    [
        lambda: carole.solve(table(lopsided(60, 14, 1, 0.3))),
        lambda: carole.solve(table(lopsided(40, 12, 2, 0.3)), minimize="mean"),
        lambda: carole.liar(3, lies=5, exhaustive=True),
        lambda: carole.liar(10**300 + 1, lies=2),
        lambda: carole.bits(7),
        lambda: carole.bits(7, minimize="mean", stop="name"),
        lambda: carole.mastermind(4, 3),
    ],
)
def test_a_long_argument_is_summarised(solve):
    result = solve()
    explained = carole.explain(result.certificate)
    assert (explained.status, explained.value) == ("proved", result.value)
    assert len(explained.argument) <= 32
    assert len(" ".join(explained.argument)) < 5000
    assert explained.argument[-1].count("So ") == 1


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_every_kind_of_certificate_is_explained_and_drawn_or_declined(sample, run):
    done = run("explain", sample)
    assert (done.status, done.err) == (0, "")
    assert "Status: proved" in done.out
    assert "So " in run("explain", sample, "--json").json["argument"][-1]
    drawn = run("draw", sample)
    assert "Status: proved" in drawn.out or "no tree of questions to draw" in drawn.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("solve", "words"),
    [
        (lambda: carole.hats(3), "1 of them reach at most 4 words, and there are 8"),
        (lambda: carole.hats(3, bias="9/10"), "None has a chance below 9/100"),
        (lambda: carole.liar(21, lies=1, fixed=True), "21 words of length 8 were all 3 or more"),
    ],
)
def test_codes(solve, words):
    assert words in argument(solve())


def test_weak_and_forged_claims(run, write):
    certificate = json.loads(bytes(carole.tree(EXAMPLES / "greedy.csv").certificate))
    for lower, words in (("0", "fewer than 0"), ("1", "one question must"), ("5/2", "ask 3")):
        weak = certificate | {"claim": {"lower": lower, "upper": "4"}}
        done = run("explain", write(json.dumps(weak)))
        assert ("Status: bounds" in done.out, words in done.out) == (True, True)
    done = run("explain", write(json.dumps(certificate | {"adversary": []})))
    assert (done.status, done.out, "rejected" in done.err) == (1, "", True)
