"""The decorators that mark the code of kernels. Such code runs as Python, or as machine code.

`switch` chooses between the two, `interpreter` runs the Python, and `compiler` makes the machine
code. numba is not imported until it is needed. docs/internals/design.md says what kernels obey.
"""

from collections.abc import Callable
from functools import update_wrapper, wraps
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeVar, cast

from carole.support.clock import Clock
from carole.support.jit import switch
from carole.support.jit.marks import Instruction, Step

Function = TypeVar("Function", bound=Callable[..., Any])


class Kernel(Step):
    """What `kernel` makes of a function."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, inline=False)
        update_wrapper(self, function)
        self.machine_code: Any = None

    def __call__(self, *arguments: Any) -> Any:
        return switch.trial.call(self, arguments)

    def __reduce__(self) -> str:
        return self.py_func.__qualname__  # Like a function, it is pickled by its name.

    def compiled(self) -> Any:
        """numba's function, which loads or compiles its machine code when it is first called."""
        if self.machine_code is None:
            with switch.off_the_clock():
                from carole.support.jit import compiler

                self.machine_code = compiler.entry_point(self)
        return self.machine_code


def kernel(function: Function) -> Function:
    """A function for Python to call. It is compiled once that pays, and then kept on disk."""
    return cast(Function, Kernel(function))


def step(function: Function) -> Function:
    """A part of a kernel: it is inlined, and cannot be called from outside one."""
    return cast(Function, Step(function, inline=True))


def routine(function: Function) -> Function:
    """A step that is too long to compile again wherever it is used."""
    return cast(Function, Step(function, inline=False))


def instruction(emitters: Callable[[], ModuleType]) -> Callable[[Any], Callable[..., Any]]:
    """An operation that numba has no name for. The function says in Python what it does.

    `emitters` imports a module in which a function of the same name says so in LLVM.
    """
    return lambda function: Instruction(function, emitters)


def once(rehearsal: Callable[[Clock], None]) -> Callable[[Clock], None]:
    """Mark a function that calls a family of kernels on a tiny problem, only to compile them.

    It is put off until the run needs the compiler, and skipped if the cache has its kernels. So one
    wait compiles all that a later run may need.
    """
    return wraps(rehearsal)(lambda clock: switch.trial.plan(rehearsal, clock))


def interpreted(module: ModuleType, **replacements: object) -> Any:
    """A copy of a module of kernels for Python's own integers, with some of its names replaced."""
    names = dict(vars(module))
    for name, value in vars(module).items():
        if isinstance(value, Step) and value.py_func.__module__ == module.__name__:
            names[name] = FunctionType(value.py_func.__code__, names)
    names.update(replacements)
    return SimpleNamespace(**names)
