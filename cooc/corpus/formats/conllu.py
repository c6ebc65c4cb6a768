"""CoNLL-U and CoNLL-U Plus. A document runs from one `# newdoc` to the next, or over the whole file."""

import re
from collections.abc import Iterator

import numpy as np

from cooc.corpus.formats.tagged import NOTHING, SENTENCE_END, Joiner, Lines, Memo
from cooc.corpus.records import BLANK_LINE, runs_of
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.errors import CoocError
from cooc.kernels.arrays import Array
from cooc.text.documents import Documents, Fields

_USUAL_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_DECLARATION = re.compile(r"\s*# ?global\.columns ?= ?(.*)")
_NEW_DOCUMENT = re.compile(rb"# ?newdoc\b(?: *id *= *(.*))?")
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?", re.ASCII)
_EMPTY_NODE, _NO_ID = -(1 << 40), -(1 << 41)


def _recognises(head: str) -> bool:
    first_word = next((line for line in head.split("\n", 500) if line.strip() and not line.startswith("#")), "")
    return bool(_DECLARATION.match(head) or (first_word.count("\t") == 9 and re.match(r"1(-\d+)?\t", first_word)))


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    columns = declared[1].split() if (declared := _DECLARATION.match(head)) else _USUAL_COLUMNS
    if (needed := "LEMMA" if settings.lemma else "FORM") not in columns:
        raise CoocError(f"{name} declares no column {needed}. {'Drop' if settings.lemma else 'Pass'} `lemma`.")
    if settings.tags and not {"UPOS", "XPOS"} & set(columns):
        raise CoocError(f"{name} declares no column UPOS or XPOS. Drop `tags`.")
    return Findings(columns)


def _number_of(word_id: str) -> int:
    """A word's own number, or for a contraction minus that of its last word."""
    found = _ID.fullmatch(word_id)
    return _NO_ID if not found else _EMPTY_NODE if found[2] == "." else -int(found[3]) if found[2] else int(found[1])


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._columns = reading, reading.layout
        self.joiner = joiner = Joiner(reading, True, "Start each of its texts with the line `# newdoc`.")
        self._numbers = Memo(lambda ids: list(map(_number_of, ids)))
        self._spaced, self._glued = Memo(joiner.snippets_for), Memo(lambda forms: joiner.snippets_for(forms, gap=""))
        self._tags = Memo(joiner.tags_for)
        self._is_blank = Memo(lambda lemmas: [lemma in ("_", "") for lemma in lemmas])
        self._has_no_space = Memo(lambda remarks: ["SpaceAfter=No" in remark for remark in remarks])

    def read(self, lines: Lines) -> Documents:
        is_comment, is_blank = lines.first_bytes == ord("#"), lines.starts == lines.ends
        is_word = ~is_comment & ~is_blank & (lines.widths == len(self._columns))
        numbers = np.ones(len(is_word), np.int64)
        if "ID" in self._columns:
            numbers[is_word] = self._numbers(lines.cells(np.flatnonzero(is_word), self._columns.index("ID")))
            is_word &= numbers != _NO_ID
        for line in np.flatnonzero(~(is_word | is_comment | is_blank)):
            is_blank[line] = lines[line].isspace()
            if not is_blank[line]:
                self._reading.bad_record(f"a word needs an id and {len(self._columns)} columns", lines[line])
        counted = np.flatnonzero(is_word & self._are_counted(numbers, np.cumsum(is_blank)))
        snippets = np.where(is_blank, SENTENCE_END, NOTHING)
        snippets[counted] = self._snippets(lines, counted)
        if self._reading.settings.tags:
            tags = lines.cells(counted, self._columns.index("UPOS" if "UPOS" in self._columns else "XPOS"))
            snippets[counted] = self.joiner.tagged(snippets[counted], self._tags(tags))
        return self.joiner.add(snippets, dict(self._openings(lines, np.flatnonzero(is_comment))))

    def _are_counted(self, numbers: Array, sentences: Array) -> Array:
        """By word form, a contraction stands for its words: `del` rather than `de` and `el`."""
        settings = self._reading.settings
        if settings.lemma or settings.tags or settings.tokenizer == "whitespace":
            return numbers > 0
        is_contraction = (numbers < 0) & (numbers > _EMPTY_NODE)
        covered = np.maximum.accumulate(np.where(is_contraction, (sentences << 32) - numbers, 0))
        return is_contraction | ((numbers > 0) & ((sentences << 32) + numbers > covered))

    def _snippets(self, lines: Lines, words: Array) -> Array:
        settings, columns = self._reading.settings, self._columns
        forms = lines.cells(words, columns.index("FORM" if "FORM" in columns else "LEMMA"))
        if settings.lemma:
            lemmas = lines.cells(words, columns.index("LEMMA"))
            return np.where(self._is_blank(lemmas), self._spaced(forms), self._spaced(lemmas))
        if settings.tokenizer == "unicode" and "MISC" in columns:  # the text as it was written
            is_glued = self._has_no_space(lines.cells(words, columns.index("MISC")))
            return np.where(is_glued, self._glued(forms), self._spaced(forms))
        return self._spaced(forms)

    def _openings(self, lines: Lines, comments: Array) -> Iterator[tuple[int, Fields]]:
        for line in comments.tolist():
            comment = lines[line]
            if found := _NEW_DOCUMENT.match(comment):
                yield line, {"id": found[1].decode(errors="replace").strip()} if found[1] else {}
            elif (
                b"global.columns" in comment
                and comment.partition(b"=")[2].decode(errors="replace").split() != self._columns
            ):
                raise CoocError(f"{self._reading.source.name} declares other columns half-way. Split it there.")


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    reader = _Reader(reading)
    for run in runs_of(chunks, BLANK_LINE, reading.source):
        yield reader.read(Lines(run))
    yield reader.joiner.finish()


CONLLU = Format((".conllu", ".conllup"), _recognises, _examine, _read, is_tagged=True)
