"""`Result`: an answer, the rules that it holds under, and how sure it is."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from carole import drawing
from carole.core.certificate import Certificate
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.numbers import Exact
from carole.support.wording import plural, printable, with_decimals

if TYPE_CHECKING:
    import networkx

Subclass = TypeVar("Subclass", bound="Result")


def for_json(value: object) -> Any:
    """A value as `--json` prints it: with exact numbers as strings, which no reader will round."""
    if isinstance(value, dict):
        return {key: for_json(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [*map(for_json, value)]
    return value if value is None or isinstance(value, bool) else str(value)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Result:
    """What carole found. docs/guide/python.md describes each attribute."""

    problem: dict[str, Any]
    rules: str
    status: str
    lower: Exact
    upper: Exact | None
    seconds: dict[str, float]
    checked: dict[str, Exact] | None = None
    certificate: Certificate | None = None
    worst: Exact | None = None
    mean: Exact | None = None
    total: Exact | None = None
    questions: list[Any] | None = None
    inseparable: list[list[Any]] = field(default_factory=list)
    optimum: "Result | None" = None
    strategy_certificate: Certificate | None = None  # if graded; `certificate` is the optimum's
    _headline: str
    _details: list[str] = field(default_factory=list)
    _why: str | None = None  # the reason for the status, where the usual words would mislead
    _prints_tree: bool = True
    _figures: dict[str, str] = field(default_factory=dict)  # others that the checker accepted
    _graph: "Callable[[], networkx.DiGraph[int]] | None" = None
    # For a table: the graph with its confirming characters, and the number of its key's couplets.
    _confirmed: "Callable[[], networkx.DiGraph[int]] | None" = None
    _couplets: Callable[[], int] | None = None

    @property
    def couplets(self) -> int | None:
        """How many numbered steps a table's key has. None if there is no such key."""
        return None if self._couplets is None else self._couplets()

    @property
    def value(self) -> Exact | None:
        """The answer, or None if only bounds on it are known."""
        return None if self.status == "bounds" else self.lower

    @cached_property
    def tree(self) -> "networkx.DiGraph[int] | None":
        """The strategy, if there is one to show."""
        if self._graph is None:
            return None
        tree = self._graph()
        # A notebook looks for this method, and the graph stays a plain DiGraph.
        vars(tree)["_repr_svg_"] = partial(drawing.as_svg, tree)
        return tree

    def draw(
        self,
        path: PathLike,
        *,
        direction: str | None = None,
        merge: str | None = None,
        max_depth: int | None = None,
        max_nodes: int | None = None,
        title: str | None = None,
        italic: bool = False,
        longest_path: bool = False,
        bare: bool = False,
        notation: str | None = None,
    ) -> None:
        """Save the strategy as the suffix says; docs/guide/drawing.md has the keywords."""
        layout = drawing.Layout(
            direction, merge, max_depth, max_nodes, title, italic, longest_path, bare, notation
        )
        self._draw(path, layout)

    def _draw(self, path: PathLike, layout: drawing.Layout) -> None:
        is_key = drawing.writer_for(path, layout).is_key
        if self.tree is None:
            raise InputError(f"{path}: there is no strategy to draw.")
        graph = self._confirmed() if is_key and self._confirmed else self.tree
        drawing.save(graph, self._caption(), path, layout)

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints. Exact numbers are strings."""
        record: dict[str, Any] = {"problem": dict(self.problem)}
        record |= self._json("status", "value", "lower", "upper", "checked")
        if self._figures:
            record["checked_figures"] = dict(self._figures)
        if self.problem.get("fixed"):
            record["questions"] = self.questions and [str(q) for q in self.questions]
        elif "minimize" in self.problem:
            record |= self._json("worst", "mean", "total")
        if "minimize" in self.problem:
            record["inseparable"] = [[str(name) for name in group] for group in self.inseparable]
        if self.problem.get("game") == "table" and not self.problem.get("fixed"):
            # A tree that there was no time to print would be as slow to count.
            record["couplets"] = for_json(self.couplets) if self._prints_tree else None
        if self.optimum is not None:
            record["optimum"] = self.optimum.as_dict()
        seconds = {phase: round(time, 6) for phase, time in self.seconds.items()}
        return record | {"rules": self.rules, "seconds": seconds}

    def _json(self, *attributes: str) -> dict[str, Any]:
        return {name: for_json(getattr(self, name)) for name in attributes}

    def __repr__(self) -> str:
        return f"<Result, {self.status}: {self._headline}>"

    def __str__(self) -> str:
        tree = self._printed_tree()
        return self._summary() if tree is None else f"{self._summary()}\n\n{drawing.as_text(tree)}"

    def _printed_tree(self) -> "networkx.DiGraph[int] | None":
        return self.tree if self._prints_tree and not self.questions else None

    def _summary(self) -> str:
        """All that is printed above the tree."""
        lines = [*self._caption(), *self._details]
        if self.mean is not None:
            mean = with_decimals(self.mean)
            lines.append(
                f"This strategy: worst case {self.worst}, mean {mean}, total {self.total}."
            )
        if self.inseparable:
            lines += ["", f"No question tells apart ({plural(len(self.inseparable), 'group')}):"]
            lines += [f"  {drawing.join_names(group)}" for group in self.inseparable]
        if self.questions:
            lines += ["", "Ask all of:", *(f"  {question}" for question in self.questions)]
        return "\n".join(map(printable, lines))

    def _repr_html_(self) -> str:
        """For a notebook: what is printed, with a picture in place of the printed tree."""
        words = str(self) if self._printed_tree() is None else self._summary()
        return drawing.as_html(words, None if self.questions else self.tree)

    def _as(self, kind: type[Subclass], **more: Any) -> Subclass:
        """The same result as an instance of a subclass, with some attributes added or changed."""
        return kind(**{each.name: getattr(self, each.name) for each in fields(self)} | more)

    def _caption(self) -> list[str]:
        """The answer and its conditions, which also go with a diagram."""
        lines = [self._headline, f"Status: {self.status} ({self._evidence()})."]
        if (best := self.optimum) is not None:
            lines.append(f"Optimum, {best.status}: {best._headline} {self._grade(best)}".strip())
        return [*lines, f"Rules: {self.rules}"]

    def _shortfall(self, best: "Result") -> tuple[Exact, Exact] | None:
        """The least and the most by which a graded strategy may fall short of the optimum."""
        if self.value is None or best.upper is None:
            return None
        return self.value - best.upper, self.value - best.lower

    def _grade(self, best: "Result") -> str:
        if (shortfall := self._shortfall(best)) is None:
            return ""
        least, most = shortfall
        if least > 0:
            hedge = "at least " if best.value is None else ""
            return f"So this strategy is worse by {hedge}{with_decimals(least)}."
        return "So this strategy is optimal." if most == 0 else ""

    def _evidence(self) -> str:
        """The reason for the status."""
        if self._why is not None:
            return self._why
        if self.status == "proved":
            return "the checker accepted both bounds"
        exact = self.status == "computed"
        if self.checked is None and exact:
            return "exact, but no certificate was checked"
        if self.checked is None:
            return "stopped early; neither bound is checked"
        if exact and self.checked["upper"] == self.upper:
            return "the upper bound was checked, but not the lower"
        if self.checked == {"lower": self.lower, "upper": self.upper}:
            return "stopped early; both bounds are checked"
        lower, upper = (with_decimals(self.checked[end]) for end in ("lower", "upper"))
        how = "exact, but" if exact else "stopped early;"
        return f"{how} only the bounds {lower} and {upper} are checked"


class Impossible(InputError):
    """No strategy finishes within the `depth`.

    `certificate` shows that the worst case is greater, unless none was written. `status` is
    `proved` if the checker accepted it, and otherwise `computed`.
    """

    depth: Exact
    status = "computed"
    certificate: Certificate | None = None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a search. `result` holds the bounds and the best strategy that it reached."""

    def __init__(self, result: Result) -> None:
        super().__init__(repr(result))
        self.result = result
