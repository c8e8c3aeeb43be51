"""Each format, opened by the program that it is for."""

import csv
import json
import random
import re
import unicodedata
from html.parser import HTMLParser

import networkx
import pytest
from markdown_it import MarkdownIt

import carole
from carole.drawing.liar import listing
from tests.support.consumers import (
    MERMAID,
    call,
    in_chromium,
    latex,
    needs,
    needs_mermaid,
    pdf_lines,
    pdf_pages,
    svg_size,
    svg_texts,
)
from tests.support.games import EXAMPLES, SHARED, needs_shared

AWKWARD = [
    *("<5 mm>", "ratio 2:1", 'say "hi"', '6"', "A&B", "&lt;", "C:\\", "a\\n b", "{x|y}"),
    *("f(x) [y]", "end", "50% of_it #1 ^2 ~ $", "≤ 3 µm", "Ærø", "猫", "</script>"),
    *("[bold]x[/bold]", "\\N", "**a** `b`", "$$x$$", "1. <!--", "a--b,,c''", "fa:fa-car", "#35;"),
    *("%%{init: 1}%%", "direction TB", "- [ ] π", "www.a.example", "2) (a)."),
]
A4 = 538, 785  # in points, less margins of a centimetre


@pytest.fixture(scope="module")
def awkward():
    """Each text is a question, a reply to it, and the object that gives that reply."""
    game = carole.Game([*AWKWARD, "other"], AWKWARD, lambda q, s: q if q == s else "plain")
    return carole.solve(game, proof=False)


@pytest.fixture
def drawn(awkward, tmp_path):
    def drawn(suffix, result=awkward, **layout):
        result.draw(path := tmp_path / f"drawn{suffix}", **layout)
        return path

    return drawn


def text_of(path):
    return path.read_text(encoding="utf-8")


def thrice(texts, expected=AWKWARD):
    assert {text: texts.count(text) for text in expected} == dict.fromkeys(expected, 3)


def thrice_within(whole, expected=AWKWARD):
    """Where a reader gives no clean line for each label, and may change spaces and ligatures."""

    def squeezed(text):
        return "".join(unicodedata.normalize("NFKC", text).split())

    assert [text for text in expected if squeezed(whole).count(squeezed(text)) < 3] == []


@pytest.mark.parametrize("text", AWKWARD[:16])
def test_from_a_table_to_the_terminal(text, tmp_path):
    with (path := tmp_path / "table.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["name", text], [text, text], ["other", "plain"]])
    assert f"\n{text}\n├─ {text} → {text}\n" in str(carole.tree(path, literal=True))


def test_svg(drawn):
    thrice(svg_texts(text_of(drawn(".svg"))))


def test_json_and_graphml(drawn):
    data = networkx.node_link_graph(json.loads(text_of(drawn(".json"))), edges="edges")
    for graph in (data, networkx.read_graphml(drawn(".graphml"))):
        texts = [node.get("question") or "".join(node["secrets"]) for node in graph.nodes.values()]
        thrice(texts + [reply for *_, reply in graph.edges(data="reply")])


def test_the_key_in_text(drawn):
    key = text_of(drawn(".txt"))
    leads = re.findall(r"^ +\d+[a-z]  (.*?) \.{3,} (.*)$", key, re.MULTILINE)
    questions = re.findall(r"^ *\d+\. (.*)  \(\d+ cand", key, re.MULTILINE)
    thrice(questions + [text for lead in leads for text in lead])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_the_key_in_markdown(drawn):
    page = Page(MarkdownIt().enable(["table", "strikethrough"]).render(text_of(drawn(".md"))))
    assert page.tags == {"h1", "p", "strong", "em", "ul", "li", "b"}
    thrice([re.sub(r"^ |^\d+[a-z]\. | (… )?$", "", text) for text in page.texts])


def test_a_notebook(awkward):
    page = Page(awkward._repr_html_())
    assert "script" not in page.tags
    thrice(page.texts)
    thrice(svg_texts(awkward.tree._repr_svg_()))


@needs("dot")
def test_graphviz(drawn):
    thrice(svg_texts(call("dot", "-Tsvg", drawn(".dot"))))


@needs("dot")
def test_graphviz_takes_the_longest_labels(drawn):
    result = carole.solve(carole.Game("ab", ["word " * 5000], lambda q, s: s))
    assert " ".join(svg_texts(call("dot", "-Tsvg", drawn(".dot", result)))).count("word") == 5000


@pytest.mark.slow
@needs("pdftotext")
@pytest.mark.parametrize("painter", [pytest.param("dot", marks=needs("dot")), "pygraphviz"])
def test_png_and_pdf(painter, drawn, monkeypatch):
    from PIL import Image

    with monkeypatch.context() as patch:
        if painter == "pygraphviz":
            pytest.importorskip("pygraphviz")
            patch.setenv("PATH", "")
        pdf, png = drawn(".pdf"), drawn(".png")
    width, height, _ = svg_size(text_of(drawn(".svg")))
    assert pdf_pages(pdf)[1:] == pytest.approx((595, 842), abs=1)
    built_in = carole.number(7)
    own_size = svg_size(text_of(drawn(".svg", built_in)))[:2]
    built_in.draw(small := pdf.with_stem("small"))
    assert pdf_pages(small) == pytest.approx((1, *own_size), rel=0.01)
    with Image.open(png) as image:
        assert image.size == pytest.approx((width * 192 / 72, height * 192 / 72), rel=0.01)
        assert image.convert("L").getextrema() == (0, 255)
    lacking = [] if call("fc-list", ":charset=732b") else ["猫"]
    thrice_within(" ".join(pdf_lines(pdf)), [text for text in AWKWARD if text not in lacking])


@pytest.mark.slow
@needs("pdflatex", "pdftotext")
def test_pdflatex(drawn, caplog):
    pdf = latex(drawn(".tex"))
    assert pdf_pages(pdf)[0] == 1
    thrice_within(" ".join(pdf_lines(pdf)), [text.replace("猫", "[U+732B]") for text in AWKWARD])
    assert "pdflatex lacks 猫" in caplog.text
    assert "lualatex" in caplog.text


@pytest.mark.slow
@needs("pdflatex", "pdftotext")
def test_pdflatex_sets_every_letter_that_is_left_to_it(drawn):
    from carole.drawing.tikz import KNOWN

    names = ["".join(sorted(KNOWN)), "other"]
    path = drawn(".tex", carole.solve(carole.Game(names, ["q"], lambda q, s: len(s))))
    assert "[U+" not in " ".join(pdf_lines(latex(path)))
    assert "Missing character" not in path.with_suffix(".log").read_text(errors="replace")


@pytest.mark.slow
@needs("pdflatex", "pdftotext")
def test_a_paper_inputs_the_same_file(drawn, tmp_path):
    drawn(".tex", carole.tree(EXAMPLES / "dictionary.txt"))
    (paper := tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{lmodern,tikz}\begin{document}Before."
        r"\begin{figure}[h]\input{drawn}\caption{Within.}\end{figure}"
        r"\resizebox{5cm}{!}{\input{drawn}} After.\end{document}"
    )
    words = " ".join(pdf_lines(latex(paper)))
    assert [words.count(word) for word in ("Before", "Within", "After", "an animal")] == [
        1,
        1,
        1,
        2,
    ]


def one_page_cases():
    guess_who = pytest.param(lambda: carole.tree(SHARED / "data/guess_who.csv"), marks=needs_shared)
    return [lambda: carole.liar(16, lies=1), guess_who, lambda: carole.bits(5)]


@pytest.mark.parametrize("solve", one_page_cases(), ids=["liar", "guess who", "bits"])
@pytest.mark.parametrize(
    "suffix",
    [
        ".svg",
        pytest.param(".dot", marks=needs("dot")),
        pytest.param(".tex", marks=[needs("pdflatex", "pdfinfo"), pytest.mark.slow]),
    ],
)
def test_one_page_at_eight_points(solve, suffix, drawn):
    path = drawn(suffix, solve())
    assert "olded" not in text_of(path)
    if suffix == ".tex":
        pages, width, height = pdf_pages(latex(path))
        smallest = min(map(int, re.findall(r"\\size\{(\d+)\}", text_of(path))))
        assert pages == 1
    else:
        svg = text_of(path) if suffix == ".svg" else call("dot", "-Tsvg", path)
        width, height, smallest = svg_size(svg)
    assert smallest * min(A4[0] / width, A4[1] / height) >= 8


@pytest.mark.slow
@needs("chromium")
@needs_mermaid
def test_mermaid(drawn, tmp_path):
    script = """
    mermaid.initialize({startOnLoad: false});
    const [awkward, ...others] = data, stage = document.createElement("div");
    for (const source of data) await mermaid.parse(source);
    stage.innerHTML = (await mermaid.render("awkward", awkward)).svg;
    return [
      [...stage.querySelectorAll("span.nodeLabel, span.edgeLabel")].flatMap(label =>
        [...(label.querySelector("p") ?? label).childNodes]
          .map(node => node.nodeName === "BR" ? "\\n" : node.textContent).join("").split("\\n")),
      mermaid.mermaidAPI.getConfig().maxTextSize,
    ];"""
    wordy = carole.Game(range(256), range(8), lambda q, s: f"{s >> q & 1}" + " & more" * 30)
    others = carole.liar(10**6, lies=1), carole.number(400), carole.solve(wordy)
    sources = [text_of(drawn(".mmd")), *(text_of(drawn(".mmd", result)) for result in others)]
    library = f'<script src="{MERMAID.resolve().as_uri()}"></script>'
    texts, most = in_chromium(tmp_path, script, sources, library)
    thrice(texts)
    assert max(map(len, sources)) <= most


OPEN = """
async function open(html) {
  const frame = document.body.appendChild(document.createElement("iframe"));
  await new Promise(loaded => { frame.onload = loaded; frame.srcdoc = html; });
  const all = selector => [...frame.contentDocument.querySelectorAll(selector)];
  const texts = selector => all(selector).map(element => element.textContent);
  return {
    texts,
    click: (selector, i = 0) => all(selector)[i].click(),
    loads: () => frame.contentWindow.performance.getEntriesByType("resource").length,
    styled: () => frame.contentWindow.getComputedStyle(all("#replies")[0]).display === "flex",
  };
}
"""


@pytest.mark.slow
@needs("chromium")
def test_clicking_through_every_reply_and_back(drawn, tmp_path):
    script = """
    function explore(page) {
      const question = page.texts("#question")[0], candidates = page.texts("#candidates li");
      const replies = page.texts("#replies button").map((reply, i) => {
        page.click("#replies button", i);
        const below = explore(page);
        page.click("#back");
        return [reply, below];
      });
      return {question, candidates, replies};
    }
    const page = await open(data), tree = explore(page), visited = [];
    for (const [button, i] of [["#replies button", 1], ["#replies button", 1],
        ["#trail button", 1], ["#restart", 0]]) {
      page.click(button, i);
      visited.push(page.texts("#trail li").length);
    }
    return [tree, visited, page.loads(), page.styled()];"""
    html = text_of(drawn(".html"))
    assert not re.search(r"https?:|//\w|\bsrc=|@import|url\(", html)
    page, visited, loads, styled = in_chromium(tmp_path, OPEN + script, html)
    assert (visited, loads, styled) == ([1, 2, 1, 0], 0, True)
    for secret in [*AWKWARD, "other"]:
        node, candidates = page, {*AWKWARD, "other"}
        while node["replies"]:
            assert sorted(node["candidates"]) == sorted(candidates)
            asked = node["question"]
            candidates = {asked} if asked == secret else candidates - {asked}
            node = dict(node["replies"])[asked if asked == secret else "plain"]
        assert [node["question"]] == node["candidates"] == [secret]


@pytest.mark.slow
@needs("chromium")
def test_clicking_with_lies_about_large_numbers(tmp_path):
    script = """
    const games = [];
    for (const [html, plays] of data) {
      const page = await open(html);
      for (const replies of plays) {
        const shown = page.texts("#question");
        for (const reply of replies) {
          page.click("#replies button", page.texts("#replies button").indexOf(reply));
          shown.push(...page.texts("#question"));
        }
        games.push(shown);
        page.click("#restart");
      }
    }
    return games;"""
    chance, pages, expected = random.Random(0), [], []
    for position in [(10**6, 0), (10**30, 0, 0, 0), (10**5,), (2, *[0] * 9), (40, 3, 5000)]:
        result, plays = carole.liar(position=position), []
        for _ in range(8):
            turn, secret = carole.paul(result.certificate), chance.randint(1, position[0])
            lies, replies, shown = chance.sample(range(result.value), len(position) - 1), [], []
            while turn.question is not None:
                truth = any(first <= secret <= last for first, last in turn.question)
                shown.append(f"Is it in {listing(turn.question) or 'the empty set'}?")
                turn = turn.after(reply := truth != (len(replies) in lies))
                replies.append("yes" if reply else "no")
            plays.append(replies)
            expected.append([*shown, str(secret)])
        carole.draw(result.certificate, path := tmp_path / "liar.html")
        pages.append([text_of(path), plays])
    assert in_chromium(tmp_path, OPEN + script, pages) == expected
