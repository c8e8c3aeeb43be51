"""The explorer that calls the bitset kernels."""

import numpy as np

from carole.search.games.game import Indexes, Kinds
from carole.search.games.number import higher_or_lower
from carole.search.kernels import ANY_DEPTH, DONE, FORGOTTEN, INFINITY, PAUSED
from carole.search.kernels.cover import search_cover
from carole.search.kernels.memo import NO_QUESTION, recall
from carole.search.kernels.memory import grown
from carole.search.kernels.stack import Stack, new_stack
from carole.search.kernels.text import drain, new_text
from carole.search.solver import SLICE
from carole.search.trees.bitset.board import Board
from carole.search.trees.bitset.packing import pack_bits, pack_board
from carole.search.trees.bitset.proof import PINNED, Proof, new_proof, write_lemmas
from carole.search.trees.bitset.search import search_total, search_worst
from carole.search.trees.bitset.stubborn import new_stubborn
from carole.search.trees.bitset.survey import new_survey
from carole.search.trees.bitset.tree import Tree, grow_tree, new_tree
from carole.search.trees.counting import new_counting
from carole.search.trees.explorer import MemoExplorer, Probe
from carole.search.trees.symmetric import SymmetricExplorer
from carole.support.clock import Clock
from carole.support.jit import once
from carole.support.jit.machine import Ints


class BitsetExplorer(SymmetricExplorer, MemoExplorer):
    """The explorer for a plain table. A set of candidates is a row of words."""

    def __init__(self, board: Board, worst: bool, memory: int, clock: Clock) -> None:
        super().__init__(len(board.masks), board.free, worst, memory, clock)
        self.board = board
        self.everyone = pack_bits(np.ones(len(board.rows), bool))
        self.survey = new_survey(board, self.new_orbits())
        self.counting = new_counting(len(board.rows))
        self.stubborn = new_stubborn(board, worst)
        # The longest piece of a proof lists the secrets twice and the questions, in 8 letters each.
        self.text = new_text(8 * (2 * len(board.rows) + len(board.widths)))
        self.scratch = [(self.survey, self.counting, self.stubborn)]  # [thread]

    def probe(self, candidates: Ints, depth: int, limit: int) -> Probe:
        def start(height: int) -> Stack:
            widths = self.board.widths
            stack = new_stack(height, len(candidates), len(widths), widths[0])
            stack.sets[0] = candidates
            root = stack.frames[0]
            root["depth"] = limit - 1 if self.worst else depth
            root["limit"] = limit
            root["moves"] = -1
            root["question"] = NO_QUESTION
            return stack

        return Probe(start, limit)

    def add_thread(self) -> None:
        board = self.board
        stubborn = new_stubborn(board, self.worst)._replace(hardness=self.stubborn.hardness)
        survey = new_survey(board, self.new_orbits())
        self.scratch.append((survey, new_counting(len(board.rows)), stubborn))

    def numbering(self) -> tuple[Indexes, Indexes]:
        return np.arange(len(self.board.rows)), self.board.origins[: len(self.board.seats)]

    def renew_orbits(self) -> None:
        for thread, (survey, counting, stubborn) in enumerate(self.scratch):
            self.scratch[thread] = survey._replace(orbits=self.new_orbits()), counting, stubborn
        self.survey = self.scratch[0][0]

    def search(self, thread: int, stack: Stack, fuel: int) -> int:
        board, memo = self.board, self.memo
        survey, counting, stubborn = self.scratch[thread]
        if self.worst:
            return search_worst(board, survey, stubborn, self.text, memo, stack, self.posts, fuel)
        return search_total(board, survey, counting, memo, stack, self.posts, fuel)

    def set_of(self, secrets: Indexes) -> Ints:
        return pack_bits(np.isin(self.board.rows, secrets, kind="table"))

    def best_question(self, secrets: Indexes, left: int | None, within: int) -> int:
        present = np.isin(self.board.rows, secrets)
        candidates = pack_bits(present)
        depth = self.key_depth(left, int(present.sum()))
        limit = within + 1 if self.worst else INFINITY
        _, _, high, question = recall(self.memo, candidates, depth)
        if high >= limit:
            self.settle(candidates, depth, limit)
            question = recall(self.memo, candidates, depth)[3]
        return int(self.board.origins[question])

    def begin(self) -> Tree:
        """A greedy strategy, which also shows which secrets are hard."""
        tree = self.grow(ANY_DEPTH)
        self.stubborn.hardness[:] = tree.depths
        return tree

    def grow(self, depth: int, first: int | None = None) -> Tree:
        tree = new_tree(self.board, self.everyone, depth, NO_QUESTION if first is None else first)
        while grow_tree(self.board, self.survey, self.counting, self.memo, tree, SLICE) == PAUSED:
            self.clock.tick()
        return tree

    def entry_for(self, candidates: Ints, depth: int, limit: int) -> int:
        """An entry that settles whether the candidates cost less than `limit`."""
        _, low, high, _ = recall(self.memo, candidates, depth)
        if low < limit <= high or low < high < limit:
            self.settle(candidates, depth, limit)
        return recall(self.memo, candidates, depth)[0]

    def recover(self, proof: Proof) -> Proof:
        """Search for the part that the proof misses, and pin its entry."""
        at = self.entry_for(proof.part, int(proof.run["depth"][0]), int(proof.run["limit"][0]))
        if more := len(self.memo.entries) - len(proof.demands):  # The memo has grown.
            demands = np.append(proof.demands, np.zeros(more, proof.demands.dtype))
            lemmas = np.append(proof.lemmas, np.zeros(more, proof.lemmas.dtype))
            proof = proof._replace(demands=demands, lemmas=lemmas)
        proof.demands[at] = proof.demands[at] or PINNED
        return proof

    def adversary(self, depth: int, bound: int) -> bytes:
        self.start_proof()
        root = self.entry_for(self.everyone, depth, bound)
        proof = new_proof(self.board, self.memo, root, bound)
        tools = self.board, self.survey, self.counting, self.stubborn
        pieces = [b"["]
        code = PAUSED
        drain(self.text)
        while code != DONE:
            self.pinned = proof.demands
            self.clock.tick()
            code = write_lemmas(*tools, self.memo, proof, self.text, self.worst, SLICE)
            pieces.append(drain(self.text))
            if code == FORGOTTEN:
                proof = self.recover(proof)
        return self.with_generators(b"".join([*pieces, b"]"]))


@once
def rehearse(clock: Clock) -> None:
    """Compile all these kernels at once, by using each on a tiny game."""
    game = higher_or_lower(3)
    memory = 2**20
    board = pack_board(game, Kinds.of(game), True, memory, clock)
    for worst, bound in ((True, 2), (False, 5)):
        explorer = BitsetExplorer(board, worst, memory, clock)
        explorer.begin()
        explorer.adversary(ANY_DEPTH, bound)
    grown(explorer.memo, len(explorer.memo.entries), explorer.pinned, clock)
    search_cover(explorer.stubborn.cover, 0, explorer.text, False, True, 0)
    explorer.absorb(explorer.knowledge(news=True))
