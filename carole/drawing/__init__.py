"""Strategies as diagrams."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from carole.drawing import dot, svg, text
from carole.drawing.figure import Figure, figure_of, join_names
from carole.exact.errors import InputError
from carole.files import PathLike, write_file

if TYPE_CHECKING:
    import networkx

__all__ = ["as_text", "join_names", "save", "writer_for"]

WRITERS = {".svg": svg.write, ".dot": dot.write, ".gv": dot.write, ".txt": text.write}


def writer_for(path: PathLike) -> Callable[[Figure], str]:
    if (suffix := Path(path).suffix.lower()) not in WRITERS:
        raise InputError(f"{path}: a diagram's name must end in one of {', '.join(WRITERS)}.")
    return WRITERS[suffix]


def save(tree: "networkx.DiGraph[int]", caption: list[str], path: PathLike) -> None:
    write_file(path, writer_for(path)(figure_of(tree, caption)).encode())


def as_text(tree: "networkx.DiGraph[int]") -> str:
    return text.write(figure_of(tree, [])).removesuffix("\n")
