"""Choosing, among the trees with the same worst case, one that prints as few couplets.

A couplet is a question of the tree, where equal subtrees count once. The result is short, and not
provably the shortest. This is plain Python, and a set of candidates is an integer.

A *draft* of a set asks the first question, by a rule of thumb, whose parts the search can finish
within the cost that is left. *Polishing* a set makes a draft for each of several such questions,
keeps the shortest, and then polishes its parts.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import inf

import numpy as np

from carole.search.games.game import Game, Indexes, Kinds
from carole.search.games.sets import Sets, members
from carole.search.kernels import ANY_DEPTH
from carole.search.solver import SLICE
from carole.search.trees.explorer import Explorer
from carole.support.clock import Clock

WIDTHS = (3, 8)  # the questions that are compared at each set, in each round of polishing
REFUSALS = 24  # after so many questions that cost too much, the search chooses one itself
TIME_SHARE = 0.25  # of the time that is left under a limit, since the proof is still to come
MEMORY = 2**27  # for its own memo
DEEPEST = 100  # questions in a row; the methods here recurse
MOST_CELLS = 2**24  # rows times replies, in a table that is shortened
MOST_NODES = 2**16  # in a tree that is shortened

# Work is counted in the search's fuel, so that the result does not depend on the machine's speed.
FUEL = 160 * SLICE  # in all: a few seconds
PLAIN_FUEL = 24 * SLICE  # where no replies overlap, since there is then little to gain
CALL_FUEL = 60_000  # the price of Python's part in ranking a set, in a probe, or in a subtree
LOG_UNIT = 64  # logarithms are whole multiples of 1/64, so that no tie rests on a float


class Spent(Exception):
    """The fuel or the share of the time is used up."""


@dataclass(frozen=True, eq=False)
class Subtree:
    """A strategy for a set of candidates on which play goes on."""

    question: int
    parts: dict[int, "Subtree"]  # by set, for the parts on which play goes on
    worst: int
    number: int  # the same for subtrees that read the same
    couplets: frozenset[int]  # the numbers of its subtrees, and its own

    def __len__(self) -> int:
        return len(self.couplets)


def can_shorten(game: Game, kinds: Kinds, strategy: list[int], worst: int) -> bool:
    """May another tree have fewer couplets, and is the game small enough to look for one?"""
    widths = [*map(len, game.replies)]
    if not strategy or not game.free or len(strategy) > MOST_NODES:
        return False
    # Where each object lies in one leaf, a question adds a leaf for each reply but one.
    is_plain = not game.overlaps and len(set(game.owners.tolist())) == len(game.owners)
    if is_plain and (len(strategy) - 1) * (max(widths) - 1) < len(kinds.rows) - 1:
        return False
    cheapest = min(map(game.cost, range(len(widths))))
    is_shallow = len(kinds.rows) <= DEEPEST or worst <= DEEPEST * cheapest
    return is_shallow and sum(widths) * len(kinds.rows) <= MOST_CELLS


class Shortener:
    """It has an explorer of its own, so that it owes nothing to how threads shared the search."""

    def __init__(self, game: Game, kinds: Kinds, explorer: Explorer, clock: Clock) -> None:
        self.game = game
        self.kinds = kinds
        self.explorer = explorer
        self.clock = clock
        self.until = inf
        if clock.deadline < inf:
            self.until = clock.now() + TIME_SHARE * (clock.deadline - clock.now())
        self.fuel = FUEL if game.overlaps else PLAIN_FUEL  # less the explorer's work
        self.sets = Sets(game, kinds.rows, kinds.owners)
        self.masks = [self.sets.replies(question) for question in range(len(game.questions))]
        self.ranking = Ranking(game, kinds)
        self.ranked: dict[int, list[int]] = {}  # [set]: its first useful questions
        self.over: dict[int, bool] = {}  # [set]: does play end there?
        self.enough: dict[int, int] = {}  # [set]: a cost within which the search finished it
        self.too_little: dict[int, int] = {}  # [set]: a cost within which it did not
        self.found: dict[int, list[Subtree]] = {}  # [set]: each shorter or cheaper than the others
        self.given: dict[int, list[Subtree]] = {}  # [set]: its subtrees in the tree to be beaten
        self.numbers: dict[Hashable, int] = {}

    def shorten(self, strategy: list[int], worst: int) -> tuple[list[int], int]:
        """A strategy with no more couplets, listed depth first; and its worst case, no greater."""
        everyone = self.sets.everyone
        try:
            given = self.adopt(everyone, iter(strategy))
        except Spent:
            return strategy, worst
        with suppress(Spent):
            for width in WIDTHS:
                self.polish(everyone, given.worst, width, set())
        best = min(self.recall(everyone, given.worst) or given, given, key=len)
        shorter = [*islice(self.questions(everyone, best), MOST_NODES + 1)]
        return (strategy, worst) if len(shorter) > MOST_NODES else (shorter, best.worst)

    def spend(self, fuel: int) -> None:
        self.clock.tick()
        self.fuel -= fuel
        if self.explorer.work > self.fuel or self.clock.now() > self.until:
            raise Spent

    def secrets(self, candidates: int) -> Indexes:
        return self.kinds.rows[[*members(candidates)]]

    def is_over(self, candidates: int) -> bool:
        if not candidates & (candidates - 1):
            return True
        if candidates not in self.over:
            self.over[candidates] = self.game.is_known(self.kinds, self.secrets(candidates))
        return self.over[candidates]

    def split(self, candidates: int, question: int) -> list[int]:
        """The parts on which play goes on, in the order of the replies. Some may be equal."""
        parts = (candidates & mask for mask in self.masks[question])
        return [part for part in parts if not self.is_over(part)]

    def joined(self, candidates: int, question: int, parts: dict[int, Subtree]) -> Subtree:
        """The subtree that asks a question, and goes on as `parts` says."""
        owners = self.sets.owners
        leads = (
            parts[part].number if part in parts else frozenset(map(owners.item, members(part)))
            for part in (candidates & mask for mask in self.masks[question])
        )
        number = self.numbers.setdefault((question, *leads), len(self.numbers))
        worst = self.game.cost(question) + max((p.worst for p in parts.values()), default=0)
        couplets = frozenset([number]).union(*(part.couplets for part in parts.values()))
        return Subtree(question, parts, worst, number, couplets)

    def adopt(self, candidates: int, questions: Iterator[int]) -> Subtree:
        """Read a strategy that is listed depth first."""
        self.spend(0)
        question = next(questions)
        parts = {part: self.adopt(part, questions) for part in self.split(candidates, question)}
        subtree = self.joined(candidates, question, parts)
        self.given.setdefault(candidates, []).append(subtree)
        return subtree

    def questions(self, candidates: int, subtree: Subtree) -> Iterator[int]:
        """A subtree's questions, depth first."""
        yield subtree.question
        for part in self.split(candidates, subtree.question):
            yield from self.questions(part, subtree.parts[part])

    def recall(self, candidates: int, left: int) -> Subtree | None:
        """The shortest subtree so far that costs at most `left`."""
        fitting = (each for each in self.found.get(candidates, ()) if each.worst <= left)
        return min(fitting, key=len, default=None)

    def fits(self, candidates: int, left: int) -> bool:
        """Does one slice of the search find a way to finish a set at a cost of at most `left`?"""
        if (candidates.bit_count() - 1) * self.game.dearest <= left:
            return True  # Each question removes a candidate.
        if self.enough.get(candidates, inf) <= left:
            return True
        if left <= self.too_little.get(candidates, -1 if self.game.costs else 0):
            return False
        self.spend(CALL_FUEL)
        packed = self.explorer.set_of(self.secrets(candidates))
        value = self.explorer.advance(self.explorer.probe(packed, ANY_DEPTH, left + 1))
        does_fit = value is not None and value <= left
        (self.enough if does_fit else self.too_little)[candidates] = left
        return does_fit

    def choices(self, candidates: int, left: int) -> Iterator[int]:
        """The questions that keep within the cost that is left, the most promising first."""
        if candidates not in self.ranked:
            self.spend(CALL_FUEL + candidates.bit_count() * self.ranking.slots)
            self.ranked[candidates] = self.ranking.best(candidates)
        tried = set()
        refused = 0
        for question in self.ranked[candidates]:
            parts = frozenset(self.split(candidates, question))
            after = left - self.game.cost(question)
            if after < 0 or (parts, after) in tried:
                continue
            tried.add((parts, after))
            # The largest part is the likeliest to fail.
            order = sorted(parts, key=lambda part: (-part.bit_count(), part))
            if all(self.fits(part, after) for part in order):
                yield question
            elif (refused := refused + 1) == REFUSALS:
                return

    def last_resort(self, candidates: int, left: int) -> int:
        """A question for a set that is known to fit, when the rule of thumb has none."""
        for subtree in self.given.get(candidates, ()):
            if subtree.worst <= left and self.enough.get(candidates, inf) > left:
                return subtree.question
        self.spend(CALL_FUEL)
        return self.explorer.best_question(self.secrets(candidates), None, left)

    def ask(
        self, candidates: int, question: int, left: int, finish: Callable[[int, int], Subtree]
    ) -> Subtree:
        """The subtree that starts with a question, and has `finish` go on. It is remembered."""
        self.spend(CALL_FUEL)
        after = left - self.game.cost(question)
        parts = {part: finish(part, after) for part in self.split(candidates, question)}
        subtree = self.joined(candidates, question, parts)
        rival = self.recall(candidates, subtree.worst)
        if rival is None or len(subtree) < len(rival):
            self.found.setdefault(candidates, []).append(subtree)
        return subtree

    def draft(self, candidates: int, left: int) -> Subtree:
        """A subtree for a set that fits."""
        if (known := self.recall(candidates, left)) is not None:
            return known
        question = next(self.choices(candidates, left), None)
        if question is None:
            question = self.last_resort(candidates, left)
        return self.ask(candidates, question, left, self.draft)

    def polish(self, candidates: int, left: int, width: int, done: set[tuple[int, int]]) -> Subtree:
        """A subtree that is no longer than the draft. `done` holds what this round has polished."""
        if len(self.draft(candidates, left)) > 1 and (candidates, left) not in done:
            done.add((candidates, left))
            for question in islice(self.choices(candidates, left), width):
                self.ask(candidates, question, left, self.draft)
            best = self.draft(candidates, left).question
            self.ask(candidates, best, left, partial(self.polish, width=width, done=done))
        return self.draft(candidates, left)


class Ranking:
    """The rule of thumb: the least sum of s log s, over the sizes s of the different parts.

    It favours even splits, many parts, and few candidates that follow several leads.
    """

    KEPT = 200  # questions for each set; many of them split it alike

    def __init__(self, game: Game, kinds: Kinds) -> None:
        columns = []
        for question, codes in enumerate(game.codes[:, kinds.rows]):
            if game.overlaps:
                columns.append(game.overlaps.allows[question][codes])
            else:
                columns.append(codes[:, None] == np.arange(len(game.replies[question])))
        self.allows = np.concatenate(columns, axis=1)  # [kind, slot]; a slot is one reply
        self.slots: int = self.allows.shape[1]
        widths = [*map(len, game.replies)]
        self.starts = np.cumsum([0, *widths[:-1]])
        self.asks = np.repeat(np.arange(len(widths)), widths)  # [slot]: its question
        self.may_repeat = bool(game.overlaps) and max(widths) > 2
        sizes = range(len(kinds.rows) + 1)
        self.prices = np.array([s * ((s**LOG_UNIT).bit_length() - 1) for s in sizes])

    def best(self, candidates: int) -> list[int]:
        """The first of the questions that are sure to remove a candidate."""
        allowed = self.allows[[*members(candidates)]]
        sizes = allowed.sum(axis=0)
        is_useful = np.maximum.reduceat(sizes, self.starts) < len(allowed)
        prices = self.prices[sizes]
        if self.may_repeat:
            slots = np.flatnonzero((sizes > 1) & is_useful[self.asks])
            parts = np.packbits(allowed[:, slots], axis=0)
            order = np.lexsort([*parts, self.asks[slots]])
            slots, parts = slots[order], parts[:, order]
            is_repeat = (parts[:, 1:] == parts[:, :-1]).all(axis=0) & (
                np.diff(self.asks[slots]) == 0
            )
            prices[slots[1:][is_repeat]] = 0
        useful = np.flatnonzero(is_useful)
        scores = np.add.reduceat(prices, self.starts)[useful]
        leads = np.add.reduceat(sizes, self.starts)[useful]
        return [*map(int, useful[np.lexsort([leads, scores])[: self.KEPT]])]
