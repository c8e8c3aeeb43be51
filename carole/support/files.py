"""Writing a file so that a failure leaves the earlier one as it was, and locking one."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from carole.support.errors import InputError

PathLike = str | os.PathLike[str]


def require_writable(path: PathLike) -> None:
    """Fail before a long search, rather than after it."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file.")
    if not target.parent.is_dir():
        raise InputError(f"{path}: the folder {Path(path).parent} does not exist.")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise InputError(f"{path}: no permission to write there.")


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Within this, an OSError names `path`. A failed write names no file by itself."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def write_file(path: PathLike, *pieces: bytes | memoryview) -> None:
    """Write the pieces under another name, and then put that file in the place of `path`."""
    if Path(path).exists() and not Path(path).is_file():  # a pipe or a device cannot be replaced
        with naming(path):
            Path(path).write_bytes(b"".join(pieces))
        return
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".carole-{secrets.token_hex(8)}.tmp")
    try:
        with naming(path):
            with temporary.open("xb") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def open_locked(path: Path, if_busy: str) -> BinaryIO:
    """Open a file to read and append, locked until it is closed or the process ends.

    If another run holds the lock, this raises InputError with the message `if_busy`.
    """
    import filelock  # It is slow to import, and few commands need it.

    # A FileLock would treat the file as its own, but a table's journal must keep its contents.
    file = path.open("a+b")
    try:
        if filelock.lock_descriptor(file.fileno(), blocking=False):
            return file
    except OSError:
        return file  # Some network file systems have no locks.
    file.close()
    raise InputError(if_busy)
