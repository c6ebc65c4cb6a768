"""A finished output. Every reader comes through here, and so reads just the files that the manifest names."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pyarrow as pa

from cooc.errors import CoocError, Notify
from cooc.store.location import Location
from cooc.store.manifest import MADE_BY, Manifest, read_manifest
from cooc.store.parts import RUN_PART, Part


@dataclass(frozen=True)
class Stored:
    folder: Location
    manifest: Manifest
    parts: Mapping[str, list[Part]]  # by table, or by the name of a file that belongs to none
    was_reused: bool = False  # a study found it up to date

    @property
    def totals(self) -> dict[str, int]:
        """tokens, documents and windows; the last is None where windows were off."""
        return self.manifest["totals"]

    def has(self, table: str) -> bool:
        return table in self.parts

    def read(self, table: str, columns: list[str] | None = None) -> pa.Table:
        """A whole table, in memory."""

        def read_part(part: Part) -> pa.Table:
            with part.open() as reader:
                return reader.read_all(columns)

        with ThreadPoolExecutor(min(8, pa.cpu_count())) as pool:
            return pa.concat_tables(pool.map(read_part, self.parts[table]))


def read_row_groups(parts: list[Part], columns: list[str] | None = None) -> Iterator[pa.Table]:
    for part in parts:
        with part.open() as reader:
            yield from (reader.read(row_group, columns) for row_group in reader.row_groups)


def parts_in(folder: Location, manifest: Manifest) -> dict[str, list[Part]]:
    """The files that a manifest names, by table."""
    parts: dict[str, list[Part]] = {}
    for file in manifest["files"]:
        part = Part(folder / file["path"], file["size"], file["rows"], file["check"])
        parts.setdefault(file["path"].partition("/")[0], []).append(part)
    return parts


def read_output(folder: Location, kind: str, notify: Notify) -> Stored:
    """Checks that each file is there at its full size. Its content is checked when it is read."""
    manifest = read_manifest(folder, kind)
    way_out = f"Restore it, or run {MADE_BY[kind]} again."
    named = parts_in(folder, manifest) if "files" in manifest else {}
    parts = {}
    for name, files in manifest["contents"].items():
        found = _files_of(folder / name, is_table=files is not None)
        # Format 1 says only how many files a table has. A run that is replacing it in place names its parts otherwise.
        parts[name] = named.get(name, [part for file, part in found.items() if not RUN_PART.fullmatch(file)])
        for part in parts[name]:
            size = found.pop(part.location.name).size if part.location.name in found else None
            if size != part.size or (files and not size):
                state = "is missing" if size is None else "has changed in size" if size else "is empty"
                raise CoocError(
                    f"{folder / name} no longer has the files it was written with: {part.location} {state}. {way_out}"
                )
        if len(parts[name]) != (files or 1):
            held = ", ".join(part.location.name for part in parts[name][:9]) or "none"
            raise CoocError(
                f"{folder / name} no longer has the files it was written with: {files or 1}, and now {held}. {way_out}"
            )
        for stray in list(found.values())[:1]:
            notify(
                f"{stray.location} is no part of this output. cooc passes it over, but other programs would read it."
            )
    return Stored(folder, manifest, parts)


def _files_of(location: Location, is_table: bool) -> dict[str, Part]:
    try:
        entries = location.entries() if is_table else list(filter(None, [location.stat()]))
    except (FileNotFoundError, NotADirectoryError):
        entries = []
    data = [entry for entry in entries if not is_table or entry.location.name.endswith(".parquet")]
    return {entry.location.name: Part(entry.location, entry.size) for entry in data if entry.location.name[0] != "."}
