"""How a field is named: `year`, a path into nested values such as `metadata.lang`, or a unit such as `dt:month`."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from cooc.corpus.dates import EPOCH_FORMAT, PARTS_OF_UNIT, as_iso, date_of, formatted_date, truncated
from cooc.errors import CoocError

HOW_TO_STATE_A_FORMAT = "Read the corpus with its format, as in `date_format='%m/%d/%Y'`."
ABSENT = object()  # a document lacks the field, as against having a null in it


class FieldName(NamedTuple):
    path: str
    unit: str | None = None

    @classmethod
    def of(cls, text: str) -> "FieldName":
        """Parses a name. A colon before anything but a unit is part of the name, as in `dc:date`."""
        path, colon, unit = text.rpartition(":")
        if colon and path and unit.lower() in PARTS_OF_UNIT:
            return cls(path, unit.lower())
        return cls(text)

    def raw_value_in(self, fields: Mapping[str, Any]) -> Any:
        """Returns what a document has in this field, or ABSENT."""
        return _value_at(fields, self.path)

    def value_of(self, text: str | None, date_format: str | None = None) -> str | None:
        """Returns a value as it is stored and compared: in ISO's form if `date_format` fits, and cut to the unit."""
        if text is None or not text.strip():
            return None if self.unit else text
        may_be_formatted = self.unit or date_format != EPOCH_FORMAT  # which would fit any number
        found = formatted_date(text, date_format) if date_format and may_be_formatted else None
        if self.unit is None:
            return as_iso(found) if found else text
        found = found or date_of(text)
        if found is None:
            raise CoocError(
                f"{self} needs dates, and {self.path} has {text!r}, which could be read in several ways or none. "
                f"{HOW_TO_STATE_A_FORMAT} If it is no date, leave it out with `where='{self.path}!={text}'`."
            )
        within = truncated(found, self.unit)
        if within is None:
            raise CoocError(f"{self.path} has {text!r}, which names no {self.unit}. Choose a longer unit.")
        return as_iso(within)

    def __str__(self) -> str:
        return f"{self.path}:{self.unit}" if self.unit else self.path


def folded(name: str) -> str:
    """Returns what the spellings of one name have in common, such as DATE and date."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def bare_names(header: Iterable[str]) -> list[str]:
    """Returns a header's cells as they are compared with usual names: lowered, and with only letters and digits."""
    return [re.sub(r"[\W_]", "", cell.lower()) for cell in header]


def path_of(field: str) -> str:
    """Returns what `dt`, `DT` and `dt:week` have in common."""
    return folded(FieldName.of(field).path)


def name_among(wanted: str, names: Collection[str]) -> str | None:
    """Returns the name that is meant: the very one, or else the only one that differs just in case."""
    if wanted in names:
        return wanted
    alike = [name for name in names if folded(str(name)) == folded(wanted)]
    if len(alike) > 1:
        raise CoocError(f"The field {wanted!r} could be {alike[0]!r} or {alike[1]!r}. Spell it as one of them.")
    return alike[0] if alike else None


def is_needed(column: str, fields: Iterable[str]) -> bool:
    """Returns whether a table's column holds one of these fields, or holds it nested."""
    own = folded(column)
    return any(path == own or path.startswith(own + ".") for path in map(path_of, fields))


def _value_at(fields: Mapping[str, Any], path: str) -> Any:
    if path in fields:
        return fields[path]
    if (name := name_among(path, fields)) is not None:
        return fields[name]
    outer, dot, inner = path.partition(".")
    name = name_among(outer, fields) if dot else None
    if name is None:
        return ABSENT
    nested = fields[name]
    if isinstance(nested, list) and all(isinstance(entry, tuple) for entry in nested):  # Arrow's form of a map
        nested = dict(nested)
    return _value_at(nested, inner) if isinstance(nested, Mapping) else ABSENT
