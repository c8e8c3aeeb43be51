"""The commands for saved certificates. Their work is imported only when one is called."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from carole.core.command import command
from carole.core.options import Bare, Italic, LongestPath, Notation, Title, VerifyOptions
from carole.reading.settings import Settings
from carole.support.errors import InputError
from carole.support.files import PathLike, require_writable
from carole.support.parameters import Choice, Count, Flag, InputFile, OutputFile, Size

if TYPE_CHECKING:
    from carole.core.result import Result
    from carole.subjects.certificates.showing import Explained, Played

Source = Annotated[Any, InputFile("CERTIFICATE", "As --certificate saves it.")]
MaxSize = Annotated[int | None, Size("SIZE", "The largest file to read. Default: 512M.")]
Check = Annotated[bool, Flag("Check the strategy, but not the lower bound.")]
PICTURE = OutputFile("FILE", "Save it. Default: print it as text.", flags=("-o", "--output"))


@command()
def verify(certificate: Source, *, options: VerifyOptions, reading: Settings) -> Any:
    """The claim of a certificate or of its file. Raises Rejected unless the checker accepts it.

    With a `table`, read as `read_table` would, it also raises Rejected if it is about another.
    So it does with Wordle's `answers` and any further `guesses`, read as `wordle` would.
    With `lean`, the checker that is proved sound must accept it too; InputError if it cannot say.
    For the folder of a table of results it returns an audit, with the `claims` of the cells.
    The audit's `checker` is "different" if the folder's checker.pyz is not this version's own.
    """
    from carole.subjects.certificates.verifying import Verifier

    return Verifier(options, reading).verify(certificate)


@command("draw")
def draw(
    certificate: Source,
    path: Annotated[PathLike | None, PICTURE] = None,
    *,
    direction: Annotated[str | None, Choice(["right", "down"], "Which way play runs.")] = None,
    merge: Annotated[
        str | None, Choice(["positions", "subtrees", "none"], "What is drawn only once.")
    ] = None,
    max_depth: Annotated[int | None, Count("D", "Fold after D questions.", least=1)] = None,
    max_nodes: Annotated[int | None, Count("N", "Fold to at most N nodes.", least=1)] = None,
    title: Title = None,
    italic: Italic = False,
    longest_path: LongestPath = False,
    bare: Bare = False,
    notation: Notation = None,
    check: Check = True,
    max_size: MaxSize = None,
) -> "Result":
    """A certificate's strategy as a picture, a key or a page.

    The suffix picks the format: .svg, .png, .pdf, .tex, .dot or .mmd for a picture; .md, .txt,
    .key.pdf, .key.tex or .docx for a numbered key; .html for a page to click through; .json or
    .graphml for other programs.

    >>> import carole
    >>> print(draw(carole.number(3, stop="know").certificate))  # doctest: +ELLIPSIS
    1 question suffices in the worst case, and 0 do not.
    ...
    guess 2 (3 candidates)
    ├* lower → 1
    ├─ correct → 2
    └─ higher → 3
    """
    from carole.drawing import Layout, writer_for
    from carole.subjects.certificates.showing import Opened

    layout = Layout(
        direction, merge, max_depth, max_nodes, title, italic, longest_path, bare, notation
    )
    if path is not None:
        writer_for(path, layout)
        require_writable(path)
        is_file = isinstance(certificate, str | os.PathLike)
        if is_file and Path(certificate).resolve() == Path(path).resolve():
            raise InputError(f"{path}: the diagram would overwrite the certificate.")
    return Opened(certificate, check, max_size).draw(path, layout)


@command("explain")
def explain(certificate: Source, *, max_size: MaxSize = None) -> "Explained":
    """Why no strategy does better: a certificate's argument, in words.

    >>> import carole
    >>> explain(carole.liar(5, lies=1).certificate).argument[-1]
    'So Paul cannot be sure to find one of 5 numbers in 5 questions.'
    """
    from carole.subjects.certificates.showing import Opened

    return Opened(certificate, True, max_size).explain()


@command("play")
def play(
    certificate: Source,
    *,
    guess: Annotated[bool, Flag("You ask, and carole is the adversary.")] = False,
    inputs: Iterable[str] | None = None,  # lines that stand in for typing
    check: Check = True,
    max_size: MaxSize = None,
) -> "Played":
    """Play a certificate's game: carole finds your secret, or you find hers.

    >>> import carole
    >>> play(carole.number(3).certificate, inputs=["higher", "y"]).secrets  # doctest: +ELLIPSIS
    Higher or lower on 1..3. ...
    It is 3. That took 2 questions.
    [3]
    """
    from carole.subjects.certificates.showing import Opened

    if isinstance(inputs, str):
        raise InputError("inputs is a list of lines, not one text.")
    return Opened(certificate, check, max_size).play(guess, inputs)
