"""`python -I proofs/checker FILE...` checks certificates and tables with nothing installed."""

import argparse
import importlib.util
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

ACCEPTED, REJECTED, NO_VERDICT, INCOMPLETE = range(4)  # exit statuses


def say(line: str) -> None:
    """Print a line at once, in UTF-8 whatever the locale."""
    os.write(1, f"{line}\n".encode())


def complain(line: str) -> None:
    """Likewise on standard error. If that fails, the exit status still gives the verdict."""
    with suppress(OSError):
        os.write(2, f"{line}\n".encode(errors="backslashreplace"))


def load_package() -> str:
    """The name under which to import the checker. A folder that is run is no package yet."""
    if __package__:
        return __package__
    spec = importlib.util.spec_from_file_location("checker", Path(__file__).parent / "__init__.py")
    if spec is None or spec.loader is None:
        raise ImportError("the checker's files are incomplete")
    sys.modules["checker"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["checker"])
    return "checker"


def main(otherwise: str | None = None) -> int:
    """Check the named files, or `otherwise` if there are none, and return the exit status."""
    package = load_package()
    checker = import_module(package)
    tables = import_module(f"{package}.manifest")

    parser = argparse.ArgumentParser(description="Check certificates and print their claims.")
    parser.add_argument("files", nargs="*" if otherwise else "+", metavar="FILE|FOLDER")
    parser.add_argument("--max-size", type=int, default=checker.MAX_BYTES, metavar="BYTES")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="cores for a long check")
    arguments = parser.parse_args()
    status = ACCEPTED
    incomplete = False
    for name in arguments.files or [otherwise]:
        try:
            if tables.is_table(name):
                audit = tables.check_folder(name, arguments.max_size, say)
                incomplete |= not audit.complete
                say(f"{name!a}: {audit}")
            else:
                claim = checker.check_file(name, arguments.max_size, max(arguments.jobs, 1))
                say(f"{name!a}: accepted. {claim}")
        except checker.Rejected as reason:
            complain(f"{name!a}: rejected: {reason}")
            status = max(status, REJECTED)
        except MemoryError:
            complain(f"{name!a}: no verdict: out of memory")
            status = NO_VERDICT
        except Exception as error:  # Left to Python, it would exit as if it had rejected.
            complain(f"{name!a}: no verdict: {error}")
            status = NO_VERDICT
    return INCOMPLETE if incomplete and status == ACCEPTED else status


if __name__ == "__main__":
    sys.exit(main())
