"""Reads the corpus of a count that did not keep its text, so that the count can answer as if it had."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

import pyarrow.compute as pc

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
from cooc.store.stored import Stored, read_row_groups

_ADVICE = "Give the very files that were counted, or count again with `keep_text=True`."


def with_text_of(runtime: Runtime, counts: StoredCounts, paths: Sequence[PathLike], folder: Location) -> StoredCounts:
    """Returns the counts with the text of these files, which it keeps in `folder`. It refuses any other text."""
    if counts.has_kept_text:
        raise CoocError(f"{counts.folder} has its text already. Drop `corpus`.")
    settings = replace(
        counts.settings,
        keep_text=True,
        keep_markup=counts.manifest["settings"].get("keep_markup", True),  # earlier releases removed none
        metadata=_metadata_of(runtime, counts),
        phrases=None,  # the counts have the list itself
        table=None,
        partitions=None,
    )
    text = TextInput.of_inputs(runtime, paths, settings)
    scan = Scan(text.settings, counts.spelling, CHUNK_TOKENS, word_buckets=0, keeps_chunks=False)
    output = Output(folder, "counts", False, [], runtime.notify)
    with output.draft() as draft, first_pass.scanned(runtime, text, text.corpus(), scan) as (blocks, summary):
        _require_same_sizes(counts, summary)
        write_text(blocks, summary, draft)
        kept = draft.finish({})
    _require_same_words(counts, kept)
    return replace(counts, parts={**counts.parts, **kept.parts})


def _metadata_of(runtime: Runtime, counts: StoredCounts) -> str | None:
    """Returns the table where the count found it, or by the path that it was given if it has moved since."""
    if not counts.settings.fields:
        return None
    uri = counts.manifest.get("metadata_uri")
    return uri if uri and runtime.locate_list(uri).exists() else counts.settings.metadata


def _require_same_sizes(counts: StoredCounts, summary: Summary) -> None:
    sizes = [(totals["tokens"], totals["documents"]) for totals in (summary.totals, counts.totals)]
    if sizes[0] != sizes[1]:
        found, counted = (f"{tokens:,} tokens in {documents:,} documents" for tokens, documents in sizes)
        raise CoocError(f"The `corpus` has {found}, and {counts.folder} counted {counted}. {_ADVICE}")
    if counts.has("groups"):
        groups = group_table(counts.settings.group_by, summary.groups)
        if groups.to_pydict() != counts.read("groups").to_pydict():
            raise CoocError(f"The `corpus` has other groups than {counts.folder} counted. {_ADVICE}")


def _require_same_words(counts: StoredCounts, kept: Stored) -> None:
    """Compares every word's frequency by way of a sum, so that no vocabulary has to be held."""
    counted = sum(
        _checksum(rows["word"].to_pylist(), rows["f"].to_pylist())
        for rows in read_row_groups(counts.parts["words"], ["word", "f"])
    )
    found = sum(
        _checksum(rows["word"].to_pylist(), pc.list_value_length(rows["positions"]).to_pylist())
        for rows in read_row_groups(kept.parts["text_index"], ["word", "positions"])
    )
    if found != counted:
        raise CoocError(f"The `corpus` has other words than {counts.folder} counted. {_ADVICE}")


def _checksum(words: Iterable[str], frequencies: Iterable[int]) -> int:
    return sum(zlib.crc32(word.encode()) * f for word, f in zip(words, frequencies, strict=True))
