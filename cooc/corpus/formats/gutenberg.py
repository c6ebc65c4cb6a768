"""Project Gutenberg puts a header before each book and a licence after it. They are no part of its text."""

import re
from collections.abc import Iterator

_GAP = r"[^\w*]{1,3}"  # a space of any kind
_BOOK = rf"OF{_GAP}(?:(?:THE|THIS){_GAP})?(?:COPYRIGHTED{_GAP})?PROJECT{_GAP}GUTENBERG"
# The oldest books have their licence above them, and no START line.
_SMALL_PRINT_END = r"\*END[* ]THE SMALL PRINT!(?![\s\S]{0,20000}\*\*\* ?START OF).*"
_START = rf"\*\*\*(?:{_GAP})?START{_GAP}{_BOOK}(?:[^*]{{0,400}}\*\*\*|.*)|{_SMALL_PRINT_END}"
# Older books have a closing line of their own above the one with the stars.
_END = rf"(?:\*\*\*(?:{_GAP})?|^)END{_GAP}{_BOOK}"
_START_IN_TEXT = re.compile(_START, re.IGNORECASE)
_END_IN_TEXT = re.compile(_END, re.IGNORECASE | re.MULTILINE)
_START_IN_BYTES = re.compile(_START.encode(), re.IGNORECASE)
_END_IN_BYTES = re.compile(_END.encode(), re.IGNORECASE | re.MULTILINE)
_HEADER_WITHIN = 1 << 16


def notice_for(head: str) -> str | None:
    """Returns what the user is told if a text starts as such a book does."""
    start = _START_IN_TEXT.search(head, 0, _HEADER_WITHIN) if "***" in head or "*END" in head else None
    # A corpus with a document on each line may merely quote the line.
    if not start or head[: start.start()].rpartition("\n")[2].rpartition(">")[2].strip():
        return None
    is_after_book = not head[start.end() :].strip() or _END_IN_TEXT.search(head, 0, start.start())
    if start[0].startswith("*END") and is_after_book:
        return None
    return "is from Project Gutenberg. Only the text between its START and END lines is counted."


def without_licence(text: str) -> str:
    """Returns a book's own text, or any other text as it is."""
    if not notice_for(text):
        return text
    return b"".join(book_text(iter([text.encode(errors="surrogatepass")]))).decode(errors="surrogatepass")


def book_text(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Yields what lies between each START line and the next END line. No piece may end within one of those."""
    is_within_book = False
    for piece in pieces:
        at = 0
        while bound := (_END_IN_BYTES if is_within_book else _START_IN_BYTES).search(piece, at):
            if is_within_book:
                yield piece[at : bound.start()]
            is_within_book = not is_within_book
            at = bound.end()
        if is_within_book:
            yield piece[at:]
