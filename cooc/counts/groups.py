"""The groups of a stored count: choosing among them, and joining them into subcorpora."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from cooc.counts.conditions import choices_in, field_of, in_order, ordinal, shown, sort_key
from cooc.counts.settings import GROUP_COLUMNS
from cooc.errors import CoocError
from cooc.store.buffers import Array

_VALUES_SHOWN, _LAST_VALUES_SHOWN = 30, 5
Values = list[str | None]


class Subcorpora(NamedTuple):
    """The parts of a corpus that one question is answered for. No two share a group."""

    fields: tuple[str, ...]
    values: list[tuple[str | None, ...]]  # each subcorpus's value in each field
    of_group: Array | None  # each group's subcorpus, or -1; None where there is only one
    totals: dict[str, Array]  # the tokens, documents and windows of each

    @classmethod
    def single(cls, totals: Mapping[str, Any], chosen: Array | None) -> "Subcorpora":
        of_group = None if chosen is None else np.where(chosen, 0, -1)
        return cls((), [()], of_group, {name: np.array([total or 0]) for name, total in totals.items()})

    def of_rows(self, rows: Mapping[str, Array]) -> Array:
        """Returns the subcorpus of each stored row, or -1."""
        if self.of_group is None:
            return np.zeros(len(next(iter(rows.values()))), np.int64)
        return self.of_group[rows["group_id"]]


class Groups:
    """A selection of groups is an array that says of each whether it is chosen."""

    def __init__(self, table: pa.Table) -> None:
        columns = table.to_pydict()
        self.size = len(table)
        self._totals = {name: np.array([total or 0 for total in columns[name]]) for name in GROUP_COLUMNS[1:]}
        self.fields: dict[str, Values] = {name: columns[name] for name in columns if name not in GROUP_COLUMNS}

    def totals(self, chosen: Array) -> dict[str, int | None]:
        return {name: int(totals[chosen].sum()) or None for name, totals in self._totals.items()}

    def select(self, conditions: Sequence[str]) -> Array:
        """Returns the groups that meet all the conditions, and refuses any part of one that takes nothing."""
        chosen = np.ones(self.size, np.bool_)
        for condition in conditions:
            field = field_of(condition)
            values = self.values_of(field)
            known = set(values)
            taken = set()
            for choice in choices_in(condition, known):
                found = set(filter(choice.takes, known))
                if not found:
                    raise CoocError(f"No group has {field}={choice}. {self._listing(field)}")
                taken |= found
            chosen &= [value in taken for value in values]
        if not chosen.any():
            raise CoocError(f"No group has {' and '.join(conditions)} at once. Drop a condition, or widen one.")
        return chosen

    def subcorpora(self, fields: Sequence[str], bin_width: float | None, chosen: Array) -> Subcorpora:
        """Joins the chosen groups into a subcorpus for each combination of these fields' values, in order."""
        columns = {field: self.values_of(field) for field in fields}
        if bin_width:
            field = self._field_to_bin(fields)
            columns[field] = _binned(field, columns[field], bin_width)
        combinations = list(zip(*columns.values(), strict=True))
        present = {combinations[group] for group in np.flatnonzero(chosen)}
        values = sorted(present, key=lambda combination: list(map(sort_key, combination)))
        numbers = {combination: number for number, combination in enumerate(values)}
        of_group = np.where(chosen, [numbers.get(combination, -1) for combination in combinations], -1)
        totals = {
            name: np.bincount(of_group[chosen], totals[chosen]).astype(np.int64)
            for name, totals in self._totals.items()
        }
        return Subcorpora(tuple(columns), values, of_group, totals)

    def values_of(self, field: str) -> Values:
        if field not in self.fields:
            raise CoocError(f"There is no field {field!r}. These counts are grouped by {', '.join(self.fields)}.")
        return self.fields[field]

    def _field_to_bin(self, fields: Sequence[str]) -> str:
        ordered = [field for field in fields if all(ordinal(value) for value in self.fields[field] if value)]
        if len(ordered) > 1:
            raise CoocError(f"`bin` could mean {' or '.join(ordered)}. Give `per` only one of them.")
        if not ordered:
            text = next(value for value in self.fields[fields[0]] if value and not ordinal(value))
            raise CoocError(f"`bin` needs numbers or dates, and {fields[0]} has {text!r}. Drop `bin`.")
        return ordered[0]

    def _listing(self, field: str) -> str:
        values = [shown(value) or '""' for value in in_order(set(self.fields[field]))]
        if len(values) > _VALUES_SHOWN:
            values = [*values[: _VALUES_SHOWN - _LAST_VALUES_SHOWN], "…", *values[-_LAST_VALUES_SHOWN:]]
        listing = f"Its values are {', '.join(values)}."
        if any(map(ordinal, self.fields[field])):
            listing += f" A range is written {field}=LOW..HIGH."
        return listing


def _binned(field: str, values: Values, width: float) -> Values:
    """Rounds numbers, and the years of dates, down to multiples of the width."""
    places = [ordinal(value) for value in values]
    dates = [place for place in places if place and len(place) > 1]
    if dates and width != 1 and max(dates)[0] - min(dates)[0] < width:
        raise CoocError(f"`bin` counts years, and the dates of {field} span fewer than {width:g}. Drop `bin`.")
    tolerance = 1e-9  # or 0.3 would fall into the step of 0.2
    return [f"{math.floor(place[0] / width + tolerance) * width:.12g}" if place else None for place in places]
