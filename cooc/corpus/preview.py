"""The first documents of a file as the count job would see them, without Spark."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cooc.corpus.settings import ReadSettings
from cooc.corpus.splits import FileSplit, read_split
from cooc.corpus.survey import Surveyed
from cooc.kernels.tokenizer import Tokenizer
from cooc.text.documents import Documents, Fields


class Previewed(NamedTuple):
    sentences: list[list[str]]
    fields: Fields


def preview(file: Surveyed, settings: ReadSettings, tally: Counter[str]) -> Iterator[Previewed]:
    tokenizer = Tokenizer(settings.spelling, settings.sentences, tally)
    for documents in read_split(FileSplit(file, 0), settings, keeps_fields=True):
        assert isinstance(documents, Documents)
        tally.update(documents.tally)
        for at in range(len(documents.texts)):  # one by one, since a document without a token makes no chunk
            for chunk in tokenizer.chunks([Documents(documents.texts[at : at + 1], documents.sentence_per_line)], 1):
                words = np.array(chunk.words.take(chunk.tokens).to_pylist(), object)
                sentences = [list(words[start:end]) for start, end in pairwise(chunk.sentences)]
                yield Previewed(sentences, documents.fields[at] if documents.fields else {})


def field_names(file: Surveyed, settings: ReadSettings) -> list[str]:
    """Those of the file's first documents."""
    parts = (
        part for part in read_split(FileSplit(file, 0), settings, keeps_fields=True) if isinstance(part, Documents)
    )
    first = next((part.fields for part in parts if part.fields), ())
    return list(dict.fromkeys(name for fields in first for name in fields))
