"""The few lines with which a job ends."""

import json
from typing import Any

from cooc.cli.terminal import as_tally, show, show_rows
from cooc.cli.terminal_runtime import TerminalRuntime
from cooc.counts.stored import StoredCounts
from cooc.query.answer import describe_window, plural
from cooc.store.stored import Stored

_SHOWN_MEASURES = ("pmi", "npmi", "log_dice", "spmid", "bcm")
_SHOWN_ROWS, _SHOWN_PHRASES = 5, 15


def summarise(stored: Stored, runtime: TerminalRuntime) -> None:
    kind = stored.manifest["kind"]
    totals = stored.manifest["totals"]
    seconds = runtime.lap()
    if runtime.prints_json:
        print(json.dumps(_facts(stored, runtime, seconds)))
        return
    if stored.was_reused:
        show(f"Skipped {stored.folder}: its inputs and settings are unchanged.")
    else:
        corpus = ", ".join(f"{totals[name]:,} {name}" for name in ("tokens", "documents", "windows") if totals[name])
        show(f"Wrote {stored.folder} in {seconds:.1f} s, {_engine_of(stored, runtime)}, from {corpus or 'no text'}.")
    if kind == "counts" and not stored.was_reused:
        _show_counts(StoredCounts.of(stored))
    elif kind == "scores" and not stored.was_reused:
        _show_scores(stored)
    elif kind == "comparison":
        _show_comparison(stored)
    elif kind == "results":
        _show_results(stored)
    elif kind == "phrases":
        _show_phrases(stored)
    elif kind == "coherence":
        show(f"Means over {stored.manifest['topics']:,} topics; {stored.folder / 'coherence.csv'} has each one:")
        show_rows([stored.manifest["means"]])
    show()


def summarise_export(stored: Stored, runtime: TerminalRuntime) -> None:
    first, second = stored.manifest["shape"]
    is_network = stored.manifest["format"] == "graphml"
    size = f"{first:,} words and {second:,} links" if is_network else f"{first:,} × {second:,}"
    show(f"Wrote {stored.folder} in {runtime.lap():.1f} s: {size}, in {' and '.join(stored.parts)}.")
    show(f"It holds {stored.manifest['about']}.")


def _engine_of(stored: Stored, runtime: TerminalRuntime) -> str:
    return "in process" if stored.manifest["kind"] == "results" else runtime.engine.description  # that has no tasks


def _facts(stored: Stored, runtime: TerminalRuntime, seconds: float) -> dict[str, Any]:
    """Returns the summary for a scheduler. The manifest has all the rest."""
    manifest = stored.manifest
    tables = {name: parts for name, parts in stored.parts.items() if manifest["contents"][name] is not None}
    return {
        "out": str(stored.folder),
        "kind": manifest["kind"],
        "id": manifest["id"],
        "reused": stored.was_reused,
        "seconds": round(seconds, 3),
        "totals": manifest["totals"],
        "rows": {name: sum(part.rows or 0 for part in parts) for name, parts in tables.items()},
        "skipped": manifest.get("skipped", {}),
        "repaired": manifest.get("repaired", {}),
        "dropped_tokens": manifest.get("dropped_tokens", 0),
        "warnings": runtime.warnings,
    }


def _show_comparison(stored: Stored) -> None:
    manifest = stored.manifest
    focus, reference = (f"{part['name']} ({part['tokens']:,} tokens)" for part in manifest["parts"])
    words, pairs = (sum(part.rows or 0 for part in stored.parts[table]) for table in ("words", "pairs"))
    if window := manifest["window"]:
        counting = f"within {describe_window(window['left'], window['right'])}"
    else:
        counting = f"at span {manifest['span']}" if manifest["span"] else "in whole baskets"
    show(f"It compares {focus} with {reference}.")
    show(f"The table words has {words:,} rows, and the table pairs {pairs:,}, counted {counting}.")
    _show_orders(stored)


def _show_orders(stored: Stored) -> None:
    if stored.manifest["has_both_orders"]:
        return
    how = "as it was listed" if stored.has("asked_pairs") else "once"
    show(f"A pair stands {how}, so look for a word in both x and y. --both-orders puts it under either word.")


def _show_counts(counts: StoredCounts) -> None:
    for what in ("skipped", "repaired"):
        if counts.manifest[what]:
            show(f"{what.capitalize()}: {as_tally(counts.manifest[what])}.")
    if dropped := counts.manifest.get("dropped_tokens"):
        show(f"Replaced or dropped: {dropped:,} tokens.")
    if counts.has("groups"):
        show(f"Groups by {' and '.join(counts.settings.group_by)}: {counts.groups.size:,}.")
    ways = []
    if counts.settings.positions:
        ways.append(f"at each distance up to {counts.settings.positions}")
    if counts.spans:
        ways.append(f"at span {', '.join(map(str, counts.spans))}")
    if counts.settings.has_baskets:
        ways.append("in whole baskets")
    elif counts.settings.sliding_window:
        ways.append(f"in windows of {plural(*counts.settings.sliding_window)}")
    show(f"Pairs of {plural(counts.manifest['paired_words'], 'word')} are counted {' and '.join(ways)}.")
    if counts.settings.min_pair_count > 1:
        show(f"A count below {counts.settings.min_pair_count} is not kept, at a span or in windows.")
    if counts.has_kept_text:
        show("The text is kept with the counts, so whoever gets this folder can read it.")


def _show_scores(stored: Stored) -> None:
    if stored.has("asked_pairs"):
        _show_gaps(stored)
    rows = _sample_of_scores(stored)
    if not rows:
        show("There was no pair to score.")
        return
    measures = stored.manifest["measures"]
    by = stored.manifest["score_settings"]["by"]
    shown = measures
    if len(measures) > len(_SHOWN_MEASURES):
        shown = [name for name in dict.fromkeys((*_SHOWN_MEASURES, by)) if name in measures]
    counted = ["status", "n_xy"] if "n_xy" in rows[0] else ["span", "status", "f_xy"]
    rows.sort(key=lambda row: (row["x"] == row["y"], not row[counted[-1]]))  # pairs that met are more telling
    fields = list(rows[0])[: list(rows[0]).index("x")]
    _show_orders(stored)
    show(f"Some of the rows, which have {plural(len(measures), 'measure')}:")
    show_rows(rows[:_SHOWN_ROWS], columns=[*fields, "x", "y", *counted, *(shown or measures[: len(_SHOWN_MEASURES)])])


def _sample_of_scores(stored: Stored) -> list[dict[str, Any]]:
    """Returns some rows of one span. They come from the middle part, since the alphabet starts with numbers."""
    parts = stored.parts["scores"]
    with parts[len(parts) // 2].open() as reader:
        rows = reader.read(0)[:400].to_pylist() if reader.row_groups else []
    span = min((row.get("span") for row in rows), key=lambda span: abs((span or 0) - 10), default=None)
    return [row for row in rows if row.get("span") == span]


def _show_gaps(stored: Stored) -> None:
    """Names the pairs without a score, since a typo in a list would otherwise pass as a row of nulls."""
    import pyarrow.compute as pc

    table = stored.read("scores", ["x", "y", "status"])
    for status in ("unknown_word", "not_counted"):
        pairs = table.filter(pc.equal(table["status"], status)).group_by(["x", "y"], use_threads=False).aggregate([])
        if len(pairs):
            examples = "; ".join(f"{pair['x']}, {pair['y']}" for pair in pairs[:3].to_pylist())
            show(f"Pairs with the status {status}: {len(pairs):,}, such as {examples}.")


def _show_phrases(stored: Stored) -> None:
    counted = sum(part.rows or 0 for part in stored.parts["phrases"])
    (chosen,) = stored.parts["phrases.txt"]
    show(f"Of {counted:,} n-grams, {stored.manifest['chosen']:,} are chosen, for --phrases {chosen.location}")
    show(", ".join(chosen.read_bytes().decode().split("\n")[:-1][:_SHOWN_PHRASES]))


def _show_results(stored: Stored) -> None:
    rows = [{**best, "best": best["measure"], "as good": len(best["peers"])} for best in stored.manifest["best"]]
    show_rows(rows, columns=["benchmark", "protocol", "best", "span", "value", "low", "high", "coverage", "as good"])
    show('low and high bound a 95% interval; "as good" counts the measures that cannot be told apart from the best.')
    show(f"The report is {stored.folder / 'report.html'}")
