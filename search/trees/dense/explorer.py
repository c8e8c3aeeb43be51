"""Driving the kernels for a game with thousands of questions."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from carole.search.games.game import Dense, Game, Indexes, Symmetries
from carole.search.games.restriction import Restriction
from carole.search.kernels import ANY_DEPTH, DONE, FORGOTTEN, MEMO_FULL, PAUSED
from carole.search.kernels.sharing import ENTRY, LEAST_SHARED
from carole.search.kernels.text import drain, new_text
from carole.search.parallel.threads import Team
from carole.search.solver import SLICE
from carole.search.trees.dense import ENDLESS, NONE, memo
from carole.search.trees.dense.board import HARD_MODE, ONLY_CANDIDATES, UNRESTRICTED, Board, Members
from carole.search.trees.dense.memo import HEADER, SIZE, USED, Memo
from carole.search.trees.dense.proof import new_proof, write_lemmas
from carole.search.trees.dense.search import PUT_OFF, Stack, Tools, new_stack, new_tools, search
from carole.search.trees.dense.survey import QUESTION_MASK
from carole.search.trees.dense.symmetry import Group
from carole.search.trees.dense.tree import Tree, absorb_images, grow_tree, new_tree, recall
from carole.search.trees.dense.vectors import WIDTH
from carole.search.trees.explorer import Best, Entries, Explorer, Fork, Probe, Task
from carole.support.clock import Clock
from carole.support.jit.machine import Ints, Record

BLOCK = 64  # the widest vector, so that no result depends on the machine
FIRST_CELLS = 2**18  # a memo starts small, so that a small game starts quickly
MOST_CELLS = 2**31 - 1  # the index names an entry in 31 bits
GROWTH = 4  # a memo grows by this factor, so that its entries are seldom copied
CELLS_PER_PLACE = 8  # no entry is shorter, and so the index costs a byte for each cell
BYTES_PER_CELL = 7  # 4 for itself and 1 for the index, and room for the memo that it grew from
CELLS_PER_TICK = 2**21  # copied between looks at the clock
SAMPLE = 2**16  # the places of the index from which the sizes of all entries are judged
CLUE = ANY_DEPTH + 1  # the `depth` of a probe or a task has any clues added, in units of this
TEXT_BYTES = 2**16  # of a proof, written between looks at the clock


def clue_tables(restriction: Restriction | None) -> tuple[int, Members, Ints]:
    """A board's `restriction`, `clues` and `having`. Only the clues of secrets are numbered."""
    if restriction is None or restriction.clues is None:
        kind = ONLY_CANDIDATES if restriction else UNRESTRICTED
        return kind, np.zeros((0, 0), np.int32), np.zeros((0, 0), np.int64)
    clues = restriction.clues
    known = np.unique(clues[restriction.winners])
    numbers = np.searchsorted(known, clues)
    questions, slots = np.nonzero(np.isin(clues, known))
    having = np.zeros((len(known), -(-len(clues) // 64)), np.int64)
    np.bitwise_or.at(having, (numbers[questions, slots], questions >> 6), 1 << (questions & 63))
    return HARD_MODE, numbers[restriction.winners].astype(np.int32), having


def board_of(game: Game, dense: Dense) -> Board:
    """Lay out a game's replies both by question and by secret."""
    columns = np.ascontiguousarray(game.codes)
    questions, secrets = columns.shape
    codes = columns if dense.mirrored else columns.T
    if questions % BLOCK or not dense.mirrored:
        codes = np.ascontiguousarray(np.pad(codes, ((0, 0), (0, -questions % BLOCK)), "edge"))
    reach = np.full(secrets, questions) if dense.reach is None else dense.reach[game.stop]
    flips = np.zeros(secrets) if dense.flips is None else dense.flips
    restriction, clues, having = clue_tables(game.restriction)
    return Board(
        codes,
        columns,
        winners=dense.winners.astype(np.int32),
        reach=reach.astype(np.int32),
        flips=flips.astype(np.int32),
        replies=len(game.replies[0]),
        win=NONE if game.wins is None else int(game.wins[0]),
        free=game.free,
        parity=int(dense.parity),
        first=NONE if dense.first is None else dense.first,
        restriction=restriction,
        clues=clues,
        having=having,
    )


class Chain(NamedTuple):
    """A stabiliser chain: as the kernels use it, and as a certificate states it."""

    group: Group
    generators: list[list[int]]  # [generator, secret]: its image
    words: list[list[list[int]]]  # [level, element]: the generators that make it, in turn


def orbit_of(
    base: int, generators: dict[int, Indexes], points: int
) -> dict[int, tuple[list[int], Indexes]]:
    """For each point that the generators can take to `base`: a word that does, and its inverse."""
    inverses = {i: np.argsort(generator) for i, generator in generators.items()}
    found: dict[int, tuple[list[int], Indexes]] = {base: ([], np.arange(points))}
    waiting = [base]
    for point in waiting:
        word, origin = found[point]
        for i, inverse in inverses.items():
            source = int(inverse[point])
            if source not in found:
                found[source] = ([i, *word], inverse[origin])
                waiting.append(source)
    return found


def chain_of(symmetries: Symmetries | None, secrets: int) -> Chain:
    """The chain that has a level for each point that can move once the earlier ones are fixed."""
    if symmetries is None:
        empty = np.zeros((0, 0), np.int64)
        symmetries = Symmetries(np.zeros((secrets, 0), np.int64), empty.ravel(), [], empty)
    points, values, numbers = symmetries.points, symmetries.values, symmetries.numbers
    usable = dict(enumerate(symmetries.generators))
    levels = []
    for base in range(len(values)):
        orbit = orbit_of(base, usable, len(values))
        if len(orbit) > 1:
            levels.append(orbit)
        usable = {i: generator for i, generator in usable.items() if generator[base] == base}
    origins = [origin for level in levels for _, origin in level.values()]
    holds = np.zeros((secrets, len(values) + -len(values) % WIDTH), np.uint8)
    np.put_along_axis(holds, points, 1, axis=1)
    group = Group(
        points=points.astype(np.uint8),
        holds=holds,
        values=values,
        numbers=np.array([] if numbers is None else numbers, np.int32),
        lines=symmetries.lines,
        levels=np.cumsum([0, *map(len, levels)]),
        orbits=np.array([point for level in levels for point in level], np.uint16),
        origins=np.array(origins, np.uint16).reshape(len(origins), len(values)),
    )
    images = [values[generator[points]].sum(axis=1) for generator in symmetries.generators]
    if numbers is not None:
        images = [numbers[sums] for sums in images]
    words = [[word for word, _ in level.values()] for level in levels]
    return Chain(group, [image.tolist() for image in images], words)


def memo_of(cells: int) -> Memo:
    """An empty memo, whose index has a power of 2 of places."""
    return memo.new_memo(cells, 1 << ((cells // CELLS_PER_PLACE).bit_length() - 1))


def moves_left(stack: Stack, level: int) -> list[int]:
    """The questions that a frame has yet to take up, the likeliest first."""
    moves = stack.moves[level, : stack.frames[level]["moves"]]
    questions: list[int] = (np.sort(moves & ~PUT_OFF) & QUESTION_MASK).tolist()
    return questions


def members_of(stack: Stack, level: int, place: Record) -> Members:
    """A copy of the candidates of a frame at some level, or of a part at the level above."""
    return stack.sets[level, place["start"] : place["start"] + place["secrets"]].copy()


class DenseExplorer(Explorer):
    """The dense kernels for one game and one objective. `Explorer` describes the methods."""

    no_question = NONE
    is_split_for_threads = True

    def __init__(self, game: Game, dense: Dense, worst: bool, memory: int, clock: Clock) -> None:
        super().__init__(game.free, worst, memory, clock)
        self.board = board_of(game, dense)
        self.restriction = game.restriction
        self.chain = chain_of(dense.symmetries, len(game.secrets))
        self.everyone = np.arange(len(game.secrets), dtype=np.int32)
        self.scratch: list[Tools] = []  # [thread]
        self.add_thread()
        self.tools = self.scratch[0]
        self.memo = memo_of(min(self.most_cells, max(self.least_cells, FIRST_CELLS)))

    def add_thread(self) -> None:
        self.scratch.append(new_tools(self.board, self.chain.group))
        # A memo must hold a few times what all the threads may add in one step.
        step = len(self.scratch) * (len(self.everyone) + 2 * self.board.replies * HEADER)
        self.least_cells = 1 << (4 * step).bit_length()
        self.most_cells = min(MOST_CELLS, max(self.least_cells, self.memory // BYTES_PER_CELL))

    def refill(self, source: Memo, target: Memo, small: int = 0) -> Memo:
        """Copy the entries of over `small` secrets to `target`, and return it."""
        used = int(source.stock[USED])
        at = HEADER
        while at < used:
            at = memo.transfer(source, target, at, min(at + CELLS_PER_TICK, used), small)
            self.clock.tick()
        return target

    def make_room(self, team: Team | None = None) -> None:
        """Grow within the cap, and then forget the small sets, which are quick to search again."""
        old = self.memo
        if len(old.cells) < self.most_cells:
            cells = GROWTH * len(old.cells)
            if GROWTH * cells > self.most_cells:  # A last small step would hold two large memos.
                cells = self.most_cells
            self.memo = self.refill(old, memo_of(cells))
            return
        places = old.places[:SAMPLE]
        sizes = np.sort(old.cells[(places[places != 0] & ENTRY) + SIZE])
        # Half of the cells go, and so at least half of the entries.
        small = sizes[np.searchsorted(np.cumsum(sizes + HEADER), (sizes + HEADER).sum() / 2)]
        old.places[:] = 0
        self.memo = old._replace(stock=np.array([HEADER, 0]))
        self.refill(old, self.memo, int(small))

    def prepare(self) -> None:
        pass  # These kernels learn nothing from a greedy strategy.

    def probe(self, candidates: Members, depth: int, limit: int) -> Probe:
        def start(height: int) -> Stack:
            stack = new_stack(self.board, height)
            stack.sets[0, : len(candidates)] = candidates
            root = stack.frames[0]
            root["secrets"] = len(candidates)
            root["depth"] = limit - 1 if self.worst else depth % CLUE
            root["clues"] = depth // CLUE
            root["limit"] = 1 if self.worst else limit
            root["moves"] = -1
            root["question"] = NONE
            return stack

        return Probe(start, limit)

    def search(self, thread: int, stack: Any, fuel: int) -> int:
        return search(self.scratch[thread], self.memo, stack, self.posts, self.worst, fuel)

    def untried(self, probe: Probe) -> list[int]:
        root = probe.root
        if root["moves"] < 0:
            return []
        in_hand = [int(root["current"])] if root["taken"] else []
        return in_hand + moves_left(probe.stacks[0], 0)

    def current(self, probe: Probe) -> int:
        return int(probe.root["current"]) if probe.root["taken"] else NONE

    def task(
        self, members: Members, place: Record, limit: int, questions: list[int] | None
    ) -> Task:
        """The task for a frame or a part, with this limit."""
        depth, clues = int(place["depth"]), CLUE * int(place["clues"])
        key = members.tobytes(), depth + clues
        if self.worst:
            return Task(key, members, ANY_DEPTH + clues, depth + 1, questions)
        return Task(key, members, depth + clues, limit, questions)

    def later_parts(self, stack: Stack, level: int) -> list[Task]:
        """The parts after the one in hand, largest first. Each may use all the frame's slack."""
        frame = stack.frames[level]
        slack = int(frame["limit"] - frame["cost"])
        tasks = []
        for part in stack.parts[level, frame["part"] + 1 : frame["parts"]][::-1]:
            if slack > 0 and part["secrets"] >= LEAST_SHARED:
                members = members_of(stack, level + 1, part)
                tasks.append(self.task(members, part, slack + int(part["low"]), None))
        return tasks

    def path(self, probe: Probe, depth: int) -> list[Fork]:
        stack = probe.stacks[0]
        forks = []
        for level, frame in enumerate(stack.frames[: stack.run["top"][0] + 1]):
            if frame["moves"] < 0 or not frame["taken"] or frame["secrets"] < LEAST_SHARED:
                break
            # For the worst case there is no limit to wait for, and most questions fail on one part.
            is_first = frame["taken"] == 1 and not self.worst
            parts = self.later_parts(stack, level) if is_first else []
            questions = [] if is_first else moves_left(stack, level)
            members = members_of(stack, level, frame)
            rest = self.task(members, frame, int(frame["limit"]), questions)
            forks.append(Fork(level, int(frame["current"]), self.best_of(frame), parts, rest))
        return forks

    def tighten(self, probe: Probe, level: int, best: Best) -> None:
        stack = probe.stacks[0]
        frame = stack.frames[level]
        if frame["moves"] >= 0 and best.limit < frame["limit"]:
            frame["limit"] = frame["best"] = best.limit
            frame["question"] = best.question
            if frame["cost"] >= best.limit:  # The question in hand is now hopeless.
                stack.run["top"] = level

    def knowledge(self, news: bool) -> Entries:
        used = int(self.memo.stock[USED])
        if not news:
            return self.memo.cells[HEADER:used]
        pieces = [np.empty(0, np.int32)]
        at = HEADER
        while at < used:
            piece = np.empty(max(CELLS_PER_TICK, self.least_cells), np.int32)
            at, written = memo.export(self.memo, at, piece)
            pieces.append(piece[:written])
        return np.concatenate(pieces)

    def absorb(self, entries: Entries) -> None:
        self.take_in(entries, memo.absorb)

    def resume(self, entries: Entries) -> None:
        self.absorb(entries)
        if self.chain.words:  # Another version may have chosen other labels for the same sets.
            self.take_in(entries, partial(absorb_images, self.tools))

    def take_in(self, entries: Entries, absorb: Callable[[Memo, Any, int, int], int]) -> None:
        """Pass all the entries to a kernel that adds them to the memo."""
        entries = np.require(entries, None, ["C", "W"])
        at = 0
        while at < len(entries):
            self.clock.tick()
            stop = min(at + CELLS_PER_TICK, len(entries))
            at = absorb(self.memo, entries, at, stop)
            if at < stop:
                self.make_room()

    def grow(self, depth: int, first: int | None = None) -> Tree:
        tree = new_tree(self.board, self.chain.group, depth, NONE if first is None else first)
        while grow_tree(self.tools, self.memo, tree, SLICE) == PAUSED:
            self.clock.tick()
        return tree

    def depth_after(self, asked: Sequence[int], secrets: Indexes, left: int | None) -> int:
        revealed = self.restriction.revealed(asked, secrets).tolist() if self.restriction else []
        clues = sum(is_revealed << i for i, is_revealed in enumerate(revealed))
        return self.key_depth(left, len(secrets)) + CLUE * clues

    def best_question(self, secrets: Indexes, left: int | None, within: int) -> int:
        return self.best_after([], secrets, left, within)

    def best_after(self, asked: list[int], secrets: Indexes, left: int | None, within: int) -> int:
        if len(secrets) == 1:
            return int(self.board.winners[secrets[0]])
        depth = self.depth_after(asked, secrets, left)
        state = divmod(depth, CLUE)
        limit = within + 1 if self.worst else ENDLESS
        image = secrets.astype(np.int32)
        high, question = recall(self.tools, self.memo, image, *state)
        if high >= limit:
            self.settle(image, depth, limit)
            question = recall(self.tools, self.memo, secrets.astype(np.int32), *state)[1]
        return question

    def adversary(self, depth: int, bound: int) -> bytes:
        proof = new_proof(self.board, self.chain.group)
        run = proof.run[0]
        text = new_text(TEXT_BYTES)
        lemmas = memo_of(max(self.least_cells, FIRST_CELLS))
        pieces = []
        code = PAUSED
        while code != DONE:
            self.clock.tick()
            code = write_lemmas(
                self.tools, self.memo, lemmas, proof, text, depth, bound, self.worst, SLICE
            )
            pieces.append(drain(text))
            if code == MEMO_FULL:
                lemmas = self.refill(lemmas, memo_of(GROWTH * len(lemmas.cells)))
            elif code == FORGOTTEN:
                missing = proof.images[run["start"] : run["start"] + run["missing"]]
                self.settle(missing, int(run["depth"] + CLUE * run["clues"]), int(run["limit"]))
        if not self.chain.words:
            return b"".join([b"[", *pieces, b"]"])
        symmetries = {"generators": self.chain.generators, "levels": self.chain.words}
        head = json.dumps(symmetries, separators=(",", ":")).encode().removesuffix(b"}")
        return b"".join([head, b',\n"lemmas":[', *pieces, b"]}"])
