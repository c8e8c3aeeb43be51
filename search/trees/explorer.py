"""What the engine asks of a set of kernels, and the searches that it keeps in progress."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Indexes
from carole.search.kernels import ANY_DEPTH, DONE, MEMO_FULL, STACK_FULL
from carole.search.kernels.memo import FRESH, LOW, NOTE, absorb
from carole.search.kernels.memory import WORDS_PER_TICK, first_memo, make_room
from carole.search.kernels.sharing import LEVELS
from carole.search.parallel.threads import Team
from carole.search.solver import SLICE
from carole.support.clock import Clock
from carole.support.jit.machine import Ints, Record, Records

Entries: TypeAlias = NDArray[np.signedinteger[Any]]
FIRST_HEIGHT = 32  # frames; few searches go deeper, and a stack doubles when it must


class Grown(Protocol):
    """A strategy that was read out of the memo, as `bitset.tree.Tree` describes it."""

    @property
    def run(self) -> Records: ...
    @property
    def questions(self) -> Ints: ...
    @property
    def depths(self) -> Ints: ...


class Probe:
    """One search in progress: is the cost of some candidates below `limit`?

    If so, its value is the least total or, for the worst case, limit - 1. If not, its value is a
    lower bound of at least `limit`.
    """

    def __init__(self, start: Callable[[int], Any], limit: int) -> None:
        """`start` makes a stack of some height, with the root on it."""
        self.start = start
        self.limit = limit
        self.limit_seen = limit  # the root's limit when `has_tightened` last looked
        self.stacks = [start(FIRST_HEIGHT)]  # [thread]

    @property
    def work(self) -> int:
        """The fuel that all its threads have used."""
        return sum(int(stack.run["work"][0]) for stack in self.stacks)

    @property
    def root(self) -> Record:
        """The first frame. For a total, its `question` is the best so far below the limit."""
        return self.stacks[0].frames[0]

    def has_tightened(self) -> bool:
        """Has a better first question lowered the root's limit since the last call?"""
        seen = self.limit_seen
        self.limit_seen = int(self.root["limit"])
        return self.limit_seen < seen

    def heighten(self, thread: int) -> None:
        """Double the height of a thread's stack."""
        taller = self.start(2 * len(self.stacks[thread].frames))
        for old, new in zip(self.stacks[thread], taller, strict=True):
            new[: len(old)] = old
        self.stacks[thread] = taller

    def enlist(self, threads: int) -> None:
        """Give a stack to each of so many threads. A new one starts from the root."""
        for thread in range(len(self.stacks), threads):
            stack = self.start(FIRST_HEIGHT)
            stack.allowed[:] = self.stacks[0].allowed
            stack.run["partial"] = self.stacks[0].run["partial"]
            stack.run["thread"] = thread
            self.stacks.append(stack)

    def confine(self, questions: list[int]) -> None:
        """Allow only these first questions. The value then holds only for such strategies."""
        (stack,) = self.stacks
        stack.run["partial"] = 1
        stack.allowed[:] = 0
        stack.allowed[questions] = 1

    def confer(self) -> None:
        """Tell every thread of the best first question that any has found."""
        roots = [stack.frames[0] for stack in self.stacks if stack.frames["moves"][0] >= 0]
        if roots:
            best = min(roots, key=lambda root: root["limit"])
            for root in roots:
                if best["limit"] < root["limit"]:
                    root["limit"] = root["best"] = best["limit"]
                    root["question"] = best["question"]


class Explorer(ABC):
    """The kernels for one game and one objective, with the memo that all their searches share."""

    everyone: Any  # the set of all the secrets

    def __init__(self, free: int, worst: bool, memory: int, clock: Clock) -> None:
        self.free = free  # play is over when at most so many objects are left
        self.worst = worst  # is the objective the worst case, rather than the total?
        self.memory = memory  # bytes for the memo
        self.clock = clock
        self.work = 0  # the fuel that all its probes have used
        self.posts = np.zeros((1, LEVELS), np.int64)  # [thread]: the questions that it is on

    def key_depth(self, depth: int | None, size: int) -> int:
        """A limit on depth as the memo has it: ANY_DEPTH if it cannot bind on `size` secrets."""
        return ANY_DEPTH if depth is None or self.worst or size - self.free <= depth else depth

    def advance(self, probe: Probe, team: Team | None = None) -> int | None:
        """Search for a while, and return the probe's value if it is found."""
        before = probe.work
        threads = team.size if team else 1
        while len(self.posts) < threads:
            self.posts = np.zeros((len(self.posts) + 1, LEVELS), np.int64)
            self.add_thread()
        probe.enlist(threads)

        def search(thread: int, fuel: int) -> int:
            while (code := self.search(thread, probe.stacks[thread], fuel)) == STACK_FULL:
                probe.heighten(thread)
            return code

        while True:
            self.clock.tick()
            if team:
                codes = team.run(search, self.clock.tick)
                probe.confer()
            else:
                self.posts[:] = 0
                codes = [search(0, SLICE + before - probe.work)]
            if DONE in codes or MEMO_FULL not in codes:
                break
            self.make_room(team)
        self.work += probe.work - before
        if DONE not in codes:
            return None
        return int(probe.stacks[codes.index(DONE)].run["value"][0])

    def settle(self, candidates: Any, depth: int, limit: int) -> int:
        """Run a new probe to its end. The memo then has an entry for the candidates."""
        return self.finish(self.probe(candidates, depth, limit))

    def finish(self, probe: Probe) -> int:
        """Search until the probe's value is found, and return it."""
        while (value := self.advance(probe)) is None:
            pass
        return value

    def set_of(self, secrets: Indexes) -> Any:
        """Some secrets, which are listed rising, as these kernels hold a set."""
        return secrets

    def begin(self) -> Grown:
        """Get ready to search, and return a greedy strategy."""
        return self.grow(ANY_DEPTH)

    @abstractmethod
    def probe(self, candidates: Any, depth: int, limit: int) -> Probe:
        """A search that has not begun. `depth` is as `key_depth` gives it."""

    @abstractmethod
    def add_thread(self) -> None:
        """Make scratch for one more thread, after `posts` has its row."""

    @abstractmethod
    def search(self, thread: int, stack: Any, fuel: int) -> int:
        """Call the search kernel once, and return its code."""

    @abstractmethod
    def make_room(self, team: Team | None = None) -> None:
        """Enlarge a full memo, or have it forget some entries."""

    @abstractmethod
    def untried(self, probe: Probe) -> list[int]:
        """The first questions that are left to a probe that has begun, the likeliest first."""

    @abstractmethod
    def knowledge(self, news: bool) -> Entries:
        """The memo's entries. With `news`, only those that changed since the last such call."""

    @abstractmethod
    def absorb(self, entries: Entries) -> None:
        """Learn what another memo for this game and objective knew."""

    @abstractmethod
    def grow(self, depth: int, first: int | None = None) -> Grown:
        """The strategy that the memo suggests, starting with the question `first` if it is given.

        It is as good as the one that the search found, unless the memo has forgotten some of that.
        """

    @abstractmethod
    def best_question(self, secrets: Indexes, left: int | None, within: int) -> int:
        """A first question for some secrets, when the limit on depth has `left` to go.

        It gives the least total or, for the worst case, a cost of at most `within`.
        """

    @abstractmethod
    def adversary(self, depth: int, bound: int) -> bytes:
        """The JSON that proves a bound which the search has reached, and counting does not."""


class MemoExplorer(Explorer):
    """An explorer whose memo is the one in kernels/memo.py, with keys of so many words."""

    def __init__(self, words: int, free: int, worst: bool, memory: int, clock: Clock) -> None:
        super().__init__(free, worst, memory, clock)
        self.memo = first_memo(words, memory)
        self.pinned: Ints = np.zeros(0, np.int64)  # [entry]: not zero if it must be kept
        self.exported: Ints = np.zeros(0, np.int64)  # [entry]: a digest, when last passed on

    def make_room(self, team: Team | None = None) -> None:
        self.memo = make_room(self.memo, self.memory, self.pinned, self.clock, team)

    def untried(self, probe: Probe) -> list[int]:
        current = max(probe.root["move"] - 1, 0)
        listed = max(probe.root["moves"], 0)
        return list(map(int, probe.stacks[0].moves[0, current:listed]))

    def knowledge(self, news: bool) -> Entries:
        entries = self.memo.entries[1 : self.memo.stock[FRESH]]
        if not news:
            return entries
        digests = entries[:, LOW] + entries[:, NOTE]
        known = len(self.exported)
        changed = np.ones(len(digests), bool)
        changed[:known] = digests[:known] != self.exported
        self.exported = digests
        return entries[changed]

    def absorb(self, entries: Entries) -> None:
        width = self.memo.entries.shape[1]
        # numba would compile the kernel again for an array that is strided or read-only.
        entries = np.require(entries.reshape(-1, width), requirements=["C", "W"])
        at = 0
        while at < len(entries):
            self.clock.tick()
            stop = min(at + WORDS_PER_TICK // width, len(entries))
            at = absorb(self.memo, entries, at, stop)
            if at < stop:
                self.make_room()
