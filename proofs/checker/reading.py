"""Strict JSON: a certificate has one reading, or it is rejected."""

import gzip
import json
import re
import zlib
from collections.abc import Callable
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import Any, NoReturn

MAX_BYTES, MAX_NODES, MAX_NESTING = 512 * 2**20, 10**7, 32
BRACKETS = bytes.maketrans(b"{}", b"[]"), bytes(set(range(256)) - set(b'[]{}"'))
NUMBER = re.compile(r"(0|[1-9][0-9]{0,3999})(/[1-9][0-9]{0,3999})?")
SHORT_DIGEST = 16  # hexadecimal digits: few enough to compare by eye

# Called now and then. It cannot make a check pass, only abandon it by raising.
Tick = Callable[[], None]


class Rejected(Exception):
    """The certificate does not establish its claim. The message says where and why."""


def read(path: str | Path, max_bytes: int) -> bytes:
    """The bytes of a file, unpacked if it is gzipped."""
    data = bytearray()
    with Path(path).open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        try:
            while chunk := stream.read(2**20):
                data += chunk
                if len(data) > max_bytes:
                    raise Rejected(f"over {max_bytes} bytes unpacked; --max-size raises the limit")
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise Rejected(f"damaged gzip file: {error}") from None
    if has_more_nodes(data, most := MAX_NODES * max(max_bytes, MAX_BYTES) // MAX_BYTES):
        raise Rejected(f"over {most} lists and objects; --max-size raises the limit in proportion")
    return bytes(data)


def has_more_nodes(data: bytes | bytearray, most: int = MAX_NODES) -> bool:
    return data.count(b"[") + data.count(b"{") > most and outline(data).count(b"[") > most


def outline(data: bytes | bytearray) -> bytes:
    """The brackets of some JSON that stand outside its strings, all made square."""
    marks = bytes(data.replace(b"\\\\", b"").replace(b'\\"', b"").translate(*BRACKETS))
    outside, quoted = [], 0
    for start in range(0, len(marks), 2**16):  # in slices, since the pieces may be many
        pieces = marks[start : start + 2**16].split(b'"')
        outside.append(b"".join(pieces[quoted::2]))
        quoted = (quoted + len(pieces) - 1) % 2
    return b"".join(outside)


def parse(data: bytes, tick: Tick) -> Any:
    def refuse(token: str) -> NoReturn:
        raise Rejected(f"{token:.20} is not allowed: a bare number must be a small natural number")

    def natural(token: str) -> int:
        tick()
        return refuse(token) if token[0] == "-" or len(token) > 15 else int(token)

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            raise Rejected("an object has the same key twice")
        return record

    nested = outline(data)
    for _ in range(MAX_NESTING):
        nested = nested.replace(b"[]", b"")
    if b"[]" in nested or nested.count(b"[") > MAX_NESTING:
        raise Rejected(f"nested too deeply: the limit is {MAX_NESTING} levels")
    try:
        return json.loads(
            data.decode("utf-8-sig"),
            parse_int=natural,
            parse_float=refuse,
            parse_constant=refuse,
            object_pairs_hook=unique,
        )
    except ValueError as error:
        raise Rejected(f"not complete, valid JSON: {error}") from None
    except RecursionError:
        raise Rejected("nested too deeply") from None


def fields(value: Any, where: str, required: str, optional: str = "") -> dict[str, Any]:
    """An object with the required keys, and no others but the optional ones."""
    if type(value) is not dict:
        raise Rejected(f"{where}: expected an object")
    if missing := set(required.split()) - set(value):
        raise Rejected(f"{where}: the key {min(missing)!a} is missing")
    if unknown := set(value) - set(required.split()) - set(optional.split()):
        raise Rejected(f"{where}: unknown key {min(unknown)!a:.40}")
    return value


def items(value: Any, where: str, length: int | None = None) -> list[Any]:
    if type(value) is not list:
        raise Rejected(f"{where}: expected a list")
    if length is not None and len(value) != length:
        raise Rejected(f"{where}: expected {length} items, found {len(value)}")
    return value


def texts(value: Any, where: str, length: int | None = None) -> list[str]:
    if any(type(item) is not str for item in items(value, where, length)):
        raise Rejected(f"{where}: expected a list of strings")
    return list(value)


def choice(value: Any, where: str, options: str) -> str:
    if value not in options.split():
        raise Rejected(f"{where}: expected one of: {options}")
    return str(value)


def index(value: Any, where: str, count: int) -> int:
    if type(value) is not int or not 0 <= value < count:
        raise Rejected(f"{where}: expected an index below {count}")
    return value


def fraction(value: Any, where: str) -> Fraction:
    if type(value) is not str or not NUMBER.fullmatch(value):
        raise Rejected(f'{where}: expected an exact number in a string, such as "25" or "17/5"')
    return Fraction(value)


def printed(number: int | Fraction) -> str:
    """For a message. Python refuses to print some numbers that the checker may work out."""
    fits = max(number.numerator, number.denominator) < 10**4000
    return str(number) if fits else "a number of over 4,000 digits"


def digest(value: Any) -> str:
    data = value if type(value) is bytes else json.dumps(value, sort_keys=True).encode()
    return sha256(data).hexdigest()


def short_digest(data: dict[str, Any]) -> str:
    """Names the data that a claim is about, where it is too long to print."""
    return digest(data)[:SHORT_DIGEST]


def whole(value: Any, where: str) -> int:
    if type(value) is not str or "/" in value or not NUMBER.fullmatch(value):
        raise Rejected(f'{where}: expected a whole number in a string, such as "25"')
    return int(value)
