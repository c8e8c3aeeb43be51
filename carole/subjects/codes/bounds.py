"""The best codes: K(n, R) and A(n, d), each with a code on one side and a proof on the other."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar, Unpack

import numpy as np

from carole.core import options
from carole.core.options import limited
from carole.core.result import Interrupted, Result
from carole.exact.codes.code import as_power
from carole.proofs.certify import Outcome, Problem, certify
from carole.search.codes.cosets import LETTERS, Cosets, Digits, texts_of, zeros
from carole.search.codes.coverings import Covering
from carole.search.codes.packings import Packing, Shortest, checkable
from carole.subjects.trees.wording import result_of
from carole.support.clock import Clock
from carole.support.numbers import Exact
from carole.support.wording import plural

MAX_LENGTH = 1024
PRINTED_WORDS, LISTED_DIGITS = 256, 2**25
Count = int | str
Search = TypeVar("Search", bound=Covering | Packing | Shortest)
Answer = TypeVar("Answer", bound=Result)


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
    cell = max(map(len, cells), default=0)
    across = max(1, (width + 1) // (cell + 1))
    rows = (cells[i : i + across] for i in range(0, len(cells), across))
    return ["  " + " ".join(text.rjust(cell) for text in row) for row in rows]


def describe_code(blocks: list[Cosets]) -> list[str]:
    if (words := listing(blocks, PRINTED_WORDS)) is None:
        return ["The code has too many words to print. --certificate saves it as a matrix."]
    return ["", f"A code of {plural(len(words), 'word')}:", *in_columns(sorted(texts_of(words)))]


def between(lower: Exact, upper: Exact | None, text: Callable[[Any], str] = str) -> str:
    return text(lower) if lower == upper else f"at least {text(lower)} and at most {text(upper)}"


def searched(
    asked: Problem, start: Callable[[int, Clock], Search], settings: options.RunOptions
) -> tuple[Search, Outcome, dict[str, Any]]:
    """Run the solver that `start` makes. Return it, and what every Result says of a search."""
    if unknown := set(settings) - set(options.RunOptions.__annotations__):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    seconds, memory = options.resources(
        settings.get("time_limit"), settings.get("memory"), settings.get("jobs")
    )
    with (clock := Clock()).phase("search", str):
        solver = start(memory, clock)
    with clock.running():
        proof, check = settings.get("proof", True), settings.get("check", True)
        outcome = certify(asked.copy, solver, clock, seconds, proof, check)
    plain = result_of(outcome, clock, problem={}, rules="", _headline="")
    names = ("status", "lower", "upper", "seconds", "checked", "certificate")
    return solver, outcome, {name: getattr(plain, name) for name in names}


def require_packing(outcome: Outcome, code: Cosets, distance: int) -> None:
    """The code that is shown is the certificate's, unless it is too large to check."""
    if outcome.status == "proved" or checkable(code, distance):
        outcome.require_certified(code.written())


def delivered(result: Answer, solver: Covering | Packing | Shortest) -> Answer:
    if solver.clock.interrupted:
        raise Interrupted(result)
    return result


def describe_value(letter: str, n: int, x: int, q: int, outcome: Outcome) -> str:
    value = between(outcome.lower, outcome.upper, partial(as_power, base=q))
    return f"{letter}{f'_{q}' * (q > 2)}({n}, {x}) is {value}."


def cover(
    n: Count, radius: Count = 1, *, base: Count = 2, **settings: Unpack[options.RunOptions]
) -> BoundResult:
    """K(n, radius): the fewest words of length n that have every word within the radius.

    >>> result = cover(5)
    >>> result.value, result.status, len(result.words)
    (7, 'proved', 7)
    """
    length, r = limited(n, "N", 1, MAX_LENGTH), limited(radius, "--radius", 0, MAX_LENGTH)
    q = limited(base, "--base", 2, len(LETTERS))
    stated = {"game": "cover", "length": str(length), "radius": str(r), "base": str(q)}
    solver, outcome, found = searched(
        stated, lambda memory, clock: Covering(length, r, q, memory, clock), settings
    )
    outcome.require_certified(solver.written())
    blocks = [block.code for block in solver.blocks]
    result = BoundResult(
        **found,
        problem=stated,
        rules=(
            f"Words have {plural(length, 'digit')} in base {q}. Every word must differ from some "
            f"word of the code in at most {plural(r, 'place')}, and the code has as few as it can."
        ),
        _headline=describe_value("K", length, r, q, outcome),
        _details=describe_code(blocks),
        _blocks=blocks,
    )
    return delivered(result, solver)


def pack(
    n: Count, d: Count, *, base: Count = 2, **settings: Unpack[options.RunOptions]
) -> BoundResult:
    """A(n, d): the most words of length n, any two of which differ in at least d places.

    >>> pack(8, 3).value, pack(4, 3, base=3).value
    (20, 9)
    """
    length, distance = limited(n, "N", 1, MAX_LENGTH), limited(d, "D", 1, MAX_LENGTH)
    q = limited(base, "--base", 2, len(LETTERS))
    stated = {"game": "pack", "length": str(length), "distance": str(distance), "base": str(q)}
    solver, outcome, found = searched(
        stated,
        lambda memory, clock: Packing(length, distance, q, memory, clock),
        settings,
    )
    require_packing(outcome, solver.code, distance)
    blocks = [solver.code]
    result = BoundResult(
        **found,
        problem=stated,
        rules=(
            f"Words have {plural(length, 'digit')} in base {q}. Any two words of the code must "
            f"differ in at least {plural(distance, 'place')}, and it has as many as it can."
        ),
        _headline=describe_value("A", length, distance, q, outcome),
        _details=describe_code(blocks),
        _blocks=blocks,
    )
    return delivered(result, solver)
