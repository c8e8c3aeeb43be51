"""An oracle's knowledge, written as the strategy and the adversary of a certificate."""

from collections import defaultdict
from typing import Any

from carole.search.channels.cuts import Cut
from carole.search.channels.oracle import Oracle
from carole.search.channels.rules import Part, Reason, row
from carole.search.liar.positions import Sums, counts_of, non_pennies

MOST_BOXES = 400_000  # in one adversary: a minute or so of work, and some megabytes
Box = list[list[tuple[int, int]]]  # [cell][reply]: the least and the greatest count


class TooLong(Exception):
    """A refutation needs more than MOST_BOXES boxes."""


def texts(counts: tuple[int, ...]) -> list[str]:
    return [*map(str, counts)]


class Strategy:
    """One step for each core and number of questions.

    A step holds the most pennies with which Paul finds the number, or the fewest with which he
    keeps a chip alive. So it serves whatever pennies the core comes with.
    """

    def __init__(self, oracle: Oracle) -> None:
        self.oracle = oracle
        self.rules = oracle.rules
        self.steps: list[list[Any]] = []
        self.known: dict[tuple[Sums, int], tuple[int, int | None]] = {}

    def write(self, sums: Sums, q: int) -> list[Any]:
        """The steps for a game that the oracle has won."""
        if not (self.rules.finding and self.rules.reached(sums)):
            self.step(sums[:-1], q)
        return self.steps

    def step(self, core: Sums, q: int) -> tuple[int, int | None]:
        """The pennies of the core's step, and its index."""
        chips = core[-1] if core else 0
        if q == 0:
            return max(1 - chips, 0), None
        if (core, q) in self.known:
            return self.known[core, q]
        self.oracle.clock.tick()
        index = len(self.steps)
        self.steps.append([])
        parts = []
        cited = []
        for reply, part in enumerate(self.oracle.move(core, q)):
            after = self.rules.after((*core, chips), (*part, 0), reply)
            pennies, later = self.step(after[:-1], q - 1)
            parts.append((*part, max(pennies - (after[-1] - non_pennies(after)), 0)))
            cited.append(later)
        position = tuple(map(sum, zip(*parts, strict=True)))
        self.steps[index] = [str(q), texts(position), [*map(texts, parts)], cited]
        self.known[core, q] = position[-1], index
        return position[-1], index


class Refutation:
    """Lemmas by boxes of moves, down to the losses that take no search."""

    def __init__(self, oracle: Oracle) -> None:
        self.oracle = oracle
        self.rules = oracle.rules
        self.lemmas: list[list[Any]] = []
        self.cuts: list[list[Any]] = []
        self.cut_indexes: dict[Cut, int] = {}
        self.proved: defaultdict[int, list[tuple[Sums, int]]] = defaultdict(list)  # for each q
        self.quick: dict[tuple[Sums, int], Reason | None] = {}
        self.won: dict[tuple[Sums, int], bool] = {}
        self.boxes = 0

    def write(self, sums: Sums, q: int) -> dict[str, Any]:
        """The adversary for a game that Paul loses. Raises TooLong."""
        return {"reason": self.reason(sums, q), "lemmas": self.lemmas, "cuts": self.cuts}

    def wins(self, sums: Sums, q: int) -> bool:
        if (sums, q) not in self.won:
            self.won[sums, q] = self.oracle.wins(sums, q)
        return self.won[sums, q]

    def cite(self, cut: Cut) -> int:
        """The index of a cut, which is written after those that it rests on."""
        if cut not in self.cut_indexes:
            self.cuts.append(cut.written([self.cite(earlier) for earlier in cut.cited]))
            self.cut_indexes[cut] = len(self.cuts) - 1
        return self.cut_indexes[cut]

    def at_hand(self, sums: Sums, q: int) -> Reason | None:
        """A reason for a loss that needs no new lemma."""
        if (sums, q) not in self.quick:
            self.quick[sums, q] = self.oracle.quick_loss(sums, q)
        if reason := self.quick[sums, q]:
            return [0, ["cut", self.cite(reason[1])]] if isinstance(reason[1], Cut) else reason
        for easier, index in reversed(self.proved[q]):
            if self.rules.as_hard(sums, easier):
                return [0, index]
        return None

    def reason(self, sums: Sums, q: int) -> Reason:
        """Why Paul loses. The lemma is for the smallest translation that he loses too."""
        if reason := self.at_hand(sums, q):
            return reason
        games = list(self.rules.translations(sums, q))
        count = 0
        while count + 1 < len(games) and not self.wins(*games[count + 1]):
            count += 1
        sums, q = games[count]
        reason = self.at_hand(sums, q) or [0, self.lemma(self.eased(sums, q), q)]
        return [count + reason[0], reason[1]]

    def eased(self, sums: Sums, q: int) -> Sums:
        """The position with its pennies changed in Paul's favour, as far as he still loses."""
        lost = sums[-1]
        beyond = non_pennies(sums) - 1 if self.rules.finding else lost + self.rules.replies**q
        while abs(beyond - lost) > 1:
            middle = (lost + beyond) // 2
            if self.wins((*sums[:-1], middle), q):
                beyond = middle
            else:
                lost = middle
        return (*sums[:-1], lost)

    def lemma(self, sums: Sums, q: int) -> int:
        """Split the moves into boxes until Carole has one reply to each. Return the index."""
        counts = counts_of(sums)
        # A box is split where that changes the weight most.
        importance = [weight + 1 for weight in row(self.rules.replies, q - 1, len(sums) - 1)]
        steps: list[Any] = []
        boxes: list[Box] = [[[(0, count)] * self.rules.replies for count in counts]]
        while boxes:
            self.oracle.clock.tick()
            self.boxes += 1
            if self.boxes > MOST_BOXES:
                raise TooLong
            box = boxes.pop()
            tight = [*map(tightened, box, counts)]
            if step := self.answer(sums, q - 1, tight):
                steps.append(step)
                continue
            _, cell, reply = min(
                ((low - high) * importance[cell], cell, reply)
                for cell, ranges in enumerate(tight)
                for reply, (low, high) in enumerate(ranges)
            )
            middle = sum(tight[cell][reply]) // 2
            steps.append(["split", reply, cell, str(middle)])
            low, high = box[cell][reply]
            for half in (middle + 1, high), (low, middle):
                ranges = [*box[cell][:reply], half, *box[cell][reply + 1 :]]
                boxes.append([*box[:cell], ranges, *box[cell + 1 :]])
        self.lemmas.append([str(q), texts(counts), steps])
        self.proved[q].append((sums, len(self.lemmas) - 1))
        return len(self.lemmas) - 1

    def answer(self, sums: Sums, left: int, box: Box) -> list[Any] | None:
        """A reply that defeats every move of a box, and its reason."""
        end = 0 if self.rules.finding else 1  # the end of each range that suits Paul
        easiest = []
        for reply in range(self.rules.replies):
            part: Part = tuple(ranges[reply][end] for ranges in box)
            easiest.append(self.rules.after(sums, part, reply))
        undecided = [pair for pair in enumerate(easiest) if not self.won.get((pair[1], left))]
        for reply, after in undecided:
            if reason := self.at_hand(after, left):
                return [reply, *reason]
        for reply, after in undecided:
            if not self.wins(after, left):
                return [reply, *self.reason(after, left)]
        return None


def tightened(ranges: list[tuple[int, int]], count: int) -> list[tuple[int, int]]:
    """The ranges of one cell, less the values with which the parts cannot add up to `count`."""
    above = count - sum(low for low, _ in ranges)
    below = sum(high for _, high in ranges) - count
    return [(max(low, high - below), min(high, low + above)) for low, high in ranges]
