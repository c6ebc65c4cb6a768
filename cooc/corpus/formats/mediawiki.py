"""MediaWiki XML dumps: the latest revision of each article, without its markup."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from cooc.corpus.formats.wikitext import plain_text
from cooc.corpus.records import separated_runs
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

_MEDIA, _FILE, _CATEGORY = -2, 6, 14
_REDIRECT = re.compile(r"\s*#redirect", re.IGNORECASE)


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    declared = re.findall(r'<namespace key="(-?\d{1,9})"[^<>]*>([^<]+)</namespace>', head)
    canonical = {"media": _MEDIA, "file": _FILE, "image": _FILE, "category": _CATEGORY}
    return Findings(canonical | {title.lower(): int(key) for key, title in declared}, b"</page>")


def _parse(run: bytes, reading: Reading) -> Documents:
    namespaces = reading.layout
    hidden = frozenset(title for title, key in namespaces.items() if key in (_MEDIA, _FILE, _CATEGORY))
    texts, fields = [], []
    # Each page is parsed alone, so no document type applies: entities can neither expand nor name a file.
    for rest in run.split(b"<page>")[1:]:
        content, closing, _ = rest.partition(b"</page>")
        try:
            page = ElementTree.fromstring(decode_leniently(b"<page>" + content + closing, reading.tally))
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
            fields.append({name: page.findtext(name) for name in ("id", "title")})
    return reading.documents(texts, fields)


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    return (_parse(run, reading) for run in separated_runs(chunks, reading.source))


MEDIAWIKI = Format(
    (),
    lambda head: head.lstrip().startswith("<") and bool(re.search(r"(^|>)\s*<mediawiki\b", head[:20_000])),
    _examine,
    _read,
)
