"""Whatever becomes of the other processes, a share that has a fault is never taken as checked."""

import os
import signal
import sys

import pytest

import carole
from carole.proofs.checker.forking import ACCEPTED, in_shares

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork")


def expect_rejection(in_child=lambda: None):
    """The last share has a fault. A child calls `in_child` before it would find that."""
    parent = os.getpid()

    def check(share, shares):
        if os.getpid() != parent:
            in_child()
        if share == shares - 1:
            raise carole.Rejected("the last share")

    with pytest.raises(carole.Rejected, match="the last share"):
        in_shares(check, 3, lambda: None)


# A wait status of ACCEPTED, before it is decoded, means death by the signal of that number.
@pytest.mark.parametrize("number", [9, 15, 2, ACCEPTED], ids=["kill", "term", "int", "real-time"])
def test_a_child_that_gets_a_signal(number):
    expect_rejection(lambda: signal.raise_signal(number))


def test_a_child_that_is_told_to_exit_with_the_status_of_success():
    expect_rejection(lambda: sys.exit(ACCEPTED))


def test_no_child_can_be_started(monkeypatch):
    def fail():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", fail)
    expect_rejection()


def test_exit_statuses_are_thrown_away():
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        expect_rejection()
    finally:
        signal.signal(signal.SIGCHLD, before)
