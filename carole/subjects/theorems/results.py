"""An entry of the catalogue as users see it, and the result of trying a statement."""

import textwrap
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

from carole.core.certificate import Certificate
from carole.core.result import Result
from carole.proofs.theorems.trial import Trial
from carole.support.wording import with_decimals

WIDTH = 100


@dataclass(frozen=True)
class Theorem:
    """`recorded` is true, false or conjecture. `ranges` are the defaults."""

    name: str
    recorded: str
    statement: str
    source: str
    hypotheses: str
    routes: str
    ranges: dict[str, range]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"ranges": {name: spelled(r) for name, r in self.ranges.items()}}

    def __str__(self) -> str:
        options = " ".join(f"--{name} {spelled(values)}" for name, values in self.ranges.items())
        parts = [self.statement, f"Source: {self.source}."]
        parts += [f"Hypotheses: {self.hypotheses}"] * (self.hypotheses != "None.")
        parts += [f"Default: {options}"] * bool(options)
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
        keys = ("cases", "counterexample", "claimed", "found")
        record = super().as_dict() | {"holds": self.holds}
        record |= {key: plain(getattr(self, key)) for key in keys}
        keys = ("identity", "notes", "recorded", "as_recorded")
        return record | {key: getattr(self, key) for key in keys}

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


def plain(value: object) -> Any:
    """For JSON, with exact numbers as strings."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [*map(plain, value)]
    return value if value is None or isinstance(value, bool) else str(value)


def spelled(value: object) -> str:
    """
    >>> spelled(range(2, 9, 2)), spelled(range(3, 4)), spelled((1, Fraction(1, 2)))
    ('2..8:2', '3', '(1, 1/2)')
    """
    if isinstance(value, range):
        step = f":{value.step}" * (value.step > 1)
        return f"{value[0]}..{value[-1]}{step}" if value[1:] else str(value[0])
    if isinstance(value, tuple | list):
        return f"({', '.join(map(spelled, value))})"
    return str(value)


def at(point: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {spelled(value)}" for name, value in point.items())


def verdict(trial: Trial) -> str:
    """What happened, to follow the statement's name."""
    cases = f"{trial.cases:,} case{'s' * (trial.cases != 1)}"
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
) -> TheoremResult:
    failed, details = trial.failed, []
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
        details += [f"Its certificate: {trial.claim}"] * (trial.claim is not None)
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
        _headline=f"{name} {verdict(trial)}.",
        _details=details,
        _shows=trial.shows,
    )
