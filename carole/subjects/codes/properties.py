"""A code's properties, found one after another and put into words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from carole.core.options import CodeOptions, RunOptions
from carole.core.result import Result
from carole.core.run import Job, Outcome
from carole.exact.codes.code import Code, Word, as_power, digits_of, spell
from carole.exact.codes.counting import dual_weights
from carole.exact.codes.linear import LinearCode
from carole.search.solver import Solver
from carole.support.budget import TooLarge, reserve, tick
from carole.support.errors import InputError
from carole.support.numbers import MAX_DIGITS
from carole.support.wording import plural

MOST_SHOWN = 64  # weights, and digits of a count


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
        record, base = super().as_dict(), int(self.problem["base"])
        for key in ("length", "size", "distance", "covering_radius"):
            record[key] = None if getattr(self, key) is None else str(getattr(self, key))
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

    def pose(self, wanted: CodeOptions, options: RunOptions) -> Job[CodeResult]:
        """The job of building the code and finding what is wanted."""
        return Job(lambda _: Inspector(self, wanted), Inspector.result, options)


def check_length(n: int, base: int) -> None:
    if n > 4 * MAX_DIGITS or base**n >= 10**MAX_DIGITS:
        raise InputError(
            f"This code is too long: the number of all words of its length, in base {base}, "
            f"has over {MAX_DIGITS:,} digits, the limit."
        )


class Inspector(Solver):
    """It builds a code and finds its properties. What it has found is kept if it is stopped."""

    def __init__(self, recipe: Recipe, wanted: CodeOptions) -> None:
        self.recipe = recipe
        self.wanted = wanted
        self.only = wanted.only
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

    def list_words(self, code: Code) -> list[str]:
        what = f"A list of {as_power(code.size, code.base)} words"
        reserve(code.size * (160 + 12 * code.length), what)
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
        received = digits_of(
            self.wanted.decode if self.wanted.decode is not None else "", code.base, code.length
        )
        word = self.found["decoded"] = code.decode(received.tolist())
        facts = [f"at distance {(received != word).sum()}"]
        if isinstance(code, LinearCode) and code.checks:
            facts.insert(0, f"syndrome {spell(code.syndrome(received.tolist()), code.base)}")
        if (received != word).sum() > code.packing_radius:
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
        terms = [f"{w}:{count}" for w, count in counts.items()]
        if len(terms) > MOST_SHOWN + 1 and self.only is None:
            terms[8:] = [f"and {len(terms) - 8} more, which --only weights shows"]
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
        code, n = self.found.get("code"), self.length
        key = {"distance": "distance", "radius": "covering_radius"}.get(self.only or "", "size")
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

    def result(self, outcome: Outcome) -> CodeResult:
        """All that was found."""
        recipe, (lower, upper) = self.recipe, self.bounds()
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
        flags = {
            "extended": bool(self.wanted.extended),
            "dual": bool(self.wanted.dual),
            "only": self.only,
        }
        return CodeResult(
            problem={"game": "code", **recipe.problem, "base": str(recipe.base)}
            | {key: flag for key, flag in flags.items() if flag},
            rules=" ".join(rules),
            **outcome.attributes(whole=not outcome.stopped),
            _headline=headline,
            _details=details,
            length=self.length,
            **self.found,
        )


def linear(code: Code, option: str) -> LinearCode:
    if not isinstance(code, LinearCode):
        raise InputError(f"{option} needs a linear code, and this one is not.")
    return code
