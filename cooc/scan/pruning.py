"""Leaves out the files and the partitions that `where` cannot take, before any of them is opened."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cooc.corpus.field_names import FieldName, name_among
from cooc.corpus.fields import partitions_of, text_of
from cooc.corpus.listing import corpus_files
from cooc.corpus.survey import CorpusFile, surveyed
from cooc.counts.conditions import field_of
from cooc.counts.document_filter import DocumentFilter
from cooc.counts.settings import CountSettings
from cooc.errors import CoocError
from cooc.limits import MAX_GROUPS
from cooc.lists.metadata import files_with_fields
from cooc.store.environment import Environment
from cooc.store.location import Location

if TYPE_CHECKING:
    from cooc.engine.spark.engine import SparkEngine


def chosen_files(
    environment: Environment, inputs: Sequence[Location], settings: CountSettings, chooser: DocumentFilter
) -> list[CorpusFile]:
    """Returns the files that may hold a document for `where`. A sample of them has been examined."""
    written = [location for location in inputs if not (settings.allow_empty and _is_unwritten_partition(location))]
    files = [CorpusFile(entry) for entry in corpus_files(written, environment.notify, settings.allow_empty)]
    if files and settings.fields:
        files = files_with_fields(environment, files, settings)
    if settings.where:
        files = [file for file in files if not chooser.rules_out(_without_name(file))]
    if files:
        return surveyed(files, settings, environment.notify)
    for location in inputs:
        _refuse_unfinished_job(location if location in written else location.parent, chooser)
    return []


def pruned_frame(
    engine: "SparkEngine", frame: Any, files: Sequence[str], where: Sequence[str], chooser: DocumentFilter
) -> Any:
    """Returns the frame with a filter by which Spark can skip partitions. The tasks still test each row that is left.

    Spark cannot compare as cooc does, so it is given the very values to leave out. They come from the names of the
    files' folders, or from the column itself where a table lists no files.
    """
    partitions = [partitions_of(folder) for folder in set(map(os.path.dirname, files))]
    for path in dict.fromkeys(FieldName.of(field_of(condition)).path for condition in where):
        column = name_among(path, engine.plain_columns(frame))
        if column is None:
            continue
        if files:
            values = {partition[column] for partition in partitions if column in partition}
        else:
            values = set(map(text_of, engine.different_values(frame, column, MAX_GROUPS)))
        left_out = [value for value in values if value is not None and chooser.rules_out({column: value})]
        if left_out:
            frame = engine.without_values(frame, column, sorted(left_out))
    return frame


def _is_unwritten_partition(location: Location) -> bool:
    """Returns whether this is a folder such as dt=2026-12-25, which Spark does not make for a day without rows."""
    return "=" in location.name and not location.exists() and location.parent.exists() and not location.matches()


def _refuse_unfinished_job(folder: Location, chooser: DocumentFilter) -> None:
    """Refuses to take a folder for empty while Spark or Hadoop is writing into it, or into a chosen partition of it."""
    entry = folder.stat()
    for child in folder.entries() if entry and entry.is_folder else ():
        partition = partitions_of(child.location.name)
        if child.location.name == "_temporary":
            raise CoocError(f"{folder} has no text yet, but a job is writing there. Wait, or delete its _temporary.")
        if child.is_folder and partition and not chooser.rules_out(partition):
            _refuse_unfinished_job(child.location, chooser)


def _without_name(file: CorpusFile) -> dict[str, str | None]:
    """Returns a file's fields but `file`, which every file has, and which a record may well have too."""
    return {name: value for name, value in file.fields.items() if name != "file"}
