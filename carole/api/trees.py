"""The games whose secrets are listed: tables, higher or lower, and a user's own."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import Any, Unpack

from carole import options
from carole.api.describe import (
    describe_optimum,
    describe_problem,
    describe_rules,
    describe_strategy,
    result_of,
)
from carole.exact.errors import InputError
from carole.exact.words import shown
from carole.files import PathLike
from carole.proofs.certify import Outcome, certify
from carole.proofs.trees import TreeProver, exact
from carole.reading import read_table
from carole.result import Interrupted, Result
from carole.search import heuristics
from carole.search.clock import Clock, Stop
from carole.search.engine import Engine
from carole.search.fixed import FixedSolver
from carole.search.game import Game, game_of, higher_or_lower, matrix_of
from carole.search.solver import Goal, Solver
from carole.search.strategy import Strategy, in_turn, listed, play_out

GRADING_SECONDS = 10  # to find the optimum beside a heuristic, if no time limit is given


class Options(options.RunOptions, total=False):
    """The keywords of `solve`."""

    minimize: str
    depth: int | str | None
    stop: str | None
    fixed: bool
    strategy: str | None


def tree(path: PathLike, *, literal: bool = False, **settings: Unpack[Options]) -> Result:
    """The best identification tree for the table in a file."""
    return solve(read_table(path, literal=literal), **settings)


def number(n: int | str, **settings: Unpack[Options]) -> Result:
    """Higher or lower, on 1..n.

    >>> number(20).value, number(20, stop="know").value
    (5, 4)
    """
    return solve(game_of(higher_or_lower(options.count(n, "N", least=1))), **settings)


def solve(
    game: Game,
    *,
    minimize: str = "worst",
    depth: int | str | None = None,
    stop: str | None = None,
    fixed: bool = False,
    strategy: str | None = None,
    proof: bool = True,
    check: bool = True,
    time_limit: float | Fraction | str | None = None,
    memory: int | str | None = None,
    jobs: int | str | None = None,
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
    goal = read_goal(minimize, depth, fixed, stop, strategy)
    seconds, cap = options.resources(time_limit, memory, jobs)
    stop = stop or ("know" if fixed else matrix_of(game).stop)
    clock = Clock()
    with clock.running():
        matrix = matrix_of(game).under(options.choice(stop, "--stop", "know", "name"), cap)
        solver = (FixedSolver if fixed else Engine)(matrix, goal, cap, clock)
        if strategy is None:
            result = optimum(solver, certify(TreeProver(solver), seconds, proof, check))
        else:
            result = graded(solver, strategy, seconds, proof, check)
    if clock.interrupted:
        raise Interrupted(result)
    return result


def read_goal(
    minimize: str, depth: int | str | None, fixed: bool, stop: str | None, strategy: str | None
) -> Goal:
    options.choice(minimize, "--minimize", "worst", "mean")
    if strategy is not None:
        options.choice(strategy, "--strategy", *heuristics.HEURISTICS)
    conflicts = {
        "--depth needs --minimize mean.": depth is not None and minimize != "mean",
        "--fixed always asks the same questions, so it has no mean to minimize.": (
            fixed and minimize == "mean"
        ),
        "--fixed stops on knowing the secret, so it cannot go with --stop name.": (
            fixed and stop == "name"
        ),
        f"--strategy {strategy} chooses by the replies, so it cannot go with --fixed.": (
            fixed and strategy is not None
        ),
        f"--strategy {strategy} keeps to no limit, so it cannot go with --depth.": (
            depth is not None and strategy is not None
        ),
    }
    for message, arises in conflicts.items():
        if arises:
            raise InputError(message)
    limit = None if depth is None else options.count(depth, "--depth")
    return Goal("fixed" if fixed else minimize, limit)


def optimum(solver: Solver, outcome: Outcome) -> Result:
    matrix, questions = solver.matrix, solver.strategy
    result = result_of(
        outcome,
        solver.clock,
        problem=describe_problem(matrix, solver.goal),
        rules=describe_rules(matrix, solver.goal),
        inseparable=matrix.inseparable(),
        _headline=describe_optimum(solver.goal, outcome.lower, outcome.upper),
    )
    if questions is None:
        return result
    kinds = solver.kinds
    if solver.goal.minimize == "fixed":
        return replace(
            result,
            questions=[matrix.questions[q] for q in questions],
            _graph=lambda: play_out(matrix, kinds, in_turn(matrix, questions)).graph(),
        )
    return showing(result, solver, lambda: play_out(matrix, kinds, listed(questions)).graph())


def showing(result: Result, played: Solver | Strategy, graph: Callable[[], Any]) -> Result:
    mean = exact(played.total, len(played.matrix.secrets))
    return replace(result, worst=played.worst, total=played.total, mean=mean, _graph=graph)


def graded(solver: Solver, name: str, seconds: float, proof: bool, check: bool) -> Result:
    """A heuristic's exact cost, beside the optimum."""
    matrix, clock, goal = solver.matrix, solver.clock, solver.goal
    in_questions = TreeProver(solver).in_questions
    # Every useful question removes a candidate, so these bounds hold for any heuristic.
    lower, upper = in_questions(solver.lower), in_questions(solver.upper)
    played = None
    with suppress(Stop), clock.phase("search", lambda: f"playing the strategy {name}"):
        clock.allow(seconds)
        choose = heuristics.chooser(matrix, heuristics.HEURISTICS[name], clock)
        played = play_out(matrix, solver.kinds, choose)
        lower = upper = in_questions(played.total if goal.minimize == "mean" else played.worst)
    limit = clock.now() + GRADING_SECONDS if seconds == inf else seconds
    best = optimum(solver, certify(TreeProver(solver), limit, proof, check))
    result = Result(
        problem=best.problem | {"strategy": name},
        rules=best.rules,
        status="computed" if lower == upper else "bounds",
        lower=lower,
        upper=upper,
        seconds=best.seconds,
        certificate=best.certificate,
        inseparable=best.inseparable,
        optimum=best,
        _headline=describe_strategy(name, goal, lower, upper),
    )
    return result if played is None else showing(result, played, played.graph)
