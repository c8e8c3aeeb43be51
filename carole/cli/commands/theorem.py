"""The commands of `carole theorem`."""

import json
from collections import Counter
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Typer

import carole
from carole.cli.app import NUMERIC, app
from carole.cli.console import ANSWERED, BOUNDS, INTERRUPTED, REJECTED, complain, reporter
from carole.cli.solving import Text, option
from carole.support.errors import InputError
from carole.support.wording import shown

if TYPE_CHECKING:
    from carole.subjects.theorems.results import TheoremResult

program = Typer(rich_markup_mode=None, help="The papers' theorems, tried on concrete cases.")
app.add_typer(program, name="theorem")

Json = Annotated[bool, option("--json", "Print JSON and nothing else.")]


@program.command("list")
def list_entries(as_json: Json = False) -> None:
    """The catalogue: each statement, its source, hypotheses and default ranges."""
    from carole.subjects.theorems.checking import list_theorems

    entries = list_theorems()
    print(json.dumps([e.as_dict() for e in entries]) if as_json else "\n\n".join(map(str, entries)))


@program.command(context_settings=NUMERIC)
def check(
    words: Annotated[list[str] | None, Argument(metavar="NAME RANGES", help="As --n 1..9.")] = None,
    everything: Annotated[bool, option("--all", "Every entry, on its default ranges.")] = False,
    certificate: Annotated[Text, option("--certificate FILE", "Save a counterexample's.")] = None,
    as_json: Json = False,
    time_limit: Annotated[Text, option("--time-limit SECONDS", "For each entry.")] = None,
    memory: Annotated[Text, option("--memory SIZE", "Cap the memo. Default: 2G.")] = None,
    jobs: Annotated[Text, option("--jobs N", "At most N cores. A check uses one.")] = None,
) -> int:
    """Try a theorem on concrete cases, or give its smallest counterexample.

    For example: carole theorem check spencer-test --lies 2 --questions 1..20
    """
    from carole.core import options

    if everything and (words or certificate is not None):
        raise InputError("--all cannot go with a name, ranges or --certificate.")
    limits = options.resources(time_limit, memory, jobs)
    try:
        if everything:
            return check_all(as_json, *limits)
        return check_one(words or [], certificate, as_json, *limits)
    except carole.Rejected as reason:
        complain(str(reason))
        return REJECTED


def read_words(words: list[str]) -> tuple[list[str], dict[str, str]]:
    """The words that stand alone, and the ranges that have names.

    >>> read_words(["survival", "--lies", "2", "questions=9..14"])
    (['survival'], {'lies': '2', 'questions': '9..14'})
    """
    alone, ranges, rest = [], dict[str, str](), iter(words)
    for word in rest:
        name, equals, value = word.lstrip("-").partition("=")
        if not equals and not (word.startswith("-") and name[:1].isalpha()):
            alone.append(word)
            continue
        if not (value := value if equals else next(rest, "")):
            raise InputError(f"{shown(word)} is no option here, or lacks a range such as 1..10.")
        if name in ranges:
            raise InputError(f"--{name} is given twice.")
        ranges[name] = value
    return alone, ranges


def check_one(words: list[str], path: Text, as_json: bool, seconds: float, memory: int) -> int:
    from carole.subjects.theorems.checking import check_entry, find
    from carole.support.files import require_writable

    alone, ranges = read_words(words)
    if not alone:
        raise InputError("Give the name of a theorem, or --all. See carole theorem list.")
    entry = find(alone[0])
    if len(alone) == 2 and len(entry.spans) == 1 and not ranges:
        ranges = dict.fromkeys(entry.spans, alone[1])
    elif alone[1:]:
        known = " and ".join(f"--{name}" for name in entry.spans) or "none"
        raise InputError(f"{shown(alone[-1])} belongs to no parameter. {entry.name} has {known}.")
    if path is not None:
        require_writable(path)
    try:
        result = check_entry(entry, ranges, seconds, memory)
        status = {True: ANSWERED, False: REJECTED, None: BOUNDS}[result.holds]
    except carole.Interrupted as interruption:
        result, status = cast("TheoremResult", interruption.result), INTERRUPTED
    reporter.flush()
    try:
        if path is not None and result.certificate is not None:
            result.certificate.save(path)
        elif path is not None:
            lacks = "this counterexample has none" if result.holds is False else "nothing failed"
            complain(f"{path} is not written: {lacks}.")
    finally:
        print(json.dumps(result.as_dict()) if as_json else result)
    return status


def check_all(as_json: bool, seconds: float, memory: int) -> int:
    from carole.subjects.theorems.checking import check_each

    results, interrupted = [], False

    def show(result: "TheoremResult") -> None:
        results.append(result)
        reporter.flush()
        if not as_json:
            mark = {True: "ok", False: "WRONG", None: "stopped"}[result.as_recorded]
            print(f"{mark:<8}{result.recorded:<11}{result._headline}", flush=True)

    try:
        for result in check_each(seconds, memory):
            show(result)
    except carole.Interrupted as interruption:
        show(cast("TheoremResult", interruption.result))
        interrupted = True
    counts = Counter(result.as_recorded for result in results)
    summary = f"\n{counts[True]} of {len(results)} entries behave as recorded."
    print(json.dumps([result.as_dict() for result in results]) if as_json else summary)
    if interrupted:
        return INTERRUPTED
    return REJECTED if counts[False] else BOUNDS if counts[None] else ANSWERED
