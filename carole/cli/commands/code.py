"""The commands of `carole code`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Typer

from carole.cli import code_bounds
from carole.cli.app import NUMERIC, app
from carole.cli.solving import Text, option, solving

if TYPE_CHECKING:
    from carole.core.result import Result
    from carole.subjects.codes.families import code

program = Typer(rich_markup_mode=None, help="Perfect codes, lexicodes, and the bounds on codes.")
app.add_typer(program, name="code")

Checks = Annotated[str, Argument(metavar="R", help="How many check digits.")]
Length = Annotated[str, Argument(metavar="N", help="How many digits a word has.")]


def choices(
    *,
    base: Annotated[str, option("--base B", "How many digits there are. Default: 2.")] = "2",
    extended: Annotated[bool, option("--extended", "Add a digit that makes sums 0.")] = False,
    dual: Annotated[bool, option("--dual", "Take the dual, after extending.")] = False,
    words: Annotated[bool, option("--words", "List the words.")] = False,
    only: Annotated[Text, option("--only size|distance|weights|radius", "Skip the rest.")] = None,
    encode: Annotated[Text, option("--encode MESSAGE", "Show its word.")] = None,
    decode: Annotated[Text, option("--decode WORD", "Show a nearest word of the code.")] = None,
) -> None:
    """The options of every code."""


def codes() -> "type[code]":
    from carole.subjects.codes.families import code

    return code


@program.command(context_settings=NUMERIC)
@solving(choices)
def hamming(r: Checks, **settings: Any) -> "Result":
    """The Hamming code with R check digits."""
    return codes().hamming(r, **settings)


@program.command()
@solving(choices)
def golay(**settings: Any) -> "Result":
    """The Golay code, in base 2 or 3."""
    return codes().golay(**settings)


@program.command(context_settings=NUMERIC)
@solving(choices)
def repetition(n: Length, **settings: Any) -> "Result":
    """The words of N equal digits."""
    return codes().repetition(n, **settings)


@program.command(context_settings=NUMERIC)
@solving(choices)
def vasilev(r: Checks, **settings: Any) -> "Result":
    """A perfect code with R check digits that is not linear."""
    return codes().vasilev(r, **settings)


@program.command(context_settings=NUMERIC)
@solving(choices)
def lexicode(
    n: Length,
    d: Annotated[str, Argument(metavar="D", help="The least distance between words.")],
    **settings: Any,
) -> "Result":
    """The greedy code of length N and distance D."""
    return codes().lexicode(n, d, **settings)


@program.command()
@solving(choices)
def check(
    file: Annotated[str, Argument(metavar="FILE", help="One word a line.")],
    generator: Annotated[bool, option("--generator", "The lines generate the code.")] = False,
    **settings: Any,
) -> "Result":
    """The properties of your own code."""
    return codes().check(file, generator=generator, **settings)


for command in (code_bounds.cover, code_bounds.pack):
    program.command(context_settings=NUMERIC)(command)
