"""Context similarity as score columns."""

from cooc.counts.stored import StoredCounts
from cooc.jobs.score.settings import ScoreSettings
from cooc.store.buffers import Array


def context_columns(
    counts: StoredCounts, x: list[str], y: list[str], span: int | None, names: list[str], settings: ScoreSettings
) -> dict[str, Array]:
    """Scores the pairs by each of the named measures, with NaN where a word has no vector."""
    if not names:
        return {}
    from cooc.vectors.kept import vectors_of  # deferred: most runs never get here

    return {name: vectors_of(counts, name, span, settings, needed={*x, *y}).scores(x, y) for name in names}
