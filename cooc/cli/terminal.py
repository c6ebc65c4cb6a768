"""Messages and tables for people, and the same rows for programs."""

import json
import math
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from cooc.settings.mentions import respelled
from cooc.text.output import printable, to_csv

Rows = Sequence[Mapping[str, Any]]


def tell(message: str) -> None:
    """Writes a message to standard error, so that results can be piped. Settings are spelt as flags."""
    print(printable(respelled(message)), file=sys.stderr, flush=True)


def show(line: str = "") -> None:
    print(printable(line))


def show_rows(rows: Rows, style: str = "table", columns: Sequence[str] | None = None) -> None:
    """Shows rows as a table, as CSV or as JSON. By default the columns are those of the first row."""
    if columns is None:
        columns = list(rows[0]) if rows else []
    if style == "json":
        print(as_json(rows))
    elif style == "csv":
        print(to_csv(columns, ([row[name] for name in columns] for row in rows)), end="")
    elif rows:
        _show_table(columns, rows)


def as_json(rows: Rows | Mapping[str, Any]) -> str:
    value = _without_infinity(rows) if isinstance(rows, Mapping) else list(map(_without_infinity, rows))
    lines = json.dumps(value, ensure_ascii=False, indent=1).split("\n")
    return "\n".join(map(_escape_controls, lines))


def as_cell(value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:.2e}" if 0 < abs(value) < 0.001 else f"{value:,.3f}"
    if isinstance(value, int):
        return f"{value:,}"
    return printable(str(value))


def as_tally(reasons: Mapping[str, int]) -> str:
    """Lists how often something was skipped or repaired, for each reason."""
    return ", ".join(f"{reason.replace('_', ' ')} {number:,}" for reason, number in reasons.items())


def width_of(text: str) -> int:
    """Returns how many columns of a terminal the text takes."""
    wide = sum(unicodedata.east_asian_width(character) in ("W", "F") for character in text)
    invisible = sum(unicodedata.category(character) in ("Mn", "Me", "Cf") for character in text)
    return len(text) + wide - invisible


def _escape_controls(line: str) -> str:
    """Uses JSON's own escapes, so that a program still reads the same text."""
    if printable(line) == line:
        return line
    return "".join(
        json.dumps(character)[1:-1] if printable(character) != character else character for character in line
    )


def _without_infinity(row: Mapping[str, Any]) -> dict[str, Any]:
    """Spells infinities as text, since JSON has none and null already means unknown."""
    spelled = {math.inf: "Infinity", -math.inf: "-Infinity"}
    return {name: spelled.get(value, value) for name, value in row.items()}


def _show_table(names: Sequence[str], rows: Rows) -> None:
    """Aligns text to the left, and numbers to the right."""
    columns = []
    for name in names:
        cells = [printable(name), *(as_cell(row[name]) for row in rows)]
        width = max(map(width_of, cells))
        if any(isinstance(row[name], str) for row in rows):
            columns.append([cell + " " * (width - width_of(cell)) for cell in cells])
        else:
            columns.append([" " * (width - width_of(cell)) + cell for cell in cells])
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())
