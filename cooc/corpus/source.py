"""One file of the corpus, what has been learnt about it, and what a format's reader works with."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

import pyarrow as pa

from cooc.corpus.formats import format_named
from cooc.corpus.markup import texts_without_markup
from cooc.corpus.settings import ReadSettings
from cooc.errors import CoocError
from cooc.text.documents import Documents, Fields

OTHER_TEXT_COLUMNS = {"content", "contents", "body"}
ITEM_COLUMNS = {"tokens", "items", "words"}


class Findings(NamedTuple):
    """What a format makes of the start of a file."""

    layout: Any = None  # for its own reader, such as the text's column
    separator: bytes | None = None  # ends each record, if anything does
    notice: str | None = None  # what the user is told, after the file's name
    has_items: bool = False  # its documents are lists of ready-made tokens
    is_tagged: bool = False  # where that differs among the files of a format
    part_bytes: tuple[int, ...] = ()  # of each part that can be read alone: a row group, a stripe, or a zipped file
    members: tuple["Source", ...] = ()  # a sample of an archive's files


class Source(NamedTuple):
    name: str  # as the user knows it
    uri: str
    format: str
    findings: Findings
    text_bytes: int  # an estimate
    compression: str | None = None
    encoding: str = "utf-8"
    can_split: bool = False  # the separator stands as it is in the uncompressed bytes
    doubles_returns: bool = False  # its lines end in CR CR LF

    @property
    def separator(self) -> bytes:
        """Returns what ends a record, or a line break if nothing does."""
        return self.findings.separator or b"\n"

    @property
    def is_tagged(self) -> bool:
        return self.findings.is_tagged or format_named(self.format).is_tagged


@dataclass
class Reading:
    """One pass over a file split, with what has been skipped or repaired on the way."""

    source: Source
    settings: ReadSettings
    keeps_fields: bool | tuple[str, ...] = False  # all of them, or at least these
    file_fields: Fields = field(default_factory=dict)
    tally: Counter[str] = field(default_factory=Counter)

    @property
    def layout(self) -> Any:
        return self.source.findings.layout

    @property
    def _removes_markup(self) -> bool:
        if self.settings.keep_markup or self.source.findings.has_items:
            return False
        return format_named(self.source.format).may_hold_markup

    def documents(
        self, texts: Any, fields: Sequence[Fields] | None = None, sentence_per_line: bool = False
    ) -> Documents:
        """Returns an Arrow array or a list of texts as documents, with what has been tallied since the last call."""
        if isinstance(texts, list):
            # Lone surrogates, which JSON can spell, pass as invalid bytes and are repaired by the tokenizer.
            encoded = [text.encode(errors="surrogatepass") if isinstance(text, str) else text for text in texts]
            texts = pa.array(encoded, pa.large_binary())
        if len(texts) and self._removes_markup:
            texts = texts_without_markup(texts)
        tally = dict(self.tally)
        self.tally.clear()
        kept: Sequence[Fields] | None = None
        if self.keeps_fields and fields:
            kept = [{**self.file_fields, **own} for own in fields]  # a record's own field comes before its file's
        elif self.keeps_fields:
            kept = [self.file_fields] * len(texts)
        return Documents(texts, sentence_per_line, self.source, kept, tally)

    def bad_record(self, problem: str, record: str | bytes) -> None:
        """Raises an error that shows the record, or tallies it if bad records are to be skipped."""
        if self.settings.skip_bad_records:
            self.tally["bad_records_skipped"] += 1
            return
        start = record[:80].decode(errors="replace") if isinstance(record, bytes) else record[:80]
        raise CoocError(
            f"{self.source.name} has a malformed {self.source.format} record ({problem}): {start!r}. "
            "Mend it, or pass `skip_bad_records=True`."
        )


class Input(Enum):
    """What a format's reader is given."""

    TEXT = auto()  # chunks of UTF-8 with LF line ends
    BYTES = auto()  # decompressed chunks
    FILE = auto()  # the open file, and the positions of the parts to read


def _by_name_only(head: str) -> bool:
    return False


class Format(NamedTuple):
    examine: Callable[[str, Any, ReadSettings], Findings]  # from the file's name, and its start or the open file
    read: Callable[[Any, Reading], Iterator[Documents]]
    suffixes: tuple[str, ...] = ()
    recognises: Callable[[str], bool] = _by_name_only  # from the start of the file
    takes: Input = Input.TEXT
    is_table: bool = False
    is_tagged: bool = False
    may_hold_markup: bool = False  # its texts are as people have scraped or pasted them


def choose_text_column(
    name: str, columns: list[str], textual: list[str], wanted: str | None, lists: Sequence[str] = ()
) -> str:
    """Returns the wanted column, or `text`, or the only one with another usual name. `lists` hold tokens."""
    textual = [*textual, *lists]
    found = f"Columns found: {', '.join(repr(column[:60]) for column in columns) or 'none'}."
    if wanted is not None:
        if wanted not in columns:
            raise CoocError(f"{name} has no column {wanted!r}. {found} Choose one with `text_column`.")
        if wanted not in textual:
            raise CoocError(f"The column {wanted!r} of {name} is not text. {found} Choose one with `text_column`.")
        return wanted
    item_columns = ITEM_COLUMNS & {column.lower() for column in lists}
    for usual in ({"text"}, OTHER_TEXT_COLUMNS, item_columns):
        candidates = [column for column in textual if column.strip().lower() in usual]
        if len(candidates) == 1:
            return candidates[0]
    raise CoocError(
        f"{name} has no one column named 'text'. {found} Name the text's column with `text_column`, which takes its "
        "number if a CSV or TSV file has no header. For baskets, pass `format='baskets'`."
    )
