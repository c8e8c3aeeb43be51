"""The commands that show what a certificate holds: as a picture, in words, and as a game."""

import json
from collections.abc import Callable
from typing import Annotated

from typer import Argument, Option

import carole
from carole.cli.app import app
from carole.cli.console import ANSWERED, REJECTED, complain
from carole.cli.solving import Text, option
from carole.support.numbers import parse_size

File = Annotated[str, Argument(metavar="CERTIFICATE", help="As --certificate saves it.")]
Size = Annotated[str, option("--max-size SIZE", "The largest file to read (default 512M).")]
NoCheck = Annotated[bool, option("--no-check", "Check the strategy, but not the lower bound.")]


def accepted(file: str, action: Callable[[], object]) -> int:
    try:
        action()
    except carole.Rejected as reason:
        complain(f"{file}: rejected: {reason}")
        return REJECTED
    return ANSWERED


@app.command()
def draw(
    file: File,
    output: Annotated[
        Text, Option("-o", "--output", metavar="FILE", help="Save it. Default: print it as text.")
    ] = None,
    direction: Annotated[Text, option("--direction right|down", "Which way play runs.")] = None,
    merge: Annotated[
        Text, option("--merge positions|subtrees|none", "What is drawn only once.")
    ] = None,
    max_depth: Annotated[Text, option("--max-depth D", "Fold after D questions.")] = None,
    max_nodes: Annotated[Text, option("--max-nodes N", "Fold to at most N nodes.")] = None,
    no_check: NoCheck = False,
    max_size: Size = "512M",
) -> int:
    """A certificate's strategy as a picture, a key or a page.

    The suffix picks the format: .svg, .png, .pdf, .tex, .dot or .mmd for a picture; .md or .txt for
    a numbered key; .html for a page to click through; .json or .graphml for other programs.
    """
    from carole.api.draw import draw

    def action() -> None:
        drawn = draw(
            file,
            output,
            direction=direction,
            merge=merge,
            max_depth=max_depth,
            max_nodes=max_nodes,
            check=not no_check,
            max_size=parse_size(max_size, "--max-size"),
        )
        if output is None:
            print(drawn)

    return accepted(file, action)


@app.command()
def explain(
    file: File,
    as_json: Annotated[bool, option("--json", "Print JSON and nothing else.")] = False,
    max_size: Size = "512M",
) -> int:
    """Why no strategy does better: a certificate's argument, in words."""
    from carole.api.explain import explain

    def action() -> None:
        explained = explain(file, max_size=parse_size(max_size, "--max-size"))
        print(json.dumps(explained.as_dict()) if as_json else explained)

    return accepted(file, action)


@app.command()
def play(
    file: File,
    guess: Annotated[bool, option("--guess", "You ask, and carole is the adversary.")] = False,
    no_check: NoCheck = False,
    max_size: Size = "512M",
) -> int:
    """Play a certificate's game: carole finds your secret, or you find hers."""
    from carole.api.play import play

    limit = parse_size(max_size, "--max-size")
    return accepted(file, lambda: play(file, guess=guess, check=not no_check, max_size=limit))
