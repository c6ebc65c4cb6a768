"""A small delimited file as rows of cells, whatever its encoding, delimiter and comments."""

import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from cooc.corpus.encoding import marked_encoding
from cooc.errors import CoocError, Notify
from cooc.store.location import Location

SPACES = " "
_LINE_END = re.compile(r"\r\n|\r|\n")
_HTML_WRAPPER = re.compile(r"\s*</?(html|body|pre)>\s*", re.IGNORECASE)
_DECIMAL_COMMA_AFTER_SPACE = re.compile(r"(?<=[^,\s])\s+-?\d+,\d+(?=\s|$)")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without the empty ones at the end

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]
    delimiter: str | None  # None for a single column

    def error(self, row: Row, problem: str) -> CoocError:
        shown = (self.delimiter or "").join(row.cells)[:80]
        return CoocError(f"{self.name}, line {row.line}: {problem}. The line reads {shown!r}.")

    def without_title(self, notify: Notify) -> "Sheet":
        """Leaves out rows of one cell that stand above several columns."""
        start = next((at for at, row in enumerate(self.rows) if len(row.cells) > 1), 0)
        if start:
            notify(f"{self.name}: what stands above line {self.rows[start].line} is taken as a title.")
        return Sheet(self.name, self.rows[start:], self.delimiter)


def number_in(cell: str) -> float | None:
    """Takes a decimal comma too. `nan` and `inf` are words."""
    cell = cell.replace("\u2212", "-")
    number = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else math.inf
    return number if math.isfinite(number) else None


def read_lines(file: Location, notify: Notify) -> list[str]:
    entry = file.stat()
    if entry is None or entry.is_folder:
        raise CoocError(f"{file} {'is a folder, not a file' if entry else 'does not exist'}. Check the path.")
    return _LINE_END.split(_decode(str(file), file.read_bytes(), notify))


def read_sheet(file: Location, notify: Notify) -> Sheet:
    return parse_sheet(str(file), read_lines(file, notify), notify)


def parse_sheet(name: str, lines: list[str], notify: Notify, is_list: bool = True) -> Sheet:
    """A list has comments, and an entry on each line. Any other table has none, and its cells may hold line breaks."""
    declared = re.fullmatch(r'"?sep=(.)"?', lines[0].strip(" "))
    content = ["", *lines[1:]] if declared else lines
    if is_list:
        content = ["" if _is_aside(line) else line if '"' in line else line.partition(" # ")[0] for line in content]
    if hashtags := [at for at, line in enumerate(lines, 1) if is_list and re.match(r"#\w", line)]:
        notify(f"{name}: lines that start with #, such as line {hashtags[0]}, are comments. Quote a word that does.")
    delimiter = declared[1] if declared else _delimiter_of(content)
    rows = list(_rows(name, content, delimiter, is_list))
    if not rows:
        raise CoocError(f"{name} has no entries. Put one on each line.")
    margin = min(next(at for at, cell in enumerate(row.cells) if cell) for row in rows)
    return Sheet(name, [Row(row.line, row.cells[margin:]) for row in rows], delimiter)


def _decode(name: str, data: bytes, notify: Notify) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CoocError(f"{name} is a workbook or an archive. Save the sheet as CSV.")
    encoding = marked_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise CoocError(f"{name} is not valid {encoding} at byte {error.start}. Save it again as UTF-8.") from None
        text = data.decode("cp1252", errors="replace")
        if "\0" not in text and not _HTML_WRAPPER.match(text):  # the wrapped USF norms are known to be so
            notify(f"{name} is not UTF-8, so it is read as Windows-1252.")
    if "\0" in text:
        raise CoocError(f"{name} is binary, or UTF-16 without a byte order mark. Save it as CSV in UTF-8.")
    return text.replace("\ufeff", "").removesuffix("\x1a")


def _is_aside(line: str) -> bool:
    return bool(re.match(r'\s*#|"# ', line) or _HTML_WRAPPER.fullmatch(line))


def _delimiter_of(lines: list[str]) -> str | None:
    """The least ambiguous delimiter that at least half of the lines have outside quotes."""
    bare = [re.sub(r'"[^"]*"', "q", line).strip(" ") for line in lines if line.strip()][:2000]
    bare = [_DECIMAL_COMMA_AFTER_SPACE.sub(" 0", line[:5000]) for line in bare]
    for delimiter in ("\t", ";", "|", ","):
        if 2 * sum(delimiter in line for line in bare) >= len(bare):
            return delimiter
    if any("\t" in line.strip() for line in bare) and not any(" " in line for line in bare):
        return "\t"
    return SPACES if 2 * sum(len(line.split()) > 1 for line in bare) >= len(bare) else None


def _rows(name: str, lines: list[str], delimiter: str | None, is_list: bool) -> Iterator[Row]:
    if delimiter == SPACES:
        lines = [" ".join(line.split()) for line in lines]
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter or "\x1f", skipinitialspace=True)
    first = 1
    while first <= len(lines):
        try:
            cells = next(reader)
        except csv.Error:
            cells = ["\n"]
        runs_to_the_end = reader.line_num == len(lines) and any(cell.endswith("\n") for cell in cells[-1:])
        if cells == ["\n"] or runs_to_the_end or (is_list and any("\n" in cell for cell in cells)):
            raise CoocError(f"{name}, line {first}: a quote is not closed on its line. Close it, or remove it.")
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(first, cells)
        first = reader.line_num + 1
