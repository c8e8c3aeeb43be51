"""Davis's strategies, against his tables and a plain restatement; and Knuth's rule."""

import csv
from collections import Counter
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import carole
from benchmarks.shared import SHARED
from carole.search.games.bits import bit_game, unlisted_bits
from carole.subjects.trees.bits import Bits
from tests.support.games import needs_shared, slow

# The totals and the maxima of "A Binary Guessing Game", sections 2 and 4.
POSSIBLE = [2, 6, 18, 46, 114, 261, 610, 1348, 2953, 6374, 13690, 29078, 61565, 129754, 272415]
POSSIBLE += [570076, 1188145, 2466496, 5108742, 10566057, 21818393, 44988068]
MINIMIZING = [2, 6, 18, 44, 108, 254, 558, 1210, 2646, 5638, 12074, 25526, 53990, 113180]
MAXIMA = [1, 2, 3, 4, 4, 5, 6, 6, 7, 7, 7, 8, 8, 9]


@pytest.fixture
def alone(monkeypatch):
    """No optimum beside a strategy."""
    monkeypatch.setattr(Bits, "within_reach", lambda self, goal: False)


def reply(guess, secret):
    return sum(a == b for a, b in zip(guess, secret, strict=True))


def words(n):
    return [f"{word:0{n}b}" for word in range(2**n)]


def most_informative(guesses, candidates):
    def disorder(guess):
        return prod(size**size for size in Counter(reply(guess, c) for c in candidates).values())

    return min(guesses, key=disorder)


RULES = {
    "find-ones": lambda left, n, asked: "0" * asked + "1" * (n - asked),
    "try-possible": lambda left, n, asked: left[0],
    "minimizing": lambda left, n, asked: most_informative(words(n), left),
    "minimizing-candidates": lambda left, n, asked: most_informative(left, left),
}


def games(rule, left, n, stop, asked=()):
    """Each secret's guesses."""
    if len(left) == 1 and (stop == "know" or asked[-1] == left[0]):
        return {left[0]: list(asked)}
    guess = left[0] if len(left) == 1 else rule(left, n, len(asked))
    parts = ([c for c in left if reply(guess, c) == r] for r in range(n + 1))
    found = (games(rule, part, n, stop, (*asked, guess)) for part in parts if part)
    return {secret: guesses for some in found for secret, guesses in some.items()}


def followed(tree, secret):
    node, guesses = tree.graph["root"], []
    while "question" in tree.nodes[node]:
        guesses.append(tree.nodes[node]["question"])
        (node,) = (n for n, e in tree[node].items() if e["reply"] == reply(guesses[-1], secret))
    assert tree.nodes[node]["secrets"] == [secret]
    return guesses


@pytest.mark.parametrize("stop", ["know", "name"])
@pytest.mark.parametrize("name", RULES)
def test_every_game_is_played_by_the_rule(name, stop, alone):
    for n in range(1, 7):
        result = carole.bits(n, strategy=name, stop=stop)
        expected = games(RULES[name], words(n), n, stop)
        assert {secret: followed(result.tree, secret) for secret in words(n)} == expected
        assert result.histogram == Counter(map(len, expected.values()))


def test_the_table_of_try_a_possible(alone):
    for n, total in enumerate(POSSIBLE, 1):
        result = carole.bits(n, strategy="try-possible")
        assert (result.total, result.value) == (total, n)
        assert result.status == ("proved" if n <= 12 else "computed")


def test_find_the_ones(alone):
    for n in (1, 2, 9, 16):
        result = carole.bits(n, strategy="find-ones")
        assert (result.total, result.worst) == ((n - 1) * 2**n + 2, n)


@pytest.mark.parametrize("n", [*range(1, 13), *slow(13, 14)])
def test_the_table_of_minimizing(n, alone):
    printed = carole.bits(n, strategy="minimizing-as-printed", proof=n <= 9)
    exact = carole.bits(n, strategy="minimizing", proof=n <= 9)
    assert printed.total == MINIMIZING[n - 1]
    assert exact.total == {11: 12076, 12: 25538, 13: 54042, 14: 113234}.get(n, printed.total)
    assert printed.worst == exact.worst == MAXIMA[n - 1]


@needs_shared
@pytest.mark.slow
def test_the_reference_histograms(alone):
    with (SHARED / "reference" / "bits_strategies.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) > 60
    for row in rows:
        result = carole.bits(row["n"], strategy=row["strategy"])
        assert result.histogram == dict(enumerate(map(int, row["histogram"].split()), 1)), row


def test_minimizing_is_not_optimal_for_six_bits(run):
    record = run("bits", 6, "--strategy", "minimizing", "--minimize", "mean", "--json").json
    assert (record["value"], record["total"], record["worst"]) == ("127/32", "254", "5")
    assert record["histogram"] == {"1": "2", "2": "2", "3": "8", "4": "36", "5": "16"}
    assert (record["optimum"]["total"], record["optimum"]["status"]) == ("248", "proved")


def test_a_large_game_has_no_optimum_and_no_tree(run):
    done = run("bits", 18, "--strategy", "try-possible", "--stop", "name")
    assert (done.status, "Optimum" in done.out, "guess 0" in done.out) == (0, False, False)
    assert carole.bits(18, strategy="find-ones").tree is None


def test_an_optimum_that_does_not_fit_is_left_out():
    result = carole.bits(14, strategy="try-possible", memory="10M")
    assert (result.total, result.optimum) == (129754, None)


@pytest.mark.parametrize("name", [*RULES])
def test_a_time_limit_leaves_bounds(name):
    result = carole.bits(16, strategy=name, time_limit=0)
    assert (result.status, result.histogram, result.as_dict()["total"]) == ("bounds", None, None)
    assert result.lower <= 16 <= result.upper


def test_the_game_without_a_table_is_the_same_game():
    listed, unlisted = bit_game(4, 2**30), unlisted_bits(4, 0, 2**30)
    for key in ("secrets", "questions", "replies", "wins", "words"):
        assert list(getattr(listed, key)) == list(getattr(unlisted, key))
    assert [unlisted.codes[q, listed.owners].tolist() for q in range(16)] == listed.codes.tolist()


@settings(max_examples=25)
@given(st.sampled_from([*RULES, None]), st.sampled_from(words(5)), st.permutations(range(1, 6)))
def test_equivalent_strategies(name, mask, order):
    def moved(word):
        return "".join("01"[word[i - 1] != m] for i, m in zip(order, mask, strict=True))

    plain = carole.bits(5, strategy=name, proof=False)
    other = carole.bits(5, strategy=name, proof=False, mask=mask, permute=order)
    for secret in words(5):
        assert followed(other.tree, moved(secret)) == [*map(moved, followed(plain.tree, secret))]
    assert (other.total, other.problem["mask"]) == (plain.total, mask)


def test_his_example_of_a_mask(alone):
    tree = carole.bits(8, strategy="find-ones", mask="11010110").tree
    guesses = followed(tree, "00111111")
    assert " ".join(guesses) == (
        "00101001 10101001 11101001 11001001 11011001 11010001 11010101 11010111"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("25 --strategy try-possible", "1 to 24"),
        ("40 --strategy minimizing", "1 to 24"),
        ("24 --strategy minimizing", "--memory raises the limit"),
        ("21 --fixed", "1 to 20"),
        ("3 --strategy knuth", "not one of greedy, entropy, find-ones"),
        ("3 --strategy find-ones --fixed", "cannot go with --fixed"),
        ("3 --mask 10", "'10' is not a string of 3 0s and 1s"),
        ("3 --mask 102", "'102' is not a string of 3 0s and 1s"),
        ("3 --permute 0,1,2", "each of the places 1 to 3 once"),
        ("3 --permute a", "--permute"),
        ("3 --decode 1", "--decode needs --fixed"),
        ("3 --fixed --extend", "--extend needs"),
    ],
)
def test_bad_input(arguments, message, run):
    done = run("bits", *arguments.split())
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_knuths_rule():
    """Knuth (1977): begin with 1122; at most five guesses, and 5801 in all."""
    named = carole.mastermind(4, 6, strategy="knuth", proof=False)
    assert (named.tree.nodes[0]["question"], named.worst, named.total) == ("1122", 5, 5801)


def test_knuths_guesses_do_not_depend_on_the_stop_rule():
    def guesses(stop):
        tree = carole.mastermind(3, 4, strategy="knuth", stop=stop, proof=False).tree
        return [q for node, q in tree.nodes(data="question") if len(tree[node]) > 1]

    assert guesses("know") == guesses("name") != []
