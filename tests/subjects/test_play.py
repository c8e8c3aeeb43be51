"""Games at the terminal, played by scripts that read the prompts."""

import io
import itertools
import random
import re
import sys

import pytest
from hypothesis import given, settings

import carole
from tests.support import brute
from tests.support.games import EXAMPLES, rows_of, table, tables


@pytest.fixture
def typing(run, tmp_path, monkeypatch):
    """Play a result's game on the command line, with some lines on standard input."""

    def typing(result, lines, *options):
        result.certificate.save(tmp_path / "c.json")
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return run("play", tmp_path / "c.json", *options)

    return typing


@pytest.fixture
def answering(capsys, monkeypatch):
    """Play with a function from each prompt, and its number, to what is typed."""

    def answering(result, answer, **options):
        def typed(prompt):
            number, text = re.fullmatch(r"(\d+)\. (.*?)(?: \[.*\])? > ", prompt).groups()
            return str(answer(text, int(number)))

        monkeypatch.setattr("builtins.input", typed)
        monkeypatch.setattr(sys, "stdin", io.StringIO())
        return carole.play(result.certificate, **options)

    return answering


def holds(question, secret):
    if bound := re.fullmatch(r"Is it at most (\d+)\?", question):
        return secret <= int(bound[1])
    ranges = re.findall(r"(\d+)(?:\.\.(\d+))?", question)
    return any(int(first) <= secret <= int(last or first) for first, last in ranges)


@settings(max_examples=15)
@given(tables())
def test_carole_finds_every_object(answering, rows):
    for result in (carole.solve(table(rows)), carole.solve(table(rows), fixed=True)):
        for row in rows:
            played = answering(result, lambda question, _, row=row: row[int(question)])
            assert (row[0] in played.secrets, played.asked <= result.value) == (True, True)


@pytest.mark.parametrize(
    ("n", "k", "fixed"),
    [(5, 1, False), (10**20, 3, False), pytest.param(11, 2, True, marks=pytest.mark.slow)],
)
def test_carole_finds_the_number_and_names_the_lies(n, k, fixed, answering, capsys):
    result, chance = carole.liar(n, lies=k, fixed=fixed), random.Random(0)
    for told in [*range(k + 1)] * 3:
        secret, lies = chance.randint(1, n), sorted(chance.sample(range(1, result.value + 1), told))
        played = answering(result, lambda q, i, s=secret, lies=lies: holds(q, s) != (i in lies))
        happened = [i for i in lies if i <= played.asked]
        assert (played.secrets, played.lies) == ([secret], happened)
        out = capsys.readouterr().out
        assert ("You told no lie." in out) == (not happened)
        assert [int(i) for i in re.findall(r"^  (\d+)\. Is it", out, re.MULTILINE)] == happened


def test_words_for_replies(typing):
    for lines in (["higher", "lower", "correct"], ["H", " < ", "y"], ["too low", "Less.", "="]):
        assert "It is 5. That took 3 questions." in typing(carole.number(7), lines).out
    done = typing(carole.mastermind(2, 3), ["maybe", "0 2", "quit"])
    assert "'maybe' is not a reply. Type one of: 0B 0W" in done.out
    assert re.search(r"^2\. guess|No secret gives", done.out, re.MULTILINE)
    colours = carole.solve(table([["a", "green"], ["b", "grey"], ["c", "undo"], ["d", "umber"]]))
    assert "'gre' could mean green / grey." in typing(colours, ["gre", "GREY"]).out
    assert "It is c." in typing(colours, ["undo"]).out
    assert "nothing to undo" in typing(colours, ["/undo", "um"]).out


def test_wordle(typing):
    result = carole.wordle(["bill", "fill", "hill", "mill", "undo"], guesses=["bump"], first="bump")
    for marks in ("--Y-", "..y.", "0 0 1 0", "⬛⬛🟨⬛"):
        assert "It is mill." in typing(result, [marks, "gggg"]).out
    out = typing(result, ["undo", "bum", "BUMP", "/undo", "/quit"], "--guess").out
    assert "the first guess must be bump" in out.split("> undo")[1]
    assert "'bum' is not a question" in out
    assert "guess bump: ----. 2 candidates left.\n2. Guess > /undo\nUndone." in out


def test_undo_and_who(typing):
    done = typing(carole.number(7), ["l", "who", "undo", "undo", "", "h", "help", "c"])
    assert done.status == 0
    assert "> who\n1, 2, 3.\n" in done.out
    assert "Undone.\n1. guess 4" in done.out
    assert done.out.endswith("It is 6. That took 2 questions.\n")


def test_contradictory_replies_are_named(typing):
    done = typing(carole.number(15), ["higher", "lower", "lower", "lower", "higher", "y"])
    assert "contradicts reply 1. No secret gives all of these:\n  1. guess 8: higher\n" in done.out
    assert "contradicts reply 3. No secret gives all of these:\n  3. guess 10: lower\n" in done.out
    assert "It is 9." in done.out


def test_the_end_of_the_input_and_giving_up(typing):
    done = typing(carole.number(7), ["higher"])
    assert (done.status, "ended before the game did" in done.err) == (2, True)
    assert typing(carole.number(7), ["quit"]).status == 0
    assert carole.play(carole.number(7).certificate, inputs=["h", "q"]).secrets is None
    for inputs in ("yes", [True]):
        with pytest.raises(carole.InputError, match="inputs"):
            carole.play(carole.liar(4, lies=1).certificate, inputs=inputs)


@settings(max_examples=25)
@given(tables())
def test_the_adversary_gives_a_hardest_reply(capsys, rows):
    for stop, q in itertools.product(("know", "name"), {1, len(rows[0]) - 1}):
        certificate = carole.solve(table(rows), stop=stop).certificate
        capsys.readouterr()
        carole.play(certificate, guess=True, inputs=[str(q), "quit"])
        if given := re.search(rf"^{q}: (\d)\.", capsys.readouterr().out, re.MULTILINE):
            parts = {r[q]: [row for row in rows if row[q] == r[q]] for r in rows}
            values = {reply: brute.optimum(part, stop=stop) for reply, part in parts.items()}
            assert values[given[1]] == max(values.values())
        else:
            assert brute.optimum(rows, stop=stop) == 0


@pytest.mark.parametrize("stop", ["know", "name"])
def test_the_adversary_at_bits_gives_a_hardest_reply(stop, capsys):
    certificate, chance = carole.bits(4, stop=stop).certificate, random.Random(0)
    for _ in range(10):
        rows = [[s, *(4 - (s ^ guess).bit_count() for guess in range(16))] for s in range(16)]
        guesses = [f"{chance.getrandbits(4):04b}" for _ in range(3)]
        carole.play(certificate, guess=True, inputs=[*guesses, "quit"])
        for guess, reply in re.findall(r"^guess (\d+): (\d)", capsys.readouterr().out, re.M):
            q = 1 + int(guess, 2)
            parts = {r[q]: [row for row in rows if row[q] == r[q]] for r in rows}
            values = {r: brute.optimum(p, stop=stop, win=4) * (r < 4) for r, p in parts.items()}
            assert values[int(reply)] == max(values.values())
            rows = parts[int(reply)]


def test_the_hardest_reply_need_not_be_the_largest(typing):
    result = carole.solve(table(rows_of("0000111 0123000 0000100 0000010")))
    assert "1: 1. 3 candidates left." in typing(result, ["1", "quit"], "--guess").out


@pytest.mark.parametrize("seed", range(4))
def test_no_guesser_beats_the_optimum(seed, answering):
    chance = random.Random(seed)
    games = [
        (carole.number(20), lambda: chance.randint(1, 20)),
        (carole.bits(5), lambda: f"{chance.getrandbits(5):05b}"),
        (carole.mastermind(3, 3), lambda: " ".join(chance.choices("123", k=3))),
        (carole.liar(5, lies=1), lambda: ",".join(chance.sample("12345", 2))),
    ]
    for result, question in games:
        played = answering(result, lambda *_, question=question: question(), guess=True)
        assert played.asked >= result.value
        assert len(played.secrets) == 1 >= len(played.lies)


def test_the_verdict_on_the_guesser(typing):
    best = typing(carole.number(7), ["4", "guess 2", "1"], "--guess").out
    assert "It is 1. You took 3 questions, and nobody can be sure of fewer." in best
    slow = typing(carole.number(7), ["4", "9", "1", "2", "3"], "--guess").out
    assert "'9' is not a question" in slow
    assert "You took 4 questions; 3 would do. Question 2 was the first to lose ground." in slow


def test_asking_about_a_table(typing):
    result = carole.tree(EXAMPLES / "dictionary.txt", stop="name")
    out = typing(result, ["1", "undo", "play with", "is it", "quit"], "--guess").out
    assert "  1. Is it an animal?" in out
    assert "Is it an animal?: no." in out
    assert "Can you play with it?: " in out
    assert "'is it' could mean" in out


def test_asking_a_liar(typing):
    lines = ["0", "2..1", "1,000", "odd", "<= 1", "1", "who", "> 1"]
    out = typing(carole.liar(2, lies=1), lines, "--guess").out
    for words in ("no number in it", "Commas part", "not a set of numbers", "0 is not in 1..2"):
        assert words in out
    assert "1..2 after 1 lie" in out.replace("1, 2", "1..2")
    assert re.search(r"You took 3 questions, and nobody.*\nI lied in reply \d:", out)


def test_an_adversary_out_of_time_says_so(typing, monkeypatch):
    monkeypatch.setattr("carole.subjects.trees.play.THINKING_SECONDS", -1)
    out = typing(carole.number(20), ["5", "quit"], "--guess").out
    assert "higher. 15 candidates left. (I ran out of time" in out


def test_names_are_shown_and_not_obeyed(typing):
    result = carole.solve(carole.Game(["a\x1b[2J", "b"], ["q\x07"], lambda q, s: f"\x1b{len(s)}"))
    for options, line in (((), "\\x1b5"), (("--guess",), "1")):
        out = typing(result, ["\x1b", line], *options).out
        assert ("It is a\\x1b[2J." in out, out.replace("\n", "").isprintable()) == (True, True)


@pytest.mark.slow
def test_a_code_is_not_a_game(typing):
    done = typing(carole.hats(3), [])
    assert (done.status, "no tree of questions to play" in done.err) == (2, True)
