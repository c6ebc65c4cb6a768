"""Examines a sample of the corpus's files, so that most mistakes surface before the job runs."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple, TypeVar

from cooc.corpus.examine import examine, has_element
from cooc.corpus.formats import format_named
from cooc.corpus.listing import corpus_files
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Source
from cooc.errors import CoocError, Notify
from cooc.store.location import Entry, Location

S = TypeVar("S", bound=ReadSettings)
_SAMPLE_FILES = 100
_THREADS = 8


class CorpusFile(NamedTuple):
    entry: Entry
    source: Source | None = None  # the task that reads the file examines it, if the driver has not
    fields: Mapping[str, str | None] = {}  # that all its documents share


def survey(inputs: Sequence[Location], settings: ReadSettings, notify: Notify) -> list[CorpusFile]:
    """Returns the corpus's files, of which a sample has been examined. Refuses settings that fit none of those."""
    return surveyed([CorpusFile(entry) for entry in corpus_files(inputs, notify)], settings, notify)


def surveyed(files: list[CorpusFile], settings: ReadSettings, notify: Notify) -> list[CorpusFile]:
    """Does the same as `survey`, for files that have been listed already."""
    files = examined(files, _sample_of([file.entry for file in files]), settings)
    sources = [file.source for file in files if file.source]
    formats = {source.format for source in sources if source.text_bytes}
    if settings.text_column and not any(format_named(name).is_table for name in formats):
        raise CoocError(
            f"`text_column` needs a table, and {sources[0].name} is read as {sources[0].format}. Pass `format`."
        )
    if (settings.word_column or settings.document_element) and "vrt" not in formats:
        raise CoocError(f"`word_column` and `document_element` need vertical files, and {sources[0].name} is none.")
    if settings.document_element:
        _require_element(files, settings.document_element)
    if settings.tokenizer == "auto" and len({format_named(name).is_tagged for name in formats}) > 1:
        notify("Tagged files are counted with other text here, so their tokens are cut again, as that text is.")
    tell_notices(sources, notify)
    return files


def _sample_of(entries: list[Entry]) -> list[int]:
    """Returns the positions of some evenly spread files, and of one with each suffix."""
    spread = range(0, len(entries), math.ceil(len(entries) / _SAMPLE_FILES))
    by_suffix = {os.path.splitext(entry.location.name)[1]: at for at, entry in enumerate(entries)}
    return sorted({*spread, *list(by_suffix.values())[:_SAMPLE_FILES]})


def _require_element(files: list[CorpusFile], element: str) -> None:
    """Refuses an element that no examined file has, since each file would be one document."""
    vertical = [(file.entry, file.source) for file in files if file.source and file.source.format == "vrt"]
    if any(element in source.findings.layout.elements for _, source in vertical):
        return
    if any(has_element(entry, source, element) for entry, source in vertical):
        return
    _, first = vertical[0]
    others = ", ".join(f"<{other}>" for other in first.findings.layout.elements[:9])
    raise CoocError(
        f"{first.name} has no <{element}>. Its elements are: {others or 'none'}. "
        "Name one of them as the `document_element`, or drop that."
    )


def examined(files: list[CorpusFile], which: Iterable[int], settings: ReadSettings) -> list[CorpusFile]:
    """Returns the files, with a source for those at the positions in `which`."""

    def with_source(file: CorpusFile) -> CorpusFile:
        with file.entry.location.open() as stream:
            return file._replace(source=examine(file.entry, stream, settings))

    positions = [at for at in which if files[at].source is None]
    with ThreadPoolExecutor(_THREADS) as pool:
        found = dict(zip(positions, pool.map(with_source, [files[at] for at in positions]), strict=True))
    return [found.get(at, file) for at, file in enumerate(files)]


def with_tokenizer(settings: S, files: Sequence[CorpusFile]) -> S:
    """Returns the settings with the tokenizer that `auto` stands for with these files."""
    if settings.tokenizer != "auto":
        return settings
    sources = [file.source for file in files if file.source and file.source.text_bytes]
    if itemized := [source for source in sources if source.findings.has_items]:
        if len(itemized) < len(sources):
            raise CoocError(f"{itemized[0].name} holds lists of tokens, and other files text. Choose a `tokenizer`.")
        return replace(settings, tokenizer="items")
    if sources and all(format_named(source.format).is_tagged for source in sources):
        return replace(settings, tokenizer="tagger")
    return replace(settings, tokenizer="unicode")


def tell_notices(sources: Sequence[Source], notify: Notify) -> None:
    """Gives each of the files' notices once, with the first file that it is about."""
    names_by_notice = defaultdict(list)
    for source in sources:
        if source.findings.notice:
            names_by_notice[source.findings.notice].append(source.name)
    for notice, (first, *others) in names_by_notice.items():
        notify(f"{first} (and {len(others):,} more) {notice}" if others else f"{first} {notice}")
