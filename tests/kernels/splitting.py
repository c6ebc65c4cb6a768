"""Runs the compiled tokenizer on a few documents."""

from collections import Counter
from itertools import pairwise

import pyarrow as pa

from cooc.kernels.tokenizer import Tokenizer
from cooc.text.documents import Documents
from cooc.text.terms import Spelling


def split(documents, level="documents", sentences="auto", tally=None, chunk_tokens=10**6, **spelling):
    encoded = pa.array([text.encode() if isinstance(text, str) else text for text in documents], pa.binary())
    chunks = Tokenizer(Spelling(**spelling), sentences, Counter() if tally is None else tally).chunks(
        [Documents(encoded)], chunk_tokens
    )
    return [
        chunk.words.take(chunk.tokens[start:end]).to_pylist()
        for chunk in chunks
        for start, end in pairwise(getattr(chunk, level))
    ]
