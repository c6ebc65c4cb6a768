"""The first documents of a file as the count job would see them, without Spark."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cooc.corpus.compression import READ_BYTES
from cooc.corpus.stream import blocks_of, parse_block
from cooc.corpus.survey import Surveyed
from cooc.kernels.tokenizer import Tokenizer
from cooc.settings import ReadSettings
from cooc.store.tables import open_parquet
from cooc.text.documents import Documents


def preview(file: Surveyed, settings: ReadSettings, tally: Counter[str]) -> Iterator[list[list[str]]]:
    """Each document as sentences of words."""
    for chunk in Tokenizer(settings.spelling, settings.sentences, tally).chunks(
        _documents(file, settings, tally), 1000
    ):
        for first, end in pairwise(np.searchsorted(chunk.sentences, chunk.documents)):
            bounds = pairwise(chunk.sentences[first : end + 1])
            yield [chunk.words.take(chunk.tokens[start:stop]).to_pylist() for start, stop in bounds]


def _documents(file: Surveyed, settings: ReadSettings, tally: Counter[str]) -> Iterator[Documents]:
    source = file.source
    if source.format == "parquet":
        with open_parquet(file.location) as parquet:
            for batch in parquet.iter_batches(16, columns=[source.layout.column]):
                yield Documents(batch.column(0))
    else:
        with file.location.open() as stream:
            for block in blocks_of(iter(lambda: stream.read(READ_BYTES), b""), source, source.compression):
                yield parse_block(block, source, settings, tally)
