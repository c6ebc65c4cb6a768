"""What the formats with a token on each line share. Python sees each different cell once, never each token.

A snippet is what one line adds to its document's text: a word and a space, a line break, or nothing.
"""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.corpus.clauses import CLAUSE_MARKS
from cooc.corpus.records import too_long
from cooc.corpus.source import Reading
from cooc.kernels.arrays import Array, padded
from cooc.kernels.cells import cells_in_column, find_cells
from cooc.kernels.chunk import renumber
from cooc.kernels.tagged_tokens import usual_words
from cooc.kernels.vocabulary import Vocabulary
from cooc.limits import MAX_DOCUMENT_BYTES
from cooc.text.annotation import ROW_TYPE
from cooc.text.characters import TERMINATORS
from cooc.text.documents import Documents, Fields
from cooc.text.terms import tagged_token

# The ids of the two snippets that every joiner has.
NOTHING = 0
SENTENCE_END = 1
_MOST_CELLS = 1_000_000
_BYTES = pa.large_binary()

Cells = tuple[Array, Array, Array]  # a text, and where each cell starts and ends in it


class Lines:
    """Whole lines, and their tab-separated cells."""

    def __init__(self, records: bytes) -> None:
        self._records = records
        whole_lines = records if records.endswith(b"\n") else records + b"\n"
        self.text = padded(whole_lines)
        self._cell_starts, self._first_cells, bounds = find_cells(self.text, len(whole_lines))
        self.starts, self.ends = bounds[:-1], bounds[1:] - 1
        self.widths = np.diff(self._first_cells)
        self.first_bytes = self.text.take(self.starts)

    def __getitem__(self, line: int | np.integer) -> bytes:
        return self._records[self.starts[line] : self.ends[line]]

    def cells(self, lines: Array, column: int) -> Cells:
        """Returns one cell of each of these lines, which must have that column."""
        return self.text, *cells_in_column(self._cell_starts, self._first_cells, lines, column)

    def whole(self, lines: Array) -> Cells:
        """Returns each of these lines as one cell."""
        return self.text, self.starts[lines], self.ends[lines]


class Memo:
    """A function from a cell to a number, which is worked out once for each different cell."""

    def __init__(self, of_new_cells: Callable[[pa.Array], Array]) -> None:
        self._of_new_cells = of_new_cells
        self._cells = Vocabulary()
        self._numbers: Array = np.empty(0, np.int32)

    @classmethod
    def of_each(cls, of_cell: Callable[[str], int]) -> "Memo":
        return cls(lambda cells: np.array(list(map(of_cell, decoded(cells))), np.int32))

    def __call__(self, cells: Cells) -> Array:
        if len(self._cells) > _MOST_CELLS:
            self._cells = Vocabulary()
        known = len(self._cells)
        ids = self._cells.add_stretches(*cells)
        if len(self._cells) > len(self._numbers):
            self._numbers = np.pad(self._numbers, (0, len(self._cells)))
        if len(self._cells) > known:
            self._numbers[known : len(self._cells)] = self._of_new_cells(self._cells.words()[known:].cast(_BYTES))
        return renumber(ids, self._numbers)


def decoded(cells: pa.Array) -> list[str]:
    """Returns the cells as Python's strings, from which `encoded` gives even invalid bytes back."""
    return [cell.decode(errors="surrogateescape") for cell in cells.to_numpy(zero_copy_only=False)]


def encoded(cells: Iterable[str]) -> pa.Array:
    return pa.array([cell.encode(errors="surrogateescape") for cell in cells], _BYTES)


class Joiner:
    """Joins the lines' snippets into documents, which may go on from one call to the next."""

    def __init__(self, reading: Reading, marks_sentences: bool, way_out: str) -> None:
        """Starts with no document. `way_out` is the advice for a document that is too long."""
        self._reading = reading
        self._marks_sentences = marks_sentences
        self._way_out = way_out
        self._are_tokens_final = reading.settings.tokenizer == "tagger"
        self._snippets = Vocabulary.of(pa.array(["", "\n"]))
        self._open_text = bytearray()
        self._open_fields: Fields = {}
        self._open_rows = [pa.array([], ROW_TYPE)]  # of its annotation

    def snippets_for(self, tokens: pa.Array, gap: str = " ") -> Array:
        """Returns the id of each token's snippet. `gap` follows a token that is to be cut again."""
        if self._are_tokens_final:
            stops_end_sentences = not self._marks_sentences and self._reading.settings.sentences == "auto"
            return self._snippets.add(final_snippets(tokens, stops_end_sentences, gap))
        nothing, separator = encoded(["", gap])
        return self._snippets.add(pc.binary_join_element_wise(tokens, nothing, separator))

    def tags_for(self, tags: pa.Array) -> Array:
        """Returns the id of what each tag adds to its word."""
        return self._snippets.add(encoded(map(tag_snippet, decoded(tags))))

    def tagged(self, snippets: Array, tags: Array) -> Array:
        """Returns the ids of `word/TAG`. Punctuation stays as it is."""
        pairs, pair_of_token = np.unique((snippets.astype(np.int64) << 32) | tags, return_inverse=True)
        known = self._snippets.words().cast(_BYTES)
        words = known.take(pairs >> 32).to_pylist()
        endings = known.take(pairs & 0xFFFFFFFF).to_pylist()
        joined = [
            word.removesuffix(b" ") + ending if word.strip() else word
            for word, ending in zip(words, endings, strict=True)
        ]
        return self._snippets.add(pa.array(joined, pa.binary()))[pair_of_token]

    def add(self, snippets: Array, openings: Mapping[int, Fields], columns: Iterable[pa.Array] = ()) -> Documents:
        """Returns the documents that these snippets complete. `openings` has the lines at which a document starts.

        Where an annotation is needed, `columns` has an annotator's row for each snippet.
        """
        text, offsets = self._snippets.spelled_out(snippets)
        texts, fields, are_kept = [], [], []
        start = 0
        for line, new_fields in openings.items():
            self._open_text += text[start : offsets[line]].data
            are_kept.append(bool(self._open_text) and not self._open_text.isspace())
            if are_kept[-1]:
                texts.append(bytes(self._open_text))
                fields.append(self._open_fields)
            self._open_text = bytearray()
            self._open_fields = new_fields
            start = offsets[line]
        self._open_text += text[start : offsets[-1]].data
        if len(self._open_text) > MAX_DOCUMENT_BYTES:
            raise too_long(self._reading.source, self._way_out)
        documents = self._reading.documents(texts, fields, self._marks_sentences or self._are_tokens_final)
        if columns:
            counted_bytes = pa.array(np.diff(offsets), pa.int32())
            self._open_rows.append(pa.StructArray.from_arrays([counted_bytes, *columns], fields=list(ROW_TYPE)))
        if openings and self._reading.settings.needs_annotation:
            annotations = self._closed_annotations(np.array(list(openings)) - len(snippets))
            return documents._replace(annotations=annotations.filter(are_kept))
        return documents

    def _closed_annotations(self, ends: Array) -> pa.Array:
        """Returns the annotations of the documents that end at these rows, which are counted back from the last."""
        rows = pa.concat_arrays(self._open_rows)
        offsets = np.append(0, len(rows) + ends)
        self._open_rows = [rows[offsets[-1] :]]
        return pa.LargeListArray.from_arrays(offsets, rows)

    def finish(self) -> Documents:
        """Returns the last document, by opening another after it."""
        return self.add(np.empty(0, np.int64), {0: {}})


def final_snippets(tokens: pa.Array, stops_end_sentences: bool, gap: str) -> pa.Array:
    """Returns the `final_snippet` of each token. Python sees only the unusual ones."""
    snippets, is_usual = usual_words(tokens)
    others = encoded(final_snippet(token, stops_end_sentences, gap) for token in decoded(tokens.filter(~is_usual)))
    return pc.replace_with_mask(snippets, ~is_usual, others)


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
