"""The two halves of a certificate: a `Plan` for a won game, and a `Refutation` of a lost one.

The kernel gives only verdicts and single questions, so both are built by asking the oracle again.
"""

from dataclasses import dataclass, field
from typing import Any

from carole.search.liar import positions
from carole.search.liar.kernels import LOST, WON
from carole.search.liar.oracle import FIRST_EFFORT, WORD, Oracle
from carole.search.liar.positions import Sums, counts_of, dominates, quick_loss, translations

EFFORT_GROWTH = 4  # for a game whose verdict is known, but was not found again with less effort

# More tries at merging make a strategy shorter, and slower to build.
NEIGHBOURS = 16  # A position may join one of so many steps, the latest of its level.
MERGE_EFFORT, MERGE_FUEL = 50, 2**13  # for the search of one merged position
JOIN_FUEL = 2**12  # charged for the Python that places one position

# More tries at refuting a whole box make a refutation shorter, and slower to build.
RECENT_LEMMAS = 64  # the lemmas that are scanned for one that applies
BOX_FUEL = 2**14  # for the search of a reply to a box of several questions
FUEL_PER_EFFORT = 64  # for the search of a reply to a single question
MOST_BOXES = 2_000_000  # A longer refutation would be too much to check.

# A number of translations, and why that game is lost: "volume", "congruence" or a lemma's index.
Reason = list[int | str]


@dataclass
class Step:
    """A position of a plan, with its question. It serves every position that it dominates."""

    questions: int
    sums: Sums
    yes: Sums = ()  # the question, once it is chosen
    then: list["Step | None"] = field(default_factory=list)  # after yes and no; None if a quick win


class Plan:
    """A short strategy, built one *level* at a time: the steps that have `q` questions left.

    The positions could double with each question, so two are merged wherever a position that
    dominates both is still won. With at most `horizon` questions left, the oracle says whether it
    is. With more, the plan *hopes*: it assumes that a game with weight to spare is won, and lets a
    merge use 2^-caution of that spare weight. `reach_horizon` tells whether the hope came true.
    """

    def __init__(self, oracle: Oracle, sums: Sums, q: int, horizon: int, caution: int) -> None:
        self.oracle = oracle
        self.q = q
        self.horizon = horizon
        self.caution = caution
        self.steps: list[Step] = []  # of the levels that are finished
        start = self.unfinished(sums, q)
        self.level = [Step(q, start)] if start else []

    def reach_horizon(self, effort: int) -> bool:
        """Build the hopeful levels. Does the plan end, or come to games that the oracle wins?"""
        while self.level and self.q > self.horizon:
            if not self.add_level(effort, merging=self.q - 1 != self.horizon):
                return False
        return all(self.oracle.decide(step.sums, self.q, effort) == WON for step in self.level)

    def write(self) -> list[Any]:
        """Finish a plan whose level is known to be won, and list its steps for a certificate.

        A step has the questions left, the position, the chips of each cell to ask about, and the
        indices of the steps after yes and after no. docs/certificates/liar.md has an example.
        """
        while self.level:
            effort = FIRST_EFFORT
            while not self.add_level(effort, merging=True):
                effort *= EFFORT_GROWTH
        indices = {id(step): i for i, step in enumerate(self.steps)}
        return [
            [
                str(step.questions),
                [str(chips) for chips in counts_of(step.sums)],
                [str(yes - below) for yes, below in zip(step.yes, (0, *step.sums), strict=False)],
                *(None if after is None else indices[id(after)] for after in step.then),
            ]
            for step in self.steps
        ]

    def unfinished(self, sums: Sums, q: int) -> Sums | None:
        """The position as a step holds it, or None if it is a quick win and needs no step."""
        if positions.quick_win(sums, q, self.oracle.theorems):
            return None
        return self.oracle.simplified(sums)

    def add_level(self, effort: int, merging: bool) -> bool:
        """Give each step a question, and make the next level. False if one is not found."""
        hopeful = self.q > self.horizon
        q = self.q - 1
        replies = []
        for step in self.level:
            self.oracle.clock.tick()
            yes = step.yes or self.oracle.question(step.sums, self.q, effort, hopeful)
            if yes is None:
                return False
            step.yes = yes
            no = positions.other_reply(step.sums, yes)
            replies.append((self.unfinished(yes, q), self.unfinished(no, q)))
        level: list[Step] = []
        step_for: dict[Sums, Step] = {}
        # In this order, a position comes after all those that dominate it.
        for sums in sorted({sums for pair in replies for sums in pair if sums}, reverse=True):
            self.oracle.meter.charge(JOIN_FUEL)
            step_for[sums] = self.join(level, sums, q, merging)
        for step, pair in zip(self.level, replies, strict=True):
            step.then = [step_for[sums] if sums else None for sums in pair]
        self.steps += self.level
        self.level = level
        self.q = q
        return True

    def join(self, level: list[Step], sums: Sums, q: int, merging: bool) -> Step:
        """The step to serve a position: one that dominates it or can be made to, or a new one."""
        near = level[-NEIGHBOURS:][::-1]
        for step in near:
            if dominates(step.sums, sums):
                return step
        if merging:
            for step in near:
                merged = tuple(map(max, step.sums, sums))
                if self.may_merge(merged, sums, q):
                    step.sums = merged
                    return step
        level.append(Step(q, sums))
        return level[-1]

    def may_merge(self, merged: Sums, sums: Sums, q: int) -> bool:
        """Whether `merged` is won or, beyond the horizon, is little harder than `sums`."""
        if q <= self.horizon:
            return q <= WORD and self.oracle.decide(merged, q, MERGE_EFFORT, MERGE_FUEL) == WON
        pairs = zip(weights(sums, q), weights(merged, q), strict=False)
        for (before, most), (after, _) in pairs:
            # A weight may also grow by at most half, or it would soon use up any amount of room.
            if after - before > min((most - before) >> self.caution, before // 2):
                return False
        return quick_loss(merged, q, self.oracle.theorems) is None


def weights(sums: Sums, q: int) -> list[tuple[int, int]]:
    """For each translation, its weight and the most that it may weigh."""
    return [(positions.weight(game, m), 1 << m) for game, m in translations(sums, q) if m >= 0]


class TooLong(Exception):
    """The refutation has grown past what could be checked."""


class Refutation:
    """Why a game is lost: by arithmetic where that is enough, and otherwise by lemmas.

    A *lemma* is a lost game with a reply to every question. The questions are taken in *boxes*:
    all those that ask about low[i] to high[i] chips of each cell i.
    """

    def __init__(self, oracle: Oracle) -> None:
        self.oracle = oracle
        self.boxes = 0
        self.lemmas: list[tuple[Sums, int]] = []
        self.by_shape: dict[tuple[int, int], list[int]] = {}  # their indices, by cells and q

    def write(self, sums: Sums, q: int) -> dict[str, Any]:
        """A certificate's adversary, for a game that is known to be lost.

        If the weight alone shows that, it is just {"reason": [0, "volume"], "lemmas": []}.
        """
        _, reason = self.find_loss([sums], q)
        written = []
        for lemma, left in self.lemmas:  # Proving one may add others to this list.
            written.append([str(left), [*map(str, counts_of(lemma))], self.prove(lemma, left)])
        return {"reason": reason, "lemmas": written}

    def find_loss(self, candidates: list[Sums], q: int) -> tuple[int, Reason]:
        """Which of the positions is lost, given that one is, and why."""
        effort = FIRST_EFFORT
        while True:
            for i, sums in enumerate(candidates):
                if reason := self.try_reason(sums, q, len(sums), effort, FUEL_PER_EFFORT * effort):
                    return i, reason
            effort *= EFFORT_GROWTH

    def try_reason(self, sums: Sums, q: int, cells: int, effort: int, fuel: int) -> Reason | None:
        """Why the game is lost, if that is found by arithmetic, an old lemma or a new one.

        If `cells` is not all of them, only translations to at most so many are searched.
        """
        oracle = self.oracle
        if quick := quick_loss(sums, q, oracle.theorems):
            return list(quick)
        games = translations(sums, q) if oracle.theorems else [(sums, q)]
        for count, (game, left) in reversed(list(enumerate(games))):  # the smallest first
            known = self.by_shape.setdefault((len(game), left), [])
            for lemma in known[-RECENT_LEMMAS:]:
                if dominates(game, self.lemmas[lemma][0]):
                    return [count, lemma]
            worth_a_search = cells == len(sums) or (len(game) <= cells and left <= WORD)
            if worth_a_search and oracle.decide(game, left, effort, fuel) == LOST:
                known.append(len(self.lemmas))
                self.lemmas.append((oracle.simplified(game), left))
                return [count, known[-1]]
        return None

    def prove(self, sums: Sums, q: int) -> list[list[int | str]]:
        """Halve the box of all questions until, in each part, one reply always beats Paul.

        The boxes are listed depth first, as [cell, middle] if halved and else as [reply, *reason].
        """
        proof: list[list[int | str]] = []
        waiting = [((0,) * len(sums), counts_of(sums))]
        while waiting:
            self.oracle.clock.tick()
            self.boxes += 1
            if self.boxes > MOST_BOXES:
                raise TooLong
            low, high = waiting.pop()
            cell = next((i for i in range(len(sums)) if low[i] < high[i]), None)
            # Over the box, yes is easiest for Paul at `low`, and no at `high`.
            yes = tuple(map(int.__add__, (0, *sums), low))
            no = tuple(map(int.__sub__, sums, high))
            if cell is None:  # The box is a single question, so one of its replies is lost.
                side, why = self.find_loss([yes, no], q - 1)
                proof.append([("yes", "no")[side], *why])
                continue
            cells = cell + 1 if self.oracle.theorems else len(sums)
            for reply, after in (("yes", yes), ("no", no)):
                if reason := self.try_reason(after, q - 1, cells, FIRST_EFFORT, BOX_FUEL):
                    proof.append([reply, *reason])
                    break
            else:
                middle = (low[cell] + high[cell]) // 2
                proof.append([cell, str(middle)])
                waiting.append(((*low[:cell], middle + 1, *low[cell + 1 :]), high))
                waiting.append((low, (*high[:cell], middle, *high[cell + 1 :])))
        return proof
