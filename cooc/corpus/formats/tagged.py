"""What the formats with a token on each line share. Python sees each different cell once, never each token."""

from collections.abc import Callable, Mapping

import numpy as np
import pyarrow as pa

from cooc.corpus.records import too_long
from cooc.corpus.source import Reading
from cooc.kernels.arrays import PADDING, Array, buffers_of
from cooc.kernels.vocabulary import Vocabulary
from cooc.limits import MAX_DOCUMENT_BYTES
from cooc.text.characters import TERMINATORS
from cooc.text.documents import Documents, Fields
from cooc.text.terms import tagged_token

NOTHING, SENTENCE_END = 0, 1  # the ids of the two snippets that every joiner has
_MOST_CELLS = 1_000_000


class Lines:
    """The lines of a run, and their tab-separated cells."""

    def __init__(self, run: bytes) -> None:
        self._run, self.text = run, np.frombuffer(run.removesuffix(b"\n") + b"\n" + bytes(PADDING), np.uint8)
        self._stops = np.flatnonzero(self.text - np.uint8(ord("\t")) < 2).astype(np.int32)  # tabs and line ends
        self._last_stop = np.flatnonzero(self.text[self._stops] == ord("\n"))
        self._first_stop = np.append(0, self._last_stop[:-1] + 1)
        self.ends = self._stops[self._last_stop]
        self.starts = np.append(0, self.ends[:-1] + 1).astype(np.int32)
        self.widths, self.first_bytes = self._last_stop - self._first_stop + 1, self.text[self.starts]

    def __getitem__(self, line: int | np.integer) -> bytes:
        return self._run[self.starts[line] : self.ends[line]]

    def cells(self, lines: Array, column: int) -> tuple[Array, Array, Array]:
        """The text, and the bounds of a cell in each of these lines, which must have that column."""
        stop = self._first_stop[lines] + column
        return self.text, self._stops[stop - 1] + 1 if column else self.starts[lines], self._stops[stop]

    def whole(self, lines: Array) -> tuple[Array, Array, Array]:
        return self.text, self.starts[lines], self.ends[lines]


class Memo:
    """A function from a cell to a number, which is worked out once for each different cell."""

    def __init__(self, of_new_cells: Callable[[list[str]], Array | list[int]]) -> None:
        self._of_new_cells, self._cells, self._numbers = of_new_cells, Vocabulary(), np.empty(0, np.int64)

    def __call__(self, cells: tuple[Array, Array, Array]) -> Array:
        if len(self._cells) > _MOST_CELLS:
            self._cells, self._numbers = Vocabulary(), self._numbers[:0]
        ids = self._cells.add_stretches(*cells)
        new = self._cells.words()[len(self._numbers) :].cast(pa.large_binary()).to_pylist()
        numbers = self._of_new_cells([cell.decode(errors="surrogateescape") for cell in new])
        self._numbers = np.append(self._numbers, np.array(numbers, np.int64))
        return self._numbers[ids]


class Joiner:
    """Joins a snippet of text for each line into documents, which may go on from one run to the next."""

    def __init__(self, reading: Reading, marks_sentences: bool, way_out: str) -> None:
        self._reading, self._marks_sentences, self._way_out = reading, marks_sentences, way_out
        self._are_tokens_final = reading.settings.tokenizer == "tagger"
        self._snippets = Vocabulary.of(pa.array(["", "\n"]))
        self._open = bytearray()
        self._open_fields: Fields = {}

    def snippets_for(self, tokens: list[str], gap: str = " ") -> Array:
        """The id of what each token adds to its document."""
        spelled = [(self._snippet(token) or gap) if self._are_tokens_final else token + gap for token in tokens]
        return self._snippets.add(
            pa.array([snippet.encode(errors="surrogateescape") for snippet in spelled], pa.binary())
        )

    def tags_for(self, tags: list[str]) -> Array:
        """The id of what each tag adds to its word."""
        spelled = ["/" + ("_".join(tag.replace("/", "|").split()) or "_") + " " for tag in tags]
        return self._snippets.add(pa.array([tag.encode(errors="surrogateescape") for tag in spelled], pa.binary()))

    def tagged(self, snippets: Array, tags: Array) -> Array:
        """The ids of `word/TAG`. Punctuation stays as it is."""
        pairs, places = np.unique(snippets << 32 | tags, return_inverse=True)
        known = self._snippets.words().cast(pa.large_binary())
        spelled = zip(known.take(pairs >> 32).to_pylist(), known.take(pairs & 0xFFFFFFFF).to_pylist(), strict=True)
        joined = [word[:-1] + tag if word.strip() else word for word, tag in spelled]
        return self._snippets.add(pa.array(joined, pa.binary()))[places]

    def _snippet(self, token: str) -> str:
        if word := tagged_token(token):
            return word + " "
        ends_sentence = not self._marks_sentences and self._reading.settings.sentences == "auto"
        return "\n" if ends_sentence and token.strip() and not token.strip(TERMINATORS + " ") else ""

    def add(self, snippets: Array, openings: Mapping[int, Fields]) -> Documents:
        """`openings` has the lines at which a document starts. Returns the documents that are complete."""
        text, offsets = buffers_of(self._snippets.words().take(snippets))
        texts, fields, start = [], [], 0
        for line, opened in openings.items():
            self._open += text[start : offsets[line]].data
            if self._open and not self._open.isspace():
                texts.append(bytes(self._open))
                fields.append(self._open_fields)
            self._open, self._open_fields, start = bytearray(), opened, offsets[line]
        self._open += text[start : offsets[-1]].data
        if len(self._open) > MAX_DOCUMENT_BYTES:
            raise too_long(self._reading.source, self._way_out)
        return self._reading.documents(texts, fields, self._marks_sentences or self._are_tokens_final)

    def finish(self) -> Documents:
        return self.add(np.empty(0, np.int64), {0: {}})
