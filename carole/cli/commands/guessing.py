"""The commands for the built-in guessing games."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

import carole
from carole.cli.app import NUMERIC, app
from carole.cli.solving import Text, goals, option, solving

if TYPE_CHECKING:
    from carole.core.result import Result


@app.command(context_settings=NUMERIC)
@solving(goals)
def number(
    n: Annotated[str, Argument(metavar="N", help="Such as 20, 1,000 or 2^10.")], **settings: Any
) -> "Result":
    """Higher or lower, on 1..N."""
    return carole.number(n, **settings)


@app.command(context_settings=NUMERIC)
@solving(goals)
def bits(
    n: Annotated[str, Argument(metavar="N", help="How many bits.")],
    mask: Annotated[Text, option("--mask BITS", "XOR each guess with these bits.")] = None,
    permute: Annotated[Text, option("--permute 3,1,2", "Reorder each guess's places.")] = None,
    extend: Annotated[bool, option("--extend", "Lengthen a fixed set for fewer bits.")] = False,
    decode: Annotated[Text, option("--decode 3,3,1", "With --fixed: whose replies?")] = None,
    **settings: Any,
) -> "Result":
    """Guess N bits, and hear how many are right.

    --strategy also takes Davis's: find-ones, try-possible, minimizing, minimizing-candidates, and
    minimizing-as-printed, which breaks ties by the rounding that gives his table.
    """
    return carole.bits(n, mask=mask, permute=permute, extend=extend, decode=decode, **settings)


@app.command(context_settings=NUMERIC)
@solving(goals)
def mastermind(
    pegs: Annotated[str, Argument(metavar="PEGS", help="4 in the usual game.")],
    colors: Annotated[str, Argument(metavar="COLORS", help="6 in the usual game.")],
    **settings: Any,
) -> "Result":
    """Mastermind, with black and white pegs for replies.

    --strategy also takes knuth, his minimax rule.
    """
    return carole.mastermind(pegs, colors, **settings)
