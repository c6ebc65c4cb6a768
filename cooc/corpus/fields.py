"""What is known about a document besides its text: from its record, its file's path, or a table of files."""

import math
import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timezone
from decimal import Decimal
from urllib.parse import unquote

from cooc.corpus.settings import ReadSettings
from cooc.corpus.survey import CorpusFile
from cooc.errors import CoocError, Notify

Value = str | None  # None is a missing value
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


def text_of(value: object) -> Value:
    """Returns a field's value as text, spelled the same whichever format it came from."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime) and value.tzinfo:  # Spark gives a moment in its session's zone, and Parquet in UTC
        value = value.astimezone(timezone.utc)
    if isinstance(value, date):
        return value.isoformat()
    return _composed(str(value))


def _composed(text: str) -> str:
    """Returns valid text in NFC. macOS, for one, stores the names of files decomposed."""
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode())


def with_file_fields(
    files: list[CorpusFile], settings: ReadSettings, table: Sequence[Sequence[str]], notify: Notify
) -> list[CorpusFile]:
    """Returns the files with the fields that each one's documents share. `table` is `metadata`, the header first."""
    paths = [unicodedata.normalize("NFC", file.entry.location.uri.removeprefix("file:")) for file in files]
    by_path: dict[str, dict[str, Value]] = {
        path: {"file": os.path.basename(path), **partitions_of(os.path.dirname(path))} for path in paths
    }
    if settings.path_pattern:
        pattern = re.compile(_composed(settings.path_pattern))
        matched = {path: match.groupdict() for path in paths if (match := pattern.search(path))}
        _add_fields(by_path, matched, list(pattern.groupindex), "`path_pattern`", notify)
    if table:
        name = str(settings.metadata)
        _add_fields(by_path, _rows_for(paths, table, name), table[0], name, notify)
    return [file._replace(fields=by_path[path]) for file, path in zip(files, paths, strict=True)]


def partitions_of(folders: str) -> dict[str, Value]:
    """Returns the fields of the folders that are named `key=value`, as Hive and Spark name them."""
    fields: dict[str, Value] = {}
    for folder in folders.split("/"):
        key, equals, value = folder.partition("=")
        if equals:
            fields[unquote(key)] = None if value == _HIVE_NULL else unquote(value)
    return fields


def _add_fields(
    by_path: dict[str, dict[str, Value]],
    added: Mapping[str, Mapping[str, Value]],
    names: Sequence[str],
    origin: str,
    notify: Notify,
) -> None:
    """Adds fields to each path's. A path that `added` lacks gets a missing value for each of the `names`."""
    missed = [path for path in by_path if path not in added]
    if not added:
        raise CoocError(f"{origin} fits none of the files, such as {missed[0]}. Check it against their paths.")
    if missed:
        notify(f"{origin} misses {len(missed):,} of the files, such as {missed[0]}. Their values are missing.")
    for path, fields in by_path.items():
        for name in names:
            fields.setdefault(name, None)
        fields.update(added.get(path, {}))


def _rows_for(paths: list[str], table: Sequence[Sequence[str]], name: str) -> dict[str, dict[str, Value]]:
    """Returns the row of each path that has one."""
    header, *rows = table
    names_by_path = {path: _names_of(path) for path in paths}
    file_names = set().union(*names_by_path.values())
    by_key: dict[str, Sequence[str]] = {}
    for key, row in zip(_keys_of(table, paths, file_names, name), rows, strict=True):
        if by_key.setdefault(key, row) != row and key in file_names:
            raise CoocError(f"{name} has two different rows for {key}. Keep one, or give more of the files' paths.")
    found: dict[str, dict[str, Value]] = {}
    for path, names in names_by_path.items():
        if keys := [key for key in names if key in by_key]:
            found[path] = dict(zip(header, by_key[keys[0]], strict=True))
    return found


def _keys_of(table: Sequence[Sequence[str]], paths: list[str], file_names: set[str], name: str) -> list[str]:
    """Returns the cells of the column that names the files.

    That is the one with most whole names, or failing those the one called `file`, or the one with most names
    that lack their suffixes. A rating of 3 may pass for the file 3.txt, so a tie is refused.
    """
    header, *rows = table
    whole_names = {ending for path in paths for ending in _endings_of(path)}
    columns = [[_composed(row[at]).replace("\\", "/").removeprefix("./") for row in rows] for at in range(len(header))]
    merits = []
    for title, cells in zip(header, columns, strict=True):
        named = len(file_names.intersection(cells))
        is_called_file = named > 0 and title.lower() == "file"
        merits.append((len(whole_names.intersection(cells)), is_called_file, named))
    best, *rivals = [at for at, merit in enumerate(merits) if merit == max(merits)]
    for rival in rivals:
        pairs = zip(columns[best], columns[rival], strict=True)
        if any(_stem_of(one) != _stem_of(other) for one, other in pairs if one in file_names):
            raise CoocError(
                f"The columns {header[best]!r} and {header[rival]!r} of {name} could both name the files. "
                "Call the one that does 'file'."
            )
    return columns[best]


def _names_of(path: str) -> list[str]:
    """Returns all that a table may call a file, the most exact first: its path's ends, with two suffixes or fewer."""
    endings = _endings_of(path)
    without_one = [os.path.splitext(ending)[0] for ending in endings]
    without_two = [os.path.splitext(ending)[0] for ending in without_one]
    return endings + without_one + without_two


def _endings_of(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[first:]) for first in range(len(parts))]


def _stem_of(cell: str) -> str:
    return os.path.basename(cell).partition(".")[0]
