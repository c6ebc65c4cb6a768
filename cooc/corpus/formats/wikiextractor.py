"""WikiExtractor's <doc> files. They look like XML but are not: the text inside is not reliably escaped."""

import re
from collections.abc import Iterator

from cooc.corpus.formats.wikitext import HTML_TAG, attributes_of, decode_entities
from cooc.corpus.records import separated_runs
from cooc.corpus.source import Findings, Format, Reading
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

_OPENING = re.compile(r"\n(<doc\b[^\n]*>)[ \t]*(?=\n|\Z)")
_CELL_ATTRIBUTES = re.compile(r'\n[!|] ?(?:\w+="[^"\n]*" ?)+\|')


def article_text(text: str, title: object, reading: Reading) -> str | None:
    """Without the entities, tags and cells' attributes that WikiExtractor leaves behind. None for a redirect."""
    if "&" in text:
        text = decode_entities(decode_entities(text))  # some vintages escape twice
    if len(text) < 1000 and text.strip() == decode_entities(str(title)).strip():
        reading.tally["redirects_skipped"] += 1
        return None
    text = _CELL_ATTRIBUTES.sub("\n", text)
    return HTML_TAG.sub(" ", text) if "<" in text else text


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    for run in separated_runs(chunks, reading.source):
        before, *parts = _OPENING.split("\n" + decode_leniently(run, reading.tally).lstrip("\ufeff"))
        stray, texts, fields = [before], [], []
        for opening, article in zip(parts[::2], parts[1::2], strict=True):
            content, closed, after = article.partition("</doc>")
            attributes = attributes_of(opening)
            if not closed:
                reading.bad_record("<doc> is never closed", article.strip())
            elif (text := article_text(content, attributes.get("title"), reading)) is not None:
                texts.append(text)
                fields.append(attributes)
            stray.append(after)
        for outside in stray:
            if outside.replace("</doc>", "").strip():
                reading.bad_record("text outside any <doc>", outside.strip())
        yield reading.documents(texts, fields)


WIKIEXTRACTOR = Format(
    (), lambda head: bool(_OPENING.match("\n" + head.lstrip())), lambda *_: Findings(None, b"</doc>"), _read
)
