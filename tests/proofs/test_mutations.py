"""However a certificate is mutated, it is rejected or its claim is true."""

import copy
import random
from fractions import Fraction

import pytest

import carole
from tests.support import brute
from tests.support.forging import mutate
from tests.support.games import certificate_of, check, lopsided


def truth(problem):
    by_name = problem["objects"] == "names"
    rows = [[row[0] if by_name else i, *row[1:]] for i, row in enumerate(problem["rows"])]
    if problem["minimize"] == "fixed":
        return brute.fixed_optimum(rows)
    depth = int(problem["depth"]) if "depth" in problem else None
    cost = brute.optimum(rows, problem["minimize"], problem["stop"], depth)
    return Fraction(cost, len(rows) if problem["minimize"] == "mean" else 1)


OPTIONS = [
    {},
    {"minimize": "mean"},
    {"minimize": "mean", "depth": 7},
    {"fixed": True},
    {"stop": "name"},
]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_random_mutations(options):
    draw, verdicts = random.Random(0), {"accepted": 0, "rejected": 0}
    for seed in range(6):
        size = (8, 5) if "stop" in options else (13, 8)
        original = certificate_of(lopsided(*size, seed, 0.18, [None, 9][seed % 2]), **options)
        for _ in range(150):
            forged = copy.deepcopy(original)
            for _ in range(draw.randint(1, 2)):
                mutate(forged, draw)
            try:
                claim = check(forged)
            except carole.Rejected:
                verdicts["rejected"] += 1
            else:
                verdicts["accepted"] += 1
                assert claim.lower <= truth(forged["problem"]) <= claim.upper
    assert min(verdicts.values()) > 20


@pytest.mark.slow
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_an_adversary_does_not_outlive_a_change_that_makes_the_game_easier(options):
    """A true strategy for the new game, so that the lower bound alone is on trial."""
    draw, easier = random.Random(1), 0
    for seed in range(150):
        rows = lopsided(*((8, 5) if "stop" in options else (13, 8)), seed, 0.18)
        try:
            old = certificate_of(rows, check=False, **options)
            for _ in range(2):
                draw.choice(rows[1:])[draw.randrange(1, len(rows[0]))] ^= 1
            new = certificate_of(rows, check=False, **options)
        except carole.InputError:  # nothing keeps within the depth
            continue
        if Fraction(old["claim"]["lower"]) > truth(new["problem"]):
            easier += 1
            new["adversary"], new["claim"]["lower"] = old["adversary"], old["claim"]["lower"]
            with pytest.raises(carole.Rejected):
                check(new)
    assert easier >= 5
