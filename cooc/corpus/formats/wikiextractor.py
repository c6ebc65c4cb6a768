"""WikiExtractor's <doc> files. They look like XML but are not: the text inside is not reliably escaped."""

import re
from collections.abc import Iterator

from cooc.corpus.formats.loose_xml import attributes_of, decode_entities
from cooc.corpus.formats.wikitext import HTML_TAG, without_directives
from cooc.corpus.records import separated_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

_OPENING = re.compile(r"\n(<doc\b[^\n]*>)[ \t]*(?=\n|\Z)")
_CELL_ATTRIBUTES = re.compile(r'\n[!|] ?(?:\w+="[^"\n]*" ?)+\|')


def article_text(text: str, title: object, reading: Reading) -> str | None:
    """Returns the text without the entities, tags and cells' attributes left in it, or None for a redirect."""
    if "&" in text:
        text = decode_entities(decode_entities(text))  # some vintages escape twice
    if len(text) < 1000 and text.strip() == decode_entities(str(title)).strip():
        reading.tally["redirects_skipped"] += 1
        return None
    text = without_directives(_CELL_ATTRIBUTES.sub("\n", text))
    return HTML_TAG.sub(" ", text) if "<" in text else text


def _recognises(head: str) -> bool:
    return bool(_OPENING.match("\n" + head.lstrip()))


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    return Findings(separator=b"</doc>")


def _parse(records: bytes, reading: Reading) -> Documents:
    # Splitting gives what precedes the first <doc>, and then each opening tag and what follows it in turn.
    before, *parts = _OPENING.split("\n" + decode_leniently(records, reading.tally).lstrip("\ufeff"))
    outside = [before]
    texts, fields = [], []
    for opening, article in zip(parts[::2], parts[1::2], strict=True):
        content, closing, after = article.partition("</doc>")
        outside.append(after)
        if not closing:
            reading.bad_record("<doc> is never closed", article.strip())
            continue
        attributes = attributes_of(opening)
        text = article_text(content, attributes.get("title"), reading)
        if text is not None:
            texts.append(text)
            fields.append(attributes)
    for stray in outside:
        if stray.replace("</doc>", "").strip():
            reading.bad_record("text outside any <doc>", stray.strip())
    return reading.documents(texts, fields)


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    for records in separated_records(chunks, reading.source):
        yield _parse(records, reading)


WIKIEXTRACTOR = Format(_examine, _read, recognises=_recognises)
