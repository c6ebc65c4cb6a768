"""Tells a query's hits apart by their words. A match is what all the hits with the same words share."""

from collections.abc import Iterator

import numpy as np

from cooc.counts.pair_rows import WordNumbers
from cooc.counts.text.segment import Segment
from cooc.errors import CoocError
from cooc.limits import MAX_MATCHES
from cooc.query.concordance.matching import Hits
from cooc.query.concordance.parsing import is_cql
from cooc.query.concordance.steps import column_of_forms
from cooc.query.concordance.time_limit import check_time
from cooc.store.buffers import Array, strings_at
from cooc.text.terms import Spelling


def column_of_matches(query: str, spelling: Spelling) -> str:
    """CQL's matches are word forms, whatever was counted. Those of plain words are spelled as they were counted."""
    return column_of_forms(spelling) if is_cql(query) else "word"


def matches_of(segment: Segment, hits: Hits, column: str) -> tuple[list[str], Array]:
    """Returns the different matches, as this column of the index spells them, and for each hit an index into them."""
    firsts, matches = _different_tokens(segment, hits)
    spelled = WordNumbers()  # rows of the index that differ in another column, such as the tag, are one match
    matches = spelled.numbers_of(list(_spelled(segment, hits.take(firsts), column)))[matches]
    return list(spelled), matches


def hits_with_match(segment: Segment, hits: Hits, column: str, match: str) -> Hits:
    spelled, matches = matches_of(segment, hits, column)
    return hits.take(np.array([own == match for own in spelled], np.bool_)[matches])


def _different_tokens(segment: Segment, hits: Hits) -> tuple[Array, Array]:
    """Returns a hit of each different match, and for each hit the number of its match."""
    firsts = matches = np.zeros(len(hits.starts), np.int64)
    for distance in range((hits.ends - hits.starts).max(initial=0)):
        check_time()
        at = hits.starts + distance
        tokens = np.where(at < hits.ends, segment.tokens.take(at, mode="clip") + 1, 0)
        _, firsts, matches = np.unique(matches << 32 | tokens, return_index=True, return_inverse=True)
        require_few_matches(len(firsts))
    return firsts, matches


def _spelled(segment: Segment, hits: Hits, column: str) -> Iterator[str]:
    if not len(hits.starts):
        return
    lengths = hits.ends - hits.starts
    offsets = np.cumsum(lengths) - lengths
    positions = np.repeat(hits.starts - offsets, lengths) + np.arange(lengths.sum())
    words = strings_at(segment.spellings(column), segment.tokens[positions])
    for first, length in zip(offsets.tolist(), lengths.tolist(), strict=True):
        yield " ".join(words[first : first + length])


def require_few_matches(matches: int) -> None:
    if matches > MAX_MATCHES:
        raise CoocError(f"The query has more than {MAX_MATCHES:,} different matches, which is the limit. Narrow it.")
