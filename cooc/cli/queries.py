"""The commands that answer at once."""

from argparse import Namespace
from itertools import zip_longest

from cooc.cli.arguments import settings_from
from cooc.cli.terminal import show, show_record, show_rows, tell
from cooc.counts.conditions import shown
from cooc.counts.stored import open_counts
from cooc.measures.catalog import CONTEXT_MEASURES, LEGEND, MEASURES
from cooc.measures.window import CollocationWindow
from cooc.query.collocates import Collocates, Row, caveat, usual_measure
from cooc.query.nodes import hiding, node_of
from cooc.query.settings import PairSettings, PerSettings, TopSettings
from cooc.query.trend import spanning, views_per, with_value
from cooc.store.environment import Environment

_COLUMNS_AT_ONCE = 6


def top(environment: Environment, arguments: Namespace) -> None:
    settings, per = settings_from(arguments, TopSettings), settings_from(arguments, PerSettings)
    counts = open_counts(environment.locate(arguments.counts), environment.notify).view(settings)
    views = views_per(counts, per) if per.per else {None: counts}
    node, measure = node_of(counts, arguments.word), settings.measure or usual_measure(counts)
    collocates = Collocates(spanning(counts) if per.per else counts, [node], settings.span)
    best = collocates.best(
        list(views.values()), settings, hiding(environment, counts, settings.tag, settings.stop_words)
    )
    if counts.scope.knows_its_pairs:
        environment.notify(
            f"{counts.folder} has only listed pairs. Count with --all-pairs or --words for every collocate."
        )
    if len(node.words) > 1:
        tell(
            f"{node.name} adds up {len(node.words):,} words: {', '.join(node.words[:8])}{', …' * (len(node.words) > 8)}"
        )
    if note := caveat(counts, [measure], [node]):
        tell(note)
    if not any(best):
        least = settings.min_pair_count
        tell(f"{arguments.word!r} has no counted partner{f' seen {least} times' if least else ''}.")
    if not per.per:
        show_rows(best[0], arguments.format, None if best[0] else ["x", "y"])
    elif arguments.format == "table":
        _show_side_by_side(per.per, dict(zip(map(shown, views), best, strict=True)), measure)
    else:
        rows = [with_value(per.per, value, row) for value, some in zip(views, best, strict=True) for row in some]
        show_rows(rows, arguments.format, None if rows else ["x", "y"])


def _show_side_by_side(field: str, best: dict[str, list[Row]], measure: str) -> None:
    values = list(best)
    for first in range(0, len(values), _COLUMNS_AT_ONCE):
        some = {f"{field}={value}": best[value] for value in values[first : first + _COLUMNS_AT_ONCE]}
        if first:
            show()
        cells = [[f"{row['y']} {row[measure]:,.1f}" for row in rows] or ["-"] for rows in some.values()]
        show_rows([dict(zip(some, line, strict=True)) for line in zip_longest(*cells, fillvalue="")])


def pair(environment: Environment, arguments: Namespace) -> None:
    settings = settings_from(arguments, PairSettings)
    counts = open_counts(environment.locate(arguments.counts), environment.notify).view(settings)
    x, y = node_of(counts, arguments.x), node_of(counts, arguments.y)
    if arguments.by_distance:
        counts = counts.within(
            CollocationWindow(farthest := counts.settings.positions or 10, farthest), "--by-distance"
        )
    collocates = Collocates(counts, [x], settings.span, only=[y])
    row = collocates.pair(settings.measures, settings.delta)
    if row["status"] == "not_counted":
        environment.notify(f"{counts.folder} does not cover this pair. cooc count --pairs counts any pair or phrase.")
    if arguments.by_distance:
        show_rows(collocates.by_distance(), arguments.format)
        return
    if arguments.format == "table":
        if not (counts.settings.sliding_window or counts.window):
            tell("The window measures and BCM are blank: they need a count with --sentence-window 3.")
        if note := caveat(counts, list(row), [x, y]):
            tell(note)
    show_record(row, arguments.format)


def measures(environment: Environment, arguments: Namespace) -> None:
    described = {
        name: (measure.written + " (a distance)" * measure.is_distance, measure.source)
        for name, measure in MEASURES.items()
    }
    rows = [
        {"measure": name, "formula": text, "source": source}
        for name, (text, source) in (described | CONTEXT_MEASURES).items()
    ]
    show_rows(rows, arguments.format)
    if arguments.format == "table":
        for line in (
            "",
            *LEGEND.splitlines(),
            "Those from frequency on are scored only when named. The last four need --all-pairs counts.",
        ):
            show(line)
