"""What a user may say about how a table is to be read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

from carole.reading.limits import Limits
from carole.support.errors import InputError
from carole.support.numbers import parse_count, parse_size
from carole.support.wording import shown

Label = str | int  # of a sheet, a row or a column: its name, or its number from 1


class Reading(TypedDict, total=False):
    """The keywords of `read_table`; docs/tables.md describes them."""

    sheet: Label | None
    header: int | str | None
    transpose: bool
    names: Label | None
    ignore: Label | Iterable[Label] | None
    weights: Label | None
    costs: Label | None
    blank: str
    literal: bool
    encoding: str | None


@dataclass(frozen=True)
class Settings:
    """The same, checked."""

    sheet: str | None = None
    header: int | None = None
    transpose: bool = False
    names: str | None = None
    ignore: tuple[str, ...] = ()
    weights: str | None = None
    costs: str | None = None
    blank: str = "reply"
    literal: bool = False
    encoding: str | None = None
    limits: Limits = field(default_factory=Limits)


def read_settings(how: Mapping[str, Any], max_size: int | str | None) -> Settings:
    if unknown := how.keys() - Reading.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    labels = ("sheet", "names", "weights", "costs")
    sheet, names, weights, costs = (None if how.get(k) is None else str(how[k]) for k in labels)
    ignore = () if how.get("ignore") is None else how["ignore"]
    several = isinstance(ignore, Iterable) and not isinstance(ignore, str)
    settings = Settings(
        sheet=sheet,
        header=None if how.get("header") is None else parse_count(str(how["header"]), "--header"),
        transpose=bool(how.get("transpose")),
        names=names,
        ignore=tuple(map(str, ignore if several else [ignore])),
        weights=weights,
        costs=costs,
        blank=how.get("blank", "reply"),
        literal=bool(how.get("literal")),
        encoding=how.get("encoding"),
        limits=Limits() if max_size is None else Limits(parse_size(str(max_size), "--max-size")),
    )
    if settings.blank not in ("reply", "unknown"):
        raise InputError(f"--blank: {shown(settings.blank)} is not one of reply, unknown.")
    if settings.literal and settings.blank == "unknown":
        raise InputError(
            "--literal reads a blank as a reply, so it cannot go with --blank unknown."
        )
    return settings
