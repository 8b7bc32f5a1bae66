"""The cactus plot, and time against size. Markers and dashes tell the strategies apart without colour."""

import io
import math
import os
import sys
import warnings
from collections import defaultdict
from contextlib import suppress
from statistics import median
from typing import Any

from tourmodel.experiments.compare.comparison import Comparison
from tourmodel.experiments.compare.tables import Groups, decided_times
from tourmodel.runtime.tabular import printable

# matplotlib refuses to load if MPLBACKEND, which a notebook sets, names a backend that it lacks. These plots
# use none, so it is set afterwards, for the user's own plots, if it can be.
_backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
try:
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.ticker import EngFormatter, LogFormatter, MaxNLocator
finally:
    if _backend:
        os.environ["MPLBACKEND"] = _backend
if _backend:
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend

COLOURS = ("#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's
MARKERS = "os^DvPX<>p*"
DASHES = ("solid", (0, (5, 2)), (0, (5, 1.5, 1, 1.5)), (0, (1, 1.3)), (0, (9, 2)))
GREY = "#555555"
FLOOR = 1e-6  # seconds: a log axis has no zero
LANE = 0.035  # of the height, for each strategy's line of marks
LABEL = 44  # characters
STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "lines.linewidth": 1.2,
    "lines.markersize": 4.5,
    "text.parse_math": False,  # a name with dollar signs is still a name
    "text.usetex": False,
    "svg.hashsalt": "tourmodel",
}


def as_svg(comparison: Comparison, stacked: bool = False) -> bytes:
    """`stacked` puts one plot above the other, for a phone."""
    metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
    return _rendered(comparison, stacked, format="svg", metadata=metadata)


def as_png(comparison: Comparison) -> bytes:
    return _rendered(comparison, False, format="png", dpi=220)


def _rendered(comparison: Comparison, stacked: bool, **options: Any) -> bytes:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw(comparison, stacked).savefig(data := io.BytesIO(), **options)
    return data.getvalue()


def draw(comparison: Comparison, stacked: bool = False) -> Figure:
    names = [_label(name) for name in comparison.strategies]
    width, height = (3.6, 5.6) if stacked else (8.6, 3.5)  # inches
    columns = max(1, min(len(names), 6, int(width * 13.4) // (max(map(len, names)) + 9)))
    height += 0.2 * math.ceil(len(names) / columns)
    figure = Figure(figsize=(width, height), layout="constrained", facecolor="white")
    cactus, growth = figure.subplots(*((2, 1) if stacked else (1, 2)))
    groups = comparison.groups()
    times = [decided_times(*by_model.values()) for by_model in groups.values()]
    lanes = _mark_undecided(growth, comparison, groups)
    for axes in (cactus, growth):
        _time_axis(axes, comparison.time_limit, [max(FLOOR, time) for each in times for time in each], lanes)
    _cactus(cactus, times, len(comparison.models) * comparison.seeds)
    _growth(growth, comparison, groups)
    handles = [Line2D([], [], **_look(index)) for index in range(len(names))]
    figure.legend(handles, names, loc="outside lower center", ncols=columns, frameon=False, handlelength=3.6)
    if comparison.title:
        figure.suptitle(_label(comparison.title, 2 * LABEL))
    return figure


def _label(name: str, most: int = LABEL) -> str:
    name = printable(name)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def _look(index: int) -> dict[str, Any]:
    """The first strategy is a large open ring, as `auto` often lies just where another does."""
    colour, marker, dashes = (options[index % len(options)] for options in (COLOURS, MARKERS, DASHES))
    ring = {} if index else {"markerfacecolor": "none", "markersize": 7}
    return {"color": colour, "marker": marker, "linestyle": dashes, **ring}


def _time_axis(axes: Axes, limit: float, times: list[float], lanes: int) -> None:
    """It leaves room above the time limit for `lanes` lines of marks."""
    reach = limit if limit < math.inf else max(times, default=1.0)
    low, high = min([reach / 100, *times]) / 2, max([reach, *times])
    top = low * (high / low) ** (1 / (1 - LANE * (lanes + 1)))
    axes.set(yscale="log", ylim=(low, top), ylabel="Time (s)")
    axes.set_yticks([10.0**power for power in range(-7, 10) if low <= 10.0**power <= high])
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.minorticks_off()
    axes.grid(axis="y")
    if limit < math.inf:
        axes.axhline(limit, color=GREY, linewidth=0.7)
        words = f"time limit, {limit:g} s"
        axes.text(0.02, limit / 1.1, words, transform=axes.get_yaxis_transform(), va="top", color=GREY)


def _cactus(axes: Axes, times: list[list[float]], runs: int) -> None:
    """Each strategy's decided runs, quickest first. The line ends where the strategy gives out."""
    for index, decided in enumerate(times):
        marked = list(range(len(decided) - 1, -1, -max(1, runs // 12)))
        if decided:
            axes.plot(range(1, len(decided) + 1), decided, markevery=marked, **_look(index))
    axes.set(title="(a) Runs decided within a time", xlabel=f"Runs decided, of {runs:,}")
    axes.set_xlim(0, runs * 1.04)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))


def _growth(axes: Axes, comparison: Comparison, groups: Groups) -> None:
    """Medians, with bars over the seeds. Lines join only models of one family and one verdict."""
    for index, by_model in enumerate(groups.values()):
        lines, look = defaultdict(list), _look(index)
        for model, facts in comparison.models.items():
            if times := decided_times(rows := by_model[model]):
                point = facts.squares, times[0], median(times), times[-1]
                lines[facts.family, rows[0].status].append(point)
        for points in lines.values():
            squares, lows, middles, highs = zip(*sorted(points), strict=True)
            axes.vlines(squares, lows, highs, color=look["color"], linewidth=0.7)
            axes.plot(squares, middles, **look)
    sizes = [facts.squares for facts in comparison.models.values()]
    axes.set(title="(b) Time against size", xlabel="Squares", xscale="log")
    axes.set_xlim(min(sizes) / 1.35, max(sizes) * 1.35)
    axes.xaxis.set_major_formatter("{x:,.0f}" if max(sizes) < 2e5 else EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(LogFormatter(minor_thresholds=(1, 0.5)))


def _mark_undecided(axes: Axes, comparison: Comparison, groups: Groups) -> int:
    """Medians of the decided seeds alone would flatter. Return how many strategies needed a line of marks."""
    lanes = 0
    for index, by_model in enumerate(groups.values()):
        undecided = [model for model, rows in by_model.items() if len(decided_times(rows)) < len(rows)]
        if sizes := [comparison.models[model].squares for model in undecided]:
            lanes = min(lanes + 1, len(MARKERS))
            look: dict[str, Any] = _look(index) | {"linestyle": "none", "markerfacecolor": "none"}
            axes.plot(sizes, [1 - LANE * lanes] * len(sizes), transform=axes.get_xaxis_transform(), **look)
    if lanes:
        axes.text(1, 1, "undecided", transform=axes.transAxes, ha="right", color=GREY, fontsize=8)
    return lanes
