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
ZERO_WIDTH_JOINERS = "\u200c\u200d"
JOINERS = SOFT_HYPHEN + ZERO_WIDTH_JOINERS
TATWEEL = "\u0640"
APOSTROPHES = "'’"
CONNECTORS = "_‿⁀⁔︳︴﹍﹎﹏＿"
# Thai, Lao, Myanmar, Khmer and the Tai scripts, which put no spaces between words, as ranges of a regular expression.
SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\ua9e0-\ua9ff\uaa60-\uaadf"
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
