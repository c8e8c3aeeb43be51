"""Why no strategy does better, in words."""

import re
import textwrap
from dataclasses import dataclass
from typing import Any

from carole import drawing
from carole.api.saved import opened
from carole.core.certificate import Certificate
from carole.core.result import Result
from carole.proofs.checker import MAX_BYTES
from carole.subjects.codes import explain as codes
from carole.subjects.liar import explain as liar
from carole.subjects.trees import explain as listed
from carole.subjects.trees import explain_fixed as fixed
from carole.subjects.trees import explain_general as general
from carole.subjects.trees.grading import as_kind
from carole.support.files import PathLike
from carole.support.wording import printable

WIDTH = 100
UNBROKEN = re.compile(r'"[^"]{1,40}"|\([0-9., ]{1,40}\)|\S+( [*+=] \S+){1,6}')


def filled(text: str) -> str:
    """Wrapped between formulas and quotations rather than within them."""
    tied = UNBROKEN.sub(lambda found: found[0].replace(" ", "\0"), text)
    indent = "  " * text.startswith("- ")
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
            lines += [""] * (not text.startswith("- ")) + [filled(text)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return drawing.as_html(str(self))


def explain(certificate: PathLike | Certificate, *, max_size: int = MAX_BYTES) -> Explained:
    """Check a certificate, and retell its adversary. A long one is summarised.

    >>> import carole
    >>> explain(carole.liar(5, lies=1).certificate).argument[-1]
    'So Paul cannot be sure to find one of 5 numbers in 5 questions.'
    """
    saved = opened(certificate, max_size=max_size)
    goal = saved.problem.get("minimize")
    if goal == "fixed":
        teller = fixed.argument
    elif saved.kind == "listed":
        teller = general.argument if saved.game.is_general(goal == "worst") else listed.argument
    else:
        teller = liar.argument if saved.kind == "liar" else codes.argument
    return as_kind(Explained, saved.result, argument=teller(saved))
