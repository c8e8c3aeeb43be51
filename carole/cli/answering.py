"""What the command line does around a command that solves: its ranges, files and exit status."""

import json
import sys
from pathlib import Path
from typing import Any, cast

from carole.cli.console import Exit, command_line, complain, print_result, reporter
from carole.cli.early import answering_early
from carole.core.command import Command, call
from carole.core.options import OutputOptions
from carole.core.result import Impossible, Interrupted, Result
from carole.drawing import ONLY_LIARS, Layout, writer_for
from carole.proofs.checker import Rejected
from carole.proofs.checker.manifest import MANIFEST
from carole.proofs.runnable import CHECKER
from carole.support.errors import InputError
from carole.support.files import require_writable
from carole.support.interrupts import postponed
from carole.support.parameters import InputFile, Kind, OutputFile
from carole.tabulating import formats
from carole.tabulating.cells import cells_of
from carole.tabulating.folder import JOURNAL
from carole.tabulating.latex import statuses_differ
from carole.tabulating.question import Question
from carole.tabulating.table import ResultTable, read_formula, table_of

LIAR_COMMANDS = ("liar", "spencer")
PURPOSES = {"draw": "diagram", "output": "table of results"}  # where the name does not say it


def answer(command: Command, typed: dict[str, Any]) -> int:
    """Answer one question or a table of them, and return the exit status.

    A `Question` here is the call that the user asked for, and not a question in a game. `typed`
    holds the options that were given, still as text: for `carole liar 100 --lies 2` it is
    {"n": "100", "lies": "2"}. They are validated when the command's function is called.
    """
    outputs = call(OutputOptions, typed)
    own = {name: value for name, value in typed.items() if name in command.parameters}
    if outputs.certificate is not None and not own.get("proof", True):
        raise InputError("--certificate needs a proof, so it cannot go with --no-proof.")
    for name, value in own.items():
        parameter = command.parameters[name]
        own[name] = cast(Kind, parameter.kind).with_ranges(value, parameter.label)
    question = Question(command.function, *command.split(own), typed=True)
    if "checkpoint" not in command.parameters:
        require_whole(question, typed)
    check_files(command, typed, bool(question.ranges))
    if outputs.notation is not None and command.words[-1] not in LIAR_COMMANDS:
        raise InputError(ONLY_LIARS)
    check_layout(outputs, is_table=bool(question.ranges) or outputs.want_table)
    if question.ranges or outputs.want_table:
        check_table(question, outputs)
    try:
        if question.ranges:
            return answer_table(question, typed, outputs)
        with answering_early(outputs.certificate):
            return answer_once(question, outputs)
    except Rejected as reason:
        complain(str(reason))
        return Exit.REJECTED


def answer_once(question: Question, outputs: OutputOptions) -> int:
    """Answer a question that has no range, save the files, and print the result."""
    try:
        # This is the public function, such as `carole.liar`, which poses the job and runs it.
        result = question.function(*question.arguments, **question.keywords)
        status = Exit.BOUNDS if result.status == "bounds" else Exit.ANSWERED
    except Interrupted as interruption:
        result = interruption.result
        status = Exit.INTERRUPTED
    except Impossible as error:
        reporter.flush()
        save_certificate(error, outputs)
        raise
    reporter.flush()
    try:
        with postponed() as ctrl_c:
            save_certificate(result, outputs)
        if ctrl_c.is_due:
            status = Exit.INTERRUPTED
        else:
            save_diagram(result, outputs)
    finally:  # A full disk must not cost the answer, nor a closed pipe the files.
        if outputs.want_table:
            table = table_of(question, cells_of(result, {}))
            verdict = deliver(table, outputs)
            if verdict and status != Exit.INTERRUPTED:
                status = verdict
        elif outputs.as_json:
            print(json.dumps(result.as_dict()))
        else:
            print_result(result)
    return status


def answer_table(question: Question, typed: dict[str, Any], outputs: OutputOptions) -> int:
    from carole.tabulating.filling import Unsaved, fill  # It loads the workers.

    files = {name: typed[name] for name in ["draw", *question.written] if name in typed}
    question.keywords.pop("scheduler", None)  # It is the cells that are shared out.
    try:
        table = fill(
            question,
            command_line.get(),
            certificate=outputs.certificate,
            outputs=files,
            layout=layout_of(outputs),
            jobs=typed.get("jobs"),
            scheduler=typed.get("scheduler"),
        )
    except Interrupted as interruption:
        reporter.flush()
        deliver(cast(ResultTable, interruption.result), outputs)
        return Exit.INTERRUPTED
    except Unsaved as fault:
        reporter.flush()
        deliver(fault.result, outputs)
        raise
    reporter.flush()
    return deliver(table, outputs)


def require_whole(question: Question, typed: dict[str, Any]) -> None:
    """Refuse --checkpoint and --scheduler where one search cannot be resumed or shared out."""
    if "scheduler" in typed and not question.ranges:
        raise InputError(
            f"--scheduler: {question.name} cannot share out one question, but only a range."
        )
    if "checkpoint" in typed:
        raise InputError(
            f"--checkpoint: {question.name} cannot resume one question. A range resumes from the "
            "folder of --certificate."
        )


def check_files(command: Command, typed: dict[str, Any], ranged: bool) -> None:
    """Fail before a long search if a file cannot be written, or would overwrite another."""
    if "draw" in typed:
        writer_for(typed["draw"])
    taken: dict[Path, str] = {}  # each file's purpose
    for name in command.named(InputFile):
        if name in typed:
            if ranged:
                require_regular(typed[name])
            if name != "strategy" or Path(typed[name]).is_file():  # It may be a built-in one.
                taken[Path(typed[name]).resolve()] = name
    # With a range the certificate is a folder, which is yet to be made and may hold the others.
    folder = Path(typed["certificate"]).resolve() if ranged and "certificate" in typed else None
    for name in ["certificate", "draw", *command.named(OutputFile), "output"]:
        if name not in typed:
            continue
        path = typed[name]
        target = Path(path).resolve()
        if folder not in (target, target.parent):
            require_writable(path)
        elif name != "certificate" and target.name in (MANIFEST, JOURNAL, CHECKER):
            raise InputError(f"{path}: the folder of certificates needs this name.")
        purpose = PURPOSES.get(name, name)
        if taken.setdefault(target, purpose) != purpose:
            raise InputError(f"{path}: the {purpose} would overwrite the {taken[target]}.")


def layout_of(outputs: OutputOptions) -> Layout:
    return Layout(
        title=outputs.title,
        italic=outputs.italic,
        longest_path=outputs.longest_path,
        bare=outputs.bare,
        notation=outputs.notation,
    )


def check_layout(outputs: OutputOptions, is_table: bool) -> None:
    """Refuse an option that would be lost, since nothing is made that it is about."""
    layout = layout_of(outputs)
    lost = {
        "--title": layout.title and not is_table,
        "--italic": layout.italic,
        "--longest-path": layout.longest_path,
        "--notation": layout.notation,
    }
    if outputs.draw is not None:
        writer_for(outputs.draw, layout)
    elif layout.bare and not outputs.is_latex:
        raise InputError("--bare is for a picture or a table in LaTeX: give --draw or -o FILE.tex.")
    for flag, is_lost in lost.items():
        if is_lost and outputs.draw is None:
            raise InputError(f"{flag} is for a picture, a key or a page, so it needs --draw.")


def require_regular(name: str) -> None:
    path = Path(name)
    if name == "-" or (path.exists() and not path.is_file() and not path.is_dir()):
        raise InputError(f"{name}: with a range this must be a file, and not a pipe.")


def check_table(question: Question, outputs: OutputOptions) -> None:
    """Fail before a long search if its table could not be shown as asked."""
    name = outputs.format
    if name is None and outputs.output is not None:
        name = formats.format_of(outputs.output)
    name = name or outputs.printed_format
    formats.writer(name)
    if outputs.output is None and name != outputs.printed_format:
        raise InputError(f"--json cannot go with --format {name}, unless -o names a file.")
    if len(set(outputs.show or ())) > 1 and (name == "b-file" or outputs.compare is not None):
        raise InputError(formats.ONE_KEY.format("A b-file" if name == "b-file" else "--compare"))
    if name == "b-file":
        formats.require_sequence(question.ranges)
    if outputs.compare is not None:
        read_formula(outputs.compare, question.constants(), question.ranges)


def save_certificate(result: Result | Impossible, outputs: OutputOptions) -> None:
    if outputs.certificate is not None:
        if result.certificate is None:
            complain(f"{outputs.certificate} is not written: this run has no certificate.")
        else:
            result.certificate.save(outputs.certificate)


def save_diagram(result: Result, outputs: OutputOptions) -> None:
    if outputs.draw is not None:
        if result.tree is None:
            complain(f"{outputs.draw} is not written: this run has no strategy to draw.")
        else:
            result._draw(outputs.draw, layout_of(outputs))


def deliver(whole: ResultTable, outputs: OutputOptions) -> Exit:
    """Save, print and compare a table of results."""
    printed = outputs.printed_format
    bare = outputs.bare and outputs.is_latex
    prints_bare = bare and printed == "latex"
    table = whole
    try:
        if outputs.show is not None:
            table = whole.show(*outputs.show)
        if outputs.output is not None:
            table.save(outputs.output, outputs.format, title=outputs.title, bare=bare)
    finally:  # A slip in --show or a full disk must not cost the answers.
        print(table.format(printed, title=outputs.title, bare=prints_bare), end="")
    sys.stdout.flush()
    if prints_bare:
        complain(table._sheet().legend(statuses_differ(table._sheet())))
    if prints_bare or printed in ("csv", "b-file", "json"):  # These have no notes.
        for line in table._sheet().gaps():
            complain(line)
    if outputs.compare is not None:
        comparison = table.compare(outputs.compare)
        say = print if printed == "text" else complain
        say(str(comparison))
        if comparison.holds is False:
            return Exit.REJECTED
    return status_of(whole)


def status_of(table: ResultTable) -> Exit:
    """A corner of a grid may be undefined, but a value that never makes sense is a mistake."""
    asked = [cell.parameters for cell in table if cell.status != "refused"]
    for name, values in table.ranges.items():
        if len({parameters[name] for parameters in asked}) < len(values):
            return Exit.BAD_INPUT
    if any(cell.status in ("bounds", "unknown") for cell in table):
        return Exit.BOUNDS
    return Exit.ANSWERED
