"""Posing a variant of the liar game to its solver, and its answers in words.

`stated` is a problem as a certificate states it, and `variant` is the same in the solver's form.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from math import inf
from typing import Any

from carole.core.certificate import Certificate
from carole.core.options import RunOptions
from carole.core.result import Result
from carole.core.run import Job, Outcome, Resources
from carole.core.subject import Saved
from carole.drawing.channels import graph_of, has_tree, sets_in_words
from carole.search.channels.reach import out_of_reach
from carole.search.channels.rules import Rules
from carole.search.channels.solver import Variant, VariantSolver
from carole.search.channels.turn import Round, first_round
from carole.search.liar.positions import counts_of
from carole.search.liar.solver import Target
from carole.subjects.liar import solving as ordinary
from carole.subjects.liar.verdict import as_verdict
from carole.support.errors import InputError
from carole.support.wording import plural

PRINTED_LEAVES = 2**6  # a larger tree is drawn only on request


def keys_of(rules: Rules) -> dict[str, str]:
    """The keys by which a problem states its rules."""
    return {
        "game": "liar-variant",
        "replies": str(rules.replies),
        "channel": "symmetric" if rules.symmetric else "half",
        "goal": "find" if rules.finding else "survive",
    }


def variant_from(stated: dict[str, Any]) -> Variant:
    """The solver's form of a problem."""
    symmetric = stated["channel"] == "symmetric"
    rules = Rules(int(stated["replies"]), symmetric, finding=stated["goal"] == "find")
    target = ordinary.problem_from(stated)
    return Variant(rules, target.position, target.questions)


def pose_variant(stated: dict[str, Any], allowed: int | None, options: RunOptions) -> Job[Result]:
    """The best value or, if so many questions are `allowed`, who wins."""
    variant = variant_from(stated)
    if obstacle := out_of_reach(variant, timed=options.time_limit < inf):
        advice = "" if out_of_reach(variant, timed=True) else " --time-limit would give bounds."
        raise InputError(f"That is out of reach: {obstacle}.{advice}")
    job = pose_value(stated, options)
    if allowed is None:
        return job
    return as_verdict(
        job,
        allowed,
        lambda lower, upper: describe_answer(variant, lower, upper),
        more_is_harder=not variant.rules.finding,
    )


def pose_value(stated: dict[str, Any], options: RunOptions) -> Job[Result]:
    """The best value, however long that may take."""
    variant = variant_from(stated)

    def start(resources: Resources) -> VariantSolver:
        return VariantSolver(variant, resources.memory, resources.clock)

    def report(solver: VariantSolver, outcome: Outcome) -> Result:
        result = Result(
            **outcome.attributes(),
            problem=stated,
            rules=describe_rules(variant),
            _headline=describe_answer(variant, int(outcome.lower), int(outcome.upper or 0)),
            _prints_tree=False,
        )
        if result.certificate is not None:
            return with_strategy(result, certified_start(result.certificate))
        if options.proof or result.value is None:
            return result
        # No proof was asked for, so the strategy is written only if it is wanted.
        return replace(
            result, _graph=drawn(lambda: start_of(variant, solver.won, solver.strategy()))
        )

    return Job(start, report, options, problem=stated.copy)


def drawn(start: Callable[[], Round]) -> Callable[[], Any]:
    """The graph of a strategy, when it is asked for."""
    return lambda: graph_of(start())


def with_strategy(result: Result, start: Round) -> Result:
    """Add Paul's strategy. A short one is printed whole, and a long one by its first question."""
    printed = has_tree(start, PRINTED_LEAVES)
    details = []
    if result.value is not None and not printed and not start.is_over:
        details.append(f"First question: {sets_in_words(start.sets)}")
    return replace(result, _graph=drawn(lambda: start), _prints_tree=printed, _details=details)


def start_of(variant: Variant, value: int, steps: list[Any]) -> Round:
    """The game that Paul wins at a value, by the steps of a certificate."""
    sums, questions = variant.game(value)
    return first_round(variant.rules, counts_of(sums), questions, steps)


def certified_start(certificate: Certificate) -> Round:
    """The game that a certificate's strategy wins."""
    parts = json.loads(bytes(certificate))
    variant = variant_from(parts["problem"])
    won = parts["claim"]["lower" if variant.greatest else "upper"]
    return start_of(variant, int(won), parts["strategy"])


def describe(saved: Saved) -> Result:
    """The result that a saved certificate is the evidence for."""
    variant = variant_from(saved.problem)
    return saved.result(
        describe_answer(variant, *map(int, saved.bounds)),
        describe_rules(variant),
        _graph=drawn(lambda: certified_start(saved.certificate)),
    )


def describe_lies(rules: Rules) -> str:
    """What a lie may be, as a sentence; or nothing, where that goes without saying."""
    if not rules.symmetric and not rules.finding:
        return 'Only a "no" may be false, so a "yes" removes every number outside the set.'
    if not rules.symmetric:
        return 'Only a "no" may be false.'
    return "A lie may be any other reply." if rules.replies > 2 else ""


def describe_rules(variant: Variant) -> str:
    """The rules in words."""
    rules = variant.rules
    question = ordinary.SUBSETS
    if rules.replies > 2:
        question = f'"Which of these {rules.replies} sets is it in?"'
    if rules.finding:
        words = ordinary.describe_rules(Target(variant.position, variant.questions), question)
    else:
        n, *lied_about = variant.position
        numbers = f"the numbers 1..{n}" if variant.questions is None else "some numbers"
        if any(lied_about):
            numbers = f"the position {variant.position}, which counts numbers by lies told"
        words = (
            f"Paul starts with {numbers}, and asks {question} A number is alive while the replies "
            f"hold at most {plural(variant.lies, 'lie')} about it. He must keep one alive, and "
            "Carole tries to leave none."
        )
    return f"{words} {describe_lies(rules)}".strip()


def describe_answer(variant: Variant, lower: int, upper: int) -> str:
    """The answer, or its bounds, as a sentence."""
    if variant.rules.finding:
        return ordinary.describe_answer(Target(variant.position, variant.questions), lower, upper)
    if variant.questions is None:
        if lower == upper:
            asked = plural(lower, "question")
            return f"Paul keeps a number alive for {asked}, but not for {lower + 1}."
        return f"Paul keeps a number alive for at least {lower} and at most {upper} questions."
    asked = plural(variant.questions, "question")
    if lower == upper == 1:
        return f"For {asked} Paul keeps a number alive even if he starts with just 1."
    if lower == upper:
        return f"For {asked} Paul keeps one of {lower} numbers alive, but not one of {lower - 1}."
    return f"The fewest numbers for {asked} is at least {lower} and at most {upper}."
