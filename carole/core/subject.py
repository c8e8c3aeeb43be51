"""What a subject offers for its saved certificates. subjects/registry.py lists the subjects."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from carole.core.certificate import Certificate
from carole.core.playing import State
from carole.core.result import Result
from carole.proofs.certify import Problem, judge
from carole.proofs.checker import Claim
from carole.support.errors import InputError
from carole.support.numbers import Exact

MOST_CASES = 6  # that are listed at one point of an explanation
MOST_LEVELS = 3  # of lemmas that an explanation follows down


@dataclass(frozen=True)
class Saved:
    """A certificate that the checker has accepted in this run."""

    certificate: Certificate
    parts: dict[str, Any]  # its JSON
    claim: Claim  # what the checker accepted: under --no-check, only the strategy's bound
    seconds: float

    @property
    def problem(self) -> Problem:
        """What it is about."""
        return self.claim.problem

    @property
    def bounds(self) -> tuple[Exact, Exact]:
        """Those that the checker accepted, whatever more the certificate may claim."""
        return self.claim.lower, self.claim.upper

    def result(self, headline: str, rules: str, **more: Any) -> Result:
        """The result that it is the evidence for, in a subject's words."""
        lower, upper = self.bounds
        more.setdefault("problem", self.problem)
        return Result(
            **more,
            rules=rules,
            status=judge(self.parts["problem"], lower, upper, self.claim),
            lower=lower,
            upper=upper,
            seconds={"search": 0.0, "proof": 0.0, "check": self.seconds},
            checked={"lower": lower, "upper": upper},
            certificate=self.certificate,
            _headline=headline,
            _prints_tree=False,
        )


Rebuilt = TypeVar("Rebuilt", bound=Saved)


@dataclass(frozen=True)
class Subject(Generic[Rebuilt]):
    """How to rebuild, describe, explain and play the certificates of one game."""

    rebuild: type[Rebuilt]  # it adds the game itself to a saved certificate
    describe: Callable[[Rebuilt], Result]
    explain: Callable[[Rebuilt], list[str]]  # the paragraphs of the argument
    # The start of a game at the terminal, if there is one. With True, it is the user who asks.
    play: Callable[[Rebuilt, bool], State | None] = lambda saved, guess: None
    holds: str = ""  # what a certificate holds, if it has no tree of questions

    def lacks_tree(self, verb: str) -> InputError:
        """The error for a certificate that cannot be drawn or played."""
        return InputError(
            f"There is no tree of questions to {verb}: this certificate holds {self.holds}. "
            "carole explain says why nothing does better."
        )
