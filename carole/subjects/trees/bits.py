"""What the bit-guessing game adds to a listed game: Davis's strategies and his equivalences."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from carole.core.options import DEFAULT_MEMORY, GoalOptions
from carole.core.result import Result
from carole.core.run import Outcome, Resources
from carole.proofs.checker.davis import RULES
from carole.proofs.checker.games import MAX_LENGTH
from carole.reading.strategies import Given, read_strategy
from carole.search.covers import orderly
from carole.search.covers.fixed_set import FixedSet
from carole.search.games.bits import Numerals, Unlisted, build, unlisted_bits
from carole.search.games.game import Game
from carole.search.games.guessing import restricted
from carole.search.solver import Solver
from carole.search.trees import davis
from carole.search.trees.given import Listing
from carole.search.trees.solver import Goal
from carole.search.trees.strategy import HEURISTICS, Player
from carole.subjects.trees.grading import Fixed, with_set
from carole.subjects.trees.solving import Listed, bare_result
from carole.support.errors import InputError
from carole.support.parameters import count
from carole.support.wording import shown

if TYPE_CHECKING:
    import networkx

PLAYERS = HEURISTICS | davis.STRATEGIES
CANDIDATE_PLAYERS = [
    *HEURISTICS,
    "try-possible",
    "minimizing-candidates",
]  # for --candidates
MOST_BESIDE = 14  # bits for which the optimum is sought beside a strategy
MOST_PRINTED = 10  # bits for which a graded strategy's tree is printed
MOST_IN_TREE = 17  # bits for which a result has a tree at all
MOST_CHECKED = 12  # bits for which a graded tree is checked without --prove
MOST_CHECKED_FIXED = 18  # and a graded set that has no more guesses than bits


@dataclass(frozen=True)
class Bits(Listed):
    """Its game may have no table of replies, which is then built when a search needs it."""

    players: Mapping[str, Player] = field(default_factory=PLAYERS.copy)
    patience: ClassVar[float] = 3

    def within_reach(self, goal: Goal) -> bool:
        most = orderly.MOST_BITS if goal.minimize == "fixed" else MOST_BESIDE
        return davis.length(self.game) <= most

    def checked_rule(self, strategy: str | Given) -> str:
        is_known = isinstance(strategy, str) and strategy in RULES
        return str(strategy) if is_known else super().checked_rule(strategy)

    def obstacle(self, strategy: str | Given, prove: bool) -> str | None:
        n = davis.length(self.game)
        if isinstance(strategy, Listing) and len(strategy.find(self.game)) <= n:
            is_quick = n <= MOST_CHECKED_FIXED
        elif n > MAX_LENGTH:
            return f"the checker replays such a strategy only up to {MAX_LENGTH} bits"
        else:
            # A rule of thumb reads the whole table of replies, which takes longer than its check.
            is_quick = n <= MOST_CHECKED or not isinstance(self.game, Unlisted)
        return None if is_quick or prove else "a check would take far longer; --prove asks for it"

    def start(self, game: Game, goal: Goal, resources: Resources) -> Solver:
        n = davis.length(game)
        if goal.minimize == "fixed":
            return orderly.OrderlySolver(n, resources.clock)
        if isinstance(game, Unlisted):
            game = build(game.problem(), resources.memory).under(game.stop, resources.memory)
        return super().start(game, goal, resources)

    def report(self, game: Game, goal: Goal, solver: Any, outcome: Outcome) -> Result:
        if goal.minimize != "fixed":
            return super().report(solver.game if solver else game, goal, solver, outcome)
        result = bare_result(game, goal, outcome)
        kept = max([1, *solver.refutations]) if solver else outcome.lower
        if outcome.certificate and kept < outcome.lower:
            note = f"The proof that {kept} do not suffice is too long for the certificate."
            result = replace(result, _details=[note])
        guesses = outcome.strategy if outcome.certificate else solver.guesses
        return with_set(result, FixedSet(game, guesses, skips=True))


def game_for(problem: dict[str, str], goal: GoalOptions, memory: int) -> Game:
    """The game, with a table of replies only if the goal needs one."""
    n = int(problem["n"])
    name = goal.strategy if isinstance(goal.strategy, str) else ""
    if "restrict" in problem and name in PLAYERS and name not in CANDIDATE_PLAYERS:
        raise InputError(
            f"The strategy {name} makes guesses that are not candidates. With --candidates, use "
            f"one of {', '.join(CANDIDATE_PLAYERS)}."
        )
    if goal.fixed:
        if goal.strategy is None and n > orderly.MOST_BITS:
            raise InputError(f"N must be from 1 to {orderly.MOST_BITS}, the limit for --fixed.")
        return unlisted_bits(n, bytes_each=96, memory=memory)
    if goal.strategy is None or name in HEURISTICS:
        return build(problem, memory)
    keeps_nodes = name not in ("find-ones", "try-possible")
    game = unlisted_bits(n, bytes_each=480 if keeps_nodes else 20, memory=memory)
    return restricted(game, problem)


def numbers(value: object, what: str) -> list[int]:
    """The whole numbers in a list, or in a text that has commas or spaces between them."""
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
    """A relabelling of all guesses and secrets, which keeps every reply."""

    word: Callable[[object], str]  # the image of a guess or a secret
    problem: dict[str, str]  # what it adds to a result's problem
    sentence: str  # and to its rules

    def applied(self, result: Result) -> Result:
        """The result with its strategy relabelled."""
        changed = replace(
            result, problem=result.problem | self.problem, rules=f"{result.rules} {self.sentence}"
        )
        if isinstance(result, Fixed):
            guesses = [int(self.word(guess), 2) for guess in result.questions or []]
            return with_set(changed, replace(result._set, questions=guesses))
        graph = result._graph
        return replace(changed, _graph=graph and (lambda: self.relabelled(graph())))

    def relabelled(self, tree: "networkx.DiGraph[int]") -> "networkx.DiGraph[int]":
        """The tree, changed in place."""
        for _, node in tree.nodes(data=True):
            if "question" in node:
                node["question"] = self.word(node["question"])
            else:
                node["secrets"] = [self.word(secret) for secret in node["secrets"]]
        return tree


def read_equivalence(n: int, mask: object, permute: object) -> Equivalence | None:
    """The relabelling that --mask and --permute ask for, if any."""
    order = list(range(1, n + 1))
    turned = 0
    problem = {}
    steps = []
    if permute is not None:
        order = numbers(permute, "--permute")
        if sorted(order) != list(range(1, n + 1)):
            raise InputError(f"--permute must list each of the places 1 to {n} once, with commas.")
        problem["permute"] = ",".join(map(str, order))
        steps.append(f"has its places put in the order {problem['permute']}")
    if mask is not None:
        if not isinstance(mask, str) or not Numerals(n).find(mask):
            raise InputError(f"--mask: {shown(mask)} is not a string of {n} 0s and 1s.")
        turned = int(mask, 2)
        problem["mask"] = mask
        steps.append(f"is XORed with {mask}")
    word = partial(davis.equivalent, order=[place - 1 for place in order], mask=turned)
    return Equivalence(word, problem, f"Each guess {', and then '.join(steps)}.") if steps else None


def presenter(
    n: int, goal: GoalOptions, mask: object, permute: object, decode: object
) -> Callable[[Result], Result]:
    """What is done to a result before it is shown. The options are read now, before any search."""
    replies = None if decode is None else numbers(decode, "--decode")
    equivalence = read_equivalence(n, mask, permute)

    def present(result: Result) -> Result:
        if equivalence is not None:
            result = equivalence.applied(result)
        if replies is not None and isinstance(result, Fixed):
            result = replace(result, decoded=result.decode(replies))
        if goal.strategy is not None and n > MOST_PRINTED:
            result = replace(result, _prints_tree=False)
        return replace(result, _graph=None) if n > MOST_IN_TREE else result

    return present
