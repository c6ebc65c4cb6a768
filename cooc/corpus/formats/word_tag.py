"""Running text with a tag joined to each token, as in `green_JJ tea_NN` or `green/JJ tea/NN`."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from cooc.corpus.formats.annotator import Annotator, Rows
from cooc.corpus.formats.joiner import Joiner
from cooc.corpus.formats.shapes import refuse_hard_wrapped
from cooc.corpus.formats.snippets import NOTHING, SENTENCE_END
from cooc.corpus.formats.tag_layout import (
    JOINTS,
    LINE_REFERENCE,
    MARKUP,
    SAMPLE_CHARACTERS,
    TagLayout,
    has_line_references,
    tag_layout_of,
)
from cooc.corpus.formats.tagged_cells import Cells, decoded, encoded
from cooc.corpus.records import BLANK_LINE, LINE_END, whole_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.errors import CoocError
from cooc.kernels.arrays import Array, padded
from cooc.text.documents import Documents, Fields

_WORD, _TAG = 0, 1
_TOKENS = slice(1, None, 2)  # among the snippets
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}  # the Penn Treebank's


def _recognises(head: str) -> bool:
    return tag_layout_of(head) is not None


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    layout = tag_layout_of(head) or TagLayout(max(JOINTS, key=head.count))
    if settings.lemma and layout.lemma is None:
        raise CoocError(f"{name} has words with their tags, and no lemmas. Drop `lemma`.")
    lines = [line for line in head[:SAMPLE_CHARACTERS].split("\n") if line.strip()]
    if not settings.names_document and len(lines) > 2 and all(len(line.split()) == 1 for line in lines):
        raise CoocError(
            f"{name} has a token on each line, and each line would be a document. "
            "Pass `document='paragraph'` or `document='file'`, or `document='line'` if you mean that."
        )
    has_references = has_line_references(head)
    if has_references and not settings.names_document:
        raise CoocError(
            f"{name} has a reference before each line, and its sentences may run on across them. "
            "Pass `document='paragraph'` or `document='file'`, or `document='line'` if each line is a document."
        )
    if not settings.names_document:
        refuse_hard_wrapped(name, head.split("\n")[:-1])
    return Findings((layout, has_references), separator=b"\n" if settings.document == "line" else None)


def _word_and_tag(token: str, layout: TagLayout, takes_lemma: bool) -> tuple[str, str]:
    """Takes a token of several parts apart. Joints that are left over lie in the word and its lemma, as in `1/2`."""
    parts = token.split(layout.joint)
    left_over = len(parts) - layout.width
    in_lemma = left_over // 2 if layout.lemma else 0
    in_word = left_over - in_lemma
    parts[: in_word + 1] = [layout.joint.join(parts[: in_word + 1])]
    word = parts[0]
    if layout.lemma:
        within = slice(layout.lemma, layout.lemma + in_lemma + 1)
        parts[within] = [layout.joint.join(parts[within])]
        if takes_lemma and parts[layout.lemma] not in ("", "_", "@card@"):
            word = parts[layout.lemma]
    return word, parts[layout.tag]


def _parts_of(token: str, layout: TagLayout, takes_lemma: bool) -> tuple[str, str]:
    """Returns a token's word or lemma, and its tag."""
    word, _, tag = token.rpartition(layout.joint)
    if layout.width > 2 and token.count(layout.joint) + 1 >= layout.width:
        word, tag = _word_and_tag(token, layout, takes_lemma)
    if not word:
        return token, ""
    return _BRACKETS.get(word) or word.replace("\\/", "/"), tag


class _AnnotationReader:
    def __init__(self, layout: TagLayout) -> None:
        self._has_lemmas = layout.lemma is not None
        self._annotator = annotator = Annotator()
        self._forms = annotator.memo_of(lambda token: _parts_of(token, layout, takes_lemma=False)[_WORD])
        self._lemmas = annotator.memo_of(lambda token: _parts_of(token, layout, takes_lemma=True)[_WORD])
        self._tags = annotator.memo_of(lambda token: _parts_of(token, layout, takes_lemma=False)[_TAG])

    def columns(self, tokens: Cells, snippets: Array) -> Iterable[pa.Array]:
        rows = Rows(snippets)
        rows.set_tokens(_TOKENS, self._forms(tokens))
        rows.tag[_TOKENS] = self._tags(tokens)
        if self._has_lemmas:
            rows.lemma[_TOKENS] = self._lemmas(tokens)
        return self._annotator.columns(rows)


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._settings = reading.settings
        self._layout, self._has_references = reading.layout
        self._annotation = _AnnotationReader(self._layout) if self._settings.needs_annotation else None
        self.joiner = Joiner(reading, marks_sentences=False, way_out="Choose a smaller `document`.")
        self._words = self.joiner.memo(lambda tokens: self.joiner.snippets_for(self._part_of_each(tokens, _WORD)))
        self._tags = self.joiner.memo(lambda tokens: self.joiner.tags_for(self._part_of_each(tokens, _TAG)))

    def _part_of_each(self, tokens: pa.Array, part: int) -> pa.Array:
        return encoded(_parts_of(token, self._layout, self._settings.lemma)[part] for token in decoded(tokens))

    def read(self, records: bytes) -> Documents:
        """Returns the documents that end within these records. Each token takes two snippets: its gap, and itself."""
        if self._has_references:
            records = re.sub(LINE_REFERENCE.pattern.encode(), b"", records, flags=re.MULTILINE)
        if b"<" in records:
            records = records.replace(b"<unknown>", b"@card@")  # TreeTagger's mark for no lemma is not an element
            records = re.sub(MARKUP.pattern.encode(), b" ", records)
        text = padded(records)
        edges = np.flatnonzero(np.diff(text > ord(" "), prepend=False)).astype(np.int32)
        starts, ends = edges[::2].copy(), edges[1::2].copy()
        words = self._words((text, starts, ends))
        if self._settings.tags:
            words = self.joiner.tagged(words, self._tags((text, starts, ends)))

        line_ends = np.flatnonzero(text == ord("\n"))
        breaks_before = np.bincount(np.searchsorted(starts, line_ends), minlength=len(starts) + 1)
        snippets = np.full(2 * len(starts) + 1, NOTHING)
        snippets[_TOKENS] = words
        snippets[::2][breaks_before >= (1 if self._settings.sentences == "line" else 2)] = SENTENCE_END
        openings: dict[int, Fields] = {}
        if self._settings.document != "file":
            least_breaks = 1 if self._settings.document == "line" else 2
            openings = {2 * int(token): {} for token in np.flatnonzero(breaks_before >= least_breaks)}
        columns = self._annotation.columns((text, starts, ends), snippets) if self._annotation else ()
        return self.joiner.add(snippets, openings, columns)


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    reader = _Reader(reading)
    boundary = LINE_END if reading.settings.document == "line" else BLANK_LINE
    for records in whole_records(chunks, boundary, reading.source):
        yield reader.read(records)
    yield reader.joiner.finish()


WORD_TAG = Format(_examine, _read, recognises=_recognises, is_tagged=True)
