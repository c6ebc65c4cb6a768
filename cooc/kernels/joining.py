"""Joins listed phrases into single tokens: the longest match first, from left to right, within a sentence."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.chunk import Chunk, Written
from cooc.kernels.jit import kernel, step
from cooc.kernels.vocabulary import Vocabulary
from cooc.text.terms import PHRASE_JOINT


class PhraseJoiner:
    """The phrases form a trie. Node i is word i for the first words, and the other nodes follow."""

    def __init__(self, phrases: Collection[str]) -> None:
        parts = [phrase.split(" ") for phrase in sorted(phrases)]
        ids = {word: number for number, word in enumerate(dict.fromkeys(word for part in parts for word in part))}
        edges: dict[tuple[int, int], int] = {}
        ends = []
        for first, *rest in parts:
            node = ids[first]
            for word in rest:
                node = edges.setdefault((node, ids[word]), len(ids) + len(edges))
            ends.append(node)
        self._words = Vocabulary.of(pa.array(list(ids)))
        self._joined = pa.array([PHRASE_JOINT.join(part) for part in parts])
        self._ends, self._nodes = np.array(ends), len(ids) + len(edges)
        sources, edge_words, targets = np.array(sorted((*edge, node) for edge, node in edges.items())).T.copy()
        self._trie = np.searchsorted(sources, np.arange(self._nodes + 1)), edge_words, targets

    def join(self, chunk: Chunk) -> Chunk:
        vocabulary = Vocabulary.of(chunk.words)
        token_of_node = np.full(self._nodes, -1, np.int32)
        token_of_node[self._ends] = vocabulary.add(self._joined)
        tokens, sentences = np.empty_like(chunk.tokens), np.zeros_like(chunk.sentences)
        listed = self._words.find(chunk.words)
        firsts = np.empty_like(tokens)
        _join(chunk.tokens, chunk.sentences, listed, *self._trie, token_of_node, tokens, firsts, sentences)
        documents = sentences[np.searchsorted(chunk.sentences, chunk.documents)]
        size = sentences[-1]
        joined = replace(
            chunk, words=vocabulary.words(), tokens=tokens[:size], documents=documents, sentences=sentences
        )
        if chunk.written:
            joined = replace(joined, written=_as_written(chunk.written, firsts[:size]))
        return joined


def _as_written(apart: Written, firsts: Array) -> Written:
    """Lets a phrase reach from its first token to its last."""
    lengths = np.diff(firsts, append=len(apart.starts))
    attributes = {name: _joined_values(values, firsts, lengths) for name, values in apart.attributes.items()}
    return apart._replace(starts=apart.starts[firsts], ends=apart.ends[firsts + lengths - 1], attributes=attributes)


def _joined_values(values: pa.DictionaryArray, firsts: Array, lengths: Array) -> pa.DictionaryArray:
    """Joins the forms, the lemmas or the tags of each phrase's tokens, as its words are joined."""
    vocabulary = Vocabulary.of(values.dictionary)
    ids = values.indices.to_numpy()[firsts]
    is_known = pc.not_equal(values.dictionary, "").to_numpy(zero_copy_only=False)
    is_joined = (lengths > 1) & is_known[ids]
    parts = values.filter(np.repeat(is_joined, lengths)).dictionary_decode()
    phrases = pa.LargeListArray.from_arrays(offsets_of(lengths[is_joined]), parts)
    ids[is_joined] = vocabulary.add(pc.binary_join(phrases, pa.scalar(PHRASE_JOINT, parts.type)))
    return pa.DictionaryArray.from_arrays(ids, vocabulary.words())


@step
def _child(node: int, word: int, first_edges: Array, edge_words: Array, targets: Array) -> int:
    low, high = first_edges[node], first_edges[node + 1]
    while low < high:
        middle = (low + high) >> 1
        if edge_words[middle] < word:
            low = middle + 1
        else:
            high = middle
    return targets[low] if low < first_edges[node + 1] and edge_words[low] == word else -1


@kernel
def _join(
    tokens: Array,
    sentences: Array,
    listed: Array,
    first_edges: Array,
    edge_words: Array,
    targets: Array,
    token_of_node: Array,
    joined: Array,
    firsts: Array,
    joined_sentences: Array,
) -> None:
    """Fills in the joined tokens, and for each the position of its first token before joining."""
    size = 0
    for sentence in range(len(sentences) - 1):
        at, end = sentences[sentence], sentences[sentence + 1]
        while at < end:
            firsts[size] = at
            token, node, ahead, at = tokens[at], np.int64(listed[tokens[at]]), at + 1, at + 1
            while node >= 0 and ahead < end:
                node = _child(node, listed[tokens[ahead]], first_edges, edge_words, targets)
                ahead += 1
                if node >= 0 and token_of_node[node] >= 0:
                    token, at = token_of_node[node], ahead
            joined[size] = token
            size += 1
        joined_sentences[sentence + 1] = size
