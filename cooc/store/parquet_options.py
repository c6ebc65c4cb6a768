"""How each column is encoded. Writing is the largest cost of a table of pairs, so those trade some size for speed."""

import inspect
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

_PAGE_ROWS = 1 << 20  # more than a row group has, since each page's statistics go through the dictionary again
_LIMITS_PAGE_ROWS = "max_rows_per_page" in inspect.signature(pq.ParquetWriter).parameters  # older pyarrow does not


def writer_options(schema: pa.Schema) -> dict[str, Any]:
    """Returns the keywords of `ParquetWriter` for row groups of this schema."""
    options: dict[str, Any] = {
        "compression": "zstd",
        "use_dictionary": [field.name for field in schema if pa.types.is_dictionary(field.type)],
        "column_encoding": {field.name: "DELTA_BINARY_PACKED" for field in schema if field.type == pa.int64()},
        "store_schema": False,  # readers then see plain strings, not dictionaries
        "write_batch_size": _PAGE_ROWS,
        "write_page_checksum": True,
    }
    if _LIMITS_PAGE_ROWS:
        options["max_rows_per_page"] = _PAGE_ROWS
    if "y" in schema.names:
        are_scores = "status" in schema.names or "lrc" in schema.names
        options |= _options_of_scores(schema) if are_scores else _options_of_pair_counts(schema)
    if lists := [field.name for field in schema if pa.types.is_list(field.type)]:  # only kept text has any
        options["column_encoding"] |= {f"{name}.list.element": "DELTA_BINARY_PACKED" for name in lists}
        options["write_statistics"] = ["word"]
    if "text" in schema.names:
        options["compression_level"] = 3  # a tenth smaller than at level 1
    return options


def _options_of_pair_counts(schema: pa.Schema) -> dict[str, Any]:
    """Counts that are packed into bits hardly compress. Only the columns that readers search have statistics."""
    keys = ("x", "y", "span", "distance", "group_id")
    return {
        "compression": {name: "snappy" if name in keys else "none" for name in schema.names},
        "write_statistics": ["x", "y", "span", "group_id", "f_xy", "w_xy"],
    }


def _options_of_scores(schema: pa.Schema) -> dict[str, Any]:
    """Some numbers stay the same for many rows, and snappy shortens such runs sooner than they are packed into bits."""
    in_runs = ("span", "f_x", "d_x", "w_x")
    packed = [field.name for field in schema if field.type == pa.int64() and field.name not in in_runs]
    return {
        "compression": {name: "none" if name in packed else "snappy" for name in schema.names},
        "column_encoding": dict.fromkeys(packed, "DELTA_BINARY_PACKED"),
        "write_statistics": ["x", "span"],
    }
