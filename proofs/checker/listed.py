"""The claim about a game whose secrets are listed."""

from fractions import Fraction
from math import ceil, floor
from typing import Any

from . import columns, fixed, restricted, trees
from .game import Game
from .games import read_game
from .reading import Record, Rejected, Tick, choice, fraction, printed, whole

Figures = dict[str, str]  # exact numbers, by the names that a result gives them


def read_goal(problem: Record, game: Game) -> tuple[str, Fraction | int | None]:
    """What is minimized, and the limit on the depth if there is one."""
    goal = choice(problem["minimize"], "problem, minimize", "worst mean fixed")
    read_depth = fraction if game.priced else whole
    depth = read_depth(problem["depth"], "problem, depth") if "depth" in problem else None
    if (depth is not None and goal != "mean") or (goal == "fixed" and not game.free):
        raise Rejected("problem: a depth goes only with mean, and fixed only with know")
    if goal == "mean" and game.overlapping:
        raise Rejected("problem: where a cell allows several replies there is no mean")
    return goal, depth


def replay(game: Game, goal: str, depth: Fraction | int | None, strategy: Any, tick: Tick) -> int:
    """What a strategy costs, in units. For a mean, this is the total over all the secrets."""
    if goal == "fixed":
        return fixed.replay(game, strategy, tick)
    worst, total = trees.replay(game, strategy, tick)
    if depth is not None and Fraction(worst, game.unit) > depth:
        most = printed(Fraction(worst, game.unit))
        raise Rejected(f"strategy: it asks up to {most} questions, over the depth of {depth}")
    return total if goal == "mean" else worst


def likelihood(game: Game) -> str:
    """What a mean is taken over."""
    if game.weighted:
        return "each row as likely as its weight says"
    return f"all {printed(game.weight(game.everyone))} secrets equally likely"


def setting(game: Game, goal: str) -> str:
    """The game and what ends it, in sentences."""
    if goal == "fixed" and game.overlapping:
        aim = "any two rows of different objects that some question is sure to tell apart"
        return f"{game.words}. The questions must be sure to tell apart {aim}."
    stop = "the secret is named"
    if game.free:
        stop = "one object is left, or no question is sure to remove a candidate"
    return f"{game.words}. Play stops when {stop}."


def describe(game: Game, goal: str, depth: Fraction | int | None) -> str:
    """The game, and the quantity that the claim bounds, in words."""
    amount = "cost of the questions" if game.priced else "number of questions"
    if goal == "fixed":
        measure = f"the least {amount}, all chosen before any reply,"
    elif goal == "worst":
        measure = f"the least {amount} in the worst case"
    else:
        verb = "spending" if game.priced else "asking"
        limit = "" if depth is None else f" and never {verb} over {depth}"
        measure = f"the least mean {amount}, with {likelihood(game)}{limit},"
    return f"{setting(game, goal)} Then {measure}"


def mean_figures(problem: Record, game: Game, mean: Fraction) -> Figures:
    """A mean and its total, in which each secret counts once, or for its weight as written."""
    mass = sum(map(Fraction, problem["weights"])) if game.weighted else game.weight(game.everyone)
    return {"mean": printed(mean), "total": printed(mean * mass)}


def check(
    certificate: Record, lower: Fraction, upper: Fraction, tick: Tick, jobs: int
) -> tuple[str, Figures]:
    """Check both bounds. Say what they are bounds on, and what figures follow if they meet."""
    problem = certificate["problem"]
    is_bits = type(problem) is dict and problem.get("game") == "bits"
    if is_bits and problem.get("minimize") == "fixed":
        return columns.check(certificate, lower, upper, tick), {}
    game = read_game(problem, tick)
    goal, depth = read_goal(problem, game)
    # The rules work in whole numbers, which are the claim's times this.
    scale = game.unit * (game.weight(game.everyone) if goal == "mean" else 1)

    cost = replay(game, goal, depth, certificate["strategy"], tick)
    reached = Fraction(cost, scale)
    if reached != upper:
        taken = printed(reached)
        raise Rejected(f"claim: the upper bound is {upper}, but the strategy takes {taken}")

    adversary = certificate["adversary"]
    if goal == "fixed":
        shown = fixed.lower_bound(game, adversary, ceil(lower * scale), tick)
    elif game.restricted:
        cap = None if depth is None else floor(depth)
        shown = restricted.lower_bound(game, goal == "worst", adversary, cap, tick, jobs, cost)
    else:
        cap = None if depth is None else floor(depth * game.unit)
        shown = trees.lower_bound(game, goal == "worst", adversary, cap, tick, jobs, cost)
    if Fraction(shown, scale) < lower:
        only = printed(Fraction(shown, scale))
        raise Rejected(f"claim: the lower bound is {lower}, but the adversary shows only {only}")
    figures: Figures = {}
    if lower == upper and goal != "fixed":
        figures = mean_figures(problem, game, upper) if goal == "mean" else {"worst": str(upper)}
    return describe(game, goal, depth), figures
