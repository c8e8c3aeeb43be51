"""The commands for Nim and the coin-turning games."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from carole.cli.app import NUMERIC, app
from carole.cli.solving import option, solving

if TYPE_CHECKING:
    from carole.core.result import Result


@app.command(context_settings=NUMERIC)
@solving()
def nim(
    heaps: Annotated[list[str], Argument(metavar="HEAP...", help="The stones in each heap.")],
    **settings: Any,
) -> "Result":
    """Who wins at Nim, and the winning moves."""
    from carole.subjects.codes.nim import nim

    return nim(heaps, **settings)


@app.command(context_settings=NUMERIC)
@solving()
def turning(
    bits: Annotated[str, Argument(metavar="BITS", help="The coins, with 1 for heads.")],
    coins: Annotated[str, option("--coins T", "How many coins a move may turn.")],
    **settings: Any,
) -> "Result":
    """Who wins a coin-turning game, and the winning moves."""
    from carole.subjects.codes.nim import turning

    return turning(bits, coins=coins, **settings)
