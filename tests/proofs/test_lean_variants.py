"""Both checkers give one verdict on the variants of the liar game."""

import json
import random
from itertools import product

import pytest

import carole
from tests.proofs.test_channel_forgeries import FORGERIES, GENUINE, genuine
from tests.proofs.test_lean import accepts, lean  # noqa: F401
from tests.proofs.test_lean_general import agree, mutations  # noqa: F401
from tests.support.brute_channels import HALF, PATHOLOGICAL, TERNARY, VARIANTS
from tests.support.forging import altered

pytestmark = pytest.mark.slow

RULES = ["end", "volume", "congruence", "overlap"]


def solved(*arguments, **options):
    return json.loads(bytes(carole.liar(*arguments, **options).certificate))


def test_the_forgeries_are_rejected(agree):  # noqa: F811
    assert not any(agree(altered(genuine(name), change) for name, change, _ in FORGERIES.values()))


@pytest.mark.parametrize("name", GENUINE)
def test_mutations(name, agree):  # noqa: F811
    found = agree([genuine(name), *mutations(genuine(name), 150, random.Random(0))])
    assert found[0] and not all(found)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_each_form_of_problem(variant, agree):  # noqa: F811
    originals = [
        solved(1, lies=0, **variant),
        solved(5, lies=1, **variant),
        solved(position=[1, 0, 3], **variant),
        *(solved(questions=q, lies=k, **variant) for q, k in product(range(5), range(3))),
    ]
    assert all(agree(originals))
    draw = random.Random(0)
    assert not all(agree(forged for o in originals for forged in mutations(o, 10, draw)))


@pytest.mark.parametrize("name", [name for name in VARIANTS if "half" not in name])
def test_each_rule_refutes_the_same_games(name, agree):  # noqa: F811
    """Paul loses all of these, narrowly. So the verdicts turn on just how strong each rule is."""
    draw = random.Random(0)
    tried = []
    for lies in [1, 2, 3] * 6:
        cells = [draw.choice([0, 1, 2, draw.randrange(30)]) for _ in range(lies)]
        by_position = solved(position=[*cells, draw.randrange(1, 30)], **VARIANTS[name])
        by_numbers = solved(questions=draw.randrange(1, 9), lies=lies, **VARIANTS[name])
        for original, count, rule in product([by_position, by_numbers], range(lies + 1), RULES):
            adversary = {"reason": [count, rule], "lemmas": [], "cuts": []}
            tried.append(original | {"adversary": adversary})
    assert set(agree(tried)) == {True, False}


@pytest.mark.parametrize(
    ("questions", "lies", "variant"), [(60, 3, TERNARY), (40, 4, PATHOLOGICAL), (14, 1, HALF)]
)
def test_larger_games(questions, lies, variant, lean):  # noqa: F811
    accepts(carole.liar(questions=questions, lies=lies, **variant))
