"""Resolves the nesting of wiki markup in one pass.

Text is copied to the output, and a stack notes where each open template, table or link began there. Closing one
rewrites the output from that place: it is dropped, cut down to its shown text, or left between two marks for Python.
"""

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel, step

OPENING_MARK, CLOSING_MARK = 1, 2  # bytes that XML cannot hold
_TEMPLATE, _TABLE, _LINK = 0, 1, 2
_HIDDEN, _INLINE, _BLOCK = 0, 1, 2
_MAX_DEPTH = 40  # MediaWiki's own limit on nested expansion is of this order
_LESS, _GREATER, _SLASH, _BANG, _DASH, _BAR, _COLON, _QUOTE, _SPACE, _TAB, _NEWLINE = b"<>/!-|:' \t\n"
_BRACE, _END_BRACE, _BRACKET, _END_BRACKET = b"{}[]"
_PREFIX = 3  # letters by which a template's name is recognised here


def _key(name: str) -> int:
    key = 0
    for byte in name.encode():
        key = (key * 131 + (byte | 32)) % (1 << 55)
    return key


class Stripper:
    def __init__(self, hidden: list[str], inline: list[str], block: list[str], shown_templates: list[str]) -> None:
        kinds = {_HIDDEN: hidden, _INLINE: inline, _BLOCK: block}
        self._tags = np.array([(_key(name), kind) for kind, names in kinds.items() for name in names], np.int64)
        self._templates = np.array([_key(name[:_PREFIX]) for name in shown_templates], np.int64)
        self._is_special = np.isin(np.arange(256), list(b"<{}[]'\n\x01\x02"))

    def strip(self, wikitext: str) -> str:
        text = np.frombuffer(b"\n" + wikitext.encode() + bytes(4), np.uint8)
        out, stack = np.empty(len(text) + 4, np.uint8), np.empty((len(text) // 2, 2), np.int32)
        never_closed = np.zeros(len(self._tags) + 1, np.bool_)
        size = _strip(text, self._is_special, self._tags, self._templates, never_closed, stack, out)
        return str(out[:size].data, "utf-8")


@step
def _name_at(text: Array, at: int, most: int) -> tuple[int, int]:
    """The key of the letters and digits from `at` on, and where they end."""
    key, end = 0, at + most
    while at < end and (97 <= text[at] | 32 <= 122 or 48 <= text[at] <= 57):
        key, at = (key * 131 + (text[at] | 32)) % (1 << 55), at + 1
    return key, at


@step
def _tag_at(text: Array, at: int, tags: Array) -> tuple[int, int]:
    """Which known tag starts at `at`, or -1; and where it ends."""
    key, end = _name_at(text, at + 1 + (text[at + 1] == _SLASH), 20)
    if text[end] == _GREATER or text[end] == _SLASH or text[end] <= _SPACE:
        while text[end] != _GREATER and text[end] != _LESS and text[end] != 0:
            end += 1
        for tag in range(len(tags) if text[end] == _GREATER else 0):
            if tags[tag, 0] == key:
                return tag, end + 1
    return -1, at


@step
def _past_closing(text: Array, start: int, tag: int, tags: Array, never_closed: Array) -> int:
    """Where the element, or with tag -1 the comment, ends. One that never does is searched for only once."""
    for at in range(start, 0 if never_closed[tag] else len(text) - 4):
        if tag < 0 and text[at] == _DASH and text[at + 1] == _DASH and text[at + 2] == _GREATER:
            return at + 3
        if tag >= 0 and text[at] == _LESS and text[at + 1] == _SLASH:
            found, end = _tag_at(text, at, tags)
            if found == tag:
                return end
    never_closed[tag] = True
    return start


@step
def _marked(out: Array, start: int, size: int, kind: int) -> int:
    """Puts out[start:size] between the marks, with the byte that opened it in front."""
    for at in range(size - 1, start - 1, -1):
        out[at + 2] = out[at]
    out[start], out[start + 1], out[size + 2] = OPENING_MARK, kind, CLOSING_MARK
    return size + 3


@step
def _close_template(out: Array, start: int, size: int, shown: Array) -> int:
    name = start
    while name < size and out[name] <= _SPACE:
        name += 1
    key, _ = _name_at(out, name, min(_PREFIX, size - name))
    for known in shown:
        if known == key:
            return _marked(out, start, size, _BRACE)
    return start


@step
def _close_link(out: Array, start: int, size: int) -> int:
    for bar in range(start, size):
        if out[bar] == _COLON or out[bar] == OPENING_MARK:
            return _marked(out, start, size, _BRACKET)
        if out[bar] == _BAR:
            for at in range(bar + 1, size):
                out[at - (bar + 1 - start)] = out[at]
            return size - (bar + 1 - start) if bar + 1 < size else bar
    return size


@kernel
def _strip(
    text: Array, is_special: Array, tags: Array, shown: Array, never_closed: Array, stack: Array, out: Array
) -> int:
    at = size = depth = templates = tables = 0
    while at < len(text) - 4:
        byte, following = text[at], text[at + 1]
        top = stack[depth - 1, 0] if depth else -1
        opens = closes = -1
        if not is_special[byte]:
            pass
        elif byte == _LESS and following == _BANG and text[at + 2] == _DASH and text[at + 3] == _DASH:
            at = _past_closing(text, at + 4, -1, tags, never_closed)
            continue
        elif byte == _LESS:
            tag, end = _tag_at(text, at, tags)
            if tag >= 0:
                opens_hidden = tags[tag, 1] == _HIDDEN and following != _SLASH and text[end - 2] != _SLASH
                at = _past_closing(text, end, tag, tags, never_closed) if opens_hidden else end
                out[size] = _SPACE
                size += tags[tag, 1] == _BLOCK
                continue
        elif byte <= CLOSING_MARK or (byte == _QUOTE and (following == _QUOTE or text[at - 1] == _QUOTE)):
            at += 1
            continue
        elif byte == _NEWLINE:
            first = at + 1
            while text[first] == _SPACE or text[first] == _TAB or text[first] == _COLON:
                first += 1
            if text[first] == _BRACE and text[first + 1] == _BAR:
                opens, at = _TABLE, first
            elif text[first] == _BAR and text[first + 1] == _END_BRACE and tables and top != _TEMPLATE:
                closes, at = _TABLE, first
        elif byte == following and byte | 32 == _BRACE:  # a bracket differs from a brace in that bit alone
            opens = _TEMPLATE if byte == _BRACE else _LINK
        elif byte == following == _END_BRACE:
            if not templates:
                at += 2
                continue
            closes = _TEMPLATE
        elif byte == following == _END_BRACKET and (text[at + 2] != byte or text[at + 3] == byte):
            if top != _LINK:
                at += 2
                continue
            closes = _LINK

        if opens >= 0:
            stack[depth, 0], stack[depth, 1] = opens, size
            depth, at = depth + 1, at + 2
            templates, tables = templates + (opens == _TEMPLATE), tables + (opens == _TABLE)
        elif closes >= 0:
            while True:  # whatever was left open inside it ends with it
                depth -= 1
                templates, tables = templates - (stack[depth, 0] == _TEMPLATE), tables - (stack[depth, 0] == _TABLE)
                if stack[depth, 0] == closes:
                    break
            start, at = np.int64(stack[depth, 1]), at + 2
            if closes == _LINK:
                size = _close_link(out, start, size) if depth < _MAX_DEPTH else size
            else:
                size = _close_template(out, start, size, shown) if closes == _TEMPLATE and depth < _MAX_DEPTH else start
        else:
            out[size] = byte
            size, at = size + 1, at + 1
    return size
