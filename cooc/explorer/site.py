"""What is being explored, and what the pages know about it once and for all."""

import tempfile
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

import pyarrow as pa

from cooc.counts.choice import default_window
from cooc.counts.conditions import ordinal
from cooc.counts.stored import open_counts
from cooc.engine.runtime import Runtime
from cooc.explorer.fields import Field
from cooc.measures.catalog import LRC, MEASURES, NEED_TRUE_EXPECTATION, uses_sliding_windows
from cooc.query.commonest import commonest, language_of_function_words
from cooc.query.tags import tags_of
from cooc.store.environment import Environment, PathLike
from cooc.store.local import LocalPath

_SUGGESTED = 10


class Site:
    def __init__(self, environment: Environment, path: str) -> None:
        self.environment, self.path = environment, path
        self.counts = open_counts(environment.locate(path), environment.notify)
        self.counts.require_text()
        columns = self.counts.groups.fields if self.counts.has("groups") else {}
        self.fields = [Field.of(name, values) for name, values in columns.items()]
        self.tags = tags_of(self.counts)
        self.usual_side = default_window(self.counts).left
        self.making_vectors = threading.Lock()
        self._text_folder: tempfile.TemporaryDirectory[str] | None = None

    def read_corpus(self, runtime: Runtime, paths: Sequence[PathLike]) -> None:
        """Gives counts that keep no text that of their corpus, in a private folder that lasts until `close`."""
        from cooc.jobs.count.text_afterwards import with_text_of  # deferred: kept text needs no compiler

        self._text_folder = tempfile.TemporaryDirectory(prefix="cooc-")
        try:
            self.counts = with_text_of(runtime, self.counts, paths, LocalPath(self._text_folder.name) / "text")
        except BaseException:
            self.close()
            raise
        finally:
            runtime.close()

    def close(self) -> None:
        if self._text_folder:
            self._text_folder.cleanup()

    @property
    def has_read_corpus(self) -> bool:
        return self._text_folder is not None

    @cached_property
    def commonest(self) -> pa.Table:
        return commonest(self.counts)

    @cached_property
    def language(self) -> str | None:
        """The language whose function words can be hidden."""
        return language_of_function_words(self.counts, self.commonest)

    @cached_property
    def measures(self) -> list[str]:
        """Those that these counts can rank by."""
        settings = self.counts.settings
        names = [name for name in MEASURES if settings.sliding_window or not uses_sliding_windows(name)]
        if settings.has_baskets:
            return sorted(names)
        if settings.positions or self.counts.has_kept_text:
            return sorted([*names, LRC])
        return sorted(set(names).difference(NEED_TRUE_EXPECTATION))

    @cached_property
    def default_field(self) -> str | None:
        """The first field that has numbers or dates, or else the first of all."""
        ordered = [field for field in self.fields if any(map(ordinal, field.values))]
        return next((field.name for field in (*ordered, *self.fields)), None)

    def suggestions(self, start: str) -> list[str]:
        """Returns the commonest words that start so, and then the items and joined phrases with a part that does."""
        start = self.counts.spelling.word(start.lstrip())
        if not start:
            return []
        found: Iterator[str] = (word for word in self._spellings if word.startswith(start))
        if self.counts.spelling.has_items or self.counts.spelling.phrases:
            parts = [sign + start for sign in " _/"]
            found = chain(found, (word for word in self._spellings if any(part in word for part in parts)))
        return list(dict.fromkeys(islice(found, _SUGGESTED)))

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
    def _spellings(self) -> list[str]:
        return list(dict.fromkeys(map(self.counts.spelling.untagged, self.commonest["word"].to_pylist())))
