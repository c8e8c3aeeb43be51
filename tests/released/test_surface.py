"""All that release 0c9d685 offered still works. Additions are no break.

The expected values are that release's own: see `surface/record.py`.
"""

import json

import pytest

import carole
from tests.released.surface import record


def released(name):
    """Run a test on each case of a recorded file."""
    cases = json.loads((record.HERE / f"{name}.json").read_bytes())
    return pytest.mark.parametrize(("case", "then"), cases.items(), ids=list(cases))


@pytest.fixture(scope="module", autouse=True)
def workplace():
    with record.workplace():
        yield


@pytest.fixture(autouse=True)
def no_earlier_outputs(workplace):
    record.remove_outputs()


@released("signatures")
def test_every_call_is_still_possible(case, then):
    now = record.signature(record.find(case))
    assert now["positional"][: len(then["positional"])] == then["positional"]
    assert set(now["keywords"]) >= set(then["keywords"])
    assert set(now["required"]) <= set(then["required"])


@released("attributes")
def test_every_attribute_is_still_there(case, then):
    thing = record.evaluate(case)
    assert [name for name in then if not hasattr(thing, name)] == []


def test_the_classes_keep_their_bases():
    assert issubclass(carole.InputError, ValueError)
    assert issubclass(carole.Interrupted, KeyboardInterrupt)
    assert issubclass(carole.Rejected, Exception)
    assert isinstance(carole.nim(1, 2), carole.Result)


@released("runs")
def test_a_command_keeps_its_flags_status_and_keys(case, then):
    now = record.outcome(case)
    assert now["status"] == then["status"], record.execute(case)
    assert set(now["files"]) >= set(then["files"])
    for kind, paths in then["keys"].items():
        # An answer that was computed may now be proved, and then says what was checked.
        gained = {"checked"} if kind == "null" else set()
        assert set(now["keys"].get(kind, "").split()) | gained >= set(paths.split()), kind


@released("misuses")
def test_a_flag_that_needs_other_programs_is_still_known(case, then):
    assert record.is_known(case) == then


def assert_same_folder(now, then):
    for key in ("title", "question", "ranges", "cells"):
        assert now[key] == then[key], key
    # A cell that had no certificate may gain one.
    assert set(now["files"]) >= set(then["files"])


@released("command-tables")
def test_a_range_on_the_command_line_keeps_its_folder(case, then):
    assert_same_folder(record.command_table(case), then)


@released("python-tables")
def test_a_range_in_python_keeps_its_folder(case, then):
    assert_same_folder(record.python_table(case), then)
