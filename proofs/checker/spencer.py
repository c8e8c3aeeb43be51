"""The liar game with k lies, for every number of questions q.

The claim is about q_0, the least q >= k from which Spencer's test is exact. Three constants R, L, M
and a position B show that it is exact from some Q on, and each q < Q has a row of ordinary
evidence. docs/certificates/spencer.md proves that the conditions (a) to (d) are enough.

The pathological game has the same proof with the inequalities reversed. So `sign` is 1 for the
ordinary game, and -1 for that one.
"""

from itertools import accumulate
from math import comb, gcd

from . import channels
from .liar import Referee, Sums, at_most, binomials, read_counts
from .reading import Record, Rejected, Tick, choice, fields, items, whole, whole_bounds

MAX_LIES = 40
MAX_CONSTANT = 2000  # for R, L, M and Q
WORDS = {  # by whether Paul must find the number
    True: ("liar game", "Spencer's", "most", "his"),
    False: ("pathological liar game", "Its", "fewest", "its"),
}


def ball(q: int, k: int) -> int:
    """C(q, 0) + ... + C(q, k)."""
    return sum(binomials(q, k))


def passes(n: int, q: int, k: int, sign: int = 1) -> bool:
    """Spencer's test, for q >= k. `bound` is sign times V_i. A modulus of 0 fixes it outright."""
    bound = sign * n * ball(q, k)
    for i in range(1, k + 1):
        modulus = gcd(*binomials(q - i, k)[:i])
        residue = sign * n * ball(q - i, k)
        half = (bound + 1) // 2
        bound = half + (residue - half) % modulus if modulus else residue
    return bound <= sign << (q - k)


def spacious(k: int, squares: int, m: int) -> bool:
    """Do so many squares of the ball fit in 2^m, with m large enough for that to stay so?"""
    return m >= 4 * k and squares * ball(m, k) ** 2 <= 1 << m


def check_middle(k: int, constants: list[int], base: Sums, tick: Tick) -> None:
    """Check that halving leads every rich position to one that B dominates, pennies aside."""
    end, late, start = constants  # R, L and M
    if not end <= late <= start:
        raise Rejected("strategy: expected R <= L <= M")
    if not spacious(k, 2 ** (k + 1), late + 1):
        raise Rejected("condition (a) fails: L is too small")
    for r in range(end + 1, late + 1):
        tick()
        reserve = ball(r - 1, k) + k + sum((k + 1 - j) * comb(r, j) for j in range(1, k + 1))
        if any(reserve * ball(start, a) > comb(start - r, a) << r for a in range(k + 1)):
            raise Rejected(f"condition (b) fails: pennies may run out with {r} questions left")
    for j in range(1, k + 1):
        spare = base[k - j] - (k - j)  # base[k - j] chips have at least j lies left
        for a in range(j, k + 1):
            if ball(start - end, a - j) << end > spare * ball(start, a):
                raise Rejected(f"condition (c) fails: the base has too few chips to cell {k - j}")


def threshold(answers: list[int], k: int, sign: int, tick: Tick) -> int:
    """The least q >= k from which the test passes nothing harder than the answers.

    Whatever Paul wins passes, and so does every n that is easier than one that passes.
    """
    for q in reversed(range(k, len(answers))):
        tick()
        if passes(answers[q] + sign, q, k, sign):
            return q + 1
    return k


def check(certificate: Record, tick: Tick) -> str:
    """Check the constants, every row, and that the claim is the threshold that they give."""
    problem = fields(certificate["problem"], "problem", "game questions lies", "goal")
    finding = "goal" not in problem
    if not finding:
        choice(problem["goal"], "problem, goal", "survive")
    choice(problem["questions"], "problem, questions", "all")
    k = at_most(whole(problem["lies"], "problem"), MAX_LIES, "problem, lies")
    parts = fields(certificate["strategy"], "strategy", "R L M base ending answers rows")
    constants = [at_most(whole(parts[key], key), MAX_CONSTANT, key) for key in "RLM"]
    end, _, start = constants
    answers = [whole(n, "answers") for n in items(parts["answers"], "answers")]
    rows = at_most(len(answers), MAX_CONSTANT, "answers")  # Q
    strategies = items(parts["rows"], "rows", rows)
    adversaries = items(certificate["adversary"], "adversary", rows)
    base = tuple(accumulate(read_counts(items(parts["base"], "base", k + 1), "base")))

    check_middle(k, constants, base, tick)
    if rows < start + k or rows <= k or not spacious(k, 2**k * (2**k + 8), rows):
        raise Rejected(f"condition (d) fails: a row is missing for q = {rows}")
    first = threshold(answers, k, 1 if finding else -1, tick)
    if whole_bounds(certificate) != (first, first):
        raise Rejected(f"claim: the answers give the threshold {first}")
    referee = Referee(tick)
    game = channels.Game(2, symmetric=True, finding=False)  # for the pathological rows
    where = "ending"
    try:
        referee.check_strategy(base, end, parts["ending"])
        for q, n in enumerate(answers):
            where = f"row {q}"
            if finding:
                referee.check_strategy((n,) * (k + 1), q, strategies[q])
                referee.check_adversary((n + 1,) * (k + 1), q, adversaries[q])
            else:
                channels.check_strategy(game, ((n,) * (k + 1), q), strategies[q], tick)
                channels.check_adversary(game, ((n - 1,) * (k + 1), q), adversaries[q], tick)
    except Rejected as reason:
        raise Rejected(f"{where}: {reason}") from None
    name, owner, best, whose = WORDS[finding]
    return (
        f"The {name} with up to {k} of the replies false, for every number of questions q. "
        f"{owner} Main Theorem holds from q = {start}. The {best} numbers for q = 0, 1, ... are "
        f"{answers[:first]}, and then the {best} that pass {whose} test. "
        f"The test is exact from some q >= {k} on, and the least such q"
    )
