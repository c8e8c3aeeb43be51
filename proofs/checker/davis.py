"""That a tree for `bits` follows one of Davis's rules. Guess i is secret i, or i in binary."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import prod

from .game import Game, members
from .reading import Rejected, Tick, reported

Rule = Callable[[Game, int, int], int]  # the guess, from the candidates and the guesses made so far


@lru_cache(2**16)
def disorder(sizes: Iterable[int]) -> int:
    """A whole number that falls as the entropy of a split into parts of these sizes rises."""
    return prod(size**size for size in sizes)


def try_possible(game: Game, candidates: int, depth: int) -> int:
    """The least candidate."""
    return min(members(candidates))


def find_ones(game: Game, candidates: int, depth: int) -> int:
    """All 1s, and then one more 0 from the left each time. A lone candidate is guessed."""
    if candidates.bit_count() == 1:
        return try_possible(game, candidates, depth)
    return (len(game.replies) - 1) >> depth


def minimizing_candidates(game: Game, candidates: int, depth: int) -> int:
    """The least of the candidates whose reply is the most informative."""

    def rank(guess: int) -> tuple[int, int]:
        sizes = tuple([(candidates & reply).bit_count() for reply in game.replies[guess]])
        return disorder(sizes), guess

    return min(members(candidates), key=rank)


def minimizing(game: Game, candidates: int, depth: int) -> int:
    """The least of all the guesses whose reply is the most informative; or a lone candidate."""
    if candidates.bit_count() == 1:
        return try_possible(game, candidates, depth)
    # A winning reply is left out of the sizes, but its part has one secret and so a factor of 1.
    disorders = [*map(disorder, game.sizes(candidates))]
    return disorders.index(min(disorders))


RULES: dict[str, Rule] = {
    "find-ones": find_ones,
    "try-possible": try_possible,
    "minimizing": minimizing,
    "minimizing-candidates": minimizing_candidates,
}


def check_rule(game: Game, name: str, strategy: list[int], tick: Tick) -> None:
    """Check that each guess of a strategy, which has been replayed already, is the rule's."""
    waiting = [(game.everyone, 0)]
    for i, guess in enumerate(reported(strategy)):
        tick()
        candidates, depth = waiting.pop()
        due = RULES[name](game, candidates, depth)
        if guess != due:
            raise Rejected(f"strategy, step {i}: the rule {name} guesses {due}, and not {guess}")
        waiting += [(part, depth + 1) for part in reversed(game.parts(candidates, guess))]
