"""Which groups of each part go into the sum: those that `where` takes, and that no later part replaces."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from cooc.counts.groups import Groups
from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError, Notify
from cooc.jobs.merge.replacing import without_replaced
from cooc.jobs.merge.settings import MergeSettings
from cooc.store.buffers import Array


def summands_of(parts: Sequence[StoredCounts], settings: MergeSettings, notify: Notify) -> list[StoredCounts]:
    """Returns the parts that add something. One that loses groups is a view of those that are left."""
    with_text = [counts for counts in parts if not counts.is_empty]
    if not (with_text and (settings.where or settings.replace)):
        return with_text
    taken = iter(_taken_by_where(with_text, settings))
    kept = [np.empty(0, np.bool_) if counts.is_empty else next(taken) for counts in parts]
    if settings.replace:
        kept = without_replaced(parts, kept, settings.replace, notify)
    summands = []
    for counts, groups in zip(parts, kept, strict=True):
        if groups.any():
            summands.append(counts if groups.all() else _view_of(counts, groups))
    return summands


def _taken_by_where(parts: Sequence[StoredCounts], settings: MergeSettings) -> list[Array]:
    """Returns for each part whether `where` takes each of its groups. A value need be in one part only."""
    sizes = [counts.groups.size for counts in parts]
    tables = [counts.read("groups") for counts in parts]
    groups = Groups(pa.concat_tables(table.rename_columns(tables[0].column_names) for table in tables))
    if settings.allow_empty:
        taken = groups.meeting(settings.where, allows_unknown_values=True)
    else:
        taken = groups.select(settings.where)
    return np.split(taken, np.cumsum(sizes)[:-1])


def _view_of(counts: StoredCounts, kept: Array) -> StoredCounts:
    if counts.has("topic_windows"):
        raise CoocError(
            f"{counts.folder} has its topics' windows only as a whole. Count the text that is to stay anew."
        )
    return counts.of_groups(kept)
