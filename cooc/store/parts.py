"""The one writer and the one reader of a table's files.

Each page has a checksum, each footer a random number, and the manifest a digest of each footer. So a reader can
vouch for whatever it reads, without reading the rest of the file.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from cooc.errors import CoocError
from cooc.store.location import Location
from cooc.store.parquet_options import writer_options

_Bounds = dict[tuple[int, str], tuple[Any, Any] | None]  # by row group and column
_TRAILER_BYTES = 8  # the footer's length, and PAR1

READING_THREADS = min(8, pa.cpu_count())  # for a table's files, which pyarrow decodes without Python's lock
DIGEST_LENGTH = 16  # in hexadecimal digits
ATTEMPT_PART = re.compile(r"part-\d+-(?P<attempt>[0-9a-f]{12})-[0-9a-f]{8}\.parquet")  # as a task names its file


class Part(NamedTuple):
    """A file of an output. Format 1 has neither `rows` nor `check`."""

    location: Location
    size: int
    rows: int | None = None
    check: str | None = None

    @contextmanager
    def open(self, dictionaries: list[str] | None = None) -> Iterator["PartReader"]:
        """Yields a reader, after checking the footer. `dictionaries` names the columns to read as dictionary arrays."""
        with ExitStack() as opened:
            with self.reading():
                stream = opened.enter_context(self.location.open_for_arrow())
                footer = _read_footer(stream, self.size)
                self._check_digest(footer)
                metadata, bounds = _parsed(footer)
                parquet = pq.ParquetFile(
                    stream,
                    metadata=metadata,
                    read_dictionary=dictionaries,
                    page_checksum_verification=True,
                    pre_buffer=False,
                )
                reader = PartReader(self, parquet, bounds)
            yield reader

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turns a failure to read within the block into an error that names this file."""
        try:
            yield
        except (pa.ArrowException, OSError, ValueError) as error:
            raise self.damaged(getattr(error, "strerror", None) or error) from None

    def read_bytes(self) -> bytes:
        """Returns the checked content of a file that belongs to no table."""
        content = self.location.read_bytes()
        self._check_digest(content)
        return content

    def damaged(self, reason: object) -> CoocError:
        one_line = " ".join(str(reason).split()).rstrip(".")
        return CoocError(f"{self.location} is damaged or unreadable ({one_line}). Restore it, or run its job again.")

    def _check_digest(self, content: bytes) -> None:
        if self.check not in (None, digest_of(content)):
            raise self.damaged("it has been changed, or belongs to another output")


class PartReader:
    def __init__(self, part: Part, parquet: pq.ParquetFile, bounds: _Bounds) -> None:
        self._part = part
        self._parquet = parquet
        self._bounds = bounds
        self.metadata = parquet.metadata
        self.columns: list[str] = parquet.schema_arrow.names
        self.row_groups = range(parquet.num_row_groups)

    def rows_in(self, row_group: int) -> int:
        return self.metadata.row_group(row_group).num_rows

    def read(self, row_group: int, columns: list[str] | None = None) -> pa.Table:
        if missing := set(columns or ()) - set(self.columns):
            raise self._part.damaged(f"it has no column {min(missing)}")
        with self._part.reading():
            rows = self._parquet.read_row_group(row_group, columns, use_threads=False).combine_chunks()
            for column in rows.columns:
                column.validate(full=pa.types.is_dictionary(column.type))  # a page's header has no checksum
        if len(rows) != self.rows_in(row_group):
            raise self._part.damaged("rows are missing")
        return rows

    def read_all(self, columns: list[str] | None = None) -> pa.Table:
        if not self.row_groups:
            return self._parquet.schema_arrow.empty_table().select(columns or self.columns)
        return pa.concat_tables([self.read(row_group, columns) for row_group in self.row_groups])

    def bounds(self, row_group: int, column: str) -> tuple[Any, Any] | None:
        """Returns the least and the greatest value in a row group, if Parquet's statistics have them."""
        if (row_group, column) not in self._bounds:
            with self._part.reading():
                found = self.metadata.row_group(row_group).column(self.columns.index(column)).statistics
                self._bounds[row_group, column] = (found.min, found.max) if found and found.has_min_max else None
        return self._bounds[row_group, column]

    def group_ids(self, row_group: int) -> slice:
        """Returns the ids among which a row group's groups lie. It takes in all of them if nothing is known."""
        bounds = self.bounds(row_group, "group_id") if "group_id" in self.columns else None
        return slice(None) if bounds is None else slice(bounds[0], bounds[1] + 1)

    def may_hold(self, row_group: int, column: str, value: str | int | None) -> bool:
        """Returns whether the row group's bounds allow this value in the column. None stands for any value."""
        if value is None:
            return True
        bounds = self.bounds(row_group, column)
        return bounds is None or bounds[0] <= value <= bounds[1]

    def may_reach(self, row_group: int, column: str, least: int) -> bool:
        """Returns whether the row group's bounds allow a value this high in the column."""
        bounds = self.bounds(row_group, column)
        return bounds is None or bounds[1] >= least


@lru_cache(maxsize=256)
def _parsed(footer: bytes) -> tuple[pq.FileMetaData, _Bounds]:
    """Returns a footer's metadata, and an empty cache for its row groups' bounds that all its readers share."""
    return pq.read_metadata(pa.BufferReader(b"PAR1" + footer)), {}


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:DIGEST_LENGTH]


def _read_footer(stream: Any, size: int) -> bytes:
    stream.seek(max(0, size - _TRAILER_BYTES))
    length = int.from_bytes(stream.read(4), "little") + _TRAILER_BYTES
    if length > size:
        raise OSError("it has no Parquet footer")
    stream.seek(size - length)
    return stream.read(length)


class _Recorder:
    """Passes bytes on to a stream. It counts them, and on request keeps them."""

    closed = False

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self.size = 0
        self.kept: bytearray | None = None

    def write(self, data: Any) -> None:
        self._stream.write(data)
        self.size += len(data)
        if self.kept is not None:
            self.kept += data

    def close(self) -> None:
        """Leaves the stream open, for its owner to close."""


def write_part(file: Location, row_groups: Iterable[pa.RecordBatch | pa.Table]) -> Part | None:
    """Writes the row groups as one Parquet file. If there are none, it writes nothing and returns None."""
    upcoming = iter(row_groups)
    first = next(upcoming, None)
    if first is None:
        return None
    schema = first.schema
    rows = 0
    ending = bytearray()
    with file.create() as stream:
        sink = _Recorder(stream)
        with pq.ParquetWriter(pa.PythonFile(sink, mode="w"), schema, **writer_options(schema)) as writer:
            for row_group in chain([first], upcoming):
                writer.write(row_group)
                rows += len(row_group)
            writer.add_key_value_metadata({"cooc.part": os.urandom(16).hex()})
            sink.kept = ending  # closing the writer adds the footer
    footer = _read_footer(pa.BufferReader(ending), len(ending))
    return Part(file, sink.size, rows, digest_of(footer))
