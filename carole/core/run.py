"""The one way to run a solver: its clock, its limits, Ctrl-C, its checkpoint, and its check."""

import json
from collections.abc import Callable
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from math import inf
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from carole.core.certificate import Certificate
from carole.core.options import ResumableOptions, RunOptions, usable_cores
from carole.core.result import Impossible, Interrupted, Result
from carole.proofs import checker
from carole.proofs.certify import InternalError, Problem, accepted, envelope, judge, settles
from carole.proofs.checker.reading import has_more_nodes
from carole.search.solver import Solver, compact
from carole.support.budget import limits
from carole.support.clock import Clock, Stop, log, read_time
from carole.support.errors import TooShallow
from carole.support.interrupts import postponed
from carole.support.numbers import Exact, exact

if TYPE_CHECKING:
    from carole.core.checkpoint import Checkpoint
    from carole.search.parallel.workers import Workers

SEARCH_SHARE = 0.9  # of a time limit, where a proof is to follow
JOINING_SHARE = 0.5  # of a time limit, for a cluster to answer
LEAST_SEARCH = 1.0  # seconds of a time limit that reading the problem cannot use up
PRINTING_PACE = 10_000  # questions of a strategy that are laid out as a tree in a second
REPLAY_PACE = 30_000  # questions of a strategy that are played again for its report in a second
GRACE = 0.4  # seconds to gather and check what has been reached, however late it is

Answer = TypeVar("Answer", bound=Result, covariant=True)
Other = TypeVar("Other", bound=Result)

# It is given a certificate that settles a problem, and the value, before their check starts.
before_check = ContextVar[Callable[[Certificate, Exact], None]](
    "before_check", default=lambda certificate, value: None
)


@dataclass
class Resources:
    """What a solver may use."""

    clock: Clock
    memory: int
    cores: int
    checkpoint: "Checkpoint | None" = None
    cluster: "Workers | None" = None


@dataclass
class Outcome:
    """The bounds that will be shown, and what the checker accepted of them.

    A strategy that is shown beside a certificate is read from `strategy`, never from the solver.
    """

    lower: Exact
    upper: Exact | None
    status: str
    stopped: bool  # the solver did not finish
    certificate: Certificate | None = None
    strategy: Any = None  # the one in the certificate
    checked: checker.Claim | None = None  # the last claim that the checker accepted
    interrupted: bool = False
    seconds: dict[str, float] = field(default_factory=dict)

    def attributes(self, whole: bool = True) -> dict[str, Any]:
        """What every Result says of its run, as keywords for making one.

        An answer that is not `whole` lacks something besides its value, and so counts as stopped.
        """
        claim = self.checked
        return {
            "status": self.status if whole else "bounds",
            "lower": self.lower,
            "upper": self.upper,
            "seconds": self.seconds,
            "checked": None if claim is None else {"lower": claim.lower, "upper": claim.upper},
            "certificate": self.certificate,
        }


@dataclass(frozen=True)
class Job(Generic[Answer]):
    """A question that has been posed: how to start its solver, and how to report on it."""

    start: Callable[[Resources], Solver]
    # It gets the solver that `start` made, or None if the certificate is from an earlier run.
    report: Callable[[Any, Outcome], Answer]
    options: RunOptions
    # The user's problem, stated with no help from the solver. None if no certificate can state it.
    problem: Callable[[], Problem] | None = None
    rules: str = ""  # the same in words, by which a checkpoint says what it is for
    at_most: Exact | None = None  # if given, all that is asked is if the value is at most this
    # With a limit on depth: the job that asks if the worst case is `at_most` that.
    within_depth: "Job[Result] | None" = None
    announces: bool = True  # whether its certificate is the one that `before_check` is to get

    def after(self, seconds: float) -> "Job[Answer]":
        """The same job, less the time that it took to pose, as by reading a large table."""
        limit = self.options.time_limit
        left = max(limit - seconds, min(limit, LEAST_SEARCH))
        return replace(self, options=replace(self.options, time_limit=left))

    def then(self, change: Callable[[Answer], Other]) -> "Job[Other]":
        """The same job with its result changed, also the result that Ctrl-C leaves."""

        def report(solver: Solver | None, outcome: Outcome) -> Other:
            return change(self.report(solver, outcome))

        parts: dict[str, Any] = vars(self) | {"report": report}
        return Job(**parts)


def run(job: Job[Answer]) -> Answer:
    """Solve until done or stopped, certify as much as there is time for, and report.

    Raises Interrupted on Ctrl-C, and InternalError if the solver and the checker disagree.
    """
    start = read_time()
    try:
        return run_solver(job)
    except TooShallow as error:
        if job.within_depth is None:
            raise
        reason = str(error)
    # The proof starts only here, where the error no longer holds on to the first search's memo.
    raise impossible(reason, job.within_depth.after(read_time() - start))


def impossible(reason: str, within_depth: Job[Result]) -> Impossible:
    """The error for a depth that cannot be kept to, with its proof if there is time for one."""
    depth = within_depth.at_most
    assert depth is not None
    shown = None
    if within_depth.options.proof:
        try:
            shown = run(within_depth)
        except Interrupted:
            # Its result is about the worst case, which the caller did not ask for.
            log.warning("%s The proof of that was interrupted.", reason)
            raise KeyboardInterrupt from None
    if shown is not None and shown.upper is not None and shown.upper <= depth:
        raise InternalError(f"one search found no strategy within {depth}, but another did.")
    is_proved = shown is not None and shown.status == "proved"
    error = Impossible(f"{reason} The checker accepted the proof." if is_proved else reason)
    error.depth = depth
    if shown is not None and shown.certificate is not None:
        error.status = shown.status
        error.certificate = shown.certificate
    return error


def run_solver(job: Job[Answer]) -> Answer:
    """`run`, for a problem that has an answer."""
    clock = Clock()
    with ExitStack() as stack:
        resources = open_resources(job, clock, stack)
        # There is no solver yet to word a progress report, and `str()` is the empty one.
        with clock.running(catch_interrupts=False), clock.phase("search", str):
            solver = job.start(resources)
        stack.enter_context(clock.running(catch_interrupts=not solver.calls_user))
        outcome = search(job, solver, clock)
        if job.problem is not None and job.options.proof:
            try:
                with suppress(Stop):
                    certify(job.problem, solver, outcome, resources, job)
            except KeyboardInterrupt:
                if not solver.calls_user:
                    raise
                clock.interrupted = True
    outcome.interrupted = clock.interrupted
    outcome.seconds = dict(clock.seconds)
    clock.deadline = clock.next_report = inf  # A strategy may yet be built, when it is asked for.
    if outcome.certificate is not None:
        warn_if_large(bytes(outcome.certificate))
    with postponed() as ctrl_c:
        result = job.report(solver, outcome)
    spare = 0 if clock.interrupted else max(job.options.time_limit - clock.now(), 0)
    if solver.tree_size() > PRINTING_PACE * (spare + GRACE):
        result = without_printed_tree(result, solver.tree_size())
    if outcome.interrupted or ctrl_c.is_due:
        raise Interrupted(result)
    return result


def without_printed_tree(result: Other, questions: int) -> Other:
    """The result for a run that has no time left to lay out its tree."""
    if not result._prints_tree:
        return result
    note = (
        f"The tree has {questions:,} questions, too many to print in the time left. "
        "--draw saves it."
    )
    return replace(result, _prints_tree=False, _details=[*result._details, note])


def restore(job: Job[Answer], certificate: Certificate) -> Answer | None:
    """A job's result from an earlier run's certificate alone, if that settles this very problem.

    Raises Rejected if the checker does not accept it.
    """
    parts = json.loads(bytes(certificate))
    lower = exact(parts["claim"]["lower"])
    upper = exact(parts["claim"]["upper"])
    problem = job.problem and job.problem()
    if parts["problem"] != problem or not settles(lower, upper, job.at_most):
        return None
    claim = checker.check_text(bytes(certificate)) if job.options.check else None
    status = judge(problem, lower, upper, claim, job.at_most)
    outcome = Outcome(lower, upper, status, False, certificate, parts["strategy"], claim)
    return job.report(None, outcome)


def open_resources(job: Job[Result], clock: Clock, stack: ExitStack) -> Resources:
    """Lock the checkpoint and join the cluster, if any, until the stack is closed."""
    options = job.options
    resources = Resources(clock, options.memory, usable_cores(options.jobs))
    if not isinstance(options, ResumableOptions) or job.problem is None:
        return resources
    if options.checkpoint is not None:
        from carole.core.checkpoint import Checkpoint, locked  # It loads numpy.

        folder = stack.enter_context(locked(options.checkpoint))
        resources.checkpoint = Checkpoint(folder, job.problem(), job.rules)
    if options.scheduler is not None:
        from carole.search.parallel.workers import workers

        cluster = stack.enter_context(workers(scheduler=options.scheduler))
        if cluster.join(resources.cores, JOINING_SHARE * options.time_limit):
            resources.cluster = cluster
    return resources


def search(job: Job[Result], solver: Solver, clock: Clock) -> Outcome:
    """Run the solver within its share of the time, and leave the rest on the clock."""
    time_limit = job.options.time_limit
    stopped = True
    with clock.phase("search", solver.progress):
        try:
            clock.allow(time_limit if job.problem is None else SEARCH_SHARE * time_limit)
            with limits(job.options.memory, clock.tick):
                solver.run()
            stopped = False
        except Stop:
            pass
        except KeyboardInterrupt:
            if not solver.calls_user:
                raise
            clock.interrupted = True
        clock.wind_up(time_limit - solver.tree_size() / REPLAY_PACE, GRACE)
        if stopped:
            with suppress(Stop):
                solver.conclude()
    lower, upper = solver.bounds()
    # Nothing is checked yet, so the status is `computed` or `bounds`. `certify` may raise it.
    return Outcome(lower, upper, judge(None, lower, upper, None, job.at_most), stopped)


def certify(
    asked: Callable[[], Problem],
    solver: Solver,
    outcome: Outcome,
    resources: Resources,
    job: Job[Result],
) -> None:
    """Put ever stronger certificates into the outcome, which is true whenever the clock stops.

    `asked` is the job's `problem`. Under --no-check, the certificates are only written.
    """
    clock = resources.clock
    pieces = solver.certificates()
    problem = None
    while outcome.status != "proved":
        with clock.phase("proof", lambda: "writing the proof"):
            evidence = next(pieces, None)
            if evidence is None:
                return
            start = clock.now()
            with limits(resources.memory, clock.tick):
                problem = problem or asked()
                certificate = Certificate(envelope(problem, evidence))
            writing = clock.now() - start
            certificate._problem = problem
            strategy = json.loads(compact(evidence.strategy))  # The solver cannot alter this copy.
        # An unchecked certificate replaces a checked one only if it settles the problem with the
        # same strategy. It is then kept even if its check is cut short, for `verify` to finish.
        is_whole = evidence.lower == evidence.upper and strategy == outcome.strategy
        if outcome.checked is None or is_whole:
            outcome.certificate = certificate
            outcome.strategy = strategy
        if job.options.check:
            is_answer = job.at_most is None and evidence.lower == evidence.upper
            if outcome.certificate is certificate and is_answer and job.announces:
                before_check.get()(certificate, evidence.upper)
            if clock.now() + writing > clock.deadline:
                # The checker cannot be stopped while it parses the certificate, and that takes
                # longer than writing it did. So the check would overrun the time limit.
                return
            claim = accepted(bytes(certificate), clock, resources.cores)
            outcome.status = judge(problem, outcome.lower, outcome.upper, claim, job.at_most)
            outcome.checked = claim
            outcome.certificate = certificate
            outcome.strategy = strategy


def warn_if_large(certificate: bytes) -> None:
    if len(certificate) > checker.MAX_BYTES or has_more_nodes(certificate):
        log.warning("The certificate is so large that `carole verify` will need --max-size.")
