"""A whole certificate: its problem, its claim, and the evidence for each bound."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil
from pathlib import Path
from typing import Any

from . import fixed, liar, trees
from .games import read_game
from .reading import MAX_BYTES, Rejected, Tick, choice, fields, fraction, parse, read, whole


@dataclass(frozen=True)
class Claim:
    """What the checker accepted: the optimum of `problem` lies in [lower, upper]."""

    problem: dict[str, Any] = field(repr=False)
    lower: int | Fraction
    upper: int | Fraction
    words: str

    def __str__(self) -> str:
        return self.words


def check_file(path: str | Path, max_bytes: int = MAX_BYTES) -> Claim:
    return check_text(read(path, max_bytes))


def check_text(data: bytes, tick: Tick = lambda: None) -> Claim:
    """The claim of a certificate, or Rejected."""
    certificate = parse(data, tick)
    version = certificate.get("format") if type(certificate) is dict else None
    if type(version) is not int or version != 1:
        raise Rejected('this checker reads certificates with "format": 1')
    fields(certificate, "certificate", "format problem claim strategy adversary")
    claim = fields(certificate["claim"], "claim", "lower upper")
    lower, upper = fraction(claim["lower"], "claim"), fraction(claim["upper"], "claim")
    problem = certificate["problem"]
    if type(problem) is dict and problem.get("game") == "liar":
        words = liar.check(certificate, tick)
    else:
        words = check_tree(certificate, lower, upper, tick)
    if lower > upper:  # Sound rules never let this happen.
        raise Rejected("claim: the lower bound is over the upper one")
    verdict = f"exactly {upper}" if lower == upper else f"at least {lower} and at most {upper}"
    low, high = (x.numerator if x.denominator == 1 else x for x in (lower, upper))
    return Claim(problem, low, high, f"{words} is {verdict}.")


def check_tree(certificate: dict[str, Any], lower: Fraction, upper: Fraction, tick: Tick) -> str:
    """Check both bounds for a game whose secrets are listed, and say what they are bounds on."""
    problem, strategy, adversary = (certificate[k] for k in ("problem", "strategy", "adversary"))
    game = read_game(problem, tick)
    goal = choice(problem["minimize"], "problem, minimize", "worst mean fixed")
    depth = whole(problem["depth"], "problem, depth") if "depth" in problem else None
    if (depth is not None and goal != "mean") or (goal == "fixed" and not game.free):
        raise Rejected("problem: a depth goes only with mean, and fixed only with know")

    if goal == "fixed":
        reached = Fraction(fixed.replay(game, strategy, tick))
        measure = "the least number of questions, all chosen before any reply,"
    else:
        worst, total = trees.replay(game, strategy, tick)
        if depth is not None and worst > depth:
            raise Rejected(f"strategy: it asks up to {worst} questions, over the depth of {depth}")
        reached, measure = Fraction(worst), "the least number of questions in the worst case"
    scale = game.weight(game.everyone) if goal == "mean" else 1
    if goal == "mean":
        reached, measure = Fraction(total, scale), "the least mean number of questions"
        measure += f", with all {scale} secrets equally likely"
        measure += "," if depth is None else f" and never asking over {depth},"
    if reached != upper:
        raise Rejected(f"claim: the upper bound is {upper}, but the strategy takes {reached}")

    if goal == "fixed":
        shown = fixed.lower_bound(game, adversary, ceil(lower), tick)
    else:
        shown = trees.Adversary(game, goal == "worst", tick).check(adversary, depth)
    if Fraction(shown, scale) < lower:
        only = Fraction(shown, scale)
        raise Rejected(f"claim: the lower bound is {lower}, but the adversary shows only {only}")

    stop = "the secret is named"
    if game.free:
        stop = "one object is left, or no question is sure to remove a candidate"
    return f"{game.words}. Play stops when {stop}. Then {measure}"
