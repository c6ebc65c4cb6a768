"""The groups of a stored count, and choosing among them."""

import math
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from cooc.counts.conditions import choices_in, field_of, in_order, ordinal, shown
from cooc.counts.settings import GROUP_COLUMNS
from cooc.errors import CoocError
from cooc.store.buffers import Array

_VALUES_SHOWN = 30


class Groups:
    """A selection is an array that says of each group whether it is chosen."""

    def __init__(self, table: pa.Table) -> None:
        columns = table.to_pydict()
        self.size = len(table)
        self._totals = {name: np.array([n or 0 for n in columns[name]]) for name in GROUP_COLUMNS[1:]}
        self.fields: dict[str, list[str | None]] = {
            name: columns[name] for name in columns if name not in GROUP_COLUMNS
        }

    def totals(self, chosen: Array) -> dict[str, int | None]:
        return {name: int(numbers[chosen].sum()) or None for name, numbers in self._totals.items()}

    def select(self, conditions: Sequence[str]) -> Array:
        chosen = np.ones(self.size, np.bool_)
        for condition in conditions:
            field = field_of(condition)
            values, taken = self.values_of(field), set()
            known = set(values)
            for choice in choices_in(condition, known):
                if not (found := set(filter(choice.takes, known))):
                    raise CoocError(f"No group has {field}={choice}. {self.listing(field)}")
                taken |= found
            chosen &= [value in taken for value in values]
        if not chosen.any():
            raise CoocError(f"No group has {' and '.join(conditions)} at once. Drop a condition, or widen one.")
        return chosen

    def per(self, field: str, width: float | None, among: Array) -> dict[str | None, Array]:
        """A selection for each value, in order. With `width`, numbers and years are rounded down to its multiples."""
        values = self.values_of(field)
        if width:
            if unfit := [value for value in values if value and not ordinal(value)]:
                raise CoocError(f"`bin` needs numbers or dates, and {field} has {unfit[0]!r}. Drop `bin`.")
            places = map(ordinal, values)
            values = [f"{math.floor(place[0] / width + 1e-9) * width:.12g}" if place else None for place in places]
        ordered = in_order({value for value, is_chosen in zip(values, among, strict=True) if is_chosen})
        numbers = {value: number for number, value in enumerate(ordered)}
        number_of_group = np.where(among, [numbers.get(value, -1) for value in values], -1)
        return {value: number_of_group == number for value, number in numbers.items()}

    def values_of(self, field: str) -> list[str | None]:
        if field not in self.fields:
            raise CoocError(f"There is no field {field!r}. These counts are grouped by {', '.join(self.fields)}.")
        return self.fields[field]

    def listing(self, field: str) -> str:
        values = [shown(value) or '""' for value in in_order(set(self.fields[field]))]
        if len(values) > _VALUES_SHOWN:
            values[_VALUES_SHOWN - 5 : -5] = ["…"]
        return f"Its values are {', '.join(values)}."
