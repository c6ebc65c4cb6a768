"""Where words start and end: Unicode's boundaries (UAX #29) as ICU finds them, and our adjustments to those.

This is the definition. `cooc.kernels.words` gives the same for the usual cases, and leaves the others to this module.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice

from cooc.text.characters import APOSTROPHES, CONNECTORS, SOUTHEAST_ASIAN, TATWEEL

# French, Italian and Catalan words that drop their last vowel. Each is ASCII, and has at most eight letters.
ELIDED = frozenset(
    """
    c d j l m n s t qu jusqu lorsqu puisqu quoiqu
    v gl un all dall dell nell sull coll agl dagl degl negl sugl quell quest nessun ciascun alcun
    anch com cos dov quand senz tutt
    """.split()  # noqa: SIM905
)
# They do so only before these, which tells `l'eau` from `all's` and `c'mon`.
_VOWELS = "aeiouyhàáâäæèéêëìíîïòóôöœùúûü"
VOWELS = frozenset(_VOWELS + _VOWELS.upper())

# An address ends where a script without spaces begins, since running text may follow it at once.
_ENDS_ADDRESS = rf"\s{SOUTHEAST_ASIAN}\u2000-\u2bff\u2e00-\U0010ffff"
_IN_URL = rf"[^{_ENDS_ADDRESS}\x00-\x1f()<>\[\]{{}}\"«»`|\\^]"
_IN_NAME = rf"[^\W_{_ENDS_ADDRESS}]"
_URL = rf"(?i:https?|ftp)://(?:{_IN_URL}|\({_IN_URL}*\))+(?<![.,;:!?'*])"
_EMAIL = rf"{_IN_NAME}(?:{_IN_NAME}|[._%+-]){{0,63}}@(?:(?:{_IN_NAME}|-){{1,63}}\.){{1,8}}{_IN_NAME}{{2,63}}"
_ADDRESS = f"(?<!{_IN_NAME})(?:{_URL}|{_EMAIL})"
# ICU leaves a Thai word joined to a number or a Latin word that touches it.
_SCRIPT_CHANGE = rf"(?<=[{SOUTHEAST_ASIAN}])(?<!\d)(?=[A-Za-z\d])|(?<=[A-Za-z\d])(?=[{SOUTHEAST_ASIAN}])(?!\d)"
_SETTLED_BEFORE_ICU = f"{_ADDRESS}|{_SCRIPT_CHANGE}"  # compiled on first use, which most look-ups never come to

_LETTER_OR_NUMBER = re.compile(rf"[^\W_{TATWEEL}\uff9e\uff9f]")  # to Unicode these three are letters, but never alone
_ADJUSTABLE = re.compile(f"[.{APOSTROPHES}{CONNECTORS}]")

Bounds = tuple[int, int]


def word_bounds(text: str) -> Iterator[Bounds]:
    """Yields where each word starts and ends. The only whitespace that the text may hold is the line feed."""
    done = 0
    for settled in re.finditer(_SETTLED_BEFORE_ICU, text):
        yield from _adjusted_words(text[done : settled.start()], done)
        if settled[0]:
            yield settled.span()
        done = settled.end()
    yield from _adjusted_words(text[done:], done)


def _adjusted_words(text: str, start: int) -> Iterator[Bounds]:
    """Yields the bounds of the words in a text that has no address, and which itself begins at `start`."""
    for segment in _segments(text):
        end = start + len(segment)
        if segment.isalnum() or not _ADJUSTABLE.search(segment):
            if _LETTER_OR_NUMBER.search(segment):
                yield start, end
        else:
            for first, last in _parts_of(segment):
                if _LETTER_OR_NUMBER.search(segment, first, last):
                    yield start + first, start + last
        start = end


def _segments(text: str) -> Iterable[str]:
    from icu4py.breakers import WordBreaker  # deferred: an ordinary word is looked up without it

    # ICU takes up its Japanese dictionary at the first Han or kana letter, which `ー` is not. Without this
    # opening, the way it cuts `ーです` would depend on what the process has read before.
    return islice(WordBreaker(f"日本\n{text}", "root"), 2, None)


def _parts_of(segment: str) -> Iterator[Bounds]:
    """Cuts one of ICU's words after each elided word and each sentence, and leaves out underscores around it."""
    start = len(segment) - len(segment.lstrip(CONNECTORS))
    end = len(segment.rstrip(CONNECTORS))
    for found in _ADJUSTABLE.finditer(segment, start, end - 1):
        at = found.start()
        if _ends_elided_word(segment, start, at) or _ends_sentence(segment, start, at):
            yield start, at
            start = at + 1
    yield start, end


def _ends_elided_word(segment: str, start: int, at: int) -> bool:
    if segment[at] not in APOSTROPHES or segment[at + 1] not in VOWELS or at - start > 8:
        return False
    before = segment[start:at]
    return before.isascii() and before.lower() in ELIDED


def _ends_sentence(segment: str, start: int, at: int) -> bool:
    """Returns whether this is a full stop before a capital, as in `end.Start`, and not one between initials."""
    if segment[at] != "." or unicodedata.category(segment[at + 1]) not in ("Lu", "Lt"):
        return False
    follows_initial = at - 1 == start or segment[at - 2] == "."
    precedes_initial = not segment[at + 2 : at + 3].isalnum()
    return not (follows_initial and precedes_initial)
