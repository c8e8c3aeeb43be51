"""The blog post "guessing games 1" (26 January 2009): higher or lower, and twenty questions."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import partial

from carole.proofs.theorems.entry import Cases, Formula, Span, entry, equal, failing_sizes
from carole.proofs.theorems.searches import Searches, Solved, optimum
from carole.search.games.game import Game, tabulate
from carole.search.games.number import higher_or_lower
from carole.search.trees.strategy import HEURISTICS

SOURCE = 'The blog post "guessing games 1"'
BISECTION = "Binary search, played on every number, against the certified optimum."


def yes_or_no(objects: Sequence[Hashable], questions: Mapping[str, Collection[Hashable]]) -> Game:
    """A game in which each question is given by the objects that reply yes."""
    columns = [["yes" if x in yes else "no" for x in objects] for yes in questions.values()]
    return tabulate(objects, list(questions), columns, by_name=True)


def guesses(n: int, choose: Formula) -> list[int]:
    """How many each secret takes, where `choose` picks a guess from what is still possible."""
    counts = []
    waiting = [(1, n, 1)]
    while waiting:
        low, high, count = waiting.pop()
        if low <= high:
            counts.append(count)
            guess = choose(low, high)
            waiting += [(low, guess - 1, count + 1), (guess + 1, high, count + 1)]
    return counts


def middle(low: int, high: int) -> int:
    return (low + high) // 2


def best_for_number(searches: Searches, n: int, minimize: str) -> Solved:
    return searches.best_tree(higher_or_lower(n), minimize, "name")


def best_with_all_sets(searches: Searches, n: int) -> Solved:
    sets = {f"{mask:0{n}b}": [i for i in range(n) if mask >> i & 1] for mask in range(1, 2**n)}
    return searches.best_tree(yes_or_no(range(n), sets), "worst")


def best_for_dictionary(searches: Searches, questions: str) -> Solved:
    """The post's seven objects, with "all" its questions or with its "guesses" alone."""
    objects = ["barrel", "cat", "dog", "ball", "fish", "box", "building"]
    direct = {f"Is it a {name}?": [name] for name in objects}
    general = {
        "Is it an animal?": ["cat", "dog", "fish"],
        "Can you play with it?": ["cat", "dog", "ball", "box"],
        "Does it begin with b?": ["barrel", "ball", "box", "building"],
    }
    allowed = general | direct if questions == "all" else direct
    return searches.best_tree(yes_or_no(objects, allowed), "worst")


@entry(
    f"{SOURCE}, which gives 5 for n = 20",
    "In higher or lower on 1..n, binary search has the best worst case.",
    routes=BISECTION,
    formula=middle,
    witness=optimum(partial(best_for_number, minimize="worst")),
    n=Span(1, 64, 2000),
)
def binary_search_worst(searches: Searches, choose: Formula, n: int) -> Cases:
    solved = best_for_number(searches, n, "worst")
    yield equal(max(guesses(n, choose)), solved.value)


@entry(
    f"{SOURCE}, which gives 3.7 for n = 20",
    "In higher or lower on 1..n, binary search has the best average.",
    routes=BISECTION,
    formula=middle,
    witness=optimum(partial(best_for_number, minimize="mean")),
    n=Span(1, 64, 2000),
)
def binary_search_mean(searches: Searches, choose: Formula, n: int) -> Cases:
    solved = best_for_number(searches, n, "mean")
    yield equal(Fraction(sum(guesses(n, choose)), n), solved.value)


@entry(
    SOURCE,
    "If any set may be asked about, n objects take log2(n) questions, rounded up.",
    routes="The formula, against the certified optimum for the table of all sets.",
    formula=lambda n: (n - 1).bit_length(),
    witness=optimum(best_with_all_sets),
    n=Span(2, 9, 14),
)
def twenty_questions(searches: Searches, formula: Formula, n: int) -> Cases:
    solved = best_with_all_sets(searches, n)
    yield equal(formula(n), solved.value)


@entry(
    SOURCE,
    "Its dictionary of seven objects takes 3 questions, and 6 by just guessing.",
    routes="The quoted heights, against the certified optimum for each list of questions.",
    formula={"all": 3, "guesses": 6}.__getitem__,
    witness=optimum(best_for_dictionary),
)
def blog_dictionary(searches: Searches, quoted: Formula) -> Cases:
    for questions in ("all", "guesses"):
        solved = best_for_dictionary(searches, questions)
        yield equal(quoted(questions), solved.value, questions=questions)


def couples(n: int) -> Game:
    """A game in which the evenest question, about the left objects, spoils all the others."""
    pairs = {f"Is it in pair {i}?": [f"left {i}", f"right {i}"] for i in range(1, n + 1)}
    others = {
        "Is it the first single?": ["single 1"],
        "Is it a left?": [a for a, _ in pairs.values()],
    }
    objects = [*(name for pair in pairs.values() for name in pair), "single 1", "single 2"]
    return yes_or_no(objects, pairs | others)


@entry(
    f"{SOURCE}, which says that it is false",
    "Always asking the question that splits most evenly gives the best worst case.",
    recorded="false",
    hypotheses="It is tried on n pairs of objects and two singles. One may ask for a pair, for the "
    "first single, or for the left ones of all pairs.",
    routes="The greedy rule, played on every object, against the certified optimum.",
    formula=HEURISTICS["greedy"],
    witness=optimum(lambda searches, n: searches.best_tree(couples(n), "worst")),
    report=failing_sizes,
    n=Span(1, 6, 16),
)
def greedy_optimal(searches: Searches, play: Formula, n: int) -> Cases:
    game = couples(n)
    solved = searches.best_tree(game, "worst")
    yield equal(max(play(game, searches.clock).histogram), solved.value)
