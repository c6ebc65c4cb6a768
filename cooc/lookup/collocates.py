"""The look-ups. They fetch a few rows, and hand them to the score job's rules."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from cooc.counting.stored import StoredCounts
from cooc.errors import CoocError
from cooc.lookup.rows import partners_of
from cooc.lookup.words import rows_of, term_of, unknown_word
from cooc.measures.arrays import NUMPY
from cooc.measures.catalog import MEASURES, is_distance, uses_windows
from cooc.scoring.rules import COUNT_COLUMNS, STATUSES, ScoreRows, strongest
from cooc.store.buffers import Array
from cooc.text.terms import is_phrase

Row = dict[str, Any]


def top_partners(
    counts: StoredCounts, entry: str, measure: str, span: int, limit: int, least: int | None, delta: float
) -> list[Row]:
    """Without `least`, pairs seen fewer than three times are left out, unless the word has no others."""
    counts.require_inputs_of(measure)
    word, layer = term_of(counts, entry), None if uses_windows(measure) else span
    met = partners_of(counts.parts["window_pairs" if layer is None else "span_pairs"], word, layer)
    if not met or counts.has("listed_words"):
        require_paired(counts, word)
    least = least or (3 if any(pair[0] >= 3 for pair in met.values()) else 1)
    partners = sorted(partner for partner, pair in met.items() if pair[0] >= least)
    if not partners:
        return []
    names = ("w_xy",) if layer is None else ("f_xy", "d_xy")
    pair_counts = dict(zip(names, np.array([met[partner] for partner in partners], np.float64).T, strict=True))
    rows = _score_rows(counts, word, partners, pair_counts)
    scores = rows.measure(measure, delta)
    best = np.argsort(scores if is_distance(measure) else -scores, kind="stable")[:limit]
    both, x, y = MEASURES[measure].inputs[:3]
    return [
        {"x": word, "y": partners[at], "span": layer}
        | {name: _plain(rows[name], at, int) for name in (x, y, both)}
        | {measure: _plain(scores, at, float)}
        for at in best
    ]


def describe_pair(counts: StoredCounts, entries: Sequence[str], span: int, delta: float) -> Row:
    x, y = (term_of(counts, entry) for entry in entries)
    in_spans = partners_of(counts.parts["span_pairs"], x, span, only=y).get(y, (np.nan, np.nan))
    in_windows = partners_of(counts.parts["window_pairs"], x, None, only=y).get(y, (np.nan,))
    stored = np.array([[*in_spans, *in_windows]], np.float64).T
    rows = _score_rows(counts, x, [y], dict(zip(("f_xy", "d_xy", "w_xy"), stored, strict=True)))
    status = STATUSES[_plain(rows.status(), 0, int)]
    if status == "unknown_word":
        raise unknown_word(counts, x if rows.is_unknown("x")[0] else y)
    return (
        {"x": x, "y": y, "span": span, "status": status}
        | {name: _plain(rows[name], 0, int) for name in COUNT_COLUMNS}
        | {name: _plain(rows.measure(name, delta), 0, float) for name in MEASURES}
    )


def require_paired(counts: StoredCounts, word: str) -> None:
    """Says why a word has no partners, if that is for any other reason than that it met none."""
    if is_phrase(word):
        if not rows_of(counts.parts.get("phrases", []), [word]):
            raise CoocError(f"{word!r} is a phrase, which only cooc count --pairs counts. Look up a single word.")
        return
    known = rows_of(counts.parts["words"], [word])
    if not known:
        raise unknown_word(counts, word)
    if known[word][0] < counts.settings.min_count:
        raise CoocError(
            f"{word!r} occurs {known[word][0]} times, and {counts.folder} pairs only words that occur "
            f"{counts.settings.min_count} times. Count with a lower --min-count."
        )
    if counts.has("listed_words") and not rows_of(counts.parts["listed_words"], [word]):
        raise CoocError(f"{word!r} was not in the --words of {counts.folder}. Add it there, or count with --all-pairs.")


def _score_rows(counts: StoredCounts, x: str, ys: list[str], pair_counts: dict[str, Array]) -> ScoreRows:
    """A table is read only if the rules come to ask for it."""
    terms = [x, *ys]

    @cache
    def found_in(table: str) -> dict[str, tuple[float, ...]]:
        wanted = [term for term in terms if table != "words" or not is_phrase(term)]
        return rows_of(counts.parts.get(table, []), wanted)

    @cache
    def of_terms(name: str) -> Array:
        if name == "phrase":
            return np.array(list(map(is_phrase, terms)))
        if name == "listed":
            return np.array([term in found_in("listed_words") for term in terms])
        if name == "max":
            maxima = np.array([found_in("window_maxima").get(term, (np.nan,) * 2) for term in terms], np.float64)
            return np.broadcast_to(strongest(NUMPY, counts, *maxima.T), len(terms))
        known = found_in("words") | found_in("phrases")
        return np.array([known[term]["fdw".index(name)] if term in known else np.nan for term in terms], np.float64)

    def stored(name: str) -> Array:
        if name in pair_counts:
            return pair_counts[name]
        if name == "same_word":
            return np.array([y == x for y in ys])
        if name == "pair_is_listed":
            listed = partners_of(counts.parts["listed_pairs"], x, None)
            return np.array([y in listed for y in ys])
        column, _, side = name.partition("_")
        return of_terms(column)[1:] if side == "y" else np.full(len(ys), of_terms(column)[0])

    return ScoreRows(NUMPY, counts, stored)


def _plain(values: Array, at: int, kind: type) -> Any:
    value = values[at] if np.ndim(values) else values
    return None if np.isnan(value) else kind(value)
