"""How kernels are compiled, and where the machine code is kept."""

import hashlib
import os
import re
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeVar, cast

import numba

from carole.support.jit.cache import Cache
from carole.support.jit.pipelines import ForLinking, Tuned

Argument = TypeVar("Argument")
Function = TypeVar("Function", bound=Callable[..., Any])

# Counting references to arrays would take most of the time, and kernels allocate nothing.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
IMPORT = re.compile(rb"^from (carole[\w.]+) import", re.MULTILINE)


@cache
def source_of(module: str) -> bytes:
    path = Path(__file__).parents[1].joinpath(*module.split(".")[1:])
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    return path.read_bytes() if path.is_file() else b""


@cache
def cache_folder(module: str) -> Path | None:
    """A writable folder for this version of a module's kernels, if there is one.

    numba notices edits to a kernel's own file only, so the name is a digest of all that it imports.
    """
    digest = hashlib.sha256(f"{sys.version} {numba.__version__}".encode())
    digest.update(str(numba.config.BOUNDSCHECK).encode())
    modules = [module]
    for name in modules:
        digest.update(source_of(name))
        found = dict.fromkeys(match.decode() for match in IMPORT.findall(source_of(name)))
        modules += [other for other in found if other not in modules]
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    for home in (numba.config.CACHE_DIR, user_cache, Path(__file__).parent / "__pycache__"):
        if home and Path(home) != Path("~/.cache"):
            folder = Path(home, "carole", digest.hexdigest()[:16])
            try:
                folder.mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
            except OSError:
                continue
            return folder
    return None


def step(function: Function, inline: bool = True) -> Function:
    """A part of a kernel: it is inlined, and cannot be called from Python."""
    compiler = numba.njit(
        forceinline=inline, no_cpython_wrapper=True, pipeline_class=ForLinking, **OPTIONS
    )
    return cast(Function, compiler(function))


def routine(function: Function) -> Function:
    """A step that is too long to compile again wherever it is used."""
    return step(function, inline=False)


def kernel(function: Function) -> Function:
    """A function for Python to call. It is compiled on first use, and then kept on disk."""
    compiled = numba.njit(nogil=True, pipeline_class=Tuned, **OPTIONS)(function)
    if folder := cache_folder(function.__module__):
        users_own, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            with suppress(RuntimeError):  # numba found no room for its own folder within ours
                compiled._cache = Cache(function)
        finally:
            numba.config.CACHE_DIR = users_own
    return cast(Function, compiled)


def once(rehearsal: Callable[[Argument], None]) -> Callable[[Argument], None]:
    """Skip a function that only calls kernels, if it has left them in the cache before.

    With that, the first run compiles all that a later one may need in the midst of a time limit.
    """
    name = hashlib.sha256(f"{__file__} {rehearsal.__module__}".encode()).hexdigest()[:16]

    def run(argument: Argument) -> None:
        folder = cache_folder(rehearsal.__module__)
        if folder is not None and not (folder / name).exists():
            rehearsal(argument)
            with suppress(OSError):
                (folder / name).touch()

    return run


def interpreted(module: ModuleType, **replacements: object) -> Any:
    """A copy of a module of kernels that runs as plain Python, with some of its names replaced."""
    names = dict(vars(module))
    for name, value in vars(module).items():
        source = getattr(value, "py_func", None)
        if source and source.__module__ == module.__name__:
            names[name] = FunctionType(source.__code__, names)
    names.update(replacements)
    return SimpleNamespace(**names)
