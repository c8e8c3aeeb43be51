"""Posing the search for the optimum of a listed game, or the grading of a strategy beside it."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache, partial
from math import inf
from typing import ClassVar, Self

from carole.core.options import GoalOptions, ResumableOptions
from carole.core.result import Interrupted, Result
from carole.core.run import LEAST_SEARCH, Job, Outcome, Resources, run
from carole.proofs.certify import InternalError, Problem
from carole.proofs.checker import Rejected
from carole.proofs.checker.graded import GIVEN
from carole.reading.settings import Settings
from carole.reading.strategies import Given, read_strategy
from carole.search.covers.fixed import BYTES_PER_REPLY, FixedSolver, PricedSolver
from carole.search.covers.fixed_set import FixedSet
from carole.search.games import GAMES
from carole.search.games.amounts import exactly
from carole.search.games.game import Game, Kinds, require_memory
from carole.search.solver import Solver
from carole.search.trees.depth import Refuter
from carole.search.trees.engine import Engine
from carole.search.trees.solver import GameSolver, Goal
from carole.search.trees.strategy import HEURISTICS, Player, listed, play_out
from carole.subjects.trees import keys, wording
from carole.subjects.trees.grading import Grader, with_checked_figures, with_set
from carole.support.budget import limits
from carole.support.clock import Clock, Stop
from carole.support.errors import InputError
from carole.support.numbers import Exact, exact
from carole.support.parameters import count
from carole.support.wording import shown


@dataclass(frozen=True)
class Listed:
    """A game whose secrets are listed, and the strategies that it knows by name."""

    stated: Callable[[], Problem]  # the game as the user gave it
    game: Game
    players: Mapping[str, Player] = field(default_factory=HEURISTICS.copy)
    patience: ClassVar[float] = 10  # seconds for the optimum beside a strategy, with no time limit

    @classmethod
    def own(cls, game: object) -> Self:
        """A user's game."""
        if not isinstance(game, Game):
            raise InputError(
                f"solve takes a Game, not {shown(game)}. read_table makes one from a file."
            )
        return cls(game.problem, game)

    @classmethod
    def built_in(cls, problem: Problem, options: ResumableOptions, **players: Player) -> Self:
        """One of our games. It is built from a copy, so that it cannot alter what was asked."""
        game = GAMES[problem["game"]](deepcopy(problem), options.memory)
        return cls(problem.copy, game, HEURISTICS | players)

    def pose(self, asked: GoalOptions, options: ResumableOptions) -> Job[Result]:
        """The job that answers a user's question about this game."""
        in_parts = options.checkpoint is not None or options.scheduler is not None
        if in_parts and (asked.fixed or asked.strategy is not None):
            raise InputError(
                "--checkpoint and --scheduler serve the search for a tree, not --fixed or "
                "--strategy."
            )
        goal = read_goal(asked, self.game)
        stop = asked.stop or ("know" if asked.fixed else self.game.stop)
        game = self.game.under(stop, options.memory).changed(symmetry=asked.symmetry)
        optimum = Job(
            partial(self.start, game, goal),
            partial(self.report, game, goal),
            options,
            partial(self.problem, goal, stop),
            wording.describe_rules(game, goal),
        )
        if goal.depth is not None:
            return replace(optimum, within_depth=self.pose_depth(game, goal.depth, options))
        if asked.strategy is None:
            return optimum
        return self.pose_graded(game, goal, asked, optimum)

    def pose_depth(self, game: Game, depth: Exact, options: ResumableOptions) -> Job[Result]:
        """The job that proves that no strategy finishes within a depth."""
        worst = Goal("worst")
        return Job(
            lambda resources: Refuter(game, depth, resources.memory, resources.clock),
            lambda solver, outcome: bare_result(game, worst, outcome),
            replace(options, checkpoint=None, scheduler=None),
            partial(self.problem, worst, game.stop),
            at_most=depth,
        )

    def pose_graded(
        self, game: Game, goal: Goal, asked: GoalOptions, optimum: Job[Result]
    ) -> Job[Result]:
        """The job that finds and proves what a strategy costs, and then seeks the optimum."""
        strategy = read_strategy(asked.strategy, asked.fixed, self.players)
        obstacle = self.obstacle(strategy, asked.prove) if optimum.options.proof else None
        new_grader = partial(Grader, game, goal, strategy, self.players)

        def problem() -> Problem:
            return self.problem(goal, game.stop) | {"strategy": self.checked_rule(strategy)}

        def report(grader: Grader | None, outcome: Outcome) -> Result:
            if grader is not None:
                return self.beside(optimum, goal, grader.result(outcome, obstacle), outcome)
            # Playing is quick, and only that shows that a saved tree is this strategy's.
            grader = new_grader(Clock())
            grader.run()
            if next(grader.certificates()).strategy != outcome.strategy:
                raise Rejected("the certificate holds another strategy")
            return grader.result(outcome, obstacle)

        return Job(
            lambda resources: new_grader(resources.clock),
            report,
            optimum.options,
            None if obstacle else problem,
            announces=False,
        )

    def checked_rule(self, strategy: str | Given) -> str:
        """What a certificate calls a strategy: its name, if the checker knows the rule."""
        return GIVEN

    def obstacle(self, strategy: str | Given, prove: bool) -> str | None:
        """Why a strategy is not to be checked, if so. With `prove`, time is no reason."""
        return None

    def problem(self, goal: Goal, stop: str) -> Problem:
        """What the user asked, as a certificate states it."""
        problem = self.stated() | {"minimize": goal.minimize, "stop": stop}
        if stop == "know":
            problem.pop("win", None)
        if goal.depth is not None:
            problem["depth"] = str(goal.depth)
        return problem

    def start(self, game: Game, goal: Goal, resources: Resources) -> Solver:
        """The solver for the optimum. `game` is under its stop rule."""
        if goal.minimize == "fixed":
            replies = len(game.questions) * len(game.secrets)
            require_memory(BYTES_PER_REPLY * replies, resources.memory)  # before they are built
            kind = PricedSolver if game.costs else FixedSolver
            return kind(game, goal, resources.memory, resources.clock)
        engine = Engine(game, goal, resources.memory, resources.clock)
        engine.jobs = resources.cores
        engine.keeper = resources.checkpoint
        engine.cluster = resources.cluster
        # A key is for a table of named objects. Under --literal, only the optimum is wanted.
        if game.characters and goal.minimize == "worst":
            engine.shortens = self.stated()["objects"] == "names"
        return engine

    def report(self, game: Game, goal: Goal, solver: GameSolver | None, outcome: Outcome) -> Result:
        """The optimum or its bounds, with the best strategy that was found."""
        result = bare_result(game, goal, outcome)
        questions = solver.strategy if solver and not outcome.certificate else outcome.strategy
        if questions is None:
            return result
        if goal.minimize == "fixed":
            return with_set(result, FixedSet(game, questions, skips=True))
        played = cache(lambda: play_out(game, Kinds.of(game), listed(questions)))
        # Beside a checked claim, no figure is taken on the solver's word.
        witness = solver if solver and not outcome.checked else played()
        figures = wording.figures(game, witness.worst, witness.total)
        if figures[goal.minimize] != outcome.upper:
            raise InternalError("the strategy to be shown does not reach the upper bound.")
        inseparable = played().mixed_leaves() if game.overlaps else result.inseparable
        key = keys.shown_with(game, played)
        result = replace(result, **figures, inseparable=inseparable, **key)
        return with_checked_figures(result, outcome)

    def within_reach(self, goal: Goal) -> bool:
        """Whether to look for the optimum beside a strategy."""
        return True

    def beside(self, optimum: Job[Result], goal: Goal, result: Result, outcome: Outcome) -> Result:
        """A strategy's result, and beside it as much of the optimum as the time left allows."""
        if outcome.interrupted or not self.within_reach(goal):
            return result
        limit = optimum.options.time_limit
        left = self.patience if limit == inf else max(limit - sum(outcome.seconds.values()), 0)
        try:
            best = run(replace(optimum, options=replace(optimum.options, time_limit=left)))
        except InputError:
            return result  # A game too large to search has still been graded.
        except Interrupted as interruption:
            best = interruption.result
            outcome.interrupted = True
        return replace(result, optimum=best, certificate=best.certificate)


def pose_table(
    table: object, reading: Settings, asked: GoalOptions, options: ResumableOptions
) -> Job[Result] | Result:
    """The job for a user's table, unless time runs out while the table is being read."""
    from carole.reading.table.game import read_game  # The built-in games do without the readers.

    clock = Clock()
    clock.allow(max(options.time_limit, LEAST_SEARCH))
    try:
        with clock.phase("search", lambda: "reading the table"), limits(options.memory, clock.tick):
            game = read_game(table, reading)
    except Stop:
        return Result(
            problem={"game": "table", "minimize": asked.minimize, "fixed": asked.fixed},
            rules="Those of a table that has not been read to its end.",
            status="bounds",
            lower=0,
            upper=None,
            seconds=clock.seconds,
            _headline="Time ran out while the table was being read. Raise --time-limit.",
        )
    return Listed.own(game).pose(asked, options)


def read_goal(asked: GoalOptions, game: Game) -> Goal:
    """The goal in this game's terms. Where questions have costs, a depth is a cost."""
    if asked.minimize == "mean" and game.overlaps:
        raise InputError(
            f"{game.overlaps.example} Nothing says how likely each is, so there is no mean. "
            "With --literal, each cell is one reply as it is written."
        )
    minimize = "fixed" if asked.fixed else asked.minimize
    if asked.depth is None:
        return Goal(minimize)
    read_depth = exactly if game.costs else count
    return Goal(minimize, exact(read_depth(asked.depth, "--depth")))


def bare_result(game: Game, goal: Goal, outcome: Outcome) -> Result:
    """The result of a search for the optimum, as yet with no strategy."""
    # Where replies overlap, it is a tree's leaves that say what it cannot tell apart.
    by_leaves = game.overlaps and goal.minimize != "fixed"
    return Result(
        **outcome.attributes(),
        problem=wording.describe_problem(game, goal),
        rules=wording.describe_rules(game, goal),
        inseparable=[] if by_leaves else game.inseparable(),
        _headline=wording.headline(game, goal, outcome.lower, outcome.upper),
    )
