"""Runs every protocol of every benchmark for every measure."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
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
_THREADS = min(8, os.cpu_count() or 1)
_ITEMS_WORTH_THREADS = 200
_ROUNDING = 1e-12  # figures that differ by less are equal


class Figure(NamedTuple):
    """How well one setting of one measure does under one protocol."""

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
    differences: list[Difference] = field(
        default_factory=list
    )  # between measures, in the protocols that average over sets of items

    def best_by_measure(self) -> dict[str, Figure]:
        """Returns each measure's figure at its best span, the best measure first."""
        best: dict[str, Figure] = {}
        for figure in sorted(self.figures, key=_best_first):
            best.setdefault(figure.setting.measure, figure)
        return best

    def winner_and_peers(self) -> tuple[Figure, list[str]]:
        """Returns the best figure, and the measures whose paired difference from it has 0 in its interval."""
        winner, *others = self.best_by_measure().values()
        peers = []
        for other in others:
            if not other.coverage:
                continue
            low, high = interval(winner.resampled - other.resampled)
            differs = low > _ROUNDING or high < -_ROUNDING
            if not differs:
                peers.append(other.setting.measure)
        return winner, peers

    def summary(self) -> dict[str, object]:
        """Returns the task's row in the manifest's `best`."""
        winner, peers = self.winner_and_peers()
        summary: dict[str, object] = {"benchmark": self.benchmark.name, "protocol": self.protocol}
        for name, value in winner.setting._asdict().items():
            summary[name] = value if winner.coverage else None
        for name in ("value", "low", "high", "coverage"):
            number = getattr(winner, name)
            summary[name] = None if np.isnan(number) else number
        summary["peers"] = peers
        return summary


def _best_first(figure: Figure) -> tuple[float, bool]:
    """Returns a sort key. A figure without a value comes last, and of two equal ones a distance comes second."""
    value = -np.inf if np.isnan(figure.value) else round(figure.value, 12)
    return -value, is_distance(figure.setting.measure)


class Profile(NamedTuple):
    """The relation profile of one measure."""

    setting: Setting
    z_scores: dict[str, Array]
    differences: list[Difference]


@dataclass(frozen=True)
class Evaluated:
    """All that was found for one benchmark."""

    benchmark: Benchmark
    tasks: list[Task]  # the one that best says how far to trust a measure comes first
    best_scores: Array  # the items' scores under that task's winner
    profiles: list[Profile]


def evaluate_benchmark(
    benchmark: Benchmark, table: ScoreTable | TopicScorer, settings: EvaluateSettings
) -> Evaluated | None:
    """Returns the figures of every protocol that the benchmark allows, or None if its gold is the same throughout."""
    scorer: Scorer
    if isinstance(table, TopicScorer):
        scorer = table
    elif benchmark.kind == "sentences":
        scorer = SentenceScorer(benchmark, table, settings)
    else:
        scorer = ItemScorer(benchmark, table)

    tasks: list[Task] = []
    for protocol in protocols_of(benchmark):
        resampler = Resampler(protocol, settings.resamples, settings.seed)
        evaluator = _Evaluator(benchmark, protocol, table, scorer, resampler)
        if protocol.least_for_folds and protocol.units >= protocol.least_for_folds:
            tasks.append(evaluator.cross_validated())
        tasks.append(evaluator.plain())
    if not tasks:
        return None

    main_task = tasks[0]
    profiles = _profiles(main_task, scorer) if benchmark.kind == "relations" else []
    winner, _ = main_task.winner_and_peers()
    return Evaluated(benchmark, tasks, scorer.scores(winner.setting), profiles)


def _profiles(task: Task, scorer: Scorer) -> list[Profile]:
    profiles = []
    for figure in task.best_by_measure().values():
        if figure.coverage:
            z_scores = relation_profile(task.benchmark, scorer.scores(figure.setting))
            profiles.append(Profile(figure.setting, z_scores, list(tukey_hsd(z_scores))))
    return profiles


@dataclass(frozen=True)
class _Evaluator:
    """Works out the figures of one protocol on one benchmark."""

    benchmark: Benchmark
    protocol: Protocol
    table: ScoreTable | TopicScorer
    scorer: Scorer
    resampler: Resampler

    def plain(self) -> Task:
        """Returns a figure on the whole set for each measure at each span."""
        settings = [setting for measure in self.table.measures for setting in self.table.settings(measure)]
        outcomes = dict(zip(settings, self._map(self._outcome, settings), strict=True))
        estimates = self._map(self.resampler.estimate, outcomes.values())
        figures = list(map(self._figure, settings, estimates, outcomes.values()))
        task = Task(self.benchmark, self.protocol.name, figures)
        if self.protocol.averages_sets:
            values_by_measure = {}
            for measure, figure in task.best_by_measure().items():
                if figure.coverage:
                    values_by_measure[measure], _ = outcomes[figure.setting]
            task.differences.extend(tukey_hsd(values_by_measure))
        return task

    def cross_validated(self) -> Task:
        """Returns a figure for each measure, whose span and δ are tuned on other folds than those that are scored."""
        return Task(self.benchmark, f"{self.protocol.name}_cv", self._map(self._tuned, self.table.measures))

    def _tuned(self, measure: str) -> Figure:
        grid = self.table.settings(measure, with_delta_grid=True)
        outcomes = [self._outcome(setting) for setting in grid]
        estimate, most_chosen = self.resampler.cross_validate(outcomes)
        return self._figure(grid[most_chosen], estimate, outcomes[most_chosen])

    def _outcome(self, setting: Setting) -> Array:
        return self.protocol.outcome(self.scorer.scores(setting))

    def _map(self, function: Callable[[Any], T], arguments: Iterable[Any]) -> list[T]:
        # Threads pay only for a large set, where the time goes to sorts and kernels that release the GIL.
        threads = _THREADS if len(self.benchmark.items) >= _ITEMS_WORTH_THREADS else 1
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(function, arguments))

    def _figure(self, setting: Setting, estimate: Estimate, outcome: Array) -> Figure:
        coverage = self.scorer.coverage(setting)
        if not coverage:  # any figure would be that of the ties alone
            return Figure(setting, np.nan, np.nan, np.nan, np.nan, coverage, np.full_like(estimate.resampled, np.nan))
        low, high = interval(estimate.resampled)
        p_value = self.protocol.p_value(estimate.value, outcome)
        return Figure(setting, estimate.value, low, high, p_value, coverage, estimate.resampled)
