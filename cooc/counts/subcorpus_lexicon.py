"""A lexicon for several subcorpora at once. A word has an id for each, so one pass over the pairs scores them all."""

from collections.abc import Iterator

import numpy as np

from cooc.counts.lexicon import Lexicon
from cooc.counts.range_reader import RangeReader
from cooc.counts.row_groups import WordRange
from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.kernels.alignment import Alignment
from cooc.kernels.arrays import Array
from cooc.kernels.row_keys import composite_keys, groups_in, words_in
from cooc.limits import MAX_VOCABULARY
from cooc.store.buffers import numbers
from cooc.store.stored import read_row_groups


def lexicon_of(counts: StoredCounts) -> Lexicon:
    return SubcorpusLexicon(counts) if counts.per else Lexicon(counts)


class SubcorpusLexicon(Lexicon):
    """A term is a word within one subcorpus. Terms are numbered by word, and then by subcorpus."""

    def __init__(self, counts: StoredCounts) -> None:
        super().__init__(counts)
        keys = [np.empty(0, np.int64)]
        amounts = {name: [np.empty(0, np.int64)] for name in self._columns}
        for rows in filter(len, read_row_groups(counts.parts["words"])):
            words = self.vocabulary.find(rows["word"].chunk(0))
            subcorpora = counts.subcorpora.of_rows({"group_id": numbers(rows["group_id"].chunk(0))})
            is_used = (words >= 0) & (subcorpora >= 0)
            # A row group has all rows of its words, so the sums are final.
            own_keys, places = np.unique(composite_keys(words, groups=subcorpora)[is_used], return_inverse=True)
            keys.append(own_keys)
            for name, parts in amounts.items():
                parts.append(np.bincount(places, numbers(rows[name].chunk(0))[is_used]))
            if sum(map(len, keys)) > MAX_VOCABULARY:
                raise CoocError(
                    f"The parts of `per` have more than {MAX_VOCABULARY:,} paired words in all, which is the limit. "
                    "Score some of them at a time, with `where`."
                )
        order = np.argsort(np.concatenate(keys))
        self._keys = np.concatenate(keys)[order]
        self._columns = {name: np.concatenate(parts)[order].astype(np.float64) for name, parts in amounts.items()}
        if self.is_listed is not None:
            self.is_listed = self.is_listed[words_in(self._keys)]

    def reader(self) -> RangeReader:
        return _TermReader(self, self._counts)

    def words_of(self, ids: Array) -> Array:
        return words_in(self._keys.take(ids))

    def subcorpora_of(self, ids: Array) -> Array:
        return groups_in(self._keys.take(ids))

    def ids_of(self, words: Array, subcorpora: Array) -> Array:
        return np.searchsorted(self._keys, composite_keys(words, groups=subcorpora)).astype(np.int32)


class _TermReader(RangeReader):
    def __init__(self, lexicon: SubcorpusLexicon, counts: StoredCounts) -> None:
        super().__init__(lexicon.words, lexicon.vocabulary, counts.subcorpora.of_group, ["subcorpus"], counts.window)
        self._lexicon = lexicon

    def aligned(self, task: WordRange) -> Iterator[Alignment]:
        for alignment in super().aligned(task):
            subcorpora = groups_in(alignment.rows)
            alignment.rows = self._lexicon.ids_of(words_in(alignment.rows), subcorpora)
            alignment.columns = self._lexicon.ids_of(alignment.columns, subcorpora)
            yield alignment
