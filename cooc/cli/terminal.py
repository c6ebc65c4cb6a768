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
    """On standard error, so that results can be piped."""
    print(printable(respelled(message)), file=sys.stderr, flush=True)


def show(line: str = "") -> None:
    print(printable(line))


def show_rows(rows: Rows, style: str = "table", columns: Sequence[str] | None = None) -> None:
    names = list(columns or (rows[0] if rows else ()))
    if style == "json":
        print(as_json([_for_json(row) for row in rows]))
    elif style == "csv":
        print(to_csv(names, ([row[name] for name in names] for row in rows)), end="")
    elif rows:
        _show_table(names, rows)


def show_record(row: Mapping[str, Any], style: str) -> None:
    if style == "json":
        print(as_json(_for_json(row)))
    elif style == "csv":
        show_rows([row], style)
    else:
        for name, value in row.items():
            show(f"{name:<12} {_cell(value)}")


def as_json(value: object) -> str:
    return "\n".join(map(_escape_controls, json.dumps(value, ensure_ascii=False, indent=1).split("\n")))


def _escape_controls(line: str) -> str:
    return line if printable(line) == line else "".join(c if printable(c) == c else json.dumps(c)[1:-1] for c in line)


def _for_json(row: Mapping[str, Any]) -> dict[str, Any]:
    """JSON has no infinity, and null already means unknown."""
    spelled = {math.inf: "Infinity", -math.inf: "-Infinity"}
    return {name: spelled.get(value, value) for name, value in row.items()}


def _show_table(names: list[str], rows: Rows) -> None:
    lines = [names, *([_cell(row[name]) for name in names] for row in rows)]
    widths = [max(map(width_of, column)) for column in zip(*lines, strict=True)]
    is_text = [any(isinstance(row[name], str) for row in rows) for name in names]
    for line in lines:
        gaps = [" " * (width - width_of(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [cell + gap if text else gap + cell for cell, gap, text in zip(line, gaps, is_text, strict=True)]
        print("  ".join(cells).rstrip())


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.2e}" if 0 < abs(value) < 0.001 else f"{value:,.3f}"
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else printable(str(value))


def width_of(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(unicodedata.category(character) in ("Mn", "Me", "Cf") for character in text)
