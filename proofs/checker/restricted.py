"""An adversary's lemmas, where the guesses that are allowed depend on the play so far.

A lemma is then about a *state*: the candidates, and the guesses that are allowed. Fewer candidates
may be harder, since they may come with fewer guesses. So a lemma serves only for its own state and
that state's images, and no rule here compares a set with its subsets.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from .bounds import Shape
from .game import Game
from .games import WordGame
from .reading import Rejected, Tick, without_collection
from .survey import Lemma, Survey, surveys
from .symmetry import Symmetry
from .trees import Adversary, Claim, is_mapping


class Restricted(Adversary):
    """The lower bounds established so far on states. Every secret is an object of weight 1.

    Only bits and Mastermind have symmetries, and there the guesses allowed are just the candidates.
    So a mapping of sets is a mapping of states.
    """

    def __init__(self, game: Game, worst: bool, tick: Tick) -> None:
        super().__init__(game, worst, tick)
        self.allowed = list[int]()  # for each lemma or mapping, the guesses that its state allows
        # By candidates, and then by the guesses allowed and the limit on depth.
        self.shown: dict[int, dict[tuple[int, int | None], int]] = {}

    def name_sets(self, lemmas: list[Any], symmetry: Callable[[Any, str], Symmetry]) -> list[int]:
        """The candidates of each lemma or mapping. What each allows is recorded on the way."""
        game = self.game
        sets = super().name_sets(lemmas, symmetry)
        for i, (lemma, candidates) in enumerate(zip(lemmas, sets, strict=True)):
            self.tick()
            parent, question, _ = lemma[:3] if is_mapping(lemma) else lemma[1:4]
            allowed = game.allowed_first if parent is None else self.allowed[parent]
            if is_mapping(lemma):
                if not isinstance(game, WordGame):
                    raise Rejected(f"lemma {i}: Wordle has no symmetries to map a state by")
                allowed = candidates
            elif question is not None:
                allowed &= game.still_allowed(question, candidates)
            self.allowed.append(allowed)
        return sets

    def read_claims(self, lemmas: list[Any], sets: list[int]) -> list[Claim]:
        claims = []
        for i, lemma, covers in super().read_claims(lemmas, sets):
            if covers:
                raise Rejected(f"lemma {i}: where guesses are restricted there are no covers")
            claims.append((i, lemma._replace(allowed=self.allowed[i]), covers))
        return claims

    def record(self, lemma: Lemma) -> None:
        """Let later arguments cite a lemma."""
        shown = self.shown.setdefault(lemma.candidates, {})
        key = lemma.allowed, lemma.depth
        shown[key] = max(lemma.bound, shown.get(key, 0))

    def recalled(self, candidates: int, allowed: int, depth: int | None) -> int:
        """The best bound from the lemmas checked so far on exactly this state."""
        shown = self.shown.get(candidates, {})
        return max(shown.get((allowed, None), 0), shown.get((allowed, depth), 0))

    def after(self, lemma: Lemma, question: int, part: int, shape: Shape) -> int:
        """The known bound of the state that a question leaves, one question further down."""
        below = None if lemma.depth is None else lemma.depth - 1
        best = (shape.worst if self.worst else shape.total)(part.bit_count())
        if part in self.shown:
            allowed = lemma.allowed & self.game.still_allowed(question, part)
            best = max(best, self.recalled(part, allowed, below))
        if image := self.images.get(part):
            best = max(best, self.recalled(image, image, below))
        return best

    def passes(self, lemma: Lemma, shape: Shape, question: int, parts: list[int]) -> bool:
        """Does every strategy that starts with this question cost the bound, or go too deep?"""
        bounds = [self.after(lemma, question, part, shape) for part in parts]
        if self.worst:
            return 1 + max(bounds, default=0) >= lemma.bound
        largest = max(map(int.bit_count, parts), default=0)
        if lemma.depth is not None and 1 + shape.worst(largest) > lemma.depth:
            return True
        return lemma.candidates.bit_count() + sum(bounds) >= lemma.bound

    def check_share(self, claims: list[Claim], share: int, shares: int) -> None:
        self.shown = {}
        lemmas = [lemma for _, lemma, _ in claims[share::shares]]
        found = surveys(self.game, self.worst, lemmas, self.tick)
        for turn, (i, lemma, _) in enumerate(claims):
            self.tick()
            candidates, bound, *_ = lemma
            if turn % shares == share:
                shape, doubted = next(found)
                asked = self.game.allowed(candidates, doubted)
                if left := self.unanswered(candidates, asked, partial(self.passes, lemma, shape)):
                    fault = f"question {left[0]} may do better"
                    raise Rejected(f"lemma {i}: it claims {bound}, but {fault}")
            self.record(lemma)

    def cited(self, candidates: int, depth: int | None) -> int:
        """The best bound from the lemmas on these candidates, with the guesses of the start."""
        return self.recalled(candidates, self.game.allowed_first, depth)

    def whole_game(self, depth: int | None) -> int:
        game = self.game
        shape = Survey(game, game.everyone, game.allowed_first).shape
        return self.bound(game.everyone, depth, shape)


def lower_bound(
    game: Game, worst: bool, adversary: Any, depth: int | None, tick: Tick, jobs: int, reached: int
) -> int:
    """Check an adversary for a game with restricted guesses, and return its bound."""
    with without_collection():
        return Restricted(game, worst, tick).check(adversary, depth, jobs, reached)
