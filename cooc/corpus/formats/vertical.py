"""Vertical files, as in the Corpus Workbench and the WaCky corpora: a token a line, between tags."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cooc.corpus.formats.tagged import NOTHING, SENTENCE_END, Joiner, Lines, Memo
from cooc.corpus.formats.wikitext import attributes_of, decode_entities
from cooc.corpus.records import LINE_END, runs_of
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.errors import CoocError
from cooc.text.documents import Documents

_TAG = re.compile(r"[ \t]*<(/?[A-Za-z_](?![\w:.-]{99})[\w:.-]*|[?!]).*>\s*$")
_OPENING = re.compile(r"^[ \t]*<([A-Za-z_][\w:.-]*)[ >]", re.MULTILINE)
_DECLARATION = re.compile(r"<!-- *#vrt +positional-attributes:([^\n>]*)-->")
_DOCUMENTS, _SENTENCES = ("text", "doc", "document", "article"), ("s", "sentence")
_SUFFIX = re.compile(r"(?<=.)-[a-z]$")  # dog-n
_UNKNOWN_LEMMAS = {"", "_", "<unknown>", "@card@", "@ord@"}
_DOCUMENT_BOUND, _TOKEN, _UNKNOWN = -1, -2, -3


class _Layout(NamedTuple):
    word: int
    lemma: int | None
    has_suffixes: bool
    element: str
    marks_sentences: bool
    declared: list[str]
    tag: int | None


def _token_rows(head: str) -> list[list[str]]:
    return [line.strip(" ").split("\t") for line in head.split("\n")[:3000] if line.strip() and not _TAG.match(line)]


def _are_tokens(rows: list[list[str]]) -> bool:
    return sum(" " not in row[0].strip() for row in rows) >= 0.9 * len(rows)


def _recognises(head: str) -> bool:
    rows, elements = _token_rows(head), set(_OPENING.findall(head))
    has_columns, has_sentences = 2 * sum(len(row) > 1 for row in rows) > len(rows), bool(elements & set(_SENTENCES))
    is_vertical = has_columns or has_sentences or (len(rows) > 50 and bool(elements & set(_DOCUMENTS)))
    is_tagged = head.lstrip().startswith("<") and bool(elements)
    return bool(_DECLARATION.search(head) or (rows and is_tagged and is_vertical and _are_tokens(rows)))


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    rows, elements = _token_rows(head), list(dict.fromkeys(_OPENING.findall(head)))
    if len(rows) > 1 and not _are_tokens(rows) and all(len(row) == 1 for row in rows):
        raise CoocError(f"{name} has several words on a line. A vertical file has one token, and tabs between columns.")
    declared = found[1].split() if (found := _DECLARATION.search(head)) else []
    word = _column(name, "word", settings.word_column, declared)
    if word is None and len(rows) > 1 and all(len(row) > 1 and re.fullmatch(r"[\d.:-]+", row[0]) for row in rows):
        raise CoocError(f"The first column of {name} holds only numbers. Say which has the words with `word_column`.")
    word, lemma = word or 0, _column(name, "lemma", settings.lemma_column, declared) if settings.lemma else None
    if settings.lemma and lemma is None:
        lemma = _detected_lemma_column(name, [row for row in rows if "".join(row[word:])[:1].isalpha()], word)
    lemmas = {decode_entities(row[lemma]) for row in rows if lemma is not None and lemma < len(row)} - _UNKNOWN_LEMMAS
    lemmas = {cell for cell in lemmas if any(map(str.isalpha, cell))}
    has_suffixes = sum(bool(_SUFFIX.search(cell)) for cell in lemmas) > 0.9 * len(lemmas)

    element, doubt = settings.document_element or next((name for name in elements if name in _DOCUMENTS), None), None
    if settings.document_element and element not in elements and elements:
        doubt = f"has no <{element}> at its start, where it has {', '.join(f'<{other}>' for other in elements[:9])}."
    if element is None and (others := [other for other in elements if other not in _SENTENCES]):
        doubt = f"has no <text> or <doc>, so it is one document. `document_element='{others[0]}'` would part it there."
    marks_sentences = bool(set(elements) & set(_SENTENCES) or re.search(r"[^>\n]\n\n[^<\n]", head))
    tag = _tag_column(name, settings.tag_column, declared, rows, word) if settings.tags else None
    layout = _Layout(word, lemma, has_suffixes, element or "text", marks_sentences, declared, tag)
    return Findings(layout, f"</{element}>\n".encode() if element else None, doubt)


def _column(name: str, role: str, given: int | None, declared: list[str]) -> int | None:
    """From the option, or else from the file's declaration, if it has one."""
    if given or not declared:
        return given and given - 1
    if role not in (names := [column.lower() for column in declared]):
        raise CoocError(f"{name} declares the columns {', '.join(declared)}. Give the {role}'s with `{role}_column`.")
    return names.index(role)


def _tag_column(name: str, given: int | None, declared: list[str], rows: list[list[str]], word: int) -> int:
    """Undeclared, it is the first column that is nearly all capitals."""
    if given:
        return given - 1
    likely = [at for at, column in enumerate(declared) if column.lower() in ("pos", "tag", "upos")]
    if not declared:
        rows = [row for row in rows if decode_entities("".join(row[word : word + 1])).islower()]
        capitals = Counter(at for row in rows for at, cell in enumerate(row) if cell[:2].isupper())
        likely = sorted(at for at, n in capitals.items() if n > 0.9 * len(rows))
    if not likely:
        raise CoocError(f"No column of {name} looks like tags. Give its number with `tag_column`, or drop `tags`.")
    return likely[0]


def _detected_lemma_column(name: str, rows: list[list[str]], word: int) -> int:
    """Lemmas begin as their words do, and tags do not. A column that only repeats the words is no rival."""
    columns = {at: ["".join(row[at : at + 1]).lower() for row in rows] for at in range(max(map(len, rows), default=0))}
    words = columns.pop(word, [])
    alike = [
        at
        for at, cells in columns.items()
        if sum(cell[:2] == form[:2] for cell, form in zip(cells, words, strict=True)) > 0.4 * len(rows)
    ]
    likely = [at for at in alike if columns[at] != words] or alike[:1]
    if len(likely) != 1:
        which = (
            f"Columns {' and '.join(str(at + 1) for at in likely)} of {name} look"
            if likely
            else f"No column of {name} looks"
        )
        raise CoocError(f"{which} like lemmas. Give the number with `lemma_column`, or drop `lemma`.")
    return likely[0]


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._layout = reading, reading.layout
        self.joiner = Joiner(reading, self._layout.marks_sentences, "Name a smaller `document_element`.")
        self._roles = Memo(lambda lines: list(map(self._role_of, lines)))
        self._forms = Memo(lambda cells: self.joiner.snippets_for(list(map(decode_entities, cells))))
        self._lemmas, self._tags = Memo(self._lemma_snippets), Memo(self.joiner.tags_for)

    def read(self, lines: Lines) -> Documents:
        word, lemma, tag = self._layout.word, self._layout.lemma, self._layout.tag
        snippets = np.full(len(lines.starts), _TOKEN)
        unusual = np.flatnonzero((lines.first_bytes == ord("<")) | (lines.first_bytes <= ord(" ")))
        snippets[unusual] = self._roles(lines.whole(unusual))
        is_short = (snippets == _TOKEN) & (lines.widths <= max(word, lemma or 0, tag or 0))
        for line in np.flatnonzero(is_short):
            self._reading.bad_record(f"no column {max(word, lemma or 0, tag or 0) + 1}", lines[line])
        tokens, bounds = np.flatnonzero((snippets == _TOKEN) & ~is_short), np.flatnonzero(snippets == _DOCUMENT_BOUND)
        snippets[tokens] = self._forms(lines.cells(tokens, word))
        if lemma is not None:
            lemmas = self._lemmas(lines.cells(tokens, lemma))
            snippets[tokens] = np.where(lemmas == _UNKNOWN, snippets[tokens], lemmas)
        if tag is not None:
            snippets[tokens] = self.joiner.tagged(snippets[tokens], self._tags(lines.cells(tokens, tag)))
        keeps = self._reading.keeps_fields
        openings = {
            line: attributes_of(lines[line].decode(errors="replace")) if keeps else {} for line in bounds.tolist()
        }
        return self.joiner.add(np.maximum(snippets, NOTHING), openings)

    def _role_of(self, line: str) -> int:
        if not (tag := _TAG.match(line)):
            return _TOKEN if line.strip() else SENTENCE_END
        if (declared := _DECLARATION.search(line)) and declared[1].split() != self._layout.declared:
            raise CoocError(f"{self._reading.source.name} declares other columns half-way. Split it there.")
        element = tag[1].lstrip("/")
        return _DOCUMENT_BOUND if element == self._layout.element else SENTENCE_END * (element in (*_SENTENCES, "p"))

    def _lemma_snippets(self, cells: list[str]) -> list[int]:
        lemmas = [decode_entities(_SUFFIX.sub("", cell) if self._layout.has_suffixes else cell) for cell in cells]
        snippets = self.joiner.snippets_for(lemmas)
        return [
            _UNKNOWN if lemma in _UNKNOWN_LEMMAS else snippet for lemma, snippet in zip(lemmas, snippets, strict=True)
        ]


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    reader = _Reader(reading)
    for run in runs_of(chunks, LINE_END, reading.source):
        yield reader.read(Lines(run))
    yield reader.joiner.finish()


VRT = Format((".vrt", ".vert"), _recognises, _examine, _read, is_tagged=True)
