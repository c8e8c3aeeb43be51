"""What a user may say about how a table is to be read."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Annotated, Any, ClassVar

from carole.reading.limits import Limits
from carole.support.errors import InputError
from carole.support.numbers import parse_number
from carole.support.parameters import Choice, Count, Flag, Number, Size, Text

Texts = tuple[str, ...]
# The options of the first release. With any other, a certificate cannot be from that release.
EARLIER = "sheet header transpose names ignore weights costs blank literal encoding max_size"
NOT_LITERAL = ("measure", "lists", "tolerance", "unknown", "split", "percent", "max_unknown")


class Percentage(Number):
    """An exact number from 0 to 100, with or without its sign."""

    def read(self, value: Any, what: str) -> Fraction:
        number = parse_number(str(value).strip().removesuffix("%"), what)
        if number > 100:
            raise InputError(f"{what} is a percentage, so it must be at most 100.")
        return number


class Assignments(Text):
    """Texts of the form NAME=VALUE. In Python, a mapping will do."""

    def read(self, value: Any, what: str) -> str | Texts:
        if isinstance(value, Mapping):
            value = [
                f"{name}={','.join(map(str, item)) if isinstance(item, list | tuple) else item}"
                for name, item in value.items()
            ]
        return super().read(value, what)


def columns(help: str) -> Text:
    """The kind of an option that names some columns."""
    return Text("COLUMN", help, repeated=True)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options for reading a table. A sheet, row or column is given by name, or by number."""

    earlier: ClassVar[bool] = False

    sheet: Annotated[str | None, Text("NAME", "The sheet to read. Default: the first.")] = None
    header: Annotated[
        int | None, Count("ROW", "The row of headings; 0 for none.", varies=False)
    ] = None
    transpose: Annotated[bool, Flag("The objects are in columns.")] = False
    names: Annotated[str | None, Text("COLUMN", "The names. Default: the first.")] = None
    ignore: Annotated[Texts, columns("Not a question. May be repeated; * is any text.")] = ()
    only: Annotated[Texts, columns("Ask only such columns.")] = ()
    drop: Annotated[Texts, Text("ROW", "Leave out this object.", repeated=True)] = ()
    max_unknown: Annotated[
        Fraction | None, Percentage("PERCENT", "Leave out rows with more unknown cells.")
    ] = None
    weights: Annotated[str | None, Text("COLUMN", "How likely each object is.")] = None
    costs: Annotated[str | None, Text("ROW", "What each question costs.")] = None
    cost: Annotated[Texts, Assignments("COLUMN=C", "What this one costs.", repeated=True)] = ()
    measure: Annotated[Texts, columns("Numbers or ranges: ask if it is under a cut.")] = ()
    tolerance: Annotated[Fraction | None, Percentage("PERCENT", "Widen every range.")] = None
    states: Annotated[Texts, columns("Each cell is one reply as written.")] = ()
    lists: Annotated[Texts, columns("No ranges or codes: [4, 10] is 4 or 10.")] = ()
    unknown: Annotated[Texts, Text("TEXT", "A code for any reply.", repeated=True)] = ()
    split: Annotated[Texts, Text("TEXT", "It parts the replies in a cell.", repeated=True)] = ()
    percent: Annotated[
        Fraction | None, Percentage("P", "Percentages: + from P, - up to 100-P, else both.")
    ] = None
    two_way: Annotated[bool, Flag("Every question has two leads.")] = False
    ordered: Annotated[
        Texts, Assignments("COLUMN", "Split only in order, or as in size=S,M,L.", repeated=True)
    ] = ()
    blank: Annotated[str, Choice(["reply", "unknown"], "What an empty cell is.")] = "reply"
    literal: Annotated[bool, Flag("Each row is an object; each cell one reply as written.")] = False
    encoding: Annotated[str | None, Text("NAME", "Of the text, if the guess is wrong.")] = None
    max_size: Annotated[int | None, Size("SIZE", "Raise the limits on files.")] = None

    def __post_init__(self) -> None:
        if self.literal and self.blank == "unknown":
            raise InputError(
                "--literal reads a blank as a reply, so it cannot go with --blank unknown."
            )
        for name in self.given():
            if self.literal and name in NOT_LITERAL:
                raise InputError(
                    f"--literal reads each cell as written, so it cannot go with {flag(name)}."
                )
        if self.percent is not None and self.percent <= 50:
            raise InputError("--percent must be over 50, or a test would be both + and -.")
        if "" in self.split:
            raise InputError("--split needs the text that parts replies, such as a comma.")

    def given(self) -> list[str]:
        """The names of the options that are not as by default."""
        return [f.name for f in fields(self) if getattr(self, f.name) != f.default]

    def as_earlier(self) -> "Settings | None":
        """The same options for the reading of the first release, if it had them all."""
        if not {*self.given()} <= {*EARLIER.split()}:
            return None
        return EarlierSettings(**{name: getattr(self, name) for name in self.given()})

    @property
    def limits(self) -> Limits:
        """How large a table may be."""
        return Limits() if self.max_size is None else Limits(self.max_size)


class EarlierSettings(Settings):
    """Reading as the first release did, which serves only to recognise its certificates.

    It knew no measurements or laboratory codes, told dashes apart, gave a blank no name, and did
    not look for the names by their heading.
    """

    earlier = True


def flag(name: str) -> str:
    """An option as it is typed."""
    return f"--{name.replace('_', '-')}"
