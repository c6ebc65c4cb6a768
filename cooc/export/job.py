"""The export job from end to end."""

from dataclasses import asdict

from cooc.counts.choice import choose_view, default_measure
from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.export.glove import write_for_glove
from cooc.export.matrix import measure_matrix
from cooc.export.settings import ExportSettings
from cooc.measures.catalog import CONTEXT_MEASURES, FROM_POSITIONS
from cooc.measures.window import CollocationWindow
from cooc.query.answer import describe_counting, describe_parts
from cooc.query.hiding import stop_list_file
from cooc.store.draft import Draft
from cooc.store.environment import Environment, PathLike
from cooc.store.output import Output
from cooc.store.stored import Stored
from cooc.vectors.files import write_vectors
from cooc.vectors.kept import vectors_of
from cooc.vectors.space import Space

Shape = tuple[int, int]
_GLOVE_WINDOW = 10


def export(
    environment: Environment, counts: StoredCounts, out: PathLike, settings: ExportSettings, overwrite: bool
) -> Stored:
    """Writes a matrix, vectors, GloVe's files or a network."""
    counts.require_text()
    view = _exported_view(counts, settings)
    measure = settings.measure or default_measure(view)
    view.require_inputs_of(measure)
    span = None if measure in FROM_POSITIONS else view.table_for(measure).span
    lists = [environment.locate_list(file) for file in (settings.words, stop_list_file(settings)) if file]
    output = Output(environment.locate(out), "export", overwrite, [view.folder, *lists], environment.notify)
    with output.draft() as draft, environment.step(f"Working out {measure}"):
        if settings.format == "graphml":
            from cooc.export.graph import write_network

            shape = write_network(environment, counts, settings, draft)
        elif settings.format == "glove":
            shape = write_for_glove(view, draft)
        elif measure in CONTEXT_MEASURES:
            shape = _write_space(
                vectors_of(view, measure, span, settings, environment.notify), measure, settings, draft
            )
            if view.has("joined_phrases"):  # `similar` spells its word by them
                draft.write_table("joined_phrases", view.read("joined_phrases"))
        else:
            matrix, words = measure_matrix(view, measure, settings.delta)
            write_vectors(draft, words, matrix)
            shape = matrix.shape
        counting, facts = describe_counting(view, measure)
        if measure in FROM_POSITIONS:
            counting, facts = "from the positions", {}
        corpus_label, _ = describe_parts(view, settings.where, view.subcorpora)
        content = asdict(settings) | facts | {"measure": measure, "span": span, "shape": shape}
        inherited = {"totals": view.totals, "settings": view.manifest["settings"], "token_rules": view.token_rules}
        return draft.finish(content | inherited | {"about": f"{measure} {counting}, in {corpus_label}"})


def _exported_view(counts: StoredCounts, settings: ExportSettings) -> StoredCounts:
    """Chooses as a question does, except that GloVe's files hold by default what GloVe's own counter gives."""
    if settings.format == "glove" and settings.span is None and not counts.settings.has_baskets:
        sides = settings.window or (counts.settings.positions or _GLOVE_WINDOW,)
        window = CollocationWindow(sides[0], sides[-1], settings.weight or "harmonic")
        return counts.where(settings.where).within(window, "An export for GloVe")
    if settings.measure in FROM_POSITIONS and settings.span is not None:
        raise CoocError(f"{settings.measure} uses no span. Drop `span`.")
    return choose_view(counts, settings, settings.named_measures)


def _write_space(space: Space, measure: str, settings: ExportSettings, draft: Draft) -> Shape:
    """Writes dense rows for the context words only, since as text they are large."""
    size = len(space.words) if measure == "ppmi_cosine" else settings.context_words
    vectors = space.vectors[:size]
    direct = None if space.direct is None else space.direct[:size, :size]
    write_vectors(draft, space.words[:size], vectors, direct)
    return vectors.shape
