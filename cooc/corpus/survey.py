"""Lists the corpus's files, and examines a sample of them, so that most mistakes surface before the job runs."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypeVar

from cooc.corpus.examine import examine
from cooc.corpus.formats import format_named
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Source
from cooc.errors import CoocError, Notify
from cooc.store.local import LocalPath
from cooc.store.location import Entry, Location

S = TypeVar("S", bound=ReadSettings)
_SAMPLE_FILES = 100
_UNFINISHED = re.compile(r"\.(_COPYING_|crdownload|filepart|partial|part|inprogress|tmp)$")
# A folder that holds one of these also holds files that are no longer, or not yet, part of the data.
_MANAGED = {
    "_delta_log": ("a Delta table", 'format("delta").load'),
    ".hoodie": ("a Hudi table", 'format("hudi").load'),
    "_spark_metadata": ("the folder of a streaming sink", 'format("{}").load'),
    "metadata": ("an Iceberg table", 'format("iceberg").load'),
}


class Surveyed(NamedTuple):
    entry: Entry
    source: Source | None = None  # the task that reads the file examines it, if the driver has not
    fields: Mapping[str, str | None] = {}  # that all its documents share


def survey(inputs: Sequence[Location], settings: ReadSettings, notify: Notify) -> list[Surveyed]:
    entries = _finished_files(inputs, notify)
    step = -(-len(entries) // _SAMPLE_FILES)
    by_suffix = {os.path.splitext(entry.location.name)[1]: at for at, entry in enumerate(entries)}
    sample = {*range(0, len(entries), step), *list(by_suffix.values())[:_SAMPLE_FILES]}
    files = examined([Surveyed(entry) for entry in entries], sorted(sample), settings)
    sources = [file.source for file in files if file.source]
    formats = {source.format for source in sources if source.text_bytes}
    if settings.text_column and not any(format_named(name).is_table for name in formats):
        raise CoocError(
            f"`text_column` needs a table, and {sources[0].name} is read as {sources[0].format}. Pass `format`."
        )
    if (settings.word_column or settings.document_element) and "vrt" not in formats:
        raise CoocError(f"`word_column` and `document_element` need vertical files, and {sources[0].name} is none.")
    if settings.tokenizer == "auto" and len({format_named(name).is_tagged for name in formats}) > 1:
        notify("Tagged files are counted with other text here, so their tokens are cut again, as that text is.")
    tell_doubts(sources, notify)
    return files


def examined(files: list[Surveyed], which: Iterable[int], settings: ReadSettings) -> list[Surveyed]:
    """The files, with a source for those at the places in `which`."""

    def look_at(file: Surveyed) -> Surveyed:
        with file.entry.location.open() as stream:
            return file._replace(source=examine(file.entry, stream, settings))

    places = [at for at in which if files[at].source is None]
    with ThreadPoolExecutor(8) as pool:
        found = dict(zip(places, pool.map(look_at, [files[at] for at in places]), strict=True))
    return [found.get(at, file) for at, file in enumerate(files)]


def with_tokenizer(settings: S, files: Sequence[Surveyed]) -> S:
    """Settles --tokenizer auto."""
    if settings.tokenizer != "auto":
        return settings
    sources = [file.source for file in files if file.source and file.source.text_bytes]
    if itemized := [source for source in sources if source.findings.has_items]:
        if len(itemized) < len(sources):
            raise CoocError(f"{itemized[0].name} holds lists of tokens, and other files text. Choose a `tokenizer`.")
        return replace(settings, tokenizer="items")
    are_tagged = bool(sources) and all(format_named(source.format).is_tagged for source in sources)
    return replace(settings, tokenizer="tagger" if are_tagged else "unicode")


def tell_doubts(sources: Sequence[Source], notify: Notify) -> None:
    for doubt, files in Counter(source.findings.doubt for source in sources if source.findings.doubt).items():
        first = next(source.name for source in sources if source.findings.doubt == doubt)
        notify(f"{first}{f' (and {files - 1:,} more)' if files > 1 else ''} {doubt}")


def _finished_files(inputs: Sequence[Location], notify: Notify) -> list[Entry]:
    entries = [entry for location in inputs for entry in location.files()]
    uris, named = Counter(entry.location.uri for entry in entries), {location.uri for location in inputs}
    if twice := next((entry.location for entry in entries if uris[entry.location.uri] > 1), None):
        raise CoocError(f"{twice} is among the inputs twice, and would be counted twice. Name it once.")
    if len(entries) > 1 or uris.keys() - named:  # one file, by its name, is surely meant
        _refuse_managed_folders(entries)
    unfinished = {uri for uri in uris.keys() - named if _UNFINISHED.search(uri)}
    if unfinished:
        notify(
            f"Files passed over as unfinished: {len(unfinished):,}, such as {min(unfinished)}. Name one to count it."
        )
    entries = [entry for entry in entries if entry.location.uri not in unfinished]
    if not entries:
        raise CoocError(f"The corpus is empty: there are no files in {', '.join(map(str, inputs))}.")
    for file in (entry.location for entry in entries if isinstance(entry.location, LocalPath)):
        if file.exists() and not os.path.isfile(file.path):
            raise CoocError(f"{file} is a pipe or a device, which tasks cannot read. Save its text to a file.")
        if os.path.islink(file.path) and file.canonical() in uris:
            notify("A file links to another input, so that text is counted twice. Leave one out unless you mean that.")
    return entries


def _refuse_managed_folders(entries: list[Entry]) -> None:
    """A log inside an input shows among its files. One above it is looked for, from a sample of the folders."""
    by_folder = {entry.location.uri.rpartition("/")[0]: entry.location for entry in entries}
    logs = [file for uri, file in by_folder.items() if uri.rpartition("/")[2] in _MANAGED]
    sample = list(by_folder.values())[:: -(-len(by_folder) // 10) or 1]
    folders = {folder.uri: folder for file in (*logs, *sample) for folder in file.ancestors()}
    for folder in folders.values():
        for sign, (what, reader) in _MANAGED.items():
            with suppress(OSError):  # a folder above the corpus may be closed to this user
                if (folder / sign).exists() and (sign != "metadata" or _is_iceberg(folder / sign)):
                    written_as = re.search(
                        r"\.(parquet|orc|json|csv)\b", " ".join(file.name for file in by_folder.values())
                    )
                    reader = reader.format(written_as[1] if written_as else "text")
                    raise CoocError(
                        f"{folder} is {what}, and only its log knows which files are live. "
                        f'Count it from Python: cooc.count(spark.read.{reader}("{folder}"), ...).'
                    )


def _is_iceberg(metadata: Location) -> bool:
    return any(".metadata.json" in entry.location.name for entry in metadata.entries())
