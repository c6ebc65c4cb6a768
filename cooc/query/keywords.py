"""The words, or one word's collocates, that are typical of one part of a corpus against another."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.counts.choice import choose_view
from cooc.counts.comparison import Side, focus_and_reference, reference_conditions
from cooc.counts.same_words import require_same_words
from cooc.counts.stored import StoredCounts
from cooc.counts.view import ViewSettings
from cooc.errors import CoocError
from cooc.measures.keyness import KEYNESS_COLUMNS, keyness
from cooc.query.answer import Answer, Row, describe_counting, describe_extent
from cooc.query.cooccurrences import PairFinder
from cooc.query.hiding import hiding
from cooc.query.settings import KeywordSettings
from cooc.query.words import query_word, require_paired
from cooc.store.environment import Environment

_COLUMNS = ["word", "f_focus", "f_reference", *KEYNESS_COLUMNS]


def keywords(
    environment: Environment, counts: StoredCounts, other: StoredCounts | None, settings: KeywordSettings
) -> Answer:
    """Compares the focus, which `where` chooses, with a reference in the same counts or in `other`."""
    counts.require_text()
    if other is None or other.manifest["id"] == counts.manifest["id"]:
        if not settings.where:
            raise CoocError("Say which part to compare with `where`, or give a second count.")
        focus, reference = focus_and_reference(counts, settings)
    else:
        other.require_text()
        focus, reference = _parts_of_two_counts(counts, other, settings)
    title = "Underused words" if settings.reverse else "Keywords"
    about: dict[str, Any] = {}
    if settings.near:
        views = _views_near(focus.view, reference.view, settings)
        tables = _comparable_collocates(views, settings.near)
        counting, about = describe_counting(views[0])
        kind = "Underused" if settings.reverse else "Typical"
        title = f"{kind} collocates of {query_word(counts, settings.near).described()} {counting},"
    else:
        tables = [_frequencies(part.view) for part in (focus, reference)]
    rows, total = _ranked(environment, counts, tables, settings)

    sizes = [focus.described(), reference.described()]
    one, another = (f"{size['name']} ({size['tokens']:,} tokens)" for size in sizes)
    if settings.all_words:
        extent = f"{describe_extent(len(rows), total)} words"
    elif total:
        extent = f"{describe_extent(len(rows), total)} with a reliable difference"
    else:
        extent = "there is no reliable difference. `all_words=True` lists the words all the same"
    headline = f"{title} of {one} against {another}, by {settings.measure}: {extent}."
    return Answer(_COLUMNS, rows, headline, about | {"measure": settings.measure, "parts": sizes, "total_rows": total})


def _ranked(
    environment: Environment, counts: StoredCounts, tables: list[pa.Table], settings: KeywordSettings
) -> tuple[list[Row], int]:
    """Returns the first rows, and how many there are in all. Each table has one part's `word` and `f`."""
    encoded = pa.concat_arrays([table["word"].combine_chunks() for table in tables]).dictionary_encode()
    words = encoded.dictionary
    ids = np.split(encoded.indices.to_numpy(), [len(tables[0])])
    in_focus, in_reference = (
        np.bincount(own, table["f"].to_numpy(), len(words)) for own, table in zip(ids, tables, strict=True)
    )
    scores = keyness(in_focus, in_reference, in_focus.sum(), in_reference.sum(), tests=len(words))

    direction = -1 if settings.reverse else 1
    place_in_alphabet = np.argsort(pc.sort_indices(words).to_numpy())
    order = np.lexsort((place_in_alphabet, -direction * scores["llr_signed"], -direction * scores[settings.measure]))
    if not settings.all_words:
        order = order[direction * scores["lrc"][order] > 0]
    if is_hidden := hiding(environment, counts, settings):
        order = order[[not is_hidden(word) for word in words.take(order).to_pylist()]]

    kind = int if settings.weight in (None, "flat") else float
    rows = []
    for place in order[: settings.n]:
        row = {"word": words[place].as_py(), "f_focus": kind(in_focus[place]), "f_reference": kind(in_reference[place])}
        rows.append(row | {name: float(values[place]) for name, values in scores.items()})
    return rows, len(order)


def _parts_of_two_counts(counts: StoredCounts, other: StoredCounts, settings: KeywordSettings) -> tuple[Side, Side]:
    both = f"{counts.folder} and {other.folder}"
    require_same_words(counts, other)
    if counts.spelling.phrases != other.spelling.phrases:
        raise CoocError(f"{both} differ in their `phrases`, which would pass for keywords. Count them alike.")
    own_files, other_files = (
        {(file["uri"], file["size"]) for file in one.manifest["inputs"]} for one in (counts, other)
    )
    if shared := own_files & other_files:
        raise CoocError(
            f"{both} both counted {min(shared)[0]}, and a part cannot be its own reference. "
            "Count the reference without it, or count all with `group_by` and choose with `where`."
        )
    conditions = reference_conditions(other, settings) if settings.against else []
    focus = Side(" and ".join([str(counts.folder), *settings.where]), counts.where(settings.where))
    return focus, Side(" and ".join([str(other.folder), *conditions]), other.where(conditions))


def _frequencies(view: StoredCounts) -> pa.Table:
    words = pa.concat_tables(rows.select(["word", "f"]) for rows in view.terms("words", 1))
    return words.filter(pc.greater(words["f"], 0))


def _views_near(focus: StoredCounts, reference: StoredCounts, settings: KeywordSettings) -> list[StoredCounts]:
    """Returns both parts with the same window or span. The one with fewer positions decides."""
    named = ViewSettings(window=settings.window, weight=settings.weight, span=settings.span)
    narrower = choose_view(min(focus, reference, key=lambda view: view.settings.positions or 0), named)
    if narrower.window:
        named = replace(named, window=(narrower.window.left, narrower.window.right))
    else:
        named = replace(named, span=narrower.span)
    for name in ("within_sentences", "has_baskets"):
        if getattr(focus.settings, name) != getattr(reference.settings, name):
            raise CoocError(f"{focus.folder} and {reference.folder} count their pairs differently. Count them alike.")
    return [choose_view(view, named) for view in (focus, reference)]


def _comparable_collocates(views: list[StoredCounts], entry: str) -> list[pa.Table]:
    """Returns each part's collocates, without the words whose co-occurrences one of the two counts does not know."""
    tables = [_collocates(view, entry) for view in views]
    if views[0].manifest["id"] != views[1].manifest["id"]:
        for view in views:
            if not view.window and view.settings.min_pair_count > 1:
                raise CoocError(f"{view.folder} lacks its rarer pairs. Count it with `min_pair_count=1`.")
            paired = pa.concat_tables(view.terms("words", view.settings.min_count))["word"]
            present = _frequencies(view)["word"]
            unpaired = present.filter(pc.invert(pc.is_in(present, paired.combine_chunks()))).combine_chunks()
            tables = [table.filter(pc.invert(pc.is_in(table["word"], unpaired))) for table in tables]
    for side, table in zip(("focus", "reference"), tables, strict=True):
        if not len(table):
            raise CoocError(f"{entry!r} has no collocates in the {side}. Choose a larger part, or another word.")
    return tables


def _collocates(view: StoredCounts, entry: str) -> pa.Table:
    if view.scope.knows_its_pairs:
        raise CoocError(f"`near` needs a word's every collocate, and {view.folder} has listed pairs. Use `all_pairs`.")
    word = query_word(view, entry)
    require_paired(view, word)
    finder = PairFinder(view, view.subcorpora, [word])
    pairs = finder.find(view.pair_table(view.span))
    pairs = pairs.take(pairs.joint_frequency() > 0)
    partners = pa.array(list(finder.names), pa.string()).take(pairs.keys.y)
    return pa.table({"word": partners, "f": pairs.joint_frequency()})
