"""The count stage."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from cooc.corpus.survey import find_damaged_file, survey
from cooc.errors import CoocError
from cooc.failures import explain, text_of
from cooc.limits import LONG_DOCUMENT_TOKENS
from cooc.lists.readers import read_words
from cooc.runtime import PathLike, Runtime
from cooc.settings import CountSettings
from cooc.stages.finished import Finished, fingerprint_of, up_to_date
from cooc.stages.request import Request, pair_table, read_request
from cooc.store.location import Location
from cooc.store.manifest import write_manifest
from cooc.store.output import Output
from cooc.store.tables import SCHEMAS, write_table

if TYPE_CHECKING:
    from cooc.corpus.corpus import Corpus

_DESCRIBED = ("uri", "size", "modified", "format", "compression", "encoding")


class CountStage:
    """`pairs` and `words` are entries from memory, which stand in for the files that the settings name."""

    def __init__(
        self,
        runtime: Runtime,
        out: PathLike,
        settings: CountSettings,
        pairs: Sequence[tuple[str, str]] = (),
        words: Sequence[str] = (),
    ) -> None:
        if not (settings.pairs or settings.benchmark or settings.words or settings.all_pairs):
            raise CoocError("Say what to count: --pairs FILE, --benchmark KIND:PATH, --words FILE or --all-pairs.")
        self._runtime, self._settings, spelling = runtime, settings, settings.spelling
        request = read_request(runtime, () if pairs else settings.pairs, settings.benchmark, spelling, settings.seed)
        given = [(spelling.term(x), spelling.term(y)) for x, y in pairs]
        self._request: Request = replace(request, pairs=list(dict.fromkeys(request.pairs + given)))
        self._words = sorted({spelling.term(word) for word in words}) or None
        if settings.words and not words:
            request.files.append(runtime.locate(settings.words))
            self._words = read_words(request.files[-1], spelling, runtime.notify)
        self._folder = runtime.locate(out)

    def of_files(self, inputs: Sequence[PathLike], overwrite: bool, reuse: bool = False) -> Finished:
        runtime = self._runtime
        locations = [runtime.locate(path) for path in inputs]
        output = self._output(overwrite, locations)
        with runtime.step("Looking at the files"):
            files = survey(locations, self._settings, runtime.notify)
        output.refuse_overlap(file.location for file in files if file.location.uri.startswith("file:"))  # via links
        described = [{key: getattr(file.source, key) for key in _DESCRIBED} for file in files]
        settled = replace(self._settings, partitions=None, pairs=(), benchmark=())
        fingerprint = fingerprint_of([described, settled, self._request.pairs, self._request.benchmarks, self._words])
        if reuse and (earlier := up_to_date(runtime, self._folder, "counts", fingerprint)):
            return earlier
        # A study goes on to score in the same JVM, and remote files pass through it as rows.
        runtime.start_early(is_light=not reuse and all(file.source.local_path for file in files))

        def corpus(scratch: Location) -> "Corpus":
            from cooc.corpus.plan import plan_corpus

            return plan_corpus(runtime.spark, files, self._settings, scratch)

        try:
            return self._count(output, corpus, {"inputs": described, "fingerprint": fingerprint})
        except Exception as error:
            if explain(error) is None and re.search(r"EOFException|ZipException|IOException", text_of(error)):
                with runtime.step("Looking for the damaged file"):
                    find_damaged_file(files)
            raise

    def of_corpus(self, corpus: "Corpus", files: Sequence[Location], overwrite: bool) -> Finished:
        return self._count(self._output(overwrite, files), lambda _: corpus, {"inputs": []})

    def _output(self, overwrite: bool, inputs: Sequence[Location]) -> Output:
        return Output(self._folder, "counts", overwrite, [*inputs, *self._request.files], self._runtime.notify)

    def _count(self, output: Output, plan: Callable[[Location], "Corpus"], provenance: dict[str, Any]) -> Finished:
        settings = self._settings
        with output.staging() as staging:
            from cooc.counting.job import CountJob

            job, corpus = CountJob(self._runtime, settings, staging), plan(staging / "copies")
            if settings.scope == "listed":
                totals, tally, paired_words = job.count_listed(corpus, self._request.pairs)
            else:
                totals, tally, paired_words = job.count_vocabulary(corpus, self._words)
            (staging / "copies").delete()
            self._save_scope(staging)
            self._warn_of_long_documents(totals)
            content = {
                "totals": {name: totals[name] or None for name in ("tokens", "documents", "windows")},
                "paired_words": paired_words,
                "settings": {"scope": settings.scope, **asdict(settings)},
                "skipped": _reasons(tally, "_skipped"),
                "repaired": _reasons(tally, "_repaired"),
            }
            return Finished(self._folder, write_manifest(staging, "counts", content | provenance))

    def _save_scope(self, staging: Location) -> None:
        if self._words is not None:
            write_table(staging / "listed_words", pa.table([self._words], schema=SCHEMAS["listed_words"]))
        elif self._settings.scope == "listed":
            self._request.save(staging)
            counted = {(min(x, y), max(x, y)) for x, y in self._request.pairs if x and y and x != y}
            write_table(staging / "listed_pairs", pair_table(sorted(counted)))

    def _warn_of_long_documents(self, totals: Counter[str]) -> None:
        if totals["long_documents"]:
            self._runtime.notify(
                f"Documents with more than {LONG_DOCUMENT_TOKENS:,} tokens: {totals['long_documents']:,}. They are "
                "counted exactly, but document counts (d, and so pmid, cpmid, spmid and ngd) mean little. "
                "--max-doc-tokens 1500 would cut them."
            )


def _reasons(tally: Counter[str], suffix: str) -> dict[str, int]:
    return {reason.removesuffix(suffix): n for reason, n in sorted(tally.items()) if n and reason.endswith(suffix)}
