"""A trend as a picture."""

import io
import math
import warnings

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cooc.counts.conditions import shown
from cooc.query.trend import Trend
from cooc.text.output import printable

_STYLE = {"svg.fonttype": "none", "text.parse_math": False}


def trend_plot(trend: Trend, kind: str) -> bytes:
    """A line over numbers or dates, and bars over other values. `kind` is png, svg or pdf."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure(figsize=(7, 3.6), layout="constrained")
        axes = figure.subplots()
        if points := trend.points():
            axes.plot(*zip(*points, strict=True), color="#0b6aa2", marker="o", markersize=3)
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        else:
            scores = [row[trend.measure] if math.isfinite(row[trend.measure] or 0) else None for row in trend.rows]
            labels = [printable(shown(row["value"]))[:20] for row in trend.rows]
            axes.bar(range(len(scores)), [score or 0 for score in scores], color="#0b6aa2", tick_label=labels)
            axes.tick_params(axis="x", labelrotation=60 * (len(scores) > 8))
        axes.set(
            title=printable(trend.name), xlabel=printable(trend.field), ylabel=trend.measure.replace("per_", "per ")
        )
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#e6e6e6")
        figure.savefig(image := io.BytesIO(), format=kind, dpi=150)
    return image.getvalue()
