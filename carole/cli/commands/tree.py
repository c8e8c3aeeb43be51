"""The command for a user's table."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from carole.cli.app import app
from carole.cli.solving import Text, goals, option, solving

if TYPE_CHECKING:
    from carole.core.result import Result

FILE = "CSV, TSV, xlsx, ods, JSON, NEXUS or a list of questions; - for standard input."


def reading(
    *,
    sheet: Annotated[Text, option("--sheet NAME", "The sheet to read. Default: the first.")] = None,
    header: Annotated[Text, option("--header ROW", "The row of headings; 0 for none.")] = None,
    transpose: Annotated[bool, option("--transpose", "The objects are in columns.")] = False,
    names: Annotated[Text, option("--names COLUMN", "The names. Default: the first.")] = None,
    ignore: Annotated[
        list[str] | None, option("--ignore COLUMN", "Not a question. May be repeated.")
    ] = None,
    weights: Annotated[Text, option("--weights COLUMN", "How likely each object is.")] = None,
    costs: Annotated[Text, option("--costs ROW", "What each question costs.")] = None,
    blank: Annotated[str, option("--blank reply|unknown", "Default: a reply.")] = "reply",
    literal: Annotated[
        bool, option("--literal", "Each row is an object; each cell one reply as written.")
    ] = False,
    max_size: Annotated[Text, option("--max-size SIZE", "Raise the limits on files.")] = None,
) -> None:
    """The options that say how to read a table."""


@app.command()
@solving(goals, reading)
def tree(file: Annotated[str, Argument(metavar="FILE", help=FILE)], **settings: Any) -> "Result":
    """The best identification tree for a table.

    It has a row for each object, with its name first, and a column for each question.
    """
    from carole.api.table import tree

    return tree(file, **settings)
