"""The compare job from end to end: choose the two sides, write both tables, commit."""

from dataclasses import asdict

from cooc.counts.choice import choose_view
from cooc.counts.comparison import focus_and_reference
from cooc.counts.stored import StoredCounts
from cooc.counts.view import ViewSettings
from cooc.engine.runtime import Runtime
from cooc.jobs.compare.settings import CompareSettings
from cooc.store.environment import PathLike
from cooc.store.manifest import fingerprint_of
from cooc.store.output import Output
from cooc.store.stored import Stored


def compare(
    runtime: Runtime, counts: StoredCounts, out: PathLike, settings: CompareSettings, overwrite: bool, reuse: bool
) -> Stored:
    """Writes the tables `words` and `pairs`, each with the keyness of the focus against the reference."""
    sides = focus_and_reference(counts, settings)
    counting = ViewSettings(window=settings.window, weight=settings.weight, span=settings.span)
    focus, reference = (choose_view(side.view, counting) for side in sides)
    assert focus.chosen is not None and reference.chosen is not None
    output = Output(runtime.locate(out), "comparison", overwrite, [counts.folder], runtime.notify, reuse)
    fingerprint = fingerprint_of([counts.manifest["id"], settings])
    if earlier := output.up_to_date(fingerprint):
        return earlier

    with output.draft() as draft:
        from cooc.jobs.compare.pairs import compare_pairs
        from cooc.jobs.compare.words import compare_words

        with runtime.step("Comparing the words"):
            word_tests = compare_words(runtime.engine, focus, reference, draft)
        with runtime.step("Comparing the pairs"):
            pair_tests = compare_pairs(runtime.engine, focus, reference, settings, draft)
        content = {
            "totals": counts.groups.totals(focus.chosen | reference.chosen),
            "settings": counts.manifest["settings"],
            "parts": [side.described() for side in sides],
            "window": asdict(focus.window) if focus.window else None,
            "span": focus.span,
            "has_both_orders": bool(focus.window or settings.both_orders),
            "tests": {"words": word_tests, "pairs": pair_tests},
            "compare_settings": asdict(settings),
            "counts": {"uri": counts.folder.uri, "id": counts.manifest["id"]},
            "fingerprint": fingerprint,
        }
        return draft.finish(content)
