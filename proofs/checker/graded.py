"""The claim about one strategy: what it costs, whether or not another does better.

The problem's `strategy` is "given" for the very strategy in the certificate, or else names the rule
that this must follow. docs/certificates/graded.md has the format.
"""

from fractions import Fraction

from . import columns, davis, fixed, trees
from .games import read_game
from .listed import Figures, likelihood, mean_figures, read_goal, setting
from .reading import Record, Rejected, Tick, choice, items, printed, short_digest

GIVEN = "given"


def check(certificate: Record, lower: Fraction, upper: Fraction, tick: Tick) -> tuple[str, Figures]:
    """Check that both bounds are the strategy's cost. Say what that is, with its other figures."""
    problem = dict(certificate["problem"])
    is_tree_for_bits = problem.get("game") == "bits" and problem.get("minimize") != "fixed"
    names = [GIVEN, *davis.RULES] if is_tree_for_bits else [GIVEN]
    name = choice(problem.pop("strategy"), "problem, strategy", " ".join(names))
    if "depth" in problem or "first" in problem or certificate["adversary"] is not None:
        raise Rejected("problem: a graded strategy has no depth, first guess or adversary")
    strategy = items(certificate["strategy"], "strategy")
    title = f"Davis's strategy {name}, whose rule was checked at every guess,"
    if name == GIVEN:
        title = f"the certificate's own strategy (digest {short_digest({'strategy': strategy})})"

    figures: Figures = {}
    if problem.get("minimize") == "fixed":
        cost, words = grade_set(problem, strategy, title, tick)
    else:
        cost, words, figures = grade_tree(problem, strategy, name, title, tick)
    if not lower == upper == cost:
        raise Rejected(f"claim: both bounds must be what the strategy takes, {printed(cost)}")
    return words, figures


def grade_set(problem: Record, strategy: list[int], title: str, tick: Tick) -> tuple[Fraction, str]:
    """What some fixed questions cost, and that quantity in words."""
    if problem.get("game") == "bits" and len(strategy) <= (n := columns.read_length(problem)):
        words = f"{columns.setting(n)} Then the number of fixed guesses in {title}"
        return Fraction(columns.replay(n, strategy, tick)), words
    game = read_game(problem, tick)
    read_goal(problem, game)
    amount = "cost of the" if game.priced else "number of"
    words = f"{setting(game, 'fixed')} Then the {amount} fixed questions in {title}"
    return Fraction(fixed.replay(game, strategy, tick), game.unit), words


def grade_tree(
    problem: Record, strategy: list[int], name: str, title: str, tick: Tick
) -> tuple[Fraction, str, Figures]:
    """A tree's worst case or mean, that quantity in words, and all the figures of its replay."""
    game = read_game(problem, tick)
    goal, _ = read_goal(problem, game)
    most, total = trees.replay(game, strategy, tick)
    if name != GIVEN:
        davis.check_rule(game, name, strategy, tick)
    worst = Fraction(most, game.unit)
    mean = Fraction(total, game.unit * game.weight(game.everyone))
    figures = {"worst": printed(worst)}
    if not game.overlapping:
        figures |= mean_figures(problem, game, mean)
    amount = "cost of the questions" if game.priced else "number of questions"
    measure = f"the {amount} that {title} asks in the worst case"
    if goal == "mean":
        measure = f"the mean {amount} that {title} asks, with {likelihood(game)},"
    return mean if goal == "mean" else worst, f"{setting(game, goal)} Then {measure}", figures
