"""How each kind of benchmark turns its items' scores into a figure."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cooc.jobs.evaluate import statistics
from cooc.kernels.arrays import Array
from cooc.lists.benchmarks.items import DISTRACTOR, Benchmark


class Protocol(NamedTuple):
    """Its units, which are items or groups, are what folds and resamples draw from."""

    name: str
    units: int
    outcome: Callable[[Array], Array]  # the items' scores -> two rows with a column for each unit
    statistic: Callable[[Array, Array], Array]
    p_value: Callable[[float, Array], float]  # of the figure, given the outcome
    is_grouped: bool = False
    least_for_folds: int | None = None  # units that cross-validation needs; None if it does not apply


def protocols_of(benchmark: Benchmark) -> list[Protocol]:
    """The first is the kind's main one. Those that this set's gold cannot support are left out."""
    return [protocol for protocol in _BY_KIND[benchmark.kind](benchmark) if protocol.units]


def _gold(benchmark: Benchmark) -> Array:
    return np.array([item.gold for item in benchmark.items])


def _groups(benchmark: Benchmark) -> Array:
    return np.unique([item.group for item in benchmark.items], return_inverse=True)[1]


def _correlation(
    name: str, gold: Array, prepare: Callable[[Array], Array], statistic: Callable[[Array, Array], Array]
) -> Protocol:
    return Protocol(
        name,
        len(gold) if len(set(gold)) > 1 else 0,
        lambda scores: np.stack([gold, prepare(scores)]),
        statistic,
        lambda r, _: statistics.correlation_p_value(r, len(gold)),
        least_for_folds=15,
    )


def _mean_over_groups(name: str, values: Callable[[Array], Array], sizes: Array, chance: Array | float) -> Protocol:
    return Protocol(
        name,
        len(sizes),
        lambda scores: np.stack([values(scores), sizes]),
        statistics.mean,
        lambda _, outcome: statistics.mean_p_value(outcome[0] - chance, sizes),
        is_grouped=True,
    )


def _grouped_spearman(name: str, members: Array, groups: Array, gold: Array, by_size: bool) -> Protocol:
    """`members` indexes the items, which may stand in several groups."""
    by_group = statistics.spearman_by_group(groups, gold[members])
    varies = ~np.isnan(by_group(gold[members]))
    sizes = np.bincount(groups)[varies] if by_size else np.ones(varies.sum())

    def correlations(scores: Array) -> Array:
        return by_group(scores[members])[varies]

    return _mean_over_groups(name, correlations, sizes, 0.0)


def _discrimination(name: str, groups: Array, is_true: Array, by_size: bool) -> Protocol:
    true_ones = np.bincount(groups, is_true)
    has_any = true_ones > 0

    def shares(scores: Array) -> Array:
        with np.errstate(invalid="ignore"):
            return statistics.share_in_top(groups, is_true, scores)[has_any]

    sizes = true_ones[has_any] if by_size else np.ones(has_any.sum())
    return _mean_over_groups(name, shares, sizes, (true_ones / np.bincount(groups))[has_any])


def _similarity(benchmark: Benchmark) -> list[Protocol]:
    holding = defaultdict(list)
    for index, item in enumerate(benchmark.items):
        for word in dict.fromkeys([item.x or item.x_text, item.y or item.y_text]):
            holding[word].append(index)
    members = np.concatenate(list(holding.values()))
    groups = np.repeat(np.arange(len(holding)), list(map(len, holding.values())))
    gold = _gold(benchmark)
    return [
        _correlation("spearman", gold, statistics.dense_ranks, statistics.spearman),
        _grouped_spearman("spearman_grouped", members, groups, gold, by_size=True),
    ]


def _synonyms(benchmark: Benchmark) -> list[Protocol]:
    groups = _groups(benchmark)
    chance = float((1 / np.bincount(groups)).mean())
    best_of_options = _discrimination("accuracy", groups, _gold(benchmark), by_size=False)

    def p_value(accuracy: float, _: Array) -> float:
        return statistics.accuracy_p_value(accuracy, best_of_options.units, chance)

    return [best_of_options._replace(p_value=p_value, is_grouped=False, least_for_folds=5)]


def _sentences(benchmark: Benchmark) -> list[Protocol]:
    return [_correlation("pearson", _gold(benchmark), statistics.finite, statistics.pearson)]


def _associations(benchmark: Benchmark) -> list[Protocol]:
    groups = _groups(benchmark)
    is_true = np.array([item.label != DISTRACTOR for item in benchmark.items])
    return [
        _discrimination("discrimination", groups, is_true, by_size=False),
        _discrimination("discrimination_weighted", groups, is_true, by_size=True),
        _grouped_spearman(
            "forward_strength", np.flatnonzero(is_true), groups[is_true], _gold(benchmark), by_size=False
        ),
    ]


def _relations(benchmark: Benchmark) -> list[Protocol]:
    return [_discrimination("discrimination", _groups(benchmark), _gold(benchmark), by_size=False)]


def _topics(benchmark: Benchmark) -> list[Protocol]:
    """Coherence has no span or δ to tune."""
    protocol = _correlation("spearman", _gold(benchmark), statistics.dense_ranks, statistics.spearman)
    return [protocol._replace(least_for_folds=None)]


_BY_KIND = {
    "similarity": _similarity,
    "synonyms": _synonyms,
    "sentences": _sentences,
    "associations": _associations,
    "relations": _relations,
    "topics": _topics,
}
