"""Vertical files, as in the Corpus Workbench and the WaCky corpora: a token a line, between tags."""

import re
from typing import NamedTuple

from cooc.corpus.formats.base import Format, cut_at_separator, documents_of
from cooc.corpus.formats.wikitext import decode_entities
from cooc.corpus.source import Reading
from cooc.errors import CoocError
from cooc.settings import ReadSettings
from cooc.text.documents import Documents

_TAG = re.compile(r"<(/?[A-Za-z_][\w:.-]*|[?!]).*>\s*$")
_UNKNOWN_LEMMAS = {"", "_", "<unknown>", "&lt;unknown&gt;", "@card@", "@ord@"}


class _Layout(NamedTuple):
    column: int
    document_tag: str
    marks_sentences: bool


def _token_rows(head: str) -> list[list[str]]:
    return [line.split("\t") for line in head.split("\n")[:3000] if line.strip() and not _TAG.match(line)]


def _recognises(head: str) -> bool:
    rows = _token_rows(head)
    single_words = sum(" " not in row[0].strip() for row in rows)
    is_tagged = head.lstrip().startswith("<") and re.search(r"^<(text|doc|s)[ >]", head, re.MULTILINE)
    has_columns = sum(len(row) > 1 for row in rows) > len(rows) / 2 or re.search(r"^<s[ >]", head, re.MULTILINE)
    return bool(is_tagged and has_columns and single_words >= 0.9 * len(rows) > 0)


def _examine(name: str, head: str, settings: ReadSettings) -> tuple[_Layout, bytes]:
    tag = re.search(r"^<(text|doc)[ >]", head, re.MULTILINE)
    document_tag = tag[1] if tag else "text"
    column = _lemma_column(name, _token_rows(head), settings) if settings.lemma else 0
    marks_sentences = bool(re.search(r"^</?s[ >]", head, re.MULTILINE))
    return _Layout(column, document_tag, marks_sentences), f"</{document_tag}>\n".encode()


def _lemma_column(name: str, rows: list[list[str]], settings: ReadSettings) -> int:
    """Corpora order their columns differently, but lemmas begin as their words do, and tags do not."""
    if settings.lemma_column:
        return settings.lemma_column - 1
    words = [row for row in rows if row[0][:1].isalpha()]
    for column in range(1, max(map(len, words), default=0)):
        alike = sum(len(row) > column and row[column][:2].lower() == row[0][:2].lower() for row in words)
        if alike > 0.4 * len(words):
            return column
    raise CoocError(f"No column of {name} looks like lemmas. Give its number with --lemma-column, or drop --lemma.")


def _parse(block: bytes, reading: Reading) -> Documents:
    column, document_tag, marks_sentences = reading.source.layout
    documents: list[list[str]] = [[]]
    for line in block.decode(errors="surrogateescape").split("\n"):
        if line.startswith("<") and (tag := _TAG.match(line)):
            element = tag[1].lstrip("/")
            if element == document_tag:
                documents.append([])
            elif element in ("s", "p"):
                documents[-1].append("\n")
        elif line and not line.isspace():
            fields = line.split("\t", column + 1)
            if column < len(fields):
                documents[-1].append(fields[0] if fields[column] in _UNKNOWN_LEMMAS else fields[column])
            else:
                reading.bad_record(f"no column {column + 1}", line.encode(errors="surrogateescape"))
    texts = [decode_entities(" ".join(tokens)) for tokens in documents]
    return documents_of([text.encode(errors="surrogateescape") for text in texts if text.strip()], marks_sentences)


VRT = Format((".vrt", ".vert"), _recognises, _examine, cut_at_separator, _parse)
