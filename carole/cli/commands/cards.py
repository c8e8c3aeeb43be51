"""The command for the card guessing game."""

from typing import TYPE_CHECKING, Annotated, Any

import carole
from carole.cli.app import app
from carole.cli.console import complain
from carole.cli.solving import Text, option, solving
from carole.support.errors import InputError

if TYPE_CHECKING:
    from carole.core.result import Result

PLOTTED_GAMES = "5000"
NAMES = "1, 2a, 2b, 3a, 3b, 4, most-correct or least-error. Default: compare them."


@app.command()
@solving()
def cards(
    strategy: Annotated[Text, option("--strategy NAME", NAMES)] = None,
    ranks: Annotated[str, option("--ranks N", "Default: 13.")] = "13",
    suits: Annotated[str, option("--suits K", "Default: 4.")] = "4",
    turns: Annotated[bool, option("--turns", "Show each turn.")] = False,
    variance: Annotated[bool, option("--variance", "Exact variances; small decks only.")] = False,
    simulate: Annotated[Text, option("--simulate GAMES", "Also play so many games.")] = None,
    seed: Annotated[str, option("--seed S", "For the simulation. Default: 0.")] = "0",
    remaining: Annotated[Text, option("--remaining 2,2,10,K", "Advise on these cards.")] = None,
    seen: Annotated[Text, option("--seen 2,2,10,K", "Advise on all but these cards.")] = None,
    plot: Annotated[Text, option("--plot FILE", "Save the figures: .png, .svg, .pdf.")] = None,
    **settings: Any,
) -> "Result":
    """The higher-or-lower card game: six methods and the two optima, exactly."""
    if plot is not None:
        from carole.drawing.card_plots import require_plottable
        from carole.support.files import require_writable

        if remaining is not None or seen is not None:
            raise InputError("Advice is for one turn, so there is nothing for --plot.")
        require_plottable(plot)
        require_writable(plot)
    result = carole.cards(
        strategy,
        ranks=ranks,
        suits=suits,
        turns=turns,
        variance=variance,
        simulate=PLOTTED_GAMES if simulate is None and plot is not None else simulate,
        seed=seed,
        remaining=remaining,
        seen=seen,
        **settings,
    )
    if plot is not None and (result.status != "bounds" or result.simulation):
        result.plot(plot)
    elif plot is not None:
        complain(f"{plot} is not written: this run stopped early.")
    return result
