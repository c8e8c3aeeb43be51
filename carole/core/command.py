"""Declaring a command. A function's signature is its only declaration.

Each parameter is annotated with its kind (see support/parameters.py), or else with a dataclass of
options. Callers see that dataclass's fields as keywords, and the function gets them bundled. The
command line is built from the same declaration.

The function as it is written is the *body*. The decorator puts a public function in its place. So
`liar(100, lies=2)` validates its arguments (`call`), has the body pose a `Job`, and gives that job
to `run`. That is why the body is annotated as returning a Job, while its callers get a Result.
"""

import inspect
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, is_dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

from carole.support.clock import read_time
from carole.support.parameters import Flag, Kind

if TYPE_CHECKING:
    from carole.core.result import Result
    from carole.core.run import Job

Value = TypeVar("Value")
Answer = TypeVar("Answer", bound="Result")
REQUIRED = inspect.Parameter.empty
returned: ContextVar[list[Any] | None] = ContextVar("returned", default=None)


@contextmanager
def collecting(results: list[Any] | None) -> Iterator[None]:
    """Meanwhile, append each command's result to `results`. If that is None, collect nothing."""
    token = returned.set(results)
    try:
        yield
    finally:
        returned.reset(token)


@dataclass(frozen=True)
class Parameter:
    """One parameter as callers see it. With no kind, it is for Python alone."""

    plain: inspect.Parameter  # as Python has it: the name, the default, and how it is passed
    kind: Kind | None

    @property
    def name(self) -> str:
        """Its keyword in Python."""
        return self.plain.name

    @property
    def is_variadic(self) -> bool:
        """Whether it takes any number of arguments."""
        return self.plain.kind == self.plain.VAR_POSITIONAL

    @property
    def flags(self) -> tuple[str, ...]:
        """Its flags on the command line. An argument that stands by itself has none."""
        if self.kind is not None and self.kind.flags:
            return self.kind.flags
        if self.plain.kind != self.plain.KEYWORD_ONLY:
            return ()
        prefix = "--no-" if self.plain.default is True else "--"
        return (prefix + self.name.replace("_", "-"),)

    @property
    def label(self) -> str:
        """What messages call it, as in "N" or "--lies"."""
        if self.flags:
            return self.flags[-1]
        return self.kind.placeholder if self.kind else self.name

    def read(self, given: Mapping[str, Any]) -> Any:
        """Its value among those given, validated. None stands for the default."""
        default = self.plain.default
        value = given.get(self.name, default)
        if value is None and default is not REQUIRED and not isinstance(self.kind, Flag):
            return default
        return self.kind.read(value, self.label) if self.kind else value


def parameters_of(declaration: Callable[..., Any]) -> Iterator[Parameter]:
    """The parameters of a function or of a dataclass, with groups of options spelt out."""
    for plain in inspect.signature(declaration).parameters.values():
        if is_dataclass(plain.annotation):
            yield from parameters_of(cast(type, plain.annotation))
        else:
            kind = getattr(plain.annotation, "__metadata__", [None])[0]
            yield Parameter(plain.replace(annotation=plain.empty), kind)


def call(declaration: Callable[..., Value], given: Mapping[str, Any]) -> Value:
    """Call a function or a dataclass with the given values, validated and bundled."""
    arguments = []
    keywords = {}
    for plain in inspect.signature(declaration).parameters.values():
        if is_dataclass(plain.annotation):
            keywords[plain.name] = call(cast(type, plain.annotation), given)
        elif plain.kind == plain.VAR_POSITIONAL:
            arguments += given.get(plain.name, ())
        else:
            kind = getattr(plain.annotation, "__metadata__", [None])[0]
            keywords[plain.name] = Parameter(plain, kind).read(given)
    return declaration(*arguments, **keywords)


class Command:
    """What is known about a declared function."""

    function: Callable[..., Any]  # the public one

    def __init__(self, body: Callable[..., Any], words: str, ignores: Collection[str]) -> None:
        self.body = body
        self.words = words.split()  # what is typed after `carole`
        self.ignores = ignores  # shared options that are accepted, but do nothing here
        self.parameters = {parameter.name: parameter for parameter in parameters_of(body)}
        self.signature = inspect.Signature([p.plain for p in self.parameters.values()])

    def prepare(self, /, *arguments: Any, **keywords: Any) -> Any:
        """Call the body. For a command that solves, this poses its job and does not run it."""
        return call(self.body, self.signature.bind(*arguments, **keywords).arguments)

    def named(self, kind: type[Kind]) -> list[str]:
        """The names of its parameters of one kind."""
        return [name for name, p in self.parameters.items() if isinstance(p.kind, kind)]

    def split(self, values: Mapping[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """Values by name, as the arguments and the keywords of a call."""
        keywords = dict(values)
        variadic = [name for name, parameter in self.parameters.items() if parameter.is_variadic]
        return tuple(keywords.pop(variadic[0], ())) if variadic else (), keywords

    def publish(self, finish: Callable[[Any, float], Value]) -> Callable[..., Value]:
        """The function that users call. `finish` gets the body's result, and its seconds."""

        @wraps(self.body)
        def function(*arguments: Any, **keywords: Any) -> Value:
            start = read_time()
            with collecting(None):  # One command may use another.
                prepared = self.prepare(*arguments, **keywords)
                result = finish(prepared, read_time() - start)
            if (results := returned.get()) is not None:
                results.append(result)
            return result

        vars(function).update(command=self, __signature__=self.signature)
        self.function = function
        return function


SOLVING: list[Command] = []  # every command that answers with a Result and takes ranges


def command_of(function: object) -> Command | None:
    """The declaration of one of carole's own functions."""
    found = getattr(function, "command", None)
    # A user's wrapper may have copied the attribute, and may ask another question.
    return found if isinstance(found, Command) and found.function is function else None


def declared(function: Callable[..., Any]) -> Command:
    """The declaration of a function that is known to have one."""
    return cast(Command, command_of(function))


def command(
    words: str = "", ignores: Collection[str] = ()
) -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    """Declare a function that returns its own result."""
    return lambda body: Command(body, words, ignores).publish(lambda result, _: result)


def solving(
    words: str, ignores: Collection[str] = ()
) -> Callable[[Callable[..., "Job[Answer] | Answer"]], Callable[..., Answer]]:
    """Declare a function that poses a job, which is then run. It may also answer at once."""

    def finish(posed: "Job[Answer] | Answer", seconds: float) -> Answer:
        from carole.core.run import Job, run  # `carole --help` does without the checker

        return run(posed.after(seconds)) if isinstance(posed, Job) else posed

    def declare(body: Callable[..., "Job[Answer] | Answer"]) -> Callable[..., Answer]:
        SOLVING.append(Command(body, words, ignores))
        return SOLVING[-1].publish(finish)

    return declare
