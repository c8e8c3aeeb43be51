"""The argument of a variant's certificate. There are `t` replies, `k` lies and `q` questions."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from carole.core.subject import MOST_CASES, MOST_LEVELS, Saved
from carole.drawing.channels import reply_words
from carole.search.channels.rules import Part, Reason, Rules
from carole.search.liar.positions import Sums, counts_of, sums_of, without_pennies
from carole.subjects.codes.explain import short
from carole.subjects.liar.explain import named
from carole.subjects.liar.variants.solving import variant_from
from carole.support.wording import plural

POSITIONS = (
    "A position such as (3, 2) counts the candidates by the lies told of them: 3 with none, 2 with "
    "one."
)
CLAUSES = {  # for each named rule
    "end": "play is over",
    "volume": "weight defeats him",
    "congruence": "a congruence defeats him",
    "overlap": "the candidates overlap too much",
}


def written(sums: Sums) -> str:
    return named(counts_of(sums))


def weights(rules: Rules) -> str:
    """What weight is, and why it matters for this goal."""
    need = "no two candidates share one" if rules.finding else "each has a candidate"
    side = "over" if rules.finding else "under"
    t = rules.replies
    return (
        "A candidate's weight is the number of ways in which the remaining replies could go if it "
        f"were the secret. With q questions left there are {t}^q ways in all, and Paul wins only "
        f"if {need}. So he loses any position that weighs {side} {t}^q."
    )


def beside_limit(rules: Rules, excess: int, q: int) -> str:
    """The weight with this excess, and how it stands to the number of ways."""
    leaves = rules.replies**q
    side = "over" if excess > 0 else "under" if excess < 0 else "just"
    return f"{short(leaves + excess)}, {side} {rules.replies}^{q} = {short(leaves)}"


def by_translation(rules: Rules, sums: Sums, q: int) -> str:
    """`sums` and `q` are the game after the translations."""
    principle = f"A win gives a win with one lie and {rules.drop} questions fewer"
    if not rules.finding:
        principle += ", once enough candidates with no lie left are added to keep the spare weight"
    return (
        f"{principle}. So Paul would have to win {written(sums)} in {plural(q, 'question')}, "
        f"which weighs {beside_limit(rules, rules.excess(sums, q), q)}."
    )


def by_congruence(rules: Rules, sums: Sums, q: int) -> Iterator[str]:
    """Spencer's congruences, which round the weight after each of the first questions."""
    if rules.finding and without_pennies(sums) != sums:
        sums = without_pennies(sums)
        yield f"Leave out the numbers with no lie left, which only helps Paul: {written(sums)}."
    reply, way, end = ("heaviest", "up", "least") if rules.finding else ("lightest", "down", "most")
    yield (
        f"But Carole can always give the {reply} reply. And until a number can drop out, the "
        f"weight changes only by fixed amounts (Spencer's congruences), so her share is rounded "
        f"{way}:"
    )
    for i, excess in enumerate(rules.forced_excesses(sums, q, heaviest=rules.finding), 1):
        weight = beside_limit(rules, excess, q - i)
        yield f"- After {plural(i, 'question')} it is at {end} {weight}."
        if excess and (excess > 0) == rules.finding:
            return


def by_overlap(rules: Rules, sums: Sums, q: int) -> str:
    """The weight that must be wasted is more than can be spared."""
    left = q - rules.drop
    return (
        f"So he has {short(rules.excess(sums, q))} to spare, for the ways that candidates share. "
        f"But they share at least as much as with one lie and {rules.drop} questions fewer. That "
        f"is {written(sums[:-1])} in {plural(left, 'question')}, which weighs "
        f"{beside_limit(rules, rules.excess(sums[:-1], left), left)}, and so must waste "
        f"{short(rules.excess(sums[:-1], left))}."
    )


def by_cut(cuts: list[Any], cited: int, sums: Sums) -> Iterator[str]:
    """A linear inequality that the position breaks."""
    q, a, b, _ = cuts[cited]
    terms = (f"x_{i}" if c == "1" else f"{c} * x_{i}" for i, c in enumerate(a) if c != "0")
    total = sum(int(c) * x for c, x in zip(a, counts_of(sums), strict=True))
    yield (
        "With no question left, Paul has won only if at most one candidate is left. Given an "
        "inequality that he needs after each reply, add them up, and charge each candidate for the "
        "true reply that costs it least. That is an inequality for one more question. Counts are "
        "whole, so sums of inequalities may also be divided and rounded down."
    )
    yield (
        f"In {plural(len(cuts), 'such step')}, the certificate shows that every position "
        f"(x_0, x_1, ...) that he wins in {plural(int(q), 'question')} has {' + '.join(terms)} <= "
        f"{short(int(b))}. For {written(sums)} that side is {short(total)}."
    )


class Group(NamedTuple):
    """Questions that one reply defeats."""

    reply: int
    part: Part  # the easiest for that reply
    after: Sums
    reason: Reason

    def in_words(self, rules: Rules) -> str:
        """The group as an item of a list."""
        count, rule = self.reason
        other = "a further lemma defeats him" if type(rule) is int else "an inequality fails"
        clause = CLAUSES.get(str(rule), other) + (" after translation" if count else "")
        if not any(self.after):
            clause = "no number is alive"
        return (
            f'- If "{reply_words(rules)[self.reply]}" is true of at '
            f"{'least' if rules.finding else 'most'} {named(self.part)}, she gives it. That leaves "
            f"at best {written(self.after)}, where {clause}."
        )


def groups(rules: Rules, lemma: list[Any]) -> Iterator[Group]:
    """The groups of a lemma, in order."""
    counts = [*map(int, lemma[1])]
    boxes = [{(r, i): (0, x) for r in range(rules.replies) for i, x in enumerate(counts)}]
    for step in lemma[2]:
        box = boxes.pop()
        if step[0] == "split":
            place, at = (step[1], step[2]), int(step[3])
            boxes += [box | {place: (at + 1, box[place][1])}, box | {place: (box[place][0], at)}]
            continue
        reply, *reason = step
        part = []
        for i, x in enumerate(counts):
            lows, highs = zip(*(box[r, i] for r in range(rules.replies) if r != reply), strict=True)
            low, high = box[reply, i]
            part.append(max(low, x - sum(highs)) if rules.finding else min(high, x - sum(lows)))
        after = rules.after(sums_of(tuple(counts)), tuple(part), reply)
        yield Group(reply, tuple(part), after, reason)


def by_lemma(
    rules: Rules, adversary: dict[str, Any], cited: int, sums: Sums, level: int
) -> Iterator[str]:
    """The first of Carole's replies in the cited lemma. One is followed a level further down."""
    lemmas = adversary["lemmas"]
    left = int(lemmas[cited][0]) - 1
    easier = sums_of(tuple(map(int, lemmas[cited][1])))
    if easier != sums:
        yield f"It is at least as hard as {written(easier)}."
    sizes = [sum(step[0] != "split" for step in lemma[2]) for lemma in lemmas]
    yield (
        f"Every question about {written(easier)} falls into one of "
        f"{plural(sizes[cited], 'group')}, by how many numbers of each count each reply is true "
        f"of. Carole has a reply to each that leaves Paul a position that he loses in {left}:"
    )
    listed = list(islice(groups(rules, lemmas[cited]), MOST_CASES))
    yield from (group.in_words(rules) for group in listed)
    if sizes[cited] > MOST_CASES:
        yield f"- And so on, for {plural(sizes[cited] - MOST_CASES, 'more group')}."
    further = [group for group in listed if type(group.reason[1]) is int and any(group.after)]
    if further and level < MOST_LEVELS:
        _, _, after, reason = further[0]
        yield f"Take {written(after)}, with {plural(left, 'question')} left."
        yield from lost(rules, after, left, reason, adversary, level + 1)
    if level == 1 and len(lemmas) > 1:
        whole = f"{len(lemmas):,} lemmas with {sum(sizes):,} groups"
        yield f"The rest goes the same way: in all, {whole}."


def lost(
    rules: Rules, sums: Sums, q: int, reason: Reason, adversary: dict[str, Any], level: int = 1
) -> Iterator[str]:
    """Why Paul loses a position. A reason is a number of translations, and then a rule."""
    count, rule = reason
    if count:
        sums, q = next(islice(rules.translations(sums, q), count, None))
        yield by_translation(rules, sums, q)
    if type(rule) is int:
        yield from by_lemma(rules, adversary, rule, sums, level)
    elif type(rule) is list:
        yield from by_cut(adversary["cuts"], rule[1], sums)
    elif rule == "congruence":
        yield from by_congruence(rules, sums, q)
    elif rule == "overlap":
        yield by_overlap(rules, sums, q)


def argument(saved: Saved) -> list[str]:
    """Why Paul cannot win the next harder game."""
    variant = variant_from(saved.problem)
    rules = variant.rules
    lower, upper = map(int, saved.bounds)
    adversary = saved.parts["adversary"]
    if adversary is None:
        return ["No value is below 0."]
    sums, q = variant.game(upper + 1 if variant.greatest else lower - 1)
    if not any(sums):
        return ["With no numbers, there is none to keep alive."]
    asked = plural(q, "question")
    numbers = plural(short(sums[-1]), "number")
    opening = [POSITIONS, f"With {asked}, Paul starts from {written(sums)}."]
    if rules.symmetric:
        opening[0] += f" {weights(rules)}"
        opening[1] += f" It weighs {beside_limit(rules, rules.excess(sums, q), q)}."
    goal = f"find one of {numbers} in" if rules.finding else f"keep one of {numbers} alive for"
    return [
        *opening,
        *lost(rules, sums, q, adversary["reason"], adversary),
        f"So Paul cannot be sure to {goal} {asked}.",
    ]
