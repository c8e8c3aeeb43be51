"""The strategies of the liar game, played with actual numbers."""

import itertools
import random

import networkx
import pytest

import carole


def play(turn, secret, lies):
    """`lies` are the rounds in which Carole lies."""
    for asked in itertools.count():
        if turn.question is None:
            assert turn.questions_left >= 0
            return turn.secret
        truth = any(first <= secret <= last for first, last in turn.question)
        turn = turn.after(truth != (asked in lies))


@pytest.mark.parametrize("exhaustive", [False, True])
@pytest.mark.parametrize(
    ("n", "k"), [(1, 1), (2, 3), (7, 0), (5, 1), (28, 1), (4, 2), (16, 2), (5, 3)]
)
def test_every_pattern_of_lies(n, k, exhaustive):
    result = carole.liar(n, lies=k, exhaustive=exhaustive)
    start = carole.paul(result.certificate)
    for count in range(k + 1):
        for lies in itertools.combinations(range(result.value), count):
            assert [play(start, s, lies) for s in range(1, n + 1)] == list(range(1, n + 1))


@pytest.mark.parametrize(("n", "k"), [(10**30, 0), (10**30, 1), (10**30, 4), (10**6, 8)])
def test_random_lies_about_large_numbers(n, k):
    result, draw = carole.liar(n, lies=k), random.Random(k)
    start = carole.paul(result.certificate)
    for _ in range(15):
        secret = draw.choice([1, n, draw.randint(1, n)])
        rounds = range(draw.choice([k, result.value]))
        assert play(start, secret, draw.sample(rounds, k)) == secret


@pytest.mark.parametrize(
    "problem",
    [{"position": (3, 7, 1763)}, {"position": (1, 0, 0, 0, 93)}, {"questions": 11, "lies": 2}],
    ids=str,
)
def test_every_sequence_of_replies_ends_in_time(problem):
    result = carole.liar(**problem)
    tree, start = result.tree, carole.paul(result.certificate)
    assert networkx.dag_longest_path_length(tree) == start.questions_left
    found = {secrets[0] for _, secrets in tree.nodes(data="secrets") if secrets}
    assert found == set(range(1, sum(start.position) + 1))


@pytest.mark.parametrize(("n", "k"), [(22, 1), (200, 0)])
def test_comparisons_are_comparisons(n, k):
    tree = carole.liar(n, lies=k, ask="threshold").tree
    assert networkx.dag_longest_path_length(tree) == 8
    assert {(len(r), r[0][0]) for _, r in tree.nodes(data="ranges") if r} == {(1, 1)}


def test_a_saved_certificate_is_played_from_the_replies_so_far(tmp_path):
    carole.liar(100, lies=1).certificate.save(tmp_path / "c.json.gz")
    turn = carole.paul(tmp_path / "c.json.gz", [True, False])
    assert turn == carole.paul(tmp_path / "c.json.gz").after(True).after(False)
    assert (turn.questions_left, turn.position) == (9, (25, 50))


def test_mistakes():
    start = carole.paul(carole.liar(2, lies=0).certificate)
    with pytest.raises(carole.InputError, match="Reply 2 is one too many: the number is 1"):
        start.after(True, True)
    with pytest.raises(carole.InputError, match="True or False"):
        start.after("no")
    with pytest.raises(carole.InputError, match="of the liar game"):
        carole.paul(carole.number(3).certificate)
