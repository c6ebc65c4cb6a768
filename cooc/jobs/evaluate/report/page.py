"""Gathers what the report shows, and renders it."""

from typing import Any

import jinja2
import numpy as np
from scipy.stats import rankdata

from cooc import __version__
from cooc.jobs.evaluate.figures import Evaluated, Profile, Task
from cooc.jobs.evaluate.report.charts import box_plot, span_curves
from cooc.jobs.evaluate.report.published import NHV_MEASURES, published_figures
from cooc.jobs.evaluate.report.settings import shown_settings
from cooc.jobs.evaluate.statistics import dense_ranks
from cooc.measures.catalog import uses_sliding_windows
from cooc.measures.meanings import MEANINGS
from cooc.store.manifest import Manifest

_DISAGREEMENTS = 10


def render_report(evaluated: list[Evaluated], manifest: Manifest) -> str:
    """Returns the page as HTML."""
    main_tasks = [one.tasks[0] for one in evaluated]
    other_tasks = [task for one in evaluated for task in one.tasks[1:]]
    curves = []
    profiles = []
    for one in evaluated:
        plain_task = next(task for task in one.tasks if not task.protocol.endswith("_cv"))
        image = span_curves(plain_task)
        if image:
            curves.append((plain_task, image))
        for profile in _shown_profiles(one):
            profiles.append((one.benchmark, profile, box_plot(profile)))
    return _template().render(
        version=__version__,
        meanings=MEANINGS,
        manifest=manifest,
        main=[_column(task) for task in main_tasks],
        others=[_column(task) for task in other_tasks],
        measures=_by_mean_rank([task for task in main_tasks if task.benchmark.kind != "topics"]),
        coherences=_by_mean_rank([task for task in main_tasks if task.benchmark.kind == "topics"]),
        curves=curves,
        profiles=profiles,
        disagreements=[_disagreements(one) for one in evaluated if one.benchmark.kind in ("similarity", "sentences")],
    )


def _template() -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("cooc.jobs.evaluate.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["figure"] = _figure
    templates.filters["count"] = "{:,}".format
    templates.filters["percent"] = _percent
    templates.filters["shown_settings"] = shown_settings
    templates.tests["windowed"] = uses_sliding_windows
    return templates.get_template("report.html.jinja")


def _figure(value: float) -> str:
    if np.isnan(value):
        return "–"
    return f"{value:.3f}".replace("-", "−")


def _percent(share: float) -> str:
    """Returns a share as a percentage, which is never rounded up to 100."""
    if share == 1:
        return "100%"
    return f"{min(share, 0.999):.1%}"


def _column(task: Task) -> dict[str, Any]:
    """Returns what the page shows of a task, as a card and as a column of its table."""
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
    """Returns the measures, with the one that ranks best over these tasks first."""
    if not tasks:
        return []
    rankings = [list(task.best_by_measure()) for task in tasks]
    return sorted(rankings[0], key=lambda measure: sum(ranking.index(measure) for ranking in rankings))


def _shown_profiles(one: Evaluated) -> list[Profile]:
    """Returns the three profiles of Neubauer et al.'s Figure 1, and the best measure's."""
    by_measure = {profile.setting.measure: profile for profile in one.profiles}
    shown = [by_measure[name] for name in NHV_MEASURES if name in by_measure]
    if one.profiles and one.profiles[0].setting.measure not in NHV_MEASURES:
        shown.append(one.profiles[0])
    return shown


def _disagreements(one: Evaluated) -> dict[str, Any]:
    """Returns the items whose ranks by the raters and by the best measure lie furthest apart."""
    items = one.benchmark.items
    by_raters = rankdata([-item.gold for item in items])
    by_measure = rankdata(-dense_ranks(one.best_scores))
    widest_first = np.argsort(-abs(by_raters - by_measure), kind="stable")
    scored = [at for at in widest_first if not np.isnan(one.best_scores[at])]
    winner, _ = one.tasks[0].winner_and_peers()
    return {
        "benchmark": one.benchmark,
        "setting": winner.setting,
        "rows": [(items[at], f"{by_raters[at]:g}", f"{by_measure[at]:g}") for at in scored[:_DISAGREEMENTS]],
    }
