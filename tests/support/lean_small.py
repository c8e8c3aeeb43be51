"""Write the evidence that Lean's kernel checks alone: `python -m tests.support.lean_small`."""

import json
import textwrap
from itertools import accumulate

import carole
from carole.proofs import lean_runner

FILE = lean_runner.SOURCES / "Carole" / "Spencer" / "SmallEvidence.lean"
HEAD = """import Carole.Spencer.Check
/-! Written by `python -m tests.support.lean_small`. Nothing here is trusted. -/
namespace Carole.Spencer
"""


def array(items):
    return f"#[{', '.join(map(str, items))}]"


def position(counts):
    return f"⟨{array([*accumulate(map(int, counts))][::-1])}⟩"


def steps(strategy):
    def step(q, counts, move, *cited):
        yes, no = ("none" if i is None else f"some {i}" for i in cited)
        return f"⟨{q}, {position(counts)}, {array(move[::-1])}, {yes}, {no}⟩"

    return array(step(*each) for each in strategy)


def row(answer, strategy, adversary):
    translations, rule = adversary["reason"]
    assert not adversary["lemmas"]
    return f"⟨{answer}, {steps(strategy)}, {translations}, .{rule}, #[]⟩"


def evidence(name, k):
    parts = json.loads(bytes(carole.spencer(questions="all", lies=k).certificate))
    found = parts["strategy"]
    rows = ", ".join(map(row, found["answers"], found["rows"], parts["adversary"]))
    constants = ", ".join([*(found[key] for key in "RLM"), position(found["base"])])
    term = f"⟨{constants}, {steps(found['ending'])}, [{rows}]⟩"
    body = textwrap.fill(term, 100, initial_indent="  ", subsequent_indent="  ")
    return f"noncomputable def {name} : Evidence :=\n{body}\n"


if __name__ == "__main__":
    pieces = [HEAD, evidence("oneLie", 1), evidence("twoLies", 2), "end Carole.Spencer\n"]
    FILE.write_text("\n".join(pieces), encoding="utf-8")
