"""Opening a saved certificate, and having its subject draw, explain or play it."""

import json
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from carole import drawing
from carole.core.certificate import Certificate, load, verify
from carole.core.playing import converse
from carole.core.result import Result
from carole.proofs.checker.reading import fraction, parse
from carole.search.games import GAMES
from carole.subjects.registry import subject_of
from carole.support.files import PathLike
from carole.support.wording import printable

WIDTH = 100
# A quotation, a position, or a short formula.
UNBROKEN = re.compile(r'"[^"]{1,40}"|\([0-9., ]{1,40}\)|\S+( [*+=] \S+){1,6}')


class Opened:
    """A certificate that the checker accepts; or without `check`, at least its strategy."""

    def __init__(self, source: PathLike | Certificate, check: bool, max_size: int | None) -> None:
        certificate = load(source, max_size)
        start = perf_counter()
        claim = verify(certificate if check else without_adversary(certificate))
        parts = json.loads(bytes(certificate).decode("utf-8-sig"))
        self.subject = subject_of(claim.problem)
        self.saved = self.subject.rebuild(certificate, parts, claim, perf_counter() - start)
        self.result = self.subject.describe(self.saved)

    def draw(self, path: PathLike | None, layout: drawing.Layout) -> "Drawn":
        """Its strategy as a diagram, which is saved if there is a path."""
        drawn = self.result._as(Drawn, _layout=layout)
        if drawn.tree is None:
            raise self.subject.lacks_tree("draw")
        if path is not None:
            drawn._draw(path, layout)
        return drawn

    def explain(self) -> "Explained":
        """Its adversary, retold in words. A long one is summarised."""
        return self.result._as(Explained, argument=self.subject.explain(self.saved))

    def play(self, guess: bool, inputs: Iterable[str] | None) -> "Played":
        """Its game, played once at the terminal or on the given lines."""
        first = self.subject.play(self.saved, guess)
        if first is None:
            raise self.subject.lacks_tree("play")
        *earlier, last = converse(first, None if inputs is None else iter(inputs))
        over = last.prompt is None
        return self.result._as(
            Played,
            secrets=last.secrets if over else None,
            asked=len(earlier),
            lies=last.lies if over else [],
        )


def without_adversary(certificate: Certificate) -> Certificate:
    """The same strategy with a lower bound of 0. What cannot be so weakened is left as it is."""
    parts = parse(bytes(certificate), lambda: None)
    try:
        lower, upper = (fraction(parts["claim"][end], "claim") for end in ("lower", "upper"))
        problem = parts["problem"]
        if problem["game"] not in GAMES or problem["minimize"] == "fixed" or lower > upper:
            return certificate
        if "strategy" in problem:  # It has no adversary.
            return certificate
    except (TypeError, LookupError):
        return certificate  # The checker says what is wrong with it.
    parts["claim"]["lower"] = "0"
    parts["adversary"] = []
    return Certificate(json.dumps(parts).encode())


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Drawn(Result):
    """It prints as the diagram for a terminal."""

    _layout: drawing.Layout

    def __str__(self) -> str:
        assert self.tree is not None
        return drawing.as_text(self.tree, self._caption(), self._layout)

    def _repr_html_(self) -> str:
        assert self.tree is not None
        return drawing.as_html("\n".join(self._caption()), self.tree, self._layout)


def filled(text: str) -> str:
    """Wrapped between formulas and quotations rather than within them."""
    tied = UNBROKEN.sub(lambda found: found[0].replace(" ", "\0"), text)
    indent = "  " if text.startswith("- ") else ""
    lines = textwrap.wrap(
        tied, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(lines).replace("\0", " ")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Explained(Result):
    """`argument` has a text for each paragraph, and for each case, which starts with a dash."""

    argument: list[str]

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"argument": self.argument}

    def __str__(self) -> str:
        lines = [*map(printable, self._caption())]
        for text in map(printable, self.argument):
            if not text.startswith("- "):
                lines.append("")
            lines.append(filled(text))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return drawing.as_html(str(self))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Played(Result):
    """The certificate's result, and how one game went. `secrets` is None if it was given up."""

    secrets: list[Any] | None
    asked: int
    lies: list[int]

    def _repr_html_(self) -> str:
        return ""  # The game has been printed as it went.
