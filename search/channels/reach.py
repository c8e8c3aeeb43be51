"""The sizes beyond which a variant is refused, since its search would not end in useful time."""

from carole.search.channels.solver import Variant

MOST_LIES = 6
MOST_QUESTIONS = 1000  # with a symmetric channel
# With half-lies, by the number of lies: to find the number, and to keep one alive.
HALF_FINDING = {0: MOST_QUESTIONS, 1: 32, 2: 15}
HALF_SURVIVING = {0: MOST_QUESTIONS, 1: 16}
HALF_OTHERWISE = 13


def most_questions(variant: Variant) -> int:
    """The longest game that the variant's search is given."""
    if variant.rules.symmetric:
        return MOST_QUESTIONS
    table = HALF_FINDING if variant.rules.finding else HALF_SURVIVING
    return table.get(variant.lies, HALF_OTHERWISE)


def out_of_reach(variant: Variant) -> str | None:
    """What makes a problem too large, if anything does."""
    if variant.lies > MOST_LIES:
        return f"the variants are solved for at most {MOST_LIES} lies"
    most = most_questions(variant)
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
