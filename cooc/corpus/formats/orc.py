"""ORC, which tasks share by its stripes."""

from collections.abc import Iterator
from typing import BinaryIO

from cooc.corpus.formats.columnar import as_damage, columns_to_read, documents_in_slices, text_column_of
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Input, Reading
from cooc.text.documents import Documents

_TYPICAL_COMPRESSION = 3


def _examine(name: str, stream: BinaryIO, settings: ReadSettings) -> Findings:
    """Takes the stripes to be equally large."""
    from pyarrow.orc import ORCFile

    with as_damage(name, "ORC"):
        file = ORCFile(stream)
        column, has_items = text_column_of(name, file.schema, settings)
        text_bytes = file.content_length * (1 if file.compression == "UNCOMPRESSED" else _TYPICAL_COMPRESSION)
    return Findings(column, has_items=has_items, part_bytes=(text_bytes // max(1, file.nstripes),) * file.nstripes)


def _read(opened: tuple[BinaryIO, range], reading: Reading) -> Iterator[Documents]:
    from pyarrow.orc import ORCFile

    stream, stripes = opened
    with as_damage(reading.source.name, "ORC"):
        file = ORCFile(stream)
        columns = columns_to_read(file.schema.names, reading)
        for stripe in stripes:
            yield from documents_in_slices(file.read_stripe(stripe, columns), reading)


ORC = Format(_examine, _read, takes=Input.FILE, is_table=True, may_hold_markup=True)
