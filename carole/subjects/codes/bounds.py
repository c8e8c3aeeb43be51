"""The best codes: K(n, R) and A(n, d), each with a code on one side and a proof on the other."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from carole.core.options import RunOptions
from carole.core.result import Result
from carole.core.run import Job, Outcome, Resources
from carole.core.subject import Saved
from carole.exact.codes.code import as_power
from carole.search.codes.cosets import Cosets, Digits, texts_of, zeros
from carole.search.codes.coverings import Covering
from carole.search.codes.packings import Packing, Shortest
from carole.support.numbers import Exact
from carole.support.wording import plural

PRINTED_WORDS = 256  # the most that are shown, in text or in JSON
LISTED_DIGITS = 2**25  # the most that a result lists in Python, in all its words together


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class BoundResult(Result):
    """The bounds, and the best code that was found."""

    _blocks: list[Cosets]

    @cached_property
    def words(self) -> list[str] | None:
        """The code, in ascending order; None if it is too large to list."""
        words = listing(self._blocks, LISTED_DIGITS // sum(b.length for b in self._blocks))
        return None if words is None else sorted(texts_of(words))

    def as_dict(self) -> dict[str, Any]:
        few = listing(self._blocks, PRINTED_WORDS) is not None
        return super().as_dict() | {"words": self.words if few else None}


def listing(blocks: list[Cosets], most: int) -> Digits | None:
    """The words of some codes side by side, unless they are too many."""
    words = zeros(1, 0)
    for block in blocks:
        if len(words) * block.size > most:
            return None
        before = np.repeat(words, block.size, axis=0)
        words = np.hstack([before, np.tile(block.words(), (len(words), 1))])
    return words


def in_columns(cells: list[str], width: int = 76) -> list[str]:
    """Indented lines that hold the cells in columns of equal width."""
    cell = max(map(len, cells), default=0)
    across = max(1, (width + 1) // (cell + 1))
    rows = (cells[i : i + across] for i in range(0, len(cells), across))
    return ["  " + " ".join(text.rjust(cell) for text in row) for row in rows]


def describe_code(blocks: list[Cosets]) -> list[str]:
    if (words := listing(blocks, PRINTED_WORDS)) is None:
        return ["The code has too many words to print. --certificate saves it as a matrix."]
    return ["", f"A code of {plural(len(words), 'word')}:", *in_columns(sorted(texts_of(words)))]


def between(lower: Exact, upper: Exact | None, text: Callable[[Any], str] = str) -> str:
    """A value or its bounds in words, with each number written by `text`."""
    return text(lower) if lower == upper else f"at least {text(lower)} and at most {text(upper)}"


def shown_blocks(solver: Covering, outcome: Outcome, q: int) -> list[Cosets]:
    """The blocks of a covering: the certificate's, if there is one."""
    written = outcome.strategy if outcome.certificate else solver.written()
    return [Cosets.read(block, q) for block in written]


def shown_packing(solver: Packing | Shortest, outcome: Outcome, q: int) -> Cosets:
    """The certificate's code, unless that is only a part of one that is too large to check."""
    if outcome.certificate is None:
        return solver.code
    code = Cosets.read(outcome.strategy, q)
    return solver.code if isinstance(solver, Packing) and code.size < outcome.lower else code


def pose_cover(problem: dict[str, str], options: RunOptions) -> Job[BoundResult]:
    """K(n, R): the fewest words of length n that have every word within the radius R."""
    n, radius, q = (int(problem[key]) for key in ("length", "radius", "base"))

    def start(resources: Resources) -> Covering:
        return Covering(n, radius, q, resources.memory, resources.clock)

    def report(solver: Covering, outcome: Outcome) -> BoundResult:
        return result_of(problem, outcome, shown_blocks(solver, outcome, q))

    return Job(start, report, options, problem.copy)


def pose_pack(problem: dict[str, str], options: RunOptions) -> Job[BoundResult]:
    """A(n, d): the most words of length n, any two of which differ in at least d places."""
    n, d, q = (int(problem[key]) for key in ("length", "distance", "base"))

    def start(resources: Resources) -> Packing:
        return Packing(n, d, q, resources.memory, resources.clock)

    def report(solver: Packing, outcome: Outcome) -> BoundResult:
        return result_of(problem, outcome, [shown_packing(solver, outcome, q)])

    return Job(start, report, options, problem.copy)


def result_of(problem: dict[str, str], outcome: Outcome, blocks: list[Cosets]) -> BoundResult:
    return BoundResult(
        **outcome.attributes(),
        problem=problem,
        rules=describe_rules(problem),
        _headline=describe_value(problem, outcome.lower, outcome.upper),
        _details=describe_code(blocks),
        _blocks=blocks,
    )


def describe(saved: Saved) -> Result:
    """The result that a saved certificate is the evidence for."""
    return saved.result(describe_value(saved.problem, *saved.bounds), describe_rules(saved.problem))


def describe_rules(problem: dict[str, str]) -> str:
    words = f"Words have {plural(int(problem['length']), 'digit')} in base {problem['base']}."
    if problem["game"] == "cover":
        places = plural(int(problem["radius"]), "place")
        return (
            f"{words} Every word must differ from some word of the code in at most {places}, "
            "and the code has as few as it can."
        )
    places = plural(int(problem["distance"]), "place")
    return (
        f"{words} Any two words of the code must differ in at least {places}, "
        "and it has as many as it can."
    )


def describe_value(problem: dict[str, str], lower: Exact, upper: Exact | None) -> str:
    """The answer in the usual notation, as in: K(5, 1) is 7."""
    letter, key = ("K", "radius") if problem["game"] == "cover" else ("A", "distance")
    q = int(problem["base"])
    name = letter if q == 2 else f"{letter}_{q}"
    value = between(lower, upper, partial(as_power, base=q))
    return f"{name}({problem['length']}, {problem[key]}) is {value}."
