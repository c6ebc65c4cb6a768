"""The first pass for phrases. Its chunks have clauses in the place of sentences, so that no n-gram crosses a comma."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from cooc.corpus.clauses import with_clauses_on_lines
from cooc.engine.blocks import UNSHUFFLED, Block
from cooc.kernels.tokenizer import Tokenizer
from cooc.scan.task import Scan
from cooc.text.documents import Documents

FINAL_WORDS = "final words"


class PhraseScan(Scan):
    """Also keeps how often each word ends a true sentence. Clauses would not do: they often end in `so` or `who`."""

    def __call__(self, corpus: Iterator[Documents]) -> Iterator[Block]:
        final_words: list[pa.Table] = []
        noted = self._noting_final_words(corpus, final_words)
        yield from super().__call__(with_clauses_on_lines(noted, self.spelling))
        if final_words:
            sums = pa.concat_tables(final_words).group_by("word", use_threads=False).aggregate([("times", "sum")])
            yield Block(FINAL_WORDS, UNSHUFFLED, (sums["word"].combine_chunks(), sums["times_sum"].to_numpy()))

    def _noting_final_words(self, corpus: Iterator[Documents], final_words: list[pa.Table]) -> Iterator[Documents]:
        tokenizer = Tokenizer(self.spelling, self.settings.sentences, Counter())
        for documents in corpus:
            for chunk in tokenizer.chunks([documents], self.chunk_tokens):
                ids, times = np.unique(chunk.tokens[chunk.sentences[1:] - 1], return_counts=True)
                final_words.append(pa.table({"word": chunk.words.take(ids), "times": times}))
            yield documents
