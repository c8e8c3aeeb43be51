"""Splitting one search into tasks, for threads and for the workers of a cluster alike.

One thread *leads*: it searches from the root, just as it would alone. The work that lies ahead of
it can be read off its stack. While a set is on its first question, the other parts of that question
are independent. Once that has set a limit, so are the set's other questions. These tasks are dealt
from the root down, since the largest are nearest the root.

A task only adds facts to the memo, where the leader finds them when it gets that far. So a task may
be dropped, lost or done twice, and there is still one search with one proof at the end.
"""

from dataclasses import dataclass, field

from carole.search.trees.explorer import Best, Explorer, Fork, Key, Probe, Task

WHOLE = -1  # stands among a set's questions for the task of searching all of it
SHARES = 4  # the last batches shrink by up to this factor, so that all takers end together


@dataclass
class Account:
    """What has been dealt of one set."""

    opened: int  # the leader's work when the set was first seen
    dealt: set[int] = field(default_factory=set)  # its questions, or WHOLE
    is_done: bool = False  # whether a task for all of it has finished
    crowded: int | None = None  # a question on which a thread has met the leader


def items_of(task: Task) -> list[int]:
    """What a task takes from the account of its set."""
    return [WHOLE] if task.questions is None else task.questions


class Dealer:
    """A probe of all the secrets, and the tasks that have been dealt from it."""

    def __init__(self, explorer: Explorer, depth: int, limit: int) -> None:
        self.explorer = explorer
        self.depth = depth
        self.probe = explorer.probe(explorer.everyone, depth, limit)
        self.forks: dict[Key, Fork] = {}  # the leader's path from the root, at the last look
        self.accounts: dict[Key, Account] = {}  # for those sets and their parts
        self.hands: dict[int, Task] = {}  # [thread]: the task of its probe in `probe.helpers`

    def look(self) -> None:
        """See where the leader is, and forget the sets that it has left behind."""
        path = self.explorer.path(self.probe, self.depth)
        self.forks = {fork.rest.key: fork for fork in path}
        ahead = [*self.forks, *(part.key for fork in path for part in fork.parts)]
        work = self.probe.work
        self.accounts = {key: self.accounts.get(key) or Account(work) for key in ahead}

    def offer(self, age: int = 0, overlaps: bool = True) -> Task | None:
        """The undealt work nearest the root, in a set that has kept the leader for `age` fuel.

        With `overlaps`, it may lie within a task that has been dealt.
        """
        for key, fork in self.forks.items():
            account = self.accounts[key]
            is_young = fork.level > 0 and self.probe.work < account.opened + age
            if is_young or account.is_done or (WHOLE in account.dealt and not overlaps):
                break
            for part in fork.parts:
                if part.key not in self.forks and WHOLE not in self.accounts[part.key].dealt:
                    return part
            questions = [q for q in items_of(fork.rest) if q not in account.dealt]
            if questions and account.crowded != fork.current:
                return fork.rest._replace(questions=questions)
            if fork.current in account.dealt and not overlaps:
                break
        return None

    def mark(self, task: Task) -> None:
        """Note that a task need not be dealt again."""
        if account := self.accounts.get(task.key):
            account.dealt.update(items_of(task))

    def finish(self, task: Task) -> None:
        """Note that a task is done."""
        self.mark(task)
        if task.questions is None and task.key in self.accounts:
            self.accounts[task.key].is_done = True

    def take_back(self, task: Task) -> None:
        """Note that a task is to be dealt again."""
        if account := self.accounts.get(task.key):
            account.dealt.difference_update(items_of(task))

    def heed(self, task: Task, best: Best | None) -> None:
        """Tell the leader of a task's best question, if it is still on that set."""
        if best and task.key in self.forks:
            self.explorer.tighten(self.probe, self.forks[task.key].level, best)
            self.look()

    # For workers. Each has its own memo, so no two get the same question.

    def deal(self, most: int, takers: int, age: int, overlaps: bool) -> Task | None:
        """A part, or a batch of at most `most` questions, that nobody else has."""
        task = self.offer(age, overlaps)
        if task and task.questions:
            fair_share = len(task.questions) // (SHARES * takers)
            size = min(most, max(fair_share, most // SHARES, 1))
            task = task._replace(questions=task.questions[:size])
        if task:
            self.mark(task)
        return task

    def is_behind(self) -> bool:
        """Is the leader on something that has been dealt?"""
        dealt = ((fork.current, self.accounts[key].dealt) for key, fork in self.forks.items())
        return any(current in items or WHOLE in items for current, items in dealt)

    # For threads. They all get a set's questions, and take them in turn: see kernels/sharing.py.

    def occupy(self, threads: int) -> None:
        """Give a task to each thread but the leader. One that gets none follows the leader."""
        if not self.explorer.is_split_for_threads:
            return
        self.look()
        helpers = self.probe.helpers
        for thread, task in list(self.hands.items()):
            self.heed(task, self.explorer.best_of(helpers[thread].root))
            if not self.goes_on(task, helpers[thread]):
                del self.hands[thread], helpers[thread]
        for thread in range(1, threads):
            if thread not in self.hands and (offered := self.offer()):
                if offered.questions is None:
                    self.mark(offered)
                self.hands[thread] = offered
                self.probe.hire(thread, self.explorer.start(offered))

    def goes_on(self, task: Task, helper: Probe) -> bool:
        """Is a thread's task unfinished, and still ahead of the leader? Update it if so."""
        fork = self.forks.get(task.key)
        if helper.value is not None:
            self.finish(task)
            return False
        if task.questions is None:
            # Once the leader is there, it carries on from the memo, and the part is split in turn.
            return fork is None and task.key in self.accounts
        if fork is None:
            return False
        if self.explorer.current(helper) == fork.current:
            self.accounts[task.key].crowded = fork.current
            return False
        if fork.best:
            self.explorer.tighten(helper, 0, fork.best)
        return True
