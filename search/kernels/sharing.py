"""What lets several threads search with one memo. No thread ever waits for another.

All threads search the same root. Near the root, each posts the question that it is working on, and
puts off any that another has posted. So they spread out, and each finds the others' results in the
memo. `posts[thread, level]` is a task: a number made from a set and a question.
"""

from typing import Any

from carole.support.jit import instruction, step
from carole.support.jit.machine import Ints, emitters, widen

LEVELS = 8  # only so many levels of the stack post, since every look reads all the posts
LEAST_SHARED = 24  # on fewer secrets than this, posting a question takes longer than trying it

# A place in a memo's index holds a hash in its upper half, and these two in its lower half.
HALF = 0xFFFFFFFF
CHANGING = 1 << 31  # set while a thread changes the entry
ENTRY = CHANGING - 1  # the entry's number


@instruction(emitters)
def peek(array: Ints, at: int) -> Any:
    """Read array[at] atomically, before any read that follows it in the code."""
    return array[at]


@instruction(emitters)
def publish(array: Ints, at: int, value: int) -> None:
    """Write array[at] atomically, after every write that precedes it in the code."""
    array[at] = value


@instruction(emitters)
def add_to(array: Ints, at: int, amount: int) -> Any:
    """Add to array[at] atomically, and return what it was before."""
    before = array[at]
    array[at] = before + amount
    return before


@instruction(emitters)
def exchange(word: Ints, expected: int, value: int) -> int:
    """Compare and swap: write word[0] if it is as expected. Return 1 if it was."""
    if word[0] != expected:
        return 0
    word[0] = value
    return 1


@step
def claim(places: Ints, place: int) -> bool:
    """Get the sole right to change the entry at a place, unless another thread has it."""
    word = peek(places, place)
    return not word & CHANGING and exchange(places[place:], word, word | CHANGING) != 0


@step
def release(places: Ints, place: int) -> None:
    """Give up the right that `claim` gave."""
    publish(places, place, places[place] & ~CHANGING)


@step
def is_shared(posts: Ints, top: int, size: int) -> bool:
    """Does the frame at level `top`, with `size` candidates, post its questions?"""
    return len(posts) > 1 and top < LEVELS and size >= LEAST_SHARED


@step
def is_posted(posts: Ints, task: int) -> bool:
    """Is some thread on this task? A stale post, or a clash of hashes, costs only time."""
    posted = False
    for thread in range(len(posts)):
        for level in range(LEVELS):
            posted |= posts[thread, level] == task
    return posted


@step
def post(posts: Ints, thread: int, top: int, task: int) -> None:
    """Tell the other threads what this one is doing at a level. Task 0 is none."""
    posts[thread, top] = task


@step
def keep_allowed(allowed: Ints, moves: Ints, listed: int) -> int:
    """Keep those of the listed questions that are allowed, and count them."""
    kept = 0
    for i in range(listed):
        moves[kept] = moves[i]
        kept += widen(allowed[moves[i]])
    return kept
