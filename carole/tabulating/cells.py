"""A cell of a table, and the work of finding it, which may be done in another process."""

import os
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from carole.core.certificate import Certificate
from carole.core.command import command_of
from carole.core.result import Impossible, Interrupted, Result
from carole.core.run import Job, restore
from carole.drawing import Layout
from carole.proofs.checker import Rejected
from carole.reading.source import already_read
from carole.support.errors import InputError
from carole.support.numbers import Exact, exact
from carole.support.wording import shown
from carole.tabulating.question import Place, as_texts, label

EXACT = ("proved", "computed")  # the statuses that come with a value
ENDS = ("value", "lower", "upper")
IMPOSSIBLE = "impossible"  # the key of a cell in which no strategy finishes within the depth


@dataclass(frozen=True, repr=False)
class Cell:
    """One answer as plain data. Besides a result's statuses it may be refused or unknown."""

    parameters: dict[str, Any]
    _record: dict[str, Any]  # the result's JSON
    _headline: str

    @property
    def status(self) -> str:
        """How sure the answer is."""
        return str(self._record["status"])

    @property
    def value(self) -> Exact | None:
        """The answer, if it is exact."""
        return self._number("value")

    @property
    def lower(self) -> Exact | None:
        """The lower bound; None if no answer came."""
        return self._number("lower")

    @property
    def upper(self) -> Exact | None:
        """The upper bound, if there is one."""
        return self._number("upper")

    def _number(self, key: str) -> Exact | None:
        return None if self._record[key] is None else exact(self._record[key])

    @property
    def _checked(self) -> bool:
        ends = {key: self._record[key] for key in ("lower", "upper")}
        return self.status in ("proved", "bounds") and self._record.get("checked") == ends

    def as_dict(self) -> dict[str, Any]:
        """The result's own JSON, and the cell's parameters."""
        return {"parameters": as_texts(self.parameters)} | self._record

    def __repr__(self) -> str:
        return f"<Cell {label(self.parameters)}, {self.status}: {self._headline}>"


def unanswered(place: dict[str, Any], status: str, reason: str) -> Cell:
    """A cell that is refused or unknown."""
    record = {"problem": as_texts(place), "status": status, **dict.fromkeys(ENDS), "reason": reason}
    return Cell(place, record, reason)


def unchecked(cell: Cell) -> Cell:
    """A cell that is kept without a certificate. Nothing in it has been checked in this run."""
    return replace(cell, _record=cell._record | {"checked": None} | earlier_optimum(cell))


def earlier_optimum(cell: Cell) -> dict[str, Any]:
    """The key of a kept cell for the optimum beside its strategy, which is not checked again."""
    if not (optimum := cell._record.get("optimum")):
        return {}
    kept = {key: value for key, value in optimum.items() if key != "checked_figures"}
    status = "bounds" if optimum["value"] is None else "computed"
    return {"optimum": kept | {"status": status, "checked": None}}


def cells_of(result: object, place: Place) -> list[Cell]:
    """A result as one cell; or a comparison of strategies as a cell for each."""
    if not isinstance(result, Result):
        raise TypeError(f"a table needs a function that returns a Result, not {shown(result)}")
    if isinstance(parts := getattr(result, "results", None), Mapping):
        return [Cell({**place, "strategy": k}, r.as_dict(), r._headline) for k, r in parts.items()]
    return [Cell({**place}, result.as_dict(), result._headline)]


@dataclass
class Answer:
    """All that comes back from one call."""

    cells: list[Cell]
    certificate: bytes | None = None
    problem: dict[str, Any] | None = None  # as the certificate states it
    files: dict[str, bytes] = field(default_factory=dict)  # the contents of the task's outputs
    interrupted: bool = False
    kept: bool = False  # from an earlier run


@dataclass
class Task:
    """The call for one cell, with all that it needs to be made on another machine."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    place: Place
    wants_certificate: bool
    outputs: dict[str, str]  # "draw", or a keyword that names a file to write; and the file's name
    earlier: Answer | None  # what the table's folder remembers of this cell
    folder: str  # where the names of files start from
    files: dict[str, bytes]  # the inputs, as they were when the range began
    layout: Layout = field(default_factory=Layout)  # of its diagram

    def __call__(self) -> Answer:
        with suppress(OSError):  # A cluster's worker starts elsewhere.
            os.chdir(self.folder)
        token = already_read.set(self.files)
        try:
            return self.keep() or self.solve()
        finally:
            already_read.reset(token)

    def keep(self) -> Answer | None:
        """An earlier run's answer. If it has a certificate, all that it shows comes from that."""
        answer = self.earlier
        if answer is None or answer.certificate is None:
            return answer and replace(answer, cells=[*map(unchecked, answer.cells)])
        certificate = Certificate(answer.certificate)
        command = command_of(self.function)
        try:
            job = command and command.prepare(*self.arguments, **self.keywords)
            result = restore(job, certificate) if isinstance(job, Job) else None
            if result is None:
                return None
            result = replace(result, seconds=answer.cells[0]._record["seconds"])
            (cell,) = cells_of(result, self.place)
            cell = replace(cell, _record=cell._record | earlier_optimum(answer.cells[0]))
            return replace(answer, cells=[cell], problem=certificate._problem)
        except (Rejected, ValueError, LookupError, TypeError, AttributeError, StopIteration):
            return None  # A new search will answer, or say what is wrong with the question.

    def solve(self) -> Answer:
        """Answer afresh, and collect the files that are written."""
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
        """Call the function, with `paths` for its outputs."""
        diagram = paths.pop("draw", None)
        interrupted = False
        try:
            result = self.function(*self.arguments, **self.keywords | paths)
        except Interrupted as interruption:
            result = interruption.result
            interrupted = True
        except Impossible as error:
            cell = unanswered(self.place, "refused", str(error))
            cell._record[IMPOSSIBLE] = {"depth": str(error.depth), "status": error.status}
            return self.with_certificate(Answer([cell]), error.certificate)
        except InputError as error:
            return Answer([unanswered(self.place, "refused", str(error))])
        answer = Answer(cells_of(result, self.place), interrupted=interrupted)
        if "theorem" in result.problem:  # Its certificate is a counterexample's, not its value's.
            return answer
        if diagram is not None and not interrupted and result.tree is not None:
            result._draw(diagram, self.layout)
        # A graded strategy's `certificate` is the optimum's, which is not its value.
        is_graded = "strategy" in result.problem
        evidence = result.strategy_certificate if is_graded else result.certificate
        return self.with_certificate(answer, evidence)

    def with_certificate(self, answer: Answer, certificate: Certificate | None) -> Answer:
        """The answer with its evidence, if there is any and it is to be saved."""
        if certificate is None or not self.wants_certificate:
            return answer
        return replace(answer, certificate=bytes(certificate), problem=certificate._problem)
