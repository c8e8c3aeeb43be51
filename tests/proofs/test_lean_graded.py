"""Both checkers give one verdict on what a strategy costs."""

import json
import random
from itertools import product

import pytest

import carole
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


def random_table(draw, overlaps):
    cells = ["0", "1", "2", "0|1"] if overlaps else ["0", "1", "2"]
    lines = ["name,w,p,q,r"]
    for _ in range(draw.randint(2, 7)):
        row = [draw.choice("abcde"), draw.choice(["1", "2", "1/3"]), *draw.choices(cells, k=3)]
        lines.append(",".join(row))
    return "\n".join(lines)


def test_strategies_that_carole_grades(lean, tmp_path):  # noqa: F811
    draw = random.Random(0)
    results = [
        carole.mastermind(3, 3, strategy="knuth", minimize="mean"),
        carole.wordle(["bill", "fill", "hill", "pull"], guesses=["bump"], strategy="entropy"),
        carole.liar(100, lies=2, strategy="spencer"),
    ]
    for i in range(40):
        overlaps = i % 4 == 0
        (tmp_path / "key.csv").write_text(random_table(draw, overlaps))
        asked = {"weights": "w", "cost": {"p": "1/2"}} if i % 3 else {"ignore": ["w"]}
        asked["minimize"] = "worst" if overlaps else draw.choice(["worst", "mean"])
        asked["stop"] = draw.choice(["know", "name"])
        results.append(carole.tree(tmp_path / "key.csv", strategy="greedy", split="|", **asked))
    written = [json.loads(bytes(result.strategy_certificate)) for result in results]
    assert all(same_verdicts(lean, tmp_path, written))
