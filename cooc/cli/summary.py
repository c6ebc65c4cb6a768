"""The few lines with which a job ends."""

from typing import Any

import pyarrow.compute as pc

from cooc.cli.terminal import show, show_rows
from cooc.cli.terminal_runtime import TerminalRuntime
from cooc.store.parts import Part
from cooc.store.stored import Stored

_SHOWN_MEASURES = ("pmi", "npmi", "log_dice", "spmid", "bcm")


def summarise(stored: Stored, runtime: TerminalRuntime) -> None:
    folder, manifest, was_reused = stored.folder, stored.manifest, stored.was_reused
    seconds = runtime.lap()
    kind, totals = manifest["kind"], manifest["totals"]
    corpus = ", ".join(f"{totals[name]:,} {name}" for name in ("tokens", "documents", "windows") if totals[name])
    if was_reused:
        show(f"Skipped {folder}: its inputs and settings are unchanged.")
    else:
        has_tasks = runtime.used_engine is not None and kind != "results"
        place = runtime.engine.description if has_tasks else "in process"
        show(f"Wrote {folder} in {seconds:.1f} s, {place}, from {corpus}.")
    if kind == "counts" and not was_reused:
        _show_counts(stored)
    elif kind == "scores" and not was_reused:
        _show_scores(stored)
    elif kind == "results":
        _show_results(stored)
    elif kind == "phrases":
        _show_phrases(stored)
    elif kind == "coherence":
        show(f"Means over {manifest['topics']:,} topics; {folder / 'coherence.csv'} has each one:")
        show_rows([manifest["means"]])
    show()


def _show_counts(stored: Stored) -> None:
    manifest = stored.manifest
    for what in ("skipped", "repaired"):
        if manifest[what]:
            reasons = (f"{reason.replace('_', ' ')} {n:,}" for reason, n in manifest[what].items())
            show(f"{what.capitalize()}: {', '.join(reasons)}.")
    if stored.has("groups"):
        show(f"Groups by {' and '.join(manifest['settings']['group_by'])}: {stored.parts['groups'][0].rows:,}.")
    rows = _at_usual_span(_first_rows(stored.parts["span_pairs"], 5000))
    if not rows and stored.has("topic_windows"):
        return
    show("Some of the pairs:" if rows else "No two of the words met within the span.")
    show_rows(sorted(rows, key=lambda row: -row["f_xy"])[:5])


def _show_scores(stored: Stored) -> None:
    measures, by = stored.manifest["measures"], stored.manifest["score_settings"]["by"]
    shown = measures if len(measures) <= 5 else [name for name in (*_SHOWN_MEASURES, by) if name in measures]
    together, span = ("n_xy", []) if stored.manifest["score_settings"].get("window") else ("f_xy", ["span"])
    if stored.has("asked_pairs"):
        _show_gaps(stored)
    rows = sorted(
        _at_usual_span(_first_rows(stored.parts["scores"], 400)),
        key=lambda row: (row["x"] == row["y"], not row[together]),
    )
    show(f"Some of the rows, which have {len(measures)} measures:" if rows else "There was no pair to score.")
    show_rows(rows[:5], columns=["x", "y", *span, "status", together, *dict.fromkeys(shown or measures[:5])])


def _show_phrases(stored: Stored) -> None:
    counted, best = sum(part.rows or 0 for part in stored.parts["phrases"]), stored.parts["phrases.txt"][0]
    show(f"Of {counted:,} runs of words, {stored.manifest['chosen']:,} are chosen, for --phrases {best.location}")
    show(", ".join(best.read_bytes().decode().split("\n")[:-1][:15]))


def _show_gaps(stored: Stored) -> None:
    """A typo in a list would otherwise pass as a row of nulls."""
    table = stored.read("scores", ["x", "y", "status"])
    for status in ("unknown_word", "not_counted"):
        pairs = table.filter(pc.equal(table["status"], status)).group_by(["x", "y"], use_threads=False).aggregate([])
        if len(pairs):
            examples = "; ".join(f"{pair['x']}, {pair['y']}" for pair in pairs[:3].to_pylist())
            show(f"Pairs with the status {status}: {len(pairs):,}, such as {examples}.")


def _at_usual_span(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    span = min((row.get("span", 0) for row in rows), key=lambda span: abs(span - 10), default=None)
    return [row for row in rows if row.get("span", 0) == span]


def _show_results(stored: Stored) -> None:
    rows = [{**best, "best": best["measure"], "as good": len(best["peers"])} for best in stored.manifest["best"]]
    show_rows(rows, columns=["benchmark", "protocol", "best", "span", "value", "low", "high", "coverage", "as good"])
    show('low and high bound a 95% interval; "as good" counts the measures that cannot be told apart from the best.')
    show(f"The report is {stored.folder / 'report.html'}")


def _first_rows(parts: list[Part], limit: int) -> list[dict[str, Any]]:
    """Of the middle part, since the alphabet starts with numbers."""
    with parts[len(parts) // 2].open() as reader:
        return reader.read(0)[:limit].to_pylist() if reader.row_groups else []
