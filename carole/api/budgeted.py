"""Exact work that has no certificate, under a time limit, a cap on memory and Ctrl-C."""

from collections.abc import Callable
from typing import TypeVar

from carole.core import options
from carole.core.result import Interrupted, Result
from carole.support.budget import limits
from carole.support.clock import Clock, Stop

Answer = TypeVar("Answer", bound=Result)


def checked_settings(
    *,
    proof: bool = True,
    check: bool = True,
    time_limit: object = None,
    memory: object = None,
    jobs: object = None,
) -> tuple[float, int]:
    return options.resources(time_limit, memory, jobs)


def run_within(
    settings: options.RunOptions,
    work: Callable[[Callable[[str], None]], None],
    report: Callable[[str, dict[str, float]], Answer],
) -> Answer:
    """Do the work, which may announce its stages; then report on it, with a status and times."""
    seconds, memory = checked_settings(**settings)
    clock, status, stages = Clock(), "computed", [""]
    try:
        with clock.running(), clock.phase("search", lambda: stages[-1]), limits(memory, clock.tick):
            clock.allow(seconds)
            work(stages.append)
    except Stop:
        status = "bounds"
    result = report(status, clock.seconds)
    if clock.interrupted:
        raise Interrupted(result)
    return result
