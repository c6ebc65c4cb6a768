"""The counts of the words in a question, as the score job's rules ask for them."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property

import numpy as np

from cooc.counts.rows import Columns, Names, by_selection, pair_rows, word_rows
from cooc.counts.rules import ScoreRows, strongest
from cooc.counts.stored import StoredCounts
from cooc.measures.arrays import NUMPY
from cooc.store.buffers import Array

_UNSUMMED = ("d", "w", "max")


class Terms:
    """Serves views that share no group. A table is read only if the rules come to ask for it."""

    def __init__(
        self, views: Sequence[StoredCounts], names: Names, needed: Array, members: Mapping[int, list[str]]
    ) -> None:
        """`needed` has the numbers of the names that will be asked about, and `members` each node's words."""
        self._views, self._counts, self._names, self._members = views, views[0], names, members
        self._numbers = {number: names.numbers_of(words) for number, words in members.items()}
        self._spelled = list(names)
        alone = (number for number in needed.tolist() if number not in members)
        self._words = {self._spelled[number]: number for number in alone}
        self._words |= {word: names[word] for words in members.values() for word in words}
        self._table = cache(self._read)

    def score_rows(self, counts: StoredCounts, view: int, x: Array, y: Array, pair_counts: Columns) -> ScoreRows:
        """`counts` has the groups of the view with that number, and any reach."""
        column = cache(lambda name: self.column(view, name))

        def stored(name: str) -> Array:
            if name == "f_xy" and name in pair_counts and any(len(words) > 1 for words in self._members.values()):
                return np.minimum(pair_counts[name], np.minimum(column("f")[x], column("f")[y]))  # each counts once
            if name in pair_counts:
                return pair_counts[name]
            if name == "same_word":
                return x == y
            if name == "pair_is_listed":
                return np.isin(x << 32 | y, self._listed_pairs)
            kind, _, side = name.partition("_")
            return column(kind)[x if side == "x" else y] if side in ("x", "y") else np.full(len(x), np.nan)

        return ScoreRows(NUMPY, counts, stored)

    def column(self, view: int, name: str) -> Array:
        """By number. Of several words only f can be added up: they may share documents and windows."""
        values = self._of_words(view, name)
        for number, words in self._numbers.items():
            own = values[words]
            values[number] = (
                own.sum() if name == "f" else own.min() if len(own) == 1 or name not in _UNSUMMED else np.nan
            )
        return values

    def _of_words(self, view: int, name: str) -> Array:
        values = np.full(len(self._spelled), np.nan)
        if name == "phrase":
            return np.array(list(map(self._counts.spelling.is_phrase, self._spelled)))
        if name == "listed":
            return np.isin(np.arange(len(values)), self._table("listed_words").get("word", []))
        if name == "max":
            maxima = np.stack([values, values])
            if rows := self._table("window_maxima"):
                maxima[:, rows["word"]] = rows["w_xt"], rows["w_t"]
            return np.broadcast_to(strongest(NUMPY, self._counts, *maxima), len(values)).copy()
        for known, in_corpus, parts in self._in_views:
            own = parts[view]
            values[known] = in_corpus if name == "corpus" else np.bincount(own["word"], own[name], len(values))[known]
        return values

    @cached_property
    def _in_views(self) -> list[tuple[Array, Array, list[Columns]]]:
        """For words and for phrases: those in the corpus, their f there, and their rows in each view."""
        found = []
        for rows in filter(None, map(self._table, ("words", "phrases"))):
            firsts = np.flatnonzero(np.diff(rows["word"], prepend=-1))  # a word's rows stand together
            in_views = by_selection(rows, [view.chosen for view in self._views])
            found.append((rows["word"][firsts], rows.get("f_corpus", rows["f"])[firsts], in_views))
        return found

    def _read(self, table: str) -> Columns:
        is_phrase = self._counts.spelling.is_phrase
        words = {word: number for word, number in self._words.items() if is_phrase(word) == (table == "phrases")}
        return word_rows(self._counts.parts.get(table, []), words)

    @cached_property
    def _listed_pairs(self) -> Array:
        nodes = {word: number for number, words in self._members.items() for word in words}
        rows = pair_rows(self._counts.parts["listed_pairs"], nodes, None, self._names, self._words | nodes)
        return rows["x"] << 32 | rows["y"] if rows else np.empty(0, np.int64)
