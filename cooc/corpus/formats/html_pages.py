"""HTML: a page is a document, with the text that a browser shows, apart from its navigation."""

import re
from collections.abc import Iterable, Iterator, Mapping

from cooc.corpus.formats.gutenberg import notice_for, without_licence
from cooc.corpus.formats.other_xml import is_other_xml, text_between_tags
from cooc.corpus.markup import INLINE_ELEMENTS
from cooc.corpus.records import too_long, whole_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.corpus.streams import BoundedChunks
from cooc.text.documents import Documents, Fields
from cooc.text.repair import decode_leniently

TAG_END = re.compile(b">")
_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*){0,20}<(?:!doctype\s+html|html|head|body)[\s>]", re.I)
_UNSEEN = {"script", "style", "noscript", "template", "svg", "iframe", "select", "nav", "title", "rt", "rp"}
_HIDING_STYLE = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_SPACED = {"img", "input", "label", "button"}
_META_FIELDS = {"author": "author", "date": "date", "article:published_time": "date"}
_SPACES = re.compile(r"[\t\n\r\f]")


def _is_hidden(element: str, attributes: Mapping[str, str]) -> bool:
    if "hidden" in attributes:
        return True
    # A page that is hidden as a whole is shown once its scripts have run.
    return "style" in attributes and element not in ("html", "body") and bool(_HIDING_STYLE.search(attributes["style"]))


class _Page:
    """Takes the parser's events. No tree is built, so the depth of nesting costs nothing."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._fields: dict[str, str] = {}
        self._unseen_depth = 0  # how many of the open elements are, or lie within, one that is not shown
        self._open_pre = 0
        self._is_in_title = False

    def start(self, element: str, attributes: Mapping[str, str]) -> None:
        self._is_in_title = element == "title" and not self._unseen_depth
        if self._unseen_depth or element in _UNSEEN or _is_hidden(element, attributes):
            self._unseen_depth += 1
            return
        if element == "pre":
            self._open_pre += 1
        elif element == "html" and "lang" in attributes:
            self._fields.setdefault("language", attributes["lang"])
        elif element == "meta":
            name = attributes.get("name") or attributes.get("property") or ""
            if field := _META_FIELDS.get(name.lower()):
                self._fields.setdefault(field, attributes.get("content", ""))
        self._separate_at(element)

    def end(self, element: str) -> None:
        self._is_in_title = False
        if self._unseen_depth:
            self._unseen_depth -= 1
            return
        if element == "pre":
            self._open_pre -= 1
        self._separate_at(element)

    def data(self, text: str) -> None:
        if self._is_in_title:
            self._fields["title"] = self._fields.get("title", "") + text
        elif not self._unseen_depth:
            self._texts.append(text if self._open_pre else _SPACES.sub(" ", text))

    def close(self) -> tuple[str, Fields]:
        return "".join(self._texts), {name: " ".join(value.split()) for name, value in self._fields.items()}

    def _separate_at(self, element: str) -> None:
        if element in _SPACED:
            self._texts.append(" ")
        elif element not in INLINE_ELEMENTS and self._texts and self._texts[-1] != "\n":
            self._texts.append("\n")


def page_of(pieces: Iterable[str]) -> tuple[str, Fields]:
    """Returns a page's text, with each block on a line, and its fields."""
    from lxml import etree

    parser = etree.HTMLParser(target=_Page(), no_network=True, huge_tree=True)
    parser.feed(" ")  # the parser refuses an empty page
    for piece in pieces:
        parser.feed(piece)
    return parser.close()


def _recognises(head: str) -> bool:
    return bool(_START.match(head))


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    """The layout says whether the file is XML of another kind."""
    return Findings(is_other_xml(name, head), notice=notice_for(head))


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    bounded = BoundedChunks(chunks, too_long(reading.source, "Break it into several pages."))
    pieces = whole_records(bounded, TAG_END, reading.source)
    texts = (decode_leniently(piece, reading.tally) for piece in pieces)
    text, fields = (text_between_tags("".join(texts)), {}) if reading.layout else page_of(texts)
    yield reading.documents([without_licence(text)], [fields])


HTML = Format(_examine, _read, suffixes=(".html", ".htm", ".xhtml"), recognises=_recognises)
