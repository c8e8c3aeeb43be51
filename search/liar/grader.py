"""Playing a strategy for the liar game against every sequence of replies.

A strategy is a function of the position and the questions left, and so may play quite differently
with one more question or one number fewer. Nothing is therefore inferred from one game to another.
"""

from collections.abc import Callable, Iterable, Sequence
from numbers import Integral
from operator import add, sub
from typing import Any, NamedTuple

from carole.exact.liar import Move, Position, check_move, volume_bound
from carole.search.liar.positions import counts_of, quick_loss, sums_of, too_heavy
from carole.search.liar.solver import Target
from carole.search.solver import Solver
from carole.support.clock import Clock
from carole.support.errors import InputError
from carole.support.wording import plural, shown

Strategy = Callable[[Position, int], Sequence[int] | None]  # None gives up

MOST_GAMES = 256  # values that are tried in turn, from the best that any strategy could reach
CELL_BYTES = 100  # of memory for each cell of a position that is remembered, besides its digits


class Defeat(NamedTuple):
    """Replies that beat a strategy, and where they lead."""

    value: int  # which stands for the game, as in `Target`
    replies: tuple[bool, ...]
    position: Position
    questions_left: int
    gave_up: bool  # if not, the position weighs too much


class Grader(Solver):
    """The best value at which a strategy wins or, with `allowed` questions, 1 for a win or 0."""

    def __init__(
        self,
        target: Target,
        allowed: int | None,
        strategy: Strategy,
        name: str,
        memory: int,
        clock: Clock,
    ) -> None:
        self.target = target
        self.allowed = allowed
        self.strategy = strategy
        self.name = name
        self.memory = memory
        self.clock = clock
        self.safe: set[tuple[Position, int]] = set()  # the games that it is known to win
        self.defeat: Defeat | None = None  # at the last value that was tried in turn and lost
        self.won: int | None = None  # the best value at which it is known to win
        # The best value that is not ruled out.
        if target.questions is not None:
            self.hope = volume_bound(target.questions, len(target.position) - 1)
        else:
            self.hope = (sum(target.position) - 1).bit_length() if allowed is None else allowed

    def progress(self) -> str:
        return f"playing the strategy {self.name}"

    def bounds(self) -> tuple[int, int | None]:
        """Until it has won a game, it may need any number of questions, or find just one number."""
        if self.allowed is not None:
            return int(self.won is not None), int(self.defeat is None)
        if self.target.questions is None:
            return self.hope, self.won
        return self.won or 1, self.hope

    def run(self) -> None:
        """Try the values in turn, the best first, until one is won or MOST_GAMES are lost."""
        if self.allowed is not None:
            self.try_hope()
            return
        easier = 1 if self.target.questions is None else -1
        if easier < 0:  # A translation may rule out very many numbers at once.
            self.hope = self.last_where(lambda n: not quick_loss(*self.target.game(n), True))
        while quick_loss(*self.target.game(self.hope), True):
            self.clock.tick()
            self.hope += easier
        for _ in range(MOST_GAMES):
            if self.try_hope():
                return
            self.hope += easier
        if easier < 0:
            self.won = self.last_where(lambda n: self.play(n) is None)

    def try_hope(self) -> bool:
        """Play at the best value that is not ruled out. Is it won?"""
        defeat = self.play(self.hope)
        if defeat is None:
            self.won = self.hope
        else:
            self.defeat = defeat
        return defeat is None

    def last_where(self, holds: Callable[[int], bool]) -> int:
        """By bisection, a number up to `hope` for which something holds, as it does for 1."""
        low = 1
        high = self.hope
        while low < high:
            self.clock.tick()
            middle = (low + high + 1) // 2
            if holds(middle):
                low = middle
            else:
                high = middle - 1
        return low

    def play(self, value: int) -> Defeat | None:
        """Follow every sequence of replies, depth first. None if the strategy always wins."""
        sums, questions = self.target.game(value)
        room = self.memory // (len(sums) * (CELL_BYTES + sums[-1].bit_length() // 8))
        line: list[tuple[Position, int]] = []  # the games that lead to the present one
        replies: list[bool] = []
        waiting = [(counts_of(sums), questions, True)]
        while waiting:
            self.clock.tick()
            position, left, reply = waiting.pop()
            asked = questions - left
            self.safe.update(line[asked:])  # Every reply in those games has been followed.
            del line[asked:]
            replies[asked:] = [reply]
            if len(self.safe) > room:
                self.safe.clear()
            if sum(position) <= 1 or (position, left) in self.safe:
                continue
            hopeless = too_heavy(sums_of(position), left)
            move = None if hopeless else self.move(position, left)
            if move is None:
                return Defeat(value, tuple(replies[1:]), position, left, gave_up=not hopeless)
            line.append((position, left))
            others = tuple(map(sub, position, move))
            waiting.append((tuple(map(add, others, (0, *move))), left - 1, False))
            waiting.append((tuple(map(add, move, (0, *others))), left - 1, True))
        self.safe.update(line)
        return None

    def move(self, position: Position, left: int) -> Move | None:
        """The strategy's move. Raises InputError if it is not legal."""
        given: Any = self.strategy(position, left)
        if given is None:
            return None
        move = given
        if isinstance(given, Iterable) and not isinstance(given, str | bytes | set | dict):
            move = tuple(int(v) if isinstance(v, Integral) else v for v in given)
        try:
            check_move(position, move)
        except InputError as reason:
            raise InputError(
                f"The strategy {self.name} returned {shown(given)} in the position {position}, "
                f"with {plural(left, 'question')} left: {reason}"
            ) from None
        return tuple(move)
