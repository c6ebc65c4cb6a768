"""A word's rate, or a pair's score, for each value of some fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from cooc.counts.choice import choose_view, default_measure
from cooc.counts.conditions import shown
from cooc.counts.rules import count_columns
from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.measures.catalog import MEASURES
from cooc.query.answer import Answer, Row, describe_counting, describe_parts, number_at, sizes_of
from cooc.query.concordance.parsing import parse_query
from cooc.query.pair import has_phrase, require_counted, score_pair, with_all_occurrences_of_pair
from cooc.query.refusals import require_stored_pair, require_summable, unknown_word
from cooc.query.series import Observations, Periods, Series
from cooc.query.settings import TrendSettings
from cooc.query.words import QueryWord, entries_in, needs_the_text, occurrences, query_word
from cooc.store.buffers import Array


@dataclass(frozen=True)
class Trend(Answer):
    series: list[Series] = field(default_factory=list)

    @property
    def labels(self) -> list[str]:
        """Each row's values in the fields, and its word if there are several."""
        columns = list(self.field_columns)
        if "word_column" in self.about:
            columns.append(self.about["word_column"])
        return [", ".join(shown(row[name]) for name in columns) for row in self.rows]


class _Measured(NamedTuple):
    """A word or a pair in each subcorpus of a view."""

    view: StoredCounts
    word: QueryWord
    partner: QueryWord | None
    rows: list[Row]
    observed: Observations
    about: dict[str, Any]


def trend(counts: StoredCounts, words: Sequence[str], partner: str | None, settings: TrendSettings) -> Trend:
    """Measures each word, or its pair with the partner, in each subcorpus. Several words get a column `word`."""
    counts.require_text()
    if not settings.per:
        raise CoocError(f"Say what the trend runs over with `per`. The fields are {', '.join(counts.groups.fields)}.")
    entries = entries_in(counts, words)
    if not entries:
        raise CoocError("Give a word, or several.")
    by_word: dict[QueryWord, _Measured] = {}  # two forms may have one lemma
    for entry in entries:
        one = _rates(counts, entry, settings) if partner is None else _scores(counts, entry, partner, settings)
        by_word[one.word] = one
    measured = list(by_word.values())
    if len({one.about.get("counted_by") for one in measured}) > 1:
        raise CoocError("Some of these pairs are counted in a window, and others at a span. Name a `span` for all.")
    headline = _headline(measured, settings)
    trends = [_trend_of(one, headline, settings) for one in measured]
    return trends[0] if len(trends) == 1 else _joined(trends)


def _rates(counts: StoredCounts, entry: str, settings: TrendSettings) -> _Measured:
    if settings.measure or settings.window or settings.weight or settings.span:
        raise CoocError("`measure`, `window`, `weight` and `span` are for a pair. Give a second word, or drop them.")
    view = counts.where(settings.where).apart(settings.per, settings.bin)
    word, found = _occurrences_of(view, entry)
    _, sizes = sizes_of(view, view.subcorpora)
    rates = found / sizes * 1e6
    rows = [{"f": f, "per_million": rate} for f, rate in zip(found.tolist(), rates.tolist(), strict=True)]
    about = {"occurrences": int(found.sum()), "name": word.name, "measure": "per_million"}
    return _Measured(view, word, None, rows, Observations(found, rates, rates), about)


def _occurrences_of(view: StoredCounts, entry: str) -> tuple[QueryWord, Array]:
    if needs_the_text(view, entry):
        from cooc.query.hit_collocates import hits_by_subcorpus  # deferred: a word does without it

        hits = hits_by_subcorpus(view, view.subcorpora, parse_query(entry, view.spelling))
        return QueryWord.plain(" ".join(entry.split())), hits
    word = query_word(view, entry)
    if view.settings.has_baskets:
        require_summable(view, QueryWord(word.name, word.all_forms))
    found = occurrences(view, view.subcorpora, word.all_forms)
    if found is None and view.spelling.is_phrase(word.name):
        raise CoocError(
            f"{word.name!r} is a phrase that was not counted. Count with `keep_text=True` or `phrases`, or give its "
            "two words apart."
        )
    if found is None:
        raise unknown_word(view, word)
    return word, found


def _scores(counts: StoredCounts, first: str, second: str, settings: TrendSettings) -> _Measured:
    require_stored_pair(counts, first, second)
    x, y = query_word(counts, first), query_word(counts, second, is_partner=True)
    view = choose_view(counts, settings, settings.named_measures, prefers_spans=has_phrase(counts, x, y))
    view = view.apart(settings.per, settings.bin)
    measure = settings.measure or default_measure(view)
    view.require_inputs_of(measure)
    require_counted(view, x, y)
    scored = score_pair(view, view.subcorpora, x, y)
    scores = scored.measure(measure, settings.delta)
    if np.isnan(scores).all() and np.isnan(scored.joint_frequency(measure)).all():
        raise CoocError(f"{view.folder} has no {measure} for this pair. `pair()` shows which counts it lacks.")

    joint = np.nan_to_num(scored.joint_frequency(measure))  # where a word is absent, the two did not meet
    together = "n_xy" if view.window else MEASURES[measure].inputs[0]
    rows = [{name: number_at(scored[name], at, int) or 0 for name in ("f_x", "f_y")} for at in range(len(joint))]
    rows = with_all_occurrences_of_pair(view, rows, x, y)
    for at, row in enumerate(rows):
        row[together] = number_at(joint, at, count_columns(view.window)[together])
        row[measure] = number_at(scores, at, float)
    never_met = (joint == 0) & ~np.isnan(scores)
    ranks = np.where(never_met, -np.inf, scored.ranking(measure, settings.delta))
    _, about = describe_counting(view, measure)
    about |= {"name": f"{x.name} with {y.name}", "measure": measure}
    return _Measured(view, x, y, rows, Observations(joint, scores, ranks), about)


def _headline(measured: list[_Measured], settings: TrendSettings) -> str:
    view, partner, measure = measured[0].view, measured[0].partner, measured[0].about["measure"]
    words = ", ".join(one.word.described() for one in measured)
    corpus_label, _ = describe_parts(view, settings.where, view.subcorpora)
    if partner is None:
        return f"The rate of {words}, in {corpus_label}."
    counting, _ = describe_counting(view, measure)
    return f"{measure} of {words} with {partner.described()} {counting}, in {corpus_label}."


def _trend_of(measured: _Measured, headline: str, settings: TrendSettings) -> Trend:
    """Gives each row its fields, its size, and the test of the series that it belongs to."""
    view, subcorpora = measured.view, measured.view.subcorpora
    unit, sizes = sizes_of(view, subcorpora)
    periods = Periods(subcorpora, sizes)
    series = periods.series_of(measured.observed)
    rows = [{unit: size} | row for size, row in zip(sizes.tolist(), measured.rows, strict=True)]
    for one in series:
        for member in one.members:
            rows[member] |= {"p_value": one.p_value, "growth": one.growth}

    fields = subcorpora.columns_beside(list(rows[0]))
    rows = [dict(zip(fields, values, strict=True)) | row for values, row in zip(subcorpora.values, rows, strict=True)]
    _, parts = describe_parts(view, settings.where, subcorpora)
    about = measured.about | {"per": list(subcorpora.fields), "over": periods.field}
    about |= {"parts": parts, "total_rows": len(rows)}
    remarks = [periods.verdict_on(one, is_pair=measured.partner is not None) for one in series]
    return Trend(list(rows[0]), rows, headline, about, remarks, fields, series)


def _joined(trends: list[Trend]) -> Trend:
    """Returns the trends of several words as one, with a column for the word after those of the fields."""
    first = trends[0]
    columns = list(dict.fromkeys(name for one in trends for name in one.columns))
    word_column = "entry" if "word" in columns else "word"
    columns.insert(len(first.field_columns), word_column)
    rows, series, remarks = [], [], []
    for one in trends:
        name = one.about["name"]
        rows += [dict.fromkeys(columns) | row | {word_column: name} for row in one.rows]
        series += [own._replace(name=f"{name}, {own.name}" if own.name else name) for own in one.series]
        remarks += [f"{name}: {remark}" for remark in one.remarks]
    names = ", ".join(one.about["name"] for one in trends)
    about = first.about | {"name": names, "total_rows": len(rows), "word_column": word_column}
    about.pop("occurrences", None)
    return Trend(columns, rows, first.headline, about, remarks, first.field_columns, series)
