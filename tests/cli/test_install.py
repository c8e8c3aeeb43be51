"""carole installs, and runs away from its checkout."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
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
    settings = {"NUMBA_CACHE_DIR": str(cache), "PYTHONUTF8": "1", "CAROLE_PYTHON_SECONDS": "0"}
    away = {"cwd": tmp_path, "env": os.environ | settings}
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


def test_the_source_distribution_holds_the_whole_project(tmp_path):
    """So its tests are those of a clone. Only the links in carole/ are not needed there."""
    call("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    tracked = call("git", "ls-files", "-z", cwd=tmp_path / "clone").stdout.split("\0")[:-1]
    call(sys.executable, "-m", "build", "--sdist", "--outdir", tmp_path, tmp_path / "clone")
    (archive,) = tmp_path.glob("*.tar.gz")
    with tarfile.open(archive) as files:
        packed = {name.partition("/")[2] for name in files.getnames()}
    links = {"carole/exact", "carole/proofs", "carole/search"}
    assert {name for name in set(tracked) - packed if not name.endswith(".gitignore")} <= links


def test_it_runs_from_a_clone_without_symbolic_links(tmp_path):
    call("git", "clone", "--quiet", "--config", "core.symlinks=false", ROOT, tmp_path)
    assert (tmp_path / "carole" / "search").is_file()
    script = "import carole; assert carole.number(4).value == 3; print(carole.search.__file__)"
    assert call(sys.executable, "-c", script, cwd=tmp_path).stdout.startswith(str(tmp_path))


def test_the_citation_names_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
