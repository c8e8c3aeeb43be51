"""The best identification tree for a user's table."""

from typing import Unpack, cast

from carole.core.result import Result
from carole.reading import read_table
from carole.reading.settings import Reading
from carole.subjects.trees.solving import Options, solve


class Keywords(Reading, Options, total=False):
    """Those of `read_table`, and those of `solve`."""


def tree(
    table: object, *, max_size: int | str | None = None, **keywords: Unpack[Keywords]
) -> Result:
    """The best identification tree for a table: a file, `"-"` or a pandas DataFrame."""
    how = {key: value for key, value in keywords.items() if key in Reading.__annotations__}
    rest = {key: value for key, value in keywords.items() if key not in how}
    return solve(read_table(table, max_size=max_size, **cast(Reading, how)), **cast(Options, rest))
