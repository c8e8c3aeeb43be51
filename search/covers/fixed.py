"""The fewest questions, all chosen beforehand, that tell the objects apart.

This is a set cover: each question covers the pairs of secrets that it separates. There are too many
pairs to list, so the search starts from the hardest, and adds those that its answers still confuse.

If that does not settle the matter soon, it takes turns with a local search and a search by orbits.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from carole.search.covers.classes import Table
from carole.search.covers.local import LocalSearch
from carole.search.covers.orbits import LAST_PICKS, OrbitSearch
from carole.search.games import symmetries
from carole.search.games.game import Indexes, require_memory
from carole.search.games.sets import Sets, as_set, members
from carole.search.kernels import DONE
from carole.search.kernels.cover import Cover, new_cover, search_cover
from carole.search.kernels.text import drain, new_text
from carole.search.solver import SLICE, compact
from carole.search.trees.bitset.explorer import BitsetExplorer, rehearse
from carole.search.trees.bitset.packing import pack_bits, pack_board
from carole.search.trees.explorer import Explorer
from carole.search.trees.general.explorer import GeneralExplorer
from carole.search.trees.solver import GameSolver

Pair = tuple[int, int]  # of kinds
# A search that pauses to give the fuel used. It returns its pairs, and a cover of them or None.
CoverSearch = Generator[int, None, tuple[list[Pair], list[int] | None]]

BYTES_PER_REPLY = 16  # of memory, for the copies of the table that the search works on
# These cap the time and memory of one look at the confused pairs.
COMPARISONS = 2**24  # of replies
WIDE_COMPARISONS = COMPARISONS // 8  # of things that take a word each
# More pairs make each search for a cover slower, but fewer of its answers wrong.
FIRST_PAIRS = 256
MORE_PAIRS = 64
SHORTLIST = 8  # So many pairs are looked at for each one that is wanted.
PRUNED_REPLIES = 2**22  # After a stop, the work of dropping needless questions is capped.

# How the work is shared. All of it is counted in fuel.
HEAD_START = 2 * SLICE  # The cover search works alone for so long, which settles most tables.
ROUND_FUEL = 2**19  # for finding the pairs that a cover confuses, and starting again
TURN_FUEL = SLICE // 4
# These shares are relative to the cover search's, whose fuel goes about four times as fast. They
# depend on whether the game has symmetries.
LOCAL_SHARE = {False: Fraction(1, 128), True: Fraction(1)}
ORBIT_SHARE = {False: Fraction(1, 256), True: Fraction(8)}
# While the bounds are so far apart, a proof is unlikely, and a better set is worth more.
WIDE_GAP = 4
WIDE_GAP_SHARE = Fraction(1, 4)
MOST_PICKS = 32  # With more, the search by orbits has no chance.


@dataclass
class Rival:
    """One of the searches that take turns."""

    turns: Iterator[int]  # Each item takes a turn, and is the fuel that it used.
    share: Fraction = Fraction(1)
    due: Fraction = Fraction(0)  # The rival for which this is least has the next turn.


class FixedSolver(GameSolver):
    """`strategy` is the best set so far. The costs of questions are left to `PricedSolver`."""

    def run(self) -> None:
        """Find a first set, and then close in on the optimum from both sides."""
        self.refuted: dict[int, list[Pair]] = {}  # by lower bound, the pairs that show it
        self.by_orbits: dict[int, bytes] = {}  # by lower bound, an adversary of the other kind
        if self.over:
            return
        require_memory(BYTES_PER_REPLY * self.game.codes.size, self.memory)
        self.codes = self.game.codes[:, self.kinds.rows]  # [question, kind]
        self.work = 0
        if self.game.overlaps:
            self.begin_with_overlaps()
        else:
            tree = self.explorer().begin()
            self.lower = self.counted = int(tree.run["least_worst"][0])
            self.keep(tree.questions[: tree.run["written"][0]].tolist())
        self.pairs = self.confused([], FIRST_PAIRS)
        if self.game.is_general(worst=True):
            self.choose_greedily()
        self.close_in()

    def explorer(self) -> Explorer:
        """The search for a tree. The questions of its greedy tree are a first set."""
        if self.game.costs:
            return GeneralExplorer(self.game, self.kinds, True, self.memory, self.clock)
        rehearse(self.clock)
        board = pack_board(self.game, self.kinds, False, self.memory, self.clock)
        return BitsetExplorer(board, False, 0, self.clock)

    def begin_with_overlaps(self) -> None:
        """Start from all the questions, and find the pairs that even they do not separate."""
        # A fixed set need not finish play, so no bound on trees holds for it.
        self.lower = self.counted = 0
        every_question = list(range(len(self.codes)))
        self.keep(every_question)
        self.sets = Sets(self.game, self.kinds.rows, self.kinds.owners)
        self.hopeless = []  # [kind]: those that no question is sure to tell from it
        for kind in range(len(self.kinds.rows)):
            self.clock.tick()
            self.hopeless.append(self.sets.confusable(kind, every_question))

    @cached_property
    def table(self) -> Table:
        """The replies, as the local search and the search by orbits hold them."""
        return Table(self.codes, self.kinds)

    def improve(self) -> None:
        """Make sure that there is a set, and drop its needless questions, the dearest first."""
        if self.strategy is None:
            self.begin_in_haste()
        if self.strategy and not self.game.overlaps:
            questions = sorted(self.strategy, key=self.game.cost, reverse=True)
            tries = PRUNED_REPLIES // len(self.kinds.rows) + 1
            for fewer in islice(self.table.pruned(questions), tries):
                if len(fewer) < len(self.strategy):
                    self.keep(fewer)

    def begin_in_haste(self) -> None:
        """Make a set, with the counting bound, when the search has stopped before it had any.

        Sort the kinds by their replies. The first question on which two kinds differ is also the
        first on which some two neighbours between them differ, so the neighbours' questions do.
        """
        rows = self.codes.T.copy()
        rows.view(f"V{rows[0].nbytes}").sort(axis=0)
        differing = rows[1:] != rows[:-1]
        self.keep(differing.argmax(axis=1).tolist())

        objects = len(np.unique(self.kinds.owners))
        most_replies = max(map(len, self.game.replies))
        needed = 1
        while most_replies**needed < objects:
            needed += 1
        useful = np.flatnonzero(differing.any(axis=0)).tolist()
        self.lower = self.counted = sum(sorted(map(self.game.cost, useful))[:needed])

    def keep(self, questions: list[int]) -> None:
        """Make these questions the best set so far."""
        self.strategy = sorted(set(questions))
        self.upper = sum(map(self.game.cost, self.strategy))

    def choose_greedily(self) -> None:
        """Take what separates most pairs for its cost, then drop what proves needless."""
        cost = self.game.cost
        chosen: list[int] = []
        while len(pairs := self.unseparated(chosen)):
            counts = self.separating(pairs).sum(axis=1).tolist()
            useful = (question for question, count in enumerate(counts) if count)
            chosen.append(min(useful, key=lambda q: Fraction(cost(q), counts[q])))
        for dropped in (None, *sorted(chosen, key=cost, reverse=True)):
            fewer = [question for question in chosen if question != dropped]
            if len(self.unseparated(fewer)) == 0:
                chosen = fewer
                if sum(map(cost, chosen)) <= self.upper:
                    self.keep(chosen)

    def close_in(self) -> None:
        """Let the searches take turns, until the bounds meet."""
        covers = Rival(self.cover_turns())
        while self.lower < self.upper and (self.game.overlaps or self.work < HEAD_START):
            self.clock.tick()
            self.work += next(covers.turns)
        if self.lower == self.upper:
            return
        generators = symmetries.find_generators(self.game, self.clock)
        symmetric = bool(generators)
        local = Rival(self.local_turns())
        rivals = [local, covers, Rival(self.orbit_turns(generators), ORBIT_SHARE[symmetric])]
        while self.lower < self.upper:
            self.clock.tick()
            rival = min(rivals, key=lambda rival: rival.due)
            gap = self.upper - self.lower
            local.share = LOCAL_SHARE[symmetric]
            if gap >= WIDE_GAP:
                local.share = max(local.share, WIDE_GAP_SHARE)
            if (fuel := next(rival.turns, None)) is None:
                rivals.remove(rival)
            else:
                self.work += fuel
                # A turn that narrows the gap is free, so a search goes on while it does well.
                if self.upper - self.lower == gap:
                    rival.due += fuel / rival.share

    def raise_lower(self, bound: int) -> None:
        """Record a better lower bound."""
        self.lower = bound
        self.milestones.append((bound, self.work))

    def local_turns(self) -> Iterator[int]:
        """Look for a smaller set by the local search."""
        table = self.table
        search = LocalSearch(table, self.strategy or [])
        moves = search.moves()
        while True:
            search.best = self.strategy or []
            start = table.work
            while table.work < start + TURN_FUEL and len(search.best) > self.lower:
                next(moves)
            self.keep(search.best)
            yield table.work - start

    def orbit_turns(self, generators: list[symmetries.Generator]) -> Iterator[int]:
        """Raise the lower bound by the search by orbits, for as long as that has a chance."""
        search = OrbitSearch(self.table, generators, self.memory)
        while (picks := max(self.lower, LAST_PICKS)) < min(self.upper, MOST_PICKS):
            start = search.work
            for _ in search.search(picks):
                if search.work > start + TURN_FUEL:
                    yield search.work - start
                    start = search.work
                    if search.is_full:
                        return
                    if not self.lower <= picks < self.upper:
                        break
            else:
                if search.found is not None:
                    self.keep(search.found)
                else:
                    self.raise_lower(picks + 1)
                    self.by_orbits[self.lower] = compact(search.adversary())
                yield search.work - start

    def cover_turns(self) -> Iterator[int]:
        """Take turns at raising the lower bound and at beating the best set, by covers."""
        attempts: dict[int, Iterator[int]] = {}
        while True:
            budgets = (self.lower, self.upper - 1)
            attempts = {budget: attempts.get(budget) or self.attempt(budget) for budget in budgets}
            for budget, attempt in attempts.items():
                if self.lower <= budget < self.upper:
                    yield next(attempt, ROUND_FUEL)

    def attempt(self, budget: int) -> Iterator[int]:
        """Settle whether some set is within a budget, a little at a time. Yield the fuel used."""
        while True:
            pairs, chosen = yield from self.find_cover(budget)
            if chosen is None:
                self.raise_lower(budget + 1)
                self.refuted[self.lower] = pairs
                return
            more = self.confused(chosen, MORE_PAIRS)
            if not more:
                self.keep(chosen)
                return
            self.pairs = list(dict.fromkeys(self.pairs + more))
            yield ROUND_FUEL + self.codes.size + len(self.codes) * len(self.pairs)

    def find_cover(self, budget: int) -> CoverSearch:
        """Look for at most `budget` questions that separate the pairs that are listed now."""
        pairs = self.pairs
        cover = self.cover_of(pairs)
        unused_text = new_text(0)
        fresh = True
        while search_cover(cover, budget, unused_text, False, fresh, SLICE) != DONE:
            fresh = False
            yield SLICE
        if not cover.run["found"][0]:
            return pairs, None
        path = range(cover.run["top"][0])
        return pairs, [int(cover.options[i, cover.cases["option"][i] - 1]) for i in path]

    def cover_of(self, pairs: list[Pair]) -> Cover:
        """The kernel's arrays, with a set for each question and an element for each pair."""
        apart = self.separating(np.array(pairs))
        cover = new_cover(len(self.codes), len(pairs))
        cover.sets[:] = pack_bits(apart)
        cover.holders[:] = pack_bits(apart.T)
        return cover

    def adversary(self, bound: int) -> bytes:
        """The pairs that no cheaper set separates, and the steps of a search that shows it."""
        if bound <= self.counted:
            return b"null"
        if bound in self.by_orbits:
            return self.by_orbits[bound]
        pairs = self.refuted[bound]
        cover = self.cover_of(pairs)
        text = new_text(len(pairs))
        pieces = [b'{"pairs":', compact(self.kinds.rows[np.array(pairs)].tolist()), b',"steps":[']
        code = None
        while code != DONE:
            self.clock.tick()
            code = search_cover(cover, bound - 1, text, True, code is None, SLICE)
            pieces.append(drain(text))
        return b"".join([*pieces, b"]}"])

    # Finding the pairs that a set of questions confuses.

    def confused(self, chosen: list[int], most: int) -> list[Pair]:
        """The hardest of the pairs that the chosen questions do not separate; some, if any."""
        pairs = self.unseparated(chosen)
        apart = self.separating(pairs)
        hardest: dict[int, Pair] = {}  # by the set of questions that separate them
        for i in np.argsort(apart.sum(axis=0), kind="stable")[: SHORTLIST * most]:
            questions = int.from_bytes(np.packbits(apart[:, i]).tobytes())
            # Whatever separates a harder pair may be sure to separate this one too.
            if len(hardest) < most and all(harder & ~questions for harder in hardest):
                hardest[questions] = (int(pairs[i, 0]), int(pairs[i, 1]))
        return list(hardest.values())

    def separating(self, pairs: Indexes) -> NDArray[np.bool]:
        """[question, pair]: is it sure to separate them?"""
        ones, others = self.codes[:, pairs[:, 0]], self.codes[:, pairs[:, 1]]
        if not self.game.overlaps:
            return np.asarray(ones != others)
        cells = zip(self.game.overlaps.allows, ones, others, strict=True)
        return np.array([~(allows[a] & allows[b]).any(axis=1) for allows, a, b in cells])

    def unseparated(self, chosen: list[int]) -> Indexes:
        """[pair, side]: some pairs that must be told apart and are not, if there are any."""
        self.clock.tick()
        return self.overlapping_pairs(chosen) if self.game.overlaps else self.equal_pairs(chosen)

    def overlapping_pairs(self, chosen: list[int]) -> Indexes:
        """Some such pairs, which allow a reply in common to each chosen question."""
        found: list[Pair] = []
        room = WIDE_COMPARISONS // sum(map(len, self.game.replies)) + 1
        for kind, hopeless in enumerate(self.hopeless):
            self.clock.tick()
            confused = self.sets.confusable(kind, chosen) & ~hopeless
            later = confused >> kind << kind
            found += [(kind, other) for other in members(later)]
            if len(found) >= room:
                break
        return np.array(found, np.int64).reshape(-1, 2)

    def equal_pairs(self, chosen: list[int]) -> Indexes:
        """Some such pairs, which give the same reply to each chosen question."""
        owners = self.kinds.owners
        replies = self.codes[chosen]
        # In this order, kinds with the same replies form a block. Pairs are taken nearest first.
        order = np.lexsort([owners, *replies])
        blocks = np.cumsum(np.diff(replies[:, order], prepend=replies[:, order[:1]]).any(axis=0))
        largest_block = int(np.bincount(blocks).max())
        found = [np.empty((0, 2), np.int64)]
        room = COMPARISONS // len(self.codes)
        for gap in range(1, min(largest_block, WIDE_COMPARISONS // len(order))):
            pairs = np.stack([order[:-gap], order[gap:]], axis=1)[blocks[:-gap] == blocks[gap:]]
            found.append(pairs[owners[pairs[:, 0]] != owners[pairs[:, 1]]][:room])
            room -= len(found[-1])
            if room == 0:
                break
        return np.concatenate(found)


# The cheapest questions, all chosen beforehand, that tell the objects apart: a weighted cover.
#
# As for `FixedSolver`, the elements are pairs of secrets, which are added as they prove necessary.
# The search takes the very steps that docs/certificates/general.md specifies.

TURN = 64  # cases that one attempt settles before the other has its turn
# A unit of cost may be tiny, so each attempt on the lower bound aims a share of the gap higher.
RAISES_PER_GAP = 12


class PricedCover:
    """Sets of questions and of pairs are integers, with a bit for each member."""

    def __init__(self, holders: list[int], costs: list[int]) -> None:
        self.holders = holders  # [pair]: the questions that separate it
        self.costs = costs  # [question]
        self.sets = [0] * len(costs)  # [question]: the pairs that it separates
        self.found: list[int] | None = None  # the questions of a cover
        for pair, questions in enumerate(holders):
            for question in members(questions):
                self.sets[question] |= 1 << pair

    def charge(self, allowed: int, left: int, budget: int) -> int:
        """A lower bound on the cost: each pair takes what all its questions have left."""
        funds = self.costs.copy()
        paid = 0
        penniless = 0  # the questions whose funds are spent
        for pair in members(left):
            holders = self.holders[pair] & allowed
            if not holders:
                return budget + 1
            if not holders & penniless:
                questions = [*members(holders)]
                price = min(map(funds.__getitem__, questions))
                paid += price
                if paid > budget:
                    break
                for question in questions:
                    funds[question] -= price
                    if not funds[question]:
                        penniless |= 1 << question
        return paid

    def steps(self, budget: int) -> Iterator[int | None]:
        """Each step of a refutation, until it is whole or a cover within the budget is `found`."""
        costs = self.costs
        # A case has the questions allowed, the pairs and budget left, and the questions chosen.
        cases = [((1 << len(costs)) - 1, (1 << len(self.holders)) - 1, budget, 0)]
        while cases:
            allowed, left, budget, chosen = cases.pop()
            if not left:
                self.found = [*members(chosen)]
                yield None
                return
            allowed &= ~sum(1 << q for q, cost in enumerate(costs) if cost > budget)
            if self.charge(allowed, left, budget) > budget:
                yield None
                continue
            pair = min(members(left), key=lambda p: (self.holders[p] & allowed).bit_count())
            cut = {q: self.sets[q] & left for q in members(self.holders[pair] & allowed)}
            options = sorted(cut, key=lambda q: (costs[q], -cut[q].bit_count(), q))
            branches = []
            for i, option in enumerate(options):
                allowed ^= 1 << option
                # An earlier option costs no more, so it serves instead if it covers as much.
                if all(cut[option] & ~cut[earlier] for earlier in options[:i]):
                    rest = budget - costs[option]
                    branches.append((allowed, left ^ cut[option], rest, chosen | 1 << option))
            cases += reversed(branches)
            yield pair


class PricedSolver(FixedSolver):
    """The search for a fixed set where questions have costs."""

    def close_in(self) -> None:
        lowering = raising = None  # each a budget, and the attempt at it
        while self.lower < self.upper:
            self.clock.tick()
            if lowering is None or lowering[0] >= self.upper:
                lowering = self.upper - 1, self.attempt(self.upper - 1)
            if raising is None or not self.lower <= raising[0] < self.upper:
                budget = self.lower + (self.upper - self.lower) // RAISES_PER_GAP
                raising = budget, self.attempt(budget)
            for budget, attempt in (lowering, raising):
                if self.lower <= budget < self.upper:
                    next(attempt, None)

    def priced_cover(self, pairs: list[Pair]) -> PricedCover:
        """The problem of covering these pairs, in this order."""
        holders = [*map(as_set, self.separating(np.array(pairs)).T)]
        return PricedCover(holders, [*map(self.game.cost, range(len(self.codes)))])

    def find_cover(self, budget: int) -> CoverSearch:
        """Look for questions within a budget that separate the listed pairs, the hardest first."""
        separators = self.separating(np.array(self.pairs)).sum(axis=0)
        pairs = [self.pairs[i] for i in np.argsort(separators, kind="stable")]
        cover = self.priced_cover(pairs)
        for _ in cover.steps(budget):
            self.work += 1
            if self.work % TURN == 0:
                yield TURN
        return pairs, cover.found

    def adversary(self, bound: int) -> bytes:
        if bound <= self.counted:
            return b"null"
        pairs = self.refuted[bound]
        steps = []
        for step in self.priced_cover(pairs).steps(bound - 1):
            self.clock.tick()
            steps.append(step)
        return compact({"pairs": self.kinds.rows[np.array(pairs)].tolist(), "steps": steps})
