"""The bit-guessing game and Mastermind."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Unpack

from carole.core import options
from carole.core.result import Interrupted, Result
from carole.proofs.certify import certify
from carole.reading.strategies import read_strategy
from carole.search.covers import orderly
from carole.search.covers.fixed_set import FixedSet
from carole.search.games.bits import Numerals, Unlisted, unlisted_bits
from carole.search.games.game import Game
from carole.search.games.words import bit_game, mastermind_game
from carole.search.trees import davis
from carole.search.trees.given import Listing
from carole.search.trees.heuristics import HEURISTICS, knuth
from carole.search.trees.solver import Goal
from carole.subjects.trees.grading import Fixed, with_set
from carole.subjects.trees.solving import Options, Subject, Task, answer, stated
from carole.support.clock import Clock
from carole.support.errors import InputError
from carole.support.wording import shown

if TYPE_CHECKING:
    import networkx

PLAYERS = HEURISTICS | davis.STRATEGIES
# The most bits for an optimum beside a strategy, a printed tree, and any tree.
MOST_BESIDE, MOST_PRINTED, MOST_IN_TREE = 14, 10, 17


@dataclass(frozen=True)
class Bits(Subject):
    patience: float = 3

    def within_reach(self, goal: Goal) -> bool:
        most = orderly.MOST_BITS if goal.minimize == "fixed" else MOST_BESIDE
        return davis.length(self.game) <= most

    def optimum(self, game: Game, task: Task, clock: Clock) -> Result:
        n = davis.length(game)
        if task.goal.minimize == "fixed":
            solver = orderly.OrderlySolver(n, clock)
            outcome = certify(task.asked, solver, clock, task.seconds, task.proof, task.check)
            outcome.require_certified(solver.guesses)
            result = stated(game, task.goal, outcome, clock)
            if result.certificate and (kept := max([1, *solver.refutations])) < solver.lower:
                note = f"The proof that {kept} do not suffice is too long for the certificate."
                result = replace(result, _details=[note])
            return with_set(result, FixedSet(game, solver.guesses, skips=True))
        if isinstance(game, Unlisted):
            game = bit_game(n, task.memory).under(game.stop, task.memory)
        return super().optimum(game, task, clock)


def bits(
    n: int | str,
    *,
    mask: str | None = None,
    permute: Iterable[int] | str | None = None,
    extend: bool = False,
    decode: Iterable[int] | str | None = None,
    **settings: Unpack[Options],
) -> Result:
    """Guess a string of n bits, and hear how many of them are right.

    `permute` and `mask` turn the strategy into an equivalent one. With `fixed`, `extend` lengthens
    guesses that were made for fewer bits, and `decode` takes the replies that a secret gave.

    >>> bits(5).value, bits(5, minimize="mean").total
    (4, 108)
    >>> bits(16, strategy="try-possible").total
    570076
    """
    n = options.count(n, "N", least=1)
    fixed, strategy = settings.get("fixed", False), settings.get("strategy")
    if decode is not None and not fixed:
        raise InputError("--decode needs --fixed.")
    if extend and (strategy is None or not fixed):
        raise InputError("--extend needs --fixed, and a set of guesses as --strategy.")
    game = game_for(n, fixed, strategy, options.memory(settings.get("memory")))
    if extend:
        settings["strategy"] = extended(read_strategy(strategy, True, PLAYERS), n)
    change = read_equivalence(n, mask, permute)
    replies = None if decode is None else numbers(decode, "--decode")

    def finish(result: Result) -> Result:
        if change is not None:
            result = change.applied(result)
        if replies is not None and isinstance(result, Fixed):
            result = replace(result, decoded=result.decode(replies))
        if strategy is not None and n > MOST_PRINTED:
            result = replace(result, _prints_tree=False)
        return replace(result, _graph=None) if n > MOST_IN_TREE else result

    try:
        return finish(answer(Bits({"game": "bits", "n": str(n)}.copy, game, PLAYERS), **settings))
    except Interrupted as interruption:
        raise Interrupted(finish(interruption.result)) from None


def game_for(n: int, fixed: bool, strategy: object, memory: int) -> Game:
    """The table of replies is built only for what needs it."""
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
    return [options.count(item, what) for item in items]


def extended(given: object, n: int) -> Listing:
    """Davis's extension of a set of guesses, as often as it takes to reach n bits."""
    assert isinstance(given, Listing)
    texts = (str(readings[-1]) for _, readings in given.entries)
    shorter = len(next((text for text in texts if not text.startswith("#")), ""))
    if not 1 <= shorter <= n:
        raise InputError(f"{given.title} must have guesses of 1 to {n} bits, to be extended.")
    game = unlisted_bits(shorter, 0, options.DEFAULT_MEMORY)
    guesses = [Numerals(shorter)[guess] for guess in given.find(game)]
    for _ in range(n - shorter):
        guesses = davis.extension(guesses)
    return Listing(given.name, [(given.name, [guess]) for guess in guesses])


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


def mastermind(pegs: int | str, colors: int | str, **settings: Unpack[Options]) -> Result:
    """Guess a row of colored pegs, and hear how many are right, and how many only misplaced.

    >>> mastermind(3, 3).value
    4
    """
    sizes = options.count(pegs, "PEGS", least=1), options.count(colors, "COLORS", least=1)
    game = mastermind_game(*sizes, options.memory(settings.get("memory")))
    stated = {"game": "mastermind", "pegs": str(sizes[0]), "colors": str(sizes[1])}
    return answer(Subject(stated.copy, game, HEURISTICS | {"knuth": knuth}), **settings)
