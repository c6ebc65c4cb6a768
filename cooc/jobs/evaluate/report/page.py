"""Gathers what the report shows, and renders it."""

from typing import Any

import jinja2
import numpy as np
from scipy.stats import rankdata

from cooc import __version__
from cooc.jobs.evaluate.figures import Evaluated, Profile, Task
from cooc.jobs.evaluate.report.charts import box_plot, span_curves
from cooc.jobs.evaluate.report.published import NHV_MEASURES, published_figures
from cooc.jobs.evaluate.statistics import dense_ranks
from cooc.measures.catalog import uses_sliding_windows
from cooc.store.manifest import Manifest

_DISAGREEMENTS = 10


def render_report(evaluated: list[Evaluated], manifest: Manifest) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("cooc.jobs.evaluate.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["figure"] = lambda value: "–" if np.isnan(value) else f"{value:.3f}".replace("-", "−")
    templates.filters["count"] = "{:,}".format
    templates.filters["percent"] = lambda share: "100%" if share == 1 else f"{min(share, 0.999):.1%}"
    templates.tests["windowed"] = uses_sliding_windows
    main = [_column(one.tasks[0]) for one in evaluated]
    plain = [next(task for task in one.tasks if not task.protocol.endswith("_cv")) for one in evaluated]
    return templates.get_template("report.html.jinja").render(
        version=__version__,
        manifest=manifest,
        main=main,
        others=[_column(task) for one in evaluated for task in one.tasks[1:]],
        measures=_by_mean_rank([one.tasks[0] for one in evaluated if one.benchmark.kind != "topics"]),
        coherences=_by_mean_rank([one.tasks[0] for one in evaluated if one.benchmark.kind == "topics"]),
        curves=[(task, image) for task in plain if (image := span_curves(task))],
        profiles=[(one.benchmark, profile, box_plot(profile)) for one in evaluated for profile in _shown_profiles(one)],
        disagreements=[_disagreements(one) for one in evaluated if one.benchmark.kind in ("similarity", "sentences")],
    )


def _column(task: Task) -> dict[str, Any]:
    winner, peers = task.winner_and_peers()
    return {
        "benchmark": task.benchmark,
        "protocol": task.protocol,
        "figures": task.best_by_measure(),
        "winner": winner,
        "peers": peers,
        "published": published_figures(task.benchmark, task.protocol),
    }


def _by_mean_rank(tasks: list[Task]) -> list[str]:
    orders = [list(task.best_by_measure()) for task in tasks]
    return sorted(orders[0] if orders else [], key=lambda measure: sum(order.index(measure) for order in orders))


def _shown_profiles(one: Evaluated) -> list[Profile]:
    """The three of Neubauer et al.'s Figure 1, and the best measure's."""
    by_measure = {profile.setting.measure: profile for profile in one.profiles}
    return [by_measure[name] for name in dict.fromkeys([*NHV_MEASURES, *list(by_measure)[:1]]) if name in by_measure]


def _disagreements(one: Evaluated) -> dict[str, Any]:
    items = one.benchmark.items
    by_raters, by_measure = rankdata([-item.gold for item in items]), rankdata(-dense_ranks(one.best_scores))
    widest = [at for at in np.argsort(-abs(by_raters - by_measure), kind="stable") if not np.isnan(one.best_scores[at])]
    return {
        "benchmark": one.benchmark,
        "setting": one.tasks[0].winner_and_peers()[0].setting,
        "rows": [(items[at], f"{by_raters[at]:g}", f"{by_measure[at]:g}") for at in widest[:_DISAGREEMENTS]],
    }
