"""The hat game. The deals that a strategy loses are a covering code, and any such code will do."""

import os
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from math import inf, isfinite
from numbers import Rational
from operator import xor
from typing import Any

import numpy as np

from carole.core.options import RunOptions
from carole.core.result import Result
from carole.core.run import Job, Outcome, Resources, run
from carole.core.subject import Saved
from carole.exact import hats as game
from carole.proofs.certify import InternalError
from carole.reading.hats import Given, place, read_hats, read_strategy, tokens_of
from carole.reading.source import Source
from carole.search.codes.cosets import Cosets, Digits, digits_of, numbers_of, texts_of
from carole.search.codes.coverings import FAIR, Hats
from carole.subjects.codes.bounds import (
    LISTED_DIGITS,
    PRINTED_WORDS,
    between,
    in_columns,
    shown_blocks,
)
from carole.support.errors import InputError
from carole.support.numbers import MAX_DIGITS, Exact, parse_number
from carole.support.wording import plural, shown, with_decimals

MOST_BIASED = 256  # players, unless the hats are fair
MOST_GRADED = 20  # players, since a strategy is graded on all 2^n deals
PRINTED_DEALS = 64
WIDTH = 100
COLOURS = {game.RED: "red", game.BLUE: "blue", game.PASS: None}
LETTERS = str.maketrans("01", "BR")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class HatsResult(Result):
    """The chance of winning, and a strategy that has the chance `lower`."""

    labels: list[int] | None = None
    totals: list[int] | None = None
    _guess: Callable[[str], int]
    _losing: Callable[[int], Digits | None]  # None if they are more than so many

    @cached_property
    def losing(self) -> list[str] | None:
        """The deals on which the team loses, a covering code; None if they are too many to list."""
        deals = self._losing(LISTED_DIGITS // int(self.problem["n"]))
        return None if deals is None else spelled(deals)

    def guess(self, seen: str) -> str | None:
        """What a player says who sees, say, "R?B": "red", "blue", or None to pass."""
        source = Source(shown(seen), "")
        view = read_hats(tokens_of(seen), int(self.problem["n"]), source)
        if "?" not in view:
            raise source.error("mark the player's own hat with ?.")
        return COLOURS[self._guess(view)]

    def as_dict(self) -> dict[str, Any]:
        losing = None if self._losing(PRINTED_WORDS) is None else self.losing
        return super().as_dict() | self._json("labels", "totals") | {"losing": losing}

    def _shortfall(self, best: Result) -> tuple[Exact, Exact]:
        # Here more is better, and no chance is over 1.
        return best.lower - self.lower, (best.upper or 1) - self.lower


def spelled(deals: Digits) -> list[str]:
    return sorted(word.translate(LETTERS) for word in texts_of(deals))


def read_bias(value: object, n: int) -> Fraction:
    """The chance of a red hat, from a number or from text such as 9/10 or 90%."""
    if isinstance(value, float) and isfinite(value):
        value = repr(float(value))  # 0.9 means 9/10
    if isinstance(value, str):
        text = value.strip()
        bias = parse_number(text.removesuffix("%"), "--bias") / (100 if text[-1:] == "%" else 1)
    elif isinstance(value, Rational) and not isinstance(value, bool):
        bias = Fraction(int(value.numerator), int(value.denominator))
    else:
        raise InputError(f"--bias: {shown(value)} is not a number. Write it as 9/10 or 0.9.")
    if not 0 <= bias <= 1:
        raise InputError("--bias is the chance that a hat is red, so it must be from 0 to 1.")
    if bias != FAIR and n > MOST_BIASED:
        raise InputError(f"With --bias, N must be at most {MOST_BIASED}, which is the limit.")
    if n * bias.denominator.bit_length() > MAX_DIGITS:
        most = MAX_DIGITS // n
        raise InputError(
            f"--bias has too many digits: for {plural(n, 'player')}, its denominator must be "
            f"below 2^{most}."
        )
    return bias


def pose_hats(problem: dict[str, str], options: RunOptions) -> Job[HatsResult]:
    """The best chance of winning, and a rule that has it."""

    def start(resources: Resources) -> Hats:
        return Hats(int(problem["n"]), Fraction(problem["bias"]), resources.memory, resources.clock)

    def report(solver: Hats, outcome: Outcome) -> HatsResult:
        code, *others = shown_blocks(solver, outcome, 2)
        if others:
            raise InternalError("the players' rule needs a code that is in one block.")
        return HatsResult(
            **outcome.attributes(),
            **following(code),
            problem=problem,
            rules=describe_rules(problem),
            _headline=describe_chance(outcome.lower, outcome.upper),
        )

    return Job(start, report, options, problem.copy)


def grade(
    problem: dict[str, str], strategy: Given, encoding: str | None, options: RunOptions
) -> HatsResult:
    """A strategy's chance, with the best chance beside it."""
    players = int(problem["n"])
    if players > MOST_GRADED:
        raise InputError(f"--strategy is tried on every deal, so N must be at most {MOST_GRADED}.")
    guesses = read_strategy(strategy, players, encoding)
    name = os.fspath(strategy) if isinstance(strategy, str | os.PathLike) else "given"
    bias = Fraction(problem["bias"])
    return run(pose_hats(problem, options).then(lambda best: graded(guesses, name, bias, best)))


def describe(saved: Saved) -> Result:
    """The result that a saved certificate is the evidence for."""
    return saved.result(describe_chance(*saved.bounds), describe_rules(saved.problem))


def describe_rules(problem: dict[str, str]) -> str:
    return (
        f"{plural(int(problem['n']), 'player')}, and each hat is red with chance "
        f"{problem['bias']}, or else blue. A player sees every hat but their own. All at once, "
        "each guesses their own colour or passes. The team wins if someone guesses and nobody "
        "guesses wrong."
    )


def describe_chance(lower: Exact, upper: Exact | None) -> str:
    return f"The best chance of winning is {between(lower, upper, with_decimals)}."


def following(code: Cosets) -> dict[str, Any]:
    """The parts of a result that play a code, with the players in the order of their labels."""
    columns = numbers_of(code.columns(), 2)
    totals = sorted(numbers_of(code.offsets, 2).tolist())
    order = np.lexsort([columns, columns == 0]) if len(code.rows) else np.arange(code.length)
    labels = columns[order].tolist()

    def guess(view: str) -> int:
        red = (label for label, hat in zip(labels, view, strict=True) if hat == "1")
        seen = reduce(xor, red, 0)
        loses_if_blue = seen in totals
        loses_if_red = seen ^ labels[view.index("?")] in totals
        if loses_if_blue == loses_if_red:
            return game.PASS
        return game.RED if loses_if_blue else game.BLUE

    def losing(most: float) -> Digits | None:
        return code.words()[:, order] if code.size <= most else None

    if len(code.rows):
        details = describe_sums(labels, totals) + describe_losses(losing(PRINTED_DEALS))
    else:
        rule = "If just one colour of your own hat would make a deal of the list, guess the other."
        details = ["", f"{rule} Otherwise pass.", *describe_losses(losing(inf))]
    return {
        "labels": labels,
        "totals": totals,
        "_guess": guess,
        "_losing": losing,
        "_details": details,
    }


def describe_sums(labels: list[int], totals: list[int]) -> list[str]:
    """The players' rule in words. They lose when the red hats' labels xor to one of the totals."""
    used = [label for label in labels if label]
    listed = ", ".join(map(str, used))
    if used == list(range(1, len(used) + 1)) and len(used) > 3:
        listed = f"1, 2, ..., {len(used)}"
    lines = [f"Label the players {listed}."]
    if idle := len(labels) - len(used):
        lines[0] += f" The last {'one' if idle == 1 else idle} will pass, and be ignored."
    lines.append("Take the nim-sum (xor) of the labels of the red hats that you see.")
    if len(totals) == 1:
        own = f"the nim-sum of your own label and {totals[0]}" if totals[0] else "your own label"
        lines.append(
            f"If it is {totals[0]}, guess red. If it is {own}, guess blue. Otherwise pass."
        )
    else:
        lines.append(
            "If it is one of the totals below, but not after xor with your own label, guess red. "
            "If it is one only after that xor, guess blue. Otherwise pass."
        )
    lines = [part for line in lines for part in textwrap.wrap(line, WIDTH)]
    return ["", *lines, *(in_columns([*map(str, totals)]) if len(totals) > 1 else [])]


def describe_losses(deals: Digits | None) -> list[str]:
    if deals is None:
        return []
    return [f"The team loses on {plural(len(deals), 'deal')}:", *in_columns(spelled(deals))]


def graded(guesses: game.Strategy, name: str, bias: Fraction, best: HatsResult) -> HatsResult:
    """The result for the user's strategy, which is played on every deal."""
    lost = game.losses(guesses)
    value = game.chance(~lost, bias)

    def losing(most: int) -> Digits | None:
        return digits_of(np.flatnonzero(lost), len(guesses), 2) if lost.sum() <= most else None

    return HatsResult(
        problem=best.problem | {"strategy": name},
        rules=best.rules,
        status="computed",
        lower=value,
        upper=value,
        seconds=best.seconds,
        certificate=best.certificate,
        optimum=best,
        _headline=f"This strategy wins with chance {with_decimals(value)}.",
        _details=describe_losses(losing(PRINTED_DEALS)),
        _guess=lambda view: int(guesses[place(view)]),
        _losing=losing,
    )
