"""Strips MediaWiki markup down to the text that a reader sees.

Full parsers manage about a megabyte a second and slow down sharply on deep or unclosed nesting. Here a kernel resolves
the nesting in one pass, and leaves the few templates and links that need a rule between two marks.
"""

import re
from collections.abc import Callable

from cooc.corpus.formats.loose_xml import decode_entities
from cooc.kernels import markup

_NOT_PROSE = "ref|references|math|chem|ce|gallery|timeline|imagemap|score|graph|hiero|syntaxhighlight|source|table"
_NOT_PROSE += "|templatedata|templatestyles|mapframe|maplink|inputbox|categorytree|includeonly|style|script"
_INLINE = "a|abbr|b|bdi|big|cite|code|del|dfn|em|font|i|ins|kbd|mark|nowiki|q|s|samp|small|span|strike|strong"
_INLINE += "|sub|sup|tt|u|var|wbr"
_BLOCK = "blockquote|br|caption|center|dd|div|dl|dt|h1|h2|h3|h4|h5|h6|hr|li|noinclude|ol|onlyinclude|p|poem|pre"
_BLOCK += "|section|tbody|td|th|thead|tr|ul"

HTML_TAG = re.compile(rf"</?(?:{_NOT_PROSE}|{_INLINE}|{_BLOCK})(?:[\s/][^<>]*)?>", re.IGNORECASE)
_LEFT_TO_RULES = re.compile("\x01([^\x01\x02]*)\x02")
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z-]+)?|simple")
_PICTURE = re.compile(r"\.(jpe?g|png|gif|svg|tiff?|webp|og[gv]|webm|pdf)\s*$", re.IGNORECASE)
_SWITCH = re.compile(r"__([^\W\d_]+(?:_[^\W\d_]+){0,5})__")  # as __NOTOC__, in any language
_CONVERSION = re.compile(r"-\{([^{}]*)\}-")
_VARIANT = re.compile(r"(?:[^;:]*=>)?\s*(?:zh|sr|kk|ku|uz|tg|iu|gan|shi|crh)(?:-[a-zA-Z]+)?\s*:([^;]*)")
_RANGE_WORDS = {"to", "and", "or", "by", "x", "×", "-", "–", "to(-)", "and(-)"}
# Each starts with a fixed character, which is what makes a search fast.
_LEFTOVERS = [
    (re.compile(r"\n[|!][^\n]*"), ""),  # rows of a table that a template opened
    (re.compile(r"\[(?:https?:|ftp:)?//[^][\s]*(?:[ \t]([^][\n]*))?\]"), r"\1"),
    (re.compile(r"https?://[^\s<>]+"), ""),
    (re.compile(r"ftp://[^\s<>]+"), ""),
]


def _quantity(arguments: list[str]) -> list[str]:
    """Returns the amount or range, and its unit as it was typed. What it converts to is not worked out."""
    is_range = len(arguments) > 1 and arguments[1].strip() in _RANGE_WORDS
    return arguments[:4] if is_range else arguments[:2]


def _first(arguments: list[str]) -> list[str]:
    return arguments[:1]


def _after_language(arguments: list[str]) -> list[str]:
    """Returns the last argument, unless the language's code is the only one."""
    return arguments[-1:] if len(arguments) > 1 else []


# The templates that show running text, and which of their unnamed arguments that is. All others are dropped.
_SHOWN: dict[str, Callable[[list[str]], list[str]]] = {
    **dict.fromkeys(("formatnum", "nowrap", "nobr", "small", "smaller", "lang-"), _first),
    **dict.fromkeys(("lang", "transl", "transliteration"), _after_language),
    **dict.fromkeys(("convert", "cvt"), _quantity),
}
_STRIPPER = markup.Stripper(_NOT_PROSE.split("|"), _INLINE.split("|"), _BLOCK.split("|"), list(_SHOWN))


def plain_text(wikitext: str, hidden_namespaces: frozenset[str]) -> str:
    """Drops templates, tables, references, formulas, pictures and categories; keeps what links show."""

    def shown(found: re.Match[str]) -> str:
        kind, content = found[1][:1], found[1][1:]
        return _shown_by_link(content, hidden_namespaces) if kind == "[" else _shown_by_template(content)

    text = _STRIPPER.strip(wikitext)
    while True:  # from the inside out; the kernel bounds the depth
        text, resolved = _LEFT_TO_RULES.subn(shown, text)
        if not resolved:
            break
    for pattern, replacement in _LEFTOVERS:
        text = pattern.sub(replacement, text)
    return decode_entities(without_directives(text))


def without_directives(text: str) -> str:
    """Drops switches such as `__NOTOC__`, and keeps one spelling of `-{zh-hans:…; zh-hant:…}-`."""
    if "__" in text:
        text = _SWITCH.sub(lambda switch: "" if switch[1].isupper() else switch[0], text)
    if "-{" in text:
        for _ in range(2):  # one may hold another
            text = _CONVERSION.sub(_shown_by_conversion, text)
    return text


def _shown_by_conversion(conversion: re.Match[str]) -> str:
    flags, _, rule = conversion[1].rpartition("|")
    if not {"H", "T", "-"}.isdisjoint(flags.replace(" ", "").split(";")):  # these only set a rule or the title
        return ""
    variant = None if flags.strip() == "R" else _VARIANT.match(rule)
    return variant[1].strip() if variant else rule


def _shown_by_template(content: str) -> str:
    name, *arguments = content.replace("formatnum:", "formatnum|").split("|")
    family, dash, _ = name.strip().lower().partition("-")  # lang-de is known as lang-
    choose_shown = _SHOWN.get(family + dash)
    if choose_shown is None:
        return ""
    unnamed = []
    for argument in arguments:
        key, equals, value = argument.partition("=")
        if not equals:
            unnamed.append(argument)
        elif key.strip().isdigit():  # 1=text is the first unnamed one
            unnamed.append(value)
    return " ".join(choose_shown(unnamed))


def _shown_by_link(link: str, hidden_namespaces: frozenset[str]) -> str:
    target, _, anchor_text = link.partition("|")
    prefix = target.strip().partition(":")[0]
    is_translation = not anchor_text and _LANGUAGE.fullmatch(prefix)
    is_hidden = prefix.strip().lower() in hidden_namespaces or is_translation or _PICTURE.search(target)
    if prefix and is_hidden:
        return ""
    return anchor_text if anchor_text else target
