"""Lists the files of a corpus: each once, and only those that are finished and part of the data."""

import math
import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from cooc.corpus.commits import uncommitted
from cooc.errors import CoocError, Notify
from cooc.store.local import LocalPath
from cooc.store.location import Entry, Location

_UNFINISHED = re.compile(r"\.(_COPYING_|crdownload|filepart|partial|part|inprogress|tmp)$")
# What file managers, editors and Spark leave among the data. Dot-files are such too.
_CLUTTER = re.compile(
    r"thumbs\.db|ehthumbs\.db|desktop\.ini|__macosx|icon\r|~\$.*|_success|_temporary|_(started|committed)_\w+", re.I
)
HIDDEN_TEXT = re.compile(r"\.[^\W_].*\.(txt|csv|tsv|jsonl?|xml|html?|vrt|conllu|srt|parquet)(\.\w{2,4})?(?<!\.crc)")
_SAMPLE_FOLDERS = 10
# A folder that holds one of these logs also holds files that are no longer, or not yet, part of the data.
# Each has what the folder is, and the format in which Spark reads it, unless that is its files' own.
_LOGS = {
    "_delta_log": ("a Delta table", "delta"),
    ".hoodie": ("a Hudi table", "hudi"),
    "_spark_metadata": ("the folder of a streaming sink", None),
    "metadata": ("an Iceberg table", "iceberg"),
}


def corpus_files(inputs: Sequence[Location], notify: Notify, may_be_none: bool = False) -> list[Entry]:
    """Returns the files that the inputs stand for. By default it raises an error if there are none."""
    hidden: list[Entry] = []
    entries_by_input = [(location, location.files(hidden.append)) for location in inputs]
    entries = [entry for _, own_entries in entries_by_input for entry in own_entries]
    _refuse_repeated(entries)
    named = {location.uri for location in inputs}
    # One file that is given by its name is surely meant.
    if len(entries) > 1 or any(entry.location.uri not in named for entry in entries):
        _refuse_managed_folders(entries)
    entries = [entry for entry in entries if entry.location.uri in named or not is_clutter(entry.location.name)]
    uris = {entry.location.uri for entry in entries}
    passed_over = {
        "as hidden": {entry.location.uri for entry in hidden if HIDDEN_TEXT.fullmatch(entry.location.name)},
        "as unfinished": set(filter(_UNFINISHED.search, uris)),
        "in folders whose names start with _": _in_working_folders(entries_by_input) & uris,
        "as uncommitted or removed by Databricks": uncommitted(entries),
    }
    for reason, own_uris in passed_over.items():
        if left_out := own_uris - named:
            notify(f"Files passed over {reason}: {len(left_out):,}, such as {min(left_out)}. Name one to count it.")
            entries = [entry for entry in entries if entry.location.uri not in left_out]
    if not entries and not may_be_none:
        raise CoocError(f"The corpus is empty: there are no files in {', '.join(map(str, inputs))}.")
    for entry in entries:
        file = entry.location
        if isinstance(file, LocalPath) and not os.path.isfile(file.path) and file.exists():
            raise CoocError(f"{file} is a pipe or a device, which tasks cannot read. Save its text to a file.")
    return _without_links_to_others(entries, notify)


def _refuse_repeated(entries: list[Entry]) -> None:
    times = Counter(entry.location.uri for entry in entries)
    for entry in entries:
        if times[entry.location.uri] > 1:
            raise CoocError(f"{entry.location} is among the inputs twice, and would be counted twice. Name it once.")


def is_clutter(name: str) -> bool:
    return bool(_CLUTTER.fullmatch(name))


def _in_working_folders(entries_by_input: list[tuple[Location, list[Entry]]]) -> set[str]:
    """Returns the URIs of the files below a folder such as `_tmp.old`, which Spark skips unless it is a partition."""
    uris = set()
    for location, entries in entries_by_input:
        given = location.uri.split("/")
        for uri in (entry.location.uri for entry in entries if "/_" in entry.location.uri):
            for depth, name in enumerate(uri.split("/")[:-1]):
                is_asked_for = depth < len(given) and given[depth].startswith("_")
                if name.startswith("_") and "=" not in name and not is_asked_for:
                    uris.add(uri)
    return uris


def _without_links_to_others(entries: list[Entry], notify: Notify) -> list[Entry]:
    """Returns each file once, however many symbolic links lead to it. Its own path is kept, since that gives fields."""
    paths_by_file: dict[str, list[Location]] = defaultdict(list)
    for entry in entries:
        if isinstance(entry.location, LocalPath):
            paths_by_file[entry.location.canonical()].append(entry.location)
    links: list[Location] = []
    for real_uri, paths in paths_by_file.items():
        if len(paths) > 1:
            own = _most_direct(paths, real_uri)
            links += [path for path in paths if path is not own]
    if links:
        notify(f"Files passed over as links to other inputs: {len(links):,}, such as {links[0]}.")
    passed_over = {link.uri for link in links}
    return [entry for entry in entries if entry.location.uri not in passed_over]


def _most_direct(paths: list[Location], real_uri: str) -> Location:
    """Returns the path that shares the longest end with the real one. The whole corpus may lie behind a link."""
    real_names = real_uri.split("/")[::-1]

    def agreement_from_the_end(path: Location) -> list[bool]:
        return [own == real for own, real in zip(path.uri.split("/")[::-1], real_names, strict=False)]

    return max(paths, key=agreement_from_the_end)


def _refuse_managed_folders(entries: list[Entry]) -> None:
    """Refuses files that a log governs. One inside an input shows among its files; one above it is looked for."""
    file_by_folder = {entry.location.uri.rpartition("/")[0]: entry.location for entry in entries}
    files = list(file_by_folder.values())
    in_logs = [file for folder, file in file_by_folder.items() if folder.rpartition("/")[2] in _LOGS]
    sample = files[:: max(1, math.ceil(len(files) / _SAMPLE_FOLDERS))]
    folders = {folder.uri: folder for file in in_logs + sample for folder in file.ancestors()}
    for folder in folders.values():
        for log, (what, spark_format) in _LOGS.items():
            if _is_log(folder / log):
                reading = (
                    f'cooc.count(spark.read.format("{spark_format or _spark_format_of(files)}").load("{folder}"), ...)'
                )
                way_out = f"Count it from Python: {reading}."
                if spark_format:
                    by_path = f" or as delta.`{folder}`" if spark_format == "delta" else ""
                    way_out = f"Give it as `table`, by its name in Spark's catalog{by_path}. Or from Python: {reading}."
                raise CoocError(f"{folder} is {what}, and only its log knows which files are live. {way_out}")


def _is_log(path: Location) -> bool:
    try:
        if not path.exists():
            return False
        if path.name == "metadata":  # a name that is not Iceberg's alone
            return any(".metadata.json" in entry.location.name for entry in path.entries())
    except OSError:  # a folder above the corpus may be closed to this user
        return False
    return True


def _spark_format_of(files: list[Location]) -> str:
    found = re.search(r"\.(parquet|orc|json|csv)\b", " ".join(file.name for file in files))
    return found[1] if found else "text"
