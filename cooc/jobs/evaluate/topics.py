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
        self._scores = {
            name: np.array([windows.coherence(name, topic) for topic in topics], np.float64) for name in WIDTHS
        }

    def settings(self, measure: str, with_delta_grid: bool = False) -> list[Setting]:
        return [Setting(measure, None, None)]

    def scores(self, setting: Setting) -> Array:
        return self._scores[setting.measure]

    def coverage(self, setting: Setting) -> float:
        return float(1 - np.isnan(self.scores(setting)).mean())
