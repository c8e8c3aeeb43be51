"""Making machine code of kernels, with numba. Importing this takes most of a small run's time."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

from carole.support import clock
from carole.support.jit import store
from carole.support.jit.marks import Instruction, Step, Translator

# Counting references to arrays would take most of the time, and kernels allocate nothing.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
NO_GATHERS = "+prefer-no-gather,+prefer-no-scatter"
# What `ForLinking` needs of numba's private names.
PRIVATE = ("_finalized", "_final_module", "_get_module_for_linking", "_optimize_final_module")


def as_step(step: Step, function: FunctionType) -> Any:
    """numba's function for a step, which only other compiled code can call."""
    options = {"forceinline": step.inline, "no_cpython_wrapper": True, **OPTIONS}
    return numba.njit(pipeline_class=ForLinking, **options)(function)


def as_operand(value: Any) -> Any:
    """What numba is to see of a global value that is not a step."""
    if isinstance(value, Instruction):
        return getattr(value.emitters(), value.meaning.__name__)
    return value


translator = Translator(as_step, as_operand, {})
translating = threading.Lock()
idle_clock = clock.Clock()  # It announces the compiler where no other clock is running.


def entry_point(kernel: Step) -> Any:
    """numba's function for Python to call, with a cache if there is anywhere to write one."""
    with translating:
        function = translator.copy(kernel)
        compiled = numba.njit(nogil=True, pipeline_class=Tuned, **OPTIONS)(function)
        if folder := store.cache_folder(function.__module__):
            users_setting = numba.config.CACHE_DIR
            numba.config.CACHE_DIR = str(folder)
            try:
                with suppress(RuntimeError):  # numba found no room for its own folder within ours
                    compiled._cache = Cache(function, folder)
            finally:
                numba.config.CACHE_DIR = users_setting
    return compiled


def target() -> str:
    """The system, the processor and its features, by which numba tells machine code apart."""
    return repr(cpu_target.target_context.codegen().magic_tuple())


def rehearse(rehearsal: Callable[[clock.Clock], None]) -> None:
    """Call a rehearsal, unless it has left its kernels in the cache for this very processor."""
    folder = store.cache_folder(rehearsal.__module__)
    if folder is None:
        return
    name = f"{rehearsal.__module__} {rehearsal.__name__} {target()}"
    marker = folder / hashlib.sha256(name.encode()).hexdigest()[:16]
    if not marker.exists():
        silent = clock.Clock()  # It has no deadline, and reports no progress.
        silent.next_report = inf
        rehearsal(silent)
        with suppress(OSError):
            marker.touch()


class Cache(FunctionCache):  # type: ignore[misc]
    """The folder is named by a digest of the source, so a file's place and date do not matter."""

    def __init__(self, function: FunctionType, folder: Path) -> None:
        super().__init__(function)
        self._cache_file = store.Entries(store.stem(function, folder), dumps)

    def load_overload(self, signature: object, context: object) -> object:
        # numba's own method first imports all that it needs to compile, which doubles the wait.
        loaded = self._load_overload(signature, context)
        if loaded is None and clock.current.get() is None:
            idle_clock.on_compile(+1)
        return loaded

    def save_overload(self, signature: object, data: Any) -> None:
        with suppress(OSError):  # The kernel is compiled; only the next run pays for this.
            super().save_overload(signature, data)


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
