"""What the decorators leave in place of a function, and how such code is made ready to run."""

from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any, cast


class Step:
    """The source of a kernel, or of a part of one."""

    def __init__(self, function: Callable[..., Any], inline: bool) -> None:
        self.py_func = cast(FunctionType, function)
        self.inline = inline


class Instruction:
    """An operation in Python, and where to find it in LLVM."""

    def __init__(self, meaning: Callable[..., Any], emitters: Callable[[], ModuleType]) -> None:
        self.meaning = meaning
        self.emitters = emitters

    def __call__(self, *operands: Any) -> Any:
        return self.meaning(*operands)


class Translator:
    """Copies steps, so that each sees its own version of the global names that it uses."""

    def __init__(
        self,
        finish: Callable[[Step, FunctionType], Any],
        other: Callable[[Any], Any],
        builtins: dict[str, Any],
    ) -> None:
        """`finish` makes a step's version from its copy, and `other` any other value's version."""
        self.finish = finish
        self.other = other
        self.builtins = builtins
        self.versions: dict[Step, Any] = {}

    def copy(self, step: Step) -> FunctionType:
        """A step's function, which calls the versions of the other steps."""
        source = step.py_func
        names = {"__name__": source.__module__, **self.builtins}
        function = FunctionType(
            source.__code__, names, None, source.__defaults__, source.__closure__
        )
        # This comes first, since the name of an attribute may lead back to this very step.
        self.versions[step] = self.finish(step, function)
        for name in source.__code__.co_names:
            if name in source.__globals__:
                names[name] = self.version(source.__globals__[name])
        return function

    def version(self, value: Any) -> Any:
        """What stands for a value in the copies."""
        if not isinstance(value, Step):
            return self.other(value)
        if value not in self.versions:
            self.copy(value)
        return self.versions[value]
