"""Puts together the documents of a TEI file: as running text, or from its <w> elements."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from cooc.corpus.formats.snippets import final_snippet, tag_snippet
from cooc.corpus.formats.tei_annotation import EDGE, TeiAnnotator, Token, joins_of
from cooc.corpus.source import Reading
from cooc.text.documents import Documents, Fields

_JOINT = "\0"  # marks a line's end within a word; XML cannot hold this character
_AROUND_JOINT = re.compile(f"[-¬\u00ad]? ?{_JOINT} ?")
_UNIVERSAL_TAG = re.compile(r"UPosTag=(\w+)")
_SPACES_AND_TOKEN = re.compile(r"(\s*)(\S*)")
_REMEMBERED_TOKENS = 200_000


class Layout(NamedTuple):
    marks_sentences: bool
    has_lemmas: bool
    has_tags: bool


class PlainTexts:
    """The documents as running text, with each block on a line."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._pieces: list[str] = []  # of the open sentence or block
        self._lines: list[str] = []  # of the open document
        self._texts: list[str] = []
        self._fields: list[Fields] = []
        self._has_own_sentences: bool = reading.layout.marks_sentences

    def add(self, text: str) -> None:
        self._pieces.append(text)

    def join_words(self) -> None:
        self._pieces.append(_JOINT)

    def start_word(self, attributes: Mapping[str, str]) -> None:
        self._pieces.append(" ")

    def end_word(self) -> None:
        self._pieces.append(" ")

    def start_punctuation(self, attributes: Mapping[str, str]) -> None:
        self._pieces.append(" ")

    def end_punctuation(self) -> None:
        self._pieces.append(" ")

    def end_sentence(self) -> None:
        if line := self._drained():
            self._lines.append(line)

    def end_document(self, fields: Fields) -> None:
        self.end_sentence()
        if self._lines:
            self._texts.append("\n".join(self._lines))
            self._fields.append(fields)
            self._lines = []

    def finished(self) -> Documents:
        """Returns the documents that have ended since the last call."""
        documents = self._reading.documents(self._texts, self._fields, self._has_own_sentences)
        self._texts, self._fields = [], []
        return documents

    def _drained(self) -> str:
        """Returns the text since the last call."""
        text = _tidied("".join(self._pieces))
        self._pieces.clear()
        return text


class TaggedTexts(PlainTexts):
    """The documents as a tagger's tokens. What stands outside a <w> is cut at its spaces."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self._settings = reading.settings
        self._marks_sentences: bool = reading.layout.marks_sentences
        self._are_tokens_final = reading.settings.tokenizer == "tagger"
        self._has_own_sentences = self._marks_sentences or self._are_tokens_final
        self._snippets: list[str] = []  # of the open sentence
        self._open_words: list[Mapping[str, str]] = []
        self._parts: list[tuple[str, Mapping[str, str]]] = []  # the words within the open one, such as a contraction's
        self._part_start = 0  # among the pieces
        self._snippet = lru_cache(_REMEMBERED_TOKENS)(self._snippet_for)
        self._after_punctuation = ""
        self._annotator = None
        if reading.settings.needs_annotation:
            self._annotator = TeiAnnotator(reading.layout.has_lemmas, reading.layout.has_tags)

    def start_word(self, attributes: Mapping[str, str]) -> None:
        if not self._open_words:
            self._add_loose_tokens()
        self._open_words.append(attributes)
        self._part_start = len(self._pieces)

    def end_word(self) -> None:
        attributes = self._open_words.pop()
        if self._open_words:
            form = "".join(self._pieces[self._part_start :]).replace(_JOINT, "").strip()
            self._parts.append((form or attributes.get("norm", ""), attributes))
            return
        if self._annotator:
            self._annotate_word(self._annotator, attributes)
        form = self._drained()
        if self._are_parts_counted:
            self._snippets += [self._word(*part) for part in self._parts]
        else:
            self._snippets.append(self._word(form, attributes))
        self._parts.clear()

    def start_punctuation(self, attributes: Mapping[str, str]) -> None:
        before, self._after_punctuation = joins_of(attributes)
        self._pieces.append(" " if self._open_words else before + EDGE)

    def end_punctuation(self) -> None:
        self._pieces.append(" " if self._open_words else EDGE + self._after_punctuation)
        self._after_punctuation = ""

    def end_sentence(self) -> None:
        if self._open_words:
            return
        self._add_loose_tokens()
        if self._snippets:
            self._lines.append("".join(self._snippets))
            self._snippets.clear()
            if self._annotator:
                self._annotator.end_sentence()

    def end_document(self, fields: Fields) -> None:
        super().end_document(fields)
        if self._annotator:
            self._annotator.end_document()

    def finished(self) -> Documents:
        documents = super().finished()
        return documents._replace(annotations=self._annotator.finished()) if self._annotator else documents

    @property
    def _are_parts_counted(self) -> bool:
        return bool(self._parts) and (self._settings.lemma or self._settings.tags)

    def _add_loose_tokens(self) -> None:
        if not self._pieces:
            return
        if self._annotator:
            self._annotate_loose_tokens(self._annotator)
        self._snippets += [self._snippet(token, "") for token in self._drained().split()]

    def _annotate_loose_tokens(self, annotator: TeiAnnotator) -> None:
        text = "".join(self._pieces)
        for spaces, form in _SPACES_AND_TOKEN.findall(_tidied(text) if _JOINT in text else text):
            annotator.add_spaces(spaces)
            if form:
                annotator.add_token(Token(self._snippet(form, ""), form), is_word=False)

    def _annotate_word(self, annotator: TeiAnnotator, attributes: Mapping[str, str]) -> None:
        text = "".join(self._pieces)
        before, after = joins_of(attributes)
        annotator.add_spaces(before + " " * text[:1].isspace())
        whole = self._token(_tidied(text), attributes)
        if self._parts:
            annotator.add_contraction(whole, [self._token(*part) for part in self._parts], self._are_parts_counted)
        else:
            annotator.add_token(whole, is_word=True)
        annotator.add_spaces(after + " " * text[-1:].isspace())  # the BNC has a word's space within its element

    def _token(self, form: str, attributes: Mapping[str, str]) -> Token:
        return Token(self._word(form, attributes), form, _lemma_in(attributes), _tag_in(attributes))

    def _word(self, form: str, attributes: Mapping[str, str]) -> str:
        if self._settings.lemma:
            form = _lemma_in(attributes) or form
        return self._snippet(form, _tag_in(attributes) if self._settings.tags else "")

    def _snippet_for(self, token: str, tag: str) -> str:
        if not self._are_tokens_final:
            return token + " "
        snippet = final_snippet(token, not self._marks_sentences and self._settings.sentences == "auto")
        if self._settings.tags and snippet.strip():
            return snippet.removesuffix(" ") + tag_snippet(tag)
        return snippet


def _tidied(text: str) -> str:
    """Returns the text with single spaces for line breaks and indentation, and with broken words joined."""
    text = " ".join(text.split())
    return _AROUND_JOINT.sub("", text) if _JOINT in text else text


def _lemma_in(attributes: Mapping[str, str]) -> str:
    return attributes.get("lemma") or attributes.get("hw") or ""


def _tag_in(attributes: Mapping[str, str]) -> str:
    """Returns a word's part of speech. Corpora keep it in different attributes, and the coarser one comes first."""
    if universal := _UNIVERSAL_TAG.search(attributes.get("msd", "")):
        return universal[1]
    for name in ("pos", "c5", "msd", "type", "ana"):
        if attributes.get(name):
            return attributes[name].lstrip("#")
    return ""
