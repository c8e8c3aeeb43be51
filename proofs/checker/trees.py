"""Adaptive play: replaying a strategy, and checking an adversary's lemmas.

A lemma gives a lower bound on a set of candidates. `lower_bound`, at the end, picks one of three
kinds: `Adversary` for plain games, `Totals` for a mean with costs or weights, and `check_cores` for
a worst case with costs or with cells that allow several replies.
"""

from collections.abc import Callable, Iterator
from contextvars import Context
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any

from .bounds import Shape, refute
from .forking import in_shares
from .game import Game, as_set, members
from .reading import Rejected, Tick, fields, index, items, reported, whole, without_collection
from .survey import Lemma, Survey, shape_of, surveys
from .symmetry import Symmetry, images, moves_of, orbit, read_symmetries

WORTH_SHARING = 10**6  # lemmas times questions; a shorter check is not worth starting processes
LEMMA_OVERHEAD = 20  # the work on a lemma that no question accounts for, counted in questions

Claim = tuple[int, Lemma, list[Any]]  # a lemma's index, what it says, and its cover if it has one


def is_mapping(lemma: list[Any]) -> bool:
    """Is this entry a mapping, which names the image of a set under a symmetry, and no bound?"""
    return len(lemma) == 4 and type(lemma[0]) is int and type(lemma[3]) is str


def replay(game: Game, strategy: Any, tick: Tick) -> tuple[int, int]:
    """The worst case and the total of a strategy, given as its questions in depth-first order."""
    worst = total = 0
    waiting = [] if game.finished(game.everyone) else [(game.everyone, game.allowed_first, 0)]
    for i, question in enumerate(items(strategy, "strategy")):
        tick()
        if not waiting:
            raise Rejected(f"strategy, step {i}: play is already over")
        candidates, allowed, spent = waiting.pop()
        if i == 0 and game.first not in (None, question):
            raise Rejected("strategy: it does not start with the question that it must")
        cost = game.costs[index(question, f"strategy, step {i}", len(game.replies))]
        if not allowed >> question & 1:
            raise Rejected(f"strategy, step {i}: question {question} is not allowed there")
        worst = max(worst, spent + cost)
        total += cost * game.weight(candidates)
        for part in reversed(game.parts(candidates, question)):
            waiting.append((part, allowed & game.still_allowed(question, part), spent + cost))
    if waiting:
        raise Rejected("strategy: it ends before every secret is found")
    return worst, total


class Adversary:
    """The lower bounds established so far, on the worst case or else on the total."""

    def __init__(self, game: Game, worst: bool, tick: Tick) -> None:
        self.game = game
        self.worst = worst
        self.tick = tick
        self.special = game.heavy | game.related  # the secrets that are no object of weight 1
        self.known: dict[tuple[int, int | None], int] = {}  # by candidates and limit on depth
        self.images: dict[int, int] = {}  # of sets under symmetries
        self.keeping: dict[int, list[Symmetry]] = {}  # by the set that they keep

    def cited(self, candidates: int, depth: int | None) -> int:
        """The best bound on a set from the lemmas checked so far, on it or on its image."""
        best = self.known.get((candidates, None), 0)
        if depth is not None:
            best = max(best, self.known.get((candidates, depth), 0))
        if self.images and (image := self.images.get(candidates)):
            best = max(best, self.known.get((image, None), 0), self.known.get((image, depth), 0))
        return best

    def bound(self, candidates: int, depth: int | None, shape: Shape) -> int:
        """The best bound on an unfinished set from counting and from the lemmas checked so far."""
        objects = self.game.objects(candidates)
        cited = self.cited(candidates, depth)
        counted = shape.worst(objects) if self.worst else shape.total(objects)
        if not self.worst and candidates & self.special:
            weights = self.game.object_weights(candidates)
            counted = max(counted + sum(weights) - objects, shape.huffman(weights))
        return cited if cited > counted else counted

    def unanswered(self, candidates: int, asked: list[int], test: Callable[..., bool]) -> list[int]:
        """The questions that fail `test(question, parts)`, and are no image of one that passes."""
        moves = moves_of(asked, self.keeping[candidates]) if candidates in self.keeping else None
        passed = set[int]()
        failed = []
        for question in asked:
            if question not in passed:
                parts = self.game.parts(candidates, question)
                # A best strategy needs no question that changes nothing.
                if not (test(question, parts) or candidates in parts):
                    failed.append(question)
                elif moves:
                    passed |= orbit(question, moves)
        return [question for question in failed if question not in passed]

    def every_worst(self, lemma: Lemma, shape: Shape, asked: list[int]) -> str | None:
        """Whatever is asked first, some part must hold a set that needs bound - 1 more."""
        candidates, bound, *_ = lemma

        def is_hard(part: int) -> bool:
            return self.bound(part, None, shape) >= bound - 1

        def has_hard_part(_: int, parts: list[int]) -> bool:
            return bound == 1 or any(map(is_hard, parts))

        left = self.unanswered(candidates, asked, has_hard_part)
        if left:
            # A part is also hard if it includes a hard part of another question.
            splits = (self.game.parts(candidates, q) for q in range(len(self.game.replies)))
            parts = {part for split in splits if candidates not in split for part in split}
            hard = list(filter(is_hard, parts))

            def holds_hard_set(_: int, parts: list[int]) -> bool:
                return any(subset & part == subset for part in parts for subset in hard)

            left = self.unanswered(candidates, left, holds_hard_set)
        return f"question {left[0]} may do better" if left else None

    def every_total(self, lemma: Lemma, shape: Shape, asked: list[int]) -> str | None:
        """Whatever is asked first, the total must reach the bound, or the depth be exceeded."""
        candidates, bound, depth, _ = lemma
        weight = self.game.weight(candidates)
        below = None if depth is None else depth - 1
        objects = self.game.objects
        total = shape.total
        known = self.known.get
        mapped = self.images

        def cost(parts: list[int]) -> int:
            return weight + sum([self.bound(part, below, shape) for part in parts])

        def passes(_: int, parts: list[int]) -> bool:
            if below is not None and shape.worst(max(map(objects, parts), default=0)) > below:
                return True
            # Two sums that never exceed the cost are mostly enough, and are quicker to find.
            if len(parts) > 2 and weight + sum(map(total, map(objects, parts))) >= bound:
                return True
            shown = weight
            for part in parts:
                least = total(objects(part))
                cited = known((mapped.get(part, part) if mapped else part, below), 0)
                shown += cited if cited > least else least
            return shown >= bound or cost(parts) >= bound

        left = self.unanswered(candidates, asked, passes)
        if left:
            return f"question {left[0]} shows {cost(self.game.parts(candidates, left[0]))}"
        return None

    def faults(self, lemmas: list[Lemma]) -> Iterator[str | None]:
        """For each lemma by every question: what is wrong with it, given those known by then."""
        rule = self.every_worst if self.worst else self.every_total
        found = surveys(self.game, self.worst, lemmas, self.tick)
        for lemma, (shape, doubted) in zip(lemmas, found, strict=True):
            yield rule(lemma, shape, self.game.allowed(lemma.candidates, doubted))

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
        # An empty context has no watcher, which would take these steps for the whole check.
        Context().run(refute, sets, len(secrets), picks, spare, cover["steps"], where, self.tick)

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
                sets[i] = as_set(images(members(candidates), cited.secrets))
                if sets[i] == candidates:
                    self.keeping.setdefault(candidates, []).append(cited)
                else:
                    self.images[candidates] = sets[i]
        return sets

    def read_claims(self, lemmas: list[Any], sets: list[int]) -> list[Claim]:
        """What each lemma says, from last to first."""
        claims = []
        for i in reversed(range(len(lemmas))):
            self.tick()
            if not is_mapping(lemmas[i]):
                where = f"lemma {i}"
                bound = whole(lemmas[i][0], where)
                more = lemmas[i][4:]  # a cover for a worst case, or a depth for a total
                if bound == 0:
                    raise Rejected(f"{where}: its bound must be positive")
                depth = whole(more.pop(), f"{where}, depth") if more and not self.worst else None
                claims.append((i, Lemma(sets[i], bound, depth), more))
        return claims

    def check_share(self, claims: list[Claim], share: int, shares: int) -> None:
        """Check every `shares`-th claim, taking those before it on trust.

        A claim rests only on those before it, so all hold once every share has been checked.
        """
        self.known = {}
        faults = self.faults([lemma for _, lemma, covers in claims[share::shares] if not covers])
        for turn, (i, (candidates, bound, depth, _), covers) in enumerate(claims):
            self.tick()
            if turn % shares == share:
                if covers:
                    self.same_replies(candidates, bound, covers[0], f"lemma {i}, cover")
                elif fault := next(faults):
                    raise Rejected(f"lemma {i}: it claims {bound}, but {fault}")
            self.known[candidates, depth] = max(bound, self.known.get((candidates, depth), 0))

    def check(self, adversary: Any, depth: int | None, jobs: int = 1, reached: int = -1) -> int:
        """Check the lemmas, and return the bound on the whole game. A strategy costs `reached`."""
        game = self.game
        lemmas, generators, levels = adversary, [], []
        if type(adversary) is dict:
            fields(adversary, "adversary", "generators levels lemmas")
            lemmas, generators, levels = (adversary[k] for k in ("lemmas", "generators", "levels"))
        symmetry = read_symmetries(game, generators, levels, self.tick)
        sets = self.name_sets(items(lemmas, "adversary"), symmetry)
        long = len(sets) * (len(game.replies) + LEMMA_OVERHEAD) > WORTH_SHARING
        claims = self.read_claims(lemmas, sets)
        in_shares(partial(self.check_share, claims), jobs if long else 1, self.tick)
        if game.finished(game.everyone):
            return 0
        cited = self.cited(game.everyone, depth)
        # Counting on all the secrets is slow, and cannot beat a bound that a strategy reaches.
        return cited if cited == reached else self.whole_game(depth)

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

    def whole_game(self, depth: int | None) -> int:
        everyone = self.game.everyone
        return max(Prices(self.game, everyone).total(everyone, None), self.cited(everyone, depth))

    def faults(self, lemmas: list[Lemma]) -> Iterator[str | None]:
        return map(self.every_useful, reported(lemmas))

    def every_useful(self, lemma: Lemma) -> str | None:
        """After each useful question, the total must reach the bound, or the depth be exceeded."""
        candidates = lemma.candidates
        prices = Prices(self.game, candidates)
        weight = self.game.weight(candidates)
        keeping = self.keeping.get(candidates)
        moves = moves_of([*prices.parts], keeping) if keeping else {}
        passed = set[int]()
        failed = {}
        for question, parts in prices.parts.items():
            if question in passed:
                continue
            shown = self.shown(lemma, weight, prices, question, parts)
            if shown < lemma.bound:
                failed[question] = shown
            elif moves:
                passed |= orbit(question, moves)
        left = (f"question {q} shows {shown}" for q, shown in failed.items() if q not in passed)
        return next(left, None)

    def shown(
        self, lemma: Lemma, weight: int, prices: Prices, question: int, parts: list[int]
    ) -> int:
        """A bound on the total after a question. It is the lemma's if the depth is exceeded."""
        _, bound, depth, _ = lemma
        cost = self.game.costs[question]
        parts = [p for p in parts if not self.game.finished(p)]
        below = None if depth is None else depth - cost
        if below is not None and max([0, *(prices.worst(p, question) for p in parts)]) > below:
            return bound
        # Start from the lemmas, and count only while better bounds are needed.
        cited = [self.cited(part, below) for part in parts]
        shown = weight * cost + sum(cited)
        for least, part in sorted(zip(cited, parts, strict=True)):
            if shown < bound:
                shown += max(0, prices.total(part, question) - least)
        return shown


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

    for i, lemma in enumerate(reported(items(lemmas, "adversary"))):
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
    game: Game,
    worst: bool,
    adversary: Any,
    depth: int | None,
    tick: Tick,
    jobs: int = 1,
    reached: int = -1,
) -> int:
    """Check an adversary by the rules that the game calls for, and return its bound."""
    if worst and (game.priced or game.overlapping):
        return check_cores(game, adversary, tick)
    # Weights make no difference to a worst case.
    rules = Totals if not worst and (game.priced or game.weighted) else Adversary
    with without_collection():
        return rules(game, worst, tick).check(adversary, depth, jobs, reached)
