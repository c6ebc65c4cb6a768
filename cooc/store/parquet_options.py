"""How each column is encoded. Writing is the largest cost of a table of pairs, so those trade some size for speed."""

import inspect
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

_PAGE_ROWS = 1 << 20  # more than a row group has, since each page's statistics go through the dictionary again
_KEYS = ("x", "y", "span", "distance", "group_id")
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
        options["compression"] = {field.name: _codec_in_pairs(field) for field in schema}
        options["write_statistics"] = _searched_in_pairs(schema)
    if lists := [field.name for field in schema if pa.types.is_list(field.type)]:  # only kept text has any
        options["column_encoding"] |= {f"{name}.list.element": "DELTA_BINARY_PACKED" for name in lists}
        options["write_statistics"] = ["word"]
    if "text" in schema.names:
        options["compression_level"] = 3  # a tenth smaller than at level 1
    return options


def _codec_in_pairs(field: pa.Field) -> str:
    """Words and other keys repeat, and so compress well. Counts that are packed into bits hardly do, nor do doubles."""
    is_number = field.type in (pa.int64(), pa.float64())
    return "none" if is_number and field.name not in _KEYS else "snappy"


def _searched_in_pairs(schema: pa.Schema) -> list[str]:
    """Returns the columns whose statistics let a reader skip row groups."""
    are_scores = "status" in schema.names or "lrc" in schema.names
    return ["x", "span"] if are_scores else ["x", "y", "span", "group_id"]
