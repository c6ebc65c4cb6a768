"""Decides, for the gap before each token, whether a sentence ends there."""

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel, step
from cooc.kernels.unicode import character_at, character_before
from cooc.text.abbreviations import BEFORE_CAPITAL, BEFORE_DIGIT, BEFORE_OTHER
from cooc.text.characters import CAPITAL, DIGIT, LINE_BREAK, TERMINATOR, WORD_PART

_STOP, _COMMA, _SEMICOLON, _SPACE, _OPENING = b".,; ["


@step
def _end_of_stem(text: Array, start: int, end: int, roles: Array) -> int:
    """Where a token ends without its final terminators. Only whitespace tokens have any."""
    while end > start:
        code, before = character_before(text, end)
        if not roles[code] & TERMINATOR:
            break
        end = before
    return end


@step
def _ends_in_initial(text: Array, document_start: int, start: int, end: int, roles: Array) -> bool:
    """True for the `J` of `J. Doe`, and for the last letter of `e.g.` or `U.S.`."""
    code, at = character_before(text, end)
    if roles[code] & DIGIT or not roles[code] & WORD_PART:
        return False
    if at == start and roles[code] & CAPITAL:
        return True
    dotted = at - 1 > document_start and text[at - 1] == _STOP
    return bool(dotted and roles[character_before(text, at - 1)[0]] & (WORD_PART | DIGIT) == WORD_PART)


@step
def _what_follows(text: Array, at: int, roles: Array) -> int:
    role = roles[character_at(text, at)[0]]
    return BEFORE_CAPITAL if role & CAPITAL else BEFORE_DIGIT if role & DIGIT else BEFORE_OTHER


@step
def _holds_ending(text: Array, at: int, end: int, roles: Array, endings: int) -> bool:
    """Looks for a line break, or a terminator that neither runs on (`?,`) nor opens a number (`.5`)."""
    while at < end:
        code, at = character_at(text, at)
        role = roles[code] & endings
        if role & LINE_BREAK:
            return True
        runs_on = text[at] == _COMMA or text[at] == _SEMICOLON
        opens_number = code == _STOP and at == end and _what_follows(text, end, roles) == BEFORE_DIGIT
        if role and not runs_on and not opens_number:
            return True
    return False


@step
def _is_footnote(text: Array, start: int, roles: Array) -> bool:
    """True for the `12` of `[12]`, which belongs to the sentence whose full stop it follows."""
    is_bracketed = text[start - 1 - (text[start - 1] == _SPACE)] == _OPENING
    return is_bracketed and _what_follows(text, start, roles) == BEFORE_DIGIT


@step
def _is_plain_gap(text: Array, gap: int, start: int, roles: Array, endings: int) -> bool:
    """True for a space, or a comma and a space, after an ordinary token. It takes no branch, as most gaps are such."""
    last_byte = text[np.uint64(gap - 1)]
    after_comma = gap + (text[np.uint64(gap)] == _COMMA)
    is_space = (start - after_comma == 1) & (text[np.uint64(after_comma)] == _SPACE)
    return is_space & (last_byte < 0x80) & (roles[last_byte] & endings == 0)


@kernel
def mark_sentences(
    text: Array,
    starts: Array,
    ends: Array,
    firsts: Array,
    forms: Array,
    abbreviations: Array,
    roles: Array,
    endings: int,
    opens: Array,
) -> None:
    """Sets `opens` for each token that begins a sentence.

    `endings` holds the roles that can end one. `abbreviations[form]` says before what that form's
    full stop does not; the abbreviations have the lowest ids.
    """
    for document in range(len(firsts) - 1):
        first = firsts[document]
        if first == firsts[document + 1]:
            continue
        opens[first] = True
        for token in range(first + 1, firsts[document + 1]):
            gap, start = np.int64(ends[np.uint64(token - 1)]), np.int64(starts[np.uint64(token)])
            if _is_plain_gap(text, gap, start, roles, endings):
                continue
            previous = np.int64(starts[token - 1])
            gap = _end_of_stem(text, previous, gap, roles)
            if previous < gap < start and text[gap] == _STOP:
                follows, form = _what_follows(text, start, roles), forms[token - 1]
                inside_word = start - gap == 1 and follows != BEFORE_CAPITAL  # 3.14, example.org
                abbreviated = form < len(abbreviations) and abbreviations[form] & follows
                if inside_word or abbreviated or _ends_in_initial(text, starts[first], previous, gap, roles):
                    gap += 1
            opens[token] = _holds_ending(text, gap, start, roles, endings)
        for token in range(first + 1, firsts[document + 1]):
            if opens[np.uint64(token)] and _is_footnote(text, np.int64(starts[token]), roles):
                opens[token] = _holds_ending(
                    text, np.int64(ends[token - 1]), np.int64(starts[token]), roles, LINE_BREAK
                )
                if not opens[token] and token + 1 < firsts[document + 1]:
                    opens[token + 1] = True
