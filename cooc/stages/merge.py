"""The merge stage: refuses whatever would not equal one count over all the text."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from cooc.errors import CoocError
from cooc.options import flag_of
from cooc.runtime import PathLike, Runtime
from cooc.stages.finished import Finished
from cooc.store.counts import StoredCounts
from cooc.store.manifest import data_files, write_manifest
from cooc.store.output import Output
from cooc.store.tables import open_parquet, read_table, write_table

# How a file was decoded may differ between the parts. What was counted in it may not.
_MUST_AGREE = ("tokenizer", "keep_case", "lemma", "document", "sentences", "spans", "sentence_window", "max_doc_tokens")
_SCOPE_TABLES = ("listed_pairs", "listed_words")
_MAXIMA_LEFT_OUT = (
    "BCM's maxima are left out, so dn_xy, dn_yx and bcm are null: the maximum of a sum needs the whole rows, "
    "which only --all-pairs keeps."
)


def merge_stage(runtime: Runtime, paths: Sequence[PathLike], out: PathLike, overwrite: bool) -> Finished:
    if len(paths) < 2:
        raise CoocError("Merging needs at least two counts.")
    parts, folder = [runtime.open_counts(path) for path in paths], runtime.locate(out)
    for part in parts[1:]:
        _refuse_differences(parts[0], part)
    for part in parts:
        _refuse_cut_offs(part)
    for first, second in combinations(parts, 2):
        _refuse_shared_text(first, second)
    output = Output(folder, "counts", overwrite, [part.folder for part in parts], runtime.notify)
    totals = {name: sum(part.totals[name] or 0 for part in parts) or None for name in parts[0].totals}

    with output.staging() as staging:
        from cooc.counting.merge import add_tables, window_maxima
        from cooc.store.frames import write_frame

        spark, left_out = runtime.spark, {}
        with runtime.step("Adding up the tables"):
            add_tables(spark, parts, staging)
        if totals["windows"] and parts[0].settings.scope == "all_pairs":
            with runtime.step("Finding BCM's maxima"):
                write_frame(window_maxima(spark, staging, totals["windows"]), staging / "window_maxima")
        elif totals["windows"]:
            left_out["window_maxima"] = _MAXIMA_LEFT_OUT
            runtime.notify(_MAXIMA_LEFT_OUT)
        for table in filter(parts[0].has, (*_SCOPE_TABLES, "asked_pairs", "benchmarks")):
            write_table(staging / table, read_table(parts[0].folder / table))
        words = 0
        for file in data_files(staging / "words"):
            with open_parquet(file) as parquet:
                words += parquet.metadata.num_rows
        content = {
            "totals": totals,
            "paired_words": parts[0].manifest["paired_words"] if parts[0].has("listed_pairs") else words,
            "settings": parts[0].manifest["settings"],
            **{
                key: sum((Counter(part.manifest[key]) for part in parts), Counter[str]())
                for key in ("skipped", "repaired")
            },
            "left_out": left_out,
            "merged_from": [origin for part in parts for origin in _origins(part)],
            "inputs": [file for part in parts for file in part.manifest["inputs"]],
        }
        return Finished(folder, write_manifest(staging, "counts", content))


def _origins(counts: StoredCounts) -> list[str]:
    return counts.manifest.get("merged_from", [counts.manifest["id"]])


def _refuse_differences(first: StoredCounts, second: StoredCounts) -> None:
    both = f"{first.folder} and {second.folder}"
    if first.settings.scope != second.settings.scope:
        raise CoocError(
            f"{both} differ in scope: {first.settings.scope} and {second.settings.scope}. Count them alike."
        )
    for name in _MUST_AGREE:
        a, b = (part.manifest["settings"][name] for part in (first, second))
        if a != b:
            raise CoocError(f"{both} differ in {flag_of(name)}: {a} and {b}. Count them alike.")
    for table in filter(first.has, _SCOPE_TABLES):
        if not read_table(first.folder / table).equals(read_table(second.folder / table)):
            raise CoocError(
                f"{both} differ in their {table.replace('_', ' ')}. Count both with the same lists and --seed."
            )


def _refuse_cut_offs(counts: StoredCounts) -> None:
    for name in ("min_count", "min_pair_count"):
        if (least := getattr(counts.settings, name)) > 1:
            raise CoocError(
                f"{counts.folder} was counted with {flag_of(name)} {least}, so pairs that the sum needs are gone. "
                f"Count what is to be merged with {flag_of(name)} 1."
            )


def _refuse_shared_text(first: StoredCounts, second: StoredCounts) -> None:
    both = f"{first.folder} and {second.folder}"
    if set(_origins(first)) & set(_origins(second)):
        raise CoocError(f"{both} hold the same count, which would be added twice. Leave one out.")
    a, b = ({(file["uri"], file["size"]) for file in part.manifest["inputs"]} for part in (first, second))
    if a & b:
        raise CoocError(f"{both} both counted {min(a & b)[0]}, which would be added twice. Count each file once.")
