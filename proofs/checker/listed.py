"""The claim about a game whose secrets are listed."""

from fractions import Fraction
from math import ceil, floor
from typing import Any

from . import columns, fixed, trees
from .games import read_game
from .reading import Rejected, Tick, choice, fraction, printed, whole


def check(
    certificate: dict[str, Any], lower: Fraction, upper: Fraction, tick: Tick, jobs: int
) -> str:
    """Check both bounds, and say what they are bounds on."""
    problem, strategy, adversary = (certificate[k] for k in ("problem", "strategy", "adversary"))
    if type(problem) is dict and (problem.get("game"), problem.get("minimize")) == (
        "bits",
        "fixed",
    ):
        return columns.check(certificate, lower, upper, tick)
    game = read_game(problem, tick)
    goal = choice(problem["minimize"], "problem, minimize", "worst mean fixed")
    read_depth = fraction if game.priced else whole
    depth = read_depth(problem["depth"], "problem, depth") if "depth" in problem else None
    if (depth is not None and goal != "mean") or (goal == "fixed" and not game.free):
        raise Rejected("problem: a depth goes only with mean, and fixed only with know")
    if goal == "mean" and game.overlapping:
        raise Rejected("problem: where a cell allows several replies there is no mean")

    amount = "cost of the questions" if game.priced else "number of questions"
    scale = game.unit * (game.weight(game.everyone) if goal == "mean" else 1)
    if goal == "fixed":
        cost = fixed.replay(game, strategy, tick)
        measure = f"the least {amount}, all chosen before any reply,"
    else:
        cost, total = trees.replay(game, strategy, tick)
        if depth is not None and (worst := Fraction(cost, game.unit)) > depth:
            most = printed(worst)
            raise Rejected(f"strategy: it asks up to {most} questions, over the depth of {depth}")
        measure = f"the least {amount} in the worst case"
    if goal == "mean":
        likely = f"all {printed(scale // game.unit)} secrets equally likely"
        likely = "each row as likely as its weight says" if game.weighted else likely
        cost, measure = total, f"the least mean {amount}, with {likely}"
        verb = "spending" if game.priced else "asking"
        measure += "," if depth is None else f" and never {verb} over {depth},"
    if (reached := Fraction(cost, scale)) != upper:
        taken = printed(reached)
        raise Rejected(f"claim: the upper bound is {upper}, but the strategy takes {taken}")

    if goal == "fixed":
        shown = fixed.lower_bound(game, adversary, ceil(lower * scale), tick)
    else:
        cap = None if depth is None else floor(depth * game.unit)
        shown = trees.lower_bound(game, goal == "worst", adversary, cap, tick, jobs)
    if Fraction(shown, scale) < lower:
        only = printed(Fraction(shown, scale))
        raise Rejected(f"claim: the lower bound is {lower}, but the adversary shows only {only}")

    stop = "the secret is named"
    if game.free:
        stop = "one object is left, or no question is sure to remove a candidate"
    if goal == "fixed" and game.overlapping:
        aim = "any two rows of different objects that some question is sure to tell apart"
        return f"{game.words}. The questions must be sure to tell apart {aim}. Then {measure}"
    return f"{game.words}. Play stops when {stop}. Then {measure}"
