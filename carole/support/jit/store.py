"""Compiled kernels on disk. An entry is written whole or not at all, and damage is a miss.

numba's own store would run damaged machine code, fail on a full disk, and let two processes give
one numbered file to different signatures.
"""

import hashlib
import pickle
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

DIGEST_BYTES = 32


class Entries:
    """A file for each key: a digest, then the pickle that it is the digest of."""

    def __init__(self, stem: Path) -> None:
        self.stem = stem

    def path(self, key: object) -> Path:
        return Path(f"{self.stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc")

    def load(self, key: object) -> object:
        try:
            content = self.path(key).read_bytes()
        except OSError:
            return None
        digest, pickled = content[:DIGEST_BYTES], content[DIGEST_BYTES:]
        if hashlib.sha256(pickled).digest() != digest:
            return None
        stored_key, data = pickle.loads(pickled)
        return data if stored_key == key else None

    def save(self, key: object, data: object) -> None:
        pickled = dumps((key, data))
        temporary = self.stem.with_name(f"{secrets.token_hex(8)}.tmp")
        try:
            temporary.write_bytes(hashlib.sha256(pickled).digest() + pickled)
            temporary.replace(self.path(key))
        finally:
            temporary.unlink(missing_ok=True)


class Cache(FunctionCache):  # type: ignore[misc]
    """The folder is named by a digest of the source, so a file's place and date do not matter."""

    def __init__(self, function: object, folder: Path) -> None:
        super().__init__(function)
        self._cache_file = Entries(folder / self._impl.filename_base)

    def save_overload(self, signature: object, data: Any) -> None:
        with suppress(OSError):  # The kernel is compiled; only the next run pays for this.
            super().save_overload(signature, data)
