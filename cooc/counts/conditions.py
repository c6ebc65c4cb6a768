"""`--where FIELD=VALUE`: which values a condition takes, and the order of numbers and dates."""

import csv
import re
from collections.abc import Collection
from dataclasses import dataclass

from cooc.errors import CoocError

MISSING = "\\N"  # how a missing value is typed and shown
Ordinal = tuple[float, ...]
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)", re.ASCII)
_DATE = re.compile(r"(\d{4})[-/](\d\d?)(?:[-/](\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d))?.*)?)?", re.ASCII)


def ordinal(value: str | None) -> Ordinal | None:
    """A number, or a date's year, month and so on. So a year is comparable with a date."""
    if _NUMBER.fullmatch(value := (value or "").strip()):
        return (float(value) if "." in value or len(value) > 30 else int(value),)
    return tuple(map(int, filter(None, date.groups()))) if (date := _DATE.fullmatch(value)) else None


def in_order(values: Collection[str | None]) -> list[str | None]:
    """Numbers and dates, then text, then the missing value."""
    return sorted(values, key=lambda value: (value is None, ordinal(value) is None, ordinal(value) or (), value))


def shown(value: str | None) -> str:
    return MISSING if value is None else value


def field_of(condition: str) -> str:
    field, sign, _ = condition.partition("=")
    if not (sign and field.strip()):
        raise CoocError(f"`where` takes FIELD=VALUE, FIELD=A,B or FIELD=LOW..HIGH, not {condition!r}.")
    return field.strip()


def condition_for(field: str, value: str | None) -> str:
    """The one that takes just this value."""
    text = shown(value)
    return f"{field}=" + ('"' + text.replace('"', '""') + '"' if set(text) & set(',"') else text)


@dataclass(frozen=True)
class Choice:
    """One value, or with `high` a range that holds both its ends. An empty end is open."""

    low: str | None
    high: str | None = None

    def takes(self, value: str | None) -> bool:
        if value is None or self.low is None:
            return value is self.low
        own, low, high = ordinal(value), ordinal(self.low), ordinal(self.high)
        if self.high is None:
            is_code = any(
                re.match(r"0\d|.*\.\d*[1-9]", text) for text in (value, self.low)
            )  # 007 is not 7, nor 1.10 1.1
            return value == self.low or bool(own and low and not is_code and own[: len(low)] == low)
        if (low or not self.low) and (high or not self.high):
            return bool(own and (not low or own[: len(low)] >= low) and (not high or own[: len(high)] <= high))
        return self.low <= value and (not self.high or value <= self.high)

    def __str__(self) -> str:
        return shown(self.low) if self.high is None else f"{self.low}..{self.high}"


def choices_in(condition: str, known: Collection[str | None] = ()) -> list[Choice]:
    """A value that is `known` stands for itself, even with commas or dots in it. Quotes part such values too."""
    text = condition.partition("=")[2]

    def choice(cell: str) -> Choice:
        if cell in known:
            return Choice(cell)
        low, dots, high = (part.strip() for part in cell.partition(".."))
        if dots and any(re.match(r"\d\d?[/.-]\d\d?[/.-]\d\d", end) for end in (low, high)):
            raise CoocError(f"The day and the month in {cell} could be either way round. Save dates as 2020-06-30.")
        if dots:
            return Choice(low, high)
        return Choice(None if low == MISSING or (low in ("", "null") and None in known) else low)

    cells = [text] if text in known else next(csv.reader([re.sub("[\r\n\0]", " ", text)], skipinitialspace=True), [])
    return list(map(choice, cells or [""]))
