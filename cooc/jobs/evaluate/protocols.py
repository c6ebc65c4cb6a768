"""How each kind of benchmark turns its items' scores into a figure."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cooc.jobs.evaluate import statistics
from cooc.kernels.arrays import Array
from cooc.lists.benchmarks.items import DISTRACTOR, Benchmark


class Protocol(NamedTuple):
    """One way to a figure. Folds and resamples draw from its units: single items, or sets such as a cue's items."""

    name: str
    units: int
    outcome: Callable[[Array], Array]  # the items' scores -> two rows with a column for each unit
    statistic: Callable[[Array, Array], Array]
    p_value: Callable[[float, Array], float]  # of the figure, given the outcome
    averages_sets: bool = False  # then the outcome's rows are each set's value and its weight
    least_for_folds: int | None = None  # units that cross-validation needs; None if it does not apply


def protocols_of(benchmark: Benchmark) -> list[Protocol]:
    """Returns the protocols that the benchmark's gold can support, with the main one of its kind first."""
    return [protocol for protocol in _BY_KIND[benchmark.kind](benchmark) if protocol.units]


def _gold(benchmark: Benchmark) -> Array:
    return np.array([item.gold for item in benchmark.items])


def _sets(benchmark: Benchmark) -> Array:
    """Returns the number of each item's question, cue or concept, counting from 0."""
    return np.unique([item.group for item in benchmark.items], return_inverse=True)[1]


def _correlation(
    name: str, gold: Array, prepare: Callable[[Array], Array], statistic: Callable[[Array, Array], Array]
) -> Protocol:
    gold_varies = len(set(gold)) > 1
    return Protocol(
        name,
        units=len(gold) if gold_varies else 0,
        outcome=lambda scores: np.stack([gold, prepare(scores)]),
        statistic=statistic,
        p_value=lambda r, _: statistics.correlation_p_value(r, len(gold)),
        least_for_folds=15,
    )


def _mean_over_sets(name: str, values: Callable[[Array], Array], sizes: Array, chance: Array | float) -> Protocol:
    return Protocol(
        name,
        units=len(sizes),
        outcome=lambda scores: np.stack([values(scores), sizes]),
        statistic=statistics.mean,
        p_value=lambda _, outcome: statistics.mean_p_value(outcome[0] - chance, sizes),
        averages_sets=True,
    )


def _spearman_within_sets(name: str, members: Array, sets: Array, gold: Array, by_size: bool) -> Protocol:
    """Returns the protocol that averages each set's correlation. `members` indexes the items, which may repeat."""
    by_set = statistics.spearman_by_set(sets, gold[members])
    varies = ~np.isnan(by_set(gold[members]))
    sizes = np.bincount(sets)[varies] if by_size else np.ones(varies.sum())

    def correlations(scores: Array) -> Array:
        return by_set(scores[members])[varies]

    return _mean_over_sets(name, correlations, sizes, 0.0)


def _discrimination(name: str, sets: Array, is_true: Array, by_size: bool) -> Protocol:
    """Returns the protocol that averages how many of a set's n true items are among its best n, as a share."""
    true_ones = np.bincount(sets, is_true)
    has_any = true_ones > 0

    def shares(scores: Array) -> Array:
        with np.errstate(invalid="ignore"):
            return statistics.share_in_top(sets, is_true, scores)[has_any]

    sizes = true_ones[has_any] if by_size else np.ones(has_any.sum())
    chance = (true_ones / np.bincount(sets))[has_any]
    return _mean_over_sets(name, shares, sizes, chance)


def _similarity(benchmark: Benchmark) -> list[Protocol]:
    items_by_word = defaultdict(list)
    for index, item in enumerate(benchmark.items):
        for word in dict.fromkeys([item.x or item.x_text, item.y or item.y_text]):
            items_by_word[word].append(index)
    members = np.concatenate(list(items_by_word.values()))
    sets = np.repeat(np.arange(len(items_by_word)), list(map(len, items_by_word.values())))
    gold = _gold(benchmark)
    return [
        _correlation("spearman", gold, statistics.dense_ranks, statistics.spearman),
        _spearman_within_sets("spearman_grouped", members, sets, gold, by_size=True),
    ]


def _synonyms(benchmark: Benchmark) -> list[Protocol]:
    sets = _sets(benchmark)
    chance = float((1 / np.bincount(sets)).mean())
    best_of_options = _discrimination("accuracy", sets, _gold(benchmark), by_size=False)

    def p_value(accuracy: float, _: Array) -> float:
        return statistics.accuracy_p_value(accuracy, best_of_options.units, chance)

    return [best_of_options._replace(p_value=p_value, averages_sets=False, least_for_folds=5)]


def _sentences(benchmark: Benchmark) -> list[Protocol]:
    return [_correlation("pearson", _gold(benchmark), statistics.finite, statistics.pearson)]


def _associations(benchmark: Benchmark) -> list[Protocol]:
    sets = _sets(benchmark)
    is_true = np.array([item.label != DISTRACTOR for item in benchmark.items])
    return [
        _discrimination("discrimination", sets, is_true, by_size=False),
        _discrimination("discrimination_weighted", sets, is_true, by_size=True),
        _spearman_within_sets(
            "forward_strength", np.flatnonzero(is_true), sets[is_true], _gold(benchmark), by_size=False
        ),
    ]


def _relations(benchmark: Benchmark) -> list[Protocol]:
    return [_discrimination("discrimination", _sets(benchmark), _gold(benchmark), by_size=False)]


def _topics(benchmark: Benchmark) -> list[Protocol]:
    protocol = _correlation("spearman", _gold(benchmark), statistics.dense_ranks, statistics.spearman)
    return [protocol._replace(least_for_folds=None)]  # coherence has no span or δ to tune


_BY_KIND = {
    "similarity": _similarity,
    "synonyms": _synonyms,
    "sentences": _sentences,
    "associations": _associations,
    "relations": _relations,
    "topics": _topics,
}
