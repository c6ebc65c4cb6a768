"""The sample of documents that a count keeps, by which a merge notices text that it would add twice.

A sample holds the documents with the smallest hashes. Two counts thus choose the same ones among those that they share.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.store.buffers import Array
from cooc.store.tables import SCHEMAS

SAMPLE_TABLE = "document_sample"
SAMPLE_SIZE = 1 << 15  # so that a day of a year has about 90 documents in it
GREATEST_HASH = 2**63 - 1


class Sample(NamedTuple):
    """Every different document whose hash is at most `limit`, once for each group that has it."""

    hashes: Array
    tokens: Array
    groups: Array
    limit: int = GREATEST_HASH

    @classmethod
    def joined(cls, samples: Sequence["Sample"]) -> "Sample":
        hashes, tokens, groups = (np.concatenate([sample[column] for sample in samples]) for column in range(3))
        limit = min(sample.limit for sample in samples)
        return cls(hashes, tokens, groups, limit).take(hashes <= limit)

    def take(self, places: Array) -> "Sample":
        return Sample(self.hashes[places], self.tokens[places], self.groups[places], self.limit)

    def thinned(self, size: int) -> "Sample":
        """Returns the sample of at most so many different documents, in the order of their hashes."""
        different = np.unique(self.hashes)
        limit = int(different[size - 1]) if len(different) > size else self.limit
        kept = self._replace(limit=limit).take(self.hashes <= limit)
        _, firsts = np.unique(np.column_stack([kept.hashes, kept.groups]), axis=0, return_index=True)
        return kept.take(firsts)


def sample_table(samples: Sequence[Sample | None]) -> pa.Table:
    """Returns the samples of a total's origins, or of one count, as they are stored."""
    tables = [SCHEMAS[SAMPLE_TABLE].empty_table()]
    for origin, sample in enumerate(samples):
        if sample is None:
            continue
        columns = [np.full(len(sample.hashes), origin), sample.groups.astype(np.int64), sample.hashes, sample.tokens]
        tables.append(pa.table(columns, schema=SCHEMAS[SAMPLE_TABLE]))
    return pa.concat_tables(tables).combine_chunks()
