"""Both checkers give one verdict on what a strategy costs."""

import random
from itertools import product

import pytest

from tests.proofs.test_graded_forgeries import FORGERIES, GENUINE, RULES, by_davis
from tests.proofs.test_lean import lean, mutations, same_verdicts  # noqa: F401

pytestmark = pytest.mark.slow


def test_the_forgeries_are_rejected(lean, tmp_path):  # noqa: F811
    assert not any(same_verdicts(lean, tmp_path, [forged for forged, _ in FORGERIES.values()]))


def test_each_rule(lean, tmp_path):  # noqa: F811
    cases = product(range(1, 7), RULES, ["know", "name"], ["worst", "mean"])
    assert all(same_verdicts(lean, tmp_path, [by_davis(*case) for case in cases]))


@pytest.mark.parametrize("name", GENUINE)
def test_mutations(name, lean, tmp_path):  # noqa: F811
    tried = [GENUINE[name], *mutations(GENUINE[name], 100, random.Random(0))]
    found = same_verdicts(lean, tmp_path, tried)
    assert found[0] and not all(found)
