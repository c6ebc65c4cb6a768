"""A frequency list: of the commonest words, of some words that are named, or of a query's matches."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.counts.stored import StoredCounts
from cooc.counts.word_rows import word_rows
from cooc.errors import CoocError
from cooc.query.answer import Answer, describe_parts, plural, sizes_of
from cooc.query.concordance.matches import column_of_matches
from cooc.query.concordance.parsing import parse_query
from cooc.query.concordance.steps import Query, one_token_among
from cooc.query.dispersion import spread_of_hits, spread_of_matches, spread_of_words
from cooc.query.hiding import IsHidden, hiding
from cooc.query.refusals import require_summable
from cooc.query.settings import FrequencySettings
from cooc.query.tags import hint_on_tags, matching_tags, tags_in_text
from cooc.query.words import entries_in, is_query, query_word
from cooc.store.buffers import numbers, strings_at
from cooc.store.environment import Environment

_DEFAULT_ROWS = 20


class _Entry(NamedTuple):
    word: str
    f: int
    d: int | None  # unknown for a sum of several forms, unless the text is kept
    dp: float = math.nan


class _Listed(NamedTuple):
    entries: list[_Entry]
    total: int  # before the list was cut
    title: str
    hint: str = ""  # on why it is empty


def frequencies(
    environment: Environment, counts: StoredCounts, words: Sequence[str], settings: FrequencySettings
) -> Answer:
    """Returns f, its rate, d, and with kept text the dispersion dp. In baskets, an item counts once in each."""
    counts.require_text()
    view = counts.where(settings.where)
    takes_tags_from_text = bool(settings.tag) and view.has_kept_text and not view.spelling.has_tags
    is_hidden = hiding(environment, view, replace(settings, tag=()) if takes_tags_from_text else settings)
    limit = None if settings.all else settings.n
    if words and settings.query:
        raise CoocError("Give either words, or a `query`.")
    if words and (settings.tag or settings.stop_words):
        raise CoocError("`tag` and `stop_words` hide words of a whole list. Drop them, or name no words.")
    if not (words or settings.all):
        limit = limit or _DEFAULT_ROWS
    if words:
        listed = _named_words(view, words, limit)
    elif settings.query:
        listed = _matches(view, settings.query, limit)
    elif takes_tags_from_text:
        listed = _with_tags(view, settings.tag, is_hidden, limit)
    else:
        listed = _commonest(view, is_hidden, limit)

    _, (size,) = sizes_of(view, view.subcorpora)
    columns = ["word", "f", "per_million", "d"]
    rows = [{"word": word, "f": f, "per_million": f / int(size) * 1e6, "d": d} for word, f, d, _ in listed.entries]
    if counts.has_kept_text:
        columns.append("dp")
        for row, entry in zip(rows, listed.entries, strict=True):
            row["dp"] = None if math.isnan(entry.dp) else entry.dp
    corpus_label, parts = describe_parts(view, settings.where, view.subcorpora)
    extent = f"all {listed.total:,}" if len(rows) == listed.total else f"the first {len(rows):,} of {listed.total:,}"
    headline = f"{listed.title}, in {corpus_label}: {extent if listed.total else 'there is none'}.{listed.hint}"
    return Answer(columns, rows, headline, {"parts": parts, "total_rows": listed.total})


def _commonest(view: StoredCounts, is_hidden: IsHidden | None, limit: int | None) -> _Listed:
    table = pa.concat_tables(view.terms("words", 1)).combine_chunks()
    words, f, d = (table[name].chunk(0) for name in ("word", "f", "d"))
    tokens, documents = numbers(f), numbers(d)
    amounts = documents if view.settings.has_baskets else tokens
    places = np.flatnonzero(amounts)
    if is_hidden:
        places = places[[not is_hidden(word) for word in strings_at(words, places)]]
    total = len(places)
    if limit and limit < total:  # sorting in Python is slow, so it gets only the words that can be shown
        places = places[amounts[places] >= np.partition(amounts[places], -limit)[-limit]]
    ranked = sorted(zip((-amounts[places]).tolist(), strings_at(words, places), places.tolist(), strict=True))[:limit]
    shown, places = [word for _, word, _ in ranked], np.array([place for _, _, place in ranked], np.int64)

    dp = np.full(len(shown), np.nan)
    if view.has_kept_text and shown:
        dp = spread_of_words(view, shown, tokens[places]).dp
    entries = map(_Entry, shown, amounts[places].tolist(), documents[places].tolist(), dp.tolist())
    return _Listed(list(entries), total, "Words by frequency")


def _matches(view: StoredCounts, text: str, limit: int | None) -> _Listed:
    view.require_kept_text("A `query`")
    query = parse_query(text, view.spelling)
    entries, hits = _ranked_matches(view, query, column_of_matches(text, view.spelling))
    title = f"The different matches among {plural(hits, 'hit')} of {text}"
    return _Listed(entries[:limit], len(entries), title, "" if hits else hint_on_tags(view, query))


def _with_tags(view: StoredCounts, patterns: Sequence[str], is_hidden: IsHidden | None, limit: int | None) -> _Listed:
    """Counts each word where it has one of the tags, which only the kept text knows."""
    tags = matching_tags(tags_in_text(view), patterns)
    entries, _ = _ranked_matches(view, one_token_among("tag", tags), "word")
    if is_hidden:
        entries = [entry for entry in entries if not is_hidden(entry.word)]
    return _Listed(entries[:limit], len(entries), f"Words by their frequency as {', '.join(sorted(tags))}")


def _ranked_matches(view: StoredCounts, query: Query, column: str) -> tuple[list[_Entry], int]:
    """Returns the different matches, the most frequent first, and the number of hits."""
    matches, spread = spread_of_matches(view, query, column)
    amounts = spread.d if view.settings.has_baskets else spread.f
    entries = list(map(_Entry, matches, amounts.tolist(), spread.d.tolist(), spread.dp.tolist()))
    entries.sort(key=lambda entry: (-entry.f, entry.word))
    return entries, int(spread.f.sum())


def _named_words(view: StoredCounts, words: Sequence[str], limit: int | None) -> _Listed:
    """Returns a row for each, in the order given. A wildcard or a word without its tag adds up all its forms."""
    entry_for = _entry_from_text if view.has_kept_text else _entry_from_counts
    entries = [entry_for(view, word) for word in entries_in(view, words)]
    return _Listed(entries[:limit], len(entries), "The words asked for")


def _entry_from_text(view: StoredCounts, entry: str) -> _Entry:
    if is_query(view, entry):
        name, query = " ".join(entry.split()), parse_query(entry, view.spelling)
    else:
        name, forms = _forms_of(view, entry)
        query = one_token_among("word", forms)
    (f,), (d,), (dp,) = (column.tolist() for column in spread_of_hits(view, query))
    return _Entry(name, d if view.settings.has_baskets else f, d, dp)


def _entry_from_counts(view: StoredCounts, entry: str) -> _Entry:
    if is_query(view, entry):
        name = view.spelling.term(entry)
        rows = word_rows(view.parts.get("phrases", []), {name: 0})
        if not rows:
            view.require_kept_text(f"The frequency of {entry!r}")
        forms: Sequence[str] = [name]
    else:
        name, forms = _forms_of(view, entry)
        rows = word_rows(view.parts["words"], dict.fromkeys(forms, 0))
    if not rows:
        return _Entry(name, 0, 0)
    is_chosen = view.subcorpora.of_rows(rows) >= 0
    f, d = (int(rows[column][is_chosen].sum()) for column in ("f", "d"))
    return _Entry(name, d if view.settings.has_baskets else f, d if len(forms) == 1 else None)


def _forms_of(view: StoredCounts, entry: str) -> tuple[str, tuple[str, ...]]:
    word = query_word(view, entry)
    if not word.name:
        raise CoocError(f"{entry!r} has no letter or digit, so it is no word.")
    if view.settings.has_baskets and not view.has_kept_text:
        require_summable(view, word._replace(forms=word.all_forms))
    return word.name, word.all_forms
