"""Building a code, and finding its properties one after another."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any

from carole.core.options import DEFAULT_MEMORY, CodeOptions, RunOptions
from carole.core.result import Result
from carole.core.run import Job, Outcome, Resources
from carole.exact.codes import families
from carole.exact.codes.code import Code, Word, as_power, digits_of, permutation, spell
from carole.exact.codes.counting import dual_weights
from carole.exact.codes.field import MAX_BASE, galois
from carole.exact.codes.linear import LinearCode
from carole.exact.codes.listed import ListedCode
from carole.proofs.certify import InternalError, Problem
from carole.reading.words import read_words
from carole.search.solver import Evidence, Solver, compact
from carole.subjects.codes.stating import PATIENCE, Statement, checked_parts, statement
from carole.support.budget import TooLarge, in_bytes, limits, reserve, tick
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.numbers import MAX_DIGITS
from carole.support.wording import plural

MOST_WEIGHTS = 65  # that are printed in full: all those of a code of length 64
FIRST_WEIGHTS = 8  # that are printed if there are more
WORD_BYTES = 160  # of memory for a listed word, as a tuple and as a line
DIGIT_BYTES = 12  # and for each of its digits
VALUES = {"distance": "distance", "radius": "covering_radius"}  # by the choice of --only


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class CodeResult(Result):
    """docs/subjects/codes.md describes each attribute. Those that were not computed are None."""

    code: Code | None = None
    length: int
    size: int | None = None
    linear: bool | None = None
    distance: int | None = None
    perfect: bool | None = None
    reason: str | None = None
    witness: Word | None = None
    covering_radius: int | None = None
    weights: dict[int, int] | None = None
    encoded: Word | None = None
    decoded: Word | None = None
    words: list[Word] | None = None

    def as_dict(self) -> dict[str, Any]:
        base = int(self.problem["base"])
        record = super().as_dict() | self._json("length", "size", "distance", "covering_radius")
        record["weights"] = self.weights and {str(w): str(n) for w, n in self.weights.items()}
        record |= {key: getattr(self, key) for key in ("perfect", "linear", "reason")}
        for key in ("witness", "encoded", "decoded"):
            record[key] = None if getattr(self, key) is None else spell(getattr(self, key), base)
        return record | {"words": [spell(w, base) for w in self.words] if self.words else None}


@dataclass(frozen=True)
class Recipe:
    """A code that has not been built yet."""

    title: str
    problem: dict[str, Any]
    rules: str
    base: int
    length: int
    build: Callable[[], Code]
    remarks: Callable[[Code], Sequence[str]] = lambda code: ()
    was_listed: bool = False  # whether the user gave the code word by word

    def pose(self, wanted: CodeOptions, options: RunOptions) -> Job[CodeResult]:
        """The job of building the code and finding what is wanted."""
        inspector = Inspector(self, wanted, options)

        def start(resources: Resources) -> Inspector:
            inspector.tick = resources.clock.tick
            return inspector

        def report(_: Inspector | None, outcome: Outcome) -> CodeResult:
            return inspector.result(outcome)

        return Job(start, report, options, inspector.problem)


def check_length(n: int, base: int) -> None:
    """Refuse a code whose counts could not be printed. The first test saves a huge power."""
    if n > 4 * MAX_DIGITS or base**n >= 10**MAX_DIGITS:
        raise InputError(
            f"This code is too long: the number of all words of its length, in base {base}, "
            f"has over {MAX_DIGITS:,} digits, the limit."
        )


class Inspector(Solver):
    """It builds a code and finds its properties. What it has found is kept if it is stopped."""

    def __init__(self, recipe: Recipe, wanted: CodeOptions, options: RunOptions) -> None:
        self.recipe = recipe
        self.wanted = wanted
        self.options = options
        self.only = wanted.only
        self.figure = VALUES.get(self.only or "", "size")  # the one that is the result's value
        self.is_finished = False
        self.tick: Callable[[], object] = lambda: None  # the run's, once there is one
        self.length = recipe.length + 1 if wanted.extended else recipe.length
        check_length(self.length, recipe.base)
        if wanted.decode is not None:
            digits_of(wanted.decode, recipe.base, self.length)  # so that a bad word fails at once
        self.stage = "building the code"
        self.found: dict[str, Any] = {}  # the attributes of the result
        self.lines: dict[str, list[str]] = {}  # what is printed of each property

    def progress(self) -> str:
        return self.stage

    def run(self) -> None:
        code = self.recipe.build()
        code = code.extended() if self.wanted.extended else code
        code = linear(code, "--dual").dual() if self.wanted.dual else code
        self.found |= {"code": code, "size": code.size, "linear": code.linear}
        # What may be refused goes before what may take long. The lines are in their own order.
        steps = {
            "words": (self.wanted.words, self.list_words),
            "encoded word": (self.wanted.encode is not None, self.encode),
            "radius": (self.only in (None, "radius"), self.radius),
            "linearity": (self.only is None, self.linearity),
            "distance": (self.only in (None, "distance"), self.distance),
            "perfection": (self.only is None, self.perfection),
            "decoded word": (self.wanted.decode is not None, self.decode),
            "weights": (self.only in (None, "weights"), self.weights),
            "remarks": (self.only is None, self.remarks),
        }
        for name, (wanted, step) in steps.items():
            if wanted:
                self.stage = f"finding the {name}"
                try:
                    self.lines[name] = step(code)
                except TooLarge as error:
                    if name != "radius" or self.only:
                        raise
                    advice = "--only size, distance or weights leaves out the covering radius."
                    raise TooLarge(f"{error} {advice}") from None
        self.is_finished = True

    def list_words(self, code: Code) -> list[str]:
        what = f"A list of {as_power(code.size, code.base)} words"
        reserve(code.size * (WORD_BYTES + DIGIT_BYTES * code.length), what)
        words: list[Word] = []
        lines = [""]
        for block in code.blocks():
            rows = block.tolist()
            words += map(tuple, rows)
            lines += (spell(row, code.base) for row in rows)
            tick()
        self.found["words"] = words
        return lines

    def encode(self, code: Code) -> list[str]:
        word = self.found["encoded"] = linear(code, "--encode").encode(self.wanted.encode or "")
        return [f"Encoded: {spell(word, code.base)}"]

    def decode(self, code: Code) -> list[str]:
        received = digits_of(self.wanted.decode, code.base, code.length)
        word = self.found["decoded"] = code.decode(received.tolist())
        distance = (received != word).sum()
        facts = [f"at distance {distance}"]
        if isinstance(code, LinearCode) and code.checks:
            facts.insert(0, f"syndrome {spell(code.syndrome(received.tolist()), code.base)}")
        if distance > code.packing_radius:
            facts.append("where others may be as near")
        return [f"Decoded: {spell(word, code.base)} ({', '.join(facts)})"]

    def radius(self, code: Code) -> list[str]:
        self.found["covering_radius"] = code.covering_radius
        return [f"Covering radius: {code.covering_radius}"]

    def distance(self, code: Code) -> list[str]:
        self.found["distance"] = code.distance
        return [f"Distance: {code.distance or 'none, as there is only one word'}"]

    def linearity(self, code: Code) -> list[str]:
        if code.field is None:
            return [f"Linear: no; there is no field of {code.base} elements"]
        if code.linear:
            dimension = f", of dimension {code.dimension}" if isinstance(code, LinearCode) else ""
            return [f"Linear: yes{dimension} over {code.field.name}"]
        if (pair := code.stray_sum()) is None:
            return [f"Linear: no; it holds all sums, but not all multiples over {code.field.name}"]
        a, b = (spell(word, code.base) for word in pair)
        return [f"Linear: no; it holds {a} and {b}, but not their sum"]

    def perfection(self, code: Code) -> list[str]:
        verdict = code.perfection
        self.found |= {"perfect": verdict.perfect, "reason": verdict.reason}
        self.found["witness"] = word = verdict.uncovered
        witness = "" if word is None else f"; {spell(word, code.base)} is in none"
        return [f"Perfect: {'yes' if verdict.perfect else 'no'}; {verdict.reason}{witness}"]

    def weights(self, code: Code) -> list[str]:
        counts = self.found["weights"] = {w: n for w, n in enumerate(code.weights) if n}
        is_cut = len(counts) > MOST_WEIGHTS and self.only is None
        # A long number is slow to write, so only those that are shown are written.
        terms = [f"{w}:{counts[w]}" for w in list(counts)[: FIRST_WEIGHTS if is_cut else None]]
        if is_cut:
            terms.append(f"and {len(counts) - FIRST_WEIGHTS} more, which --only weights shows")
        return [f"Weights: {', '.join(terms)}"]

    def remarks(self, code: Code) -> list[str]:
        lines = [] if self.wanted.extended or self.wanted.dual else list(self.recipe.remarks(code))
        if isinstance(code, LinearCode) and code.dimension == code.checks:
            fixed = dual_weights(code.weights, code.base) == code.weights
            verdict = "yes, and" if code.self_dual else "no, though" if fixed else "no, and"
            effect = "fixes" if fixed else "changes"
            lines.insert(0, f"Self-dual: {verdict} the MacWilliams transform {effect} its weights")
        return lines

    def bounds(self) -> tuple[int, int]:
        """Of the value: the size, unless only the distance or the radius is asked for."""
        code = self.found.get("code")
        n = self.length
        key = self.figure
        if key in self.found:
            # A single word has no distance. Then the value is the first that no two words reach.
            value = n + 1 if self.found[key] is None else self.found[key]
            return value, value
        if key == "distance":
            return code.distance_bounds() if code and code.size > 1 else (1, n + 1)
        if key == "covering_radius":
            most = code.checks if isinstance(code, LinearCode) else n
            return (code.least_radius()[0] if code else 0), most
        return 1, self.recipe.base**n

    @cached_property
    def statement(self) -> Statement:
        """What a certificate says of the code, once all has been found."""
        code = self.found["code"]
        is_changed = self.wanted.extended or self.wanted.dual
        is_greedy = self.recipe.problem["code"] == "lexicode" and not is_changed
        figures = {"length": code.length, "size": code.size}
        if "distance" in self.found or is_greedy:
            # A lexicode's distance is D. If it was measured, state the figure that is shown.
            is_shown = "distance" in self.found
            distance = self.found["distance"] if is_shown else int(self.recipe.problem["d"])
            figures["distance"] = distance if code.size > 1 else code.length + 1
        if "covering_radius" in self.found:
            figures["covering_radius"] = code.covering_radius
        if self.only is None:
            figures |= {key: "yes" if self.found[key] else "no" for key in ("perfect", "linear")}
        written = {key: str(figure) for key, figure in figures.items()}
        return statement(code, written, is_greedy, self.recipe.was_listed)

    def obstacle(self) -> str | None:
        """Why the finished work gets no certificate, if it gets none."""
        if self.only == "weights":
            return "weights have no certificate"
        if self.statement.steps == inf:
            has_less = self.only is None and self.statement.size_alone().steps < inf
            advice = "; try one figure, with --only" if has_less else ""
            return f"the code is too large for the checker{advice}"
        if self.statement.memory > self.options.memory:
            return f"its check needs --prove with --memory {in_bytes(self.statement.memory)}"
        if self.statement.steps > PATIENCE and self.options.check and not self.wanted.prove:
            return "its check would take far longer, and --prove asks for it"
        return None

    def problem(self) -> Problem:
        """What the user asked, with the code itself."""
        if not self.is_finished:  # It is to be compared with the certificate of an earlier run.
            with limits(self.options.memory):
                self.run()
        given = self.recipe.problem
        problem = {"game": "code"} | {k: given[k] for k in ("code", "r", "n", "d") if k in given}
        problem |= {key: "yes" for key in ("extended", "dual") if getattr(self.wanted, key)}
        problem |= {"base": str(self.recipe.base), "figure": self.figure}
        if self.obstacle():
            return problem
        with limits(DEFAULT_MEMORY, self.tick):  # --memory is for tables, and this is none.
            return {**problem, "words": self.statement.words()}

    def certificates(self) -> Iterator[Evidence]:
        if self.is_finished and self.obstacle() is None:
            witnesses = compact(self.statement.witnesses())
            yield Evidence(*self.bounds(), self.statement.figures, witnesses)

    def verdict(self, outcome: Outcome) -> dict[str, Any]:
        """The figures that the checker accepted, and the reason for the status, as keywords."""
        if outcome.stopped or not self.options.proof:
            return {}
        if outcome.checked is None:
            obstacle = self.obstacle()
            return {"_why": obstacle and f"exact; {obstacle}"}
        accepted = outcome.checked.figures
        if accepted != self.statement.figures:
            raise InternalError(f"the search found other figures than these. {outcome.checked}")
        proved = [key for key in accepted if key == "length" or self.found.get(key) is not None]
        why = f"the checker accepted {checked_parts(proved, self.statement.is_greedy)}"
        if self.only is None or self.wanted.words or {"encoded", "decoded"} & {*self.found}:
            why += "; the rest is computed"
        return {"_why": why, "_figures": accepted}

    def result(self, outcome: Outcome) -> CodeResult:
        """All that was found."""
        recipe = self.recipe
        lower, upper = self.bounds()
        title = f"extended {recipe.title}" if self.wanted.extended else recipe.title
        if self.wanted.dual:
            title = f"dual of the {title}"
        shape = f"of length {self.length} in base {recipe.base}"
        headline = f"The {title} {shape} was not finished."
        if (size := self.found.get("size")) is not None:
            count = plural(as_power(size, recipe.base) if size > 1 else 1, "word")
            headline = f"The {title} has {count} {shape}."
        order = ["distance", "radius", "perfection", "linearity", "weights", "remarks"]
        order += ["encoded word", "decoded word", "words"]
        details = [line for name in order for line in self.lines.get(name, ())]
        if outcome.stopped and lower < upper and self.only in ("distance", "radius"):
            details.insert(0, f"The {self.only} is between {lower} and {upper}.")
        rules = [recipe.rules, "Distance counts the positions in which two words differ."]
        if self.wanted.extended:
            rules.insert(1, "A last digit is added, which makes each word's digits sum to 0.")
        flags = {"extended": self.wanted.extended, "dual": self.wanted.dual, "only": self.only}
        return CodeResult(
            problem={"game": "code", **recipe.problem, "base": str(recipe.base)}
            | {key: flag for key, flag in flags.items() if flag},
            rules=" ".join(rules),
            **outcome.attributes(whole=not outcome.stopped),
            **self.verdict(outcome),
            _headline=headline,
            _details=details,
            length=self.length,
            **self.found,
        )


def linear(code: Code, option: str) -> LinearCode:
    """The code, which an option needs to be linear."""
    if not isinstance(code, LinearCode):
        raise InputError(f"{option} needs a linear code, and this one is not.")
    return code


# The recipes: the perfect codes, lexicodes, and the user's own. `q` is the base.


def check_base(q: int) -> None:
    if q > MAX_BASE:
        raise InputError(f"--base must be at most {MAX_BASE:,}, which is the limit.")


def hamming_length(r: int, q: int) -> int:
    """The length of a Hamming code with r check digits, unless it is refused."""
    check_base(q)
    galois(q)  # It refuses a base that has no field.
    check_length(r, q)
    return int(q**r - 1) // (q - 1)


def hamming(checks: int, q: int) -> Recipe:
    """The Hamming code with so many check digits."""
    return Recipe(
        "Hamming code",
        {"code": "hamming", "r": str(checks)},
        f"The check matrix has as columns the numbers of up to {plural(checks, 'digit')} "
        "that start with 1, in descending order.",
        q,
        hamming_length(checks, q),
        lambda: families.hamming(checks, q),
    )


def golay(q: int) -> Recipe:
    """The binary or the ternary Golay code."""
    code = families.golay(q)
    rules = f"The words are the multiples of a factor of x^{code.length} - 1."
    return Recipe("Golay code", {"code": "golay"}, rules, code.base, code.length, lambda: code)


def repetition(length: int, q: int) -> Recipe:
    """The words of equal digits."""
    check_base(q)
    return Recipe(
        "repetition code",
        {"code": "repetition", "n": str(length)},
        "All digits of a word are equal.",
        q,
        length,
        lambda: families.repetition(length, q),
    )


def vasilev(checks: int, q: int) -> Recipe:
    """A perfect code with so many check digits that is not linear, if it has at least 13 digits."""
    return Recipe(
        "Vasil'ev code",
        {"code": "vasilev", "r": str(checks)},
        f"It is built on the Hamming code with {plural(checks - 1, 'check digit')}, "
        "with 1 added to the last digit unless the Hamming word is 0.",
        q,
        hamming_length(checks, q),
        lambda: families.vasilev(checks, q),
    )


def lexicode(length: int, distance: int, q: int) -> Recipe:
    """The greedy code of a length and a distance."""
    check_base(q)

    def remarks(code: Code) -> list[str]:
        listed = code if isinstance(code, ListedCode) else None
        if listed is None and q & (q - 1):
            listed = ListedCode(code.array(), q)
        closed = listed is None or listed.closed_under_nim_sum
        lines = [f"Closed under nim-sum: {'yes' if closed else 'no'}", *known_as(code)]
        if q == 2 and distance > 1:
            lines.append(f"Its words are the P-positions of carole turning --coins {distance - 1}.")
        return lines

    return Recipe(
        "lexicode",
        {"code": "lexicode", "n": str(length), "d": str(distance)},
        f"In ascending order, each word is taken that is at distance {distance} or more "
        "from all those taken.",
        q,
        length,
        lambda: families.lexicode(length, min(distance, length + 1), q),
        remarks,
    )


def known_as(code: Code) -> list[str]:
    """Which Hamming or Golay code this is, extended or not, if any."""
    if not isinstance(code, LinearCode) or code.dimension == 0:
        return []
    for extra, prefix in enumerate(("", "extended ")):
        n, r = code.length - extra, code.checks - extra
        q = code.base
        if r >= 2 and q**r - 1 == n * (q - 1):
            other = families.hamming(r, code.field)
            if code == (other.extended() if extra else other):
                return [f"It is the {prefix}Hamming code."]
        if (q, n, r) == (2, 23, 11):
            other = families.golay()
            if order := permutation(other.extended() if extra else other, code):
                positions = " ".join(str(i + 1) for i in order)
                return [f"It is the {prefix}Golay code, with positions in the order {positions}."]
    return []


def own(
    file: PathLike | Iterable[str | Sequence[int]], generator: bool, q: int, encoding: str | None
) -> Recipe:
    """The code whose words, or whose generator rows, are in a file or a list."""
    check_base(q)
    field = galois(q) if generator else None
    source, rows, numbers = read_words(file, q, encoding)

    def spanned() -> Code:
        assert field is not None
        code = LinearCode.spanned_by(field, rows)
        if code.dimension < len(rows):
            rank = f"the rank of its {plural(len(rows), 'row')} is {code.dimension}"
            source.warn(f"{rank}, so the dependent ones add nothing.")
        return code

    def listed() -> Code:
        code = ListedCode(rows, q)
        if code.size < len(rows):
            first: dict[tuple[int, ...], int] = {}
            pairs = ((first.setdefault(tuple(r), n), n) for r, n in zip(rows, numbers, strict=True))
            earlier, later = next(pair for pair in pairs if pair[0] != pair[1])
            repeats = plural(len(rows) - code.size, "repeat")
            source.warn(f"this repeats row {earlier}. Words count once: {repeats} dropped.", later)
        return code.simplified()

    return Recipe(
        "code",
        {"code": "check", "source": source.name, "generator": generator},
        f"The words are {'the combinations of ' if generator else ''}the rows given.",
        q,
        len(rows[0]),
        spanned if generator else listed,
        was_listed=not generator,
    )
