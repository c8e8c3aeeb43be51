"""The liar game with `k` lies for every number of questions `q`: posing it, and its words.

Paul is either `finding` the number, or playing the pathological game.
"""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from carole.core.options import RunOptions
from carole.core.result import Result
from carole.core.run import Job, Outcome, Resources
from carole.core.subject import Saved
from carole.exact.liar import largest_passing
from carole.proofs.theorems.entry import runs
from carole.search.channels.solver import Variant
from carole.search.liar.every import PATHOLOGICAL, EverySolver
from carole.search.liar.solver import Target
from carole.subjects.liar.solving import SUBSETS, describe_rules
from carole.subjects.liar.variants import solving as variants
from carole.support.errors import InputError
from carole.support.wording import plural

MOST_LIES = 9  # With more, some games of about 5k + 4 questions are out of reach.
MOST_PATHOLOGICAL_LIES = 4  # Likewise, for games of about 4k questions.


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class EveryResult(Result):
    """Its value is q_0, the least q >= k from which Spencer's test is exact."""

    table: list[int | None]  # ans_k(q) for q below the lower bound on q_0; None where it is open
    constants: dict[str, int] | None  # R, L, M and Q, once they are found
    open: list[int] | None  # the q that a stopped search left; None if that is all of them

    @property
    def latex(self) -> str | None:
        """The test as a formula for ans_k(q), if any q is settled. No checker reads this form."""
        from carole.exact.liar_formulas import latex_of  # It loads sympy.

        if self.constants is None or self.upper is None:
            return None
        k = int(self.problem["lies"])
        return latex_of(k, int(self.upper), pathological=not is_finding(self.problem))

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | self._json("table", "latex", "constants", "open")


def is_finding(problem: dict[str, Any]) -> bool:
    """Whether a problem is about the ordinary game."""
    return "goal" not in problem


def pose_every(k: int, finding: bool, options: RunOptions) -> Job[EveryResult]:
    """The theorem for k lies. All that is shown beside a certificate is read from it."""
    if not finding and k > MOST_PATHOLOGICAL_LIES:
        raise InputError(
            f"--questions all with --pathological is for at most {MOST_PATHOLOGICAL_LIES} lies. "
            f"With {k}, the games of about {4 * k} questions are out of reach."
        )
    if k > MOST_LIES:
        raise InputError(
            f"--questions all is for at most {MOST_LIES} lies. With {k}, the games of about "
            f"{5 * k + 4} questions are out of reach."
        )
    stated = {"game": "spencer", "questions": "all", "lies": str(k)}
    if not finding:
        stated["goal"] = "survive"

    def start(resources: Resources) -> EverySolver:
        return EverySolver(
            k, finding, options.proof, resources.memory, resources.cores, resources.clock
        )

    def report(solver: EverySolver, outcome: Outcome) -> EveryResult:
        if outcome.strategy is not None:
            answers, constants = read_strategy(outcome.strategy)
        elif solver.constants is None:
            answers, constants = {}, None
        else:
            answers = solver.answers
            constants = {name: getattr(solver.constants, name) for name in "RLMQ"}
        bare = Result(
            **outcome.attributes(whole=not outcome.stopped),
            problem=stated,
            rules=rules_of(stated),
            _headline="",
        )
        return with_answers(bare, answers, constants)

    return Job(start, report, options, stated.copy)


def rules_of(problem: dict[str, Any]) -> str:
    """The rules in words."""
    start = (1, *[0] * int(problem["lies"]))
    if is_finding(problem):
        return describe_rules(Target(start, questions=0), SUBSETS)
    return variants.describe_rules(Variant(PATHOLOGICAL, start, questions=0))


def read_strategy(strategy: dict[str, Any]) -> tuple[dict[int, int], dict[str, int]]:
    """The answers and the constants in a certificate."""
    answers = dict(enumerate(map(int, strategy["answers"])))
    return answers, {name: int(strategy[name]) for name in "RLM"} | {"Q": len(answers)}


def with_answers(
    bare: Result, answers: dict[int, int], constants: dict[str, int] | None
) -> EveryResult:
    """Add the table, the formula and the words to the bounds on q_0."""
    k = int(bare.problem["lies"])
    finding = is_finding(bare.problem)
    first = int(bare.lower)
    table = [answers.get(q) for q in range(first)]
    unsolved = None if constants is None else [q for q in range(constants["Q"]) if q not in answers]
    setting = f"With {plural(k, 'lie')}"
    test = "Spencer's test" if finding else "the test for the pathological game"
    if constants is None:
        headline = f"{setting}, every q is open: the search stopped before it had its constants."
    elif unsolved:
        headline = f"{setting}, {test} is exact from q = {bare.upper} on."
        headline += f" Still open: q = {runs(unsolved)}."
    else:
        sooner = "and no sooner" if first > k else "that is, wherever it is defined"
        headline = f"{setting}, {test} is exact from q = {first} on, {sooner}."
    details = []
    if constants is not None:
        listed = [answers.get(q) for q in range(int(bare.upper or 0))]
        details = describe_answers(k, finding, listed)
        details.append(main_theorem(k, finding, constants["M"]))
    return bare._as(
        EveryResult,
        _headline=headline,
        _details=details,
        table=table,
        constants=constants,
        open=unsolved,
    )


def describe_answers(k: int, finding: bool, table: list[int | None]) -> list[str]:
    """A line for each run of equal answers, and then the formula."""
    lines = [f"The {'most' if finding else 'fewest'} numbers for q questions, ans_{k}(q):"]
    for answer, group in groupby(range(len(table)), table.__getitem__):
        lines.append(f"  q = {runs([*group])}: {'open' if answer is None else answer}")
    if k == 0:
        return [*lines, f"  q >= {len(table)}: 2^q"]
    if finding:
        formula = f"floor(2^q / C(q, <={k})) if V_{k} <= 2^(q-{k}), and else n - 1"
        rounded = "least integer >="
    else:
        formula = f"ceil(2^q / C(q, <={k})) if V_{k} >= 2^(q-{k}), and else n + 1"
        rounded = "greatest integer <="
    return [
        *lines,
        f"  q >= {len(table)}: n = {formula}.",
        f"Here V_0 = n C(q, <={k}), and V_i is the {rounded} V_(i-1) / 2 that is congruent",
        f"to n C(q-i, <={k}) modulo the gcd of C(q-i, {k}), ..., C(q-i, {k + 1}-i).",
    ]


def main_theorem(k: int, finding: bool, start: int) -> str:
    """Spencer's Main Theorem, with its constants."""
    side, balls = ("most", 2**k - 1) if finding else ("least", 2**k)
    return (
        f"For q >= {start}, Paul wins any position of weight at {side} 2^q "
        f"with at least {balls} C(q, <={k}) pennies."
    )


def describe(saved: Saved) -> Result:
    """The result that a saved certificate is the evidence for."""
    bare = saved.result("", rules_of(saved.problem))
    worded = with_answers(bare, *read_strategy(saved.parts["strategy"]))
    return replace(bare, _headline=worded._headline)


def argument(saved: Saved) -> list[str]:
    """The proof in outline, with this certificate's constants."""
    k = int(saved.problem["lies"])
    finding = is_finding(saved.problem)
    first = int(saved.claim.lower)
    answers, constants = read_strategy(saved.parts["strategy"])
    base = ", ".join(saved.parts["strategy"]["base"])
    theorem = main_theorem(k, finding, constants["M"])
    if not finding:
        theorem += (
            " He forgets chips until the weight is just 2^q. Then he plays as if to find the "
            "number, since at that weight a win leaves just one alive."
        )
    reply = "heavier" if finding else "lighter"
    paragraphs = [
        f"Paul loses with any n that fails the test, since Carole can give the {reply} reply.",
        f"{theorem} He halves the chips that have a lie left, and evens out the weights "
        f"with pennies. With {plural(constants['R'], 'question')} left, the position is no harder "
        f"than ({base}), pennies aside, and the certificate has a strategy for that.",
        f"For q >= {constants['Q']} and an n that passes, he can reach such a position in "
        f"{plural(k, 'move')}. Each smaller q has a strategy and an adversary of its own.",
    ]
    if first > k and not finding:
        paragraphs.append(
            f"The test is wrong at q = {first - 1}: it passes {answers[first - 1] - 1} numbers, "
            "but Paul loses with them."
        )
    elif first > k:
        paragraphs.append(
            f"The test is wrong at q = {first - 1}: it passes {largest_passing(first - 1, k)} "
            f"numbers, but Paul loses with {answers[first - 1] + 1}."
        )
    return paragraphs
