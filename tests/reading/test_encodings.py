"""Turning a file's bytes into text."""

# ruff: noqa: RUF001

import pytest

import carole
from carole.reading import hats, strategies
from carole.reading.source import read_source
from carole.reading.words import read_wordle_lists, read_words
from tests.support.tables import content, described

RUSSIAN = "имя,ноги,крылья\nмуравей,6,нет\nпчела,6,да\nкошка,4,нет\n"
ROWS = [line.split(",") for line in RUSSIAN.split()]


def test_a_russian_table_from_windows(write, caplog):
    assert content(described(write(RUSSIAN.encode("cp1251"))))[1:] == ROWS[1:]
    assert "read as Windows-1251. --encoding" in caplog.text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("名前,足,羽\nあり,6,いいえ\nはち,6,はい\n", "cp932"),
        ("名称,腿,翅膀\n蚂蚁,6,没有\n蜜蜂,6,有\n", "gbk"),
        ("이름,다리\n개미,여섯\n고양이,넷\n", "cp949"),
        *(
            (form.format(word), "cp1252")
            for word in ("café", "naïve", "Zoë", "Ærø", "Müller", "señor", "£3", "10°", "œuf")
            for form in ("name,q\n{},1\ntea,0\n", "crane\nslate\n{}\n")
        ),
    ],
)
def test_short_files_in_older_encodings(write, text, encoding):
    assert read_source(write(text.encode(encoding))).text == text


@pytest.mark.parametrize(
    "text",
    [
        "a,0\n" * 2_000_000 + "é,1\n",
        "name,q\na,✓\n",
        "BMI,é\n1,2\n",  # the start of a bitmap
        "a,+AGE-\n",  # UTF-7
        "~{ab~}\n",  # HZ
        "# coding: cp1251\né\n",
        "a,\x1b[1mb\x07\n" + "c,d\n" * 100,
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_utf8_is_never_misread_or_doubted(write, caplog, text):
    assert read_source(write(text.encode())).text == text
    assert not caplog.text


def test_a_given_encoding_is_obeyed(write, caplog):
    path = write(RUSSIAN.encode("koi8-r"))
    assert content(described(path, encoding="KOI8-R"))[1:] == ROWS[1:]
    assert not caplog.text
    with pytest.raises(carole.InputError, match=r"row 1: this is not valid UTF-8.*--encoding"):
        described(path, encoding="utf-8")


def test_damaged_utf8_is_placed_if_the_encoding_is_given(write):
    with pytest.raises(carole.InputError, match="row 5: this is not valid UTF-8"):
        read_source(write(RUSSIAN.encode() + b"cat,4,\xff\n"), "utf-8")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32", "utf-8-sig", "utf-16-le", "utf-16-be"])
def test_unicode_is_reported_only_if_it_is_a_guess(write, caplog, encoding):
    assert read_source(write(RUSSIAN.encode(encoding))).text == RUSSIAN
    assert ("--encoding" in caplog.text) == encoding.endswith(("le", "be"))


@pytest.mark.parametrize("name", ["klingon", "hex", "", "a\0", 1251])
def test_an_unknown_encoding(write, name):
    with pytest.raises(carole.InputError, match=r"--encoding: .* is not an encoding"):
        read_source(write(RUSSIAN), name)


def test_every_reader_takes_an_encoding(write):
    ebcdic = "cp500"  # It is never detected, and shares not even its digits with ASCII.
    path = write("011\n".encode(ebcdic))
    assert read_wordle_lists(path, path, ebcdic) == (["011"], ["011"])
    assert read_words(path, 2, ebcdic)[1] == [[0, 1, 1]]
    assert (hats.read_strategy(path, 3, ebcdic) == hats.read_strategy(["011"], 3)).all()
    assert strategies.read_strategy(path, True, (), ebcdic).entries[0][1][0] == "011"
