"""Turns the entries of lists and benchmarks into the words that the corpus tokenizer would give."""

import unicodedata
from dataclasses import dataclass

from cooc.text.characters import JOINERS, SOFT_HYPHEN, is_ideograph, is_word_character


@dataclass(frozen=True)
class Spelling:
    """How text becomes words. Short entries are split here, so that no compiler has to start."""

    on_whitespace: bool = False
    keep_case: bool = False

    def word(self, token: str) -> str:
        """The form under which a token is counted."""
        token = token.replace(SOFT_HYPHEN, "") or token
        return token if self.keep_case else token.replace("\u0130", "i").lower()

    def words(self, text: str) -> list[str]:
        text = unicodedata.normalize("NFC", text)
        return [self.word(token) for token in (text.split() if self.on_whitespace else _tokens(text))]

    def term(self, entry: str) -> str:
        """A word, a phrase with single spaces between its words, or "" for an entry without a token."""
        return " ".join(self.words(entry))


def is_phrase(term: str) -> bool:
    return " " in term


def _tokens(text: str) -> list[str]:
    if text.isascii() and text.isalnum():
        return [text]
    tokens = [""]
    for character in text:
        if is_ideograph(character):
            tokens += [character, ""]
        elif is_word_character(character) or (character in JOINERS and tokens[-1]):
            tokens[-1] += character
        else:
            tokens.append("")
    return [token.rstrip(JOINERS) for token in tokens if token]
