"""The rules about words. Lists and look-ups follow them here, so that no compiler has to start."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from cooc.text.characters import (
    BYTE_ORDER_MARK,
    ITEM_SEPARATOR,
    JOINERS,
    SOFT_HYPHEN,
    is_ideograph,
    is_mark,
    is_word_character,
)
from cooc.text.repair import mended, with_broken_words_joined

# Goes up with any change to what a token is. Counts record it, and are looked up by the rules that made them.
TOKEN_RULES = 2
PHRASE_JOINT = "_"
_LETTER_OR_NUMBER = re.compile(r"[^\W_]")
_RUN, _ITEM = re.compile(r"\S+"), re.compile(rf"\S(?:[^{ITEM_SEPARATOR}]*\S)?")
_CLINGING = '"“”„«»,;:!?'
_LIST_SYNTAX = " \t\n'\"[](),;"  # what clings to the words of a printed list


@dataclass(frozen=True)
class Spelling:
    """How text becomes words."""

    on_whitespace: bool = False
    keep_case: bool = False
    is_tagged: bool = False  # the tokens are a tagger's, and its punctuation was left out
    has_dotless_i: bool = False
    rules: int = TOKEN_RULES
    has_tags: bool = False  # a word is followed by a slash and its tag
    has_items: bool = False  # tokens come ready-made, and may hold spaces
    phrases: frozenset[str] = field(default=frozenset(), repr=False)  # each is joined into one word

    def word(self, token: str) -> str:
        """The form under which a token is counted."""
        token = token.replace(SOFT_HYPHEN, "") or token
        if self.has_items:
            token = " ".join(token.replace(BYTE_ORDER_MARK, " ").split())
        if self.keep_case:
            return token
        stem, slash, tag = token.rpartition("/") if self.has_tags and "/" in token else (token, "", "")
        return (stem.replace("I", "ı") if self.has_dotless_i else stem).replace("İ", "i").lower() + slash + tag

    def cleaned(self, text: str) -> str:
        if self.rules != TOKEN_RULES:
            return unicodedata.normalize("NFC", text)
        return mended(with_broken_words_joined(text.encode(errors="replace")).decode()).replace(BYTE_ORDER_MARK, " ")

    def places(self, cleaned: str) -> Iterator[tuple[str, int, int]]:
        """Each word of a cleaned text, with where its token starts and ends."""
        for run in (_ITEM if self.has_items else _RUN).finditer(cleaned):
            text, start = run[0], run.start()
            if self.on_whitespace or (text.isascii() and text.isalnum()):
                if token := tagged_token(text) if self.is_tagged else text:
                    yield self.word(token), start, run.end()
            else:
                for first, end in _token_bounds(text, marks_may_lead=self.rules != TOKEN_RULES):
                    yield self.word(text[first:end]), start + first, start + end

    def words(self, text: str) -> list[str]:
        words = [word for word, _, _ in self.places(self.cleaned(text))]
        return list(self._joined(words)) if self.phrases else words

    def term(self, entry: str) -> str:
        """A word, a phrase with single spaces between its words, or "" for an entry without a token."""
        return " ".join(self.words(entry))

    def whole_term(self, entry: str) -> str:
        """The term, or the entry itself if a sign at its end would be lost: a model's `c++` is not the word `c`."""
        cleaned = self.cleaned(entry).strip(_LIST_SYNTAX)
        places = list(self.places(cleaned))
        return self.term(cleaned) if places and (places[0][1], places[-1][2]) == (0, len(cleaned)) else entry

    @property
    def separator(self) -> str:
        """What parts the words of a phrase."""
        return ITEM_SEPARATOR if self.has_items else " "

    def is_phrase(self, term: str) -> bool:
        return self.separator in term

    def untagged(self, word: str) -> str:
        return word.rpartition("/")[0] or word if self.has_tags else word

    @cached_property
    def _longest_phrase(self) -> int:
        return max(phrase.count(" ") for phrase in self.phrases) + 1

    def _joined(self, words: list[str]) -> Iterator[str]:
        at = 0
        while at < len(words):
            lengths = range(min(self._longest_phrase, len(words) - at), 1, -1)
            length = next((n for n in lengths if " ".join(words[at : at + n]) in self.phrases), 1)
            yield PHRASE_JOINT.join(words[at : at + length])
            at += length


def tagged_token(form: str) -> str:
    """A tagger's token as one word, without quotes or stops that cling to its ends; "" if it is punctuation."""
    if (stem := form.lstrip(_CLINGING).rstrip(_CLINGING + ".")).isalnum():
        return stem
    if not _LETTER_OR_NUMBER.search(form):
        return ""
    form = "_".join(form.replace(BYTE_ORDER_MARK, " ").split()).strip(_CLINGING + SOFT_HYPHEN)
    stem = form.rstrip(_CLINGING + ".")
    return form if "." in stem else stem  # U.S. keeps its last stop


def _token_bounds(text: str, marks_may_lead: bool) -> Iterator[tuple[int, int]]:
    start = None
    for at, character in enumerate(text + " "):
        only_continues = character in JOINERS or (is_mark(character) and not marks_may_lead)
        stands_alone = is_ideograph(character)
        if not stands_alone and (start is not None if only_continues else is_word_character(character)):
            start = at if start is None else start
            continue
        if start is not None:
            yield start, start + len(text[start:at].rstrip(JOINERS))
        if stands_alone:
            yield at, at + 1
        start = None
