"""The tags that counts know, and what to say of one that they do not."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

import pyarrow as pa

from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.query.concordance.steps import IGNORING_CASE, AllOf, AnyOf, Condition, Query, Test

_TAGS_NAMED = 100


def tags_of(counts: StoredCounts) -> list[str]:
    """Returns the tags of the paired words. There are none unless words were counted with their tags."""
    if not counts.spelling.has_tags:
        return []
    tables = counts.terms("words", counts.settings.min_count)
    return sorted({word.rpartition("/")[2] for rows in tables for word in rows["word"].to_pylist()})


def tags_in_text(counts: StoredCounts) -> list[str]:
    """Returns the tags of the kept text, which has those of its files whatever was counted."""
    from cooc.query.concordance.kept import in_each_segment  # deferred: a word does without it

    return sorted({tag for own in in_each_segment(counts, lambda segment: segment.values_of("tag")) for tag in own})


def matching_tags(known: Sequence[str], patterns: Sequence[str]) -> set[str]:
    """Returns the tags that the patterns stand for. It refuses a pattern that stands for none."""
    wanted = set()
    for pattern in patterns:
        found = {tag for tag in known if fnmatchcase(tag.upper(), pattern.upper())}
        if not found:
            raise CoocError(_no_such_tag(pattern, known))
        wanted |= found
    return wanted


def hint_on_tags(counts: StoredCounts, query: Query) -> str:
    """Returns what to append to the news that a query has no hit. It is "" unless the text lacks one of its tags."""
    tests = [test for step in query for test in _required_tags(step.condition)]
    known = tags_in_text(counts) if tests else []
    for test in tests:
        if not len(test.rows_among(pa.array(known, pa.string()))):
            return " " + _no_such_tag(test.pattern.removeprefix(IGNORING_CASE), known)
    return ""


def hint_on_tagged_word(counts: StoredCounts, entry: str) -> str:
    """Returns what to append to the news that an entry such as `time/NN` has no hit. It is "" for any other entry."""
    from cooc.query.concordance.kept import in_each_segment  # deferred, as above

    word, _, tag = entry.strip().rpartition("/")
    if not (word and tag and all(in_each_segment(counts, lambda segment: segment.has("tag")))):
        return ""
    known = tags_in_text(counts)
    if not any(fnmatchcase(name.upper(), tag.upper()) for name in known):
        return " " + _no_such_tag(tag, known)
    if counts.spelling.has_tags:
        return ""
    return f' These words were counted without their tags. Give the query [word="{word}" & tag="{tag}"].'


def _required_tags(condition: Condition) -> Iterator[Test]:
    """Yields the tests of a tag, but for negated ones, which an unknown tag cannot make fail."""
    if isinstance(condition, Test) and condition.column == "tag":
        yield condition
    elif isinstance(condition, AllOf | AnyOf):
        for inner in condition.conditions:
            yield from _required_tags(inner)


def _no_such_tag(pattern: str, known: Sequence[str]) -> str:
    return f"No word has the tag {pattern!r}. Choose from {', '.join(known[:_TAGS_NAMED])}."
