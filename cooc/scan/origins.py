"""Where each document of a kept text comes from: its file, its number there, and its name."""

import os
from collections.abc import Iterator, Mapping

import numpy as np
import pyarrow as pa

from cooc.corpus.fields import text_of
from cooc.kernels.arrays import Array
from cooc.text.annotation import ANNOTATION
from cooc.text.documents import NAMING_FIELDS, Documents, Fields

Splits = Mapping[tuple[str, int], int]  # a number for each split, by its source and its place there
ORIGIN_ORDER = ("source", "split", "number")
_LONGEST_NAME = 300


def with_origins(corpus: Iterator[Documents]) -> Iterator[Documents]:
    """Gives each document a row that stays with it while documents are chosen and shuffled."""
    for documents in corpus:
        assert documents.place is not None
        source, split, numbers = documents.place
        names: list[str | None] = []
        previous_fields = name = None
        for fields in documents.fields or [{}] * len(numbers):
            if fields is not previous_fields:  # a file's documents share one mapping
                previous_fields, name = fields, _name_of(fields, documents)
            names.append(name)
        origins = {
            "source": pa.repeat(_valid(source), len(numbers)),
            "split": np.full(len(numbers), split),
            "number": np.arange(numbers.start, numbers.stop),
            "name": pa.array(names, pa.string()),
        }
        if documents.annotations is not None:
            origins[ANNOTATION] = documents.annotations
        yield documents._replace(origins=pa.table(origins), annotations=None)


def _name_of(fields: Fields, documents: Documents) -> str | None:
    for key in NAMING_FIELDS:
        if name := text_of(fields.get(key)):
            return name[:_LONGEST_NAME]
    assert documents.place is not None
    is_in_archive = documents.source and documents.source.name != documents.place.source
    return text_of(os.path.basename(documents.source.name)) if is_in_archive else None


def _valid(path: str) -> str:
    """Returns a path as text. One whose bytes are no UTF-8 gets question marks."""
    return path.encode(errors="replace").decode()


def documents_before(sizes: Splits) -> Splits:
    """Returns how many documents each split's file has before it, given how many each split has."""
    before = {}
    so_far: dict[str, int] = {}
    for (source, split), size in sorted(sizes.items()):
        before[_valid(source), split] = so_far.get(source, 0)
        so_far[source] = so_far.get(source, 0) + size
    return before


def numbers_in_files(origins: pa.Table, before: Splits) -> Array:
    """Returns each document's number in its file, from 1."""
    sources = origins["source"].combine_chunks().dictionary_encode()
    codes, splits = sources.indices.to_numpy(), origins["split"].to_numpy()
    firsts = np.flatnonzero(np.diff(codes, prepend=-1) | np.diff(splits, prepend=-1))
    names = sources.dictionary.to_pylist()
    shifts = [before[names[code], split] for code, split in zip(codes[firsts], splits[firsts].tolist(), strict=True)]
    return origins["number"].to_numpy() + np.repeat(shifts, np.diff(firsts, append=len(origins))) + 1
