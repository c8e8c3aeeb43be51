"""Why no strategy does better in a listed game, retold with the checker's own sets and bounds.

There is one telling for each kind of adversary: that of a plain game; that of a general one, which
has costs, priors or overlapping replies; and that against a fixed set of questions.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, reduce
from math import ceil, floor
from operator import or_
from typing import Any, NamedTuple

from carole.core.playing import series
from carole.core.subject import MOST_CASES, MOST_LEVELS
from carole.drawing.figure import counted, join_names
from carole.proofs.checker.bounds import Shape
from carole.proofs.checker.game import Game as Rules
from carole.proofs.checker.game import as_set
from carole.proofs.checker.restricted import Restricted
from carole.proofs.checker.survey import Lemma, Survey
from carole.proofs.checker.symmetry import moves_of, orbit, read_symmetries
from carole.proofs.checker.trees import Adversary, Prices
from carole.subjects.trees.saved import SavedGame
from carole.support.wording import plural, with_decimals

MOST_NAMES = 6  # that are shown of a set of candidates
MANY_QUESTIONS = 4 * MOST_CASES  # beyond these, questions that split alike are shown as one
REPLAYED = (
    "The checker played this strategy against every secret, and added up what it asks. The "
    "certificate says nothing of any other strategy."
)
OVERLAPS = (
    "Where a cell allows several replies, the adversary may give any of them. Only candidates of "
    "which no two can end at one leaf are counted here."
)


def argument(saved: SavedGame) -> list[str]:
    """The paragraphs of the argument."""
    if saved.is_graded:
        return [REPLAYED]
    minimize = saved.goal.minimize
    if minimize == "fixed":
        return fixed_argument(saved)
    if saved.game.is_general(minimize == "worst"):
        return general_argument(saved)
    return plain_argument(saved)


# Phrases that the tellings share.


def amount(rules: Rules, units: int) -> str:
    """So many units, as a cost or as a number of questions."""
    return f"a cost of {Fraction(units, rules.unit)}" if rules.priced else plural(units, "question")


def summed(terms: Sequence[object], most: int) -> str:
    """A sum, with dots for all but its first terms."""
    text = " + ".join(map(str, terms[:most]))
    return f"{text} + ..." if len(terms) > most else text


def with_cases(opening: str, cases: list[str], others: int) -> Iterator[str]:
    """A claim about every question, the cases that are shown, and how many others there are."""
    yield f"{opening} These questions come closest:" if others else opening
    yield from cases
    yield from and_so_on(others)


def and_so_on(others: int) -> Iterator[str]:
    """A line for the questions that a list leaves out, if there are any."""
    if others > 0:
        yield f"- And so on, for {counted(others, 'more question')}."


def widths(shape: Shape) -> str:
    """How widely a question can split the candidates."""
    text = f"No question gets more than {shape.k} different replies"
    if shape.b < shape.k:
        ends = "leave more than one candidate" if shape.free else "leave the secret unnamed"
        text += f", of which at most {shape.b} can {ends}"
    return f"{text}."


def by_counting(shape: Shape, objects: int, bound: int) -> str:
    """Why so many objects need `bound` questions: a shallower tree has no room for them."""
    if bound == 1:
        return "Play is not over, so at least one question must be asked."
    rooms = [shape.free]  # [depth]: the most objects that a tree can hold
    for _ in range(bound - 1):
        rooms.append(shape.best(rooms[-1], 1))
    verb = "tell apart" if shape.free else "name"
    first, *later = range(1, bound)[-4:]
    clauses = [
        f"{plural(first, 'question')} can {verb} at most {counted(rooms[first], 'candidate')}",
        *(f"{depth} at most {rooms[depth]:,}" for depth in later),
    ]
    return f"{widths(shape)} So {', '.join(clauses)}; but there are {objects:,}."


def by_prices(rules: Rules, candidates: int) -> str:
    """Counting for the worst case, where questions may have costs."""
    prices = Prices(rules, candidates)
    objects = rules.objects(candidates)
    count = prices.shape.worst(objects)
    text = by_counting(prices.shape, objects, count)
    if rules.priced:
        text += (
            f" So it takes {plural(count, 'question')}, and the cheapest that are of any use come "
            f"to {amount(rules, prices.worst(candidates, None))}."
        )
    return text


# A plain game: every question costs 1, and every secret has one reply to it.


def plain_argument(saved: SavedGame) -> list[str]:
    """The argument from lemmas that each bound one set of candidates."""
    rules = saved.rules
    goal = saved.goal
    lower = saved.claim.lower
    if rules.finished(rules.everyone) or lower == 0:
        return ["No strategy asks fewer than 0 questions."]
    retelling = Retelling(saved)
    lines = []
    if saved.game.inseparable() and rules.free:
        lines.append("Objects that no question tells apart count here as one candidate.")
    if rules.restricted:
        lines.append("At each point, the questions here are only the guesses that are allowed.")
    if goal.minimize == "worst":
        bound = ceil(lower)
        shape = Survey(rules, rules.everyone, rules.allowed_first).shape
        lines += retelling.worst(rules.everyone, rules.allowed_first, bound, shape)
        end = f"So every strategy can be made to ask {plural(bound, 'question')}."
    else:
        weight = rules.weight(rules.everyone)
        bound = ceil(lower * weight)
        lines.append(
            f"Add up the questions asked over all {weight:,} secrets, and call it the total."
        )
        lines += retelling.total(None if goal.depth is None else int(goal.depth), bound)
        mean = with_decimals(Fraction(bound, weight))
        end = f"So every strategy has a total of at least {bound:,}, and a mean of at least {mean}."
    if retelling.lemmas > 1:
        extent = f"The certificate has {retelling.lemmas:,} such lemmas in all"
        if retelling.adversary.images:
            extent += ", and treats positions that are symmetric as one"
        end = f"{extent}. {end}"
    return [*lines, end]


class Retelling:
    """The checker's adversary, which knows a certificate's lemmas without checking them again."""

    def __init__(self, saved: SavedGame) -> None:
        self.saved = saved
        self.rules = saved.rules
        worst = saved.goal.minimize == "worst"
        kind = Restricted if self.rules.restricted else Adversary
        self.adversary = kind(self.rules, worst, lambda: None)
        self.covers: dict[tuple[int, int], Any] = {}  # by set and bound
        self.lemmas = 0  # how many there are, without those that only map one set to another
        written = saved.parts["adversary"]
        parts = written if type(written) is dict else {"lemmas": written}
        chain = parts.get("generators", []), parts.get("levels", [])
        symmetries = read_symmetries(self.rules, *chain, lambda: None)
        sets = self.adversary.name_sets(parts["lemmas"], symmetries)
        known = self.adversary.known
        for _, lemma, covers in self.adversary.read_claims(parts["lemmas"], sets):
            self.lemmas += 1
            candidates, bound, depth, _ = lemma
            if isinstance(self.adversary, Restricted):
                self.adversary.record(lemma)
            else:
                known[candidates, depth] = max(bound, known.get((candidates, depth), 0))
            if covers:
                self.covers[candidates, bound] = covers[0]

    def stated(self, candidates: int, allowed: int) -> int:
        """The best bound on the worst case from the lemmas on just this state."""
        if isinstance(self.adversary, Restricted):
            return self.adversary.recalled(candidates, allowed, None)
        return self.adversary.known.get((candidates, None), 0)

    def after(self, survey: Survey, depth: int | None, question: int, part: int) -> int:
        """The known bound of a part, where `depth` is the limit before the question."""
        if isinstance(self.adversary, Restricted):
            state = Lemma(survey.candidates, 0, depth, survey.allowed)
            return self.adversary.after(state, question, part, survey.shape)
        return self.adversary.bound(part, None if depth is None else depth - 1, survey.shape)

    def described(self, candidates: int) -> str:
        """How many candidates there are, and some of their names."""
        names = self.saved.names(candidates)
        examples = join_names(names if len(names) <= MOST_NAMES else [*names[:3], "..."])
        return f"{counted(self.rules.objects(candidates), 'candidate')} ({examples})"

    def questions(self, survey: Survey, passes: Callable[[int], bool]) -> dict[int, int]:
        """From each orbit of useful questions, one that passes, with the size of the orbit."""
        symmetries = self.adversary.keeping.get(survey.candidates, [])
        moves = moves_of(range(len(survey.sizes)), symmetries)
        objects = self.rules.objects(survey.candidates)
        seen: set[int] = set()
        found = {}
        for q in survey.questions(lambda sizes: True):
            useful = max(survey.sizes[q]) < objects or survey.candidates not in survey.parts(q)
            if useful and q not in seen:
                alike = orbit(q, moves)
                seen |= alike
                found[next(filter(passes, sorted(alike)), q)] = len(alike)
        return found

    def asked(self, question: int, alike: int) -> str:
        """A question that stands for `alike` questions."""
        text = f'"{self.saved.question(question)}"'
        return f"{text} (or {alike - 1:,} like it)" if alike > 1 else text

    def reply(self, question: int, candidates: int, part: int) -> str:
        """The reply that leaves this part of the candidates."""
        replies = self.rules.replies[question]
        given = next(i for i, reply in enumerate(replies) if reply & candidates == part)
        return f'"{self.saved.replies(question)[given]}"'

    def worst(
        self, candidates: int, allowed: int, bound: int, shape: Shape, level: int = 1
    ) -> Iterator[str]:
        """Why some candidates need `bound` questions. `shape` is of these or of more."""
        objects = self.rules.objects(candidates)
        if shape.worst(objects) >= bound:
            yield by_counting(shape, objects, bound)
            return
        if self.stated(candidates, allowed) < bound:
            candidates = self.adversary.images[candidates]
            allowed = candidates if self.rules.restricted else allowed
            yield f"By symmetry, that is the same as {self.described(candidates)}."
        stated = self.stated(candidates, allowed)
        if cover := self.covers.get((candidates, stated)):
            yield self.by_cover(candidates, stated, cover)
            return
        survey = Survey(self.rules, candidates, allowed)
        if survey.shape.worst(objects) >= bound:
            yield by_counting(survey.shape, objects, bound)
        else:
            yield from self.every_question(survey, bound, level)

    def every_question(self, survey: Survey, bound: int, level: int) -> Iterator[str]:
        """Show that each question has a reply after which `bound` - 1 more are needed."""
        objects = self.rules.objects
        hard = HardReplies(self, survey, bound - 1)
        asked = self.questions(survey, lambda q: hard.by_size(q) or bool(hard.reply(q)))
        cases = []
        others = sum(asked.values())
        further = []
        for group in hard.closest(list(asked)):
            q = group[0]
            part, within = hard.reply(q) or (0, 0)
            alike = sum(asked[other] for other in group)
            others -= alike
            leaves = self.described(part)
            if hard.by_size(q) and bound > 2:
                leaves += ", too many by counting"
            if within != part:
                leaves += f", and {objects(within):,} of them are hard enough"
            reply = self.reply(q, survey.candidates, part)
            cases.append(f"- To {self.asked(q, alike)} the reply {reply} leaves {leaves}.")
            further.append((hard.by_size(q), q, within))
        if level > 1:
            which = "Whatever is asked next,"
        elif self.rules.first is None:
            which = "Whatever is asked first,"
        else:
            which = "The first question is prescribed, and"
        opening = f"{which} one of its replies leaves candidates that need {bound - 1} more."
        yield from with_cases(opening, cases, others)
        if further and level < MOST_LEVELS and bound > 2:
            # A case that counting does not settle has more to show.
            _, q, within = min(further, key=lambda case: case[0])
            allowed = survey.allowed & self.rules.still_allowed(q, within)
            yield f"Take the {self.described(within)}. Why do they need {bound - 1}?"
            yield from self.worst(within, allowed, bound - 1, survey.shape, level + 1)

    def by_cover(self, candidates: int, bound: int, cover: dict[str, Any]) -> str:
        """Retell a lemma in which the adversary has one reply to each question."""
        saved = self.saved
        chosen = as_set(set(cover["secrets"]))
        left = cover["spare"] + 1
        more = Survey(self.rules, candidates).shape.worst(left)
        given = [saved.replies(q)[reply] for q, reply in enumerate(cover["replies"])]
        usual = Counter(given).most_common(1)[0][0]
        unusual = [f'"{r}" to "{saved.question(q)}"' for q, r in enumerate(given) if r != usual]
        rule = ", ".join(unusual[:MOST_CASES])
        if len(unusual) > MOST_CASES:
            rule += f", set replies to {len(unusual) - MOST_CASES} more"
        rule += f' and "{usual}" to any other question' if unusual else f'"{usual}" to everything'
        return (
            f"The adversary can settle all her replies beforehand: {rule}. Consider "
            f"{self.described(chosen)}. After any {plural(max(0, bound - more), 'question')}, at "
            f"least {left} of them still fit those replies, as the certificate shows in "
            f"{counted(len(cover['steps']), 'step')}; and those need {more} more."
        )

    def total(self, depth: int | None, bound: int) -> Iterator[str]:
        """Why the total is at least `bound`, if no secret may take over `depth` questions."""
        rules = self.rules
        survey = Survey(rules, rules.everyone, rules.allowed_first)
        shape = survey.shape
        weight = rules.weight(rules.everyone)
        below = None if depth is None else depth - 1
        counting = Adversary(rules, False, lambda: None).bound(rules.everyone, None, shape)
        text = (
            f"{widths(shape)} Even a tree that splits as widely as that at every step has a total "
            f"of at least {counting:,}"
        )
        if counting >= bound:
            yield f"{text}."
            return
        yield f"{text}, but that is not enough."

        def terms(q: int) -> list[int]:
            """What the question adds, and then each of its parts: by counting, if that will do."""
            least = [shape.total(size) for size in survey.sizes[q] if size > rules.free]
            if weight + sum(least) < bound:
                least = [self.after(survey, depth, q, part) for part in survey.parts(q)]
            return [weight, *sorted(least, reverse=True)]

        asked = self.questions(survey, lambda q: sum(terms(q)) >= bound)
        fitting = [q for q in asked if below is None or shape.worst(max(survey.sizes[q])) <= below]
        too_deep = sum(asked.values()) - sum(asked[q] for q in fitting)
        totals = sorted((sum(terms(q)), q) for q in fitting)
        yield from with_cases(
            f"The first question adds {weight:,} to the total, and the candidates after each reply "
            "add at least what counting or a further lemma shows.",
            [
                f"- With {self.asked(q, asked[q])} it is at least {summed(terms(q), 17)} = {t:,}."
                for t, q in totals[:MOST_CASES]
            ],
            others=sum(asked[q] for _, q in totals[MOST_CASES:]),
        )
        if too_deep:
            others = counted(too_deep, "other question")
            yield f"- With {others} first, some secret takes over {depth}."


class HardReplies:
    """For each question about some candidates, a reply after which `bound` more are needed."""

    def __init__(self, retelling: Retelling, survey: Survey, bound: int) -> None:
        self.retelling = retelling
        self.objects = retelling.rules.objects
        self.survey = survey
        self.bound = bound
        self.reply = cache(self.find_reply)
        self.hard_sets = cache(self.find_hard_sets)

    def is_hard(self, question: int, part: int) -> bool:
        """Does counting or a lemma show that a part of a question needs `bound` more?"""
        return self.retelling.after(self.survey, None, question, part) >= self.bound

    def by_size(self, question: int) -> bool:
        """Will counting do? This needs no parts, which are slow to find for many questions."""
        return self.survey.shape.worst(max(self.survey.sizes[question])) >= self.bound

    def find_reply(self, question: int) -> tuple[int, int] | None:
        """The part that the adversary leaves, and the hard set within it."""
        parts = sorted(self.survey.parts(question), key=self.objects, reverse=True)
        for part in parts:
            if self.is_hard(question, part):
                return part, part
        if self.retelling.rules.restricted:  # Then a set that holds a hard set may be easy.
            return None
        return next(
            ((p, hard) for p in parts for hard in self.hard_sets() if hard & p == hard), None
        )

    def find_hard_sets(self) -> list[int]:
        """The parts of any question that are known to be hard."""
        survey = self.survey
        parts = {p: q for q in range(len(survey.sizes)) for p in survey.parts(q)}
        return [p for p, q in parts.items() if p != survey.candidates and self.is_hard(q, p)]

    def closest(self, questions: list[int]) -> list[list[int]]:
        """The questions whose hard replies leave the fewest candidates, in groups shown as one."""
        groups: dict[tuple[int, ...], list[int]] = {}
        for q in questions:
            sizes = self.survey.sizes[q]
            left = [max(sizes)] if self.by_size(q) else [*map(self.objects, self.reply(q) or ())]
            if left:
                pattern = sorted(sizes) if len(questions) > MANY_QUESTIONS else [q]
                groups.setdefault((*left, *pattern), []).append(q)
        return [groups[key] for key in sorted(groups)[:MOST_CASES]]


# A general game: one with costs, priors, or cells that allow several replies.


def general_argument(saved: SavedGame) -> list[str]:
    """The argument with costs, from cores for the worst case, or from lemmas for the mean."""
    rules = saved.rules
    lower = saved.claim.lower
    if lower == 0:
        return ["No strategy takes less than nothing."]
    lines = [OVERLAPS] if rules.overlapping else []
    lemmas = saved.parts["adversary"]
    if saved.goal.minimize == "worst":
        bound = ceil(lower * rules.unit)
        if Prices(rules, rules.everyone).worst(rules.everyone, None) >= bound:
            lines.append(by_prices(rules, rules.everyone))
        else:
            lines += by_core(saved, max(cores_of(lemmas), key=lambda core: core.bound))
        end = f"So every strategy can be brought to {amount(rules, bound)}."
    else:
        lines += general_mean(saved, ceil(lower * rules.unit * rules.weight(rules.everyone)))
        end = f"So every strategy has a mean of at least {with_decimals(lower)}."
    if len(lemmas) > 1:
        end = f"The certificate has {len(lemmas):,} such lemmas in all. {end}"
    return [*lines, end]


class Core(NamedTuple):
    """A lemma on the worst case: any set that holds these candidates costs at least the bound."""

    bound: int
    candidates: int
    cited: list["Core"]


def cores_of(lemmas: list[Any]) -> list[Core]:
    """A core has the secrets that it lists, and those of the cores that it cites."""
    cores: list[Core] = []
    for bound, secrets, numbers in lemmas:
        cited = [cores[i] for i in numbers]
        candidates = reduce(or_, (core.candidates for core in cited), as_set(set(secrets)))
        cores.append(Core(int(bound), candidates, cited))
    return cores


def by_core(saved: SavedGame, core: Core, level: int = 1) -> Iterator[str]:
    """Why a core costs what it does."""
    rules = saved.rules

    def named(core: Core) -> str:
        return f"{{{saved.some_names(core.candidates, MOST_NAMES)}}}"

    cost = amount(rules, core.bound)
    yield f"It takes {cost} even if the secret is known to be in {named(core)}."
    if not core.cited:
        yield by_prices(rules, core.candidates)
        return
    yield (
        "A question is of use only if it is sure to remove one of these. To each such question the "
        "adversary has a reply that keeps a hard set whole:"
    )
    hardest = sorted(core.cited, key=lambda cited: -cited.bound)
    useful = list(Prices(rules, core.candidates).parts)
    further = []
    for q in useful[:MOST_CASES]:
        question = f'"{saved.question(q)}"'
        if rules.priced:
            question += f" (cost {Fraction(rules.costs[q], rules.unit)})"
        if rules.costs[q] >= core.bound:
            yield f"- {question} comes to that by itself."
            continue
        replies = list(zip(saved.replies(q), rules.replies[q], strict=True))
        kept, reply = next((c, r) for c in hardest for r, p in replies if not c.candidates & ~p)
        further.append(kept)
        yield (
            f'- To {question} the reply "{reply}" keeps {named(kept)}, which take '
            f"{amount(rules, kept.bound)}."
        )
    yield from and_so_on(len(useful) - MOST_CASES)
    if further and level < MOST_LEVELS:
        yield from by_core(saved, further[0], level + 1)


def general_mean(saved: SavedGame, bound: int) -> Iterator[str]:
    """Why the total, in the units of the costs and weights, is at least `bound`."""
    rules = saved.rules
    prices = Prices(rules, rules.everyone)
    weight = rules.weight(rules.everyone)
    cap = None if saved.goal.depth is None else floor(saved.goal.depth * rules.unit)

    def share(total: int) -> Fraction:
        return Fraction(total, weight * rules.unit)

    counting = prices.total(rules.everyone, None)
    order = " and the cheapest questions first" if rules.priced else ""
    text = (
        f"{widths(prices.shape)} Even a tree that splits as widely as that, with the likeliest "
        f"secrets highest{order}, has a mean of at least {with_decimals(share(counting))}"
    )
    if counting >= bound:
        yield f"{text}."
        return
    yield f"{text}, but that is not enough."
    known = Retelling(saved).adversary.known
    cases = []
    for q, parts in prices.parts.items():
        left = None if cap is None else cap - rules.costs[q]
        parts = [part for part in parts if not rules.finished(part)]
        if left is not None and max([0, *(prices.worst(part, q) for part in parts)]) > left:
            continue
        terms = [weight * rules.costs[q]]
        for p in parts:
            terms.append(max(known.get((p, None), 0), known.get((p, left), 0), prices.total(p, q)))
        cases.append((share(sum(terms)), q, summed([*map(share, terms)], 8)))
    yield from with_cases(
        "Every secret pays for the first question. The candidates after each reply then add to the "
        "mean at least what counting or a further lemma shows.",
        [
            f'- With "{saved.question(q)}" it is at least {added} = {mean}.'
            for mean, q, added in sorted(cases)[:MOST_CASES]
        ],
        others=len(cases[MOST_CASES:]),
    )
    if cap is not None and len(cases) < len(prices.parts):
        others = counted(len(prices.parts) - len(cases), "other question")
        yield f"- With {others} first, it may pass {amount(rules, cap)}."


# A fixed set: questions that are all chosen beforehand.


def fixed_argument(saved: SavedGame) -> list[str]:
    """The argument that no smaller or cheaper set will do."""
    adversary = saved.parts["adversary"]
    lower = saved.claim.lower
    if lower == 0:
        return ["No set takes less than nothing."]
    if saved.problem["game"] == "bits":
        bound = ceil(lower)
        lines = [*by_columns(int(saved.problem["n"]), adversary, bound - 1)] if adversary else []
    else:
        rules = saved.rules
        bound = ceil(lower * rules.unit)
        if adversary is None:
            lines = [by_prices(rules, rules.everyone)]
        else:
            lines = [*by_pairs(saved, adversary, bound)]
        if rules.priced:
            return [*lines, f"So every fixed set has at least {amount(rules, bound)}."]
    return [*lines, f"So no fixed set of {plural(bound - 1, 'question')} will do."]


def by_pairs(saved: SavedGame, adversary: dict[str, Any], bound: int) -> Iterator[str]:
    """Why it costs `bound` to tell apart the pairs that the certificate picks."""
    rules = saved.rules
    pairs = {1 << a | 1 << b: (a, b) for a, b in adversary["pairs"]}
    apart = {  # the questions that are sure to tell each pair apart
        both: [q for q, sets in enumerate(rules.replies) if all(both & s != both for s in sets)]
        for both in pairs
    }
    opening = (
        "A fixed set must tell apart any two candidates that some question tells apart. The "
        f"certificate picks {counted(len(pairs), 'pair')}."
    )
    yield f"{opening} These have the fewest such questions:" if len(pairs) > MOST_CASES else opening
    hardest = sorted(pairs, key=lambda both: len(apart[both]))
    for both in hardest[:MOST_CASES]:
        names = " from ".join(saved.some_names(1 << secret, 3) for secret in pairs[both])
        texts = [f'"{saved.question(q)}"' for q in apart[both]]
        which = series(texts) if len(texts) <= 4 else f"{len(texts):,} questions"
        yield f"- Only {which} {'tells' if len(texts) == 1 else 'tell'} {names}."
    used: set[int] = set()
    cheapest = []  # for each of some pairs that have no question in common
    for both in hardest:
        if used.isdisjoint(apart[both]):
            used.update(apart[both])
            cheapest.append(min((rules.costs[q] for q in apart[both]), default=bound))
    if sum(cheapest) >= bound:
        text = f"Among the pairs are {len(cheapest)} of which no question serves two."
        if rules.priced:
            text += f" The cheapest for each come to {amount(rules, sum(cheapest))}."
        yield text
    elif "generators" in adversary:
        yield from by_orbits(adversary, bound - 1)
    else:
        yield (
            f"In {counted(len(adversary['steps']), 'step')} it goes through the questions that "
            f"could serve these pairs, and finds that less than {amount(rules, bound)} always "
            "misses some pair."
        )


def by_orbits(adversary: dict[str, Any], fewer: int) -> Iterator[str]:
    """How the certificate goes through the sets of `fewer` questions."""
    steps = adversary["steps"]
    chosen = sum(type(step) in (int, list) for step in steps)
    yield (
        f"It builds up sets of {fewer} questions, in {counted(chosen + 1, 'case')}. Each case ends "
        "when no question is left for some pair, or when the last two cannot serve all the pairs."
    )
    if adversary["generators"]:
        yield (
            "- When a question has failed, so has its image under any of the symmetries of the "
            "game that keep the questions chosen before it."
        )
    if any(type(step) is dict for step in steps):
        yield (
            "- A question is ruled out if it would leave a class of candidates with the same "
            "replies that is too large for the remaining questions to tell apart."
        )


def by_columns(n: int, steps: list[Any], fewer: int) -> Iterator[str]:
    """Why `fewer` fixed guesses cannot find n bits."""
    yield (
        f"Write the guesses in {plural(fewer, 'row')}, so that they make {n} columns, and read "
        "each bit as +1 or -1. They tell all the secrets apart just when no two sets of columns "
        "have the same sum."
    )
    added = sum(type(step) is int for step in steps)
    yield (
        f"The certificate builds up such columns in every way: it adds a column {added:,} times, "
        f"and sets aside {len(steps) - added:,} more as symmetric to one that was tried. It never "
        f"reaches {n}."
    )
