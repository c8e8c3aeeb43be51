"""Running another program, such as Graphviz or Lean, so that it cannot outlive this process."""

import os
import subprocess
from collections.abc import Sequence
from typing import Any

from carole.support.files import PathLike

# It leads a new group of processes, and kills that group when its input ends. Only this process
# holds the other end of that pipe, so the input ends even after `kill -9`.
GUARD = ("/bin/sh", "-c", "read nothing; kill -s KILL 0")


def run_program(
    command: Sequence[PathLike], **options: Any
) -> "subprocess.CompletedProcess[bytes]":
    """Like `subprocess.run`, but the program and all that it starts end with the call."""
    if not os.access(GUARD[0], os.X_OK):
        return subprocess.run(command, **options)
    with subprocess.Popen(GUARD, stdin=subprocess.PIPE, process_group=0) as guard:
        return subprocess.run(command, process_group=guard.pid, **options)
