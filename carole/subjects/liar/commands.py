"""The commands for the liar game. The search is imported only when one is called.

Paul has `q` questions to find one of `n` numbers, and Carole may tell `k` lies.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from carole.core.command import solving
from carole.core.options import RunOptions
from carole.support.errors import InputError
from carole.support.parameters import Choice, Count, Counts, Flag, Kind, count
from carole.support.wording import plural

if TYPE_CHECKING:
    from carole.core.certificate import Certificate
    from carole.core.result import Result
    from carole.core.run import Job
    from carole.search.liar.turn import Turn
    from carole.subjects.liar.every import EveryResult
    from carole.subjects.liar.solving import SpencerResult
    from carole.support.files import PathLike

MAX_LIES = 40
MAX_QUESTIONS = 3000
MAX_NUMBERS = 10**900
MAX_REPLIES = 26  # Each has a letter.

NUMBERS = Count("N", "How many numbers, such as 10^6.", least=1, most=MAX_NUMBERS)
LIES = Count("K", "How many replies may be false.", most=MAX_LIES)
REPLIES = Count("T", "Each question names T sets.", least=2, most=MAX_REPLIES)
EXHAUSTIVE = Flag("Use no theorem but monotonicity and volume.")
PATHOLOGICAL = Flag("Paul must keep some number possible.")


class CountOrAll(Count):
    """A whole number, or the word "all"."""

    def read(self, value: Any, what: str) -> Any:
        return value if isinstance(value, str) and value == "all" else super().read(value, what)


@solving("liar")
def liar(
    n: Annotated[int | None, NUMBERS] = None,
    *,
    lies: Annotated[int | None, LIES] = None,
    questions: Annotated[
        int | None, Count("Q", "Find the largest N for Q; or who wins.", most=MAX_QUESTIONS)
    ] = None,
    position: Annotated[
        Sequence[int] | None, Counts("X0,X1,...", "Numbers by lies told.", most=MAX_NUMBERS)
    ] = None,
    ask: Annotated[str, Choice(["subset", "threshold"], "Any set, or only up to m.")] = "subset",
    fixed: Annotated[bool, Flag("Choose all questions before any reply.")] = False,
    exhaustive: Annotated[bool, EXHAUSTIVE] = False,
    strategy: Annotated[Any, Kind("NAME", "Grade a strategy: spencer.")] = None,
    replies: Annotated[int, REPLIES] = 2,
    half_lies: Annotated[bool, Flag('Only "no" may be false.')] = False,
    pathological: Annotated[bool, PATHOLOGICAL] = False,
    options: RunOptions,
) -> "Job[Result]":
    """The fewest questions to find one of N numbers, despite lies.

    With --questions in place of N, the most numbers. With --position, the fewest questions from it.
    With --questions beside N or --position, who wins. With --pathological, the fewest and the most
    change places.

    >>> liar(10**6, lies=1).value, liar(questions=12, lies=2).value, liar(position=(29, 8, 9)).value
    (25, 50, 12)
    >>> liar(5, lies=1, questions=5).wins, liar(10**6, lies=2, strategy="spencer").value
    (False, 29)
    >>> liar(questions=11, lies=2, replies=3).value, liar(questions=8, lies=1, half_lies=True).value
    (729, 66)
    """
    problem = state_problem(n, lies, questions, position)
    comparing = ask == "threshold"
    allowed = None if "questions" in problem else questions  # if the question is who wins
    if replies > 2 or half_lies or pathological:
        if comparing or fixed or exhaustive or strategy is not None:
            raise InputError(
                "--replies, --half-lies and --pathological cannot go with --ask threshold, "
                "--fixed, --exhaustive or --strategy."
            )
        if half_lies and replies > 2:
            raise InputError("--half-lies is for yes and no, so it cannot go with --replies.")
        from carole.search.channels.rules import Rules
        from carole.subjects.liar.variants.solving import keys_of, pose_variant

        rules = Rules(replies, symmetric=not half_lies, finding=not pathological)
        return pose_variant(problem | keys_of(rules), allowed, options)
    if comparing and (position is not None or lies not in (0, 1) or exhaustive):
        raise InputError(
            "--ask threshold is for at most one lie, with no --position or --exhaustive."
        )
    if fixed and (comparing or position is not None or exhaustive):
        raise InputError("--fixed cannot go with --position, --ask threshold or --exhaustive.")
    if (fixed or comparing) and strategy is not None:
        raise InputError("--strategy cannot go with --fixed or --ask threshold.")
    if (fixed or comparing) and allowed is not None:
        raise InputError("With --fixed or --ask threshold, give only one of N and --questions.")
    if strategy is not None:
        from carole.subjects.liar.grading import pose_graded

        return pose_graded(problem, allowed, strategy, exhaustive, options)
    if allowed is not None:
        from carole.subjects.liar.verdict import pose_verdict

        return pose_verdict(problem, allowed, exhaustive, options)
    if fixed:
        from carole.subjects.liar.fixed import pose_fixed

        return pose_fixed(problem | {"game": "liar-fixed"}, options)
    from carole.subjects.liar.solving import pose_comparisons, pose_subsets

    if comparing:
        return pose_comparisons(problem, options)
    return pose_subsets(problem, exhaustive, options)


def state_problem(
    n: int | None, lies: int | None, questions: int | None, position: Sequence[int] | None
) -> dict[str, Any]:
    """What the user asked, as a certificate states it.

    Beside N or a position, `questions` is left out: bounds on the fewest questions say who wins.
    """
    if n is not None and position is not None:
        raise InputError("Give N or --position, but not both.")
    if n is None and questions is None and position is None:
        raise InputError("Give at least one of N, --questions and --position.")
    if position is not None:
        k = count(max(len(position) - 1, 0), "The number of lies in --position", most=MAX_LIES)
        if lies not in (None, k):
            raise InputError(f"--position has {plural(k + 1, 'count')}, so --lies can only be {k}.")
        if not any(position):
            raise InputError("--position must hold at least one number.")
        return {"game": "liar", "position": [*map(str, position)]}
    if lies is None:
        raise InputError("Say how many lies are allowed, with --lies.")
    if n is None:
        return {"game": "liar", "questions": str(questions), "lies": str(lies)}
    return {"game": "liar", "n": str(n), "lies": str(lies)}


@solving("spencer")
def spencer(
    n: Annotated[int | None, NUMBERS] = None,
    *,
    questions: Annotated[
        int | str, CountOrAll("Q", "How many questions Paul has, or all.", most=MAX_QUESTIONS)
    ],
    lies: Annotated[int, LIES],
    exhaustive: Annotated[bool, EXHAUSTIVE] = False,
    pathological: Annotated[bool, PATHOLOGICAL] = False,
    options: RunOptions,
) -> "Job[SpencerResult | EveryResult]":
    """Spencer's test for the liar game, beside the true answer.

    With N, his verdict on it; without, the largest N that he allows. With --questions all,
    the game solved for every Q, and the least Q from which his test is exact. Only that
    may go with --pathological.

    >>> result = spencer(51, questions=12, lies=2)
    >>> result.V, result.formula, result.game
    ([4029, 2042, 1021], True, False)
    >>> result = spencer(questions="all", lies=2)
    >>> result.value, result.table[-3:]
    (13, [16, 28, 50])
    """
    from carole.subjects.liar.solving import beside_spencer, pose_subsets

    if isinstance(questions, str):
        from carole.subjects.liar.every import pose_every

        if n is not None or exhaustive:
            raise InputError("--questions all cannot go with N or --exhaustive.")
        return pose_every(lies, not pathological, options)
    if pathological:
        raise InputError(
            "--pathological goes only with --questions all. For one Q, use carole liar."
        )
    if questions < lies:
        raise InputError("Spencer's test is defined only when --questions is at least --lies.")
    problem = state_problem(n, lies, questions if n is None else None, None)
    game = pose_subsets(problem, exhaustive, options)
    return game.then(lambda truth: beside_spencer(truth, n, questions, lies))


def paul(certificate: "PathLike | Certificate", replies: Sequence[bool] = ()) -> "Turn":
    """Play the strategy of a liar certificate: the turn after the replies so far.

    >>> turn = paul(liar(10**30, lies=1).certificate, [True, False])
    >>> turn.questions_left, turn.position == (10**30 // 4, 10**30 // 2)
    (105, True)
    """
    from carole.core.certificate import load, verify
    from carole.subjects.liar.solving import certified_start

    loaded = load(certificate)
    if verify(loaded).problem["game"] != "liar":
        raise InputError("paul needs a certificate of the liar game, without --fixed or a variant.")
    return certified_start(loaded).turn.after(*replies)
