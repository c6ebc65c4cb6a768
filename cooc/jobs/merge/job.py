"""The merge job. It refuses whatever would not equal one count over all the text."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from cooc.counts.settings import CountSettings
from cooc.counts.stored import StoredCounts, open_counts
from cooc.engine.runtime import Runtime
from cooc.errors import CoocError
from cooc.store.environment import PathLike
from cooc.store.output import Output
from cooc.store.stored import Stored

_MAXIMA_LEFT_OUT = (
    "BCM's maxima are left out, so dn_xy, dn_yx and bcm are null: the maximum of a sum needs the whole rows, "
    "which only `all_pairs` keeps."
)
_LISTS = {"topic_windows": ["x", "y", "width"]}  # the columns that say what was listed, where there are others
_MIXED_RULES = (
    "Some of these counts were made under an earlier release's token rules, so words with ligatures, variation "
    "selectors or soft hyphens may stand under two spellings. Count those anew for an exact sum."
)


def merge(runtime: Runtime, paths: Sequence[PathLike], out: PathLike, overwrite: bool) -> Stored:
    if len(paths) < 2:
        raise CoocError("Merging needs at least two counts.")
    summands = [open_counts(runtime.locate(path), runtime.notify) for path in paths]
    first = summands[0]
    for counts in summands[1:]:
        _refuse_differences(first, counts)
    for counts in summands:
        _refuse_cut_offs(counts)
    for one, other in combinations(summands, 2):
        _refuse_shared_text(one, other)
    output = Output(runtime.locate(out), "counts", overwrite, [counts.folder for counts in summands], runtime.notify)

    totals = {name: sum(counts.totals[name] or 0 for counts in summands) or None for name in first.totals}
    left_out = {"window_maxima": _MAXIMA_LEFT_OUT} if totals["windows"] and not first.scope.has_whole_rows else {}
    rules = {counts.token_rules for counts in summands}
    mixes_rules = len(rules) > 1 or any(counts.manifest.get("mixes_token_rules") for counts in summands)
    for warning in (*left_out.values(), *[_MIXED_RULES] * mixes_rules):
        runtime.notify(warning)

    with output.draft() as draft:
        from cooc.jobs.merge.adding import add_tables

        add_tables(runtime, summands, draft, None if left_out else totals["windows"])
        for table in filter(None, (first.scope.list_table, "asked_pairs", "benchmarks", "joined_phrases")):
            if first.has(table):
                draft.write_table(table, first.read(table))
        words = sum(part.rows or 0 for part in draft.parts["words"])
        tallies = {
            key: sum((Counter(counts.manifest[key]) for counts in summands), Counter[str]())
            for key in ("skipped", "repaired")
        }
        return draft.finish(
            {
                "totals": totals,
                "paired_words": first.manifest["paired_words"] if first.scope.knows_its_pairs else words,
                "settings": first.manifest["settings"],
                "token_rules": max(rules),
                "mixes_token_rules": mixes_rules,
                **tallies,
                "left_out": left_out,
                "merged_from": [origin for counts in summands for origin in _origins(counts)],
                "inputs": [file for counts in summands for file in counts.manifest["inputs"]],
            }
        )


def _origins(counts: StoredCounts) -> list[str]:
    return counts.manifest.get("merged_from", [counts.manifest["id"]])


def _refuse_differences(first: StoredCounts, second: StoredCounts) -> None:
    both = f"{first.folder} and {second.folder}"
    if first.scope.name != second.scope.name:
        raise CoocError(f"{both} differ in scope: {first.scope.name} and {second.scope.name}. Count them alike.")
    for name, declared in CountSettings.options().items():
        values = [getattr(counts.settings, name) for counts in (first, second)]
        if declared.must_agree and values[0] != values[1]:
            a, b = (list(value) if declared.commas else value for value in values)
            raise CoocError(f"{both} differ in `{name}`: {a} and {b}. Count them alike.")
    for table in filter(None, (first.scope.list_table, "joined_phrases", "topic_windows")):
        one, other = (counts.has(table) and counts.read(table, _LISTS.get(table)) for counts in (first, second))
        if one != other:
            what = table.replace("_", " ")
            raise CoocError(f"{both} differ in their {what}. Count both with the same lists and `seed`.")


def _refuse_cut_offs(counts: StoredCounts) -> None:
    for name in ("min_count", "min_pair_count"):
        if (least := getattr(counts.settings, name)) > 1:
            raise CoocError(
                f"{counts.folder} was counted with `{name}={least}`, so pairs that the sum needs are gone. "
                f"Count what is to be merged with `{name}=1`."
            )


def _refuse_shared_text(first: StoredCounts, second: StoredCounts) -> None:
    both = f"{first.folder} and {second.folder}"
    if set(_origins(first)) & set(_origins(second)):
        raise CoocError(f"{both} hold the same count, which would be added twice. Leave one out.")
    a, b = ({(file["uri"], file["size"]) for file in counts.manifest["inputs"]} for counts in (first, second))
    if a & b:
        raise CoocError(f"{both} both counted {min(a & b)[0]}, which would be added twice. Count each file once.")
