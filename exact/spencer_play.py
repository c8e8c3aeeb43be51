"""The strategies in Spencer's paper on the liar game, as functions that play one move.

Positions, moves and `k` are as in `carole.exact.liar`. As in the paper, `j` counts the questions
left after the one being asked, so the position has j + 1 to go; `q` counts all that are left.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import comb, gcd, prod
from typing import NamedTuple

from carole.exact.liar import (
    Move,
    Position,
    ball,
    check_counts,
    check_position,
    delta,
    no,
    weight,
    yes,
)
from carole.support.errors import InputError

STEPS = 300_000  # the default limit of `survives`: more settles more positions, but takes longer
MAX_MOVES = 150  # the search recurses once a move, and Python's stack is short


def fictitious_move(position: Sequence[int], j: int) -> Move:
    """Fictitious Play, with j questions left after this one.

    Each count of non-pennies is halved, the odd ones rounded up and down in turn, and the pennies
    are set so that Delta_j = 0. That needs w_{j+1} to be even; in the paper it is 2^(j+1).

    >>> move = fictitious_move((3, 7, 1763), 10)
    >>> move, yes((3, 7, 1763), move), no((3, 7, 1763), move)
    ((2, 3, 864), (2, 4, 868), (1, 6, 902))

    The move may take fewer pennies than none, or more than there are. The position may owe some.

    >>> fictitious_move((29, 8, 9), 10)
    (15, 4, -18)
    """
    check_position(position, fictitious=True)
    halves = []
    round_up = 1
    for x in position[:-1]:
        halves.append((x + round_up) // 2)
        round_up ^= x % 2
    pennies, odd = divmod(-delta(position, (*halves, 0), j, fictitious=True), 2)
    if odd:
        raise InputError("No move balances a position whose weight w_{j+1} is odd. Add a penny.")
    return (*halves, pennies)


def perfect_play(position: Sequence[int], rounds: int) -> tuple[Fraction, ...]:
    """The position after that many questions, if each could cut every chip in half.

    This is the paper's pp(j), for j = q - rounds.

    >>> [str(x) for x in perfect_play((5, 0, 0), 2)]
    ['5/4', '5/2', '5/4']
    """
    check_position(position)
    check_counts(rounds=rounds)
    return tuple(
        Fraction(sum(position[i] * comb(rounds, s - i) for i in range(s + 1)), 1 << rounds)
        for s in range(len(position))
    )


def endgame_move(position: Sequence[int], j: int) -> Move:
    """The move of the Endgame Lemma, with j questions left after this one.

    The position must have at most one non-penny and w_{j+1} = 2^(j+1). Both replies then lead to
    such a position again, so Paul wins, whatever j and k are.

    >>> position = (1, 0, 0, 0, 93)
    >>> move = endgame_move(position, 7)
    >>> move, yes(position, move), no(position, move)
    ((1, 0, 0, 0, 29), (1, 0, 0, 0, 29), (0, 1, 0, 0, 64))
    """
    check_counts(j=j)
    if weight(position, j + 1) != 2 << j:
        raise InputError("The endgame needs w_{j+1} = 2^(j+1). paul_move adds missing pennies.")
    if sum(position[:-1]) > 1:
        raise InputError("The endgame needs a position with at most one chip that is not a penny.")
    return (*position[:-1], (1 << j) - weight((*position[:-1], 0), j))


def paul_move(position: Sequence[int], j: int) -> Move | None:
    """Paul's strategy of section 2, with j questions left after this one: a legal move, or None.

    He imagines pennies until w_{j+1} = 2^(j+1), plays Fictitious Play until at most one non-penny
    is left, and then the Endgame. By the Main Theorem he never gets None, and so wins, if he
    starts with over c q^k pennies, real or imagined, and q is large; the paper gives no constants.

    >>> paul_move((3, 7, 1763), 10), paul_move((3, 7, 0), 10)
    ((2, 3, 864), (2, 3, 0))

    None means that the weight is too great, or that the pennies are too few to balance the halves.
    In the second case another strategy may still win.

    >>> paul_move((29, 8, 9), 10) is None
    True
    """
    check_counts(j=j)
    imagined = (2 << j) - weight(position, j + 1)
    if imagined < 0:
        return None
    full = (*position[:-1], position[-1] + imagined)
    move = endgame_move(full, j) if sum(full[:-1]) <= 1 else fictitious_move(full, j)
    if not 0 <= move[-1] <= full[-1]:
        return None
    return (*move[:-1], min(move[-1], position[-1]))


def opening_move(position: Sequence[int], j: int) -> Move | None:
    """The opening of section 3, with j questions left after this one: a legal move, or None.

    It is for the first k moves from (n, 0, ..., 0), when there are no pennies to balance with. Each
    cell is halved, and then corrected by a few chips, so that Delta_j is 0 or the modulus A_j. No
    move is more even, so after i moves the weight is at most V_i.

    >>> opening_move((51, 0, 0), 12), opening_move((26, 25, 0), 11)
    ((26, 0, 0), (13, 13, 0))

    None means that j < k, or that a cell has too few chips for its correction.
    """
    check_position(position)
    check_counts(j=j)
    if not _is_opening(position):
        raise InputError("The opening needs a position (x_0, ..., x_i, 0, ..., 0) with no pennies.")
    k = len(position) - 1
    if j < k:
        return None
    move = [x // 2 for x in position]
    values = [comb(j, k - i) for i, x in enumerate(position) if x]
    step = gcd(*values)
    lacking = -delta(position, move, j) // step
    for i, chips in enumerate(_small_solution(values, (lacking + 1) // 2 * step)):
        move[i] += chips
    return tuple(move) if all(0 <= v <= x for v, x in zip(move, position, strict=True)) else None


def spencer_strategy(position: Sequence[int], q: int) -> Move | None:
    """Spencer's whole strategy, with q questions left: his opening, and then `paul_move`.

    Here q includes the question to be asked, as for any strategy that `carole.liar` grades. If q is
    large enough for k, it wins from every start that passes the test. None is a breakdown.

    >>> spencer_strategy((5, 0), 6), spencer_strategy((3, 7, 1763), 11)
    ((3, 0), (2, 3, 864))
    """
    check_position(position)
    check_counts(q=q)
    if q == 0:
        return None
    opening = opening_move(position, q - 1) if _is_opening(position) else None
    return opening or paul_move(position, q - 1)


def _is_opening(position: Sequence[int]) -> bool:
    """Whether the chips fill the first few cells, and not the last."""
    filled = sum(map(bool, position))
    return 0 < filled < len(position) and all(position[:filled])


def _small_solution(values: list[int], total: int) -> Iterator[int]:
    """Small whole numbers z_i for which the sum of z_i values[i] is a given multiple of the gcd."""
    for i, value in enumerate(values[:-1]):
        # What is left must be a multiple of the later values' gcd, which fixes z_i modulo `period`.
        later = gcd(*values[i + 1 :])
        common = gcd(value, later)
        period = later // common
        residue = total // common * pow(value // common, -1, period) % period
        z = residue + period * round(Fraction(total - residue * value, period * value))
        yield z
        total -= z * value
    yield total // values[-1]


def carole_reply(position: Sequence[int], move: Sequence[int], j: int) -> bool:
    """The reply that leaves the greater weight, with j questions left after this one.

    True is yes, which she also says on a tie. She wins this way if w_{j+1} > 2^(j+1), or from a
    start that fails Spencer's test. Elsewhere she may miss a win.

    >>> carole_reply((5, 0), (2, 0), 4)
    False
    """
    return delta(position, move, j) >= 0


def survives(
    position: Sequence[int], q: int, moves: int | None = None, *, steps: int = STEPS
) -> bool:
    """Whether Paul, with q questions left, can be sure of w_{q-moves} <= 2^(q-moves).

    `moves` is k unless given. He cannot win without surviving, and section 4 of the paper proves
    the converse for k moves when q is large enough. To survive all q moves is to win.

    The answer is exact. If `steps` steps of search do not settle it, InputError is raised.

    >>> survives((10**6, 0, 0, 0), 33), survives((265, 0, 0, 0), 18)
    (True, False)
    >>> survives((4, 0, 0), 7), survives((4, 0, 0), 7, moves=7)
    (True, False)
    """
    check_position(position)
    moves = len(position) - 1 if moves is None else moves
    check_counts(q=q, moves=moves, steps=steps)
    if moves > q:
        raise InputError("moves, which is k unless given, must be at most q.")
    start = tuple(position)
    if (plain := _plainly_survives(start, q, moves)) is not None:
        return plain
    if moves > MAX_MOVES:
        raise InputError(f"Surviving over {MAX_MOVES} moves is out of reach for this position.")
    # Every choice of `few` gives the right answer if it finishes, but which is quick varies.
    choices = sorted({0, *start} - {max(start)})
    known: dict[tuple[Position, int], bool] = {}
    for few in choices:
        with suppress(_OutOfSteps):
            return _Survival(q - moves, few, steps // len(choices), known).survives(start, q)
    raise InputError(
        f"This position is out of reach in {steps:,} steps. Ask for fewer moves, or raise steps."
    )


def _plainly_survives(position: Position, q: int, moves: int) -> bool | None:
    """The answer, if the weight alone gives it."""
    heaviest = weight(position, q)
    if heaviest > 1 << q:
        return False
    if sum(position) <= 1:
        return True
    # Halving every cell leaves at most one odd chip in each, so |Delta_j| <= C(j, <=k).
    for j in reversed(range(q - moves, q)):
        heaviest = (heaviest + ball(j, len(position) - 1)) // 2
    return True if heaviest <= 1 << (q - moves) else None


class _OutOfSteps(Exception):
    pass


class _Opening(NamedTuple):
    """A move in the small cells, and the most that a survivor can weigh after each reply to it."""

    move: Move
    most_yes: int
    most_no: int


class _Survival:
    """A search for a way to survive until `end` questions are left.

    A cell with over `few` chips is large. Pretending that Paul may move any whole number of chips
    in a large cell only helps him, and leaves just congruences on the weights, as in Spencer's
    test. That bounds the weight after each reply. Real moves are then tried within the bounds,
    the most even first, and where the large cells are truly large the first one works.
    """

    def __init__(
        self, end: int, few: int, steps: int, known: dict[tuple[Position, int], bool]
    ) -> None:
        self.end = end
        self.few = few
        self.steps = steps  # that are left
        self.known = known  # whether Paul survives, by position and questions left
        self.ceilings: dict[tuple[Position, frozenset[int], int], int] = {}

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise _OutOfSteps

    def survives(self, position: Position, q: int) -> bool:
        self.spend(1)
        if (position, q) not in self.known:
            answer = _plainly_survives(position, q, q - self.end)
            if answer is None:
                answer = any(
                    self.survives(yes(position, move), q - 1)
                    and self.survives(no(position, move), q - 1)
                    for move in self.moves(position, q)
                )
            self.known[position, q] = answer
        return self.known[position, q]

    def moves(self, position: Position, q: int) -> Iterator[Move]:
        """Every move that the bounds do not rule out."""
        large = frozenset(i for i, x in enumerate(position) if x > self.few)
        if len(large) <= 1:
            # With no second large cell to trade against, few moves balance: just list them.
            large = frozenset(i for i, x in enumerate(position) if x)
        chips = [x if i in large else 0 for i, x in enumerate(position)]
        values = [comb(q - 1, spare) for spare in reversed(range(len(position)))]
        total = weight(position, q)
        for small, most_yes, most_no in self.openings(position, large, q):
            base = weight(yes(position, small), q - 1)
            for rest in self.fill(chips, values, total - most_no - base, most_yes - base):
                yield tuple(a + b for a, b in zip(small, rest, strict=True))

    def openings(self, position: Position, large: frozenset[int], q: int) -> Iterator[_Opening]:
        """Every move in the small cells, with the congruences' bounds on its replies."""
        k = len(position) - 1
        step = gcd(*(comb(q - 1, k - i) for i in large))
        later = large | {i + 1 for i in large if i < k}  # the large cells after a reply

        def most(after: Position) -> int:
            ceiling = self.ceiling(after, later, q - 1)
            sample = weight(after, q - 1)
            return ceiling - (ceiling - sample) % step if step else min(ceiling, sample)

        counts = [1 if i in large else x + 1 for i, x in enumerate(position)]
        self.spend(prod(counts))
        for move in product(*map(range, counts)):
            # The chips of large cells stay put after either reply: any sample of the class serves.
            with_large = [position[i] if i in large else v for i, v in enumerate(move)]
            yield _Opening(move, most(yes(position, with_large)), most(no(position, move)))

    def ceiling(self, position: Position, large: frozenset[int], q: int) -> int:
        """The most that a surviving position can weigh, if only moves in large cells differ."""
        if q == self.end or len(position) - 1 in large:
            return 1 << q
        key = position, large, q
        if key not in self.ceilings:
            openings = self.openings(position, large, q)
            self.ceilings[key] = max(opening.most_yes + opening.most_no for opening in openings)
        return self.ceilings[key]

    def fill(self, chips: list[int], values: list[int], low: int, high: int) -> Iterator[Move]:
        """Every choice of at most chips[i] things worth values[i] each, with a sum in low..high."""
        others = [(x, value) for x, value in zip(chips, values, strict=True) if x]
        whole = sum(x * value for x, value in others)
        step = gcd(*(value for _, value in others)) or 1
        low, high = max(low, 0), min(high, whole)
        if high - high % step < low:
            return
        if not others:
            yield tuple(chips)
            return
        cell = next(i for i, x in enumerate(chips) if x)
        x, value = others[0]
        rest = whole - x * value
        first, last = 0, x
        even = x // 2  # the choice that aims at the middle of low..high
        if value:
            first, last = max(0, -((rest - low) // value)), min(x, high // value)
            even = (low + high - rest + value) // (2 * value)
        for v in _outwards(first, last, even):
            self.spend(1)
            taken = v * value
            for tail in self.fill(chips[cell + 1 :], values[cell + 1 :], low - taken, high - taken):
                yield (*chips[:cell], v, *tail)


def _outwards(first: int, last: int, centre: int) -> Iterator[int]:
    """The numbers first..last, nearest to the centre first."""
    if first > last:
        return
    centre = min(max(centre, first), last)
    for distance in range(max(centre - first, last - centre) + 1):
        if centre - distance >= first:
            yield centre - distance
        if distance and centre + distance <= last:
            yield centre + distance
