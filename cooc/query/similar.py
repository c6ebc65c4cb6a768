"""A word's nearest neighbours. The first question works out the vectors, and later ones find them kept."""

from dataclasses import replace
from difflib import get_close_matches

from cooc.counts.stored import StoredCounts, open_counts
from cooc.errors import CoocError
from cooc.measures.catalog import CONTEXT_MEASURES
from cooc.query.collocates import Row
from cooc.query.nodes import paired_nodes, term_of
from cooc.query.settings import SimilarSettings
from cooc.store.environment import Environment, PathLike
from cooc.store.manifest import peek_manifest
from cooc.store.output import open_output
from cooc.vectors.kept import kept_vectors, vectors_of
from cooc.vectors.space import Space


def nearest_words(environment: Environment, path: PathLike, entry: str, settings: SimilarSettings) -> list[Row]:
    """From counts, or from an export of a context measure."""
    folder = environment.locate(path)
    if (peek_manifest(folder) or {}).get("kind") != "export":
        return nearest_in(environment, open_counts(folder, environment.notify), entry, settings)
    from cooc.vectors.files import read_vectors

    exported = StoredCounts.of(open_output(folder, "export", environment.notify))
    held, span, word = exported.manifest["measure"], exported.manifest["span"], term_of(exported, entry)
    fits = settings.measure in (None, held) and settings.span in (None, span) and not settings.where
    if held not in CONTEXT_MEASURES or not fits:
        raise CoocError(
            f"{folder} holds {held}{f' at span {span}' if span else ''}. Give the counts, or a matching export."
        )
    space = read_vectors(exported)
    if word not in space.words:
        near = ", ".join(get_close_matches(word, space.words, n=5)) or "none"
        raise CoocError(f"{word!r} has no vector in {folder}. Near spellings: {near}.")
    return _rows(space, word, replace(settings, measure=held))


def nearest_in(environment: Environment, counts: StoredCounts, entry: str, settings: SimilarSettings) -> list[Row]:
    measure, counts = settings.measure or "ppmi_cosine", counts.view(settings)
    counts.require_inputs_of(measure)
    term_of(counts, entry)
    (node,), span = paired_nodes(counts, [entry]), counts.choose_span(settings.span)
    if len(node.words) > 1:
        raise CoocError(f"{entry!r} has a vector for each of its tags. Choose from {', '.join(node.words)}.")
    if not (space := kept_vectors(counts, measure, span, settings)):
        with environment.step(f"Working out {measure}"):
            space = vectors_of(counts, measure, span, settings, environment.notify)
    return _rows(space, node.words[0], replace(settings, measure=measure))


def _rows(space: Space, word: str, settings: SimilarSettings) -> list[Row]:
    nearest = space.nearest(word, settings.context_words, settings.n)
    return [{"x": word, "y": other, str(settings.measure): score} for other, score in nearest]
