"""One spelling for the ways in which a word can be typeset."""

import re
import unicodedata

from cooc.text.characters import APOSTROPHES, TATWEEL, ZERO_WIDTH_JOINERS

_TYPESET_APOSTROPHE = re.compile(rf"[{APOSTROPHES}‘]|(?<=\w)ʼ(?=\w)")  # the last is a letter, as Ukrainian has it


def normal_form(word: str) -> str:
    """Returns the word in NFKC, with plain apostrophes and without what only directs or stretches its letters."""
    if word.isascii():
        return word
    word = unicodedata.normalize("NFKC", word).replace(TATWEEL, "")
    if not word.isalpha():
        word = "".join(filter(_is_kept, word)).strip(ZERO_WIDTH_JOINERS)
        word = "_".join(word.split())  # a few Arabic ligatures stand for several words
    return unicodedata.normalize("NFKC", _TYPESET_APOSTROPHE.sub("'", word))


def _is_kept(character: str) -> bool:
    return character in ZERO_WIDTH_JOINERS or unicodedata.category(character) != "Cf"
