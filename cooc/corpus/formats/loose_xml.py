"""Entities and attributes in files that only look like XML, which a parser would refuse."""

import html
import re

_ENTITY = re.compile(r"&#?\w{1,10};")
# A value may hold quotes that nobody escaped, so it ends only before the next attribute or the end of the tag.
_VALUE_END = r"(?=\s+[\w:.-]+\s*=|\s*/?>)"
_ATTRIBUTE = re.compile(
    rf"""\s([\w:.-]+)\s*=\s*(?:"(.*?)(?:"{_VALUE_END}|$)|'(.*?)(?:'{_VALUE_END}|$)|([^\s>]*[^\s>/]))"""
)


def decode_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def attributes_of(tag: str) -> dict[str, str]:
    """Returns the attributes of an opening tag, whose values may be in double quotes, single quotes or none."""
    return {name: decode_entities("".join(spellings)) for name, *spellings in _ATTRIBUTE.findall(tag)}
