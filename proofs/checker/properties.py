"""The figures of one code: its size, distance and radius, and if it is perfect, linear or greedy.

The problem holds the code. The strategy states the figures, and the adversary has the words that
some of them need. Only for a lexicode does the checker confirm the name that the problem gives.
"""

from itertools import combinations
from typing import Any

from .reading import (
    Record,
    Rejected,
    Tick,
    choice,
    fields,
    items,
    short_digest,
    whole,
    whole_bounds,
)
from .syndromes import MAX_BASE, MAX_LENGTH, MAX_SYNDROMES, Cosets, Table, below, digits

# The parameters that go with each name.
FAMILIES = {
    "check": "",
    "golay": "",
    "hamming": "r",
    "lexicode": "n d",
    "repetition": "n",
    "vasilev": "r",
}
NUMBERS = "size distance covering_radius"


def require_length(problem: Record, code: Cosets) -> None:
    """Check that the parameters of the name give the code's length."""
    length = code.n - 1 if "extended" in problem else code.n
    if "n" in problem and whole(problem["n"], "n") != length:
        raise Rejected("problem: the code is not of the length that n gives")
    if (
        "r" in problem
        and code.q ** below(problem["r"], "r", MAX_LENGTH) != length * (code.q - 1) + 1
    ):
        raise Rejected("problem: the code is not of the length that r gives")


def spread(word: int, code: Cosets) -> int:
    """A word with a bit for each place and digit. Two of these differ in twice their distance."""
    code.tick()
    marks = ["0"] * (code.n * code.q)
    for place, digit in enumerate(digits(word, code.q, code.n)):
        marks[place * code.q + digit] = "1"
    return int("".join(marks), 2)


def distance_by_pairs(code: Cosets) -> int:
    """The distance of a code that has only check places, so that its offsets are its words."""
    least = code.n + 1
    for a, b in combinations([spread(word, code) for word in code.offsets], 2):
        least = min(least, (a ^ b).bit_count() // 2)
        code.tick()
    return least


def require_far(code: Cosets, radius: int, written: Any) -> None:
    """Check the radius of a list of words with no table: a word is that far, and none further."""
    n = code.n
    q = code.q
    if code.columns:
        raise Rejected("far: it is only for a list of words")
    far = spread(below(written, "far", q**n), code)
    if any((far ^ spread(word, code)).bit_count() < 2 * radius for word in code.offsets):
        raise Rejected(f"far: it is under {radius} away from the code")
    # Some digit fills at least n / q places of any word, so a constant word is near it.
    repeats = all(digit * (q**n - 1) // (q - 1) in code.offsets for digit in range(q))
    if radius < (n + -n // q if repeats else n):
        raise Rejected("far: nothing shows that no word is further")


def require_least(table: Table, column: list[int], d: int) -> None:
    """Check that each digit's syndrome is the least that no move to a smaller digit reaches."""
    reached = 0
    for syndrome in column:
        if ~reached & ((1 << syndrome) - 1):
            raise Rejected("it is not shown to be the lexicode: a column is not the least")
        if d >= 2:
            reached |= table.moved([table.near[d - 2]], syndrome)[0]


def struck_at(table: Table, column: list[int], d: int) -> int:
    """In a list, the words within d - 1 of an earlier codeword that first differs here."""
    q = table.code.q
    unit = column[1]
    starts = table.starts[unit * q // table.code.p]
    zeros = (starts << unit) - starts  # the words with the digit 0 here
    struck = 0
    smaller = 0  # those that are near a codeword with a smaller digit here, with that digit made 0
    for syndrome in column if d >= 2 else ():
        struck |= smaller << syndrome
        smaller |= (table.near[d - 2] >> syndrome) & zeros
    return struck


def filled(code: Cosets, depth: int, d: int | None) -> Table:
    """The whole table. With d, check too that each other word is within d - 1 of an earlier one."""
    table = Table(code, depth)
    by_columns = code.p == 2 and code.offsets == {0}
    if d is not None and code.columns and not by_columns:
        raise Rejected("a lexicode must be a list of words, or closed under nim-sum")
    settled = table.near[0]
    for column in code.all_columns():
        if d is not None and by_columns:
            require_least(table, column, d)
        elif d is not None:
            settled |= struck_at(table, column, d)
        table.take(column)
    if d is not None and not by_columns and settled != table.everything:
        raise Rejected("it is not the lexicode: a word that should be taken is left out")
    return table


def require_apart(code: Cosets, figures: Record, far: Any, d: int | None) -> None:
    """Check the distance and the covering radius, where they are stated, and the greedy choice."""
    # Changing check digits alone turns any word into a codeword, which bounds both figures.
    distance = radius = None
    if "distance" in figures:
        distance = below(figures["distance"], "distance", code.checks + 2)
    if "covering_radius" in figures:
        radius = below(figures["covering_radius"], "covering_radius", code.checks + 1)
    if d is not None and (distance is None or distance < d):
        raise Rejected("it is not the lexicode: its distance must be stated, and at least d")
    if far is not None:
        if radius is None:
            raise Rejected("far: no covering radius is stated")
        require_far(code, radius, far)
        radius = None
    if radius is None and distance is None:
        return
    few_pairs = code.count > min(code.size**2, MAX_SYNDROMES)
    if radius is None and d is None and not code.columns and few_pairs:
        found = distance_by_pairs(code)
    else:
        table = filled(code, max(radius or 0, (distance or 0) - 1), d)
        found = table.distance
        if radius is not None and table.near[radius] != table.everything:
            raise Rejected(f"covering_radius: some word is over {radius} away from the code")
        if radius and table.near[radius - 1] == table.everything:
            raise Rejected(f"covering_radius: every word is under {radius} away from the code")
    if distance is not None and distance != found:
        raise Rejected(f"distance: the nearest two words do not differ in just {distance} places")


def require_linear(code: Cosets) -> None:
    """Check that the code is closed under sums, and under multiples by the field's generator."""
    if code.times is None:
        raise Rejected(f"linear: there is no field of {code.q} elements")
    span = {0}  # all sums of the offsets so far, until these are too many
    for offset in code.offsets:
        before = [] if offset in span else list(span)
        multiple = offset
        while multiple not in span and len(span) <= len(code.offsets):
            code.tick()
            span.update(code.add(each, multiple) for each in before)
            multiple = code.add(multiple, offset)
    if span != code.offsets:
        raise Rejected("linear: the offsets are not closed under sums")
    for column in code.columns.values():
        if any(column[code.times[a]] != code.scaled(column[a]) for a in range(code.q)):
            raise Rejected("linear: a column does not keep multiples")
    if any(code.scaled(offset) not in code.offsets for offset in code.offsets):
        raise Rejected("linear: the offsets are not closed under multiples")


def require_stray(code: Cosets, written: Any) -> None:
    """Check that two codewords have a sum, or the first a multiple, that is not in the code."""
    a, b = (below(word, "stray", code.q**code.n) for word in items(written, "stray", 2))
    if a not in code or b not in code:
        raise Rejected("stray: expected two words of the code")
    if code.add(a, b) in code and code.scaled(a) in code:
        raise Rejected("stray: their sum and the multiple are in the code")


def require_figures(code: Cosets, figures: Record, adversary: Any, d: int | None) -> None:
    """Check all that the strategy states."""
    verdicts = {k: choice(figures[k], k, "yes no") for k in ("perfect", "linear") if k in figures}
    needs_stray = verdicts.get("linear") == "no" and code.times is not None
    fields(adversary, "adversary", "stray" if needs_stray else "", "far")
    if whole(figures["length"], "length") != code.n:
        raise Rejected("length: the code has another number of columns")
    if whole(figures["size"], "size") != code.size:
        raise Rejected("size: the code has another number of words")
    if adversary.get("far", "") is None:
        raise Rejected("far: expected a word")
    require_apart(code, figures, adversary.get("far"), d)
    if "perfect" in verdicts:
        if not {"distance", "covering_radius"} <= set(figures):
            raise Rejected("perfect: it needs the distance and the covering radius")
        distance = int(figures["distance"])
        disjoint = distance > code.n or distance > 2 * int(figures["covering_radius"])
        if disjoint != (verdicts["perfect"] == "yes"):
            raise Rejected("perfect: the distance and the covering radius say otherwise")
    if verdicts.get("linear") == "yes":
        require_linear(code)
    elif needs_stray:
        require_stray(code, adversary["stray"])


def in_words(problem: Record, code: Cosets, figures: Record, is_greedy: bool) -> str:
    """The claim, up to its value."""
    shape = f"length {code.n} in base {code.q}"
    subject = f"The code {short_digest(problem['words'])} of {shape}"
    if is_greedy:
        subject = f"The lexicode for distance {problem['d']} and {shape}"
    elif problem["code"] != "check":
        name = [*filter(problem.__contains__, ["dual", "extended"]), problem["code"]]
        name += [f"{key}={problem[key]}" for key in FAMILIES[problem["code"]].split()]
        subject += f" (named '{' '.join(name)}', of which only the length is checked)"
    facts = [f"has size {code.size}"] if problem["figure"] != "size" else []
    for key in ("distance", "covering_radius"):
        if key in figures and key != problem["figure"] and (code.size > 1 or key != "distance"):
            facts.append(f"has {key.replace('_', ' ')} {figures[key]}")
    for key in ("perfect", "linear"):
        if key in figures:
            facts.append(f"is {key}" if figures[key] == "yes" else f"is not {key}")
    if "linear" in figures and code.p < code.q:
        facts[-1] += " over the certificate's field"
    figure = problem["figure"].replace("_", " ")
    if (figure, code.size) == ("distance", 1):
        figure = "distance, which for one word is taken as the length plus 1,"
    if not facts:
        return f"The {figure} of t{subject[1:]}"
    listed = f"{', '.join(facts[:-1])} and {facts[-1]}".removeprefix(" and ")
    return f"{subject} {listed}. Its {figure}"


def check(certificate: Record, tick: Tick) -> str:
    """Check a certificate about one code, and say what its value is of."""
    problem = certificate["problem"]
    family = choice(problem.get("code"), "problem, code", " ".join(FAMILIES))
    fields(problem, "problem", f"game code base figure words {FAMILIES[family]}", "extended dual")
    flags = [choice(problem[key], key, "yes") for key in ("extended", "dual") if key in problem]
    q = below(problem["base"], "base", MAX_BASE + 1)
    if q < 2 or ("d" in problem and whole(problem["d"], "d") < 1):
        raise Rejected("problem: the base must be at least 2, and d at least 1")
    code = Cosets(problem["words"], q, tick)
    require_length(problem, code)
    figure = choice(problem["figure"], "figure", NUMBERS)
    figures = certificate["strategy"]
    fields(figures, "strategy", f"length size {figure}", f"{NUMBERS} perfect linear")
    if set(whole_bounds(certificate)) != {whole(figures[figure], figure)}:
        raise Rejected(f"claim: both bounds must be the {figure} that the strategy states")
    is_greedy = family == "lexicode" and not flags
    d = min(int(problem["d"]), code.n + 1) if is_greedy else None
    require_figures(code, figures, certificate["adversary"], d)
    return in_words(problem, code, figures, is_greedy)
