"""A trend as a picture."""

import io
import math
import warnings

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cooc.errors import CoocError
from cooc.query.trend import Trend
from cooc.store.location import Location
from cooc.text.output import printable

_STYLE = {"svg.fonttype": "none", "text.parse_math": False}


def write_trend_plot(trend: Trend, file: Location, overwrite: bool) -> None:
    """Draws a line for each series over numbers or dates, and bars over other values."""
    _require_writable(file, overwrite)
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure(figsize=(7, 3.6), layout="constrained")
        axes = figure.subplots()
        if any(series.has_scores for series in trend.series):
            _draw_lines(axes, trend)
        else:
            _draw_bars(axes, trend)
        axes.set_title(printable(trend.about["name"]))
        axes.set_ylabel(trend.about["measure"].replace("per_", "per "))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#e6e6e6")
        image = io.BytesIO()
        figure.savefig(image, format=_format_of(file), dpi=150)
    file.parent.make_folder()
    file.write_bytes(image.getvalue())


def _require_writable(file: Location, overwrite: bool) -> None:
    if _format_of(file) not in ("png", "svg", "pdf"):
        raise CoocError(f"`plot` writes .png, .svg or .pdf, and {file} is none of them.")
    if file.exists() and not overwrite:
        raise CoocError(f"{file} already exists. Pass `overwrite=True` to replace it, or choose another `plot`.")


def _format_of(file: Location) -> str:
    return file.name.rpartition(".")[2].lower()


def _draw_lines(axes: Axes, trend: Trend) -> None:
    """A period in which a pair never meets is a gap in its line, and keeps its place on the axis."""
    for series in trend.series:
        if series.has_scores:
            axes.update_datalim([(time, 0) for time, _ in series.points], updatey=False)
            axes.plot(*zip(*series.points, strict=True), marker="o", markersize=3, label=printable(series.name))
    if len(trend.series) > 1:
        axes.legend(frameon=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.set_xlabel(printable(trend.about["over"]))


def _draw_bars(axes: Axes, trend: Trend) -> None:
    labels = [printable(label)[:20] for label in trend.labels]
    scores = [row[trend.about["measure"]] for row in trend.rows]
    heights = [score if score is not None and math.isfinite(score) else 0 for score in scores]
    axes.bar(range(len(heights)), heights, tick_label=labels)
    if len(heights) > 8:
        axes.tick_params(axis="x", labelrotation=60)
    axes.set_xlabel(printable(", ".join(trend.about["per"])))
