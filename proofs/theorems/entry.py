"""What an entry of the catalogue is made of."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from carole.proofs.theorems.searches import Witness

Formula = Callable[..., Any]
Point = dict[str, Any]  # a value for each parameter


class Span(NamedTuple):
    """A parameter runs from `first` to `last` by default, and may run up to `most`."""

    first: int
    last: int
    most: int
    below: int = 0  # how far it may start before `first`

    @property
    def allowed(self) -> range:
        """The values that a user may ask for."""
        return range(self.first - self.below, self.most + 1)


@dataclass(frozen=True)
class Case:
    """One comparison: what the statement claims, and what an independent route has found."""

    holds: bool
    claimed: Any
    found: Any
    where: Point = field(default_factory=dict)  # what the parameters leave open
    count: int = 1  # several cases may be tried at once; `where` is then the first that fails
    measure: Any = None  # for the entry's report


Cases = Iterator[Case]
Tried = list[tuple[Point, Case]]


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A statement, and two routes to it. `check` gets the searches, the formula and a point.

    The formula is the statement's own side of the comparison. It is kept apart from the check, so
    that a test can break it and see the check notice.
    """

    name: str
    source: str
    statement: str
    hypotheses: str | None
    proved: str | None  # for which parameters it is proved outright, and by which checker
    routes: str  # the two things that are compared, in words
    recorded: str  # true, false or conjecture
    spans: dict[str, Span]
    formula: Formula
    check: Callable[..., Cases]  # it yields nothing where the hypotheses fail
    witness: Witness | None  # certifies what is found at a counterexample
    reach: Callable[..., bool] | None  # whether a point can be done in reasonable time
    report: Callable[[Tried], list[str]] | None  # with one, a failure does not end the run
    identity: Callable[[Formula], bool] | None  # whether sympy settles it for all parameters


def entry(
    source: str,
    statement: str,
    *,
    routes: str,
    formula: Formula,
    hypotheses: str | None = None,
    proved: str | None = None,
    recorded: str = "true",
    witness: Witness | None = None,
    reach: Callable[..., bool] | None = None,
    report: Callable[[Tried], list[str]] | None = None,
    identity: Callable[[Formula], bool] | None = None,
    **spans: Span,
) -> Callable[[Callable[..., Cases]], Entry]:
    """Make a check into an entry of the same name."""
    return lambda check: Entry(
        name=check.__name__.replace("_", "-"),
        source=source,
        statement=statement,
        hypotheses=hypotheses,
        proved=proved,
        routes=routes,
        recorded=recorded,
        spans=spans,
        formula=formula,
        check=check,
        witness=witness,
        reach=reach,
        report=report,
        identity=identity,
    )


def equal(claimed: object, found: object, **where: object) -> Case:
    """A case that holds if the two sides are equal."""
    return Case(bool(claimed == found), claimed, found, where)


def runs(numbers: Sequence[int]) -> str:
    """Increasing numbers as text, with consecutive ones joined.

    >>> runs([3, 7, 8, 9])
    '3, 7..9'
    """
    pieces = []
    for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *rest = (n for _, n in group)
        pieces.append(f"{first}..{rest[-1]}" if rest else str(first))
    return ", ".join(pieces)


def failing_sizes(tried: Tried) -> list[str]:
    """A report of the values of n at which the statement fails."""
    failed = sorted({point["n"] for point, case in tried if not case.holds})
    return [f"In this range it fails at n = {runs(failed)}."] if failed else []
