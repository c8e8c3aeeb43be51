"""Writing down why a position is lost: by a theorem where one applies, else move by move."""

from typing import Any

from carole.search.liar.kernels import LOST
from carole.search.liar.oracle import FIRST_EFFORT, WORD, Oracle
from carole.search.liar.positions import (
    Sums,
    counts_of,
    dominates,
    quick_loss,
    translations,
)

MOST_STEPS = 2_000_000
CORNER_FUEL = 2**14


class TooLong(Exception):
    """The refutation has grown past what could be checked."""


class Refutation:
    def __init__(self, oracle: Oracle) -> None:
        self.oracle, self.steps = oracle, 0
        self.lemmas: list[tuple[Sums, int]] = []
        self.by_game: dict[tuple[int, int], list[int]] = {}  # by the cells and the questions

    def write(self, sums: Sums, q: int) -> dict[str, Any]:
        """The adversary for a position that is known to be lost."""
        reason, written = self.reason([(sums, q)])[1], []
        for sums, q in self.lemmas:  # The list grows on the way.
            written.append([str(q), [*map(str, counts_of(sums))], self.exhaust(sums, q)])
        return {"reason": reason, "lemmas": written}

    def reason(self, games: list[tuple[Sums, int]]) -> tuple[int, list[int | str]]:
        """Which of the games is lost, given that one is, and why."""
        effort = FIRST_EFFORT
        while True:
            for i, (sums, q) in enumerate(games):
                if reason := self.try_reason(sums, q, len(sums), effort, 64 * effort):
                    return i, reason
            effort *= 4

    def try_reason(self, sums: Sums, q: int, cells: int, effort: int, fuel: int) -> list[int | str]:
        """A reason if one is found, searching only translations to at most so many cells."""
        oracle = self.oracle
        if quick := quick_loss(sums, q, oracle.theorems):
            return list(quick)
        games = translations(sums, q) if oracle.theorems else [(sums, q)]
        for count, (game, left) in reversed(list(enumerate(games))):
            known = self.by_game.setdefault((len(game), left), [])
            for lemma in known[-64:]:
                if dominates(game, self.lemmas[lemma][0]):
                    return [count, lemma]
            worth_it = cells == len(sums) or (len(game) <= cells and left <= WORD)
            if worth_it and oracle.decide(game, left, effort, fuel) == LOST:
                known.append(len(self.lemmas))
                self.lemmas.append((oracle.simplified(game), left))
                return [count, known[-1]]
        return []

    def exhaust(self, sums: Sums, q: int) -> list[list[int | str]]:
        """Halve the box of all questions until, in each part, one reply always loses."""
        chips, base = counts_of(sums), (0, *sums[:-1])
        steps: list[list[int | str]] = []
        boxes = [((0,) * len(sums), chips)]
        while boxes:
            self.oracle.clock.tick()
            self.steps += 1
            if self.steps > MOST_STEPS:
                raise TooLong
            low, high = boxes.pop()
            easiest = tuple(map(int.__add__, base, low)), tuple(map(int.__sub__, sums, high))
            cell = next((i for i in range(len(sums)) if low[i] < high[i]), None)
            if cell is None:
                side, reason = self.reason([(corner, q - 1) for corner in easiest])
                steps.append([("yes", "no")[side], *reason])
                continue
            cells = cell + 1 if self.oracle.theorems else len(sums)
            for name, corner in zip(("yes", "no"), easiest, strict=True):
                if reason := self.try_reason(corner, q - 1, cells, FIRST_EFFORT, CORNER_FUEL):
                    steps.append([name, *reason])
                    break
            else:
                middle = (low[cell] + high[cell]) // 2
                steps.append([cell, str(middle)])
                boxes.append(((*low[:cell], middle + 1, *low[cell + 1 :]), high))
                boxes.append((low, (*high[:cell], middle, *high[cell + 1 :])))
        return steps
