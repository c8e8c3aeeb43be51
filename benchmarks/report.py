"""Putting measured tables into docs/internals/performance.md, each between its markers."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

PAGE = Path(__file__).resolve().parents[1] / "docs" / "internals" / "performance.md"

Cell = TypeVar("Cell")


def agree(ours: object, theirs: object) -> None:
    if ours != theirs:
        raise AssertionError(f"carole found {ours}, and its rival {theirs}")


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.2g}" if value < 1 else f"{value:.1f}"


def noted(row: list[Cell]) -> list[Cell]:
    """Show a row as soon as it is measured, since its table is many minutes away."""
    print(*row, sep=" | ", flush=True)
    return row


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] + ["---:"] * (len(headings) - 1), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def machine() -> str:
    from llvmlite.binding import get_host_cpu_features, get_host_cpu_name

    popcount = "with" if get_host_cpu_features().get("avx512vpopcntdq") else "without"
    return (
        f"*{os.cpu_count()} cores of {get_host_cpu_name()}, {popcount} AVX-512 bit counts; "
        f"Python {platform.python_version()}, numba {version('numba')}.*"
    )


def publish(name: str, text: str) -> None:
    """Sections can be measured one at a time, so each names its own machine."""
    text = f"{text}\n\n{machine()}"
    print(f"\n{text}", flush=True)
    section = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    page, found = section.subn(lambda m: f"{m[1]}{text}\n{m[2]}", PAGE.read_text(encoding="utf-8"))
    if found != 1:
        raise LookupError(f"{PAGE} must have one section marked {name}")
    PAGE.write_text(page, encoding="utf-8")
