"""Any question, over ranges of its parameters."""

import re
from collections.abc import Callable
from typing import Any

from carole.core.result import Result
from carole.drawing import writer_for
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.numbers import parse_range
from carole.tabulating.filling import fill
from carole.tabulating.question import Question
from carole.tabulating.table import ResultTable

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
