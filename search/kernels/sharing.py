"""What lets several threads search with one memo. No thread ever waits for another.

All threads search the same root. Near it each posts the question that it is on, and puts off one
that another has posted; so they spread out, and each finds the others' results in the memo.
"""

from typing import Any

from numba import types

from carole.support.jit import step
from carole.support.jit.machine import WORD, Ints, instruction, widen

LEVELS = 8  # of the stack, on which questions are posted
LEAST_SHARED = 24  # secrets
HALF = 0xFFFFFFFF
# A place in a memo's index holds half a hash, a bit that is set while its entry changes, and that.
CHANGING, ENTRY = 1 << 31, (1 << 31) - 1


@instruction(types.int64)
def peek(builder: Any, array: Any, at: Any) -> Any:
    """Read a word, and only then what the code reads after it."""
    return builder.load_atomic(builder.gep(array, [at]), "acquire", 8, typ=WORD)


@instruction(types.none)
def publish(builder: Any, array: Any, at: Any, value: Any) -> None:
    """Write a word, but only after what the code wrote before it."""
    builder.store_atomic(value, builder.gep(array, [at]), "release", 8)


@instruction(types.int64)
def add_to(builder: Any, array: Any, at: Any, amount: Any) -> Any:
    """Add to a word, and return what it was."""
    return builder.atomic_rmw("add", builder.gep(array, [at]), amount, "monotonic")


@instruction(types.int64)
def exchange(builder: Any, word: Any, expected: Any, value: Any) -> Any:
    """Write an array's first word if it is as expected. Return 1 if it was."""
    outcome = builder.cmpxchg(word, expected, value, "acq_rel", "acquire")
    return builder.zext(builder.extract_value(outcome, 1), WORD)


@step
def claim(places: Ints, place: int) -> bool:
    """Get the sole right to change the entry at a place, unless another thread has it."""
    word = peek(places, place)
    return not word & CHANGING and exchange(places[place:], word, word | CHANGING) != 0


@step
def release(places: Ints, place: int) -> None:
    publish(places, place, places[place] & ~CHANGING)


@step
def is_shared(posts: Ints, top: int, size: int) -> bool:
    """Does a frame post its questions? On a small set that takes longer than trying them."""
    return len(posts) > 1 and top < LEVELS and size >= LEAST_SHARED


@step
def is_posted(posts: Ints, task: int) -> bool:
    """`posts` is [thread, level]. A stale post, or a hash that misleads, costs only time."""
    posted = False
    for thread in range(len(posts)):
        for level in range(LEVELS):
            posted |= posts[thread, level] == task
    return posted


@step
def post(posts: Ints, thread: int, top: int, task: int) -> None:
    posts[thread, top] = task


@step
def keep_allowed(allowed: Ints, moves: Ints, listed: int) -> int:
    """Keep those of the listed questions that are allowed, and count them."""
    kept = 0
    for i in range(listed):
        moves[kept] = moves[i]
        kept += widen(allowed[moves[i]])
    return kept
