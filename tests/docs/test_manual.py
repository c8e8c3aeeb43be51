"""The examples in the manual and in the docstrings."""

import doctest
import importlib
import json
import pkgutil
import re
import shlex
import shutil

import pytest

import carole
from tests.support.games import EXAMPLES, ROOT, check

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def prose(page):
    """A page without its fenced examples."""
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.M)


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    found = {name_of(page): pattern.findall(page.read_text(encoding="utf-8")) for page in PAGES}
    return [pytest.param(texts, id=name) for name, texts in found.items() if texts]


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("texts", blocks("console"))
def test_commands(texts, run):
    for example in "".join(texts).split("$ carole ")[1:]:
        command, expected = example.split("\n", 1)
        out = run(*shlex.split(command)).out
        assert doctest.OutputChecker().check_output(expected, out, doctest.ELLIPSIS), out


@pytest.mark.parametrize("texts", blocks("pycon"))
def test_python(texts):
    examples = doctest.DocTestParser().get_doctest("\n".join(texts), {}, "page", None, 0)
    results = doctest.DocTestRunner().run(examples)
    assert results.attempted > 0 == results.failed


@pytest.mark.parametrize("texts", blocks("json"))
def test_certificates(texts):
    for text in texts:
        claim = check(json.loads(text))
        assert claim.lower == claim.upper


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([^)]*))?\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            assert anchor in anchors(target), path


def test_the_readme_lists_every_page():
    index = prose(ROOT / "README.md")
    assert [name_of(page) for page in PAGES[1:] if f"({name_of(page)})" not in index] == []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_files_that_a_page_names_exist(page):
    folders = "carole|exact|search|proofs|tests|benchmarks|docs|examples"
    paths = re.findall(rf"(?<![\w/.-])(?:{folders})/[\w./-]*", prose(page))
    lean_files = re.findall(r"`(Carole[/.][\w./]*|Main\.lean)`", prose(page))
    paths += [f"proofs/lean/{name}" for name in lean_files]
    assert [path for path in paths if not (ROOT / path.rstrip(".")).exists()] == []


def test_docstrings():
    names = [module.name for module in pkgutil.walk_packages(carole.__path__, "carole.")]
    modules = [importlib.import_module(name) for name in names if not name.endswith("__main__")]
    results = [doctest.testmod(module) for module in (carole, *modules)]
    assert sum(result.attempted for result in results) > 10
    assert sum(result.failed for result in results) == 0
