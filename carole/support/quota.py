"""A container's share of the processors, which Linux states in its control groups."""

from collections.abc import Iterator
from contextlib import suppress
from math import ceil
from pathlib import Path, PurePosixPath

MEMBERSHIP = Path("/proc/self/cgroup")
GROUPS = Path("/sys/fs/cgroup")
# The files that hold a quota and its period: in the second version, and in the first.
QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))


def cpu_quota() -> int | None:
    """How many cores this process may keep busy, rounded up, if there is a quota."""
    quotas = []
    for folder in own_groups():
        for names in QUOTA_FILES:
            with suppress(OSError, ValueError):  # No quota is written as "max", or as -1.
                text = " ".join((folder / name).read_text(encoding="ascii") for name in names)
                quota, period = map(int, text.split())
                if quota > 0 and period > 0:
                    quotas.append(ceil(quota / period))
    return min(quotas, default=None)


def own_groups() -> Iterator[Path]:
    """The folders of this process's groups, and of those above them, whose quotas bind it too."""
    with suppress(OSError, ValueError):
        for line in MEMBERSHIP.read_text(encoding="utf-8").splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                group = PurePosixPath(path.lstrip("/"))
                yield from (GROUPS / controllers / above for above in (group, *group.parents))
