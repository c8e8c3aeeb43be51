"""The games whose secrets are listed: tables, higher or lower, and a user's own."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from math import inf
from typing import Any, Unpack

from carole.core import options
from carole.core.checkpoint import Checkpoint, locked
from carole.core.result import Interrupted, Result
from carole.proofs.certify import InternalError, Outcome, Problem, certify
from carole.reading.strategies import read_strategy
from carole.search.covers.fixed import FixedSolver
from carole.search.covers.fixed_set import FixedSet
from carole.search.covers.priced import PricedSolver
from carole.search.games.amounts import exactly
from carole.search.games.game import Game, higher_or_lower
from carole.search.parallel.workers import cores, workers
from carole.search.trees.engine import Engine
from carole.search.trees.given import Listing
from carole.search.trees.heuristics import HEURISTICS
from carole.search.trees.solver import Goal
from carole.search.trees.strategy import Player, Strategy, listed, play_out
from carole.subjects.trees.grading import grade, with_set
from carole.subjects.trees.wording import (
    describe_optimum,
    describe_problem,
    describe_rules,
    figures,
    result_of,
)
from carole.support.clock import Clock
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.numbers import Exact, exact
from carole.support.wording import shown

# A name or a file; a function; a tree, or with `fixed` a list of questions.
AnyStrategy = PathLike | Callable[..., Any] | Iterable[Any] | Listing


class Options(options.RunOptions, total=False):
    """The keywords of `solve`."""

    minimize: str
    depth: int | Fraction | str | None
    stop: str | None
    fixed: bool
    strategy: AnyStrategy | None
    checkpoint: PathLike | None
    scheduler: str | None


@dataclass(frozen=True)
class Task:
    """A search for an optimum."""

    asked: Callable[[], Problem]
    goal: Goal
    seconds: float
    memory: int
    proof: bool
    check: bool
    jobs: int
    checkpoint: PathLike | None
    scheduler: str | None


def number(n: int | str, **settings: Unpack[Options]) -> Result:
    """Higher or lower, on 1..n.

    >>> number(20).value, number(20, stop="know").value
    (5, 4)
    """
    n = options.count(n, "N", least=1)
    stated = {"game": "number", "n": str(n)}
    return answer(Subject(stated.copy, higher_or_lower(n), HEURISTICS), **settings)


def solve(
    game: Game,
    *,
    minimize: str = "worst",
    depth: int | Fraction | str | None = None,
    stop: str | None = None,
    fixed: bool = False,
    strategy: AnyStrategy | None = None,
    proof: bool = True,
    check: bool = True,
    time_limit: float | Fraction | str | None = None,
    memory: int | str | None = None,
    jobs: int | str | None = None,
    checkpoint: PathLike | None = None,
    scheduler: str | None = None,
) -> Result:
    """The optimum of a game, a strategy that reaches it, and a checked certificate.

    The keywords are the options of the command line; docs/commands.md describes them.
    Raises InputError for bad input, and on Ctrl-C Interrupted, which holds the result so far.

    >>> result = solve(Game(range(12), range(2, 6), lambda q, s: s % q))
    >>> result.value, result.status
    (2, 'proved')
    """
    if not isinstance(game, Game):
        raise InputError(
            f"solve takes a Game, not {shown(game)}. read_table makes one from a file."
        )
    return answer(
        Subject(game.problem, game, HEURISTICS),
        minimize=minimize,
        depth=depth,
        stop=stop,
        fixed=fixed,
        strategy=strategy,
        proof=proof,
        check=check,
        time_limit=time_limit,
        memory=memory,
        jobs=jobs,
        checkpoint=checkpoint,
        scheduler=scheduler,
    )


@dataclass(frozen=True)
class Subject:
    """A game, the strategies that it knows by name, and how its optimum is found."""

    stated: Callable[[], Problem]  # the game as the user gave it
    game: Game
    players: Mapping[str, Player]
    patience: float = 10  # seconds for the optimum beside a strategy, if no time limit is given

    def within_reach(self, goal: Goal) -> bool:
        """Whether to look for the optimum beside a strategy."""
        return True

    def optimum(self, game: Game, task: Task, clock: Clock) -> Result:
        """`matrix` is the game under its stop rule."""
        fixed = task.goal.minimize == "fixed"
        kind = Engine if not fixed else PricedSolver if game.costs else FixedSolver
        solver = kind(game, task.goal, task.memory, clock)
        with ExitStack() as stack:
            if isinstance(solver, Engine):
                solver.jobs = task.jobs
                if task.checkpoint is not None:
                    folder = stack.enter_context(locked(task.checkpoint))
                    words = describe_rules(game, task.goal)
                    solver.keeper = Checkpoint(folder, solver.problem(), words)
                if task.scheduler is not None:
                    solver.cluster = stack.enter_context(workers(scheduler=task.scheduler))
            outcome = certify(
                task.asked, solver, clock, task.seconds, task.proof, task.check, task.jobs
            )
        result, questions = stated(game, task.goal, outcome, clock), solver.strategy
        if questions is None:
            return result
        outcome.require_certified(questions)
        if fixed:
            return with_set(result, FixedSet(game, questions, skips=True))
        costs = figures(game, solver.worst, solver.total)
        if costs[task.goal.minimize] != outcome.upper:
            raise InternalError("the strategy to be shown does not reach the upper bound.")

        @cache
        def played() -> Strategy:
            strategy = play_out(game, solver.kinds, listed(questions))
            if figures(game, strategy.worst, strategy.total) != costs:
                raise InternalError("the strategy does not cost what the search reported.")
            return strategy

        return replace(
            result,
            **costs,
            inseparable=played().mixed_leaves() if game.overlaps else result.inseparable,
            _graph=lambda: played().graph(),
        )


def answer(subject: Subject, **settings: Unpack[Options]) -> Result:
    if unknown := set(settings) - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    get, goal = settings.get, read_goal(settings, bool(subject.game.costs))
    if goal.minimize == "mean" and (overlaps := subject.game.overlaps):
        raise InputError(
            f"{overlaps.example} Nothing says how likely each is, so there is no mean. "
            "With --literal, each cell is one reply as it is written."
        )
    fixed = goal.minimize == "fixed"
    seconds, memory = options.resources(get("time_limit"), get("memory"), get("jobs"))
    jobs = cores() if get("jobs") is None else min(options.count(get("jobs"), "--jobs"), cores())
    proof, check = bool(get("proof", True)), bool(get("check", True))
    places = settings.get("checkpoint"), settings.get("scheduler")
    default = "know" if fixed else subject.game.stop
    stop = options.choice(get("stop") or default, "--stop", "know", "name")

    def asked() -> Problem:
        problem = subject.stated() | {"minimize": goal.minimize, "stop": stop}
        if stop == "know":
            problem.pop("win", None)
        return problem if goal.depth is None else problem | {"depth": str(goal.depth)}

    task = Task(asked, goal, seconds, memory, proof, check, jobs, *places)
    game = subject.game.under(stop, memory)
    clock = Clock()
    if get("strategy") is None:
        with clock.running():
            result = subject.optimum(game, task, clock)
    else:
        strategy = read_strategy(get("strategy"), fixed, subject.players)
        clock.allow(seconds)
        result = grade(game, goal, strategy, subject.players, clock)
        if subject.within_reach(goal) and not clock.interrupted:
            left = subject.patience if seconds == inf else max(seconds - clock.now(), 0)
            clock = Clock()
            # A game too large to search has still been graded.
            with suppress(InputError), clock.running():
                best = subject.optimum(game, replace(task, seconds=left), clock)
                result = replace(result, optimum=best, certificate=best.certificate)
    if clock.interrupted:
        raise Interrupted(result)
    return result


def read_goal(settings: Options, priced: bool = False) -> Goal:
    minimize = options.choice(settings.get("minimize", "worst"), "--minimize", "worst", "mean")
    depth, fixed = settings.get("depth"), settings.get("fixed", False)
    conflicts = {
        "--depth needs --minimize mean.": depth is not None and minimize != "mean",
        "--fixed always asks the same questions, so it has no mean to minimize.": (
            fixed and minimize == "mean"
        ),
        "--fixed stops on knowing the secret, so it cannot go with --stop name.": (
            fixed and settings.get("stop") == "name"
        ),
        "--checkpoint and --scheduler serve the search for a tree, not --fixed or --strategy.": (
            (fixed or settings.get("strategy") is not None)
            and (settings.get("checkpoint"), settings.get("scheduler")) != (None, None)
        ),
        "--strategy keeps to no limit, so it cannot go with --depth.": (
            depth is not None and settings.get("strategy") is not None
        ),
    }
    for message, arises in conflicts.items():
        if arises:
            raise InputError(message)
    limit: Exact | None = None
    if depth is not None and priced:
        limit = exact(*exactly(depth, "--depth").as_integer_ratio())
    elif depth is not None:
        limit = options.count(depth, "--depth")
    return Goal("fixed" if fixed else minimize, limit)


def stated(game: Game, goal: Goal, outcome: Outcome, clock: Clock) -> Result:
    return result_of(
        outcome,
        clock,
        problem=describe_problem(game, goal),
        rules=describe_rules(game, goal),
        # For a tree with overlaps, its leaves will say.
        inseparable=[] if game.overlaps and goal.minimize != "fixed" else game.inseparable(),
        _headline=describe_optimum(goal, outcome.lower, outcome.upper, bool(game.costs)),
    )
