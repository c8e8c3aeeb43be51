"""Building the command line from the declarations of the commands."""

import inspect
from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from functools import partial
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from carole.cli import certificates, compiling, theorems
from carole.core.command import REQUIRED, SOLVING, Command, Parameter, declared, parameters_of
from carole.core.options import OutputOptions, ResumableOptions
from carole.subjects.certificates.commands import draw, explain, play
from carole.support.parameters import Flag, InputFile, Size

SUBJECTS = ("trees", "liar", "codes", "cards")  # whose commands solve, in the order of --help
GROUPS = {
    "code": "Perfect codes, lexicodes, and the bounds on codes.",
    "theorem": "The papers' theorems, tried on concrete cases.",
}
HEADINGS = {  # in --help, by the name of the subject's folder or module
    "trees": "Trees and guessing games",
    "liar": "The liar game",
    "codes": "Codes, hats and Nim",
    "cards": "Cards",
    "certificates": "Certificates",
    "theorems": "Theorems",
}
OTHER_HEADING = "This installation"
Typed = dict[str, Any]  # the options that the user gave, by their names in Python


class BySubject(TyperGroup):
    """A group whose --help lists its commands by subject, each with its whole summary."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        sections: dict[str, list[tuple[str, str]]] = {
            heading: [] for heading in (*HEADINGS.values(), OTHER_HEADING)
        }
        for name, command in self.commands.items():
            summary = (command.help or "").partition("\n\n")[0]
            sections[heading_of(command)].append((name.ljust(width), summary))
        filled = {heading: rows for heading, rows in sections.items() if rows}
        for heading, rows in filled.items():
            with formatter.section(heading if len(filled) > 1 else "Commands"):
                formatter.write_dl(rows)


def heading_of(command: Any) -> str:
    """The heading under which --help lists a command. A group goes with its first command."""
    if isinstance(command, TyperGroup):
        return heading_of(next(iter(command.commands.values())))
    return str(command.rich_help_panel)


def build() -> typer.Typer:
    """The program, with all its commands."""
    app = typer.Typer(
        cls=BySubject,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(front)
    groups = {
        name: typer.Typer(cls=BySubject, rich_markup_mode=None, help=text)
        for name, text in GROUPS.items()
    }
    for name, group in groups.items():
        app.add_typer(group, name=name)

    def add(command: Command, act: Callable[[Typed], int], *shared: Parameter) -> None:
        *group, name = command.words
        hidden = list(command.ignores)
        if "checkpoint" not in command.parameters:
            hidden.append("checkpoint")  # It is taken only to say why it cannot serve.
        parameters = command.parameters | {p.name: p for p in shared}
        register(
            groups[group[0]] if group else app, name, command, act, parameters.values(), hidden
        )

    for subject in SUBJECTS:  # On import, each `@solving` adds its command to SOLVING.
        import_module(f"carole.subjects.{subject}.commands")
    shared = [*parameters_of(ResumableOptions), *parameters_of(OutputOptions)]
    for command in SOLVING:
        if command.words:
            add(command, partial(answer, command), *shared)
    as_json = next(parameter for parameter in shared if parameter.name == "as_json")
    add(declared(draw), partial(certificates.show, draw))
    add(declared(explain), partial(certificates.show, explain), as_json)
    add(declared(play), partial(certificates.show, play))
    printing = certificates.verify, theorems.list_entries, theorems.check, compiling.compile_all
    for function in printing:
        add(declared(function), partial(call_typed, declared(function)))
    return app


def show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"carole {version('carole')}")
        raise typer.Exit


def front(
    version: Annotated[
        bool, typer.Option("--version", callback=show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """How many questions does it take? The optimum, a strategy, and a checked proof."""


def answer(command: Command, typed: Typed) -> int:
    from carole.cli import answering  # `carole --help` does without all that this loads

    return answering.answer(command, typed)


def call_typed(command: Command, typed: Typed) -> int:
    """Run a command that prints for itself, and returns its exit status."""
    arguments, keywords = command.split(typed)
    return int(command.function(*arguments, **keywords))


def register(
    app: typer.Typer,
    name: str,
    command: Command,
    act: Callable[[Typed], int],
    parameters: Iterable[Parameter],
    hidden: Collection[str],
) -> None:
    """Add one command. typer reads its options from a signature, so one is made for it.

    When the command is used, `act` gets the options that were given, and returns the exit status.
    """
    # Those that must be given come first, which also fixes the order of a table's ranges.
    offered = sorted((p for p in parameters if p.kind), key=lambda p: not is_required(p))

    def callback(**values: Any) -> int:
        given = (p for p in offered if is_given(p, values[p.name]))
        return act({p.name: value_of(p, values[p.name]) for p in given})

    signature = inspect.Signature([for_typer(p, p.name in hidden) for p in offered])
    vars(callback)["__signature__"] = signature
    callback.__annotations__ = {p.name: p.annotation for p in signature.parameters.values()}
    # Unknown options are taken as arguments, so that -5 is refused as a number, not as an option.
    lenient = any(not p.flags and not isinstance(p.kind, InputFile) for p in offered)
    summary, _, _examples = (inspect.getdoc(command.body) or "").partition(">>>")
    subject = command.body.__module__.split(".")[2]  # as in carole.subjects.liar.commands
    app.command(
        name,
        help=summary,
        context_settings={"ignore_unknown_options": lenient},
        rich_help_panel=HEADINGS.get(subject, OTHER_HEADING),
    )(callback)


def is_required(parameter: Parameter) -> bool:
    return parameter.plain.default is REQUIRED


def written_default(parameter: Parameter) -> str | None:
    """Its default as a user would type it, unless its help text has to say that in words."""
    default = parameter.plain.default
    typeable = type(default) in (str, int, Fraction) and not isinstance(parameter.kind, Size)
    return str(default) if typeable else None


def is_given(parameter: Parameter, value: object) -> bool:
    """An option that only repeats its default is not given, so that it asks the same question."""
    return value not in (None, False, [], ()) and value != written_default(parameter)


def value_of(parameter: Parameter, value: object) -> object:
    """The value of an option that was given. For a flag, that is the opposite of its default."""
    return not parameter.plain.default if isinstance(parameter.kind, Flag) else value


def for_typer(parameter: Parameter, hidden: bool) -> inspect.Parameter:
    """A parameter as typer is to see it. Values stay text, for their kinds to read."""
    kind = parameter.kind
    assert kind is not None
    default = written_default(parameter)
    help = kind.help if default is None else f"{kind.help} Default: {default}."
    several = kind.repeated or parameter.is_variadic
    value_type: Any = list[str] | None if several else str | None
    absent: Any = REQUIRED if is_required(parameter) and not kind.optional else None
    if isinstance(kind, Flag):
        value_type, absent = bool, False
    if parameter.flags:
        placeholder = kind.placeholder or None
        how = typer.Option(
            *parameter.flags, metavar=placeholder, help=help, show_default=False, hidden=hidden
        )
    else:
        how = typer.Argument(metavar=kind.placeholder, help=help)
    annotation = Annotated[value_type, how]
    return inspect.Parameter(
        parameter.name, inspect.Parameter.KEYWORD_ONLY, default=absent, annotation=annotation
    )
