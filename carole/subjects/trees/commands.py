"""The commands for games whose secrets are listed.

Each states its problem from its arguments. The search is imported only when a command is called.
"""

from math import perm
from typing import TYPE_CHECKING, Annotated, Any

from carole.core.command import command, solving
from carole.core.options import GoalOptions, ResumableOptions
from carole.reading.settings import Settings
from carole.support.errors import InputError
from carole.support.parameters import Count, Flag, InputFile, Kind, Text
from carole.support.wording import plural, shown

if TYPE_CHECKING:
    from carole.core.result import Result
    from carole.core.run import Job
    from carole.search.games.game import Game

FORMATS = "CSV, TSV, xlsx, ods, JSON, NEXUS or a list of questions; - for standard input."
Table = Annotated[object, InputFile("FILE", FORMATS, typed_name="file")]
Candidates = Annotated[bool, Flag("Each guess must still be a candidate.")]


def restriction(goal: GoalOptions, candidates: bool, hard: bool = False) -> dict[str, str]:
    """What --candidates and --hard add to a problem. Hard mode allows every candidate."""
    if not (candidates or hard):
        return {}
    kind = "candidates" if candidates else "hard"
    if goal.fixed:
        raise InputError(f"--{kind} cannot go with --fixed: fixed guesses come before any reply.")
    return {"restrict": kind}


@solving("")
def solve(game: "Game", *, goal: GoalOptions, options: ResumableOptions) -> "Job[Result]":
    """The optimum of a game, a strategy that reaches it, and a checked certificate.

    The keywords are the options of the command line, and the manual describes them.
    Raises InputError for bad input, and on Ctrl-C Interrupted, which holds the result so far.

    >>> import carole
    >>> result = solve(carole.Game(range(12), range(2, 6), lambda q, s: s % q))
    >>> result.value, result.status
    (2, 'proved')
    """
    from carole.subjects.trees.solving import Listed

    return Listed.own(game).pose(goal, options)


@command()
def read_table(table: Table, *, reading: Settings) -> "Game":
    """The game in a file, on standard input (`"-"`) or in a pandas DataFrame.

    The keywords are the options of `carole tree`, and the manual describes them and the formats.
    """
    from carole.reading.table.game import read_game

    return read_game(table, reading)


@solving("tree")
def tree(
    table: Table, *, goal: GoalOptions, reading: Settings, options: ResumableOptions
) -> "Job[Result] | Result":
    """The best identification tree for a table.

    It has a row for each object, with its name first, and a column for each question.
    """
    from carole.subjects.trees.solving import pose_table

    return pose_table(table, reading, goal, options)


@solving("number")
def number(
    n: Annotated[int, Count("N", "Such as 20, 1,000 or 2^10.", least=1)],
    *,
    goal: GoalOptions,
    options: ResumableOptions,
) -> "Job[Result]":
    """Higher or lower, on 1..N.

    >>> number(20).value, number(20, stop="know").value
    (5, 4)
    """
    from carole.subjects.trees.solving import Listed

    return Listed.built_in({"game": "number", "n": str(n)}, options).pose(goal, options)


@solving("bits")
def bits(
    n: Annotated[int, Count("N", "How many bits.", least=1)],
    *,
    mask: Annotated[Any, Kind("BITS", "XOR each guess with these bits.")] = None,
    permute: Annotated[Any, Kind("3,1,2", "Reorder each guess's places.")] = None,
    extend: Annotated[bool, Flag("Lengthen a fixed set for fewer bits.")] = False,
    decode: Annotated[Any, Kind("3,3,1", "With --fixed: whose replies?")] = None,
    candidates: Candidates = False,
    goal: GoalOptions,
    options: ResumableOptions,
) -> "Job[Result]":
    """Guess N bits, and hear how many are right.

    --strategy also takes Davis's: find-ones, try-possible, minimizing, minimizing-candidates, and
    minimizing-as-printed, which breaks ties by the rounding that gives his table.

    >>> bits(5).value, bits(5, minimize="mean").total
    (4, 108)
    >>> bits(16, strategy="try-possible").total
    570076
    """
    from carole.subjects.trees import bits as subject

    if decode is not None and not goal.fixed:
        raise InputError("--decode needs --fixed.")
    if extend and (goal.strategy is None or not goal.fixed):
        raise InputError("--extend needs --fixed, and a set of guesses as --strategy.")
    problem = {"game": "bits", "n": str(n)} | restriction(goal, candidates)
    game = subject.game_for(problem.copy(), goal, options.memory)
    if extend:
        goal = subject.extended(goal, n)
    present = subject.presenter(n, goal, mask, permute, decode)
    listed = subject.Bits(problem.copy, game)
    return listed.pose(goal, options).then(present)


@solving("mastermind")
def mastermind(
    pegs: Annotated[int, Count("PEGS", "4 in the usual game.", least=1)],
    colors: Annotated[int, Count("COLORS", "6 in the usual game.", least=1)],
    *,
    distinct: Annotated[bool, Flag("No secret or guess repeats a color.")] = False,
    black_only: Annotated[bool, Flag("Only the black pegs are told.")] = False,
    candidates: Candidates = False,
    goal: GoalOptions,
    options: ResumableOptions,
) -> "Job[Result]":
    """Mastermind, with black and white pegs for replies.

    --strategy also takes knuth, his minimax rule. Bulls and Cows is 4 10 --distinct.

    >>> mastermind(3, 3).value
    4
    """
    from carole.search.covers.fixed import BYTES_PER_REPLY
    from carole.search.games.game import require_memory
    from carole.search.games.mastermind import require_size
    from carole.search.trees.strategy import knuth
    from carole.subjects.trees.solving import Listed

    problem = {"game": "mastermind", "pegs": str(pegs), "colors": str(colors)}
    problem |= restriction(goal, candidates)
    if goal.fixed and goal.strategy is None:
        # That search needs more room than the game, so there may be no point in building it.
        require_size(pegs, colors, distinct, options.memory)
        codes = perm(colors, pegs) if distinct else colors**pegs
        require_memory(BYTES_PER_REPLY * codes**2, options.memory)
    if distinct:
        problem["codes"] = "distinct"
    if black_only:
        problem["replies"] = "black"
    return Listed.built_in(problem, options, knuth=knuth).pose(goal, options)


@solving("wordle")
def wordle(
    answers: Annotated[
        Any, InputFile("ANSWERS", "The words that may be the secret.", typed_name="file")
    ],
    *,
    guesses: Annotated[Any, InputFile("FILE", "More words that may be guessed.")] = None,
    first: Annotated[Any, Kind("WORD", "Start with this guess.")] = None,
    hard: Annotated[bool, Flag("Each guess keeps the greens and uses the yellows.")] = False,
    candidates: Candidates = False,
    encoding: Annotated[str | None, Text("NAME", "Of the text, if the guess is wrong.")] = None,
    goal: GoalOptions,
    options: ResumableOptions,
) -> "Job[Result]":
    """Wordle, on your own word lists.

    >>> wordle(["bill", "fill", "hill", "mill", "pill"]).value
    5
    >>> wordle(["bill", "fill", "hill", "mill", "pill"], guesses=["bump"]).value
    3
    """
    from carole.reading.words import folded, read_word_list
    from carole.subjects.trees.solving import Listed

    restricted = restriction(goal, candidates, hard)
    if candidates and guesses is not None:
        raise InputError("--guesses cannot go with --candidates, which allows only answers.")
    secrets = read_word_list(answers, "answers", encoding=encoding)
    length = len(secrets[0])
    listed = [] if guesses is None else read_word_list(guesses, "guesses", length, encoding)
    allowed = list(dict.fromkeys(listed + secrets))
    problem = {"game": "wordle", "answers": secrets, "guesses": allowed, **restricted}
    if first is not None:
        if not isinstance(first, str):
            raise InputError(f"--first: {shown(first)} is not a word.")
        if goal.fixed or goal.strategy is not None:
            raise InputError("--first cannot go with --fixed or --strategy.")
        problem["first"] = folded(first.strip())
    posed = Listed.built_in(problem, options)
    if listed and len(allowed) > len(listed):
        added = plural(len(allowed) - len(listed), "answer")
        posed.game.notes = (f"The guesses include {added} that their list leaves out.",)
    return posed.pose(goal, options)
