"""Adaptive play: replaying a strategy, and checking an adversary's lemmas.

A lemma gives a lower bound on a set of candidates. `lower_bound`, at the end, picks one of three
kinds: `Adversary` for plain games, `Totals` for a mean with costs or weights, and `check_cores` for
a worst case with costs or with cells that allow several replies.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate
from typing import Any

from .bounds import Shape, refute
from .forking import in_shares
from .game import Game, as_set, members
from .reading import Rejected, Tick, fields, index, items, whole
from .symmetry import Symmetry, images, orbit, read_symmetries

WORTH_SHARING = 10**6  # lemmas times questions; a shorter check is not worth starting processes
LEMMA_OVERHEAD = 20  # the work on a lemma that no question accounts for, counted in questions
shape_of = cache(Shape)


def is_mapping(lemma: list[Any]) -> bool:
    """Is this entry a mapping, which names the image of a set under a symmetry, and no bound?"""
    return len(lemma) == 4 and type(lemma[0]) is int and type(lemma[3]) is str


def replay(game: Game, strategy: Any, tick: Tick) -> tuple[int, int]:
    """The worst case and the total of a strategy, given as its questions in depth-first order."""
    worst = total = 0
    waiting = [] if game.finished(game.everyone) else [(game.everyone, 0)]
    for i, question in enumerate(items(strategy, "strategy")):
        tick()
        if not waiting:
            raise Rejected(f"strategy, step {i}: play is already over")
        candidates, spent = waiting.pop()
        if i == 0 and game.first not in (None, question):
            raise Rejected("strategy: it does not start with the question that it must")
        cost = game.costs[index(question, f"strategy, step {i}", len(game.replies))]
        worst = max(worst, spent + cost)
        total += cost * game.weight(candidates)
        parts = [candidates & reply for reply in reversed(game.replies[question])]
        waiting += [(part, spent + cost) for part in parts if not game.finished(part)]
    if waiting:
        raise Rejected("strategy: it ends before every secret is found")
    return worst, total


class Survey:
    """How each question splits some candidates, and their shape."""

    def __init__(self, game: Game, candidates: int) -> None:
        self.game = game
        self.candidates = candidates
        self.sizes = game.sizes(candidates)
        self.patterns = set(self.sizes)  # most questions share theirs with others
        # A part of size 0 is no reply, and when knowing is enough, a part of size 1 ends play.
        k = max([len(sizes) - sizes.count(0) for sizes in self.patterns], default=0)
        b = k
        if game.free:
            b = max([len(s) - s.count(0) - s.count(1) for s in self.patterns], default=0)
        for question in game.winners(candidates):  # The winning reply is not among the sizes.
            k = max(k, len(self.sizes[question]) - self.sizes[question].count(0) + 1)
        self.shape = shape_of(max(k, 2), max(b, 1), game.free)

    def questions(self, doubt: Callable[[Sequence[int]], bool]) -> list[int]:
        """The questions for which the sizes of the parts leave doubt."""
        doubted = set(filter(doubt, self.patterns))
        asked = range(len(self.sizes))
        if self.game.first is not None and self.candidates == self.game.everyone:
            asked = range(self.game.first, self.game.first + 1)
        return [q for q in asked if self.sizes[q] in doubted] if doubted else []

    def parts(self, question: int) -> list[int]:
        """The parts that a question leaves, on which play goes on."""
        return self.game.parts(self.candidates, question)


class Adversary:
    """The lower bounds established so far, on the worst case or else on the total."""

    def __init__(self, game: Game, worst: bool, tick: Tick) -> None:
        self.game = game
        self.worst = worst
        self.tick = tick
        self.known: dict[tuple[int, int | None], int] = {}  # by candidates and limit on depth
        self.images: dict[int, int] = {}  # of sets under symmetries
        self.keeping: dict[int, list[Symmetry]] = {}  # by the set that they keep

    def bound(self, candidates: int, depth: int | None, shape: Shape) -> int:
        """The best bound on an unfinished set from counting and from the lemmas checked so far."""
        objects = self.game.objects(candidates)
        cited = 0
        image = self.images.get(candidates)
        for key in (candidates,) if image is None else (candidates, image):
            cited = max(cited, self.known.get((key, None), 0))
            if depth is not None:
                cited = max(cited, self.known.get((key, depth), 0))
        if self.worst:
            return max(cited, shape.worst(objects))
        if not candidates & (self.game.heavy | self.game.related):
            return max(cited, shape.total(objects))
        weights = self.game.object_weights(candidates)
        return max(cited, shape.total(objects) + sum(weights) - objects, shape.huffman(weights))

    def unanswered(self, survey: Survey, asked: list[int], test: Callable[..., bool]) -> list[int]:
        """The questions that fail the test on their parts, and are no image of one that passes."""
        symmetries = self.keeping.get(survey.candidates, [])
        passed = set[int]()
        for question in asked:
            if question not in passed:
                parts = survey.parts(question)
                # A best strategy needs no question that changes nothing.
                if survey.candidates in parts or test(parts):
                    passed |= orbit(question, symmetries)
        return [question for question in asked if question not in passed]

    def every_worst(self, candidates: int, bound: int, where: str) -> None:
        """Check that whatever is asked first, some part holds a set that needs bound - 1 more."""
        survey = Survey(self.game, candidates)
        shape = survey.shape
        questions = range(len(survey.sizes))

        def is_hard(part: int) -> bool:
            return self.bound(part, None, shape) >= bound - 1

        asked = survey.questions(lambda sizes: shape.worst(max(sizes)) < bound - 1)
        left = self.unanswered(survey, asked, lambda parts: any(map(is_hard, parts)))
        if left:
            # A part is also hard if it includes a hard part of another question.
            parts = {p for ps in map(survey.parts, questions) if candidates not in ps for p in ps}
            hard = list(filter(is_hard, parts))

            def holds_hard_set(parts: list[int]) -> bool:
                return any(subset & part == subset for part in parts for subset in hard)

            left = self.unanswered(survey, left, holds_hard_set)
        if left:
            raise Rejected(f"{where}: it claims {bound}, but question {left[0]} may do better")

    def every_total(self, candidates: int, bound: int, depth: int | None, where: str) -> None:
        """Check that whatever is asked first, the total is at least `bound`."""
        survey = Survey(self.game, candidates)
        weight = self.game.weight(candidates)
        shape = survey.shape
        below = None if depth is None else depth - 1

        def doubt(sizes: Sequence[int]) -> bool:
            fits = below is None or shape.worst(max(sizes)) <= below
            return fits and weight + sum(map(shape.total, sizes)) < bound

        def cost(parts: list[int]) -> int:
            return weight + sum([self.bound(part, below, shape) for part in parts])

        left = self.unanswered(survey, survey.questions(doubt), lambda parts: cost(parts) >= bound)
        if left:
            shown = cost(survey.parts(left[0]))
            raise Rejected(f"{where}: it claims {bound}, but question {left[0]} shows {shown}")

    def same_replies(self, candidates: int, bound: int, cover: Any, where: str) -> None:
        """Check that if the replies are settled beforehand, fewer than `bound` questions fail."""
        game = self.game
        fields(cover, where, "secrets replies spare steps")
        secrets = [index(s, where, candidates.bit_length()) for s in items(cover["secrets"], where)]
        chosen = sum(1 << secret for secret in set(secrets))
        if chosen & ~candidates or game.objects(chosen) < len(secrets):
            raise Rejected(f"{where}: its secrets must be candidates of different objects")
        sets = []
        given = items(cover["replies"], where, len(game.replies))
        for replies, reply in zip(game.replies, given, strict=True):
            kept = replies[index(reply, where, len(replies))]
            sets.append(sum(1 << i for i, secret in enumerate(secrets) if not kept >> secret & 1))
        # If over `spare` objects outlast `picks` questions, counting supplies the rest.
        spare = index(cover["spare"], f"{where}, spare", len(secrets))
        picks = max(0, bound - Survey(game, candidates).shape.worst(spare + 1))
        if spare < game.free:
            raise Rejected(f"{where}: play is over with one object left, so one must be spared")
        refute(sets, len(secrets), picks, spare, cover["steps"], where, self.tick)

    def name_sets(self, lemmas: list[Any], symmetry: Callable[[Any, str], Symmetry]) -> list[int]:
        """The set that each lemma or mapping names. Mappings are recorded on the way."""
        game = self.game
        sets = list[int]()
        for i, lemma in enumerate(lemmas):
            self.tick()
            where = f"lemma {i}"
            if len(items(lemma, where)) not in (4, 5):
                raise Rejected(f"{where}: expected 4 or 5 items")
            parent, question, reply = lemma[:3] if is_mapping(lemma) else lemma[1:4]
            candidates = game.everyone
            if [parent, question, reply] != [None] * 3:
                candidates = sets[index(parent, f"{where}, parent", i)]
            if [question, reply] != [None] * 2:
                replies = game.replies[index(question, f"{where}, question", len(game.replies))]
                candidates &= replies[index(reply, f"{where}, reply", len(replies))]
            if game.finished(candidates):
                raise Rejected(f"{where}: play is over on its candidates")
            sets.append(candidates)
            if is_mapping(lemma):
                cited = symmetry(lemma[3], where)
                sets[i] = sum([1 << secret for secret in images(members(candidates), cited)])
                if sets[i] == candidates:
                    self.keeping.setdefault(candidates, []).append(cited)
                else:
                    self.images[candidates] = sets[i]
        return sets

    def check_share(self, lemmas: list[Any], sets: list[int], share: int, shares: int) -> None:
        """Check every `shares`-th lemma from last to first, taking those after it on trust.

        A lemma rests only on later ones, so all of them hold once every share has been checked.
        """
        self.known = {}
        claims = [i for i, lemma in enumerate(lemmas) if not is_mapping(lemma)]
        for turn, i in enumerate(reversed(claims)):
            self.tick()
            where = f"lemma {i}"
            bound = whole(lemmas[i][0], where)
            more = lemmas[i][4:]  # a cover for a worst case, or a depth for a total
            if bound == 0:
                raise Rejected(f"{where}: its bound must be positive")
            limit = whole(more[0], f"{where}, depth") if more and not self.worst else None
            if turn % shares == share:
                if not self.worst:
                    self.every_total(sets[i], bound, limit, where)
                elif more:
                    self.same_replies(sets[i], bound, more[0], f"{where}, cover")
                else:
                    self.every_worst(sets[i], bound, where)
            self.known[sets[i], limit] = max(bound, self.known.get((sets[i], limit), 0))

    def check(self, adversary: Any, depth: int | None, jobs: int = 1) -> int:
        """Check the lemmas, and return the bound on the whole game."""
        game = self.game
        lemmas, generators, levels = adversary, [], []
        if type(adversary) is dict:
            fields(adversary, "adversary", "generators levels lemmas")
            lemmas, generators, levels = (adversary[k] for k in ("lemmas", "generators", "levels"))
        symmetry = read_symmetries(game, generators, levels, self.tick)
        sets = self.name_sets(items(lemmas, "adversary"), symmetry)
        long = len(sets) * (len(game.replies) + LEMMA_OVERHEAD) > WORTH_SHARING
        in_shares(partial(self.check_share, lemmas, sets), jobs if long else 1, self.tick)
        return 0 if game.finished(game.everyone) else self.whole_game(depth)

    def whole_game(self, depth: int | None) -> int:
        """The best bound on all the secrets."""
        return self.bound(self.game.everyone, depth, Survey(self.game, self.game.everyone).shape)


class Prices:
    """The questions that are sure to remove one of some candidates, and what counting gives."""

    def __init__(self, game: Game, candidates: int) -> None:
        self.game = game
        self.parts = dict[int, list[int]]()
        k, b = 2, 1
        for question in game.by_cost:
            parts = [part for reply in game.replies[question] if (part := candidates & reply)]
            if candidates not in parts:
                self.parts[question] = parts
                k = max(k, len(parts) + bool(game.wins[question]))
                b = max(b, sum([part.bit_count() > game.free for part in parts]))
        self.shape = shape_of(k, b, game.free)
        self.places = {question: i for i, question in enumerate(self.parts)}
        # sums[i] is the cost of the i cheapest of these questions.
        self.sums = [0, *accumulate(game.costs[question] for question in self.parts)]

    def cheapest(self, count: int, asked: int | None) -> int:
        """The least cost of `count` useful questions other than `asked`, or of all if fewer."""
        if asked is None or count <= self.places[asked]:
            return self.sums[min(count, len(self.parts))]
        return self.sums[min(count + 1, len(self.parts))] - self.game.costs[asked]

    def worst(self, candidates: int, asked: int | None) -> int:
        """A bound on the worst cost of some of the candidates, once `asked` has been asked."""
        return self.cheapest(self.shape.worst(self.game.objects(candidates)), asked)

    def total(self, candidates: int, asked: int | None) -> int:
        """A bound on the total cost of some of the candidates, once `asked` has been asked."""
        weights = self.game.object_weights(candidates)
        weight = sum(weights)
        if not weight:
            return 0
        deeper = max(0, self.shape.total(len(weights)) - len(weights))
        questions = max(self.shape.huffman(weights), weight + min(weights) * deeper)
        # So many questions cost least if they are spread evenly over the units of weight.
        each, rest = divmod(questions, weight)
        return (weight - rest) * self.cheapest(each, asked) + rest * self.cheapest(each + 1, asked)


class Totals(Adversary):
    """Lemmas on a total with costs or weights. Bounds and depths are in units of cost."""

    def cited(self, candidates: int, depth: int | None) -> int:
        """The best bound on a set from the lemmas checked so far."""
        return max(self.known.get((candidates, limit), 0) for limit in {None, depth})

    def whole_game(self, depth: int | None) -> int:
        everyone = self.game.everyone
        return max(Prices(self.game, everyone).total(everyone, None), self.cited(everyone, depth))

    def every_total(self, candidates: int, bound: int, depth: int | None, where: str) -> None:
        game = self.game
        prices = Prices(self.game, candidates)
        weight = game.weight(candidates)
        for question, parts in prices.parts.items():
            cost = game.costs[question]
            parts = [p for p in parts if not game.finished(p)]
            below = None if depth is None else depth - cost
            if below is not None and max([0, *(prices.worst(p, question) for p in parts)]) > below:
                continue
            shown = weight * cost
            for part in parts:
                if shown < bound:
                    shown += max(self.cited(part, below), prices.total(part, question))
            if shown < bound:
                raise Rejected(f"{where}: it claims {bound}, but question {question} shows {shown}")


def check_cores(game: Game, lemmas: Any, tick: Tick) -> int:
    """Check lemmas on the worst case, and return the best bound. Sets of questions are integers.

    A lemma that cites none holds by counting. Otherwise its set includes the sets that it cites.
    Then each useful question must cost the bound, or may leave whole a set that makes up the rest.
    """
    if game.finished(game.everyone):
        return len(items(lemmas, "adversary", 0))
    best = Prices(game, game.everyone).worst(game.everyone, None)
    checked: list[tuple[int, int, int]] = []  # a bound, its set, and the questions useful on that
    # A question is useful on a set that has a secret outside each of its replies.
    gaps = [[game.everyone ^ reply for reply in replies] for replies in game.replies]

    @lru_cache(2**12)
    def cheaper(limit: int) -> int:
        return as_set([question for question, cost in enumerate(game.costs) if cost < limit])

    for i, lemma in enumerate(items(lemmas, "adversary")):
        tick()
        where = f"lemma {i}"
        bound, secrets, cited = items(lemma, where, 3)
        bound = whole(bound, where)
        size = game.everyone.bit_length()
        candidates = as_set({index(secret, where, size) for secret in items(secrets, where)})
        left = cheaper(bound)  # the questions that may yet do better
        for earlier in items(cited, where):
            shown, its_set, useful = checked[index(earlier, f"{where}, citation", i)]
            candidates |= its_set
            left &= useful | cheaper(bound - shown)
        if candidates & ~game.everyone or (not cited and game.finished(candidates)):
            raise Rejected(f"{where}: expected secrets on which play is not over")
        meets = candidates.__and__
        useful = as_set([q for q, outside in enumerate(gaps) if all(map(meets, outside))])
        if not cited:
            shown = Prices(game, candidates).worst(candidates, None)
            if shown < bound:
                raise Rejected(f"{where}: it claims {bound}, but counting shows {shown}")
        elif left & useful:
            question = min(members(left & useful))
            raise Rejected(f"{where}: it claims {bound}, but question {question} may do better")
        checked.append((bound, candidates, useful))
        best = max(best, bound)
    return best


def lower_bound(
    game: Game, worst: bool, adversary: Any, depth: int | None, tick: Tick, jobs: int = 1
) -> int:
    """Check an adversary by the rules that the game calls for, and return its bound."""
    if worst and (game.priced or game.overlapping):
        return check_cores(game, adversary, tick)
    # Weights make no difference to a worst case.
    rules = Totals if not worst and (game.priced or game.weighted) else Adversary
    return rules(game, worst, tick).check(adversary, depth, jobs)
