"""Some words, their best collocates, and the strong links among all of these."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cooc.counts.stored import StoredCounts
from cooc.measures.catalog import is_distance
from cooc.query.collocates import Collocates, Row, usual_measure
from cooc.query.nodes import Node
from cooc.query.settings import TopSettings


def network_of(
    counts: StoredCounts, seeds: Sequence[Node], settings: TopSettings, is_hidden: Callable[[str], bool] | None
) -> list[Row]:
    (best,) = Collocates(counts, seeds, settings.span).best([counts], settings, is_hidden)
    return with_inner_links(counts, best, settings)


def with_inner_links(counts: StoredCounts, best: list[Row], settings: TopSettings) -> list[Row]:
    """Adds the links between collocates that are as strong as the weakest in `best`. Each link stands once."""
    measure = settings.measure or usual_measure(counts)
    partners = [Node(word, [word]) for word in sorted({row["y"] for row in best} - {row["x"] for row in best})]
    inner: list[Row] = []
    if len(partners) > 1 and not counts.has("listed_words"):
        sign = -1 if is_distance(measure) else 1
        weakest = min(sign * row[measure] for row in best)
        collocates = Collocates(counts, partners, settings.span, only=partners)
        (found,) = collocates.best([counts], replace(settings, n=len(partners)))
        inner = sorted((row for row in found if sign * row[measure] >= weakest), key=lambda row: -sign * row[measure])
    links: dict[frozenset[str], Row] = {}
    for row in (*best, *inner):
        if row["x"] != row["y"]:
            links.setdefault(frozenset((row["x"], row["y"])), row)
    return list(links.values())
