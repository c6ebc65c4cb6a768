"""Finds out what a file is from its name and its start."""

import io
import os
import re
from collections.abc import Callable, Iterator
from copy import copy
from functools import lru_cache, partial
from itertools import chain, islice, tee
from typing import Any, BinaryIO

from cooc.corpus.archives import TAR_MAGIC, ZIP_MAGIC, Member, members_of, zip_sizes
from cooc.corpus.compression import compression_of, content_of, decompressed
from cooc.corpus.encoding import NotText, as_utf8, encoding_of, refuse_other_encoding
from cooc.corpus.formats import FORMATS, format_named
from cooc.corpus.formats.delimited_layout import is_table
from cooc.corpus.formats.jsonl import has_an_object_on_each_line
from cooc.corpus.line_ends import DOUBLED_RETURN, with_single_returns
from cooc.corpus.markup import ELEMENTS
from cooc.corpus.records import LINE_END, whole_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.signatures import Signatures
from cooc.corpus.source import Findings, Source
from cooc.errors import CoocError
from cooc.limits import MAX_DOCUMENT_BYTES
from cooc.store.location import Entry

_HEAD_BYTES = 1 << 16
_LONGEST_HEAD_BYTES = 4 << 20  # read only while no line has ended
_TYPICAL_COMPRESSION = 4
_CHUNKS_SEARCHED = 1024  # for an element that the head lacks
_SAMPLE_MEMBERS = 20
_SAMPLE_TAR_BYTES = 32 << 20
_MEMBER_CHUNKS_EXAMINED = 128  # these stay in memory, since an archive cannot go back
_COLUMNAR = Signatures(
    {
        "parquet": rb"PAR1[\x15\x00]",
        "arrow": rb"ARROW1\x00\x00|\xff{4}..[\x00-\x0f]\x00",
        "orc": rb"ORC[\x00-\x08\x0a-\x1f\x80-\xff].{0,12}[\x00-\x08]|ORC\x08",
    }
)
_COLUMNAR_SUFFIXES = {".parquet": "parquet", ".arrow": "arrow", ".feather": "arrow", ".orc": "orc"}
_COMPRESSION_SUFFIX = re.compile(r"\.(gz|gzip|bz2|xz|zst|zstd)$")
_WARC_START = re.compile(rb"(\xef\xbb\xbf)?\s*WARC/\d\.\d+\s+[\w-]+:")
_NOT_TEXT = Signatures(
    {
        "a PDF": rb"%PDF-",
        "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00{4}",
        "an SVG image": rb"(<\?xml[^>]*>\s*)?<svg\b",
        "an Office document, or a zip archive that is packed again": rb"PK(\x03\x04|\x05\x06)",
        "an old Office document": rb"\xd0\xcf\x11\xe0",
        "an RTF document": rb"\{\\rtf",
        "a tar archive within an archive": TAR_MAGIC.pattern,
        "an archive other than zip or tar": rb"7z\xbc\xaf|Rar!\x1a|\x04\x22\x4d\x18|\x1f\x9d",
        "a compressed Parquet file": rb"PAR1\x15",
    }
)

Content = Callable[[], Iterator[bytes]]  # gives a file's decompressed bytes, each time from the start


def examine(file: Entry, stream: BinaryIO, settings: ReadSettings) -> Source:
    """Returns how the file is to be read. Raises an error if it is no text, or does not fit the settings."""
    name, uri = str(file.location), file.location.uri
    start = stream.read(16)
    if start.startswith(ZIP_MAGIC):
        return _examine_zip(name, uri, stream, settings)
    if columnar := _columnar_format(name, start, settings):
        return _examine_columnar(name, uri, columnar, stream, settings)
    compression = compression_of(start)
    text_bytes = file.size * _TYPICAL_COMPRESSION if compression else file.size
    content = partial(content_of, stream, compression, name, _HEAD_BYTES)
    head = _head_of(content())
    source = Source(name, uri, "text", Findings(), text_bytes, compression)
    if TAR_MAGIC.match(head):
        return _examine_tar(source, stream, settings)
    return _examine_content(source, head, content, settings)


def examine_member(archive: Source, member: Member, settings: ReadSettings) -> tuple[Source, Any] | None:
    """Returns how a file of an archive is to be read, and its decompressed chunks or, for a columnar one, a stream.

    Returns None for a file that is no text, if bad records are to be skipped.
    """
    name = f"{archive.name}/{member.path}"
    start = next(member.chunks, b"")
    chunks = chain([start], member.chunks)
    if columnar := _columnar_format(name, start, settings):
        if member.size > MAX_DOCUMENT_BYTES:
            raise CoocError(
                f"{name} has more than {MAX_DOCUMENT_BYTES >> 20} MiB, which is the limit for a columnar file "
                "within an archive. Unpack it."
            )
        stream = io.BytesIO(b"".join(chunks))
        return _examine_columnar(name, archive.uri, columnar, stream, settings), stream
    compression = compression_of(start)
    (from_the_start,) = tee(decompressed(chunks, compression, name), 1)

    def content() -> Iterator[bytes]:
        return islice(copy(from_the_start), _MEMBER_CHUNKS_EXAMINED)

    source = Source(name, archive.uri, "text", Findings(), member.size, compression)
    try:
        return _examine_content(source, _head_of(content()), content, settings), from_the_start
    except NotText as error:
        if settings.skip_bad_records:
            return None
        raise CoocError(f"{error} `skip_bad_records=True` passes over such files in an archive.") from None


def has_element(file: Entry, source: Source, element: str) -> bool:
    """Returns whether a vertical file opens this element within its first 64 MB or so."""
    opening = re.compile(b"<" + re.escape(element.encode(errors="replace")) + rb"[\s>]")
    with file.location.open() as stream:
        chunks = as_utf8(content_of(stream, source.compression, source.name, _HEAD_BYTES), source.encoding)
        return any(map(opening.search, islice(whole_records(chunks, LINE_END, source), _CHUNKS_SEARCHED)))


def _examine_zip(name: str, uri: str, stream: BinaryIO, settings: ReadSettings) -> Source:
    sizes = zip_sizes(stream, name)
    archive = Source(name, uri, "zip", Findings(), sum(sizes))
    spread = range(0, len(sizes), len(sizes) // _SAMPLE_MEMBERS + 1)
    examined = (examine_member(archive, member, settings) for member in members_of("zip", stream, name, None, spread))
    sample = tuple(source for source, _ in filter(None, examined))
    return archive._replace(findings=Findings(part_bytes=sizes, members=sample))


def _examine_tar(archive: Source, stream: BinaryIO, settings: ReadSettings) -> Source:
    """Examines the first files, since the others can be reached only through them."""
    sample = []
    passed_bytes = 0
    for member in islice(members_of("tar", stream, archive.name, archive.compression), _SAMPLE_MEMBERS):
        if examined := examine_member(archive, member, settings):
            sample.append(examined[0])
        passed_bytes += member.size
        if passed_bytes > _SAMPLE_TAR_BYTES:
            break
    return archive._replace(format="tar", findings=Findings(members=tuple(sample)))


def _columnar_format(name: str, start: bytes, settings: ReadSettings) -> str | None:
    if start.startswith(b"FEA1\0"):
        raise NotText(f"{name} is in Feather 1, which cooc does not read. Save it as Feather 2 or Parquet.")
    if format_name := _COLUMNAR.kind_of(start):
        return format_name
    if start and (format_name := _COLUMNAR_SUFFIXES.get(os.path.splitext(name)[1])):
        return format_name
    return settings.format if settings.format in _COLUMNAR_SUFFIXES.values() else None


def _examine_columnar(name: str, uri: str, format_name: str, stream: BinaryIO, settings: ReadSettings) -> Source:
    if settings.format not in (None, format_name):
        raise CoocError(f"{name} is {format_name}, not {settings.format}. Drop `format`, or leave the file out.")
    findings = format_named(format_name).examine(name, stream, settings)
    return _fit_for(settings, Source(name, uri, format_name, findings, sum(findings.part_bytes)))


def _examine_content(source: Source, raw: bytes, content: Content, settings: ReadSettings) -> Source:
    """Fills in the format and the encoding of a file whose decompressed bytes start with `raw`."""
    name = source.name
    if settings.format == "warc" or (settings.format is None and _WARC_START.match(raw)):
        return _fit_for(settings, source._replace(format="warc"))  # each record has an encoding of its own
    is_whole_file = len(raw) < _HEAD_BYTES
    _refuse_what_is_no_text(name, raw)
    encoding = encoding_of(name, raw, settings.encoding, content)
    if settings.encoding is None and encoding == "utf-8":
        refuse_other_encoding(name, raw, is_whole_file)
    doubles_returns = DOUBLED_RETURN in raw
    chunks = with_single_returns(iter([raw])) if doubles_returns else iter([raw])
    head = b"".join(as_utf8(chunks, encoding)).decode(errors="replace")
    if is_whole_file and not head.strip():
        return source._replace(text_bytes=0, encoding=encoding, doubles_returns=doubles_returns)

    format_name = settings.format or _format_of(name, head, settings.text_column)
    findings = format_named(format_name).examine(name, head, settings)
    can_split = False
    if findings.separator and encoding == "utf-8":
        can_split = findings.separator in raw or b"\r" not in raw  # other line ends would hide it
    source = source._replace(
        format=format_name,
        findings=findings,
        encoding=encoding,
        can_split=can_split,
        doubles_returns=doubles_returns,
    )
    return _fit_for(settings, source)


def _head_of(chunks: Iterator[bytes]) -> bytes:
    """Returns the first 64 KB, or more until a line has ended. That is the same however the file is compressed."""
    head = b""
    size = _HEAD_BYTES
    for chunk in chunks:
        head += chunk
        while size <= len(head):
            if size == _LONGEST_HEAD_BYTES or re.search(b"[\n\r]", head[size - _HEAD_BYTES : size]):
                return head[:size]
            size += _HEAD_BYTES
    return head


def _refuse_what_is_no_text(name: str, head: bytes) -> None:
    if kind := _NOT_TEXT.kind_of(head):
        raise NotText(f"{name} is {kind}, not text. Extract its text, or leave it out.")
    if compression_of(head):
        raise NotText(f"{name} is compressed twice, not text. Extract its text, or leave it out.")


def _format_of(name: str, head: str, text_column: str | None) -> str:
    """Returns the format that the file's suffix tells, or else its content."""
    suffix = os.path.splitext(_COMPRESSION_SUFFIX.sub("", name.lower()))[1]
    by_content = (known for known in FORMATS if format_named(known).recognises(head))
    format_name = _format_with_suffix(suffix) or next(by_content, None)
    if format_name == "jsonl" and not has_an_object_on_each_line(head, text_column):  # the two share their suffixes
        return "json"
    if format_name:
        return format_name
    if text_column and is_table("\t", head, text_column):
        return "tsv"
    if text_column and is_table(",;", head, text_column):
        return "csv"
    if _is_xml(head) or suffix == ".xml":
        raise NotText(
            f"{name} is XML of a kind that cooc does not know. Pass `format='html'` to count all the text between "
            "its tags as one document, or `format='text'` to count the tags as words too."
        )
    return "text"


@lru_cache
def _format_with_suffix(suffix: str) -> str | None:
    return next((known for known in FORMATS if suffix in format_named(known).suffixes), None)


def _is_xml(head: str) -> bool:
    """Returns whether the text starts with a declaration, or with a tag that HTML lacks and has closing tags too."""
    opening = re.match(r"\s*<([?!]|\w+)", head)
    if not opening or opening[1].lower() in ELEMENTS:
        return False
    return opening[1] in ("?", "!") or f"</{opening[1]}>" in head or head.count("</") > 3


def _fit_for(settings: ReadSettings, source: Source) -> Source:
    """Returns the source, or raises an error if the settings ask for something that it does not have."""
    if not source.is_tagged:
        for name in ("tags", "lemma_column"):
            if getattr(settings, name):
                raise CoocError(
                    f"`{name}` needs vertical, CoNLL-U or other tagged files, and {source.name} has no tags."
                )
        if settings.lemma and not settings.language:
            raise CoocError(f"`lemma` needs tagged files, or the language of {source.name}, as in `language='en'`.")
        if settings.tokenizer == "tagger":
            raise CoocError(
                f"{source.name} is {source.format}, which has no tagger's tokens. Pass `tokenizer='unicode'`."
            )
    if settings.tokenizer == "items" and not source.findings.has_items:
        raise CoocError(f"{source.name} holds text, not baskets or lists of tokens. Pass `tokenizer='unicode'`.")
    return source
