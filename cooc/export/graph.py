"""A network of collocates as GraphML."""

import io
import math
from dataclasses import replace

import networkx

from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.export.settings import ExportSettings
from cooc.lists.readers import read_words
from cooc.query.answer import Answer
from cooc.query.network import network
from cooc.query.refusals import require_paired
from cooc.query.words import query_word
from cooc.store.draft import Draft
from cooc.store.environment import Environment
from cooc.text.output import printable


def write_network(
    environment: Environment, counts: StoredCounts, settings: ExportSettings, draft: Draft
) -> tuple[int, int]:
    """Writes network.graphml, and returns the numbers of its words and links."""
    entries = list(settings.word)
    for entry in entries:  # a word from a list may well be absent, but one that is typed is then a mistake
        require_paired(counts.where(settings.where), query_word(counts, entry))
    if settings.words:
        spelling = replace(counts.spelling, has_tags=False)
        entries += read_words(environment.locate_list(settings.words), spelling, environment.notify)
    links = network(environment, counts, entries, settings)
    if not links.rows:
        raise CoocError("None of these words has a collocate, so there is no network. Lower `min_pair_count`.")
    graph = _graph_of(links)
    if alone := [word for word in links.about["centres"] if printable(word) not in graph]:
        environment.notify(f"Words without a collocate are left out: {len(alone):,}, such as {', '.join(alone[:5])}.")
    stream = io.BytesIO()
    networkx.write_graphml(graph, stream, named_key_ids=True)
    draft.files["network.graphml"] = stream.getvalue()
    return graph.number_of_nodes(), graph.number_of_edges()


def _graph_of(links: Answer) -> networkx.Graph:
    graph = networkx.DiGraph() if links.about["is_directed"] else networkx.Graph()
    (kind,) = (kind for kind in ("f", "d", "w") if f"{kind}_x" in links.columns)
    of_pair = [name for name in links.columns if name.endswith("_xy") or name in (links.about["measure"], "weight")]
    for link in links.rows:
        for side in ("x", "y"):
            word = printable(link[side])
            is_centre = link[side] in links.about["centres"]
            graph.add_node(word, label=word, is_centre=is_centre, **{kind: link[f"{kind}_{side}"]})
        values = {name: link[name] for name in of_pair if math.isfinite(link[name])}
        graph.add_edge(printable(link["x"]), printable(link["y"]), **values)
    return graph
