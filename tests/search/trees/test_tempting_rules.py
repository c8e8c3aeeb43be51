"""Rules that look sound and are not, each with a game on which it gives the wrong value."""

from fractions import Fraction

import pytest

import carole
from tests.support.games import check, csv_text, rows_of, table
from tests.support.messy import Messy, written


def solved(questions, keep=None, copies=None, win=None, **options):
    rows = [row for row in rows_of(questions) if keep is None or row[0] in keep]
    rows += [row for row in rows for _ in range((copies or {}).get(row[0], 1) - 1)]
    result = carole.solve(table(rows, win), **options)
    assert result.status == "proved"
    return result


def test_a_subset_is_no_harder_while_every_question_stays_allowed():
    questions = "W000 0W00 00W0 012W"
    assert solved(questions, win="W").value == solved(questions, keep="abc", win="W").value == 2


def test_a_subset_may_have_a_greater_mean():
    assert solved("0001 0120", minimize="mean").value == Fraction(3, 2)
    assert solved("0001 0120", keep="abd", minimize="mean").value == Fraction(5, 3)


def test_a_finer_question_does_not_replace_one_that_wins():
    assert solved("01 W0 0W", win="W", minimize="mean").total == 3


def test_counting_is_of_objects_that_can_be_told_apart():
    result = solved("0011")
    assert (result.value, result.inseparable) == (1, [["a", "b"], ["c", "d"]])


def test_huffman_needs_padding():
    assert solved("0122 0012 0120", minimize="mean").total == 6
    assert solved("0122 0012 0120", copies={"a": 2}, minimize="mean").total == 7


def test_weights_break_a_symmetry():
    assert solved("100 010 001", copies={"c": 2}, minimize="mean").total == 6


def test_the_best_mean_need_not_have_the_best_worst_case():
    questions = "012333 001122 010101"
    assert solved(questions, minimize="mean").total == 11
    assert solved(questions, minimize="mean", depth=2).total == 12


def test_a_total_within_a_depth_is_not_remembered_by_its_set_alone():
    assert solved("00010 00001 00200 10001", minimize="mean", depth=3).total == 12


def test_naming_is_not_knowing_plus_one():
    totals = [solved("W0 0W", win="W", minimize="mean", stop=s).total for s in ("know", "name")]
    assert totals == [2, 3]


def test_no_logarithm_is_rounded():
    game = carole.Game(range(125), range(3), lambda place, secret: secret // 5**place % 5)
    assert carole.solve(game).value == 3


def test_equal_entropies_tie_whatever_their_order():
    for questions in ("000112 011222", "011222 000112"):
        result = carole.solve(table(rows_of(questions)), strategy="entropy")
        assert result.tree.nodes[0]["question"] == 1


def test_secrets_61_or_64_apart_are_not_confused():
    # Python hashes 1 << 61 as 1, and a machine shifts by 64 as by 0. Here 0, 61 and 64 go together.
    rows = [[i, 0 if i in (0, 61, 64) else i, i == 61, i == 64] for i in range(65)]
    result = carole.solve(table(rows), minimize="mean")
    assert (result.status, result.worst, result.total) == ("proved", 3, 65 + 3 + 2)


def test_a_fixed_set_is_not_an_adaptive_strategy():
    assert [solved("0011 0100 0001", fixed=fixed).value for fixed in (False, True)] == [2, 3]
    problem = {"game": "table", "objects": "rows", "minimize": "fixed", "stop": "know"}
    problem |= {"questions": list("pqr"), "rows": rows_of("0011 0100 0001")}
    forged = {"format": 1, "problem": problem, "strategy": [0, 1, 2], "adversary": None}
    with pytest.raises(carole.Rejected, match="the strategy takes 3"):
        check(forged | {"claim": {"lower": "2", "upper": "2"}})


def test_overlapping_replies_are_refused_and_never_summed(write):
    rows = [[cell.replace("*", "?") for cell in row] for row in rows_of("01* 0*1 *01")]
    with pytest.raises(carole.InputError, match=r'row 4, column "q1".*--literal'):
        carole.tree(write(csv_text(rows)), minimize="mean")


def proved(messy, **options):
    result = carole.solve(messy.game(), **options)
    assert result.status == "proved"
    return result


def test_a_finer_question_does_not_replace_cheaper_ones():
    assert proved(written("012 011 001", costs=[5, 1, 1])).value == 2


def test_a_row_that_may_reply_either_way_is_not_counted():
    result = proved(written("01*"))
    assert (result.value, result.inseparable) == (1, [["a", "c"], ["b", "c"]])


def test_huffman_is_multiplied_by_a_cost_that_may_be_zero():
    assert proved(written("0122 0012 0120", costs=[0, 1, 1]), minimize="mean").total == 2
    assert proved(written("0122 0012 0120", costs=[0, 0, 1]), minimize="mean").total == 0


def test_a_secret_of_weight_zero_is_still_a_candidate():
    assert proved(written("01", weights=[1, 0]), minimize="mean").total == 1


def test_play_goes_on_while_a_question_is_sure_to_remove_a_candidate():
    messy = Messy([["a", "rg"], ["b", "gb"], ["c", "br"]])
    result = proved(messy)
    assert (result.value, len(result.inseparable)) == (1, 3)
    assert "no question is sure to remove a candidate" in str(carole.verify(result.certificate))
    assert proved(messy, fixed=True).value == 0


@pytest.mark.parametrize("questions", ["01* 0*1 *01", "0*10 00*1 101*"])
def test_overlapping_replies_have_a_worst_case_and_no_mean(questions):
    result = proved(written(questions))
    assert (result.mean, result.total) == (None, None)
    assert result.value == 2 or questions != "01* 0*1 *01"
    with pytest.raises(carole.InputError, match="there is no mean"):
        proved(written(questions), minimize="mean")


def test_priors_and_costs_break_a_symmetry():
    assert proved(written("100 010 001", weights=[1, 1, 2]), minimize="mean").total == 6
    assert proved(written("100 010 001", costs=[2, 1, 1])).value == 2


def test_the_total_is_minimized_under_the_least_worst_case_as_a_whole():
    questions = "000011 100000 001100 010100 000001"
    messy = written(questions, weights=[3, 1, 1, 1, 1, 1], costs=[1, 1, 1, 1, 3])
    assert proved(messy).value == 4
    assert proved(messy, minimize="mean", depth=4).total == 25
