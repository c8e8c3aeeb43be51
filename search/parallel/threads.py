"""The threads of one search. Kernels release the interpreter's lock, so they run side by side."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from time import perf_counter

from carole.search.kernels import PAUSED
from carole.search.solver import SLICE

SPELL = 0.1  # seconds for which the threads search before they all return to their caller
STRIDE = SLICE // 8  # fuel between two looks at whether another thread has ended the spell
# Short spells and strides keep the threads informed, but a thread may have to wait after each.
# So a long search multiplies both SPELL and STRIDE by a factor, the stretch, which starts at 1.
FUEL_PER_STRETCH = 64 * SLICE  # the stretch rises by 1 whenever thread 0 has used this much more
MOST_STRETCH = 10


class Team(ThreadPoolExecutor):
    """`size` threads, of which thread 0 is the caller's own. Only that one ticks the clock."""

    def __init__(self, size: int) -> None:
        super().__init__(size, "carole")
        self.size = size
        self.spent = 0  # the fuel of thread 0's whole strides

    def run(self, search: Callable[[int, int], int], tick: Callable[[], None]) -> list[int]:
        """Call `search(thread, fuel)` for a spell, or until one has news. Return their codes."""
        stretch = min(1 + self.spent // FUEL_PER_STRETCH, MOST_STRETCH)
        stride = STRIDE * stretch
        until = perf_counter() + SPELL * stretch

        def work(thread: int) -> int:
            nonlocal until
            try:
                while True:
                    code = search(thread, stride)
                    if code != PAUSED or perf_counter() >= until:
                        return code
                    if thread == 0:
                        self.spent += stride
                        tick()
            finally:
                until = 0  # The first thread to stop ends the spell for all.

        others = [self.submit(work, thread) for thread in range(1, self.size)]
        try:
            return [work(0), *(other.result() for other in others)]
        finally:
            wait(others)
