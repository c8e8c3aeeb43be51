"""The character matrix of a NEXUS file: taxa are objects, and characters are questions.

The text is cut into tokens; commands fill in blocks; and one block's matrix becomes a grid.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count, repeat
from string import digits
from typing import ClassVar, NamedTuple, cast

from carole.reading.formats.grid import Grid
from carole.reading.settings import Settings
from carole.reading.source import Source
from carole.reading.table.cells import written
from carole.reading.text import choose_sheet, distinct, fold
from carole.support.budget import paced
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
WITHIN_WORD = re.compile(r"""(?<=[^\s\[\](){}/,;='"])(?:\[[^\[\]\n]*\])+(?=[^\s\[\](){}/,;='"])""")


class Token(NamedTuple):
    """A word, a mark or a quotation."""

    text: str
    line: int
    quoted: bool = False
    joined: bool = False  # to the one before it, with no space between

    @property
    def word(self) -> str:
        """Its text for comparing with keywords and marks, which a quotation never matches."""
        return "'" if self.quoted else self.text.lower()

    @property
    def label(self) -> str:
        """Its text as a name. Outside quotes, an underscore stands for a space."""
        return self.text if self.quoted else self.text.replace("_", " ")


def scan(source: Source, whole_words: bool) -> Iterator[Token]:
    """The tokens of a file, without its comments, which may be nested.

    With `whole_words`, a comment within a word does not end it.
    """
    text = source.text
    at = 0
    line = 1
    spaced = True
    while match := TOKEN.match(text, at):
        space, comment, quoted, plain, stray = match.groups()
        line += space.count("\n")
        at = match.end()
        spaced = spaced or bool(space)
        if comment:
            depth = 1
            while depth:
                if not (bracket := BRACKET.search(text, at)):
                    raise source.error("this comment is never closed with ].", line)
                depth += 1 if bracket[0] == "[" else -1
                at = bracket.end()
            line += text.count("\n", match.end(), at)
            spaced = True
        elif stray:
            raise source.error(f"this {stray} has no partner.", line)
        else:
            word = plain or quoted[1:-1].replace("''", "'")
            while whole_words and plain and (inner := WITHIN_WORD.match(text, at)):
                rest = cast(re.Match[str], TOKEN.match(text, inner.end()))
                word += rest[4]
                at = rest.end()
            yield Token(word, line, plain is None, not spaced)
            line += word.count("\n")
            spaced = False


class Tokens:
    """A cursor over the tokens. `ahead` is the next, whose text is empty at the end of the file."""

    def __init__(self, source: Source, whole_words: bool) -> None:
        self.source = source
        self.stream = paced(scan(source, whole_words), lambda token: len(token.word))
        self.ahead = next(self.stream, Token("", 1))

    def take(self) -> Token:
        token = self.ahead
        if not token.word:
            raise self.error("the file ends in the middle of a command. Is a ; missing?")
        self.ahead = next(self.stream, None) or Token("", token.line)
        return token

    def skip(self, mark: str) -> bool:
        """Take the next token if it is this mark, and say whether it was."""
        return self.ahead.word == mark and bool(self.take())

    def until(self, *marks: str) -> Iterator[Token]:
        """Take the tokens before one of the marks or the end of the command."""
        while self.ahead.word not in (*marks, ";"):
            yield self.take()

    def name(self) -> str:
        """Take a name, with any marks within it, as in Aus_(Bus)_cus."""
        parts = [self.take()]
        while self.ahead.joined and self.ahead.word not in (",", ";") and not parts[0].quoted:
            parts.append(self.take())
        return "".join(part.label for part in parts)

    def number(self, what: str) -> int:
        """Take a positive whole number."""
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
RUN = re.compile(r"([0-9]{1,12})(?: ?- ?([0-9]{1,12}|\.)(?: ?\\ ?([1-9][0-9]{0,11}))?)?")
PART = re.compile(r"(\w+) ?:([^a-z:]*)")  # of a mixed matrix: a DATATYPE, and its characters
EQUATE = re.compile(r"(\S)\s*=\s*([({][^)}]*[)}]|\S)")


def runs(text: str, last: int) -> list[range]:
    r"""The characters in a list of them. A point is the last.

    >>> [list(run) for run in runs(r"1 3 - 4 6-.\2", 9)]
    [[1], [3, 4], [6, 8]]
    """
    return [
        range(int(start), 1 + (last if end == "." else min(int(end or start), last)), int(by or 1))
        for start, end, by in RUN.findall(text)
    ]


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
        own, equates = self.KINDS.get(options.get("datatype", "standard").lower(), ("", ""))
        declared = re.sub(
            r"(\w) ?~ ?(\w)",
            lambda run: "".join(map(chr, range(ord(run[1]), ord(run[2]) + 1))),
            options.get("symbols", ""),
        )
        # The standard has only 0 and 1 without SYMBOLS, but many files use all the digits.
        letters = (own + self.case("".join(declared.split()))) or digits
        self.symbols = list(dict.fromkeys(letters))
        self.meanings: dict[str, States] = {symbol: (symbol,) for symbol in self.symbols}
        for equate in equates.split():
            self.meanings.setdefault(equate[0], tuple(equate[2:]))
        self.meanings = {"?": ("?",), "-": ("",)} | self.meanings
        if "matchchar" not in options:
            self.meanings.setdefault(".", MATCH)
        for option, meaning in (("missing", ("?",)), ("gap", ("",)), ("matchchar", MATCH)):
            if option in options:
                self.meanings[self.case(options[option])] = meaning
        for letter, value in EQUATE.findall(options.get("equate", "")):
            parts = [self.meanings.get(self.case(c)) for c in re.sub(r"[(){}, ]", "", value)]
            if parts and all(parts):
                self.meanings[self.case(letter)] = tuple(s for part in parts for s in part or ())
        self.parts: dict[int, Format] = {}  # of a mixed matrix, by the character's number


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
    """Read a MATRIX. `shape` is NTAX and NCHAR, and `labels` name each character's states."""
    turned = "transpose" in form.flags
    interleaved = "interleave" in form.flags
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
        row = rows[r]
        start = tokens.ahead
        while tokens.ahead.word != ";" and (
            tokens.ahead.line == line if interleaved else len(row) < width
        ):
            characters = repeat(1 + r) if turned else count(1 + len(row))
            row += read_states(tokens, form, characters, labels, name)
        if len(row) > width or (tokens.ahead is start and "nolabels" in form.flags):
            raise tokens.source.error(f"{shown(name)} has more than {counts[1]}, {width}.", line)
        turn += 1
    if len(rows) < height:
        found = plural(len(rows), "row")
        raise tokens.error(f"the MATRIX has {found}, but {counts[0]} is {height}.")
    for name, line, row in zip(names, lines, rows, strict=True):
        if len(row) < width:
            problem = f"{shown(name)} has {plural(len(row), 'state')}, but {counts[1]} is {width}."
            raise tokens.source.error(problem, line)
    if turned:
        rows = [*map(list, zip(*rows, strict=True))]
        lines = lines[:1] * width
    if MATCH in rows[0]:
        raise tokens.source.error("the first taxon cannot use MATCHCHAR.", lines[0])
    rows = [[c or first for c, first in zip(row, rows[0], strict=True)] for row in rows]
    return Matrix(form, taxa if turned else name_taxa(tokens, names, lines, taxa), lines, rows)


def name_taxa(tokens: Tokens, names: list[str], lines: list[int], taxa: list[str]) -> list[str]:
    """The taxon of each row. Where TAXLABELS lists them, a row has a name or number from it."""
    known = {str(n): taxon for n, taxon in enumerate(taxa, 1)}
    known |= {fold(taxon.replace("_", " ")): taxon for taxon in taxa}
    exact = set(taxa)
    found = []
    for name, line in zip(names, lines, strict=True):
        taxon = name
        if taxa and name not in exact:
            taxon = known.get(fold(name.replace("_", " ")), "")
            if not taxon:
                raise tokens.source.error(f"{shown(name)} is not in TAXLABELS.", line)
        found.append(taxon)
    return found


def read_states(
    tokens: Tokens, form: Format, characters: Iterator[int], labels: dict[int, list[str]], name: str
) -> list[States]:
    """The cells in the next word, or the one in the next brackets, of these `characters`."""

    def word(numbers: Iterator[int]) -> Iterator[States]:
        token = tokens.take()
        whole = "tokens" in form.flags
        letters = [token.text] if whole or token.quoted else token.text
        for letter, number in zip(letters, numbers, strict=False):
            own = form.parts.get(number, form)
            names = [*map(fold, labels.get(number, [])[: len(own.symbols)])] if whole else ()
            if whole and fold(token.label) in names:
                yield (own.symbols[names.index(fold(token.label))],)
                return
            if (states := own.meanings.get(form.case(letter))) is None:
                raise tokens.source.error(
                    f"{shown(letter)} is not a state, in the row of {shown(name)}. "
                    "Check NCHAR and SYMBOLS, and quote a name that has a space.",
                    token.line,
                )
            yield states

    if (closer := CLOSERS.get(tokens.ahead.word)) is None:
        return list(word(characters))
    same = repeat(next(characters))
    line = tokens.take().line
    found = list[States]()
    while not tokens.skip(closer):
        if not (tokens.skip(",") or tokens.skip("/")):
            if tokens.ahead.word in MARKS:
                raise tokens.source.error(f"a set of states is not closed with {closer}.", line)
            found += word(same)
    if not found or MATCH in found:
        raise tokens.source.error("a set of states is empty, or holds MATCHCHAR.", line)
    return [tuple(dict.fromkeys(state for states in found for state in states))]


# Blocks and their commands.

LONGEST_SET = 100_000  # letters; sets that are made of sets could double again and again
IDLE_COMMANDS = {"options", "blockid", "ids"}
OTHER_MEANINGS = {"items": "states", "statesformat": "statespresent"}  # the only values read


@dataclass
class Block:
    """What the commands between BEGIN and END have said so far."""

    kind: str
    title: str = ""
    taxa: list[str] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)  # ntax and nchar
    options: dict[str, str] = field(default_factory=dict)  # of FORMAT
    characters: dict[int, str] = field(default_factory=dict)  # labels, by number from 1
    states: dict[int, list[str]] = field(default_factory=dict)
    matrix: Matrix | None = None
    fault: InputError | None = None  # why its matrix cannot be read
    excluded: str = ""  # the characters of its default EXSET, as a list of runs
    sets: dict[str, str] = field(default_factory=dict)  # of CHARSET, likewise, by name


def recognises(source: Source) -> bool:
    """Does the text start as a NEXUS file does?"""
    opening = r"\s*#nexus\b|\s*begin\s+(data|taxa|characters)\s*;"
    return bool(re.match(opening, source.text, re.IGNORECASE))


def read(source: Source, settings: Settings) -> Grid:
    """The grid of the matrix that --sheet names, or else of the first."""
    source = replace(source, axes=("line", "character"))
    # The standard says that a comment does not end a word, but some files use one as a space.
    if not settings.earlier and WITHIN_WORD.search(source.text):
        with suppress(InputError):
            return read_grid(Tokens(source, whole_words=True), settings)
    return read_grid(Tokens(source, whole_words=False), settings)


def read_grid(tokens: Tokens, settings: Settings) -> Grid:
    source = tokens.source
    blocks = [block for block in read_blocks(tokens) if block.matrix or block.fault]
    if not blocks:
        raise source.error("there is no MATRIX in a DATA or CHARACTERS block.")
    titles = [block.title or f"matrix {n}" for n, block in enumerate(blocks, 1)]
    block = blocks[choose_sheet(source, settings.sheet, "matrix", titles)]
    if block.fault:
        raise block.fault
    matrix = cast(Matrix, block.matrix)
    width = block.sizes["nchar"]
    last = max([0, *block.characters, *block.states])
    if last > width:
        raise source.error(f"character {last} has labels, but NCHAR is {width}.")
    headings = [
        block.characters.get(c, "").strip() or f"character {c}" for c in range(1, width + 1)
    ]
    columns = []
    states = {}
    for c, column in enumerate(paced(zip(*matrix.rows, strict=True)), 1):
        form = matrix.format.parts.get(c, matrix.format)
        cells, states[c] = as_cells(column, block.states.get(c, []), form, settings.literal)
        columns.append(cells)
    rows = zip(matrix.lines, map(list, zip(matrix.taxa, *columns, strict=True)), strict=True)
    return Grid(
        replace(source, text=""),
        [(0, ["taxon", *headings]), *rows],
        framed=True,
        first=0,
        states=states,
        excluded=frozenset(c for run in runs(block.excluded, width) for c in run),
    )


def as_cells(
    column: tuple[tuple[str, ...], ...], labels: list[str], form: Format, literal: bool
) -> tuple[list[str], list[str]]:
    """The cells with states by their labels, and those labels in the order of the symbols.

    No two states may come out as one reply, or as the gap's blank.
    """
    labelled = {s: label.strip() for s, label in zip(form.symbols, labels, strict=False)}
    kinds = dict.fromkeys(column)
    states = [*{state: 0 for cell in kinds for state in cell if state not in ("?", "")}]
    names = distinct((labelled.get(state) or state for state in states), fold)
    replies = dict(zip(states, names, strict=True)) | {"": "", "?": "?"}

    def text(cell: tuple[str, ...]) -> str:
        if literal:
            return "; ".join(replies[state] for state in sorted(cell))
        return "?" if "?" in cell else written(replies[state] for state in cell)

    texts = {cell: text(cell) for cell in kinds}
    in_order = [replies[symbol] for symbol in form.symbols if symbol in states]
    return [texts[cell] for cell in column], in_order


def read_blocks(tokens: Tokens) -> list[Block]:
    """All the blocks. Only those of taxa and of characters are filled in."""
    blocks = [Block("")]
    tokens.skip("#nexus")
    while tokens.ahead.word:
        try:
            read_next(tokens, blocks)
        except InputError as error:
            # A fault in one matrix matters only if that one is chosen.
            if blocks[-1].kind not in ("data", "characters"):
                raise
            blocks[-1].fault = blocks[-1].fault or error
    return blocks


def read_next(tokens: Tokens, blocks: list[Block]) -> None:
    """Read one command, or the rest of one that had a fault."""
    if (command := tokens.take().word) == ";":
        return
    if command == "begin":
        blocks.append(Block(tokens.take().word))
    elif command in ("end", "endblock"):
        blocks.append(Block(""))
    elif command in ("charset", "exset"):
        read_set(tokens, command, blocks)
    elif blocks[-1].kind in ("taxa", "data", "characters") and not blocks[-1].fault:
        read_command(tokens, command, blocks)
    for _ in tokens.until():
        pass
    tokens.take()


def read_set(tokens: Tokens, command: str, blocks: list[Block]) -> None:
    """Note a CHARSET, or the EXSET that a star puts in force, with the matrix that it is about."""
    head = [token.label for token in tokens.until("(", "=")]
    options = [fold(token.label) for token in tokens.until(")")] if tokens.skip("(") else []
    matrices = [block for block in blocks if block.matrix]
    titled = [block for block in matrices if fold(block.title) in options]
    if not matrices or not head:
        return
    block = (titled or matrices)[-1]
    known = {fold(label): str(number) for number, label in block.characters.items()}
    known |= {"all": "1-."} | block.sets
    items = [token.label for token in tokens.until() if token.word not in (")", "=")]
    if "vector" in options:
        items = [str(number) for number, bit in enumerate("".join(items), 1) if bit == "1"]
    listed = " ".join(
        known.get(fold(item), "" if re.search("[a-zA-Z]", item) else item) for item in items
    )
    if command == "charset":
        block.sets[fold(head[-1])] = listed[:LONGEST_SET]
    elif head[0].startswith("*"):
        block.excluded = listed


def read_command(tokens: Tokens, command: str, blocks: list[Block]) -> None:
    """Enter one command in the last block."""
    block = blocks[-1]
    if command == "title":
        block.title = " ".join(token.label for token in tokens.until())
    elif command == "dimensions":
        for token in tokens.until():
            if token.word in ("ntax", "nchar") and tokens.skip("="):
                block.sizes[token.word] = tokens.number(f"a count for {token.word.upper()}")
    elif command == "format":
        block.options |= read_options(tokens)
    elif command == "taxlabels":
        while tokens.ahead.word != ";":
            if not tokens.skip(","):
                block.taxa.append(tokens.name())
    elif command == "link":
        title = fold(read_options(tokens).get("taxa", "").replace("_", " "))
        block.taxa = next((b.taxa for b in blocks if b.taxa and fold(b.title) == title), [])
    elif command == "charlabels":
        block.characters |= enumerate(read_labels(tokens), 1)
    elif command in ("statelabels", "charstatelabels"):
        read_state_labels(tokens, block, named=command == "charstatelabels")
    elif command == "eliminate":
        tokens.source.warn(
            "ELIMINATE is not obeyed. --ignore leaves a character out.", tokens.ahead.line
        )
    elif command == "matrix":
        read_cells(tokens, block, next((b for b in blocks[::-1] if b.kind == "taxa"), Block("")))
    elif command not in IDLE_COMMANDS:
        tokens.source.warn(
            f"{shown(command)} is no known command, and is passed over.", tokens.ahead.line
        )


def read_options(tokens: Tokens) -> dict[str, str]:
    """Keys with their values; a key that stands alone has the value "yes"."""
    options = {}
    for key in tokens.until():
        options[key.word] = "yes"
        if tokens.skip("="):
            if tokens.skip("("):
                parts = list(tokens.until(")"))
                tokens.take()
            else:
                parts = [tokens.take()]
            options[key.word] = " ".join(part.text for part in parts)
            if options[key.word].lower() == "mixed" and tokens.skip("("):
                options["mixed"] = " ".join(part.word for part in tokens.until(")"))
                tokens.skip(")")
    return options


def read_labels(tokens: Tokens, *ends: str) -> list[str]:
    """The labels before one of the `ends`. A mark that touches a word belongs to its label."""
    labels: list[str] = []
    after_mark = False
    for token in tokens.until(*ends):
        if token.word == ",":
            continue
        if labels and token.joined and not token.quoted and (after_mark or token.word in MARKS):
            labels[-1] += token.label
        else:
            labels.append(token.label)
        after_mark = token.word in MARKS
    return labels


def read_state_labels(tokens: Tokens, block: Block, named: bool) -> None:
    """Read STATELABELS or, if the characters are `named` too, CHARSTATELABELS."""
    while tokens.ahead.word != ";":
        if tokens.skip(","):
            continue
        number = tokens.number("the number of a character")
        if named:
            block.characters[number] = " ".join(read_labels(tokens, "/", ","))
            tokens.skip("/")
        block.states[number] = read_labels(tokens, ",")


def read_cells(tokens: Tokens, block: Block, taxa: Block) -> None:
    """Read a block's MATRIX."""
    options = block.options
    parts = PART.findall(options.get("mixed", ""))
    kinds = [kind for kind, _ in parts] or [options.get("datatype", "standard")]
    odd = [(k, options[k]) for k, v in OTHER_MEANINGS.items() if options.get(k, v).lower() != v]
    odd += [("datatype", kind) for kind in kinds if kind.lower() not in Format.KINDS]
    for option, value in odd:
        refusal = f"its {option.upper()} is {shown(value)}."
        raise tokens.source.error(f"{refusal} Each character must have discrete states.")
    if block.matrix is not None:
        raise tokens.error("a block has a second MATRIX.")
    known = block.taxa or (taxa.taxa if block.kind == "characters" else [])
    height = block.sizes.get("ntax") or len(known)
    if not height or "nchar" not in block.sizes:
        raise tokens.error("DIMENSIONS must give NTAX and NCHAR before the MATRIX.")
    width = block.sizes["nchar"]
    tokens.source.require(rows=height, columns=width, cells=height * width)
    form = Format(options)
    for kind, listed in parts:
        symbols = options.get("symbols", "") if kind == "standard" else ""
        part = Format(options | {"datatype": kind, "symbols": symbols})
        form.parts |= {number: part for run in runs(listed, width) for number in run}
    block.matrix = read_matrix(tokens, form, (height, width), known, block.states)
