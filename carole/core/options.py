"""The options that several commands share. Each field is a keyword, and a flag."""

from dataclasses import dataclass
from math import inf
from typing import Annotated, Any

from carole.support import budget
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.parameters import (
    Choice,
    Count,
    Flag,
    InputFile,
    Kind,
    Number,
    Seconds,
    Size,
    Text,
)

DEFAULT_MEMORY = 2 * 2**30
LEAST_MEMORY = 2**10  # a smaller size was surely meant to have a unit

# What a command ignores if its answers have no certificate and no strategy.
UNCERTIFIED = ("proof", "check", "draw")

Jobs = Annotated[int | None, Count("N", "At most N cores. Default: all.", least=1, varies=False)]


def usable_cores(jobs: int | None) -> int:
    """The cores that --jobs allows."""
    return min(jobs or budget.cores(), budget.cores())


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How much to do, and with how much time and memory."""

    proof: Annotated[bool, Flag("Search only.")] = True
    check: Annotated[bool, Flag("Leave the proof to carole verify.")] = True
    time_limit: Annotated[float, Seconds("SECONDS", "Then stop with bounds.")] = inf
    memory: Annotated[int, Size("SIZE", "Cap the memo. Default: 2G.", least=LEAST_MEMORY)] = (
        DEFAULT_MEMORY
    )
    jobs: Jobs = None


@dataclass(frozen=True, kw_only=True)
class ResumableOptions(RunOptions):
    """The further options of a search that comes in parts, which can be saved or sent away."""

    checkpoint: Annotated[PathLike | None, Kind("DIR", "Save progress; resume.")] = None
    scheduler: Annotated[str | None, Kind("ADDRESS", "Run on a Dask cluster.")] = None


@dataclass(frozen=True, kw_only=True)
class GoalOptions:
    """What to find in a game whose secrets are listed."""

    minimize: Annotated[str, Choice(["worst", "mean"], "The worst case, or the mean.")] = "worst"
    depth: Annotated[Any, Number("D", "With mean: never ask over D questions.")] = None
    stop: Annotated[str | None, Choice(["know", "name"], "Know the secret, or name it too.")] = None
    fixed: Annotated[bool, Flag("Choose all questions before any reply.")] = False
    strategy: Annotated[
        Any, InputFile("NAME|FILE", "Grade greedy, entropy, or a file's tree or set.")
    ] = None
    prove: Annotated[bool, Flag("Check --strategy even if that takes long.")] = False
    symmetry: Annotated[bool, Flag("Do not look for symmetries.")] = True

    def __post_init__(self) -> None:
        if self.depth is not None and self.minimize != "mean":
            raise InputError("--depth needs --minimize mean.")
        if self.fixed and self.minimize == "mean":
            raise InputError(
                "--fixed always asks the same questions, so it has no mean to minimize."
            )
        if self.fixed and self.stop == "name":
            raise InputError(
                "--fixed stops on knowing the secret, so it cannot go with --stop name."
            )
        if self.depth is not None and self.strategy is not None:
            raise InputError("--strategy keeps to no limit, so it cannot go with --depth.")


@dataclass(frozen=True, kw_only=True)
class CodeOptions:
    """What to make of a code, and what to find out about it."""

    base: Annotated[int, Count("B", "How many digits there are.", least=2)] = 2
    extended: Annotated[bool, Flag("Add a digit that makes sums 0.")] = False
    dual: Annotated[bool, Flag("Take the dual, after extending.")] = False
    words: Annotated[bool, Flag("List the words.")] = False
    only: Annotated[
        str | None, Choice(["size", "distance", "weights", "radius"], "Skip the rest.")
    ] = None
    encode: Annotated[Any, Kind("MESSAGE", "Show its word.")] = None
    decode: Annotated[Any, Kind("WORD", "Show a nearest word of the code.")] = None
    prove: Annotated[bool, Flag("Check it even if that takes long.")] = False


@dataclass(frozen=True, kw_only=True)
class VerifyOptions:
    """What else a certificate must pass, besides the checker."""

    table: Annotated[object, InputFile("FILE", "Check too that it is about this table.")] = None
    answers: Annotated[Any, InputFile("FILE", "Check too Wordle's answers.")] = None
    guesses: Annotated[Any, InputFile("FILE", "And its further guesses.")] = None
    lean: Annotated[bool, Flag("Check too with the checker proved in Lean.")] = False
    jobs: Jobs = None

    def __post_init__(self) -> None:
        if self.answers is None and self.guesses is not None:
            raise InputError("--guesses adds to the answers, so it needs --answers.")
        if self.answers is not None and self.table is not None:
            raise InputError("--answers cannot go with --table: a certificate is about one game.")


OUTPUT = "Save a table: .txt, .csv, .md, .tex, .json. Any integer may be a range, as in 1..25."
AsJson = Annotated[bool, Flag("Print JSON and nothing else.", "--json")]
Title = Annotated[str | None, Text("TEXT", "The heading of a picture, key, page or table.")]
Bare = Annotated[bool, Flag("Only the drawing or LaTeX's tabular: no title or notes.")]
Notation = Annotated[
    str | None, Choice(["words", "vectors", "chips"], "How to draw a liar's positions.")
]
Italic = Annotated[bool, Flag("Set names in italics.")]
LongestPath = Annotated[bool, Flag("In a key, say which path is longest.")]


@dataclass(frozen=True, kw_only=True)
class OutputOptions:
    """What the command line does with an answer. In Python these are methods of the result."""

    certificate: Annotated[
        str | None, Kind("FILE", "Save it: .json, .json.gz; with a range, a folder.")
    ] = None
    draw: Annotated[str | None, Kind("FILE", "Save the diagram: .svg, .pdf, .docx, ...")] = None
    title: Title = None
    bare: Bare = False
    notation: Notation = None
    italic: Italic = False
    longest_path: LongestPath = False
    as_json: AsJson = False
    output: Annotated[str | None, Kind("FILE", OUTPUT, flags=("-o", "--output"))] = None
    format: Annotated[
        str | None, Kind("NAME", "Of a table: text, csv, markdown, latex, json or b-file.")
    ] = None
    show: Annotated[
        tuple[str, ...] | None, Text("KEY", "A column for this figure, as total.", repeated=True)
    ] = None
    compare: Annotated[str | None, Kind("FORMULA", "Find the first disagreement.")] = None

    @property
    def want_table(self) -> bool:
        """Whether even a single answer is to be shown as a table of results."""
        return (self.output, self.format, self.show, self.compare) != (None,) * 4

    @property
    def is_latex(self) -> bool:
        """Whether the table that is saved, or else printed, is in LaTeX."""
        if self.format is None:
            return self.output is not None and self.output.lower().endswith(".tex")
        return self.format == "latex"

    @property
    def printed_format(self) -> str:
        """The format of a table on standard output. --format is for the file, if there is one."""
        if self.as_json:
            return "json"
        return self.format if self.format and self.output is None else "text"
