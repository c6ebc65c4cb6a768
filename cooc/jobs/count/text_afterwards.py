"""Reads the corpus of a count that did not keep its text, so that the count can answer as if it had."""

from collections.abc import Sequence
from dataclasses import replace

from cooc.counts.stored import StoredCounts
from cooc.engine.runtime import Runtime
from cooc.errors import CoocError
from cooc.jobs.count.text import write_text
from cooc.scan import first_pass
from cooc.scan.groups import group_table
from cooc.scan.task import CHUNK_TOKENS, Scan, Summary
from cooc.scan.text_input import TextInput
from cooc.store.environment import PathLike
from cooc.store.location import Location
from cooc.store.output import Output


def with_text_of(runtime: Runtime, counts: StoredCounts, paths: Sequence[PathLike], folder: Location) -> StoredCounts:
    """Returns the counts with the text of these files, which it keeps in `folder`. It refuses any other text."""
    if counts.has_kept_text:
        raise CoocError(f"{counts.folder} has its text already. Drop `corpus`.")
    settings = replace(
        counts.settings,
        keep_text=True,
        keep_markup=counts.manifest["settings"].get("keep_markup", True),  # earlier releases removed none
        metadata=counts.manifest.get("metadata_uri") or counts.settings.metadata,
        phrases=None,  # the counts have the list itself
        table=None,
        partitions=None,
    )
    text = TextInput.of_inputs(runtime, paths, settings)
    spelling = replace(text.spelling, phrases=counts.spelling.phrases)
    scan = Scan(text.settings, spelling, CHUNK_TOKENS, word_buckets=0, keeps_chunks=False)
    output = Output(folder, "counts", False, [], runtime.notify)
    with output.draft() as draft, first_pass.scanned(runtime, text, text.corpus(), scan) as (blocks, summary):
        _require_same_text(counts, summary)
        write_text(blocks, summary, draft)
        kept = draft.finish({})
    return replace(counts, parts={**counts.parts, **kept.parts})


def _require_same_text(counts: StoredCounts, summary: Summary) -> None:
    sizes = [(totals["tokens"], totals["documents"]) for totals in (summary.totals, counts.totals)]
    advice = "Give the very files that were counted, or count again with `keep_text=True`."
    if sizes[0] != sizes[1]:
        found, counted = (f"{tokens:,} tokens in {documents:,} documents" for tokens, documents in sizes)
        raise CoocError(f"The `corpus` has {found}, and {counts.folder} counted {counted}. {advice}")
    if counts.has("groups"):
        groups = group_table(counts.settings.group_by, summary.groups)
        if groups.to_pydict() != counts.read("groups").to_pydict():
            raise CoocError(f"The `corpus` has other groups than {counts.folder} counted. {advice}")
