"""Strips MediaWiki markup down to the running text.

Full parsers manage about a megabyte a second and slow down sharply on deep or unclosed nesting.
Here every step is one pass over the page, whatever it holds.
"""

import html
import re
from collections.abc import Callable

_NOT_PROSE = "ref|references|math|chem|ce|gallery|timeline|imagemap|score|graph|hiero|syntaxhighlight|source|table"
_NOT_PROSE += "|templatedata|templatestyles|mapframe|maplink|inputbox|categorytree|includeonly|style|script"
_INLINE = "a|abbr|b|bdi|big|cite|code|del|dfn|em|font|i|ins|kbd|mark|nowiki|q|s|samp|small|span|strike|strong"
_INLINE += "|sub|sup|tt|u|var|wbr"
_BLOCK = "blockquote|br|caption|center|dd|div|dl|dt|h[1-6]|hr|li|noinclude|ol|onlyinclude|p|poem|pre|section"
_BLOCK += "|tbody|td|th|thead|tr|ul"

HTML_TAG = re.compile(rf"</?(?:{_NOT_PROSE}|{_INLINE}|{_BLOCK})(?:[\s/][^<>]*)?>", re.IGNORECASE)
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE})(?:[\s/][^<>]*)?>", re.IGNORECASE)
_HIDDEN_START = re.compile(rf"<!--|<({_NOT_PROSE})(?:[\s/][^<>]*)?>", re.IGNORECASE)
_TEMPLATE_MARKS = re.compile(r"(\{\{)|\}\}")
_TABLE_MARKS = re.compile(r"\n[ \t:]*(?:(\{\|)|\|\})")
_LINK_MARKS = re.compile(r"(\[\[)|\]\](?!\](?!\]))")
_SIMPLE_LINK = re.compile(r"\[\[(?:[^][|:]*\|)?([^][|:]*)\]\]")
_WEB_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^][\s]*(?:[ \t]([^][\n]*))?\]|(?:https?|ftp)://[^\s<>]+")
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z-]+)?|simple")
_PICTURE = re.compile(r"\.(jpe?g|png|gif|svg|tiff?|webp|og[gv]|webm|pdf)\s*$", re.IGNORECASE)
_TABLE_ROW = re.compile(r"\n[|!][^\n]*")
_DECORATION = re.compile(r"''+|__[A-Z]+__")
_ENTITY = re.compile(r"&#?\w{1,10};")
_MAX_DEPTH = 40  # MediaWiki's own limit on nested expansion is of this order


def plain_text(markup: str, hidden_namespaces: frozenset[str]) -> str:
    """Drops templates, tables, references, formulas, pictures and categories; keeps what links show."""
    text = _without_hidden_elements(markup)
    text = _resolve_nested(text, _TEMPLATE_MARKS, lambda inner: "")
    text = _resolve_nested("\n" + text, _TABLE_MARKS, lambda inner: "")
    text = _SIMPLE_LINK.sub(lambda link: link[1], text)
    text = _resolve_nested(text, _LINK_MARKS, lambda inner: _shown_by_link(inner, hidden_namespaces))
    text = _TABLE_ROW.sub("", text)  # of tables that a template opened
    text = _WEB_LINK.sub(lambda link: link[1] or "", text)
    text = HTML_TAG.sub(" ", _INLINE_TAG.sub("", text))
    return decode_entities(_DECORATION.sub("", text))


def decode_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _without_hidden_elements(text: str) -> str:
    kept, at = [], 0
    never_closed = set()  # searched for once, or a page of unclosed tags would take quadratic time
    while start := _HIDDEN_START.search(text, at):
        kept.append(text[at : start.start()])
        at = start.end()
        closing = rf"(?i)</{start[1].lower()}\s*>" if start[1] else "-->"
        if start[0][:-1].rstrip().endswith("/") or closing in never_closed:
            continue
        if end := re.compile(closing).search(text, at):
            at = end.end()
        else:
            never_closed.add(closing)
    return "".join([*kept, text[at:]])


def _resolve_nested(text: str, marks: re.Pattern[str], replace: Callable[[str], str]) -> str:
    """Replaces bracketed stretches from the inside out. What is never closed keeps its text."""
    pieces: list[str] = []
    opened: list[int] = []
    at = 0
    for mark in marks.finditer(text):
        pieces.append(text[at : mark.start()])
        at = mark.end()
        if mark[1]:
            opened.append(len(pieces))
        elif opened:
            first = opened.pop()
            if len(opened) < _MAX_DEPTH:
                pieces[first:] = [replace("".join(pieces[first:]))]
    return "".join([*pieces, text[at:]])


def _shown_by_link(link: str, hidden_namespaces: frozenset[str]) -> str:
    target, _, label = link.partition("|")
    prefix, colon, _ = target.strip().partition(":")
    if colon and prefix:
        is_translation = not label and _LANGUAGE.fullmatch(prefix)
        if prefix.strip().lower() in hidden_namespaces or _PICTURE.search(target) or is_translation:
            return ""
    return label or target
