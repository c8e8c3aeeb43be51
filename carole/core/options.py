"""The options of a search, as Python values or as the text of a command line, checked."""

from fractions import Fraction
from math import inf, isfinite
from numbers import Integral, Real
from typing import TypedDict

from carole.support.budget import cores
from carole.support.errors import InputError
from carole.support.numbers import parse_count, parse_number, parse_size
from carole.support.wording import shown

DEFAULT_MEMORY = 2 * 2**30


class RunOptions(TypedDict, total=False):
    """The keywords that every search takes."""

    proof: bool
    check: bool
    time_limit: float | Fraction | str | None
    memory: int | str | None
    jobs: int | str | None


def count(value: object, what: str, least: int = 0) -> int:
    if isinstance(value, str):
        value = parse_count(value, what)
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{what}: {shown(value)} is not a whole number.")
    if int(value) < least:
        raise InputError(f"{what} must be at least {least}.")
    return int(value)


def limited(value: object, what: str, least: int, most: int) -> int:
    if (number := count(value, what, least)) > most:
        limit = f"{most:,}" if most < 10**9 else f"10^{len(str(most)) - 1}"
        raise InputError(f"{what} must be at most {limit}, which is the limit.")
    return number


def choice(value: object, what: str, *options: str) -> str:
    if value not in options:
        raise InputError(f"{what}: {shown(value)} is not one of {', '.join(options)}.")
    return str(value)


def time_limit(value: object) -> float:
    if value is None or value == inf:
        return inf
    if isinstance(value, str):
        value = parse_number(value, "--time-limit")
    if isinstance(value, Fraction | int) and not isinstance(value, bool) and value >= 0:
        return float(min(value, 10**12))
    if isinstance(value, Real) and not isinstance(value, Fraction | int):
        seconds = float(value)
        if isfinite(seconds) and seconds >= 0:
            return seconds
    raise InputError(f"--time-limit: {shown(value)} is not a number of seconds.")


def resources(seconds: object, size: object, jobs: object) -> tuple[float, int]:
    """The time limit and the cap on memory, once the number of jobs is seen to be valid."""
    if jobs is not None:
        count(jobs, "--jobs", least=1)
    return time_limit(seconds), memory(size)


def jobs(value: object) -> int:
    return cores() if value is None else min(count(value, "--jobs", least=1), cores())


def memory(value: object) -> int:
    if value is None:
        return DEFAULT_MEMORY
    size = count(parse_size(value, "--memory") if isinstance(value, str) else value, "--memory")
    if size < 2**10:
        raise InputError(f"--memory: {size} bytes is too little. Give a unit, as in 500M or 2G.")
    return size
