"""UTF-8 for the kernels: each character's role, and where it starts and ends."""

import sys
import unicodedata
from functools import cache

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import step
from cooc.text import characters
from cooc.text.characters import CAPITAL, DIGIT, IDEOGRAPH, JOINER, LINE_BREAK, TERMINATOR, UNSTABLE, WORD_PART

_ASSIGNED = ((0, 0x33480), (0xE0000, 0xE01F0))  # the rest is unassigned or for private use
_COMPOSING_LETTERS = ((0x1160, 0x1200), (0x16D67, 0x16D69))  # Hangul jamo and Kirat Rai vowels


@cache
def role_table(on_whitespace: bool, has_items: bool = False) -> Array:
    """The flags of `cooc.text.characters` for every code point."""
    roles = np.zeros(sys.maxunicode + 1, np.uint8)
    mark = UNSTABLE if on_whitespace else UNSTABLE | JOINER
    by_category = {"Lu": CAPITAL, "Lt": CAPITAL, "Nd": DIGIT, "Mn": mark, "Mc": mark, "Me": mark}
    by_category = {name: role | WORD_PART for name, role in by_category.items()}
    by_category |= dict.fromkeys(("Ll", "Lm", "Lo", "Nl", "No"), WORD_PART)
    for low, high in _ASSIGNED:
        roles[low:high] = [
            by_category.get(unicodedata.category(c), 0) | (0 if unicodedata.is_normalized("NFC", c) else UNSTABLE)
            for c in map(chr, range(low, high))
        ]
    for low, high in _COMPOSING_LETTERS:
        roles[low:high] |= UNSTABLE
    roles[list(map(ord, characters.LIGATURES + characters.SOFT_HYPHEN))] |= UNSTABLE
    roles[0x180F] |= UNSTABLE  # a variation selector that older Pythons do not know
    roles[list(map(ord, characters.TERMINATORS))] |= TERMINATOR
    roles[list(map(ord, characters.LINE_BREAKS))] |= LINE_BREAK
    if on_whitespace:
        roles |= WORD_PART
        spaces = [code for code in range(0x3001) if chr(code).isspace()] + [ord(characters.BYTE_ORDER_MARK)]
        roles[spaces] &= 0xFF ^ WORD_PART
        if has_items:  # a space inside an item stays, as a joiner inside a word does
            roles[[code for code in spaces if code != ord(characters.ITEM_SEPARATOR)]] |= JOINER
        return roles
    roles[list(map(ord, characters.JOINERS))] |= JOINER
    for low, high in characters.IDEOGRAPH_RANGES:
        han = roles[low : high + 1]
        han[han & WORD_PART > 0] ^= WORD_PART | IDEOGRAPH
    return roles


@step
def character_at(text: Array, at: int) -> tuple[int, int]:
    """The code point that starts at `at` in valid UTF-8, and where the next one starts."""
    lead = np.int64(text[at])
    if lead < 0x80:
        return lead, at + 1
    size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    code = lead & (0x7F >> size)
    for following in range(at + 1, at + size):
        code = code << 6 | (text[following] & 0x3F)
    return code, at + size


@step
def character_before(text: Array, at: int) -> tuple[int, int]:
    """The code point that ends at `at` in valid UTF-8, and where it starts."""
    at -= 1
    while text[at] & 0xC0 == 0x80:
        at -= 1
    return character_at(text, at)[0], at
