"""Finds a word in documents. A quick search rules most of them out, and the rules about words decide on the rest."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from cooc.errors import CoocError
from cooc.query.concordance.settings import LineSettings
from cooc.text.characters import ITEM_SEPARATOR, LIGATURES, SOFT_HYPHEN, is_ideograph
from cooc.text.terms import Spelling
from cooc.text.wildcards import has_wildcards, pattern_of

_USUAL_WINDOW = (5,)
_AS_LETTERS, _AS_WILDCARDS = str.maketrans("*?", "\ua7fb\ua7fc"), str.maketrans("\ua7fb\ua7fc", "*?")
# What may stand between the letters of a word until the text has been mended.
_MARK_OR_HYPHEN = rf"(?:\pM|\x{{180F}}|{SOFT_HYPHEN}\s*)*"


class Line(NamedTuple):
    left: str
    node: str
    right: str


class _Phrase:
    """One or more words in a row, each of which may have wildcards."""

    def __init__(self, flag: str, entry: str, spelling: Spelling) -> None:
        # Letters stand in for the wildcards while the entry is cut into words.
        hidden = entry.translate(_AS_LETTERS) if has_wildcards(entry) else entry
        self.words = [word.translate(_AS_WILDCARDS) if hidden != entry else word for word in spelling.words(hidden)]
        if not self.words:
            raise CoocError(f"{flag} needs a word, and {entry!r} holds none. Give one, as in {flag} tea.")
        tag = "(/[^/]*)?" * spelling.has_tags
        self._patterns = [re.compile(pattern_of(word) + tag) for word in self.words]
        self.sieves = [_sieve(word, spelling) for word in self.words]

    def starts_in(self, words: list[str]) -> list[int]:
        starts = range(len(words) - len(self.words) + 1)
        for shift, pattern in enumerate(self._patterns):
            fitting = set(filter(pattern.fullmatch, {words[at + shift] for at in starts}))
            starts = [at for at in starts if words[at + shift] in fitting]  # type: ignore[assignment]
        return list(starts)


def _sieve(word: str, spelling: Spelling) -> str:
    """A regular expression that every document with the word matches, however it is written there."""
    word = spelling.untagged(word)
    literal = max(re.split(r"[*?_ ]", word), key=len)
    ligatures = [each for each in LIGATURES if set(unicodedata.normalize("NFKC", each)) & set(literal.lower())]
    letters = [
        "[iıİI]" if letter in "iı" else re.escape(letter) if letter.isascii() else _other_forms(letter)
        for letter in literal
    ]
    pattern = _MARK_OR_HYPHEN.join(letters)
    if literal == word and not (spelling.on_whitespace or any(map(is_ideograph, word))):
        pattern = f"(?:^|[^a-z0-9]){pattern}(?:$|[^a-z0-9])"
    return "(?i)" + "|".join([pattern, *ligatures])


def _other_forms(letter: str) -> str:
    """Composed or decomposed; a letter that normalising makes of another is not worth telling apart."""
    base = unicodedata.normalize("NFD", letter)
    if is_ideograph(letter):
        return rf"[{letter}\x{{F900}}-\x{{FAFF}}\x{{2F800}}-\x{{2FA1F}}]"
    return f"(?:{letter}|{base if unicodedata.category(base[-1])[0] != 'M' else base[0]}" + r"|[\x{1F71}-\x{1FFD}])"


class Matcher:
    def __init__(self, settings: LineSettings, spelling: Spelling) -> None:
        self._spelling, self._width = spelling, settings.width
        self._node = _Phrase("`word`", settings.word, spelling)
        self._near = None if settings.near is None else _Phrase("`near`", settings.near, spelling)
        self._left, self._right = (settings.window or _USUAL_WINDOW)[0], (settings.window or _USUAL_WINDOW)[-1]

    def candidates(self, texts: pa.Array) -> Iterator[int]:
        """The documents that may hold a line."""
        texts = texts.cast(pa.large_binary()).view(pa.large_string())
        first, *others = self._node.sieves + (self._near.sieves if self._near else [])
        for at in pc.indices_nonzero(pc.match_substring_regex(texts, first)).to_pylist():
            if all(pc.match_substring_regex(texts[at : at + 1], sieve)[0].as_py() for sieve in others):
                yield at

    def lines_in(self, document: bytes) -> Iterator[Line]:
        text = self._spelling.cleaned(document.decode(errors="replace"))
        places = list(self._spelling.places(text))
        words, length = [word for word, _, _ in places], len(self._node.words)
        partners = set(self._near.starts_in(words)) if self._near else set()
        for first in self._node.starts_in(words):
            if self._near:
                before = first - len(self._near.words)
                reach = (
                    *range(before - self._left + 1, before + 1),
                    *range(first + length, first + length + self._right),
                )
                if partners.isdisjoint(reach):
                    continue
            start, end = places[first][1], places[first + length - 1][2]
            left, right = text[max(0, start - 3 * self._width) : start], text[end : end + 3 * self._width]
            yield Line(
                _cut(_tidy(left)[::-1], self._width)[::-1], _tidy(text[start:end]), _cut(_tidy(right), self._width)
            )


def _cut(text: str, width: int) -> str:
    """At a space, in a script that has them."""
    space = text.rfind(" ", width // 2, width + 1)
    return text[: space if len(text) > width and space >= 0 else width]


def _tidy(text: str) -> str:
    return re.sub(r"\s+", " ", text.replace(ITEM_SEPARATOR, ", "))
