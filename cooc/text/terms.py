"""The rules about words. Lists and look-ups follow them here, so that no compiler has to start."""

import re
import unicodedata
from dataclasses import dataclass

from cooc.text.characters import BYTE_ORDER_MARK, JOINERS, SOFT_HYPHEN, is_ideograph, is_mark, is_word_character
from cooc.text.repair import mended, with_broken_words_joined

# Goes up with any change to what a token is. Counts record it, and are looked up by the rules that made them.
TOKEN_RULES = 2
_LETTER_OR_NUMBER = re.compile(r"[^\W_]")
_CLINGING = '"“”„«»,;:!?'


@dataclass(frozen=True)
class Spelling:
    """How text becomes words."""

    on_whitespace: bool = False
    keep_case: bool = False
    is_tagged: bool = False  # the tokens are a tagger's, and its punctuation was left out
    has_dotless_i: bool = False
    rules: int = TOKEN_RULES

    def word(self, token: str) -> str:
        """The form under which a token is counted."""
        token = token.replace(SOFT_HYPHEN, "") or token
        if self.keep_case:
            return token
        return (token.replace("I", "ı") if self.has_dotless_i else token).replace("İ", "i").lower()

    def words(self, text: str) -> list[str]:
        is_current = self.rules == TOKEN_RULES
        text = (
            mended(with_broken_words_joined(text.encode(errors="replace")).decode()).replace(BYTE_ORDER_MARK, " ")
            if is_current
            else unicodedata.normalize("NFC", text)
        )
        tokens = text.split() if self.on_whitespace else _tokens(text, marks_may_lead=not is_current)
        return [self.word(token) for token in (map(tagged_token, tokens) if self.is_tagged else tokens) if token]

    def term(self, entry: str) -> str:
        """A word, a phrase with single spaces between its words, or "" for an entry without a token."""
        return " ".join(self.words(entry))


def is_phrase(term: str) -> bool:
    return " " in term


def tagged_token(form: str) -> str:
    """A tagger's token as one word, without quotes or stops that cling to its ends; "" if it is punctuation."""
    if (stem := form.lstrip(_CLINGING).rstrip(_CLINGING + ".")).isalnum():
        return stem
    if not _LETTER_OR_NUMBER.search(form):
        return ""
    form = "_".join(form.replace(BYTE_ORDER_MARK, " ").split()).strip(_CLINGING + SOFT_HYPHEN)
    stem = form.rstrip(_CLINGING + ".")
    return form if "." in stem else stem  # U.S. keeps its last stop


def _tokens(text: str, marks_may_lead: bool) -> list[str]:
    if text.isascii() and text.isalnum():
        return [text]
    tokens = [""]
    for character in text:
        only_continues = character in JOINERS or (is_mark(character) and not marks_may_lead)
        if is_ideograph(character):
            tokens += [character, ""]
        elif tokens[-1] if only_continues else is_word_character(character):
            tokens[-1] += character
        else:
            tokens.append("")
    return [token.rstrip(JOINERS) for token in tokens]
