"""What is being explored, and what the pages know about it once and for all."""

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

import pyarrow as pa

from cooc.counts.conditions import condition_for, in_order, ordinal
from cooc.counts.stored import open_counts
from cooc.query.commonest import commonest
from cooc.query.hiding import tags_of
from cooc.store.environment import Environment

_SUGGESTED, _CHOICES = 10, 300


class Site:
    def __init__(self, environment: Environment, path: str, corpus: Sequence[str]) -> None:
        self.environment, self.path, self.corpus = environment, path, list(corpus)
        self.counts = open_counts(environment.locate(path), environment.notify)
        self.counts.require_text()
        for entry in corpus:
            environment.locate(entry).files()  # a wrong path is refused now, not on the first page that needs it
        self.fields = self.counts.groups.fields if self.counts.has("groups") else {}
        self.tags = tags_of(self.counts)
        self.making_vectors = threading.Lock()

    @cached_property
    def commonest(self) -> pa.Table:
        return commonest(self.counts)

    @cached_property
    def _spellings(self) -> list[str]:
        return list(dict.fromkeys(map(self.counts.spelling.untagged, self.commonest["word"].to_pylist())))

    def suggestions(self, start: str) -> list[str]:
        """Returns the commonest words that start so."""
        start = self.counts.spelling.word(start.lstrip())
        if not start:
            return []
        return list(islice((word for word in self._spellings if word.startswith(start)), _SUGGESTED))

    def with_words(self, line: str) -> Iterator[tuple[str, str | None]]:
        """Yields a line in stretches, each with its word if it is one."""
        done = 0
        if not self.counts.spelling.has_items:
            for word, start, end in self.counts.spelling.places(line):
                yield line[done:start], None
                yield line[start:end], word
                done = end
        yield line[done:], None

    @cached_property
    def conditions(self) -> list[str]:
        """Some conditions that can be typed into a group's box. Fields with few values come first."""
        choices = {field: in_order(set(values))[:_CHOICES] for field, values in self.fields.items()}
        fields = sorted(choices, key=lambda field: len(choices[field]))
        return [condition_for(field, value) for field in fields for value in choices[field]]

    @cached_property
    def default_field(self) -> str | None:
        """The first field that has numbers or dates, or else the first of all."""
        for field, values in self.fields.items():
            if any(map(ordinal, values)):
                return field
        return next(iter(self.fields), None)
