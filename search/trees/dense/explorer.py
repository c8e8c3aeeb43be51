"""Driving the kernels for a game with thousands of questions."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from carole.search.games.game import Dense, Game, Indexes, Symmetries
from carole.search.kernels import DONE, FORGOTTEN, MEMO_FULL, PAUSED
from carole.search.kernels.sharing import ENTRY
from carole.search.kernels.text import drain, new_text
from carole.search.parallel.threads import Team
from carole.search.solver import SLICE
from carole.search.trees.counting import new_counting
from carole.search.trees.dense import ENDLESS, NONE
from carole.search.trees.dense.board import Grid, Members, new_division
from carole.search.trees.dense.memo import (
    EXPORTED,
    HEADER,
    HIGH,
    LOW,
    SIZE,
    USED,
    Store,
    absorb,
    new_store,
    transfer,
)
from carole.search.trees.dense.proof import new_proof, write_lemmas
from carole.search.trees.dense.search import FRAME, PUT_OFF, TRIED, Stack, Tools, new_stack, search
from carole.search.trees.dense.survey import QUESTION, new_survey
from carole.search.trees.dense.symmetry import Group, new_labels
from carole.search.trees.dense.tree import Tree, grow_tree, new_tree, recall
from carole.search.trees.explorer import Entries, Explorer, Probe
from carole.support.clock import Clock

BLOCK = 64  # the widest vector, so that no result depends on the machine
CELLS_PER_PLACE = 8
FIRST_CELLS, MOST_CELLS, CELLS_PER_TICK = 2**18, 2**31 - 1, 2**21


def grid_of(game: Game, dense: Dense) -> Grid:
    columns = np.ascontiguousarray(game.codes)
    questions, secrets = columns.shape
    codes = columns if dense.mirrored else columns.T
    if questions % BLOCK or not dense.mirrored:
        codes = np.ascontiguousarray(np.pad(codes, ((0, 0), (0, -questions % BLOCK)), "edge"))
    reach = np.full(secrets, questions) if dense.reach is None else dense.reach[game.stop]
    win = NONE if game.wins is None else int(game.wins[0])
    winners, replies = dense.winners.astype(np.int32), len(game.replies[0])
    return Grid(
        codes,
        columns,
        winners,
        reach.astype(np.int32),
        replies,
        win,
        game.free,
        int(dense.parity),
        NONE if dense.first is None else dense.first,
    )


class DenseExplorer(Explorer):
    def __init__(self, game: Game, dense: Dense, worst: bool, memory: int, clock: Clock) -> None:
        super().__init__(game.free, worst, memory, clock)
        secrets = len(game.secrets)
        self.grid, self.chain = grid_of(game, dense), Chain.of(dense.symmetries, secrets)
        self.everyone = np.arange(secrets, dtype=np.int32)
        self.scratch: list[Tools] = []  # [thread]
        self.add_thread()
        self.tools = self.scratch[0]
        self.memo = self.store(min(self.most_cells, max(self.least_cells, FIRST_CELLS)))

    def add_thread(self) -> None:
        grid, group, secrets = self.grid, self.chain.group, len(self.everyone)
        tools = Tools(
            grid,
            group,
            new_labels(group),
            new_survey(grid),
            new_counting(secrets),
            new_division(grid),
            np.zeros(1, FRAME),
            np.empty(grid.codes.shape[1] + 1, np.int64),
            np.zeros((TRIED + 1, 2), np.int64),
        )
        self.scratch.append(tools)
        # A store must hold a few of the largest sets. Its index costs a byte for each cell.
        step = len(self.scratch) * (secrets + 2 * grid.replies * HEADER)
        self.least_cells = 1 << (4 * step).bit_length()
        self.most_cells = min(MOST_CELLS, max(self.least_cells, self.memory // 7))

    def store(self, cells: int) -> Store:
        return new_store(cells, 1 << (cells // CELLS_PER_PLACE).bit_length() - 1)

    def refill(self, source: Store, target: Store, small: int) -> Store:
        at, used = HEADER, int(source.stock[USED])
        while at < used:
            at = transfer(source, target, at, min(at + CELLS_PER_TICK, used), small)
            self.clock.tick()
        return target

    def make_room(self, team: Team | None = None) -> None:
        """Grow within the cap, and then forget the small sets, which are quick to search again."""
        memo, cells = self.memo, len(self.memo.cells)
        if cells < self.most_cells:
            grown = self.most_cells if 16 * cells > self.most_cells else 4 * cells
            self.memo = self.refill(memo, self.store(grown), 0)
            return
        places = memo.places[: 2**16]
        sizes = np.sort(memo.cells[(places[places != 0] & ENTRY) + SIZE])
        # Half of the cells go, and so at least half of the entries.
        small = sizes[np.searchsorted(np.cumsum(sizes + HEADER), (sizes + HEADER).sum() / 2)]
        memo.places[:] = 0
        self.memo = memo._replace(stock=np.array([HEADER, 0]))
        self.refill(memo, self.memo, int(small))

    def probe(self, candidates: Members, depth: int, limit: int) -> Probe:
        def start(height: int) -> Stack:
            stack = new_stack(self.grid, height)
            root = stack.frames[0]
            stack.sets[0, : len(candidates)], root["secrets"] = candidates, len(candidates)
            root["depth"], root["limit"] = (limit - 1, 1) if self.worst else (depth, limit)
            root["moves"], root["question"] = -1, NONE
            return stack

        return Probe(start, limit)

    def search(self, thread: int, stack: Any, fuel: int) -> int:
        return search(self.scratch[thread], self.memo, stack, self.posts, self.worst, fuel)

    def untried(self, probe: Probe) -> list[int]:
        root = probe.root
        if root["moves"] < 0 or not root["taken"]:
            return []
        moves = np.sort(probe.stacks[0].moves[0, : root["moves"]] & ~PUT_OFF) & QUESTION
        return list(dict.fromkeys([int(root["current"]), *moves.tolist()]))

    def knowledge(self, news: bool) -> Entries:
        cells, places = self.memo.cells, self.memo.places
        if not news:
            return cells[HEADER : self.memo.stock[USED]]
        at = places[places != 0] & ENTRY
        digests = 3 * cells[at + LOW] + cells[at + HIGH]
        changed = at[digests != cells[at + EXPORTED]]
        cells[at + EXPORTED], lengths = digests, cells[changed + SIZE] + HEADER
        starts = np.cumsum(lengths) - lengths
        entries: Entries = cells[np.repeat(changed - starts, lengths) + np.arange(lengths.sum())]
        return entries

    def absorb(self, entries: Entries) -> None:
        entries, at = np.require(entries, None, ["C", "W"]), 0
        while at < len(entries):
            self.clock.tick()
            stop = min(at + CELLS_PER_TICK, len(entries))
            if (at := absorb(self.memo, entries, at, stop)) < stop:
                self.make_room()

    def grow(self, depth: int, first: int | None = None) -> Tree:
        tree = new_tree(self.grid, self.chain.group, depth, NONE if first is None else first)
        while grow_tree(self.tools, self.memo, tree, SLICE) == PAUSED:
            self.clock.tick()
        return tree

    def best_question(self, secrets: Indexes, left: int | None, within: int) -> int:
        depth, image = self.key_depth(left, len(secrets)), secrets.astype(np.int32)
        if len(secrets) == 1:
            return int(self.grid.winners[secrets[0]])
        high, question = recall(self.tools, self.memo, image, depth)
        if high > (within if self.worst else ENDLESS - 1):
            self.settle(image, depth, within + 1 if self.worst else ENDLESS)
            question = recall(self.tools, self.memo, secrets.astype(np.int32), depth)[1]
        return question

    def adversary(self, depth: int, bound: int) -> bytes:
        proof, text = new_proof(self.grid, self.chain.group), new_text(2**16)
        lemmas, run = self.store(max(self.least_cells, FIRST_CELLS)), proof.run[0]
        pieces, code = [], None
        while code != DONE:
            self.clock.tick()
            code = write_lemmas(
                self.tools, self.memo, lemmas, proof, text, depth, bound, self.worst, SLICE
            )
            pieces.append(drain(text))
            if code == MEMO_FULL:
                lemmas = self.refill(lemmas, self.store(4 * len(lemmas.cells)), 0)
            elif code == FORGOTTEN:
                missing = proof.images[run["start"] : run["start"] + run["missing"]]
                self.settle(missing, int(run["depth"]), int(run["limit"]))
        if not self.chain.words:
            return b"".join([b"[", *pieces, b"]"])
        head = json.dumps(self.chain.evidence(), separators=(",", ":")).encode()[:-1]
        return b"".join([head, b',\n"lemmas":[', *pieces, b"]}"])


# From a game's generators of symmetries to the chain that the kernels and a certificate use.


@dataclass(frozen=True)
class Chain:
    group: Group
    generators: list[Indexes]  # [generator, secret]: its image
    words: list[list[list[int]]]  # [level, element]: the generators that make it, in turn

    @staticmethod
    def of(symmetries: Symmetries | None, secrets: int) -> "Chain":
        if symmetries is None:
            empty = np.zeros((0, 0), np.int64)
            symmetries = Symmetries(np.zeros((secrets, 0), np.int64), empty.ravel(), [], empty)
        points, values, generators = symmetries.points, symmetries.values, symmetries.generators
        identity, usable = np.arange(len(values)), list(range(len(generators)))
        levels, orbits, origins, words = [0], [], [], []
        for base in range(len(values)):
            # By the point that it takes to the base: an element's word, and its inverse.
            found: dict[int, tuple[list[int], Indexes]] = {base: ([], identity)}
            orbit = [base]
            for point in orbit:
                word, origin = found[point]
                for i in usable:
                    inverse = np.argsort(generators[i])
                    if (source := int(inverse[point])) not in found:
                        found[source] = ([i, *word], inverse[origin])
                        orbit.append(source)
            if len(orbit) > 1:
                orbits += orbit
                origins += [origin for _, origin in found.values()]
                words.append([word for word, _ in found.values()])
                levels.append(len(orbits))
            usable = [i for i in usable if generators[i][base] == base]
        group = Group(
            points.astype(np.uint8),
            values,
            symmetries.lines,
            np.array(levels),
            np.array(orbits, np.int64),
            np.array(origins, np.int64).reshape(len(orbits), len(values)),
        )
        return Chain(group, [values[g[points]].sum(axis=1) for g in generators], words)

    def evidence(self) -> dict[str, object]:
        return {"generators": [g.tolist() for g in self.generators], "levels": self.words}
