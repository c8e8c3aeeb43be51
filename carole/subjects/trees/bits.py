"""What the bit-guessing game adds to a listed game: Davis's strategies and his equivalences."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

from carole.core.options import DEFAULT_MEMORY, GoalOptions
from carole.core.result import Result
from carole.core.run import Outcome, Resources
from carole.reading.strategies import read_strategy
from carole.search.covers import orderly
from carole.search.covers.fixed_set import FixedSet
from carole.search.games.bits import Numerals, Unlisted, bit_game, unlisted_bits
from carole.search.games.game import Game
from carole.search.solver import Solver
from carole.search.trees import davis
from carole.search.trees.given import Listing
from carole.search.trees.heuristics import HEURISTICS
from carole.search.trees.solver import Goal
from carole.search.trees.strategy import Player
from carole.subjects.trees.grading import Fixed, with_set
from carole.subjects.trees.solving import Listed, bare_result
from carole.support.errors import InputError
from carole.support.parameters import count
from carole.support.wording import shown

if TYPE_CHECKING:
    import networkx

PLAYERS = HEURISTICS | davis.STRATEGIES
# The most bits for an optimum beside a strategy, a printed tree, and any tree.
MOST_BESIDE, MOST_PRINTED, MOST_IN_TREE = 14, 10, 17


@dataclass(frozen=True)
class Bits(Listed):
    """Its game may have no table of replies, which is then built when a search needs it."""

    players: Mapping[str, Player] = field(default_factory=PLAYERS.copy)
    patience: ClassVar[float] = 3

    def within_reach(self, goal: Goal) -> bool:
        most = orderly.MOST_BITS if goal.minimize == "fixed" else MOST_BESIDE
        return davis.length(self.game) <= most

    def start(self, game: Game, goal: Goal, resources: Resources) -> Solver:
        n = davis.length(game)
        if goal.minimize == "fixed":
            return orderly.OrderlySolver(n, resources.clock)
        if isinstance(game, Unlisted):
            game = bit_game(n, resources.memory).under(game.stop, resources.memory)
        return super().start(game, goal, resources)

    def report(self, game: Game, goal: Goal, solver: Any, outcome: Outcome) -> Result:
        if not isinstance(solver, orderly.OrderlySolver):
            return super().report(solver.game, goal, solver, outcome)
        outcome.require_certified(solver.guesses)
        result = bare_result(game, goal, outcome)
        kept = max([1, *solver.refutations])
        if result.certificate and kept < solver.lower:
            note = f"The proof that {kept} do not suffice is too long for the certificate."
            result = replace(result, _details=[note])
        return with_set(result, FixedSet(game, solver.guesses, skips=True))


def game_for(n: int, goal: GoalOptions, memory: int) -> Game:
    """The game, with a table of replies only if the goal needs one."""
    fixed, strategy = goal.fixed, goal.strategy
    name = strategy if isinstance(strategy, str) else ""
    if not fixed and (strategy is None or name in HEURISTICS):
        return bit_game(n, memory)
    if strategy is None and n > orderly.MOST_BITS:
        raise InputError(f"N must be from 1 to {orderly.MOST_BITS}, the limit for --fixed.")
    keeps_nodes = not fixed and name not in ("find-ones", "try-possible")
    return unlisted_bits(n, 480 if keeps_nodes else 96 if fixed else 20, memory)


def numbers(value: object, what: str) -> list[int]:
    items = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(items, Iterable):
        raise InputError(f"{what}: {shown(value)} is not a list of numbers.")
    return [count(item, what) for item in items]


def extended(goal: GoalOptions, n: int) -> GoalOptions:
    """Davis's extension of a set of guesses, as often as it takes to reach n bits."""
    given = read_strategy(goal.strategy, True, PLAYERS)
    assert isinstance(given, Listing)
    texts = (str(readings[-1]) for _, readings in given.entries)
    shorter = len(next((text for text in texts if not text.startswith("#")), ""))
    if not 1 <= shorter <= n:
        raise InputError(f"{given.title} must have guesses of 1 to {n} bits, to be extended.")
    game = unlisted_bits(shorter, 0, DEFAULT_MEMORY)
    guesses = [Numerals(shorter)[guess] for guess in given.find(game)]
    for _ in range(n - shorter):
        guesses = davis.extension(guesses)
    return replace(goal, strategy=Listing(given.name, [(given.name, [g]) for g in guesses]))


@dataclass(frozen=True)
class Equivalence:
    word: Callable[[object], str]
    problem: dict[str, str]
    sentence: str

    def applied(self, result: Result) -> Result:
        changed = replace(
            result, problem=result.problem | self.problem, rules=f"{result.rules} {self.sentence}"
        )
        if isinstance(result, Fixed):
            guesses = [int(self.word(guess), 2) for guess in result.questions or []]
            return with_set(changed, replace(result._set, questions=guesses))
        graph = result._graph
        return replace(changed, _graph=graph and (lambda: self.relabelled(graph())))

    def relabelled(self, tree: "networkx.DiGraph[int]") -> "networkx.DiGraph[int]":
        for _, node in tree.nodes(data=True):
            if "question" in node:
                node["question"] = self.word(node["question"])
            else:
                node["secrets"] = [self.word(secret) for secret in node["secrets"]]
        return tree


def read_equivalence(n: int, mask: object, permute: object) -> Equivalence | None:
    order, turned, problem, steps = list(range(1, n + 1)), 0, {}, []
    if permute is not None:
        if sorted(order := numbers(permute, "--permute")) != list(range(1, n + 1)):
            raise InputError(f"--permute must list each of the places 1 to {n} once, with commas.")
        problem["permute"] = ",".join(map(str, order))
        steps.append(f"has its places put in the order {problem['permute']}")
    if mask is not None:
        if not isinstance(mask, str) or not Numerals(n).find(mask):
            raise InputError(f"--mask: {shown(mask)} is not a string of {n} 0s and 1s.")
        turned, problem["mask"] = int(mask, 2), mask
        steps.append(f"is XORed with {mask}")
    word = partial(davis.equivalent, order=[place - 1 for place in order], mask=turned)
    return Equivalence(word, problem, f"Each guess {', and then '.join(steps)}.") if steps else None


@dataclass(frozen=True)
class Presentation:
    """What is done to a result before it is shown."""

    n: int
    graded: bool
    equivalence: Equivalence | None
    replies: list[int] | None  # to decode

    @classmethod
    def read(cls, n: int, goal: GoalOptions, mask: object, permute: object, decode: object) -> Self:
        """From the user's options."""
        replies = None if decode is None else numbers(decode, "--decode")
        return cls(n, goal.strategy is not None, read_equivalence(n, mask, permute), replies)

    def applied(self, result: Result) -> Result:
        """The result with equivalent guesses, decoded replies, and no tree that is too large."""
        if self.equivalence is not None:
            result = self.equivalence.applied(result)
        if self.replies is not None and isinstance(result, Fixed):
            result = replace(result, decoded=result.decode(self.replies))
        if self.graded and self.n > MOST_PRINTED:
            result = replace(result, _prints_tree=False)
        return replace(result, _graph=None) if self.n > MOST_IN_TREE else result
