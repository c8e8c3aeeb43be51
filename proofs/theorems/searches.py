"""The searches that statements are held against, under one clock."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from operator import add, sub

from carole.exact.liar import Position
from carole.exact.numbers import Exact
from carole.proofs import checker
from carole.proofs.certify import InternalError, Problem, Prover, accepted, envelope, judge
from carole.proofs.liar import LiarProver
from carole.proofs.orderly import OrderlyProver
from carole.proofs.trees import TreeProver
from carole.search.clock import Clock
from carole.search.engine import Engine
from carole.search.kernels.liar import OPEN, WON
from carole.search.liar.oracle import FIRST_EFFORT, Oracle
from carole.search.liar.positions import sums_of
from carole.search.liar.solver import Problem as LiarProblem
from carole.search.matrix import Matrix
from carole.search.orderly import OrderlySolver
from carole.search.solver import Goal
from carole.search.words import bit_game

PLAIN_BITS = {"mean": 6, "worst": 7}


@dataclass(frozen=True)
class Solved:
    """A search that has run to its end."""

    problem: Problem
    prover: Prover

    @classmethod
    def by(cls, problem: Problem, prover: Prover) -> "Solved":
        prover.run()
        return cls(problem, prover)

    @cached_property
    def certificate(self) -> bytes:
        *_, strongest = self.prover.certificates()
        return envelope(self.problem, strongest)

    @cached_property
    def claim(self) -> checker.Claim:
        claim = accepted(self.certificate, self.prover.clock)
        if judge(self.problem, *self.prover.bounds(), claim) != "proved":
            raise InternalError(f"a finished search proved only bounds. {claim}")
        return claim

    @property
    def unchecked(self) -> Exact:
        return self.prover.bounds()[0]

    @property
    def value(self) -> Exact:
        """The optimum, as the checker has accepted it from both sides."""
        return self.claim.lower


class Searches:
    """With `theorems` off, the liar search assumes only monotonicity and the volume bound."""

    def __init__(self, memory: int, clock: Clock) -> None:
        self.memory, self.clock, self.tick = memory, clock, clock.tick
        self.oracles: dict[tuple[int, bool], Oracle] = {}
        self.played: dict[tuple[Position, int], bool] = {}

    def most_numbers(self, q: int, k: int, theorems: bool = True) -> Solved:
        stated = {"game": "liar", "questions": str(q), "lies": str(k)}
        problem = LiarProblem((1, *[0] * k), q)
        return Solved.by(stated, LiarProver(problem, theorems, self.memory, self.clock))

    def fewest_questions(self, position: Position, theorems: bool = True) -> Solved:
        start = {"n": str(position[0]), "lies": str(len(position) - 1)}
        stated = {"game": "liar", "position": [*map(str, position)]}
        stated = stated if any(position[1:]) else {"game": "liar", **start}
        return Solved.by(
            stated, LiarProver(LiarProblem(position), theorems, self.memory, self.clock)
        )

    def wins(self, position: Position, q: int, theorems: bool = True) -> bool:
        key, effort = (len(position) - 1, theorems), FIRST_EFFORT
        if key not in self.oracles:
            self.oracles[key] = Oracle(*key, self.memory, self.clock)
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

    def best_tree(self, matrix: Matrix, minimize: str, stop: str = "know") -> Solved:
        game = matrix.under(stop, self.memory)
        stated = matrix.problem() | {"minimize": minimize, "stop": stop}
        return Solved.by(stated, TreeProver(Engine(game, Goal(minimize), self.memory, self.clock)))

    def best_for_bits(self, n: int, minimize: str) -> Solved:
        # Small games are quick as plain tables, which spares `--all` compiling a second engine.
        game, small = bit_game(n, self.memory), n <= PLAIN_BITS[minimize]
        return self.best_tree(replace(game, dense=None) if small else game, minimize)

    def fewest_fixed(self, n: int) -> Solved:
        stated = {"game": "bits", "n": str(n), "minimize": "fixed", "stop": "know"}
        return Solved.by(stated, OrderlyProver(OrderlySolver(n, self.clock)))


def outcomes(position: Position) -> Iterator[tuple[Position, Position]]:
    """For every move, the positions after its two replies."""
    for inside in product(*(range(x + 1) for x in position)):
        outside = tuple(map(sub, position, inside))
        yield tuple(map(add, inside, (0, *outside))), tuple(map(add, outside, (0, *inside)))
