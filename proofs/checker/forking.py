"""Running independent checks on several cores, where the system can copy a process."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable

from .reading import Tick

ACCEPTED = 42  # an exit status that nothing gives by accident


def follow(parent: int) -> None:
    """End this process once its parent has ended, however that came about."""
    while os.getppid() == parent:
        time.sleep(0.05)
    os._exit(1)


def in_shares(check: Callable[[int, int], None], jobs: int, tick: Tick) -> None:
    """Call check(share, shares) for every share. Each must return, or else raise here.

    A share counts as checked only if the exit status of its process says so. If not, it is checked
    again in this one, whether the other found a fault or died.
    """
    # With another handler for SIGCHLD, the exit statuses might never arrive.
    heard = sys.platform == "linux" and signal.getsignal(signal.SIGCHLD) == signal.SIG_DFL
    shares = max(jobs, 1) if heard else 1
    children: dict[int, int] = {}
    passed = set()
    parent = os.getpid()
    try:
        for share in range(1, shares):
            try:
                # Python warns that a child gets no threads, but a check needs none.
                with warnings.catch_warnings(action="ignore"):
                    child = os.fork()
            except OSError:
                break
            if child == 0:
                try:
                    os.closerange(3, os.sysconf("SC_OPEN_MAX"))  # Open files may carry locks.
                    threading.Thread(target=follow, args=(parent,), daemon=True).start()
                    check(share, shares)
                    os._exit(ACCEPTED)
                finally:
                    os._exit(1)
            children[child] = share
        check(0, shares)
        while children:
            tick()
            time.sleep(0.01)
            for child in list(children):
                ended, status = os.waitpid(child, os.WNOHANG)
                if ended and os.waitstatus_to_exitcode(status) == ACCEPTED:
                    passed.add(children[child])
                if ended:
                    del children[child]
    finally:
        for child in children:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
    for share in range(1, shares):
        if share not in passed:
            check(share, shares)
