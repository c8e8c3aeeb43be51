"""What is too large is refused, with the limit and the option that raises it."""

import gzip
import itertools
import json
import subprocess
import sys

import pytest

import carole
from carole.proofs.checker.reading import outline
from carole.reading import limits
from tests.support.games import ROOT
from tests.support.tables import FORMATS, as_ods, as_xlsx, described, ods_cell, unzipped, zipped

ROWS = [["name", *"pqrs"], *([f"o{i}", *"0101"] for i in range(6))]


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(("unit", "limit"), [("rows", 5), ("columns", 3), ("cells", 23)])
def test_each_limit_and_its_option(write, monkeypatch, suffix, unit, limit):
    monkeypatch.setitem(limits.DEFAULTS, unit, limit)
    path = write(FORMATS[suffix](ROWS), f"t.{suffix}")
    with pytest.raises(carole.InputError, match=f"over {limit} {unit}, .*--max-size 512M raises"):
        described(path)
    assert len(described(path, max_size="512M").names) == 6


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_table_at_the_limits_is_read(write, monkeypatch, suffix):
    for unit, limit in {"rows": 6, "columns": 5, "cells": 30}.items():
        monkeypatch.setitem(limits.DEFAULTS, unit, limit)
    assert len(described(write(FORMATS[suffix](ROWS), f"t.{suffix}")).names) == 6


def test_size_is_counted_unpacked(run, write):
    text = "name,q\n" + "a,0\n" * 10_000
    book = zipped(unzipped(as_xlsx(ROWS)) | {"more": text})
    for data in (text, gzip.compress(text.encode()), book):
        done = run("tree", write(data), "--max-size", "30k")
        assert (done.status, "over 30,720 bytes unpacked" in done.err) == (2, True)


def test_the_limit_on_a_certificate(run):
    sample = ROOT / "tests/released/certificates/format-1-liar.json.gz"
    assert "--max-size raises" in run("verify", sample, "--max-size", "100").err


def test_a_game_is_refused_before_it_is_built():
    def never(question, secret):
        raise AssertionError

    with pytest.raises(carole.InputError, match=r"over 500,000 questions.*memory="):
        carole.Game("ab", itertools.count(), never)
    with pytest.raises(carole.InputError, match="over 48 secrets"):
        carole.Game(range(49), [0], never, memory="1M")
    assert len(carole.Game(range(100_001), [], never, memory="3G").secrets) == 100_001


def huge_ods():
    cell = ods_cell("x", 'table:number-columns-repeated="16000"')
    return as_ods(
        [f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>']
    )


def packed(piece, times):
    return gzip.compress(piece, 1) * times


HUGE = {
    "rows": lambda: b"name,q\n" + b"a,0\n" * 100_001,
    "columns": lambda: packed(b"a," * 2**20, 100),
    "cells": lambda: packed((b"ab," * 999 + b"ab\n") * 1000, 60),
    "bytes": lambda: packed(b"\n" * 2**20, 2000),
    "xlsx": lambda: as_xlsx(ROWS, lambda sheet: sheet.cell(2**20, 2**14, "far")),
    "ods": huge_ods,
    "json": lambda: b"[" + b'{"a":0},' * 10_000_000 + b"{}]",
    "sparse json": lambda: b"".join(b'{"%d":0}\n' % i for i in range(16_000)),
    "nexus": lambda: b"#NEXUS begin data; dimensions ntax=99999 nchar=9999; matrix a 0;",
    "questions": lambda: b"".join(b"%d?: a%d, b%d\n" % (i, i, i) for i in range(16_000)),
}
CAPPED = (
    "import resource; resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9));"
    "from carole.cli import main; main()"
)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
@pytest.mark.parametrize("kind", HUGE)
def test_huge_files_are_refused_within_a_gigabyte(write, kind):
    command = [sys.executable, "-c", CAPPED, "tree", write(HUGE[kind](), "huge")]
    done = subprocess.run(command, capture_output=True, text=True)
    # It runs in real time, so it may report its progress.
    messages = [line for line in done.stderr.splitlines() if "s: reading the table" not in line]
    assert (done.returncode, len(messages)) == (2, 1), done.stderr
    assert "which is the limit. --max-size" in done.stderr


def test_too_many_nodes_in_a_certificate(run, write, monkeypatch):
    monkeypatch.setattr("carole.proofs.checker.reading.MAX_NODES", 20)
    tricky = ["[" * 50, "\\", '"' + "{" * 50, '\\"[']
    game = carole.Game(tricky, tricky, str.__eq__)
    assert run("verify", write(bytes(carole.solve(game).certificate), "c.json")).status == 0
    large = write(
        bytes(carole.solve(carole.Game(range(20), [20], lambda q, s: s)).certificate), "c.json"
    )
    done = run("verify", large)
    assert (done.status, "over 20 lists and objects; --max-size" in done.err) == (1, True)
    assert run("verify", large, "--max-size", "1G").status == 0


@pytest.mark.parametrize(
    ("levels", "reason"), [(32, '"format": 1'), (33, "the limit is 32 levels")]
)
def test_nesting_in_a_certificate(levels, reason):
    text = b'[[], {"a": ' + b"[" * (levels - 2) + b"]" * (levels - 2) + b"}]"
    with pytest.raises(carole.Rejected, match=reason):
        carole.verify(carole.Certificate(text))


def test_brackets_in_strings_do_not_count_however_many():
    assert outline(json.dumps([["[{"]] * 50_000).encode()) == b"[" + b"[]" * 50_000 + b"]"
