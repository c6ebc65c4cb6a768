"""A word's rate, or a pair's score, for each value of some fields."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from cooc.counts.choice import choose_view, default_measure
from cooc.counts.conditions import Ordinal, ordinals_of, shown
from cooc.counts.groups import Subcorpora
from cooc.counts.rules import count_columns
from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.measures.catalog import MEASURES
from cooc.measures.trend import mann_kendall_p, poisson_growth
from cooc.query.answer import Answer, Row, describe_counting, describe_parts, number_at, plural, sizes_of
from cooc.query.concordance.parsing import parse_query
from cooc.query.pair import has_phrase, require_counted, score_pair, with_all_occurrences
from cooc.query.settings import TrendSettings
from cooc.query.words import (
    QueryWord,
    entries_in,
    needs_the_text,
    occurrences,
    query_word,
    require_stored_pair,
    require_summable,
    unknown_word,
)
from cooc.store.buffers import Array

_FEWEST_PERIODS = 3
# A date in years: where each of its parts starts, and how many make a year. Every month is as long as any other.
_DATE_STARTS = (0, 1, 1, 0, 0, 0)
_DATE_UNITS = (1, 12, 372, 372 * 24, 372 * 1440, 372 * 86400)


class Series(NamedTuple):
    """The periods that differ only in the field of numbers or dates."""

    name: str  # its values in the other fields, or ""
    points: list[tuple[float, float]]  # the time and the score, which is NaN where there is no finite one
    p_value: float | None
    growth: float | None

    @property
    def has_scores(self) -> bool:
        return any(not math.isnan(score) for _, score in self.points)


@dataclass(frozen=True)
class Trend(Answer):
    series: list[Series] = field(default_factory=list)

    @property
    def labels(self) -> list[str]:
        """Each row's values in the fields, which are its first columns, and its word if there are several."""
        fields = self.columns[: len(self.about["per"]) + ("word_column" in self.about)]
        return [", ".join(shown(row[name]) for name in fields) for row in self.rows]


class _Measured(NamedTuple):
    """What a word or a pair has in each subcorpus."""

    name: str
    measure: str
    rows: list[Row]
    counts: Array  # occurrences or co-occurrences
    ranks: Array  # what the test of trend orders the periods by; NaN for one that takes no part


def trend(counts: StoredCounts, words: Sequence[str], partner: str | None, settings: TrendSettings) -> Trend:
    """Measures each word, or its pair with the partner, in each subcorpus. Several words get a column `word`."""
    counts.require_text()
    if not settings.per:
        raise CoocError(f"Say what the trend runs over with `per`. The fields are {', '.join(counts.groups.fields)}.")
    entries = entries_in(counts, words)
    if not entries:
        raise CoocError("Give a word, or several.")
    by_title = dict(_trend_of(counts, entry, partner, settings) for entry in entries)  # two forms may have one lemma
    titles, trends = list(by_title), list(by_title.values())
    if len(trends) == 1:
        return trends[0]
    if len({one.about.get("counted_by") for one in trends}) > 1:
        raise CoocError("Some of these pairs are counted in a window, and others at a span. Name a `span` for all.")

    columns = list(dict.fromkeys(name for one in trends for name in one.columns))
    fields = len(settings.per)
    columns.insert(fields, "word" if "word" not in columns else "entry")
    rows, series, remarks = [], [], []
    for one in trends:
        name = one.about["name"]
        rows += [dict.fromkeys(columns) | row | {columns[fields]: name} for row in one.rows]
        series += [own._replace(name=", ".join(filter(None, [name, own.name]))) for own in one.series]
        remarks += [f"{name}: {remark}" for remark in one.remarks]
    about = trends[0].about | {"name": ", ".join(one.about["name"] for one in trends), "total_rows": len(rows)}
    about.pop("occurrences", None)
    headline = trends[0].headline.replace(f" of {titles[0]}", f" of {', '.join(titles)}", 1)
    return Trend(columns, rows, headline, about | {"word_column": columns[fields]}, remarks, series)


def _trend_of(counts: StoredCounts, first: str, second: str | None, settings: TrendSettings) -> tuple[str, Trend]:
    """Tests each series over numbers or dates for a trend. It also returns what the headline calls the word."""
    if second is None:
        if settings.measure or settings.window or settings.weight or settings.span:
            raise CoocError(
                "`measure`, `window`, `weight` and `span` are for a pair. Give a second word, or drop them."
            )
        view = counts.where(settings.where).apart(settings.per, settings.bin)
        subcorpora = view.subcorpora
        x, found = _occurrences_of(view, subcorpora, first)
        measured = _rates(view, subcorpora, x.name, found)
        title = f"The rate of {x.described()}"
        about: dict[str, Any] = {"occurrences": int(measured.counts.sum())}
    else:
        require_stored_pair(counts, first, second)
        x, y = query_word(counts, first), query_word(counts, second, is_partner=True)
        view = choose_view(counts, settings, settings.named_measures, prefers_spans=has_phrase(counts, x, y))
        view = view.apart(settings.per, settings.bin)
        subcorpora = view.subcorpora
        measured = _scores(view, subcorpora, x, y, settings)
        counting, about = describe_counting(view, measured.measure)
        title = f"{measured.measure} of {x.described()} with {y.described()} {counting}"

    unit, sizes = sizes_of(view, subcorpora)
    time_field = _time_field(subcorpora)
    rows = [{unit: size} | row for size, row in zip(sizes.tolist(), measured.rows, strict=True)]
    places = ordinals_of([None if time_field is None else values[time_field] for values in subcorpora.values])
    series = []
    for name, members in _members_of_series(subcorpora, time_field).items():
        times = [_time(places[member]) for member in members]
        series.append(_tested(name, members, times, measured, sizes))
        for member in members:
            rows[member] |= {"p_value": series[-1].p_value, "growth": series[-1].growth}

    fields = subcorpora.columns_beside(list(rows[0]))
    rows = [dict(zip(fields, values, strict=True)) | row for values, row in zip(subcorpora.values, rows, strict=True)]
    corpus_label, parts = describe_parts(view, settings.where, subcorpora)
    over = subcorpora.fields[time_field or 0]
    about |= {"name": measured.name, "measure": measured.measure, "per": list(subcorpora.fields), "over": over}
    about |= {"parts": parts, "total_rows": len(rows)}
    step = "a year" if any(place and len(place) > 1 for place in places) else f"for each step of 1 in {over}"
    remarks = [_verdict(one, step, is_pair=second is not None) for one in series]
    return x.described(), Trend(list(rows[0]), rows, f"{title}, in {corpus_label}.", about, remarks, series)


def _occurrences_of(view: StoredCounts, subcorpora: Subcorpora, entry: str) -> tuple[QueryWord, Array]:
    if needs_the_text(view, entry):
        from cooc.query.hit_collocates import hits_by_subcorpus  # deferred: a word does without it

        hits = hits_by_subcorpus(view, subcorpora, parse_query(entry, view.spelling))
        return QueryWord.plain(" ".join(entry.split())), hits
    word = query_word(view, entry)
    if view.settings.has_baskets:
        require_summable(view, QueryWord(word.name, word.all_forms))
    found = occurrences(view, subcorpora, word.all_forms)
    if found is None and view.spelling.is_phrase(word.name):
        raise CoocError(
            f"{word.name!r} is a phrase that was not counted. Count with `keep_text=True` or `phrases`, or give its "
            "two words apart."
        )
    if found is None:
        raise unknown_word(view, word)
    return word, found


def _rates(view: StoredCounts, subcorpora: Subcorpora, name: str, found: Array) -> _Measured:
    rates = found / sizes_of(view, subcorpora)[1] * 1e6
    rows = [{"f": f, "per_million": rate} for f, rate in zip(found.tolist(), rates.tolist(), strict=True)]
    return _Measured(name, "per_million", rows, found, rates)


def _scores(
    view: StoredCounts, subcorpora: Subcorpora, x: QueryWord, y: QueryWord, settings: TrendSettings
) -> _Measured:
    measure = settings.measure or default_measure(view)
    view.require_inputs_of(measure)
    require_counted(view, x, y)
    scored = score_pair(view, subcorpora, x, y)
    scores = scored.measure(measure, settings.delta)
    if np.isnan(scores).all() and np.isnan(scored.joint_frequency(measure)).all():
        raise CoocError(f"{view.folder} has no {measure} for this pair. `pair()` shows which counts it lacks.")
    together = "n_xy" if view.window else MEASURES[measure].inputs[0]
    joint = np.nan_to_num(scored.joint_frequency(measure))  # where a word is absent, the two did not meet
    all_forms = {side: occurrences(view, subcorpora, word.all_forms) for side, word in (("x", x), ("y", y))}
    rows = []
    for place in range(len(subcorpora.values)):
        row = {name: number_at(scored[name], place, int) or 0 for name in ("f_x", "f_y")}
        for side, word in (("x", x), ("y", y)):
            if (found := all_forms[side]) is not None:
                row = with_all_occurrences(row, side, word, int(found[place]))
        row[together] = number_at(joint, place, count_columns(view.window)[together])
        rows.append(row | {measure: number_at(scores, place, float)})
    never_met = (joint == 0) & ~np.isnan(scores)
    ranks = np.where(never_met, -np.inf, scored.ranking(measure, settings.delta))
    return _Measured(f"{x.name} with {y.name}", measure, rows, joint, ranks)


def _time_field(subcorpora: Subcorpora) -> int | None:
    """Returns the index of the first field that has numbers or dates."""
    for index in range(len(subcorpora.fields)):
        places = list(filter(None, ordinals_of([values[index] for values in subcorpora.values])))
        # Seasons and weeks, such as 1998-99, only look like months.
        if places and all(len(place) == 1 or 1 <= place[1] <= 12 for place in places):
            return index
    return None


def _members_of_series(subcorpora: Subcorpora, time_field: int | None) -> dict[str, list[int]]:
    """Returns the numbers of each series' subcorpora, by its name."""
    members: dict[str, list[int]] = {}
    others = [index for index in range(len(subcorpora.fields)) if time_field not in (None, index)]
    for number, values in enumerate(subcorpora.values):
        name = " and ".join(f"{subcorpora.fields[index]}={shown(values[index])}" for index in others)
        members.setdefault(name, []).append(number)
    return members


def _time(place: Ordinal | None) -> float | None:
    if place is None:
        return None
    return sum((part - start) / unit for part, start, unit in zip(place, _DATE_STARTS, _DATE_UNITS, strict=False))


def _tested(name: str, members: list[int], times: Sequence[float | None], measured: _Measured, sizes: Array) -> Series:
    timed = np.array([member for member, time in zip(members, times, strict=True) if time is not None], np.int64)
    when = np.array([time for time in times if time is not None])
    points = []
    for member, time in zip(timed.tolist(), when.tolist(), strict=True):
        score = measured.rows[member][measured.measure]
        points.append((time, score if score is not None and math.isfinite(score) else math.nan))
    takes_part = ~np.isnan(measured.ranks[timed])
    if len(set(when[takes_part].tolist())) < _FEWEST_PERIODS:
        return Series(name, points, None, None)
    p_value = mann_kendall_p(when[takes_part], measured.ranks[timed][takes_part])
    return Series(name, points, p_value, poisson_growth(when, measured.counts[timed], sizes[timed]))


def _verdict(series: Series, step: str, is_pair: bool) -> str:
    start = f"{series.name}: " if series.name else ""
    if series.p_value is None:
        return f"{start}No test of trend, which needs at least {plural(_FEWEST_PERIODS, 'number')} or dates."
    rate = "The rate of their co-occurrence" if is_pair else "The rate"
    if series.growth is None:
        change = "is 0 throughout"
    elif series.growth == math.inf:
        change = "is 0 until the last period"
    elif series.growth == -1:
        change = "is 0 after the first period"
    else:
        change = f"{'grows' if series.growth >= 0 else 'falls'} by {abs(series.growth) * 100:.3g}% {step}"
    tested = " for the score" if is_pair else ""
    return f"{start}{rate} {change}. Mann-Kendall's p{tested}: {series.p_value:.3g}."
