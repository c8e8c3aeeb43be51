"""Spencer, "Ulam's Searching Game with a Fixed Number of Lies": the liar game.

`k` counts the lies, `q` the questions at the start, and `j` those that are left. Positions and
weights are as in `carole.exact.liar`.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import groupby, product
from math import comb, factorial, prod

from carole.exact import liar
from carole.exact.liar import Move, Position, ball
from carole.exact.spencer_play import endgame_move, fictitious_move, perfect_play, survives
from carole.proofs.theorems.entry import Case, Cases, Formula, Span, Tried, entry, equal, runs
from carole.proofs.theorems.searches import Searches, Solved, optimum, verdict, winner
from carole.support.errors import InputError

MOST_POSITIONS = 10**7  # for one number of lies and of questions
THRESHOLDS = (0, 1, 13, 18, 23, 28, 34, 39, 44)  # q_0 for k = 0, 1, ..., as the entries state it
MOST_LIES = len(THRESHOLDS) - 1
LARGE = f"k <= {MOST_LIES}, and q >= q_0, which for k = 0, 1, ... is {THRESHOLDS}."
IN_LEAN = "For all parameters, in Lean."
BY_BOTH = f"For k <= {MOST_LIES} and every q, by both checkers: carole spencer --questions all."
HALVING = "The formula, against halving every chip round by round."
PLAIN_SEARCH = "a search that assumes only monotonicity and the volume bound."


def filled(k: int, q: int, most_pennies: int | None = None) -> Iterator[Position]:
    """Every position of weight exactly 2^q, or those with few pennies.

    >>> list(filled(1, 3)), list(filled(1, 3, most_pennies=4))
    ([(0, 8), (1, 4), (2, 0)], [(1, 4), (2, 0)])
    """
    chips = [ball(q, spare) for spare in range(k + 1)]

    def fill(room: int, spare: int) -> Iterator[Position]:
        if spare == 0:
            yield (room,)
            return
        least = 0
        if spare == 1 and most_pennies is not None:
            least = max(0, -((most_pennies - room) // chips[1]))
        for x in range(least, room // chips[spare] + 1):
            for rest in fill(room - x * chips[spare], spare - 1):
                yield (x, *rest)

    return fill(2**q, k)


def few_positions(lies: int, questions: int, **_: int) -> bool:
    """Whether `filled` has few enough positions, estimated as the volume of a simplex."""
    cells = (2**questions // ball(questions, spare) + 1 for spare in range(1, lies + 1))
    return bool(prod(cells) <= MOST_POSITIONS * factorial(lies))


def large(k: int, q: int) -> bool:
    """Whether q is "sufficiently large" for Spencer's test, as far as that is proved."""
    return k <= MOST_LIES and q >= THRESHOLDS[k]


def by_lies(tried: Tried) -> Iterator[tuple[int, list[tuple[int, Case]]]]:
    """For each number of lies, the cases with their numbers of questions."""
    for lies, group in groupby(tried, lambda pair: pair[0]["lies"]):
        yield lies, [(point["questions"], case) for point, case in group]


def small_moves(k: int) -> Iterator[tuple[Position, Position]]:
    """Every position with at most two chips in a cell, with each of its moves."""
    for position in product(range(3), repeat=k + 1):
        for move in product(*(range(x + 1) for x in position)):
            yield position, move


# Sections 1 and 2: weights, and when they decide the game.


@entry(
    "Spencer, section 2",
    "The weights w_(q-1) after yes and after no add up to the weight w_q before.",
    hypotheses="None. It is tried on all moves with at most two chips in a cell.",
    routes="The binomial sums, against a listing of each chip's ways to be lied about.",
    formula=liar.weight,
    lies=Span(0, 2, 5),
    questions=Span(1, 10, 20),
)
def weight_identity(_: Searches, weight: Formula, lies: int, questions: int) -> Cases:
    told = [pattern.bit_count() for pattern in range(2**questions)]
    ways = [sum(i + count <= lies for count in told) for i in range(lies + 1)]
    for position, move in small_moves(lies):
        both = sum(weight(reply(position, move), questions - 1) for reply in (liar.yes, liar.no))
        listed = sum(x * count for x, count in zip(position, ways, strict=True))
        yield equal(both, listed, position=position, move=move)


def fits(position: Position, q: int) -> bool:
    return bool(liar.weight(position, q) <= 2**q)


@entry(
    "Spencer, section 1",
    "If the weight w_q is over 2^q, Paul loses.",
    hypotheses="None. It is tried on the positions of weight 2^q and 2^q + 1.",
    proved=IN_LEAN,
    routes="The weight, against a minimax over all moves that knows only the rules.",
    formula=fits,
    witness=winner,
    lies=Span(1, 2, 4),
    questions=Span(1, 6, 7),
)
def volume_bound(searches: Searches, fits: Formula, lies: int, questions: int) -> Cases:
    for full in filled(lies, questions):
        for position in (full, (*full[:-1], full[-1] + 1)):
            if not fits(position, questions):
                won = searches.minimax(position, questions)
                yield equal(verdict(False), verdict(won), position=position)


@entry(
    "Spencer, section 2, which refutes it with n = 5, q = 5, k = 1",
    "If n C(q, <=k) <= 2^q, Paul wins with n numbers.",
    recorded="false",
    routes="The largest n that fits, against a certified search.",
    formula=liar.volume_bound,
    witness=winner,
    lies=Span(1, 3, 8),
    questions=Span(1, 20, 200),
)
def volume_converse(searches: Searches, largest: Formula, lies: int, questions: int) -> Cases:
    yield wins_up_to(searches, largest(questions, lies), questions, lies)


def wins_up_to(searches: Searches, n: int, q: int, k: int) -> Case:
    """That Paul wins with every start of at most n numbers."""
    lost = int(searches.most_numbers(q, k).value) + 1
    return equal(verdict(True), verdict(n < lost), n=min(n, lost))


@entry(
    "Spencer, section 2",
    "Paul wins if w_q = 2^q and all chips are pennies, but for at most one in x_0.",
    routes="The lemma's move, played against every sequence of replies.",
    formula=endgame_move,
    lies=Span(1, 5, 12),
    questions=Span(1, 20, 100),
)
def endgame_lemma(searches: Searches, choose: Formula, lies: int, questions: int) -> Cases:
    @cache
    def wins(position: Position, q: int) -> bool:
        searches.tick()
        if q == 0 or sum(position) <= 1:
            return sum(position) <= 1
        try:
            move = choose(position, q - 1)
            after = liar.yes(position, move), liar.no(position, move)
        except InputError:  # The lemma has no legal move here.
            return False
        return all(wins(reply, q - 1) for reply in after)

    for first in (0, 1):
        position = (first, *[0] * (lies - 1), 2**questions - first * ball(questions, lies))
        yield equal(verdict(True), verdict(wins(position, questions)), position=position)


def least_pennies(tried: Tried) -> list[str]:
    """A line for each number of lies, with the pennies that each q needed."""
    lines = ["The least number of pennies that sufficed for every position of weight 2^q:"]
    for k, cases in by_lies(tried):
        needed = ", ".join(str(case.measure) for _, case in cases)
        lines.append(f"  k = {k}, q = {runs([q for q, _ in cases])}: {needed}")
    return lines if tried else []


@entry(
    "Spencer, section 2",
    "For some c and all large q: if w_q <= 2^q and there are over c q^k pennies, Paul wins.",
    hypotheses="The paper gives no constants, so c is a parameter and every q in range is tried: "
    "a failure shows only that c is too small for that q. Pennies are added until w_q = 2^q.",
    proved="With (2^k - 1) C(q, <=k) pennies, from a q that the command prints, from which it "
    f"follows that c = 2^k will do. {BY_BOTH}",
    routes="The count of pennies, against a search of every position.",
    formula=lambda k, q, c: c * q**k,
    witness=winner,
    report=least_pennies,
    reach=few_positions,
    c=Span(2, 2, 1000, below=2),
    lies=Span(1, 2, 4),
    questions=Span(1, 13, 26),
)
def main_theorem(searches: Searches, enough: Formula, c: int, lies: int, questions: int) -> Cases:
    bound = enough(lies, questions, c)
    covered = 0  # the positions that the statement speaks of
    richest = None  # the lost position with the most pennies
    for position in filled(lies, questions):
        searches.tick()
        if position[-1] > bound:
            covered += 1
        richer = richest is None or position[-1] > richest[-1]
        if richer and not searches.wins(position, questions):
            richest = position
    sufficed = 0 if richest is None else richest[-1] + 1
    holds = sufficed <= bound + 1
    where = {"position": richest}
    yield Case(holds, verdict(True), verdict(holds), where, count=covered, measure=sufficed)


@entry(
    "Berlekamp's translation, which the liar search and the checker rely on",
    "If Paul wins (x_0, ..., x_k) in q questions, he wins (x_0, ..., x_(k-1)) in q - 3.",
    hypotheses="There are three chips or more, and q >= 3. It is tried on the won positions of "
    "weight 2^q.",
    proved=IN_LEAN,
    routes="Two different games, each searched without this theorem.",
    formula=lambda position, q: (position[:-1], q - 3),
    reach=few_positions,
    lies=Span(1, 3, 5),
    questions=Span(3, 9, 16),
)
def translation(searches: Searches, translate: Formula, lies: int, questions: int) -> Cases:
    for position in filled(lies, questions):
        searches.tick()
        if sum(position) >= 3 and searches.wins(position, questions, theorems=False):
            shorter, fewer = translate(position, questions)
            won = searches.wins(shorter, fewer, theorems=False)
            yield equal(verdict(True), verdict(won), position=position)


# Section 2: the steps of the proof about Fictitious Play, as they are printed.


def halved(position: Position, rounds: int) -> tuple[Fraction, ...]:
    """The position after some rounds of Perfect Play, which moves on half of every cell."""
    cells = tuple(map(Fraction, position))
    for _ in range(rounds):
        cells = tuple((a + b) / 2 for a, b in zip(cells, (Fraction(), *cells), strict=False))
    return cells


@entry(
    "Spencer, section 2",
    "After r rounds of Perfect Play, cell s holds the sum of x_i Pr[B(r, 1/2) = s - i].",
    hypotheses="None. It is tried with at most two chips in a cell, and r is --questions.",
    routes=HALVING,
    formula=perfect_play,
    lies=Span(1, 2, 6),
    questions=Span(0, 12, 100),
)
def perfect_play_formula(_: Searches, formula: Formula, lies: int, questions: int) -> Cases:
    for position in product(range(3), repeat=lies + 1):
        yield equal(formula(position, questions), halved(position, questions), position=position)


@entry(
    "Spencer, section 2, the Lemma",
    "In each cell i < k, Fictitious Play stays within 2^(i+1) - 1 chips of Perfect Play.",
    hypotheses="It is tried from the most numbers that fit, with pennies to make w_q = 2^q.",
    routes="The bound, against every sequence of replies.",
    formula=lambda i: 2 ** (i + 1) - 1,
    lies=Span(1, 3, 6),
    questions=Span(1, 20, 100),
)
def fictitious_error(_: Searches, most: Formula, lies: int, questions: int) -> Cases:
    n, pennies = divmod(2**questions, ball(questions, lies))
    start = (n, *[0] * (lies - 1), pennies)
    reached = {start}
    for j in reversed(range(questions)):
        reached = {
            reply(position, fictitious_move(position, j), fictitious=True)
            for position in reached
            for reply in (liar.yes, liar.no)
        }
        for i, perfect in enumerate(halved(start, questions - j)[:-1]):
            error = max(abs(position[i] - perfect) for position in reached)
            yield Case(error <= most(i), f"at most {most(i)}", error, {"j": j, "cell": i})


def printed_delta(position: Position, move: Move, j: int) -> int:
    k = len(position) - 1
    others = sum((position[i] - 2 * move[i]) * comb(j, k - i) for i in range(k))
    return 2 * move[k] - position[k] + others


@entry(
    "Spencer, section 2, proof of the Lemma",
    "Delta_j = (2 v_k - p_k) + the sum over i < k of (p_i - 2 v_i) C(j, k - i).",
    recorded="false",
    hypotheses="None. It is tried with at most two chips in a cell.",
    routes="The printed sum, against the difference of the two weights.",
    formula=printed_delta,
    lies=Span(1, 2, 5),
    j=Span(1, 6, 100),
)
def delta_sign(_: Searches, delta: Formula, lies: int, j: int) -> Cases:
    for position, move in small_moves(lies):
        yes, no = (liar.weight(reply(position, move), j) for reply in (liar.yes, liar.no))
        yield equal(delta(position, move, j), yes - no, position=position, move=move)


@entry(
    "Spencer, section 2, proof of the Lemma",
    "In Fictitious Play, |2 v_k - p_k| is at most C(j, k).",
    recorded="false",
    hypotheses="w_(j+1) = 2^(j+1), and j >= 1.",
    routes="The bound, against the move that is played in every such position.",
    formula=comb,
    lies=Span(1, 3, 4),
    j=Span(1, 6, 10),
)
def alternating_sum(_: Searches, most: Formula, lies: int, j: int) -> Cases:
    for position in filled(lies, j + 1):
        move = fictitious_move(position, j)
        gap = abs(2 * move[-1] - position[-1])
        where = {"position": position, "move": move}
        yield Case(gap <= most(j, lies), f"at most {most(j, lies)}", gap, where)


@entry(
    "Spencer, section 2, the Late Middle",
    "2^(-j) pp_k(j) is the sum of x_i Pr[B(q - j, 1/2) = k - i].",
    recorded="false",
    hypotheses="w_q = 2^q.",
    routes=HALVING,
    formula=lambda position, q, j: 2**j * perfect_play(position, q - j)[-1],
    lies=Span(1, 2, 4),
    questions=Span(2, 6, 10),
)
def late_middle(_: Searches, pennies: Formula, lies: int, questions: int) -> Cases:
    for position in filled(lies, questions):
        for j in range(1, questions):
            found = halved(position, questions - j)[-1]
            yield equal(pennies(position, questions, j), found, position=position, j=j)


@entry(
    "Spencer, section 2, the Early End",
    "It takes the sum of (k - i - 1) y_i moves to the right to make every chip a penny.",
    recorded="false",
    hypotheses="None. It is tried with at most two chips in a cell.",
    routes="The printed sum, against moving the chips.",
    formula=lambda y: sum((len(y) - 2 - i) * chips for i, chips in enumerate(y[:-1])),
    lies=Span(1, 3, 8),
)
def nonpenniness(_: Searches, formula: Formula, lies: int) -> Cases:
    for position in product(range(3), repeat=lies + 1):
        moves = moving = 0
        for chips in position[:-1]:
            moving += chips
            moves += moving
        yield equal(formula(position), moves, position=position)


# Sections 3 and 4: the most numbers, ans_k(q), that q questions find despite k lies.


def one_lie(searches: Searches, n: int) -> Solved:
    return searches.fewest_questions((n, 0), theorems=False)


def most_numbers(searches: Searches, lies: int, questions: int) -> Solved:
    return searches.most_numbers(questions, lies)


@entry(
    "Pelc (1987), cited in Spencer, section 1",
    "With one lie, n numbers take the least q with n (q + 1) <= 2^q for even n, and with "
    "n (q + 1) + q - 1 <= 2^q for odd n.",
    routes=f"The formula, against {PLAIN_SEARCH}",
    formula=liar.pelc,
    witness=optimum(one_lie),
    n=Span(1, 300, 10**15),
)
def pelc(searches: Searches, formula: Formula, n: int) -> Cases:
    yield equal(formula(n), one_lie(searches, n).unchecked)


@entry(
    "Spencer, section 3",
    "If V_k > 2^(q-k), Paul loses.",
    hypotheses="q >= k.",
    proved=IN_LEAN,
    routes=f"The least n that fails the test, against {PLAIN_SEARCH}",
    formula=liar.largest_passing,
    witness=winner,
    lies=Span(1, 3, 5),
    questions=Span(1, 20, 60),
)
def spencer_necessity(searches: Searches, largest: Formula, lies: int, questions: int) -> Cases:
    if questions >= lies:
        start = (largest(questions, lies) + 1, *[0] * lies)
        won = searches.wins(start, questions, theorems=False)
        yield equal(verdict(False), verdict(won), n=start[0])


def where_it_fails(tried: Tried) -> list[str]:
    """A line for each number of lies, with the q at which Spencer's test is wrong."""
    lines = []
    for k, cases in by_lies(tried):
        wrong = [q for q, case in cases if not case.holds]
        later = [q for q, _ in cases if wrong and q > wrong[-1]]
        after = f"the apparent q_0 is {later[0]}" if later else "no q_0 appears in this range"
        summary = f"wrong at q = {runs(wrong)}; {after}" if wrong else "right"
        lines.append(f"k = {k}: {summary}.")
    return lines


@entry(
    "Spencer, section 3, as the theorem is printed",
    "If V_k <= 2^(q-k), Paul wins.",
    recorded="false",
    hypotheses="q >= k.",
    routes="The largest n that passes the test, against a certified search.",
    formula=liar.largest_passing,
    witness=winner,
    report=where_it_fails,
    lies=Span(1, 4, 9),
    questions=Span(1, 40, 300),
)
def spencer_test(searches: Searches, largest: Formula, lies: int, questions: int) -> Cases:
    if questions >= lies:
        yield wins_up_to(searches, largest(questions, lies), questions, lies)


@entry(
    "Spencer, section 3, as section 1 announces it",
    "For large q: if V_k <= 2^(q-k), Paul wins.",
    hypotheses=LARGE,
    proved=BY_BOTH,
    routes="The largest n that passes the test, against a checked strategy.",
    formula=liar.largest_passing,
    witness=winner,
    lies=Span(1, 4, 9),
    questions=Span(1, 50, 300),
)
def spencer_sufficiency(searches: Searches, largest: Formula, lies: int, questions: int) -> Cases:
    if large(lies, questions):
        yield wins_up_to(searches, largest(questions, lies), questions, lies)


@entry(
    "Spencer, section 3",
    "ans_k(q) = 2^q / C(q, <=k) + O(1).",
    hypotheses=f"{LARGE} For O(1), ans_k(q) must be that quotient rounded down, or one less.",
    proved=f"It follows by a short lemma from the test being exact, which is proved. {BY_BOTH}",
    routes="The quotient, against a certified search.",
    formula=liar.volume_bound,
    witness=optimum(most_numbers),
    lies=Span(1, 4, 9),
    questions=Span(1, 50, 300),
)
def asymptotic_answer(searches: Searches, quotient: Formula, lies: int, questions: int) -> Cases:
    if large(lies, questions):
        solved = searches.most_numbers(questions, lies)
        most = quotient(questions, lies)
        holds = most - 1 <= solved.value <= most
        yield Case(holds, f"{most - 1} or {most}", solved.value)


@entry(
    "Spencer, section 4",
    "For large q, Paul wins a position just if he can survive k moves.",
    hypotheses='k <= 2, and q >= 5k + 4, our stand-in for "sufficiently large". It is tried on '
    "every position with at most q^k of weight to spare, with no pennies and with all that fit.",
    routes="A search of the first k moves, against a search of the whole game.",
    formula=survives,
    witness=winner,
    reach=few_positions,
    lies=Span(1, 2, 2),
    questions=Span(1, 14, 26),
)
def survival(searches: Searches, survives: Formula, lies: int, questions: int) -> Cases:
    if questions >= 5 * lies + 4:
        for full in filled(lies, questions, most_pennies=questions**lies):
            for position in sorted({(*full[:-1], 0), full}):
                claimed = survives(position, questions)
                won = searches.wins(position, questions)
                yield equal(verdict(claimed), verdict(won), position=position)


def conjectured(q: int, k: int) -> int:
    """ans_k(q) by one recursion, which is a theorem for k <= 8 and a conjecture beyond.

    >>> conjectured(12, 2), liar.largest_passing(12, 2)
    (50, 51)
    """
    if k == 0:
        return 1 << q
    if q <= 2 * k:
        return 1
    return min(liar.largest_passing(q, k), max(2, conjectured(q - 3, k - 1)))


@entry(
    "Ours. Spencer's test and Berlekamp's translation show that it is an upper bound",
    "ans_k(q) is 1 for q <= 2k. Beyond, it is the least of the largest n that passes Spencer's "
    "test and of max(2, ans_(k-1)(q - 3)).",
    hypotheses=f"k <= {MOST_LIES}. Nine lies may be tried too, where it is a conjecture.",
    proved=f"From q_0 on, by spencer-sufficiency and translation, for k <= {MOST_LIES}. "
    "Below q_0, it is compared in Python with tables that both checkers accept.",
    routes="The recursion, against a certified search, whose strategy shows that it is reached.",
    formula=conjectured,
    witness=optimum(most_numbers),
    lies=Span(1, 5, 9, below=1),
    questions=Span(0, 40, 300),
)
def liar_conjecture(searches: Searches, formula: Formula, lies: int, questions: int) -> Cases:
    yield equal(formula(questions, lies), searches.most_numbers(questions, lies).value)
