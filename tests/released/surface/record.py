"""Record the surface of a checkout, in the JSON files beside this one.

    cd tests/released && PYTHONPATH=CHECKOUT python -m surface.record

The files here come from release 0c9d685. Never make them again to get a test to pass.
The tests observe the present code with the same functions.
"""

import inspect
import io
import json
import shlex
import shutil
import sys
import zipfile
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from fractions import Fraction
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args, is_typeddict
from unittest.mock import patch

import carole
from carole import cli

from . import cases

HERE = Path(__file__).parent


def execute(line):
    """The exit status and both outputs of a command. A player gives up at once."""
    out = io.StringIO()
    err = io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), patch("sys.stdin", io.StringIO("quit\n")):
        status = cli.run(shlex.split(line))
    return status, out.getvalue(), err.getvalue()


def evaluate(expression):
    names = {name: getattr(carole, name) for name in carole.__all__}
    with redirect_stdout(io.StringIO()):
        return eval(expression, names | {"Fraction": Fraction, "Path": Path})


def write_workbook(path, table):
    """The least OpenDocument workbook, with one sheet named pets."""
    rows = ""
    for line in table.splitlines():
        cells = "".join(
            f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p>'
            "</table:table-cell>"
            for cell in line.split(",")
        )
        rows += f"<table:table-row>{cells}</table:table-row>"
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="pets">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


@contextmanager
def workplace():
    """Work in a new folder that holds the files which the cases read."""
    with TemporaryDirectory() as folder, chdir(folder):
        for name, text in cases.INPUTS.items():
            Path(name).write_bytes(text.encode())
        write_workbook("book.ods", cases.INPUTS["pets.csv"])
        for line in cases.PREPARATIONS:
            status, _, err = execute(line)
            assert status == 0, err
        yield


def remove_outputs():
    """Remove what a case wrote, and return the names. They all begin with `out`."""
    paths = sorted(Path().glob("out*"))
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    return [path.name for path in paths]


def unpacked(annotation):
    """The keywords behind `Unpack[...]`, or None if the annotation names none."""
    if isinstance(annotation, str) and annotation.startswith("Unpack["):
        # The class is imported only for type checkers, so look for it where it is defined.
        name = annotation.removeprefix("Unpack[").removesuffix("]").split(".")[-1]
        evaluate("None")  # This loads the modules of all public names.
        modules = [module for key, module in sys.modules.items() if key.startswith("carole.")]
        found = [vars(module).get(name) for module in modules]
    else:
        found = get_args(annotation)
    return next((list(kind.__annotations__) for kind in found if is_typeddict(kind)), None)


def signature(function):
    """How a function may be called.

    `positional` is in order. `*` there stands for any more arguments, and `**` among the
    `keywords` for any keyword at all.
    """
    positional = []
    keywords = []
    required = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind == parameter.VAR_POSITIONAL:
            positional.append("*")
        elif parameter.kind == parameter.VAR_KEYWORD:
            keywords += unpacked(parameter.annotation) or ["**"]
        else:
            if parameter.kind != parameter.KEYWORD_ONLY:
                positional.append(name)
            if parameter.kind != parameter.POSITIONAL_ONLY:
                keywords.append(name)
            if parameter.default is parameter.empty:
                required.append(name)
    return {"positional": positional, "keywords": sorted(keywords), "required": required}


def public(thing):
    """The public names, without those that every tuple has."""
    inherited = dir(tuple) if isinstance(thing, tuple) else []
    return [name for name in dir(thing) if not name.startswith("_") and name not in inherited]


def attributes(call):
    """The public names of a call's result."""
    undocumented = cases.UNDOCUMENTED.get(call, [])
    return [name for name in public(evaluate(call)) if name not in undocumented]


def find(name):
    """What a key of signatures.json stands for."""
    if name.startswith("exact."):
        module, _, member = name.rpartition(".")
        return getattr(import_module(f"carole.{module}"), member)
    return evaluate(name)


def callables():
    """The names of the public functions, classes and methods."""
    # A user receives a Result, but cannot make one: that takes private keywords.
    skipped = {"InputError", "Rejected", "Result", "code", "theorem"}
    yield from (name for name in carole.__all__ if name not in skipped)
    for group in ("code", "theorem"):
        yield from (f"{group}.{name}" for name in public(getattr(carole, group)))
    for path in cases.MODULES:
        module = import_module(f"carole.exact.{path}")
        for name in public(module):
            member = getattr(module, name)
            if callable(member) and getattr(member, "__module__", None) == module.__name__:
                yield f"exact.{path}.{name}"
    seen = set()
    for expression in cases.OBJECTS:
        thing = evaluate(expression)
        for name in attributes(expression):
            method = inspect.getattr_static(thing, name, None)
            if inspect.isfunction(method) and method not in seen:
                seen.add(method)
                yield f"{expression}.{name}"


def typed_paths(value, path="$"):
    """Each place in a JSON value, with its type. All items of a list share the place `[]`."""
    yield type(value).__name__.replace("NoneType", "null"), path
    if isinstance(value, dict):
        for key, item in value.items():
            yield from typed_paths(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from typed_paths(item, f"{path}[]")


def outcome(line):
    """A command's exit status, the files that it wrote, and its JSON keys by type."""
    status, out, _ = execute(line)
    keys = {}
    if "--json" in line and out:
        for kind, path in sorted(set(typed_paths(json.loads(out)))):
            keys.setdefault(kind, []).append(path.removeprefix("$."))
    return {
        "status": status,
        "files": remove_outputs(),
        "keys": {kind: " ".join(paths) for kind, paths in keys.items()},
    }


def is_known(line):
    """Whether the misused flag that ends the line is refused otherwise than an unknown flag."""
    flag = line.split()[-1].partition("=")[0]
    unknown = f"{flag}x"
    complaint = execute(line)[2]
    other = execute(line.replace(flag, unknown))[2]
    return complaint != other.replace(unknown, flag)


def folder(text):
    """What the folder `out` depends on, and the title of the table that was printed."""
    manifest = json.loads(Path("out/manifest.json").read_bytes())
    journal = Path("out/journal.jsonl").read_text().splitlines()
    found = {
        "title": text.splitlines()[0],
        "question": manifest["question"],
        "ranges": [entry["name"] for entry in manifest["ranges"]],
        "cells": sorted(json.loads(line)["name"] for line in journal),
        "files": sorted(path.name for path in Path("out").glob("*-*.json")),
    }
    remove_outputs()
    return found


def command_table(line):
    _, out, err = execute(f"{line} --jobs 1 --certificate out")
    assert out, err
    return folder(out)


def python_table(arguments):
    return folder(str(evaluate(f"tabulate({arguments}, jobs=1, certificate='out')")))


def save(name, observe, keys):
    """One line for each case."""
    lines = [f"{json.dumps(key)}: {json.dumps(observe(key))}" for key in keys]
    (HERE / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main():
    print(f"Recording {Path(carole.__file__).parent}")
    with workplace():
        save("signatures", lambda name: signature(find(name)), callables())
        save("attributes", attributes, cases.OBJECTS)
        save("runs", outcome, cases.RUNS)
        save("misuses", is_known, cases.MISUSES)
        save("command-tables", command_table, cases.COMMAND_TABLES)
        save("python-tables", python_table, cases.PYTHON_TABLES)


if __name__ == "__main__":
    main()
