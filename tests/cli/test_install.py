"""carole installs, and runs away from its checkout."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.games import EXAMPLES, ROOT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout"),
]


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_fresh_install(source, tmp_path):
    call(sys.executable, "-m", "venv", tmp_path / "env")
    pip, carole = tmp_path / "env/bin/pip", tmp_path / "env/bin/carole"
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call("git", "clone", "--quiet", ROOT, tmp_path / "clone")
        call(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, tmp_path / "clone")
        shutil.rmtree(tmp_path / "clone")
        (package,) = tmp_path.glob("*.whl")
        folders = {name.split("/")[0] for name in zipfile.ZipFile(package).namelist()}
        assert {folder for folder in folders if not folder.endswith(".dist-info")} == {"carole"}
    call(pip, "install", package)

    cache = tmp_path / "cache"
    away = {"cwd": tmp_path, "env": os.environ | {"NUMBA_CACHE_DIR": str(cache), "PYTHONUTF8": "1"}}
    solve = (carole, "tree", EXAMPLES / "greedy.csv", "--certificate", "c.json", "--draw", "t.svg")
    first, second = call(*solve, **away), call(*solve, **away)
    # This installation runs in real time, so a slow machine may report its progress.
    messages = re.sub(r"(?m)^carole: \d+ s: .*\n", "", second.stderr)
    assert ("Compiling" in first.stderr, messages) == (True, "")
    assert "Status: proved" in first.stdout == second.stdout
    assert "exactly 4" in call(carole, "verify", "c.json", **away).stdout

    if source == "git":
        for file in cache.rglob("*.nb?"):
            file.write_bytes(file.read_bytes()[:40])
        assert call(*solve, **away).stdout == first.stdout
