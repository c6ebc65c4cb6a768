"""Makes the documents of a tagged file from its snippets."""

from collections.abc import Callable, Iterable, Mapping
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.corpus.formats.snippets import Snippets, final_snippet, tag_snippet
from cooc.corpus.formats.tagged_cells import Memo, decoded, encoded
from cooc.corpus.records import too_long
from cooc.corpus.source import Reading
from cooc.kernels.arrays import Array, padded, shared_buffers_of, strings_of
from cooc.kernels.tagged_tokens import usual_words
from cooc.limits import MAX_DOCUMENT_BYTES
from cooc.text.annotation import ROW_TYPE
from cooc.text.documents import Documents, Fields

_MOST_SNIPPETS = 4_000_000  # then they are forgotten, so that a huge file takes no more memory


class Joiner:
    """Joins the lines' snippets into documents, which may go on from one call to the next."""

    def __init__(self, reading: Reading, marks_sentences: bool, way_out: str) -> None:
        """Starts with no document. `way_out` is the advice for a document that is too long."""
        self._reading = reading
        self._marks_sentences = marks_sentences
        self._way_out = way_out
        self._are_tokens_final = reading.settings.tokenizer == "tagger"
        self._snippets = Snippets()
        self._memos: list[Memo] = []
        self._tagged = self.memo(self._snippets_of_pairs)
        self._open_text = bytearray()
        self._open_fields: Fields = {}
        self._open_rows = [pa.array([], ROW_TYPE)]  # of its annotation

    def memo(self, of_new_cells: Callable[[pa.Array], Array]) -> Memo:
        """Returns a memo that may hold snippets' ids. It forgets them when the joiner does."""
        self._memos.append(Memo(of_new_cells))
        return self._memos[-1]

    def snippets_for(self, tokens: pa.Array, gap: str = " ") -> Array:
        """Returns the id of each token's snippet. `gap` follows a token that is to be cut again."""
        if not self._are_tokens_final:
            nothing, separator = encoded(["", gap])
            return self._snippets.add(pc.binary_join_element_wise(tokens, nothing, separator))
        words, is_usual = usual_words(tokens)
        ids = self._snippets.add(words)
        unusual = np.flatnonzero(~is_usual)
        stops_end_sentences = not self._marks_sentences and self._reading.settings.sentences == "auto"
        others = (final_snippet(token, stops_end_sentences, gap) for token in decoded(tokens.take(unusual)))
        ids[unusual] = self._snippets.add(encoded(others))
        return ids

    def tags_for(self, tags: pa.Array) -> Array:
        """Returns the id of what each tag adds to its word."""
        return self._snippets.add(encoded(map(tag_snippet, decoded(tags))))

    def tagged(self, snippets: Array, tags: Array) -> Array:
        """Returns the ids of `word/TAG`. Punctuation stays as it is."""
        pairs = np.column_stack([snippets, tags]).astype(np.int32, copy=False)
        bounds = np.arange(len(pairs) + 1, dtype=np.int32) * 2 * pairs.itemsize  # each pair's bytes are a cell
        return self._tagged((padded(pairs.ravel().view(np.uint8)), bounds[:-1], bounds[1:]))

    def _snippets_of_pairs(self, cells: pa.Array) -> Array:
        pairs = shared_buffers_of(cells)[0].view(np.int32).reshape(-1, 2)
        words, endings = self._snippets.take(pairs[:, 0].copy()), self._snippets.take(pairs[:, 1].copy())
        joined = [
            word.removesuffix(b" ") + ending if word.strip() else word
            for word, ending in zip(words, endings, strict=True)
        ]
        return self._snippets.add(pa.array(joined, pa.large_binary()))

    def add(self, snippets: Array, openings: Mapping[int, Fields], columns: Iterable[pa.Array] = ()) -> Documents:
        """Returns the documents that these snippets complete. `openings` has the lines at which a document starts.

        Where an annotation is needed, `columns` has an annotator's row for each snippet.
        """
        text, offsets = self._snippets.spelled_out(snippets)
        if len(self._snippets) > _MOST_SNIPPETS:
            self._forget_snippets()
        opening_lines = np.fromiter(openings, np.int64)
        texts = self._closed_texts(text, offsets[opening_lines])
        are_blank = pc.or_(pc.equal(pc.binary_length(texts), 0), pc.ascii_is_space(texts))
        are_kept = ~are_blank.to_numpy(zero_copy_only=False)
        fields = [self._open_fields, *openings.values()]
        self._open_fields = fields.pop()
        documents = self._reading.documents(
            texts.view(pa.large_binary()).filter(are_kept),
            list(compress(fields, are_kept)),
            sentence_per_line=self._marks_sentences or self._are_tokens_final,
        )
        if columns:
            counted_bytes = pa.array(np.diff(offsets), pa.int32())
            self._open_rows.append(pa.StructArray.from_arrays([counted_bytes, *columns], fields=list(ROW_TYPE)))
        if openings and self._reading.settings.needs_annotation:
            annotations = self._closed_annotations(opening_lines - len(snippets))
            return documents._replace(annotations=annotations.filter(are_kept))
        return documents

    def _forget_snippets(self) -> None:
        self._snippets = Snippets()
        for memo in self._memos:
            memo.forget()

    def _closed_texts(self, more: Array, ends: Array) -> pa.Array:
        """Adds text to the open document. Returns the documents that end at these bytes of it."""
        offsets = np.append(0, len(self._open_text) + ends)
        self._open_text += more.data
        closed = bytearray()
        if len(ends):
            closed, self._open_text = self._open_text, self._open_text[offsets[-1] :]
        if len(self._open_text) > MAX_DOCUMENT_BYTES:
            raise too_long(self._reading.source, self._way_out)
        return strings_of(np.frombuffer(closed, np.uint8), offsets)

    def _closed_annotations(self, ends: Array) -> pa.Array:
        """Returns the annotations of the documents that end at these rows, which are counted back from the last."""
        rows = pa.concat_arrays(self._open_rows)
        offsets = np.append(0, len(rows) + ends)
        self._open_rows = [rows[offsets[-1] :]]
        return pa.LargeListArray.from_arrays(offsets, rows)

    def finish(self) -> Documents:
        """Returns the last document, by opening another after it."""
        return self.add(np.empty(0, np.int64), {0: {}})
