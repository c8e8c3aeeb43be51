"""Showing an answer and saving its certificate before the check, which may be long."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from carole.cli.console import complain, reporter
from carole.core.certificate import Certificate
from carole.core.run import before_check
from carole.proofs.checker import Rejected
from carole.support.files import PathLike
from carole.support.numbers import Exact
from carole.support.wording import with_decimals

LONG_PROOF = 100_000  # bytes; a shorter one is checked too soon for two messages to be of use


def early_place(path: PathLike | None) -> Path | None:
    """Where a certificate waits for its check. It must not replace a file that may be sound."""
    if path is None:
        return None
    file = Path(path)
    if file.is_file():
        return file.with_name(f"unchecked-{file.name}")
    return None if os.path.lexists(file) else file  # A pipe would get it twice.


@contextmanager
def answering_early(path: PathLike | None) -> Iterator[None]:
    """Meanwhile, deliver each answer before its check. Standard output is left for the result.

    Within this, the certificate is to be saved in `path` as usual once the check is over.
    """
    place = early_place(path)
    saved: list[Path] = []

    def deliver(certificate: Certificate, value: Exact) -> None:
        if place is not None:
            with suppress(OSError):  # Saving it again at the end reports any fault.
                certificate.save(place)
                saved.append(place)
        if len(bytes(certificate)) < LONG_PROOF:
            return
        kept = f"Its certificate is saved in {place}, and" if saved else "Its proof"
        reporter.flush()
        complain(f"Computed value: {with_decimals(value)}. {kept} is now being checked.")

    before = before_check.set(deliver)
    try:
        yield
    except Rejected:
        for file in saved:
            file.unlink(missing_ok=True)
        raise
    except MemoryError:
        if saved:
            complain(f"{place} holds a certificate that has not been checked.")
        raise
    else:
        if saved and path is not None and saved[0] != Path(path):
            saved[0].unlink(missing_ok=True)
    finally:
        before_check.reset(before)
