"""Keeps one of the documents that have the same text. A shuffle by hash brings the copies together.

Texts are compared byte by byte. Of copies in different groups, the one in the first group is kept, so the result does
not depend on the order in which they arrive.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.counts.conditions import sort_key
from cooc.engine.blocks import Block, split_by_bucket
from cooc.engine.progress import task_number
from cooc.kernels.arrays import Array
from cooc.kernels.vocabulary import hashes_of
from cooc.scan.groups import GroupValues
from cooc.text.documents import Documents

_TEXTS = "texts"
_NO_PLACES = np.empty(0, np.int64)  # an empty slice would keep all the bytes of its array
_SENT_BYTES_PER_TASK = 64 << 10  # a sender waits for so much, since many tiny blocks would cost more than their text
_MOST_WAITING_BYTES = 64 << 20
_FIRST_WEEDING_BYTES = 384 << 20  # more than a task is meant to get, so only a heap of copies calls for it


class _Kind(NamedTuple):
    """All that tells copies of one text apart."""

    group: GroupValues | None
    sentence_per_line: bool


class _Texts(NamedTuple):
    texts: pa.Array | pa.ChunkedArray
    kind_numbers: Array  # for each text, an index into `kinds`
    kinds: list[_Kind]

    def take(self, places: Array) -> "_Texts":
        return _Texts(self.texts.take(places), self.kind_numbers[places], self.kinds)


def blocks_by_text(tasks: int, corpus: Iterator[Documents]) -> Iterator[Block]:
    """Sends each text to the task that its hash decides. Whatever else a reader has to report goes on apart."""
    waiting: list[_Texts] = []
    waiting_bytes = 0
    for documents in corpus:
        texts = documents.texts.cast(pa.large_binary()).fill_null(b"")
        has_text = pc.binary_length(texts).to_numpy() > 0
        tally = {**documents.tally, "empty_documents_skipped": int((~has_text).sum())}
        yield Block(
            _TEXTS, task_number() % tasks, documents._replace(texts=texts.take(_NO_PLACES), groups=None, tally=tally)
        )

        own = _with_kinds(documents._replace(texts=texts))
        waiting.append(own if has_text.all() else own.take(np.flatnonzero(has_text)))
        waiting_bytes += texts.nbytes
        if waiting_bytes >= min(tasks * _SENT_BYTES_PER_TASK, _MOST_WAITING_BYTES):
            yield from _blocks_of(_joined(waiting), tasks)
            waiting, waiting_bytes = [], 0
    if waiting:
        yield from _blocks_of(_joined(waiting), tasks)


def without_duplicates(received: Iterator[_Texts | Documents]) -> Iterator[Documents]:
    """Yields the different documents among a task's."""
    held: list[_Texts] = []
    held_bytes = documents = 0
    weeding_bytes = _FIRST_WEEDING_BYTES
    for content in received:
        if isinstance(content, Documents):
            yield content
            continue
        held.append(content)
        held_bytes += content.texts.nbytes
        documents += len(content.texts)
        if held_bytes > weeding_bytes:
            held = [_different(_joined(held))]
            held_bytes = held[0].texts.nbytes
            weeding_bytes = max(weeding_bytes, 2 * held_bytes)
    if held:
        different = _different(_joined(held))
        held.clear()
        yield Documents(
            different.texts.take(_NO_PLACES), tally={"duplicate_documents_skipped": documents - len(different.texts)}
        )
        yield from _as_documents(different)


def _with_kinds(documents: Documents) -> _Texts:
    if documents.groups is None:
        numbers = np.zeros(len(documents.texts), np.int32)
        return _Texts(documents.texts, numbers, [_Kind(None, documents.sentence_per_line)])
    kinds = [_Kind(values, documents.sentence_per_line) for values in documents.group_values]
    return _Texts(documents.texts, documents.groups, kinds)


def _joined(parts: Sequence[_Texts]) -> _Texts:
    """Returns all the texts, with their kinds numbered in the order of the groups. The texts are not copied."""
    kinds = sorted({kind for part in parts for kind in part.kinds}, key=_order_of)
    number_of = {kind: number for number, kind in enumerate(kinds)}
    numbers = [np.array([number_of[kind] for kind in part.kinds], np.int32)[part.kind_numbers] for part in parts]
    return _Texts(pa.chunked_array([part.texts for part in parts]), np.concatenate(numbers), kinds)


def _order_of(kind: _Kind) -> tuple[list[object], bool]:
    return [sort_key(value) for value in kind.group or ()], kind.sentence_per_line


def _blocks_of(joined: _Texts, tasks: int) -> Iterator[Block]:
    joined = joined._replace(texts=joined.texts.combine_chunks())
    for task, places in split_by_bucket(np.arange(len(joined.texts)), hashes_of(joined.texts) % tasks):
        yield Block(_TEXTS, task, joined.take(places))


def _different(joined: _Texts) -> _Texts:
    """Returns each text once, with the first of the kinds that its copies have."""
    encoded = joined.texts.dictionary_encode()
    texts = encoded.chunks[-1].dictionary
    text_numbers = np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])
    first_kinds = np.full(len(texts), len(joined.kinds), np.int32)
    np.minimum.at(first_kinds, text_numbers, joined.kind_numbers)
    return _Texts(texts, first_kinds, joined.kinds)


def _as_documents(different: _Texts) -> Iterator[Documents]:
    has_lines = np.array([kind.sentence_per_line for kind in different.kinds])[different.kind_numbers]
    group_values = [kind.group for kind in different.kinds if kind.group is not None]
    for sentence_per_line in np.unique(has_lines).tolist():
        is_wanted = has_lines == sentence_per_line
        some = different if is_wanted.all() else different.take(np.flatnonzero(is_wanted))
        groups = some.kind_numbers if group_values else None
        yield Documents(some.texts, sentence_per_line, groups=groups, group_values=group_values)
