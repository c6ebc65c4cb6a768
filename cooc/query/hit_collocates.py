"""Counts the words around a query's hits in the kept text, as the count of positions would have."""

from functools import partial
from typing import NamedTuple

import numpy as np

from cooc.counts.choice import window_of
from cooc.counts.groups import Subcorpora
from cooc.counts.look_up import PairKeys, PairLookUp
from cooc.counts.pair_rows import WordNumbers
from cooc.counts.rules import ScoreRows
from cooc.counts.stored import StoredCounts
from cooc.counts.text.segment import Segment
from cooc.counts.view import ViewSettings
from cooc.errors import CoocError
from cooc.query.concordance.kept import hits_in_view, in_each_segment
from cooc.query.concordance.meetings import InWindow
from cooc.query.concordance.steps import Query
from cooc.query.concordance.time_limit import check_time
from cooc.query.cooccurrences import Cooccurrences
from cooc.store.buffers import Array, strings_at
from cooc.store.tables import PairTable

_HITS = ""  # their name among the words, which no word can have


class _Counted(NamedTuple):
    """What one segment has: the hits of each subcorpus, and a row for each collocate in each."""

    hits: Array
    subcorpora: Array
    words: list[str]
    amounts: Array  # on the left and on the right


class HitFinder:
    """Stands in for a `PairFinder`, with the hits as its one query word."""

    def __init__(self, view: StoredCounts, subcorpora: Subcorpora, query: Query) -> None:
        self._view, self._subcorpora, self._query = view, subcorpora, query
        self.hits = np.zeros(len(subcorpora.values), np.int64)  # in each subcorpus, once `find` has run

    def find(self, table: PairTable) -> Cooccurrences:
        """Returns the collocates that the count would have paired, which leaves out the rarest words."""
        names = WordNumbers({_HITS: 0})
        keys, amounts = np.zeros(0, np.int64), np.zeros((2, 0))
        for counted in filter(None, in_each_segment(self._view, self._count_in)):
            self.hits += counted.hits
            own_keys = counted.subcorpora << 32 | names.numbers_of(counted.words)
            keys, amounts = _summed(np.concatenate([keys, own_keys]), np.hstack([amounts, counted.amounts]))
        pair_keys = PairKeys(keys >> 32, np.zeros(len(keys), np.int64), keys & 0xFFFFFFFF)
        pairs = Cooccurrences(names, pair_keys, {"n_left": amounts[0], "n_right": amounts[1]})
        if not len(keys) or self._view.settings.min_count == 1:
            return pairs
        paired = {
            word
            for rows in self._view.terms("words", self._view.settings.min_count)
            for word in rows["word"].to_pylist()
        }
        return pairs.take(np.array([word in paired for word in names])[pair_keys.y])

    def score_rows(self, pairs: Cooccurrences) -> ScoreRows:
        look_up = PairLookUp(self._view, self._subcorpora, pairs.names, pairs.keys, forms={pairs.names[_HITS]: ()})
        return look_up.score_rows(pairs.counts | {"f_x": self.hits[pairs.keys.subcorpus].astype(np.float64)})

    def _count_in(self, segment: Segment) -> _Counted | None:
        view, window = self._view, self._view.window
        assert window is not None
        hits = hits_in_view(view, segment, self._query)
        if not len(hits.starts):
            return None
        subcorpus = self._subcorpora.of_rows({"group_id": segment.groups})[hits.documents]
        low, high = InWindow(window.left, window.right, view.settings.within_sentences).reach(segment, hits)
        keys, amounts = np.zeros(0, np.int64), np.zeros((2, 0))
        for distance in window.distances:
            check_time()
            positions = hits.starts + distance if distance < 0 else hits.ends - 1 + distance
            is_in_reach = (positions >= low) & (positions < high)
            own_keys, times = np.unique(
                subcorpus[is_in_reach] << 32 | segment.tokens[positions[is_in_reach]], return_counts=True
            )
            weights = [window.weights(side)[distance] for side in ("left", "right")]
            keys, amounts = _summed(np.concatenate([keys, own_keys]), np.hstack([amounts, np.outer(weights, times)]))
        words = strings_at(segment.spellings("word"), keys & 0xFFFFFFFF)
        return _Counted(np.bincount(subcorpus, minlength=len(self.hits)), keys >> 32, words, amounts)


def view_around_hits(counts: StoredCounts, settings: ViewSettings) -> StoredCounts:
    """Returns the counts with the window that is named, or else with the one that a word would get."""
    counts.require_kept_text("A `query`")
    if settings.span:
        raise CoocError("The collocates of a phrase or a query are counted in a `window`. Drop `span`.")
    return counts.within_text(window_of(counts, settings))


def hits_by_subcorpus(view: StoredCounts, subcorpora: Subcorpora, query: Query) -> Array:
    return sum(
        in_each_segment(view, partial(_hits_in, view, subcorpora, query)), np.zeros(len(subcorpora.values), np.int64)
    )


def _hits_in(view: StoredCounts, subcorpora: Subcorpora, query: Query, segment: Segment) -> Array:
    documents = hits_in_view(view, segment, query).documents
    return np.bincount(subcorpora.of_rows({"group_id": segment.groups[documents]}), minlength=len(subcorpora.values))


def _summed(keys: Array, amounts: Array) -> tuple[Array, Array]:
    """Returns the different keys in order, with the sums of their amounts on either side."""
    different, places = np.unique(keys, return_inverse=True)
    return different, np.array([np.bincount(places, side, len(different)) for side in amounts])
