"""The merge job from end to end. It refuses whatever would not equal one count over all the text that stays."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace

from cooc.counts.sample import SAMPLE_TABLE, sample_table
from cooc.counts.settings import CountSettings
from cooc.counts.stored import StoredCounts, open_counts
from cooc.engine.runtime import Runtime
from cooc.errors import CoocError
from cooc.jobs.merge.agreement import refuse_inexact_sum
from cooc.jobs.merge.origins import Origin, described, origins_of, thinned
from cooc.jobs.merge.overlap import refuse_overlap
from cooc.jobs.merge.settings import MergeSettings
from cooc.jobs.merge.summands import summands_of
from cooc.store.draft import Draft
from cooc.store.environment import PathLike
from cooc.store.location import Location
from cooc.store.manifest import Manifest, fingerprint_of
from cooc.store.output import Output
from cooc.store.stored import Stored

_MAXIMA_LEFT_OUT = (
    "BCM's maxima are left out, so dn_xy, dn_yx and bcm are null: the maximum of a sum needs the whole rows, "
    "which only `all_pairs` keeps."
)


def merge(
    runtime: Runtime, paths: Sequence[PathLike], out: PathLike, settings: MergeSettings, overwrite: bool, reuse: bool
) -> Stored:
    """Adds up counts of separate texts, and returns their sum. The output may be one of the parts."""
    if not paths:
        raise CoocError("Give the counts to merge.")
    folder = runtime.locate(out)
    parts = [_open_part(runtime, runtime.locate(path), folder) for path in paths]
    others = [counts for counts in parts if counts.folder.canonical() != folder.canonical()]
    updated = next((counts for counts in parts if counts.folder.canonical() == folder.canonical()), None)
    output = Output(folder, "counts", overwrite, [counts.folder for counts in others], runtime.notify, reuse)
    if updated:
        output.updates(updated)
        if settings.cuts_off:
            raise CoocError(f"After a cut-off nothing more could be added to {folder}. Choose another `out` for it.")
    # The total itself is no ingredient, or a retry would take the first run's result for a change.
    fingerprint = fingerprint_of([updated is not None, [counts.manifest["id"] for counts in others], settings])
    if earlier := output.up_to_date(fingerprint):
        return earlier

    # An empty count adds nothing, and without a file to look at it may have settled its tokenizer otherwise.
    with_text = [counts for counts in parts if not counts.is_empty] or parts[:1]
    refuse_inexact_sum(with_text)
    first = with_text[0]
    merged = _settings_of_sum(first, settings)
    summands = summands_of(parts, settings, runtime.notify)
    origins = [origins_of(counts) for counts in summands]
    refuse_overlap(summands, origins, settings, runtime.notify)

    content = _added_manifests(first, summands, merged)
    content["dropped_tokens"] = sum(counts.totals["tokens"] for counts in parts) - content["totals"]["tokens"]
    if content["totals"]["windows"] and not first.scope.has_whole_rows:
        content["left_out"]["window_maxima"] = _MAXIMA_LEFT_OUT
        runtime.notify(_MAXIMA_LEFT_OUT)
    with output.draft() as draft:
        content |= _write_tables(runtime, first, summands, origins, merged, draft)
        return draft.finish(content | {"merge_settings": asdict(settings), "fingerprint": fingerprint})


def _open_part(runtime: Runtime, folder: Location, out: Location) -> StoredCounts:
    try:
        return open_counts(folder, runtime.notify)
    except CoocError:
        if folder.canonical() == out.canonical() and not folder.exists():
            raise CoocError(f"{folder} does not exist. To start a total, merge the first part alone into it.") from None
        raise


def _settings_of_sum(first: StoredCounts, settings: MergeSettings) -> CountSettings:
    """Returns the settings of the count that the sum equals. What chose one part's text says nothing of the sum's."""
    merged = replace(first.settings, min_count=settings.min_count, min_pair_count=settings.min_pair_count)
    if not merged.group_by:
        merged = replace(merged, path_pattern=None, metadata=None)
    return replace(merged, where=(), table=None)


def _added_manifests(first: StoredCounts, summands: Sequence[StoredCounts], settings: CountSettings) -> Manifest:
    """Returns what the manifest of the sum takes from those of the summands."""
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
        "settings": {"scope": settings.scope.name, **asdict(settings)},
        "token_rules": first.token_rules,
        "libraries": first.manifest.get("libraries", {}),
        "metadata_uri": first.manifest.get("metadata_uri"),
        "skipped": skipped,
        "repaired": repaired,
        "left_out": {},
    }


def _write_tables(
    runtime: Runtime,
    first: StoredCounts,
    summands: Sequence[StoredCounts],
    origins: Sequence[Sequence[Origin]],
    settings: CountSettings,
    draft: Draft,
) -> Manifest:
    """Writes every table of the sum, and returns what the manifest says of its words and its origins."""
    from cooc.jobs.count.empty import write_empty_tables
    from cooc.jobs.merge.adding import add_tables
    from cooc.jobs.merge.groups import merge_groups
    from cooc.jobs.merge.text import merge_text

    for table in (first.scope.list_table, "asked_pairs", "benchmarks", "joined_phrases"):
        if table and first.has(table):
            draft.write_table(table, first.read(table))
    if not summands:
        write_empty_tables(settings, draft)
        return described([]) | {"paired_words": 0}

    new_ids = merge_groups(summands, draft)
    kept = thinned([origin.with_groups(ids) for own, ids in zip(origins, new_ids, strict=True) for origin in own])
    draft.write_table(SAMPLE_TABLE, sample_table([origin.sample for origin in kept]))
    paired_words = add_tables(runtime, summands, new_ids, settings, draft)
    if settings.keep_text:
        with runtime.step("Keeping the text"):
            merge_text(runtime.engine, summands, new_ids, draft)
    return described(kept) | {"paired_words": paired_words}
