"""The report's charts, as SVG images inside the page."""

import base64
import io
import warnings

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cooc.jobs.evaluate.figures import Profile, Task
from cooc.text.output import printable

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")  # told apart with any colour vision
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "cooc", "font.family": "sans-serif", "text.parse_math": False}


def span_curves(task: Task) -> str | None:
    """Returns a chart of the four best span measures and plain PMI, or None if there are not two spans.

    The best measure that has no span is a level line.
    """
    spans = {figure.setting.span for figure in task.figures if figure.setting.span}
    if len(spans) < 2:
        return None
    best = task.best_by_measure()
    with_span = [name for name, figure in best.items() if figure.setting.span]
    without_span = [name for name in best if name not in with_span]
    shown = with_span[:4]
    if "pmi" in best and "pmi" not in shown:
        shown.append("pmi")
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        axes = _axes(bottom=0.3)
        for name, colour, marker in zip(shown, _COLOURS, "os^Dv", strict=False):
            points = [(figure.setting.span, figure.value) for figure in task.figures if figure.setting.measure == name]
            axes.plot(*zip(*points, strict=True), color=colour, marker=marker, markersize=3.5, label=name)
        if without_span:
            name = without_span[0]
            axes.axhline(best[name].value, color="#555", linestyle="--", linewidth=1, label=name)
        axes.set_xlabel("span")
        axes.legend(loc="upper center", bbox_to_anchor=(0.45, -0.2), ncols=3, frameon=False, fontsize=9)
        return _data_uri(axes)


def box_plot(profile: Profile) -> str:
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        axes = _axes(bottom=0.22)
        boxes = axes.boxplot(
            list(profile.z_scores.values()),
            patch_artist=True,
            medianprops={"color": "black"},
            flierprops={"markersize": 2.5},
        )["boxes"]
        for box, relation in zip(boxes, profile.z_scores, strict=True):
            box.set_facecolor("#d0d0d0" if relation.lower().startswith("random") else "#8fc4e6")
        axes.set_xticklabels([printable(relation)[:14] for relation in profile.z_scores], rotation=40, ha="right")
        axes.set(ylabel="z-score", ylim=(-2.6, 2.6) if len(boxes) <= 8 else None)
        return _data_uri(axes)


def _axes(bottom: float) -> Axes:
    axes = Figure(figsize=(4.2, 3.4)).add_axes((0.15, bottom, 0.82, 0.97 - bottom))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e6e6e6")
    return axes


def _data_uri(axes: Axes) -> str:
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
        axes.figure.savefig(image, format="svg", metadata={"Date": None})  # type: ignore[union-attr]
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
