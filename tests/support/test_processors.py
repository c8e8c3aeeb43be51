"""Processors with different vectors get the same answers, and can share a cache."""

import os
import subprocess
import sys

import pytest

import carole
from carole.support.jit import compiler, processor, store, switch

# It uses every instruction on vectors, as Python and then as machine code.
VECTORS = """
import sys
import numpy as np
from carole.search.trees.dense.vectors import *
from carole.support.jit import kernel, switch
from tests.support.twins import Comparison

__name__ = "carole.widths"  # The cache follows imports only within a kernel's own package.
sys.modules[__name__] = sys.modules["__main__"]

@kernel
def use_all(small, large):
    a, b = load(small, 0), load(small, WIDTH)
    wide = zeros(large) + a * 3 - (b | 1)
    save(large, 0, larger(wide & 0x7FFF, b) + exceeds(wide, 100))
    save(small, 0, smaller(excess(a, b), 9) - equal(a & 3, b & 3))
    return WIDTH, largest(wide), smallest(a), lanes_below(a, b)

switch.trial = Comparison()
small = np.random.default_rng(1).integers(256, size=128, dtype=np.uint8)
print(use_all(small, np.zeros(64, np.int32))[0], switch.trial.compared.total())
"""


def python(*arguments, environment):
    return subprocess.check_output([sys.executable, *arguments], env=environment)


@pytest.mark.slow
def test_two_widths_share_a_cache(tmp_path, child_environment):
    """numba's own key is the same for both here, so each must have its own folder."""
    (script := tmp_path / "widths.py").write_text(VECTORS)
    shared = child_environment | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_CPU_NAME": "generic"}
    for width in ("64", "32"):
        printed = python(script, environment=shared | {processor.WIDTH_SETTING: width})
        assert printed.decode().split() == [width, "1"]


@pytest.mark.parametrize(
    ("width", "seconds", "bits"),
    [("32", "inf", 5), ("64", "inf", 5), pytest.param("32", "0", 8, marks=pytest.mark.slow)],
)
def test_the_width_changes_no_certificate(width, seconds, bits, child_environment):
    script = f"""if True:
        import sys, carole
        from carole.search.trees.dense.vectors import WIDTH
        assert WIDTH == {width}
        sys.stdout.buffer.write(bytes(carole.bits({bits}, minimize="mean", jobs=1).certificate))
    """
    settings = {processor.WIDTH_SETTING: width, switch.SETTING: seconds}
    expected = bytes(carole.bits(bits, minimize="mean", jobs=1).certificate)
    assert python("-c", script, environment=child_environment | settings) == expected


def test_the_width_follows_numbas_target(monkeypatch):
    for name in (processor.WIDTH_SETTING, *processor.TARGET_SETTINGS):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(processor, "extensions", lambda: ["X86_V3", "X86_V4"])
    assert processor.vector_bytes() == 64
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    assert processor.vector_bytes() == 32
    monkeypatch.setenv(processor.WIDTH_SETTING, "16")
    with pytest.raises(carole.InputError, match="Set it to 32 or 64"):
        processor.vector_bytes()


@pytest.fixture
def folder_for(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(store, "cache_folder", store.cache_folder.__wrapped__)
    return store.cache_folder


def test_each_width_and_processor_has_its_own_folder(folder_for, monkeypatch):
    folders = set()
    for extensions, width in ((["X86_V3"], 32), (["X86_V3"], 64), (["X86_V4"], 64)):
        monkeypatch.setattr(processor, "extensions", extensions.copy)
        monkeypatch.setattr(processor, "VECTOR_BYTES", width)
        folders.add(folder_for("carole.search.trees.dense.search"))
    assert len(folders) == 3


def test_each_processor_has_its_own_rehearsal(folder_for, monkeypatch):
    rehearsed = []
    for target in ("skylake", "znver3", "skylake"):
        monkeypatch.setattr(compiler, "target", target.strip)
        compiler.rehearse(lambda _: rehearsed.append(compiler.target()))
    assert rehearsed == ["skylake", "znver3"]


def test_a_new_folder_clears_away_those_long_unused(folder_for, tmp_path):
    in_use = folder_for("carole.search.kernels.memo")
    old, recent, foreign = (tmp_path / "carole" / name for name in ("0" * 16, "1" * 16, "lean"))
    for folder in (old, recent, foreign):
        folder.mkdir()
        (folder / "entry").touch()
    for folder in (old, foreign, in_use):
        os.utime(folder, (0, 0))
    assert folder_for("carole.search.kernels.memo") == in_use
    new = folder_for("carole.search.kernels.cover")
    assert set(old.parent.iterdir()) == {in_use, recent, foreign, new}
