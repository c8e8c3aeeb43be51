"""A search's memo and best strategy on disk. docs/guide/parallel.md specifies the file."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from carole.search.trees.explorer import Entries
from carole.support.errors import InputError
from carole.support.files import PathLike, open_locked, write_file

MAGIC = b"carole checkpoint\n"
FORMAT = 1
DIGEST_SIZE = 32  # bytes of the SHA-256 that ends the file
CHUNK = 2**22  # bytes that are hashed at a time, so that a large file is never all in memory


class Checkpoint:
    """The file in a folder, for one problem. `words` tell a user which problem that is."""

    def __init__(self, folder: Path, problem: dict[str, Any], words: str) -> None:
        self.path = folder / "checkpoint"
        self.digest = hashlib.sha256(json.dumps(problem, sort_keys=True).encode()).hexdigest()
        self.words = words

    def save(self, strategy: list[int] | None, entries: Entries) -> None:
        """Replace the file with this strategy and these entries of the memo."""
        little = entries.astype(entries.dtype.newbyteorder("<"), copy=False).reshape(-1)
        head = {"format": FORMAT, "problem": self.digest, "words": self.words, "strategy": strategy}
        line = json.dumps(head | {"cells": little.dtype.str}).encode()
        pieces: list[bytes | memoryview] = [MAGIC + line + b"\n", little.view(np.uint8).data]
        digest = hashlib.sha256()
        for piece in pieces:
            digest.update(piece)
        write_file(self.path, *pieces, digest.digest())

    def load(self) -> tuple[list[int] | None, Entries] | None:
        """The saved strategy and entries, or None if nothing has been saved yet."""
        if not self.path.exists():
            return None
        with self.path.open("rb") as file:
            end = os.fstat(file.fileno()).st_size - DIGEST_SIZE
            digest = hashlib.sha256()
            while file.tell() < end:
                digest.update(file.read(min(CHUNK, end - file.tell())))
            intact = file.read() == digest.digest()
            file.seek(0)
            if file.read(len(MAGIC)) != MAGIC or not intact:
                raise self.refusal("this is damaged, or is no checkpoint")
            head = json.loads(file.readline())
            start = file.tell()
        if head["format"] != FORMAT:
            raise self.refusal("this checkpoint is from a later release of carole")
        if head["problem"] != self.digest:
            raise self.refusal(f"this checkpoint is for another problem ({head['words']})")
        kind = np.dtype(head["cells"])
        if start == end:
            return head["strategy"], np.zeros(0, kind)
        # Mapped rather than read, so that it does not count against the cap on memory.
        cells = np.memmap(self.path, kind, "c", start, (end - start) // kind.itemsize)
        return head["strategy"], np.asarray(cells)

    def refusal(self, reason: str) -> InputError:
        return InputError(f"{self.path}: {reason}. Delete it, or name another folder.")


@contextmanager
def locked(folder: PathLike) -> Iterator[Path]:
    """The folder, made if need be, for this run alone. The lock ends with the process."""
    path = Path(folder)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock = open_locked(path / "lock", f"--checkpoint {path}: another run is using it.")
    except OSError as error:
        reason = "this is not a folder" if path.is_file() else error.strerror
        raise InputError(f"--checkpoint {path}: {reason}.") from None
    with lock:
        for unfinished in path.glob(".carole-*.tmp"):
            unfinished.unlink()
        yield path
