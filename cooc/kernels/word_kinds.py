"""What each character does at a word boundary, as bit flags. Whatever is rare or intricate is left to ICU."""

import re
import sys
import unicodedata
from functools import cache

import numpy as np

from cooc.kernels.arrays import Array
from cooc.text import boundaries, characters

LETTER = 1
DIGIT = 2
EXTEND = 4  # belongs to the character before it
MID_LETTER = 8  # joins two letters
MID_NUMBER = 16  # joins two digits
HANGUL = 32  # a syllable, which joins only its like
SPACE = 64  # no word and no address reaches across it
UNSETTLED = 128  # ICU cuts the stretch between spaces that holds it
CAPITAL = 256
VOWEL = 512
APOSTROPHE = 1024
HEBREW = 2048

_ALPHABETS_END = 0x2E80  # Han and kana follow
_BY_CATEGORY = {
    **dict.fromkeys(("Ll", "Lm", "Lo", "Nl"), LETTER),
    **dict.fromkeys(("Lu", "Lt"), LETTER | CAPITAL),
    **dict.fromkeys(("Mn", "Mc", "Me"), EXTEND),
    **dict.fromkeys(("Cf", "Cn", "No", "Pc", "Sk"), UNSETTLED),
    "Nd": DIGIT,
}
# Signs that Unicode takes for letters or lets join them: Greek, Armenian, Hebrew, Arabic and N'Ko ones, and others.
_UNUSUAL = re.compile(
    "[\u037e\u0387\u055a-\u055f\u058a\u05f3\u05f4\u060d\u066b\u066c\u07f8\u2024\u2027\u2044\u24b6-\u24e9"
    f"{characters.TATWEEL}{characters.SOUTHEAST_ASIAN}]"
)
_BY_CHARACTER = {
    "^`\ufffd": 0,
    f"{characters.SOFT_HYPHEN}\u200c\u200e\u200f": EXTEND,
    ":·": MID_LETTER,
    ",;\u0589\u060c": MID_NUMBER,
    ".‘": MID_LETTER | MID_NUMBER,
    characters.APOSTROPHES: MID_LETTER | MID_NUMBER | APOSTROPHE,
    f"\u3000、。{characters.BYTE_ORDER_MARK}": SPACE,
}


@cache
def kind_table() -> Array:
    """Returns the flags of every code point."""
    kinds = np.full(sys.maxunicode + 1, UNSETTLED, np.uint16)
    kinds[:_ALPHABETS_END] = [_kind_of(chr(code)) for code in range(_ALPHABETS_END)]
    kinds[0xAC00:0xD7A4] = HANGUL
    kinds[0x1F300:0x1F3FB] = kinds[0x1F400:0x1FB00] = 0  # emoji, apart from the skin tones
    for listed, kind in _BY_CHARACTER.items():
        kinds[list(map(ord, listed))] = kind
    kinds[list(map(ord, boundaries.VOWELS))] |= VOWEL
    kinds[0x05D0:0x05F3] |= HEBREW
    return kinds


def _kind_of(character: str) -> int:
    if character.isspace():
        return SPACE
    if _UNUSUAL.match(character):
        return UNSETTLED
    return _BY_CATEGORY.get(unicodedata.category(character), 0)
