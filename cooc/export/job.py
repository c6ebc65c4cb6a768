"""The export job from end to end."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from cooc.counts.stored import StoredCounts, open_counts
from cooc.export.matrix import measure_entries, measure_matrix
from cooc.export.settings import ExportSettings
from cooc.measures.catalog import CONTEXT_MEASURES, DEFAULT_DELTA, FROM_POSITIONS
from cooc.query.collocates import usual_measure
from cooc.store.draft import Draft
from cooc.store.environment import Environment, PathLike
from cooc.store.output import Output
from cooc.store.stored import Stored
from cooc.vectors.files import without_spaces, write_vectors
from cooc.vectors.kept import vectors_of
from cooc.vectors.matrix import RankedWords

Shape = tuple[int, int]
_GLOVE_RECORD = np.dtype([("x", "<i4"), ("y", "<i4"), ("value", "<f8")])


def export(
    environment: Environment, path: PathLike, out: PathLike, settings: ExportSettings, overwrite: bool
) -> Stored:
    counts = open_counts(environment.locate(path), environment.notify).view(settings)
    span, measure = counts.choose_span(settings.span), settings.measure or usual_measure(counts)
    counts.require_inputs_of(measure)
    lists = [environment.locate_list(file) for file in (settings.words, settings.stop_words) if file]
    output = Output(environment.locate(out), "export", overwrite, [counts.folder, *lists], environment.notify)
    with output.draft() as draft, environment.step(f"Working out {measure}"):
        if settings.format == "graphml":
            from cooc.export.graph import write_network

            shape = write_network(environment, counts, settings, draft)
        elif settings.format == "glove":
            shape = _write_for_glove(counts, span, draft)
        elif measure in CONTEXT_MEASURES:
            shape = _write_space(environment, counts, measure, span, settings, draft)
        else:
            matrix, words = measure_matrix(counts, measure, span, settings.delta)
            write_vectors(draft, words, matrix)
            shape = matrix.shape
        has_span = not counts.window and measure not in FROM_POSITIONS
        content = asdict(settings) | {"measure": measure, "span": span if has_span else None, "shape": shape}
        inherited = {
            "totals": counts.totals,
            "settings": counts.manifest["settings"],
            "token_rules": counts.token_rules,
        }
        if counts.has("joined_phrases") and measure in CONTEXT_MEASURES:  # cooc similar spells its word by them
            draft.write_table("joined_phrases", counts.read("joined_phrases"))
        return draft.finish(content | inherited)


def _write_space(
    environment: Environment, counts: StoredCounts, measure: str, span: int, settings: ExportSettings, draft: Draft
) -> Shape:
    """Dense rows are written for the context words only, since as text they are large."""
    space = vectors_of(counts, measure, span, settings, environment.notify)
    size = len(space.words) if measure == "ppmi_cosine" else settings.context_words
    vectors, direct = space.vectors[:size], None if space.direct is None else space.direct[:size, :size]
    write_vectors(draft, space.words[:size], vectors, direct)
    return vectors.shape


def _write_for_glove(counts: StoredCounts, span: int, draft: Draft) -> Shape:
    """As GloVe's vocab_count and cooccur write them. Its words are numbered from 1."""
    ranked = RankedWords(counts)
    spelled = map(without_spaces, ranked.words.to_pylist())
    draft.files["vocab.txt"] = "".join(
        f"{word} {f}\n" for word, f in zip(spelled, ranked.frequencies, strict=True)
    ).encode()

    def records() -> Iterator[memoryview]:
        for x, y, values in measure_entries(counts, ranked, "frequency", span, DEFAULT_DELTA):
            some = np.empty(len(x), _GLOVE_RECORD)
            some["x"], some["y"], some["value"] = x + 1, y + 1, values
            yield some.view(np.uint8).data

    draft.stream_file("cooccurrence.bin", records())
    return len(ranked.words), len(ranked.words)
