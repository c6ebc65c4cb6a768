"""Looks at the start of every file on the driver, so that most mistakes surface before the job runs."""

import os
import re
from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import NamedTuple

from cooc.corpus import bzip2
from cooc.corpus.compression import compression_of, damaged, decompressed, refuse_other_than_text
from cooc.corpus.encoding import as_utf8, encoding_of
from cooc.corpus.formats import TEXT_FORMATS
from cooc.corpus.formats.delimited import is_table
from cooc.corpus.formats.plain import doubt_about_lines
from cooc.corpus.parquet import examine_parquet
from cooc.corpus.source import Source
from cooc.errors import CoocError
from cooc.settings import ReadSettings
from cooc.store.location import Entry, LocalPath, Location

_HEAD_BYTES = 1 << 16
_LONGEST_HEAD_BYTES = 4 << 20  # read only while no line has ended
_TYPICAL_COMPRESSION = 4


class Surveyed(NamedTuple):
    location: Location
    source: Source
    doubt: str | None = None  # a sign that the file is not what it is taken for


def survey(inputs: Sequence[Location], settings: ReadSettings, notify: Callable[[str], None]) -> list[Surveyed]:
    files = [file for location in inputs for file in location.files()]
    seen = set()
    for file in files:
        if file.location.uri in seen:
            raise CoocError(f"{file.location} is among the inputs twice, and would be counted twice. Name it once.")
        seen.add(file.location.uri)
    if not files:
        raise CoocError(f"The corpus is empty: there are no files in {', '.join(map(str, inputs))}.")
    with ThreadPoolExecutor(1 if all(isinstance(location, LocalPath) for location in inputs) else 8) as pool:
        found = list(pool.map(lambda file: _examine(file, settings), files))
    if settings.lemma and (plain := [file for file in found if file.source.format not in ("vrt", "conllu")]):
        raise CoocError(
            f"--lemma needs vertical or CoNLL-U files, and {plain[0].location} is {plain[0].source.format}."
        )
    if settings.text_column and not any(file.source.format in ("jsonl", "parquet", "csv", "tsv") for file in found):
        raise CoocError(
            f"--text-column needs a table, and {found[0].location} is read as {found[0].source.format}. Pass --format."
        )
    for doubt, files_in_doubt in Counter(file.doubt for file in found if file.doubt).items():
        others = f" (and {files_in_doubt - 1:,} more)" if files_in_doubt > 1 else ""
        notify(f"{next(file.location for file in found if file.doubt == doubt)}{others} {doubt}")
    links = (
        file.location for file in files if isinstance(file.location, LocalPath) and os.path.islink(file.location.path)
    )
    if alias := next((link for link in links if link.canonical() in seen), None):
        notify(f"{alias} links to another input, so that text is counted twice. Leave one out unless you mean that.")
    return found


def _examine(file: Entry, settings: ReadSettings) -> Surveyed:
    location, name = file.location, str(file.location)
    if isinstance(location, LocalPath) and location.exists() and not os.path.isfile(location.path):
        raise CoocError(f"{name} is a pipe or a device, which tasks cannot read. Save its text to a file.")
    with location.open() as stream:
        start = stream.read(16)
        is_parquet = start.startswith((b"PAR1\x15", b"PAR1\x00")) or (name.endswith(".parquet") and file.size > 0)
        if is_parquet or settings.format == "parquet":
            if settings.format not in (None, "parquet"):
                raise CoocError(f"{name} is Parquet, not {settings.format}. Drop --format, or leave the file out.")
            return Surveyed(location, examine_parquet(file, settings))
        compression = compression_of(start)
        if compression == "bzip2":  # read block by block, a truncated one would raise no error
            stream.seek(max(0, file.size - 11))
            if not bzip2.is_whole(stream.read()):
                raise damaged(name, "the bzip2 stream has no end")
        stream.seek(0)
        raw = b""
        for chunk in decompressed(stream, compression, name, _HEAD_BYTES):
            raw += chunk
            if b"\n" in chunk or b"\r" in chunk or len(raw) >= _LONGEST_HEAD_BYTES:
                break
    refuse_other_than_text(name, raw)
    encoding = encoding_of(name, raw, settings.encoding)
    head = b"".join(as_utf8(iter([raw]), encoding)).decode(errors="replace")
    is_blank = len(raw) < _HEAD_BYTES and not head.strip()
    kind = "text" if is_blank else settings.format or _format_of(name, head, settings.text_column)
    layout, separator = TEXT_FORMATS[kind].examine(name, head, settings)
    source = Source(
        name,
        location.uri,
        file.size,
        file.modified,
        kind,
        compression,
        encoding,
        layout,
        separator,
        can_split=separator is not None and encoding == "utf-8" and (separator in raw or b"\r" not in raw),
        text_bytes=file.size * (_TYPICAL_COMPRESSION if compression else 1),
        record_bytes=max(map(len, raw.split(separator or b"\n"))) + 1,
    )
    is_by_line = kind == "text" and settings.document == "line"
    return Surveyed(location, source, doubt_about_lines(head, settings.format is None) if is_by_line else None)


def _format_of(name: str, head: str, text_column: str | None) -> str:
    suffix = os.path.splitext(re.sub(r"\.(gz|gzip|bz2|xz|zst|zstd)$", "", name.lower()))[1]
    by_name = (kind for kind, candidate in TEXT_FORMATS.items() if suffix in candidate.suffixes)
    by_content = (kind for kind, candidate in TEXT_FORMATS.items() if candidate.recognises(head))
    by_header = (kind for kind, delimiters in (("tsv", "\t"), ("csv", ",;")) if is_table(delimiters, head, text_column))
    kind = next(chain(by_name, by_content, by_header), None)
    opening = re.match(r"\s*<([?!]|\w+)", head)
    is_markup = opening and (opening[1] in "?!" or f"</{opening[1]}>" in head or head.count("</") > 3)
    if kind is None and (is_markup or suffix in (".xml", ".html", ".htm")):
        raise CoocError(
            f"{name} is XML or HTML of a kind that cooc cannot read. Extract its text, or pass --format text "
            "to count the markup as words too."
        )
    return kind or "text"


def find_damaged_file(files: Sequence[Surveyed]) -> None:
    """Spark 3.5 does not say which remote file it failed to decompress, so the driver reads them to find out."""
    for location, source, _ in files:
        if source.compression and not source.local_path:
            with location.open() as stream:
                deque(decompressed(stream, source.compression, source.name), maxlen=0)
