"""The list of measures."""

from cooc.measures.catalog import CONTEXT_MEASURES, LEGEND, LRC, LRC_DESCRIPTION, MEASURES
from cooc.query.answer import Answer


def measures() -> Answer:
    """Returns each measure's formula and source."""
    rows = []
    for name, measure in MEASURES.items():
        formula = f"{measure.written} (a distance)" if measure.is_distance else measure.written
        rows.append({"measure": name, "formula": formula, "source": measure.source})
    for name, (description, source) in ({LRC: LRC_DESCRIPTION} | CONTEXT_MEASURES).items():
        rows.append({"measure": name, "formula": description, "source": source})
    headline = f"All {len(rows)} measures. The last four compare whole contexts, and need counts with `all_pairs`."
    return Answer(["measure", "formula", "source"], rows, headline, {"total_rows": len(rows)}, LEGEND.splitlines())
