"""The evaluation as CSV files."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cooc.jobs.evaluate.figures import Evaluated
from cooc.text.output import to_csv

_RESULTS = "benchmark protocol measure span delta value low high p_value coverage items"
_TUKEY = "benchmark protocol measure first second difference low high significant"
_PROFILE = "benchmark measure span relation concepts mean minimum lower_quartile median upper_quartile maximum"


def csv_files(evaluated: list[Evaluated]) -> dict[str, str]:
    tables = {"results.csv": (_RESULTS, _results), "tukey.csv": (_TUKEY, _tukey), "profile.csv": (_PROFILE, _profile)}
    return {
        name: to_csv(header.split(), ([_rounded(cell) for cell in row] for one in evaluated for row in rows(one)))
        for name, (header, rows) in tables.items()
    }


def _rounded(cell: Any) -> Any:
    """The last digits of a sum depend on the processor, and the same seed should give the same file."""
    return (None if np.isnan(cell) else float(f"{cell:.10g}")) if isinstance(cell, float) else cell


def _results(one: Evaluated) -> Iterator[tuple[Any, ...]]:
    size = one.benchmark.size
    for task in one.tasks:
        for setting, *numbers, _ in task.figures:
            yield one.benchmark.name, task.protocol, *setting, *numbers, size


def _tukey(one: Evaluated) -> Iterator[tuple[Any, ...]]:
    for task in one.tasks:
        yield from ((one.benchmark.name, task.protocol, None, *row) for row in task.differences)
    for profile in one.profiles:
        yield from ((one.benchmark.name, "profile", profile.setting.measure, *row) for row in profile.differences)


def _profile(one: Evaluated) -> Iterator[tuple[Any, ...]]:
    for (measure, span, _), z_scores, _ in one.profiles:
        for relation, values in z_scores.items():
            quartiles = np.percentile(values, [0, 25, 50, 75, 100])
            yield one.benchmark.name, measure, span, relation, len(values), values.mean(), *quartiles
