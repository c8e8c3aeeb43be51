"""The commands."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument

import carole
from carole.cli.console import ANSWERED, BAD_INPUT, REJECTED, complain
from carole.cli.solving import Text, goals, option, solving
from carole.exact.errors import InputError
from carole.exact.numbers import parse_size
from carole.exact.words import printable

if TYPE_CHECKING:
    from carole.result import Result

# Unknown options are taken as arguments, so that -5 is refused as a number and not as an option.
NUMERIC = {"ignore_unknown_options": True}
Numbers = Annotated[Text, Argument(metavar="[N]", help="How many numbers, such as 10^6.")]
Exhaustive = Annotated[bool, option("--exhaustive", "Use no theorem but monotonicity and volume.")]

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"carole {version('carole')}")
        raise typer.Exit


@app.callback()
def front(
    version: Annotated[
        bool, typer.Option("--version", callback=show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """How many questions does it take? The optimum, a strategy, and a checked proof."""


@app.command()
@solving(goals)
def tree(
    file: Annotated[str, Argument(metavar="FILE", help="A CSV table, or a list of questions.")],
    literal: Annotated[
        bool, option("--literal", "Each row is an object; each cell one reply as written.")
    ] = False,
    **settings: Any,
) -> "Result":
    """The best identification tree for a table.

    It has a row for each object, with its name first, and a column for each question.
    """
    return carole.tree(file, literal=literal, **settings)


@app.command(context_settings=NUMERIC)
@solving(goals)
def number(
    n: Annotated[str, Argument(metavar="N", help="Such as 20, 1,000 or 2^10.")], **settings: Any
) -> "Result":
    """Higher or lower, on 1..N."""
    return carole.number(n, **settings)


@app.command(context_settings=NUMERIC)
@solving()
def liar(
    n: Numbers = None,
    lies: Annotated[Text, option("--lies K", "How many replies may be false.")] = None,
    questions: Annotated[Text, option("--questions Q", "Find the largest N for Q.")] = None,
    position: Annotated[Text, option("--position X0,X1,...", "Numbers by lies told.")] = None,
    ask: Annotated[str, option("--ask subset|threshold", "Any set, or only up to m.")] = "subset",
    exhaustive: Exhaustive = False,
    **settings: Any,
) -> "Result":
    """The fewest questions to find one of N numbers, despite lies."""
    return carole.liar(
        n,
        lies=lies,
        questions=questions,
        position=position,
        ask=ask,
        exhaustive=exhaustive,
        **settings,
    )


@app.command(context_settings=NUMERIC)
@solving()
def spencer(
    questions: Annotated[str, option("--questions Q", "How many questions Paul has.")],
    lies: Annotated[str, option("--lies K", "How many replies may be false.")],
    n: Numbers = None,
    exhaustive: Exhaustive = False,
    **settings: Any,
) -> "Result":
    """Spencer's test for the liar game, beside the true answer.

    With N, his verdict on it; without, the largest N that he allows.
    """
    return carole.spencer(n, questions=questions, lies=lies, exhaustive=exhaustive, **settings)


@app.command()
def verify(
    files: Annotated[list[str], Argument(metavar="CERTIFICATE...")],
    as_json: Annotated[bool, option("--json", "Print JSON and nothing else.")] = False,
    max_size: Annotated[
        str, option("--max-size SIZE", "The largest file to read, unpacked (default 512M).")
    ] = "512M",
) -> int:
    """Check certificates, and print each claim in words."""
    limit, status, records = parse_size(max_size, "--max-size"), ANSWERED, []
    for file in files:
        record: dict[str, Any] = {"file": file, "accepted": False}
        try:
            claim = carole.verify(file, max_size=limit)
        except carole.Rejected as reason:
            complain(f"{file}: rejected: {reason}")
            status, record["reason"] = max(status, REJECTED), str(reason)
        except InputError as error:
            complain(str(error))
            status, record["reason"] = BAD_INPUT, str(error)
        else:
            settled = claim.lower == claim.upper
            record |= {
                "accepted": True,
                "status": "proved" if settled else "bounds",
                "value": str(claim.lower) if settled else None,
                "lower": str(claim.lower),
                "upper": str(claim.upper),
                "claim": str(claim),
            }
            if not as_json:
                print(f"{printable(file)}: accepted. {claim}", flush=True)
        records.append(record)
    if as_json:
        print(json.dumps(records if len(records) > 1 else records[0]))
    return status
