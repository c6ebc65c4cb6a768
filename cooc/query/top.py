"""A word's strongest collocates."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cooc.counts.choice import DEFAULT_MIN_PAIR_COUNT, choose_view, default_measure
from cooc.counts.rules import count_columns, reaches_minimum
from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.measures.catalog import LRC, MEASURES
from cooc.query.answer import (
    Answer,
    Row,
    describe_counting,
    describe_extent,
    describe_parts,
    number_at,
    plural,
)
from cooc.query.concordance.parsing import parse_query
from cooc.query.cooccurrences import Cooccurrences, PairFinder
from cooc.query.hiding import IsHidden, hiding
from cooc.query.pair import with_all_occurrences
from cooc.query.refusals import require_paired
from cooc.query.settings import RankingSettings, TopSettings
from cooc.query.tags import hint_on_tags
from cooc.query.words import QueryWord, needs_the_text, occurrences, query_word
from cooc.store.buffers import Array
from cooc.store.environment import Environment

if TYPE_CHECKING:
    from cooc.query.hit_collocates import HitFinder


class Ranking(NamedTuple):
    """The best partners of each query word in each subcorpus."""

    rows: list[Row]
    subcorpus: list[int]  # of each row
    strengths: list[float]  # of each row; higher is closer, whatever the measure
    least: int  # the least count that was applied
    total: int  # how many pairs passed it


class _Ranked(NamedTuple):
    view: StoredCounts
    word: QueryWord
    ranking: Ranking
    occurrences: Array  # in each subcorpus


def top(environment: Environment, counts: StoredCounts, entry: str | None, settings: TopSettings) -> Answer:
    """Ranks the partners of a word or of a query's hits, in the chosen groups or in each subcorpus."""
    counts.require_text()
    if (entry is None) == (settings.query is None):
        raise CoocError("Give either a word, or a `query`.")
    if entry is None or needs_the_text(counts, entry):
        view, word, ranking, found = _rank_around_hits(environment, counts, entry or str(settings.query), settings)
    else:
        view, word, ranking, found = _rank_around_word(environment, counts, entry, settings)
    subcorpora = view.subcorpora
    measure = settings.measure or default_measure(view)
    columns = ranking_columns(view, measure)
    if word.unpaired_forms:
        columns.insert(columns.index(measure), "f_x_paired")
    fields = subcorpora.columns_beside(columns)
    rows = []
    for row, subcorpus in zip(ranking.rows, ranking.subcorpus, strict=True):
        row = with_all_occurrences(row | {"x": word.name}, "x", word, int(found[subcorpus]))
        rows.append(
            dict(zip(fields, subcorpora.values[subcorpus], strict=True)) | {name: row[name] for name in columns}
        )

    counting, about = describe_counting(view, measure)
    corpus_label, parts = describe_parts(view, settings.where, subcorpora)
    partners = "Listed partners" if view.scope.knows_its_pairs else "Collocates"
    headline = (
        f"{partners} of {word.described()} {counting}, in {corpus_label}, by {measure}: {_extent(ranking, settings)}."
    )
    if view.settings.min_count > 1:
        headline += f" Words that occur fewer than {view.settings.min_count} times were not paired."
    about |= {
        "measure": measure,
        "word": word.name,
        "forms": list(word.all_forms),
        "occurrences": int(found.sum()),
        "per": list(subcorpora.fields),
        "parts": parts,
        "min_count": view.settings.min_count,
        "min_pair_count": ranking.least,
        "total_rows": ranking.total,
    }
    return Answer([*fields, *columns], rows, headline, about, field_columns=fields)


def _rank_around_word(environment: Environment, counts: StoredCounts, entry: str, settings: TopSettings) -> _Ranked:
    word = query_word(counts, entry)
    view = choose_view(counts, settings, settings.named_measures, prefers_spans=counts.spelling.is_phrase(word.name))
    view = view.apart(settings.per, settings.bin)
    require_paired(view, word)
    finder = PairFinder(view, view.subcorpora, [word])
    ranking = rank_partners(view, finder, settings, hiding(environment, view, settings))
    found = occurrences(view, view.subcorpora, word.all_forms)
    assert found is not None
    return _Ranked(view, word, ranking, found)


def _rank_around_hits(environment: Environment, counts: StoredCounts, text: str, settings: TopSettings) -> _Ranked:
    from cooc.query.hit_collocates import HitFinder, view_around_hits  # deferred: a word does without it

    view = view_around_hits(counts.where(settings.where), settings)
    view = view.apart(settings.per, settings.bin)
    query = parse_query(text, counts.spelling)
    finder = HitFinder(view, view.subcorpora, query)
    ranking = rank_partners(view, finder, settings, hiding(environment, view, settings))
    if not finder.hits.any():
        place = "the chosen groups" if settings.where else "the corpus"
        advice = hint_on_tags(counts, query) or " Check the spelling, or widen the query."
        raise CoocError(f"{text} has no hit in {place}.{advice}")
    return _Ranked(view, QueryWord.plain(" ".join(text.split())), ranking, finder.hits)


def rank_partners(
    view: StoredCounts, finder: "PairFinder | HitFinder", settings: RankingSettings, is_hidden: IsHidden | None
) -> Ranking:
    """Ranks the partners that the finder finds for each of its words in each subcorpus."""
    measure = settings.measure or default_measure(view)
    view.require_inputs_of(measure)
    found = finder.find(view.table_for(measure))
    spelled = list(found.names)
    least = settings.min_pair_count or DEFAULT_MIN_PAIR_COUNT
    pairs = _candidates(found, least, spelled, is_hidden)
    if settings.min_pair_count is None and not len(pairs.keys.x):  # the default gives way if it would leave no pair
        least = 1
        pairs = _candidates(found, least, spelled, is_hidden)
    if not len(pairs.keys.x):
        return Ranking([], [], [], least, 0)

    scored = finder.score_rows(pairs)
    scores = scored.measure(measure, settings.delta)
    strengths = scored.ranking(measure, settings.delta)
    ranked = np.arange(len(scores))
    if measure == LRC:  # all pairs without evidence tie at 0
        ranked = ranked[scores > 0]
    best = ranked[_best_indices(pairs.take(ranked), strengths[ranked], spelled, settings.n)]
    rows = []
    for index in best:
        row: Row = {"x": spelled[pairs.keys.x[index]], "y": spelled[pairs.keys.y[index]]}
        if not view.window:
            row["span"] = view.table_for(measure).span
        row |= {name: number_at(scored[name], index, kind) for name, kind in _counts_behind(view, measure).items()}
        rows.append(row | {measure: number_at(scores, index, float)})
    return Ranking(rows, pairs.keys.subcorpus[best].tolist(), strengths[best].tolist(), least, len(ranked))


def ranking_columns(view: StoredCounts, measure: str) -> list[str]:
    keys = ["x", "y"] if view.window else ["x", "y", "span"]
    return [*keys, *_counts_behind(view, measure), measure]


def _counts_behind(view: StoredCounts, measure: str) -> dict[str, type]:
    if view.window:
        return count_columns(view.window)
    of_both, of_x, of_y = MEASURES[measure].inputs[:3]
    return {of_x: int, of_y: int, of_both: int}


def _candidates(pairs: Cooccurrences, least: int, spelled: list[str], is_hidden: IsHidden | None) -> Cooccurrences:
    """Leaves out the rare pairs, which are most, and then those with a hidden word."""
    pairs = pairs.take(reaches_minimum(pairs.joint_frequency(), least))
    if is_hidden is None:
        return pairs
    partners = np.flatnonzero(np.bincount(pairs.keys.y))
    is_shown = np.zeros(len(spelled), np.bool_)
    is_shown[partners] = [not is_hidden(spelled[partner]) for partner in partners.tolist()]
    return pairs.take(is_shown[pairs.keys.y])


def _best_indices(pairs: Cooccurrences, strengths: Array, spelled: list[str], limit: int) -> list[int]:
    """Returns the indices of each word's strongest pairs in each subcorpus. Ties go by the alphabet."""
    subcorpus, x, y = pairs.keys
    starts = np.flatnonzero((np.diff(subcorpus) != 0) | (np.diff(x) != 0)) + 1
    weaknesses = np.where(np.isnan(strengths), np.inf, -strengths)
    best = []
    for indices in np.split(np.arange(len(x)), starts):
        if len(indices) > limit:  # sorting in Python is slow, so it gets only the pairs that can win
            last_winner = np.partition(weaknesses[indices], limit - 1)[limit - 1]
            indices = indices[weaknesses[indices] <= last_winner]
        best += sorted(indices.tolist(), key=lambda index: (weaknesses[index], spelled[y[index]]))[:limit]
    return best


def _extent(ranking: Ranking, settings: RankingSettings) -> str:
    seen = "seen at least once" if ranking.least == 1 else f"seen at least {plural(ranking.least, 'time')}"
    if settings.measure == LRC:
        if not ranking.rows:
            return f"none that was {seen} is reliably attracted"
        return f"{describe_extent(len(ranking.rows), ranking.total)} that are reliably attracted and were {seen}"
    if not ranking.rows:
        advice = ". Lower `min_pair_count`" if ranking.least > 1 else ""
        return f"none was {seen}{advice}"
    if settings.min_pair_count is None and ranking.least < DEFAULT_MIN_PAIR_COUNT:
        seen += f", since none was seen {DEFAULT_MIN_PAIR_COUNT} times"
    return f"{describe_extent(len(ranking.rows), ranking.total)} {seen}"
