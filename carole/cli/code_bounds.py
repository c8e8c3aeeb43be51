"""The commands for the best codes, which `carole code` registers."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from carole.cli.solving import option, solving

if TYPE_CHECKING:
    from carole.core.result import Result

Length = Annotated[str, Argument(metavar="N", help="The length of a word.")]
Base = Annotated[str, option("--base B", "How many digits there are. Default: 2.")]


@solving()
def cover(
    n: Length,
    radius: Annotated[str, option("--radius R", "How far a word may be. Default: 1.")] = "1",
    base: Base = "2",
    **settings: Any,
) -> "Result":
    """K(N,R): the fewest words that have every word within distance R."""
    from carole.subjects.codes import bounds

    return bounds.cover(n, radius, base=base, **settings)


@solving()
def pack(
    n: Length,
    d: Annotated[str, Argument(metavar="D", help="The least distance between two words.")],
    base: Base = "2",
    **settings: Any,
) -> "Result":
    """A(N,D): the most words that are all at least D apart."""
    from carole.subjects.codes import bounds

    return bounds.pack(n, d, base=base, **settings)
