"""A saved certificate, checked, as the `Result` that it was the evidence for."""

import json
import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from time import perf_counter
from typing import Any

from carole.core.certificate import Certificate, load, verify
from carole.core.result import Result
from carole.proofs.certify import judge
from carole.proofs.checker import MAX_BYTES, Claim
from carole.proofs.checker.games import GAMES, read_game
from carole.proofs.checker.reading import fraction, parse
from carole.search.games import game_from
from carole.search.games.game import Game, Kinds
from carole.search.liar.graphs import graph_of
from carole.search.liar.solver import Problem
from carole.search.trees.solver import Goal
from carole.search.trees.strategy import Strategy, in_turn, listed, play_out
from carole.subjects.liar import solving as liar
from carole.subjects.trees import wording as describe
from carole.subjects.trees.listing import Listing
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.numbers import Exact

MOST_FIXED_BITS = 12  # beyond these, fixed guesses are not played out as a tree


@dataclass(frozen=True)
class Saved:
    certificate: Certificate
    parts: dict[str, Any]
    claim: Claim  # what the checker accepted: without `check`, only the strategy's bound
    seconds: float

    @property
    def problem(self) -> dict[str, Any]:
        return self.claim.problem

    @property
    def kind(self) -> str:
        """liar, listed, or other for a certificate that has no tree of questions."""
        game, fixed = self.problem["game"], self.problem.get("minimize") == "fixed"
        if game == "bits" and fixed and int(self.problem["n"]) > MOST_FIXED_BITS:
            return "other"
        return "listed" if game in GAMES else "liar" if game == "liar" else "other"

    @property
    def bounds(self) -> tuple[Exact, Exact]:
        """Those that the checker accepted, whatever more the certificate may claim."""
        return self.claim.lower, self.claim.upper

    @cached_property
    def game(self) -> Game:
        return game_from(self.problem)

    @cached_property
    def listing(self) -> Listing:
        return Listing(read_game(self.problem, lambda: None), self.game)

    @property
    def goal(self) -> Goal:
        depth = self.problem.get("depth")
        return Goal(
            self.problem["minimize"], None if depth is None else whole_if_possible(Fraction(depth))
        )

    @cached_property
    def strategy(self) -> Strategy:
        asked, fixed = self.parts["strategy"], self.goal.minimize == "fixed"
        choose = in_turn(self.game, asked) if fixed else listed(asked)
        return play_out(self.game, Kinds.of(self.game), choose)

    @property
    def liar_problem(self) -> Problem:
        stated = self.problem
        first = [stated.get("n", 1), *[0] * int(stated.get("lies", 0))]
        questions = int(stated["questions"]) if "questions" in stated else None
        return Problem(tuple(map(int, stated.get("position", first))), questions)

    @cached_property
    def result(self) -> Result:
        (lower, upper), claim = self.bounds, self.claim
        result = Result(
            problem=self.problem,
            rules=claim.words,
            status=judge(self.parts["problem"], lower, upper, claim),
            lower=lower,
            upper=upper,
            seconds={"search": 0.0, "proof": 0.0, "check": self.seconds},
            checked={"lower": claim.lower, "upper": claim.upper},
            certificate=self.certificate,
            _headline=claim.words,
            _prints_tree=False,
        )
        if self.kind == "liar":
            problem = self.liar_problem
            return replace(
                result,
                rules=liar.describe_rules(problem, '"Is it in this set?"', exhaustive=False),
                _headline=liar.describe_answer(problem, int(lower), int(upper)),
                _graph=lambda: graph_of(*liar.certified_start(self.certificate)),
            )
        if self.kind == "other":  # The claim states the game, then the proof, then the answer.
            rules, *_, answer = re.split(r"(?<=\.) (?=[A-Z])", claim.words)
            return replace(result, rules=rules, _headline=answer.replace("Then the ", "The "))
        fixed = self.goal.minimize == "fixed"
        priced = bool(self.game.costs)
        headline = describe.describe_optimum(self.goal, lower, upper, priced)
        if Fraction(self.parts["claim"]["lower"]) > lower:
            headline = (
                f"This strategy takes {describe.describe_range(self.goal, upper, upper, priced)}."
            )
            result = replace(result, _why="the strategy was checked, but not that it is the best")
        return replace(
            result,
            problem=describe.describe_problem(self.game, self.goal),
            rules=describe.describe_rules(self.game, self.goal),
            questions=[self.game.questions[q] for q in self.parts["strategy"]] if fixed else None,
            inseparable=self.game.inseparable(),
            _headline=headline,
            _graph=lambda: self.strategy.graph(),
        )

    def lacks(self, verb: str) -> InputError:
        holds = {
            "hats": "the players' rule, which carole hats prints",
            "liar-fixed": "questions that are all chosen beforehand, which carole play asks",
            "bits": f"fixed guesses at over {MOST_FIXED_BITS} bits, which carole bits prints",
        }.get(self.problem["game"], "a code")
        return InputError(
            f"There is no tree of questions to {verb}: this certificate holds {holds}. "
            "carole explain says why nothing does better."
        )


def whole_if_possible(value: Fraction) -> Exact:
    return value.numerator if value.denominator == 1 else value


def opened(source: PathLike | Certificate, check: bool = True, max_size: int = MAX_BYTES) -> Saved:
    """Raises Rejected unless the checker accepts it; or without `check`, at least its strategy."""
    certificate, start = load(source, max_size), perf_counter()
    claim = verify(certificate if check else without_adversary(certificate))
    parts = json.loads(bytes(certificate).decode("utf-8-sig"))
    return Saved(certificate, parts, claim, perf_counter() - start)


def without_adversary(certificate: Certificate) -> Certificate:
    """The same strategy with a lower bound of 0. What cannot be so weakened is left as it is."""
    parts = parse(bytes(certificate), lambda: None)
    try:
        lower, upper = (fraction(parts["claim"][end], "claim") for end in ("lower", "upper"))
        problem = parts["problem"]
        if problem["game"] not in GAMES or problem["minimize"] == "fixed" or lower > upper:
            return certificate
    except (TypeError, LookupError):
        return certificate  # The checker says what is wrong with it.
    parts["claim"]["lower"], parts["adversary"] = "0", []
    return Certificate(json.dumps(parts).encode())
