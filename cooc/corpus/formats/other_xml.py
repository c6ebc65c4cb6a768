"""The text of XML of an unknown kind. HTML's parser would give a meaning to names such as title and style."""

import re

from cooc.corpus.markup import ELEMENTS, INLINE_ELEMENTS, without_markup

_ROOT = re.compile(r"<!--.*?-->|<(\w[\w:.-]*)", re.DOTALL)
# What is never closed runs to the end, so that many such openings take no longer than one.
_PIECE = re.compile(
    r"<!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<[?!][^<>]*>?"
    r"""|</?(?P<element>[^\W\d][\w:.-]*)(?:[\s/](?:"[^"<]*"|[^<>"])*)?>""",
    re.DOTALL,
)
_WITHIN_WORDS = {"b", "i", "u", "em", "strong", "span", "sub", "sup"}


def is_other_xml(name: str, head: str) -> bool:
    """Returns whether a file is no page, by its name and its first element."""
    root = next((found[1].lower() for found in _ROOT.finditer(head) if found[1]), "html")
    if root == "html" or re.search(r"\.x?html?(\.\w+)?$", name, re.IGNORECASE):
        return False
    return root not in ELEMENTS or head.lstrip().startswith("<?xml") or name.lower().endswith(".xml")


def text_between_tags(xml: str) -> str:
    """Returns the text with each element on a line. HTML within it, as feeds have, is not counted either."""
    return without_markup(_PIECE.sub(_text_for, xml.replace("\n", " ")).encode(errors="replace")).decode(
        errors="replace"
    )


def _text_for(piece: re.Match[str]) -> str:
    element = (piece["element"] or "").lower()
    if not element or element in _WITHIN_WORDS:
        return piece["data"] or ""
    return " " if element in INLINE_ELEMENTS else "\n"
