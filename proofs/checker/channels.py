"""The liar game over a channel, with a goal. docs/certificates/liar-variants.md proves each rule.

Positions are running sums, as in liar.py. A question has t replies, and a move gives each reply its
part: the chips of each cell for which that reply is the truth.
"""

from dataclasses import dataclass
from itertools import accumulate
from math import gcd
from typing import Any

from .liar import (
    MAX_LIES,
    MAX_QUESTIONS,
    Head,
    Sums,
    at_most,
    binomials,
    chips,
    dominates,
    non_pennies,
    read_counts,
    read_head,
)
from .reading import (
    Record,
    Rejected,
    Tick,
    case_steps,
    choice,
    fields,
    index,
    items,
    whole,
    whole_bounds,
)

MAX_REPLIES = 100
RULE_KEYS = "game replies channel goal"
Cut = tuple[int, list[int], int]  # q, a and b: every position x that is won in q has a.x <= b
Parts = list[list[int]]  # [reply][cell]


def dot(left: Any, right: Any) -> int:
    """The scalar product of two lists of the same length."""
    return sum(a * b for a, b in zip(left, right, strict=True))


@dataclass(frozen=True)
class Game:
    """With a symmetric channel any of the t replies may be false. With half-lies only reply 1."""

    t: int
    symmetric: bool
    finding: bool  # Must at most one chip be left at the end? Otherwise at least one must be.

    def may_be_false(self, reply: int) -> bool:
        """May Carole give this reply when the truth is another?"""
        return self.symmetric or reply == 1

    def after(self, sums: Sums, part: list[int], reply: int) -> Sums:
        """The position after a reply, which depends only on that reply's part."""
        if self.may_be_false(reply):
            return tuple(below + true for below, true in zip((0, *sums), part, strict=False))
        return tuple(accumulate(part))

    def reached(self, sums: Sums) -> bool:
        """Has Paul won, if play ends here?"""
        return sums[-1] <= 1 if self.finding else sums[-1] >= 1

    def as_hard(self, harder: Sums, easier: Sums) -> bool:
        """More chips make it harder to find one, and easier to keep one."""
        return dominates(harder, easier) if self.finding else dominates(easier, harder)

    def row(self, q: int, k: int) -> list[int]:
        """What each running sum adds to the weight."""
        return [c and c * (self.t - 1) ** (k - i) for i, c in enumerate(binomials(q, k))]

    def excess(self, sums: Sums, q: int) -> int:
        """The weight less t^q, for a symmetric channel."""
        return dot(sums, self.row(q, len(sums) - 1)) - int(self.t**q)

    def incongruent(self, sums: Sums, q: int, tick: Tick) -> bool:
        """Can Carole, by always giving the heaviest reply or the lightest, defeat the volume?"""
        if self.finding:
            sums = (*sums[:-1], non_pennies(sums))
        sign = 1 if self.finding else -1  # With -1, the weight is rounded down and not up.
        k = len(sums) - 1
        n = sums[k]
        first = sums.count(0)
        last = sums.index(n)
        kept = sign * dot(sums, self.row(q, k))
        for asked in range(1, min(q, k - last) + 1):
            tick()
            row = self.row(q - asked, k)
            residue = sign * n * sum(row[last + asked :])
            modulus = gcd(*row[first : last + asked])
            kept = (kept + self.t - 1) // self.t
            kept = kept + (residue - kept) % modulus if modulus else residue
            if kept > sign * self.t ** (q - asked):
                return True
        return False

    def translation(self, sums: Sums, q: int, where: str) -> tuple[Sums, int, int]:
        """The position without its last cell, its questions, and by how much its excess is less."""
        drop = 3 if self.t == 2 and not self.finding else 2
        if not self.symmetric or len(sums) < 2 or q < drop:
            raise Rejected(
                f"{where}: a translation needs a symmetric channel, a lie and {drop} questions"
            )
        if drop == 3 and sums[-1] >= 2:
            lies_left = [sum(upto >= rank for upto in sums) - 1 for rank in (1, 2)]
            if sum(lies_left) + 2 > q:
                raise Rejected(f"{where}: two chips have too many lies left for a translation")
        return sums[:-1], q - drop, self.excess(sums, q) - self.excess(sums[:-1], q - drop)


def check_strategy(game: Game, start: Head, strategy: Any, tick: Tick) -> None:
    """Check that Paul wins. Each step gives a move, and cites a step for each reply."""
    steps = [read_head(s, f"step {i}", 4) for i, s in enumerate(items(strategy, "strategy"))]

    def won(sums: Sums, q: int, cited: Any, where: str) -> None:
        if cited is None:
            shown = game.reached(sums) and (game.finding or q == 0)
        else:
            harder, left = steps[index(cited, where, len(steps))]
            shown = left == q and game.as_hard(harder, sums)
        if not shown:
            raise Rejected(f"{where}: nothing shows that Paul wins {chips(sums)!a:.200} in {q}")

    won(*start, 0 if steps else None, "strategy")
    for i, (position, left) in enumerate(steps):
        tick()
        where = f"step {i}"
        parts = [
            read_counts(items(part, where, len(position)), where)
            for part in items(strategy[i][2], where, game.t)
        ]
        if [*map(sum, zip(*parts, strict=True))] != chips(position):
            raise Rejected(f"{where}: its parts must add up to its position")
        for reply, cited in enumerate(items(strategy[i][3], where, game.t)):
            after = game.after(position, parts[reply], reply)
            won(after, left - 1, cited, f"{where}, reply {reply}")


def check_cut(game: Game, entry: Any, cuts: list[Cut], where: str) -> Cut:
    """Check that a cut follows from those before it, and return it."""
    if not game.finding:
        raise Rejected(f"{where}: cuts are only for the goal of finding")
    q, a, b, why = items(entry, where, 4)
    q, a, b = whole(q, where), read_counts(a, where), whole(b, where)

    def cited(value: Any, left: int) -> Cut:
        cut = cuts[index(value, where, len(cuts))]
        if cut[0] != left or len(cut[1]) != len(a):
            raise Rejected(f"{where}: it must cite cuts of its own length, for {left} questions")
        return cut

    rule = choice(items(why, where)[0] if why else None, where, "end question sum")
    if rule == "end":
        items(why, where, 1)
        if q != 0:
            raise Rejected(f"{where}: play ends only when no question is left")
        most, bound = [b] * len(a), b
    elif rule == "question":
        after = [cited(i, q - 1) for i in items(items(why, where, 2)[1], where, game.t)]
        # What a chip of each cell adds to each reply's cut, if that reply is true and if it is not.
        true = [cut[1] for cut in after]
        false = [[*w[1:], 0] if game.may_be_false(r) else [0] * len(a) for r, w in enumerate(true)]
        most = [
            sum(w[i] for w in false) + min(true[r][i] - false[r][i] for r in range(game.t))
            for i in range(len(a))
        ]
        bound = sum(cut[2] for cut in after)
    else:
        divisor = whole(items(why, where, 3)[1], where)
        pairs = [items(term, where, 2) for term in items(why[2], where)]
        terms = [(whole(multiple, where), cited(i, q)) for multiple, i in pairs]
        if divisor == 0:
            raise Rejected(f"{where}: the divisor is 0")
        most = [sum(m * cut[1][i] for m, cut in terms) // divisor for i in range(len(a))]
        bound = sum(m * cut[2] for m, cut in terms) // divisor
    if b < bound or not dominates(tuple(most), tuple(a)):
        raise Rejected(f"{where}: it claims more than its rule gives")
    return q, a, b


class Adversary:
    """Checks the cuts at once, and then reasons and lemmas. A lemma rests on fewer questions."""

    def __init__(self, game: Game, adversary: Any, tick: Tick) -> None:
        fields(adversary, "adversary", "reason lemmas cuts")
        self.game = game
        self.tick = tick
        self.cuts: list[Cut] = []
        for i, entry in enumerate(items(adversary["cuts"], "cuts")):
            tick()
            self.cuts.append(check_cut(game, entry, self.cuts, f"cut {i}"))
        written = items(adversary["lemmas"], "lemmas")
        self.lemmas = [read_head(lemma, f"lemma {i}", 3) for i, lemma in enumerate(written)]

    def lost(self, sums: Sums, q: int, reason: Any, where: str) -> None:
        """Check that Paul loses with q questions, by some translations and then one rule."""
        count, rule = items(reason, where, 2)
        for _ in range(index(count, f"{where}, translations", len(sums))):
            self.tick()
            sums, q, spare = self.game.translation(sums, q, where)
            if not self.game.finding:
                sums = (*sums[:-1], sums[-1] + max(spare, 0))
        if not self.shows(rule, sums, q, where):
            raise Rejected(f"{where}: nothing shows that Paul loses {chips(sums)!a:.200} in {q}")

    def shows(self, rule: Any, sums: Sums, q: int, where: str) -> bool:
        """Does this one rule show that Paul loses?"""
        game = self.game
        if type(rule) is int:
            easier, left = self.lemmas[index(rule, where, len(self.lemmas))]
            return left == q and game.as_hard(sums, easier)
        if type(rule) is list:
            choice(items(rule, where, 2)[0], where, "cut")
            left, a, b = self.cuts[index(rule[1], where, len(self.cuts))]
            return left == q and len(a) == len(sums) and dot(a, chips(sums)) > b
        if choice(rule, where, "end volume congruence overlap") == "end":
            return q == 0 and not game.reached(sums)
        if not game.symmetric:
            raise Rejected(f"{where}: the rule {rule} needs a symmetric channel")
        if rule == "volume":
            return game.excess(sums, q) > 0 if game.finding else game.excess(sums, q) < 0
        if rule == "congruence":
            return game.incongruent(sums, q, self.tick)
        return not game.finding and game.translation(sums, q, where)[2] < 0

    def easiest(self, counts: list[int], low: Parts, high: Parts, reply: int) -> list[int]:
        """The part for a reply that suits Paul best, of all the moves in a box."""
        own, others, best = (low, high, max) if self.game.finding else (high, low, min)
        taken = map(sum, zip(*others[:reply], *others[reply + 1 :], strict=True))
        return [best(v, max(x - y, 0)) for v, x, y in zip(own[reply], counts, taken, strict=True)]

    def check_lemma(self, i: int, steps: Any) -> None:
        """Check that every move loses. A step splits a box of moves, or answers all of it."""
        position, left = self.lemmas[i]
        counts = chips(position)
        t = self.game.t
        boxes = [([[0] * len(counts)] * t, [counts] * t)]  # the least and the greatest parts
        for step, where in case_steps(items(steps, f"lemma {i}"), boxes, f"lemma {i}", self.tick):
            low, high = boxes.pop()
            if len(items(step, where)) == 4:
                choice(step[0], where, "split")
                reply = index(step[1], where, t)
                cell = index(step[2], where, len(counts))
                at = whole(step[3], where)
                if not low[reply][cell] <= at < high[reply][cell]:
                    raise Rejected(f"{where}: the split must fall within its range")
                boxes.append((changed(low, reply, cell, at + 1), high))
                boxes.append((low, changed(high, reply, cell, at)))
            else:
                reply = index(items(step, where, 3)[0], where, t)
                part = self.easiest(counts, low, high, reply)
                self.lost(self.game.after(position, part, reply), left - 1, step[1:], where)


def check_adversary(game: Game, start: Head, written: Any, tick: Tick) -> None:
    """Check that Paul loses, and check every cut and every lemma."""
    adversary = Adversary(game, written, tick)
    adversary.lost(*start, written["reason"], "adversary")
    for i, lemma in enumerate(written["lemmas"]):
        adversary.check_lemma(i, lemma[2])


def changed(parts: Parts, reply: int, cell: int, count: int) -> Parts:
    """A copy with one count replaced."""
    part = [*parts[reply][:cell], count, *parts[reply][cell + 1 :]]
    return [*parts[:reply], part, *parts[reply + 1 :]]


def read_game(problem: Record) -> tuple[Game, str]:
    """The channel and the goal; and the same in words."""
    t = whole(problem["replies"], "problem, replies")
    symmetric = choice(problem["channel"], "problem, channel", "symmetric half") == "symmetric"
    finding = choice(problem["goal"], "problem, goal", "find survive") == "find"
    if not 2 <= t <= (MAX_REPLIES if symmetric else 2):
        raise Rejected(f"problem, replies: expected 2 to {MAX_REPLIES}, and just 2 for half-lies")
    lie = "a lie may be any other reply" if symmetric else 'only "no" may be false'
    goal = "leave at most one number" if finding else "keep at least one number"
    words = f"The liar game in which each question has {t} replies, {lie}, and Paul must {goal}."
    return Game(t, symmetric, finding), words


def check(certificate: Record, tick: Tick) -> str:
    """Check both bounds of the claim, and say what they are bounds on."""
    problem = certificate["problem"]
    given = "questions lies" if "questions" in problem else "n lies"
    fields(problem, "problem", f"{RULE_KEYS} {'position' if 'position' in problem else given}")
    game, rules = read_game(problem)
    if "position" in problem:
        counts = read_counts(problem["position"], "problem")
    else:
        k = at_most(whole(problem["lies"], "problem"), MAX_LIES, "problem, lies")
        counts = [whole(problem.get("n", "1"), "problem")] + [0] * k
    by_numbers = "questions" in problem

    def start(value: int) -> Head:
        q = whole(problem["questions"], "problem") if by_numbers else value
        sums = (value,) * len(counts) if by_numbers else tuple(accumulate(counts))
        return sums, at_most(q, MAX_QUESTIONS, "the number of questions")

    lower, upper = whole_bounds(certificate)
    greatest = by_numbers == game.finding  # Is the value the greatest that Paul wins, or the least?
    won, lost = (lower, upper + 1) if greatest else (upper, lower - 1)
    check_strategy(game, start(won), certificate["strategy"], tick)
    if lost >= 0:
        check_adversary(game, start(lost), certificate["adversary"], tick)
    elif certificate["adversary"] is not None:
        raise Rejected("adversary: it must be null, since the lower bound is 0")
    extreme = "greatest" if greatest else "least"
    rules += f" With up to {len(counts) - 1} of the replies false, the {extreme}"
    if by_numbers:
        return f"{rules} count of numbers with which he wins in {problem['questions']} questions"
    return f"{rules} count of questions with which he wins from the position {counts}"
