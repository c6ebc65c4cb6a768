"""The role of each Unicode character, as bit flags."""

import unicodedata

WORD_PART = 1
IDEOGRAPH = 2  # a token by itself
JOINER = 4  # never starts a token. Alone it stands only between two parts; with WORD_PART it is a mark
TERMINATOR = 8
LINE_BREAK = 16
CAPITAL = 32
DIGIT = 64
UNSTABLE = 128  # text that holds it may need mending

SOFT_HYPHEN = "\u00ad"
BYTE_ORDER_MARK = "\ufeff"
ITEM_SEPARATOR = "\x1f"  # separates tokens that come ready-made, such as the items of a basket
LIGATURES = "".join(map(chr, range(0xFB00, 0xFB07)))
VARIATION_SELECTORS = "\u180b-\u180d\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef"  # as ranges of a regular expression
JOINERS = SOFT_HYPHEN + "\u200c\u200d"
TERMINATORS = ".!?։؟۔܀܁܂।॥။።፧፨᙮᠃᠉។‼‽⁇⁈⁉。！．？｡"
LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
IDEOGRAPH_RANGES = (
    (0x3007, 0x3007),
    (0x3400, 0x4DBF),
    (0x4E00, 0x9FFF),
    (0xF900, 0xFAFF),
    (0x20000, 0x3FFFF),
)


def is_word_character(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def is_ideograph(character: str) -> bool:
    code = ord(character)
    return any(low <= code <= high for low, high in IDEOGRAPH_RANGES) and is_word_character(character)
