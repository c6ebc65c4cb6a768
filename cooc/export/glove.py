"""The two files that GloVe's vocab_count and cooccur would write."""

from itertools import chain

from cooc.counts.pairs import Pairs
from cooc.counts.stored import StoredCounts
from cooc.kernels.glove_records import glove_records
from cooc.store.draft import Draft
from cooc.vectors.files import without_spaces
from cooc.vectors.matrix import RankedWords

_UNKNOWN = "<unk>"


def write_for_glove(view: StoredCounts, draft: Draft) -> tuple[int, int]:
    """Writes vocab.txt and cooccurrence.bin, and returns the shape of the matrix."""
    ranked = RankedWords(view)
    draft.files["vocab.txt"] = _vocabulary_text(ranked).encode()
    numbers = ranked.ranks + 1  # GloVe numbers its words from 1

    def records(stored: Pairs) -> list[memoryview]:
        return [glove_records(pairs.x, pairs.y, pairs.joint_frequency, numbers) for pairs in stored.both_ways()]

    draft.stream_file("cooccurrence.bin", chain.from_iterable(ranked.map(view.table_for("frequency").span, records)))
    return len(ranked.words), len(ranked.words)


def _vocabulary_text(ranked: RankedWords) -> str:
    spelled = list(map(without_spaces, ranked.words.to_pylist()))
    if _UNKNOWN in spelled:  # GloVe keeps that word for itself, and refuses a vocabulary that has it
        name = "<raw_unk>"
        while name in spelled:
            name += "_"
        spelled[spelled.index(_UNKNOWN)] = name
    return "".join(f"{word} {f}\n" for word, f in zip(spelled, ranked.frequencies.tolist(), strict=True))
