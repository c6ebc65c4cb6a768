"""The counts and measures of one pair."""

from collections.abc import Sequence

import numpy as np

from cooc.counts.choice import choose_view
from cooc.counts.groups import Subcorpora
from cooc.counts.look_up import PairKeys
from cooc.counts.rules import STATUSES, ScoreRows, count_columns
from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.measures.catalog import BASKET_MEASURES, DEFAULT_MEASURES, MISLEADING_ON_SPANS, WINDOW_MEASURES
from cooc.measures.window import CollocationWindow
from cooc.query.answer import Answer, Row, describe_counting, describe_parts, number_at
from cooc.query.cooccurrences import Cooccurrences, PairFinder
from cooc.query.refusals import require_paired, require_stored_pair, unknown_word
from cooc.query.settings import PairSettings
from cooc.query.words import QueryWord, occurrences, query_word
from cooc.store.tables import POSITION_PAIRS, SLIDING_WINDOW_PAIRS


def pair(counts: StoredCounts, first: str, second: str, settings: PairSettings) -> Answer:
    """Returns one row with a pair's counts and measures, or with `by_distance` a row for each distance."""
    counts.require_text()
    require_stored_pair(counts, first, second)
    x = query_word(counts, first)
    y = query_word(counts, second, is_partner=True)
    if settings.by_distance:
        return _by_distance(counts, x, y, settings)
    view = choose_view(counts, settings, settings.measures, prefers_spans=has_phrase(counts, x, y))
    scored = score_pair(view, view.subcorpora, x, y)
    row: Row = {"x": x.name, "y": y.name}
    if not view.window:
        row["span"] = view.span
    row["status"] = _status_of(view, scored, x, y)
    row |= {name: number_at(scored[name], 0, kind) for name, kind in count_columns(view.window).items()}
    (row,) = with_all_occurrences_of_pair(view, [row], x, y)
    for name in settings.measures or _default_measures(view, settings):
        row[name] = number_at(scored.measure(name, settings.delta), 0, float)

    counting, about = describe_counting(view)
    corpus_label, about["parts"] = describe_parts(view, settings.where, view.subcorpora)
    headline = f"{x.described()} with {y.described()} {counting}, in {corpus_label}"
    if row["status"] == "not_counted" and settings.window and has_phrase(counts, x, y):
        headline += ": not counted, since a phrase has no positions. Drop `window`"
    elif row["status"] == "not_counted":
        headline += ": not counted"
        if not view.window and view.settings.min_pair_count > 1:
            headline += f", or below the count's `min_pair_count` of {view.settings.min_pair_count}"
        headline += ". A count with `pairs` covers any pair or phrase"
    headline += "."
    if lack := view.lack_of_windows(settings.measures or ()):
        headline += f" {lack}"
    return Answer(list(row), [row], headline, about | {"total_rows": 1})


def score_pair(view: StoredCounts, subcorpora: Subcorpora, x: QueryWord, y: QueryWord) -> ScoreRows:
    """Returns a row for each subcorpus, whether or not the pair met there."""
    if not view.window and x.forms == y.forms:
        y = x  # the rules know a word with itself by its number
    finder = PairFinder(view, subcorpora, [x], [y])
    size = len(subcorpora.values)
    pair_counts = {}
    for table in dict.fromkeys([view.pair_table(view.span), POSITION_PAIRS if view.window else SLIDING_WINDOW_PAIRS]):
        pairs = finder.find(table)
        for name, values in pairs.counts.items():
            # The pair has a row, so it passed the cut-offs, and a subcorpus without one has a true 0.
            pair_counts[name] = np.bincount(pairs.keys.subcorpus, values, size)
    keys = PairKeys(np.arange(size), np.full(size, finder.names[x.name]), np.full(size, finder.names[y.name]))
    return finder.score_rows(Cooccurrences(finder.names, keys, pair_counts))


def _status_of(view: StoredCounts, scored: ScoreRows, x: QueryWord, y: QueryWord) -> str:
    """Returns the status of a pair in the view as a whole, and raises the error for a word that it lacks."""
    for side, word in (("x", x), ("y", y)):
        if np.all(scored.is_unknown(side)):
            raise unknown_word(view, word)
    return STATUSES[number_at(scored.status(), 0, int)]


def with_all_occurrences(row: Row, side: str, word: QueryWord, found: int) -> Row:
    """Lets f count every form of the word. The scores rest on the forms that were paired, which get a column too."""
    if not word.unpaired_forms:
        return row
    return row | {f"f_{side}": found, f"f_{side}_paired": row.get(f"f_{side}")}


def with_all_occurrences_of_pair(view: StoredCounts, rows: list[Row], x: QueryWord, y: QueryWord) -> list[Row]:
    """Does that for both words, in a row for each subcorpus."""
    for side, word in (("x", x), ("y", y)):
        if word.unpaired_forms and (found := occurrences(view, view.subcorpora, word.all_forms)) is not None:
            rows = [with_all_occurrences(row, side, word, f) for row, f in zip(rows, found.tolist(), strict=True)]
    return rows


def has_phrase(counts: StoredCounts, *words: QueryWord) -> bool:
    return any(counts.spelling.is_phrase(word.name) for word in words)


def _default_measures(view: StoredCounts, settings: PairSettings) -> Sequence[str]:
    if view.window:
        return WINDOW_MEASURES
    if view.settings.has_baskets:
        return BASKET_MEASURES
    measures = [name for name in DEFAULT_MEASURES if settings.span or name not in MISLEADING_ON_SPANS]
    if view.settings.token_window or view.settings.document_window:
        measures += ["lift", "npmi_window"]
    return measures


def _by_distance(counts: StoredCounts, x: QueryWord, y: QueryWord, settings: PairSettings) -> Answer:
    """Covers the named window, or else all the positions."""
    sides = settings.window or (counts.settings.positions or 10,)
    window = CollocationWindow(sides[0], sides[-1])
    view = counts.where(settings.where).within(window, "`by_distance`")
    require_counted(view, x, y)
    stored = PairFinder(view, view.subcorpora, [x], [y]).stored_rows(POSITION_PAIRS).rows
    rows = []
    for distance in window.distances:
        n = int(stored["n"][stored["distance"] == distance].sum()) if stored else 0
        rows.append({"distance": distance, "n": n})
    _, about = describe_counting(view)
    corpus_label, about["parts"] = describe_parts(view, settings.where, view.subcorpora)
    headline = f"How often {y.described()} stands at each distance after {x.described()}, in {corpus_label}."
    return Answer(["distance", "n"], rows, headline, about | {"total_rows": len(rows)})


def require_counted(view: StoredCounts, x: QueryWord, y: QueryWord) -> None:
    """Refuses a pair whose count is not known."""
    if _status_of(view, score_pair(view, view.as_a_whole, x, y), x, y) == "ok":
        return
    if not view.has("listed_words"):  # where only one of the two need be listed
        require_paired(view, x)
        require_paired(view, y)
    raise CoocError(f"{view.folder} does not cover {x.name} with {y.name}. A count with `pairs` covers any pair.")
