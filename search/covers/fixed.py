"""The fewest questions, all chosen beforehand, that tell the objects apart.

This is a set cover: each question covers the pairs of secrets that it separates. There are too many
pairs to list, so the search starts from the hardest, and adds those that its answers still confuse.
"""

import json
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Indexes, require_memory
from carole.search.games.sets import Sets, as_set, members
from carole.search.kernels import DONE
from carole.search.kernels.cover import Cover, new_cover, search_cover
from carole.search.kernels.text import drain, new_text
from carole.search.solver import SLICE
from carole.search.trees.bitset.explorer import BitsetExplorer, rehearse
from carole.search.trees.bitset.packing import pack_bits, pack_board
from carole.search.trees.explorer import Explorer
from carole.search.trees.general.explorer import GeneralExplorer
from carole.search.trees.solver import GameSolver

Pair = tuple[int, int]  # of kinds
COMPARISONS = 2**24  # of replies, for one look at the confused pairs
FIRST_PAIRS, MORE_PAIRS = 256, 64


class FixedSolver(GameSolver):
    def run(self) -> None:
        self.refuted: dict[int, list[Pair]] = {}  # by lower bound, the pairs that show it
        if self.over:
            return
        if not self.game.overlaps:
            tree = self.explorer().begin()
            self.lower = self.counted = int(tree.run["least_worst"][0])
            self.keep(tree.questions[: tree.run["written"][0]].tolist())
        require_memory(16 * self.game.codes.size, self.memory)
        self.codes, self.work = self.game.codes[:, self.kinds.rows], 0
        if self.game.overlaps:
            # A fixed set need not finish play, so no bound on trees holds for it.
            self.lower = self.counted = 0
            self.keep([*range(len(self.codes))])
            self.sets, asked = Sets(self.game, self.kinds.rows, self.kinds.owners), self.strategy
            self.hopeless = []  # [kind]: those that no question is sure to tell from it
            for kind in range(len(self.kinds.rows)):
                self.clock.tick()
                self.hopeless.append(self.sets.confusable(kind, asked or ()))
        self.pairs = self.confused([], FIRST_PAIRS)
        if self.game.is_general(worst=True):
            self.choose_greedily()
        self.close_in()

    def choose_greedily(self) -> None:
        """Take what separates most pairs for its cost, then drop what proves needless."""
        chosen, cost = list[int](), self.game.cost
        while len(pairs := self.unseparated(chosen)):
            counts = self.separating(pairs).sum(axis=1).tolist()
            useful = (question for question, count in enumerate(counts) if count)
            chosen.append(min(useful, key=lambda q: Fraction(cost(q), counts[q])))
        for question in (None, *sorted(chosen, key=cost, reverse=True)):
            if not len(self.unseparated(fewer := [q for q in chosen if q != question])):
                chosen = fewer
                if sum(map(cost, chosen)) <= self.upper:
                    self.keep(chosen)

    def unseparated(self, chosen: list[int]) -> Indexes:
        """[pair, side]: some pairs that must be told apart and are not, if there are any."""
        self.clock.tick()
        return (self.overlapping_pairs if self.game.overlaps else self.equal_pairs)(chosen)

    def explorer(self) -> Explorer:
        if self.game.costs:
            return GeneralExplorer(self.game, self.kinds, True, self.memory, self.clock)
        rehearse(self.clock)
        board = pack_board(self.game, self.kinds, False, self.memory, self.clock)
        return BitsetExplorer(board, False, 0, self.clock)

    def close_in(self) -> None:
        attempts: dict[int, Iterator[None]] = {}
        while self.lower < self.upper:
            targets = (self.lower, self.upper - 1)
            attempts = {picks: attempts.get(picks) or self.attempt(picks) for picks in targets}
            for picks, attempt in attempts.items():
                if self.lower <= picks < self.upper:
                    self.clock.tick()
                    next(attempt, None)

    def keep(self, questions: list[int]) -> None:
        self.strategy = sorted(set(questions))
        self.upper = sum(map(self.game.cost, self.strategy))

    def attempt(self, picks: int) -> Iterator[None]:
        """Settle whether so many questions are enough, a slice at a time."""
        text = new_text(0)
        while True:
            pairs, fresh = self.pairs, True
            cover = self.cover_of(pairs)
            while search_cover(cover, picks, text, False, fresh, SLICE) != DONE:
                fresh, self.work = False, self.work + SLICE
                yield
            if not cover.run["found"][0]:
                self.lower, self.refuted[picks + 1] = picks + 1, pairs
                self.milestones.append((self.lower, self.work))
                return
            path = range(cover.run["top"][0])
            chosen = [int(cover.options[i, cover.cases["option"][i] - 1]) for i in path]
            if not (more := self.confused(chosen, MORE_PAIRS)):
                return self.keep(chosen)
            self.pairs = list(dict.fromkeys(self.pairs + more))
            yield

    def separating(self, pairs: Indexes) -> NDArray[np.bool]:
        """[question, pair]: is it sure to separate them?"""
        ones, others = self.codes[:, pairs[:, 0]], self.codes[:, pairs[:, 1]]
        if not self.game.overlaps:
            return np.asarray(ones != others)
        cells = zip(self.game.overlaps.allows, ones, others, strict=True)
        return np.array([~(allows[a] & allows[b]).any(axis=1) for allows, a, b in cells])

    def holders(self, pairs: list[Pair]) -> list[int]:
        """[pair]: the set of questions that separate it."""
        return [*map(as_set, self.separating(np.array(pairs)).T)]

    def cover_of(self, pairs: list[Pair]) -> Cover:
        apart, cover = self.separating(np.array(pairs)), new_cover(len(self.codes), len(pairs))
        cover.sets[:], cover.holders[:] = pack_bits(apart), pack_bits(apart.T)
        return cover

    def overlapping_pairs(self, chosen: list[int]) -> Indexes:
        found: list[Pair] = []
        room = COMPARISONS // 8 // sum(map(len, self.game.replies)) + 1
        for kind, hopeless in enumerate(self.hopeless):
            self.clock.tick()
            later = (self.sets.confusable(kind, chosen) & ~hopeless) >> kind << kind
            found += [(kind, other) for other in members(later)]
            if len(found) >= room:
                break
        return np.array(found, np.int64).reshape(-1, 2)

    def equal_pairs(self, chosen: list[int]) -> Indexes:
        owners, replies = self.kinds.owners, self.codes[chosen]
        order = np.lexsort([owners, *replies])
        blocks = np.cumsum(np.diff(replies[:, order], prepend=replies[:, order[:1]]).any(axis=0))
        found, room = [], COMPARISONS // len(self.codes)
        for gap in range(1, min(int(np.bincount(blocks).max()), COMPARISONS // 8 // len(order))):
            pairs = np.stack([order[:-gap], order[gap:]], axis=1)[blocks[:-gap] == blocks[gap:]]
            found.append(pairs[owners[pairs[:, 0]] != owners[pairs[:, 1]]][:room])
            if not (room := room - len(found[-1])):
                break
        return np.concatenate([np.empty((0, 2), np.int64), *found])

    def confused(self, chosen: list[int], most: int) -> list[Pair]:
        """The hardest of the pairs that the chosen questions do not separate; some, if any."""
        pairs = self.unseparated(chosen)
        apart = self.separating(pairs)
        hardest: dict[int, Pair] = {}
        for i in np.argsort(apart.sum(axis=0), kind="stable")[: 8 * most]:
            questions = int.from_bytes(np.packbits(apart[:, i]).tobytes())
            # Whatever separates a harder pair may be sure to separate this one too.
            if len(hardest) < most and all(harder & ~questions for harder in hardest):
                hardest[questions] = (int(pairs[i, 0]), int(pairs[i, 1]))
        return list(hardest.values())

    def improve(self) -> None:
        """Every set that was found has been kept already."""

    def adversary(self, bound: int) -> bytes:
        if bound <= self.counted:
            return b"null"
        pairs = self.refuted[bound]
        cover, text = self.cover_of(pairs), new_text(len(pairs))
        rows = json.dumps(self.kinds.rows[np.array(pairs)].tolist(), separators=(",", ":"))
        pieces, code = [f'{{"pairs":{rows},"steps":['.encode()], None
        while code != DONE:
            self.clock.tick()
            code = search_cover(cover, bound - 1, text, True, code is None, SLICE)
            pieces.append(drain(text))
        return b"".join([*pieces, b"]}"])
