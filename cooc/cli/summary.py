"""The few lines with which a job ends."""

from typing import Any

import pyarrow.compute as pc

from cooc.cli.terminal import show, show_rows
from cooc.stages.finished import Finished
from cooc.store.location import Location
from cooc.store.manifest import Manifest, data_files
from cooc.store.tables import open_parquet, read_table

_SHOWN_MEASURES = ("pmi", "npmi", "log_dice", "spmid", "bcm")


def summarise(finished: Finished, seconds: float) -> None:
    folder, manifest, was_reused = finished
    kind, totals = manifest["kind"], manifest["totals"]
    corpus = ", ".join(f"{totals[name]:,} {name}" for name in ("tokens", "documents", "windows") if totals[name])
    if was_reused:
        show(f"Skipped {folder}: its inputs and settings are unchanged.")
    else:
        show(f"Wrote {folder} in {seconds:.1f} s, from {corpus}.")
    if kind == "counts" and not was_reused:
        _show_counts(folder, manifest)
    elif kind == "scores" and not was_reused:
        _show_scores(folder, manifest)
    elif kind == "results":
        _show_results(folder, manifest)
    show()


def _show_counts(folder: Location, manifest: Manifest) -> None:
    for what in ("skipped", "repaired"):
        if manifest[what]:
            reasons = (f"{reason.replace('_', ' ')} {n:,}" for reason, n in manifest[what].items())
            show(f"{what.capitalize()}: {', '.join(reasons)}.")
    rows = _at_usual_span(_first_rows(folder / "span_pairs", 5000))
    show("Some of the pairs:" if rows else "No two of the words met within the span.")
    show_rows(sorted(rows, key=lambda row: -row["f_xy"])[:5])


def _show_scores(folder: Location, manifest: Manifest) -> None:
    measures, by = manifest["measures"], manifest["score_settings"]["by"]
    shown = measures if len(measures) <= 5 else [name for name in (*_SHOWN_MEASURES, by) if name in measures]
    if "asked_pairs" in manifest["contents"]:
        _show_gaps(folder)
    rows = sorted(
        _at_usual_span(_first_rows(folder / "scores", 400)), key=lambda row: (row["x"] == row["y"], not row["f_xy"])
    )
    show(f"Some of the rows, which have {len(measures)} measures:" if rows else "There was no pair to score.")
    show_rows(rows[:5], columns=["x", "y", "span", "status", "f_xy", *dict.fromkeys(shown or measures[:5])])


def _show_gaps(folder: Location) -> None:
    """A typo in a list would otherwise pass as a row of nulls."""
    table = read_table(folder / "scores", ["x", "y", "status"])
    for status in ("unknown_word", "not_counted"):
        pairs = table.filter(pc.equal(table["status"], status)).group_by(["x", "y"], use_threads=False).aggregate([])
        if len(pairs):
            examples = "; ".join(f"{pair['x']}, {pair['y']}" for pair in pairs[:3].to_pylist())
            show(f"Pairs with the status {status}: {len(pairs):,}, such as {examples}.")


def _at_usual_span(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    span = min((row["span"] for row in rows), key=lambda span: abs(span - 10), default=None)
    return [row for row in rows if row["span"] == span]


def _show_results(folder: Location, manifest: Manifest) -> None:
    rows = [{**best, "best": best["measure"], "as good": len(best["peers"])} for best in manifest["best"]]
    show_rows(rows, columns=["benchmark", "protocol", "best", "span", "value", "low", "high", "coverage", "as good"])
    show('low and high bound a 95% interval; "as good" counts the measures that cannot be told apart from the best.')
    show(f"The report is {folder / 'report.html'}")


def _first_rows(table: Location, limit: int) -> list[dict[str, Any]]:
    files = data_files(table)
    for file in files[len(files) // 2 :] + files[: len(files) // 2]:  # the alphabet starts with numbers
        with open_parquet(file) as parquet:
            if parquet.metadata.num_rows:
                groups = range(min(parquet.num_row_groups, 3))
                return next(parquet.iter_batches(limit, groups)).to_pylist()
    return []
