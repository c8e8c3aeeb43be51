"""What the engine asks of a set of kernels, and the searches that it keeps in progress."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Indexes
from carole.search.kernels import ANY_DEPTH, DONE, MEMO_FULL, STACK_FULL
from carole.search.kernels.sharing import LEVELS
from carole.search.parallel.threads import Team
from carole.search.solver import SLICE
from carole.support.clock import Clock
from carole.support.jit.machine import Ints, Record, Records

Entries: TypeAlias = NDArray[np.signedinteger[Any]]
FIRST_HEIGHT = 32


class Grown(Protocol):
    """A strategy that was read out of the memo, as `kernels.tree.Tree` describes it."""

    @property
    def run(self) -> Records: ...
    @property
    def questions(self) -> Ints: ...
    @property
    def depths(self) -> Ints: ...


class Probe:
    """One search in progress: is the cost of some candidates below `limit`?

    Its value is the cost if so (for the worst case, limit - 1), else a bound of at least `limit`.
    """

    def __init__(self, start: Callable[[int], Any], limit: int) -> None:
        """`start` makes a stack of some height, with the root on it."""
        self.start, self.limit = start, limit
        self.limit_seen = limit  # the root's own falls as better questions are found
        self.stacks = [start(FIRST_HEIGHT)]  # [thread]

    @property
    def work(self) -> int:
        return sum(int(stack.run["work"][0]) for stack in self.stacks)

    @property
    def root(self) -> Record:
        """For a total, its `question` is the best so far that comes below the limit."""
        return self.stacks[0].frames[0]

    def heighten(self, thread: int) -> None:
        taller = self.start(2 * len(self.stacks[thread].frames))
        for old, new in zip(self.stacks[thread], taller, strict=True):
            new[: len(old)] = old
        self.stacks[thread] = taller

    def enlist(self, threads: int) -> None:
        while len(self.stacks) < threads:
            self.stacks.append(stack := self.start(FIRST_HEIGHT))
            stack.allowed[:] = self.stacks[0].allowed
            stack.run["partial"], stack.run["thread"] = (
                self.stacks[0].run["partial"],
                len(self.stacks) - 1,
            )

    def confine(self, questions: list[int]) -> None:
        """Try only these first. The value then speaks only of strategies that start so."""
        (stack,) = self.stacks
        stack.run["partial"], stack.allowed[:], stack.allowed[questions] = 1, 0, 1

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
        self.free, self.worst, self.memory, self.clock = free, worst, memory, clock
        self.work = 0
        self.posts = np.zeros((1, LEVELS), np.int64)  # [thread]: the questions that it is on

    def key_depth(self, depth: int | None, size: int) -> int:
        """A limit on depth as the memo has it: one that cannot bind is none."""
        return ANY_DEPTH if depth is None or self.worst or size - self.free <= depth else depth

    def advance(self, probe: Probe, team: Team | None = None) -> int | None:
        """Search for a while, and return the probe's value if it is found."""
        before, threads = probe.work, team.size if team else 1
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
                self.work += probe.work - before
                return (
                    int(probe.stacks[codes.index(DONE)].run["value"][0]) if DONE in codes else None
                )
            self.make_room(team)

    def settle(self, candidates: Any, depth: int, limit: int) -> int:
        """Search to the end. The memo then has an entry for the candidates."""
        probe = self.probe(candidates, depth, limit)
        while (value := self.advance(probe)) is None:
            pass
        return value

    def begin(self) -> Grown:
        """A greedy strategy."""
        return self.grow(ANY_DEPTH)

    @abstractmethod
    def probe(self, candidates: Any, depth: int, limit: int) -> Probe: ...

    @abstractmethod
    def add_thread(self) -> None:
        """Make scratch for one more thread, after `posts` has its row."""

    @abstractmethod
    def search(self, thread: int, stack: Any, fuel: int) -> int: ...

    @abstractmethod
    def make_room(self, team: Team | None = None) -> None: ...

    @abstractmethod
    def untried(self, probe: Probe) -> list[int]:
        """The first questions that are left to a probe that has begun, the likeliest first."""

    @abstractmethod
    def knowledge(self, news: bool) -> Entries:
        """The memo's entries; or only those that changed since the last `news`."""

    @abstractmethod
    def absorb(self, entries: Entries) -> None:
        """Learn what another memo for this game and objective knew."""

    @abstractmethod
    def grow(self, depth: int, first: int | None = None) -> Grown:
        """The strategy that the memo suggests, perhaps after a probe's first question.

        It is the search's own if nothing was forgotten.
        """

    @abstractmethod
    def best_question(self, secrets: Indexes, left: int | None, within: int) -> int:
        """A first question that is optimal or, for the worst case, finishes `within` so many."""

    @abstractmethod
    def adversary(self, depth: int, bound: int) -> bytes:
        """The JSON that proves a bound which the search has reached, and counting does not."""
