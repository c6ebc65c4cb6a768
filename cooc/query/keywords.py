"""The words, or one word's collocates, that are typical of one part of a corpus against another."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.measures.keyness import keyness
from cooc.query.collocates import Collocates, Row
from cooc.query.nodes import hiding, paired_nodes
from cooc.query.settings import KeywordSettings
from cooc.store.environment import Environment

_SPELLING_SETTINGS = ("keep_case", "turkish", "lemma", "tags")


def keywords(
    environment: Environment, counts: StoredCounts, other: StoredCounts | None, settings: KeywordSettings
) -> list[Row]:
    """The most typical come first. Those of the other part stand at the very end."""
    parts = _parts(environment, counts, other, settings)
    is_hidden = hiding(environment, counts, settings.tag, settings.stop_words)
    tables = [_collocates(part, settings) if settings.near else _words(part) for part in parts]
    if not all(map(len, tables)):
        side = "reference" if len(tables[0]) else "focus"
        raise CoocError(f"{settings.near!r} has no collocates in the {side}. Choose a larger part, or another word.")
    words = pa.concat_arrays([table["word"].combine_chunks() for table in tables]).dictionary_encode()
    ids = np.split(words.indices.to_numpy(), [len(tables[0])])
    f = [np.bincount(own, table["f"].to_numpy(), len(words.dictionary)) for own, table in zip(ids, tables, strict=True)]
    scores = keyness(f[0], f[1], f[0].sum(), f[1].sum())
    alphabet = np.argsort(pc.sort_indices(words.dictionary).to_numpy())
    sign = 1 if settings.reverse else -1
    order = np.lexsort((alphabet, sign * scores["llr_signed"], sign * scores[settings.measure]))
    kind: Callable[[float], float] = (
        float if settings.collocation_window and not settings.collocation_window.is_whole else int
    )
    rows: list[Row] = []
    for at in order:
        word = words.dictionary[at].as_py()
        if not (is_hidden and is_hidden(word)):
            numbers = {name: float(values[at]) for name, values in scores.items()}
            rows.append({"word": word, "f_focus": kind(f[0][at]), "f_reference": kind(f[1][at]), **numbers})
        if len(rows) == settings.n:
            break
    return rows


def _parts(
    environment: Environment, counts: StoredCounts, other: StoredCounts | None, settings: KeywordSettings
) -> tuple[StoredCounts, StoredCounts]:
    """The focus, and the reference."""
    if other is None and not settings.where:
        raise CoocError("Say which part to compare: `where=FIELD=VALUE`, or give a second count.")
    focus, against = counts.view(settings), replace(settings, where=settings.against)
    if other is not None:
        for name in (*_SPELLING_SETTINGS, *["within_sentences"] * bool(settings.window)):
            if getattr(counts.settings, name) != getattr(other.settings, name):
                raise CoocError(f"{counts.folder} and {other.folder} differ in `{name}`. Count them alike.")
        if counts.spelling != other.spelling:
            environment.notify(
                "The two counts differ in their tokenizer or phrases, which will show among the keywords."
            )
        if settings.near and counts.choose_span(settings.span) != other.choose_span(settings.span):
            raise CoocError(
                f"{counts.folder} and {other.folder} differ in their spans. Give one that both have with `span`."
            )
        return focus, other.view(against)
    assert focus.chosen is not None
    chosen = counts.groups.select(settings.against) if settings.against else ~focus.chosen
    if not chosen.any():
        raise CoocError("`where` takes every group, which leaves none to compare with. Narrow it, or add `against`.")
    if (chosen & focus.chosen).any():
        environment.notify("The two parts share some groups, which weakens every difference.")
    return focus, counts.view(replace(settings, where=())).of_groups(chosen)


def _words(counts: StoredCounts) -> pa.Table:
    words = pa.concat_tables(rows.select(["word", "f"]) for rows in counts.terms("words", 1))
    return words.filter(pc.greater(words["f"], 0))


def _collocates(counts: StoredCounts, settings: KeywordSettings) -> pa.Table:
    if counts.scope.knows_its_pairs:
        raise CoocError(
            f"`near` needs a word's every collocate, and {counts.folder} has listed pairs. Use `all_pairs=True`."
        )
    found = Collocates(counts, paired_nodes(counts, [str(settings.near)]), settings.span).frequencies()
    return pa.table({"word": pa.array(list(found), pa.string()), "f": pa.array(list(found.values()), pa.float64())})
