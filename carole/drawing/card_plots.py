"""The card game's figures: box plots of simulated scores, and curves by turn."""

import io
from bisect import bisect_left
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from carole.support.errors import InputError
from carole.support.files import PathLike, write_file
from carole.support.numbers import Exact

if TYPE_CHECKING:
    from carole.exact.cards.deck import Turns
    from carole.exact.cards.simulation import Simulation

# With no date in it, the same figure is the same bytes.
FORMATS: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
COLORS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#000000", "#808080")
MARKERS = "os^vDP*X"


class Series(NamedTuple):
    """What is known of one strategy: its exact values by turn, a simulation, or both."""

    turns: "Turns | None"
    simulation: "Simulation | None"


def require_plottable(path: PathLike) -> None:
    """Refuse a plot that could not be saved. Call it before a long computation."""
    if Path(path).suffix.lower() not in FORMATS:
        raise InputError(f"{path}: a plot's name must end in one of {', '.join(FORMATS)}.")
    if find_spec("matplotlib") is None:
        raise InputError(
            "Plots need matplotlib. Install it, or carole with its extra: carole[plot]."
        )


def box_of(distribution: dict[Exact, int]) -> dict[str, Any]:
    """Quartiles, and whiskers to the furthest scores within one and a half boxes of them."""
    scores = [*distribution]
    reached = [*accumulate(distribution.values())]
    low, middle, high = (scores[bisect_left(reached, -(-reached[-1] * i // 4))] for i in (1, 2, 3))
    near = [score for score in scores if 5 * low - 3 * high <= 2 * score <= 5 * high - 3 * low]
    marks = {"whislo": near[0], "q1": low, "med": middle, "q3": high, "whishi": near[-1]}
    fliers = [float(score) for score in scores if not near[0] <= score <= near[-1]]
    return {name: float(score) for name, score in marks.items()} | {"fliers": fliers}


def draw_boxes(axes: Any, series: dict[str, Series], aim: str, title: str) -> None:
    """A box plot for each simulated strategy. `aim` is "error" or "correct"."""
    from matplotlib import __version_info__ as version

    sideways = {"orientation": "horizontal"} if version >= (3, 10) else {"vert": False}
    games = set()
    for place, (name, (_, simulation)) in enumerate(series.items()):
        if simulation:
            games.add(simulation.games)
            axes.bxp(
                [box_of(getattr(simulation, aim).distribution) | {"label": name}],
                positions=[place],
                widths=0.6,
                patch_artist=True,
                boxprops={"facecolor": (COLORS[place], 0.4)},
                medianprops={"color": "black", "linewidth": 2},
                flierprops={"markersize": 3, "markeredgewidth": 0.4},
                **sideways,
            )
    axes.invert_yaxis()
    axes.grid(axis="x", alpha=0.3)
    counted = " or ".join(f"{count:,}" for count in sorted(games))
    axes.set(title=f"{title}, in {counted} simulated games", xlabel=title, ylabel="Strategy")


def curves_of(series: Series) -> list[list[float]]:
    """By turn: the expected error, the chance of being correct, and their ratio."""
    if series.turns:
        correct, error = ([*map(float, curve)] for curve in series.turns)
    else:
        assert series.simulation
        correct = series.simulation.correct.turns
        error = series.simulation.error.turns
    ratios = [c / e if e else float("nan") for c, e in zip(correct, error, strict=True)]
    return [error, correct, ratios]


def figure_of(series: dict[str, Series], deck: str) -> Any:
    """The matplotlib figure: box plots if there are simulations, above the curves."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

    simulated = any(one.simulation for one in series.values())
    figure = Figure(figsize=(14, 9 if simulated else 5), layout="constrained")
    figure.get_layout_engine().set(w_pad=0.1, h_pad=0.1)  # type: ignore[union-attr,call-arg]
    figure.suptitle(f"The card guessing game on {deck}", fontsize="x-large")
    rows = figure.subfigures(2 if simulated else 1, squeeze=False)[:, 0]
    if simulated:
        left, right = rows[0].subplots(1, 2)
        draw_boxes(left, series, "error", "Mean error")
        draw_boxes(right, series, "correct", "Correct turns")
    panels = rows[-1].subplots(1, 3)
    for place, (name, one) in enumerate(series.items()):
        style = {"color": COLORS[place], "marker": MARKERS[place], "markersize": 3.5}
        label = f"{name} ({'exact' if one.turns else 'simulated'})"
        for axes, curve in zip(panels, curves_of(one), strict=True):
            axes.plot(range(1, len(curve) + 1), curve, label=label, linewidth=1, **style)
    titles = "Expected error", "Chance of a correct turn", "Correct / error"
    for axes, title in zip(panels, titles, strict=True):
        axes.set(title=f"{title}, by turn", xlabel="Turn", ylabel=title)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.grid(alpha=0.3)
    if any(error for one in series.values() for error in curves_of(one)[0]):
        panels[2].set_yscale("log")  # The error all but vanishes in the last turns.
        panels[2].yaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), major_formatter="{x:g}")
        panels[2].yaxis.set_minor_formatter(NullFormatter())
    panels[1].legend(title="Strategy")
    return figure


def save(series: dict[str, Series], deck: str, path: PathLike) -> None:
    """Plot the strategies to a file, in the format that its name asks for."""
    require_plottable(path)
    from matplotlib import rc_context

    suffix = Path(path).suffix.lower()
    data = io.BytesIO()
    with rc_context({"svg.hashsalt": "carole"}):
        figure_of(series, deck).savefig(data, format=suffix[1:], dpi=120, metadata=FORMATS[suffix])
    write_file(path, data.getvalue())
