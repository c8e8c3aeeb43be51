"""How many questions does it take? The optimum, a strategy, and a checked proof.

>>> import carole
>>> result = carole.number(20, minimize="mean")
>>> result.value, result.status
(Fraction(37, 10), 'proved')
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from carole.api.draw import draw
    from carole.api.explain import explain
    from carole.api.play import play
    from carole.api.table import tree
    from carole.api.tabulate import tabulate
    from carole.api.verify import verify
    from carole.api.wordle import wordle
    from carole.core.certificate import Certificate
    from carole.core.result import Interrupted, Result
    from carole.proofs.checker import Claim, Rejected
    from carole.reading import read_table
    from carole.search.games.game import Game
    from carole.subjects.cards.solving import cards
    from carole.subjects.codes.families import code
    from carole.subjects.codes.hats import hats
    from carole.subjects.codes.nim import nim, turning
    from carole.subjects.liar.solving import liar, paul
    from carole.subjects.liar.spencer import spencer
    from carole.subjects.theorems.checking import theorem
    from carole.subjects.trees.bits import bits, mastermind
    from carole.subjects.trees.solving import number, solve
    from carole.support.errors import InputError

__all__ = [
    "Certificate",
    "Claim",
    "Game",
    "InputError",
    "Interrupted",
    "Rejected",
    "Result",
    "bits",
    "cards",
    "code",
    "draw",
    "explain",
    "hats",
    "liar",
    "mastermind",
    "nim",
    "number",
    "paul",
    "play",
    "read_table",
    "solve",
    "spencer",
    "tabulate",
    "theorem",
    "tree",
    "turning",
    "verify",
    "wordle",
]

# Imported on first use, so that `carole --help` and `carole verify` start at once.
_HOMES = {
    "Certificate": "core.certificate",
    "Claim": "proofs.checker",
    "Game": "search.games.game",
    "InputError": "support.errors",
    "Interrupted": "core.result",
    "Rejected": "proofs.checker",
    "Result": "core.result",
    "bits": "subjects.trees.bits",
    "cards": "subjects.cards.solving",
    "code": "subjects.codes.families",
    "draw": "api.draw",
    "explain": "api.explain",
    "hats": "subjects.codes.hats",
    "liar": "subjects.liar.solving",
    "mastermind": "subjects.trees.bits",
    "nim": "subjects.codes.nim",
    "number": "subjects.trees.solving",
    "paul": "subjects.liar.solving",
    "play": "api.play",
    "read_table": "reading",
    "solve": "subjects.trees.solving",
    "spencer": "subjects.liar.spencer",
    "tabulate": "api.tabulate",
    "theorem": "subjects.theorems.checking",
    "tree": "api.table",
    "turning": "subjects.codes.nim",
    "verify": "api.verify",
    "wordle": "api.wordle",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'carole' has no attribute {name!r}")
    return getattr(import_module(f"carole.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
