"""A container's CPU quota limits the cores. The files are as Linux's documentation gives them."""

import os

import pytest

from carole.support import budget, quota

FIRST_VERSION = "4:memory:/box\n2:cpu,cpuacct:/docker/1f\n"


def first(microseconds):
    folder = "cpu,cpuacct"  # A container sees its own group at the root.
    return {f"{folder}/cpu.cfs_quota_us": microseconds, f"{folder}/cpu.cfs_period_us": "100000"}


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/\n", {"cpu.max": "200000 100000"}, 2),
        ("0::/\n", {"cpu.max": "250000 100000"}, 3),
        ("0::/\n", {"cpu.max": "1000 100000"}, 1),
        ("0::/\n", {"cpu.max": "max 100000"}, 8),
        ("0::/\n", {"cpu.max": "6400000 100000"}, 8),
        ("0::/a/b\n", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "500000 100000"}, 3),
        ("0::/a\n", {"other/cpu.max": "100000 100000"}, 8),
        (FIRST_VERSION, first("400000"), 4),
        (FIRST_VERSION, first("-1"), 8),
        ("nonsense", {"cpu.max": "100000 100000"}, 8),
        (None, {}, 8),
    ],
)
def test_a_quota_limits_the_cores(membership, files, cores, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(quota, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(quota, "GROUPS", tmp_path)
    if membership is not None:
        quota.MEMBERSHIP.write_text(membership)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert budget.cores() == cores
