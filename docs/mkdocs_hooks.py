"""What `make docs` adds to the manual: a menu, and a reference of the public names.

The menu follows the tables at the end of the README. The reference is made from the running
package, since a command's source bundles the options that its callers see as keywords.
"""

import html
import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

import carole
from carole.core.command import Command, command_of

FIRST_STEPS = "docs/guide/start.md"
REFERENCE = "reference.md"
PUBLIC_METHODS = {
    "carole.Certificate.save",
    "carole.Result.as_dict",
    "carole.Result.draw",
    "carole.theorem.check",
    "carole.theorem.list",
}
WIDTH = 80  # of a signature
TABLE = re.compile(r"^\| (\w+) \| \|\n((?:\|.*\n)+)", re.MULTILINE)
LINKED_PAGE = re.compile(r"\]\((docs/[\w/-]+\.md)\)")
EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)


def on_config(config: MkDocsConfig) -> None:
    """Make the menu."""
    readme = Path(config.docs_dir, "README.md").read_text(encoding="utf-8")
    sections = [{title: LINKED_PAGE.findall(rows)} for title, rows in TABLE.findall(readme)]
    config.nav = ["README.md", FIRST_STEPS, *sections, {"Reference": [REFERENCE]}]


def on_files(files: Files, config: MkDocsConfig) -> None:
    """Add the reference."""
    paragraphs = ["# Python reference"]
    for name in carole.__all__:
        paragraphs += entries(f"carole.{name}", getattr(carole, name), level=2)
    files.append(File.generated(config, REFERENCE, content="\n\n".join(paragraphs)))


def on_page_markdown(markdown: str, **_: object) -> str:
    """GitHub needs a bar in a table's code escaped, whereas MkDocs would show the backslash."""
    return re.sub(r"`[^`\n]+`", lambda code: code[0].replace("\\|", "|"), markdown)


def entries(name: str, value: Any, level: int) -> Iterator[str]:
    """The paragraphs about a function, a class or a group of commands, and about its members."""
    yield f"{'#' * level} `{name}`"
    if inspect.isfunction(value) or value is carole.Game:
        call = textwrap.fill(name + plain_signature(value), WIDTH, subsequent_indent="    ")
        yield f"```python\n{call}\n```"
    yield EXAMPLE.sub(r"```pycon\n\g<0>\n```", inspect.getdoc(value) or "")
    if command := command_of(value):
        yield parameter_table(command)
    for member_name, member in inspect.getmembers(value):
        if command_of(member) or f"{name}.{member_name}" in PUBLIC_METHODS:
            yield from entries(f"{name}.{member_name}", member, level + 1)


def plain_signature(value: Any) -> str:
    """The parameters as a caller writes them."""
    given = inspect.signature(value).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in given if each.name != "self"]
    return str(inspect.Signature(plain))


def parameter_table(command: Command) -> str:
    """A row for each parameter that has an effect, with the words of --help."""
    rows = [
        f"| `{name}` | {html.escape(parameter.kind.help).replace('|', '&#124;')} |"
        for name, parameter in command.parameters.items()
        if parameter.kind and name not in command.ignores
    ]
    return "\n".join(["| Parameter | Meaning |", "|---|---|", *rows]) if rows else ""
