"""Examines a sample of the corpus's files, so that most mistakes surface before the job runs."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple, TypeVar

from cooc.corpus.archives import ARCHIVES, members_of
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
_ARCHIVE_NAME = re.compile(r"\.(zip|tar|tar\.\w+|t[bgx]z2?)$", re.IGNORECASE)


class CorpusFile(NamedTuple):
    entry: Entry
    source: Source | None = None  # the task that reads the file examines it, if the driver has not
    fields: Mapping[str, str | None] = {}  # that all its documents share
    member_fields: Mapping[str, Mapping[str, str | None]] = {}  # likewise for the files of an archive, by their paths


def survey(inputs: Sequence[Location], settings: ReadSettings, notify: Notify) -> list[CorpusFile]:
    """Returns the corpus's files, of which a sample has been examined. Refuses settings that fit none of those."""
    return surveyed([CorpusFile(entry) for entry in corpus_files(inputs, notify)], settings, notify)


def surveyed(files: list[CorpusFile], settings: ReadSettings, notify: Notify) -> list[CorpusFile]:
    """Does the same as `survey`, for files that have been listed already."""
    files = examined(files, _sample_of([file.entry for file in files]), settings)
    sources = _within_archives(file.source for file in files if file.source)
    if not sources:
        raise CoocError(f"The corpus is empty: there is no text file in {files[0].entry.location}.")
    formats = {source.format for source in sources if source.text_bytes}
    if settings.text_column and formats and not any(format_named(name).is_table for name in formats):
        raise CoocError(
            f"`text_column` needs a table, and {sources[0].name} is read as {sources[0].format}. Pass `format`."
        )
    if (settings.word_column or settings.document_element) and "vrt" not in formats:
        raise CoocError(f"`word_column` and `document_element` need vertical files, and {sources[0].name} is none.")
    if settings.document_element:
        _require_element(files, settings.document_element)
    if settings.tokenizer == "auto" and len({source.is_tagged for source in sources if source.text_bytes}) > 1:
        notify("Tagged files are counted with other text here, so their tokens are cut again, as that text is.")
    tell_notices(sources, notify)
    return files


def _within_archives(sources: Iterable[Source]) -> list[Source]:
    """Returns the sources, with the sample of its files in the place of each archive."""
    found: list[Source] = []
    for source in sources:
        found += source.findings.members if source.format in ARCHIVES else [source]
    return found


def with_member_fields(
    files: list[CorpusFile], settings: ReadSettings, with_fields: Callable[[list[CorpusFile]], list[CorpusFile]]
) -> list[CorpusFile]:
    """Returns what `with_fields` makes of the files, to which it shows each archive as a folder."""
    if not (settings.path_pattern or settings.metadata):  # listing an archive may mean reading all of it
        return with_fields(files)
    maybe_archives = [at for at, file in enumerate(files) if _ARCHIVE_NAME.search(file.entry.location.name)]
    files = examined(files, maybe_archives, settings)
    paths_by_file = list(map(_member_paths, files))
    shown = []
    for file, paths in zip(files, paths_by_file, strict=True):
        if paths is None:
            shown.append(file)
        else:
            shown += [CorpusFile(file.entry._replace(location=file.entry.location / path)) for path in paths]
    described = iter(with_fields(shown))
    found = []
    for file, paths in zip(files, paths_by_file, strict=True):
        if paths is None:
            found.append(next(described))
        else:
            found.append(file._replace(member_fields={path: next(described).fields for path in paths}))
    return found


def _member_paths(file: CorpusFile) -> list[str] | None:
    """Returns the paths within an archive, or None for any other file."""
    source = file.source
    if source is None or source.format not in ARCHIVES:
        return None
    with file.entry.location.open() as stream:
        return [member.path for member in members_of(source.format, stream, source.name, source.compression)]


def _sample_of(entries: list[Entry]) -> list[int]:
    """Returns the positions of some evenly spread files, and of one with each suffix."""
    spread = range(0, len(entries), math.ceil(len(entries) / _SAMPLE_FILES))
    by_suffix = {os.path.splitext(entry.location.name)[1]: at for at, entry in enumerate(entries)}
    return sorted({*spread, *list(by_suffix.values())[:_SAMPLE_FILES]})


def _require_element(files: list[CorpusFile], element: str) -> None:
    """Refuses an element that no examined file has, since each file would be one document."""
    sources = _within_archives(file.source for file in files if file.source)
    vertical = [source for source in sources if source.format == "vrt"]
    if any(element in source.findings.layout.elements for source in vertical):
        return
    if any(has_element(file.entry, file.source, element) for file in files if file.source and file.source in vertical):
        return
    first = vertical[0]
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
    sources = _within_archives(file.source for file in files if file.source)
    sources = [source for source in sources if source.text_bytes]
    if itemized := [source for source in sources if source.findings.has_items]:
        if len(itemized) < len(sources):
            raise CoocError(f"{itemized[0].name} holds lists of tokens, and other files text. Choose a `tokenizer`.")
        return replace(settings, tokenizer="items")
    if settings.tags or (sources and all(source.is_tagged for source in sources)):
        return replace(settings, tokenizer="tagger")
    return replace(settings, tokenizer="unicode")


def tell_notices(sources: Sequence[Source], notify: Notify) -> None:
    """Gives each of the files' notices once, with the first file that it is about."""
    names_by_notice = defaultdict(list)
    for source in _within_archives(sources):
        if source.findings.notice:
            names_by_notice[source.findings.notice].append(source.name)
    for notice, (first, *others) in names_by_notice.items():
        notify(f"{first} (and {len(others):,} more) {notice}" if others else f"{first} {notice}")
