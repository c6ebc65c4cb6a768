"""Makes the rows that `cooc.text.annotation` describes from the cells of a tagged file."""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.corpus.formats.snippets import SENTENCE_END
from cooc.corpus.formats.tagged_cells import Memo, decoded, encoded
from cooc.kernels.arrays import Array
from cooc.kernels.vocabulary import Vocabulary
from cooc.text.annotation import NEW_LINE, NO_VALUE, SPACE

_EMPTY = 0  # the id of the empty string


class Rows:
    """A row for each snippet, which a reader fills in. Its strings are an annotator's ids."""

    def __init__(self, snippets: Array) -> None:
        self.gap = np.full(len(snippets), SPACE, np.int8)
        self.gap[snippets == SENTENCE_END] = NEW_LINE
        self.written, self.form, self.lemma, self.tag = np.full((4, len(snippets)), _EMPTY, np.int32)

    def set_tokens(self, places: Array | slice, forms: Array) -> None:
        """Makes these rows tokens that stand in the text, each with a space after it."""
        self.written[places] = self.form[places] = forms
        self.gap[places] = SPACE

    def hide(self, places: Array) -> None:
        """Leaves these rows out of the written text."""
        self.written[places] = _EMPTY


class Annotator:
    """Numbers the different strings of one reader."""

    def __init__(self) -> None:
        self._strings = Vocabulary.of(pa.array([""]))
        self.ids_of_cells = Memo(self.ids_for)

    def ids_for(self, strings: pa.Array) -> Array:
        """Returns each string's id. An empty one stands for no value."""
        return self._strings.add(pc.if_else(pc.equal(pc.binary_length(strings), 0), NO_VALUE.encode(), strings))

    def memo_of(self, string_in: Callable[[str], str]) -> Memo:
        """Returns the function from cells to the ids of what `string_in` finds in each."""
        return Memo(lambda cells: self.ids_for(encoded(map(string_in, decoded(cells)))))

    def strings(self, ids: Array) -> pa.Array:
        return self._strings.words().view(pa.large_binary()).take(ids)

    def joined(self, ids: Array, offsets: Array, separator: str) -> Array:
        """Returns the id of each run of strings, when they are joined into one. `offsets` delimits the runs."""
        (joint,) = encoded([separator])
        return self.ids_for(pc.binary_join(pa.LargeListArray.from_arrays(offsets, self.strings(ids)), joint))

    def columns(self, rows: Rows) -> Iterable[pa.Array]:
        """Returns the rows' columns from `written` on."""
        form, lemma, tag = map(self.strings, (rows.form, rows.lemma, rows.tag))
        return self.strings(rows.written), pa.array(rows.gap), form, lemma, tag
