"""Vertical files, as in the Corpus Workbench and the WaCky corpora: a token a line, between tags."""

import re
from typing import NamedTuple

from cooc.corpus.formats.base import Format, cut_at_separator, documents_of
from cooc.corpus.formats.wikitext import decode_entities
from cooc.corpus.source import Reading
from cooc.errors import CoocError
from cooc.settings import ReadSettings
from cooc.text.documents import Documents

_TAG = re.compile(r"[ \t]*<(/?[A-Za-z_][\w:.-]*|[?!]).*>\s*$")
_DOCUMENT = re.compile(r"^[ \t]*<(text|doc|document|article)[ >]", re.MULTILINE)
_SENTENCE = re.compile(r"^[ \t]*</?(s|sentence)[ >]", re.MULTILINE)
_TAGGED_LEMMA = re.compile(r".+-[a-z]")  # dog-n
_UNKNOWN_LEMMAS = {"", "_", "<unknown>", "&lt;unknown&gt;", "@card@", "@ord@"}


class _Layout(NamedTuple):
    column: int
    suffix: int  # characters to drop from a lemma's end
    document_tag: str
    marks_sentences: bool


def _token_rows(head: str) -> list[list[str]]:
    return [line.strip(" ").split("\t") for line in head.split("\n")[:3000] if line.strip() and not _TAG.match(line)]


def _are_tokens(rows: list[list[str]]) -> bool:
    return sum(" " not in row[0].strip() for row in rows) >= 0.9 * len(rows)


def _recognises(head: str) -> bool:
    rows = _token_rows(head)
    is_tagged = head.lstrip().startswith("<") and (_DOCUMENT.search(head) or _SENTENCE.search(head))
    is_vertical = 2 * sum(len(row) > 1 for row in rows) > len(rows) or _SENTENCE.search(head) or len(rows) > 50
    return bool(rows and is_tagged and is_vertical and _are_tokens(rows))


def _examine(name: str, head: str, settings: ReadSettings) -> tuple[_Layout, bytes]:
    rows, tag = _token_rows(head), _DOCUMENT.search(head)
    if len(rows) > 1 and not _are_tokens(rows) and all(len(row) == 1 for row in rows):
        raise CoocError(f"{name} has several words on a line. A vertical file has one token, and tabs between columns.")
    column = _lemma_column(name, rows, settings) if settings.lemma else 0
    are_tagged = column and sum(bool(_TAGGED_LEMMA.fullmatch("".join(row[column:][:1]))) for row in rows) > 0.9 * len(
        rows
    )
    marks_sentences = bool(_SENTENCE.search(head) or re.search(r"[^>\n]\n\n[^<\n]", head))
    document_tag = tag[1] if tag else "text"
    return _Layout(column, 2 if are_tagged else 0, document_tag, marks_sentences), f"</{document_tag}>\n".encode()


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
    column, suffix, document_tag, marks_sentences = reading.source.layout
    documents: list[list[str]] = [[]]
    for line in block.decode(errors="surrogateescape").split("\n"):
        if "<" in line and (tag := _TAG.match(line)):
            element = tag[1].lstrip("/")
            if element == document_tag:
                documents.append([])
            elif element in ("s", "sentence", "p"):
                documents[-1].append("\n")
        elif not line or line.isspace():
            documents[-1].append("\n")
        else:
            fields = line.split("\t", column + 1)
            if column < len(fields):
                lemma = fields[column][: -suffix or None]
                documents[-1].append(fields[0] if lemma in _UNKNOWN_LEMMAS else lemma)
            else:
                reading.bad_record(f"no column {column + 1}", line.encode(errors="surrogateescape"))
    texts = [decode_entities(" ".join(tokens)) for tokens in documents]
    return documents_of([text.encode(errors="surrogateescape") for text in texts if text.strip()], marks_sentences)


VRT = Format((".vrt", ".vert"), _recognises, _examine, cut_at_separator, _parse)
