"""What is known about each paired term, as arrays that a pair's two ids index."""

from functools import cache
from itertools import chain

import numpy as np
import pyarrow as pa

from cooc.counts.range_reader import RangeReader
from cooc.counts.rules import ScoreRows, strongest
from cooc.counts.stored import StoredCounts
from cooc.counts.vocabulary import alphabetical
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import gathered
from cooc.kernels.vocabulary import Vocabulary
from cooc.measures.arrays import NUMPY
from cooc.measures.contingency import Value
from cooc.store.buffers import doubles
from cooc.store.stored import read_row_groups

# A pair that has a row was covered by the count and passed its cut-offs, so the rules need not look that up.
_TRUE_OF_STORED_PAIRS: dict[str, Value] = {
    "pair_is_listed": np.True_,
    "listed_x": np.True_,
    "listed_y": np.True_,
    "same_word": np.False_,
    "phrase_x": np.False_,
    "phrase_y": np.False_,
    "corpus_x": np.inf,
    "corpus_y": np.inf,
}


class Lexicon:
    """Terms are numbered alphabetically. Each task reads its own, which is quicker than having it sent."""

    def __init__(self, counts: StoredCounts) -> None:
        self._counts = counts
        terms = alphabetical(chain(counts.terms("words", counts.settings.min_count), counts.terms("phrases", 1)))
        self.words: pa.Array = terms["word"].combine_chunks()
        names = ("f", "d", "w") if counts.settings.sliding_window else ("f", "d")
        self._columns = {name: doubles(terms[name].combine_chunks()) for name in names}
        self.frequencies: Array = self._columns["f"]
        del terms
        pa.default_memory_pool().release_unused()
        self.vocabulary = Vocabulary.of(self.words)
        if counts.has("window_maxima"):
            shared, partner = self._by_id("window_maxima", ["w_xt", "w_t"])
            self._columns["max"] = strongest(NUMPY, counts, shared, partner)
        self.is_listed: Array | None = None
        if counts.has("listed_words"):
            listed = self.vocabulary.find(counts.read("listed_words")["word"].combine_chunks())
            self.is_listed = np.isin(np.arange(len(self.words)), listed)

    def __len__(self) -> int:
        return len(self._columns["f"])

    def reader(self) -> RangeReader:
        """Returns a reader of the view's pairs, as ids of this lexicon."""
        counts = self._counts
        return RangeReader(self.words, self.vocabulary, counts.subcorpora.of_group, window=counts.window)

    def words_of(self, ids: Array) -> Array:
        """Returns the places in `words` of these terms."""
        return ids

    def subcorpora_of(self, ids: Array) -> Array | None:
        return None

    def rows(self, x: Array, y: Array, pair_counts: dict[str, Array]) -> ScoreRows:
        """Returns the score rows of pairs that some table holds. `pair_counts` has NaN where a table lacks one."""
        ids = {"x": x, "y": y}

        @cache
        def stored(name: str) -> Value:
            column, _, side = name.partition("_")
            if column in self._columns and side in ids:
                return gathered(self._columns[column], ids[side])
            return (_TRUE_OF_STORED_PAIRS | pair_counts).get(name, NUMPY.number(None))

        subcorpora = self.subcorpora_of(x)
        if subcorpora is None:
            return ScoreRows(NUMPY, self._counts, stored)
        totals = {name: totals.take(subcorpora) for name, totals in self._counts.subcorpora.totals.items()}
        return ScoreRows(NUMPY, self._counts, stored, totals)

    def _by_id(self, table: str, names: list[str]) -> Array:
        """Returns the named columns of a table with a row for some of the words, by id. Other words have NaN."""
        columns = np.full((len(names), len(self.words)), np.nan)
        for rows in filter(len, read_row_groups(self._counts.parts[table])):
            ids = self.vocabulary.find(rows["word"].chunk(0))
            values = np.array([rows[name].to_numpy() for name in names])
            columns[:, ids[ids >= 0]] = values[:, ids >= 0]
        return columns
