"""The count job from end to end: check everything, run the passes, commit.

Heavy imports wait until the checks have passed, so that a mistake is reported at once.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import pyarrow as pa

from cooc.counts.settings import CountSettings
from cooc.engine.runtime import Runtime
from cooc.errors import CoocError
from cooc.limits import LONG_DOCUMENT_TOKENS
from cooc.lists.readers import read_words
from cooc.lists.request import pair_table, read_request
from cooc.scan.text_input import TextInput
from cooc.store.draft import Draft
from cooc.store.environment import PathLike
from cooc.store.output import Output
from cooc.store.stored import Stored
from cooc.store.tables import SCHEMAS
from cooc.text.terms import Spelling

if TYPE_CHECKING:
    from cooc.scan.task import Summary


def count_files(
    runtime: Runtime,
    inputs: Sequence[PathLike],
    out: PathLike,
    settings: CountSettings,
    overwrite: bool,
    reuse: bool = False,
) -> Stored:
    """Counts the files, or the table that the settings name, into `out`."""
    require_scope(settings)
    output = Output(runtime.locate(out), "counts", overwrite, map(runtime.locate, inputs), runtime.notify, reuse)
    return CountJob(runtime, TextInput.of_inputs(runtime, inputs, settings)).run(output)


def require_scope(settings: CountSettings) -> None:
    if not (settings.pairs or settings.benchmark or settings.words or settings.all_pairs):
        raise CoocError("Say what to count: `pairs=FILE`, `benchmark=KIND:PATH`, `words=FILE` or `all_pairs=True`.")


class CountJob:
    """Creating one reads the lists. `pairs` and `words` from memory stand in for the files that the settings name."""

    def __init__(
        self, runtime: Runtime, text: TextInput, pairs: Sequence[tuple[str, str]] = (), words: Sequence[str] = ()
    ) -> None:
        self._runtime = runtime
        self._text = text
        settings = text.settings
        spelling = text.spelling

        pair_files = () if pairs else settings.pairs
        request = read_request(runtime, pair_files, settings.benchmark, spelling, settings.seed)
        given_pairs = [(spelling.term(x), spelling.term(y)) for x, y in pairs]
        self._request = replace(request, pairs=list(dict.fromkeys(request.pairs + given_pairs)))

        self._words: list[str] | None = None
        if words:
            self._words = _single_words(words, spelling)
        elif settings.words:
            word_file = runtime.locate_list(settings.words)
            self._request.files.append(word_file)
            self._words = read_words(word_file, spelling, runtime.notify)

    def run(self, output: Output) -> Stored:
        """Counts into a draft of the output, and commits it. An output that can be reused is left as it is."""
        text, request = self._text, self._request
        output.refuse_overlap([*request.files, *text.locations])
        deciding = replace(text.settings, partitions=None, pairs=(), benchmark=())
        fingerprint = text.fingerprint(output, deciding, request.pairs, request.benchmarks, self._words)
        if earlier := output.up_to_date(fingerprint):
            return earlier
        with output.draft() as draft:
            summary, paired_words = self._count(draft)
            self._save_lists(draft)
            self._warn_of_long_documents(summary.totals["long_documents"])
            content = {
                "paired_words": paired_words,
                "sample_limit": summary.sample_limit,
                "conditions": text.conditions,
                "fingerprint": fingerprint,
            }
            return draft.finish(text.described(summary, self._runtime.notify) | content)

    def _count(self, draft: Draft) -> tuple["Summary", int]:
        """Writes the counted tables. Returns the summary of the corpus, and how many terms were paired."""
        from cooc.jobs.count.empty import write_empty_tables
        from cooc.jobs.count.passes import count_listed_pairs, count_vocabulary_pairs
        from cooc.scan.first_pass import EmptyCorpus

        runtime, text, request = self._runtime, self._text, self._request
        try:
            if text.settings.scope.knows_its_pairs:
                return count_listed_pairs(runtime, text, draft, request.pairs, request.topics)
            return count_vocabulary_pairs(runtime, text, draft, self._words)
        except EmptyCorpus as empty:
            if not text.settings.allow_empty:
                raise CoocError(f"{empty} If that may happen, pass `allow_empty=True`.") from None
            write_empty_tables(text.settings, draft)
            return empty.summary, 0

    def _save_lists(self, draft: Draft) -> None:
        """Stores what was listed, so that a reader can tell a pair that never met from one that was not counted."""
        word_lists = {"listed_words": self._words, "joined_phrases": sorted(self._text.spelling.phrases)}
        for name, words in word_lists.items():
            if words:
                draft.write_table(name, pa.table([words], schema=SCHEMAS[name]))
        if self._request.pairs:
            tables = self._request.tables() | {"listed_pairs": pair_table(self._counted_pairs())}
            for name, table in tables.items():
                draft.write_table(name, table)

    def _counted_pairs(self) -> list[tuple[str, str]]:
        """Returns the listed pairs as the tables hold them: once each, and with x before y."""
        counted = set()
        for x, y in self._request.pairs:
            if x and y and x != y:
                counted.add((min(x, y), max(x, y)))
            if self._text.settings.positions:  # which count each listed word with itself too
                counted.update((term, term) for term in (x, y) if term)
        return sorted(counted)

    def _warn_of_long_documents(self, long_documents: int) -> None:
        if long_documents:
            self._runtime.notify(
                f"Documents with more than {LONG_DOCUMENT_TOKENS:,} tokens: {long_documents:,}. They are "
                "counted exactly, but document counts (d, and so pmid, cpmid, spmid and ngd) mean little. "
                "`max_doc_tokens=1500` would cut them."
            )


def _single_words(entries: Sequence[str], spelling: Spelling) -> list[str]:
    """Returns the different words that the entries make, in order. It refuses an entry that is not one word."""
    words = set()
    for entry in entries:
        term = spelling.term(entry)
        if not term or spelling.is_phrase(term):
            raise CoocError(f"`words` takes single words, and {entry!r} is none. Only `pairs` takes phrases.")
        words.add(term)
    return sorted(words)
