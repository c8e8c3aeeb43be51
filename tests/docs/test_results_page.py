"""The page of results is what its program writes today."""

import runpy

import pytest

from tests.support.games import ROOT


def cells(text):
    return [line for line in text.splitlines() if line.startswith("|")]


@pytest.mark.parametrize(
    ("section", "size"),
    [
        ("liar", 14),
        ("variants", 8),
        ("hats", 5),
        pytest.param("every_q", 5, marks=pytest.mark.slow),
        pytest.param("pathological", 3, marks=pytest.mark.slow),
        ("lexicodes", 12),
        pytest.param("bits", 6, marks=pytest.mark.slow),
        pytest.param("cards", 13, marks=pytest.mark.slow),
    ],
)
def test_the_first_rows_of_each_section_are_up_to_date(section, size):
    rows = cells(runpy.run_path(str(ROOT / "docs/subjects/results.py"))[section](size))
    assert len(rows) >= min(size + 2, 7)
    assert set(rows) <= set(cells((ROOT / "docs/subjects/results.md").read_text(encoding="utf-8")))
