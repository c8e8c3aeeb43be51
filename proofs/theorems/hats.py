"""Bernstein, "Games, Hats, and Codes", slides 2 to 41: the hat game for n players.

A deal is a number, as in `carole.exact.hats`. A set of deals is a mask with a bit for each.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from carole.exact import hats
from carole.exact.codes.families import hamming
from carole.proofs.theorems.entry import Case, Cases, Formula, Span, entry, equal
from carole.proofs.theorems.searches import Searches
from carole.support.budget import tick

EVERY = "every strategy, played on every deal"
PLAYERS = Span(1, 3, 3)  # four players have 3^32 strategies


class Scores(NamedTuple):
    """[strategy, deal]: how many players guess right, and how many wrong."""

    right: NDArray[np.int8]
    wrong: NDArray[np.int8]

    @property
    def won(self) -> NDArray[np.bool]:
        return np.asarray((self.right > 0) & (self.wrong == 0))


def scores(n: int, player: int, rules: Any) -> Scores:
    """One player's scores. rules[rule, deal] is what she says, with her own hat taken as blue."""
    deals = np.arange(2**n)
    own = 1 << (n - 1 - player)
    agreement = np.asarray(rules)[:, deals & ~own] * np.where(deals & own, hats.RED, hats.BLUE)
    return Scores((agreement > 0).astype(np.int8), (agreement < 0).astype(np.int8))


@cache
def all_strategies(n: int) -> Scores:
    """The scores of every combination of the players' rules."""
    total = Scores(*np.zeros((2, 1, 2**n), np.int8))
    for player in range(n):
        views = [deal for deal in range(2**n) if not deal >> (n - 1 - player) & 1]
        rules = np.zeros((3 ** len(views), 2**n), np.int8)
        rules[:, views] = list(product((hats.PASS, hats.BLUE, hats.RED), repeat=len(views)))
        pairs = zip(total, scores(n, player, rules), strict=True)
        total = Scores(*((a[:, None] + b).reshape(-1, 2**n) for a, b in pairs))
    return total


def one_strategy(strategy: hats.Strategy) -> Scores:
    each = [scores(len(strategy), player, [rule]) for player, rule in enumerate(strategy)]
    return Scores(*np.array(each).sum(axis=0, dtype=np.int8))


def for_all(holds: Any, claimed: Any, found: Any) -> Case:
    """One case from arrays with an entry for each strategy. It shows the first that fails."""
    first = int(np.argmin(holds))
    said = claimed if isinstance(claimed, str) else int(claimed[first])
    return Case(bool(holds[first]), said, int(found[first]), {"strategy": first}, len(holds))


def perfect_codes(n: int) -> Iterator[frozenset[int]]:
    """Every way to tile the words with balls of radius 1, by backtracking."""
    order = sorted(range(2**n), key=int.bit_count)
    place = {word: i for i, word in enumerate(order)}
    around = [[word, *(word ^ 1 << i for i in range(n))] for word in order]
    balls = {near[0]: sum(1 << place[word] for word in near) for near in around}
    stack = [(0, frozenset[int]())]
    while stack:
        tick()
        covered, code = stack.pop()
        first = (~covered & (covered + 1)).bit_length() - 1  # the first word not covered
        if first == 2**n:
            yield code
        else:
            free = (word for word in around[first] if not balls[word] & covered)
            stack += [(covered | balls[word], code | {word}) for word in free]


def hamming_length(n: int) -> bool:
    """Whether n = 2^m - 1."""
    return (n + 1).bit_count() == 1


def slide_seven(others: tuple[int, ...]) -> int:
    """Guess the other colour on seeing two alike, and otherwise pass."""
    return -others[0] if others[0] == others[1] else hats.PASS


@entry(
    "Bernstein, slides 7 to 17 and 40",
    "Three players who guess the other colour on seeing two alike, and else pass, win 6 deals of "
    "8, with 6 right and 6 wrong guesses. No strategy wins more.",
    routes=f"That rule, against {EVERY}.",
    formula=slide_seven,
)
def three_hats(_: Searches, rule: Formula) -> Cases:
    deals = list(product((hats.BLUE, hats.RED), repeat=3))
    said = [[rule(deal[:i] + deal[i + 1 :]) for deal in deals] for i in range(3)]
    played = one_strategy(np.array(said, np.int8))
    wins = all_strategies(3).won.sum(axis=1)
    won, right, wrong = (int(table.sum()) for table in (played.won, *played))
    yield equal((6, 6, 6), (won, right, wrong))
    yield for_all(wins <= won, f"at most {won}", wins)


@entry(
    "Bernstein, slides 19 and 26",
    "Over all deals, any strategy makes as many wrong guesses as right ones.",
    routes=f"The count of right guesses, against that of wrong ones, for {EVERY}.",
    formula=lambda right: right,
    n=PLAYERS,
)
def guesses_balance(_: Searches, formula: Formula, n: int) -> Cases:
    right, wrong = (table.sum(axis=1) for table in all_strategies(n))
    yield for_all(formula(right) == wrong, formula(right), wrong)


@entry(
    "Bernstein, slides 6 and 21",
    "No strategy is sure to win: it wins at most n / (n + 1) of the deals.",
    routes=f"The bound, against {EVERY}.",
    formula=lambda n: n * 2**n // (n + 1),
    n=PLAYERS,
)
def no_sure_win(_: Searches, most: Formula, n: int) -> Cases:
    wins = all_strategies(n).won.sum(axis=1)
    yield for_all(wins <= most(n), f"at most {most(n)}", wins)


@entry(
    "Bernstein, slides 27 and 29",
    "Every deal is within distance 1 of one that the strategy loses.",
    routes=f"The radius, against {EVERY}.",
    formula=lambda: 1,
    n=PLAYERS,
)
def losses_cover(_: Searches, radius: Formula, n: int) -> Cases:
    won = all_strategies(n).won
    deals = np.arange(2**n)
    furthest = np.zeros(len(won), np.uint8)
    for deal in deals:
        apart = np.where(won, np.uint8(n + 1), np.bitwise_count(deals ^ deal))
        furthest = np.maximum(furthest, apart.min(axis=1))
    yield for_all(furthest <= radius(), f"at most {radius()}", furthest)


@entry(
    "Bernstein, slides 28 to 35",
    "The perfect strategies are just those that guess away from a perfect code, which is where "
    "they lose.",
    routes=f"The strategies of all tilings by balls, against {EVERY}.",
    formula=hats.strategy_of,
    n=PLAYERS,
)
def perfect_strategies(_: Searches, strategy_of: Formula, n: int) -> Cases:
    def losses_if_perfect(table: Scores) -> list[list[int]]:
        perfect = np.where(table.won, table.right == 1, table.wrong == n).all(axis=1)
        return sorted(np.flatnonzero(~won).tolist() for won in table.won[perfect])

    codes = sorted(map(sorted, perfect_codes(n)))
    for code in codes:
        played = one_strategy(strategy_of(np.isin(range(2**n), code)))
        yield equal([code], losses_if_perfect(played), code=tuple(code))
    every = all_strategies(n)
    found = losses_if_perfect(every)
    yield Case(codes == found, codes, found, count=len(every.right))


@entry(
    "Bernstein, slide 40",
    "A perfect strategy wins with chance n / (n + 1).",
    hypotheses="n = 2^m - 1.",
    routes="The formula, against the Hamming code's strategy played on every deal.",
    formula=lambda n: Fraction(n, n + 1),
    n=Span(1, 15, 30),
)
def perfect_chance(_: Searches, formula: Formula, n: int) -> Cases:
    if hamming_length(n):
        code = np.isin(range(2**n), hamming(n.bit_length()).numbers())
        yield equal(formula(n), Fraction(int(one_strategy(hats.strategy_of(code)).won.sum()), 2**n))


@entry(
    "Bernstein, slides 41 and 96",
    "There is a perfect binary code of length n and radius 1 just if n = 2^m - 1.",
    routes="The form of n, against a search for a tiling by balls.",
    formula=hamming_length,
    n=Span(1, 8, 9),
)
def perfect_lengths(_: Searches, exists: Formula, n: int) -> Cases:
    yield equal(exists(n), next(perfect_codes(n), None) is not None)
