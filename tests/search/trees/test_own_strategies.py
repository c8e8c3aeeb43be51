"""A user's function, tree or set of questions, graded in any game."""

import json

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import carole
from tests.support.forging import GONE, altered
from tests.support.games import EXAMPLES, rows_of, table, tables

TREE = {  # for `number 3 --stop know`
    "graph": {"root": "top"},
    "nodes": [
        {"id": "top", "question": "1"},
        {"id": 1, "secrets": ["1"]},
        {"id": "rest", "question": 2},
        {"id": 2, "secrets": [2]},
        {"id": 3, "secrets": ["3"]},
    ],
    "edges": [
        {"source": "top", "target": 1, "reply": "correct"},
        {"source": "top", "target": "rest", "reply": "higher"},
        {"source": "rest", "target": 2, "reply": "correct"},
        {"source": "rest", "target": 3, "reply": "higher"},
    ],
}


def test_a_function_of_the_candidates():
    mine, his = (carole.bits(7, strategy=s) for s in (min, "try-possible"))
    assert (mine.total, mine.histogram, mine.problem["strategy"]) == (610, his.histogram, "min")
    halving = carole.number(20, strategy=lambda left: left[len(left) // 2], minimize="mean")
    assert (halving.total, halving.optimum.total, halving.status) == (74, 74, "proved")


def test_a_function_of_the_history():
    seen = []

    def in_turn(candidates, history):
        seen.append((candidates, history))
        return 2 + len(history)

    game = carole.Game(range(12), range(2, 6), lambda q, s: s % q)
    assert carole.solve(game, strategy=in_turn).histogram == {3: 12}
    assert ([5, 11], [(2, 1), (3, 2)]) in seen
    for candidates, history in seen:
        assert candidates == [s for s in range(12) if all(s % q == r for q, r in history)]


def test_a_question_that_tells_nothing_still_counts():
    game = table(rows_of("000 012"))
    assert carole.solve(game, strategy=lambda left, history: 1 + len(history)).value == 2


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (
            lambda left: "000",
            "loops: after .* it asks '000' again, with '011', '101' and",
        ),
        (lambda left: 5, "at the start: 5 is not a question of this game, such as '111'"),
        (lambda left: None, "None is not a question"),
        (lambda: "000", r"must take \(candidates\) or"),
        (["000"], "or with fixed=True a list"),
        (5, "not 5"),
    ],
)
def test_a_faulty_function(function, message):
    with pytest.raises(carole.InputError, match=message):
        carole.bits(3, strategy=function)


def test_a_functions_own_error_comes_through():
    with pytest.raises(ZeroDivisionError):
        carole.bits(3, strategy=lambda left: 1 // 0)


def test_ctrl_c_in_a_function():
    def interrupted(candidates):
        raise KeyboardInterrupt

    with pytest.raises(carole.Interrupted) as caught:
        carole.bits(3, strategy=interrupted)
    assert (caught.value.result.status, caught.value.result.upper) == ("bounds", None)


@settings(max_examples=40)
@given(tables(), st.sampled_from(["know", "name"]))
def test_a_results_tree_grades_as_optimal(rows, stop):
    best = carole.solve(table(rows), minimize="mean", stop=stop, proof=False)
    again = carole.solve(table(rows), minimize="mean", stop=stop, proof=False, strategy=best.tree)
    assert (again.value, again.worst) == (best.value, best.worst)


def test_a_tree_for_naming_serves_for_knowing():
    tree = carole.number(7).tree
    assert carole.number(7, strategy=tree, stop="know").histogram == {1: 1, 2: 6}
    with pytest.raises(carole.InputError, match=r"without naming 1\. With --stop know"):
        carole.number(7, strategy=carole.number(7, stop="know").tree)


@pytest.mark.parametrize("command", [("mastermind", 2, 3), ("tree", EXAMPLES / "digits.csv")])
def test_a_drawn_tree_is_read_back(command, run, tmp_path):
    drawn = run(*command, "--draw", tmp_path / "tree.json", "--json").json
    read = run(*command, "--strategy", tmp_path / "tree.json", "--json").json
    assert (read["value"], read["total"]) == (drawn["value"], drawn["total"])


def test_shared_nodes_and_parallel_edges():
    tree = networkx.MultiDiGraph(root=0)
    tree.add_nodes_from([(0, {"question": 1}), (1, {"question": 2})])
    tree.add_nodes_from([(2, {"secrets": ["a", "c"]}), (3, {"secrets": ["b", "d"]})])
    for source, target, reply in [(0, 1, 0), (0, 1, 1), (1, 2, 0), (1, 3, 1)]:
        tree.add_edge(source, target, reply=reply)
    assert carole.solve(table(rows_of("0011 0101")), strategy=tree).histogram == {2: 4}


def test_a_tree_in_a_file(run, write):
    path = write(json.dumps(TREE), "tree.json")
    record = run("number", 3, "--stop", "know", "--strategy", path, "--json").json
    assert (record["value"], record["total"], record["optimum"]["value"]) == ("2", "5", "1")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"edges 3": GONE}, "node 'rest': there is no edge for the reply 'higher'. It leaves 3,"),
        ({"edges 1": GONE}, "node 'top': there is no edge for the reply 'higher'. It leaves 2 and"),
        ({"edges 3 target": "top"}, "the tree loops: 'top' -> 'rest' -> 'top'"),
        ({"edges 1 target": 3}, "ends after 1 -> 'higher', with 2 and 3 still possible"),
        ({"edges 3 target": 2}, "node 2: 3 ends here, after 1 -> 'higher', 2 -> 'higher', but"),
        ({"edges 3 reply": "correct"}, "two edges have the reply 'correct'"),
        ({"edges 3 reply": GONE}, 'has no "reply"'),
        ({"edges 3 source": 2}, "leaves a leaf"),
        ({"edges 3 target": 9}, "node 9: an edge has this end, but there is no such node"),
        ({"edges 3 target": [3]}, 'item 4 of "edges" needs "target"'),
        ({"nodes 2 question": "4"}, "node 'rest': '4' is not a question of this game"),
        ({"nodes 2 question": GONE}, 'either a "question" or "secrets"'),
        ({"nodes 3 secrets": "2"}, "must be a list"),
        ({"nodes 3 id": 1}, "two nodes with this id"),
        ({"nodes 3": None}, 'item 4 of "nodes" needs "id"'),
        ({"graph root": 0}, "this is the root, but there is no such node"),
        ({"graph root": GONE}, '"graph" needs "root"'),
        ({"edges": GONE}, 'lists of "nodes" and "edges"'),
        ({"adversary": []}, "this is a certificate"),
    ],
)
def test_a_faulty_tree(changes, message, run, write):
    path = write(json.dumps(altered(TREE, changes)), "tree.json")
    done = run("number", 3, "--stop", "know", "--strategy", path)
    assert (done.status, done.out) == (2, "")
    assert str(path) in done.err
    assert message in done.err


@pytest.mark.parametrize(
    ("text", "more", "message"),
    [
        ("01\n10\n", [], "For one question a line, add --fixed"),
        ("[" * 100_000, [], "nested too deeply"),
        ("[]", [], "a tree is an object"),
        (json.dumps(TREE), ["--fixed"], "--fixed needs one question a line"),
        ("00\n\n1\n", ["--fixed"], "line 3: '1' is not a question of this game, such as '11'"),
        ("00\n11\n", ["--fixed"], "does not tell apart '01' and '10': both reply 1, 1."),
        ("# none\n", ["--fixed"], "does not tell apart '00' and '01': it is empty."),
    ],
    ids=range(7),
)
def test_a_faulty_file(text, more, message, run, write):
    done = run("bits", 2, "--strategy", write(text, "own.json"), *more)
    assert (done.status, message in done.err) == (2, True), done.err


@pytest.mark.parametrize("text", ["00\r\n01", '\ufeff"00",,\n\n,,\n"01";\n', "# two\n 00\t\n01 \n"])
def test_a_set_as_people_save_it(text, write):
    assert carole.bits(2, fixed=True, strategy=write(text)).questions == ["00", "01"]


def test_a_question_that_looks_like_a_comment(write):
    game = carole.Game("ab", ["# legs", ' "x",'], lambda q, s: s)
    result = carole.solve(game, fixed=True, strategy=write('# legs\n# no\n "x",\n'))
    assert result.questions == ["# legs", ' "x",']


@given(tables(), st.data())
def test_a_set_for_any_table(rows, data):
    asked = data.draw(st.lists(st.integers(1, len(rows[0]) - 1), unique=True))

    def alike(row, k):
        return [other for other in rows if all(other[q] == row[q] for q in asked[:k])]

    def settled(group):
        return len({row[0] for row in group}) == 1 or len({tuple(row[1:]) for row in group}) == 1

    if not all(settled(alike(row, len(asked))) for row in rows):
        with pytest.raises(carole.InputError, match=r"does not tell apart ('.') and (?!\1)"):
            carole.solve(table(rows), fixed=True, strategy=asked)
        return
    result = carole.solve(table(rows), fixed=True, strategy=asked, proof=False)
    assert result.value == len(asked) >= result.optimum.value
    for row, (name, replies) in zip(rows, result.replies, strict=True):
        star = next(k for k in range(len(asked) + 1) if settled(alike(row, k)))
        assert (name, replies) == (row[0], [row[q] for q in asked[:star]])
        assert set(result.decode(replies)) == {other[0] for other in alike(row, star)}
    assert str(result)
