"""However soon the search for a fixed set is stopped, a set and a bound are checked."""

import pytest
from hypothesis import given

import carole
from tests.support.messy import messy_tables, scattered

NO_TIME = 1e-9  # The work clock passes this at its first tick.


@pytest.mark.parametrize("costs", [None, [2, 3, 7]])
@pytest.mark.parametrize("unknown", [0, 0.1])
@pytest.mark.parametrize("seconds", [NO_TIME, 0.0003, 0.002, 0.02])
def test_a_short_limit_leaves_checked_bounds(costs, unknown, seconds):
    game = scattered(40, 24, 1, unknown, costs=costs).game()
    result = carole.solve(game, fixed=True, time_limit=seconds)
    assert result.status == "bounds"
    assert result.checked["upper"] == result.upper == carole.verify(result.certificate).upper
    assert result.questions
    if not unknown:  # Five questions with two replies tell apart only 32 objects.
        assert result.checked["lower"] >= sum(sorted(map(game.cost, range(24)))[:6])


@given(messy_tables())
def test_the_first_bounds_hold_the_optimum(messy):
    stopped = carole.solve(messy.game(), fixed=True, time_limit=NO_TIME)
    optimum = carole.solve(messy.game(), fixed=True).value
    assert stopped.checked["lower"] <= optimum <= stopped.checked["upper"]


def test_a_game_with_more_questions_than_are_needed():
    result = carole.mastermind(3, 5, fixed=True, time_limit=NO_TIME)
    assert result.checked["upper"] == len(result.questions) < 5**3
