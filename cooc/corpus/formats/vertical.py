"""Vertical files, as in the Corpus Workbench and the WaCky corpora: a token a line, between tags."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa

from cooc.corpus.formats.annotator import Annotator, Rows
from cooc.corpus.formats.joiner import Joiner
from cooc.corpus.formats.loose_xml import attributes_of, decode_entities
from cooc.corpus.formats.snippets import NOTHING, SENTENCE_END
from cooc.corpus.formats.tagged_cells import Lines, Memo, decoded, encoded, lines_of, other_columns
from cooc.corpus.formats.vertical_layout import (
    DECLARATION,
    LEMMA_SUFFIX,
    SENTENCE_ELEMENTS,
    TAG_LINE,
    UNKNOWN_LEMMAS,
    Layout,
    examine,
    is_empty_element,
    is_vertical,
    lemma_in,
)
from cooc.corpus.markup import texts_with
from cooc.corpus.records import LINE_END
from cooc.corpus.source import Format, Reading
from cooc.kernels.arrays import Array
from cooc.text.annotation import NO_SPACE, NO_VALUE
from cooc.text.documents import Documents, Fields

# These stand among the ids of snippets, none of which is negative.
_DOCUMENT_BOUND = -1
_TOKEN = -2
_UNKNOWN_LEMMA = -3
_OTHER_ELEMENT = -4
_GLUE = -5  # <g/>, which stands between two tokens that have no space between them


class _AnnotationReader:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._annotator = annotator = Annotator()
        self._forms = Memo(lambda cells: _form_ids(cells, annotator.ids_for))
        self._lemmas = Memo(lambda cells: _lemma_ids(cells, layout, annotator.ids_for))

    def columns(self, lines: Lines, roles: Array, tokens: Array, snippets: Array) -> Iterable[pa.Array]:
        """Returns a row for each line. One may be too short for a column that is not counted."""
        layout, annotator = self._layout, self._annotator
        rows = Rows(snippets)
        rows.gap[roles == _GLUE] = NO_SPACE
        rows.set_tokens(tokens, self._forms(lines.cells(tokens, layout.word)))
        if layout.lemma is not None:
            rows.lemma[tokens] = rows.form[tokens]
            complete = tokens[lines.widths[tokens] > layout.lemma]
            lemmas = self._lemmas(lines.cells(complete, layout.lemma))
            rows.lemma[complete] = np.where(lemmas == _UNKNOWN_LEMMA, rows.form[complete], lemmas)
        if layout.tag is not None:
            rows.tag[tokens] = annotator.ids_for(encoded([NO_VALUE]))
            complete = tokens[lines.widths[tokens] > layout.tag]
            rows.tag[complete] = annotator.ids_of_cells(lines.cells(complete, layout.tag))
        return annotator.columns(rows)


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._layout: Layout = reading.layout
        self._annotation = _AnnotationReader(self._layout) if reading.settings.needs_annotation else None
        self._counted_lemma = self._layout.lemma if reading.settings.lemma else None
        self._counted_tag = self._layout.tag if reading.settings.tags else None
        self.joiner = Joiner(reading, self._layout.marks_sentences, "Name a smaller `document_element`.")
        self._roles = Memo.of_each(self._role_of)
        self._forms = self.joiner.memo(lambda cells: _form_ids(cells, self.joiner.snippets_for))
        self._lemmas = self.joiner.memo(lambda cells: _lemma_ids(cells, self._layout, self.joiner.snippets_for))
        self._tags = self.joiner.memo(self.joiner.tags_for)
        self._open_elements: dict[str, dict[str, str]] = {}  # with their attributes, the outermost first
        # Where a file may be split, a document has only its own attributes, so that its name depends on no split.
        self._inherits_fields = reading.keeps_fields is True or not reading.source.findings.separator

    def read(self, lines: Lines) -> Documents:
        """Returns the documents that end within these lines."""
        roles = np.full(len(lines.starts), _TOKEN, np.int32)
        maybe_no_token = np.flatnonzero((lines.first_bytes == ord("<")) | (lines.first_bytes <= ord(" ")))
        roles[maybe_no_token] = self._roles(lines.whole(maybe_no_token))
        is_token = self._without_short_lines(lines, roles == _TOKEN)
        tokens = np.flatnonzero(is_token)
        snippets = np.maximum(roles, NOTHING)
        snippets[is_token] = self._token_snippets(lines, tokens)
        columns = self._annotation.columns(lines, roles, tokens, snippets) if self._annotation else ()
        return self.joiner.add(snippets, self._openings(lines, roles), columns)

    def _without_short_lines(self, lines: Lines, is_token: Array) -> Array:
        """Returns which lines are tokens with all the needed columns. A shorter one is a bad record."""
        last_column = max(self._layout.word, self._counted_lemma or 0, self._counted_tag or 0)
        is_short = is_token & (lines.widths <= last_column)
        for line in np.flatnonzero(is_short):
            self._reading.bad_record(f"no column {last_column + 1}", lines[line])
        return is_token & ~is_short

    def _token_snippets(self, lines: Lines, tokens: Array) -> Array:
        snippets = self._forms(lines.cells(tokens, self._layout.word))
        if self._counted_lemma is not None:
            lemmas = self._lemmas(lines.cells(tokens, self._counted_lemma))
            snippets = np.where(lemmas == _UNKNOWN_LEMMA, snippets, lemmas)
        if self._counted_tag is not None:
            snippets = self.joiner.tagged(snippets, self._tags(lines.cells(tokens, self._counted_tag)))
        return snippets

    def _openings(self, lines: Lines, roles: Array) -> dict[int, Fields]:
        """Returns the lines at which a document starts or ends, each with the fields of what follows."""
        is_bound = roles == _DOCUMENT_BOUND
        if not self._reading.keeps_fields:
            return {line: {} for line in np.flatnonzero(is_bound).tolist()}
        openings = {}
        is_relevant = is_bound | (roles == _OTHER_ELEMENT) if self._inherits_fields else is_bound
        for line in np.flatnonzero(is_relevant).tolist():
            self._open_or_close(lines[line].decode(errors="replace"))
            if is_bound[line]:
                openings[line] = self._inherited_fields()
        return openings

    def _open_or_close(self, line: str) -> None:
        tag = TAG_LINE.match(line)
        assert tag is not None
        element = tag[1].lstrip("/")
        if element == self._layout.document_element:  # whatever was left open in a document ends with it
            while element in self._open_elements:
                self._open_elements.popitem()
        self._open_elements.pop(element, None)
        if not tag[1].startswith("/"):
            self._open_elements[element] = attributes_of(line)

    def _inherited_fields(self) -> Fields:
        """Returns the attributes of the open elements. One that an inner element has too is called ELEMENT_NAME."""
        fields: dict[str, str] = {}
        for element, attributes in reversed(self._open_elements.items()):
            for name, value in attributes.items():
                fields[f"{element}_{name}" if name in fields else name] = value
        return fields

    def _role_of(self, line: str) -> int:
        """Returns whether a line is a token, a document's bound, a sentence's end or nothing of the text."""
        tag = TAG_LINE.match(line)
        if not tag:
            return _TOKEN if line.strip() else SENTENCE_END
        declaration = DECLARATION.search(line)
        if declaration and declaration[1].split() != self._layout.declared:
            raise other_columns(self._reading.source)
        element = tag[1].lstrip("/")
        if element == self._layout.document_element:
            return _DOCUMENT_BOUND
        if element in SENTENCE_ELEMENTS or element == "p":
            return SENTENCE_END
        if element == "g" and is_empty_element(line):
            return _GLUE
        return NOTHING if element in "?!" or is_empty_element(line) else _OTHER_ELEMENT


def _lemma_ids(cells: pa.Array, layout: Layout, ids_for: Callable[[pa.Array], Array]) -> Array:
    lemmas = list(map(lemma_in, decoded(cells)))
    if layout.lemmas_have_suffixes:
        lemmas = [LEMMA_SUFFIX.sub("", lemma) for lemma in lemmas]
    is_unknown = [lemma in UNKNOWN_LEMMAS for lemma in lemmas]
    return np.where(is_unknown, _UNKNOWN_LEMMA, ids_for(encoded(lemmas)))


def _form_ids(cells: pa.Array, ids_for: Callable[[pa.Array], Array]) -> Array:
    """Python sees only the forms that may hold an entity."""
    ids = ids_for(cells)
    escaped = texts_with("&", cells)
    ids[escaped] = ids_for(encoded(map(decode_entities, decoded(cells.take(escaped)))))
    return ids


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    reader = _Reader(reading)
    yield from map(reader.read, lines_of(chunks, LINE_END, reading.source))
    yield reader.joiner.finish()


VRT = Format(examine, _read, suffixes=(".vrt", ".vert"), recognises=is_vertical, is_tagged=True)
