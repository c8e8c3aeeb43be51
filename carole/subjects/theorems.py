"""`carole.theorem`: statements tried on concrete cases, from the catalogue or the user's own."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from difflib import get_close_matches
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from carole.core.certificate import Certificate
from carole.core.command import call, collecting
from carole.core.options import RunOptions
from carole.core.result import Result, for_json
from carole.core.run import Job, Outcome, Resources, run
from carole.proofs.theorems.catalogue import CATALOGUE
from carole.proofs.theorems.entry import Case, Entry, Point
from carole.proofs.theorems.trial import EntryTrial, Trial
from carole.support.clock import Clock
from carole.support.errors import InputError
from carole.support.numbers import MAX_CELLS, Values, combinations, parse_range, range_text
from carole.support.parameters import count
from carole.support.wording import shown, with_decimals

Seconds = float | Fraction | str | None
Size = int | str | None
Predicate = Callable[..., object]
Range = range | str | int
WIDTH = 100
SYMBOLS = {"k": "lies", "q": "questions", "N": "n"}  # as the statements write them


# What users see: an entry of the catalogue, and the result of trying a statement.


@dataclass(frozen=True)
class Theorem:
    """`recorded` is true, false or conjecture. `ranges` are the defaults."""

    name: str
    recorded: str
    statement: str
    source: str
    _hypotheses: str | None
    routes: str
    ranges: dict[str, range]
    proved: str | None = None  # for which parameters, and by which checker

    @property
    def hypotheses(self) -> str:
        """What the statement assumes, in words."""
        return self._hypotheses or "None."

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        keys = ("name", "recorded", "statement", "source", "hypotheses", "routes", "proved")
        ranges = {name: spelled(values) for name, values in self.ranges.items()}
        return {key: getattr(self, key) for key in keys} | {"ranges": ranges}

    def __str__(self) -> str:
        options = " ".join(f"--{name} {spelled(values)}" for name, values in self.ranges.items())
        parts = [self.statement, f"Source: {self.source}."]
        if self._hypotheses:
            parts.append(f"Hypotheses: {self._hypotheses}")
        if self.proved:
            parts.append(f"Proved: {self.proved}")
        if options:
            parts.append(f"Default: {options}")
        lines = (
            textwrap.fill(part, WIDTH, initial_indent="  ", subsequent_indent="    ")
            for part in parts
        )
        return "\n".join([f"{self.name} ({self.recorded})", *lines])


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class TheoremResult(Result):
    """A statement tried on `value` cases. docs/subjects/theorems.md describes each attribute."""

    holds: bool | None  # None if it was stopped before it met a counterexample
    cases: int
    counterexample: dict[str, Any] | None
    claimed: Any
    found: Any
    identity: bool | None
    notes: list[str]
    recorded: str | None
    results: list[Result] = field(default_factory=list)  # behind a user's counterexample
    _shows: str | None = None  # what the certificate shows, if that is only a part of `found`

    @property
    def as_recorded(self) -> bool | None:
        """Whether a false entry failed, or another held."""
        if self.holds is None or self.recorded is None:
            return None
        return self.holds == (self.recorded != "false") and self.identity is not False

    def __bool__(self) -> bool:
        # Or `assert carole.theorem.conjecture(...)` would pass whatever was found.
        return self.holds is True

    def as_dict(self) -> dict[str, Any]:
        record = super().as_dict() | self._json("holds", "cases", "counterexample", "claimed")
        record["results"] = [result.as_dict() for result in self.results]
        return record | self._json("found", "identity", "notes", "recorded", "as_recorded")

    def _evidence(self) -> str:
        if self.status == "bounds":
            return "stopped early"
        if self._shows is not None:
            return f"the checker accepted only that {self._shows}"
        if self.certificate is not None:
            return "the checker accepted the counterexample's certificate"
        if self.holds and self.identity:
            return "exact; sympy's work has no certificate"
        return "exact for these cases, and no proof of the others" if self.holds else "exact"


def spelled(value: object) -> str:
    """A range or a value, as a user would type it.

    >>> spelled(range(2, 9, 2)), spelled(range(3, 4)), spelled((1, Fraction(1, 2)))
    ('2..8:2', '3', '(1, 1/2)')
    """
    if isinstance(value, range):
        return range_text(value) if value[1:] else str(value[0])
    if isinstance(value, tuple | list):
        return f"({', '.join(map(spelled, value))})"
    return str(value)


def at(point: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {spelled(value)}" for name, value in point.items())


def verdict(trial: Trial) -> str:
    """What happened, to follow the statement's name."""
    cases = "1 case" if trial.cases == 1 else f"{trial.cases:,} cases"
    if trial.counterexample is not None:
        return f"fails at {at(trial.counterexample)}" if trial.counterexample else "fails"
    if not trial.finished:
        return f"held on {cases}, and was then stopped"
    if trial.settled is None:
        return f"held on {cases}"
    settles = "settles" if trial.settled else "could not settle"
    return f"held on {cases}, and sympy {settles} the identity for all parameters"


def result_of(
    trial: Trial,
    name: str,
    problem: dict[str, Any],
    rules: str,
    seconds: dict[str, float],
    theorem: Theorem | None = None,
    results: Sequence[Result] = (),
) -> TheoremResult:
    """What a trial found. A user's own conjecture has no `theorem`, but may have `results`."""
    failed = trial.failed
    details = []
    if theorem is not None:
        details += [f"Source: {theorem.source}.", f"Compared: {theorem.routes}"]
        details.append(f"Recorded as: {theorem.recorded}.")
    if ranges := problem["ranges"]:
        details.append(f"Ranges: {at(ranges)}.")
    if failed is not None and theorem is not None:
        claimed, found = (
            with_decimals(side) if isinstance(side, Fraction) else spelled(side)
            for side in (failed.claimed, failed.found)
        )
        details += ["", f"The statement gives: {claimed}", f"The check finds: {found}"]
        if trial.claim is not None:
            details.append(f"Its certificate: {trial.claim}")
    if results:
        details += ["", "The results that it used there:"]
        details += [f"  {each.status}: {each._headline} Rules: {each.rules}" for each in results]
    if trial.notes:
        details += ["", *trial.notes]
    return TheoremResult(
        problem=problem,
        rules=rules,
        status="computed" if trial.finished else "bounds",
        lower=trial.cases,
        upper=trial.cases if trial.finished else None,
        seconds=dict(seconds),
        certificate=None if trial.certificate is None else Certificate(trial.certificate),
        holds=False if failed is not None else trial.finished or None,
        cases=trial.cases,
        counterexample=trial.counterexample,
        claimed=failed and failed.claimed,
        found=failed and failed.found,
        identity=trial.settled,
        notes=trial.notes,
        recorded=None if theorem is None else theorem.recorded,
        results=[*results],
        _headline=f"{name} {verdict(trial)}.",
        _details=details,
        _shows=trial.shows,
    )


# Trying the entries of the catalogue.


def theorem_of(entry: Entry) -> Theorem:
    ranges = {name: range(span.first, span.last + 1) for name, span in entry.spans.items()}
    words = entry.statement, entry.source, entry.hypotheses, entry.routes
    return Theorem(entry.name, entry.recorded, *words, ranges, entry.proved)


def list_theorems() -> list[Theorem]:
    """The catalogue.

    >>> [entry.name for entry in list_theorems() if entry.recorded == "conjecture"]
    ['minimizing-candidates']
    """
    return [*map(theorem_of, CATALOGUE.values())]


def find(name: object) -> Entry:
    """The entry of a name. The error for an unknown one suggests names that are close."""
    if callable(name):
        raise InputError("check takes the name of an entry. For a function, use conjecture.")
    if isinstance(name, str) and name.lower() in CATALOGUE:
        return CATALOGUE[name.lower()]
    text = str(name).lower()
    close = [known for known in CATALOGUE if text in known] or get_close_matches(text, CATALOGUE)
    hint = f" Did you mean {' or '.join(close[:3])}?" if close and text else ""
    raise InputError(f"No theorem is named {shown(name)}.{hint} See carole theorem list.")


def whole_numbers(value: object, what: str) -> Values:
    return parse_range(value if isinstance(value, str | range) else str(count(value, what)), what)


def read_ranges(entry: Entry, given: Mapping[str, object]) -> dict[str, Values]:
    """A range for each of the entry's parameters: the one given, or else its default."""
    ranges: dict[str, Values] = {**theorem_of(entry).ranges}
    named = set()
    for key, value in given.items():
        name = SYMBOLS.get(key, key)
        if name not in ranges:
            known = " and ".join(f"--{name}" for name in ranges) or "none"
            raise InputError(f"{entry.name} has no parameter {shown(key)}. It has {known}.")
        if name in named:
            raise InputError(f"--{name} is given twice.")
        named.add(name)
        values = whole_numbers(value, f"--{name}")
        allowed = entry.spans[name].allowed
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
    theorem = theorem_of(entry)
    if entry.hypotheses:
        rules += f" Hypotheses: {entry.hypotheses}"

    def start(resources: Resources) -> Trial:
        return EntryTrial(entry, points, resources.memory, resources.clock)

    def report(trial: Trial, outcome: Outcome) -> TheoremResult:
        if trial.finished and not trial.cases and not trial.settled:
            unmet = f"the hypotheses of {entry.name}: {theorem.hypotheses}"
            raise InputError(f"No case in these ranges meets {unmet}")
        return result_of(trial, entry.name, stated, rules, outcome.seconds, theorem)

    return run(Job(start, report, options))


def check_each(options: RunOptions) -> Iterator[TheoremResult]:
    """Try the entries one after another, on their own ranges."""
    return (check_entry(entry, {}, options) for entry in CATALOGUE.values())


def check_all(*, time_limit: Seconds = None, memory: Size = None) -> list[TheoremResult]:
    """Try every entry on its default ranges. The time limit is for each."""
    return list(check_each(limited(time_limit, memory)))


# Trying a conjecture of the user.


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
    """Refuse what cannot be called with these names as keywords."""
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
    """What a user's function says at a point, which must be True or False."""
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
        self.results: list[Result] = []  # that the user's functions got at the counterexample

    def progress(self) -> str:
        return f"{self.cases:,} cases so far"

    def run(self) -> None:
        for point in self.points:
            self.clock.tick()
            used: list[object] = []
            with collecting(used):
                if self.given is not None and not truth(self.given, "given", point):
                    continue
                holds = truth(self.predicate, "The predicate", point)
            self.add(point, Case(holds, True, holds))
            if not holds:
                self.results = [result for result in used if isinstance(result, Result)]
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

    The last range varies fastest. Combinations for which `given` is False are left out. What
    carole's functions returned at a counterexample is kept in `results`, with the certificates.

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
    texts = {
        name: spelled(v) if isinstance(v, Values) else for_json(v) for name, v in values.items()
    }
    stated = {"theorem": "conjecture", "ranges": texts}
    wherever = "" if given is None else " wherever the hypothesis does"

    def start(resources: Resources) -> ConjectureTrial:
        return ConjectureTrial(predicate, given, points, resources.clock)

    def report(trial: ConjectureTrial, outcome: Outcome) -> TheoremResult:
        if trial.finished and not trial.cases:
            raise InputError("given is False for every case in these ranges, so nothing was tried.")
        rules = f"The predicate returns True{wherever}."
        return result_of(
            trial, "The conjecture", stated, rules, outcome.seconds, None, trial.results
        )

    return run(Job(start, report, limited(time_limit)))


class theorem:
    """The commands of `carole theorem`, and a check of your own conjecture."""

    list = staticmethod(list_theorems)
    check = staticmethod(check)
    check_all = staticmethod(check_all)
    conjecture = staticmethod(conjecture)
