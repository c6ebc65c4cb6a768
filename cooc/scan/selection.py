"""Chooses the documents that a job counts, and notes each one's group. Later steps need no fields."""

import os
from collections.abc import Iterator, Sequence
from functools import partial, reduce

import numpy as np

from cooc.corpus.fields import partitions_of
from cooc.corpus.plan import Corpus, reading_tasks
from cooc.counts.document_filter import UNCHOSEN, DocumentFilter
from cooc.counts.settings import CountSettings
from cooc.engine.protocol import Blocks, Engine
from cooc.scan.duplicates import blocks_by_text, without_duplicates
from cooc.scan.groups import GroupValues
from cooc.scan.origins import with_origins
from cooc.text.documents import Documents

_LEFT_OUT = -1


def selected(engine: Engine, corpus: Corpus, settings: CountSettings) -> Corpus:
    """Returns the documents that `where` takes, and with `deduplicate` only one of each text."""
    documents = corpus.documents
    if settings.keep_text:
        documents = [partitions.map(with_origins) for partitions in documents]
    if settings.fields:
        choose = partial(chosen_with_groups, settings.where, settings.group_by, settings.date_format)
        documents = [partitions.map(choose) for partitions in documents]
    if settings.deduplicate:
        tasks = settings.partitions or reading_tasks(corpus.text_bytes, engine.cores)
        sent = reduce(Blocks.union, (partitions.send(partial(blocks_by_text, tasks)) for partitions in documents))
        documents = [sent.shuffle(tasks).map(without_duplicates)]
    return Corpus(documents, corpus.text_bytes)


def chosen_with_groups(
    where: Sequence[str], group_by: Sequence[str], date_format: str | None, corpus: Iterator[Documents]
) -> Iterator[Documents]:
    """Yields the documents that meet the conditions, with their groups in the place of their fields."""
    chooser = DocumentFilter(where, date_format)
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
                    values = tuple(chooser.value_in(fields, name) for name in group_by)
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
            groups=groups[is_chosen] if group_by else None,
            origins=None if documents.origins is None else documents.origins.filter(is_chosen),
            group_values=list(numbers),
            seen_values={name: set(values) for name, values in chooser.seen_values.items()},
        )
