"""Which groups of each part go into the sum: those that `where` takes, and that no later part replaces."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from cooc.corpus.field_names import path_of
from cooc.counts.conditions import field_of
from cooc.counts.groups import Groups
from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError, Notify
from cooc.jobs.merge.settings import MergeSettings
from cooc.store.buffers import Array


def summands_of(parts: Sequence[StoredCounts], settings: MergeSettings, notify: Notify) -> list[StoredCounts]:
    """Returns the parts that add something. One that loses groups is a view of those that are left."""
    with_text = [counts for counts in parts if not counts.is_empty]
    if not (with_text and (settings.where or settings.replace)):
        return with_text
    summands = []
    are_taken = iter(_taken_by_where(with_text, settings))
    for at, counts in enumerate(parts):
        if counts.is_empty:
            continue
        kept = next(are_taken)
        for later in parts[at + 1 :] if settings.replace else ():
            kept &= ~_replaced_by(later, counts.groups, settings.replace, notify)
        if kept.all():
            summands.append(counts)
        elif kept.any():
            summands.append(_view_of(counts, kept))
    return summands


def _taken_by_where(parts: Sequence[StoredCounts], settings: MergeSettings) -> list[Array]:
    """Returns for each part whether `where` takes each of its groups. A value need be in one part only."""
    sizes = [counts.groups.size for counts in parts]
    groups = Groups(pa.concat_tables(counts.read("groups") for counts in parts))
    if settings.allow_empty:
        taken = groups.meeting(settings.where, allows_unknown_values=True)
    else:
        taken = groups.select(settings.where)
    return np.split(taken, np.cumsum(sizes)[:-1])


def _replaced_by(later: StoredCounts, groups: Groups, fields: Sequence[str], notify: Notify) -> Array:
    """Returns whether a later part takes the place of each group."""
    if not later.is_empty:
        later_values = set(zip(*map(later.groups.values_of, fields), strict=True))
        return np.array([values in later_values for values in zip(*map(groups.values_of, fields), strict=True)])

    # An empty count has no groups, but it may know which day it is the count of.
    paths = set(map(path_of, fields))
    conditions = [one for one in later.manifest.get("conditions", []) if path_of(field_of(one)) in paths]
    if {path_of(field_of(one)) for one in conditions} == paths:
        return groups.meeting(conditions, allows_unknown_values=True)
    notify(f"{later.folder} is empty and names no {' or '.join(fields)}, so it replaces nothing. `where` drops groups.")
    return np.zeros(groups.size, np.bool_)


def _view_of(counts: StoredCounts, kept: Array) -> StoredCounts:
    if counts.has("topic_windows"):
        raise CoocError(
            f"{counts.folder} has its topics' windows only as a whole. Count the text that is to stay anew."
        )
    return counts.of_groups(kept)
