"""A cell of a table, and the work of finding it, which may be done in another process."""

import json
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from carole.core.command import command_of
from carole.core.result import Interrupted, Result
from carole.core.run import Job
from carole.proofs.certify import Problem, judge
from carole.proofs.checker import Rejected, check_text
from carole.reading.source import already_read
from carole.support.errors import InputError
from carole.support.numbers import Exact
from carole.support.wording import shown
from carole.tabulating.question import Place, label

EXACT = ("proved", "computed")


def number(text: str | None) -> Exact | None:
    if text is None:
        return None
    value = Fraction(text)
    return value.numerator if value.denominator == 1 else value


@dataclass(frozen=True, repr=False)
class Cell:
    """One answer as plain data. Besides a result's statuses it may be refused or unknown."""

    parameters: dict[str, Any]
    _record: dict[str, Any]
    _headline: str

    @property
    def status(self) -> str:
        return str(self._record["status"])

    @property
    def value(self) -> Exact | None:
        return number(self._record["value"])

    @property
    def lower(self) -> Exact | None:
        return number(self._record["lower"])

    @property
    def upper(self) -> Exact | None:
        return number(self._record["upper"])

    @property
    def _checked(self) -> bool:
        ends = {key: self._record[key] for key in ("lower", "upper")}
        return self.status in ("proved", "bounds") and self._record.get("checked") == ends

    def as_dict(self) -> dict[str, Any]:
        """The result's own JSON, and the cell's parameters."""
        return {"parameters": {key: str(v) for key, v in self.parameters.items()}} | self._record

    def __repr__(self) -> str:
        return f"<Cell {label(self.parameters)}, {self.status}: {self._headline}>"


def unanswered(place: dict[str, Any], status: str, reason: str) -> Cell:
    empty = dict.fromkeys(("value", "lower", "upper"))
    problem = {name: str(value) for name, value in place.items()}
    return Cell(place, {"problem": problem, "status": status, **empty, "reason": reason}, reason)


def cells_of(result: object, place: Place) -> list[Cell]:
    """One; or for a comparison of strategies, one for each."""
    if not isinstance(result, Result):
        raise TypeError(f"a table needs a function that returns a Result, not {shown(result)}")
    if parts := getattr(result, "results", None):
        return [Cell({**place, "strategy": k}, r.as_dict(), r._headline) for k, r in parts.items()]
    return [Cell({**place}, result.as_dict(), result._headline)]


@dataclass
class Answer:
    """All that comes back from one call."""

    cells: list[Cell]
    certificate: bytes | None = None
    problem: dict[str, Any] | None = None  # as the certificate states it
    files: dict[str, bytes] = field(default_factory=dict)
    interrupted: bool = False
    kept: bool = False


@dataclass
class Task:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    place: Place
    wants_certificate: bool
    outputs: dict[str, str]  # "draw", or a keyword that names a file to write; and the file's name
    earlier: Answer | None
    folder: str  # where the names of files start from
    files: dict[str, bytes]  # the inputs, as they were when the range began

    def __call__(self) -> Answer:
        with suppress(OSError):  # A cluster's worker starts elsewhere.
            os.chdir(self.folder)
        token = already_read.set(self.files)
        try:
            return self.keep() or self.solve()
        finally:
            already_read.reset(token)

    def keep(self) -> Answer | None:
        """An earlier run's answer, if its certificate is about this cell's problem and value."""
        if (answer := self.earlier) is None or answer.certificate is None:
            return answer
        try:
            [cell] = answer.cells
            asked = self.asked()
            written = json.loads(answer.certificate)
            claimed = {written["claim"]["lower"], written["claim"]["upper"]}
            shown = {cell._record[key] for key in ("value", "lower", "upper")}
            if written["problem"] != asked or claimed != shown or cell.value is None:
                return None
            claim = check_text(answer.certificate) if self.keywords.get("check", True) else None
            status = judge(asked, cell.value, cell.value, claim)
        except (Rejected, InputError, ValueError, LookupError, TypeError):
            return None  # A new search will answer, or say what is wrong with the question.
        checked = claim and {"lower": str(claim.lower), "upper": str(claim.upper)}
        record = cell._record | {"status": status, "checked": checked}
        return replace(answer, cells=[Cell({**self.place}, record, cell._headline)], problem=asked)

    def asked(self) -> Problem | None:
        """This cell's problem, rebuilt from its parameters and inputs with no search."""
        command = command_of(self.function)
        job = command and command.prepare(*self.arguments, **self.keywords)
        return job.problem() if isinstance(job, Job) and job.problem else None

    def solve(self) -> Answer:
        if not self.outputs:
            return self.call({})
        # The files travel back as bytes, since this may be another machine.
        with tempfile.TemporaryDirectory() as scratch:
            paths = {key: Path(scratch, key, name) for key, name in self.outputs.items()}
            for path in paths.values():
                path.parent.mkdir()
            answer = self.call({key: str(path) for key, path in paths.items()})
            answer.files = {key: path.read_bytes() for key, path in paths.items() if path.exists()}
        return answer

    def call(self, paths: dict[str, str]) -> Answer:
        diagram, interrupted = paths.pop("draw", None), False
        try:
            result = self.function(*self.arguments, **self.keywords | paths)
        except Interrupted as interruption:
            result, interrupted = interruption.result, True
        except InputError as error:
            return Answer([unanswered(self.place, "refused", str(error))])
        answer = Answer(cells_of(result, self.place), interrupted=interrupted)
        # A graded strategy carries the certificate of the optimum, which is not its value.
        if self.wants_certificate and result.certificate and "strategy" not in result.problem:
            answer.certificate = bytes(result.certificate)
            answer.problem = result.certificate._problem
        if diagram is not None and not interrupted and result.tree is not None:
            result.draw(diagram)
        return answer
