"""Compiled kernels on disk. An entry is written whole or not at all, and damage is a miss.

numba's own store would run damaged machine code, fail on a full disk, let two processes give one
numbered file to different signatures, and miss an edit to anything that a kernel imports.
"""

import hashlib
import pickle
import re
import secrets
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps
from platformdirs.unix import Unix

DIGEST_BYTES = 32
# Imports are found as text, because parsing every module would slow the start of each run.
IMPORT = re.compile(r"^ *(?:from ([\w.]+) )?import (\([^)]*\)|.*)", re.MULTILINE)
COMMENT = re.compile(r"#.*")
# No kernel takes code or constants from the public API, nor from the clock and its neighbours.
PLAIN_PYTHON = re.compile(r"carole|carole\.support(?!\.jit\b).*")


def keep_on_disk(kernel: Any) -> None:
    """Give a kernel that is not yet compiled a cache, if there is anywhere to write one."""
    folder = cache_folder(kernel.py_func.__module__)
    if folder is None:
        return
    users_setting = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)
    try:
        with suppress(RuntimeError):  # numba found no room for its own folder within ours
            kernel._cache = Cache(kernel.py_func, folder)
    finally:
        numba.config.CACHE_DIR = users_setting


@cache
def cache_folder(module: str) -> Path | None:
    """A writable folder for a module's kernels, named by a digest of all that goes into them."""
    digest = hashlib.sha256(f"{sys.version} {numba.__version__}".encode())
    digest.update(str(numba.config.BOUNDSCHECK).encode())
    modules = [module]
    for name in modules:
        source, imported = read_module(name)
        digest.update(source)
        modules += [other for other in imported if other not in modules]
    for home in cache_homes():
        folder = home / "carole" / digest.hexdigest()[:16]
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


def cache_homes() -> list[Path]:
    """Where compiled code may go, best first. The manual gives the Unix paths for every system."""
    homes = []
    if numba.config.CACHE_DIR:
        homes.append(Path(numba.config.CACHE_DIR))
    with suppress(RuntimeError):  # The user has no home folder.
        users_cache = Unix().user_cache_path
        if users_cache.is_absolute():
            homes.append(users_cache)
    return [*homes, Path(__file__).parent / "__pycache__"]


@cache
def read_module(module: str) -> tuple[bytes, list[str]]:
    """A module's source, and the modules of its own project from which its kernels may draw."""
    file = source_file(module)
    if file is None:
        return b"", []
    source = file.read_bytes()
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    project = module.partition(".")[0]
    imported = set()
    for origin, listed in IMPORT.findall(COMMENT.sub("", source.decode())):
        origin = resolve_name(origin, package)
        for name in re.findall(r"([\w.*]+)(?: as \w+)?", listed):
            if not origin:
                imported.add(name)
            elif source_file(f"{origin}.{name}"):
                imported.add(f"{origin}.{name}")
            else:
                imported.add(origin)
    ours = [name for name in sorted(imported) if name.partition(".")[0] == project]
    return source, [name for name in ours if not PLAIN_PYTHON.fullmatch(name)]


@cache
def source_file(module: str) -> Path | None:
    """The Python file of a module, if it has one. Nothing is imported to find it."""
    package, _, name = module.rpartition(".")
    loaded = getattr(sys.modules.get(module), "__file__", None)
    if loaded:
        return Path(loaded)
    parent = source_file(package) if package else None
    if parent is None or parent.stem != "__init__":
        return None
    files = (parent.parent / name / "__init__.py", parent.parent / f"{name}.py")
    return next((file for file in files if file.is_file()), None)


class Entries:
    """A file for each key: a digest, then the pickle that it is the digest of."""

    def __init__(self, stem: Path) -> None:
        self.stem = stem

    def path(self, key: object) -> Path:
        return Path(f"{self.stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc")

    def load(self, key: object) -> object:
        """What was saved under a key, or None if it is missing or damaged."""
        try:
            content = self.path(key).read_bytes()
        except OSError:
            return None
        digest = content[:DIGEST_BYTES]
        pickled = content[DIGEST_BYTES:]
        if hashlib.sha256(pickled).digest() != digest:
            return None
        stored_key, data = pickle.loads(pickled)
        return data if stored_key == key else None

    def save(self, key: object, data: object) -> None:
        """Write an entry under another name first, so that no reader sees half of it."""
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
