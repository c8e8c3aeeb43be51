"""A call of a function in which some arguments are ranges."""

import hashlib
import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

from carole.core.command import command_of
from carole.core.options import ResumableOptions
from carole.drawing import suffix_of
from carole.support.errors import InputError
from carole.support.numbers import (
    Exact,
    Values,
    combinations,
    parse_number,
    parse_range,
    range_text,
)
from carole.support.parameters import InputFile, OutputFile
from carole.support.wording import shown

# The letters that stand for the options in the papers and in --help.
LETTERS = {"questions": "q", "lies": "k", "depth": "d", "radius": "r", "base": "b", "coins": "t"}
LETTERS |= {"ranks": "n", "suits": "k", "seed": "s", "bias": "p"}
RUN_OPTIONS = {option.name for option in fields(ResumableOptions)}  # these ask nothing new
UNSAID = [("minimize", "worst"), ("blank", "reply"), ("base", "2")]  # defaults of shared options
LONGEST_NAME = 80  # of a cell's file, well within what file systems allow
NAME_DIGEST = 16  # digits of the digest that ends a name that had to be cut
LONGEST_VALUE = 60  # in a title
Place = dict[str, int]  # a value for each range


class Question:
    """Each item of a list is a parameter of its own: heap1, heap2, ..., or x0, x1, ....

    A saved folder is tied to the names of the function and its parameters. The command line has
    other names for a few of them, so `typed` says whether the question was asked there.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        keywords: Mapping[str, Any],
        typed: bool = False,
    ) -> None:
        self.function = function
        self.command = command_of(function)  # None for a user's own function
        self.name: str = getattr(function, "__name__", "function")
        self.renamed: dict[str, str] = {}
        if typed and self.command:
            self.name = self.command.words[-1]
            for name, parameter in self.command.parameters.items():
                self.renamed[name] = (parameter.kind and parameter.kind.typed_name) or name
        # The parameters that name a file for the function to write.
        self.written = self.command.named(OutputFile) if self.command else []
        try:
            signature = inspect.signature(function)
            signature.bind(*arguments, **keywords)
        except (TypeError, ValueError) as error:
            raise InputError(f"{shown(function)} cannot be called like that: {error}.") from None
        self.arguments = arguments
        self.keywords = dict(keywords)
        self.positional = [*signature.bind_partial(*arguments).arguments]
        self.gathers = any(  # whether the last of them is a *parameter
            signature.parameters[name].kind == inspect.Parameter.VAR_POSITIONAL
            for name in self.positional
        )
        self.defaults = {p.name: p.default for p in signature.parameters.values()}
        self.given: dict[str, Any] = {}  # every argument by its name
        self.substituted(self.given.setdefault)
        self.ranges = {
            name: parse_range(value, name)
            for name, value in self.given.items()
            if isinstance(value, Values)
        }
        for name, values in self.ranges.items():
            if values[0] < 0:
                raise InputError(f"{name}: {shown(values)} has negative numbers.")
        self.places = list(combinations(self.ranges))

    def substituted(
        self, change: Callable[[str, Any], Any]
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """The arguments and keywords, with a function of each parameter's name and value."""

        def changed(name: str, value: Any) -> Any:
            items = value if isinstance(value, list | tuple) else ()
            if not any(isinstance(item, Values) for item in items):
                return change(name, value)
            stem, first = ("x", 0) if name == "position" else (name.removesuffix("s"), 1)
            return [change(f"{stem}{i}", item) for i, item in enumerate(value, first)]

        named = self.positional[:-1] if self.gathers else self.positional
        arguments = [*map(changed, named, self.arguments)]
        if self.gathers:
            rest = self.arguments[len(named) :]
            listed = len(rest) == 1 and isinstance(rest[0], list | tuple)
            name = self.positional[-1]
            arguments += [changed(name, rest[0])] if listed else changed(name, rest)
        return tuple(arguments), {key: changed(key, v) for key, v in self.keywords.items()}

    def at(self, place: Place) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """The arguments and keywords for one cell."""
        return self.substituted(place.get)

    def stated(self) -> Iterator[tuple[str, Any]]:
        """The parameters that say what is asked, and that are not left as they would be."""
        for name, value in self.given.items():
            default = self.defaults.get(name)
            usual = type(value) is str and (value == default or (name, value) in UNSAID)
            asks = name not in RUN_OPTIONS and name not in self.written
            if asks and not usual and value is not None and value is not False:
                yield self.renamed.get(name, name), value

    @property
    def title(self) -> str:
        """The question in one line, such as "liar: lies=1, questions=5..9"."""
        parts = [name if v is True else f"{name}={spelt(v)}" for name, v in self.stated()]
        return f"{self.name}: {', '.join(parts)}".removesuffix(": ")

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The input files by name. They are read once, for the fingerprint and for every cell."""
        contents = {}
        for name in self.command.named(InputFile) if self.command else self.given:
            value = self.given.get(name)
            if isinstance(value, str | os.PathLike):
                with suppress(OSError, ValueError):
                    if Path(value).is_file():
                        contents[os.fspath(value)] = Path(value).read_bytes()
        return contents

    def fingerprint(self) -> tuple[str, bool]:
        """A digest of all but the extent of the ranges, and whether it settles what is asked."""
        digest = hashlib.sha256(self.name.encode())
        settled = self.command is not None
        for name, value in sorted(self.stated()):
            settled &= plain(value)
            written = ".." if name in self.ranges else spelt(value, whole=True)
            digest.update(ascii((name, written)).encode())
            if isinstance(value, str | os.PathLike) and os.fspath(value) in self.files:
                digest.update(hashlib.sha256(self.files[os.fspath(value)]).digest())
        return digest.hexdigest(), settled

    def constants(self) -> dict[str, Exact]:
        """The numbers that are the same in every cell."""
        found: dict[str, Exact] = {}
        for name, value in (self.defaults | self.given).items():
            if type(value) is str:
                with suppress(InputError):
                    value = parse_number(value, name)
            if type(value) in (int, Fraction) and name not in RUN_OPTIONS:
                found[name] = int(value) if value.denominator == 1 else value
        return found


def plain(value: object) -> bool:
    """Whether a value's text says all about it, as a function's name does not."""
    if isinstance(value, list | tuple):
        return all(map(plain, value))
    return isinstance(value, str | int | float | Fraction | Values | os.PathLike)


def spelt(value: object, whole: bool = False) -> str:
    """A value as a title shows it; or `whole`, as a fingerprint takes it."""
    if isinstance(value, range):
        return range_text(value)
    if isinstance(value, list | tuple):
        text = f"[{', '.join(spelt(item, whole) for item in value)}]"
    elif plain(value):
        text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    else:
        text = getattr(value, "__name__", type(value).__name__)
    return text if whole or len(text) <= LONGEST_VALUE else f"{text[:48]}...{text[-9:]}"


def with_letters(numbers: Mapping[str, Exact]) -> dict[str, Exact]:
    """The numbers under their names and under their letters, for a formula to use."""
    letters = {LETTERS[name]: value for name, value in numbers.items() if name in LETTERS}
    return {**letters, **numbers}


def as_texts(place: Mapping[str, object]) -> dict[str, str]:
    """A cell's parameters as JSON states them."""
    return {name: str(value) for name, value in place.items()}


def label(place: Mapping[str, object]) -> str:
    """A cell's parameters as a message states them."""
    return ", ".join(f"{name}={value}" for name, value in place.items())


def file_stem(place: Place) -> str:
    """A cell's name, in letters that every file system takes.

    >>> file_stem({"lies": 1, "questions": 12})
    'lies-1_questions-12'
    """
    stem = "_".join(f"{name}-{value}" for name, value in place.items())
    if len(stem) <= LONGEST_NAME:
        return stem
    end = "_" + hashlib.sha256(stem.encode()).hexdigest()[:NAME_DIGEST]
    return stem[: LONGEST_NAME - len(end)] + end


def beside(path: str | os.PathLike[str], place: Place) -> Path:
    """A cell's own file: tree.svg becomes tree_n-5.svg."""
    name = Path(path).name
    end = len(name) - len(suffix_of(path))
    return Path(path).with_name(f"{name[:end]}_{file_stem(place)}{name[end:]}")
