"""Runs every protocol of every benchmark for every measure."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cooc.jobs.evaluate.items import ItemScorer, SentenceScorer
from cooc.jobs.evaluate.profile import relation_profile
from cooc.jobs.evaluate.protocols import Protocol, protocols_of
from cooc.jobs.evaluate.resampling import Estimate, Resampler, interval
from cooc.jobs.evaluate.scores import ScoreTable, Setting
from cooc.jobs.evaluate.settings import EvaluateSettings
from cooc.jobs.evaluate.topics import TopicScorer
from cooc.jobs.evaluate.tukey import Difference, tukey_hsd
from cooc.kernels.arrays import Array
from cooc.lists.benchmarks.items import Benchmark
from cooc.measures.catalog import is_distance

Scorer = ItemScorer | SentenceScorer | TopicScorer
T = TypeVar("T")
_THREADS, _ITEMS_WORTH_THREADS = min(8, os.cpu_count() or 1), 200


class Figure(NamedTuple):
    setting: Setting
    value: float
    low: float
    high: float
    p_value: float
    coverage: float
    resampled: Array


@dataclass(frozen=True)
class Task:
    """One protocol on one benchmark."""

    benchmark: Benchmark
    protocol: str
    figures: list[Figure]
    differences: list[Difference] = field(default_factory=list)  # between measures, in grouped protocols

    def best_by_measure(self) -> dict[str, Figure]:
        """Each measure at its best span, the best measure first."""

        def order(figure: Figure) -> tuple[float, bool]:
            return -np.nan_to_num(round(figure.value, 12), nan=-np.inf), is_distance(figure.setting.measure)

        ranked = sorted(self.figures, key=order)
        best: dict[str, Figure] = {}
        for figure in ranked:
            best.setdefault(figure.setting.measure, figure)
        return best

    def winner_and_peers(self) -> tuple[Figure, list[str]]:
        """The best figure, and the measures whose paired difference from it has 0 in its interval."""
        winner, *others = self.best_by_measure().values()
        gaps = {
            other.setting.measure: interval(winner.resampled - other.resampled) for other in others if other.coverage
        }
        return winner, [measure for measure, (low, high) in gaps.items() if not (low > 1e-12 or high < -1e-12)]

    def summary(self) -> dict[str, object]:
        winner, peers = self.winner_and_peers()
        numbers = {name: getattr(winner, name) for name in ("value", "low", "high", "coverage")}
        defined = {name: None if np.isnan(number) else number for name, number in numbers.items()}
        return {
            "benchmark": self.benchmark.name,
            "protocol": self.protocol,
            **(winner.setting._asdict() if winner.coverage else dict.fromkeys(Setting._fields)),
            **defined,
            "peers": peers,
        }


class Profile(NamedTuple):
    setting: Setting
    z_scores: dict[str, Array]
    differences: list[Difference]


@dataclass(frozen=True)
class Evaluated:
    benchmark: Benchmark
    tasks: list[Task]  # the one that best says how far to trust a measure comes first
    best_scores: Array  # the items' scores under that task's winner
    profiles: list[Profile]


def evaluate_benchmark(
    benchmark: Benchmark, table: ScoreTable | TopicScorer, settings: EvaluateSettings
) -> Evaluated | None:
    """None if the gold is the same throughout."""
    is_sentences = benchmark.kind == "sentences"
    scorer: Scorer
    if isinstance(table, TopicScorer):
        scorer = table
    else:
        scorer = SentenceScorer(benchmark, table, settings) if is_sentences else ItemScorer(benchmark, table)
    scores = cache(scorer.scores) if is_sentences else scorer.scores
    tasks: list[Task] = []
    for protocol in protocols_of(benchmark):
        run = _Run(benchmark, protocol, table, scorer, scores, Resampler(protocol, settings.resamples, settings.seed))
        if protocol.least_for_folds and protocol.units >= protocol.least_for_folds:
            tasks.append(run.cross_validated())
        tasks.append(run.plain())
    if not tasks:
        return None
    profiles = []
    if benchmark.kind == "relations":
        for figure in (figure for figure in tasks[0].best_by_measure().values() if figure.coverage):
            z_scores = relation_profile(benchmark, scores(figure.setting))
            profiles.append(Profile(figure.setting, z_scores, list(tukey_hsd(z_scores))))
    return Evaluated(benchmark, tasks, scores(tasks[0].winner_and_peers()[0].setting), profiles)


@dataclass(frozen=True)
class _Run:
    benchmark: Benchmark
    protocol: Protocol
    table: ScoreTable | TopicScorer
    scorer: Scorer
    scores: Callable[[Setting], Array]
    resampler: Resampler

    def plain(self) -> Task:
        settings = [setting for measure in self.table.measures for setting in self.table.settings(measure)]
        outcomes = dict(zip(settings, self._map(self._outcome, settings), strict=True))
        estimates = self._map(self.resampler.estimate, outcomes.values())
        figures = list(map(self._figure, settings, estimates, outcomes.values()))
        task = Task(self.benchmark, self.protocol.name, figures)
        if self.protocol.is_grouped:
            best = task.best_by_measure()
            by_group = {measure: outcomes[figure.setting][0] for measure, figure in best.items() if figure.coverage}
            task.differences.extend(tukey_hsd(by_group))
        return task

    def cross_validated(self) -> Task:
        return Task(self.benchmark, f"{self.protocol.name}_cv", self._map(self._tuned, self.table.measures))

    def _tuned(self, measure: str) -> Figure:
        grid = self.table.settings(measure, with_delta_grid=True)
        outcomes = list(map(self._outcome, grid))
        estimate, usual = self.resampler.cross_validate(outcomes)
        return self._figure(grid[usual], estimate, outcomes[usual])

    def _outcome(self, setting: Setting) -> Array:
        return self.protocol.outcome(self.scores(setting))

    def _map(self, function: Callable[[Any], T], arguments: Iterable[Any]) -> list[T]:
        """Threads pay only for a large set, where the time goes to sorts and kernels that release the GIL."""
        with ThreadPoolExecutor(_THREADS if len(self.benchmark.items) >= _ITEMS_WORTH_THREADS else 1) as pool:
            return list(pool.map(function, arguments))

    def _figure(self, setting: Setting, estimate: Estimate, outcome: Array) -> Figure:
        if not (coverage := self.scorer.coverage(setting)):  # any figure would be that of the ties alone
            return Figure(setting, np.nan, np.nan, np.nan, np.nan, coverage, np.full_like(estimate.resampled, np.nan))
        p_value = self.protocol.p_value(estimate.value, outcome)
        return Figure(setting, estimate.value, *interval(estimate.resampled), p_value, coverage, estimate.resampled)
