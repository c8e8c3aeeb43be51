"""The argument of a liar certificate. `q` is a number of questions, and `k` of lies."""

from collections.abc import Iterator
from math import comb, gcd
from typing import Any

from carole.core.subject import MOST_CASES, MOST_LEVELS, Saved
from carole.drawing.liar import in_words
from carole.exact.liar import Move, Position, ball, no, weight, yes
from carole.subjects.codes.explain import WHOLE_DIGITS, short
from carole.subjects.liar.solving import problem_from
from carole.support.wording import plural

MOST_TERMS = 4  # of a weight's sum that are written out
WEIGHTS = (
    "A position such as (3, 2) counts the candidates by the lies told of them: 3 with none, 2 with "
    "one. A candidate's weight is the number of ways in which the remaining replies could go if it "
    "were the secret. With q questions left there are 2^q ways in all, and Paul wins only if no "
    "two candidates share one. So he loses any position that weighs over 2^q."
)


def named(position: Position) -> str:
    return f"({', '.join(map(short, position))})"


def beside_limit(total: int, q: int) -> str:
    """A weight, and whether q questions have room for it."""
    return f"{short(total)}, {'over' if total > 2**q else 'within'} 2^{q} = {short(2**q)}"


def weighed(position: Position, q: int) -> str:
    """A position's weight, with the working.

    >>> weighed((3, 2), 4)
    '3 * 5 + 2 = 17, over 2^4 = 16'
    """
    total = weight(position, q)
    k = len(position) - 1
    terms = [
        f"{short(x)} * {short(ball(q, k - i))}" if i < k else short(x)
        for i, x in enumerate(position)
        if x
    ]
    if len(terms) > MOST_TERMS or terms == [short(total)]:
        return beside_limit(total, q)
    return f"{' + '.join(terms)} = {beside_limit(total, q)}"


def by_parity(position: Position, q: int) -> str | None:
    """Spencer's own argument, where an odd number that cannot be halved is enough."""
    n = max(position)
    if n < sum(position) or n % 2 == 0 or q < 1:
        return None
    after = no(position, tuple(x // 2 for x in position))
    if weight(after, q - 1) <= 2 ** (q - 1):
        return None
    best = f"asks about {short(n // 2)} of them."
    if position[0] and n < 10**WHOLE_DIGITS:
        best = f'is "{in_words(((1, n // 2),))}"'
    return (
        f"But {short(n)} numbers cannot be split into two equal groups. The first question that "
        f"splits them best {best} If Carole says no, the position is {named(after)}, "
        f"and with {plural(q - 1, 'question')} left it weighs "
        f"{weighed(after, q - 1)}. After any other question, one of her replies "
        "leaves at least as much."
    )


def by_congruence(position: Position, q: int) -> Iterator[str]:
    """Spencer's congruences, which round the weight up after each of the first questions."""
    k = len(position) - 1
    core = (*position[:-1], 0)
    cells = [i for i, x in enumerate(core) if x]
    n = sum(core)
    if core != position:
        yield f"Leave out the numbers that have no lie left, which only helps Paul: {named(core)}."
    if parity := by_parity(core, q):
        yield parity
        return
    yield (
        "But Carole can always give the heavier reply, which keeps at least half of the weight. "
        "And until a number can drop out, the weight changes only by fixed amounts (Spencer's "
        "congruences), so the half is rounded up:"
    )
    least = weight(core, q)
    lines = []
    for i in range(1, min(q, k - cells[-1]) + 1):
        residue = n * ball(q - i, k - cells[-1] - i)
        modulus = gcd(*(comb(q - i, k - j) for j in range(cells[0], cells[-1] + i)))
        half = (least + 1) // 2
        least = half + (residue - half) % modulus if modulus else residue
        known = f"{short(residue % modulus)} modulo {short(modulus)}" if modulus else "fixed"
        verdict = beside_limit(least, q - i)
        lines.append(f"- After {plural(i, 'question')} it is {known}, so at least {verdict}.")
        if least > 2 ** (q - i):
            break
    if len(lines) > MOST_CASES:
        lines[MOST_CASES - 2 : -1] = ["- And so on."]
    yield from lines


def groups(position: Position, steps: list[Any]) -> Iterator[tuple[Move, Move, str, list[Any]]]:
    """The least and the greatest move of each group, Carole's reply to it, and her reason."""
    boxes = [((0,) * len(position), position)]
    for step in steps:
        low, high = boxes.pop()
        if len(step) == 2:
            cell, cut = step[0], int(step[1])
            boxes.append(((*low[:cell], cut + 1, *low[cell + 1 :]), high))
            boxes.append((low, (*high[:cell], cut, *high[cell + 1 :])))
        else:
            yield low, high, step[0], step[1:]


def translated(position: Position, q: int, count: int) -> tuple[Position, int]:
    """Berlekamp's translation, so many times: each takes away one lie and three questions."""
    return position[: len(position) - count], q - 3 * count


def in_brief(position: Position, q: int, reason: list[Any]) -> str:
    """Why Paul loses a position, in one clause."""
    count, rule = reason
    position, q = translated(position, q, count)
    start = f"its translation {named(position)}, for {plural(q, 'question')}," if count else "it"
    if rule == "volume":
        return f"{start} weighs {weighed(position, q)}" if q >= 0 else f"{start} is unfinished"
    return f"{start} fails " + ("a congruence" if rule == "congruence" else "by a further lemma")


def by_lemma(lemmas: list[Any], cited: int, level: int) -> Iterator[str]:
    """Carole's replies in the cited lemma. One of its cases is followed a level further down."""
    q = int(lemmas[cited][0])
    position = tuple(map(int, lemmas[cited][1]))
    cases = list(groups(position, lemmas[cited][2]))
    yield (
        f"Every question about {named(position)} falls into one of {plural(len(cases), 'group')}, "
        "by how many numbers of each count it names. Carole has a reply to each that leaves Paul "
        f"a position that he loses in {q - 1}, or a harder one:"
    )
    further = []
    for i, (low, high, reply, reason) in enumerate(cases):
        after = yes(position, low) if reply == "yes" else no(position, high)
        if type(reason[1]) is int:  # It cites another lemma.
            further.append((after, reason))
        ends = zip(low, high, strict=True)
        spans = (f"{short(a)}..{short(b)}" if a < b else short(a) for a, b in ends)
        if i < MOST_CASES:
            why = in_brief(after, q - 1, reason)
            move = f"({', '.join(spans)})"
            yield f"- To {move} she says {reply}. That leaves {named(after)}, and {why}."
    if len(cases) > MOST_CASES:
        yield f"- And so on, for {plural(len(cases) - MOST_CASES, 'more group')}."
    if further and level < MOST_LEVELS:
        after, reason = further[0]
        yield f"Take {named(after)}, with {plural(q - 1, 'question')} left."
        yield from lost(after, q - 1, reason, lemmas, level + 1)
    if level == 1 and (len(lemmas) > MOST_LEVELS or len(further) > 1):
        count = sum(len(step) == 3 for lemma in lemmas for step in lemma[2])
        yield f"The rest goes the same way: in all, {len(lemmas):,} lemmas with {count:,} groups."


def lost(
    position: Position, q: int, reason: list[Any], lemmas: list[Any], level: int = 1
) -> Iterator[str]:
    """Why Paul loses a position. A reason is a number of translations, and then a rule."""
    count, rule = reason
    if count:
        parity = by_parity(position, q)
        opening = ""
        if parity and weight(position, q) <= 2**q:
            yield parity
            opening = "The certificate comes to the same end by another road. "
        position, q = translated(position, q, count)
        outcome = "fewer than no questions"
        if q >= 0:
            outcome = f"{plural(q, 'question')}, which weighs {weighed(position, q)}"
        yield (
            f"{opening}By Berlekamp's translation, a win with three candidates or more, two of "
            "which can still lie, gives a win with one lie and three questions fewer. So Paul "
            f"would have to win {named(position)} in {outcome}."
        )
    if rule == "congruence":
        yield from by_congruence(position, q)
    elif rule != "volume":
        easier = tuple(map(int, lemmas[rule][1]))
        if easier != position:
            yield f"It is at least as hard as {named(easier)}."
        yield from by_lemma(lemmas, rule, level)


def argument(saved: Saved) -> list[str]:
    """Why Paul cannot do with one question fewer, or with one number more."""
    problem = problem_from(saved.problem)
    lower, upper = map(int, saved.bounds)
    if problem.questions is None:
        position = problem.position
        q = lower - 1
    else:
        position = (upper + 1, *problem.position[1:])
        q = problem.questions
    if q < 0:
        return ["No strategy asks fewer than 0 questions."]
    adversary = saved.parts["adversary"]
    enough = weight(position, q) > 2**q
    return [
        WEIGHTS,
        f"With {plural(q, 'question')}, Paul starts from {named(position)}. It weighs "
        f"{weighed(position, q)}{'' if enough else ', so weight alone does not defeat him'}.",
        *lost(position, q, adversary["reason"], adversary["lemmas"]),
        f"So Paul cannot be sure to find one of {plural(short(sum(position)), 'number')} in "
        f"{plural(q, 'question')}.",
    ]
