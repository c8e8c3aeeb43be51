"""Numbers on the command line are exact."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carole import InputError
from carole.support.numbers import parse_count, parse_number, parse_size


@pytest.mark.parametrize(
    "text", ["1000000", "1,000,000", "1_000_000", "10^6", "10**6", "1e6", "0.1e7"]
)
def test_a_million(text):
    assert parse_count(text, "N") == 10**6


def test_no_number_passes_through_a_float():
    assert parse_number("0.9", "p") == parse_number("9/10", "p") == Fraction(9, 10)
    assert parse_count("1e30", "N") == 10**30


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1.000", "ambiguous"),
        ("1.000.000", "ambiguous"),
        ("2.5", "not a whole number"),
        ("-3", "negative"),
        *((text, "not a number") for text in ("", ".", "ten", "1,00", "1/0", "nan", "1e", "٣")),
        *(
            (text, "4,000 digits")
            for text in (
                "10^4000",
                "10^(10^9)",
                "2**2**99",
                "9^9999999999",
                "1e999999999",
                "9" * 5000,
            )
        ),
    ],
)
def test_a_bad_count(text, reason):
    with pytest.raises(InputError, match=f"^N: .*{reason}"):
        parse_count(text, "N")


def test_sizes():
    sizes = [parse_size(text, "--memory") for text in ("2048", "2k", "2 KiB", "0.5M", "1GB")]
    assert sizes == [2048, 2048, 2048, 2**19, 2**30]


@given(st.text("0123456789.,_^*/e-+ kb", max_size=12), st.sampled_from([parse_count, parse_size]))
def test_any_text_is_a_count_or_a_clear_error(text, parse):
    try:
        assert parse(text, "N") >= 0
    except InputError as error:
        assert str(error).startswith("N: ")
