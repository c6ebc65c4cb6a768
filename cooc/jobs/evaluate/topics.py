"""Coherence scores for rated topics. They come from windows of their own, not from the score table."""

import numpy as np

from cooc.jobs.evaluate.scores import Setting
from cooc.kernels.arrays import Array
from cooc.lists.benchmarks.items import Benchmark
from cooc.measures.coherence import WIDTHS, TopicWindows


class TopicScorer:
    """Stands in for both the score table and the scorer of items."""

    measures = tuple(WIDTHS)

    def __init__(self, benchmark: Benchmark, windows: TopicWindows) -> None:
        topics = benchmark.topics()
        self._word_coverage = np.array([windows.coverage(topic) for topic in topics])
        self._scores = {}
        for measure in self.measures:
            self._scores[measure] = np.array([windows.coherence(measure, topic) for topic in topics], np.float64)

    def settings(self, measure: str, with_delta_grid: bool = False) -> list[Setting]:
        return [Setting(measure, None, None)]

    def scores(self, setting: Setting) -> Array:
        return self._scores[setting.measure]

    def coverage(self, setting: Setting) -> float:
        """Returns the mean share of a topic's words that the corpus has. A topic without a score has none."""
        return float(np.where(np.isnan(self.scores(setting)), 0, self._word_coverage).mean())
