"""One spelling for the ways in which a word can be typeset."""

import re
import unicodedata

from cooc.text.characters import TATWEEL, ZERO_WIDTH_JOINERS

# The last is a letter, as Ukrainian has it. Each kind starts with its sign, which makes a search fast.
_TYPESET_APOSTROPHE = re.compile(r"’|‘|ʼ(?<=\wʼ)(?=\w)")


def normal_form(word: str) -> str:
    """Returns the word in NFKC, with plain apostrophes and without what only directs or stretches its letters."""
    if word.isascii():
        return word
    word = unicodedata.normalize("NFKC", word).replace(TATWEEL, "")
    if not word.isalpha():
        word = "".join(filter(_is_kept, word)).strip(ZERO_WIDTH_JOINERS)
        word = "_".join(word.split())  # a few Arabic ligatures stand for several words
    return unicodedata.normalize("NFKC", with_plain_apostrophes(word))


def with_plain_apostrophes(word: str) -> str:
    return _TYPESET_APOSTROPHE.sub("'", word)


def _is_kept(character: str) -> bool:
    return character in ZERO_WIDTH_JOINERS or unicodedata.category(character) != "Cf"
