"""The variants of the liar game as users meet them: in tables, diagrams, play and explain."""

import json
import random

import pytest

import carole
from carole.drawing import channels
from carole.drawing.channels import reply_words
from carole.drawing.liar import listing
from carole.search.liar.turn import joined
from carole.subjects.liar.variants.solving import certified_start
from tests.drawing.test_consumers import OPEN
from tests.support import brute_channels as brute
from tests.support.brute_channels import HALF, PATHOLOGICAL, TERNARY, VARIANTS
from tests.support.consumers import in_chromium, needs

every_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
LARGE = [(10**18, 2, TERNARY), (10**5, 1, HALF), (20, 2, HALF), (10**9, 3, PATHOLOGICAL)]


def holds(ranges, number):
    return any(first <= number <= last for first, last in ranges)


def alive(position, said, variant):
    """The numbers that fit some questions and replies, by the rules as the manual words them."""
    told = [lies for lies, count in enumerate(position) for _ in range(count)]
    fitting = []
    for number, lies in enumerate(told, 1):
        false = [reply for sets, reply in said if not holds(sets[reply], number)]
        if lies + len(false) < len(position) and not ("half_lies" in variant and 0 in false):
            fitting.append(number)
    return fitting


@every_variant
@pytest.mark.parametrize("position", [(1, 0), (7, 0), (2, 0, 0), (1, 2, 3), (0, 0, 5), (9,)])
def test_the_tree_meets_the_goal_for_all_replies(variant, position):
    result = carole.liar(position=position, **variant)
    tree = result.tree
    words = ["yes", "no"] if "replies" not in variant else "abcd"[: variant["replies"]]
    waiting = [(0, [])]
    while waiting:
        node, said = waiting.pop()
        left = alive(position, said, variant)
        if "secrets" in tree.nodes[node]:
            assert tree.nodes[node]["secrets"] == left
            if "pathological" in variant:
                assert left and len(said) == result.value
            else:
                assert len(left) == 1 and len(said) <= result.value
            continue
        sets = tree.nodes[node]["sets"]
        assert all(sum(holds(each, number) for each in sets) == 1 for number in left)
        children = {edge["reply"]: child for child, edge in tree[node].items()}
        for reply, word in enumerate(words):
            later = [*said, (sets, reply)]
            if word in children:
                waiting.append((children[word], later))
            else:
                assert "pathological" not in variant and not alive(position, later, variant)


def random_game(result, chance):
    """The rounds and the replies of a game against replies that are allowed, but random."""
    rounds = [certified_start(result.certificate)]
    replies = []
    while not (now := rounds[-1]).is_over:
        words = reply_words(now.rules)
        reply = chance.choice([r for r in range(len(words)) if any(now.after(r).piles)])
        replies.append(words[reply])
        rounds.append(now.after(reply))
    return rounds, replies


@pytest.mark.parametrize(("n", "lies", "variant"), LARGE, ids=str)
def test_playing_with_large_numbers(n, lies, variant):
    result = carole.liar(n, lies=lies, **variant)
    _, replies = random_game(result, random.Random(0))
    game = carole.play(result.certificate, inputs=replies)
    assert game.secrets and game.asked <= result.value and len(game.lies) <= lies
    assert game.asked == result.value or "pathological" not in variant
    assert not ("half_lies" in variant and any(replies[i - 1] == "yes" for i in game.lies))


@pytest.mark.slow
@needs("chromium")
def test_the_web_page_plays_the_same_game(tmp_path):
    script = """
    const games = [];
    for (const [html, replies] of data) {
      const page = await open(html);
      for (const reply of replies)
        page.click("#replies button", page.texts("#replies button").indexOf(reply));
      games.push([...page.texts("#progress"), ...page.texts("#question")]);
    }
    return games;"""
    pages = []
    expected = []
    for n, lies, variant in [*LARGE, (5, 1, TERNARY), (30, 1, HALF | PATHOLOGICAL)]:
        result = carole.liar(n, lies=lies, **variant)
        rounds, replies = random_game(result, random.Random(1))
        result.draw(path := tmp_path / "variant.html")
        pages.append([path.read_text(encoding="utf-8"), replies])
        ending = "No question is left. Still alive:" if "pathological" in variant else "It is"
        expected.append([ending, listing(joined(rounds[-1].piles))])
    assert in_chromium(tmp_path, OPEN + script, pages) == expected


def test_a_false_yes_is_refused_with_half_lies(capsys):
    certificate = carole.liar(position=(0, 2), **TERNARY).certificate
    assert carole.play(certificate, inputs=["c", "b"]).secrets == [2]
    assert "no number fits" in capsys.readouterr().out
    # Two "yes" are true, so they find one of six numbers, where the ordinary game would go on.
    game = carole.play(carole.liar(6, lies=1, **HALF).certificate, inputs=["yes", "yes"])
    assert (game.secrets, game.lies) == ([1], [])


def test_the_user_asks_with_three_replies(capsys):
    certificate = carole.liar(3, lies=1, **TERNARY).certificate
    game = carole.play(certificate, guess=True, inputs=["1|2|3", "1,2|2", "1|2", "1|2", "1|2"])
    out = capsys.readouterr().out
    assert "Name at most 2 sets" in out and "2 cannot be in two sets" in out
    assert game.asked == 3 and "nobody can be sure of fewer" in out


def test_the_user_keeps_a_number_alive_or_fails_to(capsys):
    certificate = carole.liar(2, lies=1, **PATHOLOGICAL).certificate
    assert len(carole.play(certificate, guess=True, inputs=["1", "1", "1"]).secrets) == 1
    assert "You win." in capsys.readouterr().out
    assert carole.play(certificate, guess=True, inputs=["1..2", "1..2"]).secrets == []
    assert "Question 1 was the first to lose ground" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("q", "lies", "variant", "words"),
    [
        (4, 1, TERNARY, "It weighs 90, over 3^4 = 81."),
        (5, 1, TERNARY, "After 1 question it is at least 86, over 3^4 = 81."),
        (8, 3, TERNARY, "So Paul would have to win (10, 0, 0) in 6 questions, which weighs 730"),
        (8, 1, PATHOLOGICAL, "After 1 question it is at most 127, under 2^7 = 128."),
        (19, 4, PATHOLOGICAL, "So he has 4492 to spare"),
        (19, 4, PATHOLOGICAL, "must waste 7649"),
        (9, 3, PATHOLOGICAL, "Every question about (5, 0, 0, "),
        (5, 1, HALF, "every position (x_0, x_1, ...) that he wins in 5 questions has"),
        (5, 2, HALF, "she gives it"),
    ],
    ids=str,
)
def test_explanations(q, lies, variant, words):
    argument = carole.explain(carole.liar(questions=q, lies=lies, **variant).certificate).argument
    assert words in " ".join(argument)
    assert argument[-1].startswith("So Paul cannot be sure to")


@every_variant
def test_who_wins(variant):
    for q in range(6):
        result = carole.liar(position=(2, 1), questions=q, **variant)
        assert (result.status, result.wins) == ("proved", brute.wins((2, 1), q, **variant))


@pytest.mark.parametrize(
    ("arguments", "cells"),
    [
        ("--questions 3..5 --lies 1 --replies 2..3", 6),
        ("2..5 --lies 1..2 --half-lies", 8),
        ("--position 1..2,3 --pathological", 2),
        ("4..5 --questions 3..6 --lies 1 --half-lies", 2),
        ("4..5 --questions 3..6 --lies 1 --pathological", 2),
    ],
)
def test_a_folder_is_accepted(run, tmp_path, arguments, cells):
    folder = tmp_path / "table"
    assert run("liar", *arguments.split(), "--jobs", 1, "--certificate", folder).status == 0
    assert f"accepted. Cells: {cells} proved." in run("verify", folder).out


@pytest.mark.parametrize("suffix", [".svg", ".txt", ".json", ".graphml"])
@pytest.mark.parametrize("n", [4, 300])
def test_a_saved_certificate_is_drawn(tmp_path, n, suffix):
    result = carole.liar(n, lies=1, **TERNARY)
    carole.draw(result.certificate, path := tmp_path / f"strategy{suffix}")
    assert "Is it in a" in path.read_text(encoding="utf-8")
    if suffix == ".json":
        assert json.loads(path.read_bytes())["graph"]["start"] == [str(n), "0"]


@pytest.mark.parametrize("variant", [TERNARY, HALF, PATHOLOGICAL], ids=str)
def test_a_graph_over_positions_follows_the_rules(variant):
    graph = carole.liar(3000, lies=1, **variant).tree
    assert graph.nodes[0]["position"] == (3000, 0)
    for node, later, edge in graph.edges(data=True):
        clean, _ = graph.nodes[node]["position"]
        for word in edge["replies"]:
            reply = {"yes": 0, "no": 1, "a": 0, "b": 1, "c": 2}[word]
            true = graph.nodes[node]["parts"][reply]
            lied = 0 if variant == HALF and word == "yes" else clean - true[0]
            after = (true[0], true[1] + lied)
            assert graph.nodes[later].get("position", after) == after
            assert "position" in graph.nodes[later] or sum(after) == 1 or variant == PATHOLOGICAL


def test_with_too_many_positions_the_steps_are_drawn(monkeypatch):
    monkeypatch.setattr(channels, "MOST_POSITIONS", -100)
    result = carole.liar(3000, lies=1, **TERNARY)
    assert len(result.tree) == len(json.loads(bytes(result.certificate))["strategy"]) + 1


def test_without_a_proof_there_is_still_a_strategy():
    result = carole.liar(6, lies=1, proof=False, **HALF)
    assert (result.status, result.value, result.certificate) == ("computed", 4, None)
    assert result.tree.nodes[0]["position"] == (6, 0)


def test_a_time_limit_gives_true_bounds():
    result = carole.liar(questions=14, lies=2, time_limit=0.5, **HALF)
    assert result.status == "bounds" and result.lower <= 760 <= result.upper


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("9 --lies 1 --replies 1", "--replies"),
        ("9 --lies 1 --replies 27", "26"),
        ("9 --lies 1 --replies 3 --half-lies", "--half-lies is for yes and no"),
        ("9 --lies 1 --replies 3 --fixed", "cannot go with"),
        ("9 --lies 1 --half-lies --ask threshold", "cannot go with"),
        ("9 --lies 1 --pathological --exhaustive", "cannot go with"),
        ("9 --lies 1 --pathological --strategy spencer", "cannot go with"),
        ("9 --lies 20 --replies 3", "out of reach"),
        ("--questions 2000 --lies 1 --replies 3", "at most 1000 questions"),
        ("10^900 --lies 1 --pathological", "this start needs more"),
        ("--questions 60 --lies 1 --half-lies", "out of reach"),
        ("--questions 14 --lies 2 --half-lies", "--time-limit would give bounds"),
        ("10^6 --lies 2 --half-lies", "this start needs more"),
        ("10^6 --lies 1 --half-lies --pathological", "this start needs more"),
    ],
)
def test_refusals(run, arguments, words):
    done = run("liar", *arguments.split())
    assert done.status == 2 and words in done.err and not done.out


def test_the_pathological_game_never_speaks_of_keeping_one_of_no_numbers(run, tmp_path):
    file = tmp_path / "one.json"
    asked = "liar", "--questions", 1, "--lies", 1, "--pathological", "--certificate", file
    assert "even if he starts with just 1." in run(*asked).out
    assert "With no numbers, there is none to keep alive." in run("explain", file).out


def test_a_false_yes_is_said_to_remove_a_number(run, tmp_path):
    file = tmp_path / "half.json"
    asked = "liar", "--questions", 3, "--lies", 1, "--pathological", "--half-lies"
    assert '"yes" removes every number outside' in run(*asked, "--certificate", file).out
    assert "Take (0, 0)" not in run("explain", file).out
