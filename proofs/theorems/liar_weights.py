"""Spencer, sections 1 and 2: weights, and when they decide the game.

`q` counts questions and `k` lies; positions and weights are as in `carole.exact.liar`.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product

from carole.exact import liar
from carole.exact.liar import Position
from carole.exact.spencer_play import endgame_move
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
from carole.proofs.theorems.liar_positions import few_positions, filled, verdict
from carole.proofs.theorems.searches import Searches
from carole.proofs.theorems.witnesses import winner
from carole.support.errors import InputError


def small_moves(k: int) -> Iterator[tuple[Position, Position]]:
    """Every position with at most two chips in a cell, with each of its moves."""
    for position in product(range(3), repeat=k + 1):
        for move in product(*(range(x + 1) for x in position)):
            yield position, move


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
        position = (first, *[0] * (lies - 1), 2**questions - first * liar.ball(questions, lies))
        yield equal(verdict(True), verdict(wins(position, questions)), position=position)


def least_pennies(tried: Tried) -> list[str]:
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
    covered, richest, bound = 0, None, enough(lies, questions, c)
    for position in filled(lies, questions):
        searches.tick()
        covered += position[-1] > bound
        richer = richest is None or position[-1] > richest[-1]
        if richer and not searches.wins(position, questions):
            richest = position
    sufficed = 0 if richest is None else richest[-1] + 1
    holds = sufficed <= bound + 1
    where = {"position": richest}
    yield Case(holds, verdict(True), verdict(holds), where, covered, sufficed)


@entry(
    "Berlekamp's translation, which the liar search and the checker rely on",
    "If Paul wins (x_0, ..., x_k) in q questions, he wins (x_0, ..., x_(k-1)) in q - 3.",
    hypotheses="There are three chips or more. It is tried on the won positions of weight 2^q.",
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
