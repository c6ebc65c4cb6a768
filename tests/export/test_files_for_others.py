"""Exports mean to the other program what they meant to cooc."""

from pathlib import Path

import networkx
import numpy as np

from tests.harness import write

COUNTING = "--all-pairs --min-count 1 --tokenizer whitespace --out counts".split()


def test_gloves_own_word_for_the_unknown_is_avoided(cooc):
    cooc("count", write("c.txt", "<unk> <unk> <unk> tea tea <raw_unk>\n"), *COUNTING)
    cooc("export", "counts", "--format", "glove", "--out", "glove")
    assert Path("glove/vocab.txt").read_text() == "<raw_unk>_ 3\ntea 2\n<raw_unk> 1\n"


def test_glove_gets_the_counts_of_a_span_in_both_orders(cooc):
    cooc("count", write("c.txt", "tea pot tea pot tea cup\n"), "--spans", 2, *COUNTING)
    cooc("export", "counts", "--format", "glove", "--span", 2, "--out", "glove")
    assert Path("glove/vocab.txt").read_text() == "tea 3\npot 2\ncup 1\n"
    records = np.fromfile("glove/cooccurrence.bin", "i4,i4,f8").tolist()
    assert sorted(records) == [(1, 2, 2), (1, 3, 1), (2, 1, 2), (3, 1, 1)]


def test_a_one_sided_window_gives_a_directed_network(cooc):
    cooc("count", write("c.txt", "green tea\n" * 5 + "tea green\n" * 3 + "tea pot\n" * 4), *COUNTING)
    cooc("export", "counts", "--format", "graphml", "--word=tea", "--word=green", "--window", "0,1", "--out", "network")
    graph = networkx.read_graphml("network/network.graphml")
    assert graph.is_directed()
    assert sorted(graph.edges(data="n_xy")) == [("green", "tea", 5), ("tea", "green", 3), ("tea", "pot", 4)]
