"""What the engine asks of a set of kernels, and the searches that it keeps in progress."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Indexes
from carole.search.kernels import ANY_DEPTH, DONE, MEMO_FULL, STACK_FULL
from carole.search.kernels.memo import FRESH, LOW, NO_QUESTION, NOTE, absorb
from carole.search.kernels.memory import WORDS_PER_TICK, first_memo, make_room
from carole.search.kernels.sharing import LEVELS
from carole.search.parallel.threads import Team
from carole.search.solver import SLICE
from carole.support.clock import Clock
from carole.support.jit.machine import Ints, Record, Records

Entries: TypeAlias = NDArray[np.signedinteger[Any]]
Key: TypeAlias = tuple[bytes, int]  # it tells one set and limit on depth from another
FIRST_HEIGHT = 32  # frames; few searches go deeper, and a stack doubles when it must


class Grown(Protocol):
    """A strategy that was read out of the memo, as `bitset.tree.Tree` describes it."""

    @property
    def run(self) -> Records: ...
    @property
    def questions(self) -> Ints: ...
    @property
    def depths(self) -> Ints: ...


class Task(NamedTuple):
    """A piece of a search: the arguments of `Explorer.probe`, and the first questions to try."""

    key: Key
    candidates: Any
    depth: int
    limit: int
    questions: list[int] | None  # None for all


class Best(NamedTuple):
    """The best question that a frame has found, and the frame's limit from then on."""

    limit: int
    question: int


class Fork(NamedTuple):
    """A frame on the path of a search, and the work in it that others could do meanwhile."""

    level: int
    current: int  # the question in hand
    best: Best | None
    parts: list[Task]  # later parts of that question
    rest: Task  # later questions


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
        self.helpers: dict[int, Probe] = {}  # [thread]: a task that it has in place of its stack
        self.posts = np.zeros((1, LEVELS), np.int64)  # [thread]: the questions that it is on
        self.work = 0  # the fuel that all its threads have used
        self.value: int | None = None  # until it has finished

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
            stack.run["thread"] = thread
            self.stacks.append(stack)
        if len(self.posts) != threads:
            self.posts = np.zeros((threads, LEVELS), np.int64)

    def hire(self, thread: int, helper: "Probe") -> None:
        """Have a thread work on another probe, which has not begun."""
        helper.stacks[0].run["thread"] = thread
        self.helpers[thread] = helper
        self.posts[thread : thread + 1] = 0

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
    no_question = NO_QUESTION  # what a frame holds until it has found a question
    is_split_for_threads = False  # If not, all threads search from the root.

    def __init__(self, free: int, worst: bool, memory: int, clock: Clock) -> None:
        self.free = free  # play is over when at most so many objects are left
        self.worst = worst  # is the objective the worst case, rather than the total?
        self.memory = memory  # bytes for the memo
        self.clock = clock
        self.work = 0  # the fuel that all its probes have used
        self.threads = 1  # how many have scratch
        self.posts = np.zeros((1, LEVELS), np.int64)  # those of the latest probe

    def key_depth(self, depth: int | None, size: int) -> int:
        """A limit on depth as the memo has it: ANY_DEPTH if it cannot bind on `size` secrets."""
        return ANY_DEPTH if depth is None or self.worst or size - self.free <= depth else depth

    def advance(self, probe: Probe, team: Team | None = None) -> int | None:
        """Search for a while, and return the probe's value if it is found."""
        threads = team.size if team else 1
        while self.threads < threads:
            self.threads += 1
            self.add_thread()
        probe.enlist(threads)
        self.posts = probe.posts
        used = [0] * threads

        def search(thread: int, fuel: int) -> int:
            owner, at = (probe.helpers[thread], 0) if thread in probe.helpers else (probe, thread)
            before = int(owner.stacks[at].run["work"][0])
            while (code := self.search(thread, owner.stacks[at], fuel)) == STACK_FULL:
                owner.heighten(at)
            run = owner.stacks[at].run[0]
            used[thread] += int(run["work"]) - before
            if code == DONE:
                owner.value = int(run["value"])
            return code

        while True:
            self.clock.tick()
            if team:
                codes = team.run(search, self.clock.tick)
                probe.confer()
            else:
                codes = [search(0, SLICE - used[0])]
            if DONE in codes or MEMO_FULL not in codes:
                break
            self.make_room(team)
        probe.work += sum(used)
        self.work += sum(used)
        return probe.value

    def start(self, task: Task) -> Probe:
        """A probe for a task."""
        probe = self.probe(task.candidates, task.depth, task.limit)
        if task.questions is not None:
            probe.confine(task.questions)
        return probe

    def path(self, probe: Probe, depth: int) -> list[Fork]:
        """The frames of a probe of all the secrets that may be split, from the root down."""
        current, *rest = self.untried(probe) or [NO_QUESTION]
        limit = probe.limit if self.worst else int(probe.root["limit"])
        task = Task((b"", depth), self.everyone, depth, limit, rest)
        return [Fork(0, current, self.best_of(probe.root), [], task)]

    def best_of(self, frame: Record) -> Best | None:
        """A frame's best question, if one has come below its limit."""
        if frame["moves"] < 0 or frame["question"] == self.no_question:
            return None
        return Best(int(frame["limit"]), int(frame["question"]))

    def current(self, probe: Probe) -> int:
        """The first question that a probe has in hand."""
        return (self.untried(probe) or [NO_QUESTION])[0]

    def tighten(self, probe: Probe, level: int, best: Best) -> None:
        """Tell a frame on a probe's path of a question that was found for its set elsewhere."""
        frame = probe.stacks[0].frames[level]
        if not self.worst and frame["moves"] >= 0 and best.limit < frame["limit"]:
            frame["limit"] = frame["best"] = best.limit
            frame["question"] = best.question

    def settle(self, candidates: Any, depth: int, limit: int) -> int:
        """Run a new probe to its end. The memo then has an entry for the candidates."""
        return self.finish(self.probe(candidates, depth, limit))

    def finish(self, probe: Probe) -> int:
        """Search until the probe's value is found, and return it."""
        while (value := self.advance(probe)) is None:
            pass
        return value

    def resume(self, entries: Entries) -> None:
        """Learn what a checkpoint holds."""
        self.absorb(entries)

    def set_of(self, secrets: Indexes) -> Any:
        """Some secrets, which are listed rising, as these kernels hold a set."""
        return secrets

    def depth_after(self, asked: Sequence[int], secrets: Indexes, left: int | None) -> int:
        """The `depth` of a probe for the secrets that the questions `asked` have left."""
        return self.key_depth(left, len(secrets))

    def best_after(self, asked: list[int], secrets: Indexes, left: int | None, within: int) -> int:
        """`best_question`, among those that are allowed after the questions `asked`."""
        return self.best_question(secrets, left, within)

    def begin(self) -> Grown:
        """Get ready to search, and return a greedy strategy."""
        return self.grow(ANY_DEPTH)

    def prepare(self) -> None:
        """Get ready to search, when no strategy is wanted."""
        self.begin()

    @abstractmethod
    def probe(self, candidates: Any, depth: int, limit: int) -> Probe:
        """A search that has not begun. `depth` is as `key_depth` gives it."""

    @abstractmethod
    def add_thread(self) -> None:
        """Make scratch for one more thread."""

    @abstractmethod
    def search(self, thread: int, stack: Any, fuel: int) -> int:
        """Call the search kernel once, and return its code."""

    @abstractmethod
    def make_room(self, team: Team | None = None) -> None:
        """Enlarge a full memo, or have it forget some entries."""

    @abstractmethod
    def untried(self, probe: Probe) -> list[int]:
        """The first questions that are left to a probe that has begun, from the one in hand on."""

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
