"""A command is declared once, and its keywords, flags, help and ranges all follow from that."""

import inspect
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import wraps
from typing import Annotated

import pytest

import carole
from carole.cli import parser
from carole.cli.app import build
from carole.core.command import SOLVING, command, command_of
from carole.proofs.checker import envelope, games
from carole.subjects.registry import SUBJECTS, subject_of
from carole.support.parameters import Count, Flag

build()  # This imports every subject's commands.
TYPED = {" ".join(declared.words): declared for declared in SOLVING if declared.words}


@dataclass(frozen=True, kw_only=True)
class Wrapping:
    ribbon: Annotated[bool, Flag("Leave it off.")] = True
    sheets_of_paper: Annotated[int, Count("S", "How many.", least=1, most=9)] = 1


@command()
def parcel(size: Annotated[int, Count("SIZE", "How large.")], *, wrapping: Wrapping):
    return size, wrapping


def test_a_group_of_options_is_keywords_outside_and_one_value_inside():
    assert str(inspect.signature(parcel)) == "(size, *, ribbon=True, sheets_of_paper=1)"
    assert parcel("2^5", sheets_of_paper="3") == (32, Wrapping(sheets_of_paper=3))
    assert parcel(1, sheets_of_paper=None, ribbon=0) == (1, Wrapping(ribbon=False))
    flags = [parameter.flags for parameter in command_of(parcel).parameters.values()]
    assert flags == [(), ("--no-ribbon",), ("--sheets-of-paper",)]


def test_a_mistake_names_the_parameter_as_the_command_line_does():
    with pytest.raises(carole.InputError, match="SIZE: None is not a whole number"):
        parcel(None)
    with pytest.raises(carole.InputError, match="--sheets-of-paper must be at most 9"):
        parcel(1, sheets_of_paper=10)
    with pytest.raises(TypeError, match="unexpected keyword argument 'string'"):
        parcel(1, string=True)


def test_a_users_wrapper_is_not_taken_for_the_command():
    wrapper = wraps(carole.liar)(lambda n, lies: carole.liar(n, lies=lies + 1))
    assert command_of(carole.liar) is not None
    assert command_of(wrapper) is None


@pytest.mark.parametrize("words", TYPED)
def test_help_shows_the_options_that_a_command_honours(words, run):
    declared = TYPED[words]
    shown = run(*words.split(), "--help").out.split()
    for name, parameter in declared.parameters.items():
        if parameter.flags:
            assert (parameter.flags[-1] in shown) == (name not in declared.ignores)
    assert ("--checkpoint" in shown) == ("checkpoint" in declared.parameters)
    assert ("--draw" in shown) == ("draw" not in declared.ignores)
    assert ">>>" not in shown


@pytest.mark.parametrize("group", ["", "code", "theorem"])
def test_help_lists_each_command_with_its_whole_summary(group, run):
    shown = " ".join(run(*group.split(), "--help").out.split())
    commands = parser().commands[group].commands if group else parser().commands
    for name, listed in commands.items():
        summary = " ".join(listed.help.partition("\n\n")[0].split())
        assert f" {name} {summary}" in shown


def test_help_groups_the_commands_by_subject(run):
    sections = dict(re.findall(r"^(\S.*):\n((?:  .*\n)+)", run("--help").out, re.M))
    assert re.findall(r"^  (\w+)", sections["The liar game"], re.M) == ["liar", "spencer"]
    assert "\n  code " in sections["Codes, hats and Nim"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("carole mas", "mastermind"), ("carole code go", "golay"), ("carole liar --li", "--lies")],
)
def test_bash_completes_commands_and_options(typed, offered):
    request = {"_CAROLE_COMPLETE": "complete_bash", "COMP_WORDS": typed}
    environment = os.environ | request | {"COMP_CWORD": str(typed.count(" "))}
    words = subprocess.check_output([sys.executable, "-m", "carole"], env=environment, text=True)
    assert words.split() == [offered]


@pytest.mark.parametrize(("shell", "status"), [("zsh", 0), ("ksh", 2)])
def test_the_script_for_completion(shell, status, run, monkeypatch):
    monkeypatch.setattr("shellingham.detect_shell", lambda: (shell, f"/bin/{shell}"))
    done = run("--show-completion")
    assert (done.status, "_CAROLE_COMPLETE" in done.out) == (status, status == 0)


def test_the_registry_has_the_games_that_the_checker_has():
    assert SUBJECTS.keys() == games.GAMES.keys() | envelope.OWN_RULES.keys()
    with pytest.raises(carole.InputError, match="cannot show the game 'chess'"):
        subject_of({"game": "chess"})


def test_help_loads_no_heavy_library():
    script = "import sys; from carole import cli; cli.run(['--help']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numba", "numpy", "sympy", "networkx"} & set(loaded)
