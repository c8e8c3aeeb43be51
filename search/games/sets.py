"""Sets of secrets as Python's integers, with a bit for each, and cells with several replies."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray


class Overlaps:
    """The replies that each cell allows. The game's `codes` then number cells, not replies."""

    def __init__(
        self, allows: Sequence[NDArray[np.bool]], codes: NDArray[Any], example: str
    ) -> None:
        self.allows = allows  # [question][cell, reply]
        self.codes = codes
        self.example = example  # a sentence that names such a cell
        # A row's signature has a field for each question: a bit for each reply, and a spare one.
        self.signatures: dict[int, int] = {}
        fields = [np.arange(a.shape[1] + 1) == a.shape[1] for a in allows]
        self.spare = as_set(np.concatenate(fields))
        self.full = as_set(~np.concatenate(fields))

    def signature(self, row: int) -> int:
        """The replies that a row allows, to all the questions at once."""
        if row not in self.signatures:
            cells = zip(self.allows, self.codes[:, row].tolist(), strict=True)
            fields = [part for allows, cell in cells for part in (allows[cell], [False])]
            self.signatures[row] = as_set(np.concatenate(fields))
        return self.signatures[row]

    def agree(self, rows: Iterable[int]) -> bool:
        """Has every question a reply that all the rows allow?"""
        common = self.full
        for row in rows:
            common &= self.signature(row)
            # Adding a full field carries into the spare bit, unless nothing is common.
            if (common + self.full) & self.spare != self.spare:
                return False
        return True


def as_set(present: NDArray[np.bool]) -> int:
    """The set of the places where an array is true."""
    return int.from_bytes(np.packbits(present, bitorder="little").tobytes(), "little")


def members(bits: int) -> Iterator[int]:
    """The members of a set, rising."""
    # A long set with few members is quicker to take apart than to write out in binary.
    if bits.bit_length() > 1024 and bits.bit_count() < 16:
        while bits:
            yield (bits & -bits).bit_length() - 1
            bits &= bits - 1
    digits = f"{bits:b}"[::-1]
    at = -1
    while (at := digits.find("1", at + 1)) >= 0:
        yield at


class Replies(Protocol):
    """What `Sets` needs of a game."""

    codes: NDArray[Any]
    replies: Sequence[Sequence[Hashable]]
    wins: NDArray[np.int64] | None
    overlaps: Overlaps | None


class Sets:
    """A game's sets of secrets. Bit i is the secret `rows[i]`, whose object is `owners[i]`."""

    def __init__(self, game: Replies, rows: NDArray[np.int64], owners: NDArray[np.int64]) -> None:
        self.game = game
        self.rows = rows
        self.owners = owners
        self.everyone = (1 << len(rows)) - 1
        self.codes = game.codes[:, rows]
        self.sharing: dict[tuple[int, int], int] = {}  # by question and cell

    def replies(self, question: int) -> list[int]:
        """[reply]: the secrets that may give it, or none if it wins."""
        game = self.game
        codes = self.codes[question]
        allows = game.overlaps.allows[question] if game.overlaps else None
        sets = [
            as_set(codes == reply if allows is None else allows[codes, reply])
            for reply in range(len(game.replies[question]))
        ]
        if game.wins is not None and game.wins[question] >= 0:
            sets[game.wins[question]] = 0
        return sets

    @cached_property
    def kin(self) -> dict[int, int]:
        """The secrets of each object that has several."""
        objects, counts = np.unique(self.owners, return_counts=True)
        return {owner: as_set(self.owners == owner) for owner in objects[counts > 1].tolist()}

    def forms(self, secret: int) -> int:
        """The secrets of the same object as this one."""
        return self.kin.get(int(self.owners[secret]), 1 << secret)

    def alike(self, secret: int, question: int) -> int:
        """The secrets that may give a reply that this one may."""
        cell = self.codes.item(question, secret)
        if (question, cell) not in self.sharing:
            codes = self.codes[question]
            overlaps = self.game.overlaps
            allows = overlaps.allows[question] if overlaps else None
            meets = codes == cell if allows is None else (allows @ allows[cell])[codes]
            self.sharing[question, cell] = as_set(meets)
        return self.sharing[question, cell]

    def confusable(self, secret: int, questions: Iterable[int]) -> int:
        """The secrets of other objects that none of the questions is sure to tell from this one."""
        others = self.everyone ^ self.forms(secret)
        for question in questions:
            if not others:
                break
            others &= self.alike(secret, question)
        return others
