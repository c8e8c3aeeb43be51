"""The threads of one search. Kernels release the interpreter's lock, so they run side by side."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from time import perf_counter

from carole.search.kernels import PAUSED
from carole.search.solver import SLICE

SPELL = 0.25  # seconds between two meetings
STRIDE = SLICE // 16  # fuel between two looks at whether a meeting is called


class Team(ThreadPoolExecutor):
    def __init__(self, size: int) -> None:
        super().__init__(size, "carole")
        self.size = size

    def run(self, search: Callable[[int, int], int], tick: Callable[[], None]) -> list[int]:
        """Call `search(thread, fuel)` for a spell, or until one has news. Return their codes."""
        until = perf_counter() + SPELL

        def work(thread: int) -> int:
            nonlocal until
            try:
                while (code := search(thread, STRIDE)) == PAUSED and perf_counter() < until:
                    if not thread:
                        tick()
                return code
            finally:
                until = 0

        others = [self.submit(work, thread) for thread in range(1, self.size)]
        try:
            return [work(0), *(other.result() for other in others)]
        finally:
            wait(others)
