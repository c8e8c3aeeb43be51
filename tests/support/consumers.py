"""The programs that people open diagrams with. A test is skipped where its program is absent."""

import json
import os
import re
import shutil
import subprocess
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.games import ROOT

SVG = "{http://www.w3.org/2000/svg}"
MERMAID = Path(os.environ.get("MERMAID_JS", ROOT / "build" / "mermaid.min.js"))


def needs(*programs):
    absent = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(absent), reason=f"not installed: {', '.join(absent)}")


needs_mermaid = pytest.mark.skipif(
    not MERMAID.exists(), reason="build/mermaid.min.js is absent; .ci/run fetches it"
)


def call(*command, **options):
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", timeout=300, **options
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def svg_texts(svg):
    """Graphviz keeps a run of spaces by making all but the first unbreakable."""
    nodes = ElementTree.fromstring(svg).iter(f"{SVG}text")
    return [node.text.replace("\xa0", " ") for node in nodes if node.text]


def svg_size(svg):
    """Its width and height, and its smallest type, in points."""
    root = ElementTree.fromstring(svg)
    width, height = (float(root.get(side).removesuffix("pt")) for side in ("width", "height"))
    return width, height, min(float(node.get("font-size")) for node in root.iter(f"{SVG}text"))


def latex(path, program="pdflatex"):
    call(program, "-interaction=nonstopmode", "-halt-on-error", path.name, cwd=path.parent)
    return path.with_suffix(".pdf")


def pdf_lines(path):
    return call("pdftotext", "-raw", path, "-").splitlines()


def pdf_pages(path):
    """How many there are, and the size of the first."""
    info = call("pdfinfo", path)
    size = re.search(r"Page size: +([\d.]+) x ([\d.]+)", info).groups()
    return int(re.search(r"Pages: +(\d+)", info)[1]), *map(float, size)


def pdf_fonts(path):
    """The name and the kind of each font, such as ("CMR10", "Type 1")."""
    return set(
        re.findall(r"^(?:[A-Z]{6}\+)?(\S+) +(Type \w+|\w+)", call("pdffonts", path), re.M)[1:]
    )


def smallest_type(path):
    """In TeX's points, as it stands on the page after any scaling."""
    sizes = []

    def visit(text, page_matrix, text_matrix, font, size):
        if text.strip():
            sizes.append(size * abs(page_matrix[3] * text_matrix[3]) * 72.27 / 72)

    for page in pytest.importorskip("pypdf").PdfReader(path).pages:
        page.extract_text(visitor_text=visit)
    return round(min(sizes), 2)


def in_chromium(folder, script, data, source=""):
    """What the body of an async function of `data` returns, in a page that is a local file."""
    page, literal = folder / "harness.html", json.dumps(data).replace("<", "\\u003c")
    page.write_text(
        f'<!DOCTYPE html><meta charset="utf-8"><pre id="out"></pre>{source}<script>'
        f"(async data => {{{script}}})({literal})"
        ".then(value => ({value}), error => ({error: String(error.stack)}))"
        '.then(out => document.getElementById("out").textContent = JSON.stringify(out));</script>',
        encoding="utf-8",
    )
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        *(f"--user-data-dir={folder / 'profile'}", "--virtual-time-budget=600000", "--dump-dom"),
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
    ]
    dom = call("chromium", *flags, page.as_uri())
    out = json.loads(unescape(re.search(r'<pre id="out">(.*?)</pre>', dom, re.DOTALL)[1]))
    assert "error" not in out, out["error"]
    return out["value"]
