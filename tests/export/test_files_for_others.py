"""Exports mean to the other program what they meant to cooc."""

from pathlib import Path

import networkx

from tests.harness import write

COUNTING = "--all-pairs --min-count 1 --tokenizer whitespace --out counts".split()


def test_gloves_own_word_for_the_unknown_is_avoided(cooc):
    cooc("count", write("c.txt", "<unk> <unk> <unk> tea tea <raw_unk>\n"), *COUNTING)
    cooc("export", "counts", "--format", "glove", "--out", "glove")
    assert Path("glove/vocab.txt").read_text() == "<raw_unk>_ 3\ntea 2\n<raw_unk> 1\n"


def test_a_one_sided_window_gives_a_directed_network(cooc):
    cooc("count", write("c.txt", "green tea\n" * 5 + "tea green\n" * 3 + "tea pot\n" * 4), *COUNTING)
    cooc("export", "counts", "--format", "graphml", "--word=tea", "--word=green", "--window", "0,1", "--out", "network")
    graph = networkx.read_graphml("network/network.graphml")
    assert graph.is_directed()
    assert sorted(graph.edges(data="n_xy")) == [("green", "tea", 5), ("tea", "green", 3), ("tea", "pot", 4)]
