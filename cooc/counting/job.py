"""The count job from end to end: check everything, run the passes, commit.

Heavy imports wait until the checks have passed, so that a mistake is reported at once.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from cooc.corpus.source import Source
from cooc.corpus.survey import Surveyed, survey, tell_doubts, with_tokenizer
from cooc.counting.request import pair_table, read_request
from cooc.counting.settings import CountSettings
from cooc.engine.runtime import PathLike, Runtime
from cooc.errors import CoocError
from cooc.limits import LONG_DOCUMENT_TOKENS
from cooc.lists.readers import read_words
from cooc.settings.options import flag_of
from cooc.store.draft import Draft
from cooc.store.local import LocalPath
from cooc.store.location import Location
from cooc.store.manifest import fingerprint_of
from cooc.store.output import Output, up_to_date
from cooc.store.stored import Stored
from cooc.store.tables import SCHEMAS
from cooc.text.terms import TOKEN_RULES, is_phrase

if TYPE_CHECKING:
    from cooc.corpus.plan import Corpus


def count_files(
    runtime: Runtime,
    inputs: Sequence[PathLike],
    out: PathLike,
    settings: CountSettings,
    overwrite: bool,
    reuse: bool = False,
) -> Stored:
    """With `reuse`, an output that was made from the same files and settings is left as it is."""
    _require_scope(settings)
    locations, folder = [runtime.locate(path) for path in inputs], runtime.locate(out)
    output = Output(folder, "counts", overwrite, locations, runtime.notify)
    with runtime.step("Looking at the files"):
        files = survey(locations, settings, runtime.notify)
    job = _Job(runtime, with_tokenizer(settings, files))
    behind_links = [file.entry.location for file in files if isinstance(file.entry.location, LocalPath)]
    output.refuse_overlap([*job.request.files, *behind_links])

    listing = [(entry.location.uri, entry.size, entry.modified) for entry, _ in files]
    deciding = replace(job.settings, partitions=None, pairs=(), benchmark=())
    fingerprint = fingerprint_of([listing, deciding, job.request.pairs, job.request.benchmarks, job.words])
    if reuse and (earlier := up_to_date(folder, "counts", fingerprint, runtime.notify)):
        return earlier
    runtime.start_early(is_light=not reuse)  # a study goes on to score in the same JVM

    def corpus() -> "Corpus":
        from cooc.corpus.plan import corpus_of_files

        return corpus_of_files(runtime.engine, files, job.settings, settings.partitions)

    return job.run(output, corpus, files, fingerprint)


def count_frame(
    runtime: Runtime,
    frame: Any,
    out: PathLike,
    settings: CountSettings,
    overwrite: bool,
    pairs: Sequence[tuple[str, str]],
    words: Sequence[str],
) -> Stored:
    """`pairs` and `words` are entries from memory, which stand in for the files that the settings name."""
    from cooc.corpus.plan import corpus_of_frame

    _require_scope(settings)
    for name, declared in settings.options().items():
        if declared.needs_files and getattr(settings, name) != getattr(CountSettings, name):
            raise CoocError(f"{name} is for files, not for a DataFrame. Drop it, or use cooc count {flag_of(name)}.")
    if settings.tokenizer == "tagger":
        raise CoocError("The tokenizer 'tagger' needs vertical or CoNLL-U files. For tokenized text, use 'whitespace'.")
    job, engine = _Job(runtime, with_tokenizer(settings, []), pairs, words), runtime.engine
    corpus = corpus_of_frame(engine, frame, settings.text_column, settings.partitions)
    read_from = [runtime.locate(file) for file in engine.input_files(frame) if runtime.can_reach(file)]
    output = Output(runtime.locate(out), "counts", overwrite, [*read_from, *job.request.files], runtime.notify)
    return job.run(output, lambda: corpus, [], None)


def _require_scope(settings: CountSettings) -> None:
    if not (settings.pairs or settings.benchmark or settings.words or settings.all_pairs):
        raise CoocError("Say what to count: --pairs FILE, --benchmark KIND:PATH, --words FILE or --all-pairs.")


class _Job:
    """Creating one reads the lists."""

    def __init__(
        self,
        runtime: Runtime,
        settings: CountSettings,
        pairs: Sequence[tuple[str, str]] = (),
        words: Sequence[str] = (),
    ) -> None:
        self._runtime, self.settings, spelling = runtime, settings, settings.spelling
        request = read_request(runtime, () if pairs else settings.pairs, settings.benchmark, spelling, settings.seed)
        given = [(spelling.term(x), spelling.term(y)) for x, y in pairs]
        self.request = replace(request, pairs=list(dict.fromkeys(request.pairs + given)))
        self.words = sorted({spelling.term(word) for word in words}) or None
        if unfit := [word for word in words if is_phrase(spelling.term(word)) or not spelling.term(word)]:
            raise CoocError(f"`words` takes single words, and {unfit[0]!r} is none. Only `pairs` takes phrases.")
        if settings.words and not words:
            request.files.append(runtime.locate_list(settings.words))
            self.words = read_words(request.files[-1], spelling, runtime.notify)

    def run(
        self, output: Output, corpus: Callable[[], "Corpus"], files: list[Surveyed], fingerprint: str | None
    ) -> Stored:
        settings = self.settings
        with output.draft() as draft:
            from cooc.counting.passes import Passes

            passes = Passes(self._runtime, settings, draft)
            if settings.scope.knows_its_pairs:
                summary, paired_words = passes.count_listed(corpus(), self.request.pairs)
            else:
                summary, paired_words = passes.count_vocabulary(corpus(), self.words)
            self._save_lists(draft)
            self._warn_of_long_documents(summary.totals["long_documents"])
            sources = [file.source or summary.sources[file.entry.location.uri] for file in files]
            tell_doubts(
                [source for source, file in zip(sources, files, strict=True) if not file.source], self._runtime.notify
            )
            return draft.finish(
                {
                    "totals": {name: summary.totals[name] or None for name in ("tokens", "documents", "windows")},
                    "paired_words": paired_words,
                    "settings": {"scope": settings.scope.name, **asdict(settings)},
                    "token_rules": TOKEN_RULES,
                    "skipped": _reasons(summary.tally, "_skipped"),
                    "repaired": _reasons(summary.tally, "_repaired"),
                    "inputs": list(map(_described, files, sources)),
                    "fingerprint": fingerprint,
                }
            )

    def _save_lists(self, draft: Draft) -> None:
        if self.words is not None:
            draft.write_table("listed_words", pa.table([self.words], schema=SCHEMAS["listed_words"]))
        if self.request.pairs:
            counted = {(min(x, y), max(x, y)) for x, y in self.request.pairs if x and y and x != y}
            for name, table in (self.request.tables() | {"listed_pairs": pair_table(sorted(counted))}).items():
                draft.write_table(name, table)

    def _warn_of_long_documents(self, long_documents: int) -> None:
        if long_documents:
            self._runtime.notify(
                f"Documents with more than {LONG_DOCUMENT_TOKENS:,} tokens: {long_documents:,}. They are "
                "counted exactly, but document counts (d, and so pmid, cpmid, spmid and ngd) mean little. "
                "--max-doc-tokens 1500 would cut them."
            )


def _described(file: Surveyed, source: Source) -> dict[str, Any]:
    location: Location = file.entry.location
    how_read = {name: getattr(source, name) for name in ("format", "compression", "encoding")}
    return {"uri": location.uri, "size": file.entry.size, "modified": file.entry.modified, **how_read}


def _reasons(tally: Counter[str], suffix: str) -> dict[str, int]:
    return {reason.removesuffix(suffix): n for reason, n in sorted(tally.items()) if n and reason.endswith(suffix)}
