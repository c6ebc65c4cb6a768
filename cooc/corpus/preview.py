"""The first documents of a file as the count job would see them, without Spark."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from cooc.corpus.settings import ReadSettings
from cooc.corpus.splits import FileSplit, read_split
from cooc.corpus.survey import CorpusFile
from cooc.kernels.tokenizer import Tokenizer
from cooc.text.documents import Documents, Fields


class Previewed(NamedTuple):
    number: int  # within the file, as `lines` numbers it
    sentences: list[list[str]]
    fields: Fields


def preview(file: CorpusFile, settings: ReadSettings, tally: Counter[str]) -> Iterator[Previewed]:
    """Yields each document that has a token, and adds what is skipped or repaired to the tally."""
    tokenizer = Tokenizer(settings.spelling, settings.sentences, tally)
    number = 0
    for documents in _documents_of(file, settings):
        tally.update(documents.tally)
        for at in range(len(documents.texts)):  # one by one, since a document without a token makes no chunk
            number += 1
            document = Documents(documents.texts[at : at + 1], documents.sentence_per_line)
            for chunk in tokenizer.chunks([document], 1):
                words = chunk.words.take(chunk.tokens).to_pylist()
                sentences = [words[start:end] for start, end in pairwise(chunk.sentences)]
                yield Previewed(number, sentences, documents.fields[at] if documents.fields else {})


def field_names(file: CorpusFile, settings: ReadSettings) -> list[str]:
    """Returns the names of the fields that the file's first documents have."""
    for documents in _documents_of(file, settings):
        if documents.fields:
            return list(dict.fromkeys(name for fields in documents.fields for name in fields))
    return []


def _documents_of(file: CorpusFile, settings: ReadSettings) -> Iterator[Documents]:
    for documents in read_split(FileSplit(file, 0), settings, keeps_fields=True):
        assert isinstance(documents, Documents)
        yield documents
