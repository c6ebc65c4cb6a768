"""A word's rate, or a pair's score, for each value of a field."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cooc.counts.conditions import ordinal
from cooc.counts.rows import by_selection, word_rows
from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.measures.catalog import uses_sliding_windows
from cooc.query.collocates import Collocates, Row, usual_measure
from cooc.query.nodes import node_of, unknown_word
from cooc.query.settings import MeasureSettings, PerSettings


class Trend(NamedTuple):
    name: str  # the word, or the pair
    field: str
    measure: str
    rows: list[Row]

    def records(self) -> list[Row]:
        """The rows for a program: the value under its field's name, and the statistics in each."""
        statistics = self.statistics()
        return [
            with_value(self.field, row["value"], {name: row[name] for name in list(row)[1:]}) | statistics
            for row in self.rows
        ]

    def points(self) -> list[tuple[float, float]]:
        """Where each value lies, in years for a date, and its score. Text and scores that are not finite have none."""
        placed = [(ordinal(row["value"]), row[self.measure]) for row in self.rows]
        if any(place and len(place) > 1 and not 1 <= place[1] <= 12 for place, _ in placed):
            return []  # seasons or weeks, such as 1998-99, which only look like months
        return [
            (_position(place), score) for place, score in placed if place and score is not None and math.isfinite(score)
        ]

    def statistics(self) -> dict[str, float | None]:
        """Mann-Kendall's two-sided p, and the Theil-Sen slope for one unit of the field."""
        points = self.points()
        if len({place for place, _ in points}) < 3:
            return {"p_value": None, "slope": None}
        from scipy import stats  # deferred: it takes longer than the look-up

        places, scores = zip(*points, strict=True)
        p_value = stats.kendalltau(places, scores).pvalue if len(set(scores)) > 1 else 1.0
        return {"p_value": float(p_value), "slope": float(stats.theilslopes(scores, places).slope)}

    def verdict(self) -> str:
        p_value, slope = self.statistics().values()
        if p_value is None:
            return "No test of trend: it needs scores for at least three numbers or dates."
        left_out = f" {len(self.rows) - len(self.points()):,} values without a finite score or an order are left out."
        return (
            f"Theil-Sen slope: {slope:+.4g} for each step of 1 in {self.field}. Mann-Kendall's p: {p_value:.3g}."
            + left_out * (len(self.points()) < len(self.rows))
        )


def with_value(field: str, value: str | None, row: Row) -> Row:
    """Puts a field first, under another name if a column has its own."""
    return {f"{field}_value" if field in (*row, "slope", "p_value") else field: value} | row


def views_per(counts: StoredCounts, settings: PerSettings) -> dict[str | None, StoredCounts]:
    among = np.ones(counts.groups.size, np.bool_) if counts.chosen is None else counts.chosen
    selections = counts.groups.per(str(settings.per), settings.bin, among)
    return {value: counts.of_groups(chosen) for value, chosen in selections.items()}


def spanning(counts: StoredCounts) -> StoredCounts:
    """The same counts, read from the grouped tables."""
    return counts if counts.chosen is not None else counts.of_groups(np.ones(counts.groups.size, np.bool_))


def trend_of(counts: StoredCounts, entries: Sequence[str], per: PerSettings, settings: MeasureSettings) -> Trend:
    views, counts, nodes = views_per(counts, per), spanning(counts), [node_of(counts, entry) for entry in entries]
    sizes = [{"value": value, "tokens": view.totals["tokens"]} for value, view in views.items()]
    if len(nodes) == 2:
        measure = settings.measure or usual_measure(counts)
        counts.require_inputs_of(measure)
        collocates = Collocates(counts, nodes[:1], settings.span, nodes[1:])
        if collocates.pair([measure], settings.delta)[measure] is None:
            raise CoocError(f"{counts.folder} has no {measure} for this pair. `pair()` shows which counts it lacks.")
        described = collocates.describe(list(views.values()), [measure], settings.delta)
        shown = (
            "f_x",
            "f_y",
            "n_xy" if counts.window else "w_xy" if uses_sliding_windows(measure) else "f_xy",
            measure,
        )
        rows = [size | {name: row[name] for name in shown} for size, row in zip(sizes, described, strict=True)]
        return Trend(" with ".join(node.name for node in nodes), str(per.per), measure, rows)
    if settings.measure or settings.window or settings.span:
        raise CoocError("`measure`, `window` and `span` are for a pair. Give a second word, or drop them.")
    (node,) = nodes
    table = "phrases" if counts.spelling.is_phrase(node.name) else "words"
    found = word_rows(counts.parts.get(table, []), {word: number for number, word in enumerate(node.words)})
    if not found and table == "phrases":
        raise CoocError(f"{node.name!r} is a phrase that was not counted. List it in `count()` `phrases`.")
    if not found:
        raise unknown_word(counts, node)
    frequencies = [int(rows["f"].sum()) for rows in by_selection(found, [view.chosen for view in views.values()])]
    rows = [
        size | {"f": f, "per_million": f / size["tokens"] * 1e6} for size, f in zip(sizes, frequencies, strict=True)
    ]
    return Trend(node.name, str(per.per), "per_million", rows)


def _position(place: tuple[float, ...]) -> float:
    """A date in years, with every month as long as any other."""
    firsts, lengths = (0, 1, 1, 0, 0, 0), (1, 12, 372, 372 * 24, 372 * 1440, 372 * 86400)
    return sum((part - first) / length for part, first, length in zip(place, firsts, lengths, strict=False))
