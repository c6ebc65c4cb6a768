"""Compares every word. A file of the grouped word table has all rows of its words, so each is a task."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from cooc.counts.stored import StoredCounts
from cooc.counts.vocabulary import selected_words
from cooc.engine.blocks import UNSHUFFLED, Batches, Block
from cooc.engine.protocol import Engine
from cooc.jobs.compare.columns import comparison_schema, keyness_columns
from cooc.store.buffers import Array
from cooc.store.draft import Draft
from cooc.store.parts import Part

_FREQUENCIES, _SIZE = "frequencies", "size"


def compare_words(engine: Engine, focus: StoredCounts, reference: StoredCounts, draft: Draft) -> int:
    """Writes the table `words`, and returns how many words either side has."""
    assert focus.chosen is not None and reference.chosen is not None
    read = partial(_word_blocks, focus.chosen, reference.chosen)
    with engine.distribute(focus.parts["words"]).send(read).persisted() as blocks:
        tests = sum(blocks.of_kind(_SIZE).collect())
        compared = partial(_compared_words, (focus.totals["tokens"], reference.totals["tokens"]), tests)
        blocks.of_kind(_FREQUENCIES).in_place().write(compared, draft, "words", comparison_schema(["word"]))
    return tests


def _word_blocks(in_focus: Array, in_reference: Array, parts: Iterator[Part]) -> Iterator[Block]:
    own = list(parts)
    for focus, reference in zip(selected_words(own, 1, in_focus), selected_words(own, 1, in_reference), strict=True):
        f_focus, f_reference = focus["f"].to_numpy(), reference["f"].to_numpy()
        occurs = f_focus + f_reference > 0
        if occurs.any():
            words = focus["word"].filter(occurs).combine_chunks()
            yield Block(_FREQUENCIES, UNSHUFFLED, (words, f_focus[occurs], f_reference[occurs]))
            yield Block(_SIZE, 0, len(words))


def _compared_words(sizes: tuple[int, int], tests: int, received: Iterator[tuple[pa.Array, Array, Array]]) -> Batches:
    for words, f_focus, f_reference in received:
        yield pa.record_batch({"word": words} | keyness_columns(f_focus, f_reference, sizes, tests))
