"""The fewest questions, all chosen beforehand, that tell the objects apart.

This is a set cover: each question covers the pairs of secrets that it separates. There are too many
pairs to list, so the search starts from the hardest, and adds those that its answers still confuse.
"""

import json
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from carole.search.explorer import Explorer
from carole.search.kernels import DONE
from carole.search.kernels.cover import Cover, new_cover, search_cover
from carole.search.kernels.text import drain, new_text
from carole.search.matrix import Indexes, require_memory
from carole.search.packing import pack_bits, pack_board
from carole.search.rehearsal import rehearse
from carole.search.solver import SLICE, Solver

Pair = tuple[int, int]  # of kinds
COMPARISONS = 2**24  # of replies, for one look at the confused pairs
FIRST_PAIRS, MORE_PAIRS = 256, 64


class FixedSolver(Solver):
    def run(self) -> None:
        self.refuted: dict[int, list[Pair]] = {}  # by lower bound, the pairs that show it
        if self.over:
            return
        rehearse(self.clock)
        board = pack_board(self.matrix, self.kinds, False, self.memory, self.clock)
        tree = Explorer(board, False, 0, self.clock).begin()
        self.lower = self.counted = int(tree.run["least_worst"][0])
        self.keep(tree.questions[: tree.run["written"][0]].tolist())
        require_memory(16 * self.matrix.codes.size, self.memory)
        self.codes = self.matrix.codes[:, self.kinds.rows]
        self.pairs, self.work = self.confused([], FIRST_PAIRS), 0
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
        self.upper = len(self.strategy)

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
        """[question, pair]: does it separate them?"""
        return np.asarray(self.codes[:, pairs[:, 0]] != self.codes[:, pairs[:, 1]])

    def cover_of(self, pairs: list[Pair]) -> Cover:
        apart, cover = self.separating(np.array(pairs)), new_cover(len(self.codes), len(pairs))
        cover.sets[:], cover.holders[:] = pack_bits(apart), pack_bits(apart.T)
        return cover

    def confused(self, chosen: list[int], most: int) -> list[Pair]:
        """The hardest of the pairs that the chosen questions do not separate; some, if any."""
        owners, replies = self.kinds.owners, self.codes[chosen]
        order = np.lexsort([owners, *replies])
        blocks = np.cumsum(np.diff(replies[:, order], prepend=replies[:, order[:1]]).any(axis=0))
        found, room = [], COMPARISONS // len(self.codes)
        for gap in range(1, min(int(np.bincount(blocks).max()), COMPARISONS // 8 // len(order))):
            pairs = np.stack([order[:-gap], order[gap:]], axis=1)[blocks[:-gap] == blocks[gap:]]
            found.append(pairs[owners[pairs[:, 0]] != owners[pairs[:, 1]]][:room])
            if not (room := room - len(found[-1])):
                break
        pairs = np.concatenate([np.empty((0, 2), np.int64), *found])
        apart = self.separating(pairs)
        hardest: dict[int, Pair] = {}
        for i in np.argsort(apart.sum(axis=0), kind="stable")[: 8 * most]:
            questions = int.from_bytes(np.packbits(apart[:, i]).tobytes())
            # Whatever separates a harder pair may be sure to separate this one too.
            if len(hardest) < most and all(harder & ~questions for harder in hardest):
                hardest[questions] = (int(pairs[i, 0]), int(pairs[i, 1]))
        return list(hardest.values())

    def conclude(self) -> None:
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
