"""CoNLL-U and CoNLL-U Plus. A document runs from one `# newdoc` to the next, or over the whole file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cooc.corpus.formats.annotator import Annotator, Rows
from cooc.corpus.formats.joiner import Joiner
from cooc.corpus.formats.snippets import NOTHING, SENTENCE_END
from cooc.corpus.formats.tagged_cells import Lines, Memo, encoded, lines_of, other_columns
from cooc.corpus.records import BLANK_LINE
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.errors import CoocError
from cooc.kernels.arrays import Array
from cooc.text.annotation import NO_SPACE, ROW_PART_SEPARATOR
from cooc.text.documents import Documents, Fields

_USUAL_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_DECLARATION = re.compile(r"\s*# ?global\.columns ?= ?(.*)")
_NEW_DOCUMENT = re.compile(rb"# ?newdoc\b(?: *id *= *(.*))?")
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?", re.ASCII)
_GOES_WITH = "goeswith"
_SAMPLE_LINES = 1000
# These stand among the numbers of words and contractions, far from any.
_EMPTY_NODE = -(1 << 30)
_NO_ID = _EMPTY_NODE - 1


class _Layout(NamedTuple):
    columns: list[str]
    lemma: str | None  # the names of the columns that the annotation takes
    tag: str | None


def _recognises(head: str) -> bool:
    """Returns whether the file declares its columns, or starts with a word numbered 1 that has the usual ten."""
    if _DECLARATION.match(head):
        return True
    for line in head.split("\n", 500):
        if line.strip() and not line.startswith("#"):
            return line.count("\t") == 9 and bool(re.match(r"1(-\d+)?\t", line))
    return False


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    declaration = _DECLARATION.match(head)
    columns = declaration[1].split() if declaration else _USUAL_COLUMNS
    if settings.lemma and "LEMMA" not in columns:
        raise CoocError(f"{name} declares no column LEMMA. Drop `lemma`.")
    if not settings.lemma and "FORM" not in columns:
        raise CoocError(f"{name} declares no column FORM. Pass `lemma`.")
    if settings.tags and "UPOS" not in columns and "XPOS" not in columns:
        raise CoocError(f"{name} declares no column UPOS or XPOS. Drop `tags`.")
    if not settings.needs_annotation:
        return Findings(_Layout(columns, None, None))
    lemma = "LEMMA" if settings.lemma else _first_filled(["LEMMA"], columns, head)
    tag = _counted_tag(columns) if settings.tags else _first_filled(["UPOS", "XPOS"], columns, head)
    return Findings(_Layout(columns, lemma, tag))


def _counted_tag(columns: list[str]) -> str:
    return "UPOS" if "UPOS" in columns else "XPOS"


def _first_filled(names: list[str], columns: list[str], head: str) -> str | None:
    """Returns the first of these columns that the file has, unless it holds only `_` for the words at its start."""
    rows = [line.split("\t") for line in head.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if not line.startswith("#")]
    rows = [row for row in rows if len(row) == len(columns)]
    for name in names:
        if name in columns and (not rows or any(row[columns.index(name)] != "_" for row in rows)):
            return name
    return None


def _number_of(word_id: str) -> int:
    """Returns a word's own number, or for a contraction minus that of its last word."""
    found = _ID.fullmatch(word_id)
    if not found:
        return _NO_ID
    first, joint, last = found.groups()
    if joint == ".":
        return _EMPTY_NODE
    if joint == "-":
        return -int(last)
    return int(first)


def _are_contractions(numbers: Array) -> Array:
    return (numbers < 0) & (numbers > _EMPTY_NODE)


def _are_in_contractions(numbers: Array, is_end: Array) -> Array:
    """Returns which lines are the words of a contraction. `is_end` says at which lines a sentence ends."""
    positions = (np.cumsum(is_end) << 32) + np.abs(numbers)  # these rise through the text, though numbers start anew
    covered_up_to = np.maximum.accumulate(np.where(_are_contractions(numbers), positions, 0))
    return (numbers > 0) & (positions <= covered_up_to)


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._layout: _Layout = reading.layout
        self._columns = self._layout.columns
        self._annotator = Annotator() if reading.settings.needs_annotation else None
        self._form_column = self._columns.index("FORM" if "FORM" in self._columns else "LEMMA")
        self.joiner = Joiner(reading, marks_sentences=True, way_out="Start each of its texts with the line # newdoc.")
        self._numbers = Memo.of_each(_number_of)
        self._spaced = self.joiner.memo(self.joiner.snippets_for)
        self._glued = self.joiner.memo(lambda forms: self.joiner.snippets_for(forms, gap=""))
        self._tags = self.joiner.memo(self.joiner.tags_for)
        self._is_blank = Memo.of_each(lambda lemma: lemma in ("_", ""))
        self._goes_with = Memo.of_each(lambda relation: relation == _GOES_WITH)
        self._has_no_space = Memo.of_each(lambda remark: "SpaceAfter=No" in remark)

    def read(self, lines: Lines) -> Documents:
        """Returns the documents that end within these lines."""
        is_comment = lines.first_bytes == ord("#")
        is_blank = lines.starts == lines.ends
        is_word = ~is_comment & ~is_blank & (lines.widths == len(self._columns))
        numbers = np.ones(len(is_word), np.int32)
        if "ID" in self._columns:
            numbers[is_word] = self._numbers(lines.cells(np.flatnonzero(is_word), self._columns.index("ID")))
            is_word &= numbers != _NO_ID
        for line in np.flatnonzero(~(is_word | is_comment | is_blank)):
            if lines[line].isspace():
                is_blank[line] = True
            else:
                self._reading.bad_record(f"a word needs an id and {len(self._columns)} columns", lines[line])
        counted = np.flatnonzero(is_word & self._are_counted(numbers, is_blank))
        snippets = np.where(is_blank, np.int32(SENTENCE_END), np.int32(NOTHING))
        snippets[counted] = self._snippets(lines, counted)
        split_words = self._join_split_words(lines, counted, snippets) if "DEPREL" in self._columns else {}
        if self._reading.settings.tags:
            tags = lines.cells(counted, self._columns.index(_counted_tag(self._columns)))
            snippets[counted] = self.joiner.tagged(snippets[counted], self._tags(tags))
        openings = self._openings(lines, np.flatnonzero(is_comment))
        if not self._annotator:
            return self.joiner.add(snippets, openings)
        is_end = is_blank.copy()
        is_end[list(openings)] = True
        numbers[~is_word] = _NO_ID
        rows = Rows(snippets)
        self._annotate(self._annotator, rows, lines, numbers, is_end, split_words)
        return self.joiner.add(snippets, openings, self._annotator.columns(rows))

    def _are_counted(self, numbers: Array, is_blank: Array) -> Array:
        """Returns which lines are counted. By word form, a contraction stands for its words: `del`, not `de el`."""
        settings = self._reading.settings
        is_plain_word = numbers > 0
        if settings.lemma or settings.tags or settings.tokenizer == "whitespace":
            return is_plain_word
        is_contraction = _are_contractions(numbers)
        if not is_contraction.any():
            return is_plain_word
        return is_contraction | (is_plain_word & ~_are_in_contractions(numbers, is_blank))

    def _snippets(self, lines: Lines, words: Array) -> Array:
        settings = self._reading.settings
        forms = lines.cells(words, self._form_column)
        if settings.lemma:
            lemmas = lines.cells(words, self._columns.index("LEMMA"))
            return np.where(self._is_blank(lemmas), self._spaced(forms), self._spaced(lemmas))
        if settings.tokenizer in ("unicode", "letters") and "MISC" in self._columns:  # the text as it was written
            is_glued = self._has_no_space(lines.cells(words, self._columns.index("MISC")))
            return np.where(is_glued, self._glued(forms), self._spaced(forms))
        return self._spaced(forms)

    def _join_split_words(self, lines: Lines, words: Array, snippets: Array) -> dict[int, str]:
        """Makes one word of the parts that `goeswith` ties together. Returns the words, by their first lines."""
        text, starts, ends = lines.cells(words, self._columns.index("DEPREL"))
        likely = np.flatnonzero(ends - starts == len(_GOES_WITH))
        places = likely[self._goes_with((text, starts[likely], ends[likely])) > 0]
        if not len(places):
            return {}
        forms: dict[int, str] = {}
        first = previous = -2
        for place in places[places > 0].tolist():
            if place != previous + 1:
                first = words[place - 1]
                forms[first] = self._cell(lines[first], "FORM")
            forms[first] += self._cell(lines[words[place]], "FORM")
            snippets[words[place]] = NOTHING
            previous = place
        counted = forms
        if self._reading.settings.lemma:  # the first part has the whole word's lemma
            counted = {line: form for line, form in forms.items() if self._cell(lines[line], "LEMMA") in ("_", "")}
        snippets[list(counted)] = self.joiner.snippets_for(encoded(counted.values()))
        return forms

    def _annotate(
        self, annotator: Annotator, rows: Rows, lines: Lines, numbers: Array, is_end: Array, split_words: dict[int, str]
    ) -> None:
        """Fills in the rows of words and contractions. The text has a contraction in the place of its words."""
        tokens = np.flatnonzero(numbers > _EMPTY_NODE)
        rows.set_tokens(tokens, annotator.ids_of_cells(lines.cells(tokens, self._form_column)))
        rows.form[list(split_words)] = annotator.ids_for(encoded(split_words.values()))
        if "MISC" in self._columns:
            rows.gap[tokens[self._has_no_space(lines.cells(tokens, self._columns.index("MISC"))) > 0]] = NO_SPACE
        parts = np.flatnonzero(_are_in_contractions(numbers, is_end))
        rows.hide(parts)

        latest_contraction = np.maximum.accumulate(np.where(_are_contractions(numbers), np.arange(len(numbers)), 0))
        contractions, first_parts = np.unique(latest_contraction[parts], return_index=True)
        offsets = np.append(first_parts, len(parts))
        if self._layout.lemma:
            lemmas = lines.cells(tokens, self._columns.index(self._layout.lemma))
            rows.lemma[tokens] = np.where(self._is_blank(lemmas), rows.form[tokens], annotator.ids_of_cells(lemmas))
            rows.lemma[contractions] = annotator.joined(rows.lemma[parts], offsets, ROW_PART_SEPARATOR)
        if self._layout.tag:
            rows.tag[tokens] = annotator.ids_of_cells(lines.cells(tokens, self._columns.index(self._layout.tag)))
            rows.tag[contractions] = annotator.joined(rows.tag[parts], offsets, ROW_PART_SEPARATOR)

    def _cell(self, line: bytes, column: str) -> str:
        if column not in self._columns:
            return ""
        return line.split(b"\t")[self._columns.index(column)].decode(errors="surrogateescape")

    def _openings(self, lines: Lines, comments: Array) -> dict[int, Fields]:
        """Returns the lines at which a document starts, each with its fields."""
        openings: dict[int, Fields] = {}
        for line in comments.tolist():
            comment = lines[line]
            if found := _NEW_DOCUMENT.match(comment):
                openings[line] = {"id": found[1].decode(errors="replace").strip()} if found[1] else {}
            elif b"global.columns" in comment:
                declared = comment.partition(b"=")[2].decode(errors="replace").split()
                if declared != self._columns:
                    raise other_columns(self._reading.source)
        return openings


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    reader = _Reader(reading)
    yield from map(reader.read, lines_of(chunks, BLANK_LINE, reading.source))
    yield reader.joiner.finish()


CONLLU = Format(_examine, _read, suffixes=(".conllu", ".conllup"), recognises=_recognises, is_tagged=True)
