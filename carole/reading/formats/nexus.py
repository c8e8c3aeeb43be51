"""The character matrix of a NEXUS file: taxa are objects, and characters are questions."""

import re
from dataclasses import dataclass, field, replace

from carole.reading.formats.grid import Grid
from carole.reading.formats.nexus_matrix import MARKS, Format, Matrix, Tokens, read_matrix
from carole.reading.source import Source
from carole.reading.table.cells import written
from carole.reading.text import choose_sheet, distinct, fold
from carole.support.wording import shown

IDLE_COMMANDS = {"options", "blockid", "ids"}
OTHER_MEANINGS = {"items": "states", "statesformat": "statespresent"}  # the only values read


@dataclass
class Block:
    kind: str
    title: str = ""
    taxa: list[str] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)  # ntax and nchar
    options: dict[str, str] = field(default_factory=dict)  # of FORMAT
    characters: dict[int, str] = field(default_factory=dict)  # labels, by number from 1
    states: dict[int, list[str]] = field(default_factory=dict)
    matrix: Matrix | None = None
    refusal: str | None = None  # why its matrix cannot be read


def recognises(source: Source) -> bool:
    opening = r"\s*#nexus\b|\s*begin\s+(data|taxa|characters)\s*;"
    return bool(re.match(opening, source.text, re.IGNORECASE))


def read(source: Source, label: str | None, literal: bool) -> Grid:
    source = replace(source, axes=("line", "character"))
    blocks = [block for block in read_blocks(Tokens(source)) if block.matrix or block.refusal]
    if not blocks:
        raise source.error("there is no MATRIX in a DATA or CHARACTERS block.")
    titles = [block.title or f"matrix {n}" for n, block in enumerate(blocks, 1)]
    block = blocks[choose_sheet(source, label, "matrix", titles)]
    if block.matrix is None:
        raise source.error(f"{block.refusal} Each character must have discrete states.")
    matrix, count = block.matrix, block.sizes["nchar"]
    if (last := max([0, *block.characters, *block.states])) > count:
        raise source.error(f"character {last} has labels, but NCHAR is {count}.")
    headings = [
        block.characters.get(c, "").strip() or f"character {c}" for c in range(1, count + 1)
    ]
    columns = [
        as_cells(column, block.states.get(c, []), matrix.format, literal)
        for c, column in enumerate(zip(*matrix.rows, strict=True), 1)
    ]
    rows = zip(matrix.lines, map(list, zip(matrix.taxa, *columns, strict=True)), strict=True)
    return Grid(replace(source, text=""), [(0, ["taxon", *headings]), *rows], framed=True, first=0)


def as_cells(
    column: tuple[tuple[str, ...], ...], labels: list[str], form: Format, literal: bool
) -> list[str]:
    """States by their labels. No two states may come out as one reply, or as the gap's blank."""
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
    return [texts[cell] for cell in column]


def read_blocks(tokens: Tokens) -> list[Block]:
    blocks = [Block("")]
    tokens.skip("#nexus")
    while tokens.ahead.word:
        if (command := tokens.take().word) == ";":
            continue
        if command == "begin":
            blocks.append(Block(tokens.take().word))
        elif command in ("end", "endblock"):
            blocks.append(Block(""))
        elif blocks[-1].kind in ("taxa", "data", "characters"):
            read_command(tokens, command, blocks)
        for _ in tokens.until():
            pass
        tokens.take()
    return blocks


def read_command(tokens: Tokens, command: str, blocks: list[Block]) -> None:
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
        read_states(tokens, block, named=command == "charstatelabels")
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
    options = {}
    for key in tokens.until():
        options[key.word] = "yes"
        if tokens.skip("="):
            parts = (
                [tokens.take()]
                if not tokens.skip("(")
                else [*tokens.until(")"), tokens.take()][:-1]
            )
            options[key.word] = " ".join(part.text for part in parts)
    return options


def read_labels(tokens: Tokens, *ends: str) -> list[str]:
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


def read_states(tokens: Tokens, block: Block, named: bool) -> None:
    while tokens.ahead.word != ";":
        if tokens.skip(","):
            continue
        number = tokens.number("the number of a character")
        if named:
            block.characters[number] = " ".join(read_labels(tokens, "/", ","))
            tokens.skip("/")
        block.states[number] = read_labels(tokens, ",")


def read_cells(tokens: Tokens, block: Block, taxa: Block) -> None:
    kind = block.options.get("datatype", "standard").lower()
    odd = [k for k, v in OTHER_MEANINGS.items() if block.options.get(k, v).lower() != v]
    if odd or kind not in Format.KINDS:
        option = odd[0] if odd else "datatype"
        block.refusal = f"its {option.upper()} is {shown(block.options[option])}."
        return
    if block.matrix is not None:
        raise tokens.error("a block has a second MATRIX.")
    known = block.taxa or (taxa.taxa if block.kind == "characters" else [])
    count = block.sizes.get("ntax") or len(known)
    if not count or "nchar" not in block.sizes:
        raise tokens.error("DIMENSIONS must give NTAX and NCHAR before the MATRIX.")
    width = block.sizes["nchar"]
    tokens.source.require(rows=count, columns=width, cells=count * width)
    block.matrix = read_matrix(tokens, Format(block.options), (count, width), known, block.states)
