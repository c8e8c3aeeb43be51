"""The bit-guessing game with names and replies worked out on demand, for playing a strategy."""

from collections.abc import Hashable, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from carole.search.games.game import Game, Indexes, require_memory
from carole.support.errors import InputError
from carole.support.wording import plural

MOST_BITS = 24


class Numerals(Sequence[str]):
    """The strings of n bits, rising."""

    def __init__(self, n: int) -> None:
        self.n = n

    def __len__(self) -> int:
        return 1 << self.n

    def __getitem__(self, i: Any) -> Any:
        return f"{range(len(self))[i]:0{self.n}b}"

    def find(self, text: str) -> list[int]:
        return [int(text, 2)] if len(text) == self.n and not text.strip("01") else []


class Agreements:
    """[guess, secrets]: the replies."""

    def __init__(self, n: int) -> None:
        self.n = n

    def __getitem__(self, at: tuple[int, Indexes]) -> NDArray[np.uint8]:
        return np.asarray(self.n - np.bitwise_count(at[0] ^ at[1]))


class Unlisted(Game):
    def inseparable(self) -> list[list[Hashable]]:
        return []


def unlisted_bits(n: int, bytes_each: int, memory: int) -> Game:
    """`bytes_each`: what the caller will keep for every secret."""
    if n > MOST_BITS:
        raise InputError(f"N must be from 1 to {MOST_BITS}, the limit for playing a strategy.")
    require_memory((16 + bytes_each) << n, memory)
    everyone, summary = np.arange(1 << n), {"game": "bits", "n": str(n)}
    return Unlisted.of(
        secrets=Numerals(n),
        questions=Numerals(n),
        replies=[range(n + 1)] * (1 << n),
        codes=cast(Any, Agreements(n)),
        owners=everyone,
        twins=everyone,
        wins=np.broadcast_to(n, 1 << n),
        problem=summary.copy,
        summary=summary,
        words=f"guessing {plural(n, 'bit')}, where a reply is the number of bits that are right",
        prompt="guess ",
    )
