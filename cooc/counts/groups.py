"""The groups of a stored count: choosing among them, and joining them into subcorpora."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from cooc.corpus.dates import PARTS_OF_UNIT, needs_a_format
from cooc.corpus.field_names import HOW_TO_STATE_A_FORMAT, FieldName, name_among
from cooc.counts.conditions import (
    Condition,
    Verdict,
    all_hold,
    condition_for,
    field_of,
    in_order,
    ordinal,
    ordinals_of,
    shown,
    sort_key,
)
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

    def columns_beside(self, others: Sequence[str]) -> list[str]:
        return [column_of_field(name, others) for name in self.fields]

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
        self._totals = {name: np.array([total or 0 for total in columns[name]], np.int64) for name in GROUP_COLUMNS[1:]}
        self.fields: dict[str, Values] = {}
        for name, values in columns.items():
            if name not in GROUP_COLUMNS:
                self.fields[name] = [value and unicodedata.normalize("NFC", value) for value in values]

    @property
    def tokens(self) -> Array:
        return self._totals["tokens"]

    def totals(self, chosen: Array) -> dict[str, int | None]:
        return {name: int(totals[chosen].sum()) or None for name, totals in self._totals.items()}

    def select(self, conditions: Sequence[str]) -> Array:
        """Returns the groups that meet all the conditions, and refuses a choice of none."""
        chosen = self.meeting(conditions)
        if not chosen.any():
            raise CoocError(f"No group has {' and '.join(conditions)} at once. Drop a condition, or widen one.")
        return chosen

    def meeting(self, conditions: Sequence[str], allows_unknown_values: bool = False) -> Array:
        """Returns the groups that meet all the conditions. A value that no group has is taken for a slip."""
        columns = [self._verdicts(condition, allows_unknown_values) for condition in conditions]
        return np.array([all_hold(column[group] for column in columns) for group in range(self.size)], np.bool_)

    def _verdicts(self, text: str, allows_unknown_values: bool) -> list[Verdict]:
        """Returns what one condition says of each group."""
        field = field_of(text)
        values = self._readable_values(field)
        known = {value for value in values if not isinstance(value, CoocError)}
        condition = Condition(text, known)
        are_all_readable = not any(isinstance(value, CoocError) for value in values)
        for choice in condition.choices:
            takes_nothing = all(choice.takes(value) is False for value in known)
            if takes_nothing and are_all_readable and known and not allows_unknown_values:
                raise CoocError(f"No group has {field}={choice}. {_listing(field, known)}")
        verdicts = {value: condition.verdict_on(value) for value in known}
        return [value if isinstance(value, CoocError) else verdicts[value] for value in values]

    def subcorpora(self, fields: Sequence[str], bin_width: float | None, chosen: Array) -> Subcorpora:
        """Joins the chosen groups into a subcorpus for each combination of these fields' values, in order."""
        columns = {field: self.values_of(field, chosen) for field in fields}
        for field, column in columns.items():
            _refuse_unordered_dates(field, column)
        if bin_width:
            field = _field_to_bin(columns)
            columns[field] = _binned(field, columns[field], bin_width)
        combinations = list(zip(*columns.values(), strict=True))
        present = {combinations[group] for group in np.flatnonzero(chosen)}
        values = sorted(present, key=lambda combination: list(map(sort_key, combination)))
        numbers = {combination: number for number, combination in enumerate(values)}
        of_group = np.where(chosen, [numbers.get(combination, -1) for combination in combinations], -1).astype(np.int64)
        totals = {
            name: np.bincount(of_group[chosen], totals[chosen]).astype(np.int64)
            for name, totals in self._totals.items()
        }
        return Subcorpora(tuple(columns), values, of_group, totals)

    def conditions_of(self, subcorpora: Subcorpora) -> list[list[str]]:
        """Returns for each subcorpus the conditions that set it apart from the others. A bin becomes a range."""
        assert subcorpora.of_group is not None
        conditions: list[list[str]] = [[] for _ in subcorpora.values]
        for field in subcorpora.fields:
            held: list[set[str | None]] = [set() for _ in conditions]
            values = self.values_of(field, subcorpora.of_group >= 0)
            for subcorpus, value in zip(subcorpora.of_group.tolist(), values, strict=True):
                if subcorpus >= 0:
                    held[subcorpus].add(value)
            for own, ordered in zip(conditions, map(in_order, held), strict=True):
                is_range = len(ordered) > 1 and all(ordered)
                own.append(f"{field}={ordered[0]}..{ordered[-1]}" if is_range else condition_for(field, *ordered))
        return conditions

    def values_of(self, field: str, chosen: Array | None = None) -> Values:
        """Returns each group's value in a field, which may have a unit. Those that are not `chosen` get None."""
        values: Values = []
        for group, value in enumerate(self._readable_values(field)):
            if chosen is not None and not chosen[group]:
                value = None
            if isinstance(value, CoocError):
                raise value
            values.append(value)
        return values

    def stored_name(self, field: str) -> str:
        """Returns the stored field from which this one follows, as `dt:month` does from `dt` or from `dt:day`."""
        if (name := name_among(field, self.fields)) is not None:
            return name
        asked = FieldName.of(field)
        # A week may lie in two months or years, so nothing follows from it.
        for unit in (None, "day", "month", "year"):
            is_fine_enough = not (unit and asked.unit) or PARTS_OF_UNIT[unit] >= PARTS_OF_UNIT[asked.unit]
            name = name_among(str(FieldName(asked.path, unit)), self.fields)
            if name is not None and is_fine_enough:
                return name
        raise CoocError(f"There is no field {field!r}. These counts are grouped by {', '.join(self.fields)}.")

    def _readable_values(self, field: str) -> list[str | CoocError | None]:
        """Returns each group's value, or else the reason why it is no date of the field's unit."""
        asked = FieldName.of(field)
        values: list[str | CoocError | None] = []
        for stored in self.fields[self.stored_name(field)]:
            try:
                values.append(asked.value_of(stored))
            except CoocError as error:
                values.append(error)
        return values


def column_of_field(name: str, others: Sequence[str]) -> str:
    """Returns the name of a field's column. It gets a suffix if one of the other columns already bears it."""
    return f"{name}_value" if name.lower() in others else name


def _refuse_unordered_dates(field: str, values: Values) -> None:
    """Refuses dates such as 3/2/2020, which would be put in the order of the alphabet."""
    for value in values:
        if value and needs_a_format(value):
            raise CoocError(
                f"{field} has {value!r}, which is no ISO date, and so has no order. {HOW_TO_STATE_A_FORMAT}"
            )


def _field_to_bin(columns: Mapping[str, Values]) -> str:
    ordered = [field for field, values in columns.items() if all(ordinal(value) for value in values if value)]
    if len(ordered) > 1:
        raise CoocError(f"`bin` could mean {' or '.join(ordered)}. Give `per` only one of them.")
    if not ordered:
        field, values = next(iter(columns.items()))
        text = next(value for value in values if value and not ordinal(value))
        raise CoocError(f"`bin` needs numbers or dates, and {field} has {text!r}. Drop `bin`.")
    return ordered[0]


def _listing(field: str, known: set[str | None]) -> str:
    values = [shown(value) or '""' for value in in_order(known)]
    if len(values) > _VALUES_SHOWN:
        values = [*values[: _VALUES_SHOWN - _LAST_VALUES_SHOWN], "…", *values[-_LAST_VALUES_SHOWN:]]
    listing = f"Its values are {', '.join(values)}."
    if any(map(ordinal, known)):
        listing += f" A range is written {field}=LOW..HIGH."
    return listing


def _binned(field: str, values: Values, width: float) -> Values:
    """Rounds numbers, and the years of dates, down to multiples of the width."""
    places = ordinals_of(values)
    dates = [place for place in places if place and len(place) > 1]
    has_days = any(len(place) > 2 for place in dates)
    could_mean_days = has_days and width % 7 == 0
    if dates and width != 1 and (could_mean_days or max(dates)[0] - min(dates)[0] < width):
        path = FieldName.of(field).path
        raise CoocError(
            f"`bin` counts years, and {field} has dates. Drop it, and give `per` {path}:week, {path}:month or "
            f"{path}:year."
        )
    tolerance = 1e-9  # or 0.3 would fall into the step of 0.2
    return [f"{math.floor(place[0] / width + tolerance) * width:.12g}" if place else None for place in places]
