"""The controls that choose a part of the corpus: a list to pick from, or a range to set, for each field."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cooc.counts.conditions import Condition, condition_for, in_order, ordinal
from cooc.errors import CoocError

Ends = tuple[str, str]  # of a range; an open end is empty
_MOST_EXCLUSIONS = 30
_FEWEST_IN_A_RANGE = 3


@dataclass(frozen=True)
class Field:
    name: str
    values: list[str | None]  # in order

    @classmethod
    def of(cls, name: str, values: Sequence[str | None]) -> "Field":
        return cls(name, in_order(set(values)))

    @property
    def label(self) -> str:
        return self.name[:1].upper() + self.name[1:]

    @cached_property
    def present(self) -> list[str]:
        return [value for value in self.values if value]

    @cached_property
    def is_range(self) -> bool:
        """Whether its values are numbers or dates, and no two are spellings of the same."""
        places = set(map(ordinal, self.present))
        return None not in places and len(places) == len(self.present) >= _FEWEST_IN_A_RANGE

    @cached_property
    def choices(self) -> dict[str, str]:
        """The condition that takes each value, with the value as a list shows it."""
        return {condition_for(self.name, value): _as_listed(value) for value in self.values}

    @cached_property
    def exclusions(self) -> dict[str, str]:
        """The same for all values but one."""
        if len(self.values) > _MOST_EXCLUSIONS:
            return {}
        return {condition_for(f"{self.name}!", value): f"all but {_as_listed(value)}" for value in self.values}

    def can_show(self, condition: str) -> bool:
        if self.is_range:
            return self.ends_in(condition) is not None
        return condition in self.choices or condition in self.exclusions

    def ends_in(self, condition: str) -> Ends | None:
        """Returns the range that a condition sets, or None if it says anything else."""
        found = re.fullmatch(rf"{re.escape(self.name)}=(.*?)(?:\.\.(.*))?", condition)
        if not found:
            return None
        ends = found[1], found[1] if found[2] is None else found[2]
        return ends if self.condition_of(ends) else None

    def condition_of(self, ends: Ends) -> str | None:
        """Returns None unless one end or both are given, as numbers or dates."""
        low, high = ends
        if not any(ends) or not all(ordinal(end) for end in ends if end):
            return None
        return f"{self.name}={low}" if low == high else f"{self.name}={low}..{high}"

    def check(self, ends: Ends) -> None:
        """Refuses a range that is mistyped, or holds no value."""
        extent = f"{self.label} runs from {self.present[0]} to {self.present[-1]}."
        for label, end in zip(self.labels_of_ends, ends, strict=True):
            if end and not ordinal(end):
                raise CoocError(f"“{label}” takes a number or a date, not {end!r}. {extent}")
        if text := self.condition_of(ends):
            condition = Condition(text, self.values)
            if all(condition.verdict_on(value) is False for value in self.present):
                first, last = self.labels_of_ends
                raise CoocError(f"Nothing lies between “{first}” and “{last}”. {extent}")

    @property
    def labels_of_ends(self) -> Ends:
        return f"{self.label} from", f"{self.label} to"


def worded(condition: str) -> str:
    """Returns a condition in plain words, such as: year from 1990."""
    before, _, alternatives = condition.partition("=")
    low, dots, high = alternatives.partition("..")
    if dots and "," not in alternatives:
        alternatives = " ".join(f"{word} {end}" for word, end in (("from", low), ("up to", high)) if end)
    negation = "not " if before.rstrip().endswith("!") else ""
    return f"{before.rstrip('! ')} {negation}{alternatives}"


def _as_listed(value: str | None) -> str:
    if value is None:
        return "(missing)"
    return value or "(empty)"
