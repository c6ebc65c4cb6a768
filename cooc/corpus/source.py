"""One file of the corpus, and what has been learnt about it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from cooc.errors import CoocError
from cooc.settings import ReadSettings

OTHER_TEXT_COLUMNS = {"content", "contents", "body"}


@dataclass(frozen=True)
class Source:
    name: str  # as the user knows it
    uri: str
    size: int
    modified: int
    format: str
    compression: str | None = None
    encoding: str = "utf-8"
    layout: Any = None  # what the format found out, such as the text's column
    separator: bytes | None = None  # ends each record
    can_split: bool = False  # the separator stands as it is in the uncompressed bytes
    text_bytes: int = 0  # an estimate
    record_bytes: int = 1  # the size of a long record, also an estimate

    @property
    def local_path(self) -> str | None:
        return self.uri.removeprefix("file://") if self.uri.startswith("file://") else None


@dataclass(frozen=True)
class Reading:
    """What a format's parser works with."""

    source: Source
    settings: ReadSettings
    tally: Counter[str]

    def bad_record(self, problem: str, record: str | bytes) -> None:
        if self.settings.skip_bad_records:
            self.tally["bad_records_skipped"] += 1
            return
        start = record[:80].decode(errors="replace") if isinstance(record, bytes) else record[:80]
        raise CoocError(
            f"{self.source.name} has a malformed {self.source.format} record ({problem}): {start!r}. "
            "Mend it, or pass --skip-bad-records."
        )


def choose_text_column(name: str, columns: list[str], textual: list[str], wanted: str | None) -> str:
    """The column asked for; else `text`; else the only one with another usual name for text."""
    found = f"Columns found: {', '.join(map(repr, columns)) or 'none'}."
    if wanted is not None:
        if wanted not in columns:
            raise CoocError(f"{name} has no column {wanted!r}. {found} Choose one with --text-column.")
        if wanted not in textual:
            raise CoocError(f"The column {wanted!r} of {name} is not text. {found} Choose one with --text-column.")
        return wanted
    for usual in ({"text"}, OTHER_TEXT_COLUMNS):
        candidates = [column for column in textual if column.strip().lower() in usual]
        if len(candidates) == 1:
            return candidates[0]
    raise CoocError(f"{name} has no one column named 'text'. {found} Name the text's column with --text-column.")
