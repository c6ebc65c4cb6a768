"""Spells a list's entries as the corpus's words are spelled."""

import re
from collections.abc import Iterable

from cooc.errors import CoocError, Notify
from cooc.lists.table import Table
from cooc.store.location import Location
from cooc.text.terms import Spelling

_TAG = re.compile(r"(?<=\w)[-_/.]([nvjarNVJAR]|NOUN|VERB|ADJ|ADV|PROPN|NN\w*|VB\w?|JJ\w?|RB)$")
_CONVINCING_ENTRIES = 10


def terms_of(entries: list[str], spelling: Spelling, file: Location, notify: Notify) -> list[str]:
    """Returns each entry as a term. A list's tags, as in `cat-n`, are dropped where the corpus's words have none."""
    if spelling.has_tags:
        require_tags(entries, spelling, file)
    elif not _may_keep_tags(spelling) and _end_in_tags(entries):
        example = next(filter(_TAG.search, entries))
        notify(f"{file}: the entries end in tags, so {example!r} is read as {_TAG.sub('', example)!r}.")
        entries = [_TAG.sub("", entry) for entry in entries]
    return list(map(spelling.term, entries))


def pair_terms(
    table: Table, x: int, y: int, spelling: Spelling, file: Location, notify: Notify
) -> list[tuple[str, str]]:
    """Returns the terms in the columns x and y of each row."""
    terms = terms_of(table.column(x) + table.column(y), spelling, file, notify)
    return list(zip(terms[: len(table.rows)], terms[len(table.rows) :], strict=True))


def require_tags(entries: Iterable[str], spelling: Spelling, file: Location) -> None:
    """Refuses an entry without a tag, which would match no word that is counted with its tag."""
    for entry in entries:
        if any("/" not in word for word in spelling.words(entry)):
            raise CoocError(
                f"{file}: {entry[:60]!r} has no tag, and the words are counted with theirs. "
                "Write each as word/TAG, or count without `tags`."
            )


def _may_keep_tags(spelling: Spelling) -> bool:
    """Returns whether the corpus's tokens are taken as they are written, with any tags that they end in."""
    return spelling.on_whitespace and not spelling.is_tagged


def _end_in_tags(entries: list[str]) -> bool:
    """Returns whether nearly all entries end in a part of speech. A few such as `vitamin-a` do not show that."""
    distinct = set(entries)
    tags = [found[1] for found in map(_TAG.search, distinct) if found]
    if len(tags) <= 0.9 * len(distinct):
        return False
    if len(tags) >= _CONVINCING_ENTRIES or any(len(tag) > 1 for tag in tags):
        return True
    return len(tags) > 1 and not {"n", "v", "j"}.isdisjoint(tag.lower() for tag in tags)
