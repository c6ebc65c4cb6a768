"""An output while it is being written."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa

from cooc.errors import CoocError
from cooc.store.local import LocalPath
from cooc.store.location import Location
from cooc.store.manifest import Manifest, new_manifest
from cooc.store.parts import Part, digest_of, write_part
from cooc.store.stored import Stored, parts_in


@dataclass(frozen=True)
class PartWriter:
    """What a task needs to write its part of a table. Each attempt gets a file of its own."""

    folder: Location
    run: str

    def write(self, number: int, row_groups: Iterable[pa.RecordBatch | pa.Table]) -> Part | None:
        if isinstance(self.folder, LocalPath) and not self.folder.exists():
            raise _not_shared(self.folder)
        return write_part(self.folder / f"part-{number:05d}-{self.run}-{os.urandom(4).hex()}.parquet", row_groups)


class Draft:
    """Collects an output's files in `folder`. Nothing counts until the commit writes the manifest."""

    def __init__(self, folder: Location, destination: Location, kind: str, run: str) -> None:
        self.folder, self._destination, self._kind, self._run = folder, destination, kind, run
        self._is_staged = folder.name.endswith(run)
        self.parts: dict[str, list[Part]] = {}
        self.files: dict[str, bytes] = {}  # their names are fixed, so the commit writes them
        self._streamed: list[dict[str, object]] = []
        self.manifest: Manifest = {}

    def writer(self, table: str) -> PartWriter:
        """Where renaming is cheap, attempts stay out of the table, so that even a straggler cannot add to it."""
        attempts = self.folder / (f".{table}-attempts" if self._is_staged else table)
        attempts.make_folder()
        return PartWriter(attempts, self._run)

    def adopt(self, table: str, written: Iterable[Part | None], schema: pa.Schema) -> None:
        """Makes the table from the files of the attempts that succeeded."""
        writer = self.writer(table)
        parts = sorted(filter(None, written), key=lambda part: part.location.name)
        parts = parts or list(filter(None, [writer.write(0, [schema.empty_table()])]))
        if self._is_staged:
            (self.folder / table).make_folder()
            for number, part in enumerate(parts):
                parts[number] = part._replace(location=self.folder / table / f"part-{number:05d}.parquet")
                if not (writer.folder / part.location.name).rename(parts[number].location):
                    raise _not_shared(writer.folder)
            writer.folder.delete()
        self.parts[table] = [part._replace(location=self.folder / table / part.location.name) for part in parts]

    def write_table(self, table: str, rows: pa.Table) -> None:
        """For the small tables that the driver holds."""
        self.adopt(table, [self.writer(table).write(0, [rows])], rows.schema)

    def stream_file(self, name: str, chunks: Iterable[bytes | memoryview]) -> None:
        """For a large file. Only where the draft has a folder of its own can it be written before the commit."""
        if not self._is_staged:
            self.files[name] = b"".join(chunks)
            return
        size, digest = 0, hashlib.sha256()
        with (self.folder / name).create() as stream:
            for chunk in chunks:
                stream.write(chunk)
                digest.update(chunk)
                size += len(chunk)
        self._streamed.append({"path": name, "size": size, "rows": None, "check": digest.hexdigest()[:16]})

    def finish(self, content: Manifest) -> Stored:
        """Describes the output, which can be read once it has been committed."""
        files = [
            {"path": f"{table}/{part.location.name}", "size": part.size, "rows": part.rows, "check": part.check}
            for table, parts in sorted(self.parts.items())
            for part in parts
        ]
        files += [
            {"path": name, "size": len(data), "rows": None, "check": digest_of(data)}
            for name, data in self.files.items()
        ]
        self.manifest = new_manifest(self._kind, content, [*files, *self._streamed])
        return Stored(self._destination, self.manifest, parts_in(self._destination, self.manifest))


def _not_shared(folder: Location) -> CoocError:
    return CoocError(f"The executors cannot see {folder}. Give `out` a shared file system, such as hdfs:// or s3a://.")
