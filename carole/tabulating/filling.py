"""Filling a table: a task for each cell, and what is done with each answer."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from carole.core.command import Parameter, call, command_of
from carole.core.options import RunOptions
from carole.core.result import Interrupted, Result
from carole.drawing import Layout, writer_for
from carole.search.parallel.worker import pack
from carole.support.clock import log
from carole.support.errors import InputError
from carole.support.files import PathLike, require_writable, write_file
from carole.support.numbers import parse_range
from carole.support.wording import plural
from carole.tabulating.cells import Answer, Cell, Task, unanswered
from carole.tabulating.folder import Folder
from carole.tabulating.question import Place, Question, beside, file_stem
from carole.tabulating.running import Run
from carole.tabulating.table import ResultTable, table_of

# The name of a file may hold two points or brackets as well, but not only numerals around them.
NUMERALS = re.compile(r"(?=.*(\.\.|\[))(?=.*[0-9])[0-9\s.,_^*()\[\]:eE+-]+")


def tabulate(
    function: Callable[..., Result],
    /,
    *arguments: Any,
    certificate: PathLike | None = None,
    draw: PathLike | None = None,
    jobs: int | str | None = None,
    scheduler: str | None = None,
    **keywords: Any,
) -> ResultTable:
    """Call a function with every combination from the ranges among its arguments.

    A range is a `range`, or text such as "1..25", "2^(1..20)" or "[5,7,12]". `certificate` names a
    folder. On Ctrl-C it raises Interrupted, whose `result` is the table so far.

    >>> import carole
    >>> [cell.value for cell in tabulate(carole.liar, questions="5..9", lies=1)]
    [4, 8, 16, 28, 50]
    """
    command = command_of(function)
    declared = command.parameters if command else {}
    positional = (parameter for parameter in declared.values() if not parameter.flags)

    def read(value: Any, what: str, parameter: Parameter | None) -> Any:
        if type(value) in (list, tuple) and any(map(is_range, value)):
            return [parse_range(item, what) if is_range(item) else item for item in value]
        if not is_range(value):
            return value
        # "[1,4]" may also be one position, or a column's name. The parameter's kind can tell.
        kind = parameter.kind if parameter else None
        return kind.with_ranges(value, what) if kind else parse_range(value, what)

    question = Question(
        function,
        tuple(read(v, f"argument {i}", next(positional, None)) for i, v in enumerate(arguments, 1)),
        {key: read(value, key, declared.get(key)) for key, value in keywords.items()},
    )
    if not question.ranges:
        raise InputError('tabulate needs a range, such as range(1, 26) or "1..25".')
    if draw is not None:
        writer_for(draw)
    return fill(
        question,
        f"carole.tabulate, of {question.title}",
        certificate=certificate,
        outputs={} if draw is None else {"draw": draw},
        jobs=jobs,
        scheduler=scheduler,
    )


def is_range(value: object) -> bool:
    """Whether an argument is a range that is written as text."""
    return isinstance(value, str) and NUMERALS.fullmatch(value) is not None


def portable(question: Question) -> bool:
    """Whether the call can go to another process. A user's may hold an open file, say."""
    try:
        pack((question.function, question.arguments, question.keywords))
    except Exception:
        return False
    return True


class Unsaved(OSError):
    """A file could not be written. The work went on, and `result` is the table."""

    def __init__(self, fault: OSError, result: ResultTable) -> None:
        super().__init__(fault.errno, fault.strerror, fault.filename)
        self.result = result


@dataclass
class Filling:
    """A table while it is being filled: it makes the tasks, and takes in their answers."""

    question: Question
    folder: Folder | None
    outputs: dict[str, PathLike]
    cores: int | None
    layout: Layout
    start: str = field(default_factory=lambda: str(Path.cwd()))
    answers: dict[str, list[Cell]] = field(default_factory=dict)  # by the cell's name
    unwritten: Counter[str] = field(default_factory=Counter)  # the cells that lack each output
    kept: int = 0
    fault: OSError | None = None  # the first failure to write a file

    def task(self, place: Place) -> Task:
        """The work for one cell."""
        question = self.question
        arguments, keywords = question.at(place)
        if "jobs" in question.defaults:  # The cores are shared out by cell.
            keywords["jobs"] = 1 if len(question.places) > 1 else self.cores
        if keywords.get("checkpoint") is not None:
            keywords["checkpoint"] = str(Path(keywords["checkpoint"], file_stem(place)))
        paths = {key: beside(path, place) for key, path in self.outputs.items()}
        earlier = None
        if self.folder and all(map(Path.exists, paths.values())):  # Only a search can draw one.
            earlier = self.folder.recall(place)
        return Task(
            question.function,
            arguments,
            keywords,
            place,
            wants_certificate=self.folder is not None,
            outputs={key: path.name for key, path in paths.items()},
            earlier=earlier,
            folder=self.start,
            files=question.files,
            layout=self.layout,
        )

    def finish(self, task: Task, answer: Answer) -> None:
        """Keep an answer, and write its files."""
        self.answers[file_stem(task.place)] = answer.cells
        if answer.kept:
            self.kept += 1
        if self.folder:
            with self.writing():
                self.folder.record(task.place, answer)
        for key, path in self.outputs.items():
            if key in answer.files:
                with self.writing():
                    write_file(beside(path, task.place), answer.files[key])
            elif not answer.kept:
                self.unwritten[key] += 1

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A full disk must not cost the answers, so its error waits until the table is filled."""
        try:
            yield
        except OSError as error:
            self.fault = self.fault or error

    def cells(self) -> list[Cell]:
        """All the cells in order, with those that were not reached."""
        missing = "The run stopped before this cell."
        return [
            cell
            for place in self.question.places
            for cell in self.answers.get(file_stem(place), [unanswered(place, "unknown", missing)])
        ]

    def warn(self) -> None:
        """Say what the table itself does not show."""
        if self.kept:
            log.warning("Kept %s from an earlier run.", plural(self.kept, "finished cell"))
        for key in self.outputs:
            if count := self.unwritten[key]:
                log.warning("--%s: nothing to show for %s.", key, plural(count, "cell"))


def fill(
    question: Question,
    command: str,
    *,
    certificate: PathLike | None,
    outputs: dict[str, PathLike],
    jobs: int | str | None,
    scheduler: str | None,
    layout: Layout | None = None,
) -> ResultTable:
    """Answer every cell. `outputs` are the files that each one writes, under names of its own."""
    options = call(RunOptions, question.keywords | {"jobs": jobs})
    cores = options.jobs if scheduler is not None or portable(question) else 1
    folder = None
    if certificate is not None:
        if not options.proof:
            raise InputError("--certificate needs a proof, so it cannot go with --no-proof.")
        folder = Folder(certificate, question, command, options.time_limit)
    filling = Filling(question, folder, outputs, cores, layout or Layout())
    run = Run(map(filling.task, question.places), len(question.places), filling.finish)
    with folder or nullcontext():
        try:
            for path in outputs.values():  # They may lie in the folder, which only now exists.
                require_writable(beside(path, question.places[0]))
            run.run(cores, scheduler)
        finally:
            cells = filling.cells()
            if folder and (folder.digests or any(cell.lower is not None for cell in cells)):
                with filling.writing():
                    folder.write_manifest(cells)
            elif folder:
                folder.abandon()
    if all(cell.status == "refused" for cell in cells):
        raise InputError(cells[0]._headline)
    filling.warn()
    table = table_of(question, cells)
    if filling.fault:
        raise Unsaved(filling.fault, table)
    if run.interrupted:
        raise Interrupted(table)  # type: ignore[arg-type]
    return table
