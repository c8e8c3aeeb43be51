"""The sizes beyond which a variant is refused, since its search would not end in useful time."""

from carole.search.channels.solver import Variant

MOST_LIES = 6
MOST_QUESTIONS = 1000  # with a symmetric channel
MOST_POLYGONS = 32  # questions with one half-lie, to find the number
# The questions for any other half-lies. With a time limit, the table gives bounds beyond its reach.
MOST_IN_TABLE = {1: 14, 2: 12}  # by the number of lies
MOST_WITH_MORE_LIES = 11
MOST_FOR_BOUNDS = 30


def most_questions(variant: Variant, timed: bool) -> int:
    """The longest game that the variant's search is given, with a time limit or without."""
    if variant.rules.symmetric or variant.lies == 0:
        return MOST_QUESTIONS
    if variant.rules.finding and variant.lies == 1:
        return MOST_POLYGONS
    return MOST_FOR_BOUNDS if timed else MOST_IN_TABLE.get(variant.lies, MOST_WITH_MORE_LIES)


def out_of_reach(variant: Variant, timed: bool) -> str | None:
    """What makes a problem too large, if anything does."""
    if variant.lies > MOST_LIES:
        return f"the variants are solved for at most {MOST_LIES} lies"
    most = most_questions(variant, timed)
    limit = f"with these rules and lies, the search is for at most {most} questions"
    if variant.questions is not None:
        return limit if variant.questions > most else None
    return f"{limit}, and this start needs more" if outlasts(variant, most) else None


def outlasts(variant: Variant, q: int) -> bool:
    """Whether the start's chips are too many to be told apart, or removed, in q questions."""
    sums, _ = variant.game(q)
    if variant.rules.symmetric:
        return variant.rules.excess(sums, q) > 0
    # An estimate is enough here. A half-lie can be told at about half of the questions.
    return variant.rules.weight(sums, q // 2) > 1 << q
