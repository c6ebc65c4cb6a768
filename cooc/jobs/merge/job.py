"""The merge job. It refuses whatever would not equal one count over all the text."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import pyarrow as pa

from cooc.counts.same_words import require_same_words
from cooc.counts.settings import CountSettings
from cooc.counts.stored import StoredCounts, open_counts
from cooc.engine.runtime import Runtime
from cooc.errors import CoocError
from cooc.store.environment import PathLike
from cooc.store.manifest import Manifest
from cooc.store.output import Output
from cooc.store.stored import Stored

_MAXIMA_LEFT_OUT = (
    "BCM's maxima are left out, so dn_xy, dn_yx and bcm are null: the maximum of a sum needs the whole rows, "
    "which only `all_pairs` keeps."
)


def merge(runtime: Runtime, paths: Sequence[PathLike], out: PathLike, overwrite: bool) -> Stored:
    """Adds up counts of separate texts, and returns their sum."""
    if len(paths) < 2:
        raise CoocError("Merging needs at least two counts.")
    summands = [open_counts(runtime.locate(path), runtime.notify) for path in paths]
    _refuse_inexact_sum(summands)
    output = Output(runtime.locate(out), "counts", overwrite, [counts.folder for counts in summands], runtime.notify)

    first = summands[0]
    content = _added_manifests(summands)
    windows_for_maxima = content["totals"]["windows"]
    content["left_out"] = {}
    if windows_for_maxima and not first.scope.has_whole_rows:
        windows_for_maxima = None
        content["left_out"]["window_maxima"] = _MAXIMA_LEFT_OUT
        runtime.notify(_MAXIMA_LEFT_OUT)

    with output.draft() as draft:
        from cooc.jobs.merge.adding import add_tables

        add_tables(runtime, summands, draft, windows_for_maxima)
        for table in (first.scope.list_table, "asked_pairs", "benchmarks", "joined_phrases"):
            if table and first.has(table):
                draft.write_table(table, first.read(table))
        if first.scope.knows_its_pairs:
            content["paired_words"] = first.manifest["paired_words"]
        else:
            content["paired_words"] = sum(part.rows or 0 for part in draft.parts["words"])
        return draft.finish(content)


def _added_manifests(summands: Sequence[StoredCounts]) -> Manifest:
    """Returns what the manifest of the sum takes from those of the summands."""
    first = summands[0]
    totals = {}
    for name, total in first.totals.items():
        totals[name] = None if total is None else sum(counts.totals[name] for counts in summands)
    skipped: Counter[str] = Counter()
    repaired: Counter[str] = Counter()
    for counts in summands:
        skipped.update(counts.manifest["skipped"])
        repaired.update(counts.manifest["repaired"])
    return {
        "totals": totals,
        "settings": first.manifest["settings"],
        "token_rules": first.token_rules,
        "libraries": first.manifest.get("libraries", {}),
        "skipped": skipped,
        "repaired": repaired,
        "merged_from": [origin for counts in summands for origin in _origins(counts)],
        "inputs": [file for counts in summands for file in counts.manifest["inputs"]],
    }


def _origins(counts: StoredCounts) -> list[str]:
    """Returns the ids of the counts that these were added up from, or else their own."""
    return counts.manifest.get("merged_from", [counts.manifest["id"]])


def _refuse_inexact_sum(summands: Sequence[StoredCounts]) -> None:
    _refuse_mixed_token_rules(summands)
    for counts in summands[1:]:
        _refuse_different_settings(summands[0], counts)
        _refuse_different_lists(summands[0], counts)
    for counts in summands:
        _refuse_cut_offs(counts)
    for one, other in combinations(summands, 2):
        _refuse_shared_text(one, other)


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
                f"Count what is to be merged with `{name}=1`."
            )


def _refuse_shared_text(first: StoredCounts, second: StoredCounts) -> None:
    both = f"{first.folder} and {second.folder}"
    if set(_origins(first)) & set(_origins(second)):
        raise CoocError(f"{both} hold the same count, which would be added twice. Leave one out.")
    shared_files = _input_files(first) & _input_files(second)
    if shared_files:
        uri, _ = min(shared_files)
        raise CoocError(f"{both} both counted {uri}, which would be added twice. Count each file once.")


def _input_files(counts: StoredCounts) -> set[tuple[str, int]]:
    return {(file["uri"], file["size"]) for file in counts.manifest["inputs"]}
