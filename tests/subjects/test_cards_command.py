"""`carole cards`: its output, its refusals and its plots."""

import signal
from fractions import Fraction
from itertools import count

import numpy as np
import pytest

import carole
from carole.drawing import card_plots
from carole.exact.cards.strategies import STRATEGIES

SMALL = "cards", "--ranks", 4, "--suits", 2


def test_json_of_one_strategy(run):
    record = run(*SMALL, "--strategy", "least-error", "--simulate", 10, "--json").json
    assert record["problem"] == {
        "game": "cards",
        "ranks": "4",
        "suits": "2",
        "strategy": "least-error",
    }
    assert record["status"] == "computed"
    assert record["value"] == record["lower"] == record["upper"] == record["error"] == "99/1120"
    assert sum(map(Fraction, record["turns"]["correct"])) == Fraction(record["correct"])
    assert record["simulation"]["games"] == "10"
    assert record["simulation"]["correct"]["standard_error"] > 0


def test_json_of_the_comparison_is_a_list_with_gaps(run):
    records = run(*SMALL, "--json").json
    assert [record["problem"]["strategy"] for record in records] == [*STRATEGIES]
    assert records[0]["value"] == records[0]["correct"] == "1009/140"
    assert records[0]["gap"] == {"correct": "3/35", "error": "3/280"}
    assert records[0]["variance"]["correct"] == "10079/19600"


@pytest.mark.parametrize("deck", [(1, 1), (1, 4), (2, 3), (3, 1)], ids=str)
def test_decks_with_no_error_print_and_simulate(run, deck):
    done = run("cards", "--ranks", deck[0], "--suits", deck[1], "--turns", "--simulate", 5)
    assert (done.status, done.err) == (0, "")
    assert (
        f"have {deck[0] * deck[1]}.000000 correct turns a game, or a mean error of 0.0" in done.out
    )


def test_seen_and_remaining_cards_agree(run):
    seen = run("cards", "--suits", 1, "--seen", "a 2,3, 4,5,6,7,8,T", "--json").json
    assert seen == run("cards", "--suits", 1, "--remaining", "K,q,9,11", "--json").json
    assert seen[0]["problem"]["remaining"] == ["9", "11", "12", "13"]
    assert carole.cards("least-error", remaining="K").advice == (13, None, None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--ranks 0", "--ranks must be at least 1"),
        ("--suits 0", "--suits must be at least 1"),
        ("--ranks -3", "--ranks: '-3' is negative"),
        ("--suits 1.5", "not a whole number"),
        ("--ranks 10^100", "the limit is 1,000 cards"),
        ("--ranks 1 --suits 201", "200 suits"),
        ("--strategy 5", "is not one of 1, 2a"),
        ("--strategy least-error --ranks 16", "with 4 suits the limit is 15 ranks"),
        ("--strategy 3b --ranks 46", "with 4 suits the limit is 45 ranks"),
        ("--ranks 46", "too large for strategy 3b"),
        ("--variance", "exact variances: with 4 suits the limit is 8 ranks"),
        ("--simulate 1", "--simulate must be at least 2"),
        ("--seed -1", "negative"),
        ("--remaining 14", "not a rank from 1 to 13"),
        ("--remaining 0", "not a rank from 1 to 13"),
        ("--remaining 2,X", "'X' is not a number"),
        ("--remaining 4,4,4,4,4", "5 cards of rank 4"),
        ("--remaining ,", "no card is left"),
        ("--ranks 12 --remaining Q", "letters are for a deck of 13"),
        ("--ranks 1 --suits 1 --seen 1", "no card is left"),
        ("--seen 1 --remaining 1", "not both"),
        ("--seen 1 --strategy 2a", "Advice is for --strategy most-correct"),
        ("--seen 1 --simulate 10", "Advice is for one turn"),
        ("--seen 1 --plot a.png", "Advice is for one turn"),
        ("--plot a.gif", ".png, .svg, .pdf"),
        ("--plot nowhere/a.png", "does not exist"),
    ],
)
def test_bad_input(run, arguments, message):
    done = run("cards", *arguments.split())
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_a_comparison_says_when_it_leaves_out_the_least_error(run):
    done = run("cards", "--ranks", 35, "--suits", 1, "--json")
    assert done.status == 0
    assert "left out: with 1 suit the limit is 34 ranks" in done.err
    assert [record["gap"]["error"] for record in done.json] == [None] * 7


def test_a_deck_too_large_to_count_can_be_simulated(run):
    done = run("cards", "--ranks", 20, "--strategy", "least-error", "--simulate", 10, "--json")
    assert (done.status, done.json["value"], done.json["error"]) == (3, None, None)
    assert 0 < done.json["simulation"]["error"]["mean"] < 19


@pytest.mark.parametrize("name", [None, *STRATEGIES])
def test_a_time_limit_gives_bounds(run, name):
    done = run("cards", "--time-limit", 0, *(["--strategy", name] if name else []))
    assert done.status == 3
    assert "Status: bounds (stopped early" in done.out


def test_ctrl_c_keeps_the_games_played():
    calls = count()

    def strategy(counts, low, high):
        if next(calls) == 500:
            signal.raise_signal(signal.SIGINT)
        return low

    with pytest.raises(carole.Interrupted) as stop:
        carole.cards(strategy, simulate=10**9)
    assert 2 <= stop.value.result.simulation.games < 1000


def test_boxes_agree_with_the_scores_listed():
    distribution = {0: 1, 7: 2, 9: 30, 10: 40, 12: 26, 16: 1, 17: 1}
    scores = np.repeat([*distribution], [*distribution.values()])
    box = card_plots.box_of(distribution)
    assert [box["q1"], box["med"], box["q3"]] == np.percentile(scores, [25, 50, 75]).tolist()
    assert (box["whislo"], box["whishi"], box["fliers"]) == (7, 16, [0, 17])


def test_the_figure_shows_the_exact_curves_and_the_boxes():
    result = carole.cards("3b", ranks=5, suits=2, simulate=50)
    figure = card_plots.figure_of({"3b": card_plots.Series(result.turns, result.simulation)}, "")
    error_box, _, error, correct, _ = figure.axes
    assert "50 simulated games" in error_box.get_title()
    assert [*error.lines[0].get_ydata()] == [*map(float, result.turns.error)]
    assert [*correct.lines[0].get_ydata()] == [*map(float, result.turns.correct)]


def test_a_plot_is_written(run, tmp_path):
    assert run(*SMALL, "--plot", tmp_path / "a.png").status == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", card_plots.FORMATS)
@pytest.mark.parametrize(("ranks", "games"), [(1, 5), (5, None)])
def test_plots_are_repeatable(tmp_path, suffix, ranks, games):
    for name in "ab":
        carole.cards(ranks=ranks, suits=1, simulate=games).plot(tmp_path / f"{name}{suffix}")
    assert (tmp_path / f"a{suffix}").read_bytes() == (tmp_path / f"b{suffix}").read_bytes()


def test_without_matplotlib_it_says_how_to_get_it(run, tmp_path, monkeypatch):
    monkeypatch.setattr(card_plots, "find_spec", lambda name: None)
    done = run("cards", "--plot", tmp_path / "a.png")
    assert done.status == 2
    assert "carole[plot]" in done.err
