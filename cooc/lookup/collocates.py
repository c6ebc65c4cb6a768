"""The look-ups. Their rows are those that the score job would give."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cooc.errors import CoocError
from cooc.lookup.rows import Array, partners_of
from cooc.lookup.words import rows_of, unknown_word
from cooc.measures.arrays import NUMPY, measure_array
from cooc.measures.catalog import MAXIMA, MEASURES, is_distance, uses_windows
from cooc.measures.formulas import strength
from cooc.store.counts import StoredCounts
from cooc.text.terms import is_phrase

Row = dict[str, Any]


def top_partners(
    counts: StoredCounts, entry: str, measure: str, span: int, limit: int, least: int | None, delta: float
) -> list[Row]:
    """Without `least`, pairs seen fewer than three times are left out, unless the word has no others."""
    counts.require_inputs_of(measure)
    word, by_windows = counts.settings.spelling.term(entry), uses_windows(measure)
    met = partners_of(
        counts.folder / ("window_pairs" if by_windows else "span_pairs"), word, None if by_windows else span
    )
    if not met or counts.has("listed_words"):
        require_paired(counts, word)
    least = least or (3 if any(pair[0] >= 3 for pair in met.values()) else 1)
    partners = sorted(partner for partner, pair in met.items() if pair[0] >= least)
    if not partners:
        return []
    names = ("w_xy",) if by_windows else ("f_xy", "d_xy")
    columns = dict(zip(names, np.array([met[partner] for partner in partners], np.float64).T, strict=True))
    columns |= _term_columns(counts, word, partners, with_maxima=MEASURES[measure].inputs == MAXIMA)
    scores = measure_array(measure, columns | counts.totals, delta)
    best = np.argsort(scores if is_distance(measure) else -scores, kind="stable")[:limit]
    both, x, y = MEASURES[measure].inputs[:3]
    return [
        {"x": word, "y": partners[at], "span": None if by_windows else span}
        | {name: _plain(columns[name][at], int) for name in (x, y, both)}
        | {measure: _plain(scores[at], float)}
        for at in best
    ]


def describe_pair(counts: StoredCounts, entries: Sequence[str], span: int, delta: float) -> Row:
    x, y = map(counts.settings.spelling.term, entries)
    columns = _term_columns(counts, x, [y], with_maxima=True)
    for term, side in ((x, "x"), (y, "y")):
        if columns[f"f_{side}"][0] == 0 or (np.isnan(columns[f"f_{side}"][0]) and not is_phrase(term)):
            raise unknown_word(counts, term)
    if x == y:
        f_xy, d_xy, w_xy = (columns[f"{kind}_x"][0] for kind in "fdw")
    else:
        absent = 0.0 if _was_sought(counts, x, y, min(columns["f_x"][0], columns["f_y"][0])) else np.nan
        f_xy, d_xy = partners_of(counts.folder / "span_pairs", x, span, only=y).get(y, (absent, absent))
        (w_xy,) = partners_of(counts.folder / "window_pairs", x, None, only=y).get(y, (absent,))
        w_xy += 0 * (columns["w_x"][0] + columns["w_y"][0])  # null where either word's is
    columns |= {"f_xy": np.array([f_xy]), "d_xy": np.array([d_xy]), "w_xy": np.array([w_xy])}
    return (
        {"x": x, "y": y, "span": span, "status": "not_counted" if np.isnan(f_xy) else "ok"}
        | {f"{kind}_{of}": _plain(columns[f"{kind}_{of}"][0], int) for kind in "fdw" for of in ("x", "y", "xy")}
        | {name: _plain(measure_array(name, columns | counts.totals, delta)[0], float) for name in MEASURES}
    )


def require_paired(counts: StoredCounts, word: str) -> None:
    """Says why a word has no partners, if that is for any other reason than that it met none."""
    if is_phrase(word):
        if word not in _phrase_rows(counts, [word]):
            raise CoocError(f"{word!r} is a phrase, which only cooc count --pairs counts. Look up a single word.")
        return
    known = rows_of(counts.folder / "words", [word])
    if not known:
        raise unknown_word(counts, word)
    if known[word][0] < counts.settings.min_count:
        raise CoocError(
            f"{word!r} occurs {known[word][0]} times, and {counts.folder} pairs only words that occur "
            f"{counts.settings.min_count} times. Count with a lower --min-count."
        )
    if counts.has("listed_words") and not rows_of(counts.folder / "listed_words", [word]):
        raise CoocError(f"{word!r} was not in the --words of {counts.folder}. Add it there, or count with --all-pairs.")


def _was_sought(counts: StoredCounts, x: str, y: str, rarer: float) -> bool:
    if counts.has("listed_pairs"):
        return bool(partners_of(counts.folder / "listed_pairs", x, None, only=y))
    if counts.has("listed_words") and not rows_of(counts.folder / "listed_words", [x, y]):
        return False
    has_phrase = is_phrase(x) or is_phrase(y)
    return not has_phrase and rarer >= counts.settings.min_count and counts.settings.min_pair_count == 1


def _phrase_rows(counts: StoredCounts, terms: Sequence[str]) -> dict[str, tuple[float, ...]]:
    return rows_of(counts.folder / "phrases", list(filter(is_phrase, terms))) if counts.has("phrases") else {}


def _term_columns(counts: StoredCounts, x: str, ys: list[str], with_maxima: bool) -> dict[str, Array]:
    terms = [x, *ys]
    known = rows_of(counts.folder / "words", [term for term in terms if not is_phrase(term)]) | _phrase_rows(
        counts, terms
    )
    values = dict(zip("fdw", np.array([known.get(term, (np.nan,) * 3) for term in terms], np.float64).T, strict=True))
    values["max"] = np.full(len(terms), np.nan)
    if with_maxima and counts.has("window_maxima"):
        maxima = rows_of(counts.folder / "window_maxima", terms)
        shared, partner = np.array([maxima.get(term, (0, 1)) for term in terms], np.float64).T
        values["max"] = strength(NUMPY, shared, partner, counts.totals["windows"])
    columns = {"same_word": np.array([y == x for y in ys])}
    for name, column in values.items():
        columns[f"{name}_x"], columns[f"{name}_y"] = np.full(len(ys), column[0]), column[1:]
    return columns


def _plain(value: float, kind: type) -> Any:
    return None if np.isnan(value) else kind(value)
