"""TEI, and the XML of the British National Corpus. A document is the body of a text, and its header gives fields."""

import re
from collections.abc import Iterator, Mapping

from cooc.corpus.formats.html_pages import TAG_END
from cooc.corpus.formats.tei_texts import Layout, PlainTexts, TaggedTexts
from cooc.corpus.records import too_long, whole_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.corpus.streams import BoundedChunks
from cooc.errors import CoocError
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

_ROOT = re.compile(r"<(?:\w+:)?(?:TEI|TEI\.2|teiCorpus|bncDoc)[\s>]|<text\b[^<>]*>\s*<u\s")
_BODY = re.compile(r"<(?:\w+:)?(?:body|wtext|stext|u)[\s>]")
_WORD = re.compile(r"<(?:\w+:)?w[\s>]")
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w{2,31};)")
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_MAX_DEPTH = 256

_DOCUMENTS = {"TEI", "TEI.2", "bncDoc"}
_TEXTS = {"text", "wtext", "stext"}
_HEADERS = {"teiHeader", "header"}
# What surrounds the author's text, or describes it, or is another reading of it.
_LEFT_OUT = {"front", "back", "note", "fw", "del", "rdg", "desc", "figDesc", "formula", "spanGrp", "linkGrp", "index"}
_ORIGINALS = {"sic", "orig", "abbr"}  # within <choice>, the editor's form is counted
_BLOCKS = {"p", "ab", "s", "u", "head", "div", "lg", "sp", "speaker", "stage", "item", "cell", "opener", "closer"}
_SPACED = {"l", "lb", "pb", "cb", "gap", "space", "pause", "label", "seg", "dateline", "salute", "signed", "bibl"}
_SPACED |= {"quote", "byline", "trailer", "epigraph", "argument", "list", "figure", "div1", "div2", "div3"}
# Two of these that touch are two words. Beside other text, one may be a part of a word, as in <name>Lee</name>'s.
_NAMES = {"forename", "surname", "roleName", "addName", "genName", "nameLink", "persName", "placeName", "orgName"}
_NAMES |= {"name", "geogName", "settlement", "district", "region", "country", "street", "postCode", "addrLine"}
_NAMES |= {"author", "title", "publisher", "pubPlace", "date", "time", "num", "measure", "term", "gloss", "role"}
# The header's elements that give a field, each with the element that it must lie in. Of several, the first is taken.
_HEADER_FIELDS = {
    "title": [("titleStmt", "title")],
    "author": [("titleStmt", "author"), ("sourceDesc", "author")],
    "date": [("creation", "date"), ("profileDesc", "creation"), ("sourceDesc", "date"), ("publicationStmt", "date")],
    "publisher": [("sourceDesc", "publisher"), ("publicationStmt", "publisher")],
    "language": [("langUsage", "language")],
    "genre": [("textClass", "classCode"), ("textClass", "term")],
}
_HEADER_ELEMENTS = {element for places in _HEADER_FIELDS.values() for _, element in places}
_VALUE_ATTRIBUTES = ("when", "when-iso", "date", "value", "ident")


class _Header:
    """Collects the fields of one header."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._open: list[tuple[int, str | None]] = []  # where each one's text starts, and what its attributes say
        self._values: dict[tuple[str, str], str] = {}

    def start(self, attributes: Mapping[str, str]) -> None:
        self._texts.append(" ")
        stated = next((attributes[name] for name in _VALUE_ATTRIBUTES if name in attributes), None)
        self._open.append((len(self._texts), stated))

    def data(self, text: str) -> None:
        self._texts.append(text)

    def end(self, element: str, ancestors: list[str]) -> None:
        start, stated = self._open.pop()
        if element in _HEADER_ELEMENTS:
            value = stated or " ".join("".join(self._texts[start:]).split())
            if value.strip("0-"):  # the BNC dates an undated text 0000
                for ancestor in ancestors:
                    self._values.setdefault((ancestor, element), value)

    def fields(self) -> dict[str, str]:
        fields = {}
        for name, places in _HEADER_FIELDS.items():
            if values := [self._values[place] for place in places if place in self._values]:
                fields[name] = values[0]
        return fields


class _Walk:
    """Takes the parser's events, and hands on the running text. No tree is built."""

    def __init__(self, texts: PlainTexts | TaggedTexts, chunks: BoundedChunks) -> None:
        self._texts = texts
        self._chunks = chunks
        self._open: list[str] = []
        self._are_counted = [False]  # outside the root, and within each open element
        self._left_out_depth = 0
        self._follows_name = False
        self._header: _Header | None = None
        self._fields: list[dict[str, str]] = [{}]  # of the corpus, and of each open document

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        element = tag.rpartition("}")[2]
        is_left_out = element in _LEFT_OUT or (element in _ORIGINALS and self._open[-1:] == ["choice"])
        if element in _DOCUMENTS or not self._open:
            self._fields.append(dict(self._fields[-1]))
            if identifier := attributes.get(_XML_ID) or attributes.get("id"):
                self._fields[-1]["id"] = identifier
        self._open.append(element)
        if len(self._open) > _MAX_DEPTH:
            raise RecursionError(f"its elements are nested more than {_MAX_DEPTH} deep")
        if element in _HEADERS and not self._header:
            self._header = _Header()
        is_counted = self._are_counted[-1]
        if self._header:
            self._header.start(attributes)
            is_counted = False
        elif is_left_out or self._left_out_depth:
            self._left_out_depth += 1
            is_counted = False
        elif element in _TEXTS:
            is_counted = True
            if "type" in attributes:
                self._fields[-1]["type"] = attributes["type"]
        elif is_counted:
            self._start_within_text(element, attributes)
        self._are_counted.append(is_counted)

    def _start_within_text(self, element: str, attributes: Mapping[str, str]) -> None:
        if element == "w":
            self._texts.start_word(attributes)
        elif attributes.get("break") == "no":
            self._texts.join_words()
        elif element == "pc":
            self._texts.start_punctuation(attributes)
        elif element in _NAMES and self._follows_name:
            self._texts.add(" ")
        else:
            self._separate_at(element)

    def data(self, text: str) -> None:
        if self._header:
            self._header.data(text)
        elif self._are_counted[-1] and not (text.isspace() and self._open[-1] in ("choice", "subst", "app")):
            self._texts.add(text)
            self._follows_name = False

    def end(self, tag: str) -> None:
        element = self._open.pop()
        was_counted = self._are_counted.pop()
        if self._header:
            self._header.end(element, self._open)
            if element in _HEADERS and _HEADERS.isdisjoint(self._open):
                self._fields[-1].update(self._header.fields())
                self._header = None
        elif self._left_out_depth:
            self._left_out_depth -= 1
        elif was_counted and element == "w":
            self._texts.end_word()
        elif was_counted and element == "pc":
            self._texts.end_punctuation()
        elif was_counted and element not in ("lb", "pb", "cb"):  # these are empty, and may stand within a word
            self._separate_at(element)
            self._follows_name = self._follows_name or element in _NAMES
        if element in _DOCUMENTS or not self._open:
            self._texts.end_document(self._fields.pop())
            self._chunks.start_record()

    def close(self) -> None:
        """The parser calls this at the end, where nothing is left to do."""

    def _separate_at(self, element: str) -> None:
        if element in _BLOCKS or element in _TEXTS:
            self._texts.end_sentence()
        elif element in _SPACED:
            self._texts.add(" ")


def _recognises(head: str) -> bool:
    return head.lstrip().startswith("<") and bool(_ROOT.search(head, 0, 20_000))


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    """Takes the file as tagged if most of its first words are <w> elements."""
    opening = _BODY.search(head)
    if not opening:  # the header is longer than the head, and the words are not in sight
        is_bnc = "<bncDoc" in head
        layout = Layout(is_bnc, has_lemmas=is_bnc or settings.lemma, has_tags=is_bnc or settings.tags)
        return Findings(layout, is_tagged=is_bnc or settings.lemma or settings.tags or settings.tokenizer == "tagger")
    body = head[opening.start() :]
    is_tagged = 2 * len(_WORD.findall(body)) > len(re.sub(r"<[^<>]*>?", "", body).split())
    layout = Layout(
        marks_sentences=bool(re.search(r"<(\w+:)?s[\s>]", body)),
        has_lemmas=is_tagged and bool(re.search(r"\s(lemma|hw)\s*=", body)),
        has_tags=is_tagged and bool(re.search(r"<(\w+:)?w\b[^<>]*\s(pos|c5|msd|type|ana)\s*=", body)),
    )
    if is_tagged and settings.lemma and not layout.has_lemmas:
        raise CoocError(f"The words of {name} have no attribute lemma or hw. Drop `lemma`.")
    if is_tagged and settings.tags and not layout.has_tags:
        raise CoocError(f"The words of {name} have no attribute pos, c5, msd, type or ana. Drop `tags`.")
    return Findings(layout, is_tagged=is_tagged)


def _with_html_entities(text: str) -> str:
    """Spells out the entities that older files take from a document type, since that is never fetched."""
    from html.entities import html5

    def numbered(entity: re.Match[str]) -> str:
        return "".join(f"&#{ord(character)};" for character in html5.get(entity[1], "")) or entity[0]

    return _ENTITY.sub(numbered, text)


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    from lxml import etree

    source = reading.source
    texts = TaggedTexts(reading) if source.is_tagged else PlainTexts(reading)
    bounded = BoundedChunks(chunks, too_long(source, "Break it into several <TEI> elements or files."))
    parser = etree.XMLParser(
        target=_Walk(texts, bounded), encoding="utf-8", resolve_entities="internal", load_dtd=False, no_network=True
    )
    try:
        for number, piece in enumerate(whole_records(bounded, TAG_END, source)):
            text = _with_html_entities(decode_leniently(piece, reading.tally))
            parser.feed((text if number else text.lstrip()).encode())
            yield texts.finished()
        parser.close()
        # An entity that a document type might define is no error to the parser, which would leave a hole in the text.
        for remark in parser.feed_error_log:
            if remark.type_name.endswith("UNDECLARED_ENTITY"):
                raise ValueError(remark.message)
    except (etree.XMLSyntaxError, RecursionError, ValueError) as error:
        raise CoocError(
            f"{source.name} cannot be read as XML: {str(error).strip()}. "
            "Mend it, or pass `format='html'` to count all the text between its tags."
        ) from None
    yield texts.finished()


TEI = Format(_examine, _read, suffixes=(".tei",), recognises=_recognises)
