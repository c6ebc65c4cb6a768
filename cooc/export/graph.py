"""A network of collocates as GraphML."""

import io
import math
import re
from dataclasses import replace

import networkx

from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.export.settings import ExportSettings
from cooc.lists.readers import read_words
from cooc.query.collocates import usual_measure
from cooc.query.network import network_of
from cooc.query.nodes import Node, hiding, node_of, paired_nodes
from cooc.store.draft import Draft
from cooc.store.environment import Environment
from cooc.text.output import printable


def write_network(
    environment: Environment, counts: StoredCounts, settings: ExportSettings, draft: Draft
) -> tuple[int, int]:
    """Returns the numbers of nodes and edges. An edge's `weight` is the measure."""
    seeds, measure = paired_nodes(counts, settings.word), settings.measure or usual_measure(counts)
    if settings.words:
        listed = read_words(
            environment.locate_list(settings.words), replace(counts.spelling, has_tags=False), environment.notify
        )
        seeds += [node_of(counts, word) for word in listed]
    if len(seeds) > 1:  # sums of words could overlap, or be each other's partners
        seeds = [Node(word, [word]) for word in dict.fromkeys(word for seed in seeds for word in seed.words)]
    links = network_of(counts, seeds, settings, hiding(environment, counts, settings.tag, settings.stop_words))
    if not links:
        raise CoocError("None of these words has a collocate, so there is no network. Lower `min_pair_count`.")
    graph, centres = networkx.Graph(), {seed.name for seed in seeds}
    for link in links:
        for side in "xy":
            (count,) = (name for name in link if re.fullmatch(f"[fdw]_{side}", name))
            details = {"label": _for_xml(link[side]), count[0]: link[count], "is_centre": link[side] in centres}
            graph.add_node(_for_xml(link[side]), **details)
        together = {name: n for name, n in link.items() if name.endswith("_xy")}
        weight = {"weight": link[measure], measure: link[measure]} if math.isfinite(link[measure]) else {}
        graph.add_edge(_for_xml(link["x"]), _for_xml(link["y"]), **together, **weight)
    if alone := sorted(centres - {link[side] for link in links for side in "xy"}):
        environment.notify(f"Words without a collocate are left out: {len(alone):,}, such as {', '.join(alone[:5])}.")
    networkx.write_graphml(graph, stream := io.BytesIO(), named_key_ids=True)
    draft.files["network.graphml"] = stream.getvalue()
    return graph.number_of_nodes(), graph.number_of_edges()


def _for_xml(word: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(word))
