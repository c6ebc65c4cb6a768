"""Brings documents into batches of a size that suits the kernels, however the readers have handed them over."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.errors import CoocError
from cooc.kernels.arrays import as_bytes
from cooc.limits import MAX_DOCUMENT_BYTES
from cooc.text.annotation import ANNOTATION
from cooc.text.documents import Documents

_SMALL_SHARE = 16  # of a batch. Calling the kernels for less, as for a small file, takes longer than their work


def batches_of(corpus: Iterable[Documents], batch_bytes: int) -> Iterator[Documents]:
    """Yields the documents in their order, about so many bytes at a time, with what the tokenizer needs of each."""
    for parts in _small_ones_together(corpus, batch_bytes):
        yield from _slices(_joined(parts), batch_bytes)


def _small_ones_together(corpus: Iterable[Documents], batch_bytes: int) -> Iterator[list[Documents]]:
    held: list[Documents] = []
    held_bytes = 0
    for documents in corpus:
        if not len(documents.texts):
            continue
        if held and documents.sentence_per_line != held[0].sentence_per_line:
            yield held
            held, held_bytes = [], 0
        held.append(documents)
        held_bytes += documents.texts.get_total_buffer_size()
        if held_bytes >= batch_bytes // _SMALL_SHARE:
            yield held
            held, held_bytes = [], 0
    if held:
        yield held


def _joined(parts: list[Documents]) -> Documents:
    first = parts[0]
    if len(parts) == 1:
        return first._replace(texts=as_bytes(first.texts))
    origins = None
    if first.origins is not None:  # only those of tagged files have annotations
        origins = pa.concat_tables([part.origins for part in parts], promote_options="default").combine_chunks()
    return Documents(
        pa.concat_arrays([as_bytes(part.texts) for part in parts]),
        first.sentence_per_line,
        groups=None if first.groups is None else np.concatenate([part.groups for part in parts]),
        origins=origins,
    )


def _slices(documents: Documents, batch_bytes: int) -> Iterator[Documents]:
    texts = documents.texts
    sizes = pc.binary_length(texts).to_numpy()
    if sizes.max() > MAX_DOCUMENT_BYTES:
        raise CoocError(
            f"A document has {sizes.max() >> 20} MiB; the limit is {MAX_DOCUMENT_BYTES >> 20} MiB. "
            "Split it into several records."
        )
    is_first = np.diff(np.cumsum(sizes) // batch_bytes, prepend=-1) > 0
    is_plain = None
    if documents.origins is not None and ANNOTATION in documents.origins.column_names:
        is_plain = documents.origins[ANNOTATION].is_null().to_numpy()
        is_first[1:] |= is_plain[1:] != is_plain[:-1]  # the documents of tagged files may stand among others
    firsts = np.flatnonzero(is_first)
    for first, after in zip(firsts, [*firsts[1:], len(texts)], strict=True):
        groups = None if documents.groups is None else documents.groups[first:after]
        origins = None if documents.origins is None else documents.origins[first:after]
        if origins is not None and is_plain is not None and is_plain[first]:
            origins = origins.drop_columns([ANNOTATION])
        yield documents._replace(texts=texts[first:after], groups=groups, origins=origins)
