"""Compiled code is kept where the manual says, and is not reused after an edit that bears on it."""

import importlib
import sys

import pytest

from carole.support.jit import store


def forget():
    for function in (store.cache_folder, store.read_module, store.source_file):
        function.cache_clear()


@pytest.fixture
def package(tmp_path, monkeypatch):
    """The folder of a package `toy`, in which `parts.sizes` takes a constant from `deep`."""
    (tmp_path / "toy/parts").mkdir(parents=True)
    for name in ("__init__", "parts/__init__", "parts/other", "unused", "kernels"):
        (tmp_path / f"toy/{name}.py").touch()
    (tmp_path / "toy/deep.py").write_text("SIZE = 1")
    (tmp_path / "toy/parts/sizes.py").write_text("from ..deep import SIZE")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    importlib.import_module("toy")
    yield tmp_path / "toy"
    del sys.modules["toy"]
    forget()


def folder_now():
    forget()
    return store.cache_folder("toy.kernels")


@pytest.mark.parametrize(
    "statement",
    [
        "from toy.parts.sizes import SIZE",
        "from toy.parts.sizes import *",
        "from toy.parts import sizes",
        "from toy.parts import other as first, sizes as second",
        "from toy.parts import (\n    other,  # (a comment)\n    sizes,\n)",
        "import toy.parts.sizes",
        "import os, toy.parts.sizes as sizes",
        "from .parts import sizes",
        "def later():\n    from toy.parts import sizes",
    ],
)
def test_an_edit_to_an_imported_module_changes_the_folder(package, statement):
    (package / "kernels.py").write_text(statement)
    folders = [folder_now()]
    (package / "unused.py").write_text("SIZE = 2")
    assert folder_now() == folders[0]
    for name in ("kernels.py", "parts/sizes.py", "deep.py"):
        (package / name).write_text((package / name).read_text() + "\nEDITED = 1")
        assert folder_now() not in folders
        folders.append(folder_now())


def test_the_clock_is_no_part_of_a_kernel():
    imported = store.read_module("carole.support.jit")[1]
    assert imported == ["carole.support.jit.compiler", "carole.support.jit.marks"]


def test_the_folder_is_where_the_manual_says(package, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "xdg"))
    assert folder_now().parent == tmp_path / "cache/carole"
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    assert folder_now().parent == tmp_path / "xdg/carole"
    monkeypatch.delenv("XDG_CACHE_HOME")
    assert folder_now().parent == tmp_path / "home/.cache/carole"
