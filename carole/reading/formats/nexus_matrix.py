"""The words and marks of a NEXUS file, without its comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from string import digits
from typing import ClassVar, NamedTuple

from carole.reading.source import Source
from carole.reading.text import fold
from carole.support.errors import InputError
from carole.support.wording import plural, shown

MARKS = frozenset("(){}/,;=")
TOKEN = re.compile(
    r"""(\s*+) (?: (\[)                                 # a comment
    | ( '(?:[^']++|'')*+' | "[^"]*+" )                  # a quotation
    | ( [(){}/,;=] | (?!['"]) [^\s\[\](){}/,;=]++ )     # a mark or a word
    | (.) )""",
    re.VERBOSE,
)
BRACKET = re.compile(r"[\[\]]")


class Token(NamedTuple):
    text: str
    line: int
    quoted: bool = False
    joined: bool = False  # to the one before it, with no space between

    @property
    def word(self) -> str:
        """To compare with keywords and marks, which nothing in quotes is."""
        return "'" if self.quoted else self.text.lower()

    @property
    def label(self) -> str:
        return self.text if self.quoted else self.text.replace("_", " ")


def scan(source: Source) -> Iterator[Token]:
    text, at, line, spaced = source.text, 0, 1, True
    while match := TOKEN.match(text, at):
        space, comment, quoted, plain, stray = match.groups()
        line, at, spaced = line + space.count("\n"), match.end(), spaced or bool(space)
        if comment:
            depth = 1
            while depth:
                if not (bracket := BRACKET.search(text, at)):
                    raise source.error("this comment is never closed with ].", line)
                depth, at = depth + (1 if bracket[0] == "[" else -1), bracket.end()
            line, spaced = line + text.count("\n", match.end(), at), True
        elif stray:
            raise source.error(f"this {stray} has no partner.", line)
        else:
            word = plain or quoted[1:-1].replace("''", "'")
            yield Token(word, line, plain is None, not spaced)
            line, spaced = line + word.count("\n"), False


class Tokens:
    """Read one at a time. `ahead` is the next, and its text is empty at the end of the file."""

    def __init__(self, source: Source) -> None:
        self.source, self.stream = source, scan(source)
        self.ahead = next(self.stream, Token("", 1))

    def take(self) -> Token:
        if not (token := self.ahead).word:
            raise self.error("the file ends in the middle of a command. Is a ; missing?")
        self.ahead = next(self.stream, None) or Token("", token.line)
        return token

    def skip(self, mark: str) -> bool:
        return self.ahead.word == mark and bool(self.take())

    def until(self, *marks: str) -> Iterator[Token]:
        """Those before one of the marks or the end of the command, which is left ahead."""
        while self.ahead.word not in (*marks, ";"):
            yield self.take()

    def name(self) -> str:
        """With any marks within it, as in Aus_(Bus)_cus."""
        parts = [self.take()]
        while self.ahead.joined and self.ahead.word not in (",", ";") and not parts[0].quoted:
            parts.append(self.take())
        return "".join(part.label for part in parts)

    def number(self, what: str) -> int:
        token = self.take()
        if not re.fullmatch("[0-9]{1,12}", token.text) or not int(token.text):
            raise self.source.error(f"{what} is needed here, not {shown(token.text)}.", token.line)
        return int(token.text)

    def error(self, message: str) -> InputError:
        return self.source.error(message, self.ahead.line)


# The MATRIX command of a NEXUS file.

States = tuple[str, ...]  # symbols; "?" is missing, and "" a gap
MATCH: States = ()  # the same as the first taxon
CLOSERS = {"(": ")", "{": "}"}
BASES = "R=AG Y=CT M=AC K=GT S=CG W=AT H=ACT B=CGT V=ACG D=AGT N=ACGT X=ACGT"
EQUATE = re.compile(r"(\S)\s*=\s*([({][^)}]*[)}]|\S)")


class Format:
    """What each letter of a matrix stands for."""

    # By DATATYPE: its symbols, and the letters that stand for several.
    KINDS: ClassVar = {
        "standard": ("", ""),
        "restriction": ("01", ""),
        "dna": ("ACGT", BASES),
        "nucleotide": ("ACGT", f"{BASES} U=T"),
        "rna": ("ACGU", BASES.replace("T", "U")),
        "protein": ("ACDEFGHIKLMNPQRSTVWY*", "B=DN Z=EQ X=?"),
    }

    def __init__(self, options: dict[str, str]) -> None:
        self.flags = {key for key, value in options.items() if value.lower() != "no"}
        self.case = str if "respectcase" in self.flags else str.upper
        if options.get("labels", "").lower() == "no":
            self.flags.add("nolabels")
        own, equates = self.KINDS[options.get("datatype", "standard").lower()]
        declared = re.sub(
            r"(\w) ?~ ?(\w)",
            lambda run: "".join(map(chr, range(ord(run[1]), ord(run[2]) + 1))),
            options.get("symbols", ""),
        )
        # The standard has only 0 and 1 without SYMBOLS, but many files count on.
        letters = (own + self.case("".join(declared.split()))) or digits
        self.symbols = list(dict.fromkeys(letters))
        self.meanings: dict[str, States] = {symbol: (symbol,) for symbol in self.symbols}
        for equate in equates.split():
            self.meanings.setdefault(equate[0], tuple(equate[2:]))
        self.meanings = {"?": ("?",), "-": ("",)} | self.meanings
        for option, meaning in (("missing", ("?",)), ("gap", ("",)), ("matchchar", MATCH)):
            if option in options:
                self.meanings[self.case(options[option])] = meaning
        for letter, value in EQUATE.findall(options.get("equate", "")):
            parts = [self.meanings.get(self.case(c)) for c in re.sub(r"[(){}, ]", "", value)]
            if parts and all(parts):
                self.meanings[self.case(letter)] = tuple(s for part in parts for s in part or ())


@dataclass(frozen=True)
class Matrix:
    format: Format
    taxa: list[str]
    lines: list[int]  # [taxon]: where it starts
    rows: list[list[States]]  # [taxon][character]


def read_matrix(
    tokens: Tokens,
    form: Format,
    shape: tuple[int, int],
    taxa: list[str],
    labels: dict[int, list[str]],
) -> Matrix:
    """`shape` is NTAX and NCHAR; `labels` are the states' by character, for a matrix of words."""
    turned, interleaved = "transpose" in form.flags, "interleave" in form.flags
    height, width = shape[::-1] if turned else shape
    counts = ("NCHAR", "NTAX") if turned else ("NTAX", "NCHAR")
    if (turned or "nolabels" in form.flags) and len(taxa) != shape[0]:
        raise tokens.error(f"this MATRIX needs TAXLABELS with {plural(shape[0], 'name')}.")
    names: list[str] = []
    lines: list[int] = []
    rows: list[list[States]] = []
    places: dict[str, int] = {}
    turn = 0
    while tokens.ahead.word != ";":
        line = tokens.ahead.line
        name = str(turn % height + 1) if "nolabels" in form.flags else tokens.name()
        if turn < height:
            places.setdefault(fold(name), turn)
            names.append(name)
            lines.append(line)
            rows.append([])
        elif not interleaved or fold(name) not in places:
            problem = f"{shown(name)} starts one row more than {counts[0]}, which is {height}."
            raise tokens.source.error(problem, line)
        r = turn % height if fold(names[turn % height]) == fold(name) else places[fold(name)]
        row, start = rows[r], tokens.ahead
        while tokens.ahead.word != ";" and (
            tokens.ahead.line == line if interleaved else len(row) < width
        ):
            row += read_states(tokens, form, labels.get(1 + (r if turned else len(row)), []), name)
        if len(row) > width or (tokens.ahead is start and "nolabels" in form.flags):
            raise tokens.source.error(f"{shown(name)} has more than {counts[1]}, {width}.", line)
        turn += 1
    if len(rows) < height:
        raise tokens.error(
            f"the MATRIX has {plural(len(rows), 'row')}, but {counts[0]} is {height}."
        )
    for name, line, row in zip(names, lines, rows, strict=True):
        if len(row) < width:
            problem = f"{shown(name)} has {plural(len(row), 'state')}, but {counts[1]} is {width}."
            raise tokens.source.error(problem, line)
    if turned:
        rows, lines = [*map(list, zip(*rows, strict=True))], lines[:1] * width
    if MATCH in rows[0]:
        raise tokens.source.error("the first taxon cannot use MATCHCHAR.", lines[0])
    rows = [[c or first for c, first in zip(row, rows[0], strict=True)] for row in rows]
    return Matrix(form, taxa if turned else name_taxa(tokens, names, lines, taxa), lines, rows)


def name_taxa(tokens: Tokens, names: list[str], lines: list[int], taxa: list[str]) -> list[str]:
    """Where TAXLABELS lists them, a row has one of its names, or the number of one."""
    known = {str(n): taxon for n, taxon in enumerate(taxa, 1)}
    known |= {fold(taxon.replace("_", " ")): taxon for taxon in taxa}
    exact, found = set(taxa), list[str]()
    for name, line in zip(names, lines, strict=True):
        if taxa and name not in exact and not (name := known.get(fold(name.replace("_", " ")), "")):
            raise tokens.source.error(f"{shown(names[len(found)])} is not in TAXLABELS.", line)
        found.append(name)
    return found


def read_states(tokens: Tokens, form: Format, labels: list[str], name: str) -> list[States]:
    """The cells in the next word, or the one in the next brackets."""

    def word() -> Iterator[States]:
        token = tokens.take()
        whole = "tokens" in form.flags
        if whole and fold(token.label) in (folded := [*map(fold, labels[: len(form.symbols)])]):
            yield (form.symbols[folded.index(fold(token.label))],)
            return
        for letter in [token.text] if whole or token.quoted else token.text:
            if (states := form.meanings.get(form.case(letter))) is None:
                raise tokens.source.error(
                    f"{shown(letter)} is not a state, in the row of {shown(name)}. "
                    "Check NCHAR and SYMBOLS, and quote a name that has a space.",
                    token.line,
                )
            yield states

    if (closer := CLOSERS.get(tokens.ahead.word)) is None:
        return list(word())
    line, found = tokens.take().line, list[States]()
    while not tokens.skip(closer):
        if not (tokens.skip(",") or tokens.skip("/")):
            if tokens.ahead.word in MARKS:
                raise tokens.source.error(f"a set of states is not closed with {closer}.", line)
            found += word()
    if not found or MATCH in found:
        raise tokens.source.error("a set of states is empty, or holds MATCHCHAR.", line)
    return [tuple(dict.fromkeys(state for states in found for state in states))]
