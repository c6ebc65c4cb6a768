"""Finds out from the start of a vertical file which columns and elements it has."""

import re
from collections import Counter
from contextlib import nullcontext, suppress
from typing import NamedTuple

from cooc.corpus.formats.loose_xml import decode_entities
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings
from cooc.errors import CoocError

TAG_LINE = re.compile(r"[ \t]*<(/?[A-Za-z_](?![\w:.-]{99})[\w:.-]*|[?!]).*>\s*$")
DECLARATION = re.compile(r"<!-- *#vrt +positional-attributes:([^\n>]*)-->")
LEMMA_SUFFIX = re.compile(r"(?<=.)-[a-z]$")  # dog-n
UNKNOWN_LEMMAS = {"", "_", "<unknown>", "__UNDEF__", "|", "@card@", "@ord@"}
SENTENCE_ELEMENTS = {"s", "sentence"}

_DOCUMENT_ELEMENTS = {"text", "doc", "document", "article"}
_NEVER_DOCUMENTS = {*SENTENCE_ELEMENTS, "p", "paragraph", "head", "corpus"}
_OPENING = re.compile(r"^[ \t]*<([A-Za-z_][\w:.-]*)[ \t>]", re.MULTILINE)
_BLANK_LINE_BETWEEN_TOKENS = re.compile(r"[^>\n]\n\n[^<\n]")
_SAMPLE_LINES = 3000

Rows = list[list[str]]


class Layout(NamedTuple):
    """Columns are numbered from 0."""

    word: int
    lemma: int | None  # if it is counted, or the annotation can take it
    tag: int | None  # likewise
    declared: list[str]  # the columns' names, if the file gives them
    lemmas_have_suffixes: bool
    elements: list[str]  # those at the start of the file
    document_element: str
    marks_sentences: bool


def is_vertical(head: str) -> bool:
    if DECLARATION.search(head):
        return True
    if not head.lstrip().startswith("<") or not (elements := set(_OPENING.findall(head))):
        return False
    rows = _token_rows(head)
    if not rows or not _are_tokens(rows):
        return False
    has_columns = sum(len(row) > 1 for row in rows) > len(rows) / 2
    has_sentences = bool(elements & SENTENCE_ELEMENTS)
    has_long_documents = len(rows) > 50 and bool(elements & _DOCUMENT_ELEMENTS)
    return has_columns or has_sentences or has_long_documents


def examine(name: str, head: str, settings: ReadSettings) -> Findings:
    """Returns the file's layout. Where that is in doubt, raises an error that names the setting to give."""
    rows = _token_rows(head)
    if len(rows) > 1 and not _are_tokens(rows) and all(len(row) == 1 for row in rows):
        raise CoocError(f"{name} has several words on a line. A vertical file has one token, and tabs between columns.")
    declaration = DECLARATION.search(head)
    declared = declaration[1].split() if declaration else []
    word = _word_column(name, settings.word_column, declared, rows)
    lemma = tag = None
    if settings.lemma or settings.needs_annotation:
        with nullcontext() if settings.lemma else suppress(CoocError):
            lemma = _lemma_column(name, settings.lemma_column, declared, rows, word)
    if settings.tags or settings.needs_annotation:
        with nullcontext() if settings.tags else suppress(CoocError):
            tag = _tag_column(name, settings.tag_column, declared, rows, word)
    elements = list(dict.fromkeys(_OPENING.findall(head)))
    element = _document_element(name, head, elements, settings)
    layout = Layout(
        word=word,
        lemma=lemma,
        tag=tag,
        declared=declared,
        lemmas_have_suffixes=lemma is not None and _have_suffixes(rows, lemma),
        elements=elements,
        document_element=element or "text",
        marks_sentences=bool(SENTENCE_ELEMENTS.intersection(elements) or _BLANK_LINE_BETWEEN_TOKENS.search(head)),
    )
    # A file split cannot see the elements that were opened before it. Only some jobs' settings ask for fields.
    needs_fields = any(getattr(settings, name, None) for name in ("group_by", "where", "fields_to_sort_by"))
    if element is None or needs_fields:
        return Findings(layout)
    return Findings(layout, separator=f"</{element}>\n".encode())


def is_empty_element(tag: str) -> bool:
    return tag.rstrip().endswith("/>")


def lemma_in(cell: str) -> str:
    """Returns a cell's lemma. Of a set, which the Corpus Workbench writes as `|one|other|`, that is the first."""
    if len(cell) > 2 and cell[0] == cell[-1] == "|":
        cell = cell.split("|")[1]
    return decode_entities(cell)


def _token_rows(head: str) -> Rows:
    lines = head.split("\n")[:_SAMPLE_LINES]
    return [line.strip(" ").split("\t") for line in lines if line.strip() and not TAG_LINE.match(line)]


def _are_tokens(rows: Rows) -> bool:
    return sum(" " not in row[0].strip() for row in rows) >= 0.9 * len(rows)


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _document_element(name: str, head: str, elements: list[str], settings: ReadSettings) -> str | None:
    """Returns the element that marks the documents, or None if the file is one document."""
    if settings.document_element:
        return settings.document_element
    for element in elements:
        if element in _DOCUMENT_ELEMENTS:
            return element
    if "file" in elements:
        return "file"
    candidates = [element for element in _opened_before_the_tokens(head) if element not in _NEVER_DOCUMENTS]
    if candidates and settings.document != "file":
        listed = " or ".join(f"`document_element='{element}'`" for element in candidates[:5])
        raise CoocError(
            f"{name} has no <text> or <doc>, so its documents are not known. "
            f"Pass {listed}, or `document='file'` if the file is one document."
        )
    return None


def _opened_before_the_tokens(head: str) -> list[str]:
    """Returns the elements that are opened outside the first sentence, before any token. Those within it are small."""
    opened = []
    for line in head.split("\n"):
        if line.strip() and not TAG_LINE.match(line):
            break
        if (opening := _OPENING.match(line)) and not is_empty_element(line):
            if opening[1] in SENTENCE_ELEMENTS:
                break
            opened.append(opening[1])
    return list(dict.fromkeys(opened))


def _declared_column(name: str, role: str, declared: list[str]) -> int:
    names = [column.lower() for column in declared]
    if role not in names:
        raise CoocError(f"{name} declares the columns {', '.join(declared)}. Give the {role}'s with `{role}_column`.")
    return names.index(role)


def _word_column(name: str, given: int | None, declared: list[str], rows: Rows) -> int:
    """Returns the given column, the declared one, or else the first."""
    if given:
        return given - 1
    if declared:
        return _declared_column(name, "word", declared)
    if len(rows) > 1 and all(len(row) > 1 and re.fullmatch(r"[\d.:-]+", row[0]) for row in rows):
        raise CoocError(f"The first column of {name} holds only numbers. Say which has the words with `word_column`.")
    return 0


def _lemma_column(name: str, given: int | None, declared: list[str], rows: Rows, word: int) -> int:
    """Returns the given column, the declared one, or else the only one that looks like lemmas."""
    if given:
        return given - 1
    if declared:
        return _declared_column(name, "lemma", declared)
    likely = _columns_like_lemmas(rows, word)
    if len(likely) == 1:
        return likely[0]
    way_out = "Give the number with `lemma_column`, or drop `lemma`."
    if not likely:
        raise CoocError(f"No column of {name} looks like lemmas. {way_out}")
    numbers = " and ".join(str(column + 1) for column in likely)
    raise CoocError(f"Columns {numbers} of {name} look like lemmas. {way_out}")


def _columns_like_lemmas(rows: Rows, word: int) -> list[int]:
    """Returns the columns whose cells begin as the words do. One that only repeats the words yields to any other."""
    rows = [row for row in rows if _cell(row, word)[:1].isalpha()]
    forms = [row[word].lower() for row in rows]
    different, repeating = [], []
    for column in range(max(map(len, rows), default=0)):
        cells = [lemma_in(_cell(row, column)).lower() for row in rows]
        alike = sum(cell[:2] == form[:2] for cell, form in zip(cells, forms, strict=True))
        if column == word or alike <= 0.4 * len(rows):
            continue
        if cells == forms:
            repeating.append(column)
        else:
            different.append(column)
    return different if different else repeating[:1]


def _have_suffixes(rows: Rows, lemma: int) -> bool:
    """Returns whether nearly all lemmas end in a part of speech."""
    known = {lemma_in(_cell(row, lemma)) for row in rows} - UNKNOWN_LEMMAS
    with_letters = [cell for cell in known if any(map(str.isalpha, cell))]
    return sum(bool(LEMMA_SUFFIX.search(cell)) for cell in with_letters) > 0.9 * len(with_letters)


def _tag_column(name: str, given: int | None, declared: list[str], rows: Rows, word: int) -> int:
    """Returns the given column, the declared one, or else the first that has capitals where the word has none."""
    if given:
        return given - 1
    if declared:
        likely = [at for at, column in enumerate(declared) if column.lower() in ("pos", "tag", "upos")]
    else:
        rows = [row for row in rows if decode_entities(_cell(row, word)).islower()]
        capitals = Counter(at for row in rows for at, cell in enumerate(row) if cell[:2].isupper())
        likely = sorted(at for at, times in capitals.items() if times > 0.9 * len(rows))
    if not likely:
        raise CoocError(f"No column of {name} looks like tags. Give its number with `tag_column`, or drop `tags`.")
    return likely[0]
