"""What is known about a document besides its text: from its record, its file's path, or a table of files."""

import math
import os
import re
from collections.abc import Sequence
from datetime import date
from urllib.parse import unquote

from cooc.corpus.settings import ReadSettings
from cooc.corpus.survey import Surveyed
from cooc.errors import CoocError, Notify
from cooc.text.documents import Fields

Value = str | None  # None is a missing value
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


def text_of(value: object) -> Value:
    """One spelling for a value, whichever format it came from."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    text = value.isoformat() if isinstance(value, date) else str(value)
    return text.lower() if isinstance(value, bool) else text.encode(errors="replace").decode()


def with_file_fields(
    files: list[Surveyed], settings: ReadSettings, table: Sequence[Sequence[str]], notify: Notify
) -> list[Surveyed]:
    """`table` has the rows of --metadata, the header first."""
    paths = [file.entry.location.uri.removeprefix("file:") for file in files]
    found: list[dict[str, Value]] = [{"file": os.path.basename(path), **_partitions_of(path)} for path in paths]
    if settings.path_pattern:
        pattern = re.compile(settings.path_pattern)
        matched = [match and match.groupdict() for match in map(pattern.search, paths)]
        _add(found, matched, list(pattern.groupindex), paths, "`path_pattern`", notify)
    if table:
        _add(found, _rows_for(paths, table, str(settings.metadata)), table[0], paths, str(settings.metadata), notify)
    return [file._replace(fields=fields) for file, fields in zip(files, found, strict=True)]


def _partitions_of(path: str) -> dict[str, Value]:
    folders = (folder.partition("=") for folder in path.split("/")[:-1])
    return {unquote(key): None if value == _HIVE_NULL else unquote(value) for key, sign, value in folders if sign}


def _add(
    found: list[dict[str, Value]],
    more: Sequence[Fields | None],
    names: Sequence[str],
    paths: list[str],
    origin: str,
    notify: Notify,
) -> None:
    missed = [path for path, fields in zip(paths, more, strict=True) if fields is None]
    if len(missed) == len(paths):
        raise CoocError(f"{origin} fits none of the files, such as {missed[0]}. Check it against their paths.")
    if missed:
        notify(f"{origin} misses {len(missed):,} of the files, such as {missed[0]}. Their values are missing.")
    for fields, added in zip(found, more, strict=True):
        fields.update(dict.fromkeys(name for name in names if name not in fields), **(added or {}))


def _rows_for(paths: list[str], table: Sequence[Sequence[str]], name: str) -> list[Fields | None]:
    """The column that names most files is the key. It may give the end of a path, with or without the suffixes."""
    header, *rows = table

    def names_of(path: str) -> list[str]:
        parts = path.split("/")
        endings = ["/".join(parts[first:]) for first in range(len(parts))]
        once = [os.path.splitext(ending)[0] for ending in endings]
        return [*endings, *once, *(os.path.splitext(ending)[0] for ending in once)]

    def cells_of(column: int) -> list[str]:
        return [row[column].replace("\\", "/").removeprefix("./") for row in rows]

    names = list(map(names_of, paths))
    every_name = set().union(*names)
    keys = max(map(cells_of, range(len(header))), key=lambda cells: len(every_name.intersection(cells)))
    by_key: dict[str, Sequence[str]] = {}
    for key, row in zip(keys, rows, strict=True):
        if by_key.setdefault(key, row) != row and key in every_name:
            raise CoocError(f"{name} has two different rows for {key}. Keep one, or give more of the files' paths.")
    chosen = (next((by_key[key] for key in keys if key in by_key), None) for keys in names)
    return [dict(zip(header, row, strict=True)) if row else None for row in chosen]
