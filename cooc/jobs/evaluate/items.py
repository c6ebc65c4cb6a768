"""Scores for a benchmark's own items, which for sentences are built from those of word pairs."""

import numpy as np

from cooc.jobs.evaluate.scores import ScoreTable, Setting
from cooc.jobs.evaluate.sentences import SentenceComparer, information_content, scaled_to_unit
from cooc.jobs.evaluate.settings import EvaluateSettings
from cooc.kernels.arrays import Array
from cooc.lists.benchmarks.items import DISTRACTOR, Benchmark


class ItemScorer:
    def __init__(self, benchmark: Benchmark, table: ScoreTable) -> None:
        self._benchmark, self._table = benchmark, table
        self._pairs = table.find([(item.x, item.y) for item in benchmark.items])
        self._groups = np.unique([item.group for item in benchmark.items], return_inverse=True)[1]
        is_ours = benchmark.kind == "associations"
        self._is_item = np.array([not (is_ours and item.label == DISTRACTOR) for item in benchmark.items])

    def scores(self, setting: Setting) -> Array:
        return self._table.scores(setting, self._pairs)

    def coverage(self, setting: Setting) -> float:
        """The share of items that have a score. A question has one only if all its options do."""
        is_null = np.isnan(self.scores(setting))
        if self._benchmark.kind == "synonyms":
            return float((np.bincount(self._groups, is_null) == 0).mean())
        return float(1 - is_null[self._is_item].mean())


class SentenceScorer:
    def __init__(self, benchmark: Benchmark, table: ScoreTable, settings: EvaluateSettings) -> None:
        pairs = list(dict.fromkeys(benchmark.pairs()))
        self._table, self._pairs = table, table.find(pairs)
        self._are_different = np.array([x != y for x, y in pairs], np.bool_)
        frequencies = np.nan_to_num(table.column("f_x", None, self._pairs))
        tokens = table.totals["tokens"]
        information = {
            x: information_content(f, tokens) for (x, y), f in zip(pairs, frequencies, strict=True) if x == y
        }
        sentences = [(item.x.split(), item.y.split()) for item in benchmark.items]
        self._comparer = SentenceComparer(sentences, {pair: i for i, pair in enumerate(pairs)}, information, settings)

    def scores(self, setting: Setting) -> Array:
        scores, never_met = self._table.scores(setting, self._pairs), self._table.never_met(setting, self._pairs)
        return self._comparer.compare(scaled_to_unit(scores, self._are_different, never_met))

    def coverage(self, setting: Setting) -> float:
        """Sentences always get a score, so this is the share of their word pairs that have one."""
        is_null = np.isnan(self._table.scores(setting, self._pairs))[self._are_different]
        return float(1 - is_null.mean()) if len(is_null) else 1.0
