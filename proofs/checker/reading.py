"""Strict JSON: a certificate has one reading, or it is rejected.

A function that takes a `value` and a `where` returns the value if it is of the right kind. If not,
it raises Rejected, with `where` to say which part of the file is at fault.
"""

import gc
import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import Any, NoReturn, TypeVar

# These limits keep a hostile file from using up the memory or the stack.
MAX_BYTES = 512 * 2**20
MAX_NODES = 10**7  # lists and objects
MAX_NESTING = 32
MAX_BARE_DIGITS = 15  # A longer number is written in a string.
TOO_LARGE = 10**4000  # Python refuses to read or print an integer of over 4,300 digits.

SQUARE = bytes.maketrans(b"{}", b"[]")
NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
HEX = re.compile(r"[0-9a-f]+")
NUMBER = re.compile(r"(0|[1-9][0-9]{0,3999})(/[1-9][0-9]{0,3999})?")
SHORT_DIGEST = 16  # hexadecimal digits: few enough to compare by eye

# Called now and then. It cannot make a check pass, only abandon it by raising.
Tick = Callable[[], None]
Record = dict[str, Any]  # a JSON object
Item = TypeVar("Item")

# It is told what fraction of a long check is done. Like a tick, it cannot make a check pass.
watcher = ContextVar[Callable[[float], None]]("watcher", default=lambda done: None)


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
    most = MAX_NODES * max(max_bytes, MAX_BYTES) // MAX_BYTES
    if has_more_nodes(data, most):
        raise Rejected(f"over {most} lists and objects; --max-size raises the limit in proportion")
    return bytes(data)


def has_more_nodes(data: bytes | bytearray, most: int = MAX_NODES) -> bool:
    """Does this JSON hold over `most` lists and objects? A quick count settles most files."""
    return data.count(b"[") + data.count(b"{") > most and outline(data).count(b"[") > most


def outline(data: bytes | bytearray) -> bytes:
    """The brackets of some JSON that stand outside its strings, all made square."""
    marks = bytes(data.replace(b"\\\\", b"").replace(b'\\"', b"").translate(SQUARE, NOT_STRUCTURE))
    marks = marks.replace(b'""', b"")  # Two quotes in a row leave every bracket on its side.
    outside = []
    quoted = 0
    for start in range(0, len(marks), 2**16):  # in slices, since the pieces may be many
        pieces = marks[start : start + 2**16].split(b'"')
        outside.append(b"".join(pieces[quoted::2]))
        quoted = (quoted + len(pieces) - 1) % 2
    return b"".join(outside)


@contextmanager
def without_collection() -> Iterator[None]:
    """Pause the search for cyclic garbage, which would go through a long proof many times."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@without_collection()
def parse(data: bytes, tick: Tick) -> Any:
    """The value of some JSON that has no repeated key, and no bare numbers but small naturals."""

    def refuse(token: str) -> NoReturn:
        raise Rejected(f"{token:.20} is not allowed: a bare number must be a small natural number")

    def natural(token: str) -> int:
        tick()
        return refuse(token) if token[0] == "-" or len(token) > MAX_BARE_DIGITS else int(token)

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        record = dict(pairs)
        if len(record) < len(pairs):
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
    """A list, of the given length if there is one."""
    if type(value) is not list:
        raise Rejected(f"{where}: expected a list")
    if length is not None and len(value) != length:
        raise Rejected(f"{where}: expected {length} items, found {len(value)}")
    return value


def texts(value: Any, where: str, length: int | None = None) -> list[str]:
    """A list of strings, of the given length if there is one."""
    if any(type(item) is not str for item in items(value, where, length)):
        raise Rejected(f"{where}: expected a list of strings")
    return list(value)


def choice(value: Any, where: str, options: str) -> str:
    """One of the words in `options`."""
    if value not in options.split():
        raise Rejected(f"{where}: expected one of: {options}")
    return str(value)


def index(value: Any, where: str, count: int) -> int:
    """A bare number from 0 to count - 1."""
    if type(value) is not int or not 0 <= value < count:
        raise Rejected(f"{where}: expected an index below {count}")
    return value


def fraction(value: Any, where: str) -> Fraction:
    """A rational number that is not negative, written in a string."""
    if type(value) is not str or not NUMBER.fullmatch(value):
        raise Rejected(f'{where}: expected an exact number in a string, such as "25" or "17/5"')
    return Fraction(value)


def whole(value: Any, where: str) -> int:
    """A natural number, written in a string."""
    if type(value) is not str or "/" in value or not NUMBER.fullmatch(value):
        raise Rejected(f'{where}: expected a whole number in a string, such as "25"')
    return int(value)


def whole_bounds(certificate: Record) -> tuple[int, int]:
    """The lower and the upper bound of a claim in which both must be whole."""
    claim = certificate["claim"]
    return whole(claim["lower"], "claim"), whole(claim["upper"], "claim")


def printed(number: int | Fraction) -> str:
    """A number for a message, or a description of it if it is too long to print."""
    fits = max(number.numerator, number.denominator) < TOO_LARGE
    return str(number) if fits else "a number of over 4,000 digits"


def digest(value: Any) -> str:
    """The SHA-256 of some bytes, or of a JSON value with its keys sorted."""
    data = value if type(value) is bytes else json.dumps(value, sort_keys=True).encode()
    return sha256(data).hexdigest()


def short_digest(data: dict[str, Any]) -> str:
    """Names the data that a claim is about, where it is too long to print."""
    return digest(data)[:SHORT_DIGEST]


def reported(work: Sequence[Item], start: float = 0, end: float = 1) -> Iterator[Item]:
    """Each item of some work, which takes the check from the fraction `start` to `end`."""
    tell = watcher.get()
    for i, item in enumerate(work):
        tell(start + (end - start) * i / len(work))
        yield item


def case_steps(
    steps: list[Any], cases: list[Any], where: str, tick: Tick
) -> Iterator[tuple[Any, str]]:
    """Each step of a proof by cases, and its place. The steps must end just when the cases do.

    `cases` is the caller's stack of open cases, which it changes as it goes.
    """
    for i, step in enumerate(reported(steps)):
        tick()
        here = f"{where}, step {i}"
        if not cases:
            raise Rejected(f"{here}: no case is left for it")
        yield step, here
    if cases:
        raise Rejected(f"{where}: the steps end with {len(cases)} cases open")
