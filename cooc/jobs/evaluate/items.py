"""Scores for a benchmark's own items, which for sentences are built from those of word pairs."""

import numpy as np

from cooc.jobs.evaluate.scores import ScoreTable, Setting
from cooc.jobs.evaluate.sentences import SentenceComparer, information_content, scaled_to_unit
from cooc.jobs.evaluate.settings import EvaluateSettings
from cooc.kernels.arrays import Array
from cooc.lists.benchmarks.items import DISTRACTOR, Benchmark


class ItemScorer:
    """Scores the items of a benchmark of word pairs."""

    def __init__(self, benchmark: Benchmark, table: ScoreTable) -> None:
        self._benchmark = benchmark
        self._table = table
        self._pairs = table.find([(item.x, item.y) for item in benchmark.items])
        _, self._questions = np.unique([item.group for item in benchmark.items], return_inverse=True)
        self._is_from_file = np.ones(len(benchmark.items), np.bool_)
        if benchmark.kind == "associations":  # their distractors are drawn by cooc
            self._is_from_file = np.array([item.label != DISTRACTOR for item in benchmark.items])

    def scores(self, setting: Setting) -> Array:
        return self._table.scores(setting, self._pairs)

    def coverage(self, setting: Setting) -> float:
        """Returns the share of items that have a score. A question has one only if all its options do."""
        is_null = np.isnan(self.scores(setting))
        if self._benchmark.kind == "synonyms":
            null_options = np.bincount(self._questions, is_null)
            return float((null_options == 0).mean())
        return float(1 - is_null[self._is_from_file].mean())


class SentenceScorer:
    """Scores pairs of sentences."""

    def __init__(self, benchmark: Benchmark, table: ScoreTable, settings: EvaluateSettings) -> None:
        pairs = list(dict.fromkeys(benchmark.pairs()))
        self._table = table
        self._pairs = table.find(pairs)
        self._are_different = np.array([x != y for x, y in pairs], np.bool_)
        self._scores: dict[Setting, Array] = {}  # they are costly, and several protocols ask for the same

        frequencies = np.nan_to_num(table.column("f_x", None, self._pairs))
        information = {}
        for (x, y), frequency in zip(pairs, frequencies, strict=True):
            if x == y:
                information[x] = information_content(frequency, table.totals["tokens"])
        sentences = [(item.x.split(), item.y.split()) for item in benchmark.items]
        rows = {pair: row for row, pair in enumerate(pairs)}
        self._comparer = SentenceComparer(sentences, rows, information, settings)

    def scores(self, setting: Setting) -> Array:
        if setting not in self._scores:
            word_scores = self._table.scores(setting, self._pairs)
            never_met = self._table.never_met(setting, self._pairs)
            similarities = scaled_to_unit(word_scores, self._are_different, never_met)
            self._scores[setting] = self._comparer.compare(similarities)
        return self._scores[setting]

    def coverage(self, setting: Setting) -> float:
        """Returns the share of the word pairs that have a score, since sentences always get one."""
        is_null = np.isnan(self._table.scores(setting, self._pairs))[self._are_different]
        return float(1 - is_null.mean()) if len(is_null) else 1.0
