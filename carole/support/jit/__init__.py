"""How kernels are compiled, and where the machine code is kept."""

import hashlib
import os
import re
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from carole.support import clock
from carole.support.jit.pipelines import ForLinking, Tuned
from carole.support.jit.store import Cache

Argument = TypeVar("Argument")
Function = TypeVar("Function", bound=Callable[..., Any])

# Counting references to arrays would take most of the time, and kernels allocate nothing.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
IMPORT = re.compile(rb"^from (carole[\w.]+) import", re.MULTILINE)


class Watcher(event.Listener):  # type: ignore[misc]
    """Tells this thread's running clock when numba starts something (+1) or ends it (-1)."""

    def __init__(self, notice: Callable[[clock.Clock, int], None]) -> None:
        self.notice = notice

    def on_start(self, _: object) -> None:
        if (running := clock.current.get()) is not None:
            self.notice(running, +1)

    def on_end(self, _: object) -> None:
        if (running := clock.current.get()) is not None:
            self.notice(running, -1)


event.register("numba:compiler_lock", Watcher(clock.Clock.on_lock))
event.register("numba:compile", Watcher(clock.Clock.on_compile))


@cache
def source_of(module: str) -> bytes:
    spec = find_spec(module) if module.startswith("carole.") else None
    return Path(spec.origin).read_bytes() if spec and spec.origin else b""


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
                compiled._cache = Cache(function, folder)
        finally:
            numba.config.CACHE_DIR = users_own
    return cast(Function, compiled)


def once(rehearsal: Callable[[Argument], None]) -> Callable[[Argument], None]:
    """Skip a function that only calls kernels, if it has left them in the cache before.

    With that, the first run compiles all that a later one may need in the midst of a time limit.
    """
    name = hashlib.sha256(f"{rehearsal.__module__} {rehearsal.__name__}".encode()).hexdigest()[:16]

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
