"""The command for Wordle."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

import carole
from carole.cli.app import app
from carole.cli.solving import Text, goals, option, solving

if TYPE_CHECKING:
    from carole.core.result import Result


@app.command()
@solving(goals)
def wordle(
    file: Annotated[str, Argument(metavar="ANSWERS", help="The words that may be the secret.")],
    guesses: Annotated[Text, option("--guesses FILE", "More words that may be guessed.")] = None,
    first: Annotated[Text, option("--first WORD", "Start with this guess.")] = None,
    **settings: Any,
) -> "Result":
    """Wordle, on your own word lists."""
    return carole.wordle(file, guesses=guesses, first=first, **settings)
