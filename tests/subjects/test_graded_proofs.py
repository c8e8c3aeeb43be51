"""Proofs of what a strategy costs, of figures that follow, and that a depth is too little."""

import json
from fractions import Fraction

import pytest

import carole
from carole.proofs.checker.manifest import digest
from tests.proofs.test_graded_forgeries import RULES, by_davis


def saved(certificate):
    return json.loads(bytes(certificate))


def table_with(tmp_path, text):
    (tmp_path / "key.csv").write_text(text)
    return tmp_path / "key.csv"


def forge(folder, change):
    """Alter a manifest, and give it the digests that a forger would."""
    manifest = json.loads((folder / "manifest.json").read_text())
    del manifest["sha256"]
    change(manifest)
    for cell in manifest["cells"]:
        if "file" in cell:
            cell["sha256"] = digest((folder / cell["file"]).read_bytes())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"sha256": digest(manifest)}))


@pytest.mark.parametrize("stop", ["know", "name"])
@pytest.mark.parametrize("rule", RULES)
def test_the_checker_confirms_each_of_davis_rules(rule, stop):
    result = carole.bits(5, strategy=rule, stop=stop, minimize="mean")
    assert (result.status, result.follows_rule) == ("proved", "proved")
    assert saved(result.strategy_certificate) == by_davis(5, rule, stop)
    assert result.certificate is result.optimum.certificate


@pytest.mark.parametrize("strategy", ["minimizing-as-printed", "greedy", min])
def test_another_rule_has_only_its_tree_checked(strategy):
    result = carole.bits(4, strategy=strategy)
    assert (result.status, result.as_dict()["follows_rule"]) == ("proved", "computed")
    assert ("rests on floats is computed" in str(result)) == (strategy == "minimizing-as-printed")
    assert saved(result.strategy_certificate)["problem"]["strategy"] == "given"


def test_a_function_cannot_borrow_the_name_of_a_rule():
    def minimizing(candidates):
        return candidates[-1]

    assert carole.bits(3, strategy=minimizing).follows_rule == "computed"


def test_a_long_check_must_be_asked_for(monkeypatch):
    monkeypatch.setattr("carole.subjects.trees.bits.MOST_CHECKED", 3)
    result = carole.bits(4, strategy="find-ones")
    assert result.status == "computed" and "--prove" in str(result)
    assert carole.bits(4, strategy="find-ones", prove=True).status == "proved"
    result = carole.bits(16, strategy="find-ones", prove=True)
    assert result.status == "computed" and "only up to 15 bits" in str(result)


@pytest.mark.parametrize("guesses", [["00", "01"], ["00", "11", "01"]])
def test_a_fixed_set_of_guesses(guesses):
    result = carole.bits(2, fixed=True, strategy=guesses)
    assert (result.status, result.value, result.follows_rule) == ("proved", len(guesses), None)


def test_a_table_with_costs_and_priors(tmp_path):
    path = table_with(tmp_path, "name,p,q,w\na,0,0,1/2\nb,1,0,1\nc,1,1,1/3\n")
    options = {"weights": "w", "cost": {"p": "1/2", "q": 3}}
    result = carole.tree(path, strategy="greedy", minimize="mean", **options)
    total = Fraction(1, 4) + Fraction(4, 3) * Fraction(7, 2)
    figures = {"worst": "7/2", "total": str(total), "mean": str(total / Fraction(11, 6))}
    assert result.as_dict()["checked_figures"] == figures
    assert carole.tree(path, strategy=["q", "p"], fixed=True, **options).checked["lower"] == 3.5


def test_a_single_file_is_still_the_optimums(run, tmp_path):
    file = tmp_path / "c.json"
    done = run("bits", 4, "--strategy", "find-ones", "--minimize", "mean", "--certificate", file)
    assert done.status == 0
    assert carole.verify(file).upper == Fraction(44, 16)


def test_a_graded_certificate_is_never_shown_as_the_optimum():
    certificate = carole.bits(5, strategy="find-ones").strategy_certificate
    for shown in (carole.explain(certificate), carole.draw(certificate, check=False)):
        assert str(shown).startswith("The strategy find-ones takes 5 questions in the worst case.")


def test_only_figures_that_follow_are_proved():
    def statuses(key, function, *arguments, **options):
        return {cell.status for cell in carole.tabulate(function, *arguments, **options).show(key)}

    assert statuses("total", carole.bits, "2..3", minimize="mean") == {"proved"}
    assert statuses("worst", carole.bits, "2..3", minimize="mean") == {"computed"}
    assert statuses("total", carole.bits, "2..3") == {"computed"}
    assert statuses("total", carole.bits, "2..3", strategy="try-possible") == {"proved"}
    assert statuses("wins", carole.liar, 5, lies=1, questions="5..6") == {"proved"}
    assert statuses("game", carole.spencer, questions="5..6", lies=1) == {"proved"}
    assert statuses("formula", carole.spencer, questions="5..6", lies=1) == {"computed"}


def test_a_folder_of_graded_cells(tmp_path):
    def fill():
        return carole.tabulate(carole.bits, "3..5", strategy="find-ones", certificate=tmp_path)

    assert [cell.value for cell in fill()] == [3, 4, 5]
    assert str(carole.verify(tmp_path)) == "accepted. Cells: 3 proved."
    kept = fill().cell(n=5).as_dict()
    assert (kept["status"], kept["optimum"]["status"]) == ("proved", "computed")
    forge(tmp_path, lambda manifest: manifest["cells"][0]["figures"].update(total="17"))
    with pytest.raises(carole.Rejected, match="other figures"):
        carole.verify(tmp_path)


def test_a_folder_says_that_a_given_strategy_may_be_any(tmp_path):
    carole.tabulate(carole.number, "7..7", strategy="greedy", certificate=tmp_path)
    carole.number(7, strategy=min).strategy_certificate.save(tmp_path / "n-7.json")

    def inflate(manifest):
        (cell,) = manifest["cells"]
        del cell["figures"]
        cell.update(value="7", lower="7", upper="7")

    forge(tmp_path, inflate)
    assert str(carole.verify(tmp_path)).endswith("need not be the best or follow any rule.")


@pytest.mark.parametrize(("minimize", "version"), [("worst", 1), ("mean", 2)])
def test_only_the_second_format_has_figures(minimize, version, tmp_path):
    carole.tabulate(carole.number, "3..4", minimize=minimize, certificate=tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert manifest["format"] == version
    assert {"figures" in cell for cell in manifest["cells"]} == {version == 2}


@pytest.mark.parametrize(("n", "depth"), [(7, 4), (4, 3), (4, 0)])
def test_a_depth_that_is_too_little(n, depth, run, tmp_path):
    file = tmp_path / "c.json"
    done = run("bits", n, "--minimize", "mean", "--depth", depth, "--certificate", file)
    assert (done.status, done.out) == (2, "") and "No strategy always finishes" in done.err
    claim = carole.verify(file)
    assert claim.problem["minimize"] == "worst" and claim.lower > depth


def test_the_error_holds_its_proof(tmp_path):
    path = table_with(tmp_path, "name,p,q\na,0,0\nb,1,0\nc,1,1\n")
    asked = {"minimize": "mean", "depth": "10/3", "cost": {"p": "1/2", "q": 3}}
    with pytest.raises(carole.Impossible) as raised:
        carole.tree(path, **asked)
    assert raised.value.status == "proved"
    assert carole.verify(raised.value.certificate).lower == Fraction(7, 2)
    with pytest.raises(carole.InputError) as raised:
        carole.tree(path, **asked, proof=False)
    assert (raised.value.status, raised.value.certificate) == ("computed", None)


@pytest.fixture
def depths(tmp_path):
    carole.tabulate(carole.number, "7..8", minimize="mean", depth="3..4", certificate=tmp_path)
    return tmp_path


def test_a_folder_proves_its_refusals(depths):
    audit = carole.verify(depths)
    assert str(audit) == "accepted. Cells: 3 proved, 1 proved impossible."
    assert list(audit.impossible) == ["n=8, depth=3"]


def refuse(place, **entry):
    """A change that makes a cell of `depths` refused, by the certificate for n=8, depth=3."""

    def change(manifest):
        cells = manifest["cells"]
        cells[place] = cells[2] | {"parameters": cells[place]["parameters"]} | entry

    return change


def separately(change):
    """The same change, in a table whose cells have no problem in common."""

    def both(manifest):
        manifest["problem"] = "separate"
        change(manifest)

    return both


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (refuse(3, depth="4"), "4 is too little"),
        (refuse(3), "for depth='3'"),
        (refuse(0), "for n='8'"),
        (refuse(3, depth="4", file="n-8_depth-4.json"), "not about the least worst case"),
        (refuse(3, depth="4", file="graded.json"), "not about the least worst case"),
        (refuse(2, file="know.json"), "another problem"),
        (refuse(2, status="proved"), "must be refused"),
        (refuse(2, value="3"), "and no answer"),
        (refuse(2, figures={"worst": "9"}), "and no answer"),
        (refuse(2, part="greedy"), "says nothing of a part"),
        (lambda manifest: manifest["cells"][2].pop("file"), "with a certificate"),
        (separately(refuse(3, depth="4")), "4 is too little"),
    ],
)
def test_a_forged_refusal(change, reason, depths):
    carole.number(8, strategy=min).strategy_certificate.save(depths / "graded.json")
    carole.number(8, stop="know").certificate.save(depths / "know.json")
    forge(depths, change)
    with pytest.raises(carole.Rejected, match=reason):
        carole.verify(depths)


@pytest.mark.parametrize("asked", [{"n": 10**6}, {"questions": 20}, {"n": 1}])
def test_a_liar_strategy_that_is_optimal(asked):
    result = carole.liar(**asked, lies=1, strategy="spencer")
    assert (result.status, result.value) == ("proved", result.optimum.value)
    assert carole.verify(result.strategy_certificate).upper == result.value


def test_a_liar_strategy_that_is_not_has_its_win_checked():
    result = carole.liar(10**6, lies=3, strategy="spencer")
    assert (result.status, result.checked) == ("computed", {"lower": 33, "upper": 34})


def test_ctrl_c_stops_the_proof_that_a_depth_is_too_little(run, monkeypatch):
    def interrupt(_problem, _solver, _outcome, resources, _job):
        resources.clock.interrupted = True

    monkeypatch.setattr("carole.core.run.certify", interrupt)
    done = run("number", 8, "--minimize", "mean", "--depth", 2)
    assert done.status == 130
    assert "No strategy always finishes within 2 questions" in done.err
