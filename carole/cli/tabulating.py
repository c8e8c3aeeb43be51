"""Ranges on the command line, and what is done with a table of results."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from carole.cli.console import ANSWERED, BAD_INPUT, BOUNDS, REJECTED, complain
from carole.support.errors import InputError
from carole.support.numbers import is_range, parse_range

if TYPE_CHECKING:
    from carole.tabulating.question import Question
    from carole.tabulating.table import ResultTable

# How --help writes a value tells whether it is a number. Others may hold two points as they like.
NUMBER = re.compile(r"\[?[A-Z]\]?|PEGS|COLORS|GAMES|HEAP\.\.\.")
NUMBERS = "X0,X1,..."


def with_ranges(inputs: dict[str, Any], usages: Mapping[str, str]) -> dict[str, Any]:
    """The inputs, with a `range` for each text that is one. A usage is "N" or "--lies K"."""

    def read(value: Any, usage: str) -> Any:
        what, metavar = usage.split()[0].strip("[]."), usage.split()[-1]
        if isinstance(value, list):
            return [read(item, usage) for item in value]
        if metavar == NUMBERS and is_range(value):
            if re.search(r",0[0-9]", value):
                raise InputError(f"{what}: commas part the counts, so write 1_000 for 1,000.")
            return [read(item, f"{what} N") for item in value.strip("()[] ").split(",")]
        return parse_range(value, what) if NUMBER.fullmatch(metavar) and is_range(value) else value

    return {name: read(value, usages[name]) for name, value in inputs.items()}


def varies(value: object) -> bool:
    return isinstance(value, range) or (isinstance(value, list) and any(map(varies, value)))


def require_rereadable(path: str) -> None:
    if path == "-" or (Path(path).exists() and not (Path(path).is_file() or Path(path).is_dir())):
        raise InputError(f"{path}: with a range this must be a file, and not a pipe.")


@dataclass(frozen=True)
class Report:
    """The options that say how a table is shown."""

    output: str | None
    format: str | None
    as_json: bool
    show: str | None
    compare: str | None

    @property
    def wanted(self) -> bool:
        return (self.output, self.format, self.show, self.compare) != (None,) * 4

    @property
    def printed(self) -> str:
        return "json" if self.as_json else (self.output is None and self.format) or "text"

    def check(self, question: "Question") -> None:
        """Fail before a long search, rather than after it."""
        from carole.tabulating import formats
        from carole.tabulating.comparing import read_formula

        name = self.format
        if name is None:
            name = self.printed if self.output is None else formats.format_of(self.output)
        formats.writer(name)
        if self.output is None and name != self.printed:
            raise InputError(f"--json cannot go with --format {name}, unless -o names a file.")
        if name == "b-file":
            formats.require_sequence(question.ranges)
        if self.compare is not None:
            read_formula(self.compare, question.constants(), question.ranges)

    def deliver(self, whole: "ResultTable") -> int:
        try:
            table = whole if self.show is None else whole.show(self.show)
        except InputError:
            print(whole.format(self.printed), end="")  # A slip must not cost the answers.
            raise
        try:
            if self.output is not None:
                table.save(self.output, self.format)
        finally:
            print(table.format(self.printed), end="")
        sys.stdout.flush()
        if self.printed in ("csv", "b-file", "json"):  # These have no notes.
            for line in table._sheet().gaps():
                complain(line)
        if self.compare is not None:
            comparison = table.compare(self.compare)
            (print if self.printed == "text" else complain)(str(comparison))
            if comparison.holds is False:
                return REJECTED
        return status_of(whole)


def status_of(table: "ResultTable") -> int:
    """A corner of a grid may be undefined, but a value that never makes sense is a mistake."""
    asked = [cell.parameters for cell in table if cell.status != "refused"]
    for name, values in table.ranges.items():
        if len({parameters[name] for parameters in asked}) < len(values):
            return BAD_INPUT
    return BOUNDS if any(cell.status in ("bounds", "unknown") for cell in table) else ANSWERED
