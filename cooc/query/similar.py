"""A word's nearest neighbours. The first question works out the vectors, and later ones find them kept."""

from dataclasses import replace
from difflib import get_close_matches

from cooc.counts.stored import StoredCounts, open_counts
from cooc.errors import CoocError
from cooc.measures.catalog import CONTEXT_MEASURES, FROM_POSITIONS
from cooc.measures.window import EMBEDDING_WINDOW
from cooc.query.answer import Answer, describe_extent, describe_parts
from cooc.query.refusals import require_paired
from cooc.query.settings import SimilarSettings
from cooc.query.words import query_word
from cooc.store.environment import Environment, PathLike
from cooc.store.manifest import peek_manifest
from cooc.store.output import open_output
from cooc.text.wildcards import has_wildcards
from cooc.vectors.kept import kept_vectors, vectors_of
from cooc.vectors.space import Space

_SMALL_VOCABULARY = 4000
_WORDS_PER_DIMENSION = 8
_FEWEST_DIMENSIONS = 4


def similar(environment: Environment, counts: StoredCounts, entry: str, settings: SimilarSettings) -> Answer:
    """Ranks words by how alike their contexts are. `counts` may also be an export of vectors."""
    counts.require_text()
    term = counts.spelling.term(entry)
    if has_wildcards(entry) and not has_wildcards(term):
        raise CoocError(f"This look-up has no wildcards, and {entry!r} would find {term!r} alone. Give one word.")
    if counts.manifest["kind"] == "export":
        measure, span = counts.manifest["measure"], counts.manifest["span"]
        view = counts
        space = _exported_vectors(counts, term, settings)
    else:
        settings = _with_fitting_dimensions(counts, settings)
        view, measure = _vector_view(counts, settings)
        word, span = query_word(view, entry), view.span
        require_paired(view, word)
        if len(word.forms) > 1:
            raise CoocError(f"{entry!r} has a vector for each of its tags. Choose from {', '.join(word.forms)}.")
        term = word.forms[0]
        space = _vectors(environment, view, measure, settings)

    nearest = space.nearest(term, settings.context_words, settings.n)
    rows = [{"x": term, "y": other, measure: score} for other, score in nearest]
    total = len(set(space.words[: settings.context_words]) - {term})
    corpus_label, parts = describe_parts(view, settings.where, view.subcorpora)
    by = f"{measure} at span {span}" if span else measure
    if settings.dimensions and counts.manifest["kind"] == "counts":
        by += f" with {settings.dimensions:,} dimensions"
    headline = (
        f"Words with contexts like those of {term}, in {corpus_label}, by {by}: {describe_extent(len(rows), total)}."
    )
    about = {"measure": measure, "span": span, "parts": parts, "total_rows": total}
    return Answer(["x", "y", measure], rows, headline, about)


def open_counts_or_vectors(environment: Environment, path: PathLike) -> StoredCounts:
    folder = environment.locate(path)
    if (peek_manifest(folder) or {}).get("kind") == "export":
        return StoredCounts.of(open_output(folder, "export", environment.notify))
    return open_counts(folder, environment.notify)


def has_kept_vectors(counts: StoredCounts, settings: SimilarSettings) -> bool:
    """Tells whether `similar` would answer at once."""
    view, measure = _vector_view(counts, settings)
    return kept_vectors(view, measure, view.span, _with_fitting_dimensions(counts, settings)) is not None


def _with_fitting_dimensions(counts: StoredCounts, settings: SimilarSettings) -> SimilarSettings:
    """Lowers the dimensions for a small vocabulary, unless the user named them or a measure.

    An SVD that keeps about as many dimensions as there are words makes every word unlike every other.
    """
    words = counts.manifest.get("paired_words", _SMALL_VOCABULARY)
    if settings.measure or settings.dimensions or words >= _SMALL_VOCABULARY:
        return settings
    return replace(settings, dimensions=max(_FEWEST_DIMENSIONS, words // _WORDS_PER_DIMENSION))


def _vector_view(counts: StoredCounts, settings: SimilarSettings) -> tuple[StoredCounts, str]:
    """Returns the view that the vectors are made of, and the measure: the named one, or the best that it allows."""
    has_positions = (counts.settings.positions or 0) >= EMBEDDING_WINDOW.left and not counts.settings.has_baskets
    measure = settings.measure or ("embedding_cosine" if has_positions and settings.span is None else "svd_cosine")
    view = counts.where(settings.where)
    view.require_inputs_of(measure)
    if measure in FROM_POSITIONS or counts.settings.has_baskets:
        if settings.span is not None:
            raise CoocError(f"{measure} uses no span on these counts. Drop `span`.")
        return view, measure
    return view.at_span(view.default_span if settings.span is None else settings.span), measure


def _vectors(environment: Environment, view: StoredCounts, measure: str, settings: SimilarSettings) -> Space:
    if space := kept_vectors(view, measure, view.span, settings):
        return space
    with environment.step(f"Working out {measure}"):
        return vectors_of(view, measure, view.span, settings, environment.notify)


def _exported_vectors(export: StoredCounts, term: str, settings: SimilarSettings) -> Space:
    from cooc.vectors.files import read_vectors

    measure, span = export.manifest["measure"], export.manifest["span"]
    fits = settings.measure in (None, measure) and settings.span in (None, span) and not settings.where
    if measure not in CONTEXT_MEASURES or not fits:
        held = f"{measure} at span {span}" if span else measure
        raise CoocError(f"{export.folder} holds {held}. Give the counts, or a matching export.")
    space = read_vectors(export)
    if term not in space.words:
        near = ", ".join(get_close_matches(term, space.words, n=5)) or "none"
        raise CoocError(f"{term!r} has no vector in {export.folder}. Near spellings: {near}.")
    return space
