"""What the solver and the writers of evidence ask of a search."""

from abc import ABC, abstractmethod
from typing import Any

from carole.search.channels.cuts import Cut
from carole.search.channels.rules import Move, Reason, Rules
from carole.search.liar.positions import Sums, counts_of
from carole.support.clock import Clock, Stop, log

# A count that a cheap test rules out uses up this fraction of a search's width.
SKIPS_PER_TRY = 200
ENTRY_BYTES = 1000  # about what Python needs for an entry of a memo, with its key and its move


class Oracle(ABC):
    """It says who wins a game, and remembers the best move that it has seen for each core."""

    def __init__(self, rules: Rules, memory: int, clock: Clock) -> None:
        self.rules = rules
        self.clock = clock
        self.memo: dict[Any, Any] = {}
        self.most_entries = memory // ENTRY_BYTES
        self.width = 1
        self.doubts = 0  # how often the width has left something untried

    @abstractmethod
    def finds_win(self, sums: Sums, q: int) -> bool:
        """Whether a search of the present width wins. If it omits a move, it counts a doubt."""

    @abstractmethod
    def move(self, core: Sums, q: int) -> Move:
        """The best known move for the chips of a core that some win has needed."""

    def tick(self) -> None:
        """Stop if time is up, or if the memo is full: a strategy needs all of its moves."""
        self.clock.tick()
        if len(self.memo) > self.most_entries:
            log.warning("The search stopped because it has used up --memory.")
            raise Stop

    def cuts(self, k: int, q: int) -> list[Cut]:
        """The cuts that are known for q questions."""
        return []

    def quick_loss(self, sums: Sums, q: int) -> Reason | None:
        """Why Paul loses, if that takes no search. A cut stands for its own citation."""
        for cut in self.cuts(len(sums) - 1, q):
            if cut.excludes(counts_of(sums)):
                return [0, cut]
        return self.rules.quick_loss(sums, q)

    def verdict(self, sums: Sums, q: int, width: int) -> bool | None:
        """Whether Paul wins, or None if this width is too small to tell."""
        self.width = width
        before = self.doubts
        if self.finds_win(sums, q):
            return True
        return False if self.doubts == before else None

    def wins(self, sums: Sums, q: int) -> bool:
        """Whether Paul wins, however wide a search that takes."""
        width = 1
        while (verdict := self.verdict(sums, q, width)) is None:
            width *= 2
        return verdict
