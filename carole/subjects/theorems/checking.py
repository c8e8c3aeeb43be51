"""`carole.theorem`: statements tried on concrete cases, from the catalogue or the user's own."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from difflib import get_close_matches
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from carole.core.command import call
from carole.core.options import RunOptions
from carole.core.run import Job, Outcome, Resources, run
from carole.proofs.theorems.catalogue import CATALOGUE
from carole.proofs.theorems.entry import Case, Entry, Point
from carole.proofs.theorems.trial import EntryTrial, Trial
from carole.subjects.theorems.results import Theorem, TheoremResult, at, plain, result_of, spelled
from carole.support.clock import Clock
from carole.support.errors import InputError
from carole.support.numbers import MAX_CELLS, combinations, parse_range
from carole.support.parameters import count
from carole.support.wording import shown

Seconds = float | Fraction | str | None
Size = int | str | None
Predicate = Callable[..., object]
Range = range | str | int
SYMBOLS = {"k": "lies", "q": "questions", "N": "n"}  # as the statements write them


def theorem_of(entry: Entry) -> Theorem:
    ranges = {name: range(span.first, span.last + 1) for name, span in entry.spans.items()}
    words = entry.statement, entry.source, entry.hypotheses, entry.routes
    return Theorem(entry.name, entry.recorded, *words, ranges)


def list_theorems() -> list[Theorem]:
    """The catalogue.

    >>> [entry.name for entry in list_theorems() if entry.recorded == "conjecture"]
    ['liar-conjecture', 'minimizing-candidates']
    """
    return [*map(theorem_of, CATALOGUE.values())]


def find(name: object) -> Entry:
    if callable(name):
        raise InputError("check takes the name of an entry. For a function, use conjecture.")
    if isinstance(name, str) and name.lower() in CATALOGUE:
        return CATALOGUE[name.lower()]
    text = str(name).lower()
    close = [known for known in CATALOGUE if text in known] or get_close_matches(text, CATALOGUE)
    hint = f" Did you mean {' or '.join(close[:3])}?" if close and text else ""
    raise InputError(f"No theorem is named {shown(name)}.{hint} See carole theorem list.")


def whole_numbers(value: object, what: str) -> range:
    return parse_range(value if isinstance(value, str | range) else str(count(value, what)), what)


def read_ranges(entry: Entry, given: Mapping[str, object]) -> dict[str, range]:
    ranges, named = theorem_of(entry).ranges, set()
    for key, value in given.items():
        if (name := SYMBOLS.get(key, key)) not in ranges:
            known = " and ".join(f"--{name}" for name in ranges) or "none"
            raise InputError(f"{entry.name} has no parameter {shown(key)}. It has {known}.")
        if name in named:
            raise InputError(f"--{name} is given twice.")
        named.add(name)
        values, allowed = whole_numbers(value, f"--{name}"), entry.spans[name].allowed
        if values[0] not in allowed or values[-1] not in allowed:
            raise InputError(f"--{name} must lie within {spelled(allowed)} for {entry.name}.")
        ranges[name] = values
    return ranges


def limited(time_limit: Seconds, memory: Size = None) -> RunOptions:
    # The other options are not taken as keywords, since a range may have any name.
    return call(RunOptions, {"time_limit": time_limit, "memory": memory})


def check(
    name: str, /, *, time_limit: Seconds = None, memory: Size = None, **ranges: Range
) -> TheoremResult:
    """Try an entry of the catalogue. A parameter that is given no range keeps its default.

    >>> check("pelc", n="1..50").cases, check("volume-converse").counterexample
    (50, {'lies': 1, 'questions': 4, 'n': 3})
    """
    return check_entry(find(name), ranges, limited(time_limit, memory))


def check_entry(entry: Entry, given: Mapping[str, object], options: RunOptions) -> TheoremResult:
    """Try an entry on the given ranges, and on its own for the other parameters."""
    ranges = read_ranges(entry, given)
    points = list(combinations(ranges))
    for point in points:
        if entry.reach is not None and not entry.reach(**point):
            raise InputError(f"{entry.name} has too many cases at {at(point)}. Narrow the ranges.")
    stated = {"theorem": entry.name, "ranges": {key: spelled(r) for key, r in ranges.items()}}
    rules = entry.statement
    if entry.hypotheses != "None.":
        rules += f" Hypotheses: {entry.hypotheses}"

    def start(resources: Resources) -> Trial:
        return EntryTrial(entry, points, resources.memory, resources.clock)

    def report(trial: Trial, outcome: Outcome) -> TheoremResult:
        if trial.finished and not trial.cases and not trial.settled:
            raise InputError(
                f"No case in these ranges meets the hypotheses of {entry.name}: {entry.hypotheses}"
            )
        return result_of(trial, entry.name, stated, rules, outcome.seconds, theorem_of(entry))

    return run(Job(start, report, options))


def check_each(options: RunOptions) -> Iterator[TheoremResult]:
    """Try the entries one after another, on their own ranges."""
    return (check_entry(entry, {}, options) for entry in CATALOGUE.values())


def check_all(*, time_limit: Seconds = None, memory: Size = None) -> list[TheoremResult]:
    """Try every entry on its default ranges. The time limit is for each."""
    return list(check_each(limited(time_limit, memory)))


def values_of(given: object, name: str) -> Sequence[Any]:
    """A range of whole numbers, or any values, in the order in which to try them."""
    if isinstance(given, str | range) or not isinstance(given, Iterable):
        return whole_numbers(given, name)
    values = list(islice(given, MAX_CELLS + 1))
    if not values:
        raise InputError(f"{name} has no values.")
    if len(values) > MAX_CELLS:
        raise InputError(f"{name} has over {MAX_CELLS:,} values, the limit.")
    if all(isinstance(value, int | np.integer) and not isinstance(value, bool) for value in values):
        return sorted(set(map(int, values)))  # numpy's would overflow unnoticed in 2**q
    if isinstance(given, Set):
        raise InputError(f"{name} is a set, which has no order. Give a list.")
    return values


def require_function(function: object, what: str, names: Iterable[str]) -> None:
    if not callable(function):
        raise InputError(f"{what} must be a function, not {shown(function)}.")
    try:
        inspect.signature(function).bind(**dict.fromkeys(names))
    except TypeError as error:
        raise InputError(f"{what} does not fit the ranges: {error}.") from None
    except ValueError:
        pass  # Some built-in functions have no signature.


def is_sympy_truth(answer: object) -> bool:
    return all(getattr(answer, kind, False) is True for kind in ("is_Boolean", "is_Atom"))


def truth(function: Callable[..., object], what: str, point: dict[str, Any]) -> bool:
    try:
        answer = function(**point)
    except Exception as error:
        error.add_note(f"{what} was called with {at(point)}.")
        raise
    # A number, a Result or None would pass for true or false, and hide a mistake.
    if not isinstance(answer, bool | np.bool) and not is_sympy_truth(answer):
        raise InputError(f"{what} returned {shown(answer)} at {at(point)}, not True or False.")
    return bool(answer)


class ConjectureTrial(Trial):
    """A user's predicate, tried wherever the hypothesis `given` holds."""

    calls_user = True

    def __init__(
        self, predicate: Predicate, given: Predicate | None, points: Iterable[Point], clock: Clock
    ) -> None:
        super().__init__()
        self.predicate = predicate
        self.given = given
        self.points = points
        self.clock = clock

    def progress(self) -> str:
        return f"{self.cases:,} cases so far"

    def run(self) -> None:
        for point in self.points:
            self.clock.tick()
            if self.given is None or truth(self.given, "given", point):
                holds = truth(self.predicate, "The predicate", point)
                self.add(point, Case(holds, True, holds))
                if not holds:
                    break
        self.finished = True


def conjecture(
    predicate: Callable[..., object],
    /,
    *,
    given: Callable[..., object] | None = None,
    time_limit: Seconds = None,
    **ranges: Range | Iterable[Any],
) -> TheoremResult:
    """Call the predicate on every combination of the ranges, until it returns False.

    The last range varies fastest. Combinations for which `given` is False are left out.

    >>> conjecture(lambda n: 2**n >= n**2, n="0..20").counterexample
    {'n': 3}
    >>> conjecture(lambda n: 2**n >= n**2, given=lambda n: n > 3, n="0..20").cases
    17
    """
    if not ranges:
        raise InputError('A conjecture needs a range for each parameter, such as n="1..20".')
    require_function(predicate, "The predicate", ranges)
    if given is not None:
        require_function(given, "given", ranges)
    values = {name: values_of(value, name) for name, value in ranges.items()}
    points = combinations(values)
    texts = {name: spelled(v) if isinstance(v, range) else plain(v) for name, v in values.items()}
    stated = {"theorem": "conjecture", "ranges": texts}
    wherever = "" if given is None else " wherever the hypothesis does"

    def start(resources: Resources) -> Trial:
        return ConjectureTrial(predicate, given, points, resources.clock)

    def report(trial: Trial, outcome: Outcome) -> TheoremResult:
        if trial.finished and not trial.cases:
            raise InputError("given is False for every case in these ranges, so nothing was tried.")
        rules = f"The predicate returns True{wherever}."
        return result_of(trial, "The conjecture", stated, rules, outcome.seconds)

    return run(Job(start, report, limited(time_limit)))


class theorem:
    """The commands of `carole theorem`, and a check of your own conjecture."""

    list = staticmethod(list_theorems)
    check = staticmethod(check)
    check_all = staticmethod(check_all)
    conjecture = staticmethod(conjecture)
