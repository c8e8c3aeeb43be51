"""The command line. Nothing heavy is imported until a command needs it."""

import gc
import os
import shlex
import sys
import traceback
from contextlib import suppress
from functools import cache
from typing import Any

import typer

from carole.cli.app import build
from carole.cli.console import Exit, command_line, complain, reporting
from carole.support import interrupts, streams
from carole.support.errors import InputError

__all__ = ["main"]

# Imports and proofs make millions of lasting objects, which are slow to comb for garbage.
OBJECTS_BETWEEN_COLLECTIONS = 200_000
COMPLETION_REQUEST = "_CAROLE_COMPLETE"  # the variable that a shell sets when Tab is pressed


@cache
def parser(first_word: str = "") -> Any:
    """The command line. It is slow to build, so if a command is named, the others are left out."""
    app = build()
    commands = [command for command in app.registered_commands if command.name == first_word]
    groups = [group for group in app.registered_groups if group.name == first_word]
    if commands or groups:
        app.registered_commands = commands
        app.registered_groups = groups
    return typer.main.get_command(app)


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit status.

    For a command that solves, typer calls back into `answer` in answering.py.
    """
    command_line.set(shlex.join(["carole", *arguments]))
    try:
        program = parser(*arguments[:1])
        with reporting(), program.make_context("carole", arguments or ["--help"]) as context:
            status = int(program.invoke(context) or 0)
        sys.stdout.flush()
        return status
    except typer.Exit as stop:
        # typer exits with 1 for a shell that it cannot complete, but our 1 means "rejected".
        return Exit.BAD_INPUT if stop.exit_code else 0
    except SystemExit as stop:  # from --show-completion or --install-completion
        return Exit.BAD_INPUT if stop.code else 0
    except InputError as error:
        complain(str(error))
    except BrokenPipeError:
        return Exit.BROKEN_PIPE
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        complain(f"{place}{error.strerror or error}.")
    except MemoryError:
        complain("The machine ran out of memory. A smaller --memory keeps the search within it.")
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except Exception as error:
        # typer does not export the class of its usage errors in every version.
        if not hasattr(error, "format_message"):
            raise
        complain(f"{error.format_message().rstrip('.')}. See carole --help.")
    return Exit.BAD_INPUT


def main() -> None:
    """The program `carole`."""
    if COMPLETION_REQUEST in os.environ:
        parser().main(prog_name="carole")  # It prints the words that may come next, and exits.
    streams.secure()
    interrupts.treat_as_ctrl_c()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = Exit.INTERRUPTED
    except Exception:  # Python would exit with 1, which says that a claim was rejected.
        traceback.print_exc()
        complain("This is a bug in carole. Please report it, with the lines above.")
        status = Exit.CRASHED
    interrupts.end_at_once()
    with suppress(OSError):  # If anything is left to write, the status already tells of a fault.
        sys.stdout.flush()
    gc.freeze()  # so that Python does not comb all those objects once more on its way out
    sys.exit(status)
