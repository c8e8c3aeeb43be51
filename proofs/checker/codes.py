"""The problems whose strategy is a code: coverings, hats, packings, and fixed questions with lies.

Words have length n in base q. A covering has every word within a radius, and a word with w digits
that are not 0 costs costs[w]. A packing has its words d or more apart. The refutations of a better
covering come first, then those of a better packing, then a function for each problem.
"""

from fractions import Fraction
from itertools import product
from math import ceil, comb, prod
from typing import Any

from .cosets import DIGITS, Code, Space, ball
from .reading import (
    Record,
    Rejected,
    Tick,
    case_steps,
    choice,
    fields,
    fraction,
    index,
    items,
    whole,
    whole_bounds,
)

MAX_LENGTH = 5000
MAX_WORDS = 1024  # for a search, which compares every pair of words
PARTS = 10**6  # a price is so many millionths of the limit


def excess(n: int, radius: int, size: int) -> bool:
    """Van Wee's bound: are so many binary balls too few, given how much they must overlap?"""
    forced = -(n + 1) % (radius + 1)
    deep = 2**n - size * ball(n, radius - 1, 2)
    spare = size * ball(n, radius, 2) - 2**n
    return radius < n and bool(forced * deep > (n - radius) * spare)


def layers(n: int, costs: list[int], limit: int, written: Any) -> bool:
    """For binary words and radius 1: a price for each weight, and no ball worth over its cost."""
    prices = [fraction(price, "adversary") for price in items(written, "adversary", n + 1)]
    for w in range(n + 1):
        if w * prices[max(w - 1, 0)] + prices[w] + (n - w) * prices[min(w + 1, n)] > costs[w]:
            raise Rejected(f"adversary: a ball about a word of weight {w} is worth over its cost")
    return sum(comb(n, w) * price for w, price in enumerate(prices)) > limit - 1


def kinds(n: int, q: int, picked: list[tuple[int, ...]], renaming: bool) -> list[int]:
    """For each word, a number that it shares only with its images under symmetries of the case.

    It encodes the multiset of columns of the picked words with that word written below them.
    """
    numbers: dict[tuple[int, ...], int] = {}
    found = [0]
    for i in range(n):
        columns = [(*(word[i] for word in picked), digit) for digit in range(q)]
        if renaming:
            columns = [tuple(map(column.index, column)) for column in columns]
        terms = [numbers.setdefault(column, (n + 1) ** len(numbers)) for column in columns]
        found = [kind + term for kind in found for term in terms]
    return found


def exhaust(
    n: int, radius: int, q: int, costs: list[int], limit: int, steps: Any, tick: Tick
) -> None:
    """Check a search that finds no covering that costs less than the limit.

    A case holds the words picked, those still allowed, those left uncovered, and the limit left.
    """
    if q**n > MAX_WORDS:
        raise Rejected(f"adversary: a search may be over at most {MAX_WORDS} words")
    space = Space(n, q)
    words = list(product(range(q), repeat=n))
    packed = [int.from_bytes(bytes(word)) for word in words]
    cost = [costs[n - word.count(0)] for word in words]
    near = []  # for each word, those within the radius of it
    for a in packed:
        tick()
        near.append({i for i, b in enumerate(packed) if space.distance(a, b) <= radius})
    everything = list(range(len(words)))
    renaming = len(set(costs)) == 1  # Renaming digits is a symmetry only if it keeps the costs.
    cases: list[tuple[list[tuple[int, ...]], list[int], list[int], int]]
    cases = [([], everything, everything, limit)]
    for step, here in case_steps(items(steps, "adversary, steps"), cases, "adversary", tick):
        picked, allowed, left, limit = cases.pop()
        if type(step) is int:
            # The code has this word, up to symmetry; or it has none of its kind.
            if step not in allowed:
                raise Rejected(f"{here}: expected a word that is still allowed")
            kind = kinds(n, q, picked, renaming)
            cases.append((picked, [w for w in allowed if kind[w] != kind[step]], left, limit))
            others = [w for w in allowed if w != step]
            rest = [w for w in left if w not in near[step]]
            if cost[step] < limit:
                cases.append(([*picked, words[step]], others, rest, limit - cost[step]))
        else:
            # Covering the words that are left earns their prices, and few balls earn a profit.
            price = [0] * len(words)
            for word, parts in zip(left, items(step, here, len(left)), strict=True):
                price[word] = index(parts, here, PARTS + 1)
            worth = ((sum(map(price.__getitem__, near[w])), cost[w]) for w in allowed)
            profit = sum(max(0, parts * limit - paid * PARTS) for parts, paid in worth)
            if sum(price) * limit - profit <= (limit - 1) * PARTS:
                raise Rejected(f"{here}: the prices leave room for a cheaper code")


def refute_covering(
    n: int, radius: int, q: int, costs: list[int], limit: int, adversary: Any, tick: Tick
) -> str:
    """Check that no covering costs less than the limit, and name the argument."""
    plain = set(costs) == {1}
    if adversary is None:
        shown, name = limit <= 0, "no theorem"
    elif adversary == "sphere":
        shown, name = plain and (limit - 1) * ball(n, radius, q) < q**n, "the sphere bound"
    elif adversary == "van Wee":
        shown, name = plain and q == 2 and excess(n, radius, limit - 1), "van Wee's bound"
    elif type(adversary) is list:
        shown, name = (q, radius) == (2, 1) and layers(n, costs, limit, adversary), "prices"
    else:
        steps = fields(adversary, "adversary", "steps")["steps"]
        exhaust(n, radius, q, costs, limit, steps, tick)
        shown, name = True, "an exhaustive search"
    if not shown:
        raise Rejected("adversary: its rule does not exclude a better code")
    return name


def krawtchouk(n: int, q: int, k: int, i: int) -> int:
    """The Krawtchouk polynomial of degree k, at i."""
    terms = ((-1) ** j * (q - 1) ** (k - j) * comb(i, j) * comb(n - i, k - j) for j in range(k + 1))
    return int(sum(terms))


def johnson(n: int, d: int, weight: int) -> int:
    """At most so many binary words of one weight are all d or more apart, for an even d."""
    weight = min(weight, n - weight)
    most = 1
    for w in range(d // 2, weight + 1):
        most = most * (n - weight + w) // w
    return most


def delsarte(n: int, d: int, q: int, size: int, dual: Any, tick: Tick) -> bool:
    """Does a sum of the inequalities on the distances from a codeword leave too few words?"""
    fields(dual, "adversary, rule", "krawtchouk johnson")
    distances = range(d, n + 1)
    if q == 2:  # With a parity digit, all distances are even.
        n, d = n + d % 2, d + d % 2
        distances = range(d, n + 1, 2)
    ys, zs = (
        [fraction(x, f"adversary, {key}") for x in items(dual[key], f"adversary, {key}")]
        for key in ("krawtchouk", "johnson")
    )
    if len(ys) > n or len(zs) > (len(distances) if q == 2 else 0):
        raise Rejected("adversary: there are more multipliers than inequalities")
    caps = [(j, z, johnson(n, d, j)) for j, z in zip(distances, zs, strict=False) if z]

    def polynomial(i: int) -> Fraction:
        return Fraction(sum(y * krawtchouk(n, q, k, i) for k, y in enumerate(ys, 1) if y))

    for i in distances:
        tick()
        own = sum(z for j, z, _ in caps if i == j)
        nearer = sum(z * cap for j, z, cap in caps if i > j and 2 * n - i - j < d)
        if 1 + polynomial(i) > own + nearer:
            raise Rejected(f"adversary: the multipliers do not pay for the distance {i}")
    share = 1 - Fraction(1, size) if q == 2 and size % 2 else 1
    return 1 + share * polynomial(0) + sum(z * cap for _, z, cap in caps) < size


def refute_packing(n: int, d: int, q: int, size: int, adversary: Any, tick: Tick) -> str:
    """Check that no packing has `size` words, and name the argument."""
    rule = fields(adversary, "adversary", "shorten rule")["rule"]
    shorten = index(adversary["shorten"], "adversary, shorten", n + 1)
    n = n - shorten
    size = -(-size // q**shorten)
    if size < 2:
        shown, name = False, ""
    elif type(rule) is dict:
        shown, name = delsarte(n, d, q, size, rule, tick), "Delsarte's inequalities"
    elif choice(rule, "adversary, rule", "length sphere") == "length":
        shown, name = n < d, "Singleton's bound"
    else:
        if q == 2 and d % 2 == 0 and n > 0:
            n, d = n - 1, d - 1
        shown, name = size * ball(n, (d - 1) // 2, q) > q**n, "the sphere bound"
    if not shown:
        raise Rejected("adversary: its rule does not exclude a better code")
    return name


def within(record: Record, key: str, least: int, most: int = MAX_LENGTH) -> int:
    """The whole number under a key, which must lie in a range."""
    value = whole(record[key], key)
    if not least <= value <= most:
        raise Rejected(f"{key}: expected a number from {least} to {most}")
    return value


def covering_of(strategy: Any, n: int, radius: int, q: int, tick: Tick) -> list[Code]:
    """Codes whose words, one of each written in a row, make a covering."""
    blocks = []
    for i, written in enumerate(items(strategy, "strategy")):
        where = f"strategy, block {i}"
        block = Code(fields(written, where, "radius rows offsets"), q, where, tick)
        blocks.append(block)
        share = within(written, "radius", 0)
        n -= block.length
        radius -= share
        if n < 0 or radius < 0:
            raise Rejected(f"{where}: the lengths or the radii add up to too much")
        block.require_radius(share)
    if n:
        raise Rejected("strategy: the lengths add up to too little")
    return blocks


def require_packing(strategy: Any, n: int, d: int, q: int, size: int, tick: Tick) -> None:
    """Check that the strategy is a packing with at least `size` words."""
    code = Code(fields(strategy, "strategy", "rows offsets"), q, "strategy", tick)
    if code.length != n or code.size < size:
        raise Rejected(f"strategy: expected a code of length {n}, with as many words as claimed")
    code.require_distance(d)


def cover(certificate: Record, tick: Tick) -> str:
    """Check bounds on the fewest words of a covering, and say what they are bounds on."""
    problem = fields(certificate["problem"], "problem", "game length radius base")
    n, radius = within(problem, "length", 1), within(problem, "radius", 0)
    q = within(problem, "base", 2, len(DIGITS))
    lower, upper = whole_bounds(certificate)
    blocks = covering_of(certificate["strategy"], n, radius, q, tick)
    if prod(block.size for block in blocks) != upper:
        raise Rejected("strategy: the code does not have as many words as claimed")
    name = refute_covering(n, radius, q, [1] * (n + 1), lower, certificate["adversary"], tick)
    return (
        f"Covering codes of length {n} in base {q}. The proof uses {name}. The least number of "
        f"words that have every word within distance {radius}"
    )


def hats(certificate: Record, tick: Tick) -> str:
    """The same for the hat game, in which the team loses just on the words of a covering."""
    problem = fields(certificate["problem"], "problem", "game n bias")
    n = within(problem, "n", 1)
    bias = fraction(problem["bias"], "bias")
    lower, upper = (fraction(certificate["claim"][key], "claim") for key in ("lower", "upper"))
    if bias > 1 or n * (bias.denominator.bit_length() - 1) > 4 * MAX_LENGTH:
        raise Rejected("bias: expected a chance, with not too many digits")
    if upper > 1:
        raise Rejected("claim: a chance is at most 1")
    # Chances are counted in whole numbers, out of `total`.
    red = bias.numerator
    blue = bias.denominator - red
    total = bias.denominator**n
    blocks = covering_of(certificate["strategy"], n, 1, 2, tick)
    lost = prod(block.mass(blue, red) for block in blocks)
    if lost != (1 - lower) * total:
        raise Rejected("strategy: the code does not win with the chance that is claimed")
    costs = [red**w * blue ** (n - w) for w in range(n + 1)]
    limit = ceil((1 - upper) * total)
    name = refute_covering(n, 1, 2, costs, limit, certificate["adversary"], tick)
    return (
        f"The hat game for a team of {n}, each hat red with chance {bias}. The proof uses {name}. "
        "The best chance that someone guesses and nobody guesses wrong"
    )


def pack(certificate: Record, tick: Tick) -> str:
    """The same for the most words of a packing."""
    problem = fields(certificate["problem"], "problem", "game length distance base")
    n, d = within(problem, "length", 1), within(problem, "distance", 1)
    q = within(problem, "base", 2, len(DIGITS))
    (lower, upper) = whole_bounds(certificate)
    require_packing(certificate["strategy"], n, d, q, lower, tick)
    name = refute_packing(n, d, q, upper + 1, certificate["adversary"], tick)
    return (
        f"Codes of length {n} in base {q}. The proof uses {name}. The most words of which any two "
        f"are at distance {d} or more"
    )


def fixed_liar(certificate: Record, tick: Tick) -> str:
    """The same for fixed questions with k lies, whose replies are a packing at 2k + 1."""
    problem = certificate["problem"]
    adversary = certificate["adversary"]
    given = "questions" if "questions" in problem else "n"
    k = within(fields(problem, "problem", f"game lies {given}"), "lies", 0)
    # A packing of the length and size in `won` must exist, and none of those in `lost`.
    if given == "questions":
        n = within(problem, "questions", 0)
        (lower, upper) = whole_bounds(certificate)
        won, lost = (n, lower), (n, upper + 1)
        words = f"most numbers that {n} questions tell apart"
    else:
        size = whole(problem["n"], "n")
        if not size:
            raise Rejected("n: expected at least 1")
        lower, upper = (within(certificate["claim"], key, 0) for key in ("lower", "upper"))
        won, lost = (upper, size), (lower - 1, size)
        words = f"least number of questions to find a number from 1 to {size}"
    require_packing(certificate["strategy"], won[0], 2 * k + 1, 2, won[1], tick)
    name = "no theorem"
    if lost[0] >= 0 or adversary is not None:
        name = refute_packing(lost[0], 2 * k + 1, 2, lost[1], adversary, tick)
    return (
        f"The liar game, with all questions chosen before any reply. The proof uses {name}. With "
        f"up to {k} of the replies false, the {words}"
    )


GAMES = {"cover": cover, "hats": hats, "pack": pack, "liar-fixed": fixed_liar}
