"""The strategy of a saved certificate, as a diagram."""

import os
from dataclasses import dataclass
from pathlib import Path

from carole import drawing
from carole.api.saved import opened
from carole.core import options
from carole.core.certificate import Certificate
from carole.core.result import Result
from carole.proofs.checker import MAX_BYTES
from carole.subjects.trees.grading import as_kind
from carole.support.errors import InputError
from carole.support.files import PathLike, require_writable


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Drawn(Result):
    """It prints as the diagram for a terminal."""

    _layout: drawing.Layout

    def __str__(self) -> str:
        assert self.tree is not None
        return drawing.as_text(self.tree, self._caption(), self._layout)

    def _repr_html_(self) -> str:
        assert self.tree is not None
        return drawing.as_html("\n".join(self._caption()), self.tree, self._layout)


def draw(
    certificate: PathLike | Certificate,
    path: PathLike | None = None,
    *,
    direction: str | None = None,
    merge: str | None = None,
    max_depth: int | str | None = None,
    max_nodes: int | str | None = None,
    check: bool = True,
    max_size: int = MAX_BYTES,
) -> Result:
    """Check a certificate, and save its strategy in the format that the suffix picks.

    Its result prints as the same diagram in text. docs/drawing.md describes the keywords.

    >>> import carole
    >>> print(draw(carole.number(3, stop="know").certificate))  # doctest: +ELLIPSIS
    1 question suffices in the worst case, and 0 do not.
    ...
    guess 2 (3 candidates)
    ├* lower → 1
    ├─ correct → 2
    └─ higher → 3
    """
    depth, nodes = (
        None if limit is None else options.count(limit, name, least=1)
        for name, limit in {"--max-depth": max_depth, "--max-nodes": max_nodes}.items()
    )
    layout = drawing.Layout(direction, merge, depth, nodes)
    if path is not None:
        drawing.writer_for(path, layout)
        require_writable(path)
        if (
            isinstance(certificate, str | os.PathLike)
            and Path(certificate).resolve() == Path(path).resolve()
        ):
            raise InputError(f"{path}: the diagram would overwrite the certificate.")
    saved = opened(certificate, check, max_size)
    drawn = as_kind(Drawn, saved.result, _layout=layout)
    if drawn.tree is None:
        raise saved.lacks("draw")
    if path is not None:
        drawing.save(drawn.tree, drawn._caption(), path, layout)
    return drawn
