"""The count job from end to end: check everything, run the passes, commit.

Heavy imports wait until the checks have passed, so that a mistake is reported at once.
"""

from collections.abc import Sequence
from dataclasses import replace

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
from cooc.store.manifest import fingerprint_of
from cooc.store.output import Output, up_to_date
from cooc.store.stored import Stored
from cooc.store.tables import SCHEMAS
from cooc.text.terms import Spelling


def count_files(
    runtime: Runtime,
    inputs: Sequence[PathLike],
    out: PathLike,
    settings: CountSettings,
    overwrite: bool,
    reuse: bool = False,
) -> Stored:
    """Counts the files into `out`.

    With `reuse`, an output that was made from the same files and settings is left as it is.
    """
    require_scope(settings)
    folder = runtime.locate(out)
    output = Output(folder, "counts", overwrite, map(runtime.locate, inputs), runtime.notify)
    job = CountJob(runtime, TextInput.of_files(runtime, inputs, settings))
    fingerprint = job.fingerprint()
    if reuse:
        earlier = up_to_date(folder, "counts", fingerprint, runtime.notify)
        if earlier:
            return earlier
    return job.run(output, fingerprint)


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

    def fingerprint(self) -> str:
        """Returns a digest of all that decides the counts: the files, the settings and what the lists hold."""
        text = self._text
        listing = [
            (entry.location.uri, entry.size, entry.modified, {**fields, **of_members})
            for entry, _, fields, of_members in text.files
        ]
        deciding = replace(text.settings, partitions=None, pairs=(), benchmark=())
        lists = [self._request.pairs, self._request.benchmarks, self._words, sorted(text.spelling.phrases)]
        return fingerprint_of([listing, deciding, *lists])

    def run(self, output: Output, fingerprint: str | None = None) -> Stored:
        """Counts into a draft of the output, and commits it."""
        runtime, text, request = self._runtime, self._text, self._request
        output.refuse_overlap([*request.files, *text.locations])
        with output.draft() as draft:
            from cooc.jobs.count.passes import count_listed_pairs, count_vocabulary_pairs

            if text.settings.scope.knows_its_pairs:
                summary, paired_words = count_listed_pairs(runtime, text, draft, request.pairs, request.topics)
            else:
                summary, paired_words = count_vocabulary_pairs(runtime, text, draft, self._words)
            self._save_lists(draft)
            self._warn_of_long_documents(summary.totals["long_documents"])
            described = text.described(summary, runtime.notify)
            return draft.finish(described | {"paired_words": paired_words, "fingerprint": fingerprint})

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
