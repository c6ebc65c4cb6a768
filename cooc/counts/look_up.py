"""Completes some pairs' counts with those of their words, so that the rules can score them.

The questions use this, and so does the score job in process.
"""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from cooc.counts.groups import Subcorpora
from cooc.counts.pair_keys import pair_keys
from cooc.counts.pair_rows import PairSearch, SoughtWords, WordNumbers
from cooc.counts.rules import ScoreRows, strongest
from cooc.counts.stored import StoredCounts
from cooc.counts.word_rows import Columns, concatenated, word_rows
from cooc.measures.arrays import NUMPY
from cooc.measures.catalog import LRC
from cooc.store.buffers import Array, numbers


class PairKeys(NamedTuple):
    """Some pairs, as the numbers of their words, each within a subcorpus."""

    subcorpus: Array
    x: Array
    y: Array


class _RowsWithLrc(ScoreRows):
    """Adds the one measure that only arrays can give. It compares y's share of the windows with its share elsewhere."""

    def measure(self, name: str, delta: float) -> Array:
        return self._lrc if name == LRC else super().measure(name, delta)

    def ranking(self, name: str, delta: float) -> Array:
        return self._lrc if name == LRC else super().ranking(name, delta)

    @cached_property
    def _lrc(self) -> Array:
        from cooc.measures.keyness import ALPHA, conservative_log_ratio  # deferred: SciPy is slow to import

        assert self.window is not None
        near = self["n_xy"]
        places, of_y, in_all = (self[count] * self.window.total_weight for count in ("f_x", "f_y", "tokens"))
        with NUMPY.quietly():
            return conservative_log_ratio(
                near, np.maximum(of_y - near, 0), places, in_all - places, ALPHA / self["words"]
            )


class PairLookUp:
    """Reads a table only when the rules come to ask for it."""

    def __init__(
        self,
        counts: StoredCounts,
        subcorpora: Subcorpora,
        names: WordNumbers,
        keys: PairKeys,
        forms: Mapping[int, Sequence[str]] | None = None,
    ) -> None:
        """`forms` has the stored words behind a name such as `govern*`."""
        self._counts, self._subcorpora, self._keys = counts, subcorpora, keys
        self._forms = forms or {}
        self._spelled = list(names)
        self._rows_of = cache(self._read_rows)

    def score_rows(self, pair_counts: Columns) -> ScoreRows:
        """Returns a row for each key. `pair_counts` has NaN where the table lacks the pair."""

        @cache
        def stored(name: str) -> Array:
            return pair_counts[name] if name in pair_counts else self._column(name)

        totals = {name: totals[self._keys.subcorpus] for name, totals in self._subcorpora.totals.items()}
        return _RowsWithLrc(NUMPY, self._counts, stored, totals)

    def _column(self, name: str) -> Array:
        _, x, y = self._keys
        if name == "same_word":
            return x == y
        if name == "words":
            return different_words(self._counts, self._subcorpora)[self._keys.subcorpus]
        if name == "pair_is_listed":
            return self._are_listed_pairs()
        kind, _, side = name.partition("_")
        if side not in ("x", "y"):  # a count of the pair that its table lacks
            return np.full(len(x), np.nan)
        words = x if side == "x" else y
        if kind in ("f", "d", "w"):
            return self._count_in_subcorpus(kind, words)
        if kind == "corpus":
            return self._frequencies_in_corpus[words]
        if kind == "phrase":
            return np.array([self._counts.spelling.is_phrase(word) for word in self._spelled])[words]
        if kind == "listed":
            return np.isin(words, self._rows_of("listed_words").get("word", []))
        return self._maxima[words]

    def _count_in_subcorpus(self, kind: str, words: Array) -> Array:
        """Returns f, d or w. It is NaN for a word that the corpus lacks, and 0 for one that the subcorpus lacks."""
        values = np.where(np.isnan(self._frequencies_in_corpus[words]), np.nan, 0.0)
        rows, size = self._term_rows, len(self._spelled)
        if rows:
            stored, row_key = np.unique(self._subcorpora.of_rows(rows) * size + rows["word"], return_inverse=True)
            sums = np.bincount(row_key, rows[kind])
            wanted = self._keys.subcorpus * size + words
            places = np.searchsorted(stored, wanted).clip(max=len(stored) - 1)
            values = np.where(stored[places] == wanted, sums[places], values)
        if kind != "f":  # several forms may share a document or a window, so those counts cannot be added up
            values[np.isin(words, [number for number, forms in self._forms.items() if len(forms) > 1])] = np.nan
        return values

    @cached_property
    def _frequencies_in_corpus(self) -> Array:
        """By number. Of several forms it has the greatest, since the rules only compare it with the cut-off."""
        frequencies = np.full(len(self._spelled), np.nan)
        if rows := self._term_rows:
            np.fmax.at(frequencies, rows["word"], rows.get("f_corpus", rows["f"]).astype(np.float64))
        return frequencies

    @cached_property
    def _maxima(self) -> Array:
        shared, partner = np.full((2, len(self._spelled)), np.nan)
        if rows := self._rows_of("window_maxima"):
            shared[rows["word"]], partner[rows["word"]] = rows["w_xt"], rows["w_t"]
        return np.broadcast_to(strongest(NUMPY, self._counts, shared, partner), len(self._spelled))

    @cached_property
    def _term_rows(self) -> Columns:
        return concatenated([self._rows_of("words"), self._rows_of("phrases")])

    def _read_rows(self, table: str) -> Columns:
        """Returns a table's rows for the keys' words. A word may stand both for itself and among another's forms."""
        if not self._counts.has(table):
            return {}
        needed = _different(np.concatenate([self._keys.x, self._keys.y]))
        look_ups = [{self._spelled[number]: number for number in needed if number not in self._forms}]
        look_ups += [dict.fromkeys(forms, number) for number, forms in self._forms.items()]
        if self._counts.has("phrases"):  # seeking a term in the wrong table would read all of it
            is_phrase = self._counts.spelling.is_phrase
            wants_phrases = table == "phrases"
            look_ups = [
                {word: number for word, number in words.items() if is_phrase(word) == wants_phrases}
                for words in look_ups
            ]
        return concatenated([word_rows(self._counts.parts[table], words) for words in look_ups])

    def _are_listed_pairs(self) -> Array:
        _, x, y = self._keys
        search = PairSearch(self._sought(x), self._sought(y))
        rows = search.rows_in(self._counts.parts["listed_pairs"], WordNumbers())
        if not rows:
            return np.zeros(len(x), np.bool_)
        return np.isin(pair_keys(x, y), pair_keys(rows["x"], rows["y"]))

    def _sought(self, words: Array) -> SoughtWords:
        numbered: dict[str, int] = {}
        for number in _different(words):
            numbered |= dict.fromkeys(self._forms.get(number, [self._spelled[number]]), number)
        return SoughtWords(numbered)


def different_words(counts: StoredCounts, subcorpora: Subcorpora) -> Array:
    """Returns how many different words each subcorpus has."""
    found = np.zeros(len(subcorpora.values), np.int64)
    for part in counts.parts["words"]:
        with part.open(dictionaries=["word"]) as reader:
            if subcorpora.of_group is None:
                found += reader.metadata.num_rows
                continue
            for row_group in filter(reader.rows_in, reader.row_groups):  # each holds all of its words' rows
                words, groups = (column.chunk(0) for column in reader.read(row_group, ["word", "group_id"]).columns)
                keys = subcorpora.of_group[numbers(groups)] << 32 | numbers(words.indices)
                found += np.bincount(np.unique(keys[keys >= 0]) >> 32, minlength=len(found))
    return found


def _different(words: Array) -> list[int]:
    """Returns the words' numbers once each. np.unique would first import numpy.ma, which takes longer than this."""
    return np.flatnonzero(np.bincount(words)).tolist()
