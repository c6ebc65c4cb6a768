"""Refuses parts whose sum would not equal one count over all their text."""

from collections.abc import Sequence

import pyarrow as pa

from cooc.corpus.field_names import folded
from cooc.counts.same_words import require_same_words
from cooc.counts.settings import CountSettings
from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError


def refuse_inexact_sum(summands: Sequence[StoredCounts]) -> None:
    _refuse_mixed_token_rules(summands)
    for counts in summands[1:]:
        _refuse_different_settings(summands[0], counts)
        _refuse_different_lists(summands[0], counts)
    for counts in summands:
        _refuse_cut_offs(counts)


def _refuse_mixed_token_rules(summands: Sequence[StoredCounts]) -> None:
    for counts in summands:
        if counts.manifest.get("mixes_token_rules"):
            raise CoocError(
                f"{counts.folder} was merged from counts of different token rules, so a word may stand in it under "
                "two spellings. Count its text again, and merge that."
            )
        require_same_words(summands[0], counts)


def _refuse_different_settings(first: StoredCounts, second: StoredCounts) -> None:
    both = f"{first.folder} and {second.folder}"
    if first.scope.name != second.scope.name:
        raise CoocError(f"{both} differ in scope: {first.scope.name} and {second.scope.name}. Count them alike.")
    for name, declared in CountSettings.options().items():
        one, other = getattr(first.settings, name), getattr(second.settings, name)
        if name == "group_by":
            one, other = tuple(map(folded, one)), tuple(map(folded, other))
        if not declared.must_agree or one == other:
            continue
        way_out = "Count them alike."
        if name == "positions":  # their default depends on other settings, so the user may never have chosen them
            one, other = one or 0, other or 0
            way_out = f"Count {second.folder} again with `positions={one}`, or {first.folder} with `positions={other}`."
        elif declared.commas:
            one, other = list(one), list(other)
        raise CoocError(f"{both} differ in `{name}`: {one} and {other}. {way_out}")


def _refuse_different_lists(first: StoredCounts, second: StoredCounts) -> None:
    for table in (first.scope.list_table, "joined_phrases", "topic_windows"):
        if table and _listed_in(first, table) != _listed_in(second, table):
            raise CoocError(
                f"{first.folder} and {second.folder} differ in their {table.replace('_', ' ')}. "
                "Count both with the same lists and `seed`."
            )


def _listed_in(counts: StoredCounts, table: str) -> pa.Table | None:
    """Returns the columns of a table that say what was listed, or None if the counts lack the table."""
    if not counts.has(table):
        return None
    return counts.read(table, ["x", "y", "width"] if table == "topic_windows" else None)


def _refuse_cut_offs(counts: StoredCounts) -> None:
    for name in ("min_count", "min_pair_count"):
        least = getattr(counts.settings, name)
        if least > 1:
            raise CoocError(
                f"{counts.folder} was counted with `{name}={least}`, so pairs that the sum needs are gone. "
                f"Count what is to be merged with `{name}=1`, and give the cut-off to the last merge."
            )
