"""What every solver offers: `run`, `bounds` and `certificates`."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from carole.support.numbers import Exact

SLICE = 2**23  # fuel between two looks at the clock: a few hundredths of a second


class Evidence(NamedTuple):
    """A solver's part of a certificate: all but the problem, which a solver never states."""

    lower: Exact
    upper: Exact
    strategy: Any
    adversary: bytes  # as JSON, since a long proof is never held as Python objects


class Solver(ABC):
    """The work on one problem. Its bounds are true at any moment, so a stop loses nothing."""

    # A user's function never looks at the clock, so Ctrl-C must be able to break into it.
    calls_user = False

    @abstractmethod
    def run(self) -> None:
        """Work until the bounds meet, or the clock raises Stop."""

    @abstractmethod
    def bounds(self) -> tuple[Exact, Exact | None]:
        """The lower and the upper bound on the answer. The upper is None while there is none."""

    def certificates(self) -> Iterator[Evidence]:
        """Ever stronger evidence, each piece written only when it is asked for."""
        return iter(())

    def conclude(self) -> None:  # noqa: B027
        """After a Stop, turn what was learnt into better bounds, if they are not up to date."""

    def tree_size(self) -> int:
        """How many questions the best tree has, if the solver holds one. It is slow to print."""
        return 0

    def progress(self) -> str:
        """A few words on how far the work has come."""
        lower, upper = map(rounded, self.bounds())
        return f"searching; at least {lower}, at most {upper}"


def rounded(bound: Exact | None) -> str:
    if isinstance(bound, Fraction):
        return f"{float(bound):.6g}"
    return "?" if bound is None else str(bound)


def compact(value: object) -> bytes:
    """JSON with no spaces."""
    return json.dumps(value, separators=(",", ":")).encode()
