"""Some words, their best collocates, and the strong links among all of these."""

from collections.abc import Sequence
from dataclasses import replace

from cooc.counts.choice import choose_view, default_measure
from cooc.counts.stored import StoredCounts
from cooc.measures.catalog import is_distance
from cooc.query.answer import Answer, Row, describe_counting, describe_parts, plural
from cooc.query.cooccurrences import PairFinder
from cooc.query.hiding import hiding
from cooc.query.refusals import require_paired
from cooc.query.settings import RankingSettings
from cooc.query.top import Ranking, rank_partners, ranking_columns
from cooc.query.words import QueryWord, query_word
from cooc.store.environment import Environment


def network(
    environment: Environment, counts: StoredCounts, entries: Sequence[str], settings: RankingSettings
) -> Answer:
    """Returns a row for each link, whose `weight` is the greater the closer its words are."""
    view = choose_view(counts, settings, settings.named_measures)
    measure = settings.measure or default_measure(view)
    centres = [query_word(view, entry) for entry in entries]
    if len(centres) == 1:
        require_paired(view, centres[0])
    else:  # sums of forms could overlap, or be each other's partners
        centres = [QueryWord.plain(form) for form in dict.fromkeys(form for word in centres for form in word.forms)]
    best = rank_partners(
        view, PairFinder(view, view.subcorpora, centres), settings, hiding(environment, view, settings)
    )

    # In a window with unequal sides, x with y is not y with x.
    is_directed = view.window is not None and view.window.left != view.window.right
    links: dict[tuple[str, ...], Row] = {}
    for row, strength in (*zip(best.rows, best.strengths, strict=True), *_inner_links(view, best, settings)):
        weight = 1 / (1 + row[measure]) if is_distance(measure) else strength
        if row["x"] != row["y"]:
            words = [row["x"], row["y"]]
            links.setdefault(tuple(words if is_directed else sorted(words)), row | {"weight": weight})

    counting, about = describe_counting(view, measure)
    corpus_label, about["parts"] = describe_parts(view, settings.where, view.subcorpora)
    names = [word.name for word in centres]
    about |= {"measure": measure, "centres": names, "min_pair_count": best.least, "total_rows": len(links)}
    about["is_directed"] = is_directed
    headline = f"{plural(len(links), 'link')} among the best collocates {counting}, in {corpus_label}, by {measure}."
    return Answer([*ranking_columns(view, measure), "weight"], list(links.values()), headline, about)


def _inner_links(view: StoredCounts, best: Ranking, settings: RankingSettings) -> list[tuple[Row, float]]:
    """Returns the links between collocates that are as strong as the weakest in `best`, the strongest first."""
    collocates = sorted({row["y"] for row in best.rows} - {row["x"] for row in best.rows})
    if len(collocates) < 2 or view.has("listed_words"):
        return []
    words = [QueryWord.plain(word) for word in collocates]
    every_link = replace(settings, n=len(words), min_pair_count=best.least)
    found = rank_partners(view, PairFinder(view, view.subcorpora, words, partners=words), every_link, is_hidden=None)
    weakest = min(best.strengths)
    strong = [(row, strength) for row, strength in zip(found.rows, found.strengths, strict=True) if strength >= weakest]
    return sorted(strong, key=lambda link: -link[1])
