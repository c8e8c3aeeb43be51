"""A `Game` whose replies are given as an array."""

import numpy as np
import pytest

import carole


def test_an_array_states_the_same_game_as_a_function():
    secrets, questions = np.arange(12), np.arange(2, 6)
    by_array = carole.Game(range(12), range(2, 6), secrets % questions[:, None])
    by_function = carole.Game(range(12), range(2, 6), lambda q, s: s % q)
    assert by_array.problem() == by_function.problem()
    assert by_array.replies == by_function.replies
    assert {type(reply) for replies in by_array.replies for reply in replies} == {int}


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (np.zeros((3, 2)), r"must be \(2, 3\), not \(3, 2\)"),
        (np.zeros(6), r"not \(6,\)"),
        ([[0, 1, 2], [0, 1, 2]], "neither a function nor a numpy array"),
        (np.full((2, 3), np.nan), "print alike"),
    ],
    ids=["transposed", "flat", "list", "nan"],
)
def test_a_bad_array(reply, message):
    with pytest.raises(carole.InputError, match=message):
        carole.Game("abc", "xy", reply)
