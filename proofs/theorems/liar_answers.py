"""Spencer, sections 3 and 4: the most numbers, ans_k(q), that q questions find despite k lies."""

from carole.exact import liar
from carole.exact.spencer_play import survives
from carole.proofs.theorems.entry import (
    Case,
    Cases,
    Formula,
    Span,
    Tried,
    by_lies,
    entry,
    equal,
    runs,
)
from carole.proofs.theorems.liar_positions import LARGE, few_positions, filled, large, verdict
from carole.proofs.theorems.liar_weights import wins_up_to
from carole.proofs.theorems.searches import Searches, Solved
from carole.proofs.theorems.witnesses import optimum, winner

PLAIN_SEARCH = "a search that assumes only monotonicity and the volume bound."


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
    lines = []
    for k, cases in by_lies(tried):
        wrong = [q for q, case in cases if not case.holds]
        later = [q for q, _ in cases if wrong and q > wrong[-1]]
        after = f"the apparent q_0 is {later[0]}" if later else "no q_0 appears in this range"
        lines.append(
            f"k = {k}: " + (f"wrong at q = {runs(wrong)}; {after}." if wrong else "right.")
        )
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
    routes="The quotient, against a certified search.",
    formula=liar.volume_bound,
    witness=optimum(most_numbers),
    lies=Span(1, 4, 9),
    questions=Span(1, 50, 300),
)
def asymptotic_answer(searches: Searches, quotient: Formula, lies: int, questions: int) -> Cases:
    if large(lies, questions):
        solved, most = searches.most_numbers(questions, lies), quotient(questions, lies)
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
    if large(lies, questions):
        for full in filled(lies, questions, most_pennies=questions**lies):
            for position in sorted({(*full[:-1], 0), full}):
                claimed, won = survives(position, questions), searches.wins(position, questions)
                yield equal(verdict(claimed), verdict(won), position=position)


def conjectured(q: int, k: int) -> int:
    """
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
    recorded="conjecture",
    routes="The recursion, against a certified search, whose strategy shows that it is reached.",
    formula=conjectured,
    witness=optimum(most_numbers),
    lies=Span(1, 5, 9, below=1),
    questions=Span(0, 40, 300),
)
def liar_conjecture(searches: Searches, formula: Formula, lies: int, questions: int) -> Cases:
    solved = searches.most_numbers(questions, lies)
    yield equal(formula(questions, lies), solved.value)
