"""Filling a table: a task for each cell, and what is done with each answer."""

import logging
import re
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from carole.core.command import call
from carole.core.options import RunOptions
from carole.core.result import Interrupted, Result
from carole.drawing import writer_for
from carole.search.parallel.worker import pack
from carole.support.errors import InputError
from carole.support.files import PathLike, require_writable, write_file
from carole.support.numbers import parse_range
from carole.support.wording import plural
from carole.tabulating.cells import Answer, Cell, Task, unanswered
from carole.tabulating.folder import Folder
from carole.tabulating.question import Place, Question, beside, file_stem
from carole.tabulating.running import Run
from carole.tabulating.table import ResultTable

log = logging.getLogger("carole")

# The name of a file may hold two points as well, but not only numerals around them.
NUMERALS = re.compile(r"(?=.*\.\.)(?=.*[0-9])[0-9\s.,_^*():eE+-]+")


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

    A range is a `range`, or text such as "1..25". `certificate` names a folder.
    On Ctrl-C it raises Interrupted, whose `result` is the table so far.

    >>> import carole
    >>> [cell.value for cell in tabulate(carole.liar, questions="5..9", lies=1)]
    [4, 8, 16, 28, 50]
    """

    def read(value: Any, what: str) -> Any:
        if type(value) in (list, tuple) and any(map(is_range, value)):
            return [read(item, what) for item in value]
        return parse_range(value, what) if is_range(value) else value

    question = Question(
        function,
        tuple(read(value, f"argument {i}") for i, value in enumerate(arguments, 1)),
        {key: read(value, key) for key, value in keywords.items()},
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
    return isinstance(value, str) and NUMERALS.fullmatch(value) is not None


def portable(question: Question) -> bool:
    """A user's function may hold what cannot go to another process, such as an open file."""
    try:
        pack((question.function, question.arguments, question.keywords))
    except Exception:
        return False
    return True


def fill(
    question: Question,
    command: str,
    *,
    certificate: PathLike | None,
    outputs: dict[str, PathLike],
    jobs: int | str | None,
    scheduler: str | None,
) -> ResultTable:
    """`outputs` are the files that each cell writes, under names of its own."""
    keywords = question.keywords
    options = call(RunOptions, keywords | {"jobs": jobs})
    cores = options.jobs
    if certificate is not None and not options.proof:
        raise InputError("--certificate needs a proof, so it cannot go with --no-proof.")
    if scheduler is None and not portable(question):
        cores = 1
    folder = (
        None if certificate is None else Folder(certificate, question, command, options.time_limit)
    )
    found: dict[str, list[Cell]] = {}
    unwritten = dict.fromkeys(outputs, 0)
    kept = 0

    def task(place: Place) -> Task:
        arguments, given = question.at(place)
        if question.takes("jobs"):  # The cores are shared out by cell.
            given["jobs"] = 1 if len(question.places) > 1 else cores
        if given.get("checkpoint") is not None:
            given["checkpoint"] = str(Path(given["checkpoint"], file_stem(place)))
        paths = {key: beside(path, place) for key, path in outputs.items()}
        # Only a search can draw what is missing.
        earlier = folder.recall(place) if folder and all(map(Path.exists, paths.values())) else None
        names = {key: path.name for key, path in paths.items()}
        wanted = folder is not None
        return Task(
            question.function,
            arguments,
            given,
            place,
            wanted,
            names,
            earlier,
            start,
            question.files,
        )

    def finish(task: Task, answer: Answer) -> None:
        nonlocal kept
        if folder:
            folder.record(task.place, answer)
        found[file_stem(task.place)] = answer.cells
        kept += answer.kept
        for key, path in outputs.items():
            if key in answer.files:
                write_file(beside(path, task.place), answer.files[key])
            elif not answer.kept:
                unwritten[key] += 1

    def cells() -> list[Cell]:
        missing = "The run stopped before this cell."
        return [
            cell
            for place in question.places
            for cell in found.get(file_stem(place)) or [unanswered(place, "unknown", missing)]
        ]

    start = str(Path.cwd())
    run = Run(map(task, question.places), len(question.places), finish)
    with folder or nullcontext():
        try:
            for path in outputs.values():  # They may lie in the folder, which only now exists.
                require_writable(beside(path, question.places[0]))
            run.run(cores, scheduler)
        finally:
            all_cells = cells()
            answered = any(cell.lower is not None for cell in all_cells)
            if folder and answered:
                folder.write_manifest(all_cells)
            elif folder:
                folder.abandon()
    if all(cell.status == "refused" for cell in all_cells):
        raise InputError(all_cells[0]._headline)
    if kept:
        log.warning("Kept %s from an earlier run.", plural(kept, "finished cell"))
    if folder and not folder.tied:
        log.warning(
            "The certificates do not state the parameters, so the cells verify as unchecked."
        )
    for key, count in unwritten.items():
        if count:
            log.warning("--%s: nothing to show for %s.", key, plural(count, "cell"))
    table = ResultTable(question.title, question.ranges, all_cells, question.constants())
    if run.interrupted:
        raise Interrupted(table)  # type: ignore[arg-type]
    return table
