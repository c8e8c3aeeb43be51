"""A figure as text: an indented tree, or a numbered key in couplets, as field guides print them."""

import re
import unicodedata
from collections.abc import Iterator
from string import ascii_lowercase

from carole.drawing.figure import Box, Branch, Figure, hint_lines, linked, repeats

WIDTH = 64  # the column where a key's dotted leaders end


def write_tree(figure: Figure) -> str:
    """An indented tree. With a caption, it also counts candidates and stars a longest path."""
    full = bool(figure.caption)

    def words(box: Box) -> str:
        notes = box.notes
        if box.kind == "question":
            notes = notes[:1] if full or "symbols" in box.data else []
        text = f"[step {box.step}] {box.text}" if box.cited else box.text
        return f"{text} ({'; '.join(notes)})" if notes else text

    root = linked(figure, repeats(figure)).boxes[0]
    heading = [*figure.caption, *figure.legend]
    if full and figure.longest:
        heading.append("Stars mark a longest path.")
    lines = [*heading, ""] if heading else []
    waiting = [(Branch([""], root), "", "")]
    while waiting:
        branch, lead, indent = waiting.pop()
        box = branch.box
        edge = lead + branch.text + (" → " if box.kind == "leaf" else ": ")
        lines.append(words(box) if box is root else edge + words(box))
        lines += [f"{indent}  {hint}" for hint in hint_lines(box)]
        for below in reversed(box.branches):
            corner, under = ("└", "   ") if below is box.branches[-1] else ("├", "│  ")
            mark = "* " if full and below.longest else "─ "
            waiting.append((below, indent + corner + mark, indent + under))
    return "\n".join([*lines, ""])


def letters(i: int) -> str:
    """The letters that name a couplet's lead, counting from 0.

    >>> letters(0), letters(25), letters(26)
    ('a', 'z', 'aa')
    """
    return (letters(i // 26 - 1) if i >= 26 else "") + ascii_lowercase[i % 26]


def key_heading(figure: Figure) -> list[str]:
    """The sentences that go with a key. The first is its heading."""
    path = ", ".join(str(box.step) for box in figure.longest)
    longest = [f"A longest path: {path}."] if path and figure.names_longest else []
    return [*figure.caption, *figure.legend, *longest]


def couplets(figure: Figure) -> Iterator[tuple[Box, str, str, list[tuple[str, Branch]]]]:
    """Each question; a note on it; the note's end, on where it is reached from; and its leads."""
    sources: dict[Box, list[str]] = {}
    for box in figure.boxes:
        leads = [(f"{box.step}{letters(i)}", branch) for i, branch in enumerate(box.branches)]
        for name, branch in leads:
            sources.setdefault(branch.box, []).append(name)
        if leads:
            back = [f"from {', '.join(sources[box])}"] if box in sources else []
            yield box, "; ".join(box.notes[:1] + back), "".join(back), leads


def outcome(box: Box) -> str:
    """What a lead ends in: names, or the step to go to."""
    if box.kind == "folded":
        return f"{box.text} ({'; '.join(box.notes)})"
    return f"go to {box.step}" if box.branches else box.text


def columns(text: str) -> int:
    """The width of a text in a terminal."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def write_key(figure: Figure) -> str:
    """The key as plain text."""
    lines = key_heading(figure)
    digits = len(str(max(box.step for box in figure.boxes)))
    for box, note, _, leads in couplets(figure):
        lines += ["", f"{box.step:>{digits}}. {box.text}" + (note and f"  ({note})")]
        for name, branch in leads:
            lead = f"{'':{digits + 2}}{name}  {branch.text} "
            lines.append(f"{lead}{'.' * max(3, WIDTH - columns(lead))} {outcome(branch.box)}")
            below = filter(None, [branch.also, *hint_lines(branch.box)])
            lines += [f"{'':{digits + len(name) + 6}}{line}" for line in below]
    if not (root := figure.boxes[0]).branches:
        lines += ["", root.text, *(f"  {hint}" for hint in hint_lines(root))]
    return "\n".join([*lines, ""])


def markdown(text: str) -> str:
    r"""The text with all that Markdown would interpret escaped.

    >>> print(markdown("<5 mm> *or* 3.5, a|b"))
    \<5 mm\> \*or\* 3.5, a\|b
    """
    text = re.sub(r"[\\`*_\[\]<>&|~$#^@{}]|:(?=\S)|(?<=www)\.", r"\\\g<0>", text)
    return re.sub(r"^\s|\s$|(?<= ) ", lambda found: f"&#{ord(found[0])};", text)


def write_markdown(figure: Figure) -> str:
    """The key as Markdown."""
    # Tags, since asterisks next to punctuation are not always emphasis.
    tag = "i" if figure.italic else "b"

    def named(text: str) -> str:
        return f"<{tag}>{markdown(text)}</{tag}>"

    paragraphs = [markdown(line) for line in key_heading(figure)]
    if figure.caption:
        paragraphs[0] = f"# {paragraphs[0]}"
    for box, note, _, leads in couplets(figure):
        aside = note and f" *({markdown(note)})*"
        paragraphs.append(f"**{box.step}\\.** {markdown(box.text)}{aside}")
        rows = []
        for name, branch in leads:
            lead = f"{branch.text} ({branch.also})" if branch.also else branch.text
            end = (named if branch.box.kind == "leaf" else markdown)(outcome(branch.box))
            rows.append(f"- {name}\\. {markdown(lead)} … {end}")
            rows += [f"  - {hint}" for hint in hint_lines(branch.box, markdown, named)]
        paragraphs.append("\n".join(rows))
    if not (root := figure.boxes[0]).branches:
        paragraphs += [named(root.text), *hint_lines(root, markdown, named)]
    return "\n\n".join(paragraphs) + "\n"
