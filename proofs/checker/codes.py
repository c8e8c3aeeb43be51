"""The problems whose strategy is a code: coverings, hats, packings, and fixed questions with lies.

Each function checks both bounds of the claim, and says what they are bounds on.
"""

from fractions import Fraction
from itertools import product
from math import ceil, comb
from typing import Any

from .cosets import DIGITS, Code, Space, ball
from .reading import Rejected, Tick, choice, fields, fraction, index, items, whole

MAX_WORDS = 1024  # for a search
PARTS = 10**6  # a price is so many millionths of the limit


def excess(n: int, radius: int, size: int) -> bool:
    """Van Wee: are so many binary balls too few, given how much they must overlap?"""
    forced = -(n + 1) % (radius + 1)
    deep, spare = 2**n - size * ball(n, radius - 1, 2), size * ball(n, radius, 2) - 2**n
    return radius < n and bool(forced * deep > (n - radius) * spare)


def layers(n: int, costs: list[int], limit: int, written: Any) -> bool:
    """For binary words and radius 1: a price for each weight, and no ball worth over its cost."""
    prices = [fraction(price, "adversary") for price in items(written, "adversary", n + 1)]
    for w in range(n + 1):
        if w * prices[max(w - 1, 0)] + prices[w] + (n - w) * prices[min(w + 1, n)] > costs[w]:
            raise Rejected(f"adversary: a ball about a word of weight {w} is worth over its cost")
    return sum(comb(n, w) * price for w, price in enumerate(prices)) > limit - 1


def kinds(n: int, q: int, picked: list[tuple[int, ...]], renaming: bool) -> list[int]:
    """[word]: a number that two words share only if a symmetry of the case maps one to the other.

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
    if q**n > MAX_WORDS:
        raise Rejected(f"adversary: a search may be over at most {MAX_WORDS} words")
    space, words = Space(n, q), list(product(range(q), repeat=n))
    packed = [int.from_bytes(bytes(word)) for word in words]
    cost, near = [costs[n - word.count(0)] for word in words], []
    for a in packed:
        tick()
        near.append({i for i, b in enumerate(packed) if space.distance(a, b) <= radius})
    everything, renaming = list(range(len(words))), len(set(costs)) == 1
    cases: list[tuple[list[tuple[int, ...]], list[int], list[int], int]]
    cases = [([], everything, everything, limit)]
    for i, step in enumerate(items(steps, "adversary, steps")):
        tick()
        here = f"adversary, step {i}"
        if not cases:
            raise Rejected(f"{here}: no case is left for it")
        picked, allowed, left, limit = cases.pop()
        if type(step) is int:
            # The code has this word, up to symmetry; or it has none of its kind.
            if step not in allowed:
                raise Rejected(f"{here}: expected a word that is still allowed")
            kind = kinds(n, q, picked, renaming)
            cases.append((picked, [w for w in allowed if kind[w] != kind[step]], left, limit))
            others, rest = (
                [w for w in allowed if w != step],
                [w for w in left if w not in near[step]],
            )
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
    if cases:
        raise Rejected(f"adversary: the steps end with {len(cases)} cases open")


def refute_covering(
    n: int, radius: int, q: int, costs: list[int], limit: int, adversary: Any, tick: Tick
) -> str:
    """Check the adversary, and name its argument."""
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
    terms = ((-1) ** j * (q - 1) ** (k - j) * comb(i, j) * comb(n - i, k - j) for j in range(k + 1))
    return int(sum(terms))


def johnson(n: int, d: int, weight: int) -> int:
    """At most so many binary words of one weight are all d or more apart, for an even d."""
    weight, most = min(weight, n - weight), 1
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
        paid = sum(z * (i == j) + z * cap * (i > j and 2 * n - i - j < d) for j, z, cap in caps)
        if 1 + polynomial(i) > paid:
            raise Rejected(f"adversary: the multipliers do not pay for the distance {i}")
    share = 1 - Fraction(1, size) if q == 2 and size % 2 else 1
    return 1 + share * polynomial(0) + sum(z * cap for _, z, cap in caps) < size


def refute_packing(n: int, d: int, q: int, size: int, adversary: Any, tick: Tick) -> str:
    """Check the adversary, and name its argument."""
    rule = fields(adversary, "adversary", "shorten rule")["rule"]
    shorten = index(adversary["shorten"], "adversary, shorten", n + 1)
    n, size = n - shorten, -(-size // q**shorten)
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


MAX_LENGTH = 5000
Certificate = dict[str, Any]


def within(record: dict[str, Any], key: str, least: int, most: int = MAX_LENGTH) -> int:
    if not least <= (value := whole(record[key], key)) <= most:
        raise Rejected(f"{key}: expected a number from {least} to {most}")
    return value


def claimed(certificate: Certificate) -> tuple[int, int]:
    claim = certificate["claim"]
    return whole(claim["lower"], "claim"), whole(claim["upper"], "claim")


def covering_of(strategy: Any, n: int, radius: int, q: int, tick: Tick) -> list[Code]:
    """Codes whose words, one of each written in a row, make a covering."""
    blocks = []
    for i, written in enumerate(items(strategy, "strategy")):
        fields(written, where := f"strategy, block {i}", "radius rows offsets")
        blocks.append(block := Code(written, q, where, tick))
        share = within(written, "radius", 0)
        n, radius = n - block.length, radius - share
        if n < 0 or radius < 0:
            raise Rejected(f"{where}: the lengths or the radii add up to too much")
        block.require_radius(share)
    if n:
        raise Rejected("strategy: the lengths add up to too little")
    return blocks


def require_packing(strategy: Any, n: int, d: int, q: int, size: int, tick: Tick) -> None:
    code = Code(fields(strategy, "strategy", "rows offsets"), q, "strategy", tick)
    if code.length != n or code.size < size:
        raise Rejected(f"strategy: expected a code of length {n}, with as many words as claimed")
    code.require_distance(d)


def cover(certificate: Certificate, tick: Tick) -> str:
    problem = fields(certificate["problem"], "problem", "game length radius base")
    n, radius = within(problem, "length", 1), within(problem, "radius", 0)
    q, (lower, upper), size = within(problem, "base", 2, len(DIGITS)), claimed(certificate), 1
    for block in covering_of(certificate["strategy"], n, radius, q, tick):
        size *= block.size
    if size != upper:
        raise Rejected("strategy: the code does not have as many words as claimed")
    name = refute_covering(n, radius, q, [1] * (n + 1), lower, certificate["adversary"], tick)
    return (
        f"Covering codes of length {n} in base {q}. The proof uses {name}. The least number of "
        f"words that have every word within distance {radius}"
    )


def hats(certificate: Certificate, tick: Tick) -> str:
    problem = fields(certificate["problem"], "problem", "game n bias")
    n, bias = within(problem, "n", 1), fraction(problem["bias"], "bias")
    lower, upper = (fraction(certificate["claim"][key], "claim") for key in ("lower", "upper"))
    if bias > 1 or n * (bias.denominator.bit_length() - 1) > 4 * MAX_LENGTH:
        raise Rejected("bias: expected a chance, with not too many digits")
    red, blue, total, lost = (
        bias.numerator,
        bias.denominator - bias.numerator,
        bias.denominator**n,
        1,
    )
    for block in covering_of(certificate["strategy"], n, 1, 2, tick):
        lost *= block.mass(blue, red)
    if lost != (1 - lower) * total:
        raise Rejected("strategy: the code does not win with the chance that is claimed")
    costs = [red**w * blue ** (n - w) for w in range(n + 1)]
    name = refute_covering(
        n, 1, 2, costs, ceil((1 - upper) * total), certificate["adversary"], tick
    )
    return (
        f"The hat game for a team of {n}, each hat red with chance {bias}. The proof uses {name}. "
        "The best chance that someone guesses and nobody guesses wrong"
    )


def pack(certificate: Certificate, tick: Tick) -> str:
    problem = fields(certificate["problem"], "problem", "game length distance base")
    n, d = within(problem, "length", 1), within(problem, "distance", 1)
    q, (lower, upper) = within(problem, "base", 2, len(DIGITS)), claimed(certificate)
    require_packing(certificate["strategy"], n, d, q, lower, tick)
    name = refute_packing(n, d, q, upper + 1, certificate["adversary"], tick)
    return (
        f"Codes of length {n} in base {q}. The proof uses {name}. The most words of which any two "
        f"are at distance {d} or more"
    )


def fixed_liar(certificate: Certificate, tick: Tick) -> str:
    problem, adversary = certificate["problem"], certificate["adversary"]
    given = "questions" if "questions" in problem else "n"
    k = within(fields(problem, "problem", f"game lies {given}"), "lies", 0)
    if given == "questions":
        n, (lower, upper) = within(problem, "questions", 0), claimed(certificate)
        won, lost = (n, lower), (n, upper + 1)
        words = f"most numbers that {n} questions tell apart"
    else:
        if not (size := whole(problem["n"], "n")):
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
