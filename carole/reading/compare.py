"""Is a certificate about this table, or these word lists?

The checker cannot know: it sees only the certificate's copy.
The order of rows, columns and words makes no difference to a claim, so it makes none here.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from carole.reading.table import Table
from carole.reading.text import listing, reply_key
from carole.support.wording import plural, shown

# A problem with any other key has a rule that a table cannot state.
KEYS = {"game", "objects", "questions", "rows", "minimize", "stop", "depth", "weights", "costs"}
Row = tuple[str, Fraction, tuple[frozenset[str], ...]]  # a name, a weight, and each cell's replies


def difference(table: Table, problem: dict[str, Any]) -> str | None:
    """The first way in which an accepted certificate's problem is not the table, if any."""
    if problem["game"] != "table":
        return f"it is about the game {shown(problem['game'])}"
    if extra := problem.keys() - KEYS:
        return f"it has a rule, {shown(min(extra))}, that the table has not"
    if (problem["objects"] == "rows") != table.literal:
        return f"it was made {'without' if table.literal else 'with'} --literal"
    for noun, numbers in (("weights", table.weights), ("costs", table.costs)):
        if (noun in problem) != (numbers is not None):
            return f"it has {noun}. See --{noun}" if noun in problem else f"it has no {noun}"
    questions = respelt(table, problem["questions"])
    theirs, ours = Counter(questions), Counter(table.questions)
    if lacking := list(ours - theirs):
        return f"it lacks {plural(len(lacking), 'question')}: {listing(lacking)}. See --ignore"
    if added := list(theirs - ours):
        return f"it has {plural(len(added), 'question')} more: {listing(added)}"
    places = {question: place for place, question in enumerate(questions, 1)}
    for question, cost in zip(table.questions, table.costs or (), strict=False):
        if (stated := Fraction(problem["costs"][places[question] - 1])) != cost:
            return f"it gives {shown(question)} a cost of {stated}, and the table {cost}"
    return cell_difference(table, problem, places)


def respelt(table: Table, questions: list[str]) -> list[str]:
    """The questions as the table spells them. A two-way one has its states' first spellings."""
    own = {*table.questions}
    asked = zip(table.questions, table.keys, table.origins, strict=True)
    spellings = {key(text): text for text, key, origin in asked if origin.sides and key is not str}
    return [q if q in own else spellings.get(reply_key(q), q) for q in questions]


def change_of_reading(earlier: Table, table: Table | None) -> str:
    """Sentences on how the first release read a table, where today's reading differs or fails."""
    opening = "The table is read as carole's first release read it"
    advice = "A key made that way may be wrong for real specimens; carole tree makes a new one."
    if table is None:
        return f"{opening}: today it needs more options. {advice}"
    if earlier.names != table.names:
        return f"{opening}, with the names from another column. {advice}"
    before = {character.name: character for character in earlier.characters}
    changed = [c for c in table.characters if c != before.get(c.name)]
    if measured := [c.name for c in changed if not c.states]:
        how = f"as lists of replies (--lists), and not as measurements: {listing(measured)}"
        return f"{opening}, with ranges {how}. {advice}"
    columns = zip(earlier.columns, table.columns, earlier.questions, strict=False)
    recoded = [name for then, now, name in columns if shape(then) != shape(now)]
    if recoded:
        return f"{opening}, with each code or dash a reply of its own: {listing(recoded)}. {advice}"
    return f"{opening}, which differs only in what some replies or questions are called."


def shape(column: Iterable[tuple[str, ...]]) -> list[list[int]]:
    """A column with its replies numbered in place of their names."""
    numbers: dict[str, int] = {}
    return [[numbers.setdefault(reply, len(numbers)) for reply in cell] for cell in column]


def cell_difference(table: Table, problem: dict[str, Any], places: dict[str, int]) -> str | None:
    """The first difference in the rows. `places` says where a problem's row has each question."""
    rows = [[(c,) if isinstance(c, str) else tuple(c) for c in row] for row in problem["rows"]]
    columns = [[row[places[q]] for row in rows] for q in table.questions]
    weights = [*map(Fraction, problem.get("weights", ()))]
    claimed = rows_of([row[0] for row in problem["rows"]], weights, columns, table.keys)
    actual = rows_of(table.names, table.weights, table.columns, table.keys)
    if found := row_difference(table, claimed, actual):
        return found
    for question, replies, column in zip(table.questions, table.replies, columns, strict=True):
        if len({reply for cell in {*column} for reply in cell}) > len(replies):
            return f"it takes spellings of one reply to {shown(question)} for different replies"
    return None


def wordle_difference(
    answers: Sequence[str], guesses: Sequence[str], problem: dict[str, Any]
) -> str | None:
    """The first way in which an accepted certificate's problem is not Wordle on these lists."""
    if problem["game"] != "wordle":
        return f"it is about the game {shown(problem['game'])}"
    for key, noun, words, advice in (
        ("answers", "answer", answers, ""),
        ("guesses", "allowed word", guesses, ". See --guesses"),
    ):
        if lacking := sorted({*words} - {*problem[key]}):
            return f"it lacks {plural(len(lacking), noun)}: {listing(lacking)}{advice}"
        if added := sorted({*problem[key]} - {*words}):
            return f"it has {plural(len(added), noun)} more: {listing(added)}{advice}"
    return None


def rows_of(
    names: Sequence[str],
    weights: Sequence[Fraction] | None,
    columns: Iterable[Iterable[tuple[str, ...]]],
    keys: Iterable[Callable[[str], str]],
) -> Counter[Row]:
    """The rows in a form that ignores their order, and has each column's replies by their keys."""

    def sets(column: Iterable[tuple[str, ...]], key: Callable[[str], str]) -> list[frozenset[str]]:
        cells = list(column)
        found = {cell: frozenset(map(key, cell)) for cell in {*cells}}
        return [found[cell] for cell in cells]

    weights = weights or [Fraction(1)] * len(names)
    return Counter(zip(names, weights, zip(*map(sets, columns, keys), strict=True), strict=True))


def row_difference(table: Table, claimed: Counter[Row], actual: Counter[Row]) -> str | None:
    """Describe a row that only one side has, by the nearest row on the other side."""
    lacking, added = actual - claimed, claimed - actual
    for name, weight, cells in lacking:
        for named, stated, other in added:
            if (named, other) == (name, cells):
                return f"it gives {shown(name)} a weight of {stated}, and the table {weight}"
        for other in (other for named, _, other in added if named == name):
            question, ours, theirs = next(
                found
                for found in zip(table.questions, cells, other, strict=True)
                if found[1] != found[2]
            )
            return (
                f"for {shown(name)} and {shown(question)} it has {listing(sorted(theirs))}, "
                f"and the table {listing(sorted(ours))}"
            )
        return f"it lacks a row for {shown(name)}"
    return next((f"it has a row more for {shown(name)}" for name, *_ in added), None)
