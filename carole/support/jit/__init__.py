"""How kernels are compiled: the decorators `kernel`, `step` and `routine`, and numba's settings."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.compiler import Compiler

from carole.support import clock
from carole.support.jit import store

Argument = TypeVar("Argument")
Function = TypeVar("Function", bound=Callable[..., Any])

# Counting references to arrays would take most of the time, and kernels allocate nothing.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
NO_GATHERS = "+prefer-no-gather,+prefer-no-scatter"
# What `ForLinking` needs of numba's private names.
PRIVATE = ("_finalized", "_final_module", "_get_module_for_linking", "_optimize_final_module")


def kernel(function: Function) -> Function:
    """A function for Python to call. It is compiled on first use, and then kept on disk."""
    compiled = numba.njit(nogil=True, pipeline_class=Tuned, **OPTIONS)(function)
    store.keep_on_disk(compiled)
    return cast(Function, compiled)


def step(function: Function, inline: bool = True) -> Function:
    """A part of a kernel: it is inlined, and cannot be called from Python."""
    compiler = numba.njit(
        forceinline=inline, no_cpython_wrapper=True, pipeline_class=ForLinking, **OPTIONS
    )
    return cast(Function, compiler(function))


def routine(function: Function) -> Function:
    """A step that is too long to compile again wherever it is used."""
    return step(function, inline=False)


def once(rehearsal: Callable[[Argument], None]) -> Callable[[Argument], None]:
    """Skip a function that only calls kernels, if it has left them in the cache before.

    With that, the first run compiles all that a later one may need in the midst of a time limit.
    """
    name = hashlib.sha256(f"{rehearsal.__module__} {rehearsal.__name__}".encode()).hexdigest()[:16]

    def run(argument: Argument) -> None:
        folder = store.cache_folder(rehearsal.__module__)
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


class Tuned(Compiler):  # type: ignore[misc]
    """Compiles without gather and scatter instructions.

    With AVX-512, LLVM uses them for any loop that indexes one array by another. On many processors
    they are several times slower than plain loads, which doubles the time of a search with
    symmetries. numba's own setting would change the user's code too, so each function is marked.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        codegen = self.state.targetctx.codegen()
        library = self.state.library = codegen.create_library("kernel")
        library.enable_object_caching()
        features = codegen.magic_tuple()[2]
        add = library.add_ir_module

        def add_marked(module: Any) -> None:
            for function in module.functions:
                if not function.is_declaration:  # llvmlite's own `add` knows only bare words
                    set.add(function.attributes, f'"target-features"="{features},{NO_GATHERS}"')
            add(module)

        if "+avx" in features:
            library.add_ir_module = add_marked


class ForLinking(Tuned):
    """Compiles a step only to be linked into its callers, which halves the time of a first run.

    numba optimises every function and makes machine code for it, and then again within each caller.
    Here the callers get a copy of the step as it is, and LLVM is allowed to discard the original.
    If numba lacks the private names for this, a step is compiled like any function.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        library = self.state.library
        if not all(hasattr(library, name) for name in PRIVATE):
            return
        optimise = library._optimize_final_module

        def hand_on() -> None:
            library._finalized = True
            shared = library._get_module_for_linking()  # a copy, which the library keeps
            library._finalized = False
            if shared is not library._final_module:
                for function in library._final_module.functions:
                    if not function.is_declaration:
                        function.linkage = "internal"
            optimise()

        library._optimize_final_module = hand_on


class Watcher(event.Listener):  # type: ignore[misc]
    """Tells this thread's running clock when numba starts something (+1) or ends it (-1)."""

    def __init__(self, notice: Callable[[clock.Clock, int], None]) -> None:
        self.notice = notice

    def on_start(self, _: object) -> None:
        if running := clock.current.get():
            self.notice(running, +1)

    def on_end(self, _: object) -> None:
        if running := clock.current.get():
            self.notice(running, -1)


event.register("numba:compiler_lock", Watcher(clock.Clock.on_lock))
event.register("numba:compile", Watcher(clock.Clock.on_compile))
