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


def count_files(
    runtime: Runtime,
    inputs: Sequence[PathLike],
    out: PathLike,
    settings: CountSettings,
    overwrite: bool,
    reuse: bool = False,
) -> Stored:
    """With `reuse`, an output that was made from the same files and settings is left as it is."""
    require_scope(settings)
    folder = runtime.locate(out)
    output = Output(folder, "counts", overwrite, map(runtime.locate, inputs), runtime.notify)
    job = CountJob(runtime, TextInput.of_files(runtime, inputs, settings))
    fingerprint = job.fingerprint()
    if reuse and (earlier := up_to_date(folder, "counts", fingerprint, runtime.notify)):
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
        self._runtime, self._text, settings, spelling = runtime, text, text.settings, text.spelling
        request = read_request(runtime, () if pairs else settings.pairs, settings.benchmark, spelling, settings.seed)
        given = [(spelling.term(x), spelling.term(y)) for x, y in pairs]
        self._request = replace(request, pairs=list(dict.fromkeys(request.pairs + given)))
        self._words = sorted({spelling.term(word) for word in words}) or None
        if unfit := [word for word in words if spelling.is_phrase(spelling.term(word)) or not spelling.term(word)]:
            raise CoocError(f"`words` takes single words, and {unfit[0]!r} is none. Only `pairs` takes phrases.")
        if settings.words and not words:
            request.files.append(runtime.locate_list(settings.words))
            self._words = read_words(request.files[-1], spelling, runtime.notify)

    def fingerprint(self) -> str:
        text, request = self._text, self._request
        listing = [(entry.location.uri, entry.size, entry.modified, fields) for entry, _, fields in text.files]
        deciding = replace(text.settings, partitions=None, pairs=(), benchmark=())
        lists = [request.pairs, request.benchmarks, self._words, sorted(text.spelling.phrases)]
        return fingerprint_of([listing, deciding, *lists])

    def run(self, output: Output, fingerprint: str | None = None) -> Stored:
        output.refuse_overlap([*self._request.files, *self._text.locations])
        with output.draft() as draft:
            from cooc.jobs.count.passes import Passes

            passes = Passes(self._runtime, self._text, draft)
            if self._text.settings.scope.knows_its_pairs:
                summary, paired_words = passes.count_listed(self._request.pairs, self._request.topics)
            else:
                summary, paired_words = passes.count_vocabulary(self._words)
            self._save_lists(draft)
            self._warn_of_long_documents(summary.totals["long_documents"])
            described = self._text.described(summary, self._runtime.notify)
            return draft.finish(described | {"paired_words": paired_words, "fingerprint": fingerprint})

    def _save_lists(self, draft: Draft) -> None:
        for name, words in (("listed_words", self._words), ("joined_phrases", sorted(self._text.spelling.phrases))):
            if words:
                draft.write_table(name, pa.table([words], schema=SCHEMAS[name]))
        if self._request.pairs:
            counted = {(min(x, y), max(x, y)) for x, y in self._request.pairs if x and y and x != y}
            if self._text.settings.positions:  # which count each listed word with itself too
                counted |= {(term, term) for pair in self._request.pairs for term in pair if term}
            for name, table in (self._request.tables() | {"listed_pairs": pair_table(sorted(counted))}).items():
                draft.write_table(name, table)

    def _warn_of_long_documents(self, long_documents: int) -> None:
        if long_documents:
            self._runtime.notify(
                f"Documents with more than {LONG_DOCUMENT_TOKENS:,} tokens: {long_documents:,}. They are "
                "counted exactly, but document counts (d, and so pmid, cpmid, spmid and ngd) mean little. "
                "`max_doc_tokens=1500` would cut them."
            )
