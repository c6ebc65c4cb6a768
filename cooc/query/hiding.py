"""Hides words by their tag or by a stop list. That changes no count."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.query.settings import HidingSettings
from cooc.store.environment import Environment

IsHidden = Callable[[str], bool]


def hiding(environment: Environment, counts: StoredCounts, settings: HidingSettings) -> IsHidden | None:
    """Returns the test for a hidden word, or None if no word is hidden."""
    if not (settings.tag or settings.stop_words):
        return None
    wanted_tags = _tags_among(counts, settings.tag) if settings.tag else None
    stop_words = _read_stop_words(environment, counts, settings.stop_words) if settings.stop_words else set()

    def is_hidden(word: str) -> bool:
        if wanted_tags is not None and word.rpartition("/")[2] not in wanted_tags:
            return True
        return counts.spelling.untagged(word) in stop_words or word.lower() in stop_words

    return is_hidden


def tags_of(counts: StoredCounts) -> list[str]:
    if not counts.spelling.has_tags:
        return []
    tables = counts.terms("words", counts.settings.min_count)
    return sorted({word.rpartition("/")[2] for rows in tables for word in rows["word"].to_pylist()})


def _tags_among(counts: StoredCounts, patterns: Sequence[str]) -> set[str]:
    if not counts.spelling.has_tags:
        raise CoocError(f"`tag` needs tags, which {counts.folder} lacks. Count a tagged corpus with `tags=True`.")
    known = tags_of(counts)
    wanted = set()
    for pattern in patterns:
        found = {tag for tag in known if fnmatchcase(tag.upper(), pattern.upper())}
        if not found:
            raise CoocError(f"No word has the tag {pattern!r}. Choose from {', '.join(known[:100])}.")
        wanted |= found
    return wanted


def _read_stop_words(environment: Environment, counts: StoredCounts, path: str) -> set[str]:
    from cooc.lists.readers import read_stop_words  # deferred: most questions read no list

    return read_stop_words(environment.locate_list(path), replace(counts.spelling, has_tags=False), environment.notify)
