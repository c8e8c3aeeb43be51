"""What an entry of the catalogue is made of."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from carole.proofs.theorems.witnesses import Witness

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
        return range(self.first - self.below, self.most + 1)


@dataclass(frozen=True)
class Case:
    """The statement, held against the other route. `claimed` and `found` are for a reader."""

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
    hypotheses: str
    routes: str
    recorded: str  # true, false or conjecture
    spans: dict[str, Span]
    formula: Formula
    check: Callable[..., Cases]  # it yields nothing where the hypotheses fail
    witness: "Witness | None"  # certifies what is found at a counterexample
    reach: Callable[..., bool] | None  # whether a point can be done in reasonable time
    report: Callable[[Tried], list[str]] | None  # with one, a failure does not end the run
    identity: Callable[[Formula], bool] | None  # whether sympy settles it for all parameters


def entry(
    source: str,
    statement: str,
    *,
    routes: str,
    formula: Formula,
    hypotheses: str = "None.",
    recorded: str = "true",
    witness: "Witness | None" = None,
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
    return Case(bool(claimed == found), claimed, found, where)


def runs(numbers: Sequence[int]) -> str:
    """
    >>> runs([3, 7, 8, 9])
    '3, 7..9'
    """
    groups = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    return ", ".join(f"{run[0]}..{run[-1]}" if run[1:] else str(run[0]) for run in groups)


def by_lies(tried: Tried) -> Iterator[tuple[int, list[tuple[int, Case]]]]:
    """For each number of lies, the cases with their numbers of questions."""
    for lies, group in groupby(tried, lambda pair: pair[0]["lies"]):
        yield lies, [(point["questions"], case) for point, case in group]


def failing_sizes(tried: Tried) -> list[str]:
    failed = sorted({point["n"] for point, case in tried if not case.holds})
    return [f"In this range it fails at n = {runs(failed)}."] if failed else []
