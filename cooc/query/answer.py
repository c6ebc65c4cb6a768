"""What a question returns: its rows, and what they are about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cooc.counts.conditions import field_of, shown
from cooc.counts.groups import Subcorpora
from cooc.counts.stored import StoredCounts
from cooc.measures.catalog import uses_sliding_windows
from cooc.measures.contingency import Value

Row = dict[str, Any]
_PARTS_NAMED = 6


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[Row]
    headline: str  # one line for a reader
    about: dict[str, Any] = field(default_factory=dict)  # the same facts for a program
    remarks: list[str] = field(default_factory=list)  # sentences that belong below the rows
    field_columns: list[str] = field(default_factory=list)  # those of `columns` that hold the values of groups' fields


def number_at(values: Value, index: int, kind: type) -> Any:
    """Returns one value of a column as an int or a float, or None for NaN. A scalar stands for a constant column."""
    value = values[index] if np.ndim(values) else values
    return None if np.isnan(value) else kind(value)


def describe_counting(view: StoredCounts, measure: str | None = None) -> tuple[str, dict[str, Any]]:
    """Says what counts as a co-occurrence in this view, in words and as facts."""
    if view.settings.has_baskets:
        return "in whole baskets", {"counted_by": "baskets"}
    if view.window:
        left, right = view.window.left, view.window.right
        weight = view.window.weight
        text = describe_window(left, right)
        if weight != "flat":
            text += f", with {weight} weights"
        return f"within {text}", {"counted_by": "window", "window": (left, right), "weight": weight}
    if measure and uses_sliding_windows(measure) and view.settings.sliding_window:
        width, unit = view.settings.sliding_window
        return f"in windows of {plural(width, unit)}", {"counted_by": f"{unit} windows", "width": width}
    return f"at span {view.span}", {"counted_by": "span", "span": view.span}


def describe_window(left: int, right: int) -> str:
    if left == right:
        return f"{plural(left, 'word')} on either side"
    return " and ".join(
        f"{plural(size, 'word')} to the {side}" for side, size in (("left", left), ("right", right)) if size
    )


def describe_parts(view: StoredCounts, conditions: Sequence[str], subcorpora: Subcorpora) -> tuple[str, list[Row]]:
    """Names each part of the corpus that is asked about, with its size, in words and as facts."""
    unit, sizes = sizes_of(view, subcorpora)
    shared = [condition for condition in conditions if field_of(condition) not in subcorpora.fields]
    parts = []
    for values, size in zip(subcorpora.values, sizes.tolist(), strict=True):
        own = [f"{name}={shown(value)}" for name, value in zip(subcorpora.fields, values, strict=True)]
        parts.append({"name": " and ".join([*shared, *own]) or "the corpus", unit: size})
    if len(parts) <= _PARTS_NAMED:
        return ", ".join(f"{part['name']} ({part[unit]:,} {unit})" for part in parts), parts
    whole = " and ".join(conditions) or "the corpus"
    per = " and ".join(subcorpora.fields)
    return f"{whole} by {per} ({len(parts):,} parts of {sizes.min():,} to {sizes.max():,} {unit})", parts


def sizes_of(view: StoredCounts, subcorpora: Subcorpora) -> tuple[str, Value]:
    """Returns the unit in which the corpus is measured, and each subcorpus's size."""
    if view.settings.has_baskets:
        return "baskets", subcorpora.totals["windows"]
    return "tokens", subcorpora.totals["tokens"]


def describe_extent(listed: int, total: int) -> str:
    """Says whether a list is cut."""
    return f"all {total:,}" if listed == total else f"the best {listed:,} of {total:,}"


def plural(number: float, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
