"""A finished output. Every reader comes through here, and so reads just the files that the manifest names."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pyarrow as pa

from cooc.errors import CoocError, Notify
from cooc.store.location import Location
from cooc.store.manifest import MADE_BY, Manifest, read_manifest
from cooc.store.parts import ATTEMPT_PART, READING_THREADS, Part


@dataclass(frozen=True)
class Stored:
    folder: Location
    manifest: Manifest
    parts: Mapping[str, list[Part]]  # by table, or by the name of a file that belongs to none
    was_reused: bool = False  # its job found it up to date

    @property
    def totals(self) -> dict[str, int]:
        """The numbers of tokens, documents and windows. The last is None where windows were off."""
        return self.manifest["totals"]

    def has(self, table: str) -> bool:
        return table in self.parts

    def read(self, table: str, columns: list[str] | None = None) -> pa.Table:
        """Returns a whole table, in memory."""

        def read_part(part: Part) -> pa.Table:
            with part.open() as reader:
                return reader.read_all(columns)

        with ThreadPoolExecutor(READING_THREADS) as pool:
            return pa.concat_tables(pool.map(read_part, self.parts[table]))


def read_row_groups(parts: list[Part], columns: list[str] | None = None) -> Iterator[pa.Table]:
    for part in parts:
        with part.open() as reader:
            for row_group in reader.row_groups:
                yield reader.read(row_group, columns)


def parts_in(folder: Location, manifest: Manifest) -> dict[str, list[Part]]:
    """Returns the files that a manifest names, by table."""
    parts: dict[str, list[Part]] = {}
    for file in manifest["files"]:
        part = Part(folder / file["path"], file["size"], file["rows"], file["check"])
        parts.setdefault(file["path"].partition("/")[0], []).append(part)
    return parts


def read_output(folder: Location, kind: str, notify: Notify) -> Stored:
    """Returns an output whose files are all there at their full size. Their content is checked when it is read."""
    manifest = read_manifest(folder, kind)
    named = parts_in(folder, manifest) if "files" in manifest else {}
    parts = {}
    for name, number_of_parts in manifest["contents"].items():
        found = _files_of(folder / name, is_table=number_of_parts is not None)
        if name in named:
            parts[name] = named[name]
        else:
            # Format 1 says only how many files a table has. An attempt to replace it in place names its own otherwise.
            parts[name] = [part for file, part in found.items() if not ATTEMPT_PART.fullmatch(file)]

        change = _change_in(parts[name], found, number_of_parts)
        if change:
            raise CoocError(
                f"{folder / name} no longer has the files it was written with: {change}. "
                f"Restore it, or run {MADE_BY[kind]} again."
            )
        own_names = {part.location.name for part in parts[name]}
        strays = [part.location for file, part in found.items() if file not in own_names]
        if strays:
            notify(f"{strays[0]} is no part of this output. cooc passes it over, but other programs would read it.")
    return Stored(folder, manifest, parts)


def _change_in(parts: list[Part], found: dict[str, Part], number_of_parts: int | None) -> str | None:
    """Returns how the files that were found differ from those that were written, or None if they do not.

    `number_of_parts` is None for a file that belongs to no table, and only such a file may be empty.
    """
    is_table = number_of_parts is not None
    for part in parts:
        if part.location.name not in found:
            return f"{part.location} is missing"
        size = found[part.location.name].size
        if size == 0 and (is_table or part.size > 0):
            return f"{part.location} is empty"
        if size != part.size:
            return f"{part.location} has changed in size"
    expected = number_of_parts or 1
    if len(parts) != expected:
        names = ", ".join(part.location.name for part in parts[:9])
        return f"{expected}, and now {names or 'none'}"
    return None


def _files_of(location: Location, is_table: bool) -> dict[str, Part]:
    """Returns, by name, the visible Parquet files in a table's folder, or else the one file itself."""
    if not is_table:
        entry = location.stat()
        return {location.name: Part(entry.location, entry.size)} if entry else {}
    try:
        entries = location.entries()
    except (FileNotFoundError, NotADirectoryError):
        return {}
    files = {}
    for entry in entries:
        name = entry.location.name
        if name.endswith(".parquet") and not name.startswith("."):
            files[name] = Part(entry.location, entry.size)
    return files
