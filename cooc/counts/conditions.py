"""Conditions such as `year=1990..`: which values they take, and the order of numbers and dates."""

import csv
import re
from collections.abc import Collection
from dataclasses import dataclass

from cooc.errors import CoocError

MISSING = "\\N"  # how a missing value is typed and shown
Ordinal = tuple[float, ...]
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)", re.ASCII)
_DATE = re.compile(r"(\d{4})[-/](\d\d?)(?:[-/](\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d))?.*)?)?", re.ASCII)
_DAY_OR_MONTH_FIRST = re.compile(r"\d\d?[/.-]\d\d?[/.-]\d\d")
_CODE = re.compile(r"0\d|.*\.\d*[1-9]")  # 007 is not 7, and version 1.10 is not 1.1
_LONGEST_INTEGER = 30  # digits; Python refuses to convert very long ones


def ordinal(value: str | None) -> Ordinal | None:
    """Returns a number, or a date's year, month and so on, so that a year compares with a date. Text has none."""
    text = (value or "").strip()
    if _NUMBER.fullmatch(text):
        is_integer = "." not in text and len(text) <= _LONGEST_INTEGER
        return (int(text) if is_integer else float(text),)
    if date := _DATE.fullmatch(text):
        return tuple(int(part) for part in date.groups() if part)
    return None


def sort_key(value: str | None) -> tuple[int, Ordinal, str]:
    """Puts numbers and dates first, then text, and last the missing value."""
    if value is None:
        return 2, (), ""
    place = ordinal(value)
    return (1, (), value) if place is None else (0, place, value)


def in_order(values: Collection[str | None]) -> list[str | None]:
    return sorted(values, key=sort_key)


def shown(value: str | None) -> str:
    return MISSING if value is None else value


def field_of(condition: str) -> str:
    field, sign, _ = condition.partition("=")
    if not (sign and field.strip()):
        raise CoocError(f"A condition is FIELD=VALUE, FIELD=A,B or FIELD=LOW..HIGH, not {condition!r}.")
    if field.rstrip().endswith(("!", "<", ">")):
        raise CoocError(f"A condition has no {field.rstrip()[-1]}=. List the values, or write FIELD=LOW..HIGH.")
    return field.strip()


def condition_for(field: str, *values: str | None) -> str:
    """Returns the condition that takes just these values."""
    return f"{field}=" + ",".join(map(_quoted, values))


def _quoted(value: str | None) -> str:
    text = shown(value)
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


@dataclass(frozen=True)
class OneValue:
    value: str | None

    def takes(self, value: str | None) -> bool:
        """Returns whether the value is chosen. A number takes its other spellings, and a year or month its dates."""
        if value == self.value:
            return True
        if value is None or self.value is None or _CODE.match(value) or _CODE.match(self.value):
            return False
        own, wanted = ordinal(value), ordinal(self.value)
        return own is not None and wanted is not None and own[: len(wanted)] == wanted

    def __str__(self) -> str:
        return shown(self.value)


@dataclass(frozen=True)
class ValueRange:
    """Holds both its ends. An empty end is open."""

    low: str
    high: str

    def __post_init__(self) -> None:
        ends = self._ends
        if any(map(_DAY_OR_MONTH_FIRST.match, ends)):
            raise CoocError(f"The day and the month in {self} could be either way round. Save dates as 2020-06-30.")
        if any("=" in end for end in ends):
            raise CoocError(f"{str(self)!r} looks like several conditions in one. Give each a `where` of its own.")
        if len({ordinal(end) is None for end in ends}) > 1 or ".." in self.high or self.high.startswith("."):
            raise self._mistyped()

    def takes(self, value: str | None) -> bool:
        if value is None:
            return False
        own = ordinal(value)
        if all(map(ordinal, self._ends)):
            low, high = ordinal(self.low), ordinal(self.high)
            if own is None:
                return False
            return (low is None or own[: len(low)] >= low) and (high is None or own[: len(high)] <= high)
        if own is not None and not all(end[0].isalpha() for end in self._ends):
            raise self._mistyped()
        return self.low <= value and (not self.high or value <= self.high)

    @property
    def _ends(self) -> list[str]:
        return [end for end in (self.low, self.high) if end]

    def _mistyped(self) -> CoocError:
        return CoocError(
            f"The range {self} must have numbers or dates at both ends, or else words. Check its spelling."
        )

    def __str__(self) -> str:
        return f"{self.low}..{self.high}"


Choice = OneValue | ValueRange


def choices_in(condition: str, known: Collection[str | None] = ()) -> list[Choice]:
    """Returns the alternatives of a condition. A `known` value stands for itself, even with commas or dots in it."""
    text = condition.partition("=")[2]
    if text in known:
        return [OneValue(text)]
    cells = next(csv.reader([re.sub("[\r\n\0]", " ", text)], skipinitialspace=True), [])
    return [_choice(cell, known) for cell in cells or [""]]


def _choice(cell: str, known: Collection[str | None]) -> Choice:
    if cell in known:
        return OneValue(cell)
    low, dots, high = (part.strip() for part in cell.partition(".."))
    if dots:
        return ValueRange(low, high)
    is_missing = low == MISSING or (low in ("", "null") and None in known)
    return OneValue(None if is_missing else low)
