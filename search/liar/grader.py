"""Playing a strategy for the liar game against every sequence of replies.

A strategy is a function of the position and the questions left, and so may play quite differently
with one more question or one number fewer. Nothing is therefore inferred from one game to another.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from numbers import Integral
from operator import add, sub
from typing import Any, NamedTuple

from carole.exact.liar import Move, Position, check_move, volume_bound
from carole.search.liar.positions import counts_of, quick_loss, sums_of, too_heavy
from carole.search.liar.solver import Target
from carole.search.solver import Evidence, Solver, compact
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


def outcomes(position: Position, move: Move) -> tuple[Position, Position]:
    """The positions after yes and after no."""
    others = tuple(map(sub, position, move))
    return tuple(map(add, move, (0, *others))), tuple(map(add, others, (0, *move)))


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
            after_yes, after_no = outcomes(position, move)
            waiting.append((after_no, left - 1, False))
            waiting.append((after_yes, left - 1, True))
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


class Witness(Solver):
    """It writes out the game that a graded strategy wins, beside the adversary of the optimum."""

    def __init__(self, grader: Grader, best: dict[str, Any], clock: Clock) -> None:
        assert grader.won is not None
        self.grader = grader
        self.value = grader.won
        self.best = best  # the optimum's certificate
        self.clock = clock
        self.calls_user = grader.calls_user

    def run(self) -> None:
        """The value is known already."""

    def bounds(self) -> tuple[int, int]:
        return self.value, self.value

    def certificates(self) -> Iterator[Evidence]:
        claim = self.best["claim"]
        lower, upper = int(claim["lower"]), self.value
        if self.grader.target.questions is not None:
            lower, upper = self.value, int(claim["upper"])
        yield Evidence(lower, upper, self.steps(), compact(self.best["adversary"]))

    def steps(self) -> list[Any]:
        """The strategy's move in each game that it meets, as a certificate has them."""
        games: list[tuple[Position, int]] = []
        numbers: dict[tuple[Position, int], int] = {}

        def cite(position: Position, left: int) -> int | None:
            if sum(position) <= 1:
                return None
            if (position, left) not in numbers:
                numbers[position, left] = len(games)
                games.append((position, left))
            return numbers[position, left]

        sums, questions = self.grader.target.game(self.value)
        cite(counts_of(sums), questions)
        steps = []
        for position, left in games:  # The list grows meanwhile.
            self.clock.tick()
            is_lost = too_heavy(sums_of(position), left)
            move = None if is_lost else self.grader.move(position, left)
            if move is None:
                name = self.grader.name
                raise InputError(f"The strategy {name} does not play alike each time.")
            later = [cite(after, left - 1) for after in outcomes(position, move)]
            steps.append([str(left), [*map(str, position)], [*map(str, move)], *later])
        return steps
