"""The cactus plot, and time against size. Markers and dashes tell the strategies apart without colour."""

import io
import math
import os
import sys
import warnings
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tourmodel.comparison.results import Comparison
from tourmodel.comparison.scores import Score, by_model_and_strategy, by_strategy
from tourmodel.runtime.tabular import printable

# matplotlib refuses to load if MPLBACKEND, which a notebook sets, names a backend that it lacks. These plots
# use none, so it is set afterwards, for the user's own plots, if it can be.
_backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
try:
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.ticker import EngFormatter, FuncFormatter, LogLocator, MaxNLocator, NullFormatter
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
LANE = 0.035  # of the height
MOST_LANES = 12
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
    return _rendered(
        comparison, stacked, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
    )


def as_png(comparison: Comparison) -> bytes:
    return _rendered(comparison, False, format="png", dpi=220)


def for_page(comparison: Comparison) -> list[bytes]:
    """The plots side by side, and stacked for a phone. The page has the title already."""
    return [as_svg(replace(comparison, title=None), stacked) for stacked in (False, True)]


def _rendered(comparison: Comparison, stacked: bool, **options: Any) -> bytes:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw(comparison, stacked).savefig(data := io.BytesIO(), **options)
    return data.getvalue()


def draw(comparison: Comparison, stacked: bool = False) -> Figure:
    names = [_label(name) for name in comparison.strategies]
    width, height = (3.6, 5.6) if stacked else (8.6, 3.5)  # inches
    columns = max(1, min(len(names), 6, int(width * 13.4) // (max(map(len, names)) + 9)))
    height += 0.2 * -(-len(names) // columns)
    figure = Figure(figsize=(width, height), layout="constrained", facecolor="white")
    cactus, growth = figure.subplots(*((2, 1) if stacked else (1, 2)), sharey=True)
    _time_axis(comparison, cactus, growth, lanes=_mark_undecided(comparison, growth))
    growth.set_ylabel(cactus.get_ylabel() * stacked)
    _cactus(comparison, cactus)
    _growth(comparison, growth)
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


def _time_axis(comparison: Comparison, *panels: Axes, lanes: int) -> None:
    """It leaves room above the time limit for `lanes` lines of marks."""
    limit = comparison.time_limit
    times = [max(FLOOR, time) for score in by_strategy(comparison).values() for time in score.times]
    reach = limit if limit < math.inf else max(times, default=1.0)
    low, high = min([reach / 100, *times]) / 2, max([reach, *times])
    top = low * (high / low) ** (1 / (1 - LANE * (max(lanes, 1) + 1)))
    panels[0].set(yscale="log", ylim=(low, top), ylabel="Time (s)")
    for minor, digits in ((False, [1]), (True, range(2, 10))):
        ticks = [digit * 10.0**power for power in range(-7, 10) for digit in digits]
        panels[0].set_yticks([tick for tick in ticks if low <= tick <= high], minor=minor)
    panels[0].yaxis.set_major_formatter(FuncFormatter(_plain))
    panels[0].yaxis.set_minor_formatter(NullFormatter())
    for axes in panels:
        axes.grid(axis="y")
    if limit < math.inf:
        _limit_line(limit, panels)


def _limit_line(limit: float, panels: tuple[Axes, ...]) -> None:
    for axes in panels:
        axes.axhline(limit, color=GREY, linewidth=0.7)
    place = {"xycoords": ("axes fraction", "data"), "xytext": (0, 3), "textcoords": "offset points"}
    panels[0].annotate(f"time limit, {limit:g} s", (0.02, limit), color=GREY, fontsize=8, **place)  # type: ignore[arg-type]


def _plain(number: float, _: object) -> str:
    return f"{number:,.6f}".rstrip("0").rstrip(".")


def _cactus(comparison: Comparison, axes: Axes) -> None:
    """Each strategy's decided runs, quickest first. The line ends where the strategy gives out."""
    runs = len(comparison.models) * comparison.seeds
    every = max(1, runs // 12)
    for index, score in enumerate(by_strategy(comparison).values()):
        if times := [max(FLOOR, time) for time in score.times]:
            marked = list(range(len(times) - 1, -1, -every))
            axes.plot(range(1, len(times) + 1), times, markevery=marked, **_look(index))
    axes.set(title="(a) Runs decided within a time", xlabel=f"Runs decided, of {runs:,}")
    axes.set_xlim(0, runs * 1.04)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))


def _growth(comparison: Comparison, axes: Axes) -> None:
    """Medians, with bars over the seeds. Lines join only models of one family and one verdict."""
    scores = by_model_and_strategy(comparison)
    for index, strategy in enumerate(comparison.strategies):
        lines: dict[tuple[str, str], list[tuple[int, Score]]] = defaultdict(list)
        for model, facts in sorted(comparison.models.items(), key=lambda item: item[1].squares):
            if (score := scores[model, strategy]).decided:
                lines[facts.family, score.decided[0].status].append((facts.squares, score))
        for line in lines.values():
            sizes, look = [size for size, _ in line], _look(index)
            lows, middles, highs = zip(*(_extent(score) for _, score in line), strict=True)
            axes.vlines(sizes, lows, highs, color=look["color"], linewidth=0.7)
            axes.plot(sizes, middles, **look)
    _size_axis(axes, [facts.squares for facts in comparison.models.values()])


def _mark_undecided(comparison: Comparison, axes: Axes) -> int:
    """Medians of the decided seeds alone would flatter. Return how many strategies needed a line of marks."""
    scores, lanes = by_model_and_strategy(comparison), 0
    for index, strategy in enumerate(comparison.strategies):
        line = ((facts.squares, scores[model, strategy]) for model, facts in comparison.models.items())
        if sizes := [size for size, score in line if len(score.decided) < len(score.rows)]:
            lanes = min(lanes + 1, MOST_LANES)
            look: dict[str, Any] = _look(index) | {"linestyle": "none", "markerfacecolor": "none"}
            axes.plot(sizes, [1 - LANE * lanes] * len(sizes), transform=axes.get_xaxis_transform(), **look)
    if lanes:
        axes.text(1, 1, "undecided", transform=axes.transAxes, ha="right", color=GREY, fontsize=8)
    return lanes


def _extent(score: Score) -> list[float]:
    return [max(FLOOR, time or 0) for time in (score.times[0], score.median, score.times[-1])]


def _size_axis(axes: Axes, sizes: list[int]) -> None:
    low, high = min(sizes) / 1.35, max(sizes) * 1.35
    axes.set(title="(b) Time against size", xlabel="Squares", xscale="log", xlim=(low, high))
    marks = range(1, 10) if high / low < 5 else (1, 2, 5) if high / low < 60 else (1,)
    axes.xaxis.set_major_locator(LogLocator(subs=list(marks), numticks=6 if high / low > 1e5 else 12))
    axes.xaxis.set_major_formatter(FuncFormatter(_plain) if high < 2e5 else EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(NullFormatter())
