"""The evaluation as CSV files."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cooc.jobs.evaluate.figures import Evaluated
from cooc.text.output import to_csv

_RESULTS = "benchmark protocol measure span delta value low high p_value coverage items"
_TUKEY = "benchmark protocol measure first second difference low high significant"
_PROFILE = "benchmark measure span relation concepts mean minimum lower_quartile median upper_quartile maximum"
_Row = tuple[Any, ...]


def csv_files(evaluated: list[Evaluated]) -> dict[str, str]:
    """Returns the text of each file, by its name."""
    return {
        "results.csv": _csv(_RESULTS, _results(evaluated)),
        "tukey.csv": _csv(_TUKEY, _tukey(evaluated)),
        "profile.csv": _csv(_PROFILE, _profile(evaluated)),
    }


def _csv(header: str, rows: Iterator[_Row]) -> str:
    return to_csv(header.split(), ([_rounded(cell) for cell in row] for row in rows))


def _rounded(cell: Any) -> Any:
    """Returns a float with ten digits. The last ones depend on the processor, and a seed should give one file."""
    if not isinstance(cell, float):
        return cell
    if np.isnan(cell):
        return None
    return float(f"{cell:.10g}")


def _results(evaluated: list[Evaluated]) -> Iterator[_Row]:
    for one in evaluated:
        size = one.benchmark.size
        for task in one.tasks:
            for figure in task.figures:
                numbers = figure.value, figure.low, figure.high, figure.p_value, figure.coverage
                yield one.benchmark.name, task.protocol, *figure.setting, *numbers, size


def _tukey(evaluated: list[Evaluated]) -> Iterator[_Row]:
    for one in evaluated:
        for task in one.tasks:
            for difference in task.differences:
                yield one.benchmark.name, task.protocol, None, *difference
        for profile in one.profiles:
            for difference in profile.differences:
                yield one.benchmark.name, "profile", profile.setting.measure, *difference


def _profile(evaluated: list[Evaluated]) -> Iterator[_Row]:
    for one in evaluated:
        for profile in one.profiles:
            measure, span, _ = profile.setting
            for relation, values in profile.z_scores.items():
                quartiles = np.percentile(values, [0, 25, 50, 75, 100])
                yield one.benchmark.name, measure, span, relation, len(values), values.mean(), *quartiles
