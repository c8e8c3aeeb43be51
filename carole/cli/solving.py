"""What all commands that solve a game share: their options, and what they do with the result."""

import inspect
import json
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast, get_args

from typer import Option

import carole
from carole.cli.console import (
    ANSWERED,
    BOUNDS,
    INTERRUPTED,
    REJECTED,
    command_line,
    complain,
    reporter,
)
from carole.cli.tabulating import Report, require_rereadable, varies, with_ranges
from carole.support.errors import InputError

if TYPE_CHECKING:
    from carole.core.result import Result
    from carole.tabulating.table import ResultTable

    Command = Callable[..., Result]

Text = str | None

OUTPUT = "Save a table: .txt, .csv, .md, .tex, .json. Any integer may be a range, as in 1..25."
FORMATS = "Of a table: text, csv, markdown, latex, json or b-file."
PLOT = "plot"  # the one file that a command writes itself
FILE = re.compile(r"\b(FILE|ANSWERS)$")
RESERVED = ("manifest.json", "journal.jsonl", "checker.pyz")
PURPOSES = {
    "certificate": "the certificate",
    "draw": "the diagram",
    PLOT: "the plot",
    "output": "the table of results",
}


def option(usage: str, text: str) -> Any:
    name, _, value = usage.partition(" ")
    return Option(name, metavar=value or None, help=text, show_default=False)


def goals(
    *,
    minimize: Annotated[str, option("--minimize worst|mean", "Default: the worst case.")] = "worst",
    depth: Annotated[Text, option("--depth D", "With mean: never ask over D questions.")] = None,
    stop: Annotated[Text, option("--stop know|name", "Know the secret, or name it too.")] = None,
    fixed: Annotated[bool, option("--fixed", "Choose all questions before any reply.")] = False,
    strategy: Annotated[
        Text, option("--strategy NAME|FILE", "Grade greedy, entropy, or a file's tree or set.")
    ] = None,
) -> None:
    """The options of the games whose secrets are listed."""


def answer(
    command: "Command",
    inputs: dict[str, Any],
    usages: dict[str, str],
    *,
    certificate: Annotated[
        Text, option("--certificate FILE", "Save it: .json, .json.gz; with a range, a folder.")
    ] = None,
    no_proof: Annotated[bool, option("--no-proof", "Search only.")] = False,
    no_check: Annotated[bool, option("--no-check", "Leave the proof to carole verify.")] = False,
    draw: Annotated[Text, option("--draw FILE", "Save the diagram: .svg, .png, .txt, ...")] = None,
    as_json: Annotated[bool, option("--json", "Print JSON and nothing else.")] = False,
    output: Annotated[
        Text, Option("-o", "--output", metavar="FILE", help=OUTPUT, show_default=False)
    ] = None,
    format: Annotated[Text, option("--format NAME", FORMATS)] = None,
    show: Annotated[Text, option("--show KEY", "Tabulate this figure, such as total.")] = None,
    compare: Annotated[Text, option("--compare FORMULA", "Find the first disagreement.")] = None,
    time_limit: Annotated[Text, option("--time-limit SECONDS", "Then stop with bounds.")] = None,
    memory: Annotated[Text, option("--memory SIZE", "Cap the memo. Default: 2G.")] = None,
    jobs: Annotated[Text, option("--jobs N", "At most N cores. Default: all.")] = None,
    scheduler: Annotated[Text, option("--scheduler ADDRESS", "Run on a Dask cluster.")] = None,
    checkpoint: Annotated[Text, option("--checkpoint DIR", "Save progress; resume.")] = None,
) -> int:
    if certificate is not None and no_proof:
        raise InputError("--certificate needs a proof, so it cannot go with --no-proof.")
    inputs, report = with_ranges(inputs, usages), Report(output, format, as_json, show, compare)
    ranged = any(map(varies, inputs.values()))
    if "minimize" not in inputs:  # Only the games with `goals` have a search that comes in parts.
        require_whole(command.__name__, ranged, scheduler, checkpoint)
    sources = {
        name: path
        for name, path in inputs.items()
        if isinstance(path, str) and name != PLOT and FILE.search(usages[name])
    }
    outputs = {"certificate": certificate, "draw": draw, PLOT: inputs.get(PLOT), "output": output}
    check_outputs(sources, outputs, ranged)
    settings = {"proof": not no_proof, "check": not no_check}
    keywords = inputs | settings | {"time_limit": time_limit, "memory": memory}
    keywords |= {} if checkpoint is None else {"checkpoint": checkpoint}
    try:
        if ranged:
            return answer_table(command, keywords, outputs, report, jobs, scheduler)
        keywords |= {"jobs": jobs} | ({} if scheduler is None else {"scheduler": scheduler})
        return answer_once(command, keywords, certificate, draw, report)
    except carole.Rejected as reason:
        complain(str(reason))
        return REJECTED


def require_whole(name: str, ranged: bool, scheduler: Text, checkpoint: Text) -> None:
    if scheduler is not None and not ranged:
        raise InputError(f"--scheduler: {name} cannot share out one question, but only a range.")
    if checkpoint is not None:
        raise InputError(
            f"--checkpoint: {name} cannot resume one question. A range resumes from the folder "
            "of --certificate."
        )


def answer_once(
    command: "Command", keywords: dict[str, Any], certificate: Text, draw: Text, report: Report
) -> int:
    if report.wanted:
        from carole.tabulating.question import Question

        report.check(question := Question(command, (), keywords))
    try:
        result = command(**keywords)
        status = BOUNDS if result.status == "bounds" else ANSWERED
    except carole.Interrupted as interruption:
        result, status = interruption.result, INTERRUPTED
    reporter.flush()
    try:
        save(result, certificate, draw)
    finally:  # A full disk must not cost the answer, nor a closed pipe the files.
        if report.wanted:
            from carole.tabulating.cells import cells_of
            from carole.tabulating.table import ResultTable

            table = ResultTable(question.title, {}, cells_of(result, {}), question.constants())
            verdict = report.deliver(table)
            status = status if status == INTERRUPTED else verdict or status
        else:
            print(json.dumps(result.as_dict()) if report.as_json else result)
    return status


def answer_table(
    command: "Command",
    keywords: dict[str, Any],
    outputs: dict[str, Text],
    report: Report,
    jobs: Text,
    scheduler: Text,
) -> int:
    from carole.tabulating.filling import fill
    from carole.tabulating.question import Question

    report.check(question := Question(command, (), keywords))
    try:
        table = fill(
            question,
            command_line.get(),
            certificate=outputs["certificate"],
            outputs={key: path for key in ("draw", PLOT) if (path := outputs[key]) is not None},
            jobs=jobs,
            scheduler=scheduler,
        )
    except carole.Interrupted as interruption:
        reporter.flush()
        report.deliver(cast("ResultTable", interruption.result))
        return INTERRUPTED
    reporter.flush()
    return report.deliver(table)


def check_outputs(sources: dict[str, str], outputs: dict[str, Text], ranged: bool) -> None:
    from carole.drawing import writer_for
    from carole.support.files import require_writable

    if outputs["draw"] is not None:
        writer_for(outputs["draw"])
    taken = {}
    for name, source in sources.items():
        if ranged:
            require_rereadable(source)
        if name != "strategy" or Path(source).is_file():
            taken[Path(source).resolve()] = "the table" if name == "file" else f"the {name}"
    # With a range the certificate is a folder, which is yet to be made and may hold the others.
    folder = outputs["certificate"] if ranged else None
    for key, path in outputs.items():
        if path is None:
            continue
        target = Path(path).resolve()
        if folder is None or Path(folder).resolve() not in (target, target.parent):
            require_writable(path)
        elif key != "certificate" and target.name in RESERVED:
            raise InputError(f"{path}: the folder of certificates needs this name.")
        if (other := taken.setdefault(target, PURPOSES[key])) != PURPOSES[key]:
            raise InputError(f"{path}: {PURPOSES[key]} would overwrite {other}.")


def save(result: "Result", certificate: Text, draw: Text) -> None:
    if certificate is not None and result.certificate is not None:
        result.certificate.save(certificate)
    elif certificate is not None:
        complain(f"{certificate} is not written: this run has no certificate.")
    if draw is not None and result.tree is not None:
        result.draw(draw)
    elif draw is not None:
        complain(f"{draw} is not written: this run has no strategy to draw.")


def usage_of(parameter: inspect.Parameter) -> str:
    """As --help shows it: "N", or "--lies K"."""
    declared = get_args(parameter.annotation)[1]
    name = declared.default if isinstance(declared.default, str) else ""
    return f"{name} {declared.metavar or ''}".strip() or parameter.name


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
            inputs = {p.name: arguments.pop(p.name) for p in own}
            return answer(command, inputs, {p.name: usage_of(p) for p in own}, **arguments)

        run.__signature__ = inspect.Signature(own + shared)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in own + shared}
        return run

    return extend
