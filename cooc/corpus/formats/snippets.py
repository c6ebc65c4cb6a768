"""A snippet is what one token or line of a tagged file adds to its text: a word and a space, a break, or nothing."""

import numpy as np
import pyarrow as pa

from cooc.corpus.clauses import CLAUSE_MARKS
from cooc.kernels.arrays import TEXT_PADDING, Array, shared_buffers_of, strings_of
from cooc.kernels.copying import concatenated
from cooc.text.characters import TERMINATORS
from cooc.text.terms import tagged_token

# The ids of the two snippets that are there from the start.
NOTHING = 0
SENTENCE_END = 1


def final_snippet(token: str, stops_end_sentences: bool, gap: str = " ") -> str:
    """Returns a tagger's token as a word. Punctuation is a gap, which is a tab where no phrase may cross it."""
    if word := tagged_token(token):
        return word + " "
    is_terminator = bool(token.strip()) and not token.strip(TERMINATORS + " ")
    if is_terminator and stops_end_sentences:
        return "\n"
    return gap if set(token).isdisjoint(CLAUSE_MARKS) else "\t"


def tag_snippet(tag: str) -> str:
    """Returns `/TAG` and a space. The tag itself can hold neither a slash nor a space."""
    spelled = "_".join(tag.replace("/", "|").split())
    return f"/{spelled or '_'} "


class Snippets:
    """Snippets, numbered as they come. Equal ones are not looked for, since a memo adds few twice."""

    def __init__(self) -> None:
        self._text: Array = np.zeros(TEXT_PADDING, np.uint8)
        self._offsets: Array = np.zeros(1, np.int64)
        self._size = 0
        self.add(pa.array(["", "\n"]))

    def __len__(self) -> int:
        return self._size

    def add(self, snippets: pa.Array) -> Array:
        """Returns their ids."""
        text, offsets = shared_buffers_of(snippets)
        first, start = self._size, self._offsets[self._size]
        self._size += len(snippets)
        self._text = _with_room_for(start + len(text) + TEXT_PADDING, self._text)
        self._text[start : start + len(text)] = text
        self._offsets = _with_room_for(self._size + 1, self._offsets)
        self._offsets[first : self._size + 1] = start + offsets
        return np.arange(first, self._size, dtype=np.int32)

    def spelled_out(self, ids: Array) -> tuple[Array, Array]:
        """Returns the bytes of these snippets one after another, and the offsets that delimit each."""
        return concatenated(self._text, self._offsets, ids.astype(np.int32, copy=False))

    def take(self, ids: Array) -> list[bytes]:
        return strings_of(*self.spelled_out(ids)).view(pa.large_binary()).to_numpy(zero_copy_only=False).tolist()


def _with_room_for(size: int, values: Array) -> Array:
    return values if size <= len(values) else np.pad(values, (0, size))
