"""Drawing, playing and explaining tables with costs, priors, and overlapping replies."""

import itertools
import json
import random
import re
from fractions import Fraction
from functools import cache

import pytest

import carole
from tests.drawing.test_drawing import read_data

QUESTIONS = range(1, 6)


@pytest.fixture(params=range(9))
def messy(request, write):
    """Its rows, whose cells are sets, the questions' costs, and a function that solves it."""
    chance = random.Random(request.param)
    loose = request.param % 3 != 0
    priced = request.param % 3 != 1
    cells = ["x", "x", "x", "y", "y", "z", *["x/y", "y/z"] * loose]
    rows = [[f"o{i}", *chance.choices(cells, k=len(QUESTIONS))] for i in range(8)]
    costs = [None, *(Fraction(chance.randint(1, 9), 2) if priced else 1 for _ in QUESTIONS)]
    lines = [["name", *(f"q{q}" for q in QUESTIONS), "prior"]]
    lines += [[*row, chance.randint(1, 9)] for row in rows] + [["cost", *costs[1:], ""]] * priced
    path = write("".join(",".join(map(str, line)) + "\n" for line in lines))
    reading = {"weights": "prior"} | ({"costs": "cost"} if priced else {})
    sets = [(row[0], *(frozenset(cell.split("/")) for cell in row[1:])) for row in rows]
    return sets, costs, lambda **options: carole.tree(path, **reading, **options)


def parts_of(rows, q):
    replies = sorted({reply for row in rows for reply in row[q]})
    return {reply: tuple(row for row in rows if reply in row[q]) for reply in replies}


def worst_case(rows, costs):
    @cache
    def least(rows):
        splits = {q: parts_of(rows, q).values() for q in QUESTIONS}
        useful = (costs[q] + max(map(least, ps)) for q, ps in splits.items() if rows not in ps)
        return min(useful, default=0)

    return least(tuple(rows))


def test_the_export_finds_each_row_by_every_reply_that_it_allows(messy, tmp_path):
    rows, _, solve = messy
    result = solve()
    drawn = carole.draw(result.certificate, tmp_path / "key.json", merge="subtrees")
    assert str(drawn).splitlines()[0] == str(result).splitlines()[0]
    assert "(8 candidates" in str(drawn)
    root, nodes = read_data((tmp_path / "key.json").read_text())
    for row in rows:
        for at in (waiting := [root]):
            node, replies = nodes[at]
            if replies:
                waiting += [replies[reply] for reply in row[int(node["question"][1:])]]
            else:
                assert row[0] in node["secrets"]


def test_the_adversary_gives_a_dearest_reply(messy, capsys):
    rows, costs, solve = messy
    certificate = solve().certificate
    for q in QUESTIONS:
        carole.play(certificate, guess=True, inputs=[f"q{q}", "quit"])
        given = re.search(rf"^q{q}: (\w)\.", capsys.readouterr().out, re.MULTILINE)[1]
        values = {reply: worst_case(part, costs) for reply, part in parts_of(rows, q).items()}
        assert values[given] == max(values.values())


def test_carole_finds_each_row(messy, monkeypatch):
    rows, _, solve = messy
    for result, row in itertools.product((solve(), solve(fixed=True)), rows[:3]):
        monkeypatch.setattr("builtins.input", lambda text, r=row: max(r[int(text.split()[1][1:])]))
        assert row[0] in carole.play(result.certificate).secrets


def test_the_argument_is_true(messy):
    rows, costs, solve = messy
    result = solve()
    text = "\n".join(carole.explain(result.certificate).argument)
    pattern = r'To "q(\d)".* the reply "(\w)" keeps {(.*)}, which take (?:a cost of )?([\d/]+)'
    for q, reply, names, amount in re.findall(pattern, text):
        part = parts_of(rows, int(q))[reply]
        assert set(re.findall(r"o\d", names)) <= {row[0] for row in part}
        part = part if "more" in names else [row for row in part if row[0] in names]
        assert worst_case(part, costs) >= Fraction(amount)
    assert re.search(rf"So every .* {result.value}( questions)?\.$", text)
    assert "So " in carole.explain(solve(fixed=True).certificate).argument[-1]
    if all(len(cell) == 1 for row in rows for cell in row[1:]):
        result = solve(minimize="mean", depth=result.value)
        text = "\n".join(carole.explain(result.certificate).argument)
        for terms, total in re.findall(r"it is at least ([\d/ +]+) = ([\d/]+)", text):
            assert sum(map(Fraction, terms.split(" + "))) == Fraction(total) >= result.value
        assert f"a mean of at least {result.value}" in text.splitlines()[-1]


def test_costs_are_shown_and_the_dearest_path_is_marked(write, tmp_path):
    table = "name,a,b,c,d\ncost,1,9/2,1,1\nv,0,0,0,0\nw,0,1,0,0\nx,1,0,0,0\ny,1,0,1,0\nz,1,0,1,1\n"
    result = carole.tree(write(table), costs="cost")
    result.draw(tmp_path / "key.dot")
    dot = (tmp_path / "key.dot").read_text()
    costs = dict(re.findall(r"(n\d+) \[label=.*costs ([\d/]+)", dot))
    assert sum(Fraction(costs[n]) for n in re.findall(r"(n\d+) -> .*penwidth", dot)) == result.value
    result.draw(tmp_path / "key.json")
    assert "9/2" in [
        node.get("cost") for node in json.loads((tmp_path / "key.json").read_text())["nodes"]
    ]


def test_a_notebook_shows_every_reply_of_a_cell(write):
    game = carole.read_table(write("name,colour\na,red/blue\nb,red\nc,blue\nd,green\n"))
    assert "<td>red / blue</td>" in game._repr_html_()
