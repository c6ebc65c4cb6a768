"""Chooses the documents that a job counts, and notes each one's group. Later steps need no fields."""

import os
from collections.abc import Iterator
from functools import partial, reduce

import numpy as np

from cooc.corpus.fields import partitions_of
from cooc.corpus.plan import Corpus, reading_tasks
from cooc.counts.document_filter import UNCHOSEN, DocumentFilter
from cooc.counts.settings import CountSettings
from cooc.engine.protocol import Blocks, Engine
from cooc.scan.duplicates import blocks_by_text, without_duplicates
from cooc.scan.groups import GroupValues
from cooc.text.documents import Documents

_LEFT_OUT = -1


def selected(engine: Engine, corpus: Corpus, settings: CountSettings) -> Corpus:
    """Returns the documents that `where` takes, and with `deduplicate` only one of each text."""
    documents = corpus.documents
    if settings.fields:
        documents = [partitions.map(partial(_chosen_with_groups, settings)) for partitions in documents]
    if settings.deduplicate:
        tasks = settings.partitions or reading_tasks(corpus.text_bytes, engine.cores)
        sent = reduce(Blocks.union, (partitions.send(partial(blocks_by_text, tasks)) for partitions in documents))
        documents = [sent.shuffle(tasks).map(without_duplicates)]
    return Corpus(documents, corpus.text_bytes)


def _chosen_with_groups(settings: CountSettings, corpus: Iterator[Documents]) -> Iterator[Documents]:
    chooser = DocumentFilter(settings.where, settings.date_format)
    for documents in corpus:
        numbers: dict[GroupValues, int] = {}
        groups = np.empty(len(documents.texts), np.int32)
        partition = partitions_of(os.path.dirname(documents.source.uri)) if documents.source else {}
        previous_fields = None
        for at, fields in enumerate(documents.fields or ()):
            if fields is not previous_fields:  # a file's documents share one mapping
                previous_fields = fields
                number = _LEFT_OUT
                if chooser.takes(fields):
                    values = tuple(chooser.value_in(fields, name) for name in settings.group_by)
                    number = numbers.setdefault(values, len(numbers))
                elif partition:
                    chooser.refuse_contradiction(fields, partition, documents.source.name)
            groups[at] = number

        is_chosen = groups != _LEFT_OUT
        left_out = len(groups) - int(is_chosen.sum())
        yield documents._replace(
            texts=documents.texts.filter(is_chosen) if left_out else documents.texts,
            fields=None,
            tally={**documents.tally, UNCHOSEN: left_out},
            groups=groups[is_chosen] if settings.group_by else None,
            group_values=list(numbers),
            seen_values={name: set(values) for name, values in chooser.seen_values.items()},
        )
