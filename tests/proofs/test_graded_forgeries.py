"""What one strategy costs: certificates from plain play, and forgeries that break one rule each."""

from fractions import Fraction
from math import prod

import pytest

import carole
from tests.support.forging import GONE
from tests.support.games import check

RULES = ["find-ones", "try-possible", "minimizing", "minimizing-candidates"]


def claiming(problem, value, strategy):
    claim = {"lower": str(value), "upper": str(value)}
    return {
        "format": 1,
        "problem": problem,
        "claim": claim,
        "strategy": strategy,
        "adversary": None,
    }


def by_davis(n, rule, stop="know", minimize="mean"):
    """The certificate of a rule, as the paper words it."""

    def parts(candidates, guess):
        return [[s for s in candidates if n - (s ^ guess).bit_count() == r] for r in range(n + 1)]

    def choose(candidates, depth):
        if len(candidates) == 1 or rule == "try-possible":
            return candidates[0]
        if rule == "find-ones":
            return int("0" * depth + "1" * (n - depth), 2)
        guesses = range(2**n) if rule == "minimizing" else candidates
        return min(guesses, key=lambda g: prod(len(p) ** len(p) for p in parts(candidates, g)))

    strategy = []
    depths = []

    def play(candidates, depth):
        strategy.append(guess := choose(candidates, depth))
        for reply, part in enumerate(parts(candidates, guess)):
            if len(part) > 1 or (part and stop == "name" and reply < n):
                play(part, depth + 1)
            elif part:
                depths.append(depth + 1)

    play([*range(2**n)], 0)
    problem = {"game": "bits", "n": str(n), "minimize": minimize, "stop": stop, "strategy": rule}
    value = max(depths) if minimize == "worst" else Fraction(sum(depths), 2**n)
    return claiming(problem, value, strategy)


def given(value, strategy, minimize="worst", **problem):
    goal = {"minimize": minimize, "stop": "know", "strategy": "given"}
    return claiming(goal | problem, value, strategy)


def table(*cells, **more):
    rows = [[name, *row] for name, row in zip("abc", cells, strict=True)]
    return {"game": "table", "questions": ["p", "q"], "rows": rows, "objects": "names"} | more


PRICED = table("00", "10", "11", costs=["1/2", "3"], weights=["1/2", "1", "0"])
WORDLE = {"game": "wordle", "answers": ["ab", "ac", "ad"], "guesses": ["ab", "ac", "ad", "bc"]}
GENUINE = {
    "number": given(4, [0, 1, 2, 3], game="number", n="5"),
    "wasteful": given(3, [0, 0, 1], **table("00", "10", "11")),
    # Asking q first costs 3 for c, and 7/2 for a and b, which have all the weight.
    "priced": given("7/2", [1, 0], "mean", **PRICED),
    "overlapping": given(2, [0, 1, 1], **table("00", [["0", "1"], "1"], "10")),
    "set": given("7", [1, 0, 0, 1], "fixed", **PRICED),
    "plain set": given(3, [0, 1, 3], "fixed", game="number", n="5"),
    "bits set": given(3, [0, 1, 2], "fixed", game="bits", n="3"),
    "long bits set": given(3, [0, 3, 1], "fixed", game="bits", n="2"),
    "wordle": given(2, [0, 3], **WORDLE),
    "hard mode": given(2, [0, 1], **WORDLE, restrict="hard"),
    **{rule: by_davis(5, rule) for rule in RULES},
}


def value(text):
    return {"claim": {"lower": text, "upper": text}}


def forged(name, **changes):
    """A key of the certificate, or else of its problem, is changed."""
    original = GENUINE[name]
    own = {key: changes.pop(key) for key in ("claim", "adversary") if key in changes}
    if "questions" in changes:
        own["strategy"] = changes.pop("questions")
    problem = {k: v for k, v in (original["problem"] | changes).items() if v is not GONE}
    return original | own | {"problem": problem}


def other_tie():
    """All first guesses tie, and the rule takes the least."""
    return given(2, [1, 0], game="bits", n="2") | {"problem": by_davis(2, "minimizing")["problem"]}


FORGERIES = {
    "too cheap": (forged("number", **value("3")), "both bounds"),
    "too dear": (forged("number", **value("5")), "both bounds"),
    "only an upper bound": (forged("number", claim={"lower": "7/2", "upper": "4"}), "both bounds"),
    "without its weights": (forged("priced", weights=GONE), "both bounds"),
    "without its costs": (forged("set", costs=GONE), "both bounds"),
    "a repeat for free": (forged("set", **value("7/2")), "both bounds"),
    "ends early": (forged("number", questions=[0, 1, 2], **value("3")), "ends before"),
    "a branch is missing": (forged("overlapping", questions=[0, 1]), "ends before"),
    "goes on": (forged("number", questions=[0, 1, 2, 3, 4]), "already over"),
    "no such question": (forged("wasteful", questions=[0, 2, 1]), "expected an index"),
    "a set that fails": (forged("plain set", questions=[0, 1, 1]), "same replies"),
    "a priced set that fails": (forged("set", questions=[1], **value("3")), "same replies"),
    "guesses that fail": (forged("bits set", questions=[0, 1, 7]), "same replies"),
    "many guesses that fail": (forged("long bits set", questions=[0, 3, 0]), "same replies"),
    "an adversary": (forged("number", adversary=[]), "no depth, first guess or adversary"),
    "a depth": (forged("priced", depth="9"), "no depth, first guess or adversary"),
    "a first guess": (forged("wordle", first="ab"), "no depth, first guess or adversary"),
    "a hint unused": (forged("wordle", restrict="hard"), "not allowed there"),
    "no candidate": (forged("wordle", restrict="candidates"), "not allowed there"),
    "passed off as the optimum": (forged("number", strategy=GONE, adversary=[]), "shows only"),
    "a rule for another game": (forged("number", strategy="try-possible"), "one of: given$"),
    "a rule for a set": (forged("bits set", strategy="find-ones"), "one of: given$"),
    "a rule of floats": (forged("minimizing", strategy="minimizing-as-printed"), "one of"),
    "a tie broken otherwise": (other_tie() | value("3/2"), "the rule minimizing guesses 0"),
    **{
        f"{real} as {named}": (forged(real, strategy=named), f"the rule {named} guesses")
        for real in RULES
        for named in RULES
        if real != named
    },
}


@pytest.mark.parametrize("name", GENUINE)
def test_a_genuine_certificate(name):
    claim = check(GENUINE[name])
    assert claim.lower == claim.upper == Fraction(GENUINE[name]["claim"]["upper"])
    assert "least" not in str(claim)


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery(name):
    certificate, reason = FORGERIES[name]
    with pytest.raises(carole.Rejected, match=reason):
        check(certificate)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("stop", ["know", "name"])
def test_each_rule_is_the_papers(rule, stop):
    for n in range(1, 7):
        worst = by_davis(n, rule, stop, "worst")
        mean = by_davis(n, rule, stop)
        total = Fraction(mean["claim"]["upper"]) * 2**n
        figures = {"worst": worst["claim"]["upper"], "mean": mean["claim"]["upper"]}
        assert check(worst).figures == check(mean).figures == figures | {"total": str(total)}


def test_the_figures_of_a_general_table():
    assert check(GENUINE["priced"]).figures == {"worst": "7/2", "mean": "7/2", "total": "21/4"}
    assert check(GENUINE["overlapping"]).figures == {"worst": "2"}
