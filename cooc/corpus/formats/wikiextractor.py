"""WikiExtractor's <doc> files. They look like XML but are not: the text inside is not reliably escaped."""

import re

from cooc.corpus.formats.base import Format, cut_at_separator, documents_of
from cooc.corpus.formats.wikitext import HTML_TAG, decode_entities
from cooc.corpus.source import Reading
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

_OPENING = re.compile(r"^\ufeff?<doc\b[^\n]*>[ \t]*$", re.MULTILINE)
_CELL_ATTRIBUTES = re.compile(r'\n[!|] ?(?:\w+="[^"\n]*" ?)+\|')


def without_leftovers(text: str) -> str:
    """Removes the entities, tags and table cells' attributes that WikiExtractor leaves behind."""
    if "&" in text:
        text = decode_entities(decode_entities(text))  # some vintages escape twice
    text = _CELL_ATTRIBUTES.sub("\n", text)
    return HTML_TAG.sub(" ", text) if "<" in text else text


def _parse(block: bytes, reading: Reading) -> Documents:
    before, *articles = _OPENING.split(decode_leniently(block, reading.tally))
    stray = [before]
    texts = []
    for article in articles:
        text, closed, after = article.partition("</doc>")
        if closed:
            texts.append(without_leftovers(text))
            stray.append(after)
        else:
            reading.bad_record("<doc> is never closed", article.strip())
    for text in stray:
        if text.replace("</doc>", "").strip():
            reading.bad_record("text outside any <doc>", text.strip())
    return documents_of(texts)


WIKIEXTRACTOR = Format(
    (),
    lambda head: bool(_OPENING.match(head.lstrip())),
    lambda name, head, settings: (None, b"</doc>"),
    cut_at_separator,
    _parse,
)
