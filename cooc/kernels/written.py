"""Finds where the counted tokens of tagged documents stand in the text as it was written, and what they are there."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.kernels.arrays import Array, offsets_of, strings_of
from cooc.kernels.chunk import Attributes, Written, renumber
from cooc.kernels.vocabulary import Vocabulary
from cooc.text.annotation import ANNOTATION, NEW_LINE, NO_SPACE, NO_VALUE, PART_SEPARATOR, ROW_PART_SEPARATOR, SPACE
from cooc.text.repair import normalised
from cooc.text.terms import PHRASE_JOINT, Spelling, tagged_token

_SPACES = b" \t\r\n"
_GAPS = {SPACE: " ", NO_SPACE: "", NEW_LINE: "\n"}


class _Spelled:
    """Numbers strings by how they are spelled. Python sees each different one once."""

    def __init__(self, spell: Callable[[str], str]) -> None:
        self._spell = spell
        self._given = Vocabulary()
        self._ids = np.empty(0, np.int32)
        self.spellings = Vocabulary()

    def ids_for(self, strings: pa.Array) -> Array:
        given = self._given.add(strings)
        new = self._given.words()[len(self._ids) :].view(pa.large_binary()).to_numpy(zero_copy_only=False)
        spelled = pa.array(map(self._spelling_of, new), pa.large_string())
        self._ids = np.append(self._ids, self.spellings.add(spelled))
        return renumber(given, self._ids)

    def _spelling_of(self, string: bytes) -> str:
        if not string:
            return ""
        valid = string if string.isascii() else normalised(string, Counter())
        return self._spell(valid.decode()) or NO_VALUE


class AnnotationReader:
    """Reads the annotations of one chunk."""

    def __init__(self, spelling: Spelling, clean: Callable[[bytes, Counter[str]], bytes]) -> None:
        """`clean` does to a text what is done before its tokens are cut."""
        self._spelling = replace(spelling, has_tags=False)
        self._cleaned_size = lru_cache(100_000)(lambda text: len(clean(text, Counter()).translate(None, _SPACES)))
        self._written = _Spelled(str.strip)
        self._gaps = self._written.spellings.add(pa.array([_GAPS[gap] for gap in sorted(_GAPS)]))
        self._attributes = {"lemma": _Spelled(self._words_in), "tag": _Spelled(_tags_in)}
        if spelling.has_other_forms:  # or else the forms are the counted words
            self._attributes["form"] = _Spelled(self._words_in)

    def as_written(self, counted: Written, given: pa.Array, firsts: Array) -> tuple[Written, dict[str, Array]]:
        """Returns the written text in the place of the counted one, and the ids of each token's attributes.

        `given` has the counted texts as they were before cleaning, and `firsts` each document's first token.
        """
        annotations = counted.origins[ANNOTATION].combine_chunks()
        rows = annotations.flatten()
        first_rows = offsets_of(annotations.value_lengths().to_numpy())
        documents = np.repeat(np.arange(len(given)), np.diff(firsts))
        row_starts = self._row_starts(rows.field("counted_bytes").to_numpy(), first_rows, given, counted.texts)
        token_rows = np.searchsorted(row_starts, documents << 32 | counted.starts, "right") - 1

        # The written text is made of two pieces for each token that stands in it: itself, and its gap.
        is_written = pc.binary_length(rows.field("written")).to_numpy() > 0
        written_before = offsets_of(is_written)
        pieces = np.empty((written_before[-1], 2), np.int32)
        pieces[:, 0] = self._written.ids_for(rows.field("written").filter(is_written))
        pieces[:, 1] = self._gaps[np.maximum.reduceat(rows.field("gap").to_numpy(), np.flatnonzero(is_written))]
        text, offsets = self._written.spellings.spelled_out(pieces.ravel())
        text_offsets = offsets[2 * written_before[first_rows]]
        own_pieces = 2 * (written_before[token_rows + 1] - 1)  # the words of a contraction all get its piece
        starts, ends = ((offsets[at] - text_offsets[documents]).astype(np.int32) for at in (own_pieces, own_pieces + 1))

        origins = counted.origins.drop_columns([ANNOTATION])
        ids = {name: values.ids_for(rows.field(name))[token_rows] for name, values in self._attributes.items()}
        return Written(strings_of(text, text_offsets), origins, starts, ends, {}), ids

    def attributes(self, batches: list[dict[str, Array]], sizes: list[int], plain: Attributes) -> Attributes:
        """Joins the batches' ids. The tokens of a batch without any keep their `plain` attributes, or get ""."""
        is_annotated = np.repeat([bool(ids) for ids in batches], sizes)
        attributes = {}
        for name, spelled in self._attributes.items():
            ids = np.full(len(is_annotated), spelled.spellings.add(pa.array([""]))[0])
            if name in plain and not is_annotated.all():
                ids = renumber(plain[name].indices.to_numpy(), spelled.spellings.add(plain[name].dictionary))
            ids[is_annotated] = np.concatenate([own[name] for own in batches if own])
            attributes[name] = pa.DictionaryArray.from_arrays(ids, spelled.spellings.words())
        return attributes

    def _row_starts(self, sizes: Array, first_rows: Array, given: pa.Array, cleaned: pa.Array) -> Array:
        """Returns where each row starts: its document in the high half, and the byte of its cleaned text in the low."""
        lengths = np.diff(first_rows)
        offsets = offsets_of(sizes)
        starts = offsets[:-1] - np.repeat(offsets[first_rows[:-1]], lengths)
        cleaned = cleaned.view(pa.large_binary())
        for document in np.flatnonzero(pc.not_equal(given, cleaned).to_numpy(zero_copy_only=False)):
            own = slice(first_rows[document], first_rows[document + 1])
            starts[own] = self._after_cleaning(starts[own], given[document].as_py(), cleaned[document].as_py())
        return np.repeat(np.arange(len(lengths)), lengths) << 32 | starts

    def _after_cleaning(self, starts: Array, given: bytes, cleaned: bytes) -> Array:
        """Returns where a document's rows start once it is cleaned.

        Cleaning a row alone gives the same as cleaning it in its document, apart from spaces. So those are not counted.
        """
        pieces = (given[start:end] for start, end in pairwise([*starts.tolist(), len(given)]))
        sizes = np.fromiter(map(self._cleaned_size, pieces), np.int64)
        no_spaces = np.flatnonzero(~np.isin(np.frombuffer(cleaned, np.uint8), list(_SPACES)))
        return np.append(no_spaces, len(cleaned)).take(offsets_of(sizes)[:-1], mode="clip")

    def _words_in(self, cell: str) -> str:
        """Spells a form or a lemma as it would be counted."""
        words = []
        for part in cell.split(ROW_PART_SEPARATOR):
            token = tagged_token(part) if self._spelling.is_tagged else ""
            words.append(self._spelling.word(token or PHRASE_JOINT.join(part.split())))
        return PART_SEPARATOR.join(words)


def _tags_in(cell: str) -> str:
    return PART_SEPARATOR.join("_".join(part.split()) for part in cell.split(ROW_PART_SEPARATOR))
