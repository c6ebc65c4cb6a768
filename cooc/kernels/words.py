"""Finds the words of `cooc.text.boundaries` in valid UTF-8.

A kernel settles alphabets, numbers and their punctuation. It notes each stretch between spaces that holds anything
else, such as Thai or an address, and ICU cuts those.
"""

from collections import Counter

import numpy as np

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.jit import eight_bytes, kernel, lowest_bit, step
from cooc.kernels.masks import add_runs, ascii_letters_and_digits, bit_length, bytes_between, bytes_equal, first_bytes
from cooc.kernels.unicode import character_at, character_before
from cooc.kernels.word_kinds import (
    APOSTROPHE,
    CAPITAL,
    DIGIT,
    EXTEND,
    HANGUL,
    HEBREW,
    LETTER,
    MID_LETTER,
    MID_NUMBER,
    SPACE,
    UNSETTLED,
    VOWEL,
    kind_table,
)
from cooc.limits import MAX_TOKEN_BYTES
from cooc.text.boundaries import ELIDED, word_bounds

_STOP, _SLASH, _COLON, _AT, _UNDERSCORE, _QUOTE, _DOUBLE_QUOTE = b"./:@_'\""
_COMMA, _SEMICOLON, _BLANK, _NEWLINE = b",; \n"
_LEFT_TO_ICU = -1
_STRETCHES_AT_ONCE = 10_000  # so that a huge document never becomes Python objects as a whole
_IN_EACH_BYTE = 0x0101010101010101
_LOWER_CASE_BITS = 0x20 * _IN_EACH_BYTE
_LOW_BITS = 0x7F * _IN_EACH_BYTE
# Added to seven bits, these carry into the eighth from `a` on, and from the character after `z` on.
_CARRY_FROM_A, _CARRY_PAST_Z = (0x80 - ord("a")) * _IN_EACH_BYTE, (0x7F - ord("z")) * _IN_EACH_BYTE
_ELIDED_AS_NUMBERS = np.array(sorted(int.from_bytes(word.encode(), "little") for word in ELIDED), np.int64)


def find_words(text: Array, offsets: Array, tally: Counter[str]) -> tuple[Array, Array, Array]:
    """Returns where each word starts and ends, and each document's first word. Overlong words are tallied."""
    starts, ends = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.int32)
    unsettled = np.empty((offsets[-1] // 2 + len(offsets), 2), np.int32)
    found, stretches = _find_settled(text, offsets, kind_table(), _ELIDED_AS_NUMBERS, starts, ends, unsettled)
    if stretches:
        batches = np.array_split(unsettled[:stretches], stretches // _STRETCHES_AT_ONCE + 1)
        others = np.concatenate([_cut_by_icu(text, batch) for batch in batches])
        is_overlong = others[:, 1] - others[:, 0] > MAX_TOKEN_BYTES
        tally["overlong_tokens_skipped"] += int(is_overlong.sum())
        found = _merge_into(starts, ends, found, others[~is_overlong])
    firsts = np.searchsorted(starts[:found], offsets.astype(np.int32))
    return starts[:found], ends[:found], firsts


def _cut_by_icu(text: Array, stretches: Array) -> Array:
    """Returns a row with the start and the end of each word in the stretches."""
    view = text.data
    joined = b"".join(bytes(view[start:end]) + b"\n" for start, end in stretches.tolist())
    in_characters: Array = np.fromiter(word_bounds(joined.decode()), np.dtype((np.int32, 2)))
    character_starts = np.flatnonzero(np.frombuffer(joined, np.uint8) & 0xC0 != 0x80)
    in_joined = character_starts[in_characters]
    stretch_starts = offsets_of(stretches[:, 1] - stretches[:, 0] + 1)[:-1]
    stretch_of_word = np.searchsorted(stretch_starts, in_joined[:, 0], side="right") - 1
    shifts = stretches[:, 0] - stretch_starts
    return (in_joined + shifts[stretch_of_word, np.newaxis]).astype(np.int32)


@step
def _kind_at(text: Array, at: int, end: int, kinds: Array) -> tuple[int, int]:
    """Returns a character's kind, and where the next one starts. A document's end is like a space."""
    if at >= end:
        return SPACE, at
    code, after = character_at(text, at)
    return np.int64(kinds[np.uint32(code)]), after


@step
def _leading_ascii_letters(text: Array, at: int) -> int:
    """Counts the ASCII letters at the start of eight bytes. A loop would mispredict its end at every word."""
    eight = eight_bytes(text, at)
    lowered = (eight | _LOWER_CASE_BITS) & _LOW_BITS
    are_letters = (lowered + _CARRY_FROM_A) & ~(lowered + _CARRY_PAST_Z) & ~eight  # in the high bit of each byte
    return lowest_bit(~(are_letters | _LOW_BITS)) >> 3


@step
def _is_elided(text: Array, start: int, end: int, elided: Array) -> bool:
    if end - start > 8:
        return False
    own_bytes = np.int64(~np.uint64(0) >> np.uint64(64 - 8 * (end - start)))
    word = (eight_bytes(text, start) | _LOWER_CASE_BITS) & own_bytes
    for listed in elided:  # noqa: SIM110, as numba compiles no generator
        if listed == word:
            return True
    return False


@step
def _follows_initial(text: Array, start: int, stop: int) -> bool:
    _, letter = character_before(text, stop)
    return letter == start or text[letter - 1] == _STOP


@step
def _end_of_word(text: Array, start: int, end: int, kinds: Array, elided: Array) -> int:
    """Follows letters and digits, and each sign that joins two of them. Returns where they end, or _LEFT_TO_ICU."""
    at = start
    last = 0  # the kind of the latest letter or digit
    while True:
        letters = _leading_ascii_letters(text, at)
        if letters:
            last, at = LETTER, min(at + letters, end)
        kind, after = _kind_at(text, at, end, kinds)
        if kind & (LETTER | DIGIT):
            last, at = kind, after
            continue
        if kind & SPACE:
            return at
        if kind & EXTEND:
            at = after
            continue
        sign = text[at]
        if last & HEBREW and (sign == _QUOTE or sign == _DOUBLE_QUOTE):  # noqa: SIM109
            return _LEFT_TO_ICU
        following, after_following = _kind_at(text, after, end, kinds)
        joins_letters = kind & MID_LETTER and last & following & LETTER
        joins_digits = kind & MID_NUMBER and last & following & DIGIT
        joins_either = sign == _UNDERSCORE and following & (LETTER | DIGIT)
        if not (joins_letters or joins_digits or joins_either):
            return _LEFT_TO_ICU if following & EXTEND else at
        if kind & APOSTROPHE and following & VOWEL and _is_elided(text, start, at, elided):
            return at
        if sign == _STOP and following & CAPITAL:
            precedes_initial = not _kind_at(text, after_following, end, kinds)[0] & (LETTER | DIGIT)
            if not (precedes_initial and _follows_initial(text, start, at)):
                return at
        at = after


@step
def _end_of_syllables(text: Array, at: int, end: int, kinds: Array) -> int:
    while True:
        kind, after = _kind_at(text, at, end, kinds)
        if not kind & HANGUL:
            return _LEFT_TO_ICU if kind & EXTEND else at
        at = after


@step
def _may_be_in_address(text: Array, at: int, first: int) -> bool:
    """Returns whether this is the `://` of a URL, or an `@` that does not open a word."""
    if text[at] == _COLON:
        return text[at + 1] == _SLASH and text[at + 2] == _SLASH
    return text[at] == _AT and at > first and text[at - 1] > 0x20


@step
def _stretch_around(text: Array, at: int, first: int, end: int, kinds: Array) -> tuple[int, int]:
    """Returns the bounds of the stretch between spaces in which `at` lies."""
    start = at
    while start > first:
        code, before = character_before(text, start)
        if kinds[code] & SPACE:
            break
        start = before
    while True:
        kind, after = _kind_at(text, at, end, kinds)
        if kind & SPACE:
            return start, at
        at = after


@step
def _plain_stretches(text: Array, at: int, end: int) -> tuple[int, int]:
    """Returns how many bytes of a mask are whole plain stretches, and the mask of their letters and digits.

    A stretch between spaces is plain if it is ASCII, and no sign in it may join two words or belong to an address.
    """
    in_words = ascii_letters_and_digits(text, at)
    signs = bytes_equal(text, at, _STOP) | bytes_equal(text, at, _COMMA) | bytes_equal(text, at, _QUOTE)
    signs |= bytes_between(text, at, _COLON, _SEMICOLON)
    may_join = signs & ((in_words | bytes_equal(text, at, _SLASH)) >> 1)
    unusual = bytes_between(text, at, 0x80, 0xFF) | bytes_equal(text, at, _UNDERSCORE) | bytes_equal(text, at, _AT)
    spaces = bytes_equal(text, at, _BLANK) | bytes_equal(text, at, _NEWLINE)
    size = bit_length(spaces & first_bytes(min(lowest_bit(may_join | unusual), end - at)))
    return size, in_words & first_bytes(size)


@step
def _add_plain_words(text: Array, at: int, end: int, starts: Array, ends: Array, found: int) -> tuple[int, int]:
    """Adds the words from a space on, up to a stretch that is not plain. Returns where that starts, and `found`."""
    while at < end and text[at] < 0x80:
        size, in_words = _plain_stretches(text, at, end)
        if not size:
            break
        found = add_runs(in_words, at, starts, ends, found)
        at += size
    return at, found


@kernel
def _find_settled(
    text: Array, offsets: Array, kinds: Array, elided: Array, starts: Array, ends: Array, unsettled: Array
) -> tuple[int, int]:
    """Fills in the bounds of the words, and of the unsettled stretches, in which it leaves none. Counts both."""
    found = stretches = 0
    for document in range(len(offsets) - 1):
        first, end = offsets[document], offsets[document + 1]
        at = first
        while at < end:
            start = at
            kind, at = _kind_at(text, start, end, kinds)
            if kind & SPACE:
                at, found = _add_plain_words(text, at, end, starts, ends, found)
                continue
            if kind & (LETTER | DIGIT):
                at = _end_of_word(text, start, end, kinds, elided)
            elif kind & HANGUL:
                at = _end_of_syllables(text, at, end, kinds)
            elif kind & UNSETTLED or _may_be_in_address(text, start, first):
                at = _LEFT_TO_ICU
            else:
                continue
            if at != _LEFT_TO_ICU and at - start <= MAX_TOKEN_BYTES:
                starts[found], ends[found] = start, at
                found += 1
                continue
            start, at = _stretch_around(text, start, first, end, kinds)
            while found and starts[found - 1] >= start:
                found -= 1
            unsettled[stretches, 0], unsettled[stretches, 1] = start, at
            stretches += 1
    return found, stretches


@kernel
def _merge_into(starts: Array, ends: Array, found: int, others: Array) -> int:
    """Puts the other words among the first `found`, working from the end. Returns how many there are then."""
    waiting = found
    for other in range(len(others) - 1, -1, -1):
        start, end = others[other, 0], others[other, 1]
        while waiting and starts[np.uint64(waiting - 1)] > start:
            waiting -= 1
            source, target = np.uint64(waiting), np.uint64(waiting + other + 1)
            starts[target], ends[target] = starts[source], ends[source]
        starts[waiting + other], ends[waiting + other] = start, end
    return found + len(others)
