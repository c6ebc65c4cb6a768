"""Keeps one of the documents that have the same text. A shuffle by hash brings the copies together.

Texts are compared byte by byte. Of copies in different groups, the one in the first group is kept, and of those the
first in the corpus. So the result does not depend on the order in which they arrive.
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
from cooc.scan.origins import ORIGIN_ORDER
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
    origins: pa.Table | None

    def take(self, places: Array) -> "_Texts":
        origins = None if self.origins is None else self.origins.take(places)
        return _Texts(self.texts.take(places), self.kind_numbers[places], self.kinds, origins)


def blocks_by_text(tasks: int, corpus: Iterator[Documents]) -> Iterator[Block]:
    """Sends each text to the task that its hash decides. Whatever else a reader has to report goes on apart."""
    waiting: list[_Texts] = []
    waiting_bytes = 0
    for documents in corpus:
        texts = documents.texts.cast(pa.large_binary()).fill_null(b"")
        has_text = pc.binary_length(texts).to_numpy() > 0
        tally = {**documents.tally, "empty_documents_skipped": int((~has_text).sum())}
        report = documents._replace(texts=texts.take(_NO_PLACES), fields=None, groups=None, origins=None, tally=tally)
        yield Block(_TEXTS, task_number() % tasks, report)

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
        return _Texts(documents.texts, numbers, [_Kind(None, documents.sentence_per_line)], documents.origins)
    kinds = [_Kind(values, documents.sentence_per_line) for values in documents.group_values]
    return _Texts(documents.texts, documents.groups, kinds, documents.origins)


def _joined(parts: Sequence[_Texts]) -> _Texts:
    """Returns all the texts, with their kinds numbered in the order of the groups. The texts are not copied."""
    kinds = sorted({kind for part in parts for kind in part.kinds}, key=_order_of)
    number_of = {kind: number for number, kind in enumerate(kinds)}
    numbers = [np.array([number_of[kind] for kind in part.kinds], np.int32)[part.kind_numbers] for part in parts]
    origins = None
    if parts[0].origins is not None:  # only those of tagged files have an annotation
        origins = pa.concat_tables((part.origins for part in parts), promote_options="default")
    return _Texts(pa.chunked_array([part.texts for part in parts]), np.concatenate(numbers), kinds, origins)


def _order_of(kind: _Kind) -> tuple[list[object], bool]:
    return [sort_key(value) for value in kind.group or ()], kind.sentence_per_line


def _blocks_of(joined: _Texts, tasks: int) -> Iterator[Block]:
    joined = joined._replace(texts=joined.texts.combine_chunks())
    for task, places in split_by_bucket(np.arange(len(joined.texts)), hashes_of(joined.texts) % tasks):
        yield Block(_TEXTS, task, joined.take(places))


def _different(joined: _Texts) -> _Texts:
    """Returns each text once, as the first of its copies has it."""
    encoded = joined.texts.dictionary_encode()
    texts = encoded.chunks[-1].dictionary
    text_numbers = np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])
    order = _order_of_copies(joined)
    first_ranks = np.full(len(texts), len(order))
    np.minimum.at(first_ranks, text_numbers[order], np.arange(len(order)))
    firsts = order[first_ranks]
    origins = None if joined.origins is None else joined.origins.take(firsts)
    return _Texts(texts, joined.kind_numbers[firsts], joined.kinds, origins)


def _order_of_copies(joined: _Texts) -> Array:
    """Returns the texts' places by their kinds and, where that is known, by where they stand in the corpus."""
    if joined.origins is None:
        return np.argsort(joined.kind_numbers, kind="stable")
    keys = [(name, "ascending") for name in ("kind", *ORIGIN_ORDER)]
    return pc.sort_indices(joined.origins.append_column("kind", [joined.kind_numbers]), keys).to_numpy()


def _as_documents(different: _Texts) -> Iterator[Documents]:
    has_lines = np.array([kind.sentence_per_line for kind in different.kinds])[different.kind_numbers]
    group_values = [kind.group for kind in different.kinds if kind.group is not None]
    for sentence_per_line in np.unique(has_lines).tolist():
        is_wanted = has_lines == sentence_per_line
        some = different if is_wanted.all() else different.take(np.flatnonzero(is_wanted))
        groups = some.kind_numbers if group_values else None
        yield Documents(some.texts, sentence_per_line, groups=groups, group_values=group_values, origins=some.origins)
