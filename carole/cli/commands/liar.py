"""The commands for the liar game."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

import carole
from carole.cli.app import NUMERIC, app
from carole.cli.solving import Text, option, solving

if TYPE_CHECKING:
    from carole.core.result import Result

Numbers = Annotated[Text, Argument(metavar="[N]", help="How many numbers, such as 10^6.")]
Exhaustive = Annotated[bool, option("--exhaustive", "Use no theorem but monotonicity and volume.")]


@app.command(context_settings=NUMERIC)
@solving()
def liar(
    n: Numbers = None,
    lies: Annotated[Text, option("--lies K", "How many replies may be false.")] = None,
    questions: Annotated[Text, option("--questions Q", "Find the largest N for Q.")] = None,
    position: Annotated[Text, option("--position X0,X1,...", "Numbers by lies told.")] = None,
    ask: Annotated[str, option("--ask subset|threshold", "Any set, or only up to m.")] = "subset",
    fixed: Annotated[bool, option("--fixed", "Choose all questions before any reply.")] = False,
    exhaustive: Exhaustive = False,
    **settings: Any,
) -> "Result":
    """The fewest questions to find one of N numbers, despite lies."""
    return carole.liar(
        n,
        lies=lies,
        questions=questions,
        position=position,
        ask=ask,
        fixed=fixed,
        exhaustive=exhaustive,
        **settings,
    )


@app.command(context_settings=NUMERIC)
@solving()
def spencer(
    questions: Annotated[str, option("--questions Q", "How many questions Paul has.")],
    lies: Annotated[str, option("--lies K", "How many replies may be false.")],
    n: Numbers = None,
    exhaustive: Exhaustive = False,
    **settings: Any,
) -> "Result":
    """Spencer's test for the liar game, beside the true answer.

    With N, his verdict on it; without, the largest N that he allows.
    """
    return carole.spencer(n, questions=questions, lies=lies, exhaustive=exhaustive, **settings)
