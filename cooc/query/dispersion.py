"""How often words or a query's matches occur in each document of the kept text, and what follows from that."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cooc.counts.pair_rows import WordNumbers
from cooc.counts.stored import StoredCounts
from cooc.counts.text.segment import Segment
from cooc.query.concordance.kept import hits_in_view, in_each_segment
from cooc.query.concordance.matches import matches_of, require_few_matches
from cooc.query.concordance.steps import Query, Test
from cooc.query.concordance.time_limit import check_time
from cooc.store.buffers import Array, strings_at


class Occurrences(NamedTuple):
    """A row for each word in each document that has it."""

    words: Array  # as numbers
    times: Array
    document_tokens: Array


class Spread(NamedTuple):
    """By the number of a word."""

    f: Array
    d: Array
    dp: Array


def spread_of_words(view: StoredCounts, words: Sequence[str], frequencies: Array) -> Spread:
    """Returns the spread of single words, whose frequencies in the view are known."""
    numbered = WordNumbers()
    numbered.numbers_of(words)
    count = partial(_occurrences_of_words, view, Test("word", frozenset(words)), numbered)
    return _spread(view, in_each_segment(view, count), frequencies)


def spread_of_hits(view: StoredCounts, query: Query) -> Spread:
    """Returns the spread of all the query's hits together, as that of one word."""

    def count(segment: Segment) -> Occurrences:
        starts = hits_in_view(view, segment, query).starts
        return _by_document(view, segment, np.zeros(len(starts), np.int64), starts)

    found = list(in_each_segment(view, count))
    return _spread(view, found, _frequencies(found, 1))


def spread_of_matches(view: StoredCounts, query: Query, column: str) -> tuple[list[str], Spread]:
    """Returns the query's different matches, as this column of the index spells them, and the spread of each."""
    numbered = WordNumbers()
    found = []
    for matches, own in in_each_segment(view, partial(_occurrences_of_matches, view, query, column)):
        found.append(own._replace(words=numbered.numbers_of(matches)[own.words]))
        require_few_matches(len(numbered))
    return list(numbered), _spread(view, found, _frequencies(found, len(numbered)))


def _spread(view: StoredCounts, found: Iterable[Occurrences], frequencies: Array) -> Spread:
    """Gries's dp is half the sum of |share of the word - share of the tokens| over the documents.

    Both kinds of share add up to 1, so that equals the sum of just the excesses, and those lie where the word occurs.
    """
    size = len(frequencies)
    documents, excess = np.zeros(size, np.int64), np.zeros(size)
    for words, times, document_tokens in found:
        documents += np.bincount(words, minlength=size)
        shares = times / frequencies[words] - document_tokens / view.totals["tokens"]
        excess += np.bincount(words, np.maximum(shares, 0), size)
    return Spread(frequencies, documents, np.where(frequencies > 0, excess, np.nan))


def _frequencies(found: Sequence[Occurrences], size: int) -> Array:
    return sum((np.bincount(own.words, own.times, size) for own in found), np.zeros(size)).astype(np.int64)


def _occurrences_of_words(view: StoredCounts, test: Test, numbered: WordNumbers, segment: Segment) -> Occurrences:
    words, positions = [np.empty(0, np.int64)], [np.empty(0, np.int32)]
    for postings in segment.postings(test):
        check_time()
        numbers = np.array([numbered[word] for word in strings_at(postings.values, postings.rows)])
        words.append(np.repeat(numbers, postings.frequencies))
        positions.append(postings.positions)
    all_words, all_positions = np.concatenate(words), np.concatenate(positions)
    if view.chosen is not None:
        is_chosen = np.repeat(view.chosen[segment.groups], np.diff(segment.bounds))[all_positions]
        all_words, all_positions = all_words[is_chosen], all_positions[is_chosen]
    return _by_document(view, segment, all_words, all_positions)


def _occurrences_of_matches(
    view: StoredCounts, query: Query, column: str, segment: Segment
) -> tuple[list[str], Occurrences]:
    hits = hits_in_view(view, segment, query)
    spelled, matches = matches_of(segment, hits, column)
    return spelled, _by_document(view, segment, matches, hits.starts)


def _by_document(view: StoredCounts, segment: Segment, words: Array, positions: Array) -> Occurrences:
    """Adds up the tokens of each word in each document, after the cutting that the count's `d` has too."""
    if not len(positions):
        return Occurrences(*np.zeros((3, 0), np.int64))
    lengths = np.diff(segment.cut_bounds(view.settings.max_doc_tokens))
    documents = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[positions]
    keys, times = np.unique(words << 32 | documents, return_counts=True)
    return Occurrences(keys >> 32, times, lengths[keys & 0xFFFFFFFF])
