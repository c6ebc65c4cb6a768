"""The groups of a sum, in which those with the same field values have become one."""

from collections.abc import Sequence

import numpy as np

from cooc.counts.stored import StoredCounts
from cooc.kernels.arrays import Array
from cooc.scan.groups import GroupValues, group_table, numbered, require_few_groups
from cooc.store.draft import Draft


def merge_groups(summands: Sequence[StoredCounts], draft: Draft) -> list[Array]:
    """Writes the table of groups. Returns for each summand the new id of each of its groups, or -1 if it is dropped."""
    names = summands[0].settings.group_by
    if not names:
        return [np.zeros(1, np.int64) for _ in summands]
    totals: dict[GroupValues, Array] = {}
    kept_values: list[list[GroupValues | None]] = []
    for counts in summands:
        kept_values.append([])
        for group, row in enumerate(counts.read("groups").to_pylist()):
            if counts.chosen is not None and not counts.chosen[group]:
                kept_values[-1].append(None)
                continue
            values = tuple(row[name] for name in counts.settings.group_by)
            kept_values[-1].append(values)
            totals[values] = totals.get(values, 0) + np.array([row["tokens"], row["documents"], row["windows"] or 0])
    require_few_groups(names, totals)
    draft.write_table("groups", group_table(names, totals))
    id_of = numbered(totals)
    return [np.array([-1 if values is None else id_of[values] for values in own]) for own in kept_values]
