"""Conditions such as `year=1990..`: which values they take, and the order of numbers and dates."""

import csv
import math
import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from cooc.corpus.dates import (
    Date,
    as_iso,
    compact_date,
    date_of,
    first_and_last,
    iso_date,
    needs_a_format,
    truncated,
    without_midnight,
)
from cooc.corpus.field_names import HOW_TO_STATE_A_FORMAT, FieldName
from cooc.errors import CoocError

MISSING = "\\N"  # how a missing value is typed and shown
Ordinal = tuple[float, ...]
Verdict = bool | CoocError  # an error stands for "cannot tell", which matters only if no other condition says no
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_VERSION = re.compile(r"[1-9]\d*\.\d*[1-9]0*")
_SEASON = re.compile(r"(\d{4})[-/](\d\d|\d{4})", re.ASCII)
_LONGEST_INTEGER = 30  # digits; Python refuses to convert very long ones
_RECENT_YEARS = range(1980, 2050)


def number_of(text: str) -> float | None:
    text = text.strip()
    if not _NUMBER.fullmatch(text):
        return None
    if text.lstrip("+-").isdecimal() and len(text) <= _LONGEST_INTEGER:
        return int(text)
    return float(text) if math.isfinite(float(text)) else None


def ordinal(value: str | None) -> Ordinal | None:
    """Returns a number, or a date's year, month and so on, so that a year compares with a date. Text has none."""
    text = (value or "").strip()
    if (number := number_of(text)) is not None:
        return (number,)
    if found := iso_date(text):
        return found
    season = _SEASON.fullmatch(text)  # such as 1998-99, which goes by its first year
    return (int(season[1]), int(season[2])) if season else None


def _is_range_of_years(text: str) -> bool:
    """Returns whether a text is like 1990-2000, and neither a season such as 1998-99 nor a month."""
    years = _SEASON.fullmatch(text)
    return years is not None and not iso_date(text) and (int(years[2]) - int(years[1])) % 100 != 1


def ordinals_of(values: Collection[str | None]) -> list[Ordinal | None]:
    """Returns the ordinals of a field's values. If all are like 20261201, they are days and not numbers."""
    if all(len(value) == 8 and compact_date(value) for value in values if value):
        return [compact_date(value or "") for value in values]
    return [ordinal(value) for value in values]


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
    field = field.strip().removesuffix("!").strip()
    if not (sign and field):
        raise CoocError(f"A condition is FIELD=VALUE, FIELD=A,B or FIELD=LOW..HIGH, not {condition!r}.")
    if field.endswith(("<", ">")):
        raise CoocError(f"A condition has no {field[-1]}=. Write FIELD=LOW..HIGH, and leave out the open end.")
    return field


def condition_for(field: str, *values: str | None) -> str:
    """Returns the condition that takes just these values."""
    return f"{field}=" + ",".join(map(_quoted, values))


def negated(condition: str) -> str:
    """Returns the condition that takes just what this one leaves."""
    before, _, alternatives = condition.partition("=")
    sign = "=" if before.rstrip().endswith("!") else "!="
    return field_of(condition) + sign + alternatives


def _quoted(value: str | None) -> str:
    text = shown(value)
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


@dataclass(frozen=True)
class OneValue:
    value: str | None

    def takes(self, value: str | None) -> bool | None:
        """Returns whether the value is chosen, or None if that cannot be told.

        A number takes its other spellings, and a year or a month takes its dates.
        """
        if value == self.value:
            return True
        if not value or not self.value:
            return False
        if ordinal(self.value) is None:
            return None if needs_a_format(self.value) and date_of(value) else False
        if _VERSION.fullmatch(value) and _VERSION.fullmatch(self.value):  # 1.10 is not 1.1
            return False
        if _is_padded_code(value) or _is_padded_code(self.value):
            return False
        could_be_a_date = needs_a_format(value) or (iso_date(self.value) and value[0].isdecimal())
        if ordinal(value) is None and not could_be_a_date:
            return False
        return _lies_between(value, self.value, self.value)

    def __str__(self) -> str:
        return shown(self.value)


@dataclass(frozen=True)
class ValueRange:
    """Holds both its ends. An empty end is open."""

    low: str
    high: str

    def __post_init__(self) -> None:
        ends = self._ends
        if any(map(needs_a_format, ends)):
            raise CoocError(f"The dates in {self} could be read in several ways. Write them as 2020-06-30.")
        if any("=" in end for end in ends):
            raise CoocError(f"{str(self)!r} looks like several conditions in one. Give each a `where` of its own.")
        if len({ordinal(end) is None for end in ends}) > 1 or ".." in self.high or self.high.startswith("."):
            raise self._mistyped()

    def takes(self, value: str | None) -> bool | None:
        """Returns whether the value lies in the range, or None if that cannot be told."""
        if value is None or not self._ends:
            return value is not None
        if all(map(ordinal, self._ends)):
            return _lies_between(value, self.low, self.high) if value.strip() else False
        if ordinal(value) is not None and not all(end[0].isalpha() for end in self._ends):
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


class Condition:
    """A field and its alternatives. With `!=` it takes the values that none of them takes."""

    def __init__(self, text: str, known: Collection[str | None] = (), date_format: str | None = None) -> None:
        """A `known` value stands for itself, even with commas or dots in it. Dates may be typed in `date_format`."""
        self._date_format = date_format
        self.field = field_of(text)
        before, _, alternatives = unicodedata.normalize("NFC", text).partition("=")
        self.is_negated = before.rstrip().endswith("!")
        self.alternatives = alternatives
        self._unit = FieldName.of(self.field).unit
        if alternatives in known:
            self.choices: list[Choice] = [OneValue(alternatives)]
        else:
            cells = next(csv.reader([re.sub("[\r\n\0]", " ", alternatives)], skipinitialspace=True), [])
            self.choices = [self._choice(cell, known) for cell in cells or [""]]

    def verdict_on(self, value: str | None) -> Verdict:
        answers = [choice.takes(value) for choice in self.choices]
        if True in answers:
            return not self.is_negated
        if None in answers:
            return self._cannot_compare(str(value), self.choices[answers.index(None)])
        return self.is_negated

    def _choice(self, cell: str, known: Collection[str | None]) -> Choice:
        if cell in known:
            return OneValue(cell)
        low, dots, high = (part.strip() for part in cell.partition(".."))
        if dots:
            for end in (low, high):
                if known and end not in known and _is_range_of_years(end):
                    raise CoocError(
                        f"{end!r} is a range by itself, and no end of one. Give its first or its last year."
                    )
            return ValueRange(self._in_unit(low), self._in_unit(high))
        is_missing = low == MISSING or (low in ("", "null") and None in known)
        return OneValue(None if is_missing else self._in_unit(low))

    def _in_unit(self, end: str) -> str:
        """Returns a date as the field's unit has it, so that any day of a week stands for that week."""
        end = FieldName(self.field).value_of(end, self._date_format) or end
        found = date_of(end) if self._unit else None
        within = truncated(found, self._unit) if found and self._unit else None
        return as_iso(within) if within else end

    def _cannot_compare(self, value: str, choice: Choice) -> CoocError:
        problem = f"{self.field} has {value!r}, which cannot be compared with {choice}."
        if needs_a_format(str(choice)):
            return CoocError(f"{problem} Write the date as 2020-06-30.")
        if needs_a_format(value) or (compact_date(value) and not date_of(value)):
            return CoocError(f"{problem} {HOW_TO_STATE_A_FORMAT}")
        if _could_be_a_recent_date(value):
            return CoocError(f"{problem} For years, name the field {self.field}:year; for numbers, write 2000.0.")
        return CoocError(f"{problem} Leave it out with `where='{self.field}!={_quoted(value)}'`, or list it too.")


def all_hold(verdicts: Iterable[Verdict]) -> bool:
    """Returns whether every condition takes a document or a group. It raises an error if that cannot be told."""
    doubt = None
    for verdict in verdicts:
        if verdict is False:
            return False
        if isinstance(verdict, CoocError):
            doubt = doubt or verdict
    if doubt:
        raise doubt
    return True


def _lies_between(value: str, low: str, high: str) -> bool | None:
    """Compares as dates if the value or an end is one, and else as numbers. An empty end is open."""
    texts = [text.strip() for text in (value, low, high) if text]
    if any(map(iso_date, texts)) and not any(map(_is_season, texts)):
        dates = {text: date_of(text) for text in (value, low, high) if text}
        own = dates[value]
        return _date_between(own, dates.get(low), dates.get(high)) if own and all(dates.values()) else None
    place, lowest, highest = ordinal(value), ordinal(low), ordinal(high)
    if place is None or _could_mean_years(value, texts[1:]):
        return None
    is_late_enough = lowest is None or place[: len(lowest)] >= lowest
    return is_late_enough and (highest is None or place[: len(highest)] <= highest)


def _date_between(own: Date, low: Date | None, high: Date | None) -> bool | None:
    """Returns None for a date that lies partly inside, as a month does where the range starts on its 15th."""
    if high and len(own) == 3:
        high = without_midnight(high)
    first, last = first_and_last(own)
    earliest = first_and_last(low)[0] if low else first
    latest = first_and_last(high)[1] if high else last
    if last < earliest or first > latest:
        return False
    return True if earliest <= first and last <= latest else None


def _could_mean_years(value: str, ends: list[str]) -> bool:
    """Returns whether a condition such as 2021.. could be about the value's year as well as about its number."""
    are_years = all(end.isdecimal() and len(end) == 4 and int(end) in _RECENT_YEARS for end in ends)
    return are_years and _could_be_a_recent_date(value)


def _could_be_a_recent_date(value: str) -> bool:
    """Returns whether a long number, such as 1609502400 or 20210101, could be a date of these times."""
    found = date_of(value) if number_of(value) is not None and len(value) >= 8 else None
    return found is not None and found[0] in _RECENT_YEARS


def _is_season(text: str) -> bool:
    return bool(_SEASON.fullmatch(text)) and iso_date(text) is None


def _is_padded_code(text: str) -> bool:
    """Returns whether leading zeros set a number apart: 007 is not 7, but a day or a month of 07 is."""
    return len(text) > 2 and text[0] == "0" and text[1].isdecimal() and number_of(text) is not None
