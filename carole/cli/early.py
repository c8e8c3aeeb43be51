"""Showing an answer and saving its certificate before the check, which may be long."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from carole.cli.console import complain, reporter
from carole.core.certificate import Certificate
from carole.core.run import before_check
from carole.support.files import PathLike
from carole.support.numbers import Exact
from carole.support.wording import with_decimals

LONG_PROOF = 100_000  # bytes; a shorter one is checked too soon for two messages to be of use


def save_early(certificate: Certificate, path: PathLike) -> bool:
    """Try to save a certificate, unless to a pipe, which would get it twice."""
    with suppress(OSError):  # Saving it again at the end reports any fault.
        file = Path(path)
        if not file.is_symlink() and (file.is_file() or not file.exists()):
            certificate.save(path)
            return True
    return False


@contextmanager
def answering_early(path: PathLike | None) -> Iterator[None]:
    """Meanwhile, deliver each answer before its check. Standard output is left for the result."""

    def deliver(certificate: Certificate, value: Exact) -> None:
        saved = path is not None and save_early(certificate, path)
        if len(bytes(certificate)) < LONG_PROOF:
            return
        kept = f"Its certificate is saved in {path}, and" if saved else "Its proof"
        reporter.flush()
        complain(f"Computed optimum: {with_decimals(value)}. {kept} is now being checked.")

    before = before_check.set(deliver)
    try:
        yield
    finally:
        before_check.reset(before)
