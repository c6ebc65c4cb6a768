"""How often some query words met their partners. Every question about pairs starts here."""

import threading
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from cooc.counts.groups import Subcorpora
from cooc.counts.look_up import PairKeys, PairLookUp
from cooc.counts.pair_rows import PairSearch, SoughtWords, WordNumbers
from cooc.counts.rules import ScoreRows
from cooc.counts.stored import StoredCounts
from cooc.counts.word_rows import Columns
from cooc.query.refusals import require_summable
from cooc.query.words import QueryWord
from cooc.store.buffers import Array
from cooc.store.tables import PairTable

_DENSE_KEYS = 20_000_000  # up to so many possible keys, marking those in use is quicker than sorting


class Cooccurrences(NamedTuple):
    """A row for each pair in each subcorpus, in the order of the subcorpora and then of x."""

    names: WordNumbers  # of the words in the keys
    keys: PairKeys
    counts: Columns

    def take(self, places: Array) -> "Cooccurrences":
        keys = PairKeys(*(column[places] for column in self.keys))
        return Cooccurrences(self.names, keys, {name: values[places] for name, values in self.counts.items()})

    def joint_frequency(self) -> Array:
        """Returns how often each pair met."""
        if "n_left" in self.counts:
            return self.counts["n_left"] + self.counts["n_right"]
        return self.counts.get("f_xy", self.counts.get("w_xy", np.zeros(0)))


class StoredRows(NamedTuple):
    """A row for each form, group and distance."""

    names: WordNumbers  # of the query words, and of the partners that were found
    rows: Columns


# The explorer asks several questions about one word in a row, so the last search is remembered. A part's check
# stands for its content, so that cannot go stale.
_last_search: dict[Hashable, StoredRows] = {}
_lock = threading.Lock()


class PairFinder:
    """Finds the stored pairs of some query words in a view. With `partners`, it looks for no others."""

    def __init__(
        self,
        view: StoredCounts,
        subcorpora: Subcorpora,
        words: Sequence[QueryWord],
        partners: Sequence[QueryWord] | None = None,
    ) -> None:
        self._view, self._subcorpora = view, subcorpora
        self._words, self._partners = words, partners
        self.names = WordNumbers()  # of the words that were given
        self._forms = {}
        for word in (*words, *(partners or ())):
            require_summable(view, word)
            number = int(self.names.numbers_of([word.name])[0])
            if word.forms != (word.name,):
                self._forms[number] = word.forms

    def stored_rows(self, table: PairTable) -> StoredRows:
        checks = tuple(part.check for part in self._view.parts[table.name])
        if self._partners is not None or None in checks:  # format 1 has no checks
            return self._search(table)
        chosen = self._view.chosen
        key = checks, table, tuple(self._words), None if chosen is None else chosen.tobytes()
        found = _last_search.get(key)
        if found is None:
            found = self._search(table)
            with _lock:
                _last_search.clear()
                _last_search[key] = found
        return found

    def find(self, table: PairTable) -> Cooccurrences:
        """Adds up each pair's stored rows. A pair that met only outside the collocation window has a count of 0."""
        names, rows = self.stored_rows(table)
        if not rows:
            return Cooccurrences(names, PairKeys(*np.zeros((3, 0), np.int64)), {})
        shape = (len(self._subcorpora.values), int(rows["x"].max()) + 1, len(names))
        keys = np.ravel_multi_index((self._subcorpora.of_rows(rows), rows["x"], rows["y"]), shape)
        pair_of_row: Array
        if np.prod(shape) <= _DENSE_KEYS:
            is_used = np.zeros(np.prod(shape), np.bool_)
            is_used[keys] = True
            used = np.flatnonzero(is_used)
            pair_of_row = (np.cumsum(is_used, dtype=np.int32) - 1)[keys]
        else:
            used, pair_of_row = np.unique(keys, return_inverse=True)
        sums = {name: np.bincount(pair_of_row, amounts) for name, amounts in self._view.amounts_in(rows).items()}
        return Cooccurrences(names, PairKeys(*np.unravel_index(used, shape)), sums)

    def score_rows(self, pairs: Cooccurrences) -> ScoreRows:
        look_up = PairLookUp(self._view, self._subcorpora, pairs.names, pairs.keys, self._forms)
        return look_up.score_rows(pairs.counts)

    def _search(self, table: PairTable) -> StoredRows:
        words = self._sought(self._words)
        partners = None
        if self._partners is not None:  # the same words on both sides are looked up once
            partners = words if self._partners == self._words else self._sought(self._partners)
        search = PairSearch(words, partners, span=table.span, chosen=self._view.chosen)
        names = WordNumbers(self.names)
        return StoredRows(names, search.rows_in(self._view.parts[table.name], names))

    def _sought(self, words: Sequence[QueryWord]) -> SoughtWords:
        return SoughtWords({form: self.names[word.name] for word in words for form in word.forms})
