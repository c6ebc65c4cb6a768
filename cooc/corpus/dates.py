"""Dates as people store them. A date is a tuple of year, month, day, hour, minute and second, as far as it is known.

A time with an offset, and an epoch, are taken in UTC, so that one moment is one date in every format.
"""

import calendar
import re
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone

Date = tuple[int, ...]
PARTS_OF_UNIT = {"year": 1, "month": 2, "week": 3, "day": 3}
EPOCH_FORMAT = "%s"

_ZONE = r" ?(?:Z|UTC|GMT|(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?(?:\[[\w/+-]+\])?"
_ISO = re.compile(
    rf"(\d\d\d\d)[-/](\d\d?)(?:[-/](\d\d?)(?:[T _](\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,]\d+)?)?)?{_ZONE})?)?", re.ASCII
)
_ISO_BASIC = re.compile(rf"(\d\d\d\d)(\d\d)(\d\d)T(\d\d)(\d\d)?(\d\d)?(?:[.,]\d+)?{_ZONE}", re.ASCII)
_ISO_WEEK = re.compile(r"(\d{4})-W(\d\d)", re.ASCII)
_DIGITS_ONLY = re.compile(r"((?:1\d|20)\d\d)(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d\d)?", re.ASCII)  # as 20261201 is
_DAY_OR_MONTH_FIRST = r"\d\d?([/.-])\d\d?\1\d\d(\d\d)?(?![\d.])"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_NAMED_MONTH = rf"([a-z]+,? )?(\d\d?\S*[ -])?{_MONTH}[ -].*\d\d"
_OTHER_DATE = re.compile(f"{_DAY_OR_MONTH_FIRST}|{_NAMED_MONTH}", re.ASCII | re.IGNORECASE)
# An epoch's unit shows in its size: each is a thousand times the last, and the seconds run from 1973 to 5138.
_SMALLEST_EPOCH, _UNITS_PER_SECOND = 10**8, (1, 10**3, 10**6, 10**9)
_FIRST_YEAR_WITH_HOURS = 1980
_START_OF_EPOCH = datetime(1970, 1, 1)


def iso_date(text: str) -> Date | None:
    """Returns the date of a text such as 2026-12, 2026-W49 or 2026-12-01T08:30:00Z, or else None."""
    with suppress(ValueError, OverflowError):
        if week := _ISO_WEEK.fullmatch(text):
            return date.fromisocalendar(int(week[1]), int(week[2]), 1).timetuple()[:3]
        if found := _ISO.fullmatch(text) or _ISO_BASIC.fullmatch(text):
            parts = tuple(int(part) for part in found.groups()[:6] if part)
            moment = _first_moment(parts)
            if found["sign"]:
                offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
                moment = moment - offset if found["sign"] == "+" else moment + offset
            return moment.timetuple()[: len(parts)]
    return None


def compact_date(text: str) -> Date | None:
    """Returns the date of digits that run from the year downwards, such as 2026 or 20261201, or else None."""
    if found := _DIGITS_ONLY.fullmatch(text):
        parts = tuple(int(part) for part in found.groups() if part)
        if len(parts) > 3 and parts[0] < _FIRST_YEAR_WITH_HOURS:  # 1601011200 is an epoch of 2020
            return None
        with suppress(ValueError):
            _first_moment(parts)
            return parts
    return None


def _epoch_date(text: str) -> Date | None:
    """Returns the date of an epoch in seconds, milliseconds, microseconds or nanoseconds, or else None."""
    with suppress(ValueError, OverflowError):
        number = int(text) if text.isdecimal() else float(text)
        for units in _UNITS_PER_SECOND:
            if _SMALLEST_EPOCH <= abs(number) // units < 1000 * _SMALLEST_EPOCH:
                return _after_seconds(number // units)
    return None


def date_of(text: str) -> Date | None:
    """Returns the date of a value that is known to be one. It is None if there is no reading, or more than one."""
    text = text.strip()
    if found := iso_date(text):
        return found
    compact = compact_date(text)
    if compact is None:
        return _epoch_date(text)
    could_be_an_epoch = len(text) in (10, 12)  # 2026120108 is an hour of 2026, or a second of 2034
    return None if could_be_an_epoch else compact


def formatted_date(text: str, date_format: str) -> Date | None:
    """Returns the date of a text in a format of `strptime`, or None if it is not in that format."""
    with suppress(ValueError, OverflowError):
        if date_format == EPOCH_FORMAT:
            return _after_seconds(float(text) // 1)
        moment = datetime.strptime(text.strip(), date_format)
        if text.isdecimal() and moment.strftime(date_format) != text:  # strptime takes 202011 for 20200101
            return None
        if moment.tzinfo:
            moment = moment.astimezone(timezone.utc)
        return moment.timetuple()[: _parts_in_format(date_format)]
    return None


def needs_a_format(text: str) -> bool:
    """Returns whether the text looks like a date that is not ISO's, such as 3/2/2020 or 2 March 2020."""
    return bool(_OTHER_DATE.match(text.strip()))


def truncated(found: Date, unit: str) -> Date | None:
    """Returns the year, month or day that holds the date, or its week's Monday. It is None if the date is too vague."""
    parts = PARTS_OF_UNIT[unit]
    if len(found) < parts:
        return None
    if unit != "week":
        return found[:parts]
    day = date(*found[:3])
    return (day - timedelta(days=day.weekday())).timetuple()[:3]


def without_midnight(found: Date) -> Date:
    """Returns the day for its first second, which is how pandas and some databases hold a day."""
    return found if any(found[3:]) else found[:3]


def as_iso(found: Date) -> str:
    separators = ("", "-", "-", "T", ":", ":")
    parts = [f"{found[0]:04d}", *(f"{part:02d}" for part in found[1:])]
    return "".join(separator + part for separator, part in zip(separators, parts, strict=False))


def first_and_last(found: Date) -> tuple[Date, Date]:
    """Returns the first and the last second of a year, a month, a day or any other date."""
    year, month = (*found, 12)[:2]
    last = (year, month, calendar.monthrange(year, month)[1], 23, 59, 59)
    return _first_moment(found).timetuple()[:6], found + last[len(found) :]


def _first_moment(parts: Date) -> datetime:
    year, month, day, hour, minute, second = parts + (1, 1, 1, 0, 0, 0)[len(parts) :]
    return datetime(year, month, day, hour, minute, second)


def _after_seconds(seconds: float) -> Date:
    return (_START_OF_EPOCH + timedelta(seconds=seconds)).timetuple()[:6]


def _parts_in_format(date_format: str) -> int:
    for parts, directives in ((6, "HIcX"), (3, "djxwu"), (2, "mbB")):
        if re.search(f"%[{directives}]", date_format):
            return parts
    return 1
