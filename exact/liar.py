"""The arithmetic of Ulam's liar game, after Spencer's paper on a fixed number of lies.

Paul has `q` yes/no questions to find one of `n` secrets, and Carole may lie `k` times. A position
(x_0, ..., x_k) counts the candidates, or chips, by lies told; those in x_k are pennies. A move
(v_0, ..., v_k) asks whether the secret is among v_i of the x_i chips, for each i. `j` is a number
of questions still to come.

Where a function takes `fictitious=True`, the pennies of the position and of the move may be any
whole numbers, as in Spencer's Fictitious Play.

`ball`, `weight`, `modulus` and `bounds` also take sympy's integers, and its expressions in place of
`q`, `j`, `n` and the counts of a position. Only then is sympy needed.
"""

import sys
from collections.abc import Sequence
from math import comb, gcd
from typing import TYPE_CHECKING, Any, overload

from carole.support.errors import InputError

if TYPE_CHECKING:
    from sympy import Expr

Position = tuple[int, ...]
Move = tuple[int, ...]


def check_counts(**counts: int) -> None:
    """Refuse any of the named arguments that is not a whole number, 0 or more."""
    for name, count in counts.items():
        if not _is_whole(count):
            raise InputError(f"{name} must be a whole number (int), not {type(count).__name__}.")
        if count < 0:
            raise InputError(f"{name} must not be negative.")


def check_position(position: Sequence[int], *, fictitious: bool = False) -> None:
    """Refuse anything but a tuple or list of one or more counts."""
    _check_cells(position, "position", fictitious)


def check_move(position: Sequence[int], move: Sequence[int], *, fictitious: bool = False) -> None:
    """Refuse a move that cannot be played in the position."""
    check_position(position, fictitious=fictitious)
    _check_cells(move, "move", fictitious)
    if len(move) != len(position):
        raise InputError(f"The move has {len(move)} counts, but the position {len(position)}.")
    for i in range(len(move) - 1 if fictitious else len(move)):
        if move[i] > position[i]:
            raise InputError(f"move[{i}] asks about more chips than position[{i}] holds.")


@overload
def ball(q: int, k: int) -> int: ...
@overload
def ball(q: "Expr", k: int) -> "Expr": ...
def ball(q: Any, k: int) -> Any:
    """C(q, <=k): the ways to tell at most k lies in q replies.

    >>> ball(11, 2)
    67
    """
    if type(q) is not int or type(k) is not int:
        q, k = _plain(q, k)
        if _has_symbols(q=q):
            from carole.exact import liar_formulas

            check_counts(k=k)
            return liar_formulas.ball(q, k)
    check_counts(q=q, k=k)
    if k >= q:
        return 1 << q
    total = term = 1
    for lies in range(k):
        term = term * (q - lies) // (lies + 1)
        total += term
    return total


@overload
def weight(position: Sequence[int], j: int, *, fictitious: bool = False) -> int: ...
@overload
def weight(position: "Sequence[Expr]", j: "Expr", *, fictitious: bool = False) -> "Expr": ...
def weight(position: Sequence[Any], j: Any, *, fictitious: bool = False) -> Any:
    """Spencer's w_j, with j questions left. Carole wins if it is over 2^j.

    >>> weight((3, 7, 1763), 11)
    2048
    """
    if isinstance(position, tuple | list) and {type(j), *map(type, position)} != {int}:
        j, *position = _plain(j, *position)
        symbols = {f"position[{i}]": x for i, x in enumerate(position) if not _is_whole(x)}
        if _has_symbols(j=j, **symbols):
            from carole.exact import liar_formulas

            check_position([x if _is_whole(x) else 0 for x in position], fictitious=fictitious)
            return liar_formulas.weight(position, j)
    check_position(position, fictitious=fictitious)
    check_counts(j=j)
    return sum(x * ball(j, spare) for spare, x in enumerate(reversed(position)) if x)


def yes(position: Sequence[int], move: Sequence[int], *, fictitious: bool = False) -> Position:
    """The position after the reply yes: each chip outside the move has one more lie.

    >>> yes((3, 7, 1763), (2, 3, 864))
    (2, 4, 868)
    """
    check_move(position, move, fictitious=fictitious)
    return (move[0], *(move[i] + position[i - 1] - move[i - 1] for i in range(1, len(move))))


def no(position: Sequence[int], move: Sequence[int], *, fictitious: bool = False) -> Position:
    """The position after the reply no: each chip in the move has one more lie.

    >>> no((3, 7, 1763), (2, 3, 864))
    (1, 6, 902)
    """
    check_move(position, move, fictitious=fictitious)
    others = [x - v for x, v in zip(position, move, strict=True)]
    return yes(position, others, fictitious=fictitious)


def delta(position: Sequence[int], move: Sequence[int], j: int, *, fictitious: bool = False) -> int:
    """Spencer's Delta_j: w_j after yes, less w_j after no. j questions are left after this one.

    >>> delta((3, 7, 1763), (2, 3, 864), 10)
    0
    >>> delta((29, 8, 9), (15, 4, -18), 10, fictitious=True)
    0
    """
    check_move(position, move, fictitious=fictitious)
    check_counts(j=j)
    k = len(position) - 1
    return sum((2 * move[i] - position[i]) * comb(j, k - i) for i in range(k + 1))


def volume_bound(q: int, k: int) -> int:
    """The largest n whose starting weight fits in 2^q. Paul loses with any more secrets.

    >>> volume_bound(5, 1)
    5
    """
    check_counts(q=q, k=k)
    return (1 << q) // ball(q, k)


@overload
def modulus(q: int, k: int, s: int) -> int: ...
@overload
def modulus(q: "Expr", k: int, s: int) -> "Expr": ...
def modulus(q: Any, k: int, s: int) -> Any:
    """Spencer's A_{q-s}: s questions after the start, the weight is fixed modulo this number.

    It is 0 exactly when q = k, and the weight is then fixed outright. For a symbol q it is a
    binomial over a factor that is periodic in q.

    >>> [modulus(18, 3, s) for s in (1, 2, 3)]
    [680, 40, 5]
    """
    if not type(q) is type(k) is type(s) is int:
        q, k, s = _plain(q, k, s)
        if _has_symbols(q=q):
            from carole.exact import liar_formulas

            check_counts(k=k, s=s)
            return liar_formulas.modulus(q, k, s)
    _check_game(q, k)
    check_counts(s=s)
    if not 1 <= s <= k:
        raise InputError("s must be at least 1 and at most k.")
    return gcd(*(comb(q - s, k - i) for i in range(s)))


@overload
def bounds(n: int, q: int, k: int) -> list[int]: ...
@overload
def bounds(n: "Expr", q: "Expr", k: int) -> "list[Expr]": ...
def bounds(n: Any, q: Any, k: int) -> list[Any]:
    """Spencer's V_0, ..., V_k: after i questions Carole can have a weight of V_i or more.

    Five secrets fit in five questions with one lie, but the best first question leaves too much:

    >>> bounds(5, 5, 1)
    [30, 17]
    >>> no((5, 0), (2, 0)), weight((3, 2), 4)
    ((3, 2), 17)
    """
    if not type(n) is type(q) is type(k) is int:
        n, q, k = _plain(n, q, k)
        if _has_symbols(n=n, q=q):
            from carole.exact import liar_formulas

            check_counts(k=k)
            _check_game(q if _is_whole(q) else k, k)
            return liar_formulas.bounds(n, q, k)
    check_counts(n=n)
    return _bounds(n, ball(q, k), _congruences(q, k))


def passes(n: int, q: int, k: int) -> bool:
    """Spencer's test, V_k <= 2^(q-k), for q >= k.

    False proves that Paul loses. True means that he wins only if q is large enough for k, and
    the paper does not say how large. He loses the second of these games:

    >>> passes(5, 5, 1), passes(51, 12, 2)
    (False, True)
    """
    n, q, k = _plain(n, q, k)
    check_counts(n=n, q=q)
    return bool(bounds(n, q, k)[-1] <= 1 << (q - k))


def largest_passing(q: int, k: int) -> int:
    """The largest n that passes the test. Every smaller n passes; Paul loses with any larger.

    >>> largest_passing(18, 3), volume_bound(18, 3)
    (264, 265)
    """
    q, k = _plain(q, k)
    congruences = _congruences(q, k)
    start = ball(q, k)
    # Passing is monotone, since V_i(n+1) - C(q-i, <=k-i) >= V_i(n). For by induction on i the left
    # side is at least V_{i-1}(n) / 2, and V_i(n) is the least such number in its residue class.
    # Rounding up adds less than the sum of the moduli to V_k, so the search starts close.
    rounding = sum(step for _, step in congruences)
    low = max(0, ((1 << q) - (rounding << k)) // start)
    high = volume_bound(q, k)
    while low < high:
        middle = (low + high + 1) // 2
        if _bounds(middle, start, congruences)[-1] <= 1 << (q - k):
            low = middle
        else:
            high = middle - 1
    return low


def closed_form(q: "Expr | int", k: int) -> "Expr":
    """`largest_passing` as a sympy expression in q, for q >= k. From q_0 on it is ans_k(q).

    >>> from sympy.abc import q
    >>> closed_form(q, 3).subs(q, 18)
    264
    """
    from sympy import Integer

    from carole.exact import liar_formulas

    q, k = _plain(q, k)
    if not _has_symbols(q=q):
        return Integer(largest_passing(q, k))
    check_counts(k=k)
    return liar_formulas.largest_passing(q, k)


def pelc(n: int) -> int:
    """The fewest questions for n secrets and one lie. Pelc (1987) proved it for every n.

    It is the least q with n(q+1) <= 2^q for even n, or n(q+1) + q-1 <= 2^q for odd n.

    >>> pelc(5), pelc(10**6)
    (6, 25)
    """
    check_counts(n=n)
    q = max(0, n.bit_length() - 1)
    while not _pelc_wins(n, q):
        q += 1
    return q


def pelc_largest(q: int) -> int:
    """The most secrets that q questions tell apart with one lie, by Pelc's formula.

    >>> [pelc_largest(q) for q in range(9)]
    [1, 1, 1, 2, 2, 4, 8, 16, 28]
    """
    n = volume_bound(q, 1)
    return n if _pelc_wins(n, q) else n - 1


def _pelc_wins(n: int, q: int) -> bool:
    return n * (q + 1) + (n % 2) * (q - 1) <= 1 << q


def _congruences(q: int, k: int) -> list[tuple[int, int]]:
    """C(q-s, <=k) and A_{q-s}, for s = 1..k."""
    _check_game(q, k)
    return [(ball(q - s, k), modulus(q, k, s)) for s in range(1, k + 1)]


def _bounds(n: int, start: int, congruences: list[tuple[int, int]]) -> list[int]:
    """V_0, ..., V_k for n chips that each weigh `start`: halve, and round up to the class."""
    values = [n * start]
    for chip, step in congruences:
        half = (values[-1] + 1) // 2
        values.append(half + (n * chip - half) % step if step else n * chip)
    return values


def _check_game(q: int, k: int) -> None:
    check_counts(q=q, k=k)
    if q < k:
        raise InputError("Spencer's test needs at least as many questions as lies (q >= k).")


def _check_cells(cells: Sequence[int], what: str, fictitious: bool) -> None:
    if not isinstance(cells, tuple | list) or not cells:
        raise InputError(f"A {what} is a tuple of k + 1 counts, such as (5, 0) for one lie.")
    for i, count in enumerate(cells):
        if not (fictitious and i == len(cells) - 1 and _is_whole(count)):
            check_counts(**{f"{what}[{i}]": count})


def _plain(*values: Any) -> list[Any]:
    """The values, with sympy's integers made into Python's."""
    return [int(value) if _is_sympy(value) and value.is_Integer else value for value in values]


def _has_symbols(**values: Any) -> bool:
    """Whether any named argument is an expression in symbols. The others must be counts."""
    counts = {name: x for name, x in values.items() if not (_is_sympy(x) and x.free_symbols)}
    check_counts(**counts)
    return len(counts) < len(values)


def _is_sympy(value: object) -> bool:
    # A caller who has a sympy expression has imported sympy, and no other should wait for it.
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, sympy.Expr)


def _is_whole(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)
