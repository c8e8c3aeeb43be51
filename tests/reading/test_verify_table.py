"""`carole verify --table`: is a certificate about this file?"""

import subprocess
import sys

import pytest

import carole
from carole import verify
from tests.support.games import ROOT
from tests.support.tables import FORMATS

TEXT = "name,legs,wings\nant,6,no\nbee,6,yes\ncat,4,no\n"
ROWS = [line.split(",") for line in TEXT.split()]


@pytest.fixture
def certificate(write, tmp_path):
    carole.tree(write(TEXT)).certificate.save(tmp_path / "c.json")
    return tmp_path / "c.json"


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_same_table_in_any_format_and_order(run, write, certificate, suffix):
    rows = [[name, wings, legs] for name, legs, wings in (ROWS[0], *ROWS[:0:-1])]
    rows[2][1] = "YES"
    table = write(FORMATS[suffix](rows), f"t.{suffix}")
    done = run("verify", certificate, "--table", table)
    assert (done.status, done.out.endswith(f"It is about the table in {table}.\n")) == (0, True)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TEXT.replace("4", "6"), "", "for 'cat' and 'legs' it has '4', and the table '6'"),
        (TEXT.replace("4", "4; 6"), "", "it has '4', and the table '4', '6'"),
        (TEXT + "dog,4,no\n", "", "it lacks a row for 'dog'"),
        (TEXT + "cat,4,no\n", "", "it lacks a row for 'cat'"),
        (TEXT.replace("cat,4,no\n", ""), "", "it has a row more for 'cat'"),
        (TEXT.replace("wings", "tail"), "", "it lacks 1 question: 'tail'"),
        (TEXT, "--ignore legs", "it has 1 question more: 'legs'"),
        (TEXT, "--literal", "it was made without --literal"),
        (TEXT + "cost,1,2\n", "--costs cost", "it has no costs"),
    ],
)
def test_another_table_is_rejected(run, write, certificate, text, options, message):
    done = run("verify", certificate, "--table", write(text), *options.split())
    assert (done.status, done.out) == (1, "")
    assert message in done.err


def test_a_literal_certificate_is_held_to_each_spelling(write):
    text = TEXT.replace("cat,4,no", "cat,?,No")
    certificate = carole.tree(write(text), literal=True).certificate
    assert verify(certificate, table=write(text)).lower == 1
    with pytest.raises(carole.Rejected, match="it has 'No', and the table 'no'"):
        verify(certificate, table=write(text.replace("No", "no")))


def test_a_certificate_cannot_tell_apart_what_the_table_does_not(write):
    game = carole.Game("ab", "q", lambda q, s: "yes" if s == "a" else "YES")
    with pytest.raises(carole.Rejected, match="spellings of one reply"):
        verify(carole.solve(game).certificate, table=write("name,q\na,yes\nb,YES\n"))


def test_other_games_and_rules(write):
    table = write("name,a,b\na,W,-\nb,-,W\n")
    game = carole.Game("ab", "ab", lambda q, s: "W" if q == s else "-", win="W")
    with pytest.raises(carole.Rejected, match="a rule, 'win'"):
        verify(carole.solve(game).certificate, table=table)
    with pytest.raises(carole.Rejected, match="about the game 'number'"):
        verify(ROOT / "tests/released/certificates/format-1-number.json", table=table)


def test_mistakes(run, certificate):
    assert "needs --table" in run("verify", certificate, "--ignore", "legs").err
    assert run("verify", certificate, "--table", "absent.csv").status == 2


def test_standard_input_serves_many_certificates_and_nothing_heavy_is_loaded(certificate):
    command = [sys.executable, "-X", "importtime", "-m", "carole", "verify", "--table", "-"]
    done = subprocess.run(
        [*command, certificate, certificate], input=TEXT, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.count("accepted")) == (0, 2)
    assert not {line.split("|")[-1].strip() for line in done.stderr.splitlines()} & {
        "numba",
        "numpy",
    }
