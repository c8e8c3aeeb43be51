"""Saving a certificate, and checking one."""

import gzip
import json
import os
from functools import cached_property
from typing import Any

from carole.proofs import checker
from carole.proofs.watching import check_on
from carole.support.clock import Clock
from carole.support.errors import InputError
from carole.support.files import PathLike, write_file
from carole.support.wording import shown

GZIP_LEVEL = 3  # of 9; a higher one takes longer to write a somewhat smaller file


class Certificate:
    """The evidence for a result, as the very bytes that the checker reads."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    @cached_property
    def _problem(self) -> dict[str, Any]:
        """What it is about. A run sets this, which saves reading a long proof."""
        return dict(json.loads(self._data)["problem"])

    def __bytes__(self) -> bytes:
        return self._data

    def __repr__(self) -> str:
        return f"<Certificate of {len(self._data):,} bytes>"

    def save(self, path: PathLike) -> None:
        """Write it as JSON; gzipped, if the name ends in .gz."""
        data = self._data
        if os.fspath(path).lower().endswith(".gz"):
            data = gzip.compress(data, GZIP_LEVEL, mtime=0)
        write_file(path, data)


def load(path: PathLike | Certificate, max_size: int | None = None) -> Certificate:
    """The certificate in a file; or the one that is given in its place."""
    if isinstance(path, Certificate):
        return path
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"A certificate or the name of its file is needed, not {shown(path)}.")
    limit = checker.MAX_BYTES if max_size is None else max_size
    try:
        return Certificate(checker.read(os.fspath(path), limit))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def verify(certificate: Certificate, jobs: int = 1) -> checker.Claim:
    """The claim of a certificate. Raises Rejected unless the checker accepts it."""
    clock = Clock()
    try:
        with clock.running(catch_interrupts=False):
            return check_on(clock, bytes(certificate), jobs)
    except MemoryError:
        raise InputError(f"{certificate}: there is not enough memory to check it.") from None
