"""What a user may say about how a table is to be read."""

from dataclasses import dataclass
from typing import Annotated

from carole.reading.limits import Limits
from carole.support.errors import InputError
from carole.support.parameters import Choice, Count, Flag, Size, Text


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options for reading a table. A sheet, row or column is given by name, or by number."""

    sheet: Annotated[str | None, Text("NAME", "The sheet to read. Default: the first.")] = None
    header: Annotated[
        int | None, Count("ROW", "The row of headings; 0 for none.", varies=False)
    ] = None
    transpose: Annotated[bool, Flag("The objects are in columns.")] = False
    names: Annotated[str | None, Text("COLUMN", "The names. Default: the first.")] = None
    ignore: Annotated[
        tuple[str, ...], Text("COLUMN", "Not a question. May be repeated.", repeated=True)
    ] = ()
    weights: Annotated[str | None, Text("COLUMN", "How likely each object is.")] = None
    costs: Annotated[str | None, Text("ROW", "What each question costs.")] = None
    blank: Annotated[str, Choice(["reply", "unknown"], "What an empty cell is.")] = "reply"
    literal: Annotated[bool, Flag("Each row is an object; each cell one reply as written.")] = False
    encoding: Annotated[str | None, Text("NAME", "Of the text, if the guess is wrong.")] = None
    max_size: Annotated[int | None, Size("SIZE", "Raise the limits on files.")] = None

    def __post_init__(self) -> None:
        if self.literal and self.blank == "unknown":
            raise InputError(
                "--literal reads a blank as a reply, so it cannot go with --blank unknown."
            )

    @property
    def limits(self) -> Limits:
        """How large a table may be."""
        return Limits() if self.max_size is None else Limits(self.max_size)
