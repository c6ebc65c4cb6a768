"""MediaWiki XML dumps: the latest revision of each article, without its markup."""

import re
from xml.etree import ElementTree

from cooc.corpus.formats.base import Format, cut_at_separator, documents_of
from cooc.corpus.formats.wikitext import plain_text
from cooc.corpus.source import Reading
from cooc.settings import ReadSettings
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

_MEDIA, _FILE, _CATEGORY = -2, 6, 14
_REDIRECT = re.compile(r"\s*#redirect", re.IGNORECASE)


def _examine(name: str, head: str, settings: ReadSettings) -> tuple[dict[str, int], bytes]:
    declared = re.findall(r'<namespace key="(-?\d{1,9})"[^<>]*>([^<]+)</namespace>', head)
    canonical = {"media": _MEDIA, "file": _FILE, "image": _FILE, "category": _CATEGORY}
    return canonical | {title.lower(): int(key) for key, title in declared}, b"</page>"


def _parse(block: bytes, reading: Reading) -> Documents:
    namespaces = reading.source.layout
    hidden = frozenset(title for title, key in namespaces.items() if key in (_MEDIA, _FILE, _CATEGORY))
    texts = []
    # Each page is parsed alone, so no document type applies: entities can neither expand nor name a file.
    for rest in decode_leniently(block, reading.tally).split("<page>")[1:]:
        content, closing, _ = rest.partition("</page>")
        try:
            page = ElementTree.fromstring(f"<page>{content}{closing}")
        except ElementTree.ParseError as error:
            reading.bad_record(str(error), content.strip())
            continue
        revisions = page.findall("revision/text")
        markup = (revisions[-1].text if revisions else None) or ""
        prefix, colon, _ = page.findtext("title", "").lower().partition(":")
        if page.findtext("ns", "other" if colon and prefix in namespaces else "0").strip() != "0":
            reading.tally["non_articles_skipped"] += 1
        elif page.find("redirect") is not None or _REDIRECT.match(markup):
            reading.tally["redirects_skipped"] += 1
        else:
            texts.append(plain_text(markup, hidden))
    return documents_of(texts)


MEDIAWIKI = Format(
    (),
    lambda head: head.lstrip().startswith("<") and bool(re.search(r"(^|>)\s*<mediawiki\b", head[:20_000])),
    _examine,
    cut_at_separator,
    _parse,
)
