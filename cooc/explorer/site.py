"""What is being explored, and what the pages know about it once and for all."""

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

import pyarrow as pa

from cooc.counts.conditions import condition_for, in_order, ordinal
from cooc.counts.stored import open_counts
from cooc.query.nodes import tags_of
from cooc.store.environment import Environment

_SUGGESTED, _CHOICES = 10, 300


class Site:
    def __init__(self, environment: Environment, path: str, corpus: Sequence[str]) -> None:
        self.environment, self.path, self.corpus = environment, path, list(corpus)
        self.counts = open_counts(environment.locate(path), environment.notify)
        for entry in corpus:
            environment.locate(entry).files()  # a wrong path is refused now, not on the first page that needs it
        self.fields = self.counts.groups.fields if self.counts.has("groups") else {}
        self.tags = tags_of(self.counts)
        self.making_vectors = threading.Lock()

    @cached_property
    def frequent(self) -> pa.Table:
        """The word table's rows from the most frequent down, without its long tail."""
        least = max(1, self.counts.totals["tokens"] // 10_000_000)
        rows = pa.concat_tables(self.counts.terms("words", least))
        return rows.sort_by([("f", "descending"), ("word", "ascending")])

    @cached_property
    def _spelled(self) -> list[str]:
        return list(dict.fromkeys(map(self.counts.spelling.untagged, self.frequent["word"].to_pylist())))

    def suggestions(self, start: str) -> list[str]:
        start = self.counts.spelling.word(start.lstrip())
        return list(islice((word for word in self._spelled if word.startswith(start)), _SUGGESTED)) if start else []

    def with_words(self, text: str) -> Iterator[tuple[str, str | None]]:
        """A line in pieces, each with its word if it is one."""
        done = 0
        for word, start, end in self.counts.spelling.places(text) if not self.counts.spelling.has_items else ():
            yield from ((text[done:start], None), (text[start:end], word))
            done = end
        yield text[done:], None

    @cached_property
    def conditions(self) -> list[str]:
        """Some that can be typed into a group's box."""
        values = {field: in_order(set(values))[:_CHOICES] for field, values in self.fields.items()}
        return [
            condition_for(field, value)
            for field in sorted(values, key=lambda f: len(values[f]))
            for value in values[field]
        ]

    @cached_property
    def usual_field(self) -> str | None:
        """The first that has numbers or dates, or else the first."""
        ordered = (field for field, values in self.fields.items() if any(map(ordinal, values)))
        return next(ordered, next(iter(self.fields), None))
