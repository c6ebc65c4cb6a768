"""An output while it is being written."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from cooc.errors import CoocError
from cooc.store.local import LocalPath
from cooc.store.location import Location
from cooc.store.manifest import Manifest, new_manifest
from cooc.store.ownership import STUDY_KEY
from cooc.store.parts import DIGEST_LENGTH, Part, digest_of, write_part
from cooc.store.stored import Stored, parts_in


@dataclass(frozen=True)
class PartWriter:
    """What a task needs to write its part of a table. A task that is retried writes another file each time."""

    folder: Location
    attempt: str

    def write(self, number: int, row_groups: Iterable[pa.RecordBatch | pa.Table]) -> Part | None:
        return write_part(self._new_file(number), row_groups)

    def copy(self, part: Part) -> Part:
        """Takes over a file of another output as it is. One that lies in this very folder stays where it is."""
        if part.location.parent.canonical() == self.folder.canonical():
            return part
        file = self._new_file(0)
        part.location.copy_to(file)
        return part._replace(location=file)

    def _new_file(self, number: int) -> Location:
        if isinstance(self.folder, LocalPath) and not self.folder.exists():
            raise _not_shared(self.folder)
        return self.folder / f"part-{number:05d}-{self.attempt}-{os.urandom(4).hex()}.parquet"


class Draft:
    """Collects an output's files in `folder`. Nothing counts until the commit writes the manifest."""

    def __init__(self, folder: Location, destination: Location, kind: str, attempt: str, study: str | None) -> None:
        self.folder = folder
        self.parts: dict[str, list[Part]] = {}
        self.files: dict[str, bytes] = {}  # their names are fixed, so the commit writes them
        self.manifest: Manifest = {}
        self._destination = destination
        self._kind = kind
        self._attempt = attempt
        self._study = study
        self._is_staged = folder.name.endswith(attempt)  # else the draft lies in the destination itself
        self._streamed: list[dict[str, Any]] = []

    def writer(self, table: str) -> PartWriter:
        """Returns the writer for a table's tasks. In a staged draft they write beside the table, so that even a
        straggler cannot add to it."""
        folder = self.folder / (f".{table}-attempts" if self._is_staged else table)
        folder.make_folder()
        return PartWriter(folder, self._attempt)

    def adopt(self, table: str, written: Iterable[Part | None], schema: pa.Schema) -> None:
        """Makes the table from the files of the tasks that succeeded."""
        parts = sorted((part for part in written if part is not None), key=lambda part: part.location.name)
        self.adopt_in_order(table, parts, schema)

    def adopt_in_order(self, table: str, parts: list[Part], schema: pa.Schema) -> None:
        """Makes the table from these files. The manifest keeps their order."""
        writer = self.writer(table)
        if not parts:  # other programs need a file to learn the columns from
            empty = writer.write(0, [schema.empty_table()])
            assert empty is not None
            parts = [empty]

        folder = self.folder / table
        if not self._is_staged:
            self.parts[table] = [part._replace(location=folder / part.location.name) for part in parts]
            return
        folder.make_folder()
        self.parts[table] = []
        for number, part in enumerate(parts):
            target = folder / f"part-{number:05d}.parquet"
            if not (writer.folder / part.location.name).rename(target):
                raise _not_shared(writer.folder)
            self.parts[table].append(part._replace(location=target))
        writer.folder.delete()

    def write_table(self, table: str, rows: pa.Table) -> None:
        """Writes one of the small tables that the driver holds."""
        self.adopt(table, [self.writer(table).write(0, [rows])], rows.schema)

    def stream_file(self, name: str, chunks: Iterable[bytes | memoryview]) -> None:
        """Adds a large file. A staged draft writes it at once; any other has to hold it until the commit."""
        if not self._is_staged:
            self.files[name] = b"".join(chunks)
            return
        size = 0
        digest = hashlib.sha256()
        with (self.folder / name).create() as stream:
            for chunk in chunks:
                stream.write(chunk)
                digest.update(chunk)
                size += len(chunk)
        self._streamed.append(_listed(name, size, None, digest.hexdigest()[:DIGEST_LENGTH]))

    def finish(self, content: Manifest) -> Stored:
        """Makes the manifest and returns the output, which can be read once it has been committed."""
        files = []
        for table, parts in sorted(self.parts.items()):
            for part in parts:
                files.append(_listed(f"{table}/{part.location.name}", part.size, part.rows, part.check))
        for name, data in self.files.items():
            files.append(_listed(name, len(data), None, digest_of(data)))
        if self._study is not None:
            content = content | {STUDY_KEY: self._study}
        self.manifest = new_manifest(self._kind, content, files + self._streamed)
        return Stored(self._destination, self.manifest, parts_in(self._destination, self.manifest))


def _listed(path: str, size: int, rows: int | None, check: str | None) -> dict[str, Any]:
    """Returns a file as the manifest lists it."""
    return {"path": path, "size": size, "rows": rows, "check": check}


def _not_shared(folder: Location) -> CoocError:
    return CoocError(f"The executors cannot see {folder}. Give `out` a shared file system, such as hdfs:// or s3a://.")
