"""The stored tables: their schemas, and reading and writing them without Spark."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq

from cooc.errors import CoocError
from cooc.store.location import LocalPath, Location
from cooc.store.manifest import data_files


def _schema(strings: str, integers: str) -> pa.Schema:
    """Only `w` can be null: it is where windows were off."""
    columns = [(name, pa.string()) for name in strings.split()] + [(name, pa.int64()) for name in integers.split()]
    return pa.schema([pa.field(name, kind, nullable=name == "w") for name, kind in columns])


SCHEMAS = {
    "words": _schema("word", "f d w"),
    "phrases": _schema("word", "f d w"),
    "span_pairs": _schema("x y", "span f_xy d_xy"),
    "window_pairs": _schema("x y", "w_xy"),
    "window_maxima": _schema("word", "w_xt w_t"),
    "listed_pairs": _schema("x y", ""),
    "asked_pairs": _schema("x y", ""),
    "listed_words": _schema("word", ""),
}
ROW_GROUP_ROWS = 1 << 16


def write_table(folder: Location, table: pa.Table) -> None:
    """For the small tables that the driver holds."""
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", store_schema=False)
    (folder / "part-00000.parquet").write_bytes(sink.getvalue().to_pybytes())


@contextmanager
def open_parquet(file: Location, dictionaries: list[str] | None = None) -> Iterator[pq.ParquetFile]:
    try:
        with pa.OSFile(file.path) if isinstance(file, LocalPath) else file.open() as stream:
            yield pq.ParquetFile(stream, read_dictionary=dictionaries, page_checksum_verification=True)
    except (pa.ArrowInvalid, OSError) as error:
        raise unreadable_parquet(str(file), error) from None


def unreadable_parquet(name: str, error: Exception) -> CoocError:
    reason = " ".join(str(error).split()).rstrip(".")
    return CoocError(f"{name} cannot be read as Parquet: {reason}. Restore or remove the file.")


def read_table(folder: Location, columns: list[str] | None = None) -> pa.Table:
    parts = []
    for file in data_files(folder):
        with open_parquet(file) as parquet:
            parts.append(parquet.read(columns))
    return pa.concat_tables(parts)


def frequent_words(folder: Location, min_count: int) -> Iterator[pa.Table]:
    """The word table's rows with f >= min_count. Its files descend by f, so the long tail is not read."""
    for file in data_files(folder):
        with open_parquet(file) as parquet:
            column = parquet.schema_arrow.get_field_index("f")
            for index in range(parquet.num_row_groups):
                statistics = parquet.metadata.row_group(index).column(column).statistics
                if statistics is None or not statistics.has_min_max or statistics.max >= min_count:
                    group = parquet.read_row_group(index)
                    yield group.filter(pa.array(group["f"].to_numpy() >= min_count))
