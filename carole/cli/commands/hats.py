"""The command for the hat game."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from carole.cli.app import NUMERIC, app
from carole.cli.solving import Text, option, solving

if TYPE_CHECKING:
    from carole.core.result import Result


@app.command(context_settings=NUMERIC)
@solving()
def hats(
    n: Annotated[str, Argument(metavar="N", help="How many players.")],
    bias: Annotated[str, option("--bias P", "The chance that a hat is red. Default: 1/2.")] = "1/2",
    strategy: Annotated[
        Text, option("--strategy FILE", "Grade a code or a list of guesses.")
    ] = None,
    **settings: Any,
) -> "Result":
    """The best chance of winning the hat game, and the players' rule."""
    from carole.subjects.codes.hats import hats

    return hats(n, bias=bias, strategy=strategy, **settings)
