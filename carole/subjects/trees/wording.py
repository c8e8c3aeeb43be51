"""Problems, rules and answers, in the words and figures that a `Result` holds."""

from typing import Any

from carole.search.games.game import Game
from carole.search.trees.solver import Goal
from carole.support.numbers import Exact, exact
from carole.support.wording import plural, with_decimals

MEASURES = {"worst": "in the worst case", "mean": "on average", "fixed": "chosen before any reply"}
STOPS = {
    "know": "Play stops when one object is left, or no question is sure to remove a candidate.",
    "name": "Play stops when the secret has been named, and that guess counts.",
}


def describe_problem(game: Game, goal: Goal) -> dict[str, Any]:
    """The problem as a result states it, which is shorter than a certificate's."""
    fixed = goal.minimize == "fixed"
    minimize = "worst" if fixed else goal.minimize
    problem = {**game.summary, "minimize": minimize, "stop": game.stop, "fixed": fixed}
    return problem if goal.depth is None else problem | {"depth": str(goal.depth)}


def describe_rules(game: Game, goal: Goal) -> str:
    """The game and the goal, in sentences."""
    sentences = [f"{game.words[0].upper()}{game.words[1:]}.", *game.notes]
    if game.costs:
        sentences.append("Each question counts for its cost.")
    if goal.minimize == "fixed" and game.overlaps:
        sentences.append(
            "The questions must be sure to tell apart any two rows of different objects that some "
            "question is sure to."
        )
    elif goal.minimize == "fixed":
        sentences.append("The questions must tell apart any two objects that some question does.")
    else:
        sentences.append(STOPS[game.stop])
    if goal.minimize == "mean":
        unit = "row" if game.summary["game"] == "table" else "secret"
        likely = "as likely as its weight says" if game.weights else "equally likely"
        sentences.append(f"Every {unit} is {likely}.")
    if goal.depth is not None and game.costs:
        sentences.append(f"The questions asked may never cost more than {goal.depth}.")
    elif goal.depth is not None:
        sentences.append(f"No more than {plural(goal.depth, 'question')} may be asked.")
    return " ".join(sentences)


def questions(count: Exact) -> str:
    """A number of questions, which may be a fraction."""
    return f"{with_decimals(count)} {'question' if count == 1 else 'questions'}"


def figures(game: Game, worst: int, total: int) -> dict[str, Any]:
    """A strategy's worst case, total and mean, from the first two in the game's units."""
    found: dict[str, Any] = {"worst": exact(worst, game.unit), "total": None, "mean": None}
    if not game.overlaps:
        scale = game.weights.scale if game.weights else 1
        found["total"] = exact(total, game.unit * scale)
        found["mean"] = exact(total, game.unit * game.mass)
    return found


def describe_range(goal: Goal, lower: Exact, upper: Exact | None, priced: bool = False) -> str:
    """A value or its bounds, as a phrase. If `priced`, they are costs."""
    amount = with_decimals if priced else questions
    measure = MEASURES[goal.minimize]
    if priced and goal.minimize == "fixed":
        measure = f"for questions {measure}"
    if lower == upper:
        words = amount(lower)
    elif upper is None:
        words = f"at least {amount(lower)}"
    else:
        words = f"at least {with_decimals(lower)} and at most {amount(upper)}"
    return f"a cost of {words} {measure}" if priced else f"{words} {measure}"


def describe_optimum(goal: Goal, lower: Exact, upper: Exact | None, priced: bool = False) -> str:
    """The headline for an optimum, or for bounds on it."""
    if lower != upper:
        return f"It takes {describe_range(goal, lower, upper, priced)}."
    if priced:
        return (
            f"It takes {describe_range(goal, lower, upper, priced)}, and no strategy does better."
        )
    measure = MEASURES[goal.minimize]
    if goal.minimize == "mean" and lower:
        verb = "suffices" if lower == 1 else "suffice"
        return f"{questions(lower)} {verb} {measure}, and no strategy does better."
    condition = f" when {measure}" if goal.minimize == "fixed" else f" {measure}"
    return describe_worst(int(lower), condition)


def headline(game: Game, goal: Goal, lower: Exact, upper: Exact | None) -> str:
    """`describe_optimum` for a game. Objects that overlap may differ, though nothing is asked."""
    if upper == 0 and game.overlaps and game.owners.any() and not game.costs:
        return "0 questions suffice: no question is sure to remove a candidate."
    return describe_optimum(goal, lower, upper, bool(game.costs))


def describe_worst(count: int, condition: str = "") -> str:
    """That so many questions suffice, and one fewer does not."""
    if count == 0:
        return "0 questions suffice: there is nothing to tell apart."
    fewer = f"{count - 1} {'does' if count == 2 else 'do'} not"
    return f"{questions(count)} {'suffices' if count == 1 else 'suffice'}{condition}, and {fewer}."
