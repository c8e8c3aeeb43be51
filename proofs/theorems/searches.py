"""The searches that statements are held against, under one clock."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from operator import add, sub
from typing import Any, NamedTuple

from carole.exact.liar import Position
from carole.proofs import checker
from carole.proofs.certify import InternalError, Problem, accepted, envelope, judge
from carole.search.covers.orderly import OrderlySolver
from carole.search.games.bits import bit_game
from carole.search.games.game import Game
from carole.search.liar.kernels import OPEN, WON
from carole.search.liar.oracle import FIRST_EFFORT, Oracle
from carole.search.liar.positions import sums_of
from carole.search.liar.solver import LiarSolver, Target
from carole.search.solver import Solver
from carole.search.trees.engine import Engine
from carole.search.trees.solver import Goal
from carole.support.clock import Clock
from carole.support.numbers import Exact

# Up to so many bits a game is quick as a plain table, which spares compiling the dense kernels.
PLAIN_BITS = {"mean": 6, "worst": 7}


@dataclass(frozen=True)
class Solved:
    """A search that has run to its end, beside the problem that an entry asked."""

    problem: Problem
    solver: Solver
    clock: Clock

    @cached_property
    def certificate(self) -> bytes:
        """The solver's strongest evidence, joined to the problem that was asked."""
        *_, strongest = self.solver.certificates()
        return envelope(self.problem, strongest)

    @cached_property
    def claim(self) -> checker.Claim:
        """What the checker accepts. Raises InternalError unless that proves the optimum."""
        claim = accepted(self.certificate, self.clock)
        if judge(self.problem, *self.solver.bounds(), claim) != "proved":
            raise InternalError(f"a finished search proved only bounds. {claim}")
        return claim

    @property
    def unchecked(self) -> Exact:
        """The optimum, on the search's word alone."""
        return self.solver.bounds()[0]

    @property
    def value(self) -> Exact:
        """The optimum, as the checker has accepted it from both sides."""
        return self.claim.lower


class Searches:
    """With `theorems` off, the liar search assumes only monotonicity and the volume bound."""

    def __init__(self, memory: int, clock: Clock) -> None:
        self.memory = memory
        self.clock = clock
        self.tick = clock.tick
        self.oracles: dict[tuple[int, bool], Oracle] = {}
        self.played: dict[tuple[Position, int], bool] = {}
        self.latest: dict[bool, Solved] = {}  # at most one, under its value of `theorems`

    def solve(self, problem: Problem, start: Callable[[], Solver], theorems: bool = True) -> Solved:
        """Run a search to its end. The latest is kept, since a witness poses its problem again."""
        if theorems not in self.latest or self.latest[theorems].problem != problem:
            self.latest.clear()  # Its memory is freed before the next search takes its own.
            solver = start()
            solver.run()
            self.latest[theorems] = Solved(problem, solver, self.clock)
        return self.latest[theorems]

    def liar_game(self, stated: Problem, problem: Target, theorems: bool) -> Solved:
        start = partial(LiarSolver, problem, theorems, self.memory, self.clock)
        return self.solve(stated, start, theorems)

    def most_numbers(self, q: int, k: int, theorems: bool = True) -> Solved:
        """The most numbers that q questions find despite k lies."""
        stated = {"game": "liar", "questions": str(q), "lies": str(k)}
        return self.liar_game(stated, Target((1, *[0] * k), q), theorems)

    def fewest_questions(self, position: Position, theorems: bool = True) -> Solved:
        """The fewest questions that win a position of the liar game."""
        stated: Problem
        if any(position[1:]):
            stated = {"game": "liar", "position": [*map(str, position)]}
        else:
            stated = {"game": "liar", "n": str(position[0]), "lies": str(len(position) - 1)}
        return self.liar_game(stated, Target(position), theorems)

    def wins(self, position: Position, q: int, theorems: bool = True) -> bool:
        """Whether Paul wins, on the search's word alone."""
        key = len(position) - 1, theorems
        if key not in self.oracles:
            self.oracles[key] = Oracle(*key, self.memory, self.clock)
        effort = FIRST_EFFORT
        while (verdict := self.oracles[key].decide(sums_of(position), q, effort)) == OPEN:
            effort *= 2
        return verdict == WON

    def minimax(self, position: Position, q: int) -> bool:
        """Whether Paul wins, by trying every move. It knows nothing but the rules."""
        if sum(position) <= 1 or q == 0:
            return sum(position) <= 1
        if (position, q) not in self.played:
            self.tick()
            self.played[position, q] = any(
                self.minimax(a, q - 1) and self.minimax(b, q - 1) for a, b in outcomes(position)
            )
        return self.played[position, q]

    def tree_solver(self, game: Game, minimize: str, stop: str) -> Solver:
        game = game.under(stop, self.memory)
        return Engine(game, Goal(minimize), self.memory, self.clock)

    def best_tree(self, game: Game, minimize: str, stop: str = "know") -> Solved:
        """An optimal strategy for a game."""
        stated = game.problem() | {"minimize": minimize, "stop": stop}
        return self.solve(stated, partial(self.tree_solver, game, minimize, stop))

    def best_for_bits(self, n: int, minimize: str) -> Solved:
        """An optimal strategy for guessing n bits."""

        def start() -> Solver:
            game = bit_game(n, self.memory)
            if n <= PLAIN_BITS[minimize]:
                game = game.changed(dense=None)
            return self.tree_solver(game, minimize, "know")

        stated = {"game": "bits", "n": str(n), "minimize": minimize, "stop": "know"}
        return self.solve(stated, start)

    def fewest_fixed(self, n: int) -> Solved:
        """The fewest fixed guesses that find n bits."""
        stated = {"game": "bits", "n": str(n), "minimize": "fixed", "stop": "know"}
        return self.solve(stated, lambda: OrderlySolver(n, self.clock))


def outcomes(position: Position) -> Iterator[tuple[Position, Position]]:
    """For every move, the positions after its two replies."""
    for inside in product(*(range(x + 1) for x in position)):
        outside = tuple(map(sub, position, inside))
        yield tuple(map(add, inside, (0, *outside))), tuple(map(add, outside, (0, *inside)))


# Tying a counterexample to its certificate.
#
# An entry's witness is given the counterexample just as it will be shown, and nothing else.
# It poses the problem from those parameters, and reads the finding from the checked claim.
# `confirmed` then requires that finding to be the one that will be shown.

Counterexample = dict[str, Any]  # a value for each parameter


class Finding(NamedTuple):
    """What a check must have found, given the claim that the checker accepted."""

    solved: Solved
    found: Any
    shows: str | None = None  # what the certificate shows, if that is only a part of `found`


Witness = Callable[[Searches, Counterexample], Finding]


def optimum(solve: Callable[..., Solved]) -> Witness:
    """For an entry that finds an optimum. `solve` gets the searches and the parameters."""

    def witness(searches: Searches, counterexample: Counterexample) -> Finding:
        solved = solve(searches, **counterexample)
        return Finding(solved, solved.value)

    return witness


def verdict(wins: bool) -> str:
    """The outcome of a liar game, as a case shows it."""
    return "Paul wins" if wins else "Paul loses"


def winner(searches: Searches, counterexample: Counterexample) -> Finding:
    """For an entry that finds who wins the liar game, from a position or from n numbers."""
    if "position" in counterexample:
        position = counterexample["position"]
    else:
        position = (counterexample["n"], *[0] * counterexample["lies"])
    solved = searches.fewest_questions(position)
    return Finding(solved, verdict(solved.value <= counterexample["questions"]))


def confirmed(
    witness: Witness, searches: Searches, counterexample: Counterexample, found: object
) -> Finding:
    """The witness's finding. Raises InternalError unless it is what the check found."""
    finding = witness(searches, counterexample)
    if finding.found != found:
        raise InternalError(
            f'at {counterexample} the check finds "{found}", '
            f'but its certificate gives "{finding.found}". {finding.solved.claim}'
        )
    return finding
