"""The positions of the liar game that statements are tried on."""

from collections.abc import Iterator
from math import factorial, prod

from carole.exact.liar import Position, ball

MOST_POSITIONS = 10**7  # for one number of lies and of questions
MOST_LIES = 8  # for which 5k + 4 questions are known to be enough


def filled(k: int, q: int, most_pennies: int | None = None) -> Iterator[Position]:
    """Every position of weight exactly 2^q, or those with few pennies.

    >>> list(filled(1, 3)), list(filled(1, 3, most_pennies=4))
    ([(0, 8), (1, 4), (2, 0)], [(1, 4), (2, 0)])
    """
    chips = [ball(q, spare) for spare in range(k + 1)]

    def fill(room: int, spare: int) -> Iterator[Position]:
        if spare == 0:
            yield (room,)
            return
        least = 0
        if spare == 1 and most_pennies is not None:
            least = max(0, -((most_pennies - room) // chips[1]))
        for x in range(least, room // chips[spare] + 1):
            for rest in fill(room - x * chips[spare], spare - 1):
                yield (x, *rest)

    return fill(2**q, k)


def few_positions(lies: int, questions: int, **_: int) -> bool:
    cells = (2**questions // ball(questions, spare) + 1 for spare in range(1, lies + 1))
    return bool(prod(cells) <= MOST_POSITIONS * factorial(lies))


def large(k: int, q: int) -> bool:
    """In place of "q sufficiently large", to which the paper gives no value.

    The bound on k is needed: with 10 lies and 54 questions, Spencer's test passes a lost game.
    """
    return k <= MOST_LIES and q >= 5 * k + 4


def verdict(wins: bool) -> str:
    return "Paul wins" if wins else "Paul loses"


LARGE = f'k <= {MOST_LIES}, and q >= 5k + 4, our stand-in for "sufficiently large".'
