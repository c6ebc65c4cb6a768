"""MediaWiki XML dumps: the latest revision of each article, without its markup."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from cooc.corpus.formats.wikitext import plain_text
from cooc.corpus.records import separated_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

# The numbers of the namespaces whose links a reader does not see in the text.
_MEDIA = -2
_FILE = 6
_CATEGORY = 14
_REDIRECT = re.compile(r"\s*#redirect", re.IGNORECASE)


def _recognises(head: str) -> bool:
    return head.lstrip().startswith("<") and bool(re.search(r"(^|>)\s*<mediawiki\b", head[:20_000]))


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    """Finds the number of each namespace by its name, in English and in the wiki's own language."""
    namespaces = {"media": _MEDIA, "file": _FILE, "image": _FILE, "category": _CATEGORY}
    for number, title in re.findall(r'<namespace key="(-?\d{1,9})"[^<>]*>([^<]+)</namespace>', head):
        namespaces[title.lower()] = int(number)
    return Findings(namespaces, b"</page>")


def _is_article(page: ElementTree.Element, namespaces: dict[str, int]) -> bool:
    number = page.findtext("ns")
    if number is not None:
        return number.strip() == "0"
    prefix, colon, _ = page.findtext("title", "").lower().partition(":")  # old dumps tell only by the title
    return not (colon and prefix in namespaces)


def _latest_markup(page: ElementTree.Element) -> str:
    revisions = page.findall("revision/text")
    if not revisions:
        return ""
    return revisions[-1].text or ""


def _parse(records: bytes, reading: Reading) -> Documents:
    namespaces = reading.layout
    hidden = frozenset(title for title, number in namespaces.items() if number in (_MEDIA, _FILE, _CATEGORY))
    texts, fields = [], []
    # Each page is parsed alone, so no document type applies: entities can neither expand nor name a file.
    for rest in records.split(b"<page>")[1:]:
        content, closing, _ = rest.partition(b"</page>")
        try:
            page = ElementTree.fromstring(decode_leniently(b"<page>" + content + closing, reading.tally))
        except ElementTree.ParseError as error:
            reading.bad_record(str(error), content.strip())
            continue
        markup = _latest_markup(page)
        if not _is_article(page, namespaces):
            reading.tally["non_articles_skipped"] += 1
        elif page.find("redirect") is not None or _REDIRECT.match(markup):
            reading.tally["redirects_skipped"] += 1
        else:
            texts.append(plain_text(markup, hidden))
            fields.append({name: page.findtext(name) for name in ("id", "title")})
    return reading.documents(texts, fields)


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    for records in separated_records(chunks, reading.source):
        yield _parse(records, reading)


MEDIAWIKI = Format(_examine, _read, recognises=_recognises)
