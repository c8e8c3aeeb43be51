"""The commands of `carole theorem`. An entry's parameters are its own, so they are read here."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, cast

import carole
from carole.cli.console import Exit, complain, reporter
from carole.core.command import command
from carole.core.options import AsJson, RunOptions
from carole.support.errors import InputError
from carole.support.files import require_writable
from carole.support.parameters import Flag, Kind
from carole.support.wording import shown

if TYPE_CHECKING:
    from carole.subjects.theorems import TheoremResult


@command("theorem list")
def list_entries(*, as_json: AsJson = False) -> int:
    """The catalogue: each statement, its source, hypotheses and default ranges."""
    entries = carole.theorem.list()
    print(json.dumps([e.as_dict() for e in entries]) if as_json else "\n\n".join(map(str, entries)))
    return Exit.ANSWERED


@command("theorem check", ignores=["proof", "check", "jobs"])
def check(
    *words: Annotated[str, Kind("NAME RANGES", "As --n 1..9.", optional=True)],
    everything: Annotated[bool, Flag("Every entry, on its default ranges.", "--all")] = False,
    certificate: Annotated[str | None, Kind("FILE", "Save a counterexample's.")] = None,
    as_json: AsJson = False,
    options: RunOptions,
) -> int:
    """Try a theorem on concrete cases, or give its smallest counterexample.

    For example: carole theorem check spencer-test --lies 2 --questions 1..20

    With --all, the time limit is for each entry.
    """
    if everything and (words or certificate is not None):
        raise InputError("--all cannot go with a name, ranges or --certificate.")
    try:
        if everything:
            return check_all(as_json, options)
        return check_one(words, certificate, as_json, options)
    except carole.Rejected as reason:
        complain(str(reason))
        return Exit.REJECTED


def read_words(words: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The words that stand alone, and the ranges that have names.

    >>> read_words(["survival", "--lies", "2", "questions=9..14"])
    (['survival'], {'lies': '2', 'questions': '9..14'})
    """
    alone = []
    ranges: dict[str, str] = {}
    rest = iter(words)
    for word in rest:
        name, equals, value = word.lstrip("-").partition("=")
        if not equals and not (word.startswith("-") and name[:1].isalpha()):
            alone.append(word)
            continue
        if not equals:
            value = next(rest, "")
        if not value:
            raise InputError(f"{shown(word)} is no option here, or lacks a range such as 1..10.")
        if name in ranges:
            raise InputError(f"--{name} is given twice.")
        ranges[name] = value
    return alone, ranges


def check_one(words: Sequence[str], path: str | None, as_json: bool, options: RunOptions) -> int:
    """Try the entry that the words name. A counterexample's certificate is saved at `path`."""
    from carole.subjects.theorems import check_entry, find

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
        result = check_entry(entry, ranges, options)
        status = {True: Exit.ANSWERED, False: Exit.REJECTED, None: Exit.BOUNDS}[result.holds]
    except carole.Interrupted as interruption:
        result = cast("TheoremResult", interruption.result)
        status = Exit.INTERRUPTED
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


def check_all(as_json: bool, options: RunOptions) -> int:
    """Try every entry, and print a line for each as soon as it is done."""
    from carole.subjects.theorems import check_each

    results = []
    interrupted = False

    def show(result: "TheoremResult") -> None:
        results.append(result)
        reporter.flush()
        if not as_json:
            mark = {True: "ok", False: "WRONG", None: "stopped"}[result.as_recorded]
            print(f"{mark:<8}{result.recorded:<11}{result._headline}", flush=True)

    try:
        for result in check_each(options):
            show(result)
    except carole.Interrupted as interruption:
        show(cast("TheoremResult", interruption.result))
        interrupted = True
    counts = Counter(result.as_recorded for result in results)
    summary = f"\n{counts[True]} of {len(results)} entries behave as recorded."
    print(json.dumps([result.as_dict() for result in results]) if as_json else summary)
    if interrupted:
        return Exit.INTERRUPTED
    if counts[False]:
        return Exit.REJECTED
    return Exit.BOUNDS if counts[None] else Exit.ANSWERED
