"""The commands that compare groups."""

import os
from argparse import Namespace

from cooc.cli.arguments import settings_from
from cooc.cli.terminal import show, show_rows
from cooc.counts.conditions import shown
from cooc.counts.stored import open_counts
from cooc.errors import CoocError
from cooc.query.settings import KeywordSettings, MeasureSettings, PerSettings
from cooc.query.trend import trend_of, with_value
from cooc.store.environment import Environment


def keywords(environment: Environment, arguments: Namespace) -> None:
    from cooc.query.keywords import keywords

    settings, counts = (
        settings_from(arguments, KeywordSettings),
        open_counts(environment.locate(arguments.counts), environment.notify),
    )
    other = open_counts(environment.locate(arguments.other), environment.notify) if arguments.other else None
    show_rows(keywords(environment, counts, other, settings), arguments.format)


def trend(environment: Environment, arguments: Namespace) -> None:
    settings, per = settings_from(arguments, MeasureSettings), settings_from(arguments, PerSettings)
    counts = open_counts(environment.locate(arguments.counts), environment.notify).view(settings)
    if not per.per:
        raise CoocError(f"Say what the trend runs over with --per. The fields are {', '.join(counts.groups.fields)}.")
    plot = environment.locate(arguments.plot) if arguments.plot else None
    kind = os.path.splitext(arguments.plot or "")[1][1:].lower()
    if plot and kind not in ("png", "svg", "pdf"):
        raise CoocError(f"--plot writes .png, .svg or .pdf, and {plot} is none of them.")
    if plot and plot.exists() and not arguments.overwrite:
        raise CoocError(f"{plot} already exists. Pass --overwrite to replace it, or choose another --plot.")
    found = trend_of(counts, [arguments.x, *[arguments.y] * (arguments.y is not None)], per, settings)
    if plot:
        from cooc.query.plots import trend_plot

        image = trend_plot(found, kind)
        plot.parent.make_folder()
        plot.write_bytes(image)
    if arguments.format == "table":
        rows = (dict(row) for row in found.rows)
        show_rows([with_value(per.per, shown(row.pop("value")), row) for row in rows])
        show(found.verdict())
    else:
        show_rows(found.records(), arguments.format)
