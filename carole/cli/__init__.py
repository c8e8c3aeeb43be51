"""The command line. Nothing heavy is imported until a command needs it."""

import codecs
import gc
import io
import os
import shlex
import sys
from functools import cache
from typing import Any

import typer

from carole.cli.app import build
from carole.cli.console import Exit, command_line, complain, reporting
from carole.support.errors import InputError

__all__ = ["main"]

ASCII_LINES = str.maketrans({"├": "|", "└": "`", "│": "|", "─": "-", "→": "->"})
# Imports and proofs make millions of lasting objects, which are slow to comb for garbage.
OBJECTS_BETWEEN_COLLECTIONS = 200_000
COMPLETION_REQUEST = "_CAROLE_COMPLETE"  # the variable that a shell sets when Tab is pressed


@cache
def parser() -> Any:
    """The whole command line. It takes longer to build than a small command takes to run."""
    return typer.main.get_command(build())


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit status.

    For a command that solves, typer calls back into `answer` in answering.py.
    """
    command_line.set(shlex.join(["carole", *arguments]))
    try:
        with reporting(), parser().make_context("carole", arguments or ["--help"]) as context:
            status = int(parser().invoke(context) or 0)
        sys.stdout.flush()
        return status
    except typer.Exit as stop:
        return Exit.BAD_INPUT if stop.exit_code else 0  # It fails for a shell that it lacks.
    except SystemExit as stop:  # from --show-completion or --install-completion
        return Exit.BAD_INPUT if stop.code else 0
    except InputError as error:
        complain(str(error))
    except BrokenPipeError:
        # Python flushes standard output once more on exit, which would fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.BROKEN_PIPE
    except OSError as error:
        complain(f"{error.filename or 'standard output'}: {error.strerror}.")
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


def plainly(error: UnicodeError) -> tuple[str, int]:
    """For letters that the terminal lacks: a tree's lines in ASCII, and escapes for the rest."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    text = error.object[error.start : error.end].translate(ASCII_LINES)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def main() -> None:
    """The program `carole`."""
    if COMPLETION_REQUEST in os.environ:
        parser().main(prog_name="carole")  # It prints the words that may come next, and exits.
    if isinstance(sys.stdout, io.TextIOWrapper):
        codecs.register_error("carole", plainly)
        sys.stdout.reconfigure(errors="carole")
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    status = run(sys.argv[1:])
    gc.freeze()  # so that Python does not comb all those objects once more on its way out
    sys.exit(status)
