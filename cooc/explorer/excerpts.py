"""What is shown of a line's context: a short excerpt beside the hit, and all of it on a click."""

from collections.abc import Iterator
from typing import NamedTuple

from cooc.query.concordance.context import Context, Marks

_CHARACTERS = 48  # on each side, unless the second word of a pair stands further off


class Stretch(NamedTuple):
    text: str
    is_marked: bool


def before(context: Context) -> Iterator[Stretch]:
    """Yields the end of the left context, from the start of a word."""
    text = context.left
    start = max(0, len(text) - _CHARACTERS)
    if start and (space := text.find(" ", start - 1, start + _CHARACTERS // 2)) >= 0:
        start = space + 1
    start = min([start, *(first for first, _ in context.left_marks)])
    return stretches(text, context.left_marks, start)


def after(context: Context) -> Iterator[Stretch]:
    """Yields the start of the right context, up to the end of a word."""
    text = context.right
    end = _CHARACTERS
    if end < len(text) and (space := text.rfind(" ", end // 2, end + 1)) >= 0:
        end = space
    end = max([end, *(last for _, last in context.right_marks)])
    return stretches(text[:end], context.right_marks)


def stretches(text: str, marks: Marks, start: int = 0) -> Iterator[Stretch]:
    """Cuts the text at the marks, which may overlap."""
    for first, end in sorted(marks):
        if end > start:
            yield Stretch(text[start:first], False)
            yield Stretch(text[max(start, first) : end], True)
            start = end
    yield Stretch(text[start:], False)
