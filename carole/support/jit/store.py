"""Compiled kernels on disk. An entry is written whole or not at all, and damage is a miss.

numba's own store would run damaged machine code, fail on a full disk, let two processes give one
numbered file to different signatures, and miss an edit to anything that a kernel imports.
"""

import hashlib
import os
import pickle
import re
import secrets
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import FunctionType

from platformdirs.unix import Unix

from carole.support.jit import processor

KEPT_FOR = 30 * 24 * 3600  # seconds since a folder was last used
FOLDER = re.compile(r"[0-9a-f]{16}")
DIGEST_BYTES = 32
# Imports are found as text, because parsing every module would slow the start of each run.
IMPORT = re.compile(r"^ *(?:from ([\w.]+) )?import (\([^)]*\)|.*)", re.MULTILINE)
COMMENT = re.compile(r"#.*")
# No kernel takes code or constants from the public API, nor from the clock and its neighbours.
# Nor does machine code depend on when it is used, or on where it is kept.
PLAIN_PYTHON = re.compile(
    r"carole|carole\.support(?!\.jit\b).*|carole\.support\.jit\.(interpreter|store|switch)"
)


def stem(function: FunctionType, folder: Path) -> Path:
    """How the names of a kernel's files begin."""
    return folder / f"{function.__module__}.{function.__name__}"


@cache
def holds(function: FunctionType) -> bool:
    """Did the cache have machine code for a kernel, when this process first looked?"""
    folder = cache_folder(function.__module__)
    return folder is not None and any(folder.glob(f"{stem(function, folder).name}.*.nbc"))


@cache
def cache_folder(module: str) -> Path | None:
    """A writable folder for a module's kernels, named by a digest of all that goes into them."""
    settings = [sys.version, numba_version(), os.environ.get("NUMBA_BOUNDSCHECK")]
    settings.append(processor.description())
    modules = [module]
    sources = []
    for name in modules:
        source, imported = read_module(name)
        sources.append(source)
        modules += [other for other in imported if other not in modules]
    if processor.__name__ in modules:  # The width is compiled in, and numba knows nothing of it.
        settings.append(str(processor.VECTOR_BYTES))
    digest = hashlib.sha256(b"".join([repr(settings).encode(), *sources]))
    for home in cache_homes():
        folder = home / "carole" / digest.hexdigest()[:16]
        with suppress(OSError):
            if not folder.is_dir():
                folder.mkdir(parents=True, exist_ok=True)
                remove_unused(folder.parent)
            tempfile.TemporaryFile(dir=folder).close()
            with suppress(OSError):
                os.utime(folder)  # Its date says when it was last used.
            return folder
    return None


@cache
def numba_version() -> str:
    """The text of the file that states numba's version. It is quicker to read than to import."""
    spec = find_spec("numba")
    if spec and spec.origin:
        with suppress(OSError):
            return Path(spec.origin).with_name("_version.py").read_text(encoding="utf-8")
    return str(import_module("numba").__version__)


def remove_unused(parent: Path) -> None:
    """Delete the folders of machine code that no run has used for a long time."""
    for folder in parent.iterdir():
        with suppress(OSError):
            if FOLDER.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > KEPT_FOR:
                shutil.rmtree(folder)


def cache_homes() -> list[Path]:
    """Where compiled code may go, best first. The manual gives the Unix paths for every system."""
    homes = []
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        homes.append(Path(chosen))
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

    def __init__(self, stem: Path, dumps: Callable[[object], bytes]) -> None:
        self.stem = stem
        self.dumps = dumps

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
        pickled = self.dumps((key, data))
        temporary = self.stem.with_name(f"{secrets.token_hex(8)}.tmp")
        try:
            temporary.write_bytes(hashlib.sha256(pickled).digest() + pickled)
            temporary.replace(self.path(key))
        finally:
            temporary.unlink(missing_ok=True)
