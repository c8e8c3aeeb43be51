"""The argument for a game whose secrets are listed, with the checker's own sets and bounds."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from math import ceil
from typing import Any

from carole.core.subject import MOST_CASES, MOST_LEVELS
from carole.drawing.figure import counted, join_names
from carole.proofs.checker.bounds import Shape
from carole.proofs.checker.symmetry import orbit, read_symmetries
from carole.proofs.checker.trees import Adversary, Survey, is_mapping
from carole.subjects.trees.saved import Listing, SavedGame
from carole.support.wording import plural, with_decimals


def widths(shape: Shape) -> str:
    text = f"No question gets more than {shape.k} different replies"
    if shape.b < shape.k:
        ends = "leave more than one candidate" if shape.free else "leave the secret unnamed"
        text += f", of which at most {shape.b} can {ends}"
    return f"{text}."


def by_counting(shape: Shape, objects: int, bound: int) -> str:
    rooms = [shape.free]
    for _ in range(bound - 1):
        rooms.append(shape.best(rooms[-1], 1))
    if bound == 1:
        return "Play is not over, so at least one question must be asked."
    verb = "tell apart" if shape.free else "name"
    depths = [*range(1, bound)][-4:]
    series = ", ".join(f"{d} at most {rooms[d]:,}" for d in depths[1:])
    return (
        f"{widths(shape)} So {plural(depths[0], 'question')} can {verb} at most "
        f"{counted(rooms[depths[0]], 'candidate')}{', ' * bool(series)}{series}; but there are "
        f"{objects:,}."
    )


class Retelling:
    def __init__(self, listing: Listing, written: Any, worst: bool) -> None:
        self.listing, self.rules = listing, listing.rules
        self.adversary = adversary = Adversary(self.rules, worst, lambda: None)
        parts = written if type(written) is dict else {"lemmas": written}
        chain = parts.get("generators", []), parts.get("levels", [])
        sets = adversary.name_sets(
            parts["lemmas"], read_symmetries(self.rules, *chain, lambda: None)
        )
        self.covers: dict[tuple[int, int], Any] = {}  # by set and bound
        self.count = 0
        for candidates, lemma in zip(sets, parts["lemmas"], strict=True):
            if not is_mapping(lemma):
                self.count += 1
                key = candidates, None if worst or len(lemma) == 4 else int(lemma[4])
                adversary.known[key] = max(int(lemma[0]), adversary.known.get(key, 0))
                if worst and len(lemma) == 5:
                    self.covers[candidates, int(lemma[0])] = lemma[4]

    def described(self, candidates: int) -> str:
        names = self.listing.names(candidates)
        examples = join_names(names if len(names) <= 6 else [*names[:3], "..."])
        return f"{counted(self.rules.objects(candidates), 'candidate')} ({examples})"

    def questions(self, survey: Survey, passes: Callable[[int], bool]) -> dict[int, int]:
        """Of each set of useful questions that are symmetric, one that passes, and their number."""
        symmetries, seen = self.adversary.keeping.get(survey.candidates, []), set[int]()
        objects, found = self.rules.objects(survey.candidates), {}
        for q in survey.questions(lambda sizes: True):
            useful = max(survey.sizes[q]) < objects or survey.candidates not in survey.parts(q)
            if useful and q not in seen:
                seen |= (alike := orbit(q, symmetries))
                found[next(filter(passes, sorted(alike)), q)] = len(alike)
        return found

    def asked(self, question: int, alike: int) -> str:
        return f'"{self.listing.question(question)}"' + f" (or {alike - 1:,} like it)" * (alike > 1)

    def reply(self, question: int, candidates: int, part: int) -> str:
        replies = self.rules.replies[question]
        given = next(i for i, reply in enumerate(replies) if reply & candidates == part)
        return f'"{self.listing.replies(question)[given]}"'

    def worst(self, candidates: int, bound: int, shape: Shape, level: int = 1) -> Iterator[str]:
        """Why some candidates need `bound` questions. `shape` is of these or of more."""
        objects, known = self.rules.objects(candidates), self.adversary.known
        if shape.worst(objects) >= bound:
            yield by_counting(shape, objects, bound)
            return
        if known.get((candidates, None), 0) < bound:
            candidates = self.adversary.images[candidates]
            yield f"By symmetry, that is the same as {self.described(candidates)}."
        if cover := self.covers.get((candidates, known[candidates, None])):
            yield self.by_cover(candidates, known[candidates, None], cover)
        else:
            yield from self.every_question(candidates, bound, level)

    def every_question(self, candidates: int, bound: int, level: int) -> Iterator[str]:
        survey = Survey(self.rules, candidates)
        shape, objects = survey.shape, self.rules.objects
        if bound <= shape.worst(objects(candidates)):
            yield by_counting(shape, objects(candidates), bound)
            return
        hard_parts = cache(lambda: self.hard_parts(survey, bound - 1))

        def by_size(q: int) -> bool:
            """This needs no parts, which are slow to find for thousands of questions."""
            return shape.worst(max(survey.sizes[q])) >= bound - 1

        @cache
        def answer(q: int) -> tuple[int, int] | None:
            """The part that the adversary leaves, and the hard set within it."""
            parts = sorted(survey.parts(q), key=objects, reverse=True)
            for part in parts:
                if self.adversary.bound(part, None, shape) >= bound - 1:
                    return part, part
            return next(((p, h) for p in parts for h in hard_parts() if h & p == h), None)

        asked = self.questions(survey, lambda q: by_size(q) or bool(answer(q)))
        kinds: dict[tuple[int, ...], list[int]] = {}
        for q in asked:
            sizes = [max(survey.sizes[q])] if by_size(q) else [*map(objects, answer(q) or ())]
            # Among very many questions, those that split alike are shown once.
            pattern = sorted(survey.sizes[q]) if len(asked) > 4 * MOST_CASES else [q]
            kinds.setdefault((*sizes, *pattern), []).extend([q] * bool(sizes))
        closest = [kinds[key] for key in sorted(kinds) if kinds[key]][:MOST_CASES]
        rest = sum(asked.values()) - sum(asked[q] for kind in closest for q in kind)
        opening = f"Whatever is asked {'first' if level == 1 else 'next'}, one of its replies"
        if level == 1 and self.rules.first is not None:
            opening = "The first question is prescribed, and one of its replies"
        yield (
            f"{opening} leaves candidates that need {bound - 1} more."
            + " These questions come closest:" * bool(rest)
        )
        further = []
        for q, (part, within), kind in ((k[0], answer(k[0]) or (0, 0), k) for k in closest):
            why = ", too many by counting" * (by_size(q) and bound > 2)
            why += f", and {objects(within):,} of them are hard enough" * (within != part)
            question = self.asked(q, sum(asked[other] for other in kind))
            reply = self.reply(q, candidates, part)
            yield f"- To {question} the reply {reply} leaves {self.described(part)}{why}."
            further.append((by_size(q), within))
        if rest:
            yield f"- And so on, for {counted(rest, 'more question')}."
        if further and level < MOST_LEVELS and bound > 2:
            within = min(further, key=lambda case: case[0])[1]
            yield f"Take the {self.described(within)}. Why do they need {bound - 1}?"
            yield from self.worst(within, bound - 1, shape, level + 1)

    def hard_parts(self, survey: Survey, bound: int) -> list[int]:
        parts = dict.fromkeys(p for q in range(len(survey.sizes)) for p in survey.parts(q))
        parts.pop(survey.candidates, None)
        return [p for p in parts if self.adversary.bound(p, None, survey.shape) >= bound]

    def by_cover(self, candidates: int, bound: int, cover: dict[str, Any]) -> str:
        listing, chosen = self.listing, sum(1 << secret for secret in cover["secrets"])
        left = cover["spare"] + 1
        more = Survey(self.rules, candidates).shape.worst(left)
        given = [(q, listing.replies(q)[reply]) for q, reply in enumerate(cover["replies"])]
        usual = Counter(text for _, text in given).most_common(1)[0][0]
        unusual = [f'"{text}" to "{listing.question(q)}"' for q, text in given if text != usual]
        rule = ", ".join(unusual[:MOST_CASES])
        rule += f", set replies to {len(unusual) - MOST_CASES} more" * (len(unusual) > MOST_CASES)
        rule += f' and "{usual}" to any other question' if unusual else f'"{usual}" to everything'
        return (
            f"The adversary can settle all her replies beforehand: {rule}. Consider "
            f"{self.described(chosen)}. After any {plural(max(0, bound - more), 'question')}, at "
            f"least {left} of them still fit those replies, as the certificate shows in "
            f"{counted(len(cover['steps']), 'step')}; and those need {more} more."
        )

    def total(self, depth: int | None, bound: int) -> Iterator[str]:
        everyone, adversary = self.rules.everyone, self.adversary
        survey, weight = Survey(self.rules, everyone), self.rules.weight(everyone)
        shape, below = survey.shape, None if depth is None else depth - 1
        counting = Adversary(self.rules, False, lambda: None).bound(everyone, None, shape)
        yield (
            f"{widths(shape)} Even a tree that splits as widely as that at every step has a total "
            "of "
            f"at least {counting:,}" + ("." if counting >= bound else ", but that is not enough.")
        )
        if counting >= bound:
            return
        cases, deep = [], 0

        def bounds(q: int) -> list[int]:
            least = [shape.total(size) for size in survey.sizes[q] if size > self.rules.free]
            if weight + sum(least) < bound:
                least = [adversary.bound(part, below, shape) for part in survey.parts(q)]
            return sorted(least, reverse=True)

        for q, alike in self.questions(survey, lambda q: weight + sum(bounds(q)) >= bound).items():
            if below is not None and shape.worst(max(survey.sizes[q])) > below:
                deep += alike
            else:
                cases.append((weight + sum(bounds(q)), q, alike, bounds(q)))
        cases.sort()
        yield (
            f"The first question adds {weight:,} to the total, and the candidates after each reply "
            "add at least what counting or a further lemma shows."
            + " These questions come closest:"
            * (len(cases) > MOST_CASES)
        )
        for total, q, alike, parts in cases[:MOST_CASES]:
            terms = " + ".join(map(str, [weight, *parts[:16], *["..."] * (len(parts) > 16)]))
            yield f"- With {self.asked(q, alike)} it is at least {terms} = {total:,}."
        if rest := sum(case[2] for case in cases[MOST_CASES:]):
            yield f"- And so on, for {counted(rest, 'more question')}."
        if deep:
            yield f"- With {counted(deep, 'other question')} first, some secret takes over {depth}."


def argument(saved: SavedGame) -> list[str]:
    listing, (lower, _), goal = saved.listing, saved.bounds, saved.goal
    rules = listing.rules
    if rules.finished(rules.everyone) or lower == 0:
        return ["No strategy asks fewer than 0 questions."]
    retelling = Retelling(listing, saved.parts["adversary"], goal.minimize == "worst")
    lines = []
    if listing.game.inseparable() and rules.free:
        lines.append("Objects that no question tells apart count here as one candidate.")
    if goal.minimize == "worst":
        bound, shape = ceil(lower), Survey(rules, rules.everyone).shape
        lines += retelling.worst(rules.everyone, bound, shape)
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
    if retelling.count > 1:
        symmetry = ", and treats positions that are symmetric as one" * bool(
            retelling.adversary.images
        )
        end = f"The certificate has {retelling.count:,} such lemmas in all{symmetry}. {end}"
    return [*lines, end]
