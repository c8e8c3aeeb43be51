"""Ulam's liar game. docs/certificates/liar.md proves each rule.

A chip is a number that is still possible, and cell i holds the chips that have told i lies.
A position is kept as running sums: sums[i] chips have told at most i lies, of k = len(sums) - 1.
A chip with no lie left is a penny. A move asks about move[i] of the chips of cell i.
"""

from functools import lru_cache
from itertools import accumulate
from math import gcd
from typing import Any

from .reading import Record, Rejected, Tick, choice, fields, index, items, whole, whole_bounds

MAX_LIES = 1000
MAX_QUESTIONS = 20_000
Sums = tuple[int, ...]
Head = tuple[Sums, int]  # a position, and the number of questions that are left


@lru_cache(2**6)
def binomials(q: int, k: int) -> list[int]:
    """C(q, k), ..., C(q, 0)."""
    return [*accumulate(range(k), lambda c, j: c * (q - j) // (j + 1), initial=1)][::-1]


def weight(sums: Sums, q: int) -> int:
    """Spencer's weight of a position with q questions left. Paul loses if it is over 2^q."""
    return sum(s * c for s, c in zip(sums, binomials(q, len(sums) - 1), strict=True))


def non_pennies(sums: Sums) -> int:
    """The number of chips that have a lie left."""
    return (0, *sums)[-2]


def dominates(harder: Sums, easier: Sums) -> bool:
    """Is each number of the first list at least the matching one of the second?"""
    return len(harder) == len(easier) and all(a >= b for a, b in zip(harder, easier, strict=True))


def after(sums: Sums, move: list[int], reply: str) -> Sums:
    """The position after a move gets the reply "yes" or "no"."""
    if reply == "yes":
        return tuple(below + inside for below, inside in zip((0, *sums), move, strict=False))
    return tuple(upto - inside for upto, inside in zip(sums, move, strict=True))


def chips(sums: Sums) -> list[int]:
    """The number of chips in each cell."""
    return [upto - below for below, upto in zip((0, *sums), sums, strict=False)]


def at_most(value: int, limit: int, where: str) -> int:
    if value > limit:
        raise Rejected(f"{where}: over the limit of {limit}")
    return value


def read_counts(value: Any, where: str) -> list[int]:
    if not 1 <= len(items(value, where)) <= MAX_LIES + 1:
        raise Rejected(f"{where}: expected 1 to {MAX_LIES + 1} counts")
    return [whole(count, where) for count in value]


def read_head(entry: Any, where: str, length: int) -> Head:
    """The position and the questions of a step or a lemma."""
    q, counts, *_ = items(entry, where, length)
    q = whole(q, where)
    if not 1 <= q <= MAX_QUESTIONS:
        raise Rejected(f"{where}: expected 1 to {MAX_QUESTIONS} questions")
    return tuple(accumulate(read_counts(counts, where))), q


def incongruent(sums: Sums, q: int, tick: Tick) -> bool:
    """Can Carole, by keeping the heavier reply, force the weight of the non-pennies too high?"""
    n = non_pennies(sums)
    k = len(sums) - 1
    if n < 2:
        return False
    sums = (*sums[:-1], n)
    first = sums.count(0)
    last = sums.index(n)
    least = weight(sums, q)
    for asked in range(1, min(q, k - last) + 1):
        tick()
        row = binomials(q - asked, k)
        residue = n * sum(row[last + asked :])
        modulus = gcd(*row[first : last + asked])
        least = (least + 1) // 2
        least = least + (residue - least) % modulus if modulus else residue
        if least > 2 ** (q - asked):
            return True
    return False


class Referee:
    """Checks the steps and lemmas of one certificate, and notes which theorems they use.

    An entry cites only entries with fewer questions, so no argument is circular.
    """

    def __init__(self, tick: Tick) -> None:
        self.tick = tick
        self.theorems: set[str] = set()  # those that the certificate relies on

    def won(self, sums: Sums, q: int, cited: Any, steps: list[Head], where: str) -> None:
        """Check that Paul wins in q questions: outright, or by the step that is cited."""
        if cited is None:
            if sums[-1] <= 1:
                return
            easy = non_pennies(sums) <= 2
        else:
            harder, left = steps[index(cited, where, len(steps))]
            if left == q and dominates(harder, sums):
                return
            easy = left == q and dominates(harder[:-1], sums[:-1])
        # If Paul wins without the pennies, he wins with as many as the weight allows.
        if not easy or weight(sums, q) > 2**q:
            raise Rejected(f"{where}: nothing shows that Paul wins {chips(sums)!a:.200} in {q}")
        self.theorems.add("free pennies")

    def check_strategy(self, sums: Sums, q: int, strategy: Any) -> None:
        """Check that Paul wins in q questions. Each step gives a move, and cites two others."""
        steps = [read_head(s, f"step {i}", 5) for i, s in enumerate(items(strategy, "strategy"))]
        self.won(sums, q, 0 if steps else None, steps, "strategy")
        for i, (position, left) in enumerate(steps):
            self.tick()
            _, _, move, *then = strategy[i]
            move = read_counts(move, f"step {i}")
            if not dominates(tuple(chips(position)), tuple(move)):
                raise Rejected(f"step {i}: its move must take chips that are there")
            for reply, cited in zip(("yes", "no"), then, strict=True):
                self.won(after(position, move, reply), left - 1, cited, steps, f"step {i}, {reply}")

    def lost(self, sums: Sums, q: int, reason: Any, lemmas: list[Head], where: str) -> None:
        """Check that Paul loses with q questions, by some translations and then one rule."""
        count, rule = items(reason, where, 2)
        for _ in range(index(count, f"{where}, translations", len(sums))):
            if sums[-1] < 3 or non_pennies(sums) < 2:
                raise Rejected(f"{where}: a translation needs three chips, two of them not pennies")
            sums = sums[:-1]
            q = q - 3
            self.theorems.add("Berlekamp's translation")
        if type(rule) is int:
            easier, left = lemmas[index(rule, where, len(lemmas))]
            shown = left == q and dominates(sums, easier)
        elif choice(rule, where, "volume congruence") == "volume":
            shown = sums[-1] > 1 and (q < 0 or weight(sums, q) > 2**q)
        else:
            shown = q >= 0 and incongruent(sums, q, self.tick)
            self.theorems.add("Spencer's congruences")
        if not shown:
            raise Rejected(f"{where}: nothing shows that Paul loses {chips(sums)!a:.200} in {q}")

    def check_adversary(self, sums: Sums, q: int, adversary: Any) -> None:
        """Check that Paul loses with q questions, and check every lemma."""
        written = items(fields(adversary, "adversary", "reason lemmas")["lemmas"], "adversary")
        lemmas = [read_head(lemma, f"lemma {i}", 3) for i, lemma in enumerate(written)]
        self.lost(sums, q, adversary["reason"], lemmas, "adversary")
        for i, lemma in enumerate(written):
            self.check_lemma(i, lemma[2], lemmas)

    def check_lemma(self, i: int, steps: Any, lemmas: list[Head]) -> None:
        """Check that every move loses. A step cuts a box of moves in two, or answers all of it."""
        position, left = lemmas[i]
        if position[-1] < 2:
            raise Rejected(f"lemma {i}: play is over on its position")
        boxes = [([0] * len(position), chips(position))]  # the least and greatest moves
        for j, step in enumerate(items(steps, f"lemma {i}")):
            self.tick()
            where = f"lemma {i}, step {j}"
            if not boxes:
                raise Rejected(f"{where}: no move is left for it")
            low, high = boxes.pop()
            if len(items(step, where)) == 2:
                cell = index(step[0], where, len(position))
                cut = whole(step[1], where)
                if not low[cell] <= cut < high[cell]:
                    raise Rejected(f"{where}: the cut must leave moves on both sides")
                boxes.append(([*low[:cell], cut + 1, *low[cell + 1 :]], high))
                boxes.append((low, [*high[:cell], cut, *high[cell + 1 :]]))
            else:
                reply = choice(items(step, where, 3)[0], where, "yes no")
                easiest = after(position, low if reply == "yes" else high, reply)
                self.lost(easiest, left - 1, step[1:], lemmas, where)
        if boxes:
            raise Rejected(f"lemma {i}: the steps end with moves unanswered")


def read_problem(problem: Record, lower: int, upper: int) -> tuple[Head, Head, str]:
    """What Paul must win and what he must lose for the bounds to hold; and the problem in words."""
    if "position" in problem:
        counts = read_counts(fields(problem, "problem", "game position")["position"], "problem")
        words = f"Of the numbers, {counts} have had 0, 1, ... lies told of them, and up to "
        words += f"{len(counts) - 1} are allowed. Then the least number of questions"
    else:
        given = "questions" if "questions" in problem else "n"
        size = whole(fields(problem, "problem", f"game lies {given}")[given], "problem")
        k = at_most(whole(problem["lies"], "problem"), MAX_LIES, "problem, lies")
        words = f"With up to {k} of the replies false, the "
        if given == "questions":
            q = at_most(size, MAX_QUESTIONS, "problem, questions")
            words += f"most numbers that {q} questions tell apart"
            return ((lower,) * (k + 1), q), ((upper + 1,) * (k + 1), q), words
        counts = [size] + [0] * k
        words += f"least number of questions to find a number from 1 to {size}"
    sums = tuple(accumulate(counts))
    enough = at_most(upper, MAX_QUESTIONS, "claim")
    too_few = min(lower - 1, upper)  # so that it is within the limit on questions too
    return (sums, enough), (sums, too_few), words


def check(certificate: Record, tick: Tick) -> str:
    """Check both bounds of the claim, and say what they are bounds on."""
    won, lost, words = read_problem(certificate["problem"], *whole_bounds(certificate))
    referee = Referee(tick)
    referee.check_strategy(*won, certificate["strategy"])
    if lost[1] >= 0 or certificate["adversary"] is not None:
        referee.check_adversary(*lost, certificate["adversary"])
    theorems = ", ".join(["monotonicity", "the volume bound", *sorted(referee.theorems)])
    return f'The liar game, with questions "Is it in this set?". The proof uses {theorems}. {words}'
