"""What all commands that solve a game share: their options, and what they do with the result."""

import inspect
import json
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import carole
from carole.cli.console import ANSWERED, BOUNDS, INTERRUPTED, REJECTED, complain, reporter
from carole.exact.errors import InputError

if TYPE_CHECKING:
    from carole.result import Result

    Command = Callable[..., Result]

Text = str | None


def option(usage: str, text: str) -> Any:
    name, _, value = usage.partition(" ")
    return Option(name, metavar=value or None, help=text, show_default=False)


def goals(
    *,
    minimize: Annotated[str, option("--minimize worst|mean", "Default: the worst case.")] = "worst",
    depth: Annotated[Text, option("--depth D", "With mean: never ask over D questions.")] = None,
    stop: Annotated[Text, option("--stop know|name", "Know the secret, or name it too.")] = None,
    fixed: Annotated[bool, option("--fixed", "Choose all questions before any reply.")] = False,
    strategy: Annotated[Text, option("--strategy NAME", "Grade greedy or entropy.")] = None,
) -> None:
    """The options of the games whose secrets are listed."""


def answer(
    command: "Command",
    inputs: dict[str, Any],
    *,
    certificate: Annotated[Text, option("--certificate FILE", "Save it: .json, .json.gz.")] = None,
    no_proof: Annotated[bool, option("--no-proof", "Search only.")] = False,
    no_check: Annotated[bool, option("--no-check", "Leave the proof to carole verify.")] = False,
    draw: Annotated[Text, option("--draw FILE", "Save the diagram: .svg, .dot, .txt.")] = None,
    as_json: Annotated[bool, option("--json", "Print JSON and nothing else.")] = False,
    time_limit: Annotated[Text, option("--time-limit SECONDS", "Then stop with bounds.")] = None,
    memory: Annotated[Text, option("--memory SIZE", "Cap the memo. Default: 2G.")] = None,
    jobs: Annotated[Text, option("--jobs N", "At most N cores. The search uses one.")] = None,
) -> int:
    if certificate is not None and no_proof:
        raise InputError("--certificate needs a proof, so it cannot go with --no-proof.")
    check_outputs(inputs.get("file"), certificate, draw)
    try:
        result = command(
            **inputs,
            proof=not no_proof,
            check=not no_check,
            time_limit=time_limit,
            memory=memory,
            jobs=jobs,
        )
        status = BOUNDS if result.status == "bounds" else ANSWERED
    except carole.Interrupted as interruption:
        result, status = interruption.result, INTERRUPTED
    except carole.Rejected as reason:
        complain(f"The checker rejected the search's own proof, which is a bug in carole: {reason}")
        return REJECTED
    reporter.flush()
    try:
        save(result, certificate, draw)
    finally:  # A full disk must not cost the answer, nor a closed pipe the files.
        print(json.dumps(result.as_dict()) if as_json else result)
    return status


def check_outputs(source: Text, certificate: Text, draw: Text) -> None:
    from carole.drawing import writer_for
    from carole.files import require_writable

    if draw is not None:
        writer_for(draw)
    taken = {} if source is None else {Path(source).resolve(): "the table"}
    for path, purpose in ((certificate, "the certificate"), (draw, "the diagram")):
        if path is not None:
            require_writable(path)
            if (other := taken.setdefault(Path(path).resolve(), purpose)) != purpose:
                raise InputError(f"{path}: {purpose} would overwrite {other}.")


def save(result: "Result", certificate: Text, draw: Text) -> None:
    if certificate is not None and result.certificate is not None:
        result.certificate.save(certificate)
    elif certificate is not None:
        complain(f"{certificate} is not written: this run has no certificate.")
    if draw is not None and result.tree is not None:
        result.draw(draw)
    elif draw is not None:
        complain(f"{draw} is not written: this run has no strategy to draw.")


def solving(*groups: Callable[..., None]) -> "Callable[[Command], Callable[..., int]]":
    """Give a command the options of the groups, and those of `answer`, as keywords."""

    def parameters(*functions: Callable[..., object]) -> list[inspect.Parameter]:
        found = (p for f in functions for p in inspect.signature(f).parameters.values())
        return [p for p in found if p.kind != p.VAR_KEYWORD]

    def extend(command: "Command") -> Callable[..., int]:
        own = parameters(command, *groups)
        shared = [p for p in parameters(answer) if p.kind == p.KEYWORD_ONLY]

        @wraps(command)
        def run(**arguments: Any) -> int:
            return answer(command, {p.name: arguments.pop(p.name) for p in own}, **arguments)

        run.__signature__ = inspect.Signature(own + shared)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in own + shared}
        return run

    return extend
