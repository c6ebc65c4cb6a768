"""The words, or one word's collocates, that are typical of one part of a corpus against another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.counts.choice import choose_view
from cooc.counts.comparison import Side, focus_and_reference, reference_conditions
from cooc.counts.same_words import require_same_words
from cooc.counts.stored import StoredCounts, open_counts
from cooc.counts.view import ViewSettings
from cooc.errors import CoocError
from cooc.measures.keyness import KEYNESS_COLUMNS, keyness
from cooc.query.answer import Answer, Row, describe_counting, describe_extent
from cooc.query.concordance.parsing import parse_query
from cooc.query.cooccurrences import PairFinder
from cooc.query.hiding import hiding
from cooc.query.hit_collocates import HitFinder, view_around_hits
from cooc.query.refusals import require_paired
from cooc.query.settings import KeywordSettings
from cooc.query.words import needs_the_text, query_word
from cooc.store.environment import Environment, PathLike
from cooc.store.location import Location

_COLUMNS = ["word", "f_focus", "f_reference", *KEYNESS_COLUMNS]


class _Comparison(NamedTuple):
    tables: list[pa.Table]  # `word` and `f`, of the focus and of the reference
    totals: list[float]  # that those frequencies are shares of
    parts: list[dict[str, Any]]
    title: str
    about: dict[str, Any]
    unlisted: int = 0  # the most that a word can have which the reference lacks


def open_reference(environment: Environment, path: PathLike) -> StoredCounts | Location:
    """Returns the counts in a folder, or the file of a frequency list."""
    location = environment.locate(path)
    entry = location.stat()
    return location if entry and not entry.is_folder else open_counts(location, environment.notify)


def keywords(
    environment: Environment, counts: StoredCounts, other: StoredCounts | Location | None, settings: KeywordSettings
) -> Answer:
    """Compares the focus, which `where` chooses, with a reference in the same counts, in other counts or in a list."""
    counts.require_text()
    if isinstance(other, Location):
        comparison = _with_list(environment, counts, other, settings)
    else:
        comparison = _with_counts(counts, other, settings)
    rows, total = _ranked(environment, counts, comparison, settings)

    one, another = (f"{part['name']} ({part['tokens']:,} tokens)" for part in comparison.parts)
    if settings.all_words:
        extent = f"{describe_extent(len(rows), total)} words"
    elif total:
        extent = f"{describe_extent(len(rows), total)} with a reliable difference"
    else:
        extent = "there is no reliable difference. `all_words=True` lists the words all the same"
    headline = f"{comparison.title} of {one} against {another}, by {settings.measure}: {extent}."
    if comparison.unlisted:
        headline += (
            f" A word that the list lacks is scored as if it had the list's lowest count, {comparison.unlisted:,}."
        )
    about = comparison.about | {"measure": settings.measure, "parts": comparison.parts, "total_rows": total}
    return Answer(_COLUMNS, rows, headline, about)


def _with_counts(counts: StoredCounts, other: StoredCounts | None, settings: KeywordSettings) -> _Comparison:
    if settings.reference_tokens:
        raise CoocError("`reference_tokens` is for a frequency list, and counts know their size. Drop it.")
    if other is None or other.manifest["id"] == counts.manifest["id"]:
        if not settings.where:
            raise CoocError("Say which part to compare with `where`, or give a second count or a frequency list.")
        focus, reference = focus_and_reference(counts, settings)
    else:
        other.require_text()
        focus, reference = _parts_of_two_counts(counts, other, settings)
    title = _title_of(settings)
    about: dict[str, Any] = {}
    if settings.near:
        views = _views_near(focus.view, reference.view, settings)
        tables = _comparable_collocates(views, settings.near)
        counting, about = describe_counting(views[0])
        kind = "Underused" if settings.reverse else "Typical"
        node = settings.near if needs_the_text(counts, settings.near) else query_word(counts, settings.near).described()
        title = f"{kind} collocates of {node} {counting},"
    else:
        tables = [_frequencies(part.view) for part in (focus, reference)]
    totals = [table["f"].to_numpy().sum() for table in tables]
    return _Comparison(tables, totals, [focus.described(), reference.described()], title, about)


def _with_list(
    environment: Environment, counts: StoredCounts, file: Location, settings: KeywordSettings
) -> _Comparison:
    from cooc.query.reference_list import reference_list  # deferred: most questions read no list

    focus = _side_of(counts, settings.where)
    words = _frequencies(focus.view)
    listed = reference_list(environment, counts, words, file, settings)
    words = _without(words, pa.array(listed.incomparable, pa.string()))
    parts = [focus.described(), {"name": str(file), "tokens": listed.tokens, "where": []}]
    totals = [part["tokens"] for part in parts]
    return _Comparison([words, listed.words], totals, parts, _title_of(settings), {}, listed.unlisted)


def _title_of(settings: KeywordSettings) -> str:
    return "Underused words" if settings.reverse else "Keywords"


def _ranked(
    environment: Environment, counts: StoredCounts, comparison: _Comparison, settings: KeywordSettings
) -> tuple[list[Row], int]:
    """Returns the first rows, and how many there are in all."""
    tables = comparison.tables
    encoded = pa.concat_arrays([table["word"].combine_chunks() for table in tables]).dictionary_encode()
    words = encoded.dictionary
    ids = np.split(encoded.indices.to_numpy(), [len(tables[0])])
    in_focus, in_reference = (
        np.bincount(own, table["f"].to_numpy(), len(words)) for own, table in zip(ids, tables, strict=True)
    )
    is_unknown = (in_reference == 0) & (comparison.unlisted > 0)
    focus_total, reference_total = map(float, comparison.totals)
    at_most = np.where(is_unknown, comparison.unlisted, in_reference)
    scores = keyness(in_focus, at_most, focus_total, reference_total, tests=len(words))

    direction = -1 if settings.reverse else 1
    place_in_alphabet = np.argsort(pc.sort_indices(words).to_numpy())
    order = np.lexsort((place_in_alphabet, -direction * scores["llr_signed"], -direction * scores[settings.measure]))
    order = order[~(is_unknown & (scores["llr_signed"] < 0))[order]]  # its true count may be far below that bound
    if not settings.all_words:
        order = order[direction * scores["lrc"][order] > 0]
    if is_hidden := hiding(environment, counts, settings):
        order = order[[not is_hidden(word) for word in words.take(order).to_pylist()]]

    kind = int if settings.weight in (None, "flat") else float
    rows = []
    for place in order[: settings.n]:
        f_reference = None if is_unknown[place] else kind(in_reference[place])
        row = {"word": words[place].as_py(), "f_focus": kind(in_focus[place]), "f_reference": f_reference}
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
    return _side_of(counts, settings.where), _side_of(other, conditions)


def _side_of(counts: StoredCounts, conditions: Sequence[str]) -> Side:
    """Returns some groups under the name of their folder, since the other side lies elsewhere."""
    return Side(" and ".join([str(counts.folder), *conditions]), counts.where(conditions))


def _frequencies(view: StoredCounts) -> pa.Table:
    words = pa.concat_tables(rows.select(["word", "f"]) for rows in view.terms("words", 1))
    return words.filter(pc.greater(words["f"], 0))


def _without(rows: pa.Table, words: pa.Array) -> pa.Table:
    return rows.filter(pc.invert(pc.is_in(rows["word"], words)))


def _views_near(focus: StoredCounts, reference: StoredCounts, settings: KeywordSettings) -> list[StoredCounts]:
    """Returns both parts with the same window or span. The one with fewer positions decides."""
    named = ViewSettings(window=settings.window, weight=settings.weight, span=settings.span)
    for name in ("within_sentences", "has_baskets"):
        if getattr(focus.settings, name) != getattr(reference.settings, name):
            raise CoocError(f"{focus.folder} and {reference.folder} count their pairs differently. Count them alike.")
    choose = view_around_hits if needs_the_text(focus, str(settings.near)) else choose_view
    narrower = choose(min(focus, reference, key=lambda view: view.settings.positions or 0), named)
    if narrower.window:
        named = replace(named, window=(narrower.window.left, narrower.window.right))
    else:
        named = replace(named, span=narrower.span)
    return [choose(view, named) for view in (focus, reference)]


def _comparable_collocates(views: list[StoredCounts], entry: str) -> list[pa.Table]:
    """Returns each part's collocates, without the words whose co-occurrences one of the two counts does not know."""
    tables = [_collocates(view, entry) for view in views]
    if views[0].manifest["id"] != views[1].manifest["id"]:
        for view in views:
            if not view.window and view.settings.min_pair_count > 1:
                raise CoocError(f"{view.folder} lacks its rarer pairs. Count it with `min_pair_count=1`.")
            paired = pa.concat_tables(view.terms("words", view.settings.min_count))["word"]
            unpaired = _without(_frequencies(view), paired.combine_chunks())["word"]
            tables = [_without(table, unpaired.combine_chunks()) for table in tables]
    for side, table in zip(("focus", "reference"), tables, strict=True):
        if not len(table):
            raise CoocError(f"{entry!r} has no collocates in the {side}. Choose a larger part, or another word.")
    return tables


def _collocates(view: StoredCounts, entry: str) -> pa.Table:
    finder: PairFinder | HitFinder
    if needs_the_text(view, entry):
        finder = HitFinder(view, view.subcorpora, parse_query(entry, view.spelling))
    elif view.scope.knows_its_pairs:
        raise CoocError(f"`near` needs a word's every collocate, and {view.folder} has listed pairs. Use `all_pairs`.")
    else:
        word = query_word(view, entry)
        require_paired(view, word)
        finder = PairFinder(view, view.subcorpora, [word])
    pairs = finder.find(view.pair_table(view.span))
    pairs = pairs.take(pairs.joint_frequency() > 0)
    partners = pa.array(list(pairs.names), pa.string()).take(pairs.keys.y)
    return pa.table({"word": partners, "f": pairs.joint_frequency()})
