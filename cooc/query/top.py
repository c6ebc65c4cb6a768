"""A word's strongest collocates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cooc.counts.choice import USUAL_LEAST_PAIR_COUNT, choose_view, usual_measure
from cooc.counts.groups import Subcorpora
from cooc.counts.rules import count_columns
from cooc.counts.stored import StoredCounts
from cooc.measures.catalog import MEASURES
from cooc.query.answer import Answer, Row, counting_of, extent_of, field_columns, number_at, parts_of, plural
from cooc.query.hiding import IsHidden, hiding
from cooc.query.meetings import Meetings, PairFinder, split
from cooc.query.pair import with_all_occurrences
from cooc.query.settings import RankingSettings, TopSettings
from cooc.query.words import QueryWord, occurrences, query_word, require_paired
from cooc.store.buffers import Array
from cooc.store.environment import Environment


class Ranking(NamedTuple):
    """The best partners of each query word in each subcorpus."""

    rows: list[Row]
    subcorpus: list[int]  # of each row
    strengths: list[float]  # of each row; higher is closer, whatever the measure
    least: int  # the least count that was applied
    total: int  # how many pairs passed it


def top(environment: Environment, counts: StoredCounts, entry: str, settings: TopSettings) -> Answer:
    """Ranks the partners of a word, in the chosen groups or in each subcorpus."""
    word = query_word(counts, entry)
    view = choose_view(counts, settings, settings.named_measures, prefers_spans=counts.spelling.is_phrase(word.name))
    view, subcorpora = split(view, settings)
    measure = settings.measure or usual_measure(view)
    require_paired(view, word)
    ranking = rank_partners(view, subcorpora, [word], settings, hiding(environment, view, settings))

    found = occurrences(view, subcorpora, word.all_forms)
    assert found is not None
    columns = ranking_columns(view, measure)
    if word.unpaired_forms:
        columns.insert(columns.index(measure), "f_x_paired")
    fields = field_columns(subcorpora.fields, columns)
    rows = []
    for row, subcorpus in zip(ranking.rows, ranking.subcorpus, strict=True):
        row = with_all_occurrences(row, "x", word, int(found[subcorpus]))
        rows.append(
            dict(zip(fields, subcorpora.values[subcorpus], strict=True)) | {name: row[name] for name in columns}
        )

    counting, about = counting_of(view, measure)
    place, parts = parts_of(view, settings.where, subcorpora)
    partners = "Listed partners" if view.scope.knows_its_pairs else "Collocates"
    headline = f"{partners} of {word.described()} {counting}, in {place}, by {measure}: {_extent(ranking, settings)}."
    about |= {
        "measure": measure,
        "word": word.name,
        "forms": list(word.all_forms),
        "occurrences": int(found.sum()),
        "per": list(subcorpora.fields),
        "parts": parts,
        "min_pair_count": ranking.least,
        "total_rows": ranking.total,
    }
    return Answer([*fields, *columns], rows, headline, about)


def rank_partners(
    view: StoredCounts,
    subcorpora: Subcorpora,
    words: Sequence[QueryWord],
    settings: RankingSettings,
    is_hidden: IsHidden | None,
    partners: Sequence[QueryWord] | None = None,
) -> Ranking:
    """Ranks the partners of each word in each subcorpus. With `partners`, only those take part."""
    measure = settings.measure or usual_measure(view)
    view.require_inputs_of(measure)
    finder = PairFinder(view, subcorpora, words, partners)
    meetings = finder.meetings(view.table_for(measure))
    spelled = list(finder.names)
    if is_hidden:
        meetings = meetings.take(~np.array(list(map(is_hidden, spelled)))[meetings.keys.y])
    meetings, least = _frequent(meetings, settings.min_pair_count)
    if not len(meetings.keys.x):
        return Ranking([], [], [], least, 0)

    scored = finder.score_rows(meetings)
    scores = scored.measure(measure, settings.delta)
    strengths = scored.ranking(measure, settings.delta)
    best = _best_places(meetings, strengths, spelled, settings.n)
    rows = []
    for place in best:
        row: Row = {"x": spelled[meetings.keys.x[place]], "y": spelled[meetings.keys.y[place]]}
        if not view.window:
            row["span"] = view.table_for(measure).span
        row |= {name: number_at(scored[name], place, kind) for name, kind in _counts_behind(view, measure).items()}
        rows.append(row | {measure: number_at(scores, place, float)})
    return Ranking(rows, meetings.keys.subcorpus[best].tolist(), strengths[best].tolist(), least, len(scores))


def ranking_columns(view: StoredCounts, measure: str) -> list[str]:
    keys = ["x", "y"] if view.window else ["x", "y", "span"]
    return [*keys, *_counts_behind(view, measure), measure]


def _counts_behind(view: StoredCounts, measure: str) -> dict[str, type]:
    if view.window:
        return count_columns(view.window)
    of_both, of_x, of_y = MEASURES[measure].inputs[:3]
    return {of_x: int, of_y: int, of_both: int}


def _frequent(meetings: Meetings, named_least: int | None) -> tuple[Meetings, int]:
    """Leaves out rare pairs, and returns the least count too. The usual one gives way if it would leave no pair."""
    totals = meetings.totals()
    least = named_least or USUAL_LEAST_PAIR_COUNT
    if named_least is None and not (totals >= least).any():
        least = 1
    return meetings.take(totals > 0 if least == 1 else totals >= least), least


def _best_places(meetings: Meetings, strengths: Array, spelled: list[str], limit: int) -> list[int]:
    """Returns the places of each word's strongest pairs in each subcorpus. Ties go by the alphabet."""
    subcorpus, x, y = meetings.keys
    starts = np.flatnonzero((np.diff(subcorpus) != 0) | (np.diff(x) != 0)) + 1
    weaknesses = np.where(np.isnan(strengths), np.inf, -strengths)
    best = []
    for places in np.split(np.arange(len(x)), starts):
        if len(places) > limit:  # sorting in Python is slow, so it gets only the pairs that can win
            last_winner = np.partition(weaknesses[places], limit - 1)[limit - 1]
            places = places[weaknesses[places] <= last_winner]
        best += sorted(places.tolist(), key=lambda place: (weaknesses[place], spelled[y[place]]))[:limit]
    return best


def _extent(ranking: Ranking, settings: RankingSettings) -> str:
    seen = "seen at least once" if ranking.least == 1 else f"seen at least {plural(ranking.least, 'time')}"
    if not ranking.rows:
        advice = ". Lower `min_pair_count`" if ranking.least > 1 else ""
        return f"none was {seen}{advice}"
    if settings.min_pair_count is None and ranking.least < USUAL_LEAST_PAIR_COUNT:
        seen += f", since none was seen {USUAL_LEAST_PAIR_COUNT} times"
    return f"{extent_of(len(ranking.rows), ranking.total)} {seen}"
