"""Draws a count's sample of documents. Each task keeps its own smallest hashes, and one more task joins these."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cooc.counts.sample import SAMPLE_SIZE, Sample
from cooc.engine.blocks import Block
from cooc.engine.protocol import Blocks
from cooc.kernels.chunk import Chunk
from cooc.kernels.document_hashes import document_hashes
from cooc.scan.groups import GroupValues

SAMPLES = "samples"


class TaskSample(NamedTuple):
    """A sample from before the groups have their ids."""

    sample: Sample
    group_values: Sequence[GroupValues]  # that its groups' numbers stand for

    def with_groups(self, ids: Mapping[GroupValues, int]) -> Sample:
        new_ids = np.array([ids.get(values, -1) for values in self.group_values], np.int32)
        return self.sample._replace(groups=new_ids[self.sample.groups])


def sample_of(chunk: Chunk) -> TaskSample:
    hashes = document_hashes(chunk)
    groups = np.zeros(len(hashes), np.int32) if chunk.groups is None else chunk.groups
    return TaskSample(Sample(hashes, np.diff(chunk.documents), groups), chunk.group_values or [()])


def joined_samples(samples: Sequence[TaskSample]) -> TaskSample:
    group_values = list(dict.fromkeys(values for sample in samples for values in sample.group_values))
    numbers = {values: number for number, values in enumerate(group_values)}
    joined = Sample.joined([sample.with_groups(numbers) for sample in samples])
    return TaskSample(joined.thinned(SAMPLE_SIZE), group_values)


def corpus_sample(blocks: Blocks, group_ids: Mapping[GroupValues, int]) -> Sample:
    """Returns the sample of the whole corpus, which is the same however that was shared out among tasks."""
    (joined,) = blocks.of_kind(SAMPLES).shuffle(1).send(_joined_block).collect()
    return joined.with_groups(group_ids or {(): 0}).thinned(SAMPLE_SIZE)


def _joined_block(samples: Iterator[TaskSample]) -> Iterator[Block]:
    joined = next(samples)
    for sample in samples:
        joined = joined_samples([joined, sample])
    yield Block(SAMPLES, 0, joined)
